//! The screens as controls and words.

use std::collections::BTreeSet;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Session, key, open};
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::lesson::{Phase, catalog};
use crate::terminal::files::lessons::open_lesson;
use crate::ui::app::{App, keys};
use crate::ui::controls::{Control, Panel, Role};
use crate::ui::input::UserInput;
use crate::ui::jobs::Queue;
use crate::ui::widgets::picture;
use crate::ui::widgets::theme::Theme;

/// The app's panel, held to what every panel promises.
pub fn checked_panel(app: &App) -> Panel {
    let panel = app.panel();
    assert!(!panel.title.is_empty() && panel.groups.iter().any(|group| group.role == Role::Bar), "{panel:?}");
    let mut ids = BTreeSet::new();
    for button in panel.buttons() {
        assert!(ids.insert(&button.id), "two buttons are called {}", button.id);
        assert!(!button.label.is_empty(), "{button:?}");
        if !button.key.is_empty() {
            let of_key = keys::action_for(UserInput::Key(key(&button.key)), app);
            assert_eq!(format!("{:?}", button.actions), format!("{:?}", [of_key]), "{}", button.id);
        }
    }
    panel
}

impl Session {
    #[track_caller]
    pub(super) fn press(&mut self, id: &str) -> &mut Self {
        let panel = checked_panel(self.app());
        let Some(actions) = panel.press(id) else { panic!("no `{id}` in {panel:#?}") };
        actions.into_iter().for_each(|action| self.act(action));
        self.wait_for(&Queue::ALL)
    }

    pub(super) fn fill(&mut self, text: &str) -> &mut Self {
        let panel = checked_panel(self.app());
        let Some(Control::Field(field)) = panel.controls().find(|control| matches!(control, Control::Field(_))) else {
            panic!("no field in {panel:#?}")
        };
        panel.fill(&field.id, text.into()).into_iter().for_each(|action| self.act(action));
        self.wait_for(&Queue::ALL)
    }

    fn agree(&mut self) -> &mut Self {
        let yes = checked_panel(self.app()).buttons().find(|button| button.label == "Yes").unwrap().id.clone();
        self.press(&yes)
    }

    fn panel_json(&self) -> String {
        serde_json::to_string(&checked_panel(self.app())).unwrap()
    }

    /// The screen as a phone has it.
    pub(super) fn picture(&self, columns: u16, rows: u16) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
        self.app().draw(&mut buffer, Theme { is_picture_only: true, ..Theme::default() });
        picture::text(&buffer, false)
    }
}

#[test]
fn every_screen_has_controls_of_its_own_that_do_what_their_keys_do() {
    let mut session = open("task.steps=2");
    for keys in ["1", "S", "Esc T", "Esc x", "Enter", "Esc Esc 3", "4", "m", "6", "/", "Esc l", "Esc ?", "Esc 2", "5"] {
        let panel = checked_panel(session.keys(keys).app());
        assert!(panel.groups.iter().any(|group| group.role == Role::Main), "{keys}: {panel:?}");
    }
}

#[test]
fn levers_are_moved_from_anywhere_and_undone() {
    let mut session = open("support-desk react");
    session.press("lever/strategy.partition/graph").has("support-desk react strategy.partition=graph");
    let figures = &session.app().context().solved().figures;
    let right = words::figure_of(Figure::Success, figures);
    let previewed = words::figure_of(session.app().context().figure(), figures);
    let panel = checked_panel(session.app());
    assert_eq!(panel.selection, "Actions: graph");
    assert!(panel.picture.contains(&format!("{} are right, up", right.replace('%', ""))), "{}", panel.picture);
    assert!(panel.buttons().any(|button| button.is_on && button.note.contains(&previewed)));

    session.press("undo").has("support-desk react");
    session.press("lever/objective.lambda/type").fill("oops");
    assert!(session.app().dialog().is_some());
    session.fill("0.5").has("support-desk react objective.lambda=0.5");
    session.press("lever/objective.lambda/1");
    assert!(session.app().scenario().objective.lambda > 0.5);
}

#[test]
fn a_control_that_has_gone_is_not_found() {
    let mut session = open("support-desk react");
    let panel = checked_panel(session.press("task").app());
    assert!(panel.press("lever/strategy.partition/graph").is_none());
    assert!(panel.fill("guess/0", "5".into()).is_empty());
}

#[test]
fn hidden_figures_are_in_no_control_or_sentence() {
    let mut session = open("support-desk react");
    session.press("lever/strategy.partition/graph").keys("P");
    let figures = &session.app().context().solved().figures;
    let hidden = [Figure::Success, Figure::Silent, Figure::Dollars].map(|figure| words::figure_of(figure, figures));
    let shown = |json: String| hidden.iter().filter(|figure| json.contains(figure.trim_end_matches('%'))).count();
    assert_eq!(shown(session.panel_json()), hidden.len());
    assert_eq!(shown(session.keys("G").panel_json()), 0);
}

#[test]
fn every_lesson_is_played_to_its_end_with_controls_alone() {
    for name in catalog::names() {
        let mut session = open("task.steps=2");
        session.start(&open_lesson(name).unwrap());
        while let Some(play) = session.app().play() {
            let (place, page) = (play.place, play.page());
            if play.is_on_last_page() {
                break;
            }
            match page.phase {
                Phase::Predict if page.choices.is_empty() => session.fill("50"),
                Phase::Predict => session.press(&format!("choice/{place}/1")),
                Phase::Try if play.challenge().is_some() => {
                    session.press("lesson/show me").agree().press("lesson/next")
                }
                Phase::Try if !play.attempt().is_done => session.press("lesson/show me").press("lesson/next"),
                _ => session.press("lesson/next"),
            };
            assert_eq!(session.app().play().unwrap().place, place + 1, "{name}");
        }
    }
}

#[test]
fn a_guess_that_is_not_understood_is_refused() {
    let mut session = open("task.steps=2");
    let lessons = catalog::names().into_iter().map(|name| open_lesson(name).unwrap());
    let mut asking =
        lessons.filter(|lesson| lesson.pages[0].phase == Phase::Predict && lesson.pages[0].choices.is_empty());
    session.start(&asking.next().unwrap()).fill("lots");
    assert!(session.app().is_predicting() && session.app().message().is_some());
    session.fill("50");
    assert!(checked_panel(session.app()).text[0].text.starts_with("You guessed 50"));
    insta::assert_snapshot!("lesson_on_a_phone", session.picture(42, 18));
}

#[test]
fn a_reason_is_listed_in_the_place_that_its_button_selects() {
    let mut session = open("support-desk react");
    let panel = checked_panel(session.keys("3").press("factor/1").app());
    let context = session.app().context();
    let (path, link) = context.solved().link_at(context.selected_link());
    assert_eq!(panel.selection, session.app().why.reasons(path, link)[1].sentence);
}
