//! What the runs did, beside what the scenario gives.

use super::imported::{FigureCheck, FitCheck};
use crate::base::stats::quantile_of_counts;
use crate::engine::{CompiledScenario, Usage};
use crate::measure::observe::{MOST_MISS_OF_MEAN, MOST_MISS_OF_SUCCESS, is_poor_percentile, simulated_usage};
use crate::measure::runs::{Measure, RunTable, StepTally};
use crate::scenario::Scenario;

/// The seconds of the runs that state them, from the shortest.
pub struct Durations(Vec<f64>);

impl Durations {
    pub fn of_runs(table: &RunTable) -> Self {
        Self::sorted(table.amounts(Measure::Seconds).map(|(_, seconds)| seconds).collect())
    }

    fn of_usage(simulated: &[Usage]) -> Self {
        Self::sorted(simulated.iter().map(|usage| usage.seconds).collect())
    }

    fn sorted(mut seconds: Vec<f64>) -> Self {
        seconds.sort_unstable_by(f64::total_cmp);
        Self(seconds)
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.iter().sum::<f64>() / self.0.len() as f64)
    }

    fn quantile(&self, share: f64) -> Option<f64> {
        quantile_of_counts(self.0.iter().map(|&seconds| (seconds, 1)), share)
    }

    fn compare(&self, simulated: &Self, share: f64) -> FigureCheck {
        let Some((observed, modelled)) = self.quantile(share).zip(simulated.quantile(share)) else {
            return FigureCheck::default();
        };
        let is_poor = is_poor_percentile(Measure::Seconds, &mut self.0.clone(), share, modelled);
        FigureCheck { observed: Some(observed), modelled: Some(modelled), is_poor }
    }
}

impl FigureCheck {
    /// `most_miss` gives how far the modelled figure may be from the observed one.
    fn of(observed: Option<f64>, modelled: Option<f64>, most_miss: impl Fn(f64) -> f64) -> Self {
        let Some((seen, modelled)) = observed.zip(modelled) else { return Self::default() };
        Self { observed, modelled: Some(modelled), is_poor: (modelled - seen).abs() > most_miss(seen) + 1e-12 }
    }
}

impl FitCheck {
    /// The same with the modelled figures of another scenario. What fitted poorly stays marked, and nothing else is.
    pub fn modelled_by(self, scenario: &Scenario) -> Self {
        let model = CompiledScenario::new(scenario.clone());
        let figures = model.solve();
        let simulated = Durations::of_usage(&simulated_usage(&model));
        let with =
            |row: FigureCheck, modelled: Option<f64>| FigureCheck { modelled: row.modelled.and(modelled), ..row };
        Self {
            success: with(self.success, Some(figures.success)),
            tokens: with(self.tokens, Some(figures.tokens)),
            dollars: with(self.dollars, Some(figures.dollars)),
            seconds: with(self.seconds, Some(figures.seconds)),
            median_seconds: with(self.median_seconds, simulated.quantile(0.5)),
            p95_seconds: with(self.p95_seconds, simulated.quantile(0.95)),
        }
    }
}

/// `simulated` is the model's `simulated_usage`.
pub fn check_fit(
    model: &CompiledScenario,
    simulated: &[Usage],
    table: &RunTable,
    tallies: &[StepTally],
    durations: &Durations,
) -> FitCheck {
    let figures = model.solve();
    let simulated = Durations::of_usage(simulated);
    let per_run = |of_step: fn(&StepTally) -> Option<f64>| {
        Some(tallies.iter().map(of_step).sum::<Option<f64>>()? / table.runs().len() as f64)
    };
    let tokens = per_run(|tally| Some(tally.input.estimate()? + tally.output.estimate()?));
    let dollars = per_run(|tally| Some(tally.dollars.estimate()? + tally.tool_dollars));
    let of_mean = |observed, modelled| FigureCheck::of(observed, Some(modelled), |seen| MOST_MISS_OF_MEAN * seen);
    FitCheck {
        success: FigureCheck::of(table.success(), Some(figures.success), |_| MOST_MISS_OF_SUCCESS),
        tokens: of_mean(tokens, figures.tokens),
        // Known tokens have a price, though an assumed one.
        dollars: FigureCheck {
            modelled: tokens.or(dollars).map(|_| figures.dollars),
            ..of_mean(dollars, figures.dollars)
        },
        seconds: of_mean(durations.mean(), figures.seconds),
        median_seconds: durations.compare(&simulated, 0.5),
        p95_seconds: durations.compare(&simulated, 0.95),
    }
}
