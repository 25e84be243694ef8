//! `ab --lever`: each lever's factor is found again from runs of two designs, or the reason why not is given.

use std::fs;

use serde_json::Value;

use crate::ab::{assert_near, folder_with, json_in, run_of, usual};
use crate::{ROOT, run_in};

const TASK: &str = "--set task.steps=8 --set task.added_tokens=3000 --set task.coupling=0.1 --set task.spread=0";
const TASKS: u32 = 4000;

/// Runs with a design's success and mean dollars.
fn runs_with(figures: &Value) -> String {
    let [success, dollars] = ["success", "dollars"].map(|figure| figures[figure].as_f64().unwrap());
    run_of(TASKS, 0..(success * f64::from(TASKS)).round() as u32, dollars)
}

/// `truth` are the keys that made B, each with its value. The first is the one that has a range.
#[track_caller]
fn assert_found_again(of_a: &[&str], lever: &str, truth: &[(&str, f64)]) {
    let design: String = of_a.iter().map(|set| format!(" --set strategy.{set}")).collect();
    let factors: String = truth.iter().map(|(key, value)| format!(" --set {key}={value}")).collect();
    let measured_with = design.replace("strategy.", "measured_with.");
    let as_b = format!("--set strategy.{lever}");
    let figures = |more: &str| json_in(ROOT, &format!("eval calibrated {TASK}{design}{measured_with}{factors} {more}"));
    let [a, b] = ["", &as_b].map(figures);
    let folder = folder_with(&runs_with(&a), &runs_with(&b));
    let found = json_in(&folder, &format!("ab a.csv b.csv {TASK}{design} --lever strategy.{lever} --out m.toml"));

    let case = format!("{of_a:?} to {lever}: {}", found["measured"]);
    for (key, value) in truth {
        let measured = found["measured"][key]["value"].as_f64().expect(&case);
        assert!((measured / value - 1.0).abs() < 0.03, "{case}");
    }
    let (key, value) = truth[0];
    let [low, high] = [0, 1].map(|end| found["measured"][key]["range"][end].as_f64().unwrap());
    assert!(low < value && value < high, "{case}");
    for (side, sets) in [("a", ""), ("b", &as_b)] {
        let back = json_in(&folder, &format!("eval m.toml {sets}"));
        assert_near(&back["success"], found[side]["success"].as_f64().unwrap());
        if side == "a" || truth.len() > 1 {
            assert_near(&back["dollars"], found[side]["dollars"].as_f64().unwrap());
        }
    }
}

#[test]
fn a_settings_own_factor_is_found_again() {
    for (of_a, lever, table) in [
        (&[][..], "prompt=tuned", "prompt.tuned"),
        (&[], "update=summarize", "update.summarize"),
        (&[], "update=isolate", "update.isolate"),
        (&["update=summarize"], "update=select", "update.select"),
        (&[], "inference=thinking", "inference.thinking"),
        (&["partition=graph"], "inference=mixed", "inference.thinking"),
        (&[], "fine_tuned=true", "fine_tuning"),
        (&["partition=agents"], "rounds=2", "collaboration"),
    ] {
        assert_found_again(of_a, lever, &[(&format!("assumptions.{table}.error_factor"), 0.55)]);
    }
}

#[test]
fn going_back_to_a_plain_setting_measures_the_one_that_was_left() {
    for (of_a, lever, table) in [
        (&["prompt=tuned"][..], "prompt=plain", "prompt.tuned"),
        (&["update=select"], "update=append", "update.select"),
        (&["inference=react"], "inference=direct", "inference.react"),
        (&["fine_tuned=true"], "fine_tuned=false", "fine_tuning"),
        (&["partition=agents", "rounds=1"], "rounds=0", "collaboration"),
    ] {
        assert_found_again(of_a, lever, &[(&format!("assumptions.{table}.error_factor"), 1.6)]);
    }
}

#[test]
fn a_partition_has_its_work_measured_too() {
    for (of_a, lever, partition) in [(&[][..], "partition=agents", "agents"), (&[], "partition=graph", "graph")] {
        let [errors, work] =
            ["error_factor", "work_factor"].map(|key| format!("assumptions.partition.{partition}.{key}"));
        assert_found_again(of_a, lever, &[(&errors, 2.0), (&work, 2.5)]);
    }
    let folder = usual();
    json_in(
        &folder,
        "ab a.csv b.csv --measured-with multi-agent --steps 6 --lever strategy.partition=global --out m.toml",
    );
    for (sets, success, dollars) in [("", 0.5, 0.2), ("--set strategy.partition=global", 0.7, 0.5)] {
        let back = json_in(&folder, &format!("eval m.toml {sets}"));
        assert_near(&back["success"], success);
        assert_near(&back["dollars"], dollars);
    }
}

#[test]
fn a_lever_with_no_factor_measures_the_key_through_which_it_acts() {
    let agents = "partition=agents";
    assert_found_again(&[agents], "parts=6", &[("assumptions.handoff.error", 0.04)]);
    assert_found_again(&["partition=graph"], "parts=6", &[("task.novelty", 0.08)]);
    assert_found_again(&[agents], "topology=chain", &[("assumptions.handoff.review_factor", 0.5)]);
    assert_found_again(&[agents], "topology=parallel", &[("assumptions.handoff.merge_conflict", 0.7)]);
    assert_found_again(&[agents, "rounds=1"], "rounds=4", &[("assumptions.handoff.error", 0.15)]);
}

#[test]
fn a_factor_that_cannot_act_is_refused_with_the_cause_and_the_fix() {
    let folder = usual();
    let labelled = "[[task.step]]\npart = \"reader\"\n[[task.step]]\npart = \"writer\"\n";
    fs::write(folder.path().join("labelled.toml"), labelled).unwrap();
    let team = "--set strategy.partition=agents";
    for (flags, cause, fix) in [
        ("strategy.update=select", "select drops nothing", "task.added_tokens"),
        ("strategy.update=summarize --steps 3 --set task.added_tokens=500", "more than 1,000", "summarize.keep"),
        (
            &format!("strategy.parts=2 --measured-with labelled.toml {team}"),
            "`part` or `lane` labels",
            "no such labels",
        ),
        ("strategy.rounds=1", "only agents have rounds", team),
        ("strategy.parts=5", "has no parts", team),
        (&format!("strategy.parts=5 {team}"), "needs a step", "--steps"),
        (&format!("strategy.topology=parallel --steps 6 --textbook {team}"), "coupling is 0", "task.coupling="),
        ("safeguards.retries=2", "not a lever", "strategy.rounds"),
    ] {
        let ran = run_in(&folder, &format!("ab a.csv b.csv --lever {flags}"), "");
        assert!(ran.status == 2 && ran.err.contains(cause) && ran.err.contains(fix), "{flags}: {}", ran.err);
    }
    let found = json_in(&folder, "ab a.csv b.csv --lever strategy.partition=agents --measured-with labelled.toml");
    assert_eq!(found["measured"].as_object().unwrap().len(), 1);
    assert!(found["measurement_notes"].to_string().contains("work_factor does not act where"), "{found}");
}

#[test]
fn a_result_that_no_value_gives_is_not_called_measured() {
    let folder = usual();
    let line = "ab a.csv b.csv --steps 6 --set strategy.partition=agents --lever strategy.parts=6 --out m.toml";
    let text = run_in(&folder, line, "").out;
    assert!(
        text.contains("No value of assumptions.handoff.error") && text.contains("except for its success"),
        "{text}"
    );
    assert!(!fs::read_to_string(folder.path().join("m.toml")).unwrap().contains("gives B's success"));
    assert_near(&json_in(&folder, "eval m.toml")["success"], 0.5);
}
