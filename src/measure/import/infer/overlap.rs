//! Which groups of calls run side by side, going by their overlap in time.

use std::collections::{BTreeMap, HashSet};

use crate::measure::runs::{Call, RunSteps};

/// Two calls overlap if they share more than this much of the shorter. Less is the jitter of clocks.
const LEAST_OVERLAP: f32 = 0.25;
/// Two groups run side by side if they overlap in at least this share of the runs that have both.
pub const LEAST_SHARE_OF_RUNS: f64 = 1.0 / 3.0;
/// A call is compared with at most this many that are still running.
const MOST_RUNNING: usize = 32;

/// For each run, the group of each of its calls.
pub type Grouping = Vec<Box<[usize]>>;

pub fn overlap(one: &Call, other: &Call) -> bool {
    let shared = one.end.min(other.end) - one.start.max(other.start);
    let shorter = (one.end - one.start).min(other.end - other.start);
    // A tool and a model call of one node overlap where the tool makes the call, or starts while the answer streams.
    let is_nested = one.kind != other.kind && one.node == other.node;
    shared > 0.0 && shared > LEAST_OVERLAP * shorter && !is_nested
}

/// Shows `see` the places of each two calls that overlap.
pub fn for_each_overlap(calls: &[Call], mut see: impl FnMut(usize, usize)) {
    let mut running: Vec<usize> = Vec::new();
    for (later, call) in calls.iter().enumerate() {
        running.retain(|&earlier| calls[earlier].end > call.start);
        for &earlier in running.iter().filter(|&&earlier| overlap(&calls[earlier], call)) {
            see(earlier, later);
        }
        if running.len() < MOST_RUNNING {
            running.push(later);
        }
    }
}

pub struct SideBySide(HashSet<(usize, usize)>);

/// The group that was met later comes first, so that a common group does not head the pairs of many rare ones.
fn pair(one: usize, other: usize) -> (usize, usize) {
    (one.max(other), one.min(other))
}

impl SideBySide {
    pub fn of(runs: &[RunSteps], grouping: &Grouping) -> Self {
        #[derive(Default)]
        struct Runs {
            overlapping: u64,
            with_both: u64,
        }
        let mut pairs: BTreeMap<(usize, usize), Runs> = BTreeMap::new();
        for (run, groups) in runs.iter().zip(grouping) {
            let mut in_run = HashSet::new();
            for_each_overlap(&run.calls, |earlier, later| {
                let pair = pair(groups[earlier], groups[later]);
                if pair.0 != pair.1 && in_run.insert(pair) {
                    pairs.entry(pair).or_default().overlapping += 1;
                }
            });
        }
        if !pairs.is_empty() {
            for groups in grouping {
                let present = distinct(groups);
                for &group in &present {
                    for ((_, other), runs) in pairs.range_mut((group, 0)..(group, group)) {
                        runs.with_both += u64::from(present.binary_search(other).is_ok());
                    }
                }
            }
        }
        pairs.retain(|_, runs| runs.overlapping as f64 >= LEAST_SHARE_OF_RUNS * runs.with_both as f64);
        Self(pairs.into_keys().collect())
    }

    pub fn holds(&self, one: usize, other: usize) -> bool {
        self.0.contains(&pair(one, other))
    }
}

/// Each group once, in rising order.
pub fn distinct(groups: &[usize]) -> Vec<usize> {
    let mut groups = groups.to_vec();
    groups.sort_unstable();
    groups.dedup();
    groups
}
