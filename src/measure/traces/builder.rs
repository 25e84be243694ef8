//! Makes a run of one trace.

use std::collections::HashMap;

use super::agents::AgentNames;
use super::calls::{self, FoundCalls};
use super::scopes::{Scope, scopes};
use super::span::{Id, SpanKind};
use super::store::{ScoreRecord, TraceRecord};
use super::trace::{Score, Trace};
use super::tree::{Tree, TreeSpan};
use crate::measure::runs::{Call, CallKind, Label, Labels};

/// A trace whose calls have been found.
pub struct RunBuilder {
    tree: Tree,
    scopes: Vec<Scope>,
    pub found: FoundCalls,
    /// The places of the calls in the tree, in the tree's order.
    places: Vec<usize>,
}

/// A score's name, and the place and name of the step that it is about.
type Scored = (Label, Option<(usize, Label)>);

fn seconds(nanoseconds: i64) -> f32 {
    (nanoseconds as f64 / 1e9) as f32
}

impl RunBuilder {
    pub fn new(mut tree: Tree, labels: &Labels) -> Self {
        let scopes = scopes(&tree, labels);
        let found = calls::find(&mut tree, &scopes, labels);
        let places = (0..tree.spans.len()).filter(|&place| found.kinds[place].is_some()).collect();
        Self { tree, scopes, found, places }
    }

    pub fn has_calls(&self) -> bool {
        !self.places.is_empty()
    }

    /// The ids by which a score may name a span, each with the span's place.
    pub fn targets(&self) -> impl Iterator<Item = (Id, usize)> {
        let spans = self.tree.spans.iter().enumerate();
        spans.flat_map(|(place, span)| [Some(span.id), span.response].into_iter().flatten().map(move |id| (id, place)))
    }

    pub fn has_failed_root(&self) -> bool {
        self.tree.spans.iter().any(|span| span.is_root() && span.about.has_failed)
    }

    /// Drops the scores of spans that are missing, and counts them. If the root is missing too, they may be its.
    pub fn drop_stray_scores(&self, scores: &mut Vec<ScoreRecord>) -> usize {
        let before = scores.len();
        if scores.iter().any(|score| score.target.is_some()) && self.tree.spans.iter().any(TreeSpan::is_root) {
            let known: HashMap<Id, usize> = self.targets().collect();
            scores.retain(|score| score.target.is_none_or(|id| known.contains_key(&id)));
        }
        before - scores.len()
    }

    /// The calls at or under a span, as places in `places`.
    fn calls_in(&self, place: usize) -> std::ops::Range<usize> {
        let family = self.tree.family(place);
        let position = |bound: usize| self.places.partition_point(|&call| call < bound);
        position(family.start)..position(family.end)
    }

    fn holds_all_calls(&self, place: usize) -> bool {
        self.calls_in(place).len() == self.places.len()
    }

    /// The first and the last instant of its spans, other than evaluators.
    fn interval(&self) -> Option<(i64, i64)> {
        let is_part = |&place: &usize| self.tree.spans[place].about.kind != SpanKind::Evaluator;
        let intervals =
            (0..self.tree.spans.len()).filter(is_part).filter_map(|place| self.tree.spans[place].interval());
        intervals.reduce(|(start, end), (next_start, next_end)| (start.min(next_start), end.max(next_end)))
    }

    /// When the run started, in nanoseconds.
    pub fn start(&self) -> Option<i64> {
        self.interval().map(|(start, _)| start)
    }

    /// A run has failed if an error ended its last model call, or a span around its last call, such as its root.
    fn has_failed(&self) -> bool {
        let spans = &self.tree.spans;
        let Some(&last) = self.places.iter().max_by_key(|&&place| spans[place].interval().map(|(_, end)| end)) else {
            return false;
        };
        self.tree.lineage(last).any(|place| {
            let is_mere_tool = spans[place].about.kind == SpanKind::Tool && !spans[place].is_root();
            spans[place].about.has_failed && !is_mere_tool
        })
    }

    /// Marks the last call of each span in which an error began. The spans further out only pass that error on, and
    /// one around all the calls points to none of them. `calls` are in the tree's order.
    fn mark_failed_spans(&self, calls: &mut [Call]) {
        let has_failed = |&place: &usize| self.tree.spans[place].about.has_failed && !self.calls_in(place).is_empty();
        let mut failed = (0..self.tree.spans.len()).filter(has_failed).peekable();
        while let Some(place) = failed.next() {
            let passes_it_on = failed.peek().is_some_and(|next| self.tree.family(place).contains(next));
            if passes_it_on || self.holds_all_calls(place) || self.found.kinds[place].is_some() {
                continue;
            }
            if let Some(last) = calls[self.calls_in(place)].iter_mut().max_by(|a, b| a.end.total_cmp(&b.end)) {
                last.ends_failed_span = true;
            }
        }
    }

    fn call(&self, place: usize, run_start: i64, labels: &mut Labels) -> Option<Call> {
        let (span, scope, kind) = (&self.tree.spans[place], self.scopes[place], self.found.kinds[place]?);
        let (name, node) = match kind {
            CallKind::Model => (scope.name_of_call(&span.about).or(span.about.model).or(span.about.name), scope.node),
            CallKind::Tool => (span.about.name.or(span.about.model), scope.around_tool),
        };
        let (start, end) = span.interval().unwrap_or((run_start, run_start));
        Some(Call {
            kind,
            name: name.unwrap_or_else(|| labels.add(if kind == CallKind::Model { "model" } else { "tool" })),
            node,
            agent: scope.agent,
            model: span.about.model.filter(|_| kind == CallKind::Model || span.usage.input_tokens.is_some()),
            start: seconds(start - run_start),
            end: seconds(end - run_start),
            usage: span.usage,
            has_failed: span.about.has_failed,
            ends_failed_span: false,
        })
    }

    /// For each span, the step that a score on it is about: its first model call, or else that of the span around it.
    fn steps(&self, calls: &[Call]) -> Vec<Option<Label>> {
        let models: Vec<usize> = (0..calls.len()).filter(|&nth| calls[nth].kind == CallKind::Model).collect();
        let mut steps: Vec<Option<Label>> = Vec::with_capacity(self.tree.spans.len());
        for (place, span) in self.tree.spans.iter().enumerate() {
            let inside = self.calls_in(place);
            let is_step = self.found.kinds[place].is_some() || span.about.node.is_some();
            let is_whole_run = self.holds_all_calls(place) && (span.is_root() || !is_step);
            let first_model =
                models.get(models.partition_point(|&nth| nth < inside.start)).filter(|nth| inside.contains(nth));
            steps.push(match first_model {
                _ if inside.is_empty() => span.parent.and_then(|parent| steps[parent]),
                _ if is_whole_run => None,
                Some(&nth) => Some(calls[nth].name),
                None => Some(calls[inside.start].name),
            });
        }
        for &(twin, kept) in &self.found.twins {
            steps[twin] = steps[kept];
        }
        steps
    }

    /// One score for each name and each thing scored: the mean, where there are several that differ.
    fn scores(&self, records: &[ScoreRecord], calls: &[Call]) -> Box<[Score]> {
        let (mut places, mut steps) = (HashMap::new(), Vec::new());
        if records.iter().any(|record| record.target.is_some()) {
            (places, steps) = (self.targets().collect(), self.steps(calls));
        }
        let placed = |record: &ScoreRecord| {
            let place = record.target.and_then(|id| places.get(&id).copied());
            let step = place.and_then(|place: usize| Some((place, steps[place]?)));
            ((record.name, step), record.value)
        };
        let mut scores: Vec<_> = records.iter().map(placed).collect();
        scores.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        scores.dedup();
        let mean = |same: &[(Scored, f64)]| {
            let (name, step) = same[0].0;
            let value = same.iter().map(|(_, value)| value / same.len() as f64).sum();
            Score { name, value, step: step.map(|(_, step)| step) }
        };
        scores.chunk_by(|one, other| one.0 == other.0).map(mean).collect()
    }

    pub fn agent_names(&self, trace: &TraceRecord) -> AgentNames {
        let spans = &self.tree.spans;
        let mut around: Vec<usize> =
            self.places.first().map(|&call| self.tree.lineage(call).collect()).unwrap_or_default();
        around.reverse();
        let root = around.first().copied().filter(|&place| spans[place].is_root());
        let name = |place: usize| {
            let about = spans[place].about;
            about.agent.filter(|_| about.kind == SpanKind::Agent).or(about.name.filter(|_| about.is_own_name))
        };
        let is_whole = |&place: &usize| {
            let is_call = matches!(spans[place].about.kind, SpanKind::Model | SpanKind::Tool);
            self.holds_all_calls(place) && spans[place].about.node.is_none() && !is_call
        };
        AgentNames {
            service: trace.service.label,
            top: trace.workflow.label.or(root.and_then(|root| name(root).or(spans[root].about.name))),
            has_top: trace.workflow.label.is_some() || root.is_some(),
            outer: around.iter().copied().filter(is_whole).find_map(name),
        }
    }

    /// The run, with a stand-in for its agent, which can be told only from all runs together.
    pub fn build(&self, trace: TraceRecord, labels: &mut Labels) -> Trace {
        let interval = self.interval();
        let run_start = interval.map_or(0, |(start, _)| start);
        let mut calls = Vec::with_capacity(self.places.len());
        calls.extend(self.places.iter().filter_map(|&place| self.call(place, run_start, labels)));
        self.mark_failed_spans(&mut calls);
        let scores = self.scores(&trace.scores, &calls);
        calls.sort_by(|one, other| one.start.total_cmp(&other.start).then(one.end.total_cmp(&other.end)));
        let has_end = self.tree.spans.iter().any(|span| span.end.is_some());
        Trace {
            id: trace.id,
            agent: calls[0].name,
            task: trace.task,
            seconds: interval.filter(|_| has_end).map(|(start, end)| seconds(end - start)),
            has_failed: self.has_failed(),
            calls: calls.into(),
            scores,
        }
    }
}
