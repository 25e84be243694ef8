//! Which runs passed, and which of their steps. With those verdicts, traces become the table of runs.

use std::collections::BTreeMap;

use super::trace::{Trace, Traces};
use crate::base::text::{clean, normal, one_of, shorten};
use crate::base::{Error, Result};
use crate::measure::runs::{Call, CallKind, Label, Measure, Run, RunSteps, RunTable, Spent};

/// The threshold of a score that runs from 0 to 1, unless another is given.
const USUAL_THRESHOLD: f64 = 0.5;

/// How to read a score as a verdict.
#[derive(Clone, Debug, Default)]
pub struct ScoreRule {
    pub name: String,
    /// A score passes at this value too. A score that leaves the range from 0 to 1 needs one.
    pub threshold: Option<f64>,
    pub is_low_good: bool,
}

impl ScoreRule {
    pub fn threshold_in_force(&self) -> f64 {
        self.threshold.unwrap_or(USUAL_THRESHOLD)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepVerdict {
    /// The run's place in `Traces::runs`.
    pub run: usize,
    /// The `name` of the calls that were judged.
    pub step: Label,
    pub has_passed: bool,
}

/// By default, nothing is scored.
#[derive(Clone, Debug, Default)]
pub struct Verdicts {
    /// Whether each of `Traces::runs` passed. Runs beyond the end are unscored.
    pub runs: Vec<Option<bool>>,
    /// The score behind each of those verdicts, where a higher one is better.
    pub scores: Vec<Option<f64>>,
    pub steps: Vec<StepVerdict>,
}

/// A score that the traces hold.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreSummary {
    pub name: String,
    pub count: u64,
    pub lowest: f64,
    pub highest: f64,
}

/// Every score in the traces, the commonest first.
pub fn scores_in(traces: &Traces) -> Vec<ScoreSummary> {
    let mut by_name: BTreeMap<Label, ScoreSummary> = BTreeMap::new();
    for score in traces.runs.iter().flat_map(|run| &run.scores).filter(|score| score.value.is_finite()) {
        let summary = by_name.entry(score.name).or_insert_with(|| ScoreSummary {
            name: traces.labels.text(score.name).into(),
            count: 0,
            lowest: score.value,
            highest: score.value,
        });
        summary.count += 1;
        summary.lowest = summary.lowest.min(score.value);
        summary.highest = summary.highest.max(score.value);
    }
    let mut summaries: Vec<_> = by_name.into_values().collect();
    summaries.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.name.cmp(&b.name)));
    summaries
}

fn find_score(traces: &Traces, name: &str) -> Result<ScoreSummary> {
    const MOST_LISTED: usize = 12;
    let scores = scores_in(traces);
    let exact = scores.iter().find(|score| score.name == name);
    let found = exact.or_else(|| scores.iter().find(|score| normal(&score.name) == normal(name)));
    found.cloned().ok_or_else(|| {
        let names: Vec<_> = scores.iter().take(MOST_LISTED).map(|score| shorten(&clean(&score.name), 40)).collect();
        let help = if names.is_empty() {
            "these traces hold no scores: give the verdicts with --results FILE, or leave --score out".into()
        } else {
            one_of(name, &names)
        };
        Error::new(format!("no trace has a score called `{}`", shorten(&clean(name), 40))).help(help)
    })
}

impl Verdicts {
    pub fn of_runs(runs: Vec<Option<bool>>) -> Self {
        Self { runs, ..Self::default() }
    }

    /// A run that was scored several times is judged by the mean.
    pub fn of_score(traces: &Traces, rule: &ScoreRule) -> Result<Self> {
        let ScoreSummary { name, lowest, highest, .. } = find_score(traces, &rule.name)?;
        if rule.threshold.is_none() && (lowest < 0.0 || highest > 1.0) {
            let name = shorten(&clean(&name), 40);
            return Err(Error::new(format!("the score `{name}` runs from {lowest} to {highest}, not from 0 to 1"))
                .help("give a threshold, to say which values pass"));
        }
        let threshold = rule.threshold_in_force();
        let passes = |value: f64| if rule.is_low_good { value <= threshold } else { value >= threshold };
        let label = traces.labels.find(&name);
        let values_of = |run: &Trace| -> Vec<(Option<Label>, f64)> {
            let named = run.scores.iter().filter(|score| Some(score.name) == label && score.value.is_finite());
            named.map(|score| (score.step, score.value)).collect()
        };

        let mut verdicts = Self::default();
        for (place, run) in traces.runs.iter().enumerate() {
            let mut of_whole = Vec::new();
            for (step, value) in values_of(run) {
                match step {
                    Some(step) => verdicts.steps.push(StepVerdict { run: place, step, has_passed: passes(value) }),
                    None => of_whole.push(value),
                }
            }
            let mean = (!of_whole.is_empty()).then(|| of_whole.iter().sum::<f64>() / of_whole.len() as f64);
            verdicts.runs.push(mean.map(passes));
            verdicts.scores.push(mean.filter(|_| !rule.is_low_good));
        }
        Ok(verdicts)
    }
}

impl Trace {
    /// A sum is known only if every model call that answered states its part.
    fn spent(&self) -> Spent {
        let answered = || self.calls.iter().filter(|call| call.is_answered());
        let sum = |calls: &mut dyn Iterator<Item = &Call>, amount: fn(&Call) -> Option<f64>| {
            let is_known = answered().all(|call| amount(call).is_some());
            calls.filter_map(amount).reduce(|sum, amount| sum + amount).filter(|_| is_known)
        };
        let model_calls = || self.calls.iter().filter(|call| call.kind == CallKind::Model);
        let mut spent = Spent::default();
        spent[Measure::Dollars] = sum(&mut self.calls.iter(), Call::dollars);
        spent[Measure::InputTokens] = sum(&mut model_calls(), |call| call.usage.input_tokens.map(f64::from));
        spent[Measure::OutputTokens] = sum(&mut model_calls(), |call| call.usage.output_tokens.map(f64::from));
        spent[Measure::Seconds] = self.seconds.map(f64::from).filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
        spent[Measure::Turns] = Some(answered().count() as f64);
        spent
    }
}

impl Traces {
    /// One run for each trace, in their order.
    pub fn into_table(self, verdicts: &Verdicts) -> RunTable {
        let mut of_steps = vec![Vec::new(); self.runs.len()];
        for verdict in &verdicts.steps {
            of_steps[verdict.run].push((verdict.step, verdict.has_passed));
        }
        let mut table = RunTable::default();
        table.is_judged_by_steps = verdicts.runs.iter().all(Option::is_none);
        for (row, (trace, of_steps)) in self.runs.into_iter().zip(of_steps).enumerate() {
            let of_whole = verdicts.runs.get(row).copied().flatten();
            // A run that passed recovered from its error.
            let errored = trace.has_failed && of_whole != Some(true);
            let verdict = if table.is_judged_by_steps && !of_steps.is_empty() {
                Some(!errored && of_steps.iter().all(|(_, has_passed)| *has_passed))
            } else {
                of_whole
            };
            let task = trace.task.map(|task| table.task_names.add(self.labels.text(task)));
            let spent = trace.spent();
            let steps = RunSteps { calls: trace.calls, verdicts: of_steps, ends_in_error: trace.has_failed };
            table.push_with_steps(Run { task, verdict, errored }, spent, steps);
            if let Some(&Some(score)) = verdicts.scores.get(row) {
                table.score_last(score);
            }
        }
        table.step_names = self.labels;
        table
    }
}
