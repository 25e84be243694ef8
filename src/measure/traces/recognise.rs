//! Tells traces from other files by how a file starts.

use super::document::holds_rows;
use super::gateway;
use super::langfuse::OBSERVATION_TYPES;
use super::vocabulary::Column;
use crate::base::{Error, Result};
use crate::measure::input::json::{self, JsonReader};
use crate::measure::input::table::name_key;

pub const WHAT_IS_READ: &str = "give OTLP/JSON; JSON from Phoenix, Langfuse, LangSmith, MLflow, Jaeger or the OpenAI \
    Agents SDK; a gateway's log of calls; or a transcript of Claude Code";

// Members by their folded names. A result is no trace, even if it carries the trace of its run.
const LISTS_OF_RESULTS: &str = "results samples simulations evalid";
const TASKS: &str = "task taskid taskname instanceid instance problemid problem sampleid questionid caseid testid \
    testcaseid testcase testname exampleid scenarioid itemid promptid docid case test scenario example trial epoch";
const VAGUE_TASKS: &str = "id name question sample item prompt input";
const VERDICTS: &str = "passed pass ispassed ispass success successful succeeded issuccess correct iscorrect resolved \
    solved passfail ok isresolved reward exactmatch outcome verdict grade";
/// Spans and scores have these too.
const VAGUE_VERDICTS: &str = "score result status value";
/// Columns that only a gateway's log has.
const GATEWAY_COLUMNS: &str = "calltype responsecost requnits aimodel generationid tokensprompt requestcreatedat";

/// Which reader a file is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Spans,
    /// Scores, log records, or a list of traces, which belong with spans in other files.
    Companions,
    Transcript,
    CallRecords,
    CallTable,
}

/// Whether a text starts as traces do, or as a transcript or a gateway's log of calls.
pub fn is_traces(head: &str) -> bool {
    layout(head).is_some_and(|layout| layout != Layout::Companions)
}

/// The same, where results are wanted. A log of calls is results too if the user names a column of their own in it.
pub fn is_only_traces(head: &str, result_column: Option<&str>) -> bool {
    let names_own_column = result_column.is_some_and(|name| gateway::column(&name_key(name)).is_none());
    match layout(head) {
        Some(Layout::Spans | Layout::Transcript) => true,
        Some(Layout::CallRecords | Layout::CallTable) => !names_own_column,
        Some(Layout::Companions) | None => false,
    }
}

/// Whether it starts as traces do, or as what belongs with them.
pub fn belongs_with_traces(head: &str) -> bool {
    layout(head).is_some()
}

pub fn layout(head: &str) -> Option<Layout> {
    const TOP_LINES: usize = 20;
    if !json::starts(head) {
        let is_header = |line: &str| is_call_log(line.split([',', ';', '\t', '|']).map(name_key));
        let mut lines = head.split(['\n', '\r']).filter(|line| !line.is_empty()).take(TOP_LINES);
        return lines.any(is_header).then_some(Layout::CallTable);
    }
    let signs = look_at(head);
    let has_events = signs.has_logs && head.contains("claude_code");
    let layouts = [
        (signs.has_spans || has_events, Layout::Spans),
        (signs.has_transcript, Layout::Transcript),
        (signs.has_calls, Layout::CallRecords),
        (signs.has_companions || signs.has_logs, Layout::Companions),
    ];
    layouts.into_iter().find(|&(is_seen, _)| is_seen && !signs.has_results).map(|(_, layout)| layout)
}

/// The error for a text in a format of traces that is known, and not read.
pub fn refusal_of_format(head: &str) -> Option<Error> {
    let signs = json::starts(head).then(|| look_at(head))?;
    let format = signs.unread_format.filter(|_| !signs.has_spans)?;
    Some(Error::new(format!("this is {format}, which agentboard does not read")).help(WHAT_IS_READ))
}

fn has_any(members: &[String], names: &str) -> bool {
    members.iter().any(|member| names.split(' ').any(|name| name == member))
}

/// Whether columns, by their `name_key`, are those of a gateway's log. Results may have a model and tokens too.
pub fn is_call_log(keys: impl Iterator<Item = String>) -> bool {
    let keys: Vec<String> = keys.collect();
    let has = |names: &str| has_any(&keys, names);
    let columns: Vec<Column> = keys.iter().filter_map(|key| gateway::column(key)).map(|(column, _)| column).collect();
    let has_column = |wanted: &[Column]| wanted.iter().any(|column| columns.contains(column));
    if !has_column(&[Column::Input, Column::Usage, Column::Cost]) {
        return false;
    }
    let has_verdict = has(VERDICTS) || has("score result");
    if has(GATEWAY_COLUMNS) {
        return !(has(TASKS) && has_verdict);
    }
    let is_timed = has_column(&[Column::Start, Column::End]);
    let names_call = has("requestid callid") || (has("traceid sessionid runid conversationid") && is_timed);
    let is_span = has("parentobservationid parentrunid parentspanid parentid");
    names_call && has_column(&[Column::Model]) && !has(TASKS) && !has_verdict && !is_span
}

#[derive(Clone, Copy, Default)]
struct Signs {
    has_spans: bool,
    has_transcript: bool,
    has_calls: bool,
    has_logs: bool,
    has_companions: bool,
    has_results: bool,
    unread_format: Option<&'static str>,
}

fn look_at(head: &str) -> Signs {
    let mut signs = Signs::default();
    let mut json = JsonReader::of_bytes(head.into());
    // The head may end anywhere.
    while matches!(json.peek(), Ok(Some(_))) && look_at_value(&mut json, &mut signs).is_ok() {
        if signs.has_spans || signs.has_transcript || signs.has_calls || signs.has_results {
            break;
        }
    }
    signs
}

fn look_at_value(json: &mut JsonReader, signs: &mut Signs) -> Result<()> {
    if json.peek()? == Some(b'[') {
        return json.items(|json| look_at_value(json, signs));
    }
    let mut members: Vec<String> = Vec::new();
    let mut word = String::new();
    let read = json.fields(|json, name| {
        let name = name.folded();
        members.push(name.text().into());
        match name.bytes() {
            b"type" | b"object" | b"schemaversion" => json.scalar_or_empty().map(|text| word = text),
            // MLflow has facts about a trace here, and results have anything.
            b"info" => json.skip(),
            // These need no look inside, where a score would pass for a result.
            b"scores"
            | b"assessments"
            | b"resourcespans"
            | b"scopespans"
            | b"instrumentationlibraryspans"
            | b"resourcelogs" => json.skip(),
            inner if holds_rows(inner) || inner == b"logs" => look_at_value(json, signs),
            _ => json.skip(),
        }
    });
    let has = |names: &str| has_any(&members, names);
    let has_trace = has("traceid context context.traceid spancontext");
    let has_start = has("starttime starttimeunixnano");
    let is_otlp = has("resourcespans scopespans instrumentationlibraryspans");
    let has_attributes = has("attributes spanattributes spankind operationname")
        || members.iter().any(|name| name.starts_with("attributes."));
    let is_flat_span = has_trace && has_start && has("spanid context context.spanid spancontext") && has_attributes;
    let is_observation = has_trace && has_start && OBSERVATION_TYPES.contains(&word.as_str());
    let is_run = (has("runtype") && has("traceid parentrunid childruns") && has_start) || has("dottedorder");
    let is_openai = word == "trace.span" || (word == "trace" && has("workflowname"));
    // A trace whose input fills the head shows only its own members.
    let is_long_trace =
        read.is_err() && has("id") && has("timestamp") && has("htmlpath projectid sessionid") && has("input");
    signs.has_spans |= is_otlp || is_flat_span || is_observation || is_run || is_openai || is_long_trace;
    signs.has_transcript |= has("parentuuid parenttooluseid") && has("sessionid issidechain");
    let is_call = is_call_log(members.iter().map(|member| name_key(member)));
    signs.has_calls |= is_call;

    let is_trajectory = has("trajectory") && (has("environment history info") || read.is_err());
    let unread_formats = [
        (has("opname") && has("startedat traceid"), "an export of Weave's calls"),
        (word.starts_with("ATIF"), "a trajectory in ATIF"),
        (is_trajectory || has("trajectoryformat"), "a trajectory of SWE-agent"),
    ];
    let unread_format = unread_formats.into_iter().find_map(|(is_seen, format)| is_seen.then_some(format));
    signs.unread_format = signs.unread_format.or(unread_format);

    let is_score = has("traceid runid spanid context.spanid subject")
        && has("name key annotationname")
        && has("value score stringvalue result result.score");
    let is_trace = has("id") && has("timestamp") && has("htmlpath projectid bookmarked");
    signs.has_companions |= is_score || is_trace || (has("assessmentname") && has("traceid"));
    signs.has_logs |= has("resourcelogs");

    let is_part_of_trace = is_run || (has_trace && has_start) || ((is_score || has("spanid traceid")) && !has(TASKS));
    let has_verdict = has(VERDICTS) || (has(VAGUE_VERDICTS) && !is_part_of_trace);
    // The verdict of a long result may lie beyond the head.
    let is_result = (has(TASKS) && read.is_err()) || (has_verdict && (has(TASKS) || has(VAGUE_TASKS)));
    signs.has_results |= (is_result && !is_call) || has(LISTS_OF_RESULTS);
    read
}
