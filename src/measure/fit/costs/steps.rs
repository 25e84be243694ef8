//! The tokens and seconds at which each step spends, through the engine, what its calls did.

use super::scaler::CostScaler;
use crate::base::number::round_significant;
use crate::engine::{CompiledScenario, Figure, Role, Usage};
use crate::measure::fit::INFERRED;
use crate::measure::runs::{Amount, RunSteps, StepTally};
use crate::scenario::{Field, Key, Scenario, Source, StandIn, Step, Task, fields};

/// A loop's prompt may shrink by this share to make room for its history. Beyond that, the history grows more slowly.
const MOST_TAKEN_FROM_PROMPT: f64 = 0.1;
/// One cut of that growth is enough, unless the history overflows the window.
const MOST_CUTS: usize = 6;

/// What the engine makes of one entry of the list, for a run that takes it.
#[derive(Clone, Copy, Default)]
pub struct StepUse {
    pub usage: Usage,
    pub turns: f64,
    /// The history that it finds.
    held: f64,
}

pub fn use_by_step(scenario: &Scenario) -> Vec<StepUse> {
    let steps = scenario.task.steps.list();
    let mut uses = vec![StepUse::default(); steps.len()];
    let model = CompiledScenario::new(scenario.clone());
    for path in model.paths() {
        for (place, (block, link)) in path.chain.walk().enumerate() {
            let Some(detail) = block.detail.filter(|_| link.role == Role::Step) else { continue };
            let entry = detail.entry as usize;
            let weight = path.share / scenario.task.share_taking(&steps[entry]);
            uses[entry].usage += link.usage * weight;
            uses[entry].turns += weight * path.chain.repetition(place).map_or(1.0, |repeated| repeated.mean_turns);
            uses[entry].held += weight * detail.held;
        }
    }
    uses
}

/// The nearest value that the key can hold, to four digits.
pub fn allowed(field: &Field, value: f64) -> f64 {
    let rounded = round_significant(value, 4);
    field.kind.range().and_then(|range| range.nearest(rounded).number()).unwrap_or(rounded)
}

fn whole_tokens(tokens: f64) -> u32 {
    tokens.round().clamp(0.0, 1e9) as u32
}

/// What a run reads and writes at each step. A step that states nothing is like the other steps' calls, and where none
/// does, it has the usual values.
pub fn tokens_per_visit(tallies: &[StepTally]) -> Vec<[f64; 2]> {
    let usual = Task::default();
    let per_visit = |amount_of: fn(&StepTally) -> Amount, usual: u32| {
        let stated = tallies.iter().map(|tally| amount_of(tally).stated);
        let (sum, count) = stated.fold((0.0, 0), |(sum, count), stated| (sum + stated.sum, count + stated.count));
        let per_call = if count > 0 { sum / count as f64 } else { usual.into() };
        tallies.iter().map(move |tally| {
            let amount = amount_of(tally);
            tally.per_visit(amount.estimate().unwrap_or(per_call * amount.calls as f64))
        })
    };
    let inputs = per_visit(|tally| tally.input, usual.prompt_tokens);
    inputs.zip(per_visit(|tally| tally.output, usual.output_tokens)).map(<[f64; 2]>::from).collect()
}

/// A call that read more than the assumed window shows that the real one is wider.
pub fn widen_window(scenario: &mut Scenario, runs: &[RunSteps]) {
    let longest = runs.iter().flat_map(|run| &run.calls).filter_map(|call| call.usage.input_tokens).max();
    let longest = whole_tokens(longest.unwrap_or(0).into());
    if longest > scenario.assumptions.append.keep {
        scenario.assumptions.append.keep = longest;
        scenario.record_source(&fields::ASSUMPTIONS_UPDATE_APPEND_KEEP, INFERRED);
    }
}

fn model_steps(scenario: &mut Scenario) -> impl Iterator<Item = (usize, &mut Step)> {
    scenario.task.steps.list_mut().iter_mut().enumerate().filter(|(_, step)| !step.is_tool())
}

/// Sets what each step writes and adds to the history, and then the prompt that makes up the rest of what it read.
/// Returns whether every step read at least the history that this design hands it.
pub fn fit_tokens(scenario: &mut Scenario, tallies: &[StepTally]) -> bool {
    let wanted = tokens_per_visit(tallies);
    let turns: Vec<f64> = use_by_step(scenario).iter().map(|used| used.turns).collect();
    for (entry, step) in model_steps(scenario) {
        let [_, output] = wanted[entry];
        step.prompt_tokens = Some(0);
        step.added_tokens = None;
        // With no output tokens, a lever that multiplies them would cost nothing.
        step.output_tokens = Some(whole_tokens(output / turns[entry]).max((output > 0.0).into()));
    }
    let written = use_by_step(scenario);
    let to_read = |entry: usize| wanted[entry].iter().sum::<f64>() - written[entry].usage.tokens;

    for (entry, step) in model_steps(scenario).filter(|(_, step)| step.turns.is_some()) {
        step.added_tokens = tallies[entry].growth.mean().map(whole_tokens).filter(|added| *added > 0);
    }
    let history_read = |used: &[StepUse], entry: usize| used[entry].usage.tokens - written[entry].usage.tokens;
    let handed_over = |used: &[StepUse], entry: usize| used[entry].held * turns[entry];
    let own_history = |entry: usize| {
        let tally = &tallies[entry];
        let of_calls = tally.input.calls as f64 / tally.input.stated.count.max(1) as f64;
        tally.per_visit(tally.growth.sum * of_calls).clamp(0.0, to_read(entry).max(0.0))
    };

    // The model's turns can have a longer tail than the real ones, and would then read far more history.
    let mut grown = use_by_step(scenario);
    for _ in 0..MOST_CUTS {
        let mut is_cut = false;
        for (entry, step) in model_steps(scenario) {
            let Some(added) = step.added_tokens else { continue };
            let read = history_read(&grown, entry) - handed_over(&grown, entry);
            let prompts = to_read(entry) - own_history(entry);
            if read > own_history(entry) + MOST_TAKEN_FROM_PROMPT * prompts {
                step.added_tokens = Some(whole_tokens((f64::from(added) * own_history(entry) / read).floor()));
                is_cut = true;
            }
        }
        if !is_cut {
            break;
        }
        grown = use_by_step(scenario);
    }

    let mut holds_history = true;
    for (entry, step) in model_steps(scenario) {
        let prompt = (to_read(entry) - history_read(&grown, entry)) / turns[entry];
        holds_history &= prompt >= 0.0 || grown[entry].held == 0.0;
        step.prompt_tokens = Some(whole_tokens(prompt));
    }
    record_token_sources(scenario, tallies);
    holds_history
}

fn record_token_sources(scenario: &mut Scenario, tallies: &[StepTally]) {
    let mut record = |field: &'static Field, amount_of: fn(&StepTally) -> Amount| {
        let is_stated = |tally: &StepTally| amount_of(tally).stated.count > 0;
        let unless_stated =
            if tallies.iter().any(is_stated) { INFERRED } else { Source::StandIn(StandIn::Placeholder) };
        for (entry, tally) in tallies.iter().enumerate() {
            let source = if is_stated(tally) { Source::Measured } else { unless_stated };
            scenario.record_source(Key::of_entry(entry, field), source);
        }
    };
    record(&fields::STEP_PROMPT_TOKENS, |tally| tally.input);
    record(&fields::STEP_ADDED_TOKENS, |tally| tally.input);
    record(&fields::STEP_OUTPUT_TOKENS, |tally| tally.output);
}

/// Gives each step its own time, and then scales them together until a run takes `mean`. Returns the factor, which
/// makes up for the wait for the slowest lane, and for overlaps that no lane shows.
pub fn fit_seconds(scenario: &mut Scenario, tallies: &[StepTally], mean: f64) -> f64 {
    let uses = use_by_step(scenario);
    for ((step, tally), used) in scenario.task.steps.list_mut().iter_mut().zip(tallies).zip(uses) {
        step.seconds = Some(allowed(&fields::STEP_SECONDS, tally.per_visit(tally.seconds) / used.turns));
    }
    let usual = scenario.task.seconds;
    let mut tuning = CostScaler { scenario, figure: Figure::Seconds, wanted: mean };
    let before = tuning.now();
    if !tuning.is_within(1e-3) {
        tuning.scale_to_fit(&[&fields::TASK_SECONDS]);
    }
    scenario.task.seconds = usual;
    for step in scenario.task.steps.list_mut() {
        step.seconds = step.seconds.map(|seconds| allowed(&fields::STEP_SECONDS, seconds));
    }
    scenario.record_source(&fields::STEP_SECONDS, Source::Measured);
    if before > 0.0 { mean / before } else { 1.0 }
}
