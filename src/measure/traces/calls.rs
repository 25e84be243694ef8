//! Finds the calls among a trace's spans. Each counts once, however many spans report it.

use std::collections::HashMap;
use std::ops::Range;

use super::scopes::Scope;
use super::span::SpanKind;
use super::tree::{Tree, TreeSpan};
use super::usage::{filled, has_tokens};
use crate::measure::runs::{CallKind, CallUsage, Labels};

/// Two instrumentations that record one call agree on its times within this many nanoseconds.
pub const SAME_CALL: i64 = 5_000_000;
/// A tool that wraps an agent outlasts it, at each end, by at most a twentieth of its time and this much.
const WRAPPING: i64 = 50_000_000;
/// So many of the spans that start next are compared with each, which keeps the time in proportion.
pub const NEIGHBOURS: usize = 32;

#[derive(Default)]
pub struct FoundCalls {
    /// For each span, the kind of call that it stands for.
    pub kinds: Vec<Option<CallKind>>,
    /// Spans that report a call, each with the span that stands for that call in its place.
    pub twins: Vec<(usize, usize)>,
    pub merged: u64,
    /// Calls that were given an even share of the usage of a span around them.
    pub shared: u64,
}

/// What lies under a span.
#[derive(Clone, Copy, Default)]
struct Beneath {
    models: usize,
    tools: usize,
    has_tokens: bool,
    /// The place of a model call.
    model: usize,
}

pub fn find(tree: &mut Tree, scopes: &[Scope], labels: &Labels) -> FoundCalls {
    let mut found = FoundCalls { kinds: vec![None; tree.spans.len()], ..FoundCalls::default() };
    let mut beneath = vec![Beneath::default(); tree.spans.len()];
    for place in (0..tree.spans.len()).rev() {
        let mut inside = beneath[place];
        let span = tree.spans[place];
        let is_unmarked_tool = || {
            let is_leaf = tree.family(place).len() == 1;
            let is_unmarked = span.about.kind == SpanKind::Unknown && span.about.node.is_some();
            is_leaf && is_unmarked && span.about.is_own_name && scopes[place].is_tool_node(labels)
        };
        if inside.models > 0 {
            found.hand_down(tree, place, inside);
        } else if span.about.kind == SpanKind::Tool || is_unmarked_tool() {
            found.kinds[place] = Some(CallKind::Tool);
            inside.tools += 1;
        } else if is_model_call(&span, inside) {
            found.kinds[place] = Some(CallKind::Model);
            (inside.models, inside.model) = (1, place);
        }
        inside.has_tokens |= has_tokens(&span.usage) && (inside.models > 0 || found.kinds[place].is_some());
        beneath[place] = inside;
        if let Some(parent) = span.parent {
            // Claude Code marks the failure of a tool on the span of the phase that failed.
            let around = &mut tree.spans[parent].about;
            around.has_failed |=
                span.about.has_failed && (span.about.kind, around.kind) == (SpanKind::NoCall, SpanKind::Tool);
            let outer = &mut beneath[parent];
            outer.models += inside.models;
            outer.tools += inside.tools;
            outer.has_tokens |= inside.has_tokens;
            outer.model = if inside.models > 0 { inside.model } else { outer.model };
        }
    }
    found.merge_inner_tools(tree);
    found.merge_equal_responses(tree, scopes);
    found.merge_twins(tree, scopes, labels);
    found.drop_tools_that_wrap_agents(tree, &beneath);
    found
}

/// Whether a span with no model call under it is one itself.
fn is_model_call(span: &TreeSpan, inside: Beneath) -> bool {
    let has_own_tokens = has_tokens(&span.usage) && !inside.has_tokens;
    let has_model = span.about.model.is_some();
    match span.about.kind {
        SpanKind::Model => has_tokens(&span.usage) || has_model || inside.tools == 0,
        // A chain's output may be a model's message, with the usage of another span in it.
        SpanKind::Chain => has_own_tokens && (has_model || span.is_root()),
        SpanKind::Unknown => {
            has_own_tokens || (has_model && inside.tools == 0 && !span.about.is_own_name && !span.is_root())
        }
        SpanKind::NoCall => false,
        _ => has_own_tokens,
    }
}

/// The `place`th of `count` even shares, which add up to the whole.
fn share(usage: CallUsage, place: usize, count: usize) -> CallUsage {
    let part = |tokens: u32| tokens / count as u32 + u32::from((place as u32) < tokens % count as u32);
    CallUsage {
        input_tokens: usage.input_tokens.map(part),
        output_tokens: usage.output_tokens.map(part),
        cache_read_tokens: usage.cache_read_tokens.map(part),
        cache_write_tokens: usage.cache_write_tokens.map(part),
        dollars: usage.dollars.map(|dollars| dollars / count as f32),
    }
}

pub fn agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.is_none() || other.is_none() || one == other
}

/// Gives a call what another report of it knows.
fn absorb(call: &mut TreeSpan, other: &TreeSpan) {
    if agree(call.usage.input_tokens, other.usage.input_tokens) {
        call.usage = filled(call.usage, other.usage);
    }
    if other.about.kind == SpanKind::Model {
        call.usage.dollars = call.usage.dollars.or(other.usage.dollars);
    }
    call.about.model = call.about.model.or(other.about.model);
    call.response = call.response.or(other.response);
}

impl FoundCalls {
    fn places(&self, kind: CallKind, among: Range<usize>) -> Vec<usize> {
        among.filter(|&place| self.kinds[place] == Some(kind)).collect()
    }

    /// A span around model calls only repeats them, but may know what they do not.
    fn hand_down(&mut self, tree: &mut Tree, place: usize, inside: Beneath) {
        let span = tree.spans[place];
        let is_model = span.about.kind == SpanKind::Model;
        if !is_model && !has_tokens(&span.usage) {
            return;
        }
        self.merged += 1;
        if inside.models == 1 {
            let call = &mut tree.spans[inside.model];
            absorb(call, &span);
            if is_model && span.about.is_own_name && !call.about.is_own_name {
                (call.about.name, call.about.is_own_name) = (span.about.name, true);
            }
        } else if !inside.has_tokens && has_tokens(&span.usage) {
            let calls = self.places(CallKind::Model, tree.family(place));
            for (nth, &call) in calls.iter().enumerate() {
                tree.spans[call].usage = filled(tree.spans[call].usage, share(span.usage, nth, calls.len()));
            }
            self.shared += calls.len() as u64;
        } else if is_model && let Some(&last) = self.places(CallKind::Model, tree.family(place)).last() {
            // LiteLLM writes each call's attributes on the span around it, where those of the last remain.
            if tree.spans[last].usage.input_tokens == span.usage.input_tokens {
                absorb(&mut tree.spans[last], &span);
            }
        }
    }

    /// What a tool calls in turn, such as a retriever's embedding or an MCP server's span, is part of it.
    fn merge_inner_tools(&mut self, tree: &mut Tree) {
        let mut outer: Option<usize> = None;
        for place in self.places(CallKind::Tool, 0..tree.spans.len()) {
            match outer.filter(|&outer| tree.family(outer).contains(&place)) {
                Some(outer) => {
                    tree.spans[outer].usage = filled(tree.spans[outer].usage, tree.spans[place].usage);
                    self.merge(place, outer);
                }
                None => outer = Some(place),
            }
        }
    }

    fn merge(&mut self, twin: usize, kept: usize) {
        self.kinds[twin] = None;
        self.twins.push((twin, kept));
        self.merged += 1;
    }

    /// Keeps one of two reports of a call, and returns its place.
    fn merge_reports(&mut self, tree: &mut Tree, scopes: &[Scope], [one, other]: [usize; 2]) -> usize {
        // The framework's span knows where in the agent it is.
        let is_other_placed = scopes[other].node.is_some() && scopes[one].node.is_none();
        let (kept, twin) = if is_other_placed { (other, one) } else { (one, other) };
        let report = tree.spans[twin];
        absorb(&mut tree.spans[kept], &report);
        self.merge(twin, kept);
        kept
    }

    /// Spans with one response id report one call, whatever their times.
    fn merge_equal_responses(&mut self, tree: &mut Tree, scopes: &[Scope]) {
        let mut kept = HashMap::new();
        for place in 0..tree.spans.len() {
            let span = tree.spans[place];
            let Some((response, kind)) = span.response.zip(self.kinds[place]) else { continue };
            let tool = span.about.name.filter(|_| kind == CallKind::Tool);
            let earlier = kept.entry((response, tool)).or_insert(place);
            // A stand-in for a model may give all its responses one id.
            let first = tree.spans[*earlier];
            let is_later_call = first.about.name == span.about.name
                && first.end <= span.start
                && !agree(first.usage.input_tokens, span.usage.input_tokens);
            if *earlier != place && !is_later_call {
                *earlier = self.merge_reports(tree, scopes, [*earlier, place]);
            }
        }
    }

    /// Two instrumentations may each record a call, under different parents.
    fn merge_twins(&mut self, tree: &mut Tree, scopes: &[Scope], labels: &Labels) {
        let models = self.places(CallKind::Model, 0..tree.spans.len());
        let mut timed: Vec<_> =
            models.into_iter().filter_map(|place| Some((tree.spans[place].interval()?, place))).collect();
        timed.sort_unstable();
        let mut is_paired = vec![false; tree.spans.len()];
        for (nth, &((start, end), place)) in timed.iter().enumerate() {
            let near = timed[nth + 1..].iter().take(NEIGHBOURS).take_while(|((next, _), _)| next - start <= SAME_CALL);
            let twin = near
                .filter(|&&((next_start, next_end), other)| {
                    let overlaps = next_start < end && (next_end - end).abs() <= SAME_CALL;
                    overlaps
                        && !is_paired[place]
                        && !is_paired[other]
                        && are_twins(tree, scopes, labels, [place, other])
                })
                .min_by_key(|((_, next_end), _)| (next_end - end).abs());
            let Some(&(_, other)) = twin else { continue };
            (is_paired[place], is_paired[other]) = (true, true);
            self.merge_reports(tree, scopes, [place, other]);
        }
    }

    /// An agent that is called as a tool may be recorded beside that tool, and not under it.
    fn drop_tools_that_wrap_agents(&mut self, tree: &Tree, beneath: &[Beneath]) {
        let is_agent = |&place: &usize| tree.spans[place].about.kind == SpanKind::Agent && beneath[place].models > 0;
        let mut agents: Vec<_> = (0..tree.spans.len())
            .filter(is_agent)
            .filter_map(|place| Some((tree.spans[place].interval()?, place)))
            .collect();
        agents.sort_unstable();
        for tool in self.places(CallKind::Tool, 0..tree.spans.len()) {
            let Some((start, end)) = tree.spans[tool].interval() else { continue };
            let slack = ((end - start) / 20).min(WRAPPING);
            let first = agents.partition_point(|((agent_start, _), _)| *agent_start < start);
            let wraps = agents[first..].iter().take(NEIGHBOURS).any(|&((agent_start, agent_end), agent)| {
                let is_lane_beside_it = tree.spans[agent].parent == tree.spans[tool].parent;
                agent_start - start <= slack
                    && (0..=slack).contains(&(end - agent_end))
                    && !is_lane_beside_it
                    && !tree.family(agent).contains(&tool)
            });
            if wraps {
                self.kinds[tool] = None;
                self.merged += 1;
            }
        }
    }
}

/// Whether two spans with the same times report one call. Parallel calls may have the same times too, but one library
/// gives them the same name.
fn are_twins(tree: &Tree, scopes: &[Scope], labels: &Labels, places: [usize; 2]) -> bool {
    let [one, other] = places.map(|place| &tree.spans[place]);
    if one.response.is_some() && other.response.is_some() {
        return one.response == other.response;
    }
    // One may name the model that was asked for, and the other the dated one that answered.
    let models = [one, other].map(|span| span.about.model.and_then(|model| labels.text(model).rsplit('/').next()));
    let is_dated = |dated: &str, plain: &str| {
        dated.strip_prefix(plain).is_some_and(|date| !date.contains(|character: char| character.is_alphabetic()))
    };
    let is_same_model = match models {
        [Some(one), Some(other)] => is_dated(one, other) || is_dated(other, one),
        _ => false,
    };
    is_same_model
        && one.about.name != other.about.name
        && !(one.about.is_own_name && other.about.is_own_name)
        && agree(scopes[places[0]].node, scopes[places[1]].node)
        && agree(one.usage.input_tokens, other.usage.input_tokens)
        && agree(one.usage.output_tokens, other.usage.output_tokens)
}
