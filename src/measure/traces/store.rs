//! The records of all spans so far, by trace.

use std::collections::{BTreeSet, HashMap};

use foldhash::fast::RandomState;

use super::attributes::MOST_UNKNOWN_AMOUNTS;
use super::limits::{
    MOST_NAMES, MOST_SPANS, MOST_SPANS_IN_TRACE, MOST_TRACES, too_large_trace, too_many, too_many_names,
};
use super::names;
use super::row::{Row, TraceFormat, Vocabularies, set};
use super::scores::PartialScore;
use super::selection::ConditionMatches;
use super::span::{CallRecord, Description, Id, SpanKind, SpanRecord};
use super::trace::SpanTally;
use crate::base::Result;
use crate::measure::runs::{CallUsage, Label, Labels};

#[derive(Clone, Copy, Debug)]
pub struct ScoreRecord {
    pub name: Label,
    pub value: f64,
    /// The span or the response that was scored. Nothing for the whole trace.
    pub target: Option<Id>,
}

/// A score on a span that has a link. It is a score of what the link names, if that is in the files.
pub struct LinkedScore {
    pub score: ScoreRecord,
    pub trace: usize,
    pub carrier: Id,
    /// Whether the span says that it is an evaluator.
    pub is_evaluator: bool,
    pub link: (Id, Option<Id>),
}

#[derive(Default)]
pub struct TraceRecord {
    pub id: Box<str>,
    pub spans: Vec<SpanRecord>,
    pub calls: Vec<CallRecord>,
    pub scores: Vec<ScoreRecord>,
    pub verdicts: ConditionMatches,
    pub task: Option<Label>,
    pub workflow: Earliest,
    pub service: Earliest,
}

/// The name that the earliest span gave, so that the order of a file does not matter.
#[derive(Clone, Copy, Default)]
pub struct Earliest {
    time: i64,
    pub label: Option<Label>,
}

impl Earliest {
    fn offer(&mut self, label: Option<Label>, time: Option<i64>) {
        let time = time.unwrap_or(i64::MAX);
        if label.is_some() && (self.label.is_none() || time < self.time) {
            *self = Self { time, label };
        }
    }
}

/// What the current line or document has added, so that it can be taken back if it is cut off.
#[derive(Default)]
struct Journal {
    /// The places of a trace and of a span in it.
    spans: Vec<(u32, u32)>,
    scored_traces: Vec<u32>,
    linked_scores: usize,
    loose_scores: usize,
    tally: SpanTally,
}

#[derive(Default)]
pub struct SpanStore {
    pub labels: Labels,
    /// How many of the labels are names, and not tasks.
    names: usize,
    /// What the first names that were met came to, since most come again.
    tidied: HashMap<Box<str>, Option<Label>, RandomState>,
    pub descriptions: Vec<Description>,
    description_places: HashMap<Description, u32, RandomState>,
    pub traces: Vec<TraceRecord>,
    pub trace_places: HashMap<Id, u32, RandomState>,
    pub linked_scores: Vec<LinkedScore>,
    /// Scores that name a span or a response, but no trace.
    pub loose_scores: Vec<ScoreRecord>,
    pub scores_read: usize,
    /// Scores whose value is neither a number nor a verdict.
    pub unreadable_scores: u64,
    /// Calls in a gateway's log that name no run.
    pub calls_without_run: u64,
    /// The keys of numbers on calls that may be tokens or dollars, and that no table knows.
    pub unknown_amounts: BTreeSet<String>,
    pub tally: SpanTally,
    pub formats: BTreeSet<TraceFormat>,
    pub vocabularies: Vocabularies,
    journal: Journal,
}

/// Grows a list by a quarter and not by double, since there is one for each trace.
fn push_sparingly<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(2 + list.len() / 4);
    }
    list.push(item);
}

impl SpanStore {
    pub fn begin_document(&mut self) {
        self.journal.spans.clear();
        self.journal.scored_traces.clear();
        self.journal.linked_scores = self.linked_scores.len();
        self.journal.loose_scores = self.loose_scores.len();
        self.journal.tally = self.tally;
    }

    pub fn forget_document(&mut self) {
        for (trace, _) in self.journal.spans.drain(..) {
            self.traces[trace as usize].spans.pop();
        }
        for trace in self.journal.scored_traces.drain(..) {
            self.traces[trace as usize].scores.pop();
        }
        self.linked_scores.truncate(self.journal.linked_scores);
        self.loose_scores.truncate(self.journal.loose_scores);
        self.tally = self.journal.tally;
    }

    pub fn spans_in_document(&self) -> usize {
        self.journal.spans.len()
    }

    /// Frees what only reading needs.
    pub fn end_reading(&mut self) {
        self.journal = Journal::default();
        self.description_places = HashMap::default();
    }

    fn label(&mut self, text: &str) -> Result<Option<Label>> {
        if text.is_empty() {
            return Ok(None);
        }
        let text = names::printable(text.into());
        if let Some(label) = self.labels.find(&text) {
            return Ok(Some(label));
        }
        self.names += 1;
        if self.names > MOST_NAMES {
            return Err(too_many_names());
        }
        Ok(Some(self.labels.add(&text)))
    }

    fn tidy_label(&mut self, name: &str) -> Result<Option<Label>> {
        const MOST_REMEMBERED: usize = 1000;
        if name.is_empty() {
            return Ok(None);
        }
        if let Some(&label) = self.tidied.get(name) {
            return Ok(label);
        }
        let label = self.label(&names::tidy(name).unwrap_or_default())?;
        if self.tidied.len() < MOST_REMEMBERED {
            self.tidied.insert(name.into(), label);
        }
        Ok(label)
    }

    fn run_label(&mut self, name: &str) -> Result<Option<Label>> {
        self.label(&names::tidy(name).map(|name| names::without_run_number(&name)).unwrap_or_default())
    }

    fn service_label(&mut self, service: &str) -> Result<Option<Label>> {
        if service.starts_with("unknown_service") { Ok(None) } else { self.tidy_label(service) }
    }

    fn trace_place(&mut self, text: &str) -> Result<Option<usize>> {
        let Some(id) = Id::of(text) else { return Ok(None) };
        let place = *self.trace_places.entry(id).or_insert(self.traces.len() as u32) as usize;
        if place == MOST_TRACES {
            return Err(too_many("traces", MOST_TRACES));
        }
        if place == self.traces.len() {
            self.traces.push(TraceRecord { id: names::printable(text.into()).into(), ..TraceRecord::default() });
        }
        Ok(Some(place))
    }

    /// Takes whatever a row says: of a span, of a trace, or of scores.
    pub fn add(&mut self, row: &Row) -> Result<()> {
        let is_span = row.is_span();
        let place = self.trace_place(&row.trace)?;
        if is_span {
            self.tally.read += 1;
            if self.tally.read > MOST_SPANS as u64 {
                return Err(too_many("spans", MOST_SPANS));
            }
            let Some((place, id)) = place.zip(row.span_id()) else {
                self.tally.skipped += 1;
                return Ok(());
            };
            self.add_span(place, id, row)?;
        }
        if let Some(place) = place {
            self.add_facts(place, row)?;
        }
        for score in &row.scores {
            self.add_score(place, row, is_span, score)?;
        }
        if row.is_score() && !row.is_overridden {
            let mut score = row.own_score.clone();
            set(&mut score.name, &row.name);
            self.add_score(place, row, false, &score)?;
        }
        Ok(())
    }

    fn add_span(&mut self, place: usize, id: Id, row: &Row) -> Result<()> {
        self.formats.insert(row.format.unwrap_or(TraceFormat::FlatSpans));
        self.vocabularies.gen_ai |= row.vocabularies.gen_ai;
        self.vocabularies.open_inference |= row.vocabularies.open_inference;
        self.vocabularies.mlflow |= row.vocabularies.mlflow;
        let description = self.describe(row)?;
        let trace = &mut self.traces[place];
        if trace.spans.len() == MOST_SPANS_IN_TRACE {
            return Err(too_large_trace());
        }
        let usage = row.total_usage();
        let kind = self.descriptions[description as usize].kind;
        let may_be_call = match kind {
            SpanKind::Model | SpanKind::Tool => true,
            SpanKind::Unknown => !row.model().is_empty() || usage != CallUsage::default(),
            _ => false,
        };
        if may_be_call && self.unknown_amounts.len() < MOST_UNKNOWN_AMOUNTS {
            for key in &row.unknown_amounts {
                if !self.unknown_amounts.contains(key) {
                    self.unknown_amounts.insert(names::printable(key.into()).into());
                }
            }
        }
        let call = (usage != CallUsage::default() || row.response.is_some()).then(|| {
            push_sparingly(&mut trace.calls, CallRecord::new(usage, row.response));
            trace.calls.len() - 1
        });
        self.journal.spans.push((place as u32, trace.spans.len() as u32));
        push_sparingly(&mut trace.spans, SpanRecord::new(id, row.parent, row.times(), description, call));
        Ok(())
    }

    fn describe(&mut self, row: &Row) -> Result<u32> {
        let implied_kind = if row.tool.is_empty() { SpanKind::Unknown } else { SpanKind::Tool };
        let kind = row.kind.or(row.hinted_kind).or(implied_kind);
        let name = if kind == SpanKind::Tool && !row.tool.is_empty() { &row.tool } else { &row.name };
        let is_whole_run = row.parent.is_none() && !matches!(kind, SpanKind::Model | SpanKind::Tool);
        let description = Description {
            kind,
            name: if is_whole_run { self.run_label(name)? } else { self.tidy_label(name)? },
            is_own_name: false,
            node: self.tidy_label(&row.node)?,
            agent: self.tidy_label(&row.agent)?,
            model: self.label(row.model())?,
            has_failed: row.has_failed,
        };
        Ok(*self.description_places.entry(description).or_insert_with(|| {
            let model = description.model.map(|model| self.labels.text(model));
            let is_own_name = description.name.is_some_and(|name| match self.labels.text(name) {
                name if kind == SpanKind::Model || (kind == SpanKind::Unknown && model.is_some()) => {
                    names::is_telling_of_call(name, model)
                }
                name => names::is_telling(name),
            });
            self.descriptions.push(Description { is_own_name, ..description });
            self.descriptions.len() as u32 - 1
        }))
    }

    fn add_facts(&mut self, place: usize, row: &Row) -> Result<()> {
        let (workflow, service) = (self.tidy_label(&row.workflow)?, self.service_label(&row.service)?);
        let trace = &mut self.traces[place];
        let time = if row.is_trace { Some(0) } else { row.start };
        trace.workflow.offer(workflow, time);
        trace.service.offer(service, time);
        trace.verdicts.add(row.answers.verdicts);
        if let Some(task) = row.answers.task.as_ref().filter(|_| trace.task.is_none() || row.parent.is_none()) {
            trace.task = Some(self.labels.add(&names::printable(task.into())));
        }
        Ok(())
    }

    /// Takes what a resource says, for this document's spans from `first_span` on.
    pub fn add_resource(&mut self, resource: &Row, first_span: usize) -> Result<()> {
        let service = self.service_label(&resource.service)?;
        let task = resource.answers.task.as_ref().map(|task| self.labels.add(&names::printable(task.into())));
        for &(trace, span) in &self.journal.spans[first_span..] {
            let trace = &mut self.traces[trace as usize];
            trace.service.offer(service, trace.spans[span as usize].times()[0]);
            trace.verdicts.add(resource.answers.verdicts);
            trace.task = trace.task.or(task);
        }
        Ok(())
    }

    fn add_score(&mut self, place: Option<usize>, row: &Row, is_span: bool, draft: &PartialScore) -> Result<()> {
        let Some(name) = self.label(&draft.name)? else { return Ok(()) };
        let span = if is_span { row.span_id() } else { row.response.filter(|_| row.span.is_none()).or(row.span) };
        if place.is_none() && span.is_none() {
            return Ok(());
        }
        self.scores_read += 1;
        if self.scores_read > MOST_SPANS {
            return Err(too_many("scores", MOST_SPANS));
        }
        let Some(value) = draft.value() else {
            self.unreadable_scores += 1;
            return Ok(());
        };
        let score = ScoreRecord { name, value, target: span.filter(|_| !draft.is_of_trace || place.is_none()) };
        let may_score_another = !matches!(row.kind, SpanKind::Model | SpanKind::Tool | SpanKind::Agent);
        match (place, row.link.zip(span)) {
            (None, _) => self.loose_scores.push(score),
            (Some(trace), Some((link, carrier))) if may_score_another => {
                let is_evaluator = row.kind == SpanKind::Evaluator;
                self.linked_scores.push(LinkedScore { score, trace, carrier, is_evaluator, link });
            }
            (Some(trace), _) => {
                push_sparingly(&mut self.traces[trace].scores, score);
                self.journal.scored_traces.push(trace as u32);
            }
        }
        Ok(())
    }
}
