//! The exact figures: the mean of a run's result over difficulties and over branches.

use super::chance::{InSeries, StretchResult, both};
use super::compiled::{CompiledScenario, RunPath};
use super::difficulty::LEAST_SPREAD;
use super::figures::{Figures, MAX_K};
use super::solver::Solver;
use crate::base::work::{Meter, finish};
use crate::scenario::Scenario;

/// The step of the trapezoid rule is halved until no figure moves by more than this, relative above 1.
const SETTLED: f64 = 1e-7;
/// A fork's seconds have a kink in z, so they settle slowly, and are held to less.
const SETTLED_SECONDS: f64 = 1e-5;
const FINEST_LEVEL: u32 = 7;

/// A weighted sum of runs' results.
#[derive(Clone, Copy, Default)]
pub(super) struct WeightedSum {
    weight: f64,
    run: StretchResult,
    pass_all: [f64; MAX_K],
    pass_any: [f64; MAX_K],
}

impl WeightedSum {
    #[inline]
    pub fn add(&mut self, weight: f64, run: &StretchResult) {
        self.weight += weight;
        self.run.add(weight, run);
        let mut all = weight;
        let mut none = weight;
        let mut any = 0.0;
        for k in 0..MAX_K {
            all = both(all, run.right);
            any += both(none, run.right);
            none *= run.wrong + run.stopped;
            self.pass_all[k] += all;
            self.pass_any[k] += any;
        }
    }

    /// The same sum, with runs that are right and free for the weight that it lacks of 1.
    #[inline]
    pub fn with_flawless_rest(mut self) -> Self {
        self.add(1.0 - self.weight, &StretchResult::NOTHING);
        self
    }

    /// Adds the mean of another sum, with this weight.
    fn add_mean(&mut self, weight: f64, other: &Self) {
        let scale = weight / other.weight;
        self.weight += weight;
        self.run.add(scale, &other.run);
        for k in 0..MAX_K {
            self.pass_all[k] += both(scale, other.pass_all[k]);
            self.pass_any[k] += both(scale, other.pass_any[k]);
        }
    }

    pub fn figures(&self, scenario: &Scenario, seconds_are_lower_bound: bool) -> Figures {
        let run = &self.run;
        let scale = self.weight.recip();
        // Rounding neither makes a likely outcome certain nor a certain one merely likely.
        let share = |sum: f64, others: f64| if others > 0.0 { (sum * scale).min(1f64.next_down()) } else { 1.0 };
        let failures = run.wrong + run.stopped;
        let outcomes =
            [share(run.right, failures), share(run.wrong, run.right + run.stopped), share(run.stopped, run.finished())];
        let pass_all = self.pass_all.map(|sum| share(sum, failures));
        let pass_any = self.pass_any.map(|sum| share(sum, failures));
        let mut mean = StretchResult::default();
        mean.add(scale, run);
        Figures::new(scenario, outcomes, &mean, pass_all, pass_any, seconds_are_lower_bound)
    }
}

impl CompiledScenario {
    pub fn solve(&self) -> Figures {
        self.solve_at_once().unwrap_or_else(|| finish(self.solve_in_steps()))
    }

    /// The figures, if all requests of a kind are equally hard. That takes one pass over each path, and no pause.
    pub fn solve_at_once(&self) -> Option<Figures> {
        if self.scenario.task.spread >= LEAST_SPREAD {
            return None;
        }
        let mut sum = WeightedSum::default();
        for path in self.paths_taken() {
            sum.add(path.share, &Solver::new(path).run(None));
        }
        Some(sum.figures(&self.scenario, self.seconds_are_lower_bound()))
    }

    /// The same as `solve`, with pauses if the scenario is a heavy one.
    pub async fn solve_in_steps(&self) -> Figures {
        let mut sum = WeightedSum::default();
        let mut meter = Meter::default();
        for path in self.paths_taken() {
            if self.scenario.task.spread < LEAST_SPREAD {
                sum.add(path.share, &Solver::new(path).run(None));
            } else {
                sum.add_mean(path.share, &path.sum_over_difficulties(&mut meter).await);
            }
            if self.has_branches() {
                meter.spend(path.effort_of_a_pass()).await;
            }
        }
        sum.figures(&self.scenario, self.seconds_are_lower_bound())
    }

    /// The effort of solving every path at one difficulty.
    pub fn effort_of_a_pass(&self) -> u64 {
        self.paths_taken().map(RunPath::effort_of_a_pass).sum()
    }

    fn seconds_are_lower_bound(&self) -> bool {
        self.paths_taken().any(RunPath::seconds_are_lower_bound)
    }
}

impl RunPath<'_> {
    /// The figures of requests of this kind alone.
    pub async fn solve(self) -> Figures {
        self.sum_over_difficulties(&mut Meter::default()).await.figures(self.scenario, self.seconds_are_lower_bound())
    }

    /// The effort of solving the path at one difficulty.
    pub(super) fn effort_of_a_pass(self) -> u64 {
        let voters = self.tree.guards.iter().map(|guard| guard.voters).max().unwrap_or(1);
        self.chain.links.len() as u64 + self.tree.stages.len() as u64 * u64::from(voters / 4)
    }

    async fn sum_over_difficulties(self, meter: &mut Meter) -> WeightedSum {
        let solver = Solver::new(self);
        let mut sum = WeightedSum::default();
        let Some(rule) = solver.rule() else {
            sum.add(1.0, &solver.run(None));
            return sum;
        };
        let for_seconds = if self.tree.has_fork() { SETTLED_SECONDS } else { SETTLED };
        let effort = self.effort_of_a_pass();
        let mut coarse = None;
        for level in 0..=FINEST_LEVEL {
            for node in rule.nodes(level) {
                sum.add(node.weight, &solver.run(Some(node.ln_z)));
                meter.spend(effort).await;
            }
            let figures = sum.figures(self.scenario, false);
            if coarse.is_some_and(|coarse| has_settled(&coarse, &figures, for_seconds)) {
                break;
            }
            coarse = Some(figures);
        }
        sum
    }
}

fn has_settled(coarse: &Figures, fine: &Figures, for_seconds: f64) -> bool {
    let near = |a: f64, b: f64, within: f64| (a - b).abs() <= within * b.abs().max(1.0);
    let smooth = |f: &Figures| {
        let last = MAX_K - 1;
        [f.success, f.silent, f.tokens, f.dollars, f.escalations, f.collab_cost, f.pass_all[last], f.pass_any[last]]
    };
    let smooth_have_settled = smooth(coarse).into_iter().zip(smooth(fine)).all(|(a, b)| near(a, b, SETTLED));
    smooth_have_settled && near(coarse.seconds, fine.seconds, for_seconds)
}
