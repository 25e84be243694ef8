//! The properties of spare lanes, of retries that keep their work, and of jitter.

use proptest::prelude::*;

use super::samples::{forked_scenarios, shaped_scenarios};
use super::{CLOSE, assert_costs_most, assert_same, everywhere, with};
use crate::base::work::finish;
use crate::engine::simulation::{RunEvent, Simulator};
use crate::engine::tests::{assert_agreement, scenario};
use crate::engine::{CompiledScenario, Figure, Role, curve, evaluate};
use crate::scenario::tests::seeded;
use crate::scenario::{Value, fields};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_two_solvers_agree(scenario in forked_scenarios()) {
        assert_agreement("a random fork", &CompiledScenario::new(scenario), 4000);
    }

    #[test]
    fn outcomes_add_up_all_along_the_curve(scenario in forked_scenarios()) {
        let model = CompiledScenario::new(scenario);
        let figures = model.solve();
        let causes: f64 = Figure::STOP_CAUSES.iter().map(|cause| cause.of(&figures)).sum();
        prop_assert!((causes - figures.stopped).abs() < CLOSE);
        let points = finish(curve(&model, &figures));
        prop_assert!(points.iter().all(|point| (point.right + point.silent + point.stopped - 1.0).abs() < 1e-9));
    }

    #[test]
    fn needing_every_lane_changes_nothing(scenario in forked_scenarios()) {
        assert_same(&evaluate(&with(&scenario, "task.lanes_needed=0")), &evaluate(&with(&scenario, "task.lanes_needed=5")));
    }

    #[test]
    fn needing_fewer_lanes_never_lowers_success(scenario in forked_scenarios(), needed in 1..5u32) {
        let once = with(&scenario, "whole_run.restarts=0 safeguards.check_every=part");
        let success = |needed: u32| evaluate(&with(&once, &format!("task.lanes_needed={needed}"))).success;
        prop_assert!(success(needed) >= success(needed + 1) - CLOSE);
    }

    #[test]
    fn no_link_costs_more_than_the_weakest_link(scenario in forked_scenarios()) {
        let mut scenario = with(&scenario, "task.spread=0 safeguards.escalate=none");
        scenario.task.steps.unroll();
        let model = CompiledScenario::new(scenario);
        let Some((_, weakest)) = model.weakest().filter(|_| !model.has_branches()) else { return Ok(()) };
        assert_costs_most(&model, weakest.link, 1e-5);
    }

    #[test]
    fn kept_work_changes_no_outcome_and_costs_are_linear_in_it(scenario in shaped_scenarios(true)) {
        let [free, half, full] = [0.0, 0.5, 1.0].map(|share| evaluate(&with(&scenario, &format!("safeguards.retry_share={share}"))));
        prop_assert!(Figure::OUTCOMES.iter().all(|figure| (figure.of(&free) - figure.of(&full)).abs() < CLOSE));
        for figure in [Figure::Tokens, Figure::Dollars, Figure::Messages, Figure::CollabCost] {
            let [free, half, full] = [free, half, full].map(|figures| figure.of(&figures));
            prop_assert!((free + full - 2.0 * half).abs() < 1e-6 * full.max(1.0), "{figure:?}");
        }
    }

    #[test]
    fn without_retries_no_work_is_kept(scenario in shaped_scenarios(true)) {
        let once = everywhere(&scenario, &fields::SAFEGUARDS_RETRIES, Value::Whole(0));
        assert_same(&evaluate(&once), &evaluate(&with(&once, "safeguards.retry_share=0.1")));
    }

    #[test]
    fn jitter_changes_no_exact_figure(scenario in shaped_scenarios(true)) {
        assert_same(&evaluate(&with(&scenario, "task.jitter=0")), &evaluate(&with(&scenario, "task.jitter=2")));
    }
}

/// This many lanes of one step each, followed by one more step.
fn lanes(count: u32) -> String {
    let steps: Vec<_> = (0..count).map(|lane| format!("{{lane='w{lane}'}}")).collect();
    format!("task.step=[{},{{}}]", steps.join(","))
}

#[test]
fn the_curve_is_level_across_spare_lanes() {
    let model = CompiledScenario::new(scenario(&format!("{} task.accuracy=0.8 task.lanes_needed=3", lanes(5))));
    let points = finish(curve(&model, &model.solve()));
    assert!(points[..5].iter().all(|point| point.right == 1.0));
    assert!((points[5].right - 0.94208).abs() < 1e-12);
    assert!(points.is_sorted_by(|a, b| a.dollars < b.dollars));
}

#[test]
fn a_step_that_cannot_be_spared_is_weaker_than_lanes_that_err_more() {
    let words = format!("{} task.accuracy=0.8 task.step.6.accuracy=0.9 task.lanes_needed=2", lanes(5));
    let model = CompiledScenario::new(scenario(&words));
    let chain = model.path(0).chain;
    let weakest = model.weakest().unwrap().1.link;
    assert_eq!((chain.links[weakest].role, chain.block_of(weakest).step), (Role::Step, 5));
}

/// With a spread of 1, a lane of accuracy ½ is right with a chance that is uniform over requests. So every number
/// of right lanes is as likely as any other.
#[test]
fn hundreds_of_lanes_match_their_closed_form_under_spread() {
    for needed in [1, 150, 299] {
        let sure_end = "task.accuracy=0.5 task.spread=1 task.step.301.accuracy=1";
        let figures = evaluate(&scenario(&format!("{} {sure_end} task.lanes_needed={needed}", lanes(300))));
        assert!((figures.success - f64::from(301 - needed) / 301.0).abs() < 1e-7, "{needed}: {}", figures.success);
    }
}

#[test]
fn a_run_tells_of_a_lane_that_stopped_and_was_not_needed() {
    let failing = format!("{} task.accuracy=1 task.step.2.fails=1 task.lanes_needed=2", lanes(3));
    let model = CompiledScenario::new(scenario(&failing));
    let mut events = Vec::new();
    let run = finish(Simulator::new(&model, 1).trace(0, |event| events.push(event)));
    assert_eq!((run.ending.figure(), run.stop), (Figure::Success, None));
    assert!(events.contains(&RunEvent::LaneEnded { part: 1, answer: None }));
    assert!(events.contains(&RunEvent::LanesCounted { right: 2, wrong: 0, stopped: 1, needed: 2 }));
}

fn simulated_seconds(words: &str) -> Vec<f64> {
    let model = CompiledScenario::new(scenario(words));
    let mut seconds = Vec::new();
    finish(Simulator::new(&model, 1).draw_each(0..20_000, |run| seconds.push(run.usage.seconds)));
    seconds.sort_by(f64::total_cmp);
    seconds
}

#[test]
fn jitter_makes_a_steps_time_log_normal_and_leaves_the_rest_alone() {
    // A brief, a report and a gate take 7 seconds between them.
    let around = "strategy.partition=agents safeguards.gate=true";
    for step in ["{}", "{kind='tool'}", "{turns=1,turns_p95=1}"] {
        let seconds = simulated_seconds(&format!("task.step=[{step}] task.seconds=10 task.jitter=0.5 {around}"));
        for (place, normal) in [(1000, -1.644_853_6), (10_000, 0.0), (19_000, 1.644_853_6)] {
            let wanted = 10.0 * f64::exp(0.5 * normal - 0.125);
            assert!(((seconds[place] - 7.0) / wanted - 1.0).abs() < 0.03, "{step}: {}", seconds[place]);
        }
    }
}

#[test]
fn each_turn_has_a_jitter_of_its_own() {
    let seconds = simulated_seconds("task.step=[{turns=9,turns_p95=9}] task.seconds=1 task.jitter=0.5");
    let variance = seconds.iter().map(|time| (time - 9.0).powi(2)).sum::<f64>() / seconds.len() as f64;
    assert!((variance / (9.0 * 0.25_f64.exp_m1()) - 1.0).abs() < 0.05, "{variance}");
}

#[test]
fn jitter_makes_the_wait_a_lower_bound_only_where_work_runs_side_by_side() {
    let is_bound = |words: &str| evaluate(&scenario(&format!("{words} task.jitter=0.5"))).seconds_are_lower_bound();
    assert!(is_bound(&lanes(2)) && is_bound("safeguards.voters=3"));
    assert!(!is_bound("safeguards.gate=true safeguards.retries=2"));
}
