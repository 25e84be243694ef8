//! A scenario laid out as one tree for each kind of request, ready for either solver.

use super::chain::Chain;
use super::routing::{Branch, DistinctPath, Routing};
use super::tree::Tree;
use crate::base::work::{Meter, Task, finish};
use crate::scenario::{Name, Scenario};

#[derive(Clone, Debug)]
pub struct CompiledScenario {
    pub scenario: Scenario,
    /// One for each branch, or one alone in a task that has none.
    branches: Vec<Branch>,
    /// Branches that take the same steps share one.
    pub(super) distinct: Vec<CompiledPath>,
}

/// A [`DistinctPath`] with its chain and its tree.
#[derive(Clone, Debug)]
pub(super) struct CompiledPath {
    first_branch: usize,
    share: f64,
    pub chain: Chain,
    tree: Tree,
}

/// The way that requests of one kind take through the task.
#[derive(Clone, Copy)]
pub struct RunPath<'a> {
    pub scenario: &'a Scenario,
    /// Its place among the scenario's paths.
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
        finish(Self::new_in_steps(scenario))
    }

    pub fn new_in_steps(scenario: Scenario) -> Task<'static, Self> {
        Box::pin(async move {
            let Routing { branches, paths } = Routing::of(&scenario.task);
            let mut meter = Meter::default();
            let mut distinct = Vec::with_capacity(paths.len());
            for path in paths {
                let path = CompiledPath::new(&scenario, path);
                meter.spend(path.effort_of_compiling()).await;
                distinct.push(path);
            }
            Self { scenario, branches, distinct }
        })
    }

    /// How many links the distinct paths hold.
    pub fn links(&self) -> u64 {
        self.distinct.iter().map(|path| path.chain.links.len() as u64).sum()
    }

    /// One path for each branch.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = RunPath<'_>> + Clone {
        (0..self.branches.len()).map(|number| self.path(number))
    }

    /// The path with this number, or else the last.
    #[inline]
    pub fn path(&self, number: usize) -> RunPath<'_> {
        let number = number.min(self.branches.len() - 1);
        let Branch { name, share, path } = self.branches[number];
        let CompiledPath { chain, tree, .. } = &self.distinct[path];
        RunPath { scenario: &self.scenario, number, branch: name, share, chain, tree }
    }

    /// The paths that any request takes, with equal ones given once and their shares added up.
    #[inline]
    pub(super) fn distinct_paths(&self) -> impl Iterator<Item = RunPath<'_>> {
        let taken = self.distinct.iter().filter(|path| path.share > 0.0);
        taken.map(|path| path.in_scenario(&self.scenario, &self.branches))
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
        self.branches.len() > 1
    }

    /// Follows a change to the safeguards, the steps' checks or the whole run, none of which changes a link.
    /// Returns whether the stages had to be cut again.
    pub async fn replan(&mut self) -> bool {
        let mut meter = Meter::default();
        let mut was_cut = false;
        let has_several = self.distinct.len() > 1;
        for path in &mut self.distinct {
            was_cut |= path.tree.update(&self.scenario, &path.chain);
            if has_several {
                meter.spend(path.effort_of_compiling()).await;
            }
        }
        was_cut
    }
}

impl CompiledPath {
    pub fn new(scenario: &Scenario, DistinctPath { entries, first_branch, share }: DistinctPath) -> Self {
        let chain = Chain::new(scenario, entries, None);
        Self { first_branch, share, tree: Tree::new(scenario, &chain), chain }
    }

    #[inline]
    pub fn in_scenario<'a>(&'a self, scenario: &'a Scenario, branches: &[Branch]) -> RunPath<'a> {
        let Self { first_branch, share, chain, tree } = self;
        RunPath { scenario, number: *first_branch, branch: branches[*first_branch].name, share: *share, chain, tree }
    }

    pub fn effort_of_compiling(&self) -> u64 {
        (4 * self.chain.executions() * (1 + self.tree.escalated.len())) as u64
    }
}

impl RunPath<'_> {
    /// Whether the path holds this entry of the task's list of steps.
    pub fn takes(&self, entry: usize) -> bool {
        self.scenario.task.steps.list().get(entry).is_none_or(|step| step.is_on(self.branch))
    }
}
