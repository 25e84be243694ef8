//! How the links of a stage can be wrong, under the β-factor model: by a blind spot, or by a slip of one copy.

use super::chance::{Chance, InSeries, both};

/// One value for each kind of attempt at a stage.
#[derive(Clone, Copy, Debug)]
pub struct ByAttempt<T> {
    pub first: T,
    pub retry: T,
    pub escalated: T,
}

impl<T: Copy> ByAttempt<T> {
    pub const fn all(value: T) -> Self {
        Self { first: value, retry: value, escalated: value }
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> ByAttempt<U> {
        ByAttempt { first: change(self.first), retry: change(self.retry), escalated: change(self.escalated) }
    }
}

pub trait StageRisk: InSeries {
    /// The chances that no attempt is blind, and that all are.
    fn none_and_all_blind(&self) -> (f64, f64);

    /// Each way in which some attempts are blind and others are not, with its chance.
    fn partly_blind(&self) -> impl Iterator<Item = (ByAttempt<bool>, f64)>;

    /// In an attempt that is not blind, the chance that one copy gets every link right.
    fn copy(&self) -> ByAttempt<Chance>;
}

/// The risk where every attempt is like the first.
#[derive(Clone, Copy, Debug)]
pub struct Risk {
    /// That no link is a blind spot.
    clear: Chance,
    copy: Chance,
}

impl Risk {
    #[inline]
    pub fn of_link(right: Chance, sticky: f64) -> Self {
        let clear = Chance { yes: 1.0 - sticky + sticky * right.yes, no: sticky * right.no };
        let copy = Chance { yes: right.yes / clear.yes, no: (1.0 - sticky) * right.no / clear.yes };
        Self { clear, copy: if clear.yes > 0.0 { copy } else { Chance::NOTHING } }
    }

    /// That one copy gets every link right.
    pub fn right(&self) -> Chance {
        self.clear.then(self.copy)
    }
}

impl InSeries for Risk {
    const NOTHING: Self = Self { clear: Chance::NOTHING, copy: Chance::NOTHING };

    #[inline]
    fn then(self, next: Self) -> Self {
        Self { clear: self.clear.then(next.clear), copy: self.copy.then(next.copy) }
    }
}

impl StageRisk for Risk {
    #[inline]
    fn none_and_all_blind(&self) -> (f64, f64) {
        (self.clear.yes, self.clear.no)
    }

    #[inline]
    fn partly_blind(&self) -> impl Iterator<Item = (ByAttempt<bool>, f64)> {
        std::iter::empty()
    }

    #[inline]
    fn copy(&self) -> ByAttempt<Chance> {
        ByAttempt::all(self.copy)
    }
}

/// The bits that say which kinds of attempt are blind.
const FIRST: usize = 1;
const RETRY: usize = 2;
const ESCALATED: usize = 4;
const ALL: usize = FIRST | RETRY | ESCALATED;

/// The risk where retries have feedback, or an escalation runs on another model.
///
/// A link's blind spots are nested: a better attempt has some of those of a worse one, and no others. Across a stage
/// they need not be, since one link may be better on the other model and the next worse.
#[derive(Clone, Copy, Debug)]
pub struct NestedRisk {
    /// The chance that exactly these kinds of attempt are blind, for each set of bits.
    blind: [f64; 8],
    copy: ByAttempt<Chance>,
}

impl NestedRisk {
    pub fn of_link(right: ByAttempt<Chance>, sticky: f64) -> Self {
        let risks = right.map(|right| Risk::of_link(right, sticky));
        let mut best_first =
            [(risks.first.clear, FIRST), (risks.retry.clear, RETRY), (risks.escalated.clear, ESCALATED)];
        for place in [0, 1, 0] {
            if best_first[place].0.no > best_first[place + 1].0.no {
                best_first.swap(place, place + 1);
            }
        }
        // The link draws one number. Below the best attempt's threshold all are blind, and each threshold clears one.
        let mut blind = [0.0; 8];
        let mut still_blind = ALL;
        let mut threshold = 0.0;
        for (clear, attempt) in best_first {
            blind[still_blind] = clear.no - threshold;
            threshold = clear.no;
            still_blind &= !attempt;
        }
        blind[0] = best_first[2].0.yes;
        Self { blind, copy: risks.map(|risk| risk.copy) }
    }
}

impl InSeries for NestedRisk {
    const NOTHING: Self =
        Self { blind: [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], copy: ByAttempt::all(Chance::NOTHING) };

    fn then(self, next: Self) -> Self {
        let mut blind = [0.0; 8];
        for (own_bits, own) in self.blind.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0) {
            for (next_bits, next) in next.blind.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0) {
                blind[own_bits | next_bits] += both(own, next);
            }
        }
        let copy = ByAttempt {
            first: self.copy.first.then(next.copy.first),
            retry: self.copy.retry.then(next.copy.retry),
            escalated: self.copy.escalated.then(next.copy.escalated),
        };
        Self { blind, copy }
    }
}

impl StageRisk for NestedRisk {
    fn none_and_all_blind(&self) -> (f64, f64) {
        (self.blind[0], self.blind[ALL])
    }

    fn partly_blind(&self) -> impl Iterator<Item = (ByAttempt<bool>, f64)> {
        let kinds = ByAttempt { first: FIRST, retry: RETRY, escalated: ESCALATED };
        let possible = (1..ALL).filter(|&bits| self.blind[bits] > 0.0);
        possible.map(move |bits| (kinds.map(|kind| bits & kind != 0), self.blind[bits]))
    }

    fn copy(&self) -> ByAttempt<Chance> {
        self.copy
    }
}
