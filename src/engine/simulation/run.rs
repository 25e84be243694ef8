//! One run, event by event.

use std::mem::take;
use std::ops::ControlFlow;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::Open01;

use super::coins::{Coin, Coins};
use super::event::{Ending, RunEvent, SimulatedRun, StopCause, Verdict};
use super::script::{Script, ScriptedPath, ScriptedStage};
use crate::base::work::pause;
use crate::engine::Usage;
use crate::engine::risk::ByAttempt;
use crate::scenario::Fallback;

/// A long run pauses after it has executed this many links.
const DRAWS_IN_A_STEP: usize = 1_000_000;

/// Setting a link's coins for a request's difficulty takes about as long as this many executions of it.
const DRAWS_FOR_A_DIFFICULTY: usize = 10;

/// Whether an answer is right, or else why there is none.
pub type Answered = Result<bool, StopCause>;

/// After an attempt, the stage goes on to another, or it ends: with whether its answer is right, or `None` for a stop.
pub type AttemptEnd = ControlFlow<Option<bool>>;

/// How far the attempts at one stage have come.
#[derive(Clone, Copy)]
pub struct Attempts {
    pub made: u32,
    /// Which kinds of attempt meet a blind spot. That is drawn in the first.
    pub blind: ByAttempt<bool>,
    pub first_verdict: Option<Verdict>,
}

impl Attempts {
    const NONE: Self = Self { made: 0, blind: ByAttempt::all(false), first_verdict: None };
}

/// The random numbers of one run.
#[inline(always)]
fn stream(seed: u64, number: u64) -> Xoshiro256PlusPlus {
    // Multiplying first keeps the streams of neighbouring seeds far apart.
    Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(number))
}

/// The answer of two stages together. `None` is a stop.
#[inline(always)]
fn both_answers(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    Some(one? & other?)
}

pub struct Runner<'a, Tell> {
    pub(super) script: &'a Script<'a>,
    /// Links executed since the last pause.
    drawn: usize,
    pub(super) tell: Tell,
    /// At the difficulty of the request in hand.
    pub(super) coins: Vec<Coins>,
    /// The number that each link of the stage in hand drew for being a blind spot.
    pub(super) blind_draws: Vec<u64>,
    /// Why the pass in hand stopped, once it has.
    pub(super) stop: Option<StopCause>,
    /// Of the run in hand.
    pub(super) turns: u64,
}

impl<'a, Tell: FnMut(RunEvent)> Runner<'a, Tell> {
    pub fn new(script: &'a Script<'a>, tell: Tell) -> Self {
        Self { script, drawn: 0, tell, coins: script.coins.clone(), blind_draws: Vec::new(), stop: None, turns: 0 }
    }

    /// Draws a run in one go. Nearly all of a simulation's time is spent here, and the variables of an `async fn` live
    /// in memory, so this is a plain function.
    #[inline]
    pub fn run_at_once(&mut self, seed: u64, number: u64) -> SimulatedRun {
        let rng = &mut stream(seed, number);
        let path = self.draw_request(rng);
        let mut usage = Usage::NOTHING;
        for pass in 0.. {
            let answer = self.pass_at_once(path, rng, &mut usage);
            if let Some(ending) = self.end_pass(pass, answer, rng, &mut usage) {
                return SimulatedRun { ending, stop: self.stop.take(), usage, turns: take(&mut self.turns) };
            }
        }
        unreachable!("the last pass ends the run")
    }

    /// The same run, with pauses between its attempts.
    pub async fn run(&mut self, seed: u64, number: u64) -> SimulatedRun {
        let rng = &mut stream(seed, number);
        let path = self.draw_request(rng);
        let mut usage = Usage::NOTHING;
        for pass in 0.. {
            let answer = self.pass(path, rng, &mut usage).await;
            if let Some(ending) = self.end_pass(pass, answer, rng, &mut usage) {
                return SimulatedRun { ending, stop: self.stop.take(), usage, turns: take(&mut self.turns) };
            }
        }
        unreachable!("the last pass ends the run")
    }

    /// Has the final gate judge a pass. Gives how the run ends, or nothing if it starts again.
    #[inline(always)]
    fn end_pass(
        &mut self,
        pass: u32,
        answer: Option<bool>,
        rng: &mut Xoshiro256PlusPlus,
        usage: &mut Usage,
    ) -> Option<Ending> {
        let scenario = &self.script.model.scenario;
        if let Some(right) = answer {
            let mut passed = true;
            if let Some(gate) = &self.script.final_gate {
                *usage += Usage::of_gate(&scenario.whole_run.gate, &scenario.prices);
                passed = !gate.rejects(right, rng);
                (self.tell)(RunEvent::FinalGate { right, passed });
            }
            if passed {
                return Some(if right { Ending::Success } else { Ending::Silent });
            }
            self.stop = Some(StopCause::Check);
        }
        if pass == scenario.whole_run.restarts {
            return Some(Ending::Stopped);
        }
        self.stop = None;
        (self.tell)(RunEvent::Restart(pass + 1));
        None
    }

    /// Draws the request's kind and its difficulty, and gives the path that it takes.
    #[inline(always)]
    fn draw_request(&mut self, rng: &mut Xoshiro256PlusPlus) -> &'a ScriptedPath {
        let script = self.script;
        let mut path = &script.paths[0];
        if script.model.has_branches() {
            let random = rng.next_u64();
            let place = script.paths.partition_point(|path| !path.up_to_here.comes_up(random));
            path = &script.paths[place.min(script.paths.len() - 1)];
            (self.tell)(RunEvent::Branch(path.number));
        }
        if let Some(gamma) = &script.difficulty {
            // Gamma(a) is Gamma(a + 1) × U^(1/a). Its logarithm survives where z itself would underflow.
            let ln_z = rng.sample(gamma).ln() + rng.sample::<f64, _>(Open01).ln() * script.model.scenario.task.spread;
            self.set_difficulty(path, ln_z);
        }
        path
    }

    fn set_difficulty(&mut self, path: &ScriptedPath, ln_z: f64) {
        (self.tell)(RunEvent::Difficulty(ln_z.exp()));
        self.drawn += DRAWS_FOR_A_DIFFICULTY * path.coins.len();
        for (coins, hardness) in
            self.coins[path.coins.clone()].iter_mut().zip(&self.script.hardness[path.coins.clone()])
        {
            *coins = Coins::new(-(-(ln_z + hardness.ln_rate).exp()).exp_m1(), hardness.sticky);
        }
    }

    /// Once through the chain: whether the answer is right, or `None` if the pass stopped.
    #[inline(always)]
    fn pass_at_once(&mut self, path: &ScriptedPath, rng: &mut Xoshiro256PlusPlus, usage: &mut Usage) -> Option<bool> {
        let script = self.script;
        let mut answer = Some(true);
        for section in &path.sections {
            let mut all_used = Usage::NOTHING;
            let mut ends = self.begin_section(section);
            for stages in &section.lanes {
                let mut used = Usage::NOTHING;
                let mut lane = Some(true);
                for stage in &script.stages[stages.clone()] {
                    let mut attempts = Attempts::NONE;
                    let own = loop {
                        if let ControlFlow::Break(own) = self.attempt(stage, &mut attempts, rng, &mut used) {
                            break own;
                        }
                    };
                    (self.tell)(RunEvent::StageEnded(own));
                    lane = both_answers(lane, own);
                    if own.is_none() {
                        break;
                    }
                }
                all_used = all_used.beside(used);
                self.end_lane(section, &mut ends, lane);
            }
            *usage += all_used;
            answer = both_answers(answer, self.end_section(section, ends));
            answer?;
        }
        answer
    }

    /// The same, with pauses.
    async fn pass(&mut self, path: &ScriptedPath, rng: &mut Xoshiro256PlusPlus, usage: &mut Usage) -> Option<bool> {
        let script = self.script;
        let mut answer = Some(true);
        for section in &path.sections {
            let mut all_used = Usage::NOTHING;
            let mut ends = self.begin_section(section);
            for stages in &section.lanes {
                let mut used = Usage::NOTHING;
                let mut lane = Some(true);
                for stage in &script.stages[stages.clone()] {
                    let own = self.stage(stage, rng, &mut used).await;
                    (self.tell)(RunEvent::StageEnded(own));
                    lane = both_answers(lane, own);
                    if own.is_none() {
                        break;
                    }
                }
                all_used = all_used.beside(used);
                self.end_lane(section, &mut ends, lane);
            }
            *usage += all_used;
            answer = both_answers(answer, self.end_section(section, ends));
            answer?;
        }
        answer
    }

    async fn stage(
        &mut self,
        stage: &ScriptedStage<'_>,
        rng: &mut Xoshiro256PlusPlus,
        usage: &mut Usage,
    ) -> Option<bool> {
        let mut attempts = Attempts::NONE;
        loop {
            self.drawn += stage.draws_in_attempt;
            if self.drawn >= DRAWS_IN_A_STEP {
                self.drawn = 0;
                pause().await;
            }
            if let ControlFlow::Break(answer) = self.attempt(stage, &mut attempts, rng, usage) {
                return answer;
            }
        }
    }

    #[inline(always)]
    fn attempt(
        &mut self,
        stage: &ScriptedStage,
        attempts: &mut Attempts,
        rng: &mut Xoshiro256PlusPlus,
        usage: &mut Usage,
    ) -> AttemptEnd {
        let Some(draws) = &stage.shaped else { return self.plain_attempt(stage, attempts, rng, usage) };
        // These are copies, so that the originals can stay in registers on the plain way.
        let mut own_attempts = *attempts;
        let mut own_rng = rng.clone();
        let mut used = Usage::NOTHING;
        let end = self.shaped_attempt(stage, draws, &mut own_attempts, &mut own_rng, &mut used);
        *attempts = own_attempts;
        *rng = own_rng;
        *usage += used;
        end
    }

    /// What follows the last rejection. `rejected` is the last attempt's answer.
    #[inline(always)]
    pub(super) fn fall_back(
        &mut self,
        stage: &ScriptedStage,
        rejected: Answered,
        rng: &mut impl Rng,
        usage: &mut Usage,
    ) -> Option<bool> {
        let guard = &self.script.checkpoints[stage.checkpoint].guard;
        let answer = match guard.fallback {
            Fallback::Stop => rejected.and(Err(StopCause::Check)),
            Fallback::Continue => rejected,
            Fallback::Human => {
                *usage += Usage::of_human(guard, stage.steps);
                Ok((0..stage.steps).all(|_| Coin::new(guard.human_accuracy.get()).toss(rng)))
            }
        };
        let fallback = if answer.is_ok() { guard.fallback } else { Fallback::Stop };
        (self.tell)(RunEvent::GaveUp { fallback, right: answer == Ok(true) });
        if let Err(cause) = answer {
            self.stop.get_or_insert(cause);
        }
        answer.ok()
    }
}
