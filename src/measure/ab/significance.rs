//! The p-value: how often a lead this large would arise if each task's gap were as likely to favour either run.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::Binomial;
use statrs::function::factorial::ln_binomial;

use super::gaps::{Gaps, greatest_common_divisor};

/// The most additions that an exact permutation test may take.
const MOST_ADDITIONS: u128 = 50_000_000;
/// The finest fraction of a task that it counts in.
const MOST_PARTS: u128 = 1_000_000;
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
}

/// The two-sided p-value, and how it was found.
pub fn p_value(gaps: &Gaps, seed: u64) -> (f64, Method) {
    if gaps.by_size.len() <= 1 {
        let tally = gaps.by_size.values().next().copied().unwrap_or_default();
        return (sign_test(tally.wins.min(tally.losses), tally.tasks()), Method::Sign);
    }
    match counted(gaps) {
        Some(p_value) => (p_value, Method::Permutation),
        None => drawn(gaps, seed),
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

/// Builds the distribution of the sum of the gaps that favour B, a task at a time. `None` if that would take long.
fn counted(gaps: &Gaps) -> Option<f64> {
    let parts = gaps.by_size.keys().try_fold(1, |parts: u128, size| {
        let multiple = parts.checked_mul(size.denominator / greatest_common_divisor(parts, size.denominator));
        multiple.filter(|multiple| *multiple <= MOST_PARTS)
    })?;
    let in_parts = || gaps.by_size.iter().map(|(size, tally)| (size.numerator * parts / size.denominator, tally));
    let won: u128 = in_parts().map(|(size, tally)| size * u128::from(tally.wins)).sum();
    let lost: u128 = in_parts().map(|(size, tally)| size * u128::from(tally.losses)).sum();
    if won == lost {
        return Some(1.0);
    }
    // The distribution is symmetric, so its lower tail is enough.
    let smaller = won.min(lost);
    let tasks: u128 = in_parts().map(|(_, tally)| u128::from(tally.tasks())).sum();
    if tasks * (smaller + 1) > MOST_ADDITIONS {
        return None;
    }
    let mut chances = vec![0.0; smaller as usize + 1];
    chances[0] = 1.0;
    for (size, tally) in in_parts() {
        for _ in 0..tally.tasks() {
            for sum in (0..chances.len()).rev() {
                let with_task = sum.checked_sub(size as usize).map_or(0.0, |without| chances[without]);
                chances[sum] = (chances[sum] + with_task) / 2.0;
            }
        }
    }
    Some((2.0 * chances.iter().sum::<f64>()).min(1.0))
}

fn drawn(gaps: &Gaps, seed: u64) -> (f64, Method) {
    let draws = (MOST_RANDOM_NUMBERS / gaps.by_size.len()).clamp(FEWEST_DRAWS, MOST_DRAWS);
    let groups: Vec<_> = gaps
        .by_size
        .iter()
        .filter_map(|(size, tally)| Some((size.get(), tally.tasks() as f64, Binomial::new(tally.tasks(), 0.5).ok()?)))
        .collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut draw_total =
        || -> f64 { groups.iter().map(|(size, tasks, wins)| size * (2.0 * random.sample(wins) as f64 - tasks)).sum() };
    let observed = gaps.total().abs() * (1.0 - 1e-9);
    let as_large = (0..draws).filter(|_| draw_total().abs() >= observed).count();
    // The observed signs count as one more draw, so the p-value is never 0.
    ((as_large + 1) as f64 / (draws + 1) as f64, Method::DrawnPermutation(draws))
}
