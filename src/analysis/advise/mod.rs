//! What to change next: what the runs show, and every move and every step, ranked by what it would gain.

pub mod assumptions;
pub mod capability;
mod experiments;
pub mod forecasts;
pub mod from_runs;
pub mod proposal;
pub mod report;
pub mod scope;
mod screen;
pub mod shape_moves;
pub mod unavailable;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::uncertainty::shares::{ErrorShares, SOLUTIONS_IN_DRAW};
use super::uncertainty::{Confidence, FEWEST_DRAWS, Forecast, interval};
use super::{best_first, coarse, evaluate_metered, evaluation_effort};
use crate::base::number::round_significant;
use crate::base::work::{Meter, Work, pause};
use crate::engine::{Baseline, Figure, Figures, effort, evaluate_in_steps};
use crate::scenario::{Field, Key, Probability, Scenario, Step, Steps, Value, ValueKind, fields};
use capability::{CapabilityGain, Settings, best_uses};
use from_runs::RunFinding;
use proposal::{Part, Proposal, candidates, shortlist};
use scope::{lacks_step_shares, may_propose, rests_on_unknown_share};

/// Beyond this much work, neighbouring steps are ranked in blocks.
const MOST_STEP_EFFORT: u64 = 30_000_000;
/// The most draws of the steps' shares of the errors.
const MOST_SHARE_DRAWS: u64 = 400;
/// This many equal steps, or more, share one row.
const LEAST_GROUP: usize = 3;
/// The name of a shared row lists at most this many steps or runs of steps.
const MOST_NAMES: usize = 4;

/// One key set to another value.
#[derive(Clone, Debug)]
pub struct Move {
    pub key: Key,
    pub value: Value,
    pub figures: Figures,
    pub gain: f64,
    /// Nothing until it has been worked out.
    pub forecast: Option<Forecast>,
}

impl Move {
    pub fn settings(&self) -> Settings {
        vec![(self.key, self.value.clone())]
    }
}

/// The 95% intervals of a step's gain, over the ways that the errors could be shared among the steps.
#[derive(Clone, Copy, Debug)]
pub struct ShareIntervals {
    pub gain: [f64; 2],
    pub success_gain: [f64; 2],
}

/// What halving the error rate of some neighbouring steps would gain. They are one step, unless the task is huge.
#[derive(Clone, Debug)]
pub struct Weakness {
    pub name: String,
    pub entries: Range<usize>,
    pub figures: Figures,
    pub gain: f64,
    /// Nothing where each step's share of the errors is known.
    pub intervals: Option<ShareIntervals>,
    /// How many rows of [`Advice::all_steps`] this stands for.
    pub rows: usize,
}

/// Every list is ranked best first.
#[derive(Clone, Debug)]
pub struct Advice {
    pub now: Figures,
    pub findings: Vec<RunFinding>,
    /// What to show to a person, part by part.
    pub proposals: Vec<Proposal>,
    /// Whether success alone would give other proposals, or another order.
    pub value_decides_order: bool,
    /// The moves that have something to act on.
    pub moves: Vec<Move>,
    /// The steps to show to a person. Equal steps share a row, which holds the entries and figures of their first.
    pub steps: Vec<Weakness>,
    pub all_moves: Vec<Move>,
    pub all_steps: Vec<Weakness>,
    /// The best use of each capability, whether or not the user has it.
    pub best_uses: Vec<CapabilityGain>,
    /// Nothing until the leading moves have forecasts. They are its first candidates.
    pub trust: Option<Confidence>,
}

impl Advice {
    pub fn proposals_in(&self, part: Part) -> impl Iterator<Item = &Proposal> {
        self.proposals.iter().filter(move |proposal| proposal.part == part)
    }
}

pub async fn advise(scenario: &Scenario, by: Figure, work: &Work) -> Advice {
    let now = evaluate_in_steps(scenario.clone()).await;
    let all_moves = all_moves(scenario, &now, by, work).await;
    let moves = worth_showing(&all_moves, scenario).await;
    let best_uses = best_uses(scenario, &now, by, work).await;
    let all_steps = all_steps(scenario, &now, by, work).await;

    let candidates = candidates(&moves, &best_uses, scenario);
    let proposals = shortlist(&candidates, |proposal| proposal.gain, scenario);
    let by_success = shortlist(&candidates, |proposal| proposal.figures.success - now.success, scenario);
    Advice {
        now,
        findings: from_runs::findings(scenario, &now).await,
        value_decides_order: proposals.iter().map(|own| &own.settings).ne(by_success.iter().map(|own| &own.settings)),
        proposals,
        moves,
        steps: group_equal_steps(&all_steps, scenario).await,
        all_moves,
        all_steps,
        best_uses,
        trust: None,
    }
}

/// The moves that have something to act on, best first.
pub async fn moves(scenario: &Scenario, now: &Figures, by: Figure, work: &Work) -> Vec<Move> {
    worth_showing(&all_moves(scenario, now, by, work).await, scenario).await
}

async fn worth_showing(moves: &[Move], scenario: &Scenario) -> Vec<Move> {
    let mut meter = Meter::default();
    let mut shown = Vec::new();
    for change in moves {
        if change.key.has_something_to_act_on(&change.value, scenario) {
            shown.push(change.clone());
        }
        meter.spend(scenario.task.steps.list().len() as u64).await;
    }
    shown
}

/// The settings to try for a key, other than its present one; none unless it is a lever or a safeguard.
fn other_settings(key: Key, scenario: &Scenario) -> Vec<Value> {
    let mut values = key.field.usual_settings();
    let has_nobody_to_agree_with = key.field == &fields::SAFEGUARDS_AGREEMENT && scenario.safeguards.voters == 1;
    if values.is_empty() || has_nobody_to_agree_with || key.is_locked(scenario) {
        return Vec::new();
    }
    let kind = key.field.kind;
    let present = key.get(scenario);
    let mut further = match (kind, &present) {
        (ValueKind::Choice(_), _) => kind.stops(),
        (_, Value::Whole(_)) => vec![kind.nudge(&present, -1), kind.nudge(&present, 1)],
        _ => Vec::new(),
    };
    further.retain(|value| !values.contains(value));
    values.extend(further);
    values.retain(|value| *value != present && key.acts_as(value, scenario).is_none());
    values
}

/// Every other setting of each lever and safeguard that is not locked and needs nothing that is missing, best first.
async fn all_moves(scenario: &Scenario, now: &Figures, by: Figure, work: &Work) -> Vec<Move> {
    let mut settings = Vec::new();
    for key in Field::top_level().map(Key::from) {
        settings.extend(other_settings(key, scenario).into_iter().map(|value| (key, value)));
    }
    let affordable = (MOST_STEP_EFFORT / evaluation_effort(scenario)).clamp(40, 600);
    settings.extend(shape_moves::settings(scenario, affordable as usize));
    settings.retain(|(key, value)| may_propose(*key, value, scenario) && !rests_on_unknown_share(*key, scenario));
    pause().await;
    let baseline = Baseline::of(scenario).await;
    let try_setting = async |place: usize| {
        let (key, value) = settings[place].clone();
        let figures = baseline.evaluate(key.with(scenario, value.clone()).ok()?).await;
        Some(Move { key, value, figures, gain: by.merit(&figures) - by.merit(now), forecast: None })
    };
    let tried = work.map(settings.len(), evaluation_effort(scenario), &try_setting).await;
    let mut moves: Vec<Move> = tried.into_iter().flatten().collect();
    moves.sort_by(|a, b| best_first(a.gain, b.gain));
    moves
}

/// The scenario with the error rate of these entries halved.
pub fn halved(scenario: &Scenario, entries: Range<usize>) -> Scenario {
    let mut better = scenario.clone();
    let improved = |accuracy: Probability| Probability::clamped(round_significant(accuracy.get().midpoint(1.0), 15));
    let halve = |step: &mut Step| {
        step.accuracy = Some(improved(step.accuracy.unwrap_or(scenario.task.accuracy)));
        for (_, measured) in &mut step.on {
            measured.accuracy = measured.accuracy.map(improved);
        }
    };
    if let Steps::Count(count) = scenario.task.steps {
        let repeated = |times: usize| Step { repeat: (times != 1).then_some(times as u32), ..Step::default() };
        let before = repeated(entries.start);
        let mut chosen = repeated(entries.len());
        let after = repeated(count as usize - entries.end);
        halve(&mut chosen);
        let list = [before, chosen, after].into_iter().filter(|step| step.times() > 0).collect();
        better.task.steps = Steps::Listed(Arc::new(list));
    } else {
        better.task.steps.list_mut()[entries].iter_mut().for_each(halve);
    }
    better
}

async fn all_steps(scenario: &Scenario, now: &Figures, by: Figure, work: &Work) -> Vec<Weakness> {
    if scenario.has_placeholders() {
        return Vec::new();
    }
    let steps = &scenario.task.steps;
    let count = steps.entries();
    // Where the shares are drawn, each row is solved in every draw, and so fewer rows can be afforded.
    let budget = if lacks_step_shares(scenario) { MOST_STEP_EFFORT / 4 } else { MOST_STEP_EFFORT };
    let affordable = (budget / effort(scenario)).max(20) as usize;
    let block_size = if count > affordable { count.div_ceil(affordable.min(100)) } else { 1 };
    let baseline = Baseline::of(scenario).await;
    let try_block = async |block: usize| {
        let first = block * block_size;
        let entries = first..(first + block_size).min(count);
        let figures = baseline.evaluate(halved(scenario, entries.clone())).await;
        let name = if entries.len() == 1 { steps.label(first) } else { by_number(&entries) };
        Weakness { name, entries, figures, gain: by.merit(&figures) - by.merit(now), intervals: None, rows: 1 }
    };
    let mut ranked = work.map(count.div_ceil(block_size), evaluation_effort(scenario), &try_block).await;
    let is_ever_run = |entry: usize| steps.list().get(entry).is_none_or(|step| scenario.task.share_taking(step) > 0.0);
    ranked.retain(|row| row.entries.clone().any(is_ever_run));
    ranked.sort_by(|a, b| best_first(a.gain, b.gain));
    pause().await;
    if lacks_step_shares(scenario) {
        add_share_intervals(&mut ranked, scenario, now, by, work).await;
    }
    ranked
}

async fn add_share_intervals(rows: &mut [Weakness], scenario: &Scenario, now: &Figures, by: Figure, work: &Work) {
    let shares = ErrorShares::of(scenario).await;
    let effort = (rows.len() as u64 + SOLUTIONS_IN_DRAW) * evaluation_effort(scenario);
    let draws = (MOST_STEP_EFFORT / effort).clamp(FEWEST_DRAWS, MOST_SHARE_DRAWS) as usize;
    let gains = |then: &Figures, now: &Figures| [by.merit(then) - by.merit(now), then.success - now.success];
    let entries: Vec<Range<usize>> = rows.iter().map(|row| row.entries.clone()).collect();
    let gains_in_draw = async |draw: usize| {
        let drawn = shares.draw(draw).await;
        let mut meter = Meter::default();
        let before = evaluate_metered(drawn.clone(), &mut meter).await;
        let mut of_rows = Vec::new();
        for own in &entries {
            of_rows.push(gains(&evaluate_metered(halved(&drawn, own.clone()), &mut meter).await, &before));
        }
        of_rows
    };
    let drawn = work.map(draws, effort, &gains_in_draw).await;
    let mut meter = Meter::default();
    for (place, row) in rows.iter_mut().enumerate() {
        let values = |which: usize| drawn.iter().map(|of_rows| of_rows[place][which]).collect();
        let [gain, success_gain] = gains(&row.figures, now);
        row.intervals = Some(ShareIntervals {
            gain: interval(values(0), gain, &mut meter).await,
            success_gain: interval(values(1), success_gain, &mut meter).await,
        });
    }
}

fn by_number(entries: &Range<usize>) -> String {
    format!("steps {} to {}", entries.start + 1, entries.end)
}

/// What two rows must share to be shown as one.
#[derive(PartialEq, Eq, Hash)]
struct RowKey {
    steps_in_run: u32,
    summed_accuracy: i64,
    /// Gains and success are shown to a thousandth.
    gain_thousandths: i64,
    success_thousandths: i64,
}

impl RowKey {
    fn of(row: &Weakness, scenario: &Scenario) -> Self {
        let unlisted = Step::default();
        let mut steps_in_run = 0;
        let mut summed_accuracy = 0.0;
        for entry in row.entries.clone() {
            let step = scenario.task.steps.list().get(entry).unwrap_or(&unlisted);
            steps_in_run += step.times();
            summed_accuracy += f64::from(step.times()) * step.accuracy.unwrap_or(scenario.task.accuracy).get();
        }
        // `coarse` keeps equal figures together where they lie halfway between two thousandths.
        let thousandths = |figure: f64| (coarse(figure) / coarse(0.001)).round() as i64;
        Self {
            steps_in_run,
            summed_accuracy: coarse(summed_accuracy) as i64,
            gain_thousandths: thousandths(row.gain),
            success_thousandths: thousandths(row.figures.success),
        }
    }
}

/// The same ranking, with one row for steps that are equally accurate and would show the same figures.
async fn group_equal_steps(ranked: &[Weakness], scenario: &Scenario) -> Vec<Weakness> {
    const EFFORT_OF_ROW: u64 = 10;
    let mut meter = Meter::default();
    let mut groups: HashMap<RowKey, Vec<usize>> = HashMap::new();
    for (place, row) in ranked.iter().enumerate() {
        groups.entry(RowKey::of(row, scenario)).or_default().push(place);
        meter.spend(EFFORT_OF_ROW).await;
    }
    let mut shown = Vec::new();
    for (place, row) in ranked.iter().enumerate() {
        let group = &groups[&RowKey::of(row, scenario)];
        if group.len() < LEAST_GROUP {
            shown.push(row.clone());
        } else if group[0] == place {
            let members = group.iter().map(|&member| ranked[member].entries.clone()).collect();
            shown.push(Weakness { name: group_name(members, &scenario.task.steps), rows: group.len(), ..row.clone() });
        }
        meter.spend(EFFORT_OF_ROW).await;
    }
    shown
}

/// Such as "any of steps 1 to 40" or "any of read, check, reply". `members` are the entries of each row of a group.
fn group_name(mut members: Vec<Range<usize>>, steps: &Steps) -> String {
    members.sort_by_key(|entries| entries.start);
    let block_size = members[0].len();
    let is_named = |entry: usize| steps.list().get(entry).is_some_and(|step| step.name.is_some());
    if block_size == 1 && members.len() <= MOST_NAMES && members.iter().all(|entries| is_named(entries.start)) {
        let names: Vec<_> = members.iter().map(|entries| steps.label(entries.start)).collect();
        return format!("any of {}", names.join(", "));
    }
    let runs: Vec<Range<usize>> =
        members.chunk_by(|a, b| a.end == b.start).map(|run| run[0].start..run[run.len() - 1].end).collect();
    let name_of = |run: &Range<usize>| match run.len() {
        1 => steps.label(run.start),
        _ if is_named(run.start) => format!("{} to {}", steps.label(run.start), steps.label(run.end - 1)),
        _ => by_number(run),
    };
    let names: Vec<_> = runs.iter().take(MOST_NAMES).map(name_of).collect();
    let choice = if block_size == 1 { "any of".into() } else { format!("any block of {block_size} in") };
    match runs.iter().skip(MOST_NAMES).map(Range::len).sum::<usize>() {
        0 => format!("{choice} {}", names.join(", ")),
        unnamed => format!("{choice} {} and {unnamed} more", names.join(", ")),
    }
}
