//! The debrief as text and controls.

use super::wording::{self, NO_MISTAKE, whole_percent, wrong_among_read, wrong_and_cost};
use super::{DebriefPage, DebriefView};
use crate::base::text::{grouped, plural};
use crate::lesson::game::{STEPS, WeekTruth, whole_dollars};
use crate::ui::action::{Action, Cursor, DebriefAction};
use crate::ui::canvas::go_to;
use crate::ui::controls::{Button, Control, Panel, Role, Tone};

pub fn fill(panel: &mut Panel, view: &DebriefView) {
    panel.title = format!("{} · {} of {}", view.page.name(), view.page as usize + 1, DebriefPage::ALL.len());
    match view.page {
        DebriefPage::Truth => truth(panel, view),
        DebriefPage::Money => money(panel, view),
        DebriefPage::World => world(panel, view),
    }
    let turn = |by, label| {
        let page = view.page.turned(by)?;
        Some(Button::new(format!("debrief/page/{}", page as usize), label, [go_to(page as usize)]))
    };
    let again = Button::for_key("n", "debrief/again", "Play again", Action::Debrief(DebriefAction::NewWord));
    let leave = || Button::for_key("Esc", "game/leave", "Leave", Action::Cursor(Cursor::Back));
    let back = Control::Button(turn(-1, "Back").unwrap_or_else(leave));
    panel.group(Role::Bar, "Go", [back, Control::Primary(turn(1, "Next").unwrap_or(again))]);
}

fn truth(panel: &mut Panel, view: &DebriefView) {
    let [truth, seen] = wording::truth(view);
    panel.say(Tone::Strong, truth);
    panel.say(Tone::Plain, seen);
    panel.picture = "Each day's wrong answers, over what you had seen of them.".into();
    let week = |(place, week): (usize, &WeekTruth)| {
        let read =
            wrong_among_read(week).map_or("read no runs".into(), |count| format!("read runs: {count} were wrong"));
        let note = format!(
            "You had {}, and {read}. In truth {} answers were wrong ({}). Money: {}.",
            plural(week.seen.complaints.into(), "complaint"),
            grouped(week.truth.wrong.into()),
            whole_percent(week.truth.wrong_share()),
            whole_dollars(week.truth.money())
        );
        Control::text(format!("debrief/week/{place}"), format!("Week {}", place + 1), note)
    };
    panel.group(Role::Main, "Week by week", view.debrief.weeks.iter().enumerate().map(week));
}

fn money(panel: &mut Panel, view: &DebriefView) {
    let [made, compared] = wording::money(view);
    panel.say(Tone::Strong, made);
    panel.say(Tone::Plain, compared);
    panel.picture = "Each player's money after four weeks.".into();
    match &view.debrief.costliest {
        Some(mistake) => panel.say(Tone::Warning, format!("The decision that cost most: {}", mistake.sentence)),
        None => panel.say(Tone::Good, NO_MISTAKE),
    }
    let open = Action::Debrief(DebriefAction::OpenLesson);
    let lesson = view.lesson.as_ref().map(|lesson| Control::for_key("e", "debrief/lesson", &lesson.title, open));
    panel.group(Role::Main, "The lesson that explains it", lesson);
    let players = view.standings().into_iter().map(|standing| {
        let note = format!("{}: {}", whole_dollars(standing.totals.money()), wrong_and_cost(standing.totals));
        Control::text(format!("debrief/player/{}", standing.name), standing.name, note)
    });
    panel.group(Role::Main, "The players", players);
}

fn world(panel: &mut Panel, view: &DebriefView) {
    panel.picture = format!("The steps, with your fixes. The weak one was {}.", STEPS[view.debrief.weak_step]);
    for fact in &view.debrief.world {
        panel.say(Tone::Plain, fact);
    }
    let [same, new] = wording::another_go(view);
    let code = view.game.code();
    let way = |key, id, label, action| Button::for_key(key, id, label, Action::Debrief(action));
    let ways = [
        way("a", "debrief/same", "The same word", DebriefAction::SameWord).note(same),
        way("n", "debrief/new", "A new word", DebriefAction::NewWord).note(new),
        way("c", "debrief/room", "The room's scores", DebriefAction::AskForCodes),
        way("y", "debrief/code", "Copy your code", DebriefAction::CopyCode).note(code),
    ];
    panel.group(Role::Main, "Another go?", ways.map(Control::Button));
}
