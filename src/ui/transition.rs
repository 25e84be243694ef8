//! The shape of the compounding curve, and how it moves from one design to the next.

use std::time::Duration;

use crate::engine::Point;

const DURATION: Duration = Duration::from_millis(200);
/// A shape is kept at this many even intervals, so that curves of different lengths can be mixed.
const INTERVALS: usize = 720;
/// The shares at which a zoomed axis may start. Half way from each to 100% is a round number too.
const FLOORS: [f64; 10] = [0.998, 0.99, 0.98, 0.96, 0.9, 0.8, 0.7, 0.6, 0.4, 0.2];

/// The edges of the picture's bands at one place, as shares of all requests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandEdges {
    pub right: f64,
    /// The requests that are right or silently wrong. The rest have stopped.
    pub unstopped: f64,
}

impl BandEdges {
    fn of(point: &Point) -> Self {
        Self { right: point.right, unstopped: point.right + point.silent }
    }

    fn towards(self, other: Self, share: f64) -> Self {
        Self { right: mix(self.right, other.right, share), unstopped: mix(self.unstopped, other.unstopped, share) }
    }
}

fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// The edges this far along a list, from 0 at its first item to 1 at its last.
fn between<T>(list: &[T], along: f64, edges: impl Fn(&T) -> BandEdges) -> BandEdges {
    let last = list.len() - 1;
    let place = along.clamp(0.0, 1.0) * last as f64;
    let before = place as usize;
    edges(&list[before]).towards(edges(&list[last.min(before + 1)]), place.fract())
}

/// A curve as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveShape {
    edges: Vec<BandEdges>,
    /// The share at the bottom of the axis. It is 0 unless the picture is zoomed.
    pub floor: f64,
}

impl CurveShape {
    pub fn of(curve: &[Point], floor: f64) -> Self {
        let sample = |place: usize| between(curve, place as f64 / INTERVALS as f64, BandEdges::of);
        Self { edges: (0..=INTERVALS).map(sample).collect(), floor }
    }

    /// The highest round floor that leaves some of the right requests in sight all along these curves.
    pub fn zoomed_floor<'a>(points: impl Iterator<Item = &'a Point>) -> f64 {
        let lowest = points.map(|point| point.right).fold(1.0, f64::min);
        FLOORS.into_iter().find(|floor| lowest >= mix(*floor, 1.0, 0.05)).unwrap_or(0.0)
    }

    /// The edges this far along, from 0 at the start to 1 after the last step.
    pub fn at(&self, along: f64) -> BandEdges {
        between(&self.edges, along, |edges| *edges)
    }

    fn towards(&self, other: &Self, share: f64) -> Self {
        let edges = self.edges.iter().zip(&other.edges).map(|(own, theirs)| own.towards(*theirs, share));
        Self { edges: edges.collect(), floor: mix(self.floor, other.floor, share) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct CurveTransition {
    /// Where the curve comes from, while it is on its way.
    from: Option<CurveShape>,
    /// Where it comes to rest. There is no such shape while the curve is out of sight.
    to: Option<CurveShape>,
    elapsed: Duration,
}

impl CurveTransition {
    pub fn is_moving(&self) -> bool {
        self.from.is_some()
    }

    /// Starts moving to a shape from wherever the curve now is. A curve that was hidden jumps to it.
    pub fn move_to(&mut self, shape: Option<CurveShape>) {
        if shape != self.to {
            self.from = self.shape().filter(|_| shape.is_some());
            self.to = shape;
            self.elapsed = Duration::ZERO;
        }
    }

    pub fn tick(&mut self, time: Duration) {
        self.elapsed = self.elapsed.saturating_add(time);
        if self.elapsed >= DURATION {
            self.finish();
        }
    }

    pub fn finish(&mut self) {
        self.from = None;
    }

    /// The shape at this moment. It starts fast and slows down, so that a key is answered at once.
    pub fn shape(&self) -> Option<CurveShape> {
        let to = self.to.as_ref()?;
        let Some(from) = &self.from else { return Some(to.clone()) };
        let time_left = 1.0 - self.elapsed.div_duration_f64(DURATION);
        Some(from.towards(to, 1.0 - time_left * time_left))
    }
}
