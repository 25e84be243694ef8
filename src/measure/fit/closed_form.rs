//! Closed forms for a chain of equal steps with no safeguards.

use super::target::PassK;
use crate::base::roots::find_root;
use crate::scenario::fields::TASK_SPREAD;

pub fn max_spread() -> f64 {
    TASK_SPREAD.kind.range().map_or(0.0, |range| range.max)
}

/// pass^k from pass^j, whatever the chain's length: (r·p⁻ᵛ − r + 1)^(−1/v), with r = k/j.
pub fn chain_pass(k: usize, known: PassK, spread: f64) -> f64 {
    let ratio = k as f64 / known.k as f64;
    if k == known.k || known.share == 0.0 {
        return known.share;
    }
    if spread == 0.0 {
        return known.share.powf(ratio);
    }
    // The same as p·(r − (r − 1)·pᵛ)^(−1/v), in a form that keeps its precision at a small spread.
    let shortfall = -(spread * known.share.ln()).exp_m1();
    known.share * (-((ratio - 1.0) * shortfall).ln_1p() / spread).exp()
}

pub fn chain_spread(first: PassK, second: PassK) -> f64 {
    let excess = |spread| chain_pass(second.k, first, spread) / second.share.max(f64::MIN_POSITIVE) - 1.0;
    find_root([0.0, max_spread()], excess)
}

/// The accuracy of each of so many equal steps, with nothing else in the chain.
pub fn chain_accuracy(pass_1: f64, spread: f64, steps: u32) -> f64 {
    match f64::from(steps) {
        1.0 => pass_1,
        steps if spread == 0.0 => pass_1.powf(steps.recip()),
        steps => (-((-spread * pass_1.ln()).exp_m1() / steps).ln_1p() / spread).exp(),
    }
}
