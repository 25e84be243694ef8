//! The design that the runs show: one list of steps, with the branches that take each, its lanes, and its check.

use std::collections::HashMap;

use super::callers::Caller;
use super::cycles::DisjointSets;
use super::imported::Limit;
use super::names::{Register, branch_names, unit_name};
use super::overlap::SideBySide;
use super::passes::{Ending, Passes};
use super::paths::{Branch, Branches};
use super::stretch::Stretch;
use super::units::{Unit, Units};
use crate::measure::runs::{Label, Tally};

#[derive(Clone, Debug)]
pub struct PlannedStep {
    pub name: String,
    /// Nothing for the join that keeps two forks in a row apart.
    pub unit: Option<usize>,
    pub branches: Vec<usize>,
    pub lane: Option<Lane>,
    /// Whether it is in the stretch that the check judges.
    pub is_repeated: bool,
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
    /// The step that ends a stretch that repeats. It becomes a gate, so it is not among `steps`.
    pub check: Option<PlannedStep>,
    /// The most times that a run went back, and what then became of it.
    pub repeats: u32,
    pub limit: Limit,
    /// Whether runs go back to the top, and stop if no pass gets through.
    pub is_restart: bool,
    /// The branches, from the one that is right most often. Each is fitted by the steps that no earlier one takes.
    pub fitting_order: Vec<usize>,
    /// The names that have scores of their own.
    scored: Vec<Label>,
    /// Whether whole runs have scores and no step has.
    has_only_run_scores: bool,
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
            let is_repeated = fork[0].is_repeated;
            joined.push(PlannedStep { name: register.unique("join"), unit: None, branches, lane: None, is_repeated });
        }
        joined.extend_from_slice(fork);
    }
    joined
}

/// Takes the check out of the steps, and marks those that it judges. Returns it, and whether it ends every branch.
fn take_check(steps: &mut Vec<PlannedStep>, units: &[Unit], stretch: &Stretch) -> Option<(PlannedStep, bool)> {
    let callers_of = |step: &PlannedStep| step.unit.map_or(&[][..], |unit| &units[unit].callers);
    let is_among = |own: &Caller, callers: &[Caller]| callers.iter().any(|caller| caller.is_like(*own));
    let is_check = |step: &PlannedStep| matches!(callers_of(step), [only] if is_among(only, stretch.check.as_slice()));
    let place = steps.iter().rposition(is_check)?;
    let has_work = |branch: &usize| steps[..place].iter().any(|step| step.branches.contains(branch));
    if !steps[place].branches.iter().all(has_work) {
        return None;
    }
    let check = steps.remove(place);
    for branch in &check.branches {
        let on_branch = steps[..place].iter_mut().filter(|step| step.branches.contains(branch));
        let from_head = on_branch.skip_while(|step| !callers_of(step).iter().any(|own| is_among(own, &stretch.heads)));
        from_head.for_each(|step| step.is_repeated = true);
    }
    // The branch of the rare paths may hold the check among its other steps.
    let is_judged =
        |step: &PlannedStep| step.is_repeated && step.branches.iter().any(|own| check.branches.contains(own));
    let judges_all = steps.iter().all(|step| is_judged(step) || callers_of(step).is_empty());
    Some((check, judges_all))
}

/// A rejected pass counts as wrong. Of branches that are right equally often, the shorter comes first.
fn fitting_order(passes: &Passes, branches: &Branches) -> Vec<usize> {
    let mut right = vec![Tally::default(); branches.list.len()];
    let mut of_all = Tally::default();
    for ((pass, row), &branch) in passes.list.iter().zip(passes.table.runs()).zip(&branches.of_runs) {
        let is_right = match pass.ending {
            Ending::Rejected => Some(false),
            Ending::Finished => row.verdict.or(passes.stretch.is_some().then_some(true)),
            _ => None,
        };
        if let Some(is_right) = is_right {
            right[branch].add(is_right.into());
            of_all.add(is_right.into());
        }
    }
    let rate = |branch: usize| right[branch].mean().or(of_all.mean()).unwrap_or(1.0);
    let length = |branch: usize| branches.list[branch].units.len();
    let mut order: Vec<usize> = (0..branches.list.len()).collect();
    order.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)).then(length(a).cmp(&length(b))));
    order
}

impl Design {
    pub fn of(passes: &Passes) -> Self {
        let table = &*passes.table;
        let mut units = Units::of(table.steps());
        let side_by_side = SideBySide::of(table.steps(), &units.of_calls);
        let branches = Branches::of(passes, &mut units);
        let mut register = Register::default();
        let plan = |unit: usize| PlannedStep {
            name: register.unique(&unit_name(&units.list[unit], &table.step_names)),
            unit: Some(unit),
            branches: (0..branches.list.len()).filter(|&branch| branches.list[branch].units.contains(&unit)).collect(),
            lane: None,
            is_repeated: false,
        };
        let mut steps: Vec<_> = merged_order(&branches.list).into_iter().map(plan).collect();
        let taken = passes.stretch.as_ref().and_then(|stretch| take_check(&mut steps, &units.list, stretch));
        let limit = passes.limit();
        let is_restart = match &taken {
            Some((check, judges_all)) => {
                let lacks_check = |branch: usize| !check.branches.contains(&branch) && !branches.list[branch].is_folded;
                *judges_all && limit != Limit::Continues && !(0..branches.list.len()).any(lacks_check)
            }
            None => passes.stretch.is_some(),
        };
        if is_restart {
            steps.iter_mut().for_each(|step| step.is_repeated = true);
        }
        let mut scored: Vec<_> = table.steps().iter().flat_map(|run| &run.verdicts).map(|(name, _)| *name).collect();
        scored.sort_unstable();
        scored.dedup();
        let mut design = Self {
            steps: with_joins(with_lanes(&steps, &units.list, &side_by_side), &mut register),
            check: taken.map(|(check, _)| check),
            repeats: passes.most_repeats() as u32,
            limit,
            is_restart,
            branch_names: branch_names(&branches.list, &units.list, &table.step_names),
            fitting_order: fitting_order(passes, &branches),
            has_only_run_scores: table.has_verdicts() && scored.is_empty(),
            scored,
            units,
            branches,
        };
        design.give_each_checkpoint_a_step(&mut register);
        if design.check.is_some() || (table.has_verdicts() && !table.is_judged_by_steps) {
            design.give_each_branch_a_step(&mut register);
        }
        design
    }

    pub fn steps_of(&self, branch: usize) -> Vec<usize> {
        (0..self.steps.len()).filter(|&step| self.steps[step].branches.contains(&branch)).collect()
    }

    pub fn is_checked(&self, branch: usize) -> bool {
        self.check.is_some() && !self.stretch_of(branch).is_empty()
    }

    /// The steps of a branch that the check judges.
    pub fn stretch_of(&self, branch: usize) -> Vec<usize> {
        let has_check = self.check.as_ref().is_some_and(|check| self.is_restart || check.branches.contains(&branch));
        self.steps_of(branch).into_iter().filter(|&step| has_check && self.steps[step].is_repeated).collect()
    }

    /// The step after which a branch's retries are decided, and how many steps they cover unless that is all so far.
    pub fn checkpoint_of(&self, branch: usize) -> Option<(usize, Option<u32>)> {
        let stretch = self.stretch_of(branch);
        let last = *stretch.last().filter(|_| !self.is_restart)?;
        Some((last, (self.steps_of(branch)[0] != stretch[0]).then_some(stretch.len() as u32)))
    }

    pub fn unit_of(&self, step: usize) -> Option<&Unit> {
        self.steps[step].unit.map(|unit| &self.units.list[unit])
    }

    pub fn is_tool(&self, step: usize) -> bool {
        self.unit_of(step).is_none_or(|unit| unit.is_tool)
    }

    /// The steps of a branch that a wrong answer is put down to. Where only whole runs have scores, that is all of them.
    /// Otherwise it is its model steps, or its tools where it has none.
    pub fn answering_steps(&self, branch: usize) -> Vec<usize> {
        let mut steps = self.steps_of(branch);
        steps.retain(|&step| self.steps[step].unit.is_some());
        if !self.has_only_run_scores && steps.iter().any(|&step| !self.is_tool(step)) {
            steps.retain(|&step| !self.is_tool(step));
        }
        steps
    }

    /// Puts a copy of a step in its place on these branches.
    fn split_off(&mut self, step: usize, branches: Vec<usize>, register: &mut Register) {
        let shared = &mut self.steps[step];
        shared.branches.retain(|other| !branches.contains(other));
        let name = register.unique(&format!("{} ({})", shared.name, self.branch_names[branches[0]]));
        let own = PlannedStep { name, branches, ..shared.clone() };
        self.steps.insert(step + 1, own);
    }

    /// A step has one check, so branches that need different ones there get copies of it.
    fn give_each_checkpoint_a_step(&mut self, register: &mut Register) {
        for branch in (0..self.branches.list.len()).rev() {
            let Some(own @ (step, _)) = self.checkpoint_of(branch) else { continue };
            let (alike, others): (Vec<usize>, Vec<usize>) =
                self.steps[step].branches.iter().partition(|&&other| self.checkpoint_of(other) == Some(own));
            if !others.is_empty() {
                self.split_off(step, alike, register);
            }
        }
    }

    /// A branch can only have a pass rate of its own if it has a step that no better branch takes. One that has none gets
    /// a copy of its last unscored step, and of a model step if it can. Branches that repeat the same steps share a rate.
    fn give_each_branch_a_step(&mut self, register: &mut Register) {
        let order = self.fitting_order.clone();
        for (rank, &branch) in order.iter().enumerate() {
            let (better, stretch) = (&order[..rank], self.stretch_of(branch));
            let is_alike =
                |other: &usize| *other == branch || (!stretch.is_empty() && self.stretch_of(*other) == stretch);
            let mut unscored = self.answering_steps(branch);
            unscored.retain(|step| {
                let callers = self.unit_of(*step).map_or(&[][..], |unit| &unit.callers);
                let is_scored = callers.iter().any(|caller| self.scored.contains(&caller.name));
                !is_scored && (stretch.is_empty() || stretch.contains(step))
            });
            let is_taken = |step: &usize| self.steps[*step].branches.iter().any(|other| better.contains(other));
            let last = unscored.iter().rfind(|&&step| !self.is_tool(step)).or(unscored.last());
            if let Some(&last) = last.filter(|_| unscored.iter().all(is_taken) && !better.iter().any(is_alike)) {
                let alike = order.iter().copied().filter(is_alike).collect();
                self.split_off(last, alike, register);
            }
        }
    }
}
