//! The chain step by step, indexed so that any stretch of it can be summed up at once.

use std::collections::BTreeSet;
use std::ops::Range;

use super::links;
pub use crate::engine::LinkId;
use crate::engine::{LinkInRun, Role, RunPath, Stage};
use crate::scenario::Fallback;

/// A link on one of a model's paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathLinkId {
    pub path: usize,
    pub link_id: LinkId,
}

/// A spot, with its place in the chain's links. Equal steps in a row share a link.
#[derive(Clone, Copy, Debug)]
struct LinkEntry {
    link_id: LinkId,
    link: usize,
    /// The place in `Tree::guards` of the checkpoint that follows, if one does and it has anything to do.
    guard: Option<usize>,
}

/// Sums over all the steps before some point.
#[derive(Clone, Copy, Debug, Default)]
struct RunningTotal {
    accuracy: f64,
    checkpoints: u32,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// Every link of a run, in order.
    link_ids: Vec<LinkEntry>,
    /// Each step's place in `spots`.
    steps: Vec<usize>,
    /// The totals before each step, and after the last.
    totals: Vec<RunningTotal>,
    /// The steps that look different from the one before.
    changes: Vec<u32>,
    /// The places in `Tree::guards` of the checkpoints that stand anywhere.
    guards: BTreeSet<usize>,
}

/// Whether a stage's checkpoint judges answers, or does something about a failure.
fn has_a_use(path: RunPath, stage: &Stage) -> bool {
    let guard = path.tree.guard_of(stage);
    let has_remedy = guard.retries > 0 || guard.escalate.is_some() || guard.fallback == Fallback::Human;
    guard.can_reject() || (stage.can_fail() && has_remedy)
}

impl Outline {
    pub fn new(path: RunPath) -> Self {
        let mut outline = Self::default();
        outline.list_link_ids(path);
        outline.sum_steps(path);
        outline.find_changes(path);
        outline.guards = outline.link_ids.iter().filter_map(|link_id| link_id.guard).collect();
        outline
    }

    /// How many steps two paths have in common at their start, with the same chances and checkpoints and in no fork.
    pub fn steps_shared(&self, path: RunPath, other: &Self, other_path: RunPath) -> u32 {
        let is_shared = |own: &LinkEntry, theirs: &LinkEntry| {
            let block = path.chain.block_of(own.link);
            let their_block = other_path.chain.block_of(theirs.link);
            let part = &path.chain.parts[block.part];
            let their_part = &other_path.chain.parts[their_block.part];
            own.link_id == theirs.link_id
                && path.chain.links[own.link].accuracy == other_path.chain.links[theirs.link].accuracy
                && block.detail.map(|detail| detail.entry) == their_block.detail.map(|detail| detail.entry)
                && own.guard.map(|guard| &path.tree.guards[guard])
                    == theirs.guard.map(|guard| &other_path.tree.guards[guard])
                && part.fork.is_none()
                && their_part.fork.is_none()
        };
        let shared =
            self.link_ids.iter().zip(&other.link_ids).take_while(|(own, theirs)| is_shared(own, theirs)).count();
        let next_step =
            |outline: &Self| outline.link_ids.get(shared).map_or(outline.steps.len() as u32, |next| next.link_id.step);
        next_step(self).min(next_step(other))
    }

    pub fn link_id_in_run(&self, place: LinkInRun) -> LinkId {
        let first = self.link_id_of(place.link);
        LinkId { step: first.step + place.nth, ..first }
    }

    /// The first link that goes with this step, if the path is that long.
    pub fn first_link_at(&self, step: u32) -> Option<LinkId> {
        self.link_ids.get(self.link_ids.partition_point(|own| own.link_id.step < step)).map(|own| own.link_id)
    }

    pub fn last_link(&self) -> LinkId {
        self.link_ids[self.link_ids.len() - 1].link_id
    }

    /// The places in `Tree::guards` of the checkpoints that stand anywhere.
    pub fn guards(&self) -> impl Iterator<Item = usize> {
        self.guards.iter().copied()
    }

    /// Lists every link of a run, and marks those that a checkpoint follows.
    fn list_link_ids(&mut self, path: RunPath) {
        for stage in &path.tree.stages {
            let node = path.tree.node_of(stage);
            for repeat in 0..stage.repeat {
                for links in node.links() {
                    let first = links.link_id(path.chain);
                    for step in (first.step + repeat * links.count..).take(links.count as usize) {
                        if first.role == Role::Step {
                            self.steps.push(self.link_ids.len());
                        }
                        self.link_ids.push(LinkEntry {
                            link_id: LinkId { step, ..first },
                            link: links.link,
                            guard: None,
                        });
                    }
                }
                // A checkpoint that also covers a step's report belongs to the step.
                if let Some(last) = self.link_ids.iter_mut().rfind(|last| last.link_id.role != Role::Report) {
                    last.guard = has_a_use(path, stage).then_some(stage.guard);
                }
            }
        }
    }

    fn sum_steps(&mut self, path: RunPath) {
        let mut total = RunningTotal::default();
        self.totals.push(total);
        for &place in &self.steps {
            let step = self.link_ids[place];
            total.accuracy += path.chain.links[step.link].accuracy;
            total.checkpoints += u32::from(step.guard.is_some());
            self.totals.push(total);
        }
    }

    fn find_changes(&mut self, path: RunPath) {
        let accuracy = |link: usize| path.chain.links[link].accuracy;
        let entry = |link: usize| path.chain.block_of(link).detail.map(|detail| detail.entry);
        for step in 1..self.steps.len() {
            let previous = self.link_ids[self.steps[step - 1]].link;
            let own = self.link_ids[self.steps[step]].link;
            if (accuracy(own) - accuracy(previous)).abs() > 1e-12 || entry(own) != entry(previous) {
                self.changes.push(step as u32);
            }
        }
    }

    /// The places in `spots` of a step and the links that go with it: one before it, and a report and a merge after.
    fn around(&self, step: u32) -> impl Iterator<Item = usize> {
        let step = step.min(self.steps.len() as u32 - 1);
        let own = self.steps[step as usize];
        let nearby = own.saturating_sub(1)..self.link_ids.len().min(own + 3);
        nearby.filter(move |&place| self.link_ids[place].link_id.step == step)
    }

    /// The spot's place; or, if the chain has changed and it is gone, that of its step or the last step.
    fn place(&self, link_id: LinkId) -> usize {
        let same = self.around(link_id.step).find(|&place| self.link_ids[place].link_id.role == link_id.role);
        same.unwrap_or(self.steps[(link_id.step as usize).min(self.steps.len() - 1)])
    }

    pub fn nearest(&self, link_id: LinkId) -> LinkId {
        self.link_ids[self.place(link_id)].link_id
    }

    /// The spot's place in the chain's links.
    pub fn link(&self, link_id: LinkId) -> usize {
        self.link_ids[self.place(link_id)].link
    }

    /// The first spot of one of the chain's links, or of the last.
    pub fn link_id_of(&self, link: usize) -> LinkId {
        let place = self.link_ids.partition_point(|own| own.link < link);
        self.link_ids[place.min(self.link_ids.len() - 1)].link_id
    }

    pub fn moved(&self, link_id: LinkId, by: isize) -> LinkId {
        let place = self.place(link_id).saturating_add_signed(by);
        self.link_ids[place.min(self.link_ids.len() - 1)].link_id
    }

    /// The link in one of these roles that goes with a step.
    pub fn joint(&self, step: u32, roles: &[Role]) -> Option<LinkId> {
        self.around(step).map(|place| self.link_ids[place].link_id).find(|link_id| roles.contains(&link_id.role))
    }

    pub fn name(&self, path: RunPath, link_id: LinkId) -> String {
        let link = self.link(link_id);
        let block = path.chain.block_of(link);
        if link_id.role == Role::Step {
            links::steps_name(path, block, link_id.step - block.step, 1)
        } else {
            links::name(path, link)
        }
    }

    /// The place in `Tree::guards` of the checkpoint after a step or a merge, if one stands there and has a use.
    /// A checkpoint that also covers the step's report belongs to the step.
    pub fn guard_after(&self, link_id: LinkId) -> Option<usize> {
        let found = self.link_ids[self.place(link_id)];
        found.guard.filter(|_| found.link_id == link_id)
    }

    /// The guard of the last checkpoint among these steps.
    pub fn last_guard(&self, steps: &Range<u32>) -> Option<usize> {
        if self.checkpoints_among(steps) == 0 {
            return None;
        }
        let through = self.totals[steps.end as usize].checkpoints;
        let last_checked = self.totals.partition_point(|total| total.checkpoints < through) - 1;
        self.link_ids[self.steps[last_checked]].guard
    }

    /// How many of these steps have a checkpoint after them.
    pub fn checkpoints_among(&self, steps: &Range<u32>) -> u32 {
        self.totals[steps.end as usize].checkpoints - self.totals[steps.start as usize].checkpoints
    }

    pub fn mean_accuracy(&self, steps: &Range<u32>) -> f64 {
        let sum = self.totals[steps.end as usize].accuracy - self.totals[steps.start as usize].accuracy;
        (sum / steps.len() as f64).clamp(0.0, 1.0)
    }

    /// Where these steps change, after their first.
    pub fn changes(&self, steps: &Range<u32>) -> &[u32] {
        let later = &self.changes[self.changes.partition_point(|step| *step <= steps.start)..];
        &later[..later.partition_point(|step| *step < steps.end)]
    }
}
