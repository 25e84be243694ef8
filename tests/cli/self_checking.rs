//! `import` of agents that check themselves, and of the steps that their failures belong to.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::traces::Trace;
use crate::{assert_near, json_in, run_in};

/// A folder with a copy of one file, as `traces.jsonl.gz`.
fn folder_with(path: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(path), folder.path().join("traces.jsonl.gz")).unwrap();
    folder
}

fn of_steps(found: &Value, key: &str) -> Value {
    found["steps"].as_array().unwrap().iter().map(|step| step[key].clone()).collect()
}

#[test]
fn a_retry_is_told_and_the_file_gives_it_back() {
    let line = |run: u64| {
        let mut trace = Trace::new(run);
        trace.model_call("plan", 300, 10);
        for _ in 0..[1, 1, 1, 2, 1, 3][run as usize % 6] {
            trace.model_call("write", 900, 200);
            trace.model_call("review", 500, 5);
        }
        trace.line("essays", run, &[("correct", f64::from(![5, 11, 17, 23, 29, 30, 31].contains(&run)))])
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("traces.jsonl"), (0..60).map(line).collect::<String>()).unwrap();
    let found = json_in(&folder, "import traces.jsonl --score correct --out mine.toml");
    assert_eq!(of_steps(&found, "name"), json!(["plan", "write", "review"]));
    let repeats = json!({
        "kind": "retry", "most": 2, "runs": 20, "at_limit": "continue", "check": "review", "verdicts": 90, "rejections": 30
    });
    assert_eq!(found["repeats"], repeats);
    let evaluated = run_in(&folder, "eval mine.toml --format json", "");
    assert!(!evaluated.err.contains("warning"), "{}", evaluated.err);
    let figures: Value = serde_json::from_str(&evaluated.out).unwrap();
    for key in ["success", "tokens", "dollars", "seconds"] {
        assert_near(&figures[key], found["modelled"][key].as_f64().unwrap());
    }
    let report = run_in(&folder, "import traces.jsonl --score correct", "").out;
    assert!(
        report.contains("`review` sent back 30 of 90 answers. A run then retries `write` up to 2 times"),
        "{report}"
    );
}

#[test]
fn a_failure_after_a_loop_belongs_to_the_step_that_failed() {
    let folder = folder_with("tests/faults/traces/tool-fails-after-loop.jsonl.gz");
    let report = run_in(&folder, "import traces.jsonl.gz --score correct", "").out;
    assert!(report.contains("8 runs ended in an error, all at `pay`"), "{report}");
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_help_desk_comes_back_with_its_judge_and_without() {
    for (name, is_judged) in [("made-desk", false), ("made-desk-judged", true)] {
        let folder = folder_with(&format!("../shared/data/traces/{name}.jsonl.gz"));
        let found = json_in(&folder, "import traces.jsonl.gz --score correct --out mine.toml");
        let count = if is_judged { 5 } else { 4 };
        let names = ["router", "order_agent", "refund_agent", "answer", "judge"];
        assert_eq!(of_steps(&found, "name"), json!(names[..count]));
        assert_eq!(of_steps(&found, "max_turns"), json!([None, None, Some(12), None, None][..count]));
        assert_eq!(found["branches"].as_array().unwrap().len(), 3);
        let poor = found["poor_fit"].as_array().unwrap();
        assert!(["success", "tokens", "dollars", "seconds"].iter().all(|key| !poor.contains(&json!(key))), "{poor:?}");
        if is_judged {
            assert_eq!((&found["repeats"]["kind"], &found["repeats"]["most"]), (&json!("restart"), &json!(3)));
            let success =
                |flags: &str| json_in(&folder, &format!("eval mine.toml {flags}"))["success"].as_f64().unwrap();
            for more in ["--set whole_run.restarts=5", "--set safeguards.retries=3"] {
                assert!(success(more) - success("") < 0.03, "{more}");
            }
        }
    }
}
