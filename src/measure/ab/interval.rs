//! How far the difference could be off, and how many tasks would tell it from none.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::sample::{Means, Sample, Sampling, TaskValues};
use super::significance::permutation_variance;
use super::{LEVEL, deviations_below_tail};
use crate::base::roots::Bracket;
use crate::base::stats::Z_OF_COVERAGE;

/// The chance that a run of the advised size finds a gap that is truly as large as the observed one.
pub const POWER: f64 = 0.8;
/// With fewer tasks, even winning them all is too close to call.
const FEWEST_TASKS: u64 = 6;
const BISECTIONS: u32 = 60;

fn sum_of(gaps: &[f64], term: fn(f64) -> f64) -> f64 {
    gaps.iter().copied().map(term).sum()
}

/// The shares of tasks that are won and lost, if every gap had one size. With one trial a task, they do.
struct EvenGaps {
    size: f64,
    won: f64,
    lost: f64,
    tasks: f64,
}

impl EvenGaps {
    /// Keeps the gaps' mean, and nearly their variance.
    fn of(gaps: &[f64]) -> Self {
        let tasks = gaps.len() as f64;
        // As if one more task had flipped outright: a few small gaps do not show that large ones never happen.
        let size = (sum_of(gaps, |gap| gap * gap) + 1.0) / (sum_of(gaps, f64::abs) + 1.0);
        Self {
            size,
            won: sum_of(gaps, |gap| gap.max(0.0)) / size / tasks,
            lost: sum_of(gaps, |gap| (-gap).max(0.0)) / size / tasks,
            tasks,
        }
    }

    /// Whether Tango's score test accepts this as the true share won less the share lost.
    fn accepts(&self, lead: f64) -> bool {
        let linear = (2.0 - self.won + self.lost) * lead - self.won - self.lost;
        let constant = -self.lost * lead * (1.0 - lead);
        let likeliest_lost = ((linear * linear - 8.0 * constant).max(0.0).sqrt() - linear) / 4.0;
        let variance = (2.0 * likeliest_lost + lead * (1.0 - lead)) / self.tasks;
        (self.won - self.lost - lead).powi(2) <= Z_OF_COVERAGE.powi(2) * variance
    }

    /// The furthest difference that is accepted on the way to `limit`, which is 1 or −1.
    fn end_towards(&self, limit: f64) -> f64 {
        let mut bracket = Bracket::of_condition(limit, self.won - self.lost);
        for _ in 0..BISECTIONS {
            let lead = bracket.trial();
            bracket.narrow_condition(lead, self.accepts(lead));
        }
        self.size * bracket.root()
    }
}

/// Tango's score interval for paired pass rates.
fn tango(sample: &Sample) -> [f64; 2] {
    let even = EvenGaps::of(&sample.tasks.iter().map(TaskValues::gap).collect::<Vec<_>>());
    [-1.0, 1.0].map(|limit| even.end_towards(limit))
}

/// Newcombe's interval, which combines those of the two pass rates. A side with few trials widens it, even if all pass.
fn newcombe(means: &Means) -> [f64; 2] {
    let [a, b] = means.values;
    let [[low_a, high_a], [low_b, high_b]] = means.rate_intervals(Z_OF_COVERAGE);
    let together =
        |one: f64, other: f64| (one * one + other * other - 2.0 * means.correlation() * one * other).max(0.0).sqrt();
    [b - a - together(b - low_b, high_a - a), b - a + together(high_b - b, a - low_a)]
}

/// An estimate whose error has Student's t distribution.
pub struct StudentEstimate {
    value: f64,
    standard_error: f64,
    /// `None` where a side has a single task, cluster or run, which says nothing of the error.
    distribution: Option<StudentsT>,
}

impl StudentEstimate {
    /// More degrees of freedom would change nothing that is printed.
    const MOST_FREEDOM: f64 = 10_000.0;

    /// `slopes` say how fast the value grows with B's mean, and falls with A's.
    fn new(value: f64, means: &Means, [of_a, of_b]: [f64; 2]) -> Self {
        let variance =
            of_a * of_a * means.variances[0] + of_b * of_b * means.variances[1] - 2.0 * of_a * of_b * means.covariance;
        let freedom = (means.units[0].min(means.units[1]) - 1.0).min(Self::MOST_FREEDOM);
        Self { value, standard_error: variance.max(0.0).sqrt(), distribution: StudentsT::new(0.0, 1.0, freedom).ok() }
    }

    pub fn of_difference(means: &Means) -> Self {
        Self::new(means.difference(), means, [1.0, 1.0])
    }

    fn interval(&self) -> [f64; 2] {
        let half_width =
            self.distribution.map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - LEVEL / 2.0) * self.standard_error);
        [self.value - half_width, self.value + half_width]
    }

    pub fn p_value(&self) -> f64 {
        let distribution = self.distribution.filter(|_| self.value != 0.0);
        distribution.map_or(1.0, |t| 2.0 * t.sf(self.value.abs() / self.standard_error))
    }
}

/// The least interval that holds both.
fn hull(one: [f64; 2], other: [f64; 2]) -> [f64; 2] {
    [one[0].min(other[0]), one[1].max(other[1])]
}

/// Makes an interval hold 0 if and only if the p-value is too large for a verdict.
fn agreeing(ends: [f64; 2], estimate: f64, p_value: f64) -> [f64; 2] {
    let mut ends = hull(ends, [estimate; 2]);
    let holds_zero = ends[0] <= 0.0 && ends[1] >= 0.0;
    if holds_zero == (p_value < LEVEL) {
        // The interval only approximates the exact test. Where they disagree, the p-value places the end near 0.
        let standard_error = estimate / deviations_below_tail(p_value.min(0.5) / 2.0);
        ends[usize::from(estimate < 0.0)] = estimate - Z_OF_COVERAGE * standard_error;
    }
    ends
}

/// The 95% interval of B's pass rate less A's.
fn of_rates(sample: &Sample, means: &Means) -> [f64; 2] {
    if sample.sampling == Sampling::Unpaired {
        return newcombe(means);
    }
    let mut ends = tango(sample);
    if sample.is_uneven() {
        ends = hull(ends, newcombe(means));
    }
    if sample.sampling == Sampling::Clusters {
        ends = hull(ends, StudentEstimate::of_difference(means).interval());
    }
    ends
}

/// The 95% interval of B's mean less A's.
pub fn of_difference(sample: &Sample, means: &Means, p_value: f64) -> [f64; 2] {
    if sample.is_binary() {
        return agreeing(of_rates(sample, means), means.difference(), p_value).map(|end| end.clamp(-1.0, 1.0));
    }
    let mut ends = StudentEstimate::of_difference(means).interval();
    if sample.sampling != Sampling::Unpaired && sample.tasks.iter().all(|task| task.gap() == 0.0) {
        // Ties do not show that no task could lose its whole score.
        let largest = sample.tasks.iter().flat_map(TaskValues::pooled).map(f64::abs).fold(0.0, f64::max);
        ends = hull(ends, tango(sample).map(|end| end * largest));
    }
    agreeing(ends, means.difference(), p_value)
}

/// B's mean over A's, less 1, and its 95% interval. That is symmetric in the logarithm.
pub fn of_relative_change(means: &Means, p_value: f64) -> (f64, [f64; 2]) {
    let [a, b] = means.values;
    let logarithm = if means.difference() == 0.0 { 0.0 } else { (b / a).ln() };
    let ends = match a > 0.0 && b > 0.0 {
        true => agreeing(StudentEstimate::new(logarithm, means, [1.0 / a, 1.0 / b]).interval(), logarithm, p_value),
        false if p_value < LEVEL || logarithm == 0.0 => [logarithm; 2],
        false => [f64::NEG_INFINITY, f64::INFINITY],
    };
    (logarithm.exp_m1(), ends.map(f64::exp_m1))
}

/// How many tasks in all would find a gap of the observed size, with `POWER`. `None` where there is no gap, or no pairs.
///
/// This is Connor's formula for McNemar's test, with the continuity correction that an exact test needs.
pub fn tasks_to_settle(sample: &Sample, means: &Means) -> Option<u64> {
    if means.difference() == 0.0 || sample.sampling == Sampling::Unpaired {
        return None;
    }
    let gaps = sample.cluster_gaps();
    let clusters = gaps.len() as f64;
    let difference = sum_of(&gaps, |gap| gap).abs() / clusters;
    let squares = sum_of(&gaps, |gap| gap * gap);
    let mean_square = if sample.is_uneven() { squares.max(permutation_variance(sample)) } else { squares } / clusters;
    let variance = (mean_square - difference * difference).max(0.0);
    let deviations = Z_OF_COVERAGE * mean_square.sqrt() + deviations_below_tail(1.0 - POWER) * variance.sqrt();
    let usual_size = squares / sum_of(&gaps, f64::abs);
    let needed = ((deviations / difference).powi(2) + usual_size / difference).ceil();
    Some((needed.max(FEWEST_TASKS as f64).max(clusters + 1.0) * sample.tasks.len() as f64 / clusters).ceil() as u64)
}
