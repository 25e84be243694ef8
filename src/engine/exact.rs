//! The exact figures: the mean of a run's result over difficulties and over branches.

use super::chance::{StretchResult, both};
use super::compiled::{CompiledScenario, RunPath};
use super::cost_floor::BestCase;
use super::difficulty::DifficultyRule;
use super::figures::{Figures, MAX_K};
use super::solver::Solver;
use crate::base::work::{Meter, Task, finish};
use crate::scenario::Scenario;

/// The step of the trapezoid rule is halved until no figure moves by more than a tolerance, relative above 1.
/// The error that is left is about the square of that last move.
pub(super) const TOLERANCE: f64 = 1e-7;
/// For one random draw of many, whose quantiles are far less precise than this.
pub(super) const DRAW_TOLERANCE: f64 = 1e-4;
/// A fork's seconds have a kink in z, so they converge slowly, and are held to this.
const FORK_TOLERANCE: f64 = 1e-5;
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

    /// The same sum with a weight of 1. Of the runs that it lacks, `in_case` are as `case` says, and the others are
    /// right and free. Those that fail count as neither silent nor stopped, since they may be either.
    #[inline]
    pub fn with_rest(mut self, in_case: f64, case: BestCase) -> Self {
        let rest = 1.0 - self.weight;
        let failing = in_case * (1.0 - case.success);
        self.weight = 1.0;
        self.run.right += rest - failing;
        self.run.usage.dollars += in_case * case.dollars;
        for k in 0..MAX_K {
            // No pass^k is above success.
            self.pass_all[k] += rest - failing;
            self.pass_any[k] += rest;
        }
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

/// The mean run of some paths, each weighted by its share of the requests.
#[derive(Clone, Copy)]
pub(super) struct MeanRun {
    tolerance: f64,
    sum: WeightedSum,
    seconds_are_lower_bound: bool,
}

impl MeanRun {
    pub fn new(tolerance: f64) -> Self {
        Self { tolerance, sum: WeightedSum::default(), seconds_are_lower_bound: false }
    }

    pub async fn add_path(&mut self, path: RunPath<'_>, meter: &mut Meter) {
        self.seconds_are_lower_bound |= path.seconds_are_lower_bound();
        let solver = Solver::new(path);
        match solver.rule() {
            Some(rule) => {
                let sum = sum_over_difficulties(&solver, &rule, self.tolerance, meter).await;
                self.sum.add_mean(path.share, &sum);
            }
            None => {
                self.sum.add(path.share, &solver.run(None));
                meter.spend(path.effort_of_a_pass()).await;
            }
        }
    }

    pub fn add_mean(&mut self, share: f64, other: &Self) {
        self.seconds_are_lower_bound |= other.seconds_are_lower_bound;
        self.sum.add_mean(share, &other.sum);
    }

    pub fn figures(&self, scenario: &Scenario) -> Figures {
        self.sum.figures(scenario, self.seconds_are_lower_bound)
    }
}

impl CompiledScenario {
    pub fn solve(&self) -> Figures {
        finish(self.solve_in_steps())
    }

    pub async fn solve_in_steps(&self) -> Figures {
        let mut mean = MeanRun::new(TOLERANCE);
        let mut meter = Meter::default();
        for path in self.distinct_paths() {
            mean.add_path(path, &mut meter).await;
        }
        mean.figures(&self.scenario)
    }

    /// The effort of solving every path at one difficulty.
    pub fn effort_of_a_pass(&self) -> u64 {
        self.distinct_paths().map(RunPath::effort_of_a_pass).sum()
    }
}

impl RunPath<'_> {
    /// The figures of requests of this kind alone.
    pub async fn solve(self) -> Figures {
        let mut mean = MeanRun::new(TOLERANCE);
        mean.add_path(Self { share: 1.0, ..self }, &mut Meter::default()).await;
        mean.figures(self.scenario)
    }

    /// The effort of solving the path at one difficulty.
    pub(super) fn effort_of_a_pass(self) -> u64 {
        let voters = self.tree.guards.iter().map(|guard| guard.voters).max().unwrap_or(1);
        self.chain.links.len() as u64
            + self.tree.stages.len() as u64 * u64::from(voters / 4)
            + self.tree.counting_effort
    }
}

fn sum_over_difficulties<'a>(
    solver: &'a Solver,
    rule: &'a DifficultyRule,
    tolerance: f64,
    meter: &'a mut Meter,
) -> Task<'a, WeightedSum> {
    Box::pin(async move {
        let path = solver.path;
        let for_seconds = if path.tree.has_fork() { FORK_TOLERANCE } else { tolerance };
        let effort = path.effort_of_a_pass();
        let mut sum = WeightedSum::default();
        let mut coarse = None;
        for level in 0..=FINEST_LEVEL {
            for node in rule.nodes(level) {
                sum.add(node.weight, &solver.run(Some(node.z)));
                meter.spend(effort).await;
            }
            let figures = sum.figures(path.scenario, false);
            if coarse.is_some_and(|coarse| has_converged(&coarse, &figures, tolerance, for_seconds)) {
                break;
            }
            coarse = Some(figures);
        }
        sum
    })
}

fn has_converged(coarse: &Figures, fine: &Figures, tolerance: f64, for_seconds: f64) -> bool {
    let near = |a: f64, b: f64, within: f64| (a - b).abs() <= within * b.abs().max(1.0);
    let smooth = |f: &Figures| {
        let last = MAX_K - 1;
        [f.success, f.silent, f.tokens, f.dollars, f.escalations, f.collab_cost, f.pass_all[last], f.pass_any[last]]
    };
    let smooth_have_converged = smooth(coarse).into_iter().zip(smooth(fine)).all(|(a, b)| near(a, b, tolerance));
    smooth_have_converged && near(coarse.seconds, fine.seconds, for_seconds)
}
