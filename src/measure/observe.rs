//! What a table of runs showed, as the `[observed]` of the scenario that was fitted to it.

use std::sync::Arc;

use super::replay::{LimitKind, dollars_by_step, share_spent_on_failures, success_bounds, tightest};
use super::runs::{Measure, RunTable};
use crate::analysis::evaluate::percentiles::SEED;
use crate::base::number::round_significant;
use crate::base::stats::{quantile, wilson};
use crate::base::work::finish;
use crate::engine::simulation::Simulator;
use crate::engine::{CompiledScenario, Figure, MAX_K, Usage};
use crate::scenario::{Observed, ObservedLimit, Scenario};

/// The fit is poor if success is off by more than this, a mean by more than this share of itself, or a percentile
/// by more than this share beyond its own 95% range.
pub const MOST_MISS_OF_SUCCESS: f64 = 0.02;
pub const MOST_MISS_OF_MEAN: f64 = 0.05;
const MOST_MISS_OF_PERCENTILE: f64 = 0.15;
/// A percentile that is off by this share of itself fits poorly, however few the runs. Limits are set by the tail.
const GLARING_MISS_OF_MEDIAN: f64 = 0.4;
const GLARING_MISS_OF_TAIL: f64 = 0.15;
/// A miss of fewer seconds than this is never glaring, since scheduling alone can cause it.
const NOISE_OF_SECONDS: f64 = 0.1;
/// Percentiles are simulated, with as many runs in this range as fit into so many of the simulator's batches.
const SIMULATED_RUNS: [u64; 2] = [1000, 20_000];
const MOST_BATCHES: u64 = 200;

const PERCENTS: [u32; 4] = [50, 90, 95, 99];
/// The rarest runs say too little to hold the model to.
const CHECKED_PERCENTS: [u32; 2] = [50, 95];
const MOST_STEP_SHARES: usize = 5;

type UsageOf = fn(&Usage) -> f64;
const COSTS: [(Figure, Measure, UsageOf); 3] = [
    (Figure::Dollars, Measure::Dollars, |usage| usage.dollars),
    (Figure::Seconds, Measure::Seconds, |usage| usage.seconds),
    (Figure::Tokens, Measure::Tokens, |usage| usage.tokens),
];

/// What each of some simulated runs used.
pub fn simulated_usage(compiled: &CompiledScenario) -> Vec<Usage> {
    let simulator = Simulator::new(compiled, SEED);
    let runs = (MOST_BATCHES * simulator.batch()).clamp(SIMULATED_RUNS[0], SIMULATED_RUNS[1]);
    let mut usages = Vec::new();
    finish(simulator.draw_each(0..runs, |run| usages.push(run.usage)));
    usages
}

/// Whether the model's percentile is too far from that of the recorded amounts. It reorders them.
pub fn is_poor_percentile(measure: Measure, recorded: &mut [f64], share: f64, modelled: f64) -> bool {
    // A percentile that falls between short runs and long ones could be either.
    let [low_share, high_share] = wilson(share, recorded.len().max(1) as f64);
    let [Some(low), Some(seen), Some(high)] = [low_share, share, high_share].map(|share| quantile(recorded, share))
    else {
        return false;
    };
    let fair = low * (1.0 - MOST_MISS_OF_PERCENTILE)..=high * (1.0 + MOST_MISS_OF_PERCENTILE);
    let glaring_share = if share > 0.5 { GLARING_MISS_OF_TAIL } else { GLARING_MISS_OF_MEDIAN };
    let noise = if measure == Measure::Seconds { NOISE_OF_SECONDS } else { 0.0 };
    !fair.contains(&modelled) || (modelled - seen).abs() > noise.max(glaring_share * seen)
}

fn amounts(table: &RunTable, measure: Measure) -> Vec<f64> {
    table.amounts(measure).map(|(_, amount)| amount).collect()
}

/// Twelve digits drop the noise of sums, and leave a limit that is met exactly still met.
fn rounded(number: f64) -> f64 {
    round_significant(number, 12)
}

fn outcomes(table: &RunTable) -> Vec<(String, f64)> {
    let stopped = table.errored() as f64 / table.runs().len() as f64;
    // Results in which no run errored may simply have no column for it.
    let knows_stops = stopped > 0.0 || !table.steps().is_empty();
    let mut figures = Vec::from_iter(knows_stops.then(|| (Figure::Stopped.name(), stopped)));
    let Some((success, [low, high])) = table.success().zip(success_bounds(table)) else { return figures };
    let silent = (1.0 - success - stopped).max(0.0);
    let of_verdicts = [("success", success), ("success_low", low), ("success_high", high), ("silent", silent)];
    figures.splice(0..0, of_verdicts.map(|(name, value)| (name.to_owned(), value)));

    let trials = table.trials();
    let repeats = |figure: fn(usize) -> Figure, values: Vec<f64>| {
        (1..=MAX_K).zip(values).skip(1).map(move |(k, value)| (figure(k).name(), value))
    };
    figures.extend(repeats(Figure::PassAll, trials.pass_all()).chain(repeats(Figure::PassAny, trials.pass_any())));
    figures
}

fn costs(table: &RunTable) -> Vec<(String, f64)> {
    let mut figures = Vec::new();
    for (figure, measure, _) in COSTS {
        let name = figure.name();
        figures.extend(table.total(measure).mean().map(|mean| (name.clone(), mean)));
        let mut amounts = amounts(table, measure);
        let tails = PERCENTS.map(|percent| (format!("p{percent}"), f64::from(percent) / 100.0));
        for (prefix, share) in tails.into_iter().chain([("worst".into(), 1.0)]) {
            figures.extend(quantile(&mut amounts, share).map(|amount| (format!("{prefix}_{name}"), amount)));
        }
    }
    figures.extend(share_spent_on_failures(table).map(|share| ("failed_dollars_share".into(), share)));
    let [cached, input] = [Measure::CachedTokens, Measure::InputTokens].map(|measure| table.total(measure).mean());
    let cached_share = cached.zip(input).filter(|(_, input)| *input > 0.0).map(|(cached, input)| cached / input);
    figures.extend(cached_share.map(|share| ("cached_share".into(), share)));
    figures
}

fn poor_fit(table: &RunTable, scenario: &Scenario, mut simulated: Option<Vec<Usage>>) -> Vec<String> {
    let compiled = CompiledScenario::new(scenario.clone());
    let figures = compiled.solve();
    let mut poor = Vec::new();
    // Where tasks have unequal numbers of trials, the fit weighs tasks alike, and the runs' own success does not.
    let misses = |success: f64| (figures.success - success).abs() > MOST_MISS_OF_SUCCESS;
    if table.success().is_some_and(misses) && table.trials().pass_all().first().copied().is_some_and(misses) {
        poor.push(Figure::Success.name());
    }
    for (figure, measure, usage_of) in COSTS {
        let Some(mean) = table.total(measure).mean() else { continue };
        let usages = simulated.get_or_insert_with(|| simulated_usage(&compiled));
        let mut modelled: Vec<f64> = usages.iter().map(usage_of).collect();
        if (figure.of(&figures) - mean).abs() > MOST_MISS_OF_MEAN * mean {
            poor.push(figure.name());
        }
        let mut recorded = amounts(table, measure);
        for percent in CHECKED_PERCENTS {
            let share = f64::from(percent) / 100.0;
            if quantile(&mut modelled, share)
                .is_some_and(|modelled| is_poor_percentile(measure, &mut recorded, share, modelled))
            {
                poor.push(format!("p{percent}_{}", figure.name()));
            }
        }
    }
    poor
}

fn limits(table: &RunTable) -> Vec<ObservedLimit> {
    let of_kind = |kind: LimitKind| {
        let point = tightest(table, kind).filter(|point| point.runs.cut > 0.0)?;
        let [success, dollars, seconds] =
            [point.runs.success, point.runs.dollars, point.runs.seconds].map(|figure| figure.map(rounded));
        let kind = kind.measure().word().into();
        Some(ObservedLimit { kind, limit: point.limit, cut: rounded(point.runs.cut), success, dollars, seconds })
    };
    LimitKind::ALL.into_iter().filter_map(of_kind).collect()
}

/// What the runs showed, as the record of the scenario that was fitted to them.
pub fn observed(table: &RunTable, scenario: &Scenario) -> Arc<Observed> {
    observed_beside(table, scenario, None)
}

/// The same, where the caller may have the scenario's `simulated_usage` already.
pub fn observed_beside(table: &RunTable, scenario: &Scenario, simulated: Option<Vec<Usage>>) -> Arc<Observed> {
    let mut observed = Observed::of_scenario(scenario);
    observed.runs = table.runs().len() as u64;
    let figures = outcomes(table).into_iter().chain(costs(table));
    observed.figures = figures.map(|(name, value)| (name, rounded(value))).collect();
    observed.poor_fit = poor_fit(table, scenario, simulated);
    observed.limits = limits(table);
    let steps = dollars_by_step(table).into_iter().take(MOST_STEP_SHARES);
    observed.step_shares = steps.map(|step| (step.name, round_significant(step.share, 3))).collect();
    Arc::new(observed)
}

/// Published figures, as the record of the scenario that was fitted to them. Each is pass^k with its k.
pub fn published(pass_all: impl Iterator<Item = (usize, f64)>, scenario: &Scenario) -> Arc<Observed> {
    let mut observed = Observed::of_scenario(scenario);
    let name = |k| if k == 1 { Figure::Success.name() } else { Figure::PassAll(k).name() };
    observed.figures = pass_all.map(|(k, share)| (name(k), share)).collect();
    Arc::new(observed)
}
