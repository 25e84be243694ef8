//! What the scripts in docs/formats.md print. Each file holds two made-up runs, of which one passed.

use serde_json::Value;

use crate::{ROOT, json_in};

fn imported(name: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(format!("{ROOT}/tests/traces/exports/{name}"), folder.path().join(name)).unwrap();
    json_in(&folder, &format!("import {name} --score correct"))
}

#[test]
fn scores_and_cached_tokens_are_read() {
    for name in ["langfuse.jsonl", "langsmith.jsonl"] {
        let import = imported(name);
        assert_eq!(import["scored_traces"], 2, "{name}");
        assert_eq!(import["observed"]["success"], 0.5, "{name}");
        assert_eq!(import["input_tokens"], 4000, "{name}");
        assert_eq!(import["cached_tokens"], 1600, "{name}");
    }
}

#[test]
fn a_list_of_ancestors_places_a_run_of_langsmith() {
    let import = imported("langsmith.jsonl");
    let names: Vec<_> = import["steps"].as_array().unwrap().iter().map(|step| &step["name"]).collect();
    assert_eq!(names, ["plan", "search", "write"]);
}
