//! An attempt at any stage: links that loop, fail or vary in time, every way of picking, feedback, kept work, and
//! escalation.

use std::ops::ControlFlow;

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::checkpoint::Checkpoint;
use super::coins::Coin;
use super::event::{RunEvent, StopCause, Verdict};
use super::jitter::Jitter;
use super::run::{Answered, AttemptEnd, Attempts, Runner};
use super::script::{ScriptedStage, Sections, ShapedDraw};
use crate::engine::risk::ByAttempt;
use crate::engine::{Repetition, Usage};
use crate::scenario::Pick;

type StageDraws<'a> = Sections<Vec<ShapedDraw<'a>>>;

#[derive(Clone, Copy, PartialEq)]
enum AttemptKind {
    First,
    Retry,
    Escalated,
}

impl AttemptKind {
    fn of<T>(self, values: ByAttempt<T>) -> T {
        match self {
            Self::First => values.first,
            Self::Retry => values.retry,
            Self::Escalated => values.escalated,
        }
    }
}

/// The answers of several copies. Each answer that has gone astray differs from all others.
#[derive(Clone, Copy, Default)]
struct Ballots {
    right: u32,
    tempted: u32,
    astray: u32,
}

impl Ballots {
    fn total(self) -> u32 {
        self.right + self.tempted + self.astray
    }

    /// Whether the commonest answer is right, with a tie drawn evenly.
    fn commonest_is_right(self, rng: &mut impl Rng) -> bool {
        let most = self.right.max(self.tempted).max(self.astray.min(1));
        let rivals = u32::from(self.tempted == most) + if most == 1 { self.astray } else { 0 };
        self.right == most && rng.random_range(0..=rivals) == 0
    }

    /// Those whose answers pass, each on a verdict of its own.
    fn passing(self, mut passes: impl FnMut(bool) -> bool) -> Self {
        let mut count = |copies: u32, right: bool| (0..copies).filter(|_| passes(right)).count() as u32;
        Self { right: count(self.right, true), tempted: count(self.tempted, false), astray: count(self.astray, false) }
    }
}

impl<Tell: FnMut(RunEvent)> Runner<'_, Tell> {
    #[inline(never)]
    pub(super) fn shaped_attempt(
        &mut self,
        stage: &ScriptedStage,
        draws: &StageDraws,
        attempts: &mut Attempts,
        rng: &mut impl Rng,
        usage: &mut Usage,
    ) -> AttemptEnd {
        let checkpoint = &self.script.checkpoints[stage.checkpoint];
        let guard = &checkpoint.guard;
        let kind = match guard.escalate {
            _ if attempts.made == 0 => {
                attempts.blind = self.draw_blind_spots(draws, rng);
                AttemptKind::First
            }
            Some(model) if attempts.made > guard.retries => {
                (self.tell)(RunEvent::Escalated(model));
                usage.model_escalations += 1.0;
                AttemptKind::Escalated
            }
            _ => AttemptKind::Retry,
        };
        if kind == AttemptKind::Retry {
            if guard.retry_factor != 1.0 || guard.retry_tokens > 0 {
                (self.tell)(RunEvent::Feedback(attempts.made));
            }
            let feedback = f64::from(attempts.made) * f64::from(guard.retry_tokens) * f64::from(guard.voters);
            *usage += Usage::of_reading(feedback, &self.script.model.scenario.prices);
        }

        let voters = if kind == AttemptKind::Escalated { 1 } else { guard.voters };
        let share = if kind == AttemptKind::Retry { guard.retry_share.get() } else { 1.0 };
        if share < 1.0 {
            (self.tell)(RunEvent::KeptWork { retry: attempts.made, share });
        }
        let (ballots, mut answer, used) = self.run_copies(draws, voters, kind, kind.of(attempts.blind), rng);
        *usage += used * share;
        if let Ok(first_is_right) = answer {
            if voters > 1 {
                let failed = voters - ballots.total();
                (self.tell)(RunEvent::Votes { right: ballots.right, tempted: ballots.tempted, failed, voters });
            }
            let pick = if voters == 1 { Pick::Plurality } else { guard.pick };
            let has_one_verdict = guard.same_verdict && kind != AttemptKind::Escalated && kind.of(attempts.blind);
            let judge = |right: bool, rng: &mut _| match has_one_verdict {
                true => *attempts.first_verdict.get_or_insert_with(|| checkpoint.judge(right, rng)),
                false => checkpoint.judge(right, rng),
            };
            let (picked, verdict) = self.pick(pick, ballots, checkpoint, judge, rng, usage);
            let right = picked.unwrap_or(first_is_right);
            if picked.is_some() && voters > 1 && pick != Pick::Majority {
                (self.tell)(RunEvent::Picked { pick, right });
            }
            if checkpoint.judges {
                (self.tell)(RunEvent::Judged { attempt: attempts.made, right, verdict });
            }
            if verdict == Verdict::Accepted {
                return ControlFlow::Break(Some(right));
            }
            answer = Ok(right);
        } else {
            (self.tell)(RunEvent::Unanswered { attempt: attempts.made });
        }

        if attempts.made == guard.retries + u32::from(guard.escalate.is_some()) {
            return ControlFlow::Break(self.fall_back(stage, answer, rng, usage));
        }
        attempts.made += 1;
        ControlFlow::Continue(())
    }

    /// Each link draws one number, which decides for every kind of attempt whether it is a blind spot.
    fn draw_blind_spots(&mut self, draws: &StageDraws, rng: &mut impl Rng) -> ByAttempt<bool> {
        let mut is_blind = ByAttempt::all(false);
        self.blind_draws.clear();
        for draw in draws.iter().flatten().flatten() {
            let random = rng.next_u64();
            self.blind_draws.push(random);
            let own = draw.coins.map(|coins| self.coins[coins].blind.comes_up(random));
            is_blind.first |= own.first;
            is_blind.retry |= own.retry;
            is_blind.escalated |= own.escalated;
        }
        is_blind
    }

    /// Runs the copies side by side. Gives their answers; that of the first which finished, or else why the first did
    /// not; and what they use.
    fn run_copies(
        &mut self,
        draws: &StageDraws,
        voters: u32,
        kind: AttemptKind,
        is_blind: bool,
        rng: &mut impl Rng,
    ) -> (Ballots, Answered, Usage) {
        let mut ballots = Ballots::default();
        let mut first: Option<Answered> = None;
        let mut all_used = Usage::NOTHING;
        for copy in 0..voters {
            let mut used = Usage::NOTHING;
            let answer = self.run_copy(draws, kind, copy == 0, rng, &mut used);
            all_used = all_used.beside(used);
            match answer {
                Ok(true) => ballots.right += 1,
                Ok(false) if is_blind || self.script.tempted.toss(rng) => ballots.tempted += 1,
                Ok(false) => ballots.astray += 1,
                Err(_) => {}
            }
            if first.is_none_or(|first| first.is_err() && answer.is_ok()) {
                first = Some(answer);
            }
        }
        (ballots, first.unwrap_or(Err(StopCause::Failure)), all_used)
    }

    /// A copy ends at its first failed link, but the other lanes of a fork run to their own end.
    fn run_copy(
        &mut self,
        draws: &StageDraws,
        kind: AttemptKind,
        is_told: bool,
        rng: &mut impl Rng,
        usage: &mut Usage,
    ) -> Answered {
        let mut all_right = true;
        for lanes in draws {
            let mut section = Usage::NOTHING;
            let mut failed = None;
            for lane in lanes {
                let mut used = Usage::NOTHING;
                for draw in lane {
                    match self.run_link(draw, kind, is_told, rng, &mut used) {
                        Ok(right) => all_right &= right,
                        Err(cause) => {
                            failed.get_or_insert(cause);
                            break;
                        }
                    }
                }
                section = section.beside(used);
            }
            *usage += section;
            if let Some(cause) = failed {
                return Err(cause);
            }
        }
        Ok(all_right)
    }

    fn run_link(
        &mut self,
        draw: &ShapedDraw,
        kind: AttemptKind,
        is_told: bool,
        rng: &mut impl Rng,
        usage: &mut Usage,
    ) -> Answered {
        let ShapedDraw { link, nth, .. } = *draw;
        let mut tell = |event| {
            if is_told {
                (self.tell)(event);
            }
        };
        let work = if kind == AttemptKind::Escalated { draw.escalated_work } else { draw.work };
        if let Some(repetition) = work.repetition {
            let taken = take_turns(repetition, draw.jitter, rng, usage);
            let answered = taken.turns - u32::from(taken.failed == Some(StopCause::Failure));
            self.turns += u64::from(draw.calls_model) * u64::from(answered);
            if taken.resent > 0 {
                tell(RunEvent::Resent { link, nth, times: taken.resent });
            }
            if let Some(cause) = taken.failed {
                tell(RunEvent::Failed { link, nth, cause, turn: taken.turns });
                return Err(cause);
            }
            if repetition.turns.most > 1 {
                tell(RunEvent::Turns { link, nth, turns: taken.turns });
            }
        } else {
            *usage += draw.jitter.vary(work.usage, rng);
            self.turns += u64::from(draw.calls_model);
        }
        let coins = self.coins[kind.of(draw.coins)];
        let blind = coins.blind.comes_up(self.blind_draws[draw.place]);
        let right = !blind && !coins.slip.toss(rng);
        tell(RunEvent::Link { link, nth, right, blind });
        Ok(right)
    }

    /// Picks an answer and has it judged. Gives whether it is right, unless none could be picked, and the verdict.
    fn pick<R: Rng>(
        &mut self,
        pick: Pick,
        ballots: Ballots,
        checkpoint: &Checkpoint,
        mut judge: impl FnMut(bool, &mut R) -> Verdict,
        rng: &mut R,
        usage: &mut Usage,
    ) -> (Option<bool>, Verdict) {
        if matches!(pick, Pick::Best | Pick::Filtered) {
            *usage += checkpoint.gate_usage.copies(ballots.total());
            let passed = ballots.passing(|right| judge(right, rng) == Verdict::Accepted);
            let finished = ballots.total();
            (self.tell)(RunEvent::Candidates { finished, passed: passed.total(), passed_right: passed.right });
            return match pick {
                _ if passed.total() == 0 => (None, Verdict::NonePassed),
                Pick::Best => (Some(rng.random_range(0..passed.total()) < passed.right), Verdict::Accepted),
                _ => (Some(passed.commonest_is_right(rng)), Verdict::Accepted),
            };
        }
        *usage += checkpoint.gate_usage;
        let right = match pick {
            Pick::Majority if ballots.right.max(ballots.tempted) < checkpoint.quorum => {
                return (None, Verdict::NoQuorum);
            }
            Pick::Majority => ballots.right > ballots.tempted,
            _ => ballots.commonest_is_right(rng),
        };
        (Some(right), judge(right, rng))
    }
}

struct TurnsTaken {
    /// How many were begun.
    turns: u32,
    resent: u32,
    failed: Option<StopCause>,
}

/// Draws how many turns are needed and which executions fail, and pays for each execution.
fn take_turns(repetition: &Repetition, jitter: Jitter, rng: &mut impl Rng, usage: &mut Usage) -> TurnsTaken {
    let count = repetition.turns;
    let deviation = if count.sigma > 0.0 { count.sigma * rng.sample::<f64, _>(StandardNormal) } else { 0.0 };
    let needed = (count.median * deviation.exp()).round().max(1.0) as u32;
    let fails = Coin::new(repetition.fails);
    let last_known = repetition.usage_by_turn.len() - 1;
    let mut taken = TurnsTaken { turns: 0, resent: 0, failed: (needed > count.most).then_some(StopCause::TurnLimit) };
    while taken.turns < needed.min(count.most) {
        let execution = repetition.usage_by_turn[last_known.min(taken.turns as usize)];
        taken.turns += 1;
        *usage += jitter.vary(execution, rng);
        let mut retries_left = repetition.fail_retries;
        while repetition.fails > 0.0 && fails.toss(rng) {
            if retries_left == 0 {
                return TurnsTaken { failed: Some(StopCause::Failure), ..taken };
            }
            retries_left -= 1;
            taken.resent += 1;
            *usage += jitter.vary(execution, rng);
        }
    }
    taken
}
