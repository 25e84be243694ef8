//! The chain as a table or a chart lists it: equal steps in a row are one segment, cut where checkpoints stand.

use super::links;
use crate::base::text::grouped;
use crate::engine::{LinkInRun, Role, RunPath};

/// One link, or several equal steps in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChainSegment {
    /// Its place in the chain's links.
    pub link: usize,
    /// How many equal steps that share the link come before it.
    pub first: u32,
    pub count: u32,
    pub checkpoints: Option<SegmentCheckpoints>,
}

/// The checkpoints of a segment. The last one stands at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SegmentCheckpoints {
    /// Their place in `Tree::guards`.
    pub guard: usize,
    /// One stands after every this many of the segment's steps.
    pub every: u32,
}

impl ChainSegment {
    pub fn all(path: RunPath) -> Vec<Self> {
        let tree = path.tree;
        let mut segments: Vec<Self> = Vec::new();
        for stage in &tree.stages {
            let mut in_stage = tree.node_of(stage).links().peekable();
            while let Some(links) = in_stage.next() {
                let is_checked = in_stage.peek().is_none() && tree.guard_of(stage).can_reject();
                let checkpoints = is_checked.then_some(SegmentCheckpoints { guard: stage.guard, every: links.count });
                let count = links.count * stage.repeat;
                match segments.last_mut() {
                    Some(last) if last.link == links.link && last.checkpoints == checkpoints => last.count += count,
                    _ => segments.push(Self { link: links.link, first: links.first, count, checkpoints }),
                }
            }
        }
        segments
    }

    pub fn name(&self, path: RunPath) -> String {
        match path.chain.links[self.link].role {
            Role::Step => links::steps_name(path, path.chain.block_of(self.link), self.first, self.count),
            _ => links::name(path, self.link),
        }
    }

    pub fn holds(&self, place: LinkInRun) -> bool {
        place.link == self.link && (self.first..self.first + self.count).contains(&place.nth)
    }

    /// Whether a checkpoint stands after this many of the segment's steps.
    pub fn has_checkpoint_after(&self, steps: u32) -> bool {
        self.checkpoints.is_some_and(|checkpoints| steps.is_multiple_of(checkpoints.every))
    }

    /// Where the checkpoints stand, if there are several: "after each", "after every 4".
    pub fn checkpoint_spacing(&self) -> Option<String> {
        match self.checkpoints?.every {
            every if every == self.count => None,
            1 => Some("after each".into()),
            every => Some(format!("after every {}", grouped(every.into()))),
        }
    }
}
