//! `agentboard ab` as a gate: uneven trials, clusters, graded scores, margins and traces.

use std::fs;
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::ab::run_of;
use crate::{ROOT, Ran, assert_near, json_in, run_in};

fn on_samples(line: &str) -> Ran {
    run_in(Path::new(ROOT).join("tests/faults/results"), &format!("ab {line}"), "")
}

#[track_caller]
fn json_of_samples(line: &str) -> Value {
    json_in(Path::new(ROOT).join("tests/faults/results"), &format!("ab {line}"))
}

fn ends(range: &Value) -> [f64; 2] {
    [0, 1].map(|end| range[end].as_f64().unwrap())
}

fn folder_with(files: &[(&str, String)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn one_lucky_trial_a_task_does_not_beat_ten() {
    for line in ["one-trial.csv ten-trials.csv", "ten-trials.csv one-trial.csv"] {
        let found = json_of_samples(line);
        let [low, high] = ends(&found["interval"]);
        assert!(found["too_close"] == true && low < 0.0 && high > 0.0, "{found}");
    }
}

#[test]
fn swapping_the_runs_gives_the_reciprocal_factor_and_range() {
    let [one, other] = ["all-pass.csv half-pass.csv", "half-pass.csv all-pass.csv"].map(|files| {
        let found = json_of_samples(&format!("{files} --lever strategy.inference=thinking"));
        let factor = &found["measured"]["assumptions.inference.thinking.error_factor"];
        let [low, high] = ends(&factor["range"]);
        [low, factor["value"].as_f64().unwrap(), high]
    });
    assert!((5.5..6.5).contains(&one[0]), "{one:?}");
    for (factor, swapped) in one.iter().zip(other.iter().rev()) {
        assert!((factor * swapped - 1.0).abs() < 0.01, "{one:?} {other:?}");
    }
}

#[test]
fn whole_clusters_are_tested_and_a_column_that_groups_tasks_is_named() {
    let found = json_of_samples("clusters.csv --split run=old,new --cluster passage");
    assert_near(&found["difference"], 0.175);
    assert_near(&found["p_value"], 0.5);
    assert!(found["clusters"] == 8 && ends(&found["interval"])[0] < 0.0 && found["notes"] == json!([]), "{found}");
    assert!(json_of_samples("clusters.csv --split run=old,new")["notes"].to_string().contains("--cluster passage"));
}

#[test]
fn graded_scores_lead_unless_a_threshold_is_given() {
    let line = "partial-credit.csv --split run=old,new";
    let text = on_samples(line).out;
    assert!(text.starts_with("B is better") && text.contains("rose from 0.535 to 0.754"), "{text}");
    let (unasked, asked) = (json_of_samples(line), json_of_samples(&format!("{line} --mean")));
    assert_near(&unasked["difference"], -0.05);
    assert!((asked["difference"].as_f64().unwrap() - 0.219).abs() < 1e-3);
    assert_eq!(
        ["difference", "interval"].map(|key| &unasked["mean"][key]),
        ["difference", "interval"].map(|key| &asked[key])
    );
    assert_eq!(json_of_samples(&format!("{line} --threshold 0.5")).get("mean"), None);
}

#[test]
fn a_gate_fails_where_b_is_worse_or_not_shown_to_be_within_its_margin() {
    for (line, status, reason) in [
        (
            "margin.csv --split model=full,lite --fail-if-worse success --margin success=3",
            0,
            "within the margin of −3.0 points",
        ),
        ("margin.csv --split model=full,lite --fail-if-worse success --margin success=2", 1, "do not show"),
        ("margin.csv --split model=full,lite --fail-if-worse success", 0, "not worse beyond noise"),
        ("all-pass.csv half-pass.csv --fail-if-worse success,dollars", 1, "success failed: B is worse"),
        ("all-pass.csv half-pass.csv --fail-if-worse success --margin success=70", 0, "success passed"),
        ("half-pass.csv all-pass.csv --fail-if-worse success,seconds", 1, "seconds failed"),
        ("half-pass.csv all-pass.csv --fail-if-worse dollars --margin dollars=10", 1, "past the margin of +10.0%"),
        ("half-pass.csv all-pass.csv --fail-if-worse dollars --margin dollars=150", 0, "dollars passed"),
        ("partial-credit.csv --split run=new,old --fail-if-worse success", 1, "mean score failed"),
        (
            "partial-credit.csv --split run=old,new --mean --fail-if-worse success --margin success=1",
            0,
            "mean score passed",
        ),
    ] {
        let ran = on_samples(line);
        assert!(ran.status == status && ran.out.contains(reason), "{line}: {}{}", ran.out, ran.err);
        assert_eq!(ran.err.contains("failed"), status == 1, "{line}: {}", ran.err);
    }
}

#[test]
fn a_gate_that_cannot_be_judged_is_refused() {
    for (flags, fix) in [
        ("--fail-if-worse dollars", "add a column `dollars`"),
        ("--fail-if-worse success,seconds --margin seconds=10", "add a column `seconds`"),
        ("--fail-if-worse sucess", "`success`"),
        ("--fail-if-worse success --margin dollars=10", "add dollars to --fail-if-worse"),
        ("--fail-if-worse success --margin success=-1", "0 or more"),
        ("--fail-if-worse success --margin success=nan", "0 or more"),
        ("--margin success=3", "--fail-if-worse"),
    ] {
        let ran = on_samples(&format!("margin.csv --split model=full,lite {flags}"));
        assert!(ran.status == 2 && ran.err.contains(fix) && ran.out.is_empty(), "{flags}: {}", ran.err);
    }
}

#[test]
fn one_task_shows_no_cost_to_be_within_a_margin() {
    let folder = folder_with(&[("a.csv", run_of(1, 0..1, 0.2)), ("b.csv", run_of(1, 0..1, 0.2))]);
    assert_eq!(run_in(folder, "ab a.csv b.csv --fail-if-worse dollars --margin dollars=10", "").status, 1);
}

#[test]
fn the_prompts_of_one_promptfoo_run_are_paired_and_the_split_is_offered() {
    assert_eq!(json_of_samples("two-prompts.json --split promptIdx=0,1")["tasks"], 8);
    let ran = on_samples("two-prompts.json");
    assert!(ran.status == 2 && ran.err.contains("--split promptIdx=0,1"), "{}", ran.err);
}

/// Forty traces of one call each, of which these are right.
fn traces(right: Range<u64>, seconds: u64) -> String {
    let trace = |run: u64| {
        let attributes = [
            ("gen_ai.operation.name", json!({"stringValue": "chat"})),
            ("gen_ai.usage.input_tokens", json!({"intValue": 100})),
            ("ticket", json!({"stringValue": format!("t{run}")})),
            ("grade", json!({"boolValue": right.contains(&run)})),
        ];
        let start = 1_790_000_000_000_000_000 + run * 1_000_000_000_000;
        let span = json!({
            "traceId": format!("{:032x}", run + 1),
            "spanId": format!("{:016x}", run + 1),
            "name": "chat",
            "startTimeUnixNano": start.to_string(),
            "endTimeUnixNano": (start + (seconds + run % 3) * 1_000_000_000).to_string(),
            "attributes": attributes.map(|(key, value)| json!({"key": key, "value": value})),
        });
        format!("{}\n", json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}))
    };
    (0..40).map(trace).collect()
}

#[test]
fn traces_are_paired_by_task_or_else_compared_unpaired() {
    let folder = folder_with(&[("a.jsonl", traces(0..20, 10)), ("b.jsonl", traces(0..28, 20))]);
    let paired = json_in(&folder, "ab a.jsonl b.jsonl --score grade --task ticket");
    assert_eq!(["tasks", "wins", "too_close"].map(|key| &paired[key]), [&json!(40), &json!(8), &json!(false)]);

    let unpaired = json_in(&folder, "ab a.jsonl b.jsonl --score grade --out m.toml");
    assert_near(&unpaired["difference"], 0.2);
    assert!(unpaired["paired"] == false && unpaired["too_close"] == true, "{unpaired}");
    assert!(unpaired["notes"].to_string().contains("compared unpaired"));
}

#[test]
fn traces_without_verdicts_can_be_gated_on_cost_but_not_on_success() {
    let unscored = |seconds| traces(0..0, seconds).replace(r#"{"boolValue":false}"#, r#"{"stringValue":"later"}"#);
    let folder = folder_with(&[("a.jsonl", unscored(10)), ("b.jsonl", unscored(20))]);
    for (flags, status) in [("", 2), ("--fail-if-worse success", 2), ("--fail-if-worse seconds", 1)] {
        let ran = run_in(&folder, &format!("ab a.jsonl b.jsonl {flags}"), "");
        assert!(ran.status == status && (status == 1 || ran.err.contains("--score")), "{flags}: {}", ran.err);
    }
}

#[test]
fn verdicts_that_are_joined_by_task_come_from_a_file_for_each_side() {
    let verdicts = |passing| run_of(40, passing, 0.1).replace("\nt0", "\nt");
    let by_trace: String = (1..=40).map(|run| format!("{run:032x},1\n")).collect();
    let folder = folder_with(&[
        ("a.jsonl", traces(0..0, 10)),
        ("b.jsonl", traces(0..0, 10)),
        ("a.csv", verdicts(0..30)),
        ("b.csv", verdicts(0..20)),
        ("both.csv", format!("trace_id,passed\n{by_trace}")),
    ]);
    let line = "ab a.jsonl b.jsonl --task ticket --results";
    assert_eq!(json_in(&folder, &format!("{line} a.csv --results-b b.csv"))["losses"], 10);
    assert_eq!(json_in(&folder, &format!("{line} both.csv"))["ties"], 40);
    let ran = run_in(&folder, &format!("{line} a.csv"), "");
    assert!(ran.status == 2 && ran.err.contains("--results-b"), "{}", ran.err);
}
