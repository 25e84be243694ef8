//! Every format gives the same run, and is told from results.

use std::fs;

use super::*;
use crate::measure::traces::is_traces;

fn reversed(value: Json) -> Json {
    match value {
        Json::Object(members) => members.into_iter().rev().map(|(name, value)| (name, reversed(value))).collect(),
        Json::Array(items) => items.into_iter().rev().map(reversed).collect(),
        other => other,
    }
}

fn check(name: &str, text: &str) {
    assert!(is_traces(text), "{name}");
    let traces =
        read_with(text, &options(Some("task"), &["model=m1"])).unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(agents(&traces), ["support"], "{name}");
    let run = &traces.runs[0];
    assert_eq!(names(&traces, run), ["plan", "search", "write"], "{name}");
    assert_eq!(totals(&traces), [2, 400, 40, 200], "{name}");
    let timeline: Vec<_> = run.calls.iter().map(|call| (call.start, call.end, call.has_failed)).collect();
    assert_eq!(timeline, [(0.0, 1.0, false), (1.0, 2.0, true), (2.0, 4.0, false)], "{name}");
    assert_eq!((run.seconds, run.has_failed, run.task), (Some(4.0), false, traces.labels.find("t1")), "{name}");
    assert_eq!(run.calls[0].model, traces.labels.find("m1"), "{name}");
    let wanted: &[_] = if name.starts_with("openai") { &[] } else { &[("correct", 1.0, None)] };
    assert_eq!(scores(&traces), wanted, "{name}");
    assert_eq!((traces.tally.skipped, traces.tally.orphaned, traces.findings.len()), (0, 0, 0), "{name}");
    assert!(!format!("{traces:?}").contains("SECRET"), "{name}");
}

#[test]
fn every_format_gives_the_same_run() {
    FIXTURES.iter().for_each(|(name, text)| check(name, text));
}

#[test]
fn neither_order_nor_layout_matters() {
    for (name, text) in FIXTURES {
        let rows = text.lines().rev().map(|line| reversed(serde_json::from_str(line).unwrap()));
        check(name, &rows.map(|row| format!("{row:#}\r\n")).collect::<String>());
    }
}

#[test]
fn a_file_that_is_exported_twice_counts_once() {
    FIXTURES.iter().for_each(|(name, text)| check(name, &text.repeat(2)));
}

#[test]
fn results_are_not_traces() {
    for entry in fs::read_dir("tests/results").unwrap() {
        let path = entry.unwrap().path();
        assert!(!fs::read_to_string(&path).is_ok_and(|text| is_traces(&text)), "{path:?}");
    }
    let spans = json!([span("t//a", "chat", [0, 1], chat(None))]);
    for row in [
        json!({"task_id": 1, "spans": spans, "passed": true}),
        json!({"id": 1, "trace": spans, "score": 0.5}),
        json!({"results": {"results": []}, "traces": [{"spans": spans}]}),
        json!({"task": "a", "trace_id": "t", "span_id": "a", "start_time": 1, "passed": true}),
    ] {
        assert!(!is_traces(&row.to_string()), "{row}");
    }
}

#[test]
fn a_trace_may_be_spread_over_the_files_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("later")).unwrap();
    for (line, name) in FIXTURES[0].1.lines().zip(["a.json", "later/b.jsonl", "logs.json"]) {
        fs::write(folder.path().join(name), line).unwrap();
    }
    fs::write(folder.path().join("package.json"), r#"{"name": "x"}"#).unwrap();
    let options = TraceOptions::default();
    let mut reader = TraceReader::new(&options, &Disk);
    reader.add(folder.path().to_str().unwrap()).unwrap();
    let traces = reader.finish().unwrap();
    assert_eq!((totals(&traces), scores(&traces).len()), ([2, 400, 40, 200], 1));
    assert!(traces.findings[0].to_string().ends_with("package.json"), "{:?}", traces.findings);
}

#[test]
fn a_last_line_that_is_cut_off_is_left_out_wherever_it_ends() {
    let whole = FIXTURES[0].1;
    let other = whole.lines().next().unwrap().replace("f1", "f9");
    for cut in (1..other.len()).step_by(7) {
        let traces = read_with(format!("{whole}{}", &other[..cut]), &TraceOptions::default()).unwrap();
        assert_eq!((traces.runs.len(), traces.tally.read, traces.tally.empty_traces), (1, 6, 0));
        assert_eq!(
            traces.findings.iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["left out a last line that is cut off: line 4 of traces.jsonl"]
        );
    }
}
