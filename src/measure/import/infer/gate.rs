//! The check as a gate of the scenario: where it stands, its rates, and what it costs.

use super::design::Design;
use super::imported::Limit;
use super::rates::Rates;
use crate::base::number::round_significant;
use crate::measure::fit::costs::allowed;
use crate::measure::fit::{INFERRED, state_range};
use crate::measure::runs::StepTally;
use crate::scenario::calibration::LLM_JUDGE;
use crate::scenario::{Check, Fallback, Field, Key, Probability, Scenario, Source, StandIn, Value, fields};

/// The keys of the gate of `[whole_run]`, or of the one that a step's check inherits.
pub struct GateKeys {
    pub recall: &'static Field,
    pub false_alarm: &'static Field,
    tokens: &'static Field,
    seconds: &'static Field,
    dollars: &'static Field,
}

impl GateKeys {
    pub fn of(is_restart: bool) -> Self {
        if is_restart {
            return Self {
                recall: &fields::WHOLE_RUN_GATE_RECALL,
                false_alarm: &fields::WHOLE_RUN_GATE_FALSE_ALARM,
                tokens: &fields::WHOLE_RUN_GATE_TOKENS,
                seconds: &fields::WHOLE_RUN_GATE_SECONDS,
                dollars: &fields::WHOLE_RUN_GATE_DOLLARS,
            };
        }
        Self {
            recall: &fields::SAFEGUARDS_GATE_RECALL,
            false_alarm: &fields::SAFEGUARDS_GATE_FALSE_ALARM,
            tokens: &fields::SAFEGUARDS_GATE_TOKENS,
            seconds: &fields::SAFEGUARDS_GATE_SECONDS,
            dollars: &fields::SAFEGUARDS_GATE_DOLLARS,
        }
    }
}

/// A scenario whose gates have the rates of a language model.
pub fn with_llm_judge() -> Scenario {
    let mut scenario = Scenario::default();
    scenario.calibrate_with(LLM_JUDGE);
    scenario
}

pub fn retrying(retries: u32, limit: Limit) -> Check {
    let mut check = Check::gate();
    check.set(&fields::SAFEGUARDS_RETRIES, Value::Whole(retries));
    if limit == Limit::Continues {
        check.set(&fields::SAFEGUARDS_FALLBACK, Value::Word(Fallback::Continue.word()));
    }
    check
}

fn set(scenario: &mut Scenario, field: &'static Field, value: Value, source: Source) {
    field.set(scenario, value);
    scenario.record_source(field, source);
}

fn share(share: f64) -> Value {
    Value::Share(Probability::clamped(round_significant(share, 3)))
}

/// A limit that no run reached is only the most that any took.
fn source_of(limit: Limit) -> Source {
    if limit == Limit::NotReached { INFERRED } else { Source::Measured }
}

pub fn add_restarts(scenario: &mut Scenario, design: &Design) {
    set(scenario, &fields::WHOLE_RUN_RESTARTS, Value::Whole(design.repeats), source_of(design.limit));
}

fn add_checks(scenario: &mut Scenario, design: &Design) {
    for (entry, covers) in (0..design.branches.list.len()).filter_map(|branch| design.checkpoint_of(branch)) {
        let mut check = retrying(design.repeats, design.limit);
        check.covers = covers;
        scenario.task.steps.list_mut()[entry].check = Some(check);
        for key in Key::in_entry(entry, scenario) {
            if scenario.source(key) == Source::User {
                scenario.record_source(key, source_of(design.limit));
            }
        }
    }
}

pub fn add_gate(scenario: &mut Scenario, design: &Design, rates: &Rates) {
    set(scenario, &fields::AVAILABLE_GATE, Value::Flag(true), Source::Default);
    if design.is_restart {
        set(scenario, &fields::WHOLE_RUN_GATE, Value::Flag(true), Source::Measured);
    } else {
        add_checks(scenario, design);
        if rates.sticky != scenario.task.sticky.get() {
            set(scenario, &fields::TASK_STICKY, share(rates.sticky), INFERRED);
        }
    }
    let keys = GateKeys::of(design.is_restart);
    scenario.copy_value(keys.false_alarm, &with_llm_judge());
    if let Some(bounds) = rates.false_alarm_bounds {
        set(scenario, keys.false_alarm, share(rates.false_alarm), Source::Measured);
        state_range(scenario, keys.false_alarm.into(), bounds);
    } else if keys.false_alarm.get(scenario).number() != Some(rates.false_alarm) {
        set(scenario, keys.false_alarm, share(rates.false_alarm), INFERRED);
    }
    if let Some(bounds) = rates.recall_bounds {
        set(scenario, keys.recall, share(rates.recall), INFERRED);
        state_range(scenario, keys.recall.into(), bounds);
    }
}

/// Gives the gate what one verdict of the check used.
pub fn fit_gate_costs(scenario: &mut Scenario, design: &Design, tally: &StepTally) {
    let [input, output] = [tally.input, tally.output].map(|amount| amount.estimate().map(|sum| tally.per_visit(sum)));
    let keys = GateKeys::of(design.is_restart);
    set(scenario, keys.seconds, Value::Real(allowed(keys.seconds, tally.per_visit(tally.seconds))), Source::Measured);
    let Some((input, output)) = input.zip(output) else {
        return scenario.record_source(keys.tokens, Source::StandIn(StandIn::Placeholder));
    };
    let prices = scenario.prices;
    let assumed = (input * prices.input_per_million + output * prices.output_per_million) / 1e6;
    let stated = tally.dollars.estimate().map(|sum| tally.per_visit(sum));
    let dollars = stated.unwrap_or(assumed) + tally.per_visit(tally.tool_dollars);

    // A gate's tokens cost the plain input price. Where no step pays that price, it can be the check's own.
    let own_price = 1e6 * dollars / (input + output);
    let mut model_steps = scenario.task.steps.list().iter().filter(|step| !step.is_tool());
    let is_unused =
        model_steps.all(|step| step.model.is_some_and(|model| scenario.models.get(model).input_per_million.is_some()));
    if is_unused && own_price < prices.input_per_million {
        let field = &fields::PRICES_INPUT_PER_MILLION;
        set(scenario, field, Value::Real(allowed(field, own_price)), INFERRED);
    }
    let price = scenario.prices.input_per_million / 1e6;
    let tokens = (input + output).min(dollars / price).round().min(1e9);
    set(scenario, keys.tokens, Value::Whole(tokens as u32), Source::Measured);
    let rest = allowed(keys.dollars, (dollars - tokens * price).max(0.0));
    set(scenario, keys.dollars, Value::Real(rest), stated.map_or(INFERRED, |_| Source::Measured));
}
