//! Runs that a player has read: which steps slipped in each, and the counts over them all.

use std::mem::take;

use super::STEPS;
use crate::base::stats::wilson;
use crate::base::work::finish;
use crate::engine::simulation::{Ending, RunEvent, Simulator, Verdict};
use crate::engine::{Chain, CompiledScenario, Role};

/// So many out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub hits: u32,
    pub of: u32,
}

impl Count {
    pub fn share(self) -> f64 {
        f64::from(self.hits) / f64::from(self.of.max(1))
    }

    /// The 95% interval of the share.
    pub fn interval(self) -> [f64; 2] {
        if self.of == 0 { [0.0, 1.0] } else { wilson(self.share(), self.of.into()) }
    }

    pub(super) fn record(&mut self, is_hit: bool) {
        self.hits += u32::from(is_hit);
        self.of += 1;
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { hits: self.hits + other.hits, of: self.of + other.of }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReadRun {
    pub number: u64,
    pub ending: Ending,
    /// The steps that are wrong in the last answer, in order. A route or handoff that slipped shows at its step.
    pub slips: Vec<usize>,
    /// Those of them at which the step itself slipped, which a fix would help.
    pub own_slips: Vec<usize>,
    /// The step at which a stopped run ended.
    pub stopped_at: Option<usize>,
    /// How many attempts the checks rejected.
    pub caught: u32,
    pub dollars: f64,
    pub is_new_kind: bool,
}

/// A link as one run executes it.
#[derive(Clone, Copy)]
struct Executed {
    step: usize,
    role: Role,
    is_right: bool,
    usual_error: f64,
}

/// Follows a run's events, and keeps the slips that no retry mended.
#[derive(Default)]
struct SlipFinder {
    /// The first copy's links in the latest attempt at the stage in hand.
    attempt: Vec<Executed>,
    is_attempt_over: bool,
    slips: Vec<Executed>,
    last_step: usize,
    caught: u32,
}

impl SlipFinder {
    fn follow(&mut self, chain: &Chain, event: RunEvent) {
        match event {
            RunEvent::Link { link, nth, right, .. } => {
                if take(&mut self.is_attempt_over) {
                    self.attempt.clear();
                }
                let step = (chain.block_of(link).step + nth) as usize;
                let link = &chain.links[link];
                self.last_step = step;
                self.attempt.push(Executed { step, role: link.role, is_right: right, usual_error: link.error });
            }
            RunEvent::Judged { verdict, .. } => {
                self.is_attempt_over = true;
                self.caught += u32::from(verdict != Verdict::Accepted);
            }
            RunEvent::StageEnded(answer) => self.end_stage(answer),
            RunEvent::FinalGate { passed, .. } => self.caught += u32::from(!passed),
            RunEvent::Restart(_) => self.slips.clear(),
            _ => {}
        }
    }

    fn end_stage(&mut self, answer: Option<bool>) {
        let attempt = take(&mut self.attempt);
        if answer == Some(true) {
            return;
        }
        let mut wrong: Vec<&Executed> = attempt.iter().filter(|link| !link.is_right).collect();
        if wrong.is_empty() && answer == Some(false) {
            // Other copies or a person gave the wrong answer. Their links are not told, so the likeliest stands in.
            wrong.extend(attempt.iter().max_by(|one, other| one.usual_error.total_cmp(&other.usual_error)));
        }
        self.slips.extend(wrong);
    }

    /// Each step once, in order, at which a link with such a role slipped.
    fn steps_with_slips(&self, counts: fn(Role) -> bool) -> Vec<usize> {
        let has_slip = |step: &usize| self.slips.iter().any(|link| link.step == *step && counts(link.role));
        (0..STEPS.len()).filter(has_slip).collect()
    }
}

impl ReadRun {
    pub(super) fn draw(model: &CompiledScenario, seed: u64, number: u64, is_new_kind: bool) -> Self {
        let chain = model.main_path().chain;
        let mut finder = SlipFinder::default();
        let run = finish(Simulator::new(model, seed).trace(number, |event| finder.follow(chain, event)));
        Self {
            number,
            ending: run.ending,
            slips: finder.steps_with_slips(|_| true),
            own_slips: finder.steps_with_slips(|role| role == Role::Step),
            stopped_at: (run.ending == Ending::Stopped).then_some(finder.last_step),
            caught: finder.caught,
            dollars: run.usage.dollars,
            is_new_kind,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub runs: Vec<ReadRun>,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Wrong answers, of all the runs that were read.
    pub wrong: Count,
    pub stopped: u32,
    /// How many of the wrong runs slipped at each step. A run may slip at several.
    pub by_step: [u32; STEPS.len()],
    /// Wrong runs in which every step was right.
    pub between_steps: u32,
}

impl Tally {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a ReadRun>) -> Self {
        let mut tally = Self::default();
        for run in runs {
            tally.wrong.record(run.ending == Ending::Silent);
            tally.stopped += u32::from(run.ending == Ending::Stopped);
            if run.ending == Ending::Silent {
                tally.between_steps += u32::from(run.own_slips.is_empty());
                run.own_slips.iter().for_each(|step| tally.by_step[*step] += 1);
            }
        }
        tally
    }

    /// The first of the steps with the most slips, if any step slipped.
    pub fn worst_step(&self) -> Option<usize> {
        let most = self.by_step.into_iter().max().filter(|most| *most > 0)?;
        self.by_step.iter().position(|slips| *slips == most)
    }
}
