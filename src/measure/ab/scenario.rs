//! A and B as one scenario. It gives back A as it stands, and B once one key is set.

use super::lever::MeasuredLever;
use super::matching::{Miss, misses, success_to_fit};
use super::models::{OverlapFit, TwoModels};
use super::summary::{AbTest, SideSummary};
use crate::base::text::join_list;
use crate::base::{Error, Result};
use crate::measure::fit::{MeanSpent, Observations, fit_with_ranges, with_measured_defaults};
use crate::measure::runs::Measure;
use crate::scenario::fields::{TASK_OUTPUT_TOKENS, TASK_PROMPT_TOKENS, TASK_SPREAD};
use crate::scenario::{Field, Key, Scenario, Source};

#[derive(Clone, Debug)]
pub struct PairScenario {
    pub scenario: Scenario,
    /// What turns A into B.
    pub lever: MeasuredLever,
    /// Where both sides are models.
    pub models: Option<TwoModels>,
    pub overlap: Option<OverlapFit>,
    /// What the scenario does not give back of A, and of B.
    pub misses: [Vec<Miss>; 2],
    /// Whether no value of the lever's error factor gives B's success.
    pub falls_short: bool,
}

impl PairScenario {
    /// `base` describes the task and A's design. Without a lever's `KEY=VALUE`, the sides are two models.
    pub fn of(test: &AbTest, mut base: Scenario, assignment: Option<&str>) -> Result<Self> {
        if base.name.is_empty() {
            base.name = format!("{} against {}", test.a.name, test.b.name);
        }
        let blame = |error: Error| match assignment {
            Some(assignment) => error.within(&format!("--lever {assignment}")),
            None => error,
        };
        let (lever, models) = match assignment {
            Some(assignment) => (MeasuredLever::parse(assignment, &mut base).map_err(blame)?, None),
            None => {
                let models = TwoModels::declare(test, &mut base)?;
                (models.lever(), Some(models))
            }
        };
        let overlap = models.and_then(|models| models.spread(&base, test));
        let mut of_a = fitted(base.clone(), &test.a, overlap);
        if let Some(value) = lever.factor_shared_with_a(&of_a, test).map_err(blame)? {
            of_a = fitted(lever.error_factor.with(&base, value)?, &test.a, overlap);
        }
        let scenario = lever.measure(&of_a, test).map_err(blame)?;
        let falls_short = lever.falls_short(&scenario, test)?;
        let misses = [misses(&scenario, &test.a), misses(&lever.as_b(&scenario)?, &test.b)];
        Ok(Self { scenario, lever, models, overlap, misses, falls_short })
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

/// The steps' tokens, where the user has set them. A fit must not infer those.
fn given_tokens(base: &Scenario) -> Vec<&'static Field> {
    let tokens = [&TASK_PROMPT_TOKENS, &TASK_OUTPUT_TOKENS];
    tokens.into_iter().filter(|field| field.get(base) != field.get(&Scenario::default())).collect()
}

/// The fit of one side's success and costs, on the tasks that both sides have.
///
/// Turns and errors are left out. They are A's own, and as a loop's limit or a step's failures they would cap B too.
fn fitted(mut base: Scenario, run: &SideSummary, overlap: Option<OverlapFit>) -> Scenario {
    let mut measured = Observations::of_trials(&run.trials, 1);
    let costs = [(Measure::Dollars, run.dollars), (Measure::Tokens, run.tokens), (Measure::Seconds, run.seconds)];
    for (measure, mean) in costs {
        measured.spent[measure] = mean.map(|mean| MeanSpent { mean, trials: measured.trials, margin: None });
    }
    if overlap.is_some() || !run.has_both_outcomes() {
        measured.target = success_to_fit(run);
    }
    base.task.spread = overlap.map_or(base.task.spread, |overlap| overlap.spread);
    let mut found = fit_with_ranges(&base, &given_tokens(&base), &measured, false).scenario;
    if let Some(overlap) = overlap {
        found.state_bounds(Key::from(&TASK_SPREAD), Some(overlap.range));
        found.record_source(&TASK_SPREAD, Source::Measured);
    }
    found
}
