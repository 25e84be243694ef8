//! Explore's question, the ways to change it, and the points or rows of its answer.

use super::draw::answer_in_words;
use super::wording::key_name;
use super::{ExploreView, hint_word};
use crate::analysis::advise::{self, Advice};
use crate::analysis::sweep::Sweep;
use crate::analysis::wording::words;
use crate::ui::action::{Action, ChartAxis, Cursor, ExploreAction, ExploreMode};
use crate::ui::canvas::go_to;
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Panel, Role};
use crate::ui::jobs::Exploration;

/// Advice lists this many of the steps that gain most.
const MOST_STEPS: usize = 20;

pub fn fill(panel: &mut Panel, explore: &ExploreView, context: &Context) {
    panel.picture =
        answer_in_words(explore, context).unwrap_or_else(|| format!("The answer to: {}", explore.mode.title()));
    let option = |mode: ExploreMode| {
        let action = Action::Explore(ExploreAction::SetMode(mode));
        Button::new(format!("question/{mode:?}"), mode.title(), [action]).on(mode == explore.mode)
    };
    panel.group(Role::Main, "Question", [Control::choice("question", "Question", ExploreMode::ALL.map(option))]);
    panel.group(Role::Main, "Answer", answer(explore, context));

    let changes = [
        ("x", "Choose what to vary", ExploreAction::PickKey(ChartAxis::Across)),
        ("y", "Choose what to vary upwards", ExploreAction::PickKey(ChartAxis::Up)),
        ("f", "Choose what to chart", ExploreAction::PickFigure),
        ("=", "range", ExploreAction::AskForConstraint),
    ];
    let button = |(key, label, action): (&'static str, &'static str, ExploreAction)| {
        let word = hint_word(&action, label, explore)?;
        let label = if key == "=" { format!("Change the {word}") } else { label.into() };
        Some(Control::for_key(key, &format!("explore/{key}"), label, Action::Explore(action)))
    };
    panel.group(Role::Main, "Change the question", changes.into_iter().filter_map(button));
}

fn answer(explore: &ExploreView, context: &Context) -> Vec<Control> {
    let job = explore.job(context.document, context.rank_by);
    let Some(shown) = ExploreView::exploration(&job, context.results) else { return Vec::new() };
    let Some((cursor, count)) = explore.selection(shown.value) else { return Vec::new() };
    let place = format!("{} of {count}", cursor + 1);
    let mut controls = match shown.value {
        Exploration::Sweep(sweep) => points(sweep, cursor, explore.line),
        Exploration::Advice(advice) => moves(advice, cursor, context),
        Exploration::SearchResult(_) => {
            let place =
                if cursor + 1 == count { "the best".into() } else { format!("{} of {}", cursor + 1, count - 1) };
            vec![Control::through("found", "Design", place, Cursor::Right)]
        }
        _ if count > 1 => vec![Control::through("answer", "Answer", place, Cursor::Right)],
        _ => Vec::new(),
    };
    let apply = Button::for_key("Enter", "use", "Put it on the board", Action::Cursor(Cursor::Enter));
    controls.insert(0, Control::Primary(apply));
    controls
}

fn points(sweep: &Sweep, point: usize, line: usize) -> Vec<Control> {
    let along = |axis: usize, place: usize, cursor| {
        let label = key_name(sweep.axes[axis].key, &sweep.own.scenario);
        Control::through(&format!("axis/{axis}"), &label, words::value(&sweep.axes[axis].values[place]), cursor)
    };
    if let Some(up) = sweep.axes.get(1) {
        let rows = up.values.len();
        return vec![along(0, point / rows, Cursor::Right), along(1, point % rows, |by| Cursor::Down(-by))];
    }
    let design = line.checked_sub(1).and_then(|rival| sweep.rivals.get(rival)).unwrap_or(&sweep.own);
    vec![along(0, point, Cursor::Right), Control::through("line", "Design", &design.title, Cursor::Down)]
}

fn moves(advice: &Advice, cursor: usize, context: &Context) -> Vec<Control> {
    let proposals = advice
        .proposals
        .iter()
        .map(|proposal| (advise::report::instructions(&proposal.settings, context.scenario()), &proposal.figures));
    let steps = advice.steps.iter().take(MOST_STEPS);
    let steps = steps.map(|step| (format!("halve the errors of {}", step.name), &step.figures));
    let item = |(place, (name, figures)): (usize, (String, _))| {
        let button = Button::new(format!("advice/{place}/{name}"), name, [go_to(place)]);
        Control::Item(button.note(advise::report::price(&advice.now, figures)).on(place == cursor))
    };
    proposals.chain(steps).enumerate().map(item).collect()
}
