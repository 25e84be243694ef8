//! The properties of branches, loops, models, picks and panels.

use proptest::prelude::*;

use super::samples::{scenarios, shaped_scenarios};
use super::{CLOSE, assert_same, everywhere, with};
use crate::base::work::finish;
use crate::engine::tests::assert_agreement;
use crate::engine::{CompiledScenario, Figure, curve, evaluate};
use crate::scenario::tests::seeded;
use crate::scenario::{Scenario, Value, fields};

/// The scenario with its steps listed one by one.
fn listed(mut scenario: Scenario) -> Scenario {
    scenario.task.steps.list_mut();
    scenario.task.steps.unroll();
    scenario
}

fn with_last_step(scenario: &Scenario, assignments: &str) -> Scenario {
    let last = scenario.task.steps.list().len();
    let assignments: Vec<_> = assignments.split(' ').map(|own| format!("task.step.{last}.{own}")).collect();
    with(scenario, &assignments.join(" "))
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn outcomes_and_the_causes_of_stops_add_up(scenario in shaped_scenarios(true)) {
        let model = CompiledScenario::new(scenario);
        let figures = model.solve();
        prop_assert!((figures.success + figures.silent + figures.stopped - 1.0).abs() < 1e-9);
        let causes: f64 = Figure::STOP_CAUSES.iter().map(|cause| cause.of(&figures)).sum();
        prop_assert!((causes - figures.stopped).abs() < CLOSE, "{causes} of {}", figures.stopped);
        let points = finish(curve(&model, &figures));
        prop_assert!((points[points.len() - 1].right - figures.success).abs() < CLOSE);
        prop_assert!(points.iter().all(|point| (point.right + point.silent + point.stopped - 1.0).abs() < 1e-9));
    }

    #[test]
    fn one_branch_changes_nothing(scenario in scenarios(true)) {
        assert_same(&evaluate(&scenario), &evaluate(&with(&scenario, "task.branches={only=3}")));
    }

    #[test]
    fn a_loop_of_one_turn_changes_nothing(scenario in scenarios(true)) {
        let scenario = listed(scenario);
        assert_same(&evaluate(&scenario), &evaluate(&with_last_step(&scenario, "turns=1 turns_p95=1")));
    }

    #[test]
    fn a_panel_of_one_changes_nothing(scenario in scenarios(true)) {
        let panels = "safeguards.gate_agreement=1 safeguards.gate_correlation=0.7 whole_run.gate_correlation=0";
        assert_same(&evaluate(&scenario), &evaluate(&with(&scenario, panels)));
    }

    #[test]
    fn with_one_voter_the_picks_are_alike(scenario in shaped_scenarios(true)) {
        let alone = everywhere(&scenario, &fields::SAFEGUARDS_VOTERS, Value::Whole(1));
        for pick in ["majority", "plurality", "best", "filtered"] {
            assert_same(&evaluate(&alone), &evaluate(&with(&alone, &format!("safeguards.pick={pick}"))));
        }
    }

    #[test]
    fn a_loop_of_fixed_length_is_a_repeated_step(scenario in scenarios(false), turns in 1..30u32) {
        let scenario = listed(with(&scenario, "task.spread=0 strategy.partition=global"));
        let looped = with_last_step(&scenario, &format!("turns={turns} turns_p95={turns} max_turns=30"));
        assert_same(&evaluate(&looped), &evaluate(&with_last_step(&scenario, &format!("repeat={turns}"))));
    }

    #[test]
    fn a_higher_turn_limit_never_lowers_success(scenario in shaped_scenarios(false), limit in 1..40u32) {
        let scenario = listed(with(&scenario, "task.spread=0"));
        let looping = with_last_step(&scenario, "kind=model turns=8");
        let success = |limit: u32| evaluate(&with_last_step(&looping, &format!("max_turns={limit}"))).success;
        prop_assert!(success(limit + 1) >= success(limit) - CLOSE);
    }

    #[test]
    fn escalation_never_lowers_success(scenario in shaped_scenarios(true), small in any::<bool>()) {
        let stopping = with(&everywhere(&scenario, &fields::SAFEGUARDS_FALLBACK, Value::Word("stop")), "whole_run.restarts=0");
        let success = |model: &str| evaluate(&with(&stopping, &format!("safeguards.escalate={model}"))).success;
        let model = if small { "small" } else { "large" };
        prop_assert!(success(model) >= success("none") - CLOSE);
    }

    #[test]
    fn equal_steps_solved_once_give_what_they_give_one_by_one(scenario in shaped_scenarios(true)) {
        assert_same(&evaluate(&scenario), &evaluate(&listed(scenario.clone())));
    }

    #[test]
    fn the_two_solvers_agree(scenario in shaped_scenarios(true)) {
        assert_agreement("a random scenario", &CompiledScenario::new(scenario), 5000);
    }
}

/// The simulation takes a loop's accuracy from the chain, so this plays the turns themselves.
#[test]
fn a_loop_is_as_accurate_as_its_turns_played_one_by_one() {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};
    use rand_distr::{Distribution, LogNormal};

    const RUNS: u32 = 200_000;
    let step = "{accuracy=0.97,added_tokens=4000,turns=6,turns_p95=20,max_turns=15,fails=0.1,fail_retries=1}";
    let scenario = with(&Scenario::default(), &format!("task.step=[{step}]"));
    let history_to_double = scenario.assumptions.history_to_double;
    let lengths = LogNormal::new(6f64.ln(), (20f64 / 6.0).ln() / 1.644_853_627).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut play = || {
        let needed = lengths.sample(&mut rng).round().max(1.0) as u32;
        let mut is_right = true;
        for earlier in 0..needed.min(15) {
            if rng.random_bool(0.1) && rng.random_bool(0.1) {
                return Figure::StoppedByFailure;
            }
            let odds = 0.03 / 0.97 * (1.0 + f64::from(earlier * 4000) / history_to_double);
            is_right &= rng.random_bool(1.0 / (1.0 + odds));
        }
        match is_right {
            _ if needed > 15 => Figure::StoppedByTurnLimit,
            true => Figure::Success,
            false => Figure::Silent,
        }
    };
    let ends: Vec<_> = (0..RUNS).map(|_| play()).collect();
    let figures = evaluate(&scenario);
    for figure in [Figure::Success, Figure::Silent, Figure::StoppedByTurnLimit, Figure::StoppedByFailure] {
        let played = ends.iter().filter(|end| **end == figure).count() as f64 / f64::from(RUNS);
        assert!((played - figure.of(&figures)).abs() < 0.004, "{figure:?}: {played} and {}", figure.of(&figures));
    }
}
