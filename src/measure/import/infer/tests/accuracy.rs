//! Verdicts, and the accuracies and spread that they give.

use super::{imported, traces_of};
use crate::engine::evaluate;
use crate::measure::fit::INFERRED;
use crate::measure::import::infer::AccuracyMethod;
use crate::measure::traces::{ScoreRule, Verdicts};
use crate::scenario::{Name, Scenario, Source};

fn success_of(branch: &str, scenario: &Scenario) -> f64 {
    let mut alone = scenario.clone();
    for (name, weight) in &mut alone.task.branches {
        *weight = f64::from(*name == Name::new(branch));
    }
    evaluate(&alone).success
}

#[test]
fn a_branch_keeps_its_count_on_one_step_and_has_a_range_on_a_loop() {
    let found = imported(100, |number, run| {
        match number < 50 {
            true => run.model("faq").passing(number >= 3),
            false => run.agent("refund", 2 + number % 3).model("reply").passing(number >= 65),
        };
    });
    assert_eq!(found.step("faq").accuracy.unwrap().count(), Some((47, 50)));
    assert!(found.step("faq").ranges.is_empty() && found.step("refund").ranges.len() == 1);
    assert!((success_of("refund", &found.scenario) - 0.7).abs() < 1e-3);
    assert!(found.scenario.known.accuracy && !found.scenario.known.step_accuracy && !found.scenario.known.design);
}

#[test]
fn with_scores_for_whole_runs_no_step_is_faultless() {
    for wrong_faqs in [0, 3] {
        let found = imported(100, |number, run| {
            run.model("router").tool("retrieve");
            match number < 50 {
                true => run.model("reply").passing(number >= wrong_faqs),
                false => run.agent("refund", 2 + number % 3).model("reply").passing(number >= 65),
            };
        });
        assert_eq!(found.step_names(), ["router", "retrieve", "refund", "reply"]);
        let steps = found.scenario.task.steps.list();
        assert!(steps.iter().all(|step| step.accuracy.unwrap().get() < 1.0 && step.ranges.len() == 1));
        assert!((success_of("refund", &found.scenario) - 0.7).abs() < 1e-3 && !found.scenario.known.step_accuracy);
        found.assert_means_fit();
    }
}

#[test]
fn a_tool_is_faultless_where_the_model_steps_have_scores() {
    let found = imported(20, |number, run| {
        run.tool("retrieve").model("answer").scored(Some("answer"), number > 1);
    });
    assert!(found.steps[0].accuracy == AccuracyMethod::Faultless && found.scenario.known.step_accuracy);
}

#[test]
fn a_branch_with_no_step_of_its_own_still_has_its_own_pass_rate() {
    let found = imported(100, |number, run| {
        run.model("answer");
        match number < 60 {
            true => run.passing(number >= 18),
            false => run.model("verify").passing(number >= 64),
        };
    });
    assert!((success_of("without verify", &found.scenario) - 0.7).abs() < 1e-3);
    assert!((success_of("verify", &found.scenario) - 0.9).abs() < 1e-3);
    found.assert_means_fit();
}

#[test]
fn scores_on_steps_stay_counts() {
    let found = imported(50, |number, run| {
        run.model("extract").scored(Some("extract"), number >= 3).model("answer").scored(Some("answer"), number < 45);
    });
    assert_eq!(found.step("extract").accuracy.unwrap().count(), Some((47, 50)));
    assert_eq!(found.step("answer").accuracy.unwrap().count(), Some((45, 50)));
    assert!(found.scenario.known.step_accuracy);
    assert_eq!(found.fit.success.observed, Some(0.84));
    assert!(!found.fit.success.is_poor, "{:?}", found.fit.success);
}

#[test]
fn unscored_steps_carry_what_the_scored_ones_leave() {
    let found = imported(50, |number, run| {
        run.model("extract").scored(Some("extract"), number >= 3).model("answer").passing(number >= 10);
    });
    let methods: Vec<_> = found.steps.iter().map(|step| step.accuracy).collect();
    assert_eq!(methods, [AccuracyMethod::Scored, AccuracyMethod::OfBranch]);
    assert!(!found.scenario.known.step_accuracy);
    found.assert_means_fit();
}

#[test]
fn repeats_of_tasks_give_the_spread() {
    let found = imported(160, |number, run| {
        let passes = [4, 4, 4, 4, 3, 3, 1, 0][number as usize / 4 % 8];
        run.model("plan").model("answer").passing(number % 4 < passes).task = Some((number / 4).to_string());
    });
    let pass_twice = (4.0 + 2.0 * 0.5) / 8.0;
    assert!(
        found.spread_source() == Source::Measured && (evaluate(&found.scenario).pass_all[1] - pass_twice).abs() < 2e-3
    );
    found.assert_means_fit();
}

#[test]
fn a_scored_sample_stands_for_the_runs_that_finished() {
    let found = imported(200, |number, run| {
        run.model("answer");
        if number >= 180 {
            run.ending_in_error();
        } else if number < 10 {
            run.passing(number >= 2);
        }
    });
    assert!((found.fit.success.observed.unwrap() - 0.9 * 0.8).abs() < 1e-9);
    found.assert_means_fit();
}

#[test]
fn with_no_score_the_accuracies_are_placeholders() {
    let found = imported(5, |_, run| {
        run.agent("solver", 40);
    });
    assert!(!found.scenario.known.accuracy && found.fit.success.modelled.is_none());
    assert_eq!(found.steps[0].accuracy, AccuracyMethod::Placeholder);
    assert!(evaluate(&found.scenario).success > 0.9);
}

#[test]
fn a_score_is_read_by_its_threshold_and_direction() {
    let traces = traces_of(3, |number, run| run.model("answer").passing(true).scores[0].value = f64::from(2 * number));
    let read = |name: &str, threshold, is_low_good| {
        let verdicts = Verdicts::of_score(&traces, &ScoreRule { name: name.into(), threshold, is_low_good });
        verdicts.map(|verdicts| verdicts.runs).map_err(|error| error.to_string())
    };
    assert_eq!(read("Correct", Some(2.0), false), Ok(vec![Some(false), Some(true), Some(true)]));
    assert_eq!(read("correct", Some(2.0), true), Ok(vec![Some(true), Some(true), Some(false)]));
    assert!(read("correct", None, false).unwrap_err().contains("runs from 0 to 4"));
    assert!(read("corect", None, false).unwrap_err().contains("no trace has a score called `corect`"));
}

#[test]
fn the_spread_makes_the_counts_of_steps_give_back_success() {
    let found = imported(100, |number, run| {
        run.model("draft").scored(Some("draft"), number >= 30);
        run.model("polish").scored(Some("polish"), !(22..42).contains(&number));
    });
    assert_eq!(found.step("draft").accuracy.unwrap().count(), Some((70, 100)));
    assert!((found.fit.success.modelled.unwrap() - 0.58).abs() < 1e-3, "{:?}", found.fit.success);
    assert!(found.spread_source() == INFERRED && found.says("Spread is fitted") && !found.says("taken to be 2"));
}

#[test]
fn one_step_that_errs_shows_no_spread() {
    let found = imported(100, |number, run| {
        run.model("draft").scored(Some("draft"), number >= 30).model("polish").scored(Some("polish"), true);
    });
    assert!(!found.is_spread_fitted());
}

#[test]
fn a_failure_goes_to_the_last_error_that_its_step_did_not_get_over() {
    let found = imported(20, |number, run| {
        run.model("plan").last().has_failed = true;
        run.model("plan").model("fetch");
        if number < 4 {
            run.ending_in_error();
        }
        run.has_failed |= number == 4;
        run.model("answer");
    });
    assert_eq!(found.steps.iter().map(|step| step.failures).collect::<Vec<_>>(), [0, 4, 1]);
}
