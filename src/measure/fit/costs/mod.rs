//! The tokens, prices and seconds at which a scenario spends what its runs did.
//!
//! `totals` fits runs that give only their totals. Where runs have their steps, `steps` and `prices` fit each step.

mod prices;
mod regression;
mod scaler;
mod steps;
mod totals;

pub use prices::fit_prices;
pub use steps::{allowed, fit_seconds, fit_tokens, use_by_step, widen_window};
pub use totals::{Cost, CostFit};
