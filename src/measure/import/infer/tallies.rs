//! What the runs did at each step of the design, and in all.

use std::collections::{BTreeMap, HashMap};

use super::design::Design;
use super::imported::Totals;
use super::passes::{Ending, Passes};
use super::units::Unit;
use crate::measure::runs::{Call, CallKind, Endings, Label, Measure, RunSteps, RunTable, StepTally};

/// A call, with the seconds that it adds to its step.
struct Timed<'a> {
    step: usize,
    call: &'a Call,
    seconds: f64,
}

/// A turn of a cycle is one time round it, and that of any other loop is one model call.
fn turns_in(visit: &[Timed], unit: &Unit, ends_run: bool) -> u32 {
    let mut names: Vec<_> =
        visit.iter().filter(|timed| timed.call.is_answered()).map(|timed| timed.call.name).collect();
    let last = visit.last().map(|timed| timed.call);
    names.extend(last.filter(|call| ends_run && call.kind == CallKind::Model && call.has_failed).map(|call| call.name));
    if !unit.is_loop {
        return 1;
    }
    if !unit.is_cycle() || unit.callers.iter().all(|caller| caller.name == unit.callers[0].name) {
        return names.len().max(1) as u32;
    }
    names.dedup();
    names.sort_unstable();
    names.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(1) as u32
}

/// All that each name read beyond what its first call did. Nothing unless every call states what it read.
fn growth_in(visit: &[Timed]) -> Option<f64> {
    let mut first_inputs: BTreeMap<Label, f64> = BTreeMap::new();
    let beyond_first = |call: &Call| {
        let input = f64::from(call.usage.input_tokens?);
        Some(input - *first_inputs.entry(call.name).or_insert(input))
    };
    visit.iter().map(|timed| timed.call).filter(|call| call.is_answered()).map(beyond_first).sum()
}

impl StepTally {
    fn add_visit(&mut self, visit: &[Timed], unit: &Unit, ends_run: bool) {
        let turns = turns_in(visit, unit, ends_run);
        self.visits += 1;
        self.turns += u64::from(turns);
        self.failures += u64::from(ends_run);
        self.taken.add(turns, Endings { trials: 1, passed: (!ends_run).into(), errored: ends_run.into() });
        if let Some(growth) = growth_in(visit).filter(|_| turns > 1 && !unit.callers.is_empty()) {
            self.growth.sum += growth;
            self.growth.count += u64::from(turns) * u64::from(turns - 1) / 2;
        }
        for &Timed { call, seconds, .. } in visit {
            self.seconds += seconds;
            if call.kind == CallKind::Tool {
                self.tool_dollars += call.dollars().unwrap_or(0.0);
                self.tools.insert(call.name);
                continue;
            }
            self.input.add(call.usage.input_tokens.map(f64::from), call);
            self.output.add(call.usage.output_tokens.map(f64::from), call);
            self.dollars.add(call.dollars(), call);
            if let Some(model) = call.model {
                *self.models.entry(model).or_default() += 1;
            }
        }
    }

    fn add_scores(&mut self, unit: &Unit, run: &RunSteps, turns: u32) {
        let is_judged = |name: Label| unit.callers.iter().any(|caller| caller.name == name);
        let scores = || run.verdicts.iter().filter(|(name, _)| is_judged(*name));
        let all = scores().count() as u64;
        let passed = scores().filter(|(_, has_passed)| *has_passed).count() as u64;
        if all > 0 {
            self.scores.trials += all;
            self.scores.passed += passed;
            self.scored_visits.trials += 1;
            self.scored_visits.passed += u64::from(passed == all);
            self.scored_turns += u64::from(turns);
        }
    }
}

/// A wait goes to the call that ends it, and the time after the last call to that call. Calls of one step that overlap
/// count once.
fn timed_calls(run: &RunSteps, run_seconds: Option<f64>, steps: impl Iterator<Item = usize>) -> Vec<Timed<'_>> {
    let mut busy_until = 0.0_f64;
    let mut step_busy_until: HashMap<usize, f64> = HashMap::new();
    let mut timed = Vec::with_capacity(run.calls.len());
    for (call, step) in run.calls.iter().zip(steps) {
        let [start, end] = [call.start, call.end].map(f64::from);
        let own = step_busy_until.entry(step).or_default();
        let seconds = (start - busy_until).max(0.0) + (end - start.max(*own)).max(0.0);
        timed.push(Timed { step, call, seconds });
        *own = own.max(end);
        busy_until = busy_until.max(end);
    }
    if let Some((last, seconds)) = timed.last_mut().zip(run_seconds) {
        last.seconds += (seconds - busy_until).max(0.0);
    }
    timed
}

/// The step of a failed run's last error, or else its last step. A step that began another call after an error
/// recovered from it.
fn failed_step_of(timed: &[Timed]) -> Option<usize> {
    let last_calls: HashMap<usize, usize> =
        timed.iter().enumerate().map(|(place, timed)| (timed.step, place)).collect();
    let is_fatal = |&(place, Timed { step, call, .. }): &(usize, &Timed)| {
        let has_recovered = last_calls[step] > place && timed[last_calls[step]].call.start >= call.end;
        (call.has_failed || call.ends_failed_span) && !has_recovered
    };
    let fatal = timed.iter().enumerate().rfind(is_fatal).map(|(_, timed)| timed);
    fatal.or(timed.last()).map(|timed| timed.step)
}

/// How many runs took a step, and how many ended at it in an error. Its tally counts passes.
#[derive(Clone, Copy, Default)]
pub struct RunCounts {
    pub taking: u64,
    pub ending: u64,
}

/// One tally and one count for each step of the design, and then one for its check, if it has one.
pub fn tally_steps(table: &RunTable, passes: &Passes, design: &Design) -> (Vec<StepTally>, Vec<RunCounts>) {
    let planned: Vec<_> = design.steps.iter().chain(&design.check).collect();
    let unit_of = |step: usize| planned[step].unit.map(|unit| &design.units.list[unit]);
    let mut step_of: HashMap<(usize, usize), usize> = HashMap::new();
    for (place, step) in planned.iter().enumerate() {
        step_of.extend(step.branches.iter().filter_map(|&branch| Some(((branch, step.unit?), place))));
    }
    let rest = (0..planned.len()).find(|&step| unit_of(step).is_some_and(|unit| unit.callers.is_empty()));
    let mut tallies = vec![StepTally::default(); planned.len()];
    let mut counts = vec![RunCounts::default(); planned.len()];
    let mut latest_runs = vec![None; planned.len()];
    let rows: Vec<usize> = (0..passes.list.len()).collect();
    for rows in rows.chunk_by(|a, b| passes.list[*a].run == passes.list[*b].run) {
        let run = passes.list[rows[0]].run;
        let steps_in = |&row: &usize| {
            let (units, step_of) = (&design.units.of_calls[row], &step_of);
            let own = &units[units.len() - passes.list[row].calls.len()..];
            own.iter().map(move |&unit| step_of[&(design.branches.of_runs[row], unit)])
        };
        let seconds = table.spent(run, Measure::Seconds);
        let mut of_run = timed_calls(&table.steps()[run], seconds, rows.iter().flat_map(steps_in));
        for &row in rows {
            let pass = &passes.list[row];
            let timed = &mut of_run[pass.calls.clone()];
            let failed_step = if pass.ending.is_failure() { failed_step_of(timed) } else { None };
            let last_step = failed_step.or(timed.last().map(|timed| timed.step));
            if let Some(step) = last_step.filter(|_| pass.is_last && table.runs()[run].errored) {
                counts[step].ending += 1;
            }
            timed.sort_by_key(|timed| timed.step);
            let mut visits: Vec<_> =
                timed.chunk_by(|a, b| a.step == b.step).map(|visit| (visit[0].step, visit)).collect();
            // Every folded run takes the step for the rest, even with no call to put there.
            let is_folded = design.branches.list[design.branches.of_runs[row]].is_folded;
            let is_missed = |rest: &usize| is_folded && visits.iter().all(|(step, _)| step != rest);
            visits.extend(rest.filter(is_missed).map(|rest| (rest, &[][..])));
            for (step, visit) in visits {
                let Some(unit) = unit_of(step) else { continue };
                let has_failed = failed_step == Some(step);
                let is_first_visit = latest_runs[step].replace(run) != Some(run);
                tallies[step].add_visit(visit, unit, has_failed);
                counts[step].taking += u64::from(is_first_visit);
                // Hard requests come back more often, so the scores of later visits would understate the accuracy.
                if is_first_visit && !has_failed {
                    tallies[step].add_scores(unit, &passes.table.steps()[row], turns_in(visit, unit, false));
                }
            }
        }
    }
    (tallies, counts)
}

pub fn totals(table: &RunTable, passes: &Passes) -> Totals {
    fn add(sum: &mut Option<u64>, tokens: Option<u32>) {
        if let Some(tokens) = tokens {
            *sum.get_or_insert(0) += u64::from(tokens);
        }
    }
    let mut totals = Totals { traces: table.runs().len() as u64, ..Totals::default() };
    for pass in passes.list.iter().filter(|pass| pass.ending == Ending::Finished) {
        let calls = &table.steps()[pass.run].calls[pass.calls.clone()];
        totals.recovered_errors += calls.iter().filter(|call| call.has_failed).count() as u64;
    }
    for (run, outcome) in table.steps().iter().zip(table.runs()) {
        totals.scored_runs += u64::from(outcome.verdict.is_some());
        totals.passed_runs += u64::from(outcome.verdict == Some(true));
        totals.failed_runs += u64::from(outcome.errored);
        for call in &run.calls {
            if let Some(dollars) = call.dollars() {
                *totals.dollars.get_or_insert(0.0) += dollars;
            }
            if call.kind == CallKind::Tool {
                totals.tool_calls += 1;
                continue;
            }
            totals.model_calls += 1;
            add(&mut totals.input_tokens, call.usage.input_tokens);
            add(&mut totals.output_tokens, call.usage.output_tokens);
            add(&mut totals.cached_tokens, call.usage.cache_read_tokens);
        }
    }
    totals
}
