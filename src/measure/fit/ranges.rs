//! The 95% range of each fitted key: the values that the ends of the observed figure's own range would give.

use super::Observations;
use super::accuracy::{nearest, spread_for};
use super::closed_form::chain_pass;
use super::findings::FitFinding;
use super::target::PassK;
use crate::base::number::round_significant;
use crate::base::stats::wilson;
use crate::measure::runs::Measure;
use crate::scenario::{Field, Key, Scenario, Value, fields};

/// Three digits of a bound, or of its distance from 1 where it is near 1.
fn rounded(bound: f64) -> f64 {
    if (0.9..1.0).contains(&bound) {
        round_significant(1.0 - round_significant(1.0 - bound, 3), 15)
    } else {
        round_significant(bound, 3)
    }
}

/// A range always holds the fitted value.
pub fn state_range(scenario: &mut Scenario, key: Key, bounds: [f64; 2]) {
    let Some((value, allowed)) = key.get(scenario).number().zip(key.field.kind.range()) else { return };
    let [low, high] = bounds.map(|bound| allowed.nearest(rounded(bound)).number().unwrap_or(value));
    let bounds = [low.min(value), high.max(value)];
    scenario.state_bounds(key, (bounds[0] < bounds[1]).then_some(bounds));
}

/// A range for a key of `[task]` that is proportional to an observed figure. Steps with their own value have none.
fn state_factors(scenario: &mut Scenario, field: &'static Field, factors: [f64; 2]) {
    let steps = scenario.task.steps.list();
    let is_overridden =
        field.overridden_by().is_some_and(|own| steps.iter().any(|step| own.get_in_step(step) != Value::Unset));
    if let Some(value) = field.get(scenario).number().filter(|_| !is_overridden) {
        state_range(scenario, field.into(), factors.map(|factor| value * factor));
    }
}

/// Widens a range of spread to hold that of public results, which few trials cannot rule out.
fn with_public_spreads(bounds: [f64; 2]) -> [f64; 2] {
    let public = fields::TASK_SPREAD.evidence.iter();
    public.fold(bounds, |[low, high], finding| [low.min(finding.bounds[0]), high.max(finding.bounds[1])])
}

/// Returns a finding where the range had to be widened.
pub fn state_spread_range(scenario: &mut Scenario, measured: &Observations) -> Option<FitFinding> {
    let first = measured.target.first;
    let spread_at = |plain| spread_for(scenario, first, PassK::twice(chain_pass(2, first, plain)));
    let bounds = measured.spread_bounds?.map(spread_at);
    let bounds = if measured.is_spread_loose { with_public_spreads(bounds) } else { bounds };
    state_range(scenario, (&fields::TASK_SPREAD).into(), bounds);
    let bounds = scenario.stated_bounds((&fields::TASK_SPREAD).into())?.map(rounded);
    measured.is_spread_loose.then_some(FitFinding::WideSpreadRange { bounds })
}

/// Those of every fitted key but spread.
pub fn state_ranges(scenario: &mut Scenario, measured: &Observations, has_fitted_fails: bool) {
    if let Some(bounds) = measured.success_bounds {
        let accuracy = |success| nearest(scenario, PassK::once(success), scenario.task.spread).0.task.mean_accuracy();
        let bounds = bounds.map(accuracy);
        state_range(scenario, Key::accuracy(scenario), bounds);
    }
    if has_fitted_fails {
        let errored = measured.errored as f64 / measured.trials as f64;
        state_factors(scenario, &fields::TASK_FAILS, wilson(errored, measured.trials as f64).map(|end| end / errored));
    }
    // Dollars vary because tokens do, so only one of the two gets a range.
    let by_tokens = [(Measure::Tokens, &fields::TASK_PROMPT_TOKENS), (Measure::Tokens, &fields::TASK_OUTPUT_TOKENS)];
    let by_price = [(Measure::Dollars, &fields::TASK_PRICE_FACTOR)];
    let money = if measured.spent[Measure::Tokens].is_some() { &by_tokens[..] } else { &by_price[..] };
    for &(measure, field) in money.iter().chain(&[(Measure::Seconds, &fields::TASK_SECONDS)]) {
        if let Some(margin) = measured.spent[measure].and_then(|spent| spent.margin) {
            state_factors(scenario, field, [margin.recip(), margin]);
        }
    }
}
