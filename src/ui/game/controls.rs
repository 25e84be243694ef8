//! The game as words and controls.

use super::wording::{self, Passage};
use super::{GameKeys, GameScreen, GameView, debrief, offers, room};
use crate::base::text::plural;
use crate::lesson::game::{ReadRun, STEPS, stories};
use crate::ui::action::{Action, Cursor, GameAction};
use crate::ui::board;
use crate::ui::canvas::go_to;
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Panel, Role, Tone};

pub fn fill(panel: &mut Panel, view: &GameView, context: &Context) {
    if let Some(room) = view.room_on_show() {
        return room::controls::fill(panel, room);
    }
    let dashboard = view.game.dashboard();
    let calendar = wording::calendar(view);
    panel.title = if calendar.is_empty() { wording::TITLE.into() } else { calendar };
    match &view.screen {
        GameScreen::Opening(_) => tell(panel, wording::opening(view)),
        GameScreen::Dashboard => {
            let gauges = wording::gauges(view.game.gauges()).map(|(name, figure)| format!("{name}: {figure}."));
            panel.picture = format!("{} {}", gauges.join(" "), wording::slips(&dashboard.read));
            tell(panel, wording::news(&view.game));
            if view.watching.is_none() {
                panel.say(Tone::Strong, wording::coaching(view));
            }
        }
        GameScreen::Judging(judging) => {
            panel.title = format!("Run {} of {} to judge", judging.place() + 1, judging.count());
            run(panel, judging.run(), judging.shows_answer, wording::judgement(judging));
        }
        GameScreen::Run(place) => {
            if let Some(reading) = view.latest_reading() {
                run(panel, &reading.runs[*place], true, wording::ending(&reading.runs[*place]));
                let value = format!("{} of {}", place + 1, reading.runs.len());
                panel.group(Role::Main, "Runs", [Control::through("game/run", "Run", value, Cursor::Right)]);
            }
        }
        GameScreen::Fix(selected) => {
            tell(panel, wording::fixing(*selected, &dashboard));
            let step = |(place, name): (usize, &&str)| {
                let slips = plural(dashboard.read.by_step[place].into(), "slip");
                Button::new(format!("game/step/{name}"), *name, [go_to(place)]).note(slips).on(place == *selected)
            };
            panel.group(
                Role::Main,
                "Steps",
                [Control::choice("game/step", "Step", STEPS.iter().enumerate().map(step))],
            );
        }
        GameScreen::Board(purpose) => {
            panel.picture = format!("{}. Its figures are hidden.", board::structure_title(context.solved()));
            board::controls::levers(panel, &view.board, context);
            // Above the levers, a text that changes with each press would move them under the thumb.
            let Passage { title, paragraphs } = wording::change(*purpose, context.scenario(), &view.game);
            let texts: Vec<_> = paragraphs.iter().map(|(_, text)| text.trim_end_matches('.')).collect();
            let about = Control::text("about", panel.selection.clone(), board::about(&view.board, context));
            panel.group(
                Role::Main,
                "Your change",
                [about, Control::text("game/change", title, texts.join(". ") + ".")],
            );
        }
        GameScreen::WeekEnd => tell(panel, wording::week_end(&dashboard)),
        GameScreen::Debrief(view) => return debrief::controls::fill(panel, view),
    }
    if let Some(watching) = &view.watching {
        panel.say(Tone::Strong, &watching.remark);
    }
    moves(panel, view);
}

fn tell(panel: &mut Panel, passage: Passage) {
    passage.paragraphs.into_iter().for_each(|(tone, text)| panel.say(tone, text));
}

/// A run is text, which a phone wraps better than its cells could.
fn run(panel: &mut Panel, run: &ReadRun, marks_slips: bool, remarks: Vec<(Tone, String)>) {
    let told = wording::told(run);
    panel.say(Tone::Strong, told.request);
    for line in told.lines {
        let tone = if marks_slips && line.fault.is_some() { Tone::Bad } else { Tone::Plain };
        panel.say(tone, format!("{}: {}", line.step, line.text));
    }
    panel.say(Tone::Dim, stories::MADE_UP);
    remarks.into_iter().for_each(|(tone, text)| panel.say(tone, text));
}

/// The dashboard's moves are a list. Those of any other screen are few, and stay one tap away.
fn moves(panel: &mut Panel, view: &GameView) {
    let is_dashboard = view.has_keys(GameKeys::Dashboard);
    let is_list = is_dashboard || matches!(view.screen, GameScreen::Opening(_));
    let (mut listed, mut bar) = (Vec::new(), Vec::new());
    for offer in offers::of(view) {
        let id = format!("game/{}", offer.id);
        let button = Button::for_key(offer.key, &id, &offer.label, offer.action.clone()).note(offer.price);
        match offer.key {
            "Enter" if is_dashboard && view.game.dashboard().days_left > 0 => bar.push(Control::Button(button)),
            "Enter" => bar.push(Control::Primary(button)),
            _ if is_list => listed.push(Control::Button(button)),
            _ => bar.push(Control::Button(button)),
        }
    }
    if is_dashboard && view.latest_reading().is_some() {
        listed.push(Control::for_key("v", "game/runs", "See the runs again", Action::Game(GameAction::ShowRuns)));
    }
    panel.group(Role::Main, "Your move", listed);
    let back = |label| Control::for_key("Esc", "game/leave", label, Action::Cursor(Cursor::Back));
    match view.screen {
        _ if view.watching.is_some() => {}
        GameScreen::Fix(_) | GameScreen::Board(_) => bar.insert(0, back("Back")),
        GameScreen::Opening(_) | GameScreen::Dashboard => bar.insert(0, back("Leave")),
        _ => {}
    }
    panel.group(Role::Bar, "Go", bar);
    if is_dashboard {
        let entry = |(place, turn): (usize, _)| {
            Control::text(format!("game/log/{place}"), (place + 1).to_string(), wording::log_entry(turn))
        };
        panel.group(Role::More, "Your moves so far", view.game.turns().iter().enumerate().map(entry));
    }
}
