//! Steps into parts, and what each step sees under one strategy.

use std::ops::Range;

use crate::scenario::{Inference, Partition, PartitionEffect, Scenario, Step, Strategy, Topology};

/// A run of steps with one owner: a node of a graph, or an agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub steps: Range<u32>,
    /// The parts of the fork that this one is a lane of.
    pub fork: Option<Range<usize>>,
    /// How many lanes of that fork the job can do without.
    pub spare_lanes: u32,
    pub label: Option<String>,
}

pub struct Layout {
    /// The strategy in force: locked levers hold the setting that they act as.
    pub strategy: Strategy,
    pub parts: Vec<Part>,
    /// How many tools a step sees, unless it has its own number.
    pub visible_tools: u32,
    /// What the partition does to a model step on this path.
    pub partition_effect: PartitionEffect,
    /// Under `mixed`, how many of each entry's first steps think.
    thinkers: Vec<u32>,
    part: usize,
    /// Tokens that were added before this part, and that it does not hold.
    unseen: f64,
    added_before_fork: f64,
}

/// An entry of the task's list of steps, with its place in that list.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub number: usize,
    pub step: &'a Step,
}

/// Where the walk through a path's steps stands.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub step: u32,
    /// How many of the path's entries come before this one.
    pub position: usize,
    pub entry: Entry<'a>,
    pub entry_start: u32,
    /// The tokens that all earlier steps added.
    pub added: f64,
}

/// What a step finds when it starts.
#[derive(Clone, Copy)]
pub struct Context {
    pub part: usize,
    pub held: f64,
    pub inference: Inference,
    /// How many tools it sees.
    pub tools: u32,
    /// The first later step whose part or inference may differ.
    pub until: u32,
}

impl Layout {
    /// `entries` are those of one path.
    pub fn new(scenario: &Scenario, entries: &[Entry], mut strategy: Strategy) -> Self {
        let steps = entries.iter().map(|entry| entry.step.times()).sum();
        let is_global = strategy.partition == Partition::Global;
        let has_lanes = entries.iter().any(|entry| entry.step.lane.is_some());
        let names_owners = entries.iter().any(|entry| entry.step.part.is_some());
        let has_owners = !is_global && names_owners;
        if has_owners && strategy.topology == Topology::Parallel {
            // Parts that are named by their owner run in order.
            strategy.topology = Topology::Hierarchy;
        }
        let strategy = strategy.in_force(steps, has_lanes);
        let parts = if has_lanes || has_owners {
            labelled_parts(entries, has_owners, scenario.task.lanes_needed)
        } else if is_global {
            equal_parts(steps, 1, false)
        } else {
            equal_parts(steps, strategy.parts, strategy.topology == Topology::Parallel)
        };
        let tools = scenario.task.tools;
        let visible_tools = if is_global { tools } else { tools.div_ceil(parts.len() as u32) };
        let thinkers = if strategy.inference == Inference::Mixed { thinkers(scenario, entries) } else { Vec::new() };
        let mut partition_effect = scenario.assumptions.partition(strategy.partition);
        if has_lanes || names_owners {
            // The labels say who does what, so no work is repeated.
            partition_effect.work_factor = 1.0;
        }
        Self {
            strategy,
            parts,
            visible_tools,
            partition_effect,
            thinkers,
            part: 0,
            unseen: 0.0,
            added_before_fork: 0.0,
        }
    }

    /// The context at a place. Places come in order, and none is beyond the last context's `until`.
    pub fn enter(&mut self, place: Place) -> Context {
        if place.step == self.parts[self.part].steps.end {
            self.part += 1;
            let fork = &self.parts[self.part].fork;
            if fork.as_ref().is_none_or(|fork| fork.start == self.part) {
                self.added_before_fork = place.added;
            }
            let agents = self.strategy.partition == Partition::Agents;
            self.unseen = if agents { place.added } else { place.added - self.added_before_fork };
        }
        let mut until = self.parts[self.part].steps.end;
        let thinks_until = place.entry_start + self.thinkers.get(place.position).unwrap_or(&0);
        let lever = match self.strategy.inference {
            Inference::Mixed if place.step < thinks_until => {
                until = until.min(thinks_until);
                Inference::Thinking
            }
            Inference::Mixed => Inference::React,
            inference => inference,
        };
        let own_tools = place.entry.step.tools.filter(|_| self.strategy.partition != Partition::Global);
        Context {
            part: self.part,
            held: place.added - self.unseen,
            inference: place.entry.step.inference.unwrap_or(lever),
            tools: own_tools.unwrap_or(self.visible_tools),
            until,
        }
    }

    /// What multiplies a model step's tokens, dollars and seconds, where its figures come from this other layout.
    pub fn work_factor_over(&self, measured: Option<&Self>) -> f64 {
        let own = self.partition_effect.work_factor;
        measured.map_or(own, |measured| own / measured.partition_effect.work_factor)
    }

    /// Whether a lead agent briefs each part and reviews its work.
    pub fn has_lead(&self) -> bool {
        self.strategy.partition == Partition::Agents && self.strategy.topology != Topology::Chain
    }
}

fn equal_parts(steps: u32, parts: u32, side_by_side: bool) -> Vec<Part> {
    let start = |part: u32| part * (steps / parts) + part.min(steps % parts);
    let fork = (side_by_side && parts > 1).then_some(0..parts as usize);
    (0..parts)
        .map(|part| Part { steps: start(part)..start(part + 1), fork: fork.clone(), spare_lanes: 0, label: None })
        .collect()
}

/// What puts a step in one part with its neighbours.
#[derive(Clone, Copy, PartialEq)]
enum Label<'a> {
    None,
    Lane(&'a String),
    Owner(&'a String),
}

/// `lanes_needed` is 0 where the job needs them all.
fn labelled_parts(entries: &[Entry], by_owner_too: bool, lanes_needed: u32) -> Vec<Part> {
    let label_of = |entry: &Entry<'_>| -> (bool, Option<String>) {
        match label(entry.step, by_owner_too) {
            Label::None => (false, None),
            Label::Lane(name) => (true, Some(name.clone())),
            Label::Owner(name) => (false, Some(name.clone())),
        }
    };
    let mut parts = Vec::new();
    let mut are_lanes = Vec::new();
    let mut start = 0;
    for run in entries.chunk_by(|a, b| label(a.step, by_owner_too) == label(b.step, by_owner_too)) {
        let end = start + run.iter().map(|entry| entry.step.times()).sum::<u32>();
        let (is_lane, label) = label_of(&run[0]);
        parts.push(Part { steps: start..end, fork: None, spare_lanes: 0, label });
        are_lanes.push(is_lane);
        start = end;
    }
    let mut first = 0;
    for neighbours in are_lanes.chunk_by(|a, b| *a && *b) {
        let lanes = first..first + neighbours.len();
        first = lanes.end;
        if lanes.len() > 1 {
            let spare = if lanes_needed == 0 { 0 } else { (lanes.len() as u32).saturating_sub(lanes_needed) };
            for lane in &mut parts[lanes.clone()] {
                lane.fork = Some(lanes.clone());
                lane.spare_lanes = spare;
            }
        }
    }
    parts
}

fn label(step: &Step, by_owner_too: bool) -> Label<'_> {
    match (&step.lane, &step.part) {
        (Some(lane), _) => Label::Lane(lane),
        (None, Some(owner)) if by_owner_too => Label::Owner(owner),
        _ => Label::None,
    }
}

/// How many of each entry's steps think under `mixed`: the weakest of those that call a model.
fn thinkers(scenario: &Scenario, entries: &[Entry]) -> Vec<u32> {
    let accuracy = |position: usize| entries[position].step.accuracy.unwrap_or(scenario.task.accuracy).get();
    let mut weakest_first: Vec<usize> =
        (0..entries.len()).filter(|&position| !entries[position].step.is_tool()).collect();
    weakest_first.sort_by(|&a, &b| accuracy(a).total_cmp(&accuracy(b)));
    let steps: u32 = weakest_first.iter().map(|&position| entries[position].step.times()).sum();
    let mut left = (scenario.assumptions.thinking_share.get() * f64::from(steps) - 1e-9).ceil() as u32;
    let mut thinkers = vec![0; entries.len()];
    for position in weakest_first {
        thinkers[position] = left.min(entries[position].step.times());
        left -= thinkers[position];
    }
    thinkers
}
