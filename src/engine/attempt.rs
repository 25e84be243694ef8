//! One attempt at a stage, exactly: its copies run, one answer is picked, and that answer is judged.

use super::chance::{Chance, InSeries, at_least, binomial, both};
use super::verdict::PassChances;
use crate::scenario::{Fallback, Pick, Safeguards};

/// The chances of a right answer and of a wrong one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    pub right: f64,
    pub wrong: f64,
}

impl Answers {
    const NONE: Self = Self { right: 0.0, wrong: 0.0 };

    pub fn total(self) -> f64 {
        self.right + self.wrong
    }

    /// Adds those of another case, which has this probability.
    #[inline]
    pub fn add(&mut self, weight: f64, other: Self) {
        self.right += both(weight, other.right);
        self.wrong += both(weight, other.wrong);
    }

    /// The same proportions, adding up to `total`.
    fn scaled_to(self, total: f64) -> Self {
        if self.total() == 0.0 {
            return Self::NONE;
        }
        Self { right: both(self.right / self.total(), total), wrong: both(self.wrong / self.total(), total) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub accepted: Answers,
    pub rejected: Answers,
    /// That no copy finishes. Such an attempt is rejected too.
    pub unanswered: f64,
}

impl Attempt {
    #[inline]
    pub fn is_rejected(&self) -> f64 {
        self.rejected.total() + self.unanswered
    }
}

/// The copies of a stage, and the rule that picks among their answers.
#[derive(Clone, Copy)]
pub struct Voters {
    voters: u32,
    quorum: u32,
    pick: Pick,
    /// The chance that a wrong copy gives the one tempting answer.
    tempting: f64,
    /// Whether it matters if a split vote's answer is right, because the run may go on with it.
    keeps_split_answer: bool,
    /// That one copy finishes, and that any does.
    finishes: Chance,
    any_finishes: Chance,
}

impl Voters {
    #[inline]
    pub fn new(guard: &Safeguards, tempting: f64) -> Self {
        Self {
            voters: guard.voters,
            quorum: guard.quorum(),
            // With one voter, every way of picking gives its answer.
            pick: if guard.voters == 1 { Pick::Majority } else { guard.pick },
            tempting,
            keeps_split_answer: guard.fallback == Fallback::Continue,
            finishes: Chance::NOTHING,
            any_finishes: Chance::NOTHING,
        }
    }

    /// One copy by itself, as in an escalation.
    pub fn lone(self) -> Self {
        Self { voters: 1, quorum: 1, pick: Pick::Majority, any_finishes: self.finishes, ..self }
    }

    /// The same copies, on a stage that each finishes with this chance.
    pub fn finishing(self, finishes: Chance) -> Self {
        Self { finishes, any_finishes: finishes.opposite().times(self.voters).opposite(), ..self }
    }

    pub fn any_finishes(&self) -> f64 {
        self.any_finishes.yes
    }

    /// How many answers the gate is paid for, on average.
    pub fn answers_judged(&self) -> f64 {
        if matches!(self.pick, Pick::Best | Pick::Filtered) {
            f64::from(self.voters) * self.finishes.yes
        } else {
            self.any_finishes.yes
        }
    }

    /// An attempt with no blind spot, in which a copy that finishes is right with chance `copy`.
    #[inline(always)]
    pub fn clear_attempt(&self, copy: Chance, passes: PassChances) -> Attempt {
        let one = Answers { right: both(self.finishes.yes, copy.yes), wrong: self.finishes.yes * copy.no };
        match self.pick {
            _ if self.voters == 1 => self.judged(one, Answers::NONE, passes),
            Pick::Majority => {
                let (agreed, split) = self.majority(one);
                self.judged(agreed, split, passes)
            }
            Pick::Plurality => self.judged(self.commonest(one, self.finishes.no), Answers::NONE, passes),
            Pick::Best | Pick::Filtered => self.each_judged(one, passes),
        }
    }

    /// An attempt in which every copy that finishes gives the same wrong answer, which `passes` with this chance.
    #[inline]
    pub fn blind_attempt(&self, passes: Chance) -> Attempt {
        let any = self.any_finishes.yes;
        let (accepted, rejected) = match self.pick {
            Pick::Majority if self.voters > 1 && self.finishes.no > 0.0 => {
                let agreed = at_least(self.quorum, self.voters, self.finishes);
                (agreed * passes.yes, agreed * passes.no + (any - agreed).max(0.0))
            }
            Pick::Majority | Pick::Plurality => (any * passes.yes, any * passes.no),
            Pick::Best | Pick::Filtered => {
                let none_passes = self.finishes.then(passes).opposite().times(self.voters);
                (none_passes.no, (none_passes.yes - self.any_finishes.no).max(0.0))
            }
        };
        Attempt {
            accepted: Answers { right: 0.0, wrong: accepted },
            rejected: Answers { right: 0.0, wrong: rejected },
            unanswered: self.any_finishes.no,
        }
    }

    /// The `picked` answer is judged, and a `split` vote is rejected.
    #[inline]
    fn judged(&self, picked: Answers, split: Answers, passes: PassChances) -> Attempt {
        Attempt {
            accepted: Answers {
                right: both(picked.right, passes.right.yes),
                wrong: both(picked.wrong, passes.wrong.yes),
            },
            rejected: Answers {
                right: picked.right * passes.right.no + split.right,
                wrong: picked.wrong * passes.wrong.no + split.wrong,
            },
            unanswered: self.any_finishes.no,
        }
    }

    /// The answer that has the quorum; and where none has, that of the first copy that finished.
    #[inline]
    fn majority(&self, one: Answers) -> (Answers, Answers) {
        let Self { voters, quorum, .. } = *self;
        let fails = self.finishes.no;
        let is_right = Chance { yes: one.right, no: one.wrong + fails };
        let is_tempted =
            Chance { yes: one.wrong * self.tempting, no: one.right + one.wrong * (1.0 - self.tempting) + fails };
        let agreed = Answers { right: at_least(quorum, voters, is_right), wrong: at_least(quorum, voters, is_tempted) };
        let right_falls_short = at_least(voters - quorum + 1, voters, is_right.opposite());
        let split = (right_falls_short - agreed.wrong - self.any_finishes.no).max(0.0);

        if !self.keeps_split_answer {
            return (agreed, Answers { right: 0.0, wrong: split });
        }

        let mut first_is_right = 0.0;
        let mut earlier_all_failed = 1.0;
        for later in (0..voters).rev() {
            if earlier_all_failed == 0.0 {
                break;
            }
            let later_fall_short = at_least((later + 2).saturating_sub(quorum), later, is_right.opposite());
            first_is_right += earlier_all_failed * one.right * (later_fall_short - at_least(quorum, later, is_tempted));
            earlier_all_failed *= fails;
        }
        let first_is_right = first_is_right.clamp(0.0, split);
        (agreed, Answers { right: first_is_right, wrong: split - first_is_right })
    }

    /// Every copy that finishes is judged, and the answer is picked among those that pass.
    fn each_judged(&self, one: Answers, passes: PassChances) -> Attempt {
        let own_verdict = self.lone().judged(one, Answers::NONE, passes);
        let is_out = Chance { yes: own_verdict.is_rejected(), no: own_verdict.accepted.total() };
        let all_are_out = is_out.times(self.voters);
        let accepted = if self.pick == Pick::Best {
            own_verdict.accepted.scaled_to(all_are_out.no)
        } else {
            self.commonest(own_verdict.accepted, is_out.yes)
        };
        let rejected = own_verdict.rejected.scaled_to((all_are_out.yes - self.any_finishes.no).max(0.0));
        Attempt { accepted, rejected, unanswered: self.any_finishes.no }
    }

    /// The commonest answer, with ties drawn evenly. A copy votes as `one` says, or is `absent`.
    ///
    /// Only the right answer and the tempting one can get more than one vote. Given how many votes those two share,
    /// the right one's chance of leading follows from that for two votes fewer, so the whole sum is linear in the voters.
    fn commonest(&self, one: Answers, absent: f64) -> Answers {
        let tempted = one.wrong * self.tempting;
        let astray = one.wrong * (1.0 - self.tempting);
        let contends = Chance { yes: one.right + tempted, no: astray + absent };
        let by_contenders = binomial(self.voters, contends);
        let mut picked = Answers { right: 0.0, wrong: (by_contenders[0] - absent.powi(self.voters as i32)).max(0.0) };
        if contends.yes == 0.0 {
            return picked;
        }
        let right = one.right / contends.yes;
        let wrong = tempted / contends.yes;

        // With no answer above one vote, the answers of the copies that went astray are in the draw too.
        let is_astray =
            if astray > 0.0 { Chance { yes: astray / contends.no, no: absent / contends.no } } else { Chance::of(0.0) };
        let draw_among = |contenders: u32| {
            let mut draw = Chance { yes: 0.0, no: 0.0 };
            for (others, chance) in (contenders - 1..).zip(binomial(self.voters - contenders, is_astray)) {
                draw.yes += chance / f64::from(others + 1);
                draw.no += chance * f64::from(others) / f64::from(others + 1);
            }
            draw
        };
        let alone = draw_among(1);
        picked.add(by_contenders[1], Answers { right: right * alone.yes, wrong: wrong + right * alone.no });
        let level = draw_among(2);
        let one_each = 2.0 * right * wrong;
        let of_two =
            Answers { right: right * right + one_each * level.yes, wrong: wrong * wrong + one_each * level.no };
        picked.add(by_contenders[2], of_two);

        // An even number of votes, with its tie drawn, leads as often as the odd number below it.
        let mut leads = Answers { right, wrong };
        let mut one_apart = right * wrong;
        for (pairs, chances) in (1..).map(f64::from).zip(by_contenders[3..].chunks(2)) {
            let shift = (right - wrong) * one_apart;
            leads = Answers { right: (leads.right + shift).max(0.0), wrong: (leads.wrong - shift).max(0.0) };
            one_apart *= right * wrong * 2.0 * (2.0 * pairs + 1.0) / (pairs + 1.0);
            picked.add(chances.iter().sum(), leads);
        }
        picked
    }
}
