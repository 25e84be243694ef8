//! The small record that is kept of each span.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};
use std::num::NonZeroU64;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::measure::runs::{CallUsage, Label};

/// The digest of an id. Hex digits may be in either case; any other id is opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(NonZeroU64);

/// An id as OpenTelemetry writes it: in hex for one in base64, and without `0x` or MLflow's prefixes.
pub fn plain_id(text: &str) -> Cow<'_, str> {
    let is_base64 = matches!(text.len(), 12 | 24) && text.ends_with('=');
    if let Some(bytes) = is_base64.then(|| BASE64_STANDARD.decode(text).ok()).flatten() {
        return bytes
            .iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .filter_map(|digit| char::from_digit(digit.into(), 16))
            .collect();
    }
    let text = text.strip_prefix("trace:/").and_then(|path| path.rsplit('/').next()).unwrap_or(text);
    let of_mlflow = || text.strip_prefix("tr-").filter(|rest| rest.len() == 32);
    text.strip_prefix("0x").or_else(of_mlflow).unwrap_or(text).into()
}

impl Id {
    /// Nothing for an id that is empty or all zeros, which is how some exporters say that there is none.
    pub fn of(text: &str) -> Option<Self> {
        let text = plain_id(text);
        let is_zero = text.len() >= 16 && text.bytes().all(|byte| byte == b'0');
        if text.is_empty() || is_zero {
            return None;
        }
        let is_hex = || text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let mut hasher = DefaultHasher::new();
        if text.bytes().any(|byte| byte.is_ascii_uppercase()) && is_hex() {
            hasher.write(text.to_ascii_lowercase().as_bytes());
        } else {
            hasher.write(text.as_bytes());
        }
        NonZeroU64::new(hasher.finish() | 1).map(Self)
    }
}

/// What a span says that it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SpanKind {
    #[default]
    Unknown,
    Model,
    Tool,
    Agent,
    /// A chain, a workflow, a prompt, a parser or a guardrail.
    Chain,
    Evaluator,
    /// What looks like a call and is none, such as a count of tokens or one phase of a tool call.
    NoCall,
}

impl SpanKind {
    /// The kind that a word of any format stands for.
    pub fn named(word: &str) -> Self {
        match word.to_ascii_lowercase().as_str() {
            "llm" | "generation" | "chat" | "generate_content" | "text_completion" | "completion" | "call_llm"
            | "response" | "chat_model" => Self::Model,
            "tool" | "execute_tool" | "function" | "retriever" | "retrieval" | "reranker" | "rerank" | "embedding"
            | "embeddings" | "aembedding" | "arerank" | "call_mcp_tool" => Self::Tool,
            "agent" | "invoke_agent" => Self::Agent,
            "chain" | "workflow" | "invoke_workflow" | "create_agent" | "prompt" | "parser" | "guardrail" | "task"
            | "turn" | "handoff" => Self::Chain,
            "evaluator" => Self::Evaluator,
            "count_tokens" => Self::NoCall,
            _ => Self::Unknown,
        }
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::Unknown { other } else { self }
    }
}

/// What many spans have in common, and is kept once for them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Description {
    pub kind: SpanKind,
    pub name: Option<Label>,
    /// Whether the name is the owner's own, and not a library's.
    pub is_own_name: bool,
    pub node: Option<Label>,
    pub agent: Option<Label>,
    pub model: Option<Label>,
    pub has_failed: bool,
}

/// Stands for a number that is not known, where an `Option` would double the room.
const UNKNOWN: u32 = u32::MAX;
const NO_TIME: i64 = -1;

#[derive(Clone, Copy, Debug)]
pub struct SpanRecord {
    pub id: Id,
    pub parent: Option<Id>,
    times: [i64; 2],
    /// Its place among the store's descriptions.
    pub description: u32,
    /// Its place among its trace's `CallRecord`s.
    call: u32,
}

impl SpanRecord {
    pub fn new(id: Id, parent: Option<Id>, times: [Option<i64>; 2], description: u32, call: Option<usize>) -> Self {
        let times = times.map(|time| time.unwrap_or(NO_TIME));
        Self { id, parent, times, description, call: call.map_or(UNKNOWN, |place| place as u32) }
    }

    pub fn times(&self) -> [Option<i64>; 2] {
        self.times.map(|time| (time != NO_TIME).then_some(time))
    }

    pub fn call(&self) -> Option<usize> {
        (self.call != UNKNOWN).then_some(self.call as usize)
    }
}

/// What is kept besides of a span that has usage, or the id of a model's response.
#[derive(Clone, Copy, Debug)]
pub struct CallRecord {
    numbers: [u32; 5],
    pub response: Option<Id>,
}

impl CallRecord {
    pub fn new(usage: CallUsage, response: Option<Id>) -> Self {
        let CallUsage { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, dollars } = usage;
        let numbers = [input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, dollars.map(f32::to_bits)];
        Self { numbers: numbers.map(|number| number.unwrap_or(UNKNOWN)), response }
    }

    pub fn usage(&self) -> CallUsage {
        let [input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, dollars] =
            self.numbers.map(|number| (number != UNKNOWN).then_some(number));
        let dollars = dollars.map(f32::from_bits);
        CallUsage { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, dollars }
    }
}

const _: () = assert!(size_of::<SpanRecord>() == 40 && size_of::<CallRecord>() == 32);
