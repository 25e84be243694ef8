//! How designs rank in the draws.

use super::draws::ParameterSpace;
use super::flip::{Flip, easiest_flip};
use super::inputs::Input;
use super::interval;
use super::overrides::RangeOverrides;
use crate::analysis::coarse;
use crate::analysis::compare::Design;
use crate::base::work::{Meter, Work};
use crate::engine::{Figure, Figures};
use crate::scenario::Probability;

/// A leader that beats some rival in fewer than this share of the draws is too close to call.
const CLEAR_LEAD: f64 = 0.9;
/// The same between designs that rest on different measurements: the bar of a two-sided 95% interval.
const CLEAR_LEAD_APART: f64 = 0.975;
/// Draws are solved this many at a time, so that only what their intervals need is kept.
const DRAWS_IN_BATCH: usize = 2_000;

/// One design's results over all the draws.
#[derive(Clone, Debug)]
pub struct RankShare {
    /// The interval of its success.
    pub success: [f64; 2],
    /// The interval of the figure that ranks.
    pub ranked: [f64; 2],
    pub win_share: f64,
    /// The share of draws in which the first design is ahead of this one.
    pub behind_leader: f64,
    /// Whether it rests on other measurements than the first design does.
    pub is_measured_apart: bool,
}

impl RankShare {
    /// The share of draws in which the first design must be ahead of this one, for its lead to be clear.
    pub fn bar(&self) -> f64 {
        if self.is_measured_apart { CLEAR_LEAD_APART } else { CLEAR_LEAD }
    }
}

#[derive(Clone, Debug)]
pub struct Uncertainty {
    pub draws: u32,
    pub overrides: RangeOverrides,
    pub drawn: Vec<Input>,
    /// Whether a measured design's success was held to what was observed.
    pub is_anchored: bool,
    /// In the order of the designs.
    pub spreads: Vec<RankShare>,
    pub flip: Option<Flip>,
}

impl Uncertainty {
    /// Whether a flip needs a value beyond those that were drawn.
    pub fn is_out_of_range(&self, flip: &Flip) -> bool {
        let holds = |[low, high]: [f64; 2]| flip.to.number().is_some_and(|to| (low..=high).contains(&to));
        !self.drawn.iter().any(|input| input.key == flip.key && holds(input.bounds()))
    }

    /// The rival that the first design does not clearly beat, if there is one.
    pub fn too_close(&self) -> Option<usize> {
        (1..self.spreads.len())
            .filter(|&rival| self.spreads[rival].behind_leader < self.spreads[rival].bar())
            .min_by(|&a, &b| self.spreads[a].behind_leader.total_cmp(&self.spreads[b].behind_leader))
    }
}

/// What one design has come to in the draws so far.
#[derive(Clone, Default)]
struct DrawRecord {
    success: Vec<f64>,
    ranked: Vec<f64>,
    /// Designs that tie for the lead share the win.
    wins: f64,
    times_behind_leader: f64,
}

/// Adds one draw of every design to the designs' records.
fn record_draw(records: &mut [DrawRecord], draw: &[Figures], by: Figure) {
    let merits = draw.iter().map(|design| coarse(by.of(design)));
    let best = merits.clone().fold(f64::NEG_INFINITY, f64::max);
    let winners = merits.filter(|merit| *merit == best).count();
    for (record, design) in records.iter_mut().zip(draw) {
        record.success.push(design.success);
        record.ranked.push(by.of(design));
        if coarse(by.of(design)) == best {
            record.wins += 1.0 / winners as f64;
        }
        if coarse(by.of(design)) < coarse(by.of(&draw[0])) {
            record.times_behind_leader += 1.0;
        }
    }
}

/// Draws the inputs of designs that are ranked best first.
pub async fn weigh(
    designs: &[Design],
    by: Figure,
    overrides: &RangeOverrides,
    draws: u32,
    seed: u64,
    work: &Work,
) -> Uncertainty {
    let scenarios: Vec<_> = designs.iter().map(|design| &design.scenario).collect();
    let space = ParameterSpace::of(&scenarios, overrides, work).await;
    let mut meter = Meter::default();
    let mut records = vec![DrawRecord::default(); designs.len()];
    for first in (0..draws as usize).step_by(DRAWS_IN_BATCH) {
        let size = DRAWS_IN_BATCH.min(draws as usize - first);
        for draw in space.sample(first..first + size, seed, work).await {
            record_draw(&mut records, &draw, by);
            meter.spend(draw.len() as u64).await;
        }
    }

    let share_of_draws = |count: f64| Probability::clamped(count / f64::from(draws)).get();
    let mut spreads = Vec::new();
    for (place, (record, point)) in records.into_iter().zip(space.points()).enumerate() {
        let is_own_run = [0, place].iter().any(|design| overrides.measured_apart.contains(design));
        spreads.push(RankShare {
            success: interval(record.success, point.success, &mut meter).await,
            ranked: interval(record.ranked, by.of(&point), &mut meter).await,
            win_share: share_of_draws(record.wins),
            behind_leader: share_of_draws(record.times_behind_leader),
            is_measured_apart: place > 0 && (is_own_run || space.differ_in_measurements(0, place)),
        });
    }
    Uncertainty {
        draws,
        overrides: overrides.clone(),
        drawn: space.drawn_inputs(),
        is_anchored: space.is_anchored(),
        spreads,
        flip: easiest_flip(designs, by, work).await,
    }
}
