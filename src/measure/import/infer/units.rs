//! Calls into units, each of which a run takes at most once: a model call, a tool, or a loop with its tools.

use std::collections::HashMap;

use super::callers::{Caller, Callers};
use super::cycles::{RARE, find_cycles};
use super::overlap::Grouping;
use crate::measure::runs::{Call, CallKind, Label, RunSteps};

#[derive(Clone, Debug)]
pub struct Unit {
    /// Several for a cycle, and none for the unit that stands for the steps of rare paths.
    pub callers: Vec<Caller>,
    pub is_tool: bool,
    pub is_loop: bool,
    /// Those around its first call.
    pub node: Option<Label>,
    pub agent: Option<Label>,
}

pub struct Units {
    pub list: Vec<Unit>,
    pub of_calls: Grouping,
}

impl Units {
    pub fn of(runs: &[RunSteps]) -> Self {
        let callers = Callers::of(runs);
        let cycle_of = find_cycles(runs, &callers);
        let mut list: Vec<Unit> = Vec::new();
        let mut unit_of: Vec<Option<usize>> = vec![None; callers.list.len()];
        let mut of_calls = callers.of_calls;
        for (run, groups) in runs.iter().zip(&mut of_calls) {
            for (call, group) in run.calls.iter().zip(groups) {
                let caller = *group;
                if unit_of[caller].is_none() {
                    // The first caller of a cycle is met before the others.
                    let unit = unit_of[cycle_of[caller]].unwrap_or(list.len());
                    if unit == list.len() {
                        list.push(Unit::starting_with(call));
                    }
                    list[unit].callers.push(callers.list[caller]);
                    unit_of[caller] = Some(unit);
                }
                *group = unit_of[caller].unwrap_or_default();
            }
        }
        let mut units = Self { list, of_calls };
        units.mark_loops(runs);
        for (run, groups) in runs.iter().zip(&mut units.of_calls) {
            fold_tools(run, groups, &units.list);
        }
        units.fold_last_tools(runs);
        units
    }

    /// A loop that fails never makes the model call that would have followed its last tools. They are the loop's, unless
    /// other runs show them as steps of their own.
    fn fold_last_tools(&mut self, runs: &[RunSteps]) {
        let after_last_model_call = |run: &RunSteps| {
            let last = run.calls.iter().rposition(|call| call.kind == CallKind::Model);
            last.filter(|_| run.ends_in_error).map_or(run.calls.len(), |last| last + 1)
        };
        // For each tool, its calls as a step less its calls in a loop.
        let mut balances: HashMap<Label, i64> = HashMap::new();
        let mut calls_tools = vec![false; self.list.len()];
        for (run, groups) in runs.iter().zip(&self.of_calls) {
            let calls = run.calls[..after_last_model_call(run)].iter().zip(groups);
            for (call, &unit) in calls.filter(|(call, _)| call.kind == CallKind::Tool) {
                *balances.entry(call.name).or_default() += if self.list[unit].is_loop { -1 } else { 1 };
                calls_tools[unit] = self.list[unit].is_loop;
            }
        }
        for (run, groups) in runs.iter().zip(&mut self.of_calls) {
            for place in after_last_model_call(run)..run.calls.len() {
                let is_step = balances.get(&run.calls[place].name).is_some_and(|balance| *balance > 0);
                if calls_tools[groups[place - 1]] && !is_step {
                    groups[place] = groups[place - 1];
                }
            }
        }
    }

    fn mark_loops(&mut self, runs: &[RunSteps]) {
        let mut taking = vec![0_u64; self.list.len()];
        let mut repeating = taking.clone();
        for (run, groups) in runs.iter().zip(&self.of_calls) {
            let answered = run.calls.iter().zip(groups).filter(|(call, _)| call.is_answered());
            let mut units: Vec<usize> = answered.map(|(_, unit)| *unit).collect();
            units.sort_unstable();
            for calls in units.chunk_by(|a, b| a == b) {
                taking[calls[0]] += 1;
                repeating[calls[0]] += u64::from(calls.len() > 1);
            }
        }
        for (place, unit) in self.list.iter_mut().enumerate() {
            unit.is_loop = repeating[place] > 0 && repeating[place] as f64 >= RARE * taking[place] as f64;
        }
    }
}

impl Unit {
    fn starting_with(call: &Call) -> Self {
        let is_tool = call.kind == CallKind::Tool;
        Self { callers: Vec::new(), is_tool, is_loop: false, node: call.node, agent: call.agent }
    }

    pub fn is_cycle(&self) -> bool {
        self.callers.len() > 1
    }
}

/// Gives each tool call that a loop made to that loop: one inside its node, or between two of its model calls.
fn fold_tools(run: &RunSteps, groups: &mut [usize], units: &[Unit]) {
    let model_calls = run.calls.iter().enumerate().filter(|(_, call)| call.kind == CallKind::Model);
    let last_call: HashMap<usize, usize> = model_calls.map(|(place, _)| (groups[place], place)).collect();
    let mut latest = None;
    let mut latest_in_node: HashMap<Label, usize> = HashMap::new();
    for (place, call) in run.calls.iter().enumerate() {
        if call.kind == CallKind::Model {
            latest = Some(groups[place]);
            latest_in_node.extend(call.node.map(|node| (node, groups[place])));
            continue;
        }
        let around = [call.node, call.agent].into_iter().flatten().find_map(|name| latest_in_node.get(&name));
        let goes_on = |unit: &usize| last_call[unit] > place;
        if let Some(owner) = around.copied().or(latest.filter(goes_on)).filter(|&unit| units[unit].is_loop) {
            groups[place] = owner;
        }
    }
}
