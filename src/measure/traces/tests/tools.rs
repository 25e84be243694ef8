//! What single tools write, in their own words.

use super::*;
use crate::measure::traces::is_traces;

fn fault(name: &str) -> Traces {
    text(&std::fs::read_to_string(format!("tests/faults/traces/{name}")).unwrap())
}

fn text(text: &str) -> Traces {
    assert!(is_traces(text), "{text}");
    let traces = read_with(text, &TraceOptions::default()).unwrap();
    assert!(!format!("{traces:?}").contains("SECRET"));
    traces
}

fn dollars(traces: &Traces) -> f32 {
    (calls(traces, CallKind::Model).filter_map(|call| call.usage.dollars).sum::<f32>() * 1e6).round() / 1e6
}

fn notes(traces: &Traces) -> Vec<String> {
    traces.findings.iter().map(ToString::to_string).collect()
}

#[test]
fn each_sample_has_its_calls_and_tokens() {
    for (name, steps, wanted) in [
        ("adk-merged.json", "clerk forecast tides", [1, 3000, 50, 0]),
        ("cache-spelling.json", "desk desk", [4, 200_020, 400, 196_000]),
        ("call-log.jsonl", "m m m", [12, 12000, 1200, 0]),
        ("claude-code-new.json", "claude_code.interaction", [1, 3000, 50, 900]),
        ("claude-code-old.json", "claude_code.interaction Read claude_code.interaction", [2, 6000, 100, 1800]),
        ("count-tokens.json", "ticket", [1, 3000, 50, 0]),
        ("jaeger.json", "ticket", [1, 3000, 50, 0]),
        ("langfuse-cache-twice.json", "ticket", [1, 3000, 50, 900]),
        ("langfuse-nested-cache.json", "ticket", [1, 3000, 50, 900]),
        ("langfuse-quoted.json", "clerk editor", [2, 6000, 100, 0]),
        ("langsmith-bulk.jsonl", "clerk editor", [4, 12000, 200, 0]),
        ("langsmith-otel.json", "ticket", [1, 3000, 50, 900]),
        ("litellm-parent.json", "wren-1 wren-1", [2, 6000, 100, 0]),
        ("logfire-agents.json", "clerk forecast", [1, 3000, 50, 0]),
        ("logfire-openai.json", "sort reply", [2, 6000, 100, 0]),
        ("mlflow.json", "clerk forecast", [1, 3000, 50, 900]),
        ("mlflow-langchain.json", "reply", [1, 3000, 50, 900]),
        ("mlflow-scored.jsonl", "plan reply", [6, 6000, 600, 0]),
        ("strands-bedrock.json", "clerk", [1, 3000, 50, 900]),
        ("transcript.jsonl", "Claude Code Read Claude Code", [2, 22006, 200, 10000]),
        ("twins-own-traces.json", "clerk forecast clerk", [2, 6000, 100, 0]),
        ("twins-same-response.json", "ticket", [1, 3000, 50, 0]),
        ("vercel-6.json", "clerk editor", [2, 6000, 100, 1800]),
    ] {
        let traces = fault(name);
        assert_eq!((names(&traces, &traces.runs[0]).join(" "), totals(&traces)), (steps.into(), wanted), "{name}");
        assert_eq!(notes(&traces), [""; 0], "{name}");
    }
}

#[test]
fn the_samples_have_their_agents_dollars_and_scores() {
    assert_eq!(agents(&fault("twins-own-traces.json")), ["clerk"]);
    assert_eq!(agents(&fault("logfire-agents.json")), ["desk"]);
    assert_eq!(dollars(&fault("claude-code-new.json")), 0.0025);
    assert_eq!(scores(&fault("langsmith-bulk.jsonl")), [("ok", 0.0, None)]);
    let scored = fault("mlflow-scored.jsonl");
    assert_eq!(scored.runs.iter().map(|run| run.scores[0].value).collect::<Vec<_>>(), [1.0, 1.0, 0.0]);
}

#[test]
fn mlflow_has_ids_in_base64_on_spans_and_in_hex_on_assessments() {
    let id = "tr-00000000000000000000000000abc001";
    let span = |id: &str, parent: &str, name: &str, start: u64, attributes: Json| {
        json!({"trace_id": "AAAAAAAAAAAAAAAAAKvAAQ==", "span_id": id, "parent_span_id": parent, "name": name,
            "start_time_unix_nano": start, "end_time_unix_nano": start + 9, "attributes": attributes})
    };
    let call = json!({"mlflow.spanType": "\"LLM\"", "mlflow.spanInputs": "\"SECRET\"", "mlflow.llm.model": "null",
        "mlflow.chat.tokenUsage": {"input_tokens": 7}, "mlflow.llm.cost": "{\"total_cost\": 0.5}"});
    let assessments = json!([
        {"assessment_name": "good", "trace_id": id, "feedback": {"value": "no"}, "valid": false},
        {"assessment_name": "good", "trace_id": id, "feedback": {"value": "yes"}, "rationale": "SECRET"},
        {"assessment_name": "good", "trace_id": id, "span_id": "0000000000000066", "feedback": {"value": 0.25}},
        {"assessment_name": "answer", "trace_id": id, "span_id": "0000000000000066", "expectation": {"value": 4}},
    ]);
    let spans = [
        span("AAAAAAAAAGU=", "", "desk", 1, json!({"mlflow.spanType": "\"AGENT\""})),
        span("AAAAAAAAAGY=", "AAAAAAAAAGU=", "plan", 1, call.clone()),
        span("AAAAAAAAAGc=", "AAAAAAAAAGU=", "reply", 20, call),
    ];
    let trace = json!({"info": {"trace_id": id, "assessments": assessments}, "data": {"spans": spans}});
    let traces = text(&trace.to_string());
    assert_eq!(scores(&traces), [("good", 1.0, None), ("good", 0.25, Some("plan"))]);
    assert_eq!((traces.tally.read, totals(&traces), dollars(&traces)), (3, [2, 14, 0, 0], 1.0));
}

#[test]
fn jaeger_has_errors_in_tags_and_the_service_in_a_process() {
    let tag = |key: &str, value: Json| json!({"key": key, "type": "string", "value": value});
    let start = 1_798_000_000_000_000_u64;
    let spans = json!([
        {"traceID": "a1", "spanID": "b2", "operationName": "chat", "startTime": start, "duration": 500_000,
         "references": [{"refType": "FOLLOWS_FROM", "traceID": "a1", "spanID": "b1"}], "processID": "p1",
         "tags": [tag("gen_ai.operation.name", json!("chat")), tag("error", json!(true))]},
        {"traceID": "a1", "spanID": "b1", "operationName": "main", "startTime": start, "duration": 2_000_000,
         "processID": "p2", "logs": [{"fields": [
            tag("gen_ai.evaluation.name", json!("good")), tag("gen_ai.evaluation.score.value", json!(1))]}]},
    ]);
    let processes = json!({"p1": {"serviceName": "proxy"}, "p2": {"serviceName": "desk"}});
    let traces = text(&json!({"data": [{"traceID": "a1", "spans": spans, "processes": processes}]}).to_string());
    assert_eq!((agents(&traces), scores(&traces)), (vec!["desk"], vec![("good", 1.0, None)]));
    assert_eq!((traces.runs[0].seconds, traces.runs[0].has_failed), (Some(2.0), true));
}

#[test]
fn gateways_log_the_same_call_in_their_own_words() {
    let time = "2026-01-05T10:00:00Z";
    let usage =
        json!({"prompt_tokens": 3000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 900}});
    let records = [
        json!([{"request_id": "a", "call_type": "acompletion", "spend": 0.02, "prompt_tokens": 3000, "model": "m",
            "completion_tokens": 50, "startTime": time, "endTime": "2026-01-05T10:00:02Z", "session_id": "s",
            "status": "success", "messages": "SECRET", "metadata": json!({"usage_object": usage}).to_string()}]),
        json!({"data": [{"request_id": "a", "request_created_at": time, "delay_ms": 2000, "response_status": 200,
            "response_model": "m", "prompt_tokens": "3000", "completion_tokens": 50, "prompt_cache_read_tokens": 900,
            "costUSD": 0.02, "properties": {"Helicone-Session-Id": "s"}, "request_body": {"prompt": "SECRET"}}]}),
        json!({"data": {"id": "gen-1", "created_at": time, "generation_time": 2000, "model": "m", "usage": 0.02,
            "total_cost": 0.02, "tokens_prompt": 2990, "native_tokens_prompt": 3000, "native_tokens_completion": 50,
            "native_tokens_cached": 900, "session_id": "s"}}),
        json!({"id": "a", "trace_id": "s", "created_at": "Mon Jan 05 2026 10:00:00 GMT+0000 (UTC)", "ai_model": "m",
            "req_units": 3000, "res_units": 50, "cost": 2, "response_time": 2000, "is_success": true,
            "response": {"usage": usage, "choices": ["SECRET"]}}),
    ];
    let table = "Request ID;Session ID;Model;Timestamp;Latency (ms);Input tokens;Output tokens;Cached tokens;Cost;Status\n\
        a;s;m;2026-01-05 10:00:00;2000;3000;50;900;0,02;200\n";
    for log in records.iter().map(Json::to_string).chain([table.into()]) {
        let traces = text(&log);
        let run = &traces.runs[0];
        assert_eq!((totals(&traces), dollars(&traces)), ([1, 3000, 50, 900], 0.02), "{log}");
        assert_eq!((&*run.id, run.seconds, run.has_failed, run.scores.len()), ("s", Some(2.0), false, 0), "{log}");
        assert_eq!(notes(&traces), [""; 0], "{log}");
    }
}

#[test]
fn a_log_that_names_no_run_says_so_and_a_bad_cell_is_refused() {
    let header = "generation_id,created_at,cost_total,tokens_prompt,status\n";
    let traces = text(&format!("{header}a,2026-01-05 10:00:00,0.1,10,200\nb,2026-01-05 10:00:01,,,429\n"));
    assert_eq!(traces.runs.iter().map(|run| run.has_failed).collect::<Vec<_>>(), [false, true]);
    assert!(notes(&traces)[0].starts_with("2 calls taken for a run each"));
    let error = read_with(format!("{header}a,SECRET,0.1,10,200\n"), &TraceOptions::default()).unwrap_err().summary();
    assert!(error.contains(":2: `created_at` is not a date") && !error.contains("SECRET"), "{error}");
    for (rows, wanted) in [
        ("a,,0.1,1.000,200\n", "`tokens_prompt` is not a plain count"),
        ("a,46155.21,0.1,1,200\n", "is not a date"),
        ("", "has no calls"),
    ] {
        let error = read_with(format!("{header}{rows}"), &TraceOptions::default()).unwrap_err().summary();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn results_with_a_model_and_tokens_are_no_log_of_calls() {
    for header in [
        "task,passed,model,response_cost",
        "task,status,trace_id,model,prompt_tokens,timestamp",
        "trace_id,passed,status,model,prompt_tokens,timestamp",
        "id,status,model,prompt_tokens,timestamp",
    ] {
        assert!(!is_traces(header), "{header}");
    }
}

#[test]
fn claude_code_logs_each_call_as_an_event() {
    let event = |second: u64, mut attributes: Json| {
        attributes["session.id"] = json!("s");
        attributes["duration_ms"] = json!("1000");
        json!({"timeUnixNano": (1_798_000_000 + second) * 1_000_000_000, "body": "claude_code.x", "attributes": attributes})
    };
    let request = json!({"event.name": "api_request", "model": "m", "input_tokens": "2000", "output_tokens": "50",
        "cache_read_tokens": "900", "cache_creation_tokens": "100", "cost_usd": "0.25"});
    let records = [
        event(0, json!({"event.name": "user_prompt", "prompt": "SECRET"})),
        event(1, request.clone()),
        event(2, json!({"event.name": "tool_result", "tool_name": "Bash", "success": "false"})),
        event(3, request),
    ];
    let traces = text(&json!({"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}).to_string());
    let run = &traces.runs[0];
    assert_eq!(names(&traces, run), ["Claude Code", "Bash", "Claude Code"]);
    assert_eq!((totals(&traces), dollars(&traces)), ([2, 6000, 100, 1800], 0.5));
    assert_eq!((run.seconds, run.calls[1].has_failed, run.has_failed), (Some(3.0), true, false));
}

#[test]
fn a_resumed_session_does_not_count_its_calls_again() {
    let first = std::fs::read_to_string("tests/faults/traces/transcript.jsonl").unwrap();
    let resumed = first.replace("\"s1\"", "\"s2\"").replace("msg_b", "msg_c");
    let traces = text(&format!("{{\"type\": \"summary\", \"summary\": \"SECRET\"}}\n{first}\n{resumed}"));
    assert_eq!(traces.runs.iter().map(|run| run.calls.len()).collect::<Vec<_>>(), [3, 1]);
    let times: Vec<_> = traces.runs[0].calls.iter().map(|call| (call.start, call.end)).collect();
    assert_eq!(times, [(0.0, 4.0), (4.0, 6.0), (6.0, 8.0)]);
}

#[test]
fn equal_response_ids_are_one_call_unless_a_stand_in_repeats_its_id() {
    let with_second = |name, tokens| {
        let call = |path, name, times, tokens| {
            let mut call = span(path, name, times, chat(Some(tokens)));
            call["attributes"]["gen_ai.response.id"] = json!("r");
            call
        };
        totals(&read(&[call("t//a", "chat", [0, 10], 5), call("t//b", name, [500, 600], tokens)]))[0]
    };
    assert_eq!([with_second("chat", 5), with_second("openai.chat", 6), with_second("chat", 6)], [1, 1, 2]);
}

#[test]
fn an_unknown_amount_on_a_call_is_told_once() {
    let mut attributes = chat(Some(1));
    attributes["acme.billedTokens"] = json!(7);
    attributes["gen_ai.request.max_tokens"] = json!(7);
    attributes["acme.token_kind"] = json!("bpe");
    let traces = read(&[
        span("t//r", "main", [0, 9], json!({"shipping_cost": 4})),
        span("t/r/a", "chat", [0, 1], attributes.clone()),
        span("t/r/b", "chat", [2, 3], attributes),
    ]);
    assert_eq!(notes(&traces), ["tokens or dollars may be missed, since these are not known: `acme.billedTokens`"]);
}

#[test]
fn formats_that_are_not_read_are_named() {
    for (file, name) in [
        (json!({"id": "c", "trace_id": "t", "op_name": "weave:///a/b/op/c", "started_at": "2026-01-05"}), "Weave"),
        (json!({"schema_version": "ATIF-v1.7", "session_id": "s", "steps": []}), "ATIF"),
        (json!({"trajectory": [], "history": [], "info": {}}), "SWE-agent"),
    ] {
        assert!(read_with(file.to_string(), &TraceOptions::default()).unwrap_err().summary().contains(name), "{name}");
    }
}
