//! Building the tree: cutting a chain into stages, where its checkpoints stand.

use super::chain::{Block, Chain};
use super::chance::{Chance, InSeries, StretchResult};
use super::layout::Part;
use super::spare;
use super::tree::{EqualLinks, Node, Shape, Stage, StoredNode, Tree};
use super::usage::Usage;
use crate::scenario::{Check, CheckEvery, Scenario};

/// The place of `[safeguards]` among a tree's guards.
const SHARED_GUARD: usize = 0;

impl Tree {
    pub(super) fn new(scenario: &Scenario, chain: &Chain) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(chain.links.len() + 8), ..Self::default() };
        tree.update(scenario, chain);
        tree
    }

    /// Follows a change of safeguards on the same chain. Returns whether the stages had to be cut again.
    pub(super) fn update(&mut self, scenario: &Scenario, chain: &Chain) -> bool {
        let spacing = scenario.safeguards.can_reject().then_some(scenario.safeguards.check_every);
        let steps = scenario.task.steps.list();
        let has_own_checks =
            chain.entries.iter().filter_map(|&entry| steps.get(entry)).any(|step| step.check.is_some());
        let may_have_moved = self.guards.len() != 1 || spacing != self.spacing || has_own_checks;
        self.guards.clear();
        self.guards.push(scenario.safeguards);
        if may_have_moved {
            self.spacing = spacing;
            self.nodes.clear();
            self.stages.clear();
            self.counting_effort = 0;
            let is_one_stage = spacing == Some(CheckEvery::End)
                && !has_own_checks
                && chain.parts.iter().all(|part| part.spare_lanes == 0);
            TreeBuilder { tree: self, scenario, chain, open: Vec::new(), open_steps: 0 }.build(is_one_stage);
        }
        for model in self.guards.iter().filter_map(|guard| guard.escalate) {
            if self.escalated.iter().all(|(known, _)| *known != model) {
                self.escalated.push((model, Chain::new(scenario, chain.entries.clone(), Some(model))));
            }
        }
        may_have_moved
    }
}

/// One copy of what is under a node, on this chain: whether it finishes, and what it uses.
pub(super) fn one_copy(node: Node, chain: &Chain) -> StretchResult {
    if chain.has_repetitions() {
        return node.over_links(&|_, link| chain.links[link].result(Chance::NOTHING));
    }
    let SureUsage(usage) = node.over_links(&|_, link| SureUsage(chain.links[link].usage));
    StretchResult::unjudged(Chance::NOTHING, usage)
}

/// What links use that cannot fail. It is quicker to add up than their whole results.
#[derive(Clone, Copy)]
struct SureUsage(Usage);

impl InSeries for SureUsage {
    const NOTHING: Self = Self(Usage::NOTHING);

    fn then(self, next: Self) -> Self {
        Self(self.0 + next.0)
    }

    fn beside(self, lane: Self) -> Self {
        Self(self.0.beside(lane.0))
    }
}

/// Some of the equal steps of one block.
#[derive(Clone, Copy)]
struct Piece {
    block: usize,
    first: u32,
    count: u32,
}

/// Which lane a block is in, as its fork's first part and its own part.
fn lane_of(chain: &Chain, block: &Block) -> Option<(usize, usize)> {
    let fork = chain.parts[block.part].fork.as_ref().filter(|_| block.detail.is_some())?;
    Some((fork.start, block.part))
}

struct TreeBuilder<'a> {
    tree: &'a mut Tree,
    scenario: &'a Scenario,
    chain: &'a Chain,
    /// What the stage that is being filled holds so far, and how many steps that is.
    open: Vec<Piece>,
    open_steps: u32,
}

impl TreeBuilder<'_> {
    fn build(&mut self, is_one_stage: bool) {
        let root = self.begin(Shape::Sequence);
        if is_one_stage {
            let node = self.begin(Shape::Stage(0));
            self.each_track(|builder, block| {
                builder.add_links(Piece { block, first: 0, count: builder.chain.blocks[block].count });
            });
            self.end_stage(node, self.chain.steps, SHARED_GUARD, 1);
        } else {
            self.each_track(Self::add_to_stages);
        }
        self.end(root);
    }

    /// Hands each block to `add`, inside nodes for its fork and its lane where it has them.
    fn each_track(&mut self, add: impl Fn(&mut Self, usize)) {
        let chain = self.chain;
        let fork_of = |block: &Block| lane_of(chain, block).map(|(fork, _)| fork);
        let mut next_block = 0;
        for section in chain.blocks.chunk_by(|a, b| fork_of(a) == fork_of(b)) {
            let fork = fork_of(&section[0]).map(|first_lane| self.begin_fork(&chain.parts[first_lane]));
            for track in section.chunk_by(|a, b| lane_of(chain, a) == lane_of(chain, b)) {
                let lane = fork.map(|_| self.begin(Shape::Sequence));
                for block in next_block..next_block + track.len() {
                    add(self, block);
                }
                next_block += track.len();
                self.close(SHARED_GUARD);
                if let Some(lane) = lane {
                    self.end(lane);
                }
            }
            if let Some(fork) = fork {
                self.end(fork);
            }
        }
    }

    fn add_to_stages(&mut self, block: usize) {
        let Some(detail) = self.chain.blocks[block].detail else {
            // A merge is a stage by itself.
            return self.whole_stages(Piece { block, first: 0, count: 1 }, 1, SHARED_GUARD);
        };
        let entry = self.scenario.task.steps.list().get(detail.entry as usize);
        match entry.and_then(|entry| entry.check.as_ref()) {
            Some(check) => self.add_checked(block, check),
            None => self.add_unchecked(block),
        }
    }

    /// Steps that each have their own check.
    fn add_checked(&mut self, block: usize, check: &Check) {
        let guards = &mut self.tree.guards;
        let guard = check.over(&guards[SHARED_GUARD]);
        if guards.len() == 1 || guards.last() != Some(&guard) {
            guards.push(guard);
        }
        let guard = guards.len() - 1;
        if let Some(covers) = check.covers {
            self.keep_last(covers - 1);
        }
        self.add(Piece { block, first: 0, count: 1 });
        self.close(guard);
        self.whole_stages(Piece { block, first: 1, count: 1 }, self.chain.blocks[block].count - 1, guard);
    }

    fn add_unchecked(&mut self, block: usize) {
        let Block { count, step, part, .. } = self.chain.blocks[block];
        match self.tree.spacing {
            Some(CheckEvery::Steps(every)) if self.open_steps + count >= every => {
                let filling = every - self.open_steps;
                let left_over = (count - filling) % every;
                self.add(Piece { block, first: 0, count: filling });
                self.close(SHARED_GUARD);
                self.whole_stages(
                    Piece { block, first: filling, count: every },
                    (count - filling) / every,
                    SHARED_GUARD,
                );
                self.add(Piece { block, first: count - left_over, count: left_over });
            }
            spacing => {
                self.add(Piece { block, first: 0, count });
                if spacing == Some(CheckEvery::Part) && step + count == self.chain.parts[part].steps.end {
                    self.close(SHARED_GUARD);
                }
            }
        }
    }

    /// Ends a stage under `[safeguards]`, so that at most `kept` steps stay in the open one.
    fn keep_last(&mut self, kept: u32) {
        let mut later = Vec::new();
        let mut wanted = kept.min(self.open_steps);
        while let Some(last) = self.open.last_mut().filter(|_| wanted > 0) {
            let count = last.count.min(wanted);
            last.count -= count;
            later.push(Piece { block: last.block, first: last.first + last.count, count });
            wanted -= count;
            self.open_steps -= count;
            self.open.pop_if(|last| last.count == 0);
        }
        self.close(SHARED_GUARD);
        for piece in later.into_iter().rev() {
            self.add(piece);
        }
    }

    fn add(&mut self, piece: Piece) {
        if piece.count > 0 {
            self.open.push(piece);
            self.open_steps += piece.count;
        }
    }

    /// Makes a stage of what is open, if anything is.
    fn close(&mut self, guard: usize) {
        if self.open.is_empty() {
            return;
        }
        let node = self.begin(Shape::Stage(self.tree.stages.len()));
        for place in 0..self.open.len() {
            self.add_links(self.open[place]);
        }
        self.end_stage(node, self.open_steps, guard, 1);
        self.open.clear();
        self.open_steps = 0;
    }

    /// `repeat` equal stages, of which the first holds this piece. No stage is open.
    fn whole_stages(&mut self, piece: Piece, repeat: u32, guard: usize) {
        if repeat > 0 {
            let node = self.begin(Shape::Stage(self.tree.stages.len()));
            self.add_links(piece);
            self.end_stage(node, piece.count, guard, repeat);
        }
    }

    fn add_links(&mut self, Piece { block, first, count }: Piece) {
        for link in self.chain.blocks[block].links.clone() {
            let end = self.tree.nodes.len() + 1;
            self.tree.nodes.push(StoredNode { shape: Shape::Links(EqualLinks { link, first, count }), end });
        }
    }

    fn begin(&mut self, shape: Shape) -> usize {
        self.tree.nodes.push(StoredNode { shape, end: 0 });
        self.tree.nodes.len() - 1
    }

    fn begin_fork(&mut self, lane: &Part) -> usize {
        if let Some(lanes) = lane.fork.as_ref().filter(|_| lane.spare_lanes > 0) {
            self.tree.counting_effort += spare::effort(lanes.len(), lane.spare_lanes as usize);
        }
        self.begin(Shape::Fork { spare: lane.spare_lanes })
    }

    fn end(&mut self, node: usize) {
        self.tree.nodes[node].end = self.tree.nodes.len();
    }

    fn end_stage(&mut self, node: usize, steps: u32, guard: usize, repeat: u32) {
        self.end(node);
        let mut stage = Stage { node, steps, repeat, guard, copy: StretchResult::NOTHING };
        stage.copy = one_copy(self.tree.node_of(&stage), self.chain);
        self.tree.stages.push(stage);
    }
}
