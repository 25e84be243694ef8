//! The properties of scenarios that have no branch, loop, tool or second model.

use proptest::prelude::*;
use proptest::sample::Index;

use super::samples::{scenarios, settings};
use super::{CLOSE, assert_costs_most, assert_same, everywhere, with};
use crate::base::work::finish;
use crate::engine::tests::assert_agreement;
use crate::engine::{CompiledScenario, Figure, Role, curve, evaluate};
use crate::scenario::tests::seeded;
use crate::scenario::{Fallback, Field, Inference, Key, Partition, Scenario, Value, fields};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn outcomes_add_up_and_the_curve_ends_on_them(scenario in scenarios(true)) {
        let model = CompiledScenario::new(scenario);
        let figures = model.solve();
        prop_assert!((figures.success + figures.silent + figures.stopped - 1.0).abs() < 1e-9);
        let points = finish(curve(&model, &figures));
        prop_assert_eq!((points.len(), points[points.len() - 1].right), (model.path(0).chain.steps as usize + 1, figures.success));
        prop_assert!(points.iter().all(|point| (point.right + point.silent + point.stopped - 1.0).abs() < 1e-9));
    }

    #[test]
    fn nothing_stops_where_nothing_can(scenario in scenarios(true), human in any::<bool>()) {
        let going_on = everywhere(&scenario, &fields::SAFEGUARDS_FALLBACK, Value::Word(if human { "human" } else { "continue" }));
        prop_assert_eq!(evaluate(&with(&going_on, "whole_run.gate=false")).stopped, 0.0);
    }

    #[test]
    fn a_locked_lever_changes_no_figure(scenario in scenarios(true), pick in any::<Index>()) {
        let figures = evaluate(&scenario);
        for key in Field::top_level().filter(|field| field.version == 1).map(Key::from).filter(|key| key.is_locked(&scenario) && key.field != &fields::TASK_STEPS) {
            assert_same(&figures, &evaluate(&key.with(&scenario, pick.get(&settings(key.field)).clone()).unwrap()));
        }
        if scenario.strategy.partition == Partition::Global {
            let [locked, plain] = ["strategy.prompt=dynamic strategy.inference=mixed", "strategy.prompt=tuned strategy.inference=react"];
            assert_same(&evaluate(&with(&scenario, locked)), &evaluate(&with(&scenario, plain)));
        }
    }

    #[test]
    fn prices_change_no_outcome_and_scores_are_linear_in_lambda(scenario in scenarios(true)) {
        let [free, one, three] = [0, 1, 3].map(|lambda| evaluate(&with(&scenario, &format!("objective.lambda={lambda}"))));
        let repriced = evaluate(&Scenario { prices: Default::default(), ..scenario });
        prop_assert!(Figure::OUTCOMES.iter().all(|figure| [three, repriced].iter().all(|other| (figure.of(other) - figure.of(&free)).abs() < CLOSE)));
        for figure in [Figure::Score, Figure::PaperScore] {
            let [free, one, three] = [free, one, three].map(|figures| figure.of(&figures));
            prop_assert!((three - free - 3.0 * (one - free)).abs() < CLOSE * three.abs().max(1.0));
        }
    }

    #[test]
    fn repeats_move_the_right_way(scenario in scenarios(true)) {
        let figures = evaluate(&scenario);
        prop_assert!(figures.pass_all.is_sorted_by(|a, b| a >= b) && figures.pass_any.is_sorted());
        prop_assert!((1..).zip(figures.pass_all).all(|(k, all)| all >= figures.success.powi(k) - 1e-12));
    }

    #[test]
    fn without_safeguards_success_is_monotone(scenario in scenarios(false), picks in any::<[Index; 2]>()) {
        let helpful = [&fields::TASK_ACCURACY, &fields::TASK_RECOVERY, &fields::STRATEGY_ROUNDS];
        for field in helpful.into_iter().chain([&fields::TASK_COUPLING, &fields::TASK_NOVELTY, &fields::TASK_TOOLS, &fields::TASK_ADDED_TOKENS]) {
            if field == &fields::TASK_ACCURACY && scenario.strategy.inference == Inference::Mixed {
                continue;
            }
            let (key, values) = (Key::from(field), settings(field));
            let mut places = picks.map(|pick| pick.index(values.len()));
            places.sort_unstable();
            let [low, high] = places.map(|place| evaluate(&key.with(&scenario, values[place].clone()).unwrap()).success);
            prop_assert!(if helpful.contains(&field) { high >= low - CLOSE } else { high <= low + CLOSE }, "{field:?}: {low} then {high}");
        }
    }

    #[test]
    fn retries_never_hurt_and_a_bare_gate_never_helps(scenario in scenarios(true), retries in 0..5u32) {
        let stopping = with(&everywhere(&scenario, &fields::SAFEGUARDS_FALLBACK, Value::Word(Fallback::Stop.word())), "whole_run.restarts=0");
        let retried = |retries| everywhere(&stopping, &fields::SAFEGUARDS_RETRIES, Value::Whole(retries));
        prop_assert!(evaluate(&retried(retries + 1)).success >= evaluate(&retried(retries)).success - CLOSE);
        // A gate that places the first checkpoints also shortens the stages of steps' own checks: see the last test.
        // So where there are such checks, a confidence floor holds the checkpoints in place.
        let floor = if scenario.task.steps.checked() > 0 { "safeguards.min_confidence=0.3" } else { "safeguards.retries=0" };
        let bare = with(&retried(0), floor);
        let [open, gated] = [false, true].map(|on| evaluate(&everywhere(&bare, &fields::SAFEGUARDS_GATE, Value::Flag(on))));
        prop_assert!(gated.success <= open.success + CLOSE && gated.stopped >= open.stopped - CLOSE);
    }

    #[test]
    fn equal_steps_solved_once_give_what_they_give_one_by_one(scenario in scenarios(true)) {
        let mut unrolled = scenario.clone();
        unrolled.task.steps.unroll();
        assert_same(&evaluate(&scenario), &evaluate(&unrolled));
    }

    #[test]
    fn the_measured_design_gives_back_the_measured_errors(scenario in scenarios(true)) {
        let model = CompiledScenario::new(Scenario { measured_with: Some(scenario.strategy), ..scenario });
        for (block, link) in model.path(0).chain.walk().filter(|(_, link)| link.role == Role::Step) {
            let measured = block.detail.unwrap().base_accuracy.get();
            prop_assert!((link.error - (1.0 - measured) * (1.0 - model.scenario.task.recovery.get())).abs() < 1e-12);
        }
    }

    #[test]
    fn no_link_costs_more_than_the_weakest_link(scenario in scenarios(true)) {
        let mut scenario = scenario;
        scenario.task.steps.unroll();
        let model = CompiledScenario::new(scenario);
        let Some((_, weakest)) = model.weakest() else { return Ok(()) };
        // Over difficulty, links are weighed with a coarser rule than the solver's.
        let tolerance = if model.scenario.task.spread > 0.0 { 0.02 } else { 1e-5 };
        assert_costs_most(&model, weakest.link, tolerance);
    }

    #[test]
    fn the_two_solvers_agree(scenario in scenarios(true)) {
        assert_agreement("a random scenario", &CompiledScenario::new(scenario), 5000);
    }
}

#[test]
fn a_gate_can_raise_success_by_shortening_a_stage_that_is_voted_on() {
    let voted =
        with(&Scenario::default(), "task.sticky=0 task.accuracy=0.9 task.step=[{},{check={voters=3,agreement=1}}]");
    assert!((evaluate(&voted).success - 0.9f64.powi(6)).abs() < 1e-12);
    assert!((evaluate(&with(&voted, "safeguards.gate=true")).success - 0.9f64.powi(4) * 0.95 * 0.95).abs() < 1e-12);
}
