//! The exact solver for one path, at one difficulty: links into stages, and stages into a run.
//!
//! A difficulty of `None` gives each link its mean accuracy.

use super::chance::{Chance, InSeries, LoudStops, StretchResult, Tries, both};
use super::compiled::RunPath;
use super::difficulty::{Difficulty, DifficultyRule, LEAST_SPREAD, Rate};
use super::risk::{ByAttempt, NestedRisk, Risk, StageRisk};
use super::stage::CheckpointSolver;
use super::staging::one_copy;
use super::tree::{Node, Stage};
use super::usage::Usage;
use super::verdict::PassChances;
use crate::scenario::Safeguards;

/// A chance of being right, with its rate for where requests differ.
#[derive(Clone, Copy)]
struct RatedChance {
    mean: Chance,
    rate: Rate,
}

impl RatedChance {
    const CERTAIN: Self = Self { mean: Chance::NOTHING, rate: Rate::NONE };

    fn new(mean: Chance, spread: f64) -> Self {
        Self { mean, rate: if spread < LEAST_SPREAD { Rate::NONE } else { Rate::of(mean, spread) } }
    }

    fn at(self, difficulty: Option<Difficulty>) -> Chance {
        difficulty.map_or(self.mean, |z| self.rate.at(z))
    }
}

pub struct Solver<'a> {
    pub path: RunPath<'a>,
    shared_judge: CheckpointSolver<'a>,
    own_judges: Vec<CheckpointSolver<'a>>,
    final_gate: PassChances,
    /// Each link's and each stage's rate; empty where all requests are equally hard.
    link_rates: Vec<Rate>,
    stage_rates: Vec<Rate>,
    /// By node, a link's chances on a retry and in an escalation; empty where no stage's attempts differ.
    later_chances: Vec<(RatedChance, RatedChance)>,
    /// By stage, what an escalated copy uses; empty likewise.
    escalated_copies: Vec<Option<Usage>>,
}

/// Whether a later attempt has other chances than the first.
pub fn attempts_differ(guard: &Safeguards) -> bool {
    guard.escalate.is_some() || (guard.retries > 0 && guard.retry_factor != 1.0)
}

impl<'a> Solver<'a> {
    #[inline]
    pub fn new(path: RunPath<'a>) -> Self {
        let mut solver = Self::of_judges(path);
        if path.scenario.task.spread >= LEAST_SPREAD {
            solver.find_rates();
        }
        if path.tree.guards.iter().any(attempts_differ) {
            solver.find_later_attempts();
        }
        solver
    }

    /// A solver for a caller that brings each stage's risk, on a path where all attempts are alike.
    #[inline]
    pub fn of_judges(path: RunPath<'a>) -> Self {
        let RunPath { scenario, tree, .. } = path;
        Self {
            path,
            shared_judge: CheckpointSolver::new(&tree.guards[0], scenario),
            own_judges: tree.guards[1..].iter().map(|guard| CheckpointSolver::new(guard, scenario)).collect(),
            final_gate: PassChances::of_gate(&scenario.whole_run.gate),
            link_rates: Vec::new(),
            stage_rates: Vec::new(),
            later_chances: Vec::new(),
            escalated_copies: Vec::new(),
        }
    }

    fn find_rates(&mut self) {
        let RunPath { scenario, chain, tree, .. } = self.path;
        self.link_rates = chain.links.iter().map(|link| Rate::of(link.chance(), scenario.task.spread)).collect();
        let of_stage = |stage: &Stage| {
            tree.node_of(stage)
                .links()
                .fold(Rate::NONE, |sum, links| sum.plus(self.link_rates[links.link], links.count))
        };
        self.stage_rates = tree.stages.iter().map(of_stage).collect();
    }

    fn find_later_attempts(&mut self) {
        let RunPath { scenario, chain, tree, .. } = self.path;
        let rated = |chance| RatedChance::new(chance, scenario.task.spread);
        self.later_chances = vec![(RatedChance::CERTAIN, RatedChance::CERTAIN); tree.nodes.len()];
        for stage in &tree.stages {
            let guard = tree.guard_of(stage);
            let node = tree.node_of(stage);
            let escalated = tree.escalated_chain(guard);
            self.escalated_copies.push(escalated.map(|escalated| one_copy(node, escalated).usage));
            for (leaf, links) in node.leaves() {
                let on_retry = chain.links[links.link].chance_on_retry(guard.retry_factor);
                let when_escalated = escalated.unwrap_or(chain).links[links.link].chance();
                self.later_chances[leaf.place()] = (rated(on_retry), rated(when_escalated));
            }
        }
    }

    /// The rule for the mean over difficulty, where there is one to take.
    pub fn rule(&self) -> Option<DifficultyRule> {
        if self.link_rates.is_empty() {
            return None;
        }
        let mut steepest = Rate::NONE;
        for stage in &self.path.tree.stages {
            for (leaf, links) in self.path.tree.node_of(stage).leaves() {
                let later = self.later_chances.get(leaf.place()).map(|(retry, escalated)| [retry.rate, escalated.rate]);
                let rates = later.into_iter().flatten().chain([self.link_rates[links.link]]);
                for rate in rates.filter(|rate| rate.is_finite()) {
                    steepest = steepest.plus(rate, links.count * stage.repeat);
                }
            }
        }
        Some(DifficultyRule::new(self.path.scenario.task.spread, steepest))
    }

    /// A link's chance of being right in a first attempt.
    #[inline]
    pub fn link(&self, link: usize, difficulty: Option<Difficulty>) -> Chance {
        difficulty.map_or_else(|| self.path.chain.links[link].chance(), |z| self.link_rates[link].at(z))
    }

    /// The risk of one execution of the link that this leaf holds, in each kind of attempt.
    pub fn nested_risk(&self, leaf: Node, link: usize, difficulty: Option<Difficulty>) -> NestedRisk {
        let first = self.link(link, difficulty);
        let mean = self.path.chain.links[link].chance();
        let right = match self.later_chances.get(leaf.place()) {
            Some((retry, escalated)) => {
                let unless_same = |later: &RatedChance| if later.mean == mean { first } else { later.at(difficulty) };
                ByAttempt { first, retry: unless_same(retry), escalated: unless_same(escalated) }
            }
            None => ByAttempt::all(first),
        };
        NestedRisk::of_link(right, self.path.chain.links[link].sticky)
    }

    /// One of a stage's repeats.
    #[inline]
    pub fn stage(&self, number: usize, difficulty: Option<Difficulty>) -> StretchResult {
        let RunPath { chain, tree, .. } = self.path;
        let stage = &tree.stages[number];
        let node = tree.node_of(stage);
        if !tree.can_reject(stage) {
            let right = match difficulty {
                Some(z) => self.stage_rates[number].at(z),
                None => node.over_links(&|_, link| chain.links[link].chance()),
            };
            StretchResult::unjudged(right, stage.copy.usage)
        } else if attempts_differ(tree.guard_of(stage)) {
            self.stage_with(number, &node.over_links(&|leaf, link| self.nested_risk(leaf, link, difficulty)))
        } else {
            let risk_of = |_, link: usize| Risk::of_link(self.link(link, difficulty), chain.links[link].sticky);
            self.stage_with(number, &node.over_links(&risk_of))
        }
    }

    /// The same, given the risk of its links.
    #[inline]
    pub fn stage_with(&self, number: usize, risk: &impl StageRisk) -> StretchResult {
        let stage = &self.path.tree.stages[number];
        let judge = stage.guard.checked_sub(1).map_or(&self.shared_judge, |own| &self.own_judges[own]);
        judge.solve(stage, risk, self.escalated_copies.get(number).copied().flatten())
    }

    pub fn run(&self, difficulty: Option<Difficulty>) -> StretchResult {
        let tree = self.path.tree;
        self.whole_run(tree.root().over_stages(&|stage| self.stage(stage, difficulty).times(tree.stages[stage].repeat)))
    }

    /// A run, given one pass through the chain: the final gate judges it, and a stopped pass starts again.
    #[inline]
    pub fn whole_run(&self, pass: StretchResult) -> StretchResult {
        let scenario = self.path.scenario;
        let whole_run = &scenario.whole_run;
        if !whole_run.gate.on && whole_run.restarts == 0 {
            return pass;
        }
        let passes = self.final_gate;
        let is_stopped = pass.stopped + pass.right * passes.right.no + pass.wrong * passes.wrong.no;
        let before_last = Tries::new(is_stopped, whole_run.restarts);
        let made = before_last.made + before_last.all_fail;
        StretchResult {
            right: both(pass.right, passes.right.yes) * made,
            wrong: both(pass.wrong, passes.wrong.yes) * made,
            stopped: both(before_last.all_fail, is_stopped),
            // A run's cause of stopping is that of its last pass.
            loud: LoudStops::NONE.plus(before_last.all_fail, pass.loud),
            usage: (pass.usage + Usage::of_gate(&whole_run.gate, &scenario.prices) * pass.finished()) * made,
        }
    }
}
