//! The trials of each task, by the task's name.

use std::collections::HashMap;

use crate::measure::spending::{Measure, Spending, Tally};
use crate::measure::trials::TaskCount;

/// What became of one task's trials, and what they spent.
#[derive(Clone, Debug, Default)]
pub struct TaskRow {
    pub count: TaskCount,
    /// How many of its trials count as failures because they errored.
    pub errored: u64,
    /// Boxed, so that a file with no costs needs no room for them.
    pub(super) spending: Option<Box<Spending>>,
    /// A bit for each of `TrialCounter::label_bits` that the task has had.
    pub(super) labels: u64,
}

impl TaskRow {
    /// The sum of a measure, and how many of the task's trials have it.
    pub fn spent(&self, measure: Measure) -> Tally {
        self.spending.as_ref().map_or_else(Tally::default, |spending| spending[measure])
    }

    pub(super) fn spend(&mut self, spending: &Spending) {
        self.spending.get_or_insert_default().absorb(spending);
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.count.trials += other.count.trials;
        self.count.passed += other.count.passed;
        self.errored += other.errored;
        self.labels |= other.labels;
        if let Some(spending) = &other.spending {
            self.spend(spending);
        }
    }
}

/// Each task that has a trial that counts. A name is as files are matched by it: in lower case, and with U+001F
/// between its parts if it has several, such as a benchmark and an id. There is no order among them.
pub type TaskRows = HashMap<Box<str>, TaskRow>;
