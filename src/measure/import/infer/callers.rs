//! Who makes each call. That is its name, unless one name covers several models, or copies that run side by side.

use std::collections::{HashMap, HashSet};

use super::overlap::{Grouping, LEAST_SHARE_OF_RUNS, for_each_overlap, overlap};
use crate::measure::runs::{Call, CallKind, Label, RunSteps};

/// A wider fan-out shares this many lanes.
pub const MOST_COPIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Caller {
    pub is_tool: bool,
    pub name: Label,
    /// Only where most runs use several models under this name.
    pub model: Option<Label>,
    /// Counted from 0, where the name fans out.
    pub copy: Option<usize>,
}

pub struct Callers {
    pub list: Vec<Caller>,
    pub of_calls: Grouping,
}

/// In how many runs a name makes a model call, several, calls to several models, and calls that overlap.
#[derive(Default)]
struct CallPattern {
    runs: u64,
    repeating: u64,
    mixing_models: u64,
    overlapping: u64,
}

impl CallPattern {
    fn mixes_models(&self) -> bool {
        2 * self.mixing_models > self.runs
    }

    fn fans_out(&self) -> bool {
        self.overlapping > 0 && self.overlapping as f64 >= LEAST_SHARE_OF_RUNS * self.repeating as f64
    }
}

fn patterns_by_name(runs: &[RunSteps]) -> HashMap<Label, CallPattern> {
    let mut by_name: HashMap<Label, CallPattern> = HashMap::new();
    for run in runs {
        let answered = run.calls.iter().filter(|call| call.is_answered());
        let mut calls: Vec<_> = answered.map(|call| (call.name, call.model)).collect();
        calls.sort_unstable();
        for of_name in calls.chunk_by(|a, b| a.0 == b.0) {
            let pattern = by_name.entry(of_name[0].0).or_default();
            let first_model = of_name.iter().find_map(|(_, model)| *model);
            pattern.runs += 1;
            pattern.repeating += u64::from(of_name.len() > 1);
            pattern.mixing_models += u64::from(first_model != of_name[of_name.len() - 1].1);
        }
        let mut overlapping = HashSet::new();
        for_each_overlap(&run.calls, |earlier, later| {
            let [earlier, later] = [earlier, later].map(|place| &run.calls[place]);
            if earlier.is_answered()
                && later.is_answered()
                && earlier.name == later.name
                && overlapping.insert(later.name)
            {
                by_name.entry(later.name).or_default().overlapping += 1;
            }
        });
    }
    by_name
}

/// Gives a call the first copy that is free, or else a new one. `latest` is the latest call of each copy.
fn take_copy<'a>(latest: &mut Vec<&'a Call>, call: &'a Call) -> usize {
    let free = latest.iter().position(|earlier| !overlap(earlier, call));
    if free.is_none() && latest.len() < MOST_COPIES {
        latest.push(call);
        return latest.len() - 1;
    }
    let copy = free.unwrap_or_else(|| {
        let by_age = |a: &usize, b: &usize| latest[*a].start.total_cmp(&latest[*b].start);
        (0..latest.len()).min_by(by_age).unwrap_or(0)
    });
    latest[copy] = call;
    copy
}

impl Callers {
    pub fn of(runs: &[RunSteps]) -> Self {
        let by_name = patterns_by_name(runs);
        let mut list = Vec::new();
        let mut places: HashMap<Caller, usize> = HashMap::new();
        let mut of_calls = Vec::with_capacity(runs.len());
        for run in runs {
            let mut copies: HashMap<Caller, Vec<&Call>> = HashMap::new();
            let mut of_run = Vec::with_capacity(run.calls.len());
            for call in &run.calls {
                let is_tool = call.kind == CallKind::Tool;
                let pattern = by_name.get(&call.name).filter(|_| !is_tool);
                let model = call.model.filter(|_| pattern.is_some_and(CallPattern::mixes_models));
                let mut caller = Caller { is_tool, name: call.name, model, copy: None };
                if pattern.is_some_and(CallPattern::fans_out) {
                    caller.copy = Some(take_copy(copies.entry(caller).or_default(), call));
                }
                of_run.push(*places.entry(caller).or_insert_with(|| {
                    list.push(caller);
                    list.len() - 1
                }));
            }
            of_calls.push(of_run.into());
        }
        Self { list, of_calls }
    }
}

impl Caller {
    /// Whether both make the same calls, though only one may have been told apart by its model.
    pub fn is_like(self, other: Self) -> bool {
        let has_same_model = self.model.zip(other.model).is_none_or(|(own, other)| own == other);
        self.is_tool == other.is_tool && self.name == other.name && has_same_model
    }

    /// Whether both are copies of one fan-out.
    pub fn is_copy_of(self, other: Self) -> bool {
        self.copy.is_some() && Self { copy: other.copy, ..self } == other
    }
}
