//! The prices and the cache at which each step costs, through the engine, what its calls did.

use std::collections::BTreeMap;

use super::regression::{PriceRegression, USUAL_CACHE_DISCOUNT};
use super::steps::{allowed, use_by_step};
use crate::base::Result;
use crate::base::number::round_significant;
use crate::engine::evaluate;
use crate::measure::fit::INFERRED;
use crate::measure::fit::findings::FitFinding;
use crate::measure::runs::{CallKind, Label, RunSteps, StepTally};
use crate::scenario::{Cache, Key, Prices, Probability, Scenario, Source, Value, fields};

/// A step whose dollars are this near needs no price factor.
const NEAR: f64 = 0.003;

fn regressions_by_model(runs: &[RunSteps]) -> BTreeMap<Option<Label>, PriceRegression> {
    let mut regressions: BTreeMap<_, PriceRegression> = BTreeMap::new();
    for call in runs.iter().flat_map(|run| &run.calls).filter(|call| call.kind == CallKind::Model) {
        regressions.entry(call.model).or_default().add(call);
    }
    regressions
}

/// What writing a token to the cache is taken to add to the input price.
const USUAL_CACHE_PREMIUM: f64 = 0.25;

/// How many tokens a run reads from the cache, with this kind of cache. No model has prices of its own yet.
fn cached_under(scenario: &Scenario, (cache, cache_warm): (Cache, bool)) -> f64 {
    let billed = |discount: f64| {
        let cache_discount = Probability::clamped(discount);
        let prices = Prices { cache, cache_warm, cache_discount, input_per_million: 1e6, ..scenario.prices };
        evaluate(&Scenario { prices, ..scenario.clone() }).dollars
    };
    billed(0.0) - billed(1.0)
}

/// Takes the smallest kind of cache that holds what a run read from the real one, and returns what it holds.
fn choose_cache(scenario: &mut Scenario, cached: f64) -> f64 {
    const NEARLY_ALL: f64 = 0.98;
    let kinds = [(Cache::History, false), (Cache::Prompt, false), (Cache::History, true), (Cache::Prompt, true)];
    let mut holding = kinds.map(|kind| (kind, cached_under(scenario, kind).round()));
    holding.sort_by(|a, b| a.1.total_cmp(&b.1));
    let large_enough = holding.iter().find(|(_, held)| *held >= NEARLY_ALL * cached && *held > 0.0);
    let &(kind, held) = large_enough.unwrap_or(&holding[kinds.len() - 1]);
    (scenario.prices.cache, scenario.prices.cache_warm) = kind;
    held
}

/// The engine's cache never misses, so this lowers the discount by the share that it holds too much.
fn fit_cache(scenario: &mut Scenario, cached: f64, discount: f64) {
    let held = choose_cache(scenario, cached);
    scenario.prices.cache_discount = Probability::clamped(round_significant(discount * (cached / held).min(1.0), 3));
}

/// Sets the cache at which the input costs what it does with these shares of it read from a cache and written to one.
/// The engine takes every uncached token for a write, so only what is left of the two is set: a discount or a premium.
pub(super) fn fit_cache_to_shares(scenario: &mut Scenario, read: f64, written: f64) {
    let Prices { cache, cache_warm, cache_discount, cache_premium, .. } = Prices::default();
    scenario.prices = Prices { cache, cache_warm, cache_discount, cache_premium, ..scenario.prices };
    let at_price = |input_per_million| {
        evaluate(&Scenario { prices: Prices { input_per_million, ..scenario.prices }, ..scenario.clone() }).dollars
    };
    let input = at_price(1e6) - at_price(0.0);
    let saved = input * (USUAL_CACHE_DISCOUNT * read - USUAL_CACHE_PREMIUM * written);
    if saved > 0.0 {
        let held = choose_cache(scenario, input * read);
        scenario.prices.cache_discount = Probability::clamped(round_significant((saved / held).min(1.0), 4));
    } else if saved < 0.0 {
        let uncached = input - cached_under(scenario, (cache, cache_warm));
        scenario.prices.cache_premium = allowed(&fields::PRICES_CACHE_PREMIUM, -saved / uncached);
    }
}

/// The discount that the models' dollars show, weighted by their cached tokens.
fn shown_discount(regressions: &BTreeMap<Option<Label>, PriceRegression>) -> Option<f64> {
    let shown = regressions
        .values()
        .filter_map(|regressions| Some((regressions.rates()?.cache_discount?, regressions.cached_tokens())));
    let (saved, cached) = shown.fold((0.0, 0.0), |sum, (discount, cached)| (sum.0 + discount * cached, sum.1 + cached));
    (cached > 0.0).then(|| saved / cached)
}

fn set_model_prices(
    scenario: &mut Scenario,
    tallies: &[StepTally],
    regressions: &BTreeMap<Option<Label>, PriceRegression>,
) -> Result<()> {
    for (entry, tally) in tallies.iter().enumerate() {
        let label = tally.usual_model().map(|(label, _)| label);
        let model = scenario.task.steps.list()[entry].model;
        let Some(rates) = regressions.get(&label).and_then(PriceRegression::rates).filter(|_| tally.dollars.calls > 0)
        else {
            continue;
        };
        let of_model = [&fields::MODEL_INPUT_PER_MILLION, &fields::MODEL_OUTPUT_PER_MILLION];
        let of_all = [&fields::PRICES_INPUT_PER_MILLION, &fields::PRICES_OUTPUT_PER_MILLION];
        let keys = model.map_or(of_all.map(Key::from), |model| of_model.map(|field| Key::of_model(model, field)));
        for (key, price) in keys.into_iter().zip([rates.input, rates.output]) {
            key.set(scenario, Value::Real(allowed(key.field, price)))?;
            scenario.record_source(key, Source::Measured);
        }
    }
    Ok(())
}

/// A price factor makes up what its model's prices leave of a step's dollars. Its tools' dollars are a flat fee.
fn fit_steps(scenario: &mut Scenario, tallies: &[StepTally]) {
    let uses = use_by_step(scenario);
    for ((step, tally), used) in scenario.task.steps.list_mut().iter_mut().zip(tallies).zip(uses) {
        if let Some(dollars) = tally.dollars.estimate().filter(|_| used.usage.dollars > 0.0) {
            let factor = tally.per_visit(dollars) / used.usage.dollars;
            step.price_factor = ((factor - 1.0).abs() > NEAR).then(|| allowed(&fields::STEP_PRICE_FACTOR, factor));
        }
        if tally.tool_dollars > 0.0 {
            step.dollars = Some(allowed(&fields::STEP_DOLLARS, tally.per_visit(tally.tool_dollars) / used.turns));
        }
    }
}

/// `cached_tokens` are those of all runs. Returns a finding where the cache's discount had to be assumed.
pub fn fit_prices(
    scenario: &mut Scenario,
    runs: &[RunSteps],
    tallies: &[StepTally],
    cached_tokens: Option<u64>,
) -> Result<Option<FitFinding>> {
    let regressions = regressions_by_model(runs);
    let mut finding = None;
    if let Some(cached) = cached_tokens.filter(|cached| *cached > 0) {
        let shown = shown_discount(&regressions);
        // What the writes add is taken off what the reads save.
        let writes = runs.iter().flat_map(|run| &run.calls).filter_map(|call| call.usage.cache_write_tokens);
        let assumed = USUAL_CACHE_DISCOUNT - USUAL_CACHE_PREMIUM * writes.map(f64::from).sum::<f64>() / cached as f64;
        fit_cache(scenario, cached as f64 / runs.len() as f64, shown.unwrap_or(assumed));
        scenario.record_source(&fields::PRICES_CACHE, INFERRED);
        scenario.record_source(&fields::PRICES_CACHE_WARM, INFERRED);
        scenario.record_source(&fields::PRICES_CACHE_DISCOUNT, shown.map_or(INFERRED, |_| Source::Measured));
        finding = shown.is_none().then_some(FitFinding::AssumedCacheDiscount(USUAL_CACHE_DISCOUNT));
    }
    set_model_prices(scenario, tallies, &regressions)?;
    fit_steps(scenario, tallies);
    scenario.record_source(&fields::STEP_PRICE_FACTOR, Source::Measured);
    scenario.record_source(&fields::STEP_DOLLARS, Source::Measured);
    Ok(finding)
}
