//! The success, cost and time of runs under limits.

use serde::Serialize;

use super::cut::{DOLLARS, Limits, SECONDS, replay_run};
use crate::base::stats::rank;
use crate::measure::runs::RunTable;

const PERCENTILE: f64 = 0.95;

/// Each figure is over the runs that state it, and is `None` where no run does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    pub success: Option<f64>,
    /// The share of the runs that a limit cuts.
    pub cut: f64,
    pub dollars: Option<f64>,
    pub seconds: Option<f64>,
    pub p95_dollars: Option<f64>,
    pub p95_seconds: Option<f64>,
    pub worst_dollars: Option<f64>,
    pub worst_seconds: Option<f64>,
}

pub fn summary(table: &RunTable, limits: Limits) -> Summary {
    summaries(table, std::iter::once(limits)).next().unwrap_or_default()
}

/// The interval of the runs' success, in which repeats of a task count for less than new tasks.
pub fn success_bounds(table: &RunTable) -> Option<[f64; 2]> {
    let success = table.success()?;
    let trials = table.trials();
    // The trials' own success weighs tasks alike, and not runs.
    let shift = success - trials.pass_all().first()?;
    Some(trials.success_bounds().map(|bound| (bound + shift).clamp(0.0, 1.0)))
}

pub(super) fn passes(table: &RunTable, row: usize) -> bool {
    let run = table.runs()[row];
    run.verdict == Some(true) && !run.errored
}

pub(super) fn count_passes(table: &RunTable) -> usize {
    (0..table.runs().len()).filter(|&row| passes(table, row)).count()
}

/// The amounts of one measure in some runs.
#[derive(Default)]
struct Sample {
    count: usize,
    sum: f64,
    worst: f64,
    /// All the amounts that may be at or above the percentile.
    highest: Vec<f64>,
}

impl Sample {
    /// The percentile is known to be no lower than `floor`.
    fn add(&mut self, amount: f64, floor: f64) {
        if amount.is_nan() {
            return;
        }
        self.count += 1;
        self.sum += amount;
        self.worst = self.worst.max(amount);
        if amount >= floor {
            self.highest.push(amount);
        }
    }

    /// The mean, the percentile and the worst of these runs together with others.
    fn figures_with(mut self, others: &Self) -> Option<[f64; 3]> {
        let count = self.count + others.count;
        let from_top = count - rank(PERCENTILE, count as u64)? as usize;
        self.highest.extend(&others.highest);
        let place = self.highest.len().checked_sub(from_top)?;
        let percentile = *self.highest.select_nth_unstable_by(place, f64::total_cmp).1;
        Some([(self.sum + others.sum) / count as f64, percentile, self.worst.max(others.worst)])
    }
}

/// The summary under each of several limits, none of which is tighter than the one before it.
///
/// A run that is within one is within all that follow, so it is visited no more. No percentile falls either, so amounts
/// below the last one are only counted.
pub(super) fn summaries(table: &RunTable, loosening: impl Iterator<Item = Limits>) -> impl Iterator<Item = Summary> {
    const FOLLOWED: [usize; 2] = [DOLLARS, SECONDS];
    let success = table.success();
    let all_passes = count_passes(table);
    let mut cut_rows: Vec<usize> = (0..table.runs().len()).collect();
    let mut whole = FOLLOWED.map(|_| Sample::default());
    let mut floors = FOLLOWED.map(|_| 0.0);
    loosening.map(move |limits| {
        let mut cut = FOLLOWED.map(|_| Sample::default());
        let mut lost_passes = 0;
        cut_rows.retain(|&row| {
            let run = replay_run(table, row, limits);
            let samples = if run.is_cut { &mut cut } else { &mut whole };
            for ((sample, measure), floor) in samples.iter_mut().zip(FOLLOWED).zip(floors) {
                sample.add(run.spent[measure], floor);
            }
            lost_passes += usize::from(run.is_cut & passes(table, row));
            run.is_cut
        });

        let [cut_dollars, cut_seconds] = cut;
        let (dollars, seconds) = (cut_dollars.figures_with(&whole[0]), cut_seconds.figures_with(&whole[1]));
        // The margin is for rounding.
        floors = [dollars, seconds].map(|figures| figures.map_or(0.0, |[_, percentile, _]| 0.999 * percentile));
        for (sample, floor) in whole.iter_mut().zip(floors) {
            sample.highest.retain(|amount| *amount >= floor);
        }
        let kept_share = (all_passes - lost_passes) as f64 / all_passes.max(1) as f64;
        Summary {
            success: success.map(|success| success * kept_share),
            cut: cut_rows.len() as f64 / table.runs().len().max(1) as f64,
            dollars: dollars.map(|[mean, ..]| mean),
            seconds: seconds.map(|[mean, ..]| mean),
            p95_dollars: dollars.map(|[_, percentile, _]| percentile),
            p95_seconds: seconds.map(|[_, percentile, _]| percentile),
            worst_dollars: dollars.map(|[.., worst]| worst),
            worst_seconds: seconds.map(|[.., worst]| worst),
        }
    })
}
