//! The keys of format version 2: names, the rules between keys, and the ways from one scenario to another.

use std::path::{Path, PathBuf};

use super::layered;
use crate::analysis::sweep::axis::Axis;
use crate::engine::tests::scenario;
use crate::scenario::edit::edited;
use crate::scenario::*;

const ROUTER: &str = r#"
[task.branches]
faq = 70
refund = 20
other = 10

[[task.step]]
name = "route"

[[task.step]]
name = "pay"
branch = "Refund"
on."GPT-4.1" = { accuracy = "48/50" }

[models."gpt-4.1"]
error_factor = 0.8
"#;

fn opened(toml: &str) -> Scenario {
    layered(&Scenario::default(), toml).unwrap_or_else(|error| panic!("{error}\n{toml}"))
}

fn after(start: &Scenario, assignments: &[&str]) -> Scenario {
    let mut changed = start.clone();
    for assignment in assignments {
        changed.assign(assignment).unwrap_or_else(|error| panic!("{assignment}: {error}"));
    }
    changed
}

/// The text of every reference case for version 2.
fn case_texts() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases-2");
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

fn assert_changes_lead(from: &Scenario, to: &Scenario) {
    let assignments: Vec<String> = changes(from, to).iter().map(Change::to_string).collect();
    assert_eq!(after(from, &assignments.iter().map(String::as_str).collect::<Vec<_>>()), *to);
}

#[test]
fn every_case_saves_and_opens_again() {
    for case in case_texts().iter().map(|text| opened(text)) {
        assert_eq!(opened(&write::full(&case)), case);
    }
}

#[test]
fn changes_and_edits_lead_from_each_case_to_others() {
    let texts = case_texts();
    let cases: Vec<_> = texts.iter().map(|text| opened(text)).collect();
    for (place, from) in cases.iter().enumerate() {
        assert_changes_lead(&Scenario::default(), from);
        for to in [1, 7, 30].map(|further| &cases[(place + further) % cases.len()]) {
            if !to.task.steps.list().is_empty() || from.task.steps.list().is_empty() {
                assert_changes_lead(from, to);
            }
            assert_eq!(rebase(from, to, from), *to);
            let mut saved = opened(&edited(&texts[place], from, to).unwrap());
            // A file keeps its own order of branches.
            let place_in_target = |name: &Name| to.task.branch_names().position(|own| own == *name);
            saved.task.branches.sort_by_key(|(name, _)| place_in_target(name));
            assert_eq!(saved, *to);
        }
    }
}

#[test]
fn names_keep_their_spelling_and_match_loosely() {
    let router = after(&opened(ROUTER), &["strategy.model=GPT_4.1", "task.step.pay.on.gpt-4.1.seconds=6"]);
    let model = Name::new("gpt-4.1");
    let pay = &router.task.steps.list()[1];
    assert_eq!(router.strategy.model, model);
    assert_eq!(pay.branches, [Name::new("refund")]);
    assert_eq!(pay.measured_on(model).map(|on| (on.accuracy.unwrap().get(), on.seconds)), Some((0.96, Some(6.0))));
}

#[test]
fn every_key_reads_back_by_its_name_however_odd() {
    let odd = opened(
        r#"
        task.branches = { "a=b" = 1, "x, y" = 2, none = 3, 'q"\' = 4, "日本.語" = 5 }
        task.step = [{ name = "s.on.t" }, { branch = ["x, y", "none"] }, { branch = "none" }]
        models = { "a=b" = { time_factor = 2 }, "llama3:8b" = {}, "v1.seconds" = { error_factor = 3 } }
        "#,
    );
    for key in [Key::all(&odd), Key::in_entry(0, &odd), Key::in_entry(1, &odd), Key::in_entry(2, &odd)].concat() {
        let name = key.name(&odd);
        assert_eq!(Key::parse(&name, &odd), Ok(key), "{name}");
        if !key.is(&fields::TASK_STEPS) {
            assert_eq!(after(&odd, &[&format!("{name}={}", key.get(&odd))]), odd, "{name}");
        }
    }
    assert_eq!(opened(&write::full(&odd)), odd);
    assert_changes_lead(&Scenario::default(), &odd);
    let axis = Axis::parse("strategy.model=Llama3:8b,small", &odd, |_| Ok(Vec::new())).unwrap();
    assert_eq!(axis.values, [Value::Word("llama3:8b"), Value::Word("small")]);
}

#[test]
fn setting_one_weight_makes_it_that_share() {
    let router = opened(ROUTER);
    let moved = after(&router, &["task.branches.faq=40%"]);
    assert_eq!(moved.task.branches.iter().map(|(_, weight)| *weight).collect::<Vec<_>>(), [40.0, 40.0, 20.0]);
    assert_eq!(changes(&router, &moved).iter().map(Change::to_string).collect::<Vec<_>>(), ["task.branches.faq=0.4"]);
    // Branches that have no weight left share the rest evenly.
    let back = after(&router, &["task.branches.faq=1", "task.branches.faq=0.5"]);
    assert_eq!(back.task.branch_shares().iter().map(|(_, share)| *share).collect::<Vec<_>>(), [0.5, 0.25, 0.25]);
}

#[test]
fn a_model_with_prices_of_its_own_has_a_price_factor_of_one() {
    let factor = |scenario: &Scenario| scenario.models.get(Name::SMALL).price_factor;
    let start = Scenario::default();
    let priced = after(&start, &["models.small.input_per_million=1"]);
    assert_eq!(factor(&priced), 1.0);
    assert_eq!(priced, opened("models.small.input_per_million = 1"));
    assert_eq!(factor(&after(&start, &["models.small.price_factor=0.5", "models.small.input_per_million=1"])), 0.5);
    let both = opened("models.small = { price_factor = 0.15, input_per_million = 1 }");
    assert_eq!(factor(&both), 0.15);
    for (from, to) in [(&start, &both), (&both, &priced), (&priced, &start)] {
        assert_changes_lead(from, to);
        assert_eq!(opened(&edited(&write::full(from), from, to).unwrap()), *to);
    }
}

#[test]
fn an_assignment_that_breaks_a_rule_changes_nothing() {
    let start =
        after(&opened(ROUTER), &["task.step.route.turns=12", "task.step.route.lane=a", "task.step.pay.kind=tool"]);
    let refused = [
        ("strategy.model=huge", "there is no model"),
        ("task.step.pay.check={ escalate = 'huge' }", "there is no model"),
        ("task.step.pay.instead={ inference = 'react', model = 'huge' }", "there is no model"),
        ("models.none.error_factor=2", "cannot be called"),
        ("models.gpt-4.1=none", "is in use"),
        ("task.step.pay.branch=billing", "there is no branch"),
        ("task.branches={ faq = 1 }", "there is no branch"),
        ("task.branches={ faq = 0, refund = 0 }", "add up to 0"),
        ("task.step.route.branch=faq", "has no steps"),
        ("task.step.pay.turns=3", "a tool cannot be a loop"),
        ("task.step.route.turns_p95=11", "is below turns"),
        ("task.step.route.part=x", "not both"),
        ("task.step.route.max_turns=10000", "10,001 steps"),
    ];
    for (assignment, message) in refused {
        let mut tried = start.clone();
        let error = tried.assign(assignment).unwrap_err().summary();
        assert!(error.contains(message), "{assignment}: {error}");
        assert_eq!(tried, start, "{assignment}");
    }
}

#[test]
fn the_limits_count_each_path_and_all_paths() {
    let two_long_paths = "task.branches = { a = 1, b = 1 }
        task.step = [{ branch = 'a', repeat = 10000 }, { branch = 'b', repeat = 10000 }]";
    assert_eq!(opened(two_long_paths).task.steps.total(), 20_000);
    let branches = |count: u32| (0..count).map(|number| format!("task.branches.b{number} = 1\n")).collect::<String>();
    assert!(opened(&branches(100)).assign("task.steps=300").is_ok());
    assert!(opened(&branches(100)).assign("task.steps=301").is_err());
    assert!(layered(&Scenario::default(), &branches(101)).is_err());
}

#[test]
fn a_check_can_undo_an_escalation() {
    let built = scenario("support-desk safeguards.escalate=large task.step.1.check.escalate=none");
    assert_eq!(built.task.steps.checks().next().unwrap().over(&built.safeguards).escalate, None);
}

#[test]
fn each_new_lock_opens_with_what_it_needs() {
    let locks = [
        ("safeguards.pick", "safeguards.gate=true", "task.step.1.check.voters=3"),
        ("safeguards.retry_factor", "safeguards.gate=true", "safeguards.retries=1"),
        ("safeguards.retry_tokens", "safeguards.retries=1", "task.fails=0.1"),
        ("safeguards.gate_judges", "safeguards.voters=3", "safeguards.gate=true"),
        ("whole_run.gate_correlation", "safeguards.gate=true", "whole_run.gate=true"),
        ("safeguards.escalate", "task.steps=3", "task.step.1.turns=5"),
        ("whole_run.restarts", "safeguards.fallback=continue", "task.fails=0.1"),
        ("strategy.parts", "strategy.partition=graph task.step.1.part=a", "task.step.1.part="),
        ("strategy.model", "task.step.*.model=small", "task.step.2.model="),
        ("task.step.1.max_turns", "task.steps=3", "task.step.1.turns=5"),
    ];
    for (name, words, unlocking) in locks {
        let locked = scenario(words);
        let key = Key::parse(name, &locked).unwrap();
        assert!(key.is_locked(&locked), "{name}");
        assert!(!key.is_locked(&after(&locked, &[unlocking])), "{name}");
    }
    // Labels on one path leave `parts` to lay out the others.
    let router = after(&opened(ROUTER), &["strategy.partition=graph", "task.step.pay.part=billing"]);
    assert!(!Key::from(&fields::STRATEGY_PARTS).is_locked(&router));
}

#[test]
fn a_pinned_design_brings_its_models_and_trials() {
    let pinned = scenario("task.steps=2 models.mine.error_factor=0.5 task.step.2.instead.model=mine");
    let next = scenario("task.steps=2").with_pinned(&pinned);
    assert_eq!(next, pinned);
    let on_lever = scenario("models.mine.error_factor=0.5 strategy.model=mine");
    assert_eq!(Scenario::default().with_design_of(&on_lever), on_lever);
}

#[test]
fn a_reload_that_removes_a_branch_leaves_a_valid_scenario() {
    let old = opened(ROUTER);
    let on_board = after(&old, &["task.step.pay.branch=other", "task.coupling=0.5"]);
    let in_file = opened(&ROUTER.replace("other = 10", ""));
    assert_eq!(rebase(&old, &on_board, &in_file), after(&in_file, &["task.coupling=0.5"]));
}

#[test]
fn the_rows_of_version_1_keep_their_places() {
    assert!(Field::top_level().map(|field| field.version).is_sorted());
    assert!(Field::all().filter(|field| field.version > 1).all(|field| field.usual_settings().is_empty()));
}
