//! All that a fit is to reproduce, with how far each figure could be off.

use super::closed_form::{chain_spread, max_spread};
use super::jitter::RunTimes;
use super::target::{FitTarget, PassK};
use crate::base::stats::{COVERAGE, Z_OF_COVERAGE, central_interval};
use crate::measure::runs::{ByMeasure, Measure, RunTable, Trials, TurnsTaken};

/// Fewer repeated tasks than this are too few to draw again for the range of spread.
const FEWEST_TASKS_FOR_SPREAD: u64 = 10;

/// What a trial spends of one measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanSpent {
    pub mean: f64,
    /// How many trials it is the mean of.
    pub trials: u64,
    /// The true mean is probably within this factor of it, either way. One task gives none.
    pub margin: Option<f64>,
}

impl MeanSpent {
    /// The trials of one task are alike, so it is the tasks that count for the margin.
    fn of(table: &RunTable, measure: Measure) -> Option<Self> {
        let all = table.total(measure);
        let mean = all.mean()?;
        let (mut squares, mut count) = (0.0, 0.0);
        for task in table.totals_by_task(measure).iter().filter(|task| task.count > 0) {
            squares += (task.sum - mean * task.count as f64).powi(2);
            count += 1.0;
        }
        let relative_error = (squares * count / (count - 1.0)).sqrt() / all.sum;
        let margin = (count > 1.0 && mean > 0.0).then(|| (Z_OF_COVERAGE * relative_error).exp());
        Some(Self { mean, trials: all.count, margin })
    }
}

#[derive(Clone, Debug)]
pub struct Observations {
    pub target: FitTarget,
    /// 0 for published figures.
    pub trials: u64,
    /// How many trials count as failures because they errored.
    pub errored: u64,
    pub spent: ByMeasure<Option<MeanSpent>>,
    pub turns: TurnsTaken,
    pub(super) times: Option<RunTimes>,
    /// The 95% range of pass^1.
    pub(super) success_bounds: Option<[f64; 2]>,
    /// That of the spread of a chain with no safeguards.
    pub(super) spread_bounds: Option<[f64; 2]>,
    /// Whether drawing the tasks again would give spread too narrow a range.
    pub(super) is_spread_loose: bool,
}

impl Observations {
    /// Two figures, and nothing else.
    pub fn of_target(target: FitTarget) -> Self {
        let (spent, turns) = Default::default();
        Self {
            target,
            trials: 0,
            errored: 0,
            spent,
            turns,
            times: None,
            success_bounds: None,
            spread_bounds: None,
            is_spread_loose: false,
        }
    }

    /// Passes and failures, with no errors or costs yet. `seed` is that of the draws for the range of spread.
    pub fn of_trials(trials: &Trials, seed: u64) -> Self {
        let target = FitTarget::of_trials(trials);
        let spread_bounds = target.informative_second().map(|_| spread_bounds(trials, seed));
        let has_few_tasks = trials.with_at_least(2).tasks() < FEWEST_TASKS_FOR_SPREAD;
        Self {
            trials: trials.trials(),
            success_bounds: Some(trials.success_bounds()),
            spread_bounds,
            is_spread_loose: spread_bounds.is_some_and(|[_, high]| has_few_tasks || high == 0.0),
            ..Self::of_target(target)
        }
    }

    /// Everything that the table shows. `seed` is that of the draws for the range of spread.
    pub fn of_runs(table: &RunTable, seed: u64) -> Self {
        Self {
            errored: table.errored(),
            spent: ByMeasure::from_fn(|measure| MeanSpent::of(table, measure)),
            turns: table.turns_taken(),
            times: RunTimes::of_runs(table),
            ..Self::of_trials(&table.trials(), seed)
        }
    }

    pub fn mean(&self, measure: Measure) -> Option<f64> {
        self.spent[measure].map(|spent| spent.mean)
    }

    pub fn has_costs(&self) -> bool {
        Measure::ALL.into_iter().any(|measure| measure != Measure::Turns && self.spent[measure].is_some())
    }
}

fn spread_bounds(trials: &Trials, seed: u64) -> [f64; 2] {
    let pairs = trials.with_at_least(2).redrawn_pairs(seed).into_iter().filter(|[once, _]| *once > 0.0 && *once < 1.0);
    let mut spreads: Vec<f64> =
        pairs.map(|[once, twice]| chain_spread(PassK::once(once), PassK::twice(twice))).collect();
    central_interval(&mut spreads, COVERAGE).unwrap_or([0.0, max_spread()])
}
