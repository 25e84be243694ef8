//! The spans of one trace as a tree, laid out in a list so that nothing needs recursion.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::limits::DEEPEST_TRACE;
use super::span::{Description, Id, SpanKind, SpanRecord};
use super::store::TraceRecord;
use super::trace::SpanTally;
use super::usage;
use crate::base::text::shorten;
use crate::base::{Error, Result};
use crate::measure::runs::CallUsage;

#[derive(Clone, Copy, Debug)]
pub struct TreeSpan {
    pub id: Id,
    parent_id: Option<Id>,
    /// The place of its parent, which is before its own.
    pub parent: Option<usize>,
    /// The place after its last descendant.
    after: usize,
    pub start: Option<i64>,
    pub end: Option<i64>,
    pub about: Description,
    pub usage: CallUsage,
    pub response: Option<Id>,
}

impl TreeSpan {
    pub fn new(record: &SpanRecord, trace: &TraceRecord, descriptions: &[Description]) -> Self {
        let [start, end] = record.times();
        let call = record.call().map(|place| trace.calls[place]);
        Self {
            id: record.id,
            parent_id: record.parent,
            parent: None,
            after: 0,
            start,
            end,
            about: descriptions[record.description as usize],
            usage: call.map(|call| call.usage()).unwrap_or_default(),
            response: call.and_then(|call| call.response),
        }
    }

    /// Takes in a later report of the same span, such as LangSmith's patch.
    fn update(&mut self, later: &Self) {
        self.parent_id = later.parent_id.or(self.parent_id);
        self.start = later.start.or(self.start);
        self.end = later.end.or(self.end);
        self.usage = usage::filled(later.usage, self.usage);
        self.response = later.response.or(self.response);
        let (own, later) = (self.about, later.about);
        let is_later_fuller = own.name.is_none() || (own.kind == SpanKind::Unknown && later.name.is_some());
        let named = if is_later_fuller { later } else { own };
        self.about = Description {
            kind: own.kind.or(later.kind),
            node: own.node.or(later.node),
            agent: own.agent.or(later.agent),
            model: later.model.or(own.model),
            has_failed: own.has_failed || later.has_failed,
            ..named
        };
    }

    pub fn is_root(&self) -> bool {
        self.parent_id.is_none()
    }

    /// Its start and end, where one stands in for the other. Nothing if it has neither.
    pub fn interval(&self) -> Option<(i64, i64)> {
        let start = self.start.or(self.end)?;
        Some((start, self.end.unwrap_or(start).max(start)))
    }
}

/// Each span is followed by all its descendants. Siblings are in the order in which they started.
pub struct Tree {
    pub spans: Vec<TreeSpan>,
}

impl Tree {
    /// `scorers` are spans that only score another run or span, and are left out with all that is under them.
    pub fn new(
        trace: &TraceRecord,
        descriptions: &[Description],
        scorers: &[Id],
        tally: &mut SpanTally,
    ) -> Result<Self> {
        let mut spans: Vec<TreeSpan> = Vec::with_capacity(trace.spans.len());
        let mut places: HashMap<Id, usize, _> =
            HashMap::with_capacity_and_hasher(trace.spans.len(), RandomState::default());
        for record in &trace.spans {
            let span = TreeSpan::new(record, trace, descriptions);
            let place = *places.entry(span.id).or_insert(spans.len());
            match spans.get_mut(place) {
                Some(earlier) => earlier.update(&span),
                None => spans.push(span),
            }
        }
        tally.merged += (trace.spans.len() - spans.len()) as u64;
        for span in &mut spans {
            span.parent = span.parent_id.and_then(|id| places.get(&id).copied());
            tally.orphaned += u64::from(span.parent.is_none() && !span.is_root());
        }
        Self::lay_out(&spans, scorers).map_err(|fault| fault.in_trace(&trace.id))
    }

    fn lay_out(spans: &[TreeSpan], scorers: &[Id]) -> Result<Self, TreeFault> {
        let mut by_parent: Vec<usize> = (0..spans.len()).collect();
        by_parent.sort_by_key(|&place| (spans[place].parent, spans[place].start));
        let children = |parent: Option<usize>| {
            let first = by_parent.partition_point(|&place| spans[place].parent < parent);
            let count = by_parent[first..].partition_point(|&place| spans[place].parent == parent);
            by_parent[first..first + count].iter().rev().copied()
        };
        let mut laid: Vec<TreeSpan> = Vec::with_capacity(spans.len());
        let mut reached = 0;
        // The old place of a span, the new place of its parent, its depth, and whether it is kept.
        let mut to_visit: Vec<_> = children(None).map(|place| (place, None, 1, true)).collect();
        while let Some((place, parent, depth, is_kept)) = to_visit.pop() {
            if depth > DEEPEST_TRACE {
                return Err(TreeFault::TooDeep);
            }
            reached += 1;
            let is_kept = is_kept && scorers.binary_search(&spans[place].id).is_err();
            to_visit.extend(children(Some(place)).map(|child| (child, Some(laid.len()), depth + 1, is_kept)));
            if is_kept {
                laid.push(TreeSpan { parent, after: laid.len() + 1, ..spans[place] });
            }
        }
        if reached < spans.len() {
            return Err(TreeFault::Cycle);
        }
        for place in (0..laid.len()).rev() {
            if let Some(parent) = laid[place].parent {
                laid[parent].after = laid[parent].after.max(laid[place].after);
            }
        }
        Ok(Self { spans: laid })
    }

    /// The places of a span and its descendants.
    pub fn family(&self, place: usize) -> Range<usize> {
        place..self.spans[place].after
    }

    /// The places of a span and its ancestors, from the inside out.
    pub fn lineage(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |&place| self.spans[place].parent)
    }
}

enum TreeFault {
    Cycle,
    TooDeep,
}

impl TreeFault {
    fn in_trace(self, id: &str) -> Error {
        let id = shorten(id, 60);
        match self {
            Self::Cycle => Error::new(format!("the parents of the spans in trace `{id}` form a cycle"))
                .help("no span can be its own ancestor: remove that trace, or export it again"),
            Self::TooDeep => Error::new(format!("trace `{id}` is more than {DEEPEST_TRACE} spans deep"))
                .help("remove that trace, or end each span before the next one starts"),
        }
    }
}
