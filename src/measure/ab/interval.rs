//! How far the difference could be off, and how many tasks would tell it from none.

use super::gaps::Gaps;
use super::{LEVEL, critical_deviations, deviations_below_tail};
use crate::base::roots::Bracket;

/// The chance that a run of the advised size finds a gap that is truly as large as the observed one.
pub const POWER: f64 = 0.8;
/// With fewer tasks, even winning them all is too close to call.
const FEWEST_TASKS: u64 = 6;
const BISECTIONS: u32 = 60;

/// The shares of tasks that are won and lost, if every gap had one size. With one trial a task, they do.
struct EvenGaps {
    size: f64,
    won: f64,
    lost: f64,
    tasks: f64,
}

impl EvenGaps {
    /// Keeps the gaps' mean, and nearly their variance.
    fn of(gaps: &Gaps) -> Self {
        let tasks = gaps.tasks as f64;
        // As if one more task had flipped outright: a few small gaps do not show that large ones never happen.
        let size = (gaps.total_of_squares() + 1.0) / (gaps.total_of_sizes() + 1.0);
        Self {
            size,
            won: gaps.sum_of(|own, tally| own * tally.wins as f64) / size / tasks,
            lost: gaps.sum_of(|own, tally| own * tally.losses as f64) / size / tasks,
            tasks,
        }
    }

    /// Whether Tango's score test accepts this as the true share won less the share lost.
    fn accepts(&self, lead: f64, critical: f64) -> bool {
        let linear = (2.0 - self.won + self.lost) * lead - self.won - self.lost;
        let constant = -self.lost * lead * (1.0 - lead);
        let likeliest_lost = ((linear * linear - 8.0 * constant).max(0.0).sqrt() - linear) / 4.0;
        let variance = (2.0 * likeliest_lost + lead * (1.0 - lead)) / self.tasks;
        (self.won - self.lost - lead).powi(2) <= critical * critical * variance
    }

    /// The furthest difference that is accepted on the way to `limit`, which is 1 or −1.
    fn end_towards(&self, limit: f64) -> f64 {
        let critical = critical_deviations();
        let mut bracket = Bracket::of_condition(limit, self.won - self.lost);
        for _ in 0..BISECTIONS {
            let lead = bracket.trial();
            bracket.narrow_condition(lead, self.accepts(lead, critical));
        }
        self.size * bracket.root()
    }
}

/// The 95% interval of the mean gap. It holds 0 if and only if the p-value is too large for a verdict.
pub fn interval(gaps: &Gaps, p_value: f64) -> [f64; 2] {
    let even = EvenGaps::of(gaps);
    let difference = gaps.mean();
    let mut ends = [even.end_towards(-1.0).min(difference), even.end_towards(1.0).max(difference)];
    let holds_zero = ends[0] <= 0.0 && ends[1] >= 0.0;
    if holds_zero == (p_value < LEVEL) {
        // The score test only approximates the exact one. Where they disagree, the p-value places the end near 0.
        let standard_error = difference / deviations_below_tail(p_value / 2.0);
        let near_end = usize::from(difference < 0.0);
        ends[near_end] = (difference - critical_deviations() * standard_error).clamp(-1.0, 1.0);
    }
    ends
}

/// How many tasks in all would find a gap of the observed size, with `POWER`. `None` where there is no gap.
///
/// This is Connor's formula for McNemar's test, with the continuity correction that an exact test needs.
pub fn tasks_to_settle(gaps: &Gaps) -> Option<u64> {
    let difference = gaps.mean().abs();
    if difference == 0.0 {
        return None;
    }
    let mean_square = gaps.total_of_squares() / gaps.tasks as f64;
    let variance = (mean_square - difference * difference).max(0.0);
    let deviations = critical_deviations() * mean_square.sqrt() + deviations_below_tail(1.0 - POWER) * variance.sqrt();
    let usual_size = gaps.total_of_squares() / gaps.total_of_sizes();
    let tasks = (deviations / difference).powi(2) + usual_size / difference;
    Some((tasks.ceil() as u64).max(FEWEST_TASKS).max(gaps.tasks + 1))
}
