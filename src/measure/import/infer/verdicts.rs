//! Which runs passed, and which of their steps.

use std::collections::BTreeMap;

use crate::base::text::{clean, normal, one_of, shorten};
use crate::base::{Error, Result};
use crate::measure::traces::runs::{Label, Run, Traces};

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
        Self { runs, steps: Vec::new() }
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
        let values_of = |run: &Run| -> Vec<(Option<Label>, f64)> {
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
        }
        Ok(verdicts)
    }
}

/// How each run ended, by its verdict and its error together.
pub(super) struct Outcomes {
    pub of_runs: Vec<Outcome>,
    /// Whether only steps were scored, so that a run passes where all its scored steps do.
    pub are_from_steps: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outcome {
    pub verdict: Option<bool>,
    /// Whether it ended in an error. A run that passed got over its error.
    pub has_failed: bool,
    pub steps: Vec<(Label, bool)>,
}

impl Outcomes {
    pub fn of(traces: &Traces, verdicts: &Verdicts) -> Self {
        let mut of_runs = vec![Outcome::default(); traces.runs.len()];
        for verdict in &verdicts.steps {
            if let Some(outcome) = of_runs.get_mut(verdict.run) {
                outcome.steps.push((verdict.step, verdict.has_passed));
            }
        }
        let are_from_steps = verdicts.runs.iter().all(Option::is_none);
        for (place, (outcome, run)) in of_runs.iter_mut().zip(&traces.runs).enumerate() {
            let of_whole = verdicts.runs.get(place).copied().flatten();
            outcome.has_failed = run.has_failed && of_whole != Some(true);
            outcome.verdict = if are_from_steps && !outcome.steps.is_empty() {
                Some(!outcome.has_failed && outcome.steps.iter().all(|(_, has_passed)| *has_passed))
            } else {
                of_whole
            };
        }
        Self { of_runs, are_from_steps }
    }

    pub fn has_verdicts(&self) -> bool {
        self.of_runs.iter().any(|outcome| outcome.verdict.is_some())
    }

    /// The share of all runs that pass. The scored runs stand for all that finished, and no failed run passes.
    pub fn success(&self) -> Option<f64> {
        let finished = || self.of_runs.iter().filter(|outcome| !outcome.has_failed);
        let scored = finished().filter(|outcome| outcome.verdict.is_some()).count();
        let passed = finished().filter(|outcome| outcome.verdict == Some(true)).count();
        let finishing = finished().count() as f64 / self.of_runs.len() as f64;
        self.has_verdicts().then(|| finishing * passed as f64 / scored.max(1) as f64)
    }
}
