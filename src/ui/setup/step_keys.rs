//! Which of a step's many keys Setup shows: those that it sets, and those that could change it.

use crate::scenario::Tag;
use crate::scenario::fields::*;
use crate::scenario::{Field, Key, KeyScope, Name, Partition, Safeguards, Scenario, Section, Step, Value};

pub fn shown(entry: usize, scenario: &Scenario) -> Vec<Key> {
    let step = &scenario.task.steps.list()[entry];
    let uses_models = scenario.uses_models();
    let applies = |key: &Key| match (key.scope, &step.check) {
        (KeyScope::StepOn(_, model), _) => uses_models && model != home_model(step, scenario),
        (_, None) if key.field.is_inside_check() => false,
        (_, Some(check)) if key.field.section == Section::Safeguards => {
            applies_to_check(key.field, &check.over(&scenario.safeguards))
        }
        _ => applies_to_step(key.field, step, scenario),
    };
    let mut keys = Key::in_entry(entry, scenario);
    keys.retain(|key| key.get(scenario) != Value::Unset || applies(key));

    // A key that tries a change takes the place of the one that says what was measured, which comes after it.
    for measured in keys.clone() {
        let trial = measured.trial_key(scenario).and_then(|trial| keys.iter().position(|key| *key == trial));
        if let (Some(trial), Some(own)) = (trial, keys.iter().position(|key| *key == measured)) {
            keys.swap(own, trial);
        }
    }
    keys
}

/// The model that the step's own figures describe.
fn home_model(step: &Step, scenario: &Scenario) -> Name {
    step.model.or(scenario.measured_with.map(|with| with.model)).unwrap_or(Name::STANDARD)
}

fn applies_to_step(field: &'static Field, step: &Step, scenario: &Scenario) -> bool {
    let is_partitioned = scenario.strategy.partition != Partition::Global;
    match field {
        _ if step.is_tool() && field.has(Tag::NotForTools) => false,
        _ if field == &STEP_BRANCH => !scenario.task.branches.is_empty(),
        _ if field == &STEP_TURNS_P95 || field == &STEP_MAX_TURNS => step.turns.is_some(),
        _ if field == &STEP_INSTEAD_INFERENCE => scenario.measured_with.is_some(),
        _ if field == &STEP_LANE => step.part.is_none(),
        _ if field == &STEP_PART => is_partitioned && step.lane.is_none(),
        _ if field == &STEP_TOOLS => is_partitioned,
        _ if field == &STEP_FAIL_RETRIES => step.fails.unwrap_or(scenario.task.fails).get() > 0.0,
        _ => true,
    }
}

fn applies_to_check(field: &'static Field, guard: &Safeguards) -> bool {
    match field {
        _ if field == &SAFEGUARDS_GATE_JUDGES => guard.gate.on,
        _ if field == &SAFEGUARDS_GATE_AGREEMENT || field == &SAFEGUARDS_GATE_CORRELATION => {
            guard.gate.on && guard.gate.judges > 1
        }
        _ if field == &SAFEGUARDS_PICK => guard.voters > 1,
        _ if [&SAFEGUARDS_RETRY_FACTOR, &SAFEGUARDS_RETRY_TOKENS, &SAFEGUARDS_RETRY_SHARE].contains(&field) => {
            guard.retries > 0
        }
        _ => true,
    }
}
