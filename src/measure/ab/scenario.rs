//! A and B as one scenario. It gives back A as it stands, and B once one key is set.

use super::lever::MeasuredLever;
use super::matching::{Miss, misses, success_to_fit};
use super::models::{OverlapFit, TwoModels};
use super::pairing::{AbTest, SideSummary};
use crate::base::Result;
use crate::base::text::join_list;
use crate::measure::fit::{Fit, MeanSpent, Observations, fit, with_measured_defaults};
use crate::measure::runs::Measure;
use crate::scenario::calibration::{CALIBRATED, values_of};
use crate::scenario::fields::{KNOWN_DESIGN, TASK_OUTPUT_TOKENS, TASK_PROMPT_TOKENS, TASK_SPREAD};
use crate::scenario::{Field, Key, Scenario, Section};

#[derive(Clone, Debug)]
pub struct PairScenario {
    pub scenario: Scenario,
    /// What turns A into B.
    pub lever: MeasuredLever,
    /// Where both runs are models.
    pub models: Option<TwoModels>,
    pub overlap: Option<OverlapFit>,
    /// Whether spread comes from A's repeated trials.
    pub has_spread_of_repeats: bool,
    /// What the scenario does not give back of A, and of B.
    pub misses: [Vec<Miss>; 2],
}

impl PairScenario {
    /// `base` describes the task and A's design. Without a lever's `KEY=VALUE`, the runs are two models.
    pub fn of(test: &AbTest, mut base: Scenario, assignment: Option<&str>) -> Result<Self> {
        if base.name.is_empty() {
            base.name = format!("{} against {}", test.a.name, test.b.name);
        }
        let (lever, models) = match assignment {
            Some(assignment) => {
                let lever = MeasuredLever::parse(assignment, &mut base);
                (lever.map_err(|error| error.within(&format!("--lever {assignment}")))?, None)
            }
            None => {
                let models = TwoModels::declare(test, &mut base)?;
                (models.lever(), Some(models))
            }
        };
        let overlap = models.and_then(|models| models.spread(&base, test));
        let of_a = fitted(base, &test.a, overlap);
        let scenario = lever.measure(&of_a.scenario, test)?;
        let misses = [misses(&scenario, &test.a), misses(&lever.as_b(&scenario)?, &test.b)];
        Ok(Self { scenario, lever, models, overlap, has_spread_of_repeats: of_a.spread_known, misses })
    }

    /// For A and for B, ", except for its tokens" and the like. It is empty where every figure is given back.
    pub fn exceptions(&self) -> [String; 2] {
        self.misses.each_ref().map(|misses| {
            let names: Vec<_> = misses.iter().map(|miss| miss.figure.name().to_string()).collect();
            if names.is_empty() { String::new() } else { format!(", except for its {}", join_list(names, "and")) }
        })
    }

    /// The `--set`s that make a cascade of the two models.
    pub fn cascade(&self, test: &AbTest) -> Option<Vec<String>> {
        let [first, second] = self.models?.cascade_order(test);
        let mut sets = vec!["available.gate=true".to_owned(), "safeguards.gate=true".into()];
        if first != self.scenario.strategy.model {
            sets.push(format!("strategy.model={first}"));
        }
        if self.scenario.task.steps.total() > 1 {
            sets.push("safeguards.check_every=end".into());
        }
        sets.extend([format!("safeguards.escalate={second}"), "safeguards.fallback=continue".into()]);
        Some(sets)
    }
}

/// What the user's description of the task and of A's design is laid over.
pub fn starting_point(is_textbook: bool) -> Scenario {
    if is_textbook { Scenario::default() } else { with_measured_defaults(&Scenario::default(), &[], false) }
}

/// The keys that `starting_point` and the user have settled, and that a fit must not calibrate or infer.
fn settled_fields(base: &Scenario) -> Vec<&'static Field> {
    let tokens = [&TASK_PROMPT_TOKENS, &TASK_OUTPUT_TOKENS];
    let own_tokens = tokens.into_iter().filter(|field| field.get(base) != field.get(&Scenario::default()));
    let calibrated = values_of(CALIBRATED).map(|(field, _)| field);
    calibrated.chain(Section::Available.fields()).chain([&KNOWN_DESIGN]).chain(own_tokens).collect()
}

/// The fit of a run's success and costs, on the tasks that both runs have.
///
/// Turns and errors are left out. They are A's own, and as a loop's limit or a step's failures they would cap B too.
fn fitted(mut base: Scenario, run: &SideSummary, overlap: Option<OverlapFit>) -> Fit {
    let mut measured = Observations::of_trials(&run.trials, 1);
    let costs = [(Measure::Dollars, run.dollars), (Measure::Tokens, run.tokens), (Measure::Seconds, run.seconds)];
    for (measure, mean) in costs {
        measured.spent[measure] = mean.map(|mean| MeanSpent { mean, trials: measured.trials, margin: None });
    }
    if overlap.is_some() || !run.has_both_outcomes() {
        measured.target = success_to_fit(run);
    }
    base.task.spread = overlap.map_or(base.task.spread, |overlap| overlap.spread);
    let mut found = fit(&base, &settled_fields(&base), &measured);
    if let Some(overlap) = overlap {
        found.scenario.state_bounds(Key::from(&TASK_SPREAD), Some(overlap.range));
    }
    found
}
