//! How far to believe that a change is a gain.

use super::draws::ParameterSpace;
use super::inputs::Input;
use super::next::{NextMeasurement, Swing, most_worth_measuring, swings, tie};
use super::overrides::RangeOverrides;
use super::{FEWEST_DRAWS, interval};
use crate::base::work::{Meter, Work};
use crate::engine::{Figure, Figures};
use crate::scenario::{Key, Scenario};

/// The figures that get an interval.
const FIGURES: [Figure; 6] =
    [Figure::Success, Figure::Silent, Figure::Dollars, Figure::Seconds, Figure::PaperScore, Figure::Score];
pub(super) const MOST_DRAWS: u64 = 1000;
/// The effort of all draws together: about a second of one core.
const MOST_EFFORT: u64 = 30_000_000;
/// A gain rests on a key whose range moves it by this share of its size, or of the largest such move.
const LEAST_SHARE: f64 = 0.01;
/// Smaller moves than this are the solver's error.
const LEAST_MOVE: f64 = 1e-5;

/// What one design may come to. Each interval holds 95% of the draws, and the point figure.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub intervals: Vec<(Figure, [f64; 2])>,
    /// The interval of its gain over the base in the same draw, in the figure that ranks.
    pub gain: [f64; 2],
    /// The same in success.
    pub success_gain: [f64; 2],
    /// The teaching and calibrated values that its gain depends on, largest effect first.
    pub rests_on: Vec<Key>,
}

impl Forecast {
    pub fn interval(&self, figure: Figure) -> Option<[f64; 2]> {
        self.intervals.iter().find(|(own, _)| *own == figure).map(|(_, bounds)| *bounds)
    }
}

#[derive(Clone, Debug)]
pub struct Confidence {
    pub by: Figure,
    pub draws: u32,
    pub drawn: Vec<Input>,
    /// Whether the measured design's success was held to what was observed.
    pub is_anchored: bool,
    pub base: Forecast,
    /// In the order of the candidates.
    pub candidates: Vec<Forecast>,
    /// Nothing if no one input changes the choice. Its design 0 is the base, and the candidates follow.
    pub next: Option<NextMeasurement>,
    /// The best design and its nearest challenger. Where there is nothing to measure next, either will do.
    pub tie: Option<[usize; 2]>,
}

/// Draws every input that acts, and solves the base and each candidate in each of those draws.
///
/// The choice is among the base and the first `choices` candidates. Any others are only for show, as are moves that
/// need something which the user lacks.
pub async fn trust(
    base: &Scenario,
    candidates: &[Scenario],
    choices: usize,
    by: Figure,
    seed: u64,
    work: &Work,
) -> Confidence {
    let scenarios: Vec<&Scenario> = std::iter::once(base).chain(candidates).collect();
    let space = ParameterSpace::of(&scenarios, &RangeOverrides::default(), work).await;
    let draws = (MOST_EFFORT / space.effort()).clamp(FEWEST_DRAWS, MOST_DRAWS) as usize;
    let drawn = space.sample(0..draws, seed, work).await;
    let swings = swings(&space, work).await;
    let points = space.points();

    let mut meter = Meter::default();
    let mut forecasts = Vec::new();
    for design in 0..scenarios.len() {
        let mut intervals = Vec::new();
        for figure in FIGURES {
            let values = drawn.iter().map(|parameters| figure.of(&parameters[design])).collect();
            intervals.push((figure, interval(values, figure.of(&points[design]), &mut meter).await));
        }
        let gain_in = |figure: Figure, solved: &[Figures]| figure.merit(&solved[design]) - figure.merit(&solved[0]);
        let gains = |figure: Figure| drawn.iter().map(|solved| gain_in(figure, solved)).collect();
        let gain = interval(gains(by), gain_in(by, &points), &mut meter).await;
        let success_gain = interval(gains(Figure::Success), gain_in(Figure::Success, &points), &mut meter).await;
        let rests_on = rests_on(&space, &swings, |solved| gain_in(by, solved));
        forecasts.push(Forecast { intervals, gain, success_gain, rests_on });
    }
    Confidence {
        by,
        draws: draws as u32,
        drawn: space.drawn_inputs(),
        is_anchored: space.is_anchored(),
        base: forecasts.remove(0),
        candidates: forecasts,
        next: most_worth_measuring(&space, &swings, choices.saturating_add(1), by).await,
        tie: tie(&space, &swings, choices.saturating_add(1), by),
    }
}

fn rests_on(space: &ParameterSpace, swings: &[Swing], gain_in: impl Fn(&[Figures]) -> f64) -> Vec<Key> {
    let gain = gain_in(&space.points());
    let mut moves = Vec::new();
    for swing in swings {
        let input = &space.inputs[swing.input].input;
        let [low, high] = [gain_in(&swing.ends[0]), gain_in(&swing.ends[1])];
        if input.is_assumed {
            moves.push((input.key, low.max(high).max(gain) - low.min(high).min(gain)));
        }
    }
    moves.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let largest = moves.first().map_or(0.0, |(_, size)| *size);
    let least = (LEAST_SHARE * largest.max(gain.abs())).max(LEAST_MOVE);
    let mut keys = Vec::new();
    for (key, size) in moves {
        if size >= least && !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}
