//! Files that are broken, or beyond the limits.

use super::*;
use crate::measure::traces::limits::{DEEPEST_TRACE, MOST_NAMES, MOST_SPANS_IN_TRACE};

fn refusal(text: String) -> String {
    read_with(text, &TraceOptions::default()).unwrap_err().summary()
}

fn chain(depth: usize) -> String {
    let link = |place: usize| span(&format!("t/s{place}/s{}", place + 1), "chat", [0, 1], chat(Some(1)));
    lines(&(0..depth).map(link).collect::<Vec<_>>())
}

#[test]
fn a_cycle_of_parents_is_refused() {
    let spans = [span("t/a/b", "chat", [0, 1], chat(None)), span("t/b/a", "chat", [0, 1], chat(None))];
    assert!(refusal(lines(&spans)).contains("in trace `t` form a cycle"));
    assert!(refusal(lines(&[span("t/a/a", "chat", [0, 1], chat(None))])).contains("form a cycle"));
}

#[test]
fn a_trace_may_be_only_so_deep() {
    assert_eq!(totals(&read_with(chain(DEEPEST_TRACE), &TraceOptions::default()).unwrap()), [1, 1, 0, 0]);
    assert!(refusal(chain(DEEPEST_TRACE + 1)).contains("spans deep"));
}

#[test]
fn deep_json_is_refused() {
    for (outer, inner) in [("", "child_runs"), ("", "trace"), (r#"{"metadata":"#, ""), (r#"{"outputs":"#, "message")] {
        let text = format!("{outer}{}", format!(r#"{{"{inner}":"#).repeat(5000));
        assert!(refusal(text).contains("nested more than"));
    }
}

#[test]
fn too_many_spans_or_names_are_refused() {
    let row =
        |trace: usize, name: String| format!("{{\"trace_id\":\"t{trace}\",\"span_id\":\"a\",\"name\":\"{name}\"}}\n");
    assert!(refusal(row(0, "a".into()).repeat(MOST_SPANS_IN_TRACE + 1)).contains("one trace has more than"));
    let letters = |number: usize| number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')).collect();
    assert!(refusal((0..=MOST_NAMES).map(|number| row(number, letters(number))).collect()).contains("different names"));
}

#[test]
fn a_broken_line_is_named_and_not_quoted() {
    let good = lines(&[span("t//a", "chat", [0, 1], chat(None))]);
    let error = refusal(format!("{good}{{\"input\": SECRET}}\n{good}"));
    assert!(error.starts_with("traces.jsonl:2: not valid JSON") && !error.contains("SECRET"), "{error}");
}

#[test]
fn a_file_with_nothing_to_import_says_what_it_lacks() {
    assert!(refusal("task,passed\na,1\n".into()).contains("not a file of traces"));
    assert!(
        refusal(r#"{"id": "t", "timestamp": "2026", "projectId": "p"}"#.into()).contains("export the observations")
    );
    assert!(
        refusal(lines(&[span("t//a", "GET", [0, 1], json!({}))])).contains("no model call and no tool call in 1 span")
    );
}
