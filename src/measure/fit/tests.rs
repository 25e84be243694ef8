use super::accuracy::with_accuracy;
use super::*;
use crate::engine::tests::scenario;
use crate::measure::runs::TaskCount;
use crate::scenario::Source;

fn in_order(pass_all: &[f64]) -> Vec<PassK> {
    (1..).zip(pass_all).map(|(k, &share)| PassK { k, share }).collect()
}

#[test]
fn any_two_figures_give_the_scenario_back() {
    for design in ["task.steps=5", "task.steps=6 task.accuracy=0.7 four-layers"] {
        let truth = scenario(&format!("{design} task.spread=1.5"));
        let all = in_order(&evaluate(&truth).pass_all);
        for [first, second] in [[1, 8], [2, 4], [3, 8]] {
            let target = FitTarget::published(&[all[first - 1], all[second - 1]]);
            let task = fit_textbook(&with_accuracy(&truth, 0.99, 9.0), &target).scenario.task;
            assert!((task.spread - 1.5).abs() < 1e-3, "{design}, {first} and {second}: {}", task.spread);
            assert!((task.mean_accuracy() - truth.task.mean_accuracy()).abs() < 1e-5);
        }
    }
    // At spread 1, pass^k is 1/(k + 1) if pass^1 is a half.
    let beyond =
        fit_textbook(&scenario("task.steps=1"), &FitTarget::published(&parse_pass_k("19=0.05,4=0.2").unwrap()));
    assert!((beyond.figures.success - 0.5).abs() < 1e-6 && (beyond.scenario.task.spread - 1.0).abs() < 1e-4);
}

#[test]
fn a_scenario_is_found_again_from_its_own_figures() {
    let designs = ["task.steps=1", "task.steps=10000 task.accuracy=0.9999", "code-change multi-agent"];
    for design in designs.into_iter().chain(["task.steps=6 task.accuracy=0.7 four-layers", "support-desk fan-out"]) {
        for spread in [0.0, 0.3, 4.0] {
            let truth = scenario(&format!("{design} task.spread={spread}"));
            let start = with_accuracy(&truth, 0.99, 9.0);
            let found = fit_textbook(&start, &FitTarget::published(&in_order(&evaluate(&truth).pass_all)));
            let task = &found.scenario.task;
            assert!(found.reached && found.findings.is_empty(), "{design} {spread}: {:?}", found.findings);
            assert!((task.spread - spread).abs() < 1e-3, "{design}: {} for {spread}", task.spread);
            assert!((task.mean_accuracy() - truth.task.mean_accuracy()).abs() < 1e-5, "{design} {spread}");
        }
    }
}

#[test]
fn each_edge_keeps_pass_1_and_says_what_it_did() {
    let edges: [(&[f64], f64, &str); 6] = [
        (&[1.0, 1.0], 0.0, "All trials passed"),
        (&[0.0, 0.0], 0.0, "No trial passed"),
        (&[0.5, 0.2], 0.0, "below pass^1 squared"),
        (&[0.5, 0.0], 0.0, "below pass^1 squared"),
        (&[0.8, 0.8], 50.0, "largest value"),
        (&[0.6], 0.0, "cannot be known"),
    ];
    for (pass_all, spread, note) in edges {
        let found = fit_textbook(&scenario("task.steps=7"), &FitTarget::published(&in_order(pass_all)));
        assert!((found.figures.success - pass_all[0]).abs() < 1e-6, "{pass_all:?}");
        assert_eq!(found.scenario.task.spread, spread);
        assert!(found.findings[0].to_string().contains(note), "{:?}", found.findings);
    }
}

#[test]
fn spread_carries_over_from_the_tasks_that_were_repeated() {
    let trials = |counts: &[(u64, u64)]| counts.iter().map(|&(passed, trials)| TaskCount { trials, passed }).collect();
    let spread =
        |counts| fit_textbook(&scenario("task.steps=1"), &FitTarget::of_trials(&trials(counts))).scenario.task.spread;
    let alone = spread(&[(4, 4), (2, 4), (0, 4)]);
    assert!(alone > 1.0 && (spread(&[(4, 4), (2, 4), (0, 4), (1, 1)]) - alone).abs() < 1e-6);
}

#[test]
fn published_figures_are_checked() {
    for text in ["0.692,0.576", " 69.2 %, 57.6%", "0,692; 0,576", "2=0.576, pass^1=69.2%"] {
        assert_eq!(parse_pass_k(text), Ok(in_order(&[0.692, 0.576])));
    }
    for text in [
        "",
        "0.5,0.6",
        "69.2,57.6",
        "0.5,,0.2",
        "0,692,0,576",
        "nan",
        "1=0.5,0.2",
        "0=0.5",
        "2=0.5,2=0.4",
        "9=0.1",
        "1=0.2,8=0.5",
    ] {
        assert!(parse_pass_k(text).is_err(), "{text}");
    }
}

#[test]
fn few_tasks_give_spread_a_wide_range() {
    use crate::measure::runs::TaskCount;
    use crate::scenario::Key;

    let fit_of = |passes: &[u64]| {
        let trials = passes.iter().map(|&passed| TaskCount { trials: 2, passed }).collect();
        fit(&scenario("task.steps=1"), &[], &Observations::of_trials(&trials, 1))
    };
    let few = fit_of(&[2, 1]);
    assert_eq!(Key::from(&fields::TASK_SPREAD).range(&few.scenario).map(|range| range.bounds), Some([0.0, 7.0]));
    assert!(
        few.findings.iter().any(|note| note.to_string().contains("its range is wide: 0 to 7")),
        "{:?}",
        few.findings
    );
    assert!(!fit_of(&[2, 1, 0].repeat(30)).spread_is_loose);
}

#[test]
fn each_fitted_value_has_its_source() {
    use crate::measure::runs::Measure;

    let trials = [2, 1, 0].repeat(10).into_iter().map(|passed| TaskCount { trials: 2, passed }).collect();
    let mut measured = Observations::of_trials(&trials, 1);
    measured.spent[Measure::Dollars] = Some(MeanSpent { mean: 0.25, trials: 60, margin: None });
    let fitted = fit(&scenario("task.steps=1"), &[], &measured).scenario;
    for field in [&fields::TASK_ACCURACY, &fields::TASK_SPREAD, &fields::TASK_PRICE_FACTOR] {
        assert_eq!(fitted.source(field), Source::Measured, "{}", field.key);
    }
    assert_eq!(fitted.source(&fields::TASK_PROMPT_TOKENS), INFERRED);
    assert_eq!(fitted.source(&fields::TASK_SECONDS), Source::Default);
}
