//! Two sets of results of one evaluation, compared task by task. A is the baseline: differences, wins and losses are B's.

mod file;
mod findings;
mod gaps;
mod interval;
pub mod layer;
mod lever;
mod matching;
mod models;
mod pairing;
pub mod report;
mod scenario;
mod sides;
mod significance;
#[cfg(test)]
mod tests;

pub use file::scenario_text;
pub use findings::{findings_on_data, findings_on_scenario};
pub use interval::POWER;
pub use pairing::{AbTest, SideSummary, TaskList, Verdict};
pub use scenario::{PairScenario, starting_point};
pub use sides::{Split, TwoSides};
pub use significance::Method;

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

/// The half width of a 95% interval, in standard deviations.
fn critical_deviations() -> f64 {
    deviations_below_tail(LEVEL / 2.0)
}
