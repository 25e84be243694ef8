//! A scenario laid out as one tree for each kind of request, ready for either solver.

use super::chain::Chain;
use super::tree::Tree;
use crate::base::work::Meter;
use crate::scenario::{Name, Scenario};

#[derive(Clone, Debug)]
pub struct CompiledScenario {
    pub scenario: Scenario,
    /// One for each branch, or one alone in a task that has none.
    pub(super) paths: Vec<LaidOutPath>,
}

#[derive(Clone, Debug)]
pub(super) struct LaidOutPath {
    branch: Option<Name>,
    share: f64,
    pub chain: Chain,
    tree: Tree,
}

/// The way that requests of one kind take through the task.
#[derive(Clone, Copy)]
pub struct RunPath<'a> {
    pub scenario: &'a Scenario,
    /// Its place among the model's paths.
    pub number: usize,
    /// `None` in a task without branches.
    pub branch: Option<Name>,
    /// The share of requests that take it. It may be 0.
    pub share: f64,
    pub chain: &'a Chain,
    pub tree: &'a Tree,
}

impl CompiledScenario {
    pub fn new(scenario: Scenario) -> Self {
        let paths = shares(&scenario).map(|(branch, share)| LaidOutPath::new(&scenario, branch, share)).collect();
        Self { scenario, paths }
    }

    /// The same, with pauses between long paths.
    pub async fn new_in_steps(scenario: Scenario) -> Self {
        if scenario.task.branches.is_empty() {
            return Self::new(scenario);
        }
        let mut meter = Meter::default();
        let mut paths = Vec::new();
        for (branch, share) in shares(&scenario) {
            let path = LaidOutPath::new(&scenario, branch, share);
            meter.spend(path.effort_of_laying_out(&scenario)).await;
            paths.push(path);
        }
        Self { scenario, paths }
    }

    /// How many links all the paths hold.
    pub fn links(&self) -> u64 {
        self.paths.iter().map(|path| path.chain.links.len() as u64).sum()
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = RunPath<'_>> + Clone {
        (0..self.paths.len()).map(|number| self.path(number))
    }

    /// The path with this number, or else the last.
    pub fn path(&self, number: usize) -> RunPath<'_> {
        let number = number.min(self.paths.len() - 1);
        let LaidOutPath { branch, share, chain, tree } = &self.paths[number];
        RunPath { scenario: &self.scenario, number, branch: *branch, share: *share, chain, tree }
    }

    /// The paths that any request takes.
    pub fn paths_taken(&self) -> impl Iterator<Item = RunPath<'_>> + Clone {
        self.paths().filter(|path| path.share > 0.0)
    }

    /// The first of the paths that most requests take.
    pub fn main_path(&self) -> RunPath<'_> {
        self.paths().fold(self.path(0), |main, path| if path.share > main.share { path } else { main })
    }

    pub fn has_branches(&self) -> bool {
        self.paths.len() > 1
    }

    /// Follows a change to the safeguards, the steps' checks or the whole run, none of which changes a link.
    /// Returns whether the stages had to be cut again.
    pub fn replan(&mut self) -> bool {
        let mut was_cut = false;
        for path in &mut self.paths {
            was_cut |= path.tree.update(&self.scenario, path.branch, &path.chain);
        }
        was_cut
    }

    /// The same, with pauses between long paths.
    pub async fn replan_in_steps(&mut self) -> bool {
        let mut meter = Meter::default();
        let mut was_cut = false;
        for path in &mut self.paths {
            was_cut |= path.tree.update(&self.scenario, path.branch, &path.chain);
            meter.spend(path.effort_of_laying_out(&self.scenario)).await;
        }
        was_cut
    }
}

/// Each branch with its share of the requests. A task without branches has one path, with no name.
fn shares(scenario: &Scenario) -> impl Iterator<Item = (Option<Name>, f64)> + use<> {
    let only_path = scenario.task.branches.is_empty().then_some((None, 1.0));
    scenario.task.branch_shares().into_iter().map(|(name, share)| (Some(name), share)).chain(only_path)
}

impl LaidOutPath {
    fn new(scenario: &Scenario, branch: Option<Name>, share: f64) -> Self {
        let chain = Chain::new(scenario, branch);
        Self { branch, share, tree: Tree::new(scenario, branch, &chain), chain }
    }

    fn effort_of_laying_out(&self, scenario: &Scenario) -> u64 {
        let turns = |link| self.chain.repetition(link).map_or(1, |repetition| repetition.usage_by_turn.len());
        let executions: usize = (0..self.chain.links.len()).map(turns).sum();
        (4 * executions * (1 + self.tree.escalated.len()) + scenario.task.steps.list().len() / 4) as u64
    }
}

impl RunPath<'_> {
    /// Whether the path holds this entry of the task's list of steps.
    pub fn takes(&self, entry: usize) -> bool {
        self.scenario.task.steps.list().get(entry).is_none_or(|step| step.is_on(self.branch))
    }
}
