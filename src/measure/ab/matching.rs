//! Sets one key of a scenario so that the engine gives back an observed figure.

use super::{Comparison, SideSummary};
use crate::base::Result;
use crate::base::number::round_significant;
use crate::base::roots::find_root;
use crate::engine::{Figure, Figures, evaluate};
use crate::measure::fit::{Fit, FitTarget, PassK, fit_textbook, max_spread};
use crate::scenario::{Key, Scenario, Source, Strategy, Value};

/// The digits of a fitted value. They give its figure back far more closely than it was measured.
pub const DIGITS: usize = 6;
/// A figure is given back if it is within this share of itself.
const NEAR: f64 = 0.01;
/// A figure that moves by less than this share of itself has not moved.
const ROUNDING: f64 = 1e-11;

/// The spread at which a function that rises with it is 0.
pub fn spread_where(rising: impl Fn(f64) -> f64) -> f64 {
    let most = max_spread();
    // Rounding ends the search at a precision far beyond that of any measurement.
    let found = find_root([0.0, most.ln_1p()], |at| (rising(at.exp_m1().min(most)) * 1e5).round());
    round_significant(found.exp_m1(), 4)
}

/// The value that a key can hold which is nearest to a number.
fn value_of(key: Key, number: f64) -> Value {
    key.field.kind.range().map_or(Value::Real(number), |range| range.nearest(number))
}

fn number_in(key: Key, scenario: &Scenario) -> f64 {
    key.get(scenario).number().unwrap_or(0.0)
}

fn with_number(key: Key, scenario: &Scenario, number: f64) -> Scenario {
    key.with(scenario, value_of(key, number)).unwrap_or_else(|_| scenario.clone())
}

fn under(strategy: Strategy, scenario: Scenario) -> Figures {
    evaluate(&Scenario { strategy, ..scenario })
}

/// The value of a key at which `rising` comes nearest to 0. `rising` must not fall as the value grows.
fn value_where(key: Key, rising: impl Fn(f64) -> f64) -> Value {
    let [least, most] = key.field.kind.range().map_or([0.0; 2], |range| [range.min, range.max]);
    // Ranges span many powers of ten, and some start at 0.
    let found = find_root([least.ln_1p(), most.ln_1p()], |at| rising(at.exp_m1()));
    value_of(key, round_significant(found.exp_m1(), DIGITS))
}

/// 1 if a figure rises from the first to the second, -1 if it falls, and nothing if it stays.
fn direction([first, second]: [f64; 2]) -> Option<f64> {
    ((second - first).abs() > ROUNDING * first.abs()).then(|| (second - first).signum())
}

/// The scenario with the accuracy that gives this success, or the nearest.
fn with_success(scenario: &Scenario, success: f64) -> Fit {
    fit_textbook(scenario, &FitTarget::published(&[PassK::once(success)]))
}

/// A key that sets B's success, while A keeps its own.
pub struct SuccessKey {
    key: Key,
    of_b: Strategy,
    /// Whether A's success depends on the key too, so that each value needs its own accuracy.
    pub moves_a: bool,
    /// 1 if B's success rises with the key, and -1 if it falls.
    direction: f64,
}

impl SuccessKey {
    /// Nothing if the key does not set B apart from A.
    pub fn new(key: Key, a: &Scenario, of_b: Strategy) -> Option<Self> {
        const STEP: f64 = 0.01;
        let nearby = [-STEP, STEP].map(|step| with_number(key, a, number_in(key, a) + step));
        let [low, high] = nearby.map(|a| [evaluate(&a).success, under(of_b, a).success]);
        // A share that both sides lose cancels in the ratio.
        let direction_of_b = direction([low, high].map(|[a, b]| b / a))?;
        Some(Self { key, of_b, moves_a: direction([low[0], high[0]]).is_some(), direction: direction_of_b })
    }

    /// The value at which B has this success, or comes nearest to it.
    pub fn value_for(&self, a: &Scenario, success: f64) -> Value {
        let success_of_a = self.moves_a.then(|| evaluate(a).success);
        value_where(self.key, |number| {
            let mut tried = with_number(self.key, a, number);
            if let Some(refitted) = success_of_a.map(|success| with_success(&tried, success)) {
                if !refitted.reached {
                    // No accuracy gives A's success here, so the value is nearer to the one that A has.
                    return (number - number_in(self.key, a)).signum();
                }
                tried = refitted.scenario;
            }
            self.direction * (under(self.of_b, tried).success - success)
        })
    }

    /// The range that the difference's interval gives, whichever side chance misled about. It holds "no effect" if that
    /// holds 0. `measured` is A, with the key's measured value.
    pub fn range(&self, measured: &Scenario, passes: &Comparison) -> [f64; 2] {
        let end_at = |[a, b]: [f64; 2]| self.value_for(&with_success(measured, a).scenario, b).number();
        let ends = passes.rates_at_ends().filter_map(end_at).map(|end| round_significant(end, 4));
        ends.fold([number_in(self.key, measured); 2], |[low, high], end| [low.min(end), high.max(end)])
    }
}

/// Sets a key so that B has the observed cost. A key that does not change that cost stays, as does one that changes A's.
pub fn match_cost(key: Key, a: &mut Scenario, of_b: Strategy, cost: Figure, observed: f64) -> Result<()> {
    let cost_at = |strategy, number| cost.of(&under(strategy, with_number(key, a, number)));
    let now = number_in(key, a);
    let direction_under = |strategy| direction([now / 2.0, now + 1.0].map(|number| cost_at(strategy, number)));
    let (None, Some(direction)) = (direction_under(a.strategy), direction_under(of_b)) else { return Ok(()) };
    let value = value_where(key, |number| direction * (cost_at(of_b, number) - observed));
    key.set(a, value)?;
    a.record_source(key, Source::Measured);
    Ok(())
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
