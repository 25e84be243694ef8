//! Holding the success that was observed.
//!
//! An accuracy that was fitted to results is right only under the assumptions of the fit. In a draw with another
//! spread, say, the same results would have given another accuracy, and so that draw takes the other one.

use super::inputs::Input;
use crate::analysis::compare::strategies;
use crate::analysis::evaluate_metered;
use crate::base::work::Meter;
use crate::scenario::{Key, KeyScope, Probability, Safeguards, Scenario, Section, Strategy, WholeRun, fields};

/// Success is held to within this, which is about the precision of the solver.
const NEAR: f64 = 1e-6;
const MOST_TRIES: usize = 12;
/// About how many times a scenario is solved to match the observed success.
pub const USUAL_TRIES: u64 = 5;

/// The design whose success was observed, if the scenario comes from results.
pub fn measured_design(scenario: &Scenario) -> Option<Scenario> {
    let is_measured = |key: Key| key.get(scenario).count().is_some() || key.stated_range(scenario).is_some();
    // Counts of several steps say nothing of the whole task.
    let of_whole_task = is_measured(Key::from(&fields::TASK_ACCURACY))
        || is_measured(Key::from(&fields::TASK_MEAN_ACCURACY))
        || (scenario.task.steps.list().len() == 1 && is_measured(Key::of_entry(0, &fields::STEP_ACCURACY)));
    (of_whole_task || scenario.measured_with.is_some()).then(|| as_measured(scenario))
}

/// A scenario from results, with the design that gave those results.
pub fn as_measured(scenario: &Scenario) -> Scenario {
    let mut measured = Scenario { strategy: scenario.measured_with.unwrap_or_default(), ..scenario.clone() };
    if !was_measured_with_safeguards(scenario) {
        measured.safeguards = Safeguards::default();
        measured.whole_run = WholeRun::default();
    }
    measured
}

/// `[measured_with]` names levers only. Safeguards count as measured where they belong to that built-in strategy.
fn was_measured_with_safeguards(scenario: &Scenario) -> bool {
    scenario.measured_with == Some(scenario.strategy)
        && scenario.strategy != Strategy::default()
        && strategies(&Scenario::default()).iter().any(|built_in| {
            built_in.scenario.strategy == scenario.strategy
                && built_in.scenario.safeguards.can_reject()
                && scenario.safeguards.can_reject()
        })
}

/// Whether the observed success already has this input's effect in it, whatever its true value is.
pub fn is_held(input: &Input) -> bool {
    let key = input.key;
    input.is_assumed
        || key.is(&fields::TASK_SPREAD)
        || key.field.section == Section::Assumptions
        || matches!(key.scope, KeyScope::Model(_))
}

fn raised(accuracy: Probability, power: f64) -> Probability {
    Probability::clamped(accuracy.get().powf(power))
}

/// Raises every accuracy to a power.
pub fn raise_accuracies(scenario: &mut Scenario, power: f64) {
    if power == 1.0 {
        return;
    }
    scenario.task.accuracy = raised(scenario.task.accuracy, power);
    if scenario.task.steps.list().is_empty() {
        return;
    }
    for step in scenario.task.steps.list_mut() {
        step.accuracy = step.accuracy.map(|accuracy| raised(accuracy, power));
        for (_, measured) in &mut step.on {
            measured.accuracy = measured.accuracy.map(|accuracy| raised(accuracy, power));
        }
    }
}

/// The power of the accuracies at which a scenario comes nearest to the observed success.
pub async fn exponent_for_success(scenario: &Scenario, observed: f64, meter: &mut Meter) -> f64 {
    const LONGEST_STRIDE: f64 = 2.0;
    // In these terms a plain chain is a straight line of slope 1, so the secant method needs few tries.
    let log_surprise = |success: f64| (-success.ln()).ln();
    let mut log_power = 0.0_f64;
    let mut last: Option<(f64, f64)> = None;
    let (mut nearest_power, mut least_miss) = (1.0, f64::INFINITY);
    for _ in 0..MOST_TRIES {
        let mut tried = scenario.clone();
        raise_accuracies(&mut tried, log_power.exp());
        let success = evaluate_metered(tried, meter).await.success;
        let miss = (success - observed).abs();
        if miss < least_miss {
            (nearest_power, least_miss) = (log_power.exp(), miss);
        }
        let excess = log_surprise(success) - log_surprise(observed);
        let slope = last.map_or(1.0, |(at, earlier)| (excess - earlier) / (log_power - at));
        if miss < NEAR || !excess.is_finite() || !slope.is_finite() || slope <= 0.0 {
            break;
        }
        last = Some((log_power, excess));
        log_power -= (excess / slope).clamp(-LONGEST_STRIDE, LONGEST_STRIDE);
    }
    nearest_power
}
