//! How far to believe that a change is a gain.

use super::draws::Worlds;
use super::inputs::Input;
use super::next::{Measurement, Swing, most_worth_measuring, swings, tie};
use super::overrides::Doubt;
use super::{FEWEST_DRAWS, interval};
use crate::base::work::{Meter, Work};
use crate::engine::{Figure, Figures};
use crate::scenario::{Key, Scenario};

/// The figures that get an interval.
const FIGURES: [Figure; 6] =
    [Figure::Success, Figure::Silent, Figure::Dollars, Figure::Seconds, Figure::PaperScore, Figure::Score];
const MOST_DRAWS: u64 = 1000;
/// The effort of all draws together: about a second of one core.
const MOST_EFFORT: u64 = 30_000_000;
/// A gain rests on a key whose range moves it by this share of its size, or of the largest such move.
const LEAST_SHARE: f64 = 0.01;
/// Smaller moves than this are the solver's error.
const LEAST_MOVE: f64 = 1e-5;

/// What one design may come to. Each interval holds 95% of the draws, and the point figure.
#[derive(Clone, Debug)]
pub struct Outlook {
    pub intervals: Vec<(Figure, [f64; 2])>,
    /// The interval of its gain over the base in the same world, in the figure that ranks.
    pub gain: [f64; 2],
    /// The teaching and calibrated values that its gain depends on, largest effect first.
    pub rests_on: Vec<Key>,
}

impl Outlook {
    pub fn interval(&self, figure: Figure) -> Option<[f64; 2]> {
        self.intervals.iter().find(|(own, _)| *own == figure).map(|(_, bounds)| *bounds)
    }
}

#[derive(Clone, Debug)]
pub struct Trust {
    pub by: Figure,
    pub draws: u32,
    pub drawn: Vec<Input>,
    /// Whether the measured design's success was held to what was observed.
    pub is_anchored: bool,
    pub base: Outlook,
    /// In the order of the candidates.
    pub candidates: Vec<Outlook>,
    /// Nothing if no one input changes the choice. Its design 0 is the base, and the candidates follow.
    pub next: Option<Measurement>,
    /// The best design and its nearest challenger. Where there is nothing to measure next, either will do.
    pub tie: Option<[usize; 2]>,
}

/// Draws every input that acts, and solves the base and each candidate in each of those worlds.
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
) -> Trust {
    let scenarios: Vec<&Scenario> = std::iter::once(base).chain(candidates).collect();
    let worlds = Worlds::of(&scenarios, &Doubt::default(), work).await;
    let draws = (MOST_EFFORT / worlds.effort()).clamp(FEWEST_DRAWS, MOST_DRAWS) as usize;
    let drawn = work.map(draws, worlds.effort(), |draw| worlds.solve(worlds.drawn(seed, draw))).await;
    let swings = swings(&worlds, work).await;
    let points = worlds.points();

    let mut meter = Meter::default();
    let mut outlooks = Vec::new();
    for design in 0..scenarios.len() {
        let mut intervals = Vec::new();
        for figure in FIGURES {
            let values = drawn.iter().map(|world| figure.of(&world[design])).collect();
            intervals.push((figure, interval(values, figure.of(&points[design]), &mut meter).await));
        }
        let gain_in = |world: &[Figures]| by.merit(&world[design]) - by.merit(&world[0]);
        let gains = drawn.iter().map(|world| gain_in(world)).collect();
        let gain = interval(gains, gain_in(&points), &mut meter).await;
        outlooks.push(Outlook { intervals, gain, rests_on: rests_on(&worlds, &swings, gain_in) });
    }
    Trust {
        by,
        draws: draws as u32,
        drawn: worlds.drawn_inputs(),
        is_anchored: worlds.is_anchored(),
        base: outlooks.remove(0),
        candidates: outlooks,
        next: most_worth_measuring(&worlds, &swings, choices.saturating_add(1), by).await,
        tie: tie(&worlds, &swings, choices.saturating_add(1), by),
    }
}

fn rests_on(worlds: &Worlds, swings: &[Swing], gain_in: impl Fn(&[Figures]) -> f64) -> Vec<Key> {
    let gain = gain_in(&worlds.points());
    let mut moves = Vec::new();
    for swing in swings {
        let input = &worlds.inputs[swing.input].input;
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
