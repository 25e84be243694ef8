//! What all the runs did at one step, added up.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::labels::Label;
use super::spending::{Tally, TurnsTaken};
use super::steps::Call;
use super::trials::TaskCount;

/// A sum over model calls, of which only some may state their part.
#[derive(Clone, Copy, Debug, Default)]
pub struct Amount {
    pub stated: Tally,
    pub calls: u64,
}

impl Amount {
    /// A failed call that states nothing is taken to have cost nothing.
    pub fn add(&mut self, value: Option<f64>, call: &Call) {
        self.calls += u64::from(value.is_some() || !call.has_failed);
        self.stated.sum += value.unwrap_or(0.0);
        self.stated.count += u64::from(value.is_some());
    }

    /// The sum, where a call that states nothing is like the others.
    pub fn estimate(self) -> Option<f64> {
        if self.calls == 0 { Some(0.0) } else { self.stated.mean().map(|mean| mean * self.calls as f64) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct StepTally {
    /// How many runs took the step, and the turns that they began.
    pub visits: u64,
    pub turns: u64,
    pub taken: TurnsTaken,
    /// How many runs ended here in an error.
    pub failures: u64,
    pub input: Amount,
    pub output: Amount,
    pub dollars: Amount,
    pub tool_dollars: f64,
    /// With the waits before its calls.
    pub seconds: f64,
    /// The history that turns read, and how many earlier turns that was of. So its mean is what a turn adds.
    pub growth: Tally,
    /// How many calls each model made.
    pub models: BTreeMap<Label, u64>,
    pub tools: BTreeSet<Label>,
    /// The visits that were scored, each of which passes if all its scores do; the scores; and those visits' turns.
    pub scored_visits: TaskCount,
    pub scores: TaskCount,
    pub scored_turns: u64,
}

impl StepTally {
    /// The model that made most of its calls, with its share of those that name one.
    pub fn usual_model(&self) -> Option<(Label, f64)> {
        let (model, calls) = self.models.iter().min_by_key(|(_, calls)| Reverse(**calls))?;
        Some((*model, *calls as f64 / self.models.values().sum::<u64>() as f64))
    }

    pub fn per_visit(&self, sum: f64) -> f64 {
        sum / self.visits.max(1) as f64
    }
}
