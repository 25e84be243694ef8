//! Limits of one kind, from tight to loose, and the tightest that loses little.

use serde::Serialize;

use super::cut::{LimitKind, Limits, is_over};
use super::summary::{Summary, count_passes, summaries, summary};
use crate::base::stats::quantile;
use crate::measure::runs::RunTable;

/// The success that the tightest limit may lose: one point.
const MOST_LOST: f64 = 0.01;
/// A curve has a limit that leaves about each of these shares of the runs whole.
const SHARES_LEFT_WHOLE: [f64; 5] = [0.5, 0.75, 0.9, 0.95, 0.99];
/// Those limits are placed by at most about this many runs. What they do is found on all.
const MOST_SAMPLED: usize = 20_000;

/// One limit, and the runs under it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CurvePoint {
    pub limit: f64,
    #[serde(flatten)]
    pub runs: Summary,
    /// Whether it is the tightest limit that loses at most one point.
    #[serde(skip)]
    pub is_tightest: bool,
}

impl LimitKind {
    /// The least limit that this amount is within and that a person would type: whole turns, whole seconds or cents,
    /// or two digits of a small time or cost.
    pub fn round_up(self, amount: f64) -> f64 {
        let two_digits = (1.0 - amount.log10().floor()).clamp(0.0, 9.0) as i32;
        let decimals = match self {
            Self::Turns => 0,
            Self::Seconds => two_digits,
            Self::Dollars => two_digits.max(2),
        };
        let scale = 10_f64.powi(decimals);
        let below = (amount * scale).floor();
        let units = if is_over(amount, below / scale) { below + 1.0 } else { below };
        units.max(1.0) / scale
    }
}

fn tightest_limit(table: &RunTable, kind: LimitKind) -> Option<f64> {
    let worth_of_a_pass = table.success()? / count_passes(table) as f64;
    let may_be_cut = (MOST_LOST / worth_of_a_pass + 1e-9) as usize;
    let passed = table.amounts(kind.measure()).filter(|(run, _)| run.verdict == Some(true) && !run.errored);
    let mut amounts: Vec<f64> = passed.map(|(_, amount)| amount).collect();
    let place = amounts.len().checked_sub(may_be_cut.saturating_add(1))?;
    Some(kind.round_up(*amounts.select_nth_unstable_by(place, f64::total_cmp).1))
}

/// The tightest limit of a kind that loses at most one point of success on these runs. It may cut none of them.
/// Nothing if they lack verdicts or amounts of that kind, or if hardly any passed.
pub fn tightest(table: &RunTable, kind: LimitKind) -> Option<CurvePoint> {
    let limit = tightest_limit(table, kind)?;
    Some(CurvePoint { limit, runs: summary(table, Limits::only(kind, limit)), is_tightest: true })
}

/// A few limits of a kind in rising order, with the tightest among them. The last cuts nothing.
/// Empty if no run says what it spent of that kind.
pub fn curve(table: &RunTable, kind: LimitKind) -> Vec<CurvePoint> {
    let amounts = || table.amounts(kind.measure()).map(|(_, amount)| amount);
    let Some(most) = amounts().reduce(f64::max) else { return Vec::new() };
    let mut sample: Vec<f64> = amounts().step_by(table.runs().len().div_ceil(MOST_SAMPLED)).collect();
    let placed = SHARES_LEFT_WHOLE.into_iter().filter_map(|share| quantile(&mut sample, share)).chain([most]);
    let tightest = tightest_limit(table, kind);
    let mut limits: Vec<f64> = placed.map(|amount| kind.round_up(amount)).chain(tightest).collect();
    limits.sort_by(f64::total_cmp);
    limits.dedup();

    let loosening = limits.iter().map(|&limit| Limits::only(kind, limit));
    let point = |(limit, runs)| CurvePoint { limit, runs, is_tightest: Some(limit) == tightest };
    limits.iter().copied().zip(summaries(table, loosening)).map(point).collect()
}
