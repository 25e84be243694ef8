//! Runs into branches, by the units that they take. Rare paths are folded into one.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::cycles::RARE;
use super::overlap::distinct;
use super::passes::Passes;
use super::units::{Unit, Units};
use crate::measure::runs::{CallKind, RunSteps, RunTable};

const MOST_BRANCHES: usize = 12;
/// A path of more units than this is folded, however common it is.
const LONGEST_PATH: usize = 500;
/// Where more runs than this are folded, their steps make a loop, so that long runs and short ones still differ.
const MOST_FOLDED_AS_ONE_CALL: f64 = 0.2;

#[derive(Clone, Debug)]
pub struct Branch {
    /// In the order in which its runs take them.
    pub units: Vec<usize>,
    pub runs: u64,
    pub is_folded: bool,
}

pub struct Branches {
    /// The largest first, and the folded one last.
    pub list: Vec<Branch>,
    /// The branch of each pass. That of a run is its last pass's.
    pub of_runs: Vec<usize>,
    /// How many distinct paths were folded.
    pub folded_paths: usize,
}

/// The units of a run, each at its first call.
fn in_order(groups: &[usize]) -> Vec<usize> {
    let mut seen = HashSet::new();
    groups.iter().copied().filter(|unit| seen.insert(*unit)).collect()
}

/// The distinct sets of units that runs take.
struct Paths {
    /// In the order of the first run that took each.
    units: Vec<Vec<usize>>,
    of_runs: Vec<usize>,
}

impl Paths {
    fn of(units: &Units) -> Self {
        let mut paths = Self { units: Vec::new(), of_runs: Vec::new() };
        let mut places: HashMap<Vec<usize>, usize> = HashMap::new();
        for groups in &units.of_calls {
            let path = *places.entry(distinct(groups)).or_insert(paths.units.len());
            if path == paths.units.len() {
                paths.units.push(in_order(groups));
            }
            paths.of_runs.push(path);
        }
        paths
    }

    /// The paths that are not rare among the runs that `counts`, each with its runs, and the largest first.
    fn common(&self, counts: impl Fn(usize) -> bool) -> Vec<(usize, u64)> {
        let mut runs = vec![0; self.units.len()];
        for (_, &path) in self.of_runs.iter().enumerate().filter(|(run, _)| counts(*run)) {
            runs[path] += 1;
        }
        let all: u64 = runs.iter().sum();
        let mut taken: Vec<_> = runs.into_iter().enumerate().filter(|(_, runs)| *runs > 0).collect();
        taken.sort_by_key(|(_, runs)| Reverse(*runs));
        let common = taken.iter().take(MOST_BRANCHES).filter(|(_, runs)| *runs as f64 >= RARE * all as f64).count();
        // One rare path has nothing to be folded with.
        if taken.len() > common + 1 {
            taken.truncate(common);
        }
        taken.retain(|(path, _)| self.units[*path].len() <= LONGEST_PATH);
        taken
    }

    /// A failed run was cut short, so its path is no branch. Such runs are shared out among the paths that they could
    /// have been on.
    fn complete_failed_runs(&mut self, table: &RunTable) {
        let finished = self.common(|run| !table.runs()[run].errored);
        let mut shared_out: HashMap<(usize, usize), u64> = HashMap::new();
        for (own, _) in self.of_runs.iter_mut().zip(table.runs()).filter(|(_, outcome)| outcome.errored) {
            let taken = &self.units[*own];
            let holding = |length: usize| -> Vec<(usize, u64)> {
                let holds = |path: &[usize]| taken.iter().all(|unit| path[..length.min(path.len())].contains(unit));
                finished.iter().copied().filter(|(path, _)| holds(&self.units[*path])).collect()
            };
            let mut possible = holding(taken.len());
            if possible.is_empty() {
                possible = holding(LONGEST_PATH);
            }
            let fullness = |&(path, runs): &(usize, u64)| {
                (shared_out.get(&(*own, path)).copied().unwrap_or(0) as f64 + 0.5) / runs as f64
            };
            if let Some(&(path, _)) = possible.iter().min_by(|a, b| fullness(a).total_cmp(&fullness(b))) {
                *shared_out.entry((*own, path)).or_default() += 1;
                *own = path;
            }
        }
    }
}

impl Branches {
    /// The calls that only folded runs make go to one new unit.
    pub fn of(passes: &Passes, units: &mut Units) -> Self {
        let table = &*passes.table;
        let runs = table.steps();
        let mut paths = Paths::of(units);
        paths.complete_failed_runs(table);
        let kept = paths.common(|row| passes.list[row].is_last);
        let branch_of = |path: &usize| kept.iter().position(|(own, _)| own == path).unwrap_or(kept.len());
        let of_runs: Vec<usize> = paths.of_runs.iter().map(branch_of).collect();
        let branch = |&(path, runs): &(usize, u64)| Branch { units: paths.units[path].clone(), runs, is_folded: false };
        let mut list: Vec<Branch> = kept.iter().map(branch).collect();

        let folded: Vec<usize> = (0..runs.len()).filter(|&run| of_runs[run] == kept.len()).collect();
        let folded_paths = distinct(&folded.iter().map(|&run| paths.of_runs[run]).collect::<Vec<_>>());
        if !folded.is_empty() {
            let shared = taken_by_all(folded_paths.iter().map(|&path| &paths.units[path]));
            let rest = fold_other_calls(runs, &folded, &shared, units);
            let runs = folded.iter().filter(|&&row| passes.list[row].is_last).count() as u64;
            list.push(Branch { units: [shared, vec![rest]].concat(), runs, is_folded: true });
        }
        let mut branches = Self { list, of_runs, folded_paths: folded_paths.len() };
        branches.put_units_in_order(units, table);
        branches
    }

    /// Orders each branch's units by their mean place in its runs. A run that was cut short is ignored.
    fn put_units_in_order(&mut self, units: &Units, table: &RunTable) {
        let mut places: HashMap<(usize, usize), (f64, f64)> = HashMap::new();
        let finished = (0..self.of_runs.len()).filter(|&run| !table.runs()[run].errored);
        for run in finished {
            for (place, unit) in in_order(&units.of_calls[run]).into_iter().enumerate() {
                let (sum, count) = places.entry((self.of_runs[run], unit)).or_default();
                *sum += place as f64;
                *count += 1.0;
            }
        }
        for (number, branch) in self.list.iter_mut().enumerate() {
            let mean = |unit: usize| places.get(&(number, unit)).map_or(f64::MAX, |(sum, count)| sum / count);
            branch.units.sort_by(|a, b| mean(*a).total_cmp(&mean(*b)));
        }
    }
}

fn taken_by_all<'a>(mut paths: impl Iterator<Item = &'a Vec<usize>>) -> Vec<usize> {
    let mut shared = paths.next().cloned().unwrap_or_default();
    shared.truncate(LONGEST_PATH);
    for path in paths {
        let sorted = distinct(path);
        shared.retain(|unit| sorted.binary_search(unit).is_ok());
    }
    shared
}

/// Adds a unit for all the calls of the `folded` runs that are not of a `shared` unit, and returns its number.
fn fold_other_calls(runs: &[RunSteps], folded: &[usize], shared: &[usize], units: &mut Units) -> usize {
    let rest = units.list.len();
    let shared = distinct(shared);
    let mut is_tool = true;
    for &run in folded {
        for (call, unit) in runs[run].calls.iter().zip(&mut units.of_calls[run]) {
            if shared.binary_search(unit).is_err() {
                *unit = rest;
                is_tool &= call.kind == CallKind::Tool;
            }
        }
    }
    let is_loop = !is_tool && folded.len() as f64 > MOST_FOLDED_AS_ONE_CALL * runs.len() as f64;
    units.list.push(Unit { callers: Vec::new(), is_tool, is_loop, node: None, agent: None });
    rest
}
