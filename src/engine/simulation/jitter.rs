//! How the time of one execution of a step varies.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use crate::engine::Usage;

/// The standard deviation of the logarithm of an execution's seconds.
#[derive(Clone, Copy)]
pub struct Jitter(pub f64);

impl Jitter {
    pub const NONE: Self = Self(0.0);

    pub fn is_on(self) -> bool {
        self.0 > 0.0
    }

    /// What one execution uses: its seconds are log-normal, with the same mean. With no jitter, no number is drawn.
    #[inline(always)]
    pub fn vary(self, mean: Usage, rng: &mut impl Rng) -> Usage {
        if !self.is_on() {
            return mean;
        }
        let sigma = self.0;
        let normal: f64 = rng.sample(StandardNormal);
        Usage { seconds: mean.seconds * (sigma * normal - sigma * sigma / 2.0).exp(), ..mean }
    }
}
