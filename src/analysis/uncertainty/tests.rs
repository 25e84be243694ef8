use super::draws::ParameterSpace;
use super::*;
use crate::base::work::finish;
use crate::engine::evaluate;
use crate::engine::tests::scenario;
use crate::scenario::Key;

fn key(name: &str) -> Key {
    Key::parse(name, &Scenario::default()).unwrap()
}

fn with_range(words: &str, name: &str, bounds: [f64; 2]) -> Scenario {
    let mut scenario = scenario(words);
    scenario.state_bounds(key(name), Some(bounds));
    scenario
}

/// The trust in moves that are each one assignment.
fn trust_in(base: &Scenario, moves: &[&str], by: Figure) -> Confidence {
    let moved = |assignment: &&str| {
        let mut moved = base.clone();
        moved.assign(assignment).unwrap();
        moved
    };
    let candidates: Vec<_> = moves.iter().map(moved).collect();
    finish(trust(base, &candidates, moves.len(), by, 1, &Work::on_this_thread()))
}

/// The sorted values that one key takes in many draws.
fn draws_of(name: &str, scenario: &Scenario) -> Vec<f64> {
    let space = finish(ParameterSpace::of(&[scenario], &RangeOverrides::default(), &Work::on_this_thread()));
    let place = space.inputs.iter().position(|shared| shared.input.key == key(name)).unwrap();
    let mut values: Vec<f64> = (0..4000).map(|draw| space.drawn(1, draw)[place].unwrap()).collect();
    values.sort_by(f64::total_cmp);
    values
}

#[test]
fn a_range_holds_95_percent_with_its_median_at_the_value() {
    for (name, value, bounds) in [("task.spread", 2.0, [1.0, 7.0]), ("task.accuracy", 0.9, [0.6, 0.97])] {
        let drawn = draws_of(name, &with_range(&format!("{name}={value}"), name, bounds));
        for (place, wanted) in [(100, bounds[0]), (2000, value), (3900, bounds[1])] {
            assert!((drawn[place] / wanted - 1.0).abs() < 0.08, "{name}: {} for {wanted}", drawn[place]);
        }
    }
}

#[test]
fn a_teaching_range_reaches_no_effect_and_stops_there() {
    let drawn = draws_of("assumptions.handoff.review_factor", &scenario("strategy.partition=agents"));
    assert!((drawn[3999] - 1.0).abs() < 1e-12 && drawn[3800] < 1.0);
}

#[test]
fn a_gain_rests_on_what_is_assumed_and_not_on_what_is_given() {
    let thinking = key("assumptions.inference.thinking.error_factor");
    let found = trust_in(&scenario(""), &["strategy.inference=thinking"], Figure::Success);
    assert_eq!(found.candidates[0].rests_on[0], thinking);
    assert!(found.drawn.iter().all(|input| input.key.field.key.contains("thinking")), "{:?}", found.drawn);
    let point = evaluate(&scenario("strategy.inference=thinking")).success;
    let [low, high] = found.candidates[0].interval(Figure::Success).unwrap();
    assert!(low < point - 0.1 && point < high);

    let given = scenario("assumptions.inference.thinking.error_factor=0.5");
    assert!(
        !trust_in(&given, &["strategy.inference=thinking"], Figure::Success).candidates[0].rests_on.contains(&thinking)
    );
}

#[test]
fn a_factor_of_one_has_its_range_once_its_lever_moves() {
    let moves = [
        ("", "strategy.partition=graph", "partition.graph"),
        ("", "strategy.partition=agents", "partition.agents"),
        ("", "strategy.update=summarize", "update.summarize"),
        ("", "strategy.update=select", "update.select"),
        ("", "strategy.update=isolate", "update.isolate"),
        ("strategy.partition=agents", "strategy.rounds=1", "collaboration"),
    ];
    for (design, change, table) in moves {
        let base = scenario(format!("task.steps=4 task.added_tokens=9000 {design}").trim());
        let forecast = &trust_in(&base, &[change], Figure::Success).candidates[0];
        assert!(forecast.rests_on.contains(&key(&format!("assumptions.{table}.error_factor"))), "{change}");
        assert!(forecast.success_gain[0] < 0.0 && forecast.success_gain[1] > 0.0, "{change}: {forecast:?}");
    }
}

#[test]
fn another_keys_range_does_not_disturb_the_draws_of_a_key() {
    let name = "assumptions.inference.react.error_factor";
    let beside_a_team = draws_of(name, &scenario("strategy.inference=react strategy.partition=agents"));
    assert_eq!(draws_of(name, &scenario("strategy.inference=react")), beside_a_team);
}

#[test]
fn a_gain_is_paired_with_the_base_in_the_same_world() {
    let base = scenario("task.steps=1 task.accuracy=10/20 assumptions.prompt.tuned.error_factor=0.9");
    let found = trust_in(&base, &["strategy.prompt=tuned"], Figure::Success);
    let [low, high] = found.base.interval(Figure::Success).unwrap();
    assert!(high - low > 0.35);
    // The exact ends are 0.0206 and 0.0263, and a thousand draws miss the lower by about 0.0003.
    assert!(found.candidates[0].gain[0] > 0.019 && found.candidates[0].gain[1] < 0.027);
}

#[test]
fn no_assumption_moves_the_success_that_was_observed() {
    let designs = ["task.tools=30 task.added_tokens=2000", "strategy.partition=agents measured_with.partition=agents"];
    for design in designs {
        let base =
            with_range(&format!("calibrated task.steps=8 task.accuracy=0.93 {design}"), "task.accuracy", [0.93; 2]);
        let found = trust_in(&base, &["strategy.inference=thinking"], Figure::Success);
        assert!(found.drawn.iter().any(|input| input.key == key("task.spread")));
        let [low, high] = found.base.interval(Figure::Success).unwrap();
        assert!(high - low < 1e-4, "{design}: {low} to {high}");
        let [low, high] = found.candidates[0].interval(Figure::Success).unwrap();
        assert!(high - low > 0.05);
    }
}

#[test]
fn what_to_measure_next_is_what_changes_the_choice() {
    let base = scenario("task.steps=1 task.accuracy=0.7");
    let next = trust_in(&base, &["strategy.inference=react"], Figure::Success).next.unwrap();
    assert_eq!(next.input.key, key("assumptions.inference.react.error_factor"));
    assert!((next.tipping_point - 1.0).abs() < 0.01 && (next.choice, next.rival) == (1, 0));
    // 70% against 76.9%: 1.96² × (0.21 + 0.178) / 0.069².
    assert_eq!((next.trial, next.trials), (Trial::Pair, 310));

    let sure_to_help =
        scenario("task.steps=1 task.accuracy=0.7 ranges.assumptions.inference.thinking.error_factor=[0.16,0.94]");
    assert!(trust_in(&sure_to_help, &["strategy.inference=thinking"], Figure::Success).next.is_none());
}

#[test]
fn no_measurement_is_asked_for_to_part_moves_that_tie() {
    let base = scenario("task.steps=1 task.accuracy=0.61");
    let found = trust_in(&base, &["safeguards.gate=true", "whole_run.gate=true"], Figure::Score);
    assert!(found.next.as_ref().is_none_or(|next| next.rival == 0), "{:?}", found.next);
    let mut tie = found.tie.unwrap();
    tie.sort_unstable();
    assert_eq!(tie, [1, 2]);
}

#[test]
fn no_vast_run_is_asked_for_where_little_is_at_stake() {
    let words = "task.steps=8 task.accuracy=0.94 task.spread=0.6 task.fails=0.019";
    let found = trust_in(&scenario(words), &["task.fail_retries=3", "safeguards.retries=1"], Figure::Score);
    assert!(found.next.as_ref().is_none_or(|next| next.trials <= 10_000), "{:?}", found.next);
    assert!(found.next.is_some() || found.tie.is_some());
}
