//! The test in which each trial of a task is as likely to have come from either run.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::factorial::ln_binomial;

use super::counting::{in_whole_parts, lower_tail};
use super::{draws_for, share_of_draws};
use crate::measure::ab::sample::{Sample, TaskValues, mean};

/// With more trials than this to deal out in each draw, the normal distribution stands in for the draws.
const MOST_DEALT: usize = 10_000;

/// Twice the chance of a lead at least as large for the side that leads. The two tails differ in shape.
pub fn p_value(sample: &Sample, seed: u64) -> f64 {
    if sample.means().difference() == 0.0 {
        return 1.0;
    }
    let varies = |task: &&TaskValues| task.pooled().any(|value| value != task.values[0][0]);
    let tasks: Vec<&TaskValues> = sample.tasks.iter().filter(varies).collect();
    let lead: f64 = tasks.iter().map(|task| task.gap()).sum();
    let exact = sample.is_binary().then(|| counted(&tasks, usize::from(lead < 0.0))).flatten();
    let tail = exact
        .or_else(|| drawn(&tasks, lead, seed))
        .unwrap_or_else(|| Normal::standard().sf(lead.abs() / permutation_variance(sample).sqrt()));
    (2.0 * tail).min(1.0)
}

/// How far a task's gap moves when one side gains 1 from the other.
fn weight(task: &TaskValues) -> f64 {
    task.values.iter().map(|values| 1.0 / values.len() as f64).sum()
}

/// The variance of the sum of the gaps, over all ways to deal out the trials.
pub fn permutation_variance(sample: &Sample) -> f64 {
    let of_task = |task: &TaskValues| {
        let pooled: Vec<f64> = task.pooled().collect();
        let centre = mean(&pooled);
        let squares: f64 = pooled.iter().map(|value| (value - centre).powi(2)).sum();
        weight(task) * squares / (pooled.len() - 1) as f64
    };
    sample.tasks.iter().map(of_task).sum()
}

/// The chance that the side that trails would get no more passes than it did, each counted by its task's weight.
fn counted(tasks: &[&TaskValues], trailing: usize) -> Option<f64> {
    let sizes = in_whole_parts(&tasks.iter().map(|task| weight(task)).collect::<Vec<_>>());
    let mut observed = 0_usize;
    let mut terms = Vec::new();
    for (task, size) in tasks.iter().zip(sizes) {
        let own = &task.values[trailing];
        let (passes, trials, dealt) =
            (task.pooled().sum::<f64>() as u64, task.pooled().count() as u64, own.len() as u64);
        let fewest = dealt.saturating_sub(trials - passes);
        // The hypergeometric distribution, from logarithms so that many trials do not overflow.
        let chance_of = |got: u64| {
            (ln_binomial(passes, got) + ln_binomial(trials - passes, dealt - got) - ln_binomial(trials, dealt)).exp()
        };
        terms.push((size, (fewest..=dealt.min(passes)).map(chance_of).collect::<Vec<_>>()));
        observed = observed.saturating_add(size.saturating_mul(own.iter().sum::<f64>() as usize - fewest as usize));
    }
    lower_tail(terms.iter().map(|(size, chances)| (*size, &chances[..])), observed)
}

/// `None` if that would take long.
fn drawn(tasks: &[&TaskValues], lead: f64, seed: u64) -> Option<f64> {
    let smaller_side = |task: &TaskValues| usize::from(task.values[1].len() < task.values[0].len());
    let dealt: usize = tasks.iter().map(|task| task.values[smaller_side(task)].len()).sum();
    if dealt > MOST_DEALT {
        return None;
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut pools: Vec<Vec<f64>> = tasks.iter().map(|task| task.pooled().collect()).collect();
    let rounding = 1e-9 * lead.abs();
    Some(share_of_draws(draws_for(dealt), || {
        let mut gain_of_b = 0.0;
        for (task, pool) in tasks.iter().zip(&mut pools) {
            let side = smaller_side(task);
            let (hand, _) = pool.partial_shuffle(&mut random, task.values[side].len());
            let gain = weight(task) * (hand.iter().sum::<f64>() - task.values[side].iter().sum::<f64>());
            gain_of_b += if side == 1 { gain } else { -gain };
        }
        gain_of_b * lead.signum() >= -rounding
    }))
}
