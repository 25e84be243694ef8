//! The built-in patterns, and `new --from`.

use std::fs;

use serde_json::Value;

use crate::{json, json_in, run, run_in};

fn pattern_names() -> Vec<String> {
    let presets = json("presets");
    let patterns = presets.as_array().unwrap().iter().filter(|preset| preset["kind"] == "pattern");
    patterns.map(|preset| preset["name"].as_str().unwrap().to_owned()).collect()
}

/// The commands that a pattern's comments give: a pair in which it pays, and then a pair in which it does not.
fn commands_in(pattern: &str) -> [String; 4] {
    let text = run(&format!("presets {pattern}")).out;
    let commands: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("#   agentboard ")).collect();
    <[&str; 4]>::try_from(commands).unwrap().map(String::from)
}

/// What `eval` gives, which must come with no warning.
fn evaluated(command: &str) -> Value {
    let ran = run(&format!("{command} --format json"));
    assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{command}");
    serde_json::from_str(&ran.out).unwrap()
}

fn figure(command: &str, name: &str) -> f64 {
    evaluated(command)[name].as_f64().unwrap()
}

#[test]
fn each_pattern_pays_on_one_side_of_its_setting_and_not_on_the_other() {
    const CLEAR_MARGIN: f64 = 0.005;
    let patterns = pattern_names();
    assert_eq!(patterns.len(), 13);
    for pattern in patterns {
        let commands = commands_in(&pattern);
        assert_eq!(commands[0], format!("eval {pattern}"));
        let [as_it_stands, its_rival, past_the_setting, rival_there] = commands.map(|line| figure(&line, "score"));
        assert!(as_it_stands > its_rival + CLEAR_MARGIN, "{pattern}: {as_it_stands} against {its_rival}");
        assert!(past_the_setting < rival_there - CLEAR_MARGIN, "{pattern}: {past_the_setting} against {rival_there}");
    }
}

#[test]
fn more_turns_and_more_samples_are_right_more_often_even_where_they_score_lower() {
    for pattern in ["coding-loop", "sample-and-filter"] {
        let [_, _, generous, as_it_stands] = commands_in(pattern);
        assert!(figure(&generous, "success") > figure(&as_it_stands, "success"), "{pattern}");
    }
}

#[test]
fn five_workers_do_better_than_three_only_if_some_can_be_spared() {
    let folder = tempfile::tempdir().unwrap();
    let five = run("presets research-team").out;
    let is_kept = |table: &&str| !table.contains("lane = \"data\"") && !table.contains("lane = \"forums\"");
    let three: Vec<_> = five.split("\n\n").filter(is_kept).collect();
    fs::write(folder.path().join("three.toml"), three.join("\n\n")).unwrap();
    let of_three = json_in(&folder, "eval three.toml");
    for name in ["success", "score", "dollars"] {
        assert!(figure("eval research-team", name) > of_three[name].as_f64().unwrap(), "{name}");
    }
    assert!(figure("eval research-team --set task.lanes_needed=0", "success") < of_three["success"].as_f64().unwrap());
}

#[test]
fn keeping_work_is_as_right_as_starting_afresh_and_costs_less() {
    for (pattern, check) in [("fix-until-green", "task.step.patch.check"), ("plan-and-execute", "safeguards")] {
        let kept = evaluated(&format!("eval {pattern}"));
        let afresh = evaluated(&format!("eval {pattern} --set {check}.retry_share=1"));
        crate::assert_near(&kept["success"], afresh["success"].as_f64().unwrap());
        assert!(kept["dollars"].as_f64() < afresh["dollars"].as_f64(), "{pattern}");
    }
}

#[test]
fn approval_trades_time_for_fewer_silent_failures() {
    let [approved, unapproved, ..] = commands_in("approval");
    assert!(figure(&approved, "silent") < figure(&unapproved, "silent"));
    assert!(figure(&approved, "seconds") > figure(&unapproved, "seconds"));
}

#[test]
fn compaction_lowers_a_cached_bill_that_a_sliding_window_raises() {
    let [compacted, whole, ..] = commands_in("long-session").map(|command| figure(&command, "dollars"));
    let sliding = json("eval long-session --set assumptions.update.summarize.shrink_to=1")["dollars"].as_f64().unwrap();
    assert!(compacted < whole && whole < sliding, "{compacted}, {whole} and {sliding}");
}

#[test]
fn a_copy_keeps_the_comments_and_gives_the_same_figures() {
    let folder = tempfile::tempdir().unwrap();
    for name in pattern_names().into_iter().chain(["invoice-intake".into()]) {
        assert_eq!(run_in(&folder, &format!("new my-{name}.toml --from {name}"), "").status, 0);
        let copy = fs::read_to_string(folder.path().join(format!("my-{name}.toml"))).unwrap();
        let original = run(&format!("presets {name}")).out;
        let without_version = original.replace("version = 2\n", "").replace("version = 3\n", "");
        assert!(copy.replace("version = 3\n", "").starts_with(&without_version), "{copy}");
        assert!(copy.contains("\n[sources]\npreset = ["), "{copy}");
        assert_eq!(json_in(&folder, &format!("eval my-{name}.toml")), json(&format!("eval {name}")));
    }
}

#[test]
fn a_copy_never_replaces_a_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.toml");
    fs::write(&file, "# my work").unwrap();
    assert_eq!(run_in(&folder, "new mine.toml --from router", "").status, 2);
    assert_eq!(run_in(&folder, "new mine.toml --from ruter --force", "").status, 2);
    assert_eq!(fs::read_to_string(file).unwrap(), "# my work");
}

#[test]
fn a_name_that_cannot_be_copied_is_explained() {
    for (name, help) in [("ruter", "did you mean `router`"), ("react", "`agentboard FILE react`")] {
        let ran = run(&format!("new - --from {name}"));
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(help), "{}", ran.err);
    }
}

#[test]
fn a_file_with_a_patterns_name_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("router"), "task = { steps = 1, accuracy = 0.5 }").unwrap();
    fs::create_dir(folder.path().join("cascade")).unwrap();
    assert_eq!(json_in(&folder, "eval router")["success"], 0.5);
    assert_eq!(json_in(&folder, "eval cascade"), json("eval cascade"));
}

#[test]
fn the_starter_keeps_its_measurements_under_the_design_that_they_came_from() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "new mine.toml", "");
    let figures = json_in(&folder, "eval mine.toml");
    crate::assert_near(&figures["success"], 0.94 * 0.88 * 0.98);
    crate::assert_near(&figures["seconds"], 3.0 * 3.0);
}
