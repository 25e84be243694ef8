//! One stage, exactly: the first attempt, the retries, the escalation and the fallback.

use super::attempt::{Answers, Attempt, Voters};
use super::chance::{Chance, InSeries, LoudStops, StretchResult, Tries, both};
use super::risk::{ByAttempt, StageRisk};
use super::tree::Stage;
use super::usage::Usage;
use super::verdict::PassChances;
use crate::scenario::{Fallback, Safeguards, Scenario};

/// What a checkpoint does, as far as that is the same for every stage under it.
pub struct CheckpointSolver<'a> {
    guard: &'a Safeguards,
    voting: Voters,
    passes: PassChances,
    gate: Usage,
    /// What all copies read of one rejection.
    feedback: Usage,
    /// The attempts at a stage that cannot fail, where every one is blind. No difficulty changes them.
    /// `None` for a checkpoint that cannot reject, which is seldom solved.
    all_blind: Option<AttemptSums>,
}

/// What the attempts at a stage come to, summed over the ways in which it can be blind.
#[derive(Default)]
struct AttemptSums {
    accepted: Answers,
    /// How the last attempt ended, where all were rejected.
    last_rejected: Answers,
    last_unanswered: f64,
    /// The mean numbers of attempts before any escalation, of rejections that retries read, and of escalations.
    attempts: f64,
    feedback_read: f64,
    escalations: f64,
}

impl AttemptSums {
    /// Adds those of another case, which has this probability.
    #[inline(always)]
    fn add(&mut self, weight: f64, other: &Self) {
        self.accepted.add(weight, other.accepted);
        self.last_rejected.add(weight, other.last_rejected);
        self.last_unanswered += both(weight, other.last_unanswered);
        self.attempts += weight * other.attempts;
        self.feedback_read += weight * other.feedback_read;
        self.escalations += both(weight, other.escalations);
    }
}

impl<'a> CheckpointSolver<'a> {
    #[inline]
    pub fn new(guard: &'a Safeguards, scenario: &Scenario) -> Self {
        let feedback_tokens = f64::from(guard.retry_tokens) * f64::from(guard.voters);
        let mut judge = Self {
            guard,
            voting: Voters::new(guard, scenario.task.wrong_agreement.get()),
            passes: PassChances::of_checkpoint(guard),
            gate: Usage::of_gate(&guard.gate, &scenario.prices),
            feedback: Usage::of_reading(feedback_tokens, &scenario.prices),
            all_blind: None,
        };
        if guard.can_reject() {
            judge.all_blind = Some(judge.sum_blind_attempts(&judge.voting, ByAttempt::all(None)));
        }
        judge
    }

    /// `escalated_copy` is what one copy uses on the model that the guard escalates to, if it does.
    #[inline]
    pub fn solve(&self, stage: &Stage, risk: &impl StageRisk, escalated_copy: Option<Usage>) -> StretchResult {
        let mut voting = self.voting;
        if stage.can_fail() {
            voting = voting.finishing(Chance { yes: stage.copy.right, no: stage.copy.stopped });
        }
        let sums = self.sum_attempts(stage, &voting, risk);

        let gate = Usage { seconds: self.gate.seconds * voting.any_finishes(), ..self.gate * voting.answers_judged() };
        let copies = stage.copy.usage.copies(self.guard.voters);
        let retry_share = self.guard.retry_share.get();
        let mut usage = if retry_share == 1.0 {
            (copies + gate) * sums.attempts
        } else {
            let retries = (sums.attempts - 1.0).max(0.0);
            copies * (1.0 + retry_share * retries) + gate * sums.attempts
        };
        if sums.feedback_read > 0.0 {
            usage += self.feedback * sums.feedback_read;
        }
        if let Some(copy) = escalated_copy {
            usage += (Usage { model_escalations: 1.0, ..copy } + self.gate * stage.copy.right) * sums.escalations;
        }
        self.fall_back(stage, &sums, usage)
    }

    #[inline(always)]
    fn sum_attempts(&self, stage: &Stage, voting: &Voters, risk: &impl StageRisk) -> AttemptSums {
        let guard = self.guard;
        let copy = risk.copy();
        let first = voting.clear_attempt(copy.first, self.passes);
        let retries_differ = guard.retries > 0 && guard.retry_factor != 1.0;
        let retry = if retries_differ { voting.clear_attempt(copy.retry, self.passes) } else { first };
        let escalated = guard.escalate.map(|_| voting.lone().clear_attempt(copy.escalated, self.passes));

        let mut sums = AttemptSums::default();
        let (none_blind, all_blind) = risk.none_and_all_blind();
        self.add_attempts(&mut sums, none_blind, &first, &retry, escalated.as_ref());
        match &self.all_blind {
            Some(known) if !stage.can_fail() => sums.add(all_blind, known),
            _ => sums.add(all_blind, &self.sum_blind_attempts(voting, ByAttempt::all(None))),
        }
        for (is_blind, chance) in risk.partly_blind() {
            let clear = ByAttempt {
                first: (!is_blind.first).then_some(&first),
                retry: (!is_blind.retry).then_some(&retry),
                escalated: escalated.as_ref().filter(|_| !is_blind.escalated),
            };
            sums.add(chance, &self.sum_blind_attempts(voting, clear));
        }
        sums
    }

    /// The attempts of one case. `clear` holds each kind of attempt that is not blind in it.
    fn sum_blind_attempts(&self, voting: &Voters, clear: ByAttempt<Option<&Attempt>>) -> AttemptSums {
        let passes = self.passes.wrong;
        let blind_escalation = self.guard.escalate.map(|_| voting.lone().blind_attempt(passes));
        let escalated = clear.escalated.or(blind_escalation.as_ref());
        // With `same_verdict`, the wrong answer always passes, or it never does.
        let verdicts: &[(f64, Chance)] = if self.guard.same_verdict {
            &[(passes.yes, Chance::NOTHING), (passes.no, Chance::NOTHING.opposite())]
        } else {
            &[(1.0, passes)]
        };
        let mut sums = AttemptSums::default();
        for &(weight, verdict) in verdicts {
            let blind = voting.blind_attempt(verdict);
            self.add_attempts(
                &mut sums,
                weight,
                clear.first.unwrap_or(&blind),
                clear.retry.unwrap_or(&blind),
                escalated,
            );
        }
        sums
    }

    /// Adds one case, which has this probability, and in which the attempts are independent.
    #[inline(always)]
    fn add_attempts(
        &self,
        sums: &mut AttemptSums,
        weight: f64,
        first: &Attempt,
        retry: &Attempt,
        escalated: Option<&Attempt>,
    ) {
        sums.accepted.add(weight, first.accepted);
        sums.attempts += weight;
        if first.is_rejected() == 0.0 {
            return;
        }
        // The latest attempt so far, and the chance that it is made.
        let mut last = first;
        let mut is_made = weight;
        if self.guard.retries > 0 {
            let is_retried = both(weight, first.is_rejected());
            let before_last = Tries::new(retry.is_rejected(), self.guard.retries - 1);
            let retries = both(is_retried, before_last.made + before_last.all_fail);
            sums.accepted.add(retries, retry.accepted);
            sums.attempts += retries;
            if self.guard.retry_tokens > 0 {
                sums.feedback_read += is_retried * rejections_read(retry.is_rejected(), self.guard.retries);
            }
            last = retry;
            is_made = both(is_retried, before_last.all_fail);
        }
        if let Some(escalated) = escalated {
            is_made = both(is_made, last.is_rejected());
            last = escalated;
            sums.accepted.add(is_made, escalated.accepted);
            sums.escalations += is_made;
        }
        sums.last_rejected.add(is_made, last.rejected);
        sums.last_unanswered += both(is_made, last.unanswered);
    }

    #[inline(always)]
    fn fall_back(&self, stage: &Stage, sums: &AttemptSums, mut usage: Usage) -> StretchResult {
        let mut answers = sums.accepted;
        let given_up = sums.last_rejected.total() + sums.last_unanswered;
        let (stopped, unanswered) = match self.guard.fallback {
            Fallback::Stop => (given_up, sums.last_unanswered),
            Fallback::Continue => {
                answers.add(1.0, sums.last_rejected);
                (sums.last_unanswered, sums.last_unanswered)
            }
            Fallback::Human => {
                let human = Chance::of(self.guard.human_accuracy.get()).times(stage.steps);
                answers.add(given_up, Answers { right: human.yes, wrong: human.no });
                usage += Usage::of_human(self.guard, stage.steps) * given_up;
                (0.0, 0.0)
            }
        };
        // Where no copy finished, the cause is that of the first copy.
        let mut loud = LoudStops::NONE;
        if unanswered > 0.0 {
            loud = loud.plus(unanswered / stage.copy.stopped, stage.copy.loud);
        }
        StretchResult { right: answers.right, wrong: answers.wrong, stopped, loud, usage }
    }
}

/// Once there is a first retry, how many rejections all retries read between them. The j-th retry reads j.
fn rejections_read(is_rejected: f64, retries: u32) -> f64 {
    (1..=retries).rev().fold(0.0, |later, nth| f64::from(nth) + is_rejected * later)
}
