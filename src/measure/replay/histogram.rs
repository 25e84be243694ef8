//! The runs by what they spent and how they ended, with what a limit at the end of each bin would do.

use super::curve::{CurvePoint, tightest};
use super::cut::{LimitKind, Limits, is_over};
use super::summary::{Summary, summaries};
use crate::base::number::round_significant;
use crate::base::stats::quantile;
use crate::base::work::pause;
use crate::measure::runs::RunTable;

const MOST_BINS: f64 = 50.0;
/// The bins of equal width hold at least this share of the runs, so that a few long ones do not squeeze the rest.
const SHARE_IN_EQUAL_BINS: f64 = 0.995;

/// The runs that are within one limit, and over the one before it.
#[derive(Clone, Debug)]
pub struct Bin {
    pub limit: f64,
    pub passed: u64,
    pub failed: u64,
    pub unjudged: u64,
    /// All the runs, under this limit.
    pub limited: Summary,
}

#[derive(Clone, Debug)]
pub struct RunHistogram {
    pub kind: LimitKind,
    pub runs: u64,
    /// From 0 up. The last is within no limit, and has the runs that are over all others.
    pub bins: Vec<Bin>,
    pub tightest: Option<CurvePoint>,
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at least this.
fn round_width(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|width| *width >= least).unwrap_or(10.0 * power)
}

impl RunHistogram {
    /// Nothing if no run says what it spent of that kind.
    pub async fn of(table: &RunTable, kind: LimitKind) -> Option<Self> {
        let mut amounts: Vec<f64> = table.amounts(kind.measure()).map(|(_, amount)| amount).collect();
        let top = quantile(&mut amounts, SHARE_IN_EQUAL_BINS)?;
        let narrowest = if kind == LimitKind::Turns { 1.0 } else { 1e-6 };
        let width = round_width((top / MOST_BINS).max(narrowest));
        let ends = (1..=((top / width).ceil() as u32).max(1)).map(|bin| round_significant(f64::from(bin) * width, 6));
        let limits: Vec<f64> = ends.chain([f64::INFINITY]).collect();

        let mut bins = Vec::new();
        let loosening = limits.iter().map(|&limit| Limits::only(kind, limit));
        for (&limit, limited) in limits.iter().zip(summaries(table, loosening)) {
            bins.push(Bin { limit, passed: 0, failed: 0, unjudged: 0, limited });
            pause().await;
        }
        for (run, amount) in table.amounts(kind.measure()) {
            let bin = &mut bins[limits.partition_point(|&limit| is_over(amount, limit))];
            match run.verdict {
                Some(true) if !run.errored => bin.passed += 1,
                None if !run.errored => bin.unjudged += 1,
                _ => bin.failed += 1,
            }
        }
        Some(Self { kind, runs: table.runs().len() as u64, bins, tightest: tightest(table, kind) })
    }

    /// The runs with no limit.
    pub fn unlimited(&self) -> &Summary {
        &self.bins[self.bins.len() - 1].limited
    }

    /// The place of the first bin whose limit is at least this.
    pub fn place_of(&self, limit: f64) -> usize {
        self.bins.partition_point(|bin| bin.limit < limit)
    }
}
