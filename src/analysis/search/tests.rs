//! Each shortcut of the search against a plain loop that solves every design from nothing.

use super::*;
use crate::base::work::Stepper;
use crate::engine::tests::{cases, scenario};
use crate::engine::{Bounder, evaluate};

const SMALL_GRID: &str = "strategy.partition strategy.topology strategy.inference=react,thinking safeguards.gate \
    safeguards.check_every=1,part,end safeguards.voters=1,3 safeguards.retries=0,2 safeguards.fallback";
const GATED: &str = "safeguards.gate=true safeguards.check_every=1 safeguards.retries=1";

fn search(base: &Scenario, free: &str, limits: &str, by: Figure) -> Search {
    let free: Vec<_> = free.split_whitespace().map(String::from).collect();
    let limits = limits.split_whitespace().map(|limit| Requirement::parse(limit).unwrap()).collect();
    Search::new(Space::new(base, &free, None).unwrap(), limits, by)
}

fn run(search: &Search) -> SearchResult {
    finish(search.run(&Work::on_this_thread()))
}

#[track_caller]
fn matches_brute_force(name: &str, base: &Scenario, free: &str, limits: &str, by: Figure) -> SearchResult {
    let quick = run(&search(base, free, limits, by));
    let plain = search(base, free, limits, by).run_plainly();
    let outline = |findings: &SearchResult| -> Vec<f64> {
        let front = findings.front.iter().flat_map(|found| [found.figures.success, found.figures.total_cost]);
        front.chain(findings.best.iter().map(|best| by.of(&best.figures))).collect()
    };
    let (found, wanted) = (outline(&quick), outline(&plain));
    let is_close = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= 1e-9 * b.abs().max(1.0);
    assert!(found.len() == wanted.len() && found.iter().zip(&wanted).all(is_close), "{name}: {found:?} {wanted:?}");
    assert!(quick.exact && quick.searched == plain.searched, "{name}");
    quick
}

/// The reference cases of format version 2 that are small enough to search plainly.
fn small_new_cases() -> Vec<(String, Scenario)> {
    let all = crate::engine::tests::cases_in("tests/cases-2").into_iter();
    all.map(|(name, scenario, _)| (name, scenario)).filter(|(_, scenario)| effort(scenario) < 700).collect()
}

#[test]
fn bounds_lose_nothing_where_requests_differ() {
    let restarts = "safeguards.gate safeguards.retries whole_run.restarts=0,2 whole_run.gate strategy.inference";
    let grids = [
        ("support-desk task.spread=1", SMALL_GRID, "", Figure::Score),
        ("quick-answer task.spread=4", SMALL_GRID, "silent<=0.03 dollars<1", Figure::PassAll(4)),
        ("deep-research task.spread=0.3", restarts, "success<=0.6 seconds>=20", Figure::CostPerSuccess),
        ("code-change task.spread=1", restarts, "success>=0.9999 stopped=0.1", Figure::Score),
    ];
    for (words, free, limits, by) in grids {
        assert_eq!(matches_brute_force(words, &scenario(words), free, limits, by).method, Method::Bounds);
    }
}

#[test]
fn a_bound_never_does_a_design_down() {
    for (name, mut base, _) in cases().into_iter().filter(|(_, scenario, _)| effort(scenario) < 2000) {
        for spread in [0.05, 1.0, 8.0] {
            base.task.spread = spread;
            let model = CompiledScenario::new(base.clone());
            let Some(mut bounder) = Bounder::new(&model, Bounder::level_for(&base)) else { continue };
            let truth = model.solve();
            let is_too_harsh = |at_best: &Figures| {
                let mut figures = Figure::SCALARS.into_iter().chain(Figure::DETAILS).map(|(figure, _)| figure);
                figures.any(|figure| {
                    figure.merit(at_best) < figure.merit(&truth) - 1e-9 * figure.of(&truth).abs().max(1.0)
                })
            };
            assert!(!bounder.rules_out(&model, is_too_harsh).1, "{name} at spread {spread}");
        }
    }
}

#[test]
fn the_shortcuts_hold_with_every_new_key() {
    let frees = [
        "strategy.partition strategy.topology strategy.parts=2,3 strategy.model",
        "safeguards.gate safeguards.voters=1,3 safeguards.pick safeguards.retries=0,1 safeguards.escalate=none,large",
        "safeguards.retries=0,2 safeguards.retry_factor=0.5,1 safeguards.fallback=stop,continue,human whole_run.restarts=0,1",
    ];
    for (number, (name, mut base)) in small_new_cases().into_iter().enumerate() {
        for free in frees {
            matches_brute_force(&name, &base, free, "", Figure::Score);
        }
        if base.task.steps.total() <= 5 {
            matches_brute_force(&name, &base, "checks safeguards.retries=0,1", "", Figure::Score);
        }
        base.task.spread = 1.0;
        matches_brute_force(&name, &base, frees[number % 3], "silent<=0.2", Figure::Score);
    }
}

#[test]
fn the_shortcuts_hold_with_the_keys_of_version_3() {
    let frees = [
        "strategy.partition strategy.topology strategy.rounds=0,1 strategy.update=append,summarize",
        "safeguards.gate safeguards.retries=0,2 safeguards.retry_share=0.2,1 safeguards.check_every=1,end task.lanes_needed=0,1",
        "strategy.partition assumptions.partition.agents.work_factor=0.5,4 assumptions.update.summarize.shrink_to=0.3,1",
    ];
    let cases = crate::engine::tests::cases_in("tests/cases-3").into_iter();
    for (number, (name, mut base, _)) in cases.filter(|(_, base, _)| effort(base) < 700).enumerate() {
        for free in frees {
            matches_brute_force(&name, &base, free, "", Figure::Score);
        }
        if base.task.steps.entries() <= 3 {
            matches_brute_force(&name, &base, "models", "", Figure::Score);
        }
        if base.task.steps.total() <= 5 {
            matches_brute_force(&name, &base, "checks safeguards.retries=0,1", "", Figure::Score);
        }
        base.task.spread = 1.0;
        matches_brute_force(&name, &base, frees[number % 3], "silent<=0.2", Figure::Score);
    }
}

#[test]
fn models_are_chosen_as_trying_every_assignment_would() {
    let five = "task.steps=5 task.step.1.accuracy=0.8 task.step.2.accuracy=0.99 task.step.4.repeat=3";
    let grids = [
        ("", "", Figure::Score),
        (GATED, "", Figure::Score),
        (GATED, "silent<=0.02 seconds<=40", Figure::CostPerSuccess),
        (GATED, "success>=0.9999 stopped<=0.0001", Figure::Silent),
        ("safeguards.gate=true safeguards.check_every=2 task.fails=0.05 objective.silent_penalty=9", "", Figure::Score),
        (
            "strategy.partition=agents strategy.topology=parallel strategy.parts=2 safeguards.voters=3",
            "",
            Figure::Score,
        ),
        ("whole_run.gate=true whole_run.restarts=1", "", Figure::Score),
        ("task.spread=1", "success<=0.7", Figure::Score),
    ];
    for (words, limits, by) in grids {
        matches_brute_force(words, &scenario(&format!("{five} {words}")), "models", limits, by);
    }
    for (name, base) in small_new_cases().into_iter().filter(|(_, base)| base.task.steps.entries() <= 3) {
        matches_brute_force(&name, &base, "models", "", Figure::Score);
    }
}

#[test]
fn a_model_is_tried_without_restating_what_was_measured() {
    let base = scenario("task.steps=2 task.accuracy=0.6 task.step.1.model=small objective.lambda=0");
    let best = run(&search(&base, "models", "", Figure::Success)).best.unwrap();
    let mut rebuilt = base.clone();
    for change in &best.set {
        assert!(change.to_string().ends_with("instead.model=large"), "{change}");
        rebuilt.assign(&change.to_string()).unwrap();
    }
    assert_eq!((best.set.len(), evaluate(&rebuilt)), (2, best.figures));
}

#[test]
fn twenty_steps_get_their_models_exactly() {
    let accuracies = (1..=20).map(|step| format!(" task.step.{step}.accuracy=0.{}", 999 - 7 * step));
    let base = scenario(&format!("task.steps=20 {GATED} safeguards.fallback=human{}", String::from_iter(accuracies)));
    let findings = run(&search(&base, "models safeguards.escalate=none", "", Figure::Score));
    assert!(findings.exact && findings.searched == 3u64.pow(20));
}

#[test]
fn too_many_models_get_a_climb_that_is_not_called_exact() {
    let base = scenario("task.steps=50 task.accuracy=0.99 objective.lambda=0");
    let findings = run(&search(&base, "models", "dollars<=0", Figure::Score));
    assert!(!findings.exact && findings.method == Method::Climb);
    let all_small = evaluate(&Scenario { strategy: scenario("strategy.model=small").strategy, ..base });
    assert!((findings.best.unwrap().figures.dollars - all_small.dollars).abs() < 1e-9);
}

#[test]
fn models_join_the_default_search_only_where_they_are_used() {
    let size = |words| Space::new(&scenario(words), &[], None).unwrap().size();
    assert_eq!(size("support-desk"), 7_257_600);
    assert_eq!(size("support-desk strategy.model=small"), 7_257_600 * 4 * 3u64.pow(8));
}

#[test]
fn a_search_at_the_limits_pauses_within_each_design() {
    let mut base = Scenario::default();
    let branches = String::from_iter((0..100).map(|number| format!("b{number} = 1\n")));
    let shared_steps = "{},".repeat(199);
    // A step of its own keeps each branch from sharing the solution of another.
    let own_steps: String = (0..100).map(|number| format!("{{ branch = 'b{number}' }},")).collect();
    let text = format!(
        "[task]\nstep = [{shared_steps}{own_steps}]\nadded_tokens = 5\n[task.branches]\n{branches}\
         [safeguards]\ngate = true\ncheck_every = 1\nvoters = 100\npick = 'filtered'"
    );
    let layer = crate::scenario::Layer::parse(crate::base::SourceText::new("limits", text)).unwrap();
    layer.apply(&mut base).unwrap();
    let search = search(&base, "safeguards.retries=0,1", "", Figure::Score);
    let work = Work::on_this_thread();
    let mut stepper = Stepper::new(search.run(&work));
    let mut steps = 0;
    while search.progress().0 == 0 {
        assert!(stepper.step().is_none());
        steps += 1;
    }
    // Each design is 20,000 stages of 100 voters, which is five short steps' worth.
    assert!(steps >= 10, "{steps}");
}

#[test]
fn a_limit_on_changes_gives_the_best_of_the_designs_within_it() {
    let levers = "strategy.prompt strategy.partition safeguards.gate safeguards.retries=0,2";
    let grids = [
        ("support-desk", levers),
        // Under one loop, the design's own prompt acts as a simpler one, which would cost a change.
        ("support-desk strategy.prompt=dynamic task.spread=1", levers),
        ("task.steps=3 task.accuracy=0.8", "models safeguards.gate"),
        ("support-desk", "checks safeguards.retries=0,2 strategy.prompt"),
    ];
    for (words, free) in grids {
        let base = scenario(words);
        let whole = search(&base, free, "", Figure::Score).space;
        let (outers, inners) = (whole.outer_size(), whole.inner_size());
        let changes_and_score = |index: u64| {
            let models = whole.assignments.numbered(index / inners / outers);
            let design = whole.design(&Choice::Grid { outer: index / inners % outers, inner: index % inners, models });
            (changes(&base, &design).len() as u32, evaluate(&design).score)
        };
        let all: Vec<_> = (0..whole.size()).map(changes_and_score).collect();
        let free: Vec<_> = free.split(' ').map(String::from).collect();
        for most in [0, 1, 2, 3, u32::MAX] {
            let found =
                run(&Search::new(Space::within(&base, &free, None, Some(most)).unwrap(), Vec::new(), Figure::Score));
            let scores: Vec<_> = all.iter().filter(|(changes, _)| *changes <= most).map(|(_, score)| *score).collect();
            let best = found.best.unwrap();
            assert!((best.figures.score - scores.iter().copied().fold(f64::MIN, f64::max)).abs() < 1e-9, "{words}");
            assert_eq!([found.size, found.searched], [scores.len() as u64; 2], "{words}, {most}");
            assert!(found.exact && found.front.iter().chain([&best]).all(|design| design.set.len() as u32 <= most));
        }
    }
}

#[test]
fn a_group_adds_nothing_that_is_missing_but_a_named_key_does() {
    let lacking = "support-desk available.gate=false available.voting=false available.human=false";
    let best_of = |words: &str, free| run(&search(&scenario(words), free, "", Figure::Success));
    assert_eq!(best_of(lacking, "safeguards").best.unwrap().set, []);

    let gated = best_of(&format!("{lacking} safeguards.gate=true"), "safeguards").best.unwrap().scenario.safeguards;
    assert!(gated.gate.on && gated.retries == 3 && gated.voters == 1 && gated.fallback.word() == "stop");

    let named = best_of(lacking, "safeguards safeguards.gate");
    assert!(named.best.unwrap().scenario.safeguards.gate.on && named.borrowed == [Capability::Gate]);
}
