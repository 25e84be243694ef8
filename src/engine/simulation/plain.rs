//! An attempt at a plain stage: its links cannot fail and take a fixed time, a majority decides, and every retry is like
//! the first attempt.
//!
//! Most stages are plain, and most of a simulation's time is spent here. `shaped.rs` draws any stage, more slowly.

use std::ops::ControlFlow;

use rand::Rng;

use super::checkpoint::Checkpoint;
use super::event::{RunEvent, Verdict};
use super::run::{AttemptEnd, Attempts, Runner};
use super::script::{Draw, ScriptedStage};
use crate::engine::Usage;

impl<Tell: FnMut(RunEvent)> Runner<'_, Tell> {
    #[inline(always)]
    pub(super) fn plain_attempt(
        &mut self,
        stage: &ScriptedStage,
        attempts: &mut Attempts,
        rng: &mut impl Rng,
        usage: &mut Usage,
    ) -> AttemptEnd {
        let script = self.script;
        let checkpoint = &script.checkpoints[stage.checkpoint];
        let draws = &script.draws[stage.draws.clone()];
        let guard = &checkpoint.guard;
        *usage += stage.attempt;
        self.turns += stage.turns_in_attempt;
        let mut right = false;
        if attempts.blind.first {
            (self.tell)(RunEvent::Repeated);
        } else {
            (right, attempts.blind.first) = self.first_copy(draws, attempts.made == 0 && stage.can_be_blind, rng);
        }
        if !checkpoint.judges {
            return ControlFlow::Break(Some(right));
        }
        let agreed = if attempts.blind.first || guard.voters == 1 {
            Some(right)
        } else {
            self.vote(draws, right, checkpoint, rng)
        };
        right = agreed.unwrap_or(right);
        let verdict = match attempts.first_verdict {
            _ if agreed.is_none() => Verdict::NoQuorum,
            Some(verdict) if attempts.blind.first && guard.same_verdict => verdict,
            _ => checkpoint.judge(right, rng),
        };
        (self.tell)(RunEvent::Judged { attempt: attempts.made, right, verdict });
        if verdict == Verdict::Accepted {
            return ControlFlow::Break(Some(right));
        }
        if attempts.made == guard.retries {
            return ControlFlow::Break(self.fall_back(stage, Ok(right), rng, usage));
        }
        attempts.made += 1;
        attempts.first_verdict.get_or_insert(verdict);
        ControlFlow::Continue(())
    }

    /// Whether the copy is right, and whether it met a blind spot. Those are drawn in a stage's first attempt.
    #[inline(always)]
    fn first_copy(&mut self, draws: &[Draw], draw_blind_spots: bool, rng: &mut impl Rng) -> (bool, bool) {
        let (mut all_right, mut any_blind) = (true, false);
        for draw in draws {
            let coins = self.coins[draw.coins as usize];
            let blind = draw_blind_spots && coins.blind.toss(rng);
            let right = !coins.slip.toss(rng) & !blind;
            (self.tell)(RunEvent::Link { link: draw.link as usize, nth: draw.nth, right, blind });
            all_right &= right;
            any_blind |= blind;
        }
        (all_right, any_blind)
    }

    /// Whether the answer with the quorum is right, if one has it.
    #[inline(always)]
    fn vote(&mut self, draws: &[Draw], first: bool, checkpoint: &Checkpoint, rng: &mut impl Rng) -> Option<bool> {
        let (mut right, mut tempted, voters) = (0, 0, checkpoint.guard.voters);
        for voter in 0..voters {
            let is_right = match voter {
                0 => first,
                _ => draws.iter().all(|draw| !self.coins[draw.coins as usize].slip.toss(rng)),
            };
            if is_right {
                right += 1;
            } else if self.script.tempted.toss(rng) {
                tempted += 1;
            }
        }
        (self.tell)(RunEvent::Votes { right, tempted, failed: 0, voters });
        (right.max(tempted) >= checkpoint.quorum).then_some(right > tempted)
    }
}
