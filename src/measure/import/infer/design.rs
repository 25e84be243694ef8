//! The design that the runs show: one list of steps, with the branches that take each, and its lanes.

use std::collections::HashMap;

use super::cycles::DisjointSets;
use super::names::{Register, branch_names, unit_name};
use super::overlap::SideBySide;
use super::paths::{Branch, Branches};
use super::units::{Unit, Units};
use crate::measure::runs::RunTable;

#[derive(Clone, Debug)]
pub struct PlannedStep {
    pub name: String,
    /// Nothing for the join that keeps two forks in a row apart.
    pub unit: Option<usize>,
    pub branches: Vec<usize>,
    pub lane: Option<Lane>,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub name: String,
    fork: usize,
}

pub struct Design {
    pub units: Units,
    pub branches: Branches,
    pub branch_names: Vec<String>,
    pub steps: Vec<PlannedStep>,
}

/// One order for the units of all branches. Where branches disagree, the larger ones decide.
fn merged_order(branches: &[Branch]) -> Vec<usize> {
    let mut waiting: Vec<usize> = Vec::new();
    let mut followers: HashMap<usize, Vec<(usize, u64)>> = HashMap::new();
    // For each unit, the runs in which it comes just after one that is still waiting.
    let mut held_back: HashMap<usize, u64> = HashMap::new();
    for branch in branches {
        for &unit in &branch.units {
            held_back.entry(unit).or_insert_with(|| {
                waiting.push(unit);
                0
            });
        }
        for pair in branch.units.windows(2) {
            followers.entry(pair[0]).or_default().push((pair[1], branch.runs));
            *held_back.entry(pair[1]).or_default() += branch.runs;
        }
    }
    let mut order = Vec::new();
    while let Some(next) = (0..waiting.len()).min_by_key(|&place| held_back[&waiting[place]]) {
        let unit = waiting.remove(next);
        for (follower, runs) in followers.remove(&unit).unwrap_or_default() {
            *held_back.entry(follower).or_default() -= runs;
        }
        order.push(unit);
    }
    order
}

fn share_a_branch(one: &PlannedStep, other: &PlannedStep) -> bool {
    one.branches.iter().any(|branch| other.branches.contains(branch))
}

/// Brings the steps that run side by side together, lane by lane.
fn with_lanes(steps: &[PlannedStep], units: &[Unit], side_by_side: &SideBySide) -> Vec<PlannedStep> {
    let are_beside = |one: &PlannedStep, other: &PlannedStep| {
        let Some((a, b)) = one.unit.zip(other.unit) else { return false };
        let are_copies = matches!((&units[a].callers[..], &units[b].callers[..]), ([a], [b]) if a.is_copy_of(*b));
        (are_copies || side_by_side.holds(a, b)) && share_a_branch(one, other)
    };
    let mut forks = DisjointSets::new(steps.len());
    for (later, step) in steps.iter().enumerate() {
        (0..later).filter(|&earlier| are_beside(&steps[earlier], step)).for_each(|earlier| forks.join(earlier, later));
    }

    let agent_of = |step: &PlannedStep| step.unit.and_then(|unit| units[unit].agent.or(units[unit].node));
    let mut lanes_by_fork: Vec<Vec<Vec<&PlannedStep>>> = vec![Vec::new(); steps.len()];
    for (place, step) in steps.iter().enumerate() {
        let lanes = &mut lanes_by_fork[forks.of(place)];
        let can_follow = |lane: &[&PlannedStep]| {
            lane.iter().all(|other| !are_beside(step, other)) && lane.iter().any(|other| share_a_branch(step, other))
        };
        let open = (0..lanes.len()).filter(|&lane| can_follow(&lanes[lane]));
        match open.min_by_key(|&lane| agent_of(lanes[lane][0]) != agent_of(step)) {
            Some(lane) => lanes[lane].push(step),
            None => lanes.push(vec![step]),
        }
    }
    let mut laid_out = Vec::new();
    for (fork, lanes) in lanes_by_fork.iter().enumerate() {
        for steps in lanes {
            let lane = (lanes.len() > 1).then(|| Lane { name: steps[0].name.clone(), fork });
            laid_out.extend(steps.iter().map(|&step| PlannedStep { lane: lane.clone(), ..step.clone() }));
        }
    }
    laid_out
}

/// Neighbouring lanes make one fork, so a free step goes between two forks that follow each other.
fn with_joins(steps: Vec<PlannedStep>, register: &mut Register) -> Vec<PlannedStep> {
    let fork_of = |step: &PlannedStep| step.lane.as_ref().map(|lane| lane.fork);
    let mut joined: Vec<PlannedStep> = Vec::new();
    for fork in steps.chunk_by(|a, b| fork_of(a) == fork_of(b)) {
        let comes_from_lane = |branch: &usize| {
            joined.iter().rfind(|step| step.branches.contains(branch)).is_some_and(|step| step.lane.is_some())
        };
        let in_lanes = fork.iter().filter(|step| step.lane.is_some());
        let mut branches: Vec<usize> =
            in_lanes.flat_map(|step| step.branches.clone()).filter(comes_from_lane).collect();
        branches.sort_unstable();
        branches.dedup();
        if !branches.is_empty() {
            joined.push(PlannedStep { name: register.unique("join"), unit: None, branches, lane: None });
        }
        joined.extend_from_slice(fork);
    }
    joined
}

impl Design {
    pub fn of(table: &RunTable) -> Self {
        let mut units = Units::of(table.steps());
        let side_by_side = SideBySide::of(table.steps(), &units.of_calls);
        let branches = Branches::of(table, &mut units);
        let mut register = Register::default();
        let plan = |unit: usize| PlannedStep {
            name: register.unique(&unit_name(&units.list[unit], &table.step_names)),
            unit: Some(unit),
            branches: (0..branches.list.len()).filter(|&branch| branches.list[branch].units.contains(&unit)).collect(),
            lane: None,
        };
        let steps: Vec<_> = merged_order(&branches.list).into_iter().map(plan).collect();
        let steps = with_joins(with_lanes(&steps, &units.list, &side_by_side), &mut register);
        let branch_names = branch_names(&branches.list, &units.list, &table.step_names);
        let mut design = Self { units, branches, branch_names, steps };
        if table.has_verdicts() && !table.is_judged_by_steps {
            design.give_each_branch_a_step(table, &mut register);
        }
        design
    }

    pub fn unit_of(&self, step: usize) -> Option<&Unit> {
        self.steps[step].unit.map(|unit| &self.units.list[unit])
    }

    pub fn is_tool(&self, step: usize) -> bool {
        self.unit_of(step).is_none_or(|unit| unit.is_tool)
    }

    /// The steps of a branch that a wrong answer is put down to: its model steps, or its tools where it has none.
    pub fn answering_steps(&self, branch: usize) -> Vec<usize> {
        let is_taken = |step: &usize| self.steps[*step].unit.is_some() && self.steps[*step].branches.contains(&branch);
        let (tools, models): (Vec<_>, Vec<_>) =
            (0..self.steps.len()).filter(is_taken).partition(|&step| self.is_tool(step));
        if models.is_empty() { tools } else { models }
    }

    /// A branch can only have a pass rate of its own if it has a step of its own. One that has none gets a copy of its
    /// last answering step, unless that step has scores.
    fn give_each_branch_a_step(&mut self, table: &RunTable, register: &mut Register) {
        let mut scored: Vec<_> = table.steps().iter().flat_map(|run| &run.verdicts).map(|(name, _)| *name).collect();
        scored.sort_unstable();
        scored.dedup();
        for branch in (0..self.branches.list.len()).rev() {
            let mut unscored = self.answering_steps(branch);
            unscored.retain(|&step| {
                self.unit_of(step).is_some_and(|unit| unit.callers.iter().all(|caller| !scored.contains(&caller.name)))
            });
            let has_own = unscored.iter().any(|&step| self.steps[step].branches.len() == 1);
            let Some(&last) = unscored.last().filter(|_| !has_own) else { continue };
            let shared = &mut self.steps[last];
            shared.branches.retain(|other| *other != branch);
            let name = register.unique(&format!("{} ({})", shared.name, self.branch_names[branch]));
            let own = PlannedStep { name, branches: vec![branch], ..shared.clone() };
            self.steps.insert(last + 1, own);
        }
    }
}
