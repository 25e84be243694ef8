//! Finding where a function crosses zero.

/// Two points with a crossing between them, narrowed by false position, with a bisection whenever that is slow.
///
/// The caller works out the function at each [`Bracket::trial`], so that it may pause or round in between.
#[derive(Clone, Copy, Debug)]
pub struct Bracket {
    /// A point where the function is below 0, and its value there.
    below: (f64, f64),
    /// A point where it is not, and its value there.
    above: (f64, f64),
    bisects_next: bool,
}

impl Bracket {
    pub fn new(below: (f64, f64), above: (f64, f64)) -> Self {
        Self { below, above, bisects_next: true }
    }

    /// For a condition that is false at one point and true at another. Every trial is then a bisection.
    pub fn of_condition(false_at: f64, true_at: f64) -> Self {
        Self::new((false_at, -1.0), (true_at, 1.0))
    }

    /// The point to try next.
    pub fn trial(&self) -> f64 {
        let ((from, below), (to, above)) = (self.below, self.above);
        let share = below / (below - above);
        from + (to - from) * if self.bisects_next || !(share > 0.0 && share < 1.0) { 0.5 } else { share }
    }

    pub fn narrow(&mut self, at: f64, value: f64) {
        let width = self.width();
        if value < 0.0 {
            self.below = (at, value);
        } else {
            self.above = (at, value);
        }
        self.bisects_next = !self.bisects_next && self.width() > width / 2.0;
    }

    pub fn narrow_condition(&mut self, at: f64, holds: bool) {
        self.narrow(at, if holds { 1.0 } else { -1.0 });
    }

    pub fn width(&self) -> f64 {
        (self.above.0 - self.below.0).abs()
    }

    /// The end at which the function is not below 0, or the condition holds.
    pub fn root(&self) -> f64 {
        self.above.0
    }
}

/// Where a rising function is 0, or the nearer end of the range.
pub fn find_root([low, high]: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
    const TOLERANCE: f64 = 1e-11;
    let value_at =
        |at: f64| Some(function(at)).filter(|value| value.is_nan() || value.abs() > TOLERANCE).unwrap_or(0.0);
    let at_low = value_at(low);
    if at_low >= 0.0 {
        return low;
    }
    let mut bracket = Bracket::new((low, at_low), (high, value_at(high)));
    while bracket.above.1 > 0.0 && bracket.width() > TOLERANCE {
        let trial = bracket.trial();
        bracket.narrow(trial, value_at(trial));
    }
    bracket.root()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_found_or_else_the_nearer_end() {
        assert!((find_root([0.0, 2.0], |x| x * x - 2.0) - 2_f64.sqrt()).abs() < 1e-10);
        assert_eq!(find_root([2.0, 3.0], |x| x - 1.0), 2.0);
        assert_eq!(find_root([2.0, 3.0], |x| x - 4.0), 3.0);
    }

    #[test]
    fn a_condition_is_bisected_in_either_direction() {
        let mut bracket = Bracket::of_condition(1.0, 0.0);
        for _ in 0..3 {
            bracket.narrow_condition(bracket.trial(), bracket.trial() < 0.3);
        }
        assert_eq!((bracket.root(), bracket.width()), (0.25, 0.125));
    }
}
