//! One JSON object while it is read. Its members come in any order, so what it is shows only at its end.

use super::plain::PlainAttributes;
use super::scores::PartialScore;
use super::selection::{Answers, Selection};
use super::span::{Id, SpanKind};
use super::usage::{self, StatedUsage};
use crate::measure::runs::CallUsage;

/// No real time, in nanoseconds, is earlier.
pub const YEAR_1973: i64 = 100_000_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TraceFormat {
    Otlp,
    FlatSpans,
    Langfuse,
    LangSmith,
    OpenAiAgents,
    Jaeger,
    CallLog,
    PortkeyLog,
    ClaudeCodeEvents,
    Transcript,
}

/// Whose attributes a span has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vocabularies {
    pub gen_ai: bool,
    pub open_inference: bool,
    pub mlflow: bool,
}

/// Texts are empty where the row does not have them.
#[derive(Debug, Default)]
pub struct Row {
    pub format: Option<TraceFormat>,
    pub vocabularies: Vocabularies,
    pub trace: String,
    /// The member `id`, which may be that of a span, a trace or a score.
    pub id: String,
    /// The span that the row is, or that it scores.
    pub span: Option<Id>,
    pub parent: Option<Id>,
    /// The trace and the span of its first link.
    pub link: Option<(Id, Option<Id>)>,
    pub start: Option<i64>,
    pub end: Option<i64>,
    /// Jaeger's duration.
    pub microseconds: Option<i64>,
    pub kind: SpanKind,
    /// A kind from a less reliable member.
    pub hinted_kind: SpanKind,
    pub has_failed: bool,

    pub name: String,
    pub tool: String,
    pub node: String,
    pub agent: String,
    pub workflow: String,
    pub service: String,
    /// Jaeger's id of the service.
    pub process: String,
    pub model: String,
    pub requested_model: String,
    pub response: Option<Id>,
    /// LangSmith's example.
    pub example: String,

    pub stated: StatedUsage,
    /// Usage from a less exact member.
    pub rough_usage: CallUsage,
    /// The keys of numbers that may be tokens or dollars, and that no table knows.
    pub unknown_amounts: Vec<String>,
    pub plain: PlainAttributes,

    /// The scores that it carries.
    pub scores: Vec<PartialScore>,
    /// The score that it is, if it has a value.
    pub own_score: PartialScore,
    /// Whether it is a score that a later one replaced.
    pub is_overridden: bool,
    pub answers: Answers,
    /// Whether it describes a whole trace.
    pub is_trace: bool,
    /// Whether it is a log record or an assessment, which may name a span but is none.
    pub is_log: bool,
}

/// Sets a text, unless the new one is empty.
pub fn set(text: &mut String, new: impl AsRef<str> + Into<String>) {
    if !new.as_ref().is_empty() {
        *text = new.into();
    }
}

impl Row {
    pub fn is_span(&self) -> bool {
        let has_time = self.start.is_some() || self.end.is_some();
        let is_score = self.own_score.value().is_some() || self.own_score.is_category;
        let has_kind = self.kind.or(self.hinted_kind) != SpanKind::Unknown;
        let looks_like_one =
            has_time || has_kind || self.parent.is_some() || (self.span.is_some() && self.scores.is_empty());
        let is_known = self.format.is_some() || self.span.is_some() || !self.trace.is_empty();
        !self.is_trace && !self.is_log && (has_time || !is_score) && looks_like_one && is_known
    }

    pub fn is_score(&self) -> bool {
        !self.is_span() && (self.own_score.value().is_some() || self.own_score.is_category)
    }

    pub fn span_id(&self) -> Option<Id> {
        self.span.or_else(|| Id::of(&self.id))
    }

    pub fn model(&self) -> &str {
        if self.model.is_empty() { &self.requested_model } else { &self.model }
    }

    pub fn add_rough_usage(&mut self, usage: CallUsage) {
        self.rough_usage = usage::filled(self.rough_usage, usage);
    }

    pub fn total_usage(&self) -> CallUsage {
        let mut usage = usage::filled(self.stated.settled(), self.rough_usage);
        usage.dollars = usage.dollars.or_else(|| self.stated.dollars_of_parts());
        usage::settled(usage)
    }

    /// Offers the keys that mean the same in every format.
    pub fn offer_common_keys(&mut self, selection: &Selection) {
        let keys = [
            ("service", &self.service),
            ("name", &self.name),
            ("name", &self.workflow),
            ("name", &self.tool),
            ("model", &self.model),
            ("model", &self.requested_model),
            ("agent", &self.agent),
            ("reference_example_id", &self.example),
        ];
        for (key, value) in keys {
            selection.offer(key, value, &mut self.answers);
        }
    }

    /// OTLP writes 0 for a time that is not set.
    pub fn times(&self) -> [Option<i64>; 2] {
        let is_unset = self.start == Some(0) && self.end.is_some_and(|end| end == 0 || end > YEAR_1973);
        [self.start.filter(|_| !is_unset), self.end.filter(|&end| end > 0)]
    }
}
