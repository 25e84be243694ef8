//! The best that a design could still turn out to be, from its commonest difficulties alone.
//!
//! Failure and cost are means over difficulty of things that are never negative. So solving only some difficulties,
//! and assuming the best of every other request, gives an optimistic value of each figure. Most designs of a search
//! are beaten even so, after one or two difficulties out of dozens.

use super::chance::{InSeries, StretchResult};
use super::compiled::{CompiledScenario, RunPath};
use super::cost_floor::{BestCase, CostFloor};
use super::difficulty::{Difficulty, DifficultyNode, DifficultyRule, LEAST_SPREAD, Rate};
use super::exact::WeightedSum;
use super::figures::Figures;
use super::risk::Risk;
use super::solver::{Solver, attempts_differ};
use crate::base::work::SHORT_STEP;
use crate::scenario::{Safeguards, Scenario};

/// The share of each weight that is counted. The rest allows for the bound's rule being coarser than the solver's,
/// which at the level that `level_for` picks is wrong by about 1% at the very worst.
const COUNTED_SHARE: f64 = 0.97;

/// Difficulties that are rarer than this are not visited.
const LEAST_WEIGHT: f64 = 1e-6;

/// Difficulties are visited by their weight times z to this power, since hard requests hold most of the failures.
const HARD_FIRST: f64 = 0.7;

/// Bounds for the designs that share one scenario's links. It keeps what they have in common.
pub struct Bounder {
    /// In the order in which they are visited.
    nodes: Vec<DifficultyNode>,
    /// The sum of their weights.
    counted_weight: f64,
    /// One for each distinct path.
    paths: Vec<KnownRisks>,
}

/// A path's risks at the difficulties that have been visited, one difficulty after another.
struct KnownRisks {
    link_rates: Vec<Rate>,
    of_links: Vec<Risk>,
    of_stages: Vec<Risk>,
}

impl Bounder {
    /// The level of the rule that is fine enough for this scenario, and for any with fewer voters and tries.
    ///
    /// Failure rises with difficulty as sharply as a power: the number of errors that it takes to fail.
    pub fn level_for(scenario: &Scenario) -> u32 {
        const SHARPEST_AT_LEVEL_0: u64 = 16;
        let errors_to_fail = |guard: Safeguards| u64::from(guard.voters / 2 + 1) * u64::from(guard.retries + 2);
        let of_stage = scenario.all_safeguards().map(errors_to_fail).max().unwrap_or(1);
        // It may take an error in every lane, and there are no more lanes than entries with a label.
        let in_lanes = scenario.task.steps.list().iter().filter(|step| step.lane.is_some());
        let lanes_to_fail = if scenario.task.lanes_needed > 0 { in_lanes.count().max(1) as u64 } else { 1 };
        let sharpness = of_stage * lanes_to_fail * u64::from(scenario.whole_run.restarts + 1);
        // Half the step does for four times the power.
        (0..).find(|level| sharpness <= SHARPEST_AT_LEVEL_0 << (2 * level)).unwrap_or(0)
    }

    /// `None` where all requests are equally hard, or where a bound would be too long a piece of work.
    pub fn new(compiled: &CompiledScenario, level: u32) -> Option<Self> {
        const FINEST_LEVEL: u32 = 3;
        let spread = compiled.scenario.task.spread;
        if spread < LEAST_SPREAD || level > FINEST_LEVEL || compiled.effort_of_a_pass() << level > SHORT_STEP / 10 {
            return None;
        }
        let mut steepest = Rate::NONE;
        let mut paths = Vec::new();
        for path in compiled.distinct_paths() {
            let link_rates: Vec<_> = path.chain.links.iter().map(|link| Rate::of(link.chance(), spread)).collect();
            for block in &path.chain.blocks {
                for rate in link_rates[block.links.clone()].iter().filter(|rate| rate.is_finite()) {
                    steepest = steepest.plus(*rate, block.count);
                }
            }
            paths.push(KnownRisks { link_rates, of_links: Vec::new(), of_stages: Vec::new() });
        }

        let rule = DifficultyRule::new(spread, steepest);
        let mut nodes: Vec<_> = (0..=level).flat_map(|level| rule.nodes(level)).collect();
        let total: f64 = nodes.iter().map(|node| node.weight).sum();
        for node in &mut nodes {
            node.weight *= COUNTED_SHARE / total;
        }
        nodes.retain(|node| node.weight > LEAST_WEIGHT);
        let priority = |node: &DifficultyNode| node.weight * node.z.value().powf(HARD_FIRST);
        nodes.sort_by(|a, b| priority(b).total_cmp(&priority(a)));
        Some(Self { counted_weight: nodes.iter().map(|node| node.weight).sum(), nodes, paths })
    }

    /// To be called when the stages have been cut again.
    pub fn forget_stages(&mut self) {
        for path in &mut self.paths {
            path.of_stages.clear();
        }
    }

    /// Shows `is_beaten` ever less optimistic figures until the design is ruled out.
    /// Gives how many difficulties were solved, and whether it was.
    pub fn rules_out(
        &mut self,
        compiled: &CompiledScenario,
        mut is_beaten: impl FnMut(&Figures) -> bool,
    ) -> (u64, bool) {
        let solver_of = |path| if has_unlike_attempts(path) { Solver::new(path) } else { Solver::of_judges(path) };
        let solvers: Vec<_> = compiled.distinct_paths().map(solver_of).collect();
        let floor = CostFloor::of(compiled);
        let mut sum = WeightedSum::default();
        let mut unsolved = self.counted_weight;
        for (place, node) in self.nodes.iter().enumerate() {
            for (known, solver) in self.paths.iter_mut().zip(&solvers) {
                sum.add(solver.path.share * node.weight, &known.run(solver, place, node.z));
            }
            unsolved = (unsolved - node.weight).max(0.0);
            let is_beaten_in = |case: BestCase| {
                let figures = sum.with_rest(unsolved, case).figures(&compiled.scenario, false);
                is_beaten(&figures)
            };
            if floor.best_cases().all(is_beaten_in) {
                return (place as u64 + 1, true);
            }
        }
        (self.nodes.len() as u64, false)
    }
}

fn has_unlike_attempts(path: RunPath) -> bool {
    path.tree.guards.iter().any(attempts_differ)
}

impl KnownRisks {
    /// A run at the difficulty that has this place in the order of visits.
    fn run(&mut self, solver: &Solver, place: usize, z: Difficulty) -> StretchResult {
        let path = solver.path;
        if has_unlike_attempts(path) {
            return solver.run(Some(z));
        }
        let risks = self.stage_risks(path, place, z);
        let one_repeat = |number: usize| {
            let stage = &path.tree.stages[number];
            if path.tree.can_reject(stage) {
                solver.stage_with(number, &risks[number])
            } else {
                StretchResult::unjudged(risks[number].right(), stage.copy.usage)
            }
        };
        solver.whole_run(path.tree.root().over_stages(&|stage| one_repeat(stage).times(path.tree.stages[stage].repeat)))
    }

    /// Difficulties are visited in order, so those before this one are known.
    fn stage_risks(&mut self, path: RunPath, place: usize, z: Difficulty) -> &[Risk] {
        let links = &path.chain.links;
        if self.of_links.len() == place * links.len() {
            let risks = links.iter().zip(&self.link_rates).map(|(link, rate)| Risk::of_link(rate.at(z), link.sticky));
            self.of_links.extend(risks);
        }
        let stages = &path.tree.stages;
        if self.of_stages.len() == place * stages.len() {
            let of_links = &self.of_links[place * links.len()..];
            let risks = stages.iter().map(|stage| path.tree.node_of(stage).over_links(&|_, link| of_links[link]));
            self.of_stages.extend(risks);
        }
        &self.of_stages[place * stages.len()..]
    }
}
