//! The engine against the shared cases, and each solver against the other.

use std::path::Path;

use super::simulation::{RunEvent, RunTotals, SimulatedWait, Simulator};
use super::*;
use crate::base::SourceText;
use crate::base::work::{Stepper, finish};
use crate::scenario::{Fallback, Layer};
use crate::terminal::threads::in_long_steps;

/// A scenario from presets' names and `KEY=VALUE` words.
pub fn scenario(words: &str) -> Scenario {
    let mut scenario = Scenario::default();
    for word in words.split_whitespace() {
        match crate::scenario::preset::find(word) {
            Some(preset) => preset.apply(&mut scenario).unwrap(),
            None => {
                scenario.assign(word).unwrap();
            }
        }
    }
    scenario
}

/// Every reference case, with its name and its expected figures.
pub fn cases() -> Vec<(String, Scenario, serde_json::Value)> {
    ["tests/cases", "tests/cases-2", "tests/cases-3"].map(cases_in).concat()
}

pub fn cases_in(folder: &str) -> Vec<(String, Scenario, serde_json::Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_str(&read("expected.json")).unwrap();
    let load = |(name, figures): (String, _)| {
        let mut scenario = Scenario::default();
        Layer::parse(SourceText::new(&name, read(&format!("{name}.toml")))).unwrap().apply(&mut scenario).unwrap();
        (name, scenario, figures)
    };
    expected.into_iter().map(load).collect()
}

fn simulate(model: &CompiledScenario, runs: u64) -> RunTotals {
    finish(Simulator::new(model, 1).run(runs, &in_long_steps()))
}

fn forks(model: &CompiledScenario) -> bool {
    model.paths().flat_map(|path| &path.chain.parts).any(|part| part.fork.is_some())
}

#[test]
fn the_exact_solver_matches_every_case() {
    let cases = cases();
    assert_eq!(cases.len(), 83 + 96 + 53);
    let mut misses = Vec::new();
    for (name, scenario, expected) in cases {
        let model = CompiledScenario::new(scenario);
        let figures = model.solve();
        for (key, value) in expected.as_object().unwrap() {
            let timed = ["seconds", "total_cost", "score"].contains(&key.as_str());
            let tolerance = if timed && forks(&model) && model.scenario.task.spread > 0.0 { 1e-4 } else { 1e-6 };
            let wanted: Vec<(String, f64)> = match value.as_array() {
                Some(list) => (1..).zip(list).map(|(k, x)| (format!("{key}[{k}]"), x.as_f64().unwrap())).collect(),
                None => vec![(key.clone(), value.as_f64().unwrap())],
            };
            for (key, wanted) in wanted {
                let got = Figure::parse(&key).unwrap().of(&figures);
                let is_close = (got - wanted).abs() <= tolerance * wanted.abs().max(1.0);
                misses.extend((!is_close).then(|| format!("{name} {key}: {got}, not {wanted}")));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

/// The most that one escalation to a human adds to a figure. It can dwarf the mean of a run.
fn most_for_a_human(model: &CompiledScenario, figure: Figure) -> f64 {
    let stages = model.paths().flat_map(|path| path.tree.stages.iter().map(|stage| (path.tree.guard_of(stage), stage)));
    let redone = stages.filter(|(guard, _)| guard.fallback == Fallback::Human);
    let amount = |usage: Usage| match figure {
        Figure::Seconds => usage.seconds,
        Figure::Dollars => usage.dollars,
        _ => 0.0,
    };
    redone.map(|(guard, stage)| amount(Usage::of_human(guard, stage.steps))).fold(0.0, f64::max)
}

/// Holds each simulated mean to five standard errors, with room for an event too rare to have been drawn.
pub fn assert_agreement(name: &str, model: &CompiledScenario, runs: u64) {
    let (exact, tally) = (model.solve(), simulate(model, runs));
    for (figure, estimate) in tally.estimates().into_iter().chain(tally.details()) {
        let wanted = figure.of(&exact);
        let rare = if figure.is_share() { 1.0 } else { (20.0 * wanted.max(1.0)).max(most_for_a_human(model, figure)) };
        let room = 5.0 * estimate.stderr + 12.0 * rare / runs as f64;
        let gap = estimate.mean - wanted;
        let bounded = figure == Figure::Seconds && exact.seconds_are_lower_bound() && gap > 0.0;
        assert!(bounded || gap.abs() <= room, "{name} {figure:?}: {estimate:?}, exactly {wanted}");
    }
}

#[test]
fn the_simulation_agrees_on_every_case() {
    for (name, scenario, _) in cases() {
        assert_agreement(&name, &CompiledScenario::new(scenario), 40_000);
    }
}

#[test]
fn one_seed_gives_one_result_on_any_number_of_threads() {
    let model = CompiledScenario::new(scenario("invoice-intake four-layers task.spread=1"));
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| simulate(&model, 30_000))
    };
    assert!(on(1) == on(2) && on(2) == on(7));
    assert!(on(1) != finish(Simulator::new(&model, 2).run(30_000, &in_long_steps())));
}

#[test]
fn percentiles_are_good_to_one_percent() {
    let model = CompiledScenario::new(scenario("support-desk four-layers"));
    let (mut tally, mut dollars) = (RunTotals::default(), Vec::new());
    finish(Simulator::new(&model, 3).draw(0..10_000, &mut tally, |run| dollars.push(run.usage.dollars)));
    dollars.sort_by(f64::total_cmp);
    for (share, place) in [(0.5, 4999), (0.95, 9499), (0.99, 9899)] {
        assert!((tally.dollars.quantile(share) / dollars[place] - 1.0).abs() < 0.01);
    }
}

const AT_THE_LIMITS: &str = "task.steps=10000 task.accuracy=0.6 task.sticky=0 safeguards.voters=31 safeguards.retries=100 \
    safeguards.gate=true safeguards.gate_false_alarm=0.9 whole_run.gate=true whole_run.restarts=100";

#[test]
fn a_scenario_at_the_limits_solves() {
    for more in ["", "task.spread=50", "task.added_tokens=10", "safeguards.check_every=end task.spread=2"] {
        let figures = evaluate(&scenario(&format!("{AT_THE_LIMITS} {more}")));
        assert!((figures.success + figures.silent + figures.stopped - 1.0).abs() < 1e-9, "{more}");
        assert!(figures.score.is_finite());
    }
}

#[test]
fn a_hundred_filtered_voters_on_a_hundred_branches_solve_in_short_steps() {
    let branches: Vec<_> = (1..=100).map(|number| format!("b{number}={number}")).collect();
    let steps: Vec<_> =
        (1..=100).map(|number| format!("{{branch='b{number}',fails=0.1,accuracy=0.{number}}}")).collect();
    let model = CompiledScenario::new(scenario(&format!(
        "task.branches={{{}}} task.step=[{}] task.spread=1 safeguards.voters=100 safeguards.pick=filtered \
         safeguards.gate=true safeguards.retries=2",
        branches.join(","),
        steps.join(",")
    )));
    assert!(Stepper::new(model.solve_in_steps()).step().is_none());
    let figures = model.solve();
    assert!((figures.success + figures.silent + figures.stopped - 1.0).abs() < 1e-9);
}

#[test]
fn a_long_run_pauses_before_it_ends() {
    let model = CompiledScenario::new(scenario(AT_THE_LIMITS));
    let simulator = Simulator::new(&model, 1);
    assert!(Stepper::new(simulator.trace(0, |_| {})).step().is_none());
}

#[test]
fn one_long_stage_pauses_between_its_attempts() {
    let model = CompiledScenario::new(scenario(&format!("{AT_THE_LIMITS} safeguards.check_every=end")));
    let simulator = Simulator::new(&model, 1);
    let mut attempts = 0;
    let count = |event| attempts += u32::from(matches!(event, RunEvent::Judged { .. }));
    assert!(Stepper::new(simulator.trace(0, count)).step().is_none());
    assert!((1..10).contains(&attempts), "{attempts} of 101");
}

#[test]
fn the_simulated_wait_gives_up_on_runs_that_are_too_long() {
    let fork = "strategy.partition=graph strategy.topology=parallel safeguards.fallback=continue";
    let model = CompiledScenario::new(scenario(&format!("{AT_THE_LIMITS} {fork} safeguards.check_every=part")));
    let figures = model.solve();
    assert!(figures.seconds_are_lower_bound());
    assert_eq!(finish(SimulatedWait::of(&model, &figures)), None);
}

#[test]
fn seconds_are_a_lower_bound_only_where_the_slowest_lane_varies() {
    let is_bound =
        |steps: &str, more: &str| evaluate(&scenario(&format!("task.step=[{steps}] {more}"))).seconds_are_lower_bound();
    let even = "{lane='a'},{lane='b'}";
    assert!(!is_bound(even, ""));
    assert!(!is_bound(even, "safeguards.gate=true"));
    assert!(is_bound(even, "safeguards.gate=true safeguards.retries=1"));
    assert!(is_bound(even, "safeguards.voters=3 safeguards.fallback=human"));
    assert!(is_bound("{lane='a',repeat=2},{lane='b',repeat=2}", "safeguards.gate=true"));
    assert!(!is_bound(even, "safeguards.gate=true safeguards.retries=1 safeguards.check_every=end"));
    assert!(!is_bound("{lane='a',seconds=60},{lane='b'}", "safeguards.gate=true safeguards.retries=1"));
    assert!(!is_bound("{},{}", "safeguards.gate=true safeguards.retries=1"));
}

#[test]
fn what_can_happen_is_never_rounded_to_impossible_or_certain() {
    assert!(evaluate(&scenario("task.steps=10000 task.accuracy=0.5")).success > 0.0);
    assert!(evaluate(&scenario("task.steps=10000 task.accuracy=0.5")).silent < 1.0);
    let sure = "task.sticky=0 safeguards.gate=true safeguards.gate_recall=1 safeguards.retries=100";
    assert!(evaluate(&scenario(sure)).success < 1.0);
    assert_eq!(evaluate(&scenario("task.accuracy=1 task.spread=3")).success, 1.0);
    assert_eq!(evaluate(&scenario("task.accuracy=0 task.spread=3")).success, 0.0);
    assert_eq!(evaluate(&scenario("task.wrong_agreement=1 safeguards.voters=5")).stopped, 0.0);
}

#[test]
fn spread_matches_its_closed_form_over_its_whole_range() {
    for spread in [1e-11, 1e-6, 0.01, 0.5, 2.0, 10.0, 50.0] {
        for (steps, accuracy) in [(1, 0.001), (1, 0.61), (10, 0.9), (10_000, 0.9999), (10_000, 0.5f64)] {
            let figures =
                evaluate(&scenario(&format!("task.steps={steps} task.accuracy={accuracy} task.spread={spread}")));
            for (k, got) in (1..).zip(figures.pass_all) {
                let wanted = (-(f64::from(k * steps) * (-spread * accuracy.ln()).exp_m1()).ln_1p() / spread).exp();
                assert!((got - wanted).abs() < 1e-8, "{spread} {steps} {accuracy} {k}: {got}, not {wanted}");
            }
        }
    }
}

#[test]
fn the_curve_compounds_and_saws_at_checkpoints() {
    let curve_of = |words| {
        let model = CompiledScenario::new(scenario(words));
        finish(curve(&model, &model.solve()))
    };
    for (step, point) in (0..).zip(curve_of("task.accuracy=0.9")) {
        assert!((point.right - 0.9f64.powi(step)).abs() < 1e-12);
        assert!((point.dollars - 0.006 * f64::from(step)).abs() < 1e-12);
    }
    let saw = curve_of("task.accuracy=0.9 safeguards.gate=true safeguards.retries=3 safeguards.check_every=5");
    assert!(
        saw[4].right < saw[3].right && saw[5].right > saw[4].right && saw[4].stopped == 0.0 && saw[5].stopped > 0.0
    );
    assert!((curve_of("task.accuracy=0.9 task.spread=2")[1].right - 0.9).abs() < 1e-8);
}

#[test]
fn the_three_warnings_are_given() {
    let of = |words| warnings(&CompiledScenario::new(scenario(words))).join("\n");
    assert!(of("deep-research").contains("overflows at step 18"));
    assert!(of("safeguards.gate_recall=0.5").contains("no gate uses safeguards.gate_recall"));
    assert!(of("whole_run.gate_tokens=5").contains("whole_run.gate = true"));
    assert!(of("task.step.2.check.gate_recall=0.5").contains("check of step 2"));
    assert!(of("invoice-intake safeguards.check_every=end").contains("their own check"));
    assert_eq!(of("safeguards.gate_recall=0.5 task.step.2.check=true") + &of("support-desk four-layers"), "");
}

#[test]
fn a_check_that_cannot_do_what_it_says_is_warned_of() {
    let of = |words: &str| warnings(&CompiledScenario::new(scenario(words))).join("\n");
    let covering = "task.step=[{},{check={gate=true,covers=2}}]";
    assert_eq!(of(covering), "");
    assert!(of(&format!("{covering} safeguards.voters=3")).contains("fewer steps than it covers"));
    assert!(of("task.step=[{check={escalate='large'}}]").contains("never escalates"));
    assert_eq!(of("task.step=[{fails=0.1,check={escalate='large'}}]"), "");
}
