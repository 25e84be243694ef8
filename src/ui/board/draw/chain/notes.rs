//! The lines under the diagram: the weakest link, and in words what each mark stands for.

use ratatui::style::Style;

use super::cell::{BAR_FLOOR, check_style};
use super::fold::{DiagramBuilder, Structure, check_sign};
use crate::analysis::explain::links;
use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::analysis::wording::words;
use crate::base::text::{grouped, plural};
use crate::engine::{Role, RunPath};
use crate::scenario::{Fallback, Pick, Safeguards, Scenario, Step};
use crate::ui::canvas::{width, wrap};
use crate::ui::context::Context;
use crate::ui::widgets::theme::Theme;

/// The most kinds of check, of loop, of failure or of model that are told.
const MOST_KINDS: usize = 4;

/// One thing to say, in ever shorter words.
pub struct Note {
    versions: Vec<String>,
    pub style: Style,
}

impl Note {
    fn new<const N: usize>(versions: [String; N], style: Style) -> Self {
        Self { versions: versions.into(), style }
    }

    /// The longest version that fits one row, or else the shortest on several.
    pub fn lines(&self, columns: u16) -> Vec<String> {
        match self.versions.iter().find(|version| version.len() <= columns.into() || width(version) <= columns) {
            Some(version) => vec![version.clone()],
            None => self.versions.last().map_or(Vec::new(), |shortest| wrap(shortest, columns)),
        }
    }
}

/// What the diagram makes room for, the most important first.
pub fn needed(context: &Context, builder: &DiagramBuilder, theme: Theme) -> Vec<Note> {
    let path = builder.solved.path();
    let scenario = path.scenario;
    let structure = Structure::of(builder.solved);
    let mut notes = Vec::from_iter(caption(context, builder, theme));
    notes.extend(checks(builder, !context.is_in_game, theme));
    if scenario.whole_run.gate.on || scenario.whole_run.restarts > 0 {
        notes.push(whole_run(scenario, theme));
    }
    // A team says so where its lanes merge.
    if structure != Structure::Team || builder.solved.compiled.has_branches() {
        let needed = (0..path.chain.parts.len()).find_map(|part| links::lanes_needed(path.chain, part));
        notes.extend(needed.map(|needed| Note::new([format!("Lanes: {needed}")], theme.plain())));
    }
    for (names, (median, most)) in by_kind(scenario, |step| step.turns().map(|turns| (turns.median, turns.most))) {
        let turns = format!("about {} turns, at most {}", words::amount(median), grouped(most.into()));
        notes.push(Note::new([format!("↺ {names}: {turns}"), format!("↺ {turns}")], theme.plain()));
    }
    if structure != Structure::Team || path.chain.strategy.rounds > 0 {
        notes.extend(passages(builder, theme));
    }
    notes
}

/// What is said where rows are left over.
pub fn further(builder: &DiagramBuilder, shows_tags: bool, theme: Theme) -> Vec<Note> {
    let path = builder.solved.path();
    let task = &path.scenario.task;
    let mut notes = Vec::new();
    if Structure::of(builder.solved) == Structure::Team && path.chain.strategy.rounds == 0 {
        notes.extend(passages(builder, theme));
    }
    let failure = |step: &Step| {
        let fails = step.fails.unwrap_or(task.fails).get();
        (fails > 0.0).then(|| (fails, step.fail_retries.unwrap_or(task.fail_retries)))
    };
    for (names, (fails, retries)) in by_kind(path.scenario, failure) {
        let fails = words::percent(fails).replace(".0%", "%");
        let resent = if retries > 0 { format!(", {}", plural(retries.into(), "retry")) } else { String::new() };
        notes.push(Note::new([format!("{names}: fails {fails}{resent}")], theme.dim()));
    }
    let other_model = |step: &Step| {
        step.instead_model.or(step.model).filter(|model| !shows_tags && *model != path.chain.strategy.model)
    };
    for (names, model) in by_kind(path.scenario, other_model) {
        notes.push(Note::new([format!("{names}: on {model}")], theme.dim()));
    }
    notes
}

/// What the figures are, in ever shorter words.
pub fn legend(has_bars: bool, folded_steps: Option<u32>, theme: Theme) -> Note {
    let bars = if has_bars { format!("; bars start at {}", (100.0 * BAR_FLOOR) as u8) } else { String::new() };
    let fold = folded_steps.map_or(String::new(), |steps| format!("; ×{0} is {0} steps", grouped(steps.into())));
    let versions = [
        format!("each step's chance of being right, in %{bars}{fold}"),
        format!("% right at each step{bars}{fold}"),
        format!("% right{bars}{fold}"),
        format!("% right{}", if folded_steps.is_some() { &fold } else { &bars }),
        "% right".into(),
    ];
    Note::new(versions, theme.dim())
}

/// The selected link in full, or else the weakest.
fn caption(context: &Context, builder: &DiagramBuilder, theme: Theme) -> Option<Note> {
    if builder.selected.is_none() && !context.scenario().knows_step_shares() && !context.scenario().has_placeholders() {
        let versions = ["Each step's share of the errors is unknown.".into(), "The weakest step is unknown.".into()];
        return Some(Note::new(versions, theme.dim()));
    }
    let at = builder.selected.or(builder.weakest()).filter(|_| !builder.is_masked)?;
    let (path, link) = builder.solved.link_at(at);
    let link = &path.chain.links[link];
    let (name, right) = (builder.solved.name_of(at), words::fine_percent(link.accuracy));
    if builder.selected.is_none() {
        let versions = [
            format!("! {name} is the weakest link: {right} right"),
            format!("! {name} is weakest: {right}"),
            format!("! {name} is weakest"),
        ];
        return Some(Note::new(versions, theme.verdict(false)));
    }
    let brief = format!("{name}: {right} right");
    let full = format!("{brief} · {} · {}", words::dollars(link.usage.dollars), words::seconds(link.usage.seconds));
    let keys = if context.play.is_none() { " · o opens, m edits" } else { "" };
    Some(Note::new([format!("{full}{keys}"), full, brief], theme.plain()))
}

/// Each kind of check. Where there are several kinds, each is told by the first link that it follows.
fn checks(builder: &DiagramBuilder, knows_rates: bool, theme: Theme) -> Vec<Note> {
    let solved = builder.solved;
    let mut kinds: Vec<(RunPath, usize)> = Vec::new();
    for path in solved.compiled.paths() {
        for guard in solved.outline(path.number).guards().take(2 * MOST_KINDS) {
            let is_new = kinds.iter().all(|(own, known)| own.tree.guards[*known] != path.tree.guards[guard]);
            if is_new && kinds.len() < MOST_KINDS {
                kinds.push((path, guard));
            }
        }
    }
    let note = |&(path, number): &(RunPath, usize)| {
        let guard = &path.tree.guards[number];
        let outline = solved.outline(path.number);
        let mut links =
            (0..path.chain.steps).flat_map(|step| [Role::Step, Role::Merge].map(|role| LinkId { step, role }));
        let first = (kinds.len() > 1).then(|| links.find(|link_id| outline.guard_after(*link_id) == Some(number)));
        let place = first.flatten().map(|link_id| solved.name_of(PathLinkId { path: path.number, link_id }));
        let (sign, brief) = (check_sign(guard), check_in_brief(guard));
        let (what, full) = if guard.can_reject() {
            ("check", if knows_rates { words::checkpoint(guard).replace(" ·", ",") } else { brief.clone() })
        } else {
            ("on a failure", brief.clone())
        };
        let after = place.as_ref().map_or(String::new(), |place| format!(" after {place}"));
        let place = place.map_or(String::new(), |place| format!("{place}: "));
        let versions = [
            format!("{sign} {what}{after}: {full}"),
            format!("{sign} {what}{after}: {brief}"),
            format!("{sign} {place}{brief}"),
            format!("{sign} {place}{}", brief.replace("then ", "")),
        ];
        Note::new(versions, check_style(theme))
    };
    kinds.iter().map(note).collect()
}

/// "gate, 3 of 4 votes, 1 retry, then a human".
fn check_in_brief(guard: &Safeguards) -> String {
    let voters = guard.voters;
    let parts = [
        guard
            .gate
            .on
            .then(|| if guard.gate.judges > 1 { format!("{} judges", guard.gate.judges) } else { "gate".into() }),
        (guard.min_confidence.get() > 0.0 && !guard.gate.on).then(|| "confidence".into()),
        (voters > 1).then(|| match guard.pick {
            Pick::Majority => format!("{} of {voters} votes", guard.quorum()),
            Pick::Plurality => format!("commonest of {voters}"),
            Pick::Best => format!("best of {voters}"),
            Pick::Filtered => format!("{voters} copies tested"),
        }),
        (guard.retries > 0).then(|| plural(guard.retries.into(), "retry")),
        guard.escalate.map(|model| format!("then redone on {model}")),
        (guard.fallback == Fallback::Human).then(|| "then a human".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn whole_run(scenario: &Scenario, theme: Theme) -> Note {
    let restarts = plural(scenario.whole_run.restarts.into(), "restart");
    let text = match (scenario.whole_run.gate.on, scenario.whole_run.restarts) {
        (true, 0) => "◆ final gate, on the whole run".into(),
        (true, _) => format!("◆ final gate, {restarts}"),
        (false, _) => format!("A run that stops has {restarts}"),
    };
    Note::new([text], check_style(theme))
}

/// What stands between the parts, if anything does.
fn passages(builder: &DiagramBuilder, theme: Theme) -> Option<Note> {
    let is_passage = |role| matches!(role, Role::Route | Role::Handoff | Role::Brief);
    let mut links = builder.solved.compiled.paths().flat_map(|path| &path.chain.links);
    let link = links.find(|link| is_passage(link.role))?;
    let right =
        if builder.is_masked { String::new() } else { format!(": {} right", words::fine_percent(link.accuracy)) };
    let (long, short) = match link.role {
        Role::Route => ("◇ a route to the next node", "◇ route"),
        Role::Handoff => ("● a handoff to the next agent", "● handoff"),
        _ => ("Each handoff to or from the lead", "Each handoff"),
    };
    let rounds = builder.solved.path().chain.strategy.rounds;
    let talk = if rounds > 0 && link.role != Role::Route {
        format!(", with {} of talk", plural(rounds.into(), "round"))
    } else {
        String::new()
    };
    let versions = [format!("{long}{talk}{right}"), format!("{short}{talk}{right}"), format!("{short}{talk}")];
    Some(Note::new(versions, theme.dim()))
}

/// The first few values that the task's steps have, each with who has it: "search web and 4 more".
fn by_kind<T: PartialEq>(scenario: &Scenario, value_of: impl Fn(&Step) -> Option<T>) -> Vec<(String, T)> {
    let steps = &scenario.task.steps;
    if steps.list().is_empty() {
        return Vec::from_iter(value_of(&Step::default()).map(|value| ("each step".into(), value)));
    }
    let mut kinds: Vec<(T, Vec<usize>)> = Vec::new();
    for (entry, value) in steps.list().iter().enumerate().filter_map(|(entry, step)| Some((entry, value_of(step)?))) {
        match kinds.iter().position(|(own, _)| *own == value) {
            Some(kind) => kinds[kind].1.push(entry),
            None if kinds.len() < MOST_KINDS => kinds.push((value, vec![entry])),
            None => {}
        }
    }
    let names = |entries: &[usize]| match *entries {
        [first, second] => format!("{} and {}", steps.label(first), steps.label(second)),
        [first, _, ..] => format!("{} and {} more", steps.label(first), grouped(entries.len() as u64 - 1)),
        _ => steps.label(entries[0]),
    };
    kinds.into_iter().map(|(value, entries)| (names(&entries), value)).collect()
}
