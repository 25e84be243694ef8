//! Sets one key of a scenario so that the engine gives back an observed figure.

use super::{Comparison, SideSummary};
use crate::base::Result;
use crate::base::number::round_significant;
use crate::base::roots::find_root;
use crate::engine::{Figure, Figures, evaluate};
use crate::measure::fit::{FitTarget, PassK, max_spread};
use crate::scenario::{Key, NumberForm, Scenario, Source, Value};

/// The digits of a fitted value. They give its figure back far more closely than it was measured.
pub const DIGITS: usize = 6;
/// A figure is given back if it is within this share of itself.
const NEAR: f64 = 0.01;

/// The spread at which a function that rises with it is 0.
pub fn spread_where(rising: impl Fn(f64) -> f64) -> f64 {
    let most = max_spread();
    // Rounding ends the search at a precision far beyond that of any measurement.
    let found = find_root([0.0, most.ln_1p()], |at| (rising(at.exp_m1().min(most)) * 1e5).round());
    round_significant(found.exp_m1(), 4)
}

/// The value of a key at which `rising` comes nearest to 0. `rising` must not fall as the value grows.
fn value_where(key: Key, scenario: &Scenario, rising: impl Fn(&Figures) -> f64) -> f64 {
    let Some(range) = key.field.kind.range() else { return 0.0 };
    let excess_at = |value: f64| key.with(scenario, value_of(key, value)).map_or(0.0, |set| rising(&evaluate(&set)));
    // Ranges span many powers of ten, and some start at 0.
    let found = find_root([range.min.ln_1p(), range.max.ln_1p()], |at| excess_at(at.exp_m1()));
    round_significant(found.exp_m1(), DIGITS).clamp(range.min, range.max)
}

fn value_of(key: Key, number: f64) -> Value {
    match key.field.kind.range() {
        Some(range) if range.form == NumberForm::Whole => Value::Whole(number.round() as u32),
        _ => Value::Real(number),
    }
}

/// The error factor at which the scenario has this success.
pub fn factor_for(key: Key, scenario: &Scenario, success: f64) -> f64 {
    value_where(key, scenario, |figures| success - figures.success)
}

/// Sets a key that a cost grows with. Where the cost is unknown, the key stays.
pub fn match_cost(key: Key, scenario: &mut Scenario, cost: Figure, observed: Option<f64>) -> Result<()> {
    let Some(observed) = observed else { return Ok(()) };
    let value = value_where(key, scenario, |figures| cost.of(figures) - observed);
    key.set(scenario, value_of(key, value))?;
    scenario.record_source(key, Source::Measured);
    Ok(())
}

/// The range of an error factor that the difference's interval gives, whichever side chance misled about. It holds
/// "no effect" if that holds 0. `success_of_a` is what the scenario gives for A.
pub fn factor_range(key: Key, as_b: &Scenario, passes: &Comparison, success_of_a: f64) -> [f64; 2] {
    let factor_at = |success: f64| factor_for(key, as_b, success);
    let no_effect = factor_at(success_of_a);
    let fitted = key.get(as_b).number().unwrap_or(1.0);
    let [least, most] = key.field.kind.range().map_or([fitted; 2], |range| [range.min, range.max]);
    // Factors multiply, so the one that turns A's rate into B's is the ratio of those that give each.
    let ends = passes.rates_at_ends().map(|[a, b]| no_effect * factor_at(b) / factor_at(a));
    let ends = ends.map(|end| round_significant(end, 4).clamp(least, most));
    ends.fold([fitted; 2], |[low, high], end| [low.min(end), high.max(end)])
}

/// A figure that was observed and that the scenario does not give back.
#[derive(Clone, Copy, Debug)]
pub struct Miss {
    pub figure: Figure,
    pub observed: f64,
    pub modelled: f64,
}

/// Which of a run's success, dollars, tokens and seconds the scenario misses.
pub fn misses(scenario: &Scenario, run: &SideSummary) -> Vec<Miss> {
    let figures = evaluate(scenario);
    let miss = |(figure, observed): (Figure, Option<f64>)| {
        let miss = Miss { figure, observed: observed?, modelled: figure.of(&figures) };
        ((miss.modelled - miss.observed).abs() > NEAR * miss.observed).then_some(miss)
    };
    let observed = [
        (Figure::Success, Some(run.success)),
        (Figure::Dollars, run.dollars),
        (Figure::Tokens, run.tokens),
        (Figure::Seconds, run.seconds),
    ];
    observed.into_iter().filter_map(miss).collect()
}

/// A side's success, for a fit. No factor gives or moves one of 0 or 1, so those are taken half a trial short of it.
pub fn reachable_success(run: &SideSummary) -> f64 {
    let half_a_trial = 0.5 / (run.trials.trials() + 1) as f64;
    match run.success {
        ..=0.0 => half_a_trial,
        1.0.. => 1.0 - half_a_trial,
        success => success,
    }
}

pub fn success_to_fit(run: &SideSummary) -> FitTarget {
    FitTarget::published(&[PassK::once(reachable_success(run))])
}
