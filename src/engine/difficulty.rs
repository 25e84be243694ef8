//! Easy and hard requests: each link's accuracy at a difficulty z, and the nodes for the mean over z.
//!
//! Logarithms are kept, because at a large spread the rates and the z that matter are beyond what an `f64` holds.
//! There the trapezoid rule converges quickly at every spread, which Gauss–Laguerre quadrature does not.

use super::chance::{Chance, TINY};

/// Below this variance every request has difficulty 1.
pub const LEAST_SPREAD: f64 = 1e-12;

/// Nodes stop where their weight has fallen to this share of the peak's.
const LEAST_WEIGHT: f64 = 1e-14;

/// The tail is squeezed from where the whole chain's errors are below e to minus this power.
const BEND_MARGIN: f64 = 3.0;

/// A request's difficulty z.
#[derive(Clone, Copy, Debug)]
pub struct Difficulty {
    ln: f64,
    /// It may have underflowed.
    value: f64,
}

/// The h of a link whose accuracy at difficulty z is exp(−z·h).
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    ln: f64,
    /// It may have overflowed.
    value: f64,
}

impl Rate {
    pub const NONE: Self = Self { ln: f64::NEG_INFINITY, value: 0.0 };

    fn from_ln(ln: f64) -> Self {
        Self { ln, value: ln.exp() }
    }

    pub fn of(right: Chance, spread: f64) -> Self {
        let surprise = if right.no < 0.5 { -(-right.no).ln_1p() } else { -right.yes.ln() };
        Self::from_ln(spread * surprise + (-(-spread * surprise).exp_m1() / spread).ln())
    }

    /// The rate of these links and `count` further ones, all in a row.
    pub fn plus(self, other: Self, count: u32) -> Self {
        let other = other.ln + f64::from(count).ln();
        let (high, low) = (self.ln.max(other), self.ln.min(other));
        Self::from_ln(if high.is_finite() { high + (low - high).exp().ln_1p() } else { high })
    }

    pub fn is_finite(self) -> bool {
        self.ln.is_finite()
    }

    #[inline]
    pub fn at(self, z: Difficulty) -> Chance {
        if self.ln == f64::INFINITY {
            return Chance { yes: 0.0, no: 1.0 };
        }
        let are_in_range = self.value.is_finite() && z.value.is_normal();
        let exponent = if are_in_range { self.value * z.value } else { (self.ln + z.ln).exp() };
        if exponent < 0.5 {
            let no = -(-exponent).exp_m1();
            Chance { yes: 1.0 - no, no }
        } else {
            Chance::of((-exponent).exp().max(TINY))
        }
    }
}

impl Difficulty {
    pub fn value(self) -> f64 {
        self.value
    }
}

#[derive(Clone, Copy)]
pub struct DifficultyNode {
    pub z: Difficulty,
    /// In proportion to the other nodes of the rule.
    pub weight: f64,
}

/// The trapezoid rule for a gamma distribution of mean 1. Each level halves the step of the one before.
///
/// Its variable u is ln z wherever links can fail. Below that nothing happens, though at a large spread the tail goes
/// on for thousands; there, ln z falls exponentially in u, and a few nodes cover it all.
pub struct DifficultyRule {
    shape: f64,
    /// Where in u the tail starts to be squeezed.
    bend: f64,
    low: f64,
    step: f64,
    intervals: u32,
}

impl DifficultyRule {
    /// `steepest` is the rate of the whole chain, without the links that always fail.
    pub fn new(spread: f64, steepest: Rate) -> Self {
        let step = 0.5 * spread.sqrt().min(1.0);
        let rule =
            Self { shape: spread.recip(), bend: -BEND_MARGIN - steepest.ln.max(0.0), low: 0.0, step, intervals: 0 };
        let reach =
            |sign: f64| (1..).find(|&i| rule.node(sign * f64::from(i) * step).weight < LEAST_WEIGHT).unwrap_or(0);
        let (left, right) = (reach(-1.0), reach(1.0));
        Self { low: -f64::from(left) * step, intervals: left + right, ..rule }
    }

    fn node(&self, u: f64) -> DifficultyNode {
        let squeeze = (self.bend - u).exp();
        let ln_z = u - (squeeze - self.bend.exp());
        let weight = (1.0 + squeeze) * (self.shape * (ln_z - ln_z.exp_m1())).exp();
        DifficultyNode { z: Difficulty { ln: ln_z, value: ln_z.exp() }, weight }
    }

    /// The nodes that this level adds to those before it.
    pub fn nodes(&self, level: u32) -> impl Iterator<Item = DifficultyNode> {
        let step = self.step / f64::from(1 << level);
        let added = (level.min(1)..=self.intervals << level).step_by(if level == 0 { 1 } else { 2 });
        added.map(move |i| self.node(self.low + f64::from(i) * step))
    }
}
