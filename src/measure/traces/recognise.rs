//! Tells traces from other JSON by how a file starts.

use super::document::holds_rows;
use super::langfuse::OBSERVATION_TYPES;
use crate::base::Result;
use crate::measure::input::json::{self, JsonReader};

// Members by their folded names. A result is no trace, even if it carries the trace of its run.
const LISTS_OF_RESULTS: &str = "results samples simulations evalid";
const TASKS: &str = "task taskid taskname instanceid instance problemid problem sampleid questionid caseid testid \
    testcaseid testcase testname exampleid scenarioid itemid promptid docid case test scenario example trial epoch";
const VAGUE_TASKS: &str = "id name question sample item prompt input";
const VERDICTS: &str = "passed pass ispassed ispass success successful succeeded issuccess correct iscorrect resolved \
    solved passfail ok isresolved reward exactmatch outcome verdict grade";
/// Spans and scores have these too.
const VAGUE_VERDICTS: &str = "score result status value";

/// Whether a text starts as traces do.
pub fn is_traces(head: &str) -> bool {
    look_at(head).has_spans
}

/// Whether it starts as traces do, or as what belongs with them: scores, log records, or a list of traces.
pub fn belongs_with_traces(head: &str) -> bool {
    let signs = look_at(head);
    signs.has_spans || signs.has_companions
}

#[derive(Clone, Copy, Default)]
struct Signs {
    has_spans: bool,
    has_companions: bool,
    has_results: bool,
}

fn look_at(head: &str) -> Signs {
    let mut signs = Signs::default();
    if json::starts(head) {
        let mut json = JsonReader::of_bytes(head.into());
        // The head may end anywhere.
        while matches!(json.peek(), Ok(Some(_))) && look_at_value(&mut json, &mut signs).is_ok() {
            if signs.has_spans || signs.has_results {
                break;
            }
        }
    }
    if signs.has_results { Signs::default() } else { signs }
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
            b"type" | b"object" => json.scalar_or_empty().map(|text| word = text),
            // These need no look inside, where a score would pass for a result.
            b"scores" | b"resourcespans" | b"scopespans" | b"instrumentationlibraryspans" | b"resourcelogs" => {
                json.skip()
            }
            inner if holds_rows(inner) => look_at_value(json, signs),
            _ => json.skip(),
        }
    });
    let has = |names: &str| members.iter().any(|member| names.split(' ').any(|name| name == member));
    let has_trace = has("traceid context context.traceid spancontext");
    let has_start = has("starttime starttimeunixnano");
    let is_otlp = has("resourcespans scopespans instrumentationlibraryspans");
    let has_attributes =
        has("attributes spanattributes spankind") || members.iter().any(|name| name.starts_with("attributes."));
    let is_flat_span = has_trace && has_start && has("spanid context context.spanid spancontext") && has_attributes;
    let is_observation = has_trace && has_start && OBSERVATION_TYPES.contains(&word.as_str());
    let is_run = (has("runtype") && has("traceid parentrunid childruns") && has_start) || has("dottedorder");
    let is_openai = word == "trace.span" || (word == "trace" && has("workflowname"));
    // A trace whose input fills the head shows only its own members.
    let is_long_trace =
        read.is_err() && has("id") && has("timestamp") && has("htmlpath projectid sessionid") && has("input");
    signs.has_spans |= is_otlp || is_flat_span || is_observation || is_run || is_openai || is_long_trace;

    let is_score = has("traceid runid spanid context.spanid subject")
        && has("name key annotationname")
        && has("value score stringvalue result result.score");
    let is_trace = has("id") && has("timestamp") && has("htmlpath projectid bookmarked");
    signs.has_companions |= is_score || is_trace || has("resourcelogs");

    let is_part_of_trace = is_run || (has_trace && has_start) || ((is_score || has("spanid traceid")) && !has(TASKS));
    let has_verdict = has(VERDICTS) || (has(VAGUE_VERDICTS) && !is_part_of_trace);
    // The verdict of a long result may lie beyond the head.
    let is_result = (has(TASKS) && read.is_err()) || (has_verdict && (has(TASKS) || has(VAGUE_TASKS)));
    signs.has_results |= is_result || has(LISTS_OF_RESULTS);
    read
}
