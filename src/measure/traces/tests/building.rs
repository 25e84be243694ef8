//! How spans become calls, names, failures and scores.

use super::*;

fn failed(mut span: Json) -> Json {
    span["status"] = json!({"code": 2});
    span
}

fn scored(mut span: Json, value: f64) -> Json {
    span["attributes"]["evaluations.0.evaluation.name"] = json!("good");
    span["attributes"]["evaluations.0.evaluation.score"] = json!(value);
    span
}

#[test]
fn nested_reports_of_a_call_count_once_and_fill_each_other_in() {
    let traces = read(&[
        span("t//a", "call_llm", [0, 100], json!({"gen_ai.usage.input_tokens": 50, "operation.cost": 0.5})),
        span("t/a/b", "chat m1", [1, 99], chat(Some(50))),
        span("t/b/c", "openai.chat", [2, 98], chat(None)),
    ]);
    assert_eq!((totals(&traces), traces.tally.merged), ([1, 50, 0, 0], 2));
    assert_eq!(traces.runs[0].calls[0].usage.dollars, Some(0.5));
}

#[test]
fn two_instrumentations_are_one_call_but_parallel_calls_are_two() {
    let with_second = |name, tokens| {
        totals(&read(&[
            span("t//a", "main", [0, 1000], json!({})),
            span("t/a/b", "helper", [0, 1000], agent("helper")),
            span("t/b/c", "ChatOpenAI", [1, 900], chat(Some(50))),
            span("t/a/d", name, [3, 898], chat(tokens)),
        ]))
    };
    assert_eq!(with_second("ChatCompletion", None), [1, 50, 0, 0]);
    assert_eq!(with_second("ChatCompletion", Some(51)), [2, 101, 0, 0]);
    assert_eq!(with_second("ChatOpenAI", Some(50)), [2, 100, 0, 0]);
}

#[test]
fn missing_usage_is_unknown() {
    let traces = read(&[span("t//a", "chat", [0, 1], chat(None)), span("t//b", "chat", [1, 2], chat(Some(0)))]);
    assert_eq!(traces.runs[0].calls.iter().map(|call| call.usage.input_tokens).collect::<Vec<_>>(), [None, None]);
}

#[test]
fn tokens_that_only_an_agent_reports_are_shared_and_that_is_said() {
    let traces = read(&[
        span("t//a", "helper", [0, 90], json!({"openinference.span.kind": "AGENT", "llm.token_count.prompt": 101})),
        span("t/a/b", "chat", [0, 40], chat(None)),
        span("t/a/c", "chat", [50, 90], chat(None)),
    ]);
    assert_eq!(totals(&traces), [2, 101, 0, 0]);
    assert!(traces.findings[0].to_string().starts_with("2 model calls given an even share"));
}

#[test]
fn a_tool_that_wraps_an_agent_is_no_call() {
    for inner_agent in ["t/c/d", "t/r/d"] {
        let traces = read(&[
            span("t//r", "main", [0, 3000], json!({})),
            span("t/r/a", "boss", [0, 3000], agent("boss")),
            span("t/a/b", "chat", [0, 1000], chat(Some(1))),
            span("t/a/c", "ask", [1000, 2000], tool("ask")),
            span(inner_agent, "expert", [1001, 1999], agent("expert")),
            span("t/d/e", "chat", [1002, 1998], chat(Some(1))),
        ]);
        assert_eq!(names(&traces, &traces.runs[0]), ["boss", "expert"]);
    }
}

#[test]
fn the_nodes_of_ready_made_agents_take_the_names_of_those_agents() {
    let traces = read(&[
        span("t//r", "LangGraph", [0, 90], json!({})),
        span("t/r/a", "billing", [0, 40], node("billing")),
        span("t/a/b", "agent", [0, 40], node("agent")),
        span("t/b/c", "ChatOpenAI", [0, 40], chat(Some(1))),
        span("t/r/d", "refunds", [50, 90], json!({})),
        span("t/d/e", "model", [50, 90], node("model")),
        span("t/e/f", "RunnableSequence", [50, 90], json!({})),
        span("t/f/g", "ChatOpenAI", [50, 90], chat(Some(1))),
    ]);
    assert_eq!(names(&traces, &traces.runs[0]), ["billing", "refunds"]);
}

#[test]
fn only_an_error_that_the_run_did_not_get_over_fails_it() {
    let has_failed = |place: usize| {
        let mut spans = [
            span("t//r", "request", [0, 90], json!({})),
            span("t/r/a", "helper", [0, 90], agent("helper")),
            span("t/a/b", "chat", [0, 20], chat(Some(1))),
            span("t/a/c", "search", [20, 40], tool("search")),
            span("t/a/d", "chat", [40, 90], chat(Some(1))),
        ];
        spans[place] = failed(spans[place].take());
        read(&spans).runs[0].has_failed
    };
    assert_eq!([0, 1, 2, 3, 4].map(has_failed), [true, true, false, false, true]);
}

#[test]
fn a_score_is_of_the_step_that_it_is_on() {
    let traces = read(&[
        scored(span("t//r", "request", [0, 90], json!({})), 0.25),
        scored(span("t/r/a", "plan", [0, 40], agent("plan")), 1.0),
        span("t/a/b", "chat", [0, 40], chat(Some(1))),
        span("t/r/c", "write", [50, 90], agent("write")),
        scored(span("t/c/d", "chat", [50, 90], chat(Some(1))), 0.0),
        json!({"traceId": "t", "observationId": "gone", "name": "good", "value": 1}),
    ]);
    assert_eq!(scores(&traces), [("good", 0.25, None), ("good", 1.0, Some("plan")), ("good", 0.0, Some("write"))]);
    assert!(traces.findings[0].to_string().starts_with("1 score left out"));
}

#[test]
fn a_log_record_may_name_only_the_response() {
    let mut call = span("t/r/a", "plan", [0, 40], chat(Some(1)));
    call["attributes"]["gen_ai.response.id"] = json!("r1");
    let score =
        json!({"gen_ai.response.id": "r1", "gen_ai.evaluation.name": "good", "gen_ai.evaluation.score.value": 1});
    let traces =
        read(&[span("t//r", "main", [0, 40], json!({})), call, json!({"timeUnixNano": 1, "attributes": score})]);
    assert_eq!(scores(&traces), [("good", 1.0, Some("plan"))]);
}

#[test]
fn a_run_that_links_to_another_keeps_its_own_score() {
    let mut root = scored(span("t//r", "main", [0, 40], json!({})), 1.0);
    root["links"] = json!([{"trace_id": "u", "span_id": "a"}]);
    let traces = read(&[root, span("t/r/a", "chat", [0, 9], chat(None)), span("u//a", "chat", [50, 60], chat(None))]);
    assert_eq!(traces.runs.iter().map(|run| run.scores.len()).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn spans_without_ids_or_parents_are_counted() {
    let traces = read(&[
        span("t/gone/a", "chat", [0, 1], chat(None)),
        span("//b", "chat", [0, 1], chat(None)),
        span("u//c", "GET /health", [0, 1], json!({})),
    ]);
    let tally = traces.tally;
    assert_eq!([tally.read, tally.skipped, tally.orphaned, tally.empty_traces], [3, 1, 1, 1]);
}

#[test]
fn a_plain_attribute_is_a_score_of_its_run_or_its_step() {
    let spans = [
        span("t//r", "request", [0, 90], json!({"correct": true, "app.grade": 0.25, "success": true})),
        span("t/r/a", "plan", [0, 40], json!({"correct": false})),
        span("t/a/b", "chat", [0, 40], chat(Some(1))),
        span("t/r/c", "write", [50, 90], chat(Some(1))),
    ];
    assert_eq!(scores(&read(&spans)), [("correct", 1.0, None), ("correct", 0.0, Some("plan"))]);
    let options = TraceOptions { score: Some("app.grade".into()), ..TraceOptions::default() };
    assert!(scores(&read_with(lines(&spans), &options).unwrap()).contains(&("app.grade", 0.25, None)));
}
