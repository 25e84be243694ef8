//! What the tests of the reader share.

mod building;
mod formats;
mod refusals;
mod samples;
mod selecting;
mod tools;

use std::io::Cursor;

use serde_json::{Value as Json, json};

use super::trace::{Trace, Traces};
use super::{TraceOptions, TraceReader};
use crate::base::Result;
use crate::measure::input::condition::RowCondition;
use crate::measure::input::open::{LARGEST_RESULTS, Opened};
use crate::measure::runs::{Call, CallKind};
use crate::terminal::files::read::Disk;

macro_rules! fixtures {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../../tests/traces/formats/", $name)))),*] };
}

/// One run, as each tool writes it. Its prompts, answers, errors and comments are all `SECRET`.
pub const FIXTURES: [(&str, &str); 13] = fixtures!("otlp-with-logs.jsonl" "tempo.json" "openinference-batches.json"
    "phoenix.jsonl" "sdk-console.jsonl" "langfuse-download.json" "langfuse-trace.json" "langfuse-observations.json"
    "langfuse-rows.jsonl" "langsmith-flat.jsonl" "langsmith-nested.json" "langsmith-uploads.jsonl" "openai-agents.json");

pub fn options(task: Option<&str>, conditions: &[&str]) -> TraceOptions {
    let conditions = conditions.iter().map(|text| RowCondition::parse(text).unwrap()).collect();
    TraceOptions { task: task.map(Into::into), score: None, conditions }
}

pub fn read_with(bytes: impl Into<Vec<u8>>, options: &TraceOptions) -> Result<Traces> {
    let mut reader = TraceReader::new(options, &Disk);
    reader.add_file(&Opened::new("traces.jsonl", Cursor::new(bytes.into()), LARGEST_RESULTS)?)?;
    reader.finish()
}

fn lines(rows: &[Json]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn read(rows: &[Json]) -> Traces {
    read_with(lines(rows), &TraceOptions::default()).unwrap()
}

/// A flat span. `path` is `TRACE/PARENT/ID`, with no parent for a root, and the times are milliseconds.
fn span(path: &str, name: &str, [start, end]: [i64; 2], attributes: Json) -> Json {
    let ids: Vec<&str> = path.split('/').collect();
    let time = |milliseconds: i64| 1_767_225_600_000 + milliseconds;
    json!({"trace_id": ids[0], "parent_span_id": ids[1], "span_id": ids[2], "name": name,
        "start_time": time(start), "end_time": time(end), "attributes": attributes})
}

fn chat(input_tokens: Option<u32>) -> Json {
    json!({"gen_ai.operation.name": "chat", "gen_ai.request.model": "m1", "gen_ai.usage.input_tokens": input_tokens})
}

fn agent(name: &str) -> Json {
    json!({"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name})
}

fn tool(name: &str) -> Json {
    json!({"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name})
}

fn node(name: &str) -> Json {
    json!({"metadata": json!({"langgraph_node": name}).to_string()})
}

fn names<'a>(traces: &'a Traces, run: &Trace) -> Vec<&'a str> {
    run.calls.iter().map(|call| traces.labels.text(call.name)).collect()
}

fn agents(traces: &Traces) -> Vec<&str> {
    traces.runs.iter().map(|run| traces.labels.text(run.agent)).collect()
}

fn calls(traces: &Traces, kind: CallKind) -> impl Iterator<Item = &Call> {
    traces.runs.iter().flat_map(|run| &run.calls).filter(move |call| call.kind == kind)
}

/// The model calls, and their input, output and cached tokens.
fn totals(traces: &Traces) -> [u32; 4] {
    let sum = |count: fn(&Call) -> Option<u32>| calls(traces, CallKind::Model).filter_map(count).sum();
    [
        sum(|_| Some(1)),
        sum(|call| call.usage.input_tokens),
        sum(|call| call.usage.output_tokens),
        sum(|call| call.usage.cache_read_tokens),
    ]
}

/// The name, the value and the step of each score of the first run.
fn scores(traces: &Traces) -> Vec<(&str, f64, Option<&str>)> {
    let text = |label| traces.labels.text(label);
    traces.runs[0].scores.iter().map(|score| (text(score.name), score.value, score.step.map(text))).collect()
}
