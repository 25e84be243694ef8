//! An agent that restarts when its judge rejects an answer, and gives up when its loop reaches the turn limit.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Script, imported};
use crate::engine::evaluate;
use crate::measure::import::infer::Imported;
use crate::scenario::{Probability, Scenario, Source};

const TURN_LIMIT: u32 = 6;

/// Whether the answer is right. Nothing if the run ends with none.
fn answer(run: &mut Script, random: &mut Xoshiro256PlusPlus, difficulty: f64, scores_steps: bool) -> Option<bool> {
    for _ in 0..3 {
        let needed = 2 + (0..TURN_LIMIT).take_while(|_| random.random_bool(0.55)).count() as u32;
        run.model("plan").agent("research", needed.min(TURN_LIMIT));
        let mut is_right = true;
        for (step, error) in [("plan", 0.04), ("research", 0.06), ("draft", 0.18)] {
            if step == "draft" && needed > TURN_LIMIT {
                return None;
            }
            let has_passed = !random.random_bool(error * difficulty);
            is_right &= has_passed;
            if scores_steps {
                run.scored(Some(step), has_passed);
            }
        }
        run.model("draft").model("judge");
        if !random.random_bool(if is_right { 0.05 } else { 0.8 }) {
            return Some(is_right);
        }
    }
    None
}

fn import(has_tasks: bool, scores_steps: bool) -> Imported {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let found = imported(1200, |number, run| {
        let task = number / 4;
        let answer = answer(run, &mut random, if task % 2 == 0 { 0.4 } else { 1.6 }, scores_steps);
        run.task = has_tasks.then(|| task.to_string());
        run.has_failed = answer.is_none();
        run.passing(answer == Some(true));
    });
    found.assert_means_are_near();
    assert!(found.says("ended at a failure that the model would try again"));
    found
}

fn gain_of(found: &Imported, change: impl Fn(&mut Scenario)) -> f64 {
    let mut changed = found.scenario.clone();
    change(&mut changed);
    evaluate(&changed).success - evaluate(&found.scenario).success
}

#[test]
fn spread_comes_from_repeated_tasks_and_not_from_stops() {
    let found = import(true, false);
    assert_eq!(found.spread_source(), Source::Measured);
    assert!(found.scenario.task.spread < 3.0, "{}", found.scenario.task.spread);
    assert!(gain_of(&found, |scenario| scenario.whole_run.gate.on = false) < -0.08);
}

#[test]
fn with_no_repeated_task_spread_is_rough_but_far_from_its_cap() {
    let found = import(false, false);
    assert_ne!(found.spread_source(), Source::Measured);
    assert!(found.scenario.task.spread < 5.0, "{}", found.scenario.task.spread);
}

#[test]
fn scores_on_the_steps_count_the_false_alarms_and_show_what_each_step_loses() {
    let found = import(true, true);
    assert!((found.scenario.whole_run.gate.false_alarm.get() - 0.05).abs() < 0.02);
    assert!(!found.says("as is assumed") && !found.says("prices do not explain"));
    for entry in 0..3 {
        let halve_errors = |scenario: &mut Scenario| {
            let accuracy = &mut scenario.task.steps.list_mut()[entry].accuracy;
            *accuracy = accuracy.map(|own| Probability::clamped(0.5 + own.get() / 2.0));
        };
        assert!(gain_of(&found, halve_errors) > 0.004, "{entry}");
    }
}
