//! Which steps each kind of request takes.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::scenario::{Name, Task};

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// `None` in a task without branches.
    pub name: Option<Name>,
    pub share: f64,
    /// Its place in `Routing::paths`.
    pub path: usize,
}

/// The steps that one or more branches take.
#[derive(Clone, Debug)]
pub struct DistinctPath {
    /// Their places in the task's list. A count of steps is one entry.
    pub entries: Vec<usize>,
    /// The number of the first branch that takes them.
    pub first_branch: usize,
    /// The share of requests that take them, in any branch.
    pub share: f64,
}

#[derive(Clone, Debug)]
pub struct Routing {
    /// One alone in a task that has none.
    pub branches: Vec<Branch>,
    pub paths: Vec<DistinctPath>,
}

impl Routing {
    pub fn of(task: &Task) -> Self {
        let all_entries = 0..task.steps.list().len().max(1);
        if task.branches.is_empty() {
            return Self {
                branches: vec![Branch { name: None, share: 1.0, path: 0 }],
                paths: vec![DistinctPath { entries: all_entries.collect(), first_branch: 0, share: 1.0 }],
            };
        }

        let shares = task.branch_shares();
        let numbers: HashMap<Name, usize, FixedState> = shares.iter().map(|(name, _)| *name).zip(0..).collect();
        let mut entries_by_branch = vec![Vec::new(); shares.len()];
        for entry in all_entries {
            match task.steps.list().get(entry).map_or(&[][..], |step| &step.branches) {
                [] => entries_by_branch.iter_mut().for_each(|entries| entries.push(entry)),
                names => {
                    for &number in names.iter().filter_map(|name| numbers.get(name)) {
                        entries_by_branch[number].push(entry);
                    }
                }
            }
        }

        let mut places = HashMap::with_capacity_and_hasher(shares.len(), FixedState::default());
        let mut branches = Vec::with_capacity(shares.len());
        for (&(name, share), entries) in shares.iter().zip(&entries_by_branch) {
            let next_place = places.len();
            branches.push(Branch { name: Some(name), share, path: *places.entry(entries).or_insert(next_place) });
        }

        let mut paths: Vec<DistinctPath> = Vec::with_capacity(places.len());
        for (number, (branch, mut entries)) in branches.iter().zip(entries_by_branch).enumerate() {
            if let Some(path) = paths.get_mut(branch.path) {
                path.share += branch.share;
            } else {
                // A step may name one branch twice.
                entries.dedup();
                paths.push(DistinctPath { entries, first_branch: number, share: branch.share });
            }
        }
        Self { branches, paths }
    }
}
