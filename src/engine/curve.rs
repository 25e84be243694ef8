//! The compounding curve: where runs stand at the start and after each step.

use super::bound::Bounder;
use super::chance::{InSeries, StretchResult};
use super::compiled::{CompiledScenario, RunPath};
use super::difficulty::Difficulty;
use super::figures::Figures;
use super::link::Role;
use super::solver::Solver;
use super::tree::{Node, Shape, Stage};
use crate::base::work::Meter;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub right: f64,
    pub silent: f64,
    pub stopped: f64,
    /// Spent so far.
    pub dollars: f64,
}

impl Point {
    const START: Self = Self { right: 1.0, silent: 0.0, stopped: 0.0, dollars: 0.0 };

    fn at_end(figures: &Figures) -> Self {
        Self { right: figures.success, silent: figures.silent, stopped: figures.stopped, dollars: figures.dollars }
    }

    /// Where runs stand after a further stretch. `payers` is the share of runs that pay for it.
    fn then(self, next: &StretchResult, payers: f64) -> Self {
        Self {
            right: self.right * next.right,
            silent: self.silent * next.finished() + self.right * next.wrong,
            stopped: self.stopped + (self.right + self.silent) * next.stopped,
            dollars: self.dollars + payers * next.usage.dollars,
        }
    }

    fn add(&mut self, weight: f64, other: Self) {
        self.right += weight * other.right;
        self.silent += weight * other.silent;
        self.stopped += weight * other.stopped;
        self.dollars += weight * other.dollars;
    }
}

/// The curve of all requests, with one point more than the task has steps. The last point is `figures`.
///
/// A request stays where it is while a step of another branch goes by.
pub async fn curve(compiled: &CompiledScenario, figures: &Figures) -> Vec<Point> {
    if !compiled.has_branches() {
        return compiled.path(0).curve(figures).await;
    }
    let steps = &compiled.scenario.task.steps;
    let mut mean = vec![Point::default(); steps.total() as usize + 1];
    for path in compiled.paths_taken() {
        let mut own = path.curve_before_whole_run().await.into_iter();
        let mut now = own.next().unwrap_or(Point::START);
        let is_taken = (0..steps.entries()).flat_map(|entry| {
            let times = steps.list().get(entry).map_or(1, |step| step.times());
            std::iter::repeat_n(path.takes(entry), times as usize)
        });
        for (mean, is_taken) in mean[1..].iter_mut().zip(is_taken) {
            if is_taken {
                now = own.next().unwrap_or(now);
            }
            mean.add(path.share, now);
        }
    }
    with_ends(mean, figures)
}

fn with_ends(mut points: Vec<Point>, figures: &Figures) -> Vec<Point> {
    points[0] = Point::START;
    points.pop();
    points.push(Point::at_end(figures));
    points
}

impl RunPath<'_> {
    /// The curve of requests of this kind, with one point more than the path has steps. The last point is `figures`,
    /// which are the path's own. A merge counts with the step before it.
    pub async fn curve(self, figures: &Figures) -> Vec<Point> {
        with_ends(self.curve_before_whole_run().await, figures)
    }

    async fn curve_before_whole_run(self) -> Vec<Point> {
        let solver = Solver::new(self);
        // A fork with many spare lanes turns from right to wrong over a narrow range of difficulty.
        let level = if self.tree.has_spare_lanes() { Bounder::level_for(self.scenario).clamp(1, 4) } else { 1 };
        let difficulties: Vec<(Option<Difficulty>, f64)> = match solver.rule() {
            Some(rule) => {
                (0..=level).flat_map(|level| rule.nodes(level)).map(|node| (Some(node.z), node.weight)).collect()
            }
            None => vec![(None, 1.0)],
        };
        let total_weight: f64 = difficulties.iter().map(|(_, weight)| weight).sum();
        let mut mean = vec![Point::default(); self.chain.steps as usize + 1];
        let mut meter = Meter::default();
        for (difficulty, weight) in difficulties {
            meter.spend(u64::from(self.chain.steps) + self.effort_of_a_pass()).await;
            let mut points = Vec::with_capacity(mean.len());
            points.push(Point::START);
            let mut builder = CurveBuilder { path: self, solver: &solver, difficulty, points, is_step_open: false };
            builder.follow(self.tree.root(), 1.0);
            for (mean, point) in mean.iter_mut().zip(builder.points) {
                mean.add(weight / total_weight, point);
            }
        }
        mean
    }
}

/// The curve at one difficulty, as far as it has been traced.
struct CurveBuilder<'a> {
    path: RunPath<'a>,
    solver: &'a Solver<'a>,
    difficulty: Option<Difficulty>,
    points: Vec<Point>,
    /// Whether the last point is that of a step that is still to come.
    is_step_open: bool,
}

impl CurveBuilder<'_> {
    fn now(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    fn replace_last(&mut self, point: Point) {
        self.points.pop();
        self.points.push(point);
    }

    /// Traces a node that this share of runs pays for, and returns the share that pays for what follows it.
    fn follow(&mut self, node: Node, payers: f64) -> f64 {
        match node.shape() {
            Shape::Sequence => node.children().fold(payers, |payers, child| self.follow(child, payers)),
            Shape::Fork { spare: 1.. } => self.follow_spare_lanes(node, payers),
            Shape::Fork { .. } => {
                // Lanes are taken in order, but each goes on paying though another has stopped.
                let mut going_on = payers;
                for lane in node.children() {
                    let finishing = self.follow(lane, payers);
                    going_on *= if payers > 0.0 { finishing / payers } else { 0.0 };
                }
                going_on
            }
            Shape::Stage(stage) => self.follow_stage(node, stage, payers),
            Shape::Links(links) => {
                let link = &self.path.chain.links[links.link];
                let result = link.result(self.solver.link(links.link, self.difficulty));
                (0..links.count).fold(payers, |payers, _| {
                    self.follow_link(link.role, &result, payers);
                    payers * link.finishes
                })
            }
        }
    }

    /// No one lane decides such a fork, so the shares stay level until its end. Its lanes are paid for in order.
    fn follow_spare_lanes(&mut self, fork: Node, payers: f64) -> f64 {
        let before = self.now();
        let first_point = self.points.len();
        for lane in fork.children() {
            self.follow(lane, payers);
        }
        for point in &mut self.points[first_point..] {
            *point = Point { dollars: point.dollars, ..before };
        }
        let stages = &self.path.tree.stages;
        let result = fork.over_stages(&|stage| self.solver.stage(stage, self.difficulty).times(stages[stage].repeat));
        self.replace_last(before.then(&result, payers));
        payers * result.finished()
    }

    /// Inside a stage, the curve follows the first attempt of one copy. At its end, it takes the stage's result.
    fn follow_stage(&mut self, node: Node, stage: usize, mut payers: f64) -> f64 {
        let result = self.solver.stage(stage, self.difficulty);
        let Stage { steps, repeat, .. } = self.path.tree.stages[stage];
        // Such a stage has no point inside it, and there may be thousands in a row.
        let is_one_step = steps == 1 && repeat > 1;
        for _ in 0..repeat {
            let before = self.now();
            if is_one_step {
                self.points.push(before);
            } else {
                node.children().fold(payers, |payers, child| self.follow(child, payers));
            }
            self.replace_last(before.then(&result, payers));
            payers *= result.finished();
        }
        payers
    }

    fn follow_link(&mut self, role: Role, result: &StretchResult, payers: f64) {
        let mut after = self.now().then(result, payers);
        // Subnormal numbers are slow, and far below anything that is drawn.
        if after.right < 1e-200 {
            after.right = 0.0;
        }
        match role {
            // A link that leads into a step opens that step's point.
            Role::Route | Role::Handoff | Role::Brief => {
                self.points.push(after);
                self.is_step_open = true;
            }
            Role::Step if !std::mem::take(&mut self.is_step_open) => self.points.push(after),
            Role::Step | Role::Report | Role::Merge => self.replace_last(after),
        }
    }
}
