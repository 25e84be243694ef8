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

    /// How far each percentile is towards more variation than was observed.
    ///
    /// Limits are set by the 95th percentile, so that comes first. It falls again under a very large jitter, since the
    /// mean is held, and the median tells the two jitters apart.
    fn excesses_over(self, observed: Self) -> [f64; 2] {
        let miss_of_median = (self.median / observed.median).ln();
        let tolerated = miss_of_median.clamp(-TOLERATED_MISS_OF_MEDIAN, TOLERATED_MISS_OF_MEDIAN);
        [(self.p95 / observed.p95).ln(), WEIGHT_OF_MEDIAN * (tolerated - miss_of_median)]
    }
}

#[derive(Clone, Copy)]
struct Trial {
    jitter: f64,
    /// The sum of the excesses, which guides the search.
    excess: f64,
    /// The sum of their sizes, which picks the result. A short tail and a low median do not cancel in it.
    miss: f64,
}

/// Sets `task.jitter` in a scenario that has the observed mean already. It is 0 where the model varies enough without.
pub fn fit_jitter(scenario: &mut Scenario, observed: RunTimes) {
    let trial = |jitter| {
        let [tail, median] =
            RunTimes::simulated(scenario, jitter).map_or([0.0; 2], |times| times.excesses_over(observed));
        Trial { jitter, excess: tail + median, miss: tail.abs() + median.abs() }
    };
    scenario.task.jitter = round_significant(best_jitter(trial), 2);
    if scenario.task.jitter > 0.0 {
        scenario.record_source(&TASK_JITTER, Source::Measured);
    }
}

/// Each trial is a simulation, so there are few.
fn best_jitter(trial: impl Fn(f64) -> Trial) -> f64 {
    let none = trial(0.0);
    if none.excess > -NEAR {
        return 0.0;
    }
    let first = trial(FIRST_TRIAL);
    let most = TASK_JITTER.kind.range().map_or(FIRST_TRIAL, |range| range.max);
    let [below, above] = if first.excess < 0.0 { [first, trial(most)] } else { [none, first] };
    let better = |one: Trial, other: Trial| if one.miss <= other.miss { one } else { other };
    let mut best = better(none, better(below, above));
    let mut bracket = Bracket::new((below.jitter, below.excess), (above.jitter, above.excess));
    for _ in 0..MOST_FURTHER_TRIALS {
        if best.miss <= NEAR {
            break;
        }
        let next = trial(bracket.trial());
        bracket.narrow(next.jitter, next.excess);
        best = better(best, next);
    }
    best.jitter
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
