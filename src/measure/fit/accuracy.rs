//! The accuracy and spread at which a scenario gives two observed figures, such as pass^1 and pass^2.

use super::closed_form::{chain_accuracy, chain_pass, chain_spread, max_spread};
use super::findings::{FitFinding, MissCause};
use super::target::{FitTarget, PassK};
use crate::base::number::round_significant;
use crate::base::roots::find_root;
use crate::engine::{Figures, evaluate};
use crate::scenario::{Probability, Scenario, Source, fields};

/// A figure is reproduced if it is this near, which is the precision of the exact solver.
const NEAR: f64 = 1e-6;
/// The range of ln(−ln accuracy) that holds every accuracy an `f64` can tell from 1 and from 0.
const LOG_SURPRISE: [f64; 2] = [-38.0, 6.7];

/// Listed steps keep their proportions: their errors are scaled together, to this mean accuracy.
pub fn with_accuracy(base: &Scenario, accuracy: f64, spread: f64) -> Scenario {
    let mut scenario = base.clone();
    scenario.task.spread = round_significant(spread, 10);
    if base.task.steps.list().iter().all(|step| step.accuracy.is_none() && step.on.is_empty()) {
        scenario.task.accuracy = Probability::clamped(round_significant(accuracy, 14));
    } else {
        scenario.task.scale_errors(accuracy);
    }
    scenario
}

/// The scenario that comes nearest to one figure at this spread.
pub fn nearest(base: &Scenario, wanted: PassK, spread: f64) -> (Scenario, Figures) {
    let solved = |accuracy: f64| {
        let scenario = with_accuracy(base, accuracy, spread);
        let figures = evaluate(&scenario);
        (scenario, figures)
    };
    let (scenario, figures) = solved(chain_accuracy(chain_pass(1, wanted, spread), spread, base.task.steps.total()));
    if (wanted.of(&figures) - wanted.share).abs() <= 1e-9 * wanted.share {
        return (scenario, figures);
    }
    let accuracy = |log_surprise: f64| (-log_surprise.exp()).exp();
    solved(accuracy(find_root(LOG_SURPRISE, |at| wanted.share - wanted.of(&solved(accuracy(at)).1))))
}

pub fn spread_for(base: &Scenario, first: PassK, second: PassK) -> f64 {
    let excess = |spread| second.of(&nearest(base, first, spread).1) - second.share;
    let plain = chain_spread(first, second);
    let spread = if excess(plain).abs() <= 1e-9 { plain } else { find_root([0.0, max_spread()], excess) };
    // Handoffs cap success, and the cap rises with spread. Where both figures cannot be met, the first comes first.
    let faultless = |spread| first.of(&evaluate(&with_accuracy(base, 1.0, spread))) - first.share;
    if faultless(max_spread()) >= 0.0 { find_root([spread, max_spread()], faultless) } else { spread }
}

/// Nothing where the target cannot tell the spread.
pub fn fit_spread(base: &Scenario, target: &FitTarget) -> Option<f64> {
    target.informative_second().map(|second| spread_for(base, target.first, second))
}

/// Sets the accuracy and spread of `base`. Everything else in it is held, and takes its share of the failures.
pub fn fit_accuracy_and_spread(base: &Scenario, target: &FitTarget) -> (Scenario, Figures) {
    nearest(base, target.first, fit_spread(base, target).unwrap_or(base.task.spread))
}

pub fn record_accuracy_sources(fitted: &mut Scenario, is_spread_fitted: bool) {
    fitted.record_source(&fields::TASK_ACCURACY, Source::Measured);
    fitted.record_source(&fields::STEP_ACCURACY, Source::Measured);
    if is_spread_fitted {
        fitted.record_source(&fields::TASK_SPREAD, Source::Measured);
    }
}

pub fn is_met(wanted: PassK, figures: &Figures) -> bool {
    (wanted.of(figures) - wanted.share).abs() <= NEAR
}

/// What the user should know where the figures were not both met, or spread could not be known.
pub fn finding_on_pass_rates(
    target: &FitTarget,
    spread: f64,
    is_typical: bool,
    figures: &Figures,
) -> Option<FitFinding> {
    let first = target.first;
    if !is_met(first, figures) {
        return Some(FitFinding::Unreachable { observed: first, nearest: first.of(figures) });
    }
    let Some(second) = target.informative_second() else {
        return Some(FitFinding::SpreadNotFitted { first, spread, is_typical });
    };
    if is_met(second, figures) {
        return None;
    }
    let fitted = second.of(figures);
    let is_too_steady = second.share > fitted;
    let cause = if is_too_steady && figures.stopped_by_failure + figures.stopped_by_turn_limit > 1e-3 {
        MissCause::Stops
    } else if is_too_steady {
        MissCause::AboveLargestSpread
    } else if spread == 0.0 {
        MissCause::BelowNoSpread
    } else {
        MissCause::FirstFigure
    };
    Some(FitFinding::SecondFigureMissed { first, second, fitted, spread, cause })
}
