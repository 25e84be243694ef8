//! From what was measured of an agent to a scenario that gives it back. `fit` does all of it.

mod accuracy;
mod closed_form;
pub(super) mod costs;
mod file;
mod findings;
pub(super) mod jitter;
pub(super) mod loops;
mod observations;
mod ranges;
pub mod report;
mod stops;
mod target;
#[cfg(test)]
mod tests;

use crate::base::Result;
use crate::engine::{Figures, evaluate};
use crate::scenario::{Field, Key, Name, Probability, Scenario, Section, Source, StandIn, Turns, Value, fields};
pub(super) use accuracy::fit_spread;
use accuracy::{finding_on_pass_rates, fit_accuracy_and_spread, is_met, nearest, record_accuracy_sources};
pub(super) use closed_form::max_spread;
pub use costs::Cost;
use costs::CostFit;
pub(super) use file::ScenarioFile;
pub use findings::FitFinding;
pub use observations::{MeanSpent, Observations};
pub(super) use ranges::{state_range, state_spread_range};
use stops::Stops;
pub use stops::{UnderLimit, success_under_limits};
pub use target::{FitTarget, PassK, parse_pass_k};

/// The most rounds of fitting. Costs change accuracy, through the history, and accuracy changes costs.
const MOST_ROUNDS: usize = 8;

pub(super) const INFERRED: Source = Source::StandIn(StandIn::Inferred);

#[derive(Clone, Debug)]
pub struct Fit {
    pub scenario: Scenario,
    pub figures: Figures,
    /// The mean chance that a step goes right, where a whole loop is one step and an error is not going right.
    pub step_accuracy: f64,
    /// The loop that was made of the turns. The scenario's accuracy is then that of one turn.
    pub turns: Option<Turns>,
    /// Where this is false, the scenario has the spread that a layer gave, or else the typical one.
    pub spread_known: bool,
    pub spread_is_typical: bool,
    /// Whether the trials say so little of spread that its range was widened.
    pub spread_is_loose: bool,
    /// Whether errored trials were made loud failures.
    pub has_fitted_fails: bool,
    /// Whether the scenario gives back the observed pass^1.
    pub reached: bool,
    /// Dollars, tokens and seconds.
    pub costs: [Cost; 3],
    pub findings: Vec<FitFinding>,
}

/// What a scenario that is made from real runs starts from: calibrated values, and nothing that nobody said it has.
/// `given` are the keys that the user stated, and they stay.
pub fn with_measured_defaults(base: &Scenario, given: &[&'static Field], is_design_named: bool) -> Scenario {
    let mut scenario = base.calibrated();
    for field in Section::Available.fields().filter(|field| !given.contains(field)) {
        field.set(&mut scenario, Value::Flag(false));
        scenario.record_source(field, Source::Default);
    }
    if !given.contains(&&fields::KNOWN_DESIGN) {
        scenario.known.design = is_design_named;
        scenario.record_source(&fields::KNOWN_DESIGN, Source::Default);
    }
    scenario
}

/// Declares a model that really ran, which has none of the made-up factors of a built-in one of its name.
pub(super) fn declare_measured_model(scenario: &mut Scenario, name: Name) -> Result<Name> {
    let name = scenario.models.declare(name)?;
    for field in [&fields::MODEL_ERROR_FACTOR, &fields::MODEL_PRICE_FACTOR, &fields::MODEL_TIME_FACTOR] {
        Key::of_model(name, field).set(scenario, Value::Real(1.0))?;
    }
    Ok(name)
}

/// A spread that is fitted to repeated trials holds the errors that repeat. Sticky errors would count them twice.
pub(super) fn leave_repeats_to_spread(scenario: &mut Scenario) {
    if scenario.source(&fields::TASK_STICKY).is_teaching() {
        scenario.task.sticky = Probability::clamped(0.0);
        scenario.record_source(&fields::TASK_STICKY, INFERRED);
    }
}

/// The scenario that gives back what was measured, with the range of each key that was fitted.
///
/// `base` is the rest of the task, under the design that the runs had. If it is one plain step, turns make it a loop.
/// `given` are the keys that the user stated. What was measured takes their place, and no calibrated value does.
pub fn fit(base: &Scenario, given: &[&'static Field], measured: &Observations) -> Fit {
    let is_design_named = base.measured_with.is_some()
        || base.lineage.strategy.is_some()
        || given.iter().any(|field| field.section == Section::Strategy);
    let start = with_measured_defaults(base, given, is_design_named);
    let has_typical_spread = start.task.spread != base.task.spread;
    fit_with_ranges(&start, given, measured, has_typical_spread)
}

/// The same from a `start` that has its defaults already.
pub(super) fn fit_with_ranges(
    start: &Scenario,
    given: &[&'static Field],
    measured: &Observations,
    has_typical_spread: bool,
) -> Fit {
    let mut start = start.clone();
    if measured.target.informative_second().is_some() && !given.contains(&&fields::TASK_STICKY) {
        leave_repeats_to_spread(&mut start);
    }
    let mut fit = fit_without_ranges(&start, given, measured, has_typical_spread);
    if fit.reached {
        if let Some(times) = measured.times {
            jitter::fit_jitter(&mut fit.scenario, times);
        }
        ranges::state_ranges(&mut fit.scenario, measured, fit.has_fitted_fails);
        fit.findings.extend(state_spread_range(&mut fit.scenario, measured));
        fit.spread_is_loose = fit.spread_known && measured.is_spread_loose;
    }
    fit
}

/// Sets only the accuracy and spread of `base`, and leaves every default as the textbook has it.
pub fn fit_textbook(base: &Scenario, target: &FitTarget) -> Fit {
    fit_without_ranges(base, &[], &Observations::of_target(target.clone()), false)
}

fn fit_without_ranges(
    base: &Scenario,
    given: &[&'static Field],
    measured: &Observations,
    has_typical_spread: bool,
) -> Fit {
    let target = &measured.target;
    let costs = CostFit { base, measured, given };
    let candidates = Stops::candidates(base, measured, !given.contains(&&fields::TASK_FAILS));
    let attempt = |stops: &Stops| (*stops, fit_together(stops.applied_to(base), &costs));
    let (stops, (mut scenario, figures)) = (candidates.iter().map(attempt))
        .find(|(stops, (_, figures))| is_met(target.first, figures) || *stops == Stops::default())
        .unwrap_or_else(|| attempt(&Stops::default()));

    let spread = scenario.task.spread;
    let step_accuracy = if stops == Stops::default() {
        scenario.task.mean_accuracy()
    } else {
        nearest(base, target.first, spread).0.task.mean_accuracy()
    };
    let spread_known = target.informative_second().is_some();
    let spread_is_typical = has_typical_spread && !spread_known;
    let fitted_costs = costs.costs(&scenario, &figures);
    let mut findings: Vec<FitFinding> = target.finding.iter().cloned().collect();
    findings.extend(finding_on_pass_rates(target, spread, spread_is_typical, &figures));
    findings.extend(stops.findings(candidates[0], base, measured));
    findings.extend(costs.findings(&scenario, &fitted_costs));
    record_accuracy_sources(&mut scenario, spread_known);
    stops.record_sources(&mut scenario);
    costs.record_sources(&mut scenario, &fitted_costs);
    Fit {
        reached: is_met(target.first, &figures),
        scenario,
        figures,
        step_accuracy,
        turns: stops.turns,
        spread_known,
        spread_is_typical,
        spread_is_loose: false,
        has_fitted_fails: stops.errored > 0.0,
        costs: fitted_costs,
        findings,
    }
}

/// Fits accuracy and spread, then costs, and repeats until the costs no longer change pass^k.
fn fit_together(start: Scenario, costs: &CostFit) -> (Scenario, Figures) {
    let target = &costs.measured.target;
    let (mut scenario, mut figures) = fit_accuracy_and_spread(&start, target);
    if !costs.measured.has_costs() {
        return (scenario, figures);
    }
    for _ in 0..MOST_ROUNDS {
        costs.apply(&mut scenario);
        let with_costs = evaluate(&scenario);
        if with_costs.pass_all == figures.pass_all {
            return (scenario, with_costs);
        }
        (scenario, figures) = fit_accuracy_and_spread(&scenario, target);
    }
    (scenario, figures)
}
