//! Traces that are easily misread, through the commands that take them.

use crate::{ROOT, Ran, assert_near, json_in, run_in};

fn folder() -> String {
    format!("{ROOT}/tests/faults/traces")
}

#[test]
fn a_log_of_calls_has_costs_and_no_verdicts() {
    for name in ["call-log.jsonl", "call-log.csv"] {
        let import = json_in(folder(), &format!("import {name}"));
        assert_eq!((&import["traces"], &import["scored_traces"]), (&4.into(), &0.into()), "{name}");
        assert_near(&import["observed"]["dollars"], 0.06);
        let Ran { status, err, .. } = run_in(folder(), &format!("fit {name}"), "");
        assert!(status == 2 && err.contains("agentboard import"), "{err}");
        let Ran { status, out, err } = run_in(folder(), &format!("eval {name}"), "");
        assert!(status == 0 && format!("{out}{err}").contains("placeholders"), "{out}{err}");
    }
}

#[test]
fn ids_in_base64_are_joined_to_ids_in_hex() {
    assert_eq!(json_in(folder(), "import base64-ids.json --results base64-ids.csv")["results"]["matched"], 2);
}

#[test]
fn scores_give_the_share_of_right_runs() {
    for (line, success) in
        [("langsmith-bulk.jsonl --score ok", 0.5), ("mlflow-scored.jsonl --score correct", 2.0 / 3.0)]
    {
        assert_near(&json_in(folder(), &format!("import {line}"))["observed"]["success"], success);
    }
}

#[test]
fn cached_tokens_are_priced_as_such() {
    let dollars = json_in(folder(), "import cache-spelling.json")["modelled"]["dollars"].as_f64().unwrap();
    assert!((dollars - 0.040).abs() < 0.0005, "{dollars}");
}
