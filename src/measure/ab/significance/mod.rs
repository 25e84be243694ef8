//! The p-value: how often a lead this large would arise between two runs that are equally good.

mod counting;
mod signs;
mod trials;

use super::interval::StudentEstimate;
use super::sample::{Sample, Sampling};

pub use trials::permutation_variance;

/// The most random numbers that a drawn test takes, within the limits on its draws.
const MOST_RANDOM_NUMBERS: usize = 5_000_000;
const FEWEST_DRAWS: usize = 2000;
const MOST_DRAWS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Every gap has one size, as with one trial a task, so only its sign counts.
    Sign,
    /// Every way to give the gaps their signs was counted.
    Permutation,
    /// There are too many ways to count, so this many were drawn.
    DrawnPermutation(usize),
    /// Each task's trials were dealt out again between the sides.
    TrialPermutation,
    /// The same for all runs at once.
    UnpairedPermutation,
    Welch,
}

/// The two-sided p-value, and how it was found.
///
/// Flipping the gaps' signs assumes that a gap is as likely as its opposite, which needs as many trials on each side.
/// Permuting trials does not, but assumes that the sides are alike on every task. Where the numbers of trials differ,
/// a winner must pass both tests.
pub fn p_value(sample: &Sample, seed: u64) -> (f64, Method) {
    let larger = |one: (f64, Method), other: (f64, Method)| if one.0 >= other.0 { one } else { other };
    if sample.sampling == Sampling::Unpaired {
        let permuted = (trials::p_value(sample, seed), Method::UnpairedPermutation);
        if sample.is_binary() {
            return permuted;
        }
        // Equal means with unequal variances would mislead the permutations.
        return larger(permuted, (StudentEstimate::of_difference(&sample.means()).p_value(), Method::Welch));
    }
    let flipped = signs::p_value(&sample.cluster_gaps(), seed);
    if sample.is_uneven() {
        larger((trials::p_value(sample, seed), Method::TrialPermutation), flipped)
    } else {
        flipped
    }
}

/// How many draws a test makes, if each takes so many random numbers.
fn draws_for(random_numbers: usize) -> usize {
    (MOST_RANDOM_NUMBERS / random_numbers.max(1)).clamp(FEWEST_DRAWS, MOST_DRAWS)
}

/// The share of draws that are as extreme as what was observed. That counts as one more draw, so the share is never 0.
fn share_of_draws(draws: usize, mut is_as_extreme: impl FnMut() -> bool) -> f64 {
    ((0..draws).filter(|_| is_as_extreme()).count() + 1) as f64 / (draws + 1) as f64
}
