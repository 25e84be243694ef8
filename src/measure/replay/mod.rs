//! What a turn limit, a deadline or a spending cap would have done to a table of runs.
//!
//! A run that is over any limit is cut: it is no success, and it pays only up to the first limit that it meets.

mod curve;
mod cut;
mod histogram;
mod money;
pub mod report;
mod requirement;
mod simulated;
mod summary;
#[cfg(test)]
mod tests;
pub mod wording;

pub use curve::tightest;
pub use cut::{LimitKind, Limits};
pub use histogram::{Bin, RunHistogram};
pub use money::{dollars_by_step, share_spent_on_failures};
pub use requirement::{Lacking, RunRequirement};
pub use simulated::{check_simulation_can_limit, simulated_runs};
pub use summary::{Summary, success_bounds};
