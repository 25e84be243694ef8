//! A model's trees written out for drawing: every repeat of every stage, and every execution of every link.

use std::collections::HashMap;
use std::ops::Range;

use rand_distr::Gamma;

use super::checkpoint::{Checkpoint, DrawnGate};
use super::coins::{Coin, Coins};
use super::jitter::Jitter;
use crate::engine::chance::Chance;
use crate::engine::difficulty::LEAST_SPREAD;
use crate::engine::risk::ByAttempt;
use crate::engine::{Chain, CompiledScenario, EqualLinks, Node, Repetition, Role, RunPath, Shape, Stage, Usage};
use crate::scenario::Pick;

/// Drawing the time of an execution as well takes about this many times as long.
const DRAWS_WITH_JITTER: usize = 3;

/// One execution of a link in a copy of a plain stage.
#[derive(Clone, Copy)]
pub struct Draw {
    pub link: u32,
    /// How many equal steps that share the link come before it.
    pub nth: u32,
    /// Its place among the script's coins.
    pub coins: u32,
}

/// What running through a link uses: a fixed amount, unless it has turns or can fail.
#[derive(Clone, Copy)]
pub struct LinkWork<'a> {
    pub usage: Usage,
    pub repetition: Option<&'a Repetition>,
}

/// One execution of a link in a copy of any stage.
pub struct ShapedDraw<'a> {
    pub link: usize,
    pub nth: u32,
    /// Its place among the stage's draws.
    pub place: usize,
    pub coins: ByAttempt<usize>,
    pub calls_model: bool,
    pub jitter: Jitter,
    pub work: LinkWork<'a>,
    pub escalated_work: LinkWork<'a>,
}

/// Sections that follow one another, each with its lanes, each with what it holds in order.
pub type Sections<T> = Vec<Vec<T>>;

pub struct ScriptedStage<'a> {
    pub checkpoint: usize,
    pub steps: u32,
    /// About how many links one attempt executes.
    pub draws_in_attempt: usize,
    /// For a plain stage: its draws, whether any can be a blind spot, and what each attempt uses.
    pub draws: Range<usize>,
    pub can_be_blind: bool,
    pub attempt: Usage,
    pub turns_in_attempt: u64,
    /// For any other stage.
    pub shaped: Option<Sections<Vec<ShapedDraw<'a>>>>,
}

/// A fork, or the stages between two forks as one lane.
pub struct ScriptedSection {
    /// Ranges of the script's stages.
    pub lanes: Vec<Range<usize>>,
    /// How many lanes the job can do without.
    pub spare: u32,
    /// The part that it starts with.
    pub first_part: usize,
}

pub struct ScriptedPath {
    /// Its number among the scenario's paths.
    pub number: usize,
    /// Comes up for a request that takes this path or an earlier one.
    pub up_to_here: Coin,
    pub sections: Vec<ScriptedSection>,
    pub coins: Range<usize>,
}

/// What a link's coins are made from at a request's difficulty.
#[derive(Clone, Copy)]
pub struct Hardness {
    /// The logarithm of (p⁻ᵛ − 1)/v.
    pub ln_rate: f64,
    pub sticky: f64,
}

pub struct Script<'a> {
    pub model: &'a CompiledScenario,
    pub paths: Vec<ScriptedPath>,
    pub stages: Vec<ScriptedStage<'a>>,
    pub draws: Vec<Draw>,
    pub checkpoints: Vec<Checkpoint>,
    pub final_gate: Option<DrawnGate>,
    pub tempted: Coin,
    /// At the mean accuracies.
    pub coins: Vec<Coins>,
    /// Where requests differ: the source of their difficulty, and the hardness of each pair of coins.
    pub difficulty: Option<Gamma<f64>>,
    pub hardness: Vec<Hardness>,
}

impl<'a> Script<'a> {
    pub fn new(model: &'a CompiledScenario) -> Self {
        let task = &model.scenario.task;
        let mut script = Self {
            model,
            paths: Vec::new(),
            stages: Vec::new(),
            draws: Vec::new(),
            checkpoints: Vec::new(),
            final_gate: DrawnGate::new(&model.scenario.whole_run.gate),
            tempted: Coin::new(task.wrong_agreement.get()),
            coins: Vec::new(),
            difficulty: Gamma::new(1.0 / task.spread + 1.0, task.spread).ok().filter(|_| task.spread >= LEAST_SPREAD),
            hardness: Vec::new(),
        };
        let mut share_so_far = 0.0;
        for path in model.paths_taken() {
            share_so_far += path.share;
            let writer = PathWriter {
                path,
                first_checkpoint: script.checkpoints.len(),
                first_coins: script.coins.len(),
                later_coins: HashMap::new(),
                script: &mut script,
            };
            writer.write(Coin::new(share_so_far));
        }
        script
    }

    /// About the most links that one run executes.
    pub fn most_draws(&self) -> u64 {
        let of_stage = |stage: &ScriptedStage| {
            let guard = &self.checkpoints[stage.checkpoint].guard;
            let one_copy = stage.draws_in_attempt as u64 / u64::from(guard.voters);
            one_copy * u64::from(guard.voters * (guard.retries + 1) + 1)
        };
        let of_path = |path: &ScriptedPath| {
            let lanes = path.sections.iter().flat_map(|section| &section.lanes);
            lanes.flat_map(|lane| &self.stages[lane.clone()]).map(of_stage).sum::<u64>()
        };
        self.paths.iter().map(of_path).max().unwrap_or(1) * u64::from(self.model.scenario.whole_run.restarts + 1)
    }

    /// Returns the place of the new coins.
    fn add_coins(&mut self, right: Chance, sticky: f64) -> usize {
        self.coins.push(Coins::new(right.no, sticky));
        if self.difficulty.is_some() {
            let spread = self.model.scenario.task.spread;
            let exponent = spread * right.yes.ln();
            self.hardness.push(Hardness { ln_rate: -exponent + (-exponent.exp_m1() / spread).abs().ln(), sticky });
        }
        self.coins.len() - 1
    }
}

/// Groups a node's children into sections: a fork's lanes, or a run of other children as one lane.
fn sections<'a, T>(node: Node<'a>, mut lane_of: impl FnMut(&[Node<'a>]) -> T) -> Sections<T> {
    let children: Vec<_> = node.children().collect();
    let section_of = |run: &[Node<'a>]| match run {
        [fork] if fork.is_fork() => fork.children().map(|lane| lane_of(&lane.children().collect::<Vec<_>>())).collect(),
        _ => vec![lane_of(run)],
    };
    children.chunk_by(|a, b| !a.is_fork() && !b.is_fork()).map(section_of).collect()
}

/// How many equal steps come before each of these, in this repeat of their stage.
fn executions(links: EqualLinks, repeat: u32) -> Range<u32> {
    let first = links.first + repeat * links.count;
    first..first + links.count
}

struct PathWriter<'s, 'a> {
    script: &'s mut Script<'a>,
    path: RunPath<'a>,
    first_checkpoint: usize,
    /// The coins of the chain's links follow one another from here.
    first_coins: usize,
    /// Those of a link in a later attempt, by the link and the bits of its error.
    later_coins: HashMap<(usize, u64), usize>,
}

impl<'a> PathWriter<'_, 'a> {
    fn write(mut self, up_to_here: Coin) {
        let RunPath { scenario, chain, tree, number, .. } = self.path;
        self.script.checkpoints.extend(tree.guards.iter().map(|guard| Checkpoint::new(guard, &scenario.prices)));
        for link in &chain.links {
            self.script.add_coins(link.chance(), link.sticky);
        }
        let sections = sections(tree.root(), |stages| {
            let first = self.script.stages.len();
            for node in stages {
                if let Shape::Stage(stage) = node.shape() {
                    self.write_stage(&tree.stages[stage]);
                }
            }
            let first_link = stages.iter().flat_map(|node| node.links()).next().map_or(0, |links| links.link);
            (chain.block_of(first_link).part, first..self.script.stages.len())
        });
        let section_of = |lanes: Vec<(usize, Range<usize>)>| {
            let first_part = lanes[0].0;
            // A merge goes with its fork's last part, but is no lane.
            let spare = if lanes.len() > 1 { chain.parts[first_part].spare_lanes } else { 0 };
            ScriptedSection { lanes: lanes.into_iter().map(|(_, stages)| stages).collect(), spare, first_part }
        };
        let sections = sections.into_iter().map(section_of).collect();
        let coins = self.first_coins..self.script.coins.len();
        self.script.paths.push(ScriptedPath { number, up_to_here, sections, coins });
    }

    fn jitter(&self) -> Jitter {
        Jitter(self.path.scenario.task.jitter)
    }

    fn write_stage(&mut self, stage: &Stage) {
        let RunPath { chain, tree, .. } = self.path;
        let guard = tree.guard_of(stage);
        let node = tree.node_of(stage);
        let checkpoint = self.first_checkpoint + stage.guard;
        let has_feedback = guard.retries > 0 && (guard.retry_factor != 1.0 || guard.retry_tokens > 0);
        let keeps_work = guard.retries > 0 && guard.retry_share.get() < 1.0;
        let has_jitter = self.jitter().is_on();
        let is_plain = node.links().all(|links| chain.repetition(links.link).is_none())
            && (guard.voters == 1 || guard.pick == Pick::Majority)
            && guard.escalate.is_none()
            && !has_feedback
            && !keeps_work
            && !has_jitter;
        let turns = |link| chain.repetition(link).map_or(1, |repetition| 2 * repetition.mean_turns.ceil() as usize);
        let draws_in_copy: usize = node.links().map(|links| links.count as usize * turns(links.link)).sum();
        let calling = node.links().filter(|links| chain.links[links.link].calls_model);
        let calls_in_copy: u64 = calling.map(|links| u64::from(links.count)).sum();

        for repeat in 0..stage.repeat {
            let first_draw = self.script.draws.len();
            if is_plain {
                for links in node.links() {
                    let link = links.link as u32;
                    let coins = self.first_coins as u32 + link;
                    self.script.draws.extend(executions(links, repeat).map(|nth| Draw { link, nth, coins }));
                }
            }
            let shaped = (!is_plain).then(|| self.shaped_draws(stage, repeat));
            self.script.stages.push(ScriptedStage {
                checkpoint,
                steps: stage.steps,
                draws_in_attempt: draws_in_copy
                    * guard.voters as usize
                    * if has_jitter { DRAWS_WITH_JITTER } else { 1 },
                draws: first_draw..self.script.draws.len(),
                can_be_blind: node.links().any(|links| chain.links[links.link].sticky > 0.0),
                attempt: stage.copy.usage.copies(guard.voters) + self.script.checkpoints[checkpoint].gate_usage,
                turns_in_attempt: calls_in_copy * u64::from(guard.voters),
                shaped,
            });
        }
    }

    fn shaped_draws(&mut self, stage: &Stage, repeat: u32) -> Sections<Vec<ShapedDraw<'a>>> {
        let RunPath { chain, tree, .. } = self.path;
        let guard = tree.guard_of(stage);
        let escalated = tree.escalated_chain(guard).unwrap_or(chain);
        let work_on = |chain: &'a Chain, link: usize| LinkWork {
            usage: chain.links[link].usage,
            repetition: chain.repetition(link),
        };
        let mut places = 0..;
        sections(tree.node_of(stage), |nodes| {
            let mut draws = Vec::new();
            for links in nodes.iter().flat_map(|node| node.links()) {
                let link = links.link;
                let coins = ByAttempt {
                    first: self.first_coins + link,
                    retry: self.coins_for(link, chain.links[link].chance_on_retry(guard.retry_factor)),
                    escalated: self.coins_for(link, escalated.links[link].chance()),
                };
                let work = work_on(chain, link);
                let escalated_work = work_on(escalated, link);
                let calls_model = chain.links[link].calls_model;
                let jitter = if chain.links[link].role == Role::Step { self.jitter() } else { Jitter::NONE };
                let draw =
                    |(nth, place)| ShapedDraw { link, nth, place, coins, calls_model, jitter, work, escalated_work };
                draws.extend(executions(links, repeat).zip(&mut places).map(draw));
            }
            draws
        })
    }

    fn coins_for(&mut self, link: usize, right: Chance) -> usize {
        let own = &self.path.chain.links[link];
        if right.no == own.error {
            return self.first_coins + link;
        }
        *self.later_coins.entry((link, right.no.to_bits())).or_insert_with(|| self.script.add_coins(right, own.sticky))
    }
}
