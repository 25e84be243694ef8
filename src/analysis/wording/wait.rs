//! What is said where the exact seconds are only a lower bound.

use serde_json::{Value as Json, json};

use super::words;
use crate::base::text::grouped;
use crate::engine::simulation::SimulatedWait;
use crate::engine::{Figure, Figures, Precision};

pub const WHY_A_BOUND: &str = "of the lanes or voters that run side by side, it counts the one that is slowest on \
                               average, but their times vary, and each run waits for its own slowest";

/// `{simulated: {…}}`, or nothing without a simulation.
pub fn json(wait: Option<&SimulatedWait>) -> Json {
    let Some(wait) = wait else { return Json::Null };
    json!({"simulated": {
        "runs": wait.runs,
        "seed": wait.seed,
        "seconds": wait.seconds.mean,
        "seconds_stderr": wait.seconds.stderr,
        "total_cost": wait.figures.total_cost,
        "score": wait.figures.score,
    }})
}

/// The simulated value of a figure, if its exact one is only a bound.
pub fn simulated_value(figure: Figure, exact: &Figures, wait: Option<&SimulatedWait>) -> Option<String> {
    if exact.precision(figure) == Precision::Exact {
        return None;
    }
    Some(words::figure_of(figure, &wait?.figures))
}

/// Why the wait is a bound, and what the simulation found; nothing if the wait is exact.
pub fn note(exact: &Figures, wait: Option<&SimulatedWait>) -> Option<String> {
    if !exact.seconds_are_lower_bound() {
        return None;
    }
    let found = match wait {
        Some(wait) => format!(
            "The mean of {} simulated runs is {} (standard error {}, seed {}).",
            grouped(wait.runs),
            words::seconds(wait.seconds.mean),
            words::seconds(wait.seconds.stderr),
            wait.seed
        ),
        None => "These runs are too long to simulate here; agentboard simulate gives the true mean.".into(),
    };
    Some(format!("The wait of {} is a lower bound: {WHY_A_BOUND}. {found}", words::seconds(exact.seconds)))
}

/// The same in a few words, for one of several designs.
pub fn brief_note(design: &str, exact: &Figures, wait: &SimulatedWait) -> String {
    let bound = words::seconds(exact.seconds);
    format!(
        "{design} takes at least {bound}; its simulated runs take {} on average.",
        words::seconds(wait.seconds.mean)
    )
}
