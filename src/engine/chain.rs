//! The chain: every link of one path through a task, in order, with runs of equal steps kept once.

use std::ops::Range;

use super::factors::{Cause, Factors};
use super::layout::{Entry, Layout, Part, Place};
use super::link::{Link, Role};
use super::step::{StepInPlace, UsualModels};
use super::turns::{Repetition, TurnCount};
use crate::scenario::{Inference, Name, Partition, Probability, Scenario, Step, Steps, Strategy};

/// A step with the links that go with it, or several equal steps in a row, or a merge.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub links: Range<usize>,
    /// Above 1 only where the block is a bare step.
    pub count: u32,
    /// The first step's place on the path. For a merge, the last step before it.
    pub step: u32,
    pub part: usize,
    /// Nothing for a merge.
    pub detail: Option<StepDetail>,
}

/// How a step came by its accuracy. For a loop, this is about its first turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepDetail {
    /// Its entry in the task's whole list of steps; 0 for a count.
    pub entry: u32,
    /// How many steps of that entry come before it.
    pub offset: u32,
    pub inference: Inference,
    /// The model that it runs on, and how many tools it sees.
    pub model: Name,
    pub tools: u32,
    pub held: f64,
    /// The accuracy that the factors start from.
    pub base_accuracy: Probability,
    factors: Factors,
    /// Its place in `Chain::repetitions`, if it is a loop or can fail.
    repetition: Option<u32>,
}

impl StepDetail {
    /// What this cause multiplies the odds of the step's error by.
    pub fn factor(&self, cause: Cause) -> f64 {
        self.factors.of(cause)
    }
}

#[derive(Clone, Debug)]
pub struct Chain {
    pub links: Vec<Link>,
    pub blocks: Vec<Block>,
    pub parts: Vec<Part>,
    /// The strategy in force: locked levers hold the setting that they act as.
    pub strategy: Strategy,
    pub steps: u32,
    /// What the partition multiplies each model step's tokens, dollars and seconds by.
    pub work_factor: f64,
    /// The entries of the task's list that it holds.
    pub(super) entries: Vec<usize>,
    repetitions: Vec<Repetition>,
}

impl Chain {
    /// The chain of these entries of the task's list. With `escalated_to`, every step runs on that model.
    pub(super) fn new(scenario: &Scenario, entry_numbers: Vec<usize>, escalated_to: Option<Name>) -> Self {
        let counted;
        let listed = match &scenario.task.steps {
            Steps::Listed(listed) => listed.as_slice(),
            Steps::Count(count) => {
                counted = [Step { repeat: Some(*count), ..Step::default() }];
                &counted
            }
        };
        let entries: Vec<_> = entry_numbers.iter().map(|&number| Entry { number, step: &listed[number] }).collect();

        let layout = Layout::new(scenario, &entries, scenario.strategy);
        // Each step may need a block, but equal ones in a row share theirs.
        let steps = layout.parts.last().map_or(0, |part| part.steps.end as usize);
        let room = steps.min(entries.len() + 3 * layout.parts.len() + 8);
        let mut builder = ChainBuilder {
            scenario,
            usual_models: UsualModels::new(scenario, escalated_to),
            measured: scenario.measured_with.map(|strategy| Layout::new(scenario, &entries, strategy)),
            links: Vec::with_capacity(room + 2 * layout.parts.len()),
            blocks: Vec::with_capacity(room),
            repetitions: Vec::new(),
            added: 0.0,
            new_tokens: None,
            layout,
        };
        let mut step = 0;
        for (position, &entry) in entries.iter().enumerate() {
            let entry_start = step;
            while step < entry_start + entry.step.times() {
                step += builder.push(Place { step, position, entry, entry_start, added: builder.added });
            }
        }
        let ChainBuilder { links, blocks, repetitions, layout, measured, .. } = builder;
        Self {
            work_factor: layout.work_factor_over(measured.as_ref()),
            links,
            blocks,
            parts: layout.parts,
            strategy: layout.strategy,
            steps: step,
            entries: entry_numbers,
            repetitions,
        }
    }

    /// Each link with the block that holds it.
    pub fn walk(&self) -> impl Iterator<Item = (&Block, &Link)> {
        self.blocks.iter().flat_map(|block| self.links[block.links.clone()].iter().map(move |link| (block, link)))
    }

    pub fn block_of(&self, link: usize) -> &Block {
        &self.blocks[self.blocks.partition_point(|block| block.links.end <= link).min(self.blocks.len() - 1)]
    }

    /// How many links and further turns of loops it holds.
    pub(super) fn executions(&self) -> usize {
        self.links.len() + self.repetitions.iter().map(|repetition| repetition.usage_by_turn.len()).sum::<usize>()
    }

    /// Whether any step is a loop or can fail.
    pub fn has_repetitions(&self) -> bool {
        !self.repetitions.is_empty()
    }

    /// A link's turns and executions, if it is a loop or a step that can fail.
    pub fn repetition(&self, link: usize) -> Option<&Repetition> {
        if self.repetitions.is_empty() || self.links[link].role != Role::Step {
            return None;
        }
        Some(&self.repetitions[self.block_of(link).detail?.repetition? as usize])
    }
}

struct ChainBuilder<'a> {
    scenario: &'a Scenario,
    usual_models: UsualModels<'a>,
    layout: Layout,
    measured: Option<Layout>,
    links: Vec<Link>,
    blocks: Vec<Block>,
    repetitions: Vec<Repetition>,
    /// The tokens that all steps so far have added.
    added: f64,
    /// Those that were added since the part's last model call began. `None` before its first.
    new_tokens: Option<f64>,
}

impl ChainBuilder<'_> {
    /// Adds the block that starts at this place, and returns how many steps it holds.
    fn push(&mut self, place: Place) -> u32 {
        let scenario = self.scenario;
        let listed = place.entry.step;
        let context = self.layout.enter(place);
        let measured_context = self.measured.as_mut().map(|measured| measured.enter(place));
        let measured = self.measured.as_ref().zip(measured_context);
        let layout = &self.layout;
        let part = &layout.parts[context.part];
        let is_first = place.step == part.steps.start;
        let is_last = place.step + 1 == part.steps.end;
        if is_first {
            self.new_tokens = None;
        }
        let step = StepInPlace::new(scenario, listed, (layout, context), measured, self.usual_models);
        let adds = step.added_tokens();

        // Later steps are equal to this one if the history stands still, or if none of it is ever kept.
        let is_steady = |layout: &Layout, held: f64| {
            adds == 0.0 || (held > 0.0 && scenario.assumptions.update(layout.strategy.update).keep == 0)
        };
        let is_like_later = listed.is_tool()
            || (self.new_tokens == Some(adds)
                && is_steady(layout, context.held)
                && measured.is_none_or(|(layout, context)| is_steady(layout, context.held)));
        // A part's first and last steps stand alone, because other links go with them.
        let mut count = 1;
        if is_like_later && !is_first && !is_last {
            let entry_end = place.entry_start + listed.times();
            let until = measured_context.map_or(context.until, |measured| measured.until.min(context.until));
            count = until.min(entry_end).min(part.steps.end - 1) - place.step;
        }

        let first_link = self.links.len();
        if is_first {
            self.links.extend(link_into_part(scenario, layout, place.step));
        }
        let first_execution = step.execution(0.0, self.new_tokens);
        let mut link = Link {
            calls_model: !listed.is_tool(),
            accuracy: first_execution.right.yes,
            error: first_execution.right.no,
            sticky: listed.sticky.unwrap_or(scenario.task.sticky).get(),
            usage: first_execution.usage,
            ..Link::FAULTLESS
        };
        let fails = listed.fails.unwrap_or(scenario.task.fails).get();
        let turns = listed.turns();
        let mut mean_turns = 1.0;
        let mut repetition = None;
        if fails > 0.0 || turns.is_some() {
            let failing = (fails, listed.fail_retries.unwrap_or(scenario.task.fail_retries));
            let worked_out = Repetition::work_out(&step, TurnCount::of(turns), failing, self.new_tokens, &mut link);
            mean_turns = worked_out.mean_turns;
            repetition = Some(self.repetitions.len() as u32);
            self.repetitions.push(worked_out);
        }
        self.links.push(link);
        if is_last && layout.has_lead() {
            self.links.push(Link::handoff(scenario, layout, Role::Report));
        }

        let detail = StepDetail {
            entry: place.entry.number as u32,
            offset: place.step - place.entry_start,
            inference: step.context.inference,
            model: step.model,
            tools: context.tools,
            held: context.held,
            base_accuracy: step.base_accuracy(),
            factors: first_execution.factors,
            repetition,
        };
        let block = |links, count, detail| Block { links, count, step: place.step, part: context.part, detail };
        self.blocks.push(block(first_link..self.links.len(), count, Some(detail)));
        if let Some(fork) = part.fork.as_ref().filter(|fork| is_last && fork.end == context.part + 1) {
            self.links.push(Link::merge(scenario, layout, fork.len()));
            self.blocks.push(block(self.links.len() - 1..self.links.len(), 1, None));
        }

        self.added += f64::from(count) * adds * mean_turns;
        self.new_tokens =
            if listed.is_tool() { self.new_tokens.map(|new| new + f64::from(count) * adds) } else { Some(adds) };
        count
    }
}

/// The route, handoff or brief that stands before the part that starts at this step, if any does.
fn link_into_part(scenario: &Scenario, layout: &Layout, step: u32) -> Option<Link> {
    match layout.strategy.partition {
        Partition::Agents if layout.has_lead() => Some(Link::handoff(scenario, layout, Role::Brief)),
        _ if step == 0 => None,
        Partition::Agents => Some(Link::handoff(scenario, layout, Role::Handoff)),
        Partition::Graph => Some(Link::route(scenario)),
        Partition::Global => None,
    }
}
