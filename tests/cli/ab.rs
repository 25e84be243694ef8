//! `agentboard ab`: two runs, task by task, and the scenarios that are made of them.

use std::fs;
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{ROOT, run_in};

/// One trial of each of so many tasks, of which these pass. A trial takes 100 seconds for each dollar.
pub fn run_of(tasks: u32, passing: Range<u32>, dollars: f64) -> String {
    let row = |task| format!("t{task:02},{},{dollars},{}\n", u8::from(passing.contains(&task)), 100.0 * dollars);
    format!("task,passed,dollars,seconds\n{}", (0..tasks).map(row).collect::<String>())
}

/// The usual two runs in one table, as the models `mini` and `full`.
pub fn both_runs() -> String {
    let rows = |model: &str, run: String| run.lines().skip(1).map(|row| format!("{model},{row}\n")).collect::<String>();
    let mini = rows("mini", run_of(60, 0..30, 0.2));
    format!("model,task,passed,dollars,seconds\n{mini}{}", rows("full", run_of(60, 4..46, 0.5)))
}

pub fn folder_with(a: &str, b: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.csv"), a).unwrap();
    fs::write(folder.path().join("b.csv"), b).unwrap();
    folder
}

/// B wins 16 tasks and loses 4.
pub fn usual() -> TempDir {
    folder_with(&run_of(60, 0..30, 0.2), &run_of(60, 4..46, 0.5))
}

#[track_caller]
pub fn json_in(folder: impl AsRef<Path>, line: &str) -> Value {
    let ran = run_in(folder, &format!("{line} --format json"), "");
    assert_eq!(ran.status, 0, "{line}: {}", ran.err);
    serde_json::from_str(&ran.out).unwrap()
}

#[track_caller]
pub fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() <= 1e-3 * wanted.abs(), "{found} for {wanted}");
}

#[test]
fn the_difference_the_wins_and_the_losses_are_those_of_b() {
    let found = json_in(usual(), "ab a.csv b.csv");
    assert_eq!(["tasks", "wins", "losses"].map(|key| &found[key]), [60, 16, 4]);
    assert_eq!((&found["too_close"], &found["lost"]), (&json!(false), &json!(["t00", "t01", "t02", "t03"])));
    assert_near(&found["difference"], 0.2);
    assert_near(&found["p_value"], 2.0 * 6196.0 / 1_048_576.0);
    assert_near(&found["a"]["cost_per_success"], 0.4);
    assert_near(&found["b"]["dollars"], 0.5);
    let swapped = json_in(usual(), "ab b.csv a.csv");
    assert_near(&swapped["interval"][0], -found["interval"][1].as_f64().unwrap());
}

#[test]
fn one_file_is_split_even_through_a_pipe() {
    let ran = run_in(usual(), "ab - --split model=mini,full --format csv", &both_runs());
    assert_eq!(ran.out.lines().count(), 2, "{}", ran.err);
    assert!(ran.out.contains("\n60,mini,60,0.5,") && ran.out.contains(",16,4,40,false,"), "{}", ran.out);
}

#[test]
fn tasks_of_one_run_only_are_named_and_left_out() {
    let folder = folder_with(&run_of(12, 0..12, 0.2), &run_of(10, 0..9, 0.2));
    let found = json_in(&folder, "ab a.csv b.csv");
    assert_eq!(["tasks", "only_in_a", "only_in_b"].map(|key| &found[key]), [10, 2, 0]);
    let text = run_in(&folder, "ab a.csv b.csv", "").out;
    assert!(text.starts_with("Too close to call") && text.contains("2 tasks that only A has: t10, t11"), "{text}");
}

#[test]
fn bad_input_is_refused_with_the_fix() {
    let folder = usual();
    fs::write(folder.path().join("other.csv"), "task,passed\nx,1\n").unwrap();
    for (line, fix) in [
        ("a.csv other.csv", "no task in common"),
        ("a.csv --split task=t00,t99", "--split task=t99 matches none"),
        ("a.csv --split model=one", "COLUMN=A,B"),
        ("a.csv b.csv --lever strategy.inference=react --measured-with react", "has this setting already"),
    ] {
        let ran = run_in(&folder, &format!("ab {line}"), "");
        assert!(ran.status == 2 && ran.err.contains(fix) && ran.out.is_empty(), "{line}: {}", ran.err);
    }
}

#[test]
fn each_lever_turns_the_fit_of_a_into_b() {
    for (lever, flags, changes_time) in [
        ("prompt=tuned", "", false),
        ("prompt=dynamic", "--steps 4", false),
        ("inference=react", "", true),
        ("inference=composed", "", true),
        ("inference=thinking", "--steps 8 --measured-with react", true),
        ("fine_tuned=true", "", false),
        ("model=large", "--textbook", true),
        ("model=my-4.1", "", true),
    ] {
        let folder = usual();
        let found = json_in(&folder, &format!("ab a.csv b.csv --lever strategy.{lever} {flags} --out m.toml"));
        let a = json_in(&folder, "eval m.toml");
        let b = json_in(&folder, &format!("eval m.toml --set strategy.{lever}"));
        for (figure, of_a, of_b) in [("success", 0.5, 0.7), ("dollars", 0.2, 0.5)] {
            assert_near(&a[figure], of_a);
            assert_near(&b[figure], of_b);
        }
        assert_near(&b["seconds"], if changes_time { 50.0 } else { 20.0 });
        assert_eq!(found["measurement_notes"].to_string().contains("B's seconds"), !changes_time, "{lever}");

        let (key, factor) = found["measured"].as_object().unwrap().iter().next().unwrap();
        assert!(fs::read_to_string(folder.path().join("m.toml")).unwrap().contains(&format!("\"{key}\" = [")));
        let at_worst =
            json_in(&folder, &format!("eval m.toml --set strategy.{lever} --set {key}={}", factor["range"][1]));
        assert_near(&at_worst["success"], 0.5 + found["interval"][0].as_f64().unwrap());
    }
}

#[test]
fn two_models_fail_together_as_the_runs_did_and_the_printed_commands_work() {
    let folder = usual();
    let text = run_in(&folder, "ab a.csv b.csv --out 'two models.toml'", "").out;
    let commands: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("  agentboard ")).collect();
    assert_near(&json_in(&folder, commands[0])["success"], 0.7);
    assert_near(&json_in(&folder, commands[0])["dollars"], 0.5);
    let flawless = format!("{} --set safeguards.gate_recall=1 --set safeguards.gate_false_alarm=0", commands[1]);
    assert_near(&json_in(&folder, &flawless)["success"], 46.0 / 60.0);
}

#[test]
fn runs_that_pass_or_fail_everything_still_give_a_file() {
    for (a, b) in [(0..0, 0..8), (0..8, 0..0), (0..8, 0..8), (0..4, 4..8), (0..4, 0..4)] {
        let folder = folder_with(&run_of(8, a, 0.0), &run_of(8, b, 40.0));
        let found = json_in(&folder, "ab a.csv b.csv --out m.toml");
        assert!(!found["measurement_notes"].as_array().unwrap().is_empty());
        json_in(&folder, "eval m.toml --set strategy.model=b");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn public_results_give_their_known_answers() {
    let data = Path::new(ROOT).join("../shared/data");
    let found = json_in(&data, "ab evidence/swebench_runs.csv --split model=gpt-5-mini,gpt-5");
    assert_eq!((&found["wins"], &found["losses"], &found["too_close"]), (&json!(54), &json!(28), &json!(false)));
    assert!((found["p_value"].as_f64().unwrap() - 0.005).abs() < 0.0005);
    let found = json_in(&data, "ab trials/tau2-gpt-4.1-mini-airline.csv trials/tau2-claude-3-7-sonnet-airline.csv");
    assert_eq!((&found["too_close"], &found["test"]), (&json!(true), &json!("permutation")));
}

/// Two trials of t00 and one of t01. One errored, and one has no dollars.
const WITH_GAPS: &str = "task,passed,dollars\nt00,1,0.1\nt00,error,0.1\nt01,0,0.4\nt01,1,\n";

#[test]
fn errored_trials_that_become_silent_are_named_in_the_report_and_the_file() {
    let folder = folder_with(&format!("{WITH_GAPS}unshared,error,9\n"), &run_of(2, 0..1, 0.5));
    let notes = json_in(&folder, "ab a.csv b.csv --out m.toml")["measurement_notes"].to_string();
    for text in [notes, fs::read_to_string(folder.path().join("m.toml")).unwrap()] {
        assert!(text.contains("A's errored trials (1 of 4) become silent") && text.contains("25.0 points"), "{text}");
        assert!(!text.contains("B's errored"), "{text}");
    }
}

#[test]
fn costs_are_the_means_that_fit_takes_with_its_warning() {
    let folder = folder_with(WITH_GAPS, &run_of(2, 0..1, 0.5));
    let found = json_in(&folder, "ab a.csv b.csv");
    assert_near(&found["a"]["dollars"], 0.2);
    assert_near(&json_in(&folder, "fit a.csv")["costs"]["dollars"]["observed"], 0.2);
    assert!(found["notes"].to_string().contains("A: Only 3 of 4 trials give their dollars"), "{found}");
}

#[test]
fn tokens_that_are_not_given_back_are_named() {
    let with_tokens = |run: String, tokens: u32| {
        let rows: String = run.lines().skip(1).map(|row| format!("{row},{tokens}\n")).collect();
        format!("task,passed,dollars,seconds,tokens\n{rows}")
    };
    for flags in ["", "--lever strategy.inference=thinking"] {
        let folder =
            folder_with(&with_tokens(run_of(60, 0..30, 0.2), 5000), &with_tokens(run_of(60, 4..46, 0.5), 9000));
        let text = run_in(&folder, &format!("ab a.csv b.csv {flags} --out m.toml"), "").out;
        assert!(text.contains("For B's tokens") && text.contains("against 9,000 observed"), "{text}");
        assert!(text.contains("m.toml is A. This gives B, except for its tokens:"), "{text}");
        assert!(fs::read_to_string(folder.path().join("m.toml")).unwrap().contains("B, except for its tokens"));
    }
}

#[test]
fn what_was_fitted_is_not_called_a_teaching_value() {
    let folder = usual();
    json_in(&folder, "ab a.csv b.csv --lever strategy.inference=thinking --out m.toml");
    let text = run_in(&folder, "eval m.toml --set strategy.inference=thinking", "").out;
    assert!(text.contains("inference.thinking.calls."), "{text}");

    // Runs that never fail together give a spread of 0, which is also the default.
    let folder = folder_with(&run_of(8, 0..4, 0.2), &run_of(8, 4..8, 0.5));
    assert_eq!(json_in(&folder, "ab a.csv b.csv --out m.toml")["measured"]["task.spread"]["value"], 0.0);
    let text = run_in(&folder, "eval m.toml", "").out;
    assert!(text.contains("pass^k") && !text.contains("task.spread"), "{text}");
}
