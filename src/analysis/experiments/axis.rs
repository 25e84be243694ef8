//! Where a move's pairs fall on an axis of points that is some cells wide.

use super::results::extent;
use super::{StudyResult, TaskKind, TestedMove};
use crate::base::stats::central_interval;
use crate::base::text::width;

/// The axis holds this middle share of each row's pairs, so that a few outliers do not squeeze all the others.
const SHARE_HELD: f64 = 0.8;
/// It reaches at least this many points on each side of zero.
const LEAST_REACH: f64 = 5.0;
const LABEL_STEPS: [u32; 6] = [5, 10, 20, 25, 50, 100];
const LEAST_CELLS_BETWEEN_LABELS: f64 = 6.0;

/// What one cell of a row shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Empty,
    Zero,
    /// One pair or more.
    Pair,
    /// The study's result.
    Median,
    /// Pairs beyond the left end.
    Below,
    /// Pairs beyond the right end.
    Above,
    Prediction,
}

#[derive(Clone, Copy, Debug)]
pub struct PointsAxis {
    cells: usize,
    zero: usize,
    cells_per_point: f64,
}

impl PointsAxis {
    /// An axis for every study of the move, and for the board's prediction.
    pub fn new(tested: TestedMove, predicted: Option<f64>, cells: usize) -> Self {
        let held = |row: StudyResult| {
            let mut changes: Vec<f64> = row.pairs.iter().map(|pair| pair.points()).collect();
            central_interval(&mut changes, SHARE_HELD)
        };
        let rows = TaskKind::ALL.into_iter().flat_map(|kind| tested.results().rows(kind));
        let ends = rows.filter_map(held).flatten().chain(predicted).chain([-LEAST_REACH, LEAST_REACH]);
        let [low, high] = extent(ends).unwrap_or([-LEAST_REACH, LEAST_REACH]);
        // The cell at each end is kept for the pairs beyond it.
        let cells_per_point = cells.saturating_sub(3) as f64 / (high - low);
        let zero = (1 + (-low * cells_per_point).round() as usize).min(cells.saturating_sub(1));
        Self { cells, zero, cells_per_point }
    }

    /// The cell, which may lie beyond either end. Only no change falls on zero, so a dot's side is always its sign.
    fn unbounded_column(&self, points: f64) -> i64 {
        let distance = if points == 0.0 { 0.0 } else { (points.abs() * self.cells_per_point).round().max(1.0) };
        self.zero as i64 + distance.copysign(points) as i64
    }

    /// The cell for a change, or the nearest end.
    pub fn column(&self, points: f64) -> usize {
        self.unbounded_column(points).clamp(0, self.cells.saturating_sub(1) as i64) as usize
    }

    /// A row with nothing on it but zero.
    pub fn empty_marks(&self) -> Vec<Mark> {
        (0..self.cells).map(|cell| if cell == self.zero { Mark::Zero } else { Mark::Empty }).collect()
    }

    pub fn marks(&self, row: &StudyResult) -> Vec<Mark> {
        let mut marks = self.empty_marks();
        for points in row.pairs.iter().map(|pair| pair.points()) {
            let Some(mark) = marks.get_mut(self.column(points)) else { continue };
            *mark = match self.unbounded_column(points) {
                ..0 => Mark::Below,
                column if column >= self.cells as i64 => Mark::Above,
                _ => Mark::Pair,
            };
        }
        self.with_mark(marks, row.points, Mark::Median)
    }

    pub fn prediction_marks(&self, points: f64) -> Vec<Mark> {
        // A prediction that reads as "0" is drawn there.
        let shown = if points.abs() < 0.05 { 0.0 } else { points };
        self.with_mark(self.empty_marks(), shown, Mark::Prediction)
    }

    fn with_mark(&self, mut marks: Vec<Mark>, points: f64, mark: Mark) -> Vec<Mark> {
        if let Some(cell) = marks.get_mut(self.column(points)) {
            *cell = mark;
        }
        marks
    }

    /// Round numbers of points, each centred on its cell, in a line as wide as the axis.
    pub fn labels(&self) -> String {
        let has_room = |step: &u32| f64::from(*step) * self.cells_per_point >= LEAST_CELLS_BETWEEN_LABELS;
        let step = LABEL_STEPS.into_iter().find(has_room);
        let is_labelled = |points: &i32| step.map_or(*points == 0, |step| points.unsigned_abs().is_multiple_of(step));
        let mut line = String::new();
        for points in (-100..=100).filter(is_labelled) {
            let label = if points == 0 { "0".into() } else { format!("{points:+}").replace('-', "−") };
            let start = self.unbounded_column(points.into()) - width(&label) as i64 / 2;
            if let Some(start) = usize::try_from(start).ok().filter(|start| start + width(&label) <= self.cells) {
                line = format!("{line:start$}{label}");
            }
        }
        format!("{line:cells$}", cells = self.cells)
    }
}
