//! Two sets of results of one evaluation, compared task by task. A is the baseline: differences, wins and losses are B's.

mod comparison;
mod file;
pub(super) mod findings;
mod gate;
mod inert;
mod interval;
pub mod layer;
mod lever;
mod matching;
mod models;
mod pairing;
pub mod report;
mod sample;
mod scenario;
mod sides;
mod significance;
mod summary;
#[cfg(test)]
mod tests;

pub use comparison::{Comparison, Metric, Verdict};
pub use file::scenario_text;
pub use findings::{findings_on_costs, findings_on_reading, findings_on_scenario};
pub use gate::{GateResult, RegressionGate};
pub use interval::POWER;
pub use pairing::TaskList;
pub use sample::Sampling;
pub use scenario::{PairScenario, starting_point};
pub use sides::{Split, TwoSides, check_shared_results, needs_second_run};
pub use significance::Method;
pub use summary::{AbTest, Overlap, SideSummary};

use statrs::distribution::{ContinuousCDF, Normal};

use crate::base::stats::COVERAGE;

/// The seed of a permutation test's draws, unless the user gives one.
pub const USUAL_SEED: u64 = 1;
/// A p-value below this is a result, and any other is too close to call.
const LEVEL: f64 = 1.0 - COVERAGE;

/// How many standard deviations leave this much of a normal distribution above them.
fn deviations_below_tail(tail: f64) -> f64 {
    -Normal::standard().inverse_cdf(tail.clamp(f64::MIN_POSITIVE, 0.5))
}
