//! What attributes and metadata mean: the `gen_ai.*` conventions, OpenInference, and their neighbours.

use super::row::{Row, set};
use super::scores::{PartialScore, value_of};
use super::selection::Selection;
use super::span::{Id, SpanKind};
use super::{langfuse, usage};
use crate::base::Result;
use crate::measure::input::bounded::BoundedText;
use crate::measure::input::json::JsonReader;

/// So much of a string is looked at, if it may hold JSON.
pub const LONGEST_EMBEDDED: usize = 64 << 10;
/// Keys are joined with dots up to this length. What lies deeper is skipped.
const LONGEST_PATH: usize = 200;
const MOST_SCORES_ON_SPAN: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Operation,
    OpenInferenceKind,
    HintedKind,
    Tool,
    Node,
    NodeId,
    Agent,
    Workflow,
    Service,
    Model,
    RequestedModel,
    Response,
    Input,
    Output,
    CacheRead,
    CacheWrite,
    Dollars,
    InputDollars,
    OutputDollars,
    LangfuseUsage,
    LangfuseDollars,
    ErrorType,
    Metadata,
    ScoreName,
    ScoreNumber,
    ScoreLabel,
}

impl Meaning {
    fn holds_json(self) -> bool {
        matches!(self, Self::Metadata | Self::LangfuseUsage | Self::LangfuseDollars)
    }
}

fn meaning(key: &str) -> Option<Meaning> {
    if let Some(key) = key.strip_prefix("gen_ai.") {
        return gen_ai_meaning(key);
    }
    Some(match key {
        "openinference.span.kind" => Meaning::OpenInferenceKind,
        "traceloop.span.kind" | "llm.request.type" | "langfuse.observation.type" | "langsmith.span.kind" => {
            Meaning::HintedKind
        }
        "tool.name" | "ai.toolCall.name" => Meaning::Tool,
        "graph.node.name"
        | "metadata.langgraph_node"
        | "langsmith.metadata.langgraph_node"
        | "langfuse.observation.metadata.langgraph_node"
        | "traceloop.association.properties.langgraph_node" => Meaning::Node,
        "graph.node.id" => Meaning::NodeId,
        "agent.name" | "metadata.lc_agent_name" => Meaning::Agent,
        "traceloop.workflow.name" | "langfuse.trace.name" => Meaning::Workflow,
        "service.name" | "metadata.resourceAttributes.service.name" => Meaning::Service,
        "llm.model_name" | "embedding.model_name" | "reranker.model_name" | "langfuse.observation.model.name" => {
            Meaning::Model
        }
        "metadata.ls_model_name" => Meaning::RequestedModel,
        "llm.token_count.prompt" => Meaning::Input,
        "llm.token_count.completion" => Meaning::Output,
        "llm.token_count.prompt_details.cache_read" => Meaning::CacheRead,
        "llm.token_count.prompt_details.cache_write" => Meaning::CacheWrite,
        "llm.cost.total" | "operation.cost" => Meaning::Dollars,
        "llm.cost.prompt" => Meaning::InputDollars,
        "llm.cost.completion" => Meaning::OutputDollars,
        "langfuse.observation.usage_details" => Meaning::LangfuseUsage,
        "langfuse.observation.cost_details" => Meaning::LangfuseDollars,
        "error.type" => Meaning::ErrorType,
        "metadata" => Meaning::Metadata,
        _ => return score_meaning(key),
    })
}

fn gen_ai_meaning(key: &str) -> Option<Meaning> {
    Some(match key {
        "operation.name" => Meaning::Operation,
        "tool.name" => Meaning::Tool,
        "agent.name" => Meaning::Agent,
        "workflow.name" => Meaning::Workflow,
        "response.model" => Meaning::Model,
        "request.model" => Meaning::RequestedModel,
        "response.id" => Meaning::Response,
        "usage.input_tokens" | "usage.prompt_tokens" => Meaning::Input,
        "usage.output_tokens" | "usage.completion_tokens" => Meaning::Output,
        "usage.cache_read.input_tokens"
        | "usage.cache_read_input_tokens"
        | "usage.input_tokens.cached"
        | "usage.details.cache_read_tokens" => Meaning::CacheRead,
        "usage.cache_creation.input_tokens"
        | "usage.cache_write.input_tokens"
        | "usage.cache_creation_input_tokens"
        | "usage.cache_write_input_tokens"
        | "usage.details.cache_write_tokens" => Meaning::CacheWrite,
        "usage.cost" | "usage.total_cost" | "cost.total_cost" => Meaning::Dollars,
        "usage.input_cost" => Meaning::InputDollars,
        "usage.output_cost" => Meaning::OutputDollars,
        "evaluation.name" => Meaning::ScoreName,
        "evaluation.score.value" => Meaning::ScoreNumber,
        "evaluation.score.label" => Meaning::ScoreLabel,
        _ => return None,
    })
}

/// OpenInference's `[trace.]evaluations.N.evaluation.*` and `[trace.]annotations.N.annotation.*`.
fn score_meaning(key: &str) -> Option<Meaning> {
    let key = key.strip_prefix("trace.").unwrap_or(key);
    let rest = key.strip_prefix("evaluations.").or_else(|| key.strip_prefix("annotations."))?;
    match rest.split_once('.')?.1.split_once('.')? {
        ("evaluation" | "annotation", "name") => Some(Meaning::ScoreName),
        ("evaluation" | "annotation", "score") => Some(Meaning::ScoreNumber),
        ("evaluation" | "annotation", "label") => Some(Meaning::ScoreLabel),
        _ => None,
    }
}

/// Whether the value of a key is worth reading.
pub fn is_wanted(key: &str, selection: &Selection) -> bool {
    meaning(key).is_some() || selection.wants(key) || selection.score_name(key).is_some()
}

/// Takes one attribute. `value` is the start of a string, or a number or a boolean as text.
pub fn take(key: &str, value: Vec<u8>, row: &mut Row, selection: &Selection) {
    let meaning = meaning(key);
    if meaning.is_some_and(Meaning::holds_json) {
        let mut json = JsonReader::of_bytes(value);
        // It may be cut short, or be no JSON at all. What came before the fault still counts.
        let _ = json.peek().and_then(|first| match meaning {
            _ if first != Some(b'{') => Ok(()),
            Some(Meaning::LangfuseUsage) => langfuse::read_usage_details(&mut json, row),
            Some(Meaning::LangfuseDollars) => langfuse::read_cost_details(&mut json, row),
            _ => read_tree(&mut json, &mut String::from(key), row, selection),
        });
        return;
    }
    take_plain(key, meaning, &BoundedText::text_of(value), row, selection);
}

/// As `take`, for a value that need not be copied.
pub fn take_in_place(key: &str, value: &[u8], row: &mut Row, selection: &Selection) {
    match (meaning(key), BoundedText::unchanged(value)) {
        (meaning, Some(text)) if !meaning.is_some_and(Meaning::holds_json) => {
            take_plain(key, meaning, text, row, selection)
        }
        _ => take(key, value.into(), row, selection),
    }
}

fn take_plain(key: &str, meaning: Option<Meaning>, text: &str, row: &mut Row, selection: &Selection) {
    selection.offer(key, text, &mut row.answers);
    if let Some(meaning) = meaning.filter(|_| !text.is_empty()) {
        take_text(key, meaning, text, row);
    } else if let Some(name) = selection.score_name(key).filter(|_| !text.is_empty()) {
        row.scores.push(PartialScore { name: name.into(), number: value_of(text), ..PartialScore::default() });
    }
}

fn take_text(key: &str, meaning: Meaning, text: &str, row: &mut Row) {
    row.vocabularies.gen_ai |= key.starts_with("gen_ai.");
    row.vocabularies.open_inference |= meaning == Meaning::OpenInferenceKind;
    match meaning {
        Meaning::Operation => row.kind = row.kind.or(SpanKind::named(text)),
        Meaning::OpenInferenceKind => row.kind = SpanKind::named(text).or(row.kind),
        Meaning::HintedKind => row.hinted_kind = SpanKind::named(text).or(row.hinted_kind),
        Meaning::Tool => row.tool = text.into(),
        Meaning::Node => row.node = text.into(),
        Meaning::NodeId if row.node.is_empty() => row.node = text.into(),
        Meaning::Agent => row.agent = text.into(),
        Meaning::Workflow => row.workflow = text.into(),
        Meaning::Service => set(&mut row.service, text),
        Meaning::Model => row.model = text.into(),
        Meaning::RequestedModel => row.requested_model = text.into(),
        Meaning::Response => row.response = Id::of(text),
        Meaning::Input => row.usage.input_tokens = usage::tokens(text),
        Meaning::Output => row.usage.output_tokens = usage::tokens(text),
        Meaning::CacheRead => row.usage.cache_read_tokens = usage::tokens(text),
        Meaning::CacheWrite => row.usage.cache_write_tokens = usage::tokens(text),
        Meaning::Dollars => row.usage.dollars = usage::dollars(text),
        Meaning::InputDollars => row.part_dollars[0] = usage::dollars(text),
        Meaning::OutputDollars => row.part_dollars[1] = usage::dollars(text),
        Meaning::ErrorType => row.has_failed = true,
        Meaning::ScoreName | Meaning::ScoreNumber | Meaning::ScoreLabel => take_score_part(key, meaning, text, row),
        Meaning::NodeId | Meaning::Metadata | Meaning::LangfuseUsage | Meaning::LangfuseDollars => {}
    }
}

fn take_score_part(key: &str, meaning: Meaning, text: &str, row: &mut Row) {
    let prefix =
        if key.starts_with("gen_ai.") { "gen_ai" } else { key.rsplit_once('.').map_or(key, |(start, _)| start) };
    if row.scores.len() < MOST_SCORES_ON_SPAN && row.scores.iter().all(|score| score.prefix != prefix) {
        row.scores.push(PartialScore {
            prefix: prefix.into(),
            is_of_trace: key.starts_with("trace."),
            ..Default::default()
        });
    }
    let Some(score) = row.scores.iter_mut().find(|score| score.prefix == prefix) else { return };
    match meaning {
        Meaning::ScoreName => score.name = text.into(),
        Meaning::ScoreNumber => score.number = value_of(text),
        _ => score.verdict = value_of(text),
    }
}

/// A string, a number or a boolean, as `take` wants it.
pub fn read_scalar(json: &mut JsonReader) -> Result<Vec<u8>> {
    if json.peek()? == Some(b'"') {
        json.string_start(LONGEST_EMBEDDED)
    } else {
        json.scalar_or_empty().map(Into::into)
    }
}

/// Reads a value of plain JSON, whose key is `path`. The keys of objects inside it are joined on with dots.
pub fn read_tree(json: &mut JsonReader, path: &mut String, row: &mut Row, selection: &Selection) -> Result<()> {
    let length = path.len();
    match json.peek()? {
        Some(b'{') if length < LONGEST_PATH => json.fields(|json, name| {
            if length > 0 {
                path.push('.');
            }
            path.push_str(name.text());
            let read = read_tree(json, path, row, selection);
            path.truncate(length);
            read
        }),
        Some(b'[') if path.ends_with("evaluations") || path.ends_with("annotations") => {
            let mut places = 0..;
            json.items(|json| read_tree(json, &mut format!("{path}.{}", places.next().unwrap_or(0)), row, selection))
        }
        Some(b'[') if selection.wants(path) => json.items(|json| read_tree(json, path, row, selection)),
        Some(b'{' | b'[') => json.skip(),
        _ if is_wanted(path, selection) => read_scalar(json).map(|value| take(path, value, row, selection)),
        _ => json.skip(),
    }
}
