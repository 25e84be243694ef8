//! The game "On call": four weeks with a refund agent whose wrong answers the player cannot see.
//!
//! A game is its seed and its moves, and the engine simulates the rest. Weeks, days and steps count from 0.

mod balance;
mod code;
mod dashboard;
mod day;
mod debrief;
mod design;
mod experiments;
mod mistake;
mod moves;
mod plan;
mod players;
mod reading;
mod seed;
mod state;
pub mod stories;
#[cfg(test)]
mod tests;
mod world;

pub use balance::Balance;
pub use code::looks_like_code;
pub use dashboard::{Dashboard, Gauges, WeekSeen};
pub use day::Totals;
pub use debrief::{Debrief, WeekTruth};
pub use design::Design;
pub use experiments::{JudgeTest, Trial};
pub use moves::{Move, Refusal};
pub use players::Player;
pub use reading::{Count, ReadRun, Reading, Tally};
pub use seed::Seed;
pub use state::{Game, Outcome, Turn};

use crate::base::text::grouped;

pub const NAME: &str = "on-call";
pub const TITLE: &str = "On call";

pub const WEEKS: u32 = 4;
pub const DAYS_IN_WEEK: u32 = 5;
pub const REQUESTS_IN_DAY: u32 = 400;
/// The first day of week three.
const SURPRISE_DAY: u32 = 2 * DAYS_IN_WEEK;
pub const STEPS: [&str; 8] =
    ["classify", "identify", "find order", "read policy", "decide", "compute", "refund", "reply"];

/// In dollars. A run that stops earns nothing, and every run has its bill.
pub const RIGHT_EARNS: f64 = 3.0;
pub const WRONG_COSTS: f64 = 3.0;
const WRONG_ANSWERS_PER_COMPLAINT: u32 = 50;

pub const RUNS_IN_READING: u32 = 20;
pub const JUDGE_TEST_RUNS: u32 = 100;
/// On each side.
pub const TRIAL_RUNS: u32 = 200;
/// The share of a step's errors that one fix removes.
pub const FIX_REMOVES: f64 = 0.9;

/// What these answers earn, less their bill.
fn money(right: f64, wrong: f64, bill: f64) -> f64 {
    RIGHT_EARNS * right - WRONG_COSTS * wrong - bill
}

/// "$1,240" or "−$310".
pub fn whole_dollars(dollars: f64) -> String {
    let sign = if dollars.round() < 0.0 { "−" } else { "" };
    format!("{sign}${}", grouped(dollars.abs().round() as u64))
}
