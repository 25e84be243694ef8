//! The jitter at which simulated runs have the observed percentiles of seconds.
//!
//! Loops, retries and branches already make runs differ, so the simulation decides how much is left to jitter.

use crate::analysis::evaluate::percentiles::SEED;
use crate::base::number::round_significant;
use crate::base::roots::Bracket;
use crate::base::stats::quantile;
use crate::base::work::finish;
use crate::engine::CompiledScenario;
use crate::engine::simulation::Simulator;
use crate::measure::runs::{Measure, RunTable};
use crate::scenario::fields::TASK_JITTER;
use crate::scenario::{Scenario, Source};

/// The 95th percentile of fewer runs is only the slowest of them.
const FEWEST_RUNS: usize = 20;
/// Each trial simulates as many runs in this range as fit into so many of the simulator's batches.
const SIMULATED_RUNS: [u64; 2] = [200, 4000];
const MOST_BATCHES: u64 = 20;
/// The search starts here, since a larger jitter is rare.
const FIRST_TRIAL: f64 = 1.0;
const MOST_FURTHER_TRIALS: usize = 5;
/// A miss is the logarithm of a ratio. One of this size is within the simulation's own noise.
const NEAR: f64 = 0.01;
/// The median counts where it misses by more than this, and then with this weight.
const TOLERATED_MISS_OF_MEDIAN: f64 = 0.3;
const WEIGHT_OF_MEDIAN: f64 = 0.5;

/// Two percentiles of the seconds that a run takes.
#[derive(Clone, Copy, Debug)]
pub struct RunTimes {
    median: f64,
    p95: f64,
}

impl RunTimes {
    /// Nothing where too few runs state their seconds, or most take none.
    pub fn of_runs(table: &RunTable) -> Option<Self> {
        Self::of(table.amounts(Measure::Seconds).map(|(_, seconds)| seconds).collect())
    }

    fn of(mut seconds: Vec<f64>) -> Option<Self> {
        let times = Self { median: quantile(&mut seconds, 0.5)?, p95: quantile(&mut seconds, 0.95)? };
        (seconds.len() >= FEWEST_RUNS && times.median > 0.0).then_some(times)
    }

    fn simulated(scenario: &Scenario, jitter: f64) -> Option<Self> {
        let mut scenario = scenario.clone();
        scenario.task.jitter = jitter;
        let compiled = CompiledScenario::new(scenario);
        let simulator = Simulator::new(&compiled, SEED);
        let runs = (MOST_BATCHES * simulator.batch()).clamp(SIMULATED_RUNS[0], SIMULATED_RUNS[1]);
        let mut seconds = Vec::new();
        finish(simulator.draw_each(0..runs, |run| seconds.push(run.usage.seconds)));
        Self::of(seconds)
    }

    /// How much more these times vary than the observed ones.
    ///
    /// Limits are set by the 95th percentile, so that comes first. It falls again under a very large jitter, since the
    /// mean is held, and the median tells the two jitters apart.
    fn excess_over(self, observed: Self) -> f64 {
        let miss_of_median = (self.median / observed.median).ln();
        let tolerated = miss_of_median.clamp(-TOLERATED_MISS_OF_MEDIAN, TOLERATED_MISS_OF_MEDIAN);
        (self.p95 / observed.p95).ln() - WEIGHT_OF_MEDIAN * (miss_of_median - tolerated)
    }
}

/// Sets `task.jitter` in a scenario that has the observed mean already. It is 0 where the model varies enough without.
pub fn fit_jitter(scenario: &mut Scenario, observed: RunTimes) {
    let excess_at = |jitter| RunTimes::simulated(scenario, jitter).map_or(0.0, |times| times.excess_over(observed));
    scenario.task.jitter = round_significant(nearest_to_zero(excess_at), 2);
    if scenario.task.jitter > 0.0 {
        scenario.record_source(&TASK_JITTER, Source::Measured);
    }
}

/// The jitter at which a rising excess comes nearest to 0. Each trial is a simulation, so there are few.
fn nearest_to_zero(excess_at: impl Fn(f64) -> f64) -> f64 {
    let trial = |jitter: f64| (jitter, excess_at(jitter));
    let none = trial(0.0);
    if none.1 > -NEAR {
        return 0.0;
    }
    let first = trial(FIRST_TRIAL);
    let most = TASK_JITTER.kind.range().map_or(FIRST_TRIAL, |range| range.max);
    let [below, above] = if first.1 < 0.0 { [first, trial(most)] } else { [none, first] };
    let nearer = |one: (f64, f64), other: (f64, f64)| if one.1.abs() <= other.1.abs() { one } else { other };
    let mut nearest = nearer(none, nearer(below, above));
    let mut bracket = Bracket::new(below, above);
    for _ in 0..MOST_FURTHER_TRIALS {
        if nearest.1.abs() <= NEAR {
            break;
        }
        let next = trial(bracket.trial());
        bracket.narrow(next.0, next.1);
        nearest = nearer(nearest, next);
    }
    nearest.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tests::scenario;

    #[test]
    fn a_jitter_is_found_again_beside_the_variation_that_the_model_has() {
        let retried = "task.steps=4 task.accuracy=0.7 safeguards.gate=true safeguards.retries=2";
        for (design, jitter) in [("task.steps=1", 0.3), ("task.steps=1", 2.0), ("task.steps=8", 1.2), (retried, 0.8)] {
            let mut fitted = scenario(design);
            let observed = RunTimes::simulated(&fitted, jitter).unwrap();
            fit_jitter(&mut fitted, observed);
            assert!((fitted.task.jitter / jitter - 1.0).abs() < 0.1, "{design}: {}", fitted.task.jitter);
            assert_eq!(fitted.source(&TASK_JITTER), Source::Measured);
        }
        let mut fitted = scenario(retried);
        let observed = RunTimes::simulated(&fitted, 0.0).unwrap();
        fit_jitter(&mut fitted, observed);
        assert_eq!((fitted.task.jitter, fitted.source(&TASK_JITTER)), (0.0, Source::Default));
    }
}
