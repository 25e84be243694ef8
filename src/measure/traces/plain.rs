//! Attributes with everyday names, such as `name` and `input_tokens`. They count only on spans that are known to use
//! them: those of Claude Code and Logfire, and model calls.

use super::row::{Row, TraceFormat, set};
use super::span::{Id, SpanKind};
use super::transcript::CLAUDE_CODE;
use super::usage::{self, StatedUsage};
use super::vocabulary::{PlainMeaning, call_of_event, kind_of_span_name};
use crate::measure::input::time;

#[derive(Debug, Default)]
pub struct PlainAttributes {
    /// The agent or the tool that the span is of.
    subject: String,
    model: String,
    /// As Anthropic counts it, with the cached tokens outside the input.
    usage: StatedUsage,
    has_failed: bool,
    request: Option<Id>,
    session: String,
    /// The kind of call that a log record tells of, and whether that failed.
    event: Option<(SpanKind, bool)>,
    pub event_time: Option<i64>,
    milliseconds: Option<f64>,
}

impl PlainAttributes {
    pub fn take(&mut self, meaning: PlainMeaning, text: &str) {
        match meaning {
            PlainMeaning::Subject => self.subject = text.into(),
            PlainMeaning::Model => self.model = text.into(),
            PlainMeaning::Usage(amount) => self.usage.take(amount, text),
            PlainMeaning::Succeeded => self.has_failed = text == "false",
            PlainMeaning::Request => self.request = Id::of(text),
            PlainMeaning::Session => self.session = text.into(),
            PlainMeaning::Event => self.event = call_of_event(text),
            PlainMeaning::EventTime => self.event_time = time::instant(text).or(self.event_time),
            PlainMeaning::Milliseconds => self.milliseconds = text.parse().ok(),
        }
    }
}

/// Applies the plain attributes of a row that has been read to its end.
pub fn apply(row: &mut Row) {
    let is_logged_call = row.start.is_none() && !row.plain.session.is_empty() && row.plain.event.is_some();
    if is_logged_call {
        make_span_of_log_record(row);
    }
    let named_kind = kind_of_span_name(&row.name);
    if is_logged_call || named_kind.is_some() {
        row.kind = named_kind.unwrap_or(row.kind);
        row.has_failed |= row.plain.has_failed;
        row.response = row.response.or(row.plain.request);
        set(&mut row.name, &row.plain.subject);
    }
    let stated = row.plain.usage.usage;
    let names_model = !row.plain.model.is_empty() || !row.model().is_empty();
    if row.kind.or(row.hinted_kind) == SpanKind::Model || (names_model && usage::has_tokens(&stated)) {
        row.add_rough_usage(usage::with_cache_added(stated));
        if row.model().is_empty() {
            set(&mut row.model, &row.plain.model);
        }
    }
}

/// Claude Code logs each call when it ends. Unless it is traced as well, a session is a run.
fn make_span_of_log_record(row: &mut Row) {
    let PlainAttributes { subject, session, event, event_time, milliseconds, request, .. } = &row.plain;
    (row.kind, row.has_failed) = event.unwrap_or_default();
    row.end = *event_time;
    row.start = row.end.zip(*milliseconds).map(|(end, milliseconds)| end.saturating_sub((milliseconds * 1e6) as i64));
    row.start = row.start.filter(|&start| start > 0);
    row.span = Id::of(&format!("{event:?} {subject} {request:?} {event_time:?} {milliseconds:?}"));
    if Id::of(&row.trace).is_none() {
        row.trace.clone_from(session);
    }
    (row.workflow, row.agent) = (CLAUDE_CODE.into(), CLAUDE_CODE.into());
    (row.is_log, row.format) = (false, Some(TraceFormat::ClaudeCodeEvents));
}
