//! The choice of runs, and the controls of a limit or of one run's story.

use super::one_by_one::endings_in_words;
use super::{RunsMode, RunsView, kinds, modes};
use crate::measure::replay::LimitKind;
use crate::ui::action::{Action, Cursor, RunsAction};
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Panel, Role, Tone};

/// Of a longer story, this many lines are given at a time.
const MOST_STORY_LINES: usize = 60;

pub fn fill(panel: &mut Panel, runs: &RunsView, context: &Context) {
    let document = context.document;
    let name = |mode| match mode {
        RunsMode::Recorded => "recorded, with a limit",
        RunsMode::Simulated => "simulated, with a limit",
        RunsMode::OneByOne => "one by one",
    };
    let options = cycled("runs", modes(document), runs.mode(document), name, &Action::Runs(RunsAction::NextMode));
    panel.group(Role::Main, "Runs", [Control::choice("runs", "Show them", options)]);
    if runs.shows_limit(document) { limit(panel, runs, context) } else { story(panel, runs, context) }
}

/// A button for each of the settings that `next` goes round.
fn cycled<T: Copy + PartialEq>(
    id: &str,
    all: &[T],
    present: T,
    name: fn(T) -> &'static str,
    next: &Action,
) -> Vec<Button> {
    let from = all.iter().position(|one| *one == present).unwrap_or(0);
    let option = |(place, one): (usize, &T)| {
        let presses = vec![next.clone(); (place + all.len() - from) % all.len()];
        Button::new(format!("{id}/{}", name(*one)), name(*one), presses).on(place == from)
    };
    all.iter().enumerate().map(option).collect()
}

fn limit(panel: &mut Panel, runs: &RunsView, context: &Context) {
    let document = context.document;
    let name = |kind| match kind {
        LimitKind::Turns => "turns",
        LimitKind::Seconds => "time",
        LimitKind::Dollars => "cost",
    };
    let kind = runs.kind(document);
    panel.picture = format!("The runs by their {}, and those that the limit would cut.", name(kind));
    let options = cycled("kind", &kinds(runs.mode(document), document), kind, name, &Action::Cursor(Cursor::Down(1)));
    let histogram = context.results.histogram.of(&runs.job(document)).and_then(Option::as_ref);
    let value = match histogram.and_then(|histogram| histogram.bins.get(runs.place(histogram))) {
        Some(bin) if bin.limit.is_finite() => kind.amount_in_words(bin.limit),
        Some(_) => "no limit".into(),
        None => "…".into(),
    };
    panel.selection = format!("Limit: {value}");
    let controls =
        [Control::choice("kind", "Limit the", options), Control::through("limit", "Limit", value, Cursor::Right)];
    panel.group(Role::Main, "Try a limit", controls);
}

fn story(panel: &mut Panel, runs: &RunsView, context: &Context) {
    panel.picture = match context.live().filter(|_| !runs.shows_details) {
        Some(live) => endings_in_words(live.value),
        None => "Simulated runs, each marked by how it ended.".into(),
    };
    panel.selection = format!("Run {}", runs.run + 1);
    let controls = [
        Control::through("run", "Run", (runs.run + 1).to_string(), Cursor::Right),
        Control::for_key("f", "failure", "Next failure", Action::Runs(RunsAction::NextFailure)),
        Control::for_key("n", "seed", "Simulate again", Action::Runs(RunsAction::NextSeed)),
    ];
    panel.group(Role::Main, "One run", controls);

    let Some(story) = context.results.story.of(&runs.job(context.document)) else { return };
    panel.say(Tone::Dim, story.note.unwrap_or_default());
    let is_long = story.lines.len() > MOST_STORY_LINES;
    let first = if is_long { runs.story_line } else { 0 };
    let shown = story.lines.iter().enumerate().skip(first).take(MOST_STORY_LINES);
    let lines = shown.map(|(place, (_, text))| Control::text(format!("story/{place}"), (place + 1).to_string(), text));
    let by_pages = |pages| Cursor::Down(pages * MOST_STORY_LINES as isize);
    let pages = is_long.then(|| Control::through("story", "From line", (first + 1).to_string(), by_pages));
    panel.group(Role::Main, "What happened", pages.into_iter().chain(lines));
}
