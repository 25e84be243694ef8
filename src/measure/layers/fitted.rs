//! Results as a layer: a task of one step, or one loop, that gives back what was measured.

use super::read::Loaded;
use crate::base::number::round_significant;
use crate::base::text::plural;
use crate::measure::fit::report::unmeasured_costs;
use crate::measure::fit::{Fit, Observations, fit, fit_textbook, leave_repeats_to_spread, with_measured_defaults};
use crate::measure::note::{Finding, Note};
use crate::measure::observe::observed;
use crate::measure::results::Results;
use crate::scenario::Tag;
use crate::scenario::{Field, Key, Layer, Scenario, Section, Steps, Value, fields};

#[derive(Debug)]
pub struct FittedLayer {
    measured: Observations,
    /// The fit with no other layer.
    alone: Fit,
    /// What takes the place of the layer's notes under `--textbook`.
    pub(super) textbook_notes: Vec<Note>,
}

fn one_step() -> Scenario {
    let mut scenario = Scenario::default();
    scenario.task.steps = Steps::Count(1);
    scenario
}

/// The keys that a fit of `one_step` has set from what was measured.
fn fitted_fields(fit: &Fit) -> Vec<&'static Field> {
    let mut fitted = vec![&fields::TASK_ACCURACY];
    fitted.extend(fit.spread_known.then_some(&fields::TASK_SPREAD));
    fitted.extend((fit.scenario.task.fails.get() > 0.0).then_some(&fields::TASK_FAILS));
    let [dollars, tokens, seconds] = fit.costs.map(|cost| cost.is_fitted());
    if tokens {
        fitted.extend([&fields::TASK_PROMPT_TOKENS, &fields::TASK_OUTPUT_TOKENS]);
    }
    if dollars {
        fitted.extend([&fields::TASK_PRICE_FACTOR, &fields::TASK_DOLLARS]);
    }
    fitted.extend(seconds.then_some(&fields::TASK_SECONDS));
    fitted.extend((fit.scenario.task.jitter > 0.0).then_some(&fields::TASK_JITTER));
    fitted
}

impl FittedLayer {
    /// Goes after the textbook's layer. `given` are the keys that the layers before it stated.
    pub(super) fn apply(&self, scenario: &mut Scenario, given: &[&'static Field]) {
        let mut priced = Scenario { prices: scenario.prices, ..one_step() };
        for field in Section::Task.fields().filter(|field| field.has(Tag::StepCost)) {
            priced.copy_value(field, scenario);
        }
        let is_cost = |field: &&Field| field.has(Tag::StepCost) || field.section == Section::Prices;
        let given_costs: Vec<_> = given.iter().copied().filter(is_cost).collect();
        let is_alone = !self.measured.has_costs() || (given_costs.is_empty() && priced == one_step());
        let found = if is_alone { &self.alone } else { &fit(&priced, &given_costs, &self.measured) };

        let fitted = fitted_fields(found);
        *scenario = with_measured_defaults(scenario, &[given, &fitted].concat(), false);
        scenario.task.steps = found.scenario.task.steps.clone();
        if found.spread_known {
            leave_repeats_to_spread(scenario);
        }
        scenario.observed.clone_from(&self.alone.scenario.observed);
        for field in fitted {
            scenario.copy_value(field, &found.scenario);
            scenario.state_bounds(field.into(), found.scenario.stated_bounds(field.into()));
        }
        if self.measured.has_costs() {
            for field in Section::Prices.fields() {
                if field.get(scenario) != field.get(&found.scenario) {
                    scenario.copy_value(field, &found.scenario);
                }
            }
        }
    }

    /// Goes after all layers and `--set`s, any of which may have named the design of the runs.
    pub(super) fn finish(&self, scenario: &mut Scenario, stated: &[&'static Field]) {
        if scenario.measured_with.is_some() {
            scenario.known.design |= !stated.contains(&&fields::KNOWN_DESIGN);
            scenario.measured_usage |= self.measured.has_costs();
        }
    }
}

fn notes(results: &Results, fit: &Fit) -> Vec<Note> {
    let steps = match fit.turns {
        Some(turns) => format!("a loop of about {} turns", turns.median),
        None => "1 step".into(),
    };
    let spread = round_significant(fit.scenario.task.spread, 3);
    let summary = format!(
        "{} of {}, fitted as {steps} at {:.1}%{}. Tools and levers act on top of that; `agentboard fit` has more choices.",
        plural(results.trials.trials(), "trial"),
        plural(results.trials.tasks(), "task"),
        100.0 * fit.step_accuracy,
        if fit.spread_known { format!(" with spread {spread}") } else { String::new() },
    );
    let of_reading = results.findings.iter().map(Finding::note);
    std::iter::once(Note::remark(summary)).chain(of_reading).chain(fit.findings.iter().map(Finding::note)).collect()
}

pub(super) fn load(results: Results) -> Loaded {
    let measured = Observations::of_runs(&results.runs, 1);
    let textbook = fit_textbook(&one_step(), &measured.target);
    let task = &textbook.scenario.task;
    let mut values = vec![
        (Key::from(&fields::NAME), Value::Text(results.title.clone())),
        (Key::from(&fields::TASK_ACCURACY), Value::Share(task.accuracy)),
    ];
    values.extend(textbook.spread_known.then(|| (Key::from(&fields::TASK_SPREAD), Value::Real(task.spread))));
    let mut alone = fit(&one_step(), &[], &measured);
    alone.scenario.observed = Some(observed(&results.runs, &alone.scenario));
    Loaded {
        notes: notes(&results, &alone).into_iter().chain(unmeasured_costs(&alone).map(Note::remark)).collect(),
        fitted: Some(Box::new(FittedLayer { measured, alone, textbook_notes: notes(&results, &textbook) })),
        runs: Some(results.runs.into()),
        ..Loaded::of_data(Layer::of(&results.name, Steps::Count(1), values))
    }
}
