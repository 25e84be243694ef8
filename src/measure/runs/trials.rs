//! Repeated trials of tasks: their pass^k and pass@k, and how far those could be off.

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::Binomial;

use super::labels::Label;
use crate::base::stats::{COVERAGE, central_interval, wilson};

/// pass^k is estimated for no larger k, however many trials there are.
pub const LARGEST_K: usize = 1000;
const LARGEST_K_WITH_INTERVAL: usize = 100;
const DRAWS: usize = 2000;
/// Drawing the tasks again gives too narrow an interval unless this many tasks' worth pass, and as many fail.
const FEWEST_TO_DRAW: f64 = 10.0;

/// How many trials one task had, and how many passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TaskCount {
    pub trials: u64,
    pub passed: u64,
}

/// How many tasks have each count. Tasks with no trial are not among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trials(BTreeMap<TaskCount, u64>);

/// The low and high end for each k, from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intervals {
    pub pass_all: Vec<[f64; 2]>,
    pub pass_any: Vec<[f64; 2]>,
}

impl FromIterator<TaskCount> for Trials {
    fn from_iter<I: IntoIterator<Item = TaskCount>>(counts: I) -> Self {
        let mut tasks = BTreeMap::new();
        for count in counts.into_iter().filter(|count| count.trials > 0) {
            *tasks.entry(count).or_default() += 1;
        }
        Self(tasks)
    }
}

/// C(some, k) / C(all, k) for k from 1: the chance that k trials, drawn without replacement, are all among `some`.
fn all_among(some: u64, all: u64) -> impl Iterator<Item = f64> {
    (0..all).scan(1.0, move |chance, drawn| {
        *chance *= some.saturating_sub(drawn) as f64 / (all - drawn) as f64;
        Some(*chance)
    })
}

impl TaskCount {
    pub fn add(&mut self, has_passed: bool) {
        self.trials += 1;
        self.passed += u64::from(has_passed);
    }

    fn pass_all(self, most: usize) -> Vec<f64> {
        all_among(self.passed, self.trials).take(most).collect()
    }

    fn pass_any(self, most: usize) -> Vec<f64> {
        all_among(self.trials - self.passed, self.trials).take(most).map(|none| 1.0 - none).collect()
    }
}

/// The mean of lists of one length, each taken so many times.
fn mean(lists: &[Vec<f64>], times: &[u64]) -> Vec<f64> {
    let mut sums = vec![0.0; lists.first().map_or(0, Vec::len)];
    for (list, &times) in lists.iter().zip(times) {
        for (sum, value) in sums.iter_mut().zip(list) {
            *sum += value * times as f64;
        }
    }
    let total = times.iter().sum::<u64>() as f64;
    sums.into_iter().map(|sum| sum / total).collect()
}

impl Trials {
    /// From the task of each run, and whether it passed. A run that names no task is one of its own.
    pub fn of_verdicts(verdicts: impl Iterator<Item = (Option<Label>, bool)>) -> Self {
        let mut by_task: Vec<TaskCount> = Vec::new();
        let mut unnamed = Vec::new();
        for (task, has_passed) in verdicts {
            let Some(task) = task else {
                unnamed.push(TaskCount { trials: 1, passed: has_passed.into() });
                continue;
            };
            by_task.resize(by_task.len().max(task.index() + 1), TaskCount::default());
            by_task[task.index()].add(has_passed);
        }
        by_task.into_iter().chain(unnamed).collect()
    }

    pub fn tasks(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn trials(&self) -> u64 {
        self.0.iter().map(|(count, tasks)| count.trials * tasks).sum()
    }

    /// The smallest number of trials of any task.
    pub fn fewest(&self) -> u64 {
        self.0.first_key_value().map_or(0, |(count, _)| count.trials)
    }

    pub fn most(&self) -> u64 {
        self.0.last_key_value().map_or(0, |(count, _)| count.trials)
    }

    /// How many tasks have fewer trials than the one with most.
    pub fn short(&self) -> u64 {
        self.tasks() - self.with_at_least(self.most()).tasks()
    }

    pub fn with_at_least(&self, trials: u64) -> Self {
        Self(self.0.range(TaskCount { trials, passed: 0 }..).map(|(count, tasks)| (*count, *tasks)).collect())
    }

    /// For each distinct count, its estimates from k = 1 up.
    fn estimates(&self, estimate: fn(TaskCount, usize) -> Vec<f64>, most: usize) -> Vec<Vec<f64>> {
        let most = self.fewest().min(most as u64) as usize;
        self.0.keys().map(|count| estimate(*count, most)).collect()
    }

    /// How many tasks have each distinct count.
    fn sizes(&self) -> Vec<u64> {
        self.0.values().copied().collect()
    }

    /// The unbiased estimate of pass^k, for each k that every task has the trials for.
    pub fn pass_all(&self) -> Vec<f64> {
        mean(&self.estimates(TaskCount::pass_all, LARGEST_K), &self.sizes())
    }

    /// The same of pass@k.
    pub fn pass_any(&self) -> Vec<f64> {
        mean(&self.estimates(TaskCount::pass_any, LARGEST_K), &self.sizes())
    }

    /// Percentile intervals from drawing the tasks again, or Wilson's where few pass or few fail. One task gives none.
    pub fn intervals(&self, seed: u64) -> Intervals {
        if self.tasks() < 2 {
            return Intervals::default();
        }
        let draws = self.draws(seed);
        let ends = |estimate| {
            let lists = self.estimates(estimate, LARGEST_K_WITH_INTERVAL);
            let means: Vec<_> = draws.iter().map(|times| mean(&lists, times)).collect();
            let of_k = |(at, share): (usize, f64)| {
                if share.min(1.0 - share) * (self.tasks() as f64) < FEWEST_TO_DRAW {
                    return Some(self.wilson_bounds(&lists, at + 1, share));
                }
                central_interval(&mut Vec::from_iter(means.iter().map(|mean| mean[at])), COVERAGE)
            };
            mean(&lists, &self.sizes()).into_iter().enumerate().filter_map(of_k).collect()
        };
        Intervals { pass_all: ends(TaskCount::pass_all), pass_any: ends(TaskCount::pass_any) }
    }

    /// For each draw, how many tasks have each distinct count.
    fn draws(&self, seed: u64) -> Vec<Vec<u64>> {
        let sizes = self.sizes();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        (0..DRAWS).map(|_| redraw(&sizes, &mut random)).collect()
    }

    /// pass^1 and pass^2 of each draw of the tasks. One task gives none, and so does a task with one trial.
    pub fn redrawn_pairs(&self, seed: u64) -> Vec<[f64; 2]> {
        let lists = self.estimates(TaskCount::pass_all, 2);
        let draws = if self.tasks() < 2 { Vec::new() } else { self.draws(seed) };
        draws.iter().filter_map(|times| mean(&lists, times).try_into().ok()).collect()
    }

    /// Wilson's interval of pass^1.
    pub fn success_bounds(&self) -> [f64; 2] {
        let success = self.pass_all().first().copied().unwrap_or(0.0);
        self.wilson_bounds(&self.estimates(TaskCount::pass_all, 1), 1, success)
    }

    /// `share` is the mean of the `estimates` for k. Repeats of a task count for less than new tasks, the more they agree.
    fn wilson_bounds(&self, estimates: &[Vec<f64>], k: usize, share: f64) -> [f64; 2] {
        let tasks = self.tasks() as f64;
        let square = |(own, tasks): (&Vec<f64>, &u64)| (own[k - 1] - share).powi(2) * *tasks as f64;
        let variance = estimates.iter().zip(self.0.values()).map(square).sum::<f64>() / (tasks * (tasks - 1.0));
        let worth = share * (1.0 - share) / variance;
        wilson(share, if worth.is_nan() { tasks } else { worth.clamp(tasks, self.trials() as f64 / k as f64) })
    }
}

/// One multinomial draw. Tasks with equal counts are alike, so the work does not grow with their number.
fn redraw(sizes: &[u64], random: &mut Xoshiro256PlusPlus) -> Vec<u64> {
    let mut pool: u64 = sizes.iter().sum();
    let mut left = pool;
    let draw = |&size: &u64| {
        let drawn = Binomial::new(left, size as f64 / pool as f64).map_or(left, |binomial| random.sample(binomial));
        left -= drawn;
        pool -= size;
        drawn
    };
    sizes.iter().map(draw).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trials(counts: &[(u64, u64)]) -> Trials {
        counts.iter().map(|&(passed, trials)| TaskCount { trials, passed }).collect()
    }

    #[test]
    fn estimates_equal_the_share_of_all_subsets() {
        let task = trials(&[(3, 5)]);
        for k in 1..=5 {
            let subsets: Vec<u32> = (0..32u32).filter(|subset| subset.count_ones() == k).collect();
            let share = |holds: fn(&&u32) -> bool| subsets.iter().filter(holds).count() as f64 / subsets.len() as f64;
            assert!((task.pass_all()[k as usize - 1] - share(|subset| **subset & 0b11000 == 0)).abs() < 1e-12);
            assert!((task.pass_any()[k as usize - 1] - share(|subset| **subset & 0b00111 != 0)).abs() < 1e-12);
        }
    }

    #[test]
    fn k_stops_at_the_task_with_fewest_trials() {
        let uneven = trials(&[(2, 2), (2, 4), (0, 4), (0, 0)]);
        assert_eq!((uneven.tasks(), uneven.trials(), uneven.short()), (3, 10, 1));
        assert_eq!(uneven.pass_all(), [0.5, (1.0 + 1.0 / 6.0) / 3.0]);
    }

    #[test]
    fn the_interval_of_coin_tosses_is_the_normal_one() {
        let tosses = trials(&[(0, 1), (1, 1)].repeat(5000));
        let [low, high] = tosses.intervals(1).pass_all[0];
        assert!((low - 0.4902).abs() < 0.001 && (high - 0.5098).abs() < 0.001, "{low} {high}");
        assert_eq!(trials(&[(1, 2)]).intervals(1), Intervals::default());
    }
}
