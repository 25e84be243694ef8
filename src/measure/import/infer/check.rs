//! What the runs did, beside what the scenario gives.

use super::imported::{FigureCheck, FitCheck};
use crate::analysis::evaluate::percentiles::SEED;
use crate::base::stats::{estimated_quantile, wilson};
use crate::base::work::finish;
use crate::engine::CompiledScenario;
use crate::engine::simulation::Simulator;
use crate::measure::runs::{Measure, RunTable, StepTally};
use crate::scenario::Scenario;

/// The fit is poor if success is off by more than this, a mean by more than this share of itself, or a percentile
/// by more than this share beyond its own 95% range.
pub const MOST_MISS_OF_SUCCESS: f64 = 0.02;
const MOST_MISS_OF_MEAN: f64 = 0.05;
const MOST_MISS_OF_PERCENTILE: f64 = 0.15;
/// A percentile that is off by this share of itself fits poorly, however few the runs. Deadlines are set by the 95th.
const GLARING_MISS_OF_MEDIAN: f64 = 0.4;
const GLARING_MISS_OF_P95: f64 = 0.15;
/// A miss of fewer seconds than this is never glaring, since scheduling alone can cause it.
const JITTER: f64 = 0.1;
/// Percentiles are simulated, with as many runs in this range as fit into so many of the simulator's batches.
const SIMULATED_RUNS: [u64; 2] = [1000, 20_000];
const MOST_BATCHES: u64 = 200;

/// The seconds of the runs that state them, from the shortest.
pub struct Durations(Vec<f64>);

impl Durations {
    pub fn of_runs(table: &RunTable) -> Self {
        Self::sorted(table.amounts(Measure::Seconds).map(|(_, seconds)| seconds).collect())
    }

    fn simulated(model: &CompiledScenario) -> Self {
        let simulator = Simulator::new(model, SEED);
        let runs = (MOST_BATCHES * simulator.batch()).clamp(SIMULATED_RUNS[0], SIMULATED_RUNS[1]);
        let mut seconds = Vec::new();
        finish(simulator.draw_each(0..runs, |run| seconds.push(run.usage.seconds)));
        Self::sorted(seconds)
    }

    fn sorted(mut seconds: Vec<f64>) -> Self {
        seconds.sort_unstable_by(f64::total_cmp);
        Self(seconds)
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.iter().sum::<f64>() / self.0.len() as f64)
    }

    fn quantile(&self, share: f64) -> Option<f64> {
        estimated_quantile(self.0.iter().map(|&seconds| (seconds, 1)), share)
    }

    /// Where the true percentile probably lies. One that falls between short runs and long ones could be either.
    fn bounds_of_quantile(&self, share: f64) -> Option<[f64; 2]> {
        let [low, high] = wilson(share, self.0.len().max(1) as f64);
        Some([self.quantile(low)?, self.quantile(high)?])
    }

    fn compare(&self, simulated: &Self, share: f64, glaring_miss: f64) -> FigureCheck {
        let Some(([low, high], modelled)) = self.bounds_of_quantile(share).zip(simulated.quantile(share)) else {
            return FigureCheck::default();
        };
        let fair = low * (1.0 - MOST_MISS_OF_PERCENTILE)..=high * (1.0 + MOST_MISS_OF_PERCENTILE);
        let row = FigureCheck::of(self.quantile(share), Some(modelled), |seen| JITTER.max(glaring_miss * seen));
        FigureCheck { is_poor: row.is_poor || !fair.contains(&modelled), ..row }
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
        let simulated = Durations::simulated(&model);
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

pub fn check_fit(scenario: &Scenario, table: &RunTable, tallies: &[StepTally], durations: &Durations) -> FitCheck {
    let model = CompiledScenario::new(scenario.clone());
    let figures = model.solve();
    let simulated = Durations::simulated(&model);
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
        median_seconds: durations.compare(&simulated, 0.5, GLARING_MISS_OF_MEDIAN),
        p95_seconds: durations.compare(&simulated, 0.95, GLARING_MISS_OF_P95),
    }
}
