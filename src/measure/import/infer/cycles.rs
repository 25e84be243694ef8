//! Which callers take turns with each other, as an analyst and a reviewer do.

use std::collections::{BTreeMap, HashMap};

use super::callers::Callers;
use super::overlap::SideBySide;
use crate::measure::runs::RunSteps;

/// What fewer runs than this do is an accident, and no part of the design.
pub const RARE: f64 = 0.02;

/// Sets that can be joined. Each is known by its lowest member.
pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let [one, other] = [self.of(one), self.of(other)];
        self.0[one.max(other)] = one.min(other);
    }
}

/// The callers that a run's model calls pass through. Several calls in a row are one visit.
fn visits(run: &RunSteps, callers: &[usize]) -> Vec<usize> {
    let answered = run.calls.iter().zip(callers).filter(|(call, _)| call.is_answered());
    let mut visits: Vec<usize> = answered.map(|(_, caller)| *caller).collect();
    visits.dedup();
    visits
}

/// Two callers are in a cycle if one hands over to the other twice in a run. A coordinator that only comes back
/// after each of its agents is in none.
fn join_repeated_handovers(runs: &[RunSteps], callers: &Callers, cycles: &mut DisjointSets) {
    #[derive(Default)]
    struct Runs {
        all: u64,
        repeating: u64,
    }
    let mut handovers: BTreeMap<(usize, usize), Runs> = BTreeMap::new();
    for (run, of_run) in runs.iter().zip(&callers.of_calls) {
        let mut in_run: Vec<_> = visits(run, of_run).windows(2).map(|pair| (pair[0], pair[1])).collect();
        in_run.sort_unstable();
        for same in in_run.chunk_by(|a, b| a == b) {
            let runs = handovers.entry(same[0]).or_default();
            runs.all += 1;
            runs.repeating += u64::from(same.len() > 1);
        }
    }
    let side_by_side = SideBySide::of(runs, &callers.of_calls);
    for ((from, to), runs) in handovers {
        let are_lanes = side_by_side.holds(from, to) || callers.list[from].is_copy_of(callers.list[to]);
        if !are_lanes && runs.repeating as f64 >= RARE * runs.all as f64 {
            cycles.join(from, to);
        }
    }
}

/// A caller that mostly runs between two visits to one cycle, such as a rewrite before a second try, is part of it.
fn join_those_inside(runs: &[RunSteps], callers: &Callers, cycles: &mut DisjointSets) {
    let count = callers.list.len();
    let cycle_of: Vec<usize> = (0..count).map(|caller| cycles.of(caller)).collect();
    let mut members = vec![0; count];
    cycle_of.iter().for_each(|&cycle| members[cycle] += 1);
    let mut all_visits = vec![0_u64; count];
    let mut visits_inside: BTreeMap<(usize, usize), u64> = BTreeMap::new();
    for (run, of_run) in runs.iter().zip(&callers.of_calls) {
        let visits = visits(run, of_run);
        let last_visit: HashMap<usize, usize> =
            visits.iter().enumerate().map(|(place, &caller)| (cycle_of[caller], place)).collect();
        let mut open_cycle = None;
        for (place, &caller) in visits.iter().enumerate() {
            let cycle = cycle_of[caller];
            all_visits[caller] += 1;
            if members[cycle] > 1 {
                open_cycle = (last_visit[&cycle] > place).then_some(cycle);
            } else if let Some(around) = open_cycle {
                *visits_inside.entry((caller, around)).or_default() += 1;
            }
        }
    }
    for ((caller, cycle), inside) in visits_inside {
        if 2 * inside > all_visits[caller] {
            cycles.join(caller, cycle);
        }
    }
}

/// For each caller, the first caller of its cycle, or else itself.
pub fn find_cycles(runs: &[RunSteps], callers: &Callers) -> Vec<usize> {
    let mut cycles = DisjointSets::new(callers.list.len());
    join_repeated_handovers(runs, callers, &mut cycles);
    join_those_inside(runs, callers, &mut cycles);
    (0..callers.list.len()).map(|caller| cycles.of(caller)).collect()
}
