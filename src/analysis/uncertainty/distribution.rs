//! The distributions that inputs are drawn from.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Beta, StandardNormal};

use crate::base::stats::{Z_OF_COVERAGE, wilson_bound};
use crate::scenario::{Field, NoEffect, NumberForm};
use crate::scenario::{Range, Source};

/// The scale on which a range is taken to be normal.
#[derive(Clone, Copy, Debug)]
pub enum Scale {
    Linear,
    Log,
    Logit,
    /// For a key whose effect fades as it grows.
    Reciprocal,
}

impl Scale {
    fn suiting(field: &Field, range: Range) -> Self {
        let [low, high] = range.bounds;
        let is_share = field.kind.range().is_some_and(|allowed| allowed.form == NumberForm::Share);
        if low <= 0.0 || (is_share && high >= 1.0) {
            Self::Linear
        } else if is_share {
            Self::Logit
        } else if field.no_effect == NoEffect::Unbounded && range.source == Source::Default {
            Self::Reciprocal
        } else {
            Self::Log
        }
    }

    /// The number that lies this share of the way from one to another.
    fn between(self, from: f64, to: f64, share: f64) -> f64 {
        let along = |scaled: fn(f64) -> f64| scaled(from) + share * (scaled(to) - scaled(from));
        match self {
            _ if from == to || share == 0.0 => from,
            Self::Linear => along(|number| number),
            Self::Log => along(f64::ln).exp(),
            Self::Logit => (1.0 + (-along(|chance| (chance / (1.0 - chance)).ln())).exp()).recip(),
            Self::Reciprocal => along(f64::recip).recip(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Distribution {
    /// The Beta posterior of a count. The prior is Jeffreys': a uniform one pulls each accuracy twice as far towards a
    /// half, and a chain compounds that.
    Count { passed: u32, total: u32 },
    /// Half a normal distribution on each side of the median, with 95% between the bounds. The draws of a teaching
    /// range stop at the bounds, since one of them is "no effect".
    TwoPiece { median: f64, bounds: [f64; 2], scale: Scale, stops_at_bounds: bool },
    /// Evenly between two bounds.
    Even([f64; 2]),
    /// A value's size, divided or multiplied by up to a factor, evenly in the logarithm.
    Factor { field: &'static Field, value: f64, factor: f64 },
}

impl Distribution {
    /// A value that lies outside its range, as a default may, gives way to the middle of the range.
    pub fn of_range(field: &Field, value: f64, range: Range) -> Self {
        let [low, high] = range.bounds;
        let scale = Scale::suiting(field, range);
        let median = if (low..=high).contains(&value) { value } else { scale.between(low, high, 0.5) };
        Self::TwoPiece { median, bounds: range.bounds, scale, stops_at_bounds: range.source == Source::Default }
    }

    /// The numbers that tell this distribution from another of the same key.
    pub fn parameters(self) -> [f64; 3] {
        match self {
            Self::Count { passed, total } => [passed.into(), total.into(), -1.0],
            Self::TwoPiece { median, bounds: [low, high], .. } => [low, high, median],
            Self::Even([low, high]) => [low, high, -2.0],
            Self::Factor { value, factor, .. } => [value, factor, -3.0],
        }
    }

    /// The value at a position: −1 and 1 are the ends of the range, and 0 is its middle.
    pub fn at(self, position: f64) -> f64 {
        match self {
            Self::Count { passed, total } => {
                // Wilson's bound is near enough to the Beta's.
                wilson_bound(f64::from(passed) / f64::from(total), total.into(), Z_OF_COVERAGE * position)
            }
            Self::TwoPiece { median, bounds: [low, high], scale, stops_at_bounds } => {
                let share = if stops_at_bounds { position.abs().min(1.0) } else { position.abs() };
                scale.between(median, if position < 0.0 { low } else { high }, share)
            }
            Self::Even([low, high]) => Scale::Linear.between(low, high, position.midpoint(1.0)),
            Self::Factor { field, value, factor } => {
                let scaled = field.kind.range().map(|range| field.scaled(range.nearest(value), factor.powf(position)));
                scaled.and_then(|scaled| scaled.number()).unwrap_or(value)
            }
        }
    }

    /// How likely a position is, against the others.
    pub fn weight_at(self, position: f64) -> f64 {
        match self {
            Self::Even(_) | Self::Factor { .. } => 1.0,
            Self::Count { .. } | Self::TwoPiece { .. } => (-(Z_OF_COVERAGE * position).powi(2) / 2.0).exp(),
        }
    }

    /// The value in one draw. Each input has its own `stream` of random numbers, so that no other input disturbs it.
    pub fn draw(self, seed: u64, draw: usize, stream: u64) -> f64 {
        let start = seed.wrapping_mul(0xd134_2543_de82_ef95) ^ ((draw as u64) << 32) ^ stream;
        let mut luck = Xoshiro256PlusPlus::seed_from_u64(start);
        match self {
            Self::Count { passed, total } => Beta::new(f64::from(passed) + 0.5, f64::from(total - passed) + 0.5)
                .map_or(self.at(0.0), |posterior| luck.sample(posterior)),
            Self::TwoPiece { .. } => self.at(luck.sample::<f64, _>(StandardNormal) / Z_OF_COVERAGE),
            Self::Even(_) | Self::Factor { .. } => self.at(2.0 * luck.random::<f64>() - 1.0),
        }
    }
}
