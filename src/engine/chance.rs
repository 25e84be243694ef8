//! The exact solver's arithmetic. It only adds and multiplies, so tiny chances keep their digits.

use super::usage::Usage;

/// The floor for something that can happen, so that underflow never makes it impossible.
pub const TINY: f64 = 1e-300;

/// The chance of two independent events.
#[inline]
pub fn both(a: f64, b: f64) -> f64 {
    let product = a * b;
    if product < TINY && a > 0.0 && b > 0.0 { TINY } else { product }
}

/// Something that can be followed by another of its kind.
pub trait InSeries: Copy {
    const NOTHING: Self;

    fn then(self, next: Self) -> Self;

    /// Both at once, as the lanes of a fork are. That differs from one after the other only in what is used.
    fn beside(self, lane: Self) -> Self {
        self.then(lane)
    }

    /// This many in a row.
    #[inline(always)]
    fn times(self, count: u32) -> Self {
        let Some(highest_bit) = count.checked_ilog2() else { return Self::NOTHING };
        let mut product = self;
        for bit in (0..highest_bit).rev() {
            product = product.then(product);
            if count >> bit & 1 == 1 {
                product = product.then(self);
            }
        }
        product
    }
}

/// A probability with its complement. In a series, every one must come out `yes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    pub yes: f64,
    pub no: f64,
}

impl Chance {
    pub fn of(yes: f64) -> Self {
        Self { yes, no: 1.0 - yes }
    }

    pub fn opposite(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

impl InSeries for Chance {
    const NOTHING: Self = Self { yes: 1.0, no: 0.0 };

    #[inline]
    fn then(self, next: Self) -> Self {
        Self { yes: both(self.yes, next.yes), no: self.no + self.yes * next.no }
    }
}

/// The chances of giving no answer at all, by their cause.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LoudStops {
    /// A timeout, a tool's error or a refusal.
    pub failure: f64,
    /// A loop that needs more turns than it may take.
    pub turn_limit: f64,
}

impl LoudStops {
    pub const NONE: Self = Self { failure: 0.0, turn_limit: 0.0 };

    pub fn total(self) -> f64 {
        self.failure + self.turn_limit
    }

    /// Adds those of another case, which has this probability.
    pub fn plus(self, weight: f64, other: Self) -> Self {
        Self { failure: self.failure + weight * other.failure, turn_limit: self.turn_limit + weight * other.turn_limit }
    }
}

/// How a stretch of a run ends, and what it uses on average.
#[derive(Clone, Copy, Debug, Default)]
pub struct StretchResult {
    pub right: f64,
    pub wrong: f64,
    pub stopped: f64,
    /// The part of `stopped` that no check decided.
    pub loud: LoudStops,
    pub usage: Usage,
}

impl StretchResult {
    /// A stretch that nothing judges, and that cannot fail.
    pub fn unjudged(right: Chance, usage: Usage) -> Self {
        Self { right: right.yes, wrong: right.no, usage, ..Self::NOTHING }
    }

    pub fn finished(&self) -> f64 {
        self.right + self.wrong
    }

    /// Adds another case, which has this probability.
    pub fn add(&mut self, weight: f64, other: &Self) {
        self.right += both(weight, other.right);
        self.wrong += both(weight, other.wrong);
        self.stopped += both(weight, other.stopped);
        self.loud = self.loud.plus(weight, other.loud);
        self.usage += other.usage * weight;
    }
}

impl InSeries for StretchResult {
    const NOTHING: Self = Self { right: 1.0, wrong: 0.0, stopped: 0.0, loud: LoudStops::NONE, usage: Usage::NOTHING };

    #[inline]
    fn then(self, next: Self) -> Self {
        Self {
            right: both(self.right, next.right),
            wrong: both(self.wrong, next.finished()) + self.right * next.wrong,
            stopped: self.stopped + self.finished() * next.stopped,
            loud: self.loud.plus(self.finished(), next.loud),
            usage: self.usage + next.usage * self.finished(),
        }
    }

    /// Each lane runs to its own end. Where both stop, the first one's cause counts.
    fn beside(self, lane: Self) -> Self {
        Self { usage: self.usage.beside(lane.usage), ..self.then(lane) }
    }
}

/// Tries that each fail with one probability, made until one does not or none is left.
#[derive(Clone, Copy)]
pub struct Tries {
    /// How many are made, on average.
    pub made: f64,
    /// The chance that all fail.
    pub all_fail: f64,
}

impl Tries {
    #[inline]
    pub fn new(failure: f64, allowed: u32) -> Self {
        Self { made: 1.0, all_fail: failure }.times(allowed)
    }
}

impl InSeries for Tries {
    const NOTHING: Self = Self { made: 0.0, all_fail: 1.0 };

    fn then(self, next: Self) -> Self {
        Self { made: self.made + self.all_fail * next.made, all_fail: both(self.all_fail, next.all_fail) }
    }
}

/// The chance that at least `needed` of `trials` come out `yes`.
#[inline]
pub fn at_least(needed: u32, trials: u32, chance: Chance) -> f64 {
    if needed > trials {
        return 0.0;
    }
    // Horner's rule, from all `yes` down to `needed` of them.
    let (mut sum, mut ways, mut misses) = (1.0, 1.0, 1.0);
    for hits in (needed..trials).rev() {
        ways *= f64::from(hits + 1) / f64::from(trials - hits);
        misses *= chance.no;
        sum = sum * chance.yes + ways * misses;
    }
    let tail = (0..needed).fold(sum, |product, _| product * chance.yes);
    if chance.yes > 0.0 && sum > 0.0 { tail.clamp(TINY, 1.0) } else { tail }
}

/// The chance of each number of `yes` among `trials`, from none to all.
pub fn binomial(trials: u32, chance: Chance) -> Vec<f64> {
    let mut chances = Vec::with_capacity(trials as usize + 1);
    let mut term = 1.0;
    for hits in 0..=trials {
        chances.push(term);
        term *= chance.yes * f64::from(trials - hits) / f64::from(hits + 1);
    }
    let mut misses = 1.0;
    for term in chances.iter_mut().rev() {
        *term *= misses;
        misses *= chance.no;
    }
    chances
}
