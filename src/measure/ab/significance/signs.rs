//! The test in which each gap is as likely to favour either run.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::Binomial;
use statrs::function::factorial::ln_binomial;

use super::counting::{in_whole_parts, lower_tail};
use super::{Method, draws_for, share_of_draws};

const COIN: &[f64] = &[0.5, 0.5];

pub fn p_value(gaps: &[f64], seed: u64) -> (f64, Method) {
    let gaps: Vec<f64> = gaps.iter().copied().filter(|gap| *gap != 0.0).collect();
    let sizes = in_whole_parts(&gaps.iter().map(|gap| gap.abs()).collect::<Vec<_>>());
    // Gaps of one size are alike, so the work on them does not grow with their number.
    let mut by_size: BTreeMap<usize, usize> = BTreeMap::new();
    let (mut won, mut lost) = (0_u64, 0_u64);
    for (gap, size) in gaps.iter().zip(sizes) {
        *by_size.entry(size).or_default() += 1;
        *(if *gap > 0.0 { &mut won } else { &mut lost }) += size as u64;
    }
    if by_size.len() <= 1 {
        return (sign_test(won.min(lost), won + lost), Method::Sign);
    }
    if won == lost {
        return (1.0, Method::Permutation);
    }
    // The distribution is symmetric, so its lower tail is enough.
    let terms = by_size.iter().flat_map(|(&size, &count)| repeat_n((size, COIN), count));
    match lower_tail(terms, won.min(lost).try_into().unwrap_or(usize::MAX)) {
        Some(tail) => ((2.0 * tail).min(1.0), Method::Permutation),
        None => drawn(&by_size, won.abs_diff(lost) as f64, seed),
    }
}

/// Twice the chance of at most `fewer` heads in so many tosses.
fn sign_test(fewer: u64, tosses: u64) -> f64 {
    if 2 * fewer + 1 >= tosses {
        return 1.0;
    }
    let mut term = (ln_binomial(tosses, fewer) - tosses as f64 * std::f64::consts::LN_2).exp();
    let mut tail = 0.0;
    for heads in (0..=fewer).rev() {
        tail += term;
        term *= heads as f64 / (tosses - heads + 1) as f64;
    }
    (2.0 * tail).min(1.0)
}

fn drawn(by_size: &BTreeMap<usize, usize>, lead: f64, seed: u64) -> (f64, Method) {
    let draws = draws_for(by_size.len());
    let groups: Vec<_> = by_size
        .iter()
        .filter_map(|(&size, &count)| Some((size as f64, count as f64, Binomial::new(count as u64, 0.5).ok()?)))
        .collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut draw_lead =
        || -> f64 { groups.iter().map(|(size, count, wins)| size * (2.0 * random.sample(wins) as f64 - count)).sum() };
    (share_of_draws(draws, || draw_lead().abs() >= lead), Method::DrawnPermutation(draws))
}
