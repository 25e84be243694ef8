//! Giving up on a design after its first stages, where all requests are equally hard.
//!
//! Later stages can only lower success and add to the cost. If a design is beaten even so, in each of the best cases of
//! its [`CostFloor`], the rest of it need not be solved.

use super::chance::{InSeries, StretchResult};
use super::compiled::CompiledScenario;
use super::cost_floor::{BestCase, CostFloor};
use super::difficulty::LEAST_SPREAD;
use super::exact::WeightedSum;
use super::figures::{Figures, MAX_K};
use super::solver::Solver;
use super::tree::{Node, Shape};

impl CompiledScenario {
    /// Whether `solve_unless` applies. A restart can undo a stop, and a loop that succeeds may be a short one.
    pub fn can_end_early(&self) -> bool {
        self.scenario.task.spread < LEAST_SPREAD
            && self.scenario.whole_run.restarts == 0
            && !self.has_branches()
            && !self.path(0).chain.has_repetitions()
    }

    /// The same figures as `solve`, or nothing if `is_beaten` says so of optimistic figures.
    pub fn solve_unless(&self, is_beaten: impl Fn(&Figures) -> bool) -> Option<Figures> {
        let path = self.path(0);
        let solver = Solver::new(path);
        let of_stage = |stage: usize| solver.stage(stage, None).times(path.tree.stages[stage].repeat);
        let of_node = |node: Node| match node.shape() {
            Shape::Stage(stage) => of_stage(stage),
            _ => node.over_stages(&of_stage),
        };
        let floor = CostFloor::of(self);
        let is_out = |so_far: &StretchResult| floor.best_cases().all(|case| is_beaten(&self.at_best(so_far, case)));

        let mut nodes = path.tree.root().children();
        let mut pass = nodes.next().map_or(StretchResult::NOTHING, of_node);
        for (solved, node) in (1_u32..).zip(nodes) {
            // Asking takes half as long as solving a stage, so it is done ever more rarely.
            if solved.is_power_of_two() && is_out(&pass) {
                return None;
            }
            pass = pass.then(of_node(node));
        }
        let mut sum = WeightedSum::default();
        sum.add(path.share, &solver.whole_run(pass));
        Some(sum.figures(&self.scenario, path.seconds_are_lower_bound()))
    }

    /// The best figures of a run that starts so. None of it is silent, since a later check may stop any wrong answer.
    fn at_best(&self, so_far: &StretchResult, case: BestCase) -> Figures {
        let success = so_far.right.min(case.success);
        let mut run = *so_far;
        run.usage.dollars = run.usage.dollars.max(case.dollars);
        Figures::new(&self.scenario, [success, 0.0, so_far.stopped], &run, [success; MAX_K], [1.0; MAX_K], false)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::engine::Figure;
    use crate::engine::tests::scenario;

    #[test]
    fn one_of_the_best_cases_is_always_optimistic() {
        let guards = [
            "safeguards.gate=true safeguards.gate_false_alarm=0.4",
            "safeguards.gate=true safeguards.voters=3 safeguards.retries=2 safeguards.fallback=human",
            "safeguards.voters=5 safeguards.check_every=2 whole_run.gate=true",
        ];
        for design in ["react", "control-flow", "collaborative", "fan-out"] {
            for guard in guards {
                let compiled = CompiledScenario::new(scenario(&format!("support-desk {design} {guard}")));
                assert!(compiled.can_end_early());
                let exact = compiled.solve();
                assert_eq!(compiled.solve_unless(|_| false), Some(exact));

                let hopes = RefCell::new(Vec::new());
                let cases = CostFloor::of(&compiled).best_cases().count();
                // Saying yes to each case but the last makes the solver show them all.
                compiled.solve_unless(|hope| {
                    hopes.borrow_mut().push(*hope);
                    hopes.borrow().len() % cases != 0
                });
                let flatters = |hope: &Figures| {
                    Figure::SCALARS.iter().all(|(figure, _)| figure.merit(hope) >= figure.merit(&exact) - 1e-12)
                };
                let hopes = hopes.into_inner();
                assert!(
                    !hopes.is_empty() && hopes.chunks(cases).all(|cases| cases.iter().any(flatters)),
                    "{design} {guard}"
                );
            }
        }
    }
}
