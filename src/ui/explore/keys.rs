//! The keys that Explore can vary.

use crate::analysis::advise::capability::Capability;
use crate::scenario::{Field, Key, KeyScope, Scenario, Section, Tag, Value, ValueKind, fields};
use crate::ui::setup::step_keys;

/// The picker offers the keys of this many steps one by one.
const MOST_STEPS_OFFERED: usize = 100;

/// Whether varying the key can do anything: its step exists, and the steps do not all override it.
pub fn can_vary(key: Key, scenario: &Scenario) -> bool {
    let name_exists = match key.scope {
        KeyScope::Model(model) | KeyScope::StepOn(_, model) => scenario.models.contains(model),
        KeyScope::Branch(branch) => scenario.task.branches.len() > 1 && scenario.task.resolve_branch(branch).is_ok(),
        _ => true,
    };
    match key.field.section {
        _ if key.field.kind == ValueKind::Text || !name_exists => false,
        Section::Available | Section::Known => false,
        Section::Task => !key.is_locked(scenario),
        Section::Step | Section::StepOn => key.entry().unwrap_or(0) < scenario.task.steps.list().len(),
        _ => true,
    }
}

/// Whether the key has more than one setting that `[available]` allows.
fn has_a_choice(key: Key, scenario: &Scenario) -> bool {
    let is_allowed = |value: &Value| Capability::missing_for(key, value, scenario).is_none();
    key.stops(scenario).into_iter().filter(is_allowed).count() > 1
}

/// The keys that the picker offers: those that apply to this scenario, as Setup lists them.
pub fn offered(scenario: &Scenario) -> Vec<Key> {
    let mut keys = Vec::from_iter(Some(Key::accuracy(scenario)).filter(|key| !key.is(&fields::TASK_ACCURACY)));
    let top_level = Field::top_level().map(Key::from);
    keys.extend(top_level.filter(|key| key.is_in_sight(scenario) && has_a_choice(*key, scenario)));
    keys.extend(Key::in_section(Section::Branches, scenario));
    if scenario.uses_models() {
        keys.extend(Key::in_section(Section::Models, scenario));
    }

    let entries = 0..scenario.task.steps.list().len().min(MOST_STEPS_OFFERED);
    let mut of_steps: Vec<Key> = entries.flat_map(|entry| step_keys::shown(entry, scenario)).collect();
    of_steps.retain(|key| match key.field.section {
        Section::Step => !key.field.has(Tag::StepCheck),
        Section::StepOn => key.get(scenario) != Value::Unset,
        _ => false,
    });
    let applies_to_a_step = |field: &&Field| of_steps.iter().any(|key| key.field == *field);
    keys.extend(Section::Step.fields().filter(applies_to_a_step).map(Key::from));
    keys.extend(of_steps);
    keys.retain(|key| can_vary(*key, scenario));
    keys
}
