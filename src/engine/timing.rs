//! Whether the exact solver's seconds are the true mean, or only a lower bound on it.
//!
//! The solver counts a fork as the largest of its lanes' mean times, and voters as one copy's mean. But a run waits
//! for whichever is slowest in that run. The two agree only if one and the same is always the slowest.

use super::compiled::RunPath;
use super::staging::one_copy;
use super::tree::{Node, Shape, Stage};
use super::usage::Usage;
use crate::scenario::Fallback;

/// The least and the most seconds that something can take.
#[derive(Clone, Copy)]
struct TimeRange {
    least: f64,
    most: f64,
}

impl TimeRange {
    const ANY: Self = Self { least: 0.0, most: f64::INFINITY };

    fn exactly(seconds: f64) -> Self {
        Self { least: seconds, most: seconds }
    }
}

impl RunPath<'_> {
    pub(super) fn seconds_are_lower_bound(self) -> bool {
        if self.scenario.task.jitter > 0.0 {
            return self.tree.has_fork() || self.tree.stages.iter().any(|stage| self.tree.guard_of(stage).voters > 1);
        }
        let has_uneven_voters =
            |stage: &Stage| self.tree.guard_of(stage).voters > 1 && self.copies_vary(self.tree.node_of(stage));
        let may_vary = self.chain.has_repetitions();
        (may_vary && self.tree.stages.iter().any(has_uneven_voters))
            || (self.chain.parts.len() > 1 && self.has_uneven_fork(self.tree.root(), may_vary))
    }

    /// Whether one copy of the links under a node can take longer than another.
    fn copies_vary(self, node: Node) -> bool {
        node.links().any(|links| self.chain.repetition(links.link).is_some_and(|repetition| repetition.varies()))
    }

    /// The lanes of a fork inside a stage can differ from run to run only where links can.
    fn has_uneven_fork(self, node: Node, looks_into_stages: bool) -> bool {
        node.children().any(|child| match child.shape() {
            Shape::Fork { .. } => self.slowest_lane_varies(child),
            Shape::Stage(_) => looks_into_stages && self.has_uneven_fork(child, false),
            Shape::Sequence | Shape::Links(_) => false,
        })
    }

    fn slowest_lane_varies(self, fork: Node) -> bool {
        // If any lane is always the slowest, it is the one whose least time is largest.
        let mut leader = TimeRange::exactly(0.0);
        let mut most_of_others: f64 = 0.0;
        for lane in fork.children() {
            let mut other = self.time_of_lane(lane);
            if (other.least, other.most) > (leader.least, leader.most) {
                std::mem::swap(&mut other, &mut leader);
            }
            most_of_others = most_of_others.max(other.most);
        }
        most_of_others > leader.least * (1.0 + 1e-12)
    }

    fn time_of_lane(self, lane: Node) -> TimeRange {
        if self.chain.has_repetitions() && (self.copies_vary(lane) || self.has_failing_link(lane)) {
            return TimeRange::ANY;
        }
        let mut first_attempts = 0.0;
        let mut earliest_stop = f64::INFINITY;
        let mut most = 0.0;
        for child in lane.children() {
            let stage = match child.shape() {
                Shape::Stage(stage) => &self.tree.stages[stage],
                // A lane inside a stage holds only links, and these do not vary.
                _ => return TimeRange::exactly(one_copy(lane, self.chain).usage.seconds),
            };
            let guard = self.tree.guard_of(stage);
            let gate_seconds = if guard.gate.on { guard.gate.seconds } else { 0.0 };
            let attempt = stage.copy.usage.seconds + gate_seconds;
            let mut longest = attempt;
            if guard.can_reject() {
                let retry = guard.retry_share.get() * stage.copy.usage.seconds + gate_seconds;
                longest += retry * f64::from(guard.retries);
                match guard.fallback {
                    Fallback::Stop => earliest_stop = earliest_stop.min(first_attempts + longest),
                    Fallback::Human => longest += Usage::of_human(guard, stage.steps).seconds,
                    Fallback::Continue => {}
                }
                if let Some(escalated) = self.tree.escalated_chain(guard) {
                    longest += one_copy(child, escalated).usage.seconds + gate_seconds;
                }
            }
            first_attempts += attempt * f64::from(stage.repeat);
            most += longest * f64::from(stage.repeat);
        }
        TimeRange { least: first_attempts.min(earliest_stop), most }
    }

    fn has_failing_link(self, node: Node) -> bool {
        node.links().any(|links| self.chain.links[links.link].fails.total() > 0.0)
    }
}
