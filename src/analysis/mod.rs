//! Questions about scenarios, answered with the engine. No I/O.

pub mod advise;
pub mod calibration;
pub mod compare;
pub mod design_report;
pub mod evaluate;
pub mod experiments;
pub mod explain;
pub mod lever;
pub mod search;
mod sensitivity;
pub mod simulate;
pub mod solve;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod uncertainty;
pub mod wording;

use std::cmp::Ordering;

use crate::base::work::Meter;
use crate::engine::{Figures, effort, evaluate_in_steps};
use crate::scenario::Scenario;

/// The most `engine::effort` that one command takes on: some minutes of one core.
const MOST_EFFORT: f64 = 2e10;

/// A figure rounded so that two that differ only by floating-point error compare as equal.
fn coarse(figure: f64) -> f64 {
    (figure * 1e11).round() + 0.0
}

/// Orders merits from the best down. Those that differ only by floating-point error are equal.
fn best_first(a: f64, b: f64) -> Ordering {
    coarse(b).total_cmp(&coarse(a))
}

/// The effort of changing a copy of a scenario, compiling it and solving it, for sizing steps of work.
/// `engine::effort` counts only the solving.
fn evaluation_effort(scenario: &Scenario) -> u64 {
    const FIXED: u64 = 50;
    const PER_LISTED_STEP: u64 = 4;
    FIXED + 4 * effort(scenario) + PER_LISTED_STEP * scenario.task.steps.list().len() as u64
}

/// Solves one of several scenarios in a task, with a pause after it if they have added up to a step.
async fn evaluate_metered(scenario: Scenario, meter: &mut Meter) -> Figures {
    let effort = evaluation_effort(&scenario);
    let figures = evaluate_in_steps(scenario).await;
    meter.spend(effort).await;
    figures
}
