//! The whole screen as a panel: the tabs, the view, the message, and every other key in force.

#![cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the page has controls"))]

use std::collections::BTreeSet;

use ratatui::layout::Rect;

use super::{App, draw, keys};
use crate::analysis::wording::words;
use crate::base::stats::median;
use crate::ui::action::{Action, Cursor, LessonAction, View};
use crate::ui::assumptions::AssumptionSources;
use crate::ui::board::Quiz;
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Panel, Role, Tone};
use crate::ui::input::KeyPress::{self, Char};
use crate::ui::input::UserInput;
use crate::ui::jobs::Queue;
use crate::ui::widgets::theme::Theme;
use crate::ui::{board, compare, dialog, experiments, explore, game, lesson, runs, setup, why};

/// A phone's picture.
const PHONE: Rect = Rect::new(0, 0, 42, 18);

impl App {
    /// The screen in words and controls.
    pub fn panel(&self) -> Panel {
        if let Some(dialog) = self.dialog() {
            return dialog::controls::panel(dialog);
        }
        let context = &self.context();
        let mut panel = Panel::default();
        if let Some(view) = self.experiments() {
            experiments::controls::fill(&mut panel, view, context);
        } else if let Some(view) = self.game_view() {
            game::controls::fill(&mut panel, view, context);
        } else if let Some(lesson) = self.lesson_view() {
            lesson::controls::fill(&mut panel, lesson, &self.why, self.is_presenting, context);
        } else {
            view(&mut panel, self, context);
        }
        if let Some(message) = self.message() {
            panel.show_message(message);
        }
        other_keys(&mut panel, self);
        panel
    }

    /// Whether the panel holds the figures of the board as it is, and so is worth announcing.
    pub fn has_settled(&self) -> bool {
        let queues: &[Queue] = match self.view() {
            View::Runs => &[Queue::Figures, Queue::Simulation, Queue::Auxiliary],
            View::Compare => &[Queue::Figures, Queue::Analysis],
            View::Explore => &Queue::ALL,
            View::Board | View::Why | View::Setup => &[Queue::Figures],
        };
        self.dialog().is_some() || !self.is_waiting_for(queues)
    }

    /// A button that does what this key does.
    fn button(&self, key: KeyPress, id: &str, label: impl Into<String>) -> Button {
        Button::for_key(&key.to_string(), id, label, keys::action_for(UserInput::Key(key), self))
    }

    fn control(&self, key: KeyPress, id: &str, label: impl Into<String>) -> Control {
        Control::Button(self.button(key, id, label))
    }
}

fn view(panel: &mut Panel, app: &App, context: &Context) {
    panel.title.clone_from(&context.solved().title);
    let tab = |(digit, view): (char, View)| {
        Control::Button(app.button(Char(digit), &format!("tab/{view:?}"), view.title()).on(view == app.view()))
    };
    panel.group(Role::Tabs, "Views", ('1'..).zip(View::ALL).map(tab));
    match app.view() {
        View::Board => board(panel, app, context),
        View::Compare => compare::controls::fill(panel, &app.compare, context),
        View::Why => why::controls::fill(panel, &app.why, context),
        View::Runs => runs::controls::fill(panel, &app.runs, context),
        View::Explore => explore::controls::fill(panel, &app.explore, context),
        View::Setup => setup::controls::fill(panel, &app.setup, context),
    }
    if !context.is_masked {
        notes(panel, app, context);
    }
    if app.view() == View::Board {
        board::controls::pictures(panel, app.is_flow_playing());
    }
    let evidence = app.button(Char('E'), "evidence", "Switch the assumptions");
    let pin = if app.document().is_pinned() { "Unpin" } else { "Pin this design" };
    let design = [
        Control::Button(evidence.note(format!("now {}", AssumptionSources::of(app.scenario()).word()))),
        app.control(Char('p'), "pin", pin),
        app.control(Char('r'), "redo", "Redo"),
    ];
    panel.group(Role::More, "Design", design);
    let bar = [
        app.control(Char('l'), "lessons", "Lessons"),
        app.control(Char('t'), "task", "Task"),
        app.control(Char('s'), "strategy", "Strategy"),
        app.control(Char('u'), "undo", "Undo"),
    ];
    panel.group(Role::Bar, "Go", bar);
}

fn board(panel: &mut Panel, app: &App, context: &Context) {
    panel.picture = format!("{} {}.", board::controls::outcomes(context), board::structure_title(context.solved()));
    if app.offers_tour() {
        panel.group(Role::Main, "New here?", [app.control(Char('i'), "tour", "Take the one-minute tour")]);
    }
    if app.board().quiz == Quiz::Asking {
        let controls = [
            app.control(Char('G'), "guesses", "Type the room's guesses"),
            app.control(KeyPress::Esc, "reveal", "Show the figures"),
        ];
        panel.group(Role::Main, "The room", controls);
    }
    if let Some(middle) = app.board().guesses(app.scenario()).and_then(median) {
        panel.say(Tone::Strong, format!("The room's median guess is {}.", words::percent(middle)));
    }
    board::controls::levers(panel, app.board(), context);
}

/// What the lines under the view say.
fn notes(panel: &mut Panel, app: &App, context: &Context) {
    let about = draw::about(PHONE, app, context, Theme { is_picture_only: true, ..Theme::default() });
    let mut remarks = Panel::default();
    about.lines().for_each(|line| remarks.say(Tone::Plain, line));
    if app.view() == View::Board {
        remarks.say(Tone::Plain, board::about_setting(app.board(), context).unwrap_or_default());
    }
    app.note_on_studies().tell(&mut remarks);
    if app.view() == View::Board {
        // Above the levers, a text that changes with each press would move them under the thumb.
        let texts: Vec<_> = remarks.text.iter().map(|paragraph| paragraph.text.as_str()).collect();
        let about = Control::text("about", panel.selection.clone(), texts.join(" "));
        panel.group(Role::Main, "About the selection", [about]);
    } else {
        panel.text.extend(remarks.text);
    }
    panel.say(Tone::Bad, app.sync_error().unwrap_or_default());
    panel.say(Tone::Warning, app.gravest_note().unwrap_or_default());
    if app.count_notes() > 1 {
        let label = format!("Read all {} notes", app.count_notes());
        panel.group(Role::Main, "Notes", [app.control(Char('!'), "notes", label)]);
    }
}

/// Adds each binding in force that has a key with no button yet, so that nothing is out of reach.
fn other_keys(panel: &mut Panel, app: &App) {
    let mut covered: BTreeSet<String> = panel.buttons().map(|button| button.key.clone()).collect();
    let button = |key: KeyPress| match (key, keys::action_for(UserInput::Key(key), app)) {
        // These keys are the browser's, and other keys do their jobs.
        (KeyPress::Ctrl(_) | KeyPress::Function(_) | KeyPress::Tab | KeyPress::ShiftTab, _) => None,
        // The lists and the steppers do what the arrows do.
        (_, Action::Cursor(Cursor::Down(_) | Cursor::Right(_))) => None,
        (_, Action::Quit | Action::Lesson(LessonAction::Type(_))) => None,
        (_, action) => Some(Button::for_key(&key.to_string(), &format!("key/{key}"), key.to_string(), action)),
    };
    let mut given = BTreeSet::new();
    let mut controls = Vec::new();
    for binding in keys::offered(app).filter(|binding| !binding.help.is_empty()) {
        let mut buttons: Vec<_> = binding.keys.iter().filter_map(|(key, _)| button(*key)).collect();
        buttons.retain(|button| !given.contains(&button.key));
        if buttons.iter().all(|button| covered.contains(&button.key)) {
            continue;
        }
        covered.extend(buttons.iter().map(|button| button.key.clone()));
        given.extend(buttons.iter().map(|button| button.key.clone()));
        controls.push(match <[Button; 1]>::try_from(buttons) {
            Ok([only]) => Control::Item(Button { label: binding.help.into(), ..only }),
            Err(several) => Control::choice(&format!("keys/{}", several[0].key), binding.help, several),
        });
    }
    panel.group(Role::More, "Other keys", controls);
}
