//! The tree of nodes that the solver, the simulation, the curve and every drawing of a run all walk.
//!
//! The root is a sequence of stages and forks. A fork holds a sequence for each lane, and a stage holds links. Forks are
//! mostly outside stages, but a stage that covers the whole run holds them too. A fork with spare lanes is never
//! inside a stage.

use super::chain::Chain;
use super::chance::{InSeries, StretchResult};
use super::link::Role;
use super::spare;
use crate::scenario::{CheckEvery, Name, Safeguards};

/// One link of a run: a step, or a link that goes with that step.
///
/// It is the stable id of a node. A lever can move checkpoints and add handoffs, but a step keeps its place on its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkId {
    pub step: u32,
    pub role: Role,
}

impl LinkId {
    pub fn step(step: u32) -> Self {
        Self { step, role: Role::Step }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Its children run one after another.
    Sequence,
    /// Its children run side by side, and the job can do without `spare` of them.
    Fork {
        spare: u32,
    },
    /// Its children run one after another, and a checkpoint follows. This is its place in `Tree::stages`.
    Stage(usize),
    Links(EqualLinks),
}

/// One link, or several equal steps in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EqualLinks {
    /// Its place in the chain's links.
    pub link: usize,
    /// How many equal steps that share the link come before these. In a stage that repeats, this is about the first
    /// repeat.
    pub first: u32,
    pub count: u32,
}

impl EqualLinks {
    pub fn link_id(&self, chain: &Chain) -> LinkId {
        LinkId { step: chain.block_of(self.link).step + self.first, role: chain.links[self.link].role }
    }
}

/// The links between two checkpoints.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(super) node: usize,
    /// How many steps a human would redo. A merge is one.
    pub steps: u32,
    /// How many such stages follow one another. A stage that repeats holds one run of equal steps.
    pub repeat: u32,
    /// Its place in `Tree::guards`.
    pub guard: usize,
    /// One copy in one attempt: whether it finishes, and what it uses.
    pub(super) copy: StretchResult,
}

impl Stage {
    /// Whether a copy can end with no answer.
    pub fn can_fail(&self) -> bool {
        self.copy.stopped > 0.0
    }
}

/// A node as it is stored. Its descendants follow it.
#[derive(Clone, Copy, Debug)]
pub(super) struct StoredNode {
    pub shape: Shape,
    /// The place after its last descendant.
    pub end: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// Each node before its children. A search builds millions of trees, and this way reuses one allocation.
    pub(super) nodes: Vec<StoredNode>,
    /// In the order of a run.
    pub stages: Vec<Stage>,
    /// `[safeguards]` first, then those of the steps' own checks.
    pub guards: Vec<Safeguards>,
    /// The chain on each model that a guard has escalated to.
    pub(super) escalated: Vec<(Name, Chain)>,
    /// The rule that placed the checkpoints of `[safeguards]`, if they can reject.
    pub(super) spacing: Option<CheckEvery>,
    /// The effort of counting the lanes of the forks that have some to spare; 0 if none has.
    pub(super) counting_effort: u64,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    nodes: &'a [StoredNode],
    place: usize,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        Node { nodes: &self.nodes, place: 0 }
    }

    pub fn node_of(&self, stage: &Stage) -> Node<'_> {
        Node { nodes: &self.nodes, place: stage.node }
    }

    pub fn guard_of(&self, stage: &Stage) -> &Safeguards {
        &self.guards[stage.guard]
    }

    /// Whether an attempt at this stage can be rejected: by its checkpoint, or because it fails.
    pub fn can_reject(&self, stage: &Stage) -> bool {
        stage.can_fail() || self.guard_of(stage).can_reject()
    }

    /// Whether any checkpoint judges answers.
    pub fn has_checkpoint(&self) -> bool {
        self.stages.iter().any(|stage| self.guard_of(stage).can_reject())
    }

    pub fn has_fork(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.shape, Shape::Fork { .. }))
    }

    pub fn has_spare_lanes(&self) -> bool {
        self.counting_effort > 0
    }

    /// The chain that a guard's escalation runs, if it has one.
    pub fn escalated_chain(&self, guard: &Safeguards) -> Option<&Chain> {
        let model = guard.escalate?;
        self.escalated.iter().find(|(name, _)| *name == model).map(|(_, chain)| chain)
    }
}

impl<'a> Node<'a> {
    pub fn shape(self) -> Shape {
        self.nodes[self.place].shape
    }

    pub(super) fn is_fork(self) -> bool {
        matches!(self.shape(), Shape::Fork { .. })
    }

    /// Its place among all the tree's nodes. Unlike its id, this changes with the design.
    pub(super) fn place(self) -> usize {
        self.place
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let Self { nodes, place } = self;
        let end = nodes[place].end;
        let mut next = place + 1;
        std::iter::from_fn(move || {
            let child = (next < end).then_some(Self { nodes, place: next })?;
            next = nodes[next].end;
            Some(child)
        })
    }

    /// Every node that holds links, from this one down, in the order of a run.
    pub fn leaves(self) -> impl DoubleEndedIterator<Item = (Node<'a>, EqualLinks)> {
        let nodes = self.nodes;
        (self.place..nodes[self.place].end).filter_map(move |place| match nodes[place].shape {
            Shape::Links(links) => Some((Self { nodes, place }, links)),
            _ => None,
        })
    }

    pub fn links(self) -> impl DoubleEndedIterator<Item = EqualLinks> {
        self.leaves().map(|(_, links)| links)
    }

    /// Puts the children's values together, one after another or side by side as the shape says.
    #[inline]
    pub(super) fn combine<S: InSeries>(self, mut value_of: impl FnMut(Node<'a>) -> S) -> S {
        let is_fork = self.is_fork();
        let mut children = self.children();
        let Some(first) = children.next() else { return S::NOTHING };
        let mut combined = value_of(first);
        for child in children {
            let value = value_of(child);
            combined = if is_fork { combined.beside(value) } else { combined.then(value) };
        }
        combined
    }

    /// The value of all that is under this node, from a value for one execution of each link.
    pub(super) fn over_links<S: InSeries>(self, value_of: &impl Fn(Node<'a>, usize) -> S) -> S {
        self.combine(|child| match child.shape() {
            Shape::Links(links) => value_of(child, links.link).times(links.count),
            _ => child.over_links(value_of),
        })
    }

    /// The result of all that is under this node, from that of each stage with all its repeats.
    pub(super) fn over_stages(self, result_of: &impl Fn(usize) -> StretchResult) -> StretchResult {
        if let Shape::Fork { spare: spare @ 1.. } = self.shape() {
            return self.over_spare_lanes(spare, result_of);
        }
        self.combine(|child| match child.shape() {
            Shape::Stage(stage) => result_of(stage),
            _ => child.over_stages(result_of),
        })
    }

    #[inline(never)]
    fn over_spare_lanes(self, spare: u32, result_of: &impl Fn(usize) -> StretchResult) -> StretchResult {
        let lanes: Vec<_> = self.children().map(|lane| lane.over_stages(result_of)).collect();
        spare::fork_result(&lanes, spare as usize)
    }
}
