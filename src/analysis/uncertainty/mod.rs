//! How sure a result is: counts are small samples, and the assumptions are known only within a range.

mod confidence;
pub mod distribution;
pub mod draws;
mod flip;
mod inputs;
mod next;
mod observed;
pub mod overrides;
mod ranking;
pub mod report;
pub mod shares;
mod stream;
#[cfg(test)]
mod tests;

pub use confidence::{Confidence, Forecast, trust};
pub use flip::FURTHEST_FLIP;
pub use inputs::Input;
pub use next::{NextMeasurement, Trial};
pub use observed::as_measured;
pub use overrides::RangeOverrides;
pub use ranking::{Uncertainty, weigh};

use crate::base::stats::{COVERAGE, central_interval};
use crate::base::work::{Meter, Work};
use crate::engine::{Figure, effort};
use crate::scenario::Scenario;
use draws::ParameterSpace;

/// An interval from fewer draws than this would be mostly luck.
pub(super) const FEWEST_DRAWS: u64 = 40;

/// Up to `wanted` draws: fewer for a scenario that is slow to solve.
pub fn affordable_draws(scenario: &Scenario, wanted: u32) -> u32 {
    u64::from(wanted).min((10_000_000 / effort(scenario)).max(FEWEST_DRAWS)) as u32
}

/// The bounds that hold the middle [`COVERAGE`] of what was drawn, widened if need be to hold the point figure.
pub(super) async fn interval(mut drawn: Vec<f64>, point: f64, meter: &mut Meter) -> [f64; 2] {
    let [low, high] = central_interval(&mut drawn, COVERAGE).unwrap_or([point; 2]);
    meter.spend(drawn.len() as u64).await;
    [low.min(point), high.max(point)]
}

/// An interval for each figure that is one number, from the scenario's counts alone; none if it has no count.
pub async fn intervals(scenario: &Scenario, seed: u64, work: &Work) -> Vec<(Figure, [f64; 2])> {
    let mut meter = Meter::default();
    let Some(space) = ParameterSpace::of_counts(scenario, &mut meter).await else { return Vec::new() };
    let drawn = space.sample(0..affordable_draws(scenario, 4000) as usize, seed, work).await;
    let point = space.points()[0];
    let mut intervals = Vec::new();
    for (figure, _) in Figure::SCALARS.into_iter().chain(Figure::DETAILS) {
        let values = drawn.iter().map(|designs| figure.of(&designs[0])).collect();
        intervals.push((figure, interval(values, figure.of(&point), &mut meter).await));
    }
    intervals
}
