//! `import`, and traces as a layer.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::traces::{PROMPT, Trace, has_passed, support_desk, support_desk_with, trace_id};
use crate::{assert_near, json_in, run_in};

fn folder_with(files: &[(&str, String)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn scored() -> TempDir {
    folder_with(&[("traces.jsonl", support_desk())])
}

fn unscored_with(results: String) -> TempDir {
    folder_with(&[("traces.jsonl", support_desk_with(|_| Vec::new())), ("results.csv", results)])
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn refusal(folder: &TempDir, line: &str) -> String {
    let ran = run_in(folder, line, "");
    assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{line}");
    ran.err
}

#[test]
fn the_pipeline_and_its_totals_are_found() {
    let found = json_in(scored(), "import traces.jsonl --score correct --task app.task_id");
    let totals = ["traces", "model_calls", "input_tokens", "output_tokens"].map(|key| found[key].as_u64().unwrap());
    assert_eq!(totals, [40, 128, 104_800, 7200]);
    assert_eq!(each(&found["branches"], "share"), json!([0.6, 0.4]));
    assert_eq!(each(&found["steps"], "name"), json!(["router", "billing", "tech"]));
    assert_near(&found["observed"]["success"], 0.8);
    assert_near(&found["observed"]["tokens"], 2800.0);
    assert!((found["modelled"]["success"].as_f64().unwrap() - 0.8).abs() < 0.01);
    assert!(found["observed"]["dollars"].is_null() && found["spread"].is_number());
    assert!(["skipped_spans", "orphaned_spans", "merged_spans"].iter().all(|key| found[key] == 0));
}

#[test]
fn the_file_and_the_layer_give_the_modelled_figures() {
    for flags in ["", "--textbook", "--set prices.input_per_million=1"] {
        let folder = scored();
        let found = json_in(&folder, &format!("import traces.jsonl --score correct --out mine.toml {flags}"));
        for layer in ["mine.toml".into(), format!("traces.jsonl {flags}")] {
            let figures = json_in(&folder, &format!("eval {layer}"));
            for key in ["success", "tokens", "dollars", "seconds"] {
                assert_near(&figures[key], found["modelled"][key].as_f64().unwrap());
            }
        }
        assert!(json_in(&folder, "advise mine.toml")["steps_unranked"].is_string());
    }
}

#[test]
fn with_no_score_the_scores_are_listed_and_accuracy_is_a_placeholder() {
    let folder = scored();
    let printed = run_in(&folder, "import traces.jsonl --out mine.toml", "").out;
    assert!(printed.contains("`correct`") && printed.contains("import traces.jsonl --score correct"), "{printed}");
    assert!(fs::read_to_string(folder.path().join("mine.toml")).unwrap().contains("placeholder"));
    assert_eq!(json_in(&folder, "eval mine.toml")["accuracy_is_placeholder"], true);
    let found = json_in(&folder, "import traces.jsonl");
    assert!(found["observed"]["success"].is_null() && found["modelled"]["success"].is_null());
    assert!(refusal(&folder, "import traces.jsonl --score corect").contains("did you mean `correct`?"));
}

#[test]
fn a_layer_uses_only_a_lone_score_that_means_correctness() {
    let uses_score = |names: &'static [&'static str]| {
        let traces = support_desk_with(|passed| names.iter().map(|name| (*name, f64::from(passed))).collect());
        let ran = run_in(folder_with(&[("traces.jsonl", traces)]), "eval traces.jsonl --format json", "");
        assert_eq!(ran.err.contains("Accuracy is from the score"), !ran.out.contains("accuracy_is_placeholder"));
        ran.err.contains("Accuracy is from the score")
    };
    assert!(uses_score(&["Correctness"]));
    assert!(!uses_score(&["toxicity"]) && !uses_score(&["correct", "helpful"]) && !uses_score(&[]));
}

#[test]
fn a_threshold_and_a_side_say_which_scores_pass() {
    let traces = support_desk_with(|passed| vec![("harm", if passed { 2.0 } else { 7.0 })]);
    let rows: String =
        (0..40).map(|run| format!("{},{}\n", trace_id(run), if has_passed(run) { 2 } else { 7 })).collect();
    let folder = folder_with(&[("traces.jsonl", traces), ("results.csv", format!("trace_id,harm\n{rows}"))]);
    for import in ["import traces.jsonl --score harm", "import traces.jsonl --score harm --results results.csv"] {
        assert_near(&json_in(&folder, &format!("{import} --threshold 2 --low-is-good"))["observed"]["success"], 0.8);
        assert_near(&json_in(&folder, &format!("{import} --threshold 7"))["observed"]["success"], 0.2);
    }
    assert!(refusal(&folder, "import traces.jsonl --score harm").contains("threshold"));
}

#[test]
fn results_are_joined_by_trace_id_and_what_is_left_over_is_told() {
    let row = |run| format!("task-{},{},{}\n", run / 4, trace_id(run).to_uppercase(), has_passed(run));
    let folder = unscored_with(format!("task,traceId,passed\n{}", (4..43).map(row).collect::<String>()));
    let found = json_in(&folder, "import traces.jsonl --results results.csv");
    let join = json!({"joined_by": "trace", "matched": 36, "traces_without_result": 4, "results_without_trace": 3});
    assert_eq!(found["results"], join);
    assert_near(&found["observed"]["success"], 31.0 / 36.0);
}

#[test]
fn results_are_joined_by_task_and_each_counts_once() {
    let rows: String = (0..40).map(|run| format!("Task-{},{}\n", run / 4, has_passed(run))).collect();
    let results = format!("task,passed\n{rows}");
    let folder = unscored_with(results.clone());
    let found = json_in(&folder, "import traces.jsonl --results results.csv --task app.task_id");
    assert_eq!((&found["results"]["joined_by"], &found["results"]["matched"]), (&json!("task"), &json!(40)));
    assert_near(&found["observed"]["success"], 0.8);
    assert!(run_in(&folder, "import traces.jsonl --results - --task app.task_id", &results).out.contains("32 of 40"));
    assert!(refusal(&folder, "import traces.jsonl --results results.csv").contains("--task"));

    let once = unscored_with("task,passed\ntask-0,no\ntask-1,yes\ntask-7,yes\n".into());
    let found = json_in(once, "import traces.jsonl --results results.csv --task app.task_id");
    assert_eq!(found["scored_traces"], 3);
    assert!(found["spread"].is_null());
}

#[test]
fn notes_on_the_results_advise_only_the_flags_that_reach_them() {
    let row = |run| match run {
        0 => format!("{},0.5,1,soon\n", trace_id(run)),
        _ => format!("{},{},1,3\n", trace_id(run), u8::from(has_passed(run))),
    };
    let folder = unscored_with(format!("trace_id,score,reward,seconds\n{}", (0..40).map(row).collect::<String>()));
    let notes = json_in(&folder, "import traces.jsonl --results results.csv")["notes"].to_string();
    assert!(notes.contains("; --score names another column."), "{notes}");
    assert!(notes.contains("had a time that is no duration, taken as unknown.") && !notes.contains("--seconds"));

    let notes = json_in(&folder, "import traces.jsonl --results results.csv --score score")["notes"].to_string();
    assert!(notes.contains("--threshold sets the lowest score that passes."), "{notes}");
}

/// Runs of an agent of one step.
fn runs_of(agent: &str, step: &str, count: u64) -> String {
    let line = |run| {
        let mut trace = Trace::new(100 + run);
        trace.model_call(step, 5000, 100);
        trace.line(agent, run, &[])
    };
    (0..count).map(line).collect()
}

#[test]
fn agents_are_listed_and_never_blended() {
    let folder = folder_with(&[("a.jsonl", support_desk()), ("b.jsonl", runs_of("nightly digest", "writer", 3))]);
    let found = json_in(&folder, "import b.jsonl a.jsonl");
    assert_eq!((&found["traces"], each(&found["agents"], "traces")), (&json!(40), json!([40, 3])));
    assert!(run_in(&folder, "import .", "").out.contains("--where 'agent=nightly digest'"));
    assert!(run_in(&folder, "eval .", "").err.contains("leaves out 1 other agent"));
    let other = json_in(&folder, "import . --where 'agent=nightly digest'");
    assert_eq!((&other["traces"], each(&other["steps"], "name")), (&json!(3), json!(["writer"])));
}

#[test]
fn no_prompt_gets_out_and_names_stay_text() {
    let name = "=a|\u{1b}[2J\"\n[known]";
    let folder = folder_with(&[("traces.jsonl", runs_of(name, name, 2))]);
    for format in ["table", "json", "csv", "markdown"] {
        let ran = run_in(&folder, &format!("import traces.jsonl --format {format} --out mine.toml --force"), "");
        let all = [ran.out.clone(), ran.err, fs::read_to_string(folder.path().join("mine.toml")).unwrap()].concat();
        assert!(ran.status == 0 && !all.contains(PROMPT) && !all.contains('\u{1b}'), "{all}");
        assert!(format != "csv" || (ran.out.contains("'=a") && !ran.out.contains(",\"=a")), "{all}");
    }
    assert!(json_in(&folder, "explain mine.toml")["links"][0]["name"].as_str().unwrap().starts_with("=a|"));
}

#[test]
fn traces_are_never_written_over_or_taken_for_results() {
    let folder = folder_with(&[("traces.txt", support_desk())]);
    assert!(refusal(&folder, "import traces.txt --out ./traces.txt --force").contains("write over"));
    assert!(refusal(&folder, "fit traces.txt").contains("agentboard import"));
    assert_eq!(fs::read_to_string(folder.path().join("traces.txt")).unwrap(), support_desk());
}

#[test]
fn runs_that_end_in_an_error_are_told_and_put_down_to_its_lane() {
    let line = |run: u64| {
        let mut trace = Trace::new(run);
        trace.lane("web", 2, run < 4);
        trace.lane("code", 3, false);
        trace.line("fan", run, &[("correct", f64::from(run >= 6))])
    };
    let folder = folder_with(&[("traces.jsonl", (0..20).map(line).collect())]);
    let report = run_in(&folder, "import traces.jsonl --score correct --out mine.toml", "").out;
    assert!(report.contains("14 of 16 finished, scored runs passed"), "{report}");
    assert!(report.contains("4 runs ended in an error, all at `web`, and count as failures."), "{report}");
    assert!(fs::read_to_string(folder.path().join("mine.toml")).unwrap().contains("4/20"));
}

#[test]
fn with_scores_for_whole_runs_every_step_has_a_share_of_the_errors() {
    let found = json_in(scored(), "import traces.jsonl --score correct");
    assert_eq!(each(&found["steps"], "accuracy_basis"), json!(["shared_out", "shared_out", "shared_out"]));
}
