//! `replay`, and the file of runs that `simulate` writes.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{ROOT, assert_near, json, json_in, run_in};

const RUNS: &str = "task,passed,dollars,seconds\na,1,1,10\nb,1,2,20\nc,0,4,80\nd,1,8,40\n";

fn piped(flags: &str) -> crate::Ran {
    run_in(ROOT, &format!("replay - {flags}"), RUNS)
}

#[track_caller]
fn assert_within(value: &Value, wanted: f64, margin: f64) {
    assert!((value.as_f64().unwrap() - wanted).abs() <= margin, "{value} is not {wanted}");
}

#[test]
fn a_cap_cuts_the_dearest_runs() {
    let replay: Value = serde_json::from_str(&piped("--max-dollars 2 --format json").out).unwrap();
    assert_eq!(replay.as_object().unwrap().keys().collect::<Vec<_>>(), ["runs", "source", "before", "after", "limits"]);
    assert_eq!((&replay["runs"], &replay["source"]), (&4.into(), &"observed".into()));
    assert_near(&replay["before"]["success"], 0.75);
    for (key, wanted) in [("success", 0.5), ("cut", 0.5), ("dollars", 1.75), ("seconds", 20.0), ("p95_seconds", 40.0)] {
        assert_near(&replay["after"][key], wanted);
    }
    assert_near(&replay["limits"]["dollars"][0]["limit"], 2.0);
    assert_eq!(replay["limits"]["turns"], Value::Array(Vec::new()));
}

#[test]
fn each_output_says_what_it_assumes() {
    let limited = piped("--max-dollars 2 --per-month 1000").out;
    assert!(limited.contains("not told its limit") && limited.contains("$1,750"), "{limited}");
    assert!(piped("--format markdown").out.contains("chosen on these runs"));
    assert_eq!(piped("--max-seconds 30 --format csv").out.lines().count(), 3);
}

#[test]
fn requirements_are_judged_after_the_limits() {
    let missed = piped("--require 'p95_seconds<=60'");
    assert_eq!((missed.status, missed.err.as_str()), (1, "not met: p95_seconds ≤ 60 s; it is 80 s\n"));
    assert_eq!(
        piped("--max-seconds 60 --require 'p95_seconds<=60' --require 'cut<=25%' --require 'p50_dollars=2'").status,
        0
    );
    assert_eq!(piped("--max-seconds 30 --require 'success>=0.7'").status, 1);
}

#[test]
fn a_figure_that_the_file_lacks_is_refused_with_its_column() {
    for (flags, column) in [("--max-turns 5", "`turns`"), ("--require 'p95_tokens<9'", "`tokens`")] {
        let ran = piped(flags);
        assert!(ran.status == 2 && ran.err.contains(column), "{}", ran.err);
    }
    for flags in ["--max-dollars 0", "--max-seconds -1", "--require 'silent<0.1'", "--low-is-good", "react --task x"] {
        assert_eq!(piped(flags).status, 2, "{flags}");
    }
}

#[test]
fn a_cap_of_two_dollars_cuts_two_in_five_runs_of_a_growing_loop() {
    let line = "replay tests/faults/scenarios/budget.toml --max-dollars 2";
    let replay = json_in(ROOT, line);
    assert_eq!(replay["source"], "simulated");
    assert_within(&replay["after"]["cut"], 0.4, 0.03);
    assert!(run_in(ROOT, line, "").out.contains("simulated"));
}

#[test]
fn a_simulated_turn_is_a_model_call_of_a_step() {
    let most = |flags: &str| {
        json(&format!("replay naive-chain --set task.steps=3 {flags}"))["limits"]["turns"][0]["limit"].clone()
    };
    assert_near(&most(""), 3.0);
    assert_near(&most("--set safeguards.voters=3"), 9.0);
}

#[test]
fn simulate_writes_runs_that_fit_and_replay_read() {
    let folder = tempfile::tempdir().unwrap();
    let line = "simulate invoice-intake --runs 500 --out runs.csv";
    let simulated = json_in(&folder, line);
    let replay = json_in(&folder, "replay runs.csv");
    assert_eq!(replay["runs"], 500);
    for key in ["success", "dollars"] {
        assert_near(&replay["before"][key], simulated["figures"][key]["mean"].as_f64().unwrap());
    }
    assert_eq!(run_in(&folder, "fit runs.csv", "").status, 0);

    let written = fs::read(folder.path().join("runs.csv")).unwrap();
    for refused in
        [line, "simulate runs.csv --out runs.csv --force", "simulate --out a.toml", "simulate --runs 1e9 --out b.csv"]
    {
        assert_eq!(run_in(&folder, refused, "").status, 2, "{refused}");
    }
    assert_eq!(fs::read(folder.path().join("runs.csv")).unwrap(), written);
    assert_eq!(run_in(&folder, &format!("{line} --force"), "").status, 0);
}

#[test]
#[ignore = "reads ../shared/data"]
fn public_runs_give_the_figures_that_were_worked_out_apart() {
    let data = Path::new(ROOT).join("../shared/data");
    let devstral = "evidence/swebench_runs.csv --where model=devstral-small-2512";
    let cases = [
        (devstral, "", 0.564, 0.0, Some(0.2380)),
        (devstral, "--max-dollars 1", 0.564, 0.064, Some(0.2160)),
        (devstral, "--max-turns 50", 0.198, 0.738, Some(0.1004)),
        ("evidence/swebench_runs.csv --where model=sonnet-4-5-20250929", "--max-dollars 1", 0.666, 0.086, Some(0.5267)),
        ("traces/made-desk-judged.csv", "--max-seconds 60", 0.850, 0.098, None),
        (
            "traces/made-desk-judged.jsonl.gz --results traces/made-desk-judged.csv",
            "--max-seconds 60",
            0.850,
            0.098,
            None,
        ),
    ];
    for (runs, limit, success, cut, dollars) in cases {
        let after = &json_in(&data, &format!("replay {runs} {limit}"))["after"];
        assert_within(&after["success"], success, 0.00051);
        assert_within(&after["cut"], cut, 0.00051);
        dollars.inspect(|dollars| assert_within(&after["dollars"], *dollars, 0.000051));
    }
}
