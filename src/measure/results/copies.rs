//! A trial that was copied from another log, or replayed from a cache, is no repeat of its task.

use std::collections::{BTreeSet, HashSet};

use crate::measure::runs::Run;

/// Something that a trial shares with its copies, such as its id or its answer.
#[derive(Clone, Copy)]
pub struct Fingerprint {
    pub digest: u64,
    /// Whether the trial is known to have really run, so that it counts even beside an equal one.
    pub is_original: bool,
}

/// Fingerprints, each after the row of its trial in the table of runs.
#[derive(Default)]
pub struct Fingerprints(Vec<(usize, Fingerprint)>);

impl Fingerprints {
    pub fn add(&mut self, row: usize, prints: &[Fingerprint]) {
        self.0.extend(prints.iter().map(|print| (row, *print)));
    }

    /// Takes in those of a table that is appended at `first_row`.
    pub fn absorb(&mut self, other: Self, first_row: usize) {
        self.0.extend(other.0.into_iter().map(|(row, print)| (first_row + row, print)));
    }

    /// The rows that copy another trial of their task. Where none is known to be the original, the first is.
    pub fn copies(&self, runs: &[Run]) -> BTreeSet<usize> {
        let key = |&(row, print): &(usize, Fingerprint)| (runs[row].task, print.digest);
        let mut seen: HashSet<_> = self.0.iter().filter(|(_, print)| print.is_original).map(key).collect();
        let others = self.0.iter().filter(|(_, print)| !print.is_original);
        others.filter(|entry| !seen.insert(key(entry))).map(|(row, _)| *row).collect()
    }
}
