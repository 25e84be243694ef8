//! The moves that only a scenario with shapes is advised on: models, picks, panels, resends and turn limits.

use crate::scenario::{Field, Key, Scenario, Section, Step, Value, fields};

/// Whether the scenario uses any key that version 2 of the format added. One that does not gets none of these moves,
/// because scripts may rely on the advice for a file of version 1.
pub fn has_shapes(scenario: &Scenario) -> bool {
    let defaults = Scenario::default();
    let is_new = |field: &&Field| field.version > 1 && !matches!(field.section, Section::Available | Section::Known);
    let new_step_fields: Vec<&Field> = Field::of_steps().filter(is_new).collect();
    let uses_new_key =
        |entry| new_step_fields.iter().any(|field| Key::of_entry(entry, field).get(scenario) != Value::Unset);
    scenario.uses_models()
        || !scenario.task.branches.is_empty()
        || Field::top_level().filter(is_new).any(|field| field.get(scenario) != field.get(&defaults))
        || (0..scenario.task.steps.list().len()).any(uses_new_key)
}

/// Each key with another setting. Those of the design as a whole come first, then those of the steps that run most
/// often. There are at most `most`.
pub fn settings(scenario: &Scenario, most: usize) -> Vec<(Key, Value)> {
    if !has_shapes(scenario) {
        return Vec::new();
    }
    let uses_models = scenario.uses_models();
    let mut settings = Vec::new();
    for key in Field::top_level().filter(|field| field.version > 1).map(Key::from) {
        let is_design = key.field.section != Section::Prices;
        if is_design && (uses_models || !key.field.kind.names_model()) {
            let acts = |value: &Value| key.has_something_to_act_on(value, scenario);
            settings.extend(key.usual_settings(scenario).into_iter().filter(acts).map(|value| (key, value)));
        }
    }

    let task = &scenario.task;
    let how_often = |step: &Step| task.share_taking(step) * f64::from(step.times()) * step.turns.unwrap_or(1.0);
    let mut entries: Vec<(usize, f64)> = task.steps.list().iter().map(how_often).enumerate().collect();
    entries.retain(|(_, frequency)| *frequency > 0.0);
    entries.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    for (entry, _) in entries {
        let step = &task.steps.list()[entry];
        if settings.len() >= most {
            break;
        }
        for field in fields_to_move(step, scenario, uses_models) {
            let key = Key::of_entry(entry, field);
            settings.extend(other_settings(key, step, scenario).into_iter().map(|value| (key, value)));
        }
    }
    settings.truncate(most);
    settings
}

/// A step's own `model` and `inference` say what was measured, so a change of either is tried through `instead`.
fn fields_to_move(step: &Step, scenario: &Scenario, uses_models: bool) -> Vec<&'static Field> {
    let mut movable = Vec::new();
    if step.turns.is_some() {
        movable.push(&fields::STEP_MAX_TURNS);
    }
    let lever_does_the_same = scenario.task.steps.list().len() == 1 && step.model.or(step.instead_model).is_none();
    if uses_models && !lever_does_the_same && (!step.is_tool() || !step.on.is_empty()) {
        movable.push(&fields::STEP_INSTEAD_MODEL);
    }
    if !step.is_tool() && step.inference.or(step.instead_inference).is_some() {
        movable.push(&fields::STEP_INSTEAD_INFERENCE);
    }
    if step.fail_retries.is_some() && step.fails.unwrap_or(scenario.task.fails).get() > 0.0 {
        movable.push(&fields::STEP_FAIL_RETRIES);
    }
    if let Some(check) = &step.check {
        // What a check leaves out is moved under `[safeguards]`.
        let is_own = |field| check.get(field) != Value::Unset;
        if is_own(&fields::SAFEGUARDS_PICK) && check.over(&scenario.safeguards).voters > 1 {
            movable.push(&fields::SAFEGUARDS_PICK);
        }
        if is_own(&fields::SAFEGUARDS_ESCALATE) && uses_models {
            movable.push(&fields::SAFEGUARDS_ESCALATE);
        }
    }
    movable
}

fn other_settings(key: Key, step: &Step, scenario: &Scenario) -> Vec<Value> {
    let mut values = key.usual_settings(scenario);
    if let Some(turns) = step.turns().filter(|_| key.field == &fields::STEP_MAX_TURNS) {
        let nearby = [turns.most.div_ceil(2), 2 * turns.most].map(Value::Whole);
        values.retain(|value| !nearby.contains(value));
        values.extend(nearby);
    }
    let present = key.effective(scenario);
    values.retain(|value| *value != present);
    values
}
