//! Giving up on a design after its first stages, where all requests are equally hard.
//!
//! Later stages can only lower success and add to the cost. And a run that succeeds pays for every stage at least once.
//! So a design either succeeds less than half the time, or costs at least half of what one clean pass costs. If it is
//! beaten in both cases, the rest of it need not be solved.

use super::chance::{InSeries, StretchResult};
use super::compiled::{CompiledScenario, RunPath};
use super::difficulty::LEAST_SPREAD;
use super::exact::WeightedSum;
use super::figures::{Figures, MAX_K};
use super::solver::Solver;
use super::tree::{Node, Shape};

const HALF: f64 = 0.5;

impl CompiledScenario {
    /// Whether `solve_unless` applies. A restart can undo a stop, and a loop that succeeds may be a short one.
    pub fn can_end_early(&self) -> bool {
        self.scenario.task.spread < LEAST_SPREAD
            && self.scenario.whole_run.restarts == 0
            && !self.has_branches()
            && !self.path(0).chain.has_repetitions()
    }

    /// The same figures as `solve`, or nothing if `is_beaten` says so of figures that flatter the design.
    pub fn solve_unless(&self, is_beaten: impl Fn(&Figures) -> bool) -> Option<Figures> {
        let path = self.path(0);
        let solver = Solver::new(path);
        let of_stage = |stage: usize| solver.stage(stage, None).times(path.tree.stages[stage].repeat);
        let of_node = |node: Node| match node.shape() {
            Shape::Stage(stage) => of_stage(stage),
            _ => node.over_stages(&of_stage),
        };
        let least_dollars = HALF * path.dollars_of_clean_pass();
        let is_out = |so_far: &StretchResult| {
            is_beaten(&self.at_best(so_far, 1.0, least_dollars)) && is_beaten(&self.at_best(so_far, HALF, 0.0))
        };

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
    fn at_best(&self, so_far: &StretchResult, most_success: f64, least_dollars: f64) -> Figures {
        let success = so_far.right.min(most_success);
        let mut run = *so_far;
        run.usage.dollars = run.usage.dollars.max(least_dollars);
        Figures::new(&self.scenario, [success, 0.0, so_far.stopped], &run, [success; MAX_K], [1.0; MAX_K], false)
    }
}

impl RunPath<'_> {
    /// What the copies of every stage cost, with no retry and no gate.
    fn dollars_of_clean_pass(self) -> f64 {
        let copies = |stage| self.tree.guard_of(stage).voters;
        self.tree.stages.iter().map(|stage| stage.copy.usage.dollars * f64::from(copies(stage) * stage.repeat)).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::engine::Figure;
    use crate::engine::tests::scenario;

    #[test]
    fn one_of_the_two_cases_always_flatters_the_design() {
        let guards = [
            "safeguards.gate=true safeguards.gate_false_alarm=0.4",
            "safeguards.gate=true safeguards.voters=3 safeguards.retries=2 safeguards.fallback=human",
            "safeguards.voters=5 safeguards.check_every=2 whole_run.gate=true",
        ];
        for design in ["react", "control-flow", "collaborative", "fan-out"] {
            for guard in guards {
                let model = CompiledScenario::new(scenario(&format!("support-desk {design} {guard}")));
                assert!(model.can_end_early());
                let exact = model.solve();
                assert_eq!(model.solve_unless(|_| false), Some(exact));

                let hopes = RefCell::new(Vec::new());
                // Saying yes to the first case of each pair makes the solver show the second.
                model.solve_unless(|hope| {
                    hopes.borrow_mut().push(*hope);
                    hopes.borrow().len() % 2 == 1
                });
                let flatters = |hope: &Figures| {
                    Figure::SCALARS.iter().all(|(figure, _)| figure.merit(hope) >= figure.merit(&exact) - 1e-12)
                };
                let hopes = hopes.into_inner();
                assert!(
                    !hopes.is_empty() && hopes.chunks(2).all(|cases| cases.iter().any(flatters)),
                    "{design} {guard}"
                );
            }
        }
    }
}
