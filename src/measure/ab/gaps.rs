//! How far B's pass rate is from A's on each task, kept as exact fractions so that ties are ties.

use std::collections::BTreeMap;

use crate::measure::runs::TaskCount;

pub fn greatest_common_divisor(mut one: u128, mut other: u128) -> u128 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}

/// The size of a gap, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub numerator: u128,
    pub denominator: u128,
}

impl Size {
    pub fn get(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

/// The tasks whose gap has one size.
#[derive(Clone, Copy, Debug, Default)]
pub struct WinsAndLosses {
    pub wins: u64,
    pub losses: u64,
}

impl WinsAndLosses {
    pub fn tasks(self) -> u64 {
        self.wins + self.losses
    }

    pub fn lead(self) -> f64 {
        self.wins as f64 - self.losses as f64
    }
}

/// Tasks with gaps of one size are alike, so the work on them does not grow with their number.
#[derive(Clone, Debug, Default)]
pub struct Gaps {
    /// Ties included.
    pub tasks: u64,
    pub by_size: BTreeMap<Size, WinsAndLosses>,
}

impl Gaps {
    /// Counts a task, and returns its gap.
    pub fn add(&mut self, a: TaskCount, b: TaskCount) -> f64 {
        self.tasks += 1;
        let of_a = u128::from(a.passed) * u128::from(b.trials);
        let of_b = u128::from(b.passed) * u128::from(a.trials);
        if of_a == of_b {
            return 0.0;
        }
        let numerator = of_a.abs_diff(of_b);
        let denominator = u128::from(a.trials) * u128::from(b.trials);
        let common = greatest_common_divisor(numerator, denominator);
        let size = Size { numerator: numerator / common, denominator: denominator / common };
        let tally = self.by_size.entry(size).or_default();
        if of_b > of_a {
            tally.wins += 1;
            size.get()
        } else {
            tally.losses += 1;
            -size.get()
        }
    }

    /// Adds up something of each size of gap and its tasks.
    pub fn sum_of(&self, term: impl Fn(f64, WinsAndLosses) -> f64) -> f64 {
        self.by_size.iter().map(|(size, tally)| term(size.get(), *tally)).sum()
    }

    /// The sum of all gaps. Gaps that cancel give exactly 0.
    pub fn total(&self) -> f64 {
        let total = self.sum_of(|size, tally| size * tally.lead());
        if total.abs() < 1e-9 { 0.0 } else { total }
    }

    pub fn total_of_sizes(&self) -> f64 {
        self.sum_of(|size, tally| size * tally.tasks() as f64)
    }

    pub fn total_of_squares(&self) -> f64 {
        self.sum_of(|size, tally| size * size * tally.tasks() as f64)
    }

    pub fn mean(&self) -> f64 {
        self.total() / self.tasks as f64
    }
}
