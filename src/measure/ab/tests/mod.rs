mod simulation;

use super::sample::{Sample, TaskValues};
use super::*;

/// So many tasks, each with A's and B's passes and trials.
type Kind = (usize, (u64, u64), (u64, u64));

fn test_of(kinds: &[Kind]) -> Comparison {
    let counts: Vec<_> = kinds.iter().flat_map(|&(tasks, a, b)| std::iter::repeat_n([a, b], tasks)).collect();
    let names: Vec<String> = (0..counts.len()).map(|task| task.to_string()).collect();
    let trials = |(passed, trials): (u64, u64)| (0..trials).map(|trial| f64::from(trial < passed)).collect();
    let tasks = names.iter().zip(counts).enumerate();
    let tasks = tasks.map(|(cluster, (name, counts))| TaskValues { name, cluster, values: counts.map(trials) });
    Comparison::of(Metric::Success, &Sample { sampling: Sampling::Tasks, tasks: tasks.collect() }, 1)
}

fn single_trials(wins: usize, losses: usize, ties: usize) -> Comparison {
    test_of(&[(wins, (0, 1), (1, 1)), (losses, (1, 1), (0, 1)), (ties, (1, 1), (1, 1))])
}

#[track_caller]
fn assert_consistent(test: &Comparison) {
    let [low, high] = test.interval;
    assert!(-1.0 <= low && low <= test.difference && test.difference <= high && high <= 1.0, "{test:?}");
    assert!(low < high, "{test:?}");
    assert_eq!(low <= 0.0 && high >= 0.0, test.verdict() == Verdict::TooClose, "{test:?}");
}

#[test]
fn the_sign_test_is_exact() {
    for (wins, losses, p_value) in [(0, 0, 1.0), (1, 0, 1.0), (5, 0, 0.0625), (0, 6, 0.03125), (8, 2, 112.0 / 1024.0)] {
        assert!((single_trials(wins, losses, 10).p_value - p_value).abs() < 1e-12, "{wins} {losses}");
    }
    assert!((single_trials(54, 28, 418).p_value - 0.0054).abs() < 1e-4);
}

#[test]
fn the_permutation_test_counts_every_way_to_sign_the_gaps() {
    let gaps = [3.0, 3.0, 3.0, 12.0, -6.0, 2.0, 2.0_f64];
    let test = test_of(&[(3, (1, 4), (2, 4)), (1, (0, 4), (4, 4)), (1, (2, 2), (1, 2)), (2, (3, 6), (4, 6))]);
    let signed = |signs: u32| (0..7).map(|at| if signs >> at & 1 == 1 { gaps[at] } else { -gaps[at] }).sum::<f64>();
    let as_large = (0..128).filter(|signs| signed(*signs).abs() >= gaps.iter().sum()).count();
    assert_eq!((test.method, test.wins.count, test.losses.count), (Method::Permutation, 6, 1));
    assert!((test.p_value - as_large as f64 / 128.0).abs() < 1e-12);
    assert_eq!(test.wins.first[0], "3");
}

#[test]
fn trials_are_permuted_where_their_numbers_differ() {
    // Each of ten failures falls among B's ten trials, and not on A's one, 10 times in 11.
    let test = test_of(&[(10, (1, 1), (9, 10)), (10, (1, 1), (10, 10))]);
    assert_eq!(test.method, Method::TrialPermutation);
    assert!((test.p_value - 2.0 * (10.0_f64 / 11.0).powi(10)).abs() < 1e-12);
    assert!(test.interval[1] > 0.1 && test.tasks_to_settle > Some(100), "{test:?}");
    assert_eq!(test_of(&[(12, (0, 1), (9, 10)), (8, (1, 1), (10, 10))]).verdict(), Verdict::BBetter);
}

fn unpaired(metric: Metric, values: [Vec<f64>; 2]) -> Comparison {
    let tasks = vec![TaskValues { name: "", cluster: 0, values }];
    Comparison::of(metric, &Sample { sampling: Sampling::Unpaired, tasks }, 1)
}

#[test]
fn unpaired_passes_get_fishers_test_and_newcombes_interval() {
    let runs = |(passed, runs): (u32, u32)| (0..runs).map(|run| f64::from(run < passed)).collect();
    assert!((unpaired(Metric::Success, [(1, 4), (3, 4)].map(runs)).p_value - 34.0 / 70.0).abs() < 1e-12);
    let [low, high] = unpaired(Metric::Success, [(48, 80), (56, 70)].map(runs)).interval;
    assert!((low - 0.0524).abs() < 1e-4 && (high - 0.3339).abs() < 1e-4, "{low} {high}");
}

#[test]
fn a_cost_changes_by_a_share_of_its_own() {
    let costs = |factor: f64| (1..=30).map(|run| factor * f64::from(run)).collect();
    let test = unpaired(Metric::Dollars, [1.0, 2.0].map(costs));
    assert_eq!((test.verdict(), test.difference), (Verdict::ABetter, 1.0));
    assert_eq!(unpaired(Metric::Dollars, [0.0, 0.0].map(costs)).interval, [0.0; 2]);
    assert_eq!(unpaired(Metric::Dollars, [0.0, 1.0].map(costs)).verdict(), Verdict::ABetter);
}

#[test]
fn the_interval_and_the_verdict_always_agree() {
    for (wins, losses) in (0..25).flat_map(|wins| (0..25).map(move |losses| (wins, losses))) {
        for ties in [0, 1, 60].into_iter().filter(|ties| wins + losses + ties > 0) {
            assert_consistent(&single_trials(wins, losses, ties));
            assert_consistent(&test_of(&[(wins, (4, 9), (5, 9)), (losses, (3, 4), (1, 4)), (ties, (1, 2), (2, 4))]));
        }
    }
}

#[test]
fn runs_that_agree_on_every_task_still_have_an_interval() {
    let test = single_trials(0, 0, 100);
    assert!((test.interval[1] - 0.037).abs() < 1e-3 && (test.interval[0] + 0.037).abs() < 1e-3);
    assert_eq!((test.verdict(), test.tasks_to_settle), (Verdict::TooClose, None));
}

/// The chance of each count of wins and losses among so many tasks.
fn outcomes(tasks: usize, win: f64, loss: f64) -> impl Iterator<Item = (f64, Comparison)> {
    let ln_factorial = |count: usize| statrs::function::factorial::ln_factorial(count as u64);
    let counts = (0..=tasks).flat_map(move |wins| (0..=tasks - wins).map(move |losses| (wins, losses)));
    counts.filter_map(move |(wins, losses)| {
        let ties = tasks - wins - losses;
        let terms = [(wins, win), (losses, loss), (ties, 1.0 - win - loss)];
        let ln_terms: f64 = terms.iter().map(|&(count, share)| count as f64 * share.ln() - ln_factorial(count)).sum();
        let chance = (ln_factorial(tasks) + ln_terms).exp();
        (chance > 1e-6).then(|| (chance, single_trials(wins, losses, ties)))
    })
}

#[test]
fn the_interval_holds_the_truth_95_times_in_100() {
    for (tasks, win, loss) in [(20, 0.1, 0.02), (50, 0.2, 0.1), (60, 0.15, 0.15)] {
        let holds = |test: &Comparison| (test.interval[0]..=test.interval[1]).contains(&(win - loss));
        let coverage: f64 = outcomes(tasks, win, loss).filter(|(_, test)| holds(test)).map(|(chance, _)| chance).sum();
        assert!((0.94..0.995).contains(&coverage), "{tasks}: {coverage}");
    }
}

#[test]
fn the_advised_number_of_tasks_has_the_stated_power() {
    let tasks = single_trials(6, 2, 12).tasks_to_settle.unwrap() as usize;
    let found = outcomes(tasks, 0.3, 0.1).filter(|(_, test)| test.verdict() == Verdict::BBetter);
    let power: f64 = found.map(|(chance, _)| chance).sum();
    assert!((power - POWER).abs() < 0.03, "{tasks}: {power}");
}

#[test]
fn a_million_tasks_give_the_normal_answer() {
    // A lead of 1,000 among 250,000 tasks that differ is two standard deviations.
    let test = single_trials(125_500, 124_500, 750_000);
    assert!((test.p_value - 0.0457).abs() < 1e-4 && (test.interval[1] - 0.00198).abs() < 1e-6, "{test:?}");
    assert_consistent(&test);

    let halves = [(20_200, (0, 2), (1, 2)), (19_800, (1, 2), (0, 2))];
    let repeated = test_of(&[halves[0], halves[1], (15_100, (0, 2), (2, 2)), (14_900, (2, 2), (0, 2))]);
    assert!(matches!(repeated.method, Method::DrawnPermutation(_)) && (repeated.p_value - 0.0458).abs() < 0.003);
    assert_consistent(&repeated);
}
