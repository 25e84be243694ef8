//! Runs cut into passes, so that no step is taken twice in one. A run that repeats nothing is one pass.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::imported::Limit;
use super::stretch::{RunLayout, Stretch};
use crate::measure::runs::{Label, Run, RunSteps, RunTable, Spent};

/// Where it is less likely than this that all last passes were accepted, some were delivered though rejected.
const UNLIKELY: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Finished,
    Rejected,
    /// In the stretch that repeats, or anywhere if there is none.
    Failed,
    FailedBeforeStretch,
    FailedAfterCheck,
}

impl Ending {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Finished | Self::Rejected)
    }
}

pub struct Pass {
    pub run: usize,
    /// Counted from 0 in its run.
    pub number: usize,
    pub is_last: bool,
    /// Among its run's calls. The first pass has those before the stretch, and the last has those after it.
    pub calls: Range<usize>,
    pub ending: Ending,
}

impl Pass {
    /// Whether it failed and ended its run, though other runs went back more often.
    pub fn is_not_repeated(&self, most_repeats: usize) -> bool {
        self.ending == Ending::Failed && self.is_last && self.number < most_repeats
    }
}

pub struct Passes<'a> {
    pub list: Vec<Pass>,
    /// A row for each pass. A later pass has a copy of the calls before the stretch, so that it shows its path. One that
    /// did not finish counts as errored.
    pub table: Cow<'a, RunTable>,
    pub stretch: Option<Stretch>,
}

/// How a run's last pass ended. `has_given_up` is for a run that ends at the check without an error.
fn last_ending(run: Run, layout: &RunLayout, calls: &Range<usize>, has_given_up: bool) -> Ending {
    let last_check = layout.checks.last().filter(|check| calls.contains(check));
    let ends_at_check = last_check == Some(&(calls.end - 1));
    match last_check {
        _ if ends_at_check && (run.errored || has_given_up) => Ending::Rejected,
        _ if !run.errored => Ending::Finished,
        Some(_) => Ending::FailedAfterCheck,
        None if layout.entry.is_none() => Ending::FailedBeforeStretch,
        None => Ending::Failed,
    }
}

fn cut(table: &RunTable, stretch: &Stretch) -> Vec<Pass> {
    let most_passes = stretch.most_passes();
    let runs = || stretch.of_runs.iter().zip(table.steps());
    let goes_on = runs().filter_map(|(layout, steps)| Some(layout.checks.last()? + 1 < steps.calls.len()));
    let (going_on, ending): (Vec<bool>, Vec<bool>) = goes_on.partition(|goes_on| *goes_on);
    let has_steps_after_check = going_on.len() > ending.len();

    let mut list = Vec::new();
    for (run, (layout, steps)) in runs().enumerate() {
        let outcome = table.runs()[run];
        let bounds = [&[0], &layout.repeats[..], &[steps.calls.len()]].concat();
        for (number, pair) in bounds.windows(2).enumerate() {
            let calls = pair[0]..pair[1];
            let is_last = number == layout.repeats.len();
            let ending = if is_last {
                let has_given_up = has_steps_after_check && number + 1 == most_passes && outcome.verdict != Some(true);
                last_ending(outcome, layout, &calls, has_given_up)
            } else if layout.checks.contains(&(calls.end - 1)) {
                Ending::Rejected
            } else {
                Ending::Failed
            };
            list.push(Pass { run, number, is_last, calls, ending });
        }
    }
    list
}

/// The scores of steps in each pass of one run. A step's scores go to the passes that call it, in order, and the last of
/// those takes any that are left.
fn verdicts_by_pass(steps: &RunSteps, passes: &[Pass]) -> Vec<Vec<(Label, bool)>> {
    let mut verdicts = vec![Vec::new(); passes.len()];
    let mut given: HashMap<Label, usize> = HashMap::new();
    for &(name, has_passed) in &steps.verdicts {
        let calls_it = |pass: &&Pass| steps.calls[pass.calls.clone()].iter().any(|call| call.name == name);
        let count = given.entry(name).or_default();
        *count += 1;
        if let Some(pass) = passes.iter().filter(calls_it).take(*count).last() {
            verdicts[pass.number].push((name, has_passed));
        }
    }
    verdicts
}

fn table_of(list: &[Pass], runs: &RunTable, stretch: &Stretch) -> RunTable {
    let mut table = RunTable::default();
    table.step_names = runs.step_names.clone();
    table.is_judged_by_steps = runs.is_judged_by_steps;
    for passes in list.chunk_by(|a, b| a.run == b.run) {
        let run = passes[0].run;
        let (outcome, steps) = (runs.runs()[run], &runs.steps()[run]);
        for (pass, verdicts) in passes.iter().zip(verdicts_by_pass(steps, passes)) {
            let before = stretch.of_runs[run].entry.filter(|_| pass.number > 0).unwrap_or(0);
            let calls = [&steps.calls[..before], &steps.calls[pass.calls.clone()]].concat().into();
            let row = Run { errored: pass.ending != Ending::Finished, ..outcome };
            let steps = RunSteps { calls, verdicts, ends_in_error: pass.ending.is_failure() };
            table.push_with_steps(row, Spent::default(), steps);
        }
    }
    table
}

impl<'a> Passes<'a> {
    pub fn of(runs: &'a RunTable) -> Self {
        let Some(stretch) = Stretch::find(runs.steps()) else {
            let whole = |(run, (outcome, steps)): (usize, (&Run, &RunSteps))| {
                let ending = if outcome.errored { Ending::Failed } else { Ending::Finished };
                Pass { run, number: 0, is_last: true, calls: 0..steps.calls.len(), ending }
            };
            let list = runs.runs().iter().zip(runs.steps()).enumerate().map(whole).collect();
            return Self { list, table: Cow::Borrowed(runs), stretch: None };
        };
        let list = cut(runs, &stretch);
        Self { table: Cow::Owned(table_of(&list, runs, &stretch)), list, stretch: Some(stretch) }
    }

    /// The most times that any run went back.
    pub fn most_repeats(&self) -> usize {
        self.stretch.as_ref().map_or(0, |stretch| stretch.most_passes() - 1)
    }

    /// How many runs ended at a failure with passes to spare. Nothing where they are too few to show a rule.
    pub fn failures_not_repeated(&self) -> Option<u64> {
        const FEWEST: u64 = 3;
        let most_repeats = self.most_repeats();
        Some(self.list.iter().filter(|pass| pass.is_not_repeated(most_repeats)).count() as u64)
            .filter(|runs| *runs >= FEWEST)
    }

    /// What became of the runs that went back most often.
    pub fn limit(&self) -> Limit {
        let count = |number: usize, ending: Ending| {
            self.list.iter().filter(|pass| pass.number == number && pass.ending == ending).count() as f64
        };
        let last = self.most_repeats();
        let [accepted, rejected] = [Ending::Finished, Ending::Rejected].map(|ending| count(last.max(1) - 1, ending));
        let chance_of_no_rejection = (accepted / (accepted + rejected)).powf(count(last, Ending::Finished));
        if count(last, Ending::Rejected) > 0.0 {
            Limit::Stops
        } else if chance_of_no_rejection < UNLIKELY {
            Limit::Continues
        } else if count(last, Ending::Failed) > 0.0 {
            Limit::Stops
        } else {
            Limit::NotReached
        }
    }
}
