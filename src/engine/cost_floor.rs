//! The least that runs can cost, whatever their difficulty.
//!
//! Every run pays for the stages up to the first that can stop it, and a run that succeeds pays for them all. So some
//! requests either succeed at most half the time, or pay for at least half of the later stages.

use super::compiled::{CompiledScenario, RunPath};
use super::tree::Stage;
use crate::scenario::Fallback;

const HALF: f64 = 0.5;

/// The most success and the least dollars that some requests can have, on average.
#[derive(Clone, Copy)]
pub struct BestCase {
    pub success: f64,
    pub dollars: f64,
}

/// In dollars, with no retry and no gate.
#[derive(Clone, Copy)]
pub struct CostFloor {
    of_any_run: f64,
    of_success: f64,
}

impl CostFloor {
    const NONE: Self = Self { of_any_run: 0.0, of_success: 0.0 };

    pub fn of(compiled: &CompiledScenario) -> Self {
        let lower = |one: Self, other: Self| Self {
            of_any_run: one.of_any_run.min(other.of_any_run),
            of_success: one.of_success.min(other.of_success),
        };
        compiled.distinct_paths().map(Self::of_path).reduce(lower).unwrap_or(Self::NONE)
    }

    fn of_path(RunPath { chain, tree, .. }: RunPath) -> Self {
        // A loop that succeeds may be a short one.
        if chain.has_repetitions() {
            return Self::NONE;
        }
        let one_repeat = |stage: &Stage| stage.copy.usage.dollars * f64::from(tree.guard_of(stage).voters);
        let all_repeats = |stage: &Stage| one_repeat(stage) * f64::from(stage.repeat);
        let can_stop = |stage: &Stage| tree.guard_of(stage).fallback == Fallback::Stop && tree.can_reject(stage);
        let (before_stop, later) =
            tree.stages.split_at(tree.stages.iter().position(can_stop).unwrap_or(tree.stages.len()));
        let before_stop: f64 = before_stop.iter().map(all_repeats).sum();
        let of_any_run = before_stop + later.first().map_or(0.0, one_repeat);
        // A run may succeed though a spare lane stopped early.
        if tree.has_spare_lanes() {
            return Self { of_any_run, of_success: of_any_run };
        }
        Self { of_any_run, of_success: before_stop + later.iter().map(all_repeats).sum::<f64>() }
    }

    /// At least one of these holds.
    pub fn best_cases(self) -> impl Iterator<Item = BestCase> {
        let often_right =
            BestCase { success: 1.0, dollars: self.of_any_run + HALF * (self.of_success - self.of_any_run) };
        let seldom_right = BestCase { success: HALF, dollars: self.of_any_run };
        std::iter::once(often_right).chain((self.of_success > self.of_any_run).then_some(seldom_right))
    }
}
