//! `--require` on scenarios that came from recorded runs.

use std::fs;

use tempfile::TempDir;

use crate::{json_in, run, run_in};

/// 100 runs, of which 80 pass. Ten take 100 s and the others 10 s. They state no cost.
fn folder_with_runs() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let row = |run: u32| format!("t{run},{},{}\n", u8::from(!run.is_multiple_of(5)), if run < 10 { 100 } else { 10 });
    fs::write(
        folder.path().join("runs.csv"),
        format!("task,passed,seconds\n{}", (0..100).map(row).collect::<String>()),
    )
    .unwrap();
    fs::write(folder.path().join("traces.jsonl"), crate::traces::support_desk()).unwrap();
    assert_eq!(run_in(&folder, "fit runs.csv --out fitted.toml", "").status, 0);
    folder
}

#[test]
fn an_unchanged_scenario_is_judged_on_its_runs() {
    let folder = folder_with_runs();
    assert_eq!(run_in(&folder, "ab runs.csv runs.csv --out pair.toml", "").status, 0);
    for layers in [
        "runs.csv",
        "runs.csv --textbook",
        "fitted.toml",
        "fitted.toml --set objective.lambda=1",
        "fitted.toml llm-judge",
        "pair.toml",
    ] {
        let missed = run_in(&folder, &format!("eval {layers} --require p95_seconds<=60"), "");
        assert_eq!(missed.status, 1, "{layers}: {}", missed.err);
        assert!(missed.err.contains("observed to be 100, in the 100 recorded runs"), "{layers}: {}", missed.err);
        let met = json_in(&folder, &format!("eval {layers} --require success>=0.8 --require p50_seconds<=10"));
        assert_eq!([&met["requirements"][0]["observed"], &met["requirements"][1]["observed"]], [0.8, 10.0]);
    }
}

#[test]
fn a_changed_design_is_judged_on_the_model_where_that_fits() {
    let folder = folder_with_runs();
    let changed = "eval fitted.toml --set strategy.prompt=tuned";
    let met = json_in(&folder, &format!("{changed} --require success>=0.81"));
    assert!(met["requirements"][0].get("observed").is_none());
    let refused = run_in(&folder, &format!("{changed} --require p95_seconds<=60"), "");
    assert!(refused.status == 2 && refused.err.contains("poorly"), "{}", refused.err);
}

#[test]
fn a_figure_that_was_never_measured_is_refused_with_the_way_to_measure_it() {
    let folder = folder_with_runs();
    assert_eq!(run_in(&folder, "import traces.jsonl --out unscored.toml", "").status, 0);
    assert_eq!(run_in(&folder, "fit --pass-k 0.7,0.6 --out published.toml", "").status, 0);
    for (command, way) in [
        ("eval fitted.toml --require dollars<=100", "add a column `dollars`"),
        ("eval runs.csv --require pass^3>=0.1", "at least 2 times"),
        ("eval runs.csv --require stopped<=0.01", "add a column `error`"),
        ("eval traces.jsonl --require stopped_by_turn_limit<=0.01", "the runs do not state it"),
        ("eval unscored.toml --require success>=0.1", "--score"),
        ("eval published.toml --require seconds<=100", "add a column `seconds`"),
        ("optimize unscored.toml --max-changes 1 --require success>=0.1", "--score"),
    ] {
        let refused = run_in(&folder, command, "");
        assert!(refused.status == 2 && refused.err.contains(way), "{command}: {}", refused.err);
    }
    assert_eq!(run_in(&folder, "eval fitted.toml --set task.dollars=1 --require dollars<=100", "").status, 0);
}

#[test]
fn imported_traces_are_judged_on_their_runs_and_a_saved_copy_keeps_that() {
    let folder = folder_with_runs();
    assert_eq!(run_in(&folder, "import traces.jsonl --score correct --out mine.toml", "").status, 0);
    assert_eq!(run_in(&folder, "export mine.toml --format toml --out copy.toml", "").status, 0);
    assert!(run_in(&folder, "eval mine.toml", "").out.lines().next().unwrap().ends_with("As measured"));
    for layer in ["mine.toml", "copy.toml", "traces.jsonl"] {
        let met = json_in(&folder, &format!("eval {layer} --require p95_seconds<=1000"));
        assert!(met["requirements"][0]["observed"].is_number(), "{layer}");
    }
}

#[test]
fn a_preset_is_judged_on_the_model() {
    assert_eq!(run("eval support-desk --require dollars<=100 --require p95_seconds<=1000").status, 0);
}
