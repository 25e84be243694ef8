//! How often comparisons of simulated runs are wrong. `--nocapture` prints each rate.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Beta, LogNormal};

use super::*;

type Random = Xoshiro256PlusPlus;

/// The numbers of trials of a task in A and in B.
const TRIALS: [[usize; 2]; 5] = [[1, 1], [3, 3], [1, 10], [5, 1], [2, 3]];

const COMPARISONS: u32 = 200;

/// The rates of error in the cases of one grid.
struct Errors {
    random: Random,
    rates: Vec<f64>,
}

impl Errors {
    fn new() -> Self {
        Self { random: Random::seed_from_u64(17), rates: Vec::new() }
    }

    /// No case may be further above 5% than chance would put one of a few hundred.
    #[track_caller]
    fn measure(&mut self, case: String, mut is_wrong: impl FnMut(&mut Random) -> bool) {
        let comparisons = f64::from(COMPARISONS);
        let rate = (0..COMPARISONS).filter(|_| is_wrong(&mut self.random)).count() as f64 / comparisons;
        println!("{rate:.4} {case}");
        assert!(rate <= LEVEL + 3.5 * (LEVEL * (1.0 - LEVEL) / comparisons).sqrt(), "{case}: {rate}");
        self.rates.push(rate);
    }

    #[track_caller]
    fn assert_rare(self) {
        assert!(sample::mean(&self.rates) <= LEVEL, "{:?}", self.rates);
    }
}

/// How the tasks' pass rates vary about their mean.
#[derive(Clone, Copy, Debug)]
enum Difficulty {
    Even,
    /// A task is as hard for A as for B.
    Shared,
    /// Each side has hard tasks of its own.
    Apart,
}

impl Difficulty {
    fn rates(self, means: [f64; 2], random: &mut Random) -> [f64; 2] {
        let mut draw = |mean: f64| random.sample(Beta::new(2.0 * mean, 2.0 * (1.0 - mean)).unwrap());
        match self {
            Self::Even => means,
            Self::Shared => [draw(means[0]); 2],
            Self::Apart => means.map(draw),
        }
    }
}

fn passes(rates: [f64; 2], trials: [usize; 2], random: &mut Random) -> [Vec<f64>; 2] {
    [0, 1].map(|side| (0..trials[side]).map(|_| f64::from(random.random_bool(rates[side]))).collect())
}

fn paired(metric: Metric, tasks: usize, mut values: impl FnMut() -> [Vec<f64>; 2]) -> Comparison {
    let tasks = (0..tasks).map(|cluster| TaskValues { name: "", cluster, values: values() }).collect();
    Comparison::of(metric, &Sample { sampling: Sampling::Tasks, tasks }, 1)
}

fn names_a_winner(test: &Comparison) -> bool {
    assert_consistent(test);
    test.verdict() != Verdict::TooClose
}

fn grid<A: Copy, B: Copy>(one: &[A], other: &[B]) -> Vec<(A, B)> {
    one.iter().flat_map(|&one| other.iter().map(move |&other| (one, other))).collect()
}

#[test]
fn equal_runs_seldom_have_a_winner() {
    let mut errors = Errors::new();
    let difficulties = [Difficulty::Even, Difficulty::Shared, Difficulty::Apart];
    for ((tasks, trials), (rate, difficulty)) in
        grid(&grid(&[8, 20, 40], &TRIALS), &grid(&[0.02, 0.5, 0.9, 0.97], &difficulties))
    {
        errors.measure(format!("winner: {tasks} tasks, {trials:?} trials, {rate}, {difficulty:?}"), |random| {
            names_a_winner(&paired(Metric::Success, tasks, || {
                passes(difficulty.rates([rate; 2], random), trials, random)
            }))
        });
    }
    errors.assert_rare();
}

#[test]
fn equal_runs_seldom_have_a_winner_in_clusters() {
    let mut errors = Errors::new();
    for ((clusters, trials), rate) in grid(&grid(&[6, 15], &[[1, 1], [1, 4]]), &[0.5, 0.9]) {
        errors.measure(format!("clusters: {clusters}, {trials:?} trials, {rate}"), |random| {
            let mut tasks = Vec::new();
            for cluster in 0..clusters {
                let rates = Difficulty::Apart.rates([rate; 2], random);
                let task = |_| TaskValues { name: "", cluster, values: passes(rates, trials, random) };
                tasks.extend((0..3 + cluster % 6).map(task));
            }
            names_a_winner(&Comparison::of(Metric::Success, &Sample { sampling: Sampling::Clusters, tasks }, 1))
        });
    }
    errors.assert_rare();
}

#[test]
fn equal_runs_seldom_have_a_winner_unpaired() {
    let mut errors = Errors::new();
    for (runs, rate) in grid(&[[10, 10], [8, 200], [100, 60]], &[0.02, 0.5, 0.95]) {
        errors.measure(format!("unpaired: {runs:?} runs, {rate}"), |random| {
            names_a_winner(&unpaired(Metric::Success, passes([rate; 2], runs, random)))
        });
    }
    errors.assert_rare();
}

#[test]
fn the_range_of_a_factor_seldom_misses_the_true_one() {
    let mut errors = Errors::new();
    let factor = |[a, b]: [f64; 2]| (a * (1.0 - b)) / (b * (1.0 - a));
    for ((tasks, trials), rates) in
        grid(&grid(&[15, 60], &TRIALS), &[[0.5, 0.7], [0.97, 0.5], [0.9, 0.97], [0.05, 0.3]])
    {
        errors.measure(format!("factor: {tasks} tasks, {trials:?} trials, {rates:?}"), |random| {
            let test = paired(Metric::Success, tasks, || passes(rates, trials, random));
            let ends: Vec<f64> = test.rates_at_ends().map(factor).collect();
            !(ends.iter().any(|end| *end <= factor(rates)) && ends.iter().any(|end| *end >= factor(rates)))
        });
    }
    errors.assert_rare();
}

#[test]
fn a_run_just_past_the_margin_seldom_passes_the_gate() {
    let mut errors = Errors::new();
    for ((tasks, trials), rate) in grid(&grid(&[20, 60], &TRIALS), &[0.6, 0.99]) {
        errors.measure(format!("margin: {tasks} tasks, {trials:?} trials, {rate}"), |random| {
            let comparison = paired(Metric::Success, tasks, || passes([rate, rate - 0.101], trials, random));
            GateResult { comparison, margin: Some(0.1) }.is_passed()
        });
    }
    let cost = LogNormal::new(0.0, 1.0).unwrap();
    for runs in [4, 8] {
        errors.measure(format!("margin: dollars of {runs} tasks"), |random| {
            let comparison =
                paired(Metric::Dollars, runs, || [1.0, 1.101].map(|factor| vec![factor * random.sample(cost)]));
            GateResult { comparison, margin: Some(0.1) }.is_passed()
        });
    }
    errors.assert_rare();
}
