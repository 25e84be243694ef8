//! Figures along one key, or over a grid of two, for a design and its rivals.

pub mod axis;
pub mod report;

use std::ops::Range;

use super::compare::{Design, winner};
use super::{MOST_EFFORT, evaluate_metered, evaluation_effort};
use crate::base::text::grouped;
use crate::base::work::{Meter, SHORT_STEP, Work};
use crate::base::{Error, Result};
use crate::engine::{Figure, Figures, effort};
use crate::scenario::{Scenario, Value};
use axis::Axis;

const MOST_POINTS: usize = 110_000;
/// No more points than this are solved before their figures are handed on.
const LARGEST_BATCH: u64 = 512;

/// A point is one value of each axis. A line is one design: the own design is line 0, and the rivals follow.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// One or two. The last varies fastest.
    pub axes: Vec<Axis>,
    pub own: Design,
    pub rivals: Vec<Design>,
    /// The effort of solving every line at the heaviest point.
    point_effort: u64,
    kept: Kept,
}

/// What a sweep holds of each line at each point, point after point.
#[derive(Clone, Debug)]
enum Kept {
    AllFigures(Vec<Figures>),
    OneFigure(Figure, Vec<f64>),
}

impl Sweep {
    /// Solves every point, and keeps all the figures.
    pub async fn run(axes: Vec<Axis>, own: Design, rivals: Vec<Design>, work: &Work) -> Result<Self> {
        let mut sweep = Self::unsolved(axes, own, rivals).await?;
        sweep.solve(None, work).await?;
        Ok(sweep)
    }

    /// A sweep with no figures yet, for `solve` or `solve_batch`. If any point would fail, it fails now.
    pub async fn unsolved(axes: Vec<Axis>, own: Design, rivals: Vec<Design>) -> Result<Self> {
        if matches!(&axes[..], [a, b] if a.key == b.key) {
            return Err(Error::new(format!("{} is varied twice", axes[0].name)).help("vary two different keys"));
        }
        let mut sweep = Self { axes, own, rivals, point_effort: 0, kept: Kept::AllFigures(Vec::new()) };
        sweep.check_size()?;
        // A scenario refuses only values that are too large or too small, so the corners speak for every point.
        let mut meter = Meter::default();
        for corner in sweep.corners() {
            let mut corner_effort = 0;
            for design in sweep.lines() {
                let effort = evaluation_effort(&sweep.at(design, corner)?);
                corner_effort += effort;
                meter.spend(effort).await;
            }
            sweep.point_effort = sweep.point_effort.max(corner_effort);
        }
        Ok(sweep)
    }

    fn check_size(&self) -> Result<()> {
        let points = self.points();
        let effort_at = |point| self.at(&self.own, point).map_or(0, |scenario| effort(&scenario));
        let point_effort = self.line_count() as u64 * effort_at(0).max(effort_at(points - 1));
        if points > MOST_POINTS || points as f64 * point_effort as f64 > MOST_EFFORT / 4.0 {
            return Err(Error::new(format!("a sweep of {} points is too large for this task", grouped(points as u64)))
                .help("take larger steps, or narrower ranges"));
        }
        Ok(())
    }

    /// The points at which each axis has its least or its greatest value.
    fn corners(&self) -> Vec<usize> {
        let mut corners = vec![0];
        for axis in &self.axes {
            let count = axis.values.len();
            let size = |place: &usize| axis.values[*place].number().unwrap_or(0.0);
            let least = (0..count).min_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
            let greatest = (0..count).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
            corners = corners.into_iter().flat_map(|point| [point * count + least, point * count + greatest]).collect();
        }
        corners
    }

    /// Solves every point. With `only`, it keeps that one figure, which is enough for `level` and `winner`.
    pub async fn solve(&mut self, only: Option<Figure>, work: &Work) -> Result<()> {
        let size = self.points() * self.line_count();
        let mut kept = match only {
            Some(figure) => Kept::OneFigure(figure, Vec::with_capacity(size)),
            None => Kept::AllFigures(Vec::with_capacity(size)),
        };
        for batch in self.batches(work) {
            let solved = self.solve_batch(batch, work).await?.into_iter().flatten();
            match &mut kept {
                Kept::AllFigures(all) => all.extend(solved),
                Kept::OneFigure(figure, levels) => levels.extend(solved.map(|figures| figure.of(&figures))),
            }
        }
        self.kept = kept;
        Ok(())
    }

    /// All the points, in batches that are small enough to hold and large enough to keep every thread busy.
    pub fn batches(&self, work: &Work) -> impl Iterator<Item = Range<usize>> + use<> {
        let points = self.points();
        let per_thread = (100 * SHORT_STEP / self.point_effort.max(1)).max(8);
        let size = (per_thread * work.threads() as u64).min(LARGEST_BATCH) as usize;
        (0..points).step_by(size).map(move |first| first..(first + size).min(points))
    }

    /// The figures of every line, for each of these points. The sweep keeps none of them.
    pub async fn solve_batch(&self, points: Range<usize>, work: &Work) -> Result<Vec<Vec<Figures>>> {
        let solved = work.map(points.len(), self.point_effort, |place| self.solve_point(points.start + place)).await;
        solved.into_iter().collect()
    }

    async fn solve_point(&self, point: usize) -> Result<Vec<Figures>> {
        let mut meter = Meter::default();
        let mut figures = Vec::with_capacity(self.line_count());
        for design in self.lines() {
            figures.push(evaluate_metered(self.at(design, point)?, &mut meter).await);
        }
        Ok(figures)
    }

    fn lines(&self) -> impl Iterator<Item = &Design> {
        std::iter::once(&self.own).chain(&self.rivals)
    }

    fn line_count(&self) -> usize {
        self.rivals.len() + 1
    }

    pub fn points(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// Each axis with its value at a point.
    pub fn values(&self, point: usize) -> impl Iterator<Item = (&Axis, &Value)> {
        let mut stride = self.points();
        self.axes.iter().map(move |axis| {
            stride /= axis.values.len();
            (axis, &axis.values[point / stride % axis.values.len()])
        })
    }

    /// A design's scenario at a point.
    pub fn at(&self, design: &Design, point: usize) -> Result<Scenario> {
        let mut scenario = design.scenario.clone();
        for (axis, value) in self.values(point) {
            axis.key.set(&mut scenario, value.clone())?;
        }
        Ok(scenario)
    }

    /// The figures of every line at a point. The sweep must have kept them all.
    fn figures(&self, point: usize) -> &[Figures] {
        match &self.kept {
            Kept::AllFigures(all) => &all[point * self.line_count()..][..self.line_count()],
            Kept::OneFigure(figure, _) => unreachable!("this sweep kept only {}", figure.name()),
        }
    }

    pub fn own_figures(&self, point: usize) -> &Figures {
        &self.figures(point)[0]
    }

    pub fn rival_figures(&self, point: usize) -> &[Figures] {
        &self.figures(point)[1..]
    }

    /// One figure of one line at a point.
    pub fn level(&self, figure: Figure, point: usize, line: usize) -> f64 {
        match &self.kept {
            Kept::OneFigure(kept, levels) if *kept == figure => levels[point * self.line_count() + line],
            _ => figure.of(&self.figures(point)[line]),
        }
    }

    /// The place of the best rival at a point.
    pub fn winner(&self, point: usize, by: Figure) -> usize {
        let sign = if by.more_is_better() { 1.0 } else { -1.0 };
        winner((1..self.line_count()).map(|line| sign * self.level(by, point, line)))
    }
}
