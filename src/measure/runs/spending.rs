//! What trials spent: dollars, tokens, seconds and turns. A value that a trial lacks is unknown, and not zero.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use crate::base::stats::estimated_quantile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Dollars,
    /// Input and output together.
    Tokens,
    /// All that was read, cached or not.
    InputTokens,
    OutputTokens,
    /// The part of the input that was read from a cache.
    CachedTokens,
    /// The part of the input that was written to a cache.
    CacheWriteTokens,
    Seconds,
    Turns,
}

impl Measure {
    pub const ALL: [Self; 8] = [
        Self::Dollars,
        Self::Tokens,
        Self::InputTokens,
        Self::OutputTokens,
        Self::CachedTokens,
        Self::CacheWriteTokens,
        Self::Seconds,
        Self::Turns,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::Dollars => "dollars",
            Self::Tokens => "tokens",
            Self::InputTokens => "input tokens",
            Self::OutputTokens => "output tokens",
            Self::CachedTokens => "cached tokens",
            Self::CacheWriteTokens => "cache writes",
            Self::Seconds => "seconds",
            Self::Turns => "turns",
        }
    }
}

/// One value for each measure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByMeasure<T>([T; Measure::ALL.len()]);

impl<T> ByMeasure<T> {
    pub fn from_fn(value: impl FnMut(Measure) -> T) -> Self {
        Self(Measure::ALL.map(value))
    }
}

impl<T> Index<Measure> for ByMeasure<T> {
    type Output = T;

    fn index(&self, measure: Measure) -> &T {
        &self.0[measure as usize]
    }
}

impl<T> IndexMut<Measure> for ByMeasure<T> {
    fn index_mut(&mut self, measure: Measure) -> &mut T {
        &mut self.0[measure as usize]
    }
}

/// What one trial spent, as far as it says.
pub type Spent = ByMeasure<Option<f64>>;

/// The sum of one measure, over the trials that have it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub sum: f64,
    pub count: u64,
}

impl Tally {
    pub fn add(&mut self, amount: f64) {
        self.sum += amount;
        self.count += 1;
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// What several trials spent.
pub type Spending = ByMeasure<Tally>;

/// What became of the trials that took one number of turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Endings {
    pub trials: u64,
    pub passed: u64,
    pub errored: u64,
}

/// The trials that say how many turns they took, by that number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TurnsTaken(BTreeMap<u32, Endings>);

impl TurnsTaken {
    pub fn add(&mut self, turns: u32, endings: Endings) {
        let own = self.0.entry(turns).or_default();
        own.trials += endings.trials;
        own.passed += endings.passed;
        own.errored += endings.errored;
    }

    pub fn trials(&self) -> u64 {
        self.0.values().map(|endings| endings.trials).sum()
    }

    /// The most turns that any trial took, and what became of those that took so many.
    pub fn longest(&self) -> Option<(u32, Endings)> {
        self.0.last_key_value().map(|(&turns, &endings)| (turns, endings))
    }

    /// The number of turns that this share of the trials stayed within.
    pub fn quantile(&self, share: f64) -> f64 {
        estimated_quantile(self.0.iter().map(|(&turns, endings)| (turns.into(), endings.trials)), share).unwrap_or(0.0)
    }

    /// The mean turns of the trials that no error cut short, or of all where there are no such trials.
    pub fn mean_unless_errored(&self) -> f64 {
        let mean = |weight: fn(&Endings) -> u64| {
            let sum = self.0.iter().map(|(&turns, endings)| f64::from(turns) * weight(endings) as f64).sum();
            Tally { sum, count: self.0.values().map(weight).sum() }.mean()
        };
        mean(|endings| endings.trials - endings.errored).or(mean(|endings| endings.trials)).unwrap_or(0.0)
    }

    /// The share of trials that passed, and took no more turns than this.
    pub fn success_within(&self, limit: u32) -> f64 {
        let passed: u64 = self.0.range(..=limit).map(|(_, endings)| endings.passed).sum();
        passed as f64 / self.trials().max(1) as f64
    }

    /// Each number of turns that some trial took, from the fewest.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.keys().copied()
    }
}
