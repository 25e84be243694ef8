//! What each tool calls things. To read a new spelling, add it to a row here, and to a test.

use std::collections::HashMap;
use std::sync::LazyLock;

use foldhash::fast::RandomState;

use super::span::SpanKind;

/// Each meaning, with its spellings between spaces.
pub type Table<T> = &'static [(T, &'static str)];
type Index<T> = LazyLock<HashMap<&'static str, T, RandomState>>;

fn index<T: Copy>(table: Table<T>) -> HashMap<&'static str, T, RandomState> {
    table.iter().flat_map(|&(meaning, keys)| keys.split(' ').map(move |key| (key, meaning))).collect()
}

/// A number in a call's usage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Input,
    Output,
    CacheRead,
    CacheWrite,
    TotalTokens,
    Dollars,
    InputDollars,
    OutputDollars,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Operation,
    OpenInferenceKind,
    HintedKind,
    Tool,
    Node,
    NodeId,
    Agent,
    HintedAgent,
    Workflow,
    Service,
    Model,
    RequestedModel,
    Response,
    Usage(Amount),
    ErrorType,
    ErrorFlag,
    ScoreName,
    ScoreNumber,
    ScoreLabel,
    Json(JsonMeaning),
    Plain(PlainMeaning),
}

/// What an attribute holds whose text is a JSON object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JsonMeaning {
    /// Further attributes, whose keys follow its own.
    Attributes,
    Usage,
    LangfuseUsage,
    LangfuseDollars,
}

/// The meaning of a key that anybody might use for something else. `plain` says on which spans it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlainMeaning {
    Subject,
    Model,
    Usage(Amount),
    Succeeded,
    Request,
    Session,
    Event,
    EventTime,
    Milliseconds,
}

const ATTRIBUTES: Table<Meaning> = &[
    (Meaning::Operation, "gen_ai.operation.name"),
    (Meaning::OpenInferenceKind, "openinference.span.kind"),
    (
        Meaning::HintedKind,
        "traceloop.span.kind llm.request.type langfuse.observation.type langsmith.span.kind mlflow.spanType",
    ),
    (Meaning::Tool, "gen_ai.tool.name tool.name ai.toolCall.name"),
    (
        Meaning::Node,
        "graph.node.name metadata.langgraph_node langsmith.metadata.langgraph_node \
         langfuse.observation.metadata.langgraph_node traceloop.association.properties.langgraph_node",
    ),
    (Meaning::NodeId, "graph.node.id"),
    (
        Meaning::Agent,
        "gen_ai.agent.name agent.name metadata.lc_agent_name langsmith.metadata.lc_agent_name \
         langfuse.observation.metadata.lc_agent_name traceloop.association.properties.lc_agent_name",
    ),
    (Meaning::HintedAgent, "ai.telemetry.functionId"),
    (Meaning::Workflow, "gen_ai.workflow.name traceloop.workflow.name langfuse.trace.name"),
    (Meaning::Service, "service.name metadata.resourceAttributes.service.name"),
    (
        Meaning::Model,
        "gen_ai.response.model llm.model_name embedding.model_name reranker.model_name \
         langfuse.observation.model.name mlflow.llm.model",
    ),
    (Meaning::RequestedModel, "gen_ai.request.model metadata.ls_model_name"),
    (Meaning::Response, "gen_ai.response.id"),
    (
        Meaning::Usage(Amount::Input),
        "gen_ai.usage.input_tokens gen_ai.usage.prompt_tokens llm.token_count.prompt llm.usage.prompt_tokens \
         ai.usage.inputTokens ai.usage.promptTokens mlflow.chat.tokenUsage.input_tokens",
    ),
    (
        Meaning::Usage(Amount::Output),
        "gen_ai.usage.output_tokens gen_ai.usage.completion_tokens llm.token_count.completion \
         llm.usage.completion_tokens ai.usage.outputTokens ai.usage.completionTokens \
         mlflow.chat.tokenUsage.output_tokens",
    ),
    (
        Meaning::Usage(Amount::CacheRead),
        "gen_ai.usage.cache_read.input_tokens gen_ai.usage.cache_read_input_tokens gen_ai.usage.cache_read_tokens \
         gen_ai.usage.cached_tokens gen_ai.usage.cached_input_tokens gen_ai.usage.input_cached_tokens \
         gen_ai.usage.input_tokens.cached gen_ai.usage.details.cache_read_tokens \
         llm.token_count.prompt_details.cache_read ai.usage.cachedInputTokens \
         ai.usage.inputTokenDetails.cacheReadTokens mlflow.chat.tokenUsage.cache_read_input_tokens",
    ),
    (
        Meaning::Usage(Amount::CacheWrite),
        "gen_ai.usage.cache_creation.input_tokens gen_ai.usage.cache_write.input_tokens \
         gen_ai.usage.cache_creation_input_tokens gen_ai.usage.cache_write_input_tokens \
         gen_ai.usage.cache_creation_tokens gen_ai.usage.cache_write_tokens gen_ai.usage.input_tokens.cache_write \
         gen_ai.usage.details.cache_write_tokens llm.token_count.prompt_details.cache_write \
         ai.usage.inputTokenDetails.cacheWriteTokens mlflow.chat.tokenUsage.cache_creation_input_tokens",
    ),
    (
        Meaning::Usage(Amount::TotalTokens),
        "gen_ai.usage.total_tokens llm.token_count.total llm.usage.total_tokens ai.usage.totalTokens \
         mlflow.chat.tokenUsage.total_tokens",
    ),
    (
        Meaning::Usage(Amount::Dollars),
        "gen_ai.usage.cost gen_ai.usage.total_cost gen_ai.cost.total_cost llm.cost.total operation.cost \
         mlflow.llm.cost.total_cost",
    ),
    (
        Meaning::Usage(Amount::InputDollars),
        "gen_ai.usage.input_cost gen_ai.cost.input_cost llm.cost.prompt mlflow.llm.cost.input_cost",
    ),
    (
        Meaning::Usage(Amount::OutputDollars),
        "gen_ai.usage.output_cost gen_ai.cost.output_cost llm.cost.completion mlflow.llm.cost.output_cost",
    ),
    (Meaning::ErrorType, "error.type"),
    (Meaning::ErrorFlag, "error otel.status_code"),
    (Meaning::ScoreName, "gen_ai.evaluation.name"),
    (Meaning::ScoreNumber, "gen_ai.evaluation.score.value"),
    (Meaning::ScoreLabel, "gen_ai.evaluation.score.label"),
    (
        Meaning::Json(JsonMeaning::Attributes),
        "metadata langfuse.observation.metadata mlflow.chat.tokenUsage mlflow.llm.cost",
    ),
    (Meaning::Json(JsonMeaning::Usage), "langsmith.metadata.usage_metadata"),
    (Meaning::Json(JsonMeaning::LangfuseUsage), "langfuse.observation.usage_details"),
    (Meaning::Json(JsonMeaning::LangfuseDollars), "langfuse.observation.cost_details"),
    (Meaning::Plain(PlainMeaning::Subject), "name tool_name"),
    (Meaning::Plain(PlainMeaning::Model), "model"),
    (Meaning::Plain(PlainMeaning::Usage(Amount::Input)), "input_tokens"),
    (Meaning::Plain(PlainMeaning::Usage(Amount::Output)), "output_tokens"),
    (Meaning::Plain(PlainMeaning::Usage(Amount::CacheRead)), "cache_read_tokens"),
    (Meaning::Plain(PlainMeaning::Usage(Amount::CacheWrite)), "cache_creation_tokens"),
    (Meaning::Plain(PlainMeaning::Usage(Amount::Dollars)), "cost_usd"),
    (Meaning::Plain(PlainMeaning::Succeeded), "success"),
    (Meaning::Plain(PlainMeaning::Request), "request_id tool_use_id"),
    (Meaning::Plain(PlainMeaning::Session), "session.id"),
    (Meaning::Plain(PlainMeaning::Event), "event.name"),
    (Meaning::Plain(PlainMeaning::EventTime), "event.timestamp"),
    (Meaning::Plain(PlainMeaning::Milliseconds), "duration_ms"),
];

pub fn meaning(key: &str) -> Option<Meaning> {
    static INDEX: Index<Meaning> = LazyLock::new(|| index(ATTRIBUTES));
    INDEX.get(key).copied().or_else(|| provider_meaning(key)).or_else(|| score_meaning(key))
}

/// LiteLLM's `llm.PROVIDER.*`, which are the members of the provider's own response.
fn provider_meaning(key: &str) -> Option<Meaning> {
    match key.strip_prefix("llm.")?.split_once('.')?.1 {
        "usage" | "usageMetadata" => Some(Meaning::Json(JsonMeaning::Usage)),
        "model" => Some(Meaning::RequestedModel),
        _ => None,
    }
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

/// The members of an object of usage, in lower case and without underscores.
const USAGE_MEMBERS: Table<Amount> = &[
    (Amount::Input, "input inputtokens prompttokens prompttokencount"),
    (Amount::Output, "output outputtokens completiontokens candidatestokencount"),
    (
        Amount::CacheRead,
        "cacheread cachedtokens cachedinputtokens cachereadinputtokens cachedcontenttokencount promptcachehittokens",
    ),
    (Amount::CacheWrite, "cachecreation cachewrite cachewritetokens cachecreationinputtokens cachewriteinputtokens"),
    (Amount::TotalTokens, "total totaltokens totaltokencount"),
    (Amount::Dollars, "totalcost cost"),
];

pub fn usage_member(folded: &str) -> Option<Amount> {
    static INDEX: Index<Amount> = LazyLock::new(|| index(USAGE_MEMBERS));
    INDEX.get(folded).copied()
}

/// Whether a key has `token` or `cost` in it.
pub fn names_amount(key: &str) -> bool {
    let has = |word: &[u8]| key.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word));
    has(b"token") || has(b"cost")
}

/// Parts of the keys of amounts that are not needed: settings, speeds, and sums or shares of amounts that are read.
const UNNEEDED_AMOUNTS: &str = "max_tokens max_completion_tokens max_output_tokens max_new_tokens maxtokens \
    maxoutputtokens budget first_token per_token per_output_token per_second tokenspersecond ratelimit reasoning \
    thinking thoughts audio aggregated_usage. usage.details. _details. tokendetails. gen_ai.cost. ephemeral \
    established_tokens result_tokens cost_usd_micros ai.usage.tokens user_api_key";

pub fn is_unneeded_amount(key: &str) -> bool {
    let key = key.to_ascii_lowercase().replace(' ', "_");
    UNNEEDED_AMOUNTS.split(' ').any(|part| key.contains(part))
}

/// What a span is, by how its name ends. This overrules its attributes.
const SPAN_NAMES: [(&str, SpanKind); 14] = [
    // Logfire's templates for the OpenAI Agents SDK.
    ("OpenAI Agents trace: {name}", SpanKind::Chain),
    ("Agent run: {name!r}", SpanKind::Agent),
    ("Function: {name}", SpanKind::Tool),
    ("claude_code.llm_request", SpanKind::Model),
    ("claude_code.tool", SpanKind::Tool),
    ("claude_code.tool.execution", SpanKind::NoCall),
    ("claude_code.tool.blocked_on_user", SpanKind::NoCall),
    // Google's ADK joins the answers of parallel tools in a span of its own.
    ("execute_tool (merged)", SpanKind::NoCall),
    ("execute_tool (merged tools)", SpanKind::NoCall),
    (".count_tokens", SpanKind::NoCall),
    (".countTokens", SpanKind::NoCall),
    (".input_tokens.count", SpanKind::NoCall),
    (".doEmbed", SpanKind::Tool),
    ("claude_code.hook", SpanKind::NoCall),
];

pub fn kind_of_span_name(name: &str) -> Option<SpanKind> {
    SPAN_NAMES.iter().find(|(end, _)| name.ends_with(end)).map(|&(_, kind)| kind)
}

/// Claude Code's log records of calls, each with whether the call failed.
const EVENTS: [(&str, SpanKind, bool); 3] = [
    ("api_request", SpanKind::Model, false),
    ("api_error", SpanKind::Model, true),
    ("tool_result", SpanKind::Tool, false),
];

pub fn call_of_event(name: &str) -> Option<(SpanKind, bool)> {
    let name = name.strip_prefix("claude_code.").unwrap_or(name);
    EVENTS.iter().find(|(known, ..)| *known == name).map(|&(_, kind, has_failed)| (kind, has_failed))
}

/// A column of a gateway's log of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Run,
    Id,
    Step,
    Model,
    CallType,
    Start,
    End,
    Milliseconds,
    Seconds,
    /// In milliseconds from Portkey, and in seconds from others.
    ResponseTime,
    Input,
    Output,
    CacheRead,
    CacheWrite,
    TotalTokens,
    /// In cents from Portkey, and in dollars from others.
    Cost,
    Status,
    Succeeded,
    CacheHit,
    /// An object of usage.
    Usage,
    /// An object with further columns in it.
    Object,
    Unneeded,
}

/// Case and punctuation do not count. Where a log has several spellings of one column, the first of them here holds.
pub const COLUMNS: Table<Column> = &[
    (
        Column::Run,
        "trace_id litellm_trace_id metadata.trace_id Helicone-Session-Id properties.Helicone-Session-Id \
         request_properties.Helicone-Session-Id session_id litellm_session_id metadata.session_id run_id \
         metadata.run_id conversation_id",
    ),
    (Column::Id, "id generation_id call_id litellm_call_id request_id"),
    (
        Column::Step,
        "step step_name metadata.step metadata.generation_name metadata.requester_metadata.generation_name \
         metadata.langgraph_node span_name metadata.span_name Helicone-Session-Path properties.Helicone-Session-Path \
         request_properties.Helicone-Session-Path agent_name metadata.agent_name",
    ),
    (Column::Model, "response_model model model_name model_permaslug ai_model request_model"),
    (Column::CallType, "call_type"),
    (Column::Start, "start_time started_at request_created_at created_at timestamp time_of_generation"),
    (Column::End, "end_time ended_at"),
    (
        Column::Milliseconds,
        "duration_ms request_duration_ms latency_ms delay_ms response_time_ms generation_time_ms generation_time",
    ),
    (Column::Seconds, "duration_s duration_seconds latency_s latency_seconds"),
    (Column::ResponseTime, "response_time"),
    (Column::Input, "prompt_tokens input_tokens native_tokens_prompt tokens_prompt tokens_in req_units"),
    (Column::Output, "completion_tokens output_tokens native_tokens_completion tokens_completion tokens_out res_units"),
    (
        Column::CacheRead,
        "prompt_cache_read_tokens cache_read_input_tokens cache_read_tokens cached_tokens cached_input_tokens \
         native_tokens_cached tokens_cached",
    ),
    (
        Column::CacheWrite,
        "prompt_cache_write_tokens cache_creation_input_tokens cache_creation_tokens cache_write_tokens",
    ),
    (Column::TotalTokens, "total_tokens total_units"),
    (Column::Cost, "response_cost spend cost_usd total_cost cost_total cost"),
    (Column::Status, "status response_status response_status_code status_code"),
    (Column::Succeeded, "is_success success"),
    (Column::CacheHit, "cache_hit"),
    (Column::Usage, "usage metadata.usage_object response.usage response_body.usage"),
    (
        Column::Object,
        "metadata metadata.requester_metadata properties request_properties response response_body scores",
    ),
    (
        Column::Unneeded,
        "saved_cache_cost upstream_inference_cost cost_web_search cost_cache cost_file_processing \
         native_tokens_completion_images",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;

    fn has_no_spelling_twice<T: Copy>(table: Table<T>) -> bool {
        index(table).len() == table.iter().map(|(_, keys)| keys.split(' ').count()).sum::<usize>()
    }

    #[test]
    fn each_spelling_has_one_meaning() {
        assert!(has_no_spelling_twice(ATTRIBUTES));
        assert!(has_no_spelling_twice(USAGE_MEMBERS));
        assert!(has_no_spelling_twice(COLUMNS));
    }
}
