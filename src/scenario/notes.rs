//! What to tell a user who set a key that does not do what they may expect.

use super::field::Field;
use super::fields;
use super::key::{Key, KeyScope};
use super::lock::LockRule;
use super::types::{Partition, Scenario};
use super::value::Value;

impl Key {
    /// A sentence for a user who set this key to no effect.
    pub fn no_effect_note(self, scenario: &Scenario) -> Option<String> {
        let name = || self.name(scenario);
        if let Some(lock) = self.lock(scenario) {
            return Some(format!("{} is locked and has no effect: {lock}", name()));
        }
        let value = self.get(scenario);
        let needs_partition = LockRule::Partition.describe(self.field);
        if let KeyScope::Model(model) = self.scope {
            let is_used = scenario.runs_on(model);
            let fix = "choose it with strategy.model, safeguards.escalate or a step's instead.model";
            return (!is_used).then(|| format!("{} has no effect, since nothing runs on `{model}`: {fix}", name()));
        }
        let is_about_parts = self.field == &fields::STEP_PART || self.field == &fields::STEP_TOOLS;
        if is_about_parts && value != Value::Unset && scenario.strategy.partition == Partition::Global {
            return Some(format!("{} has no effect: {needs_partition}", name()));
        }
        let stand_in = self.acts_as(&value, scenario)?;
        Some(format!("{} = {value} acts as {stand_in}: {needs_partition}", name()))
    }

    /// A sentence for a user whose value lies outside the range that was stated for it.
    pub fn idle_range_note(self, scenario: &Scenario) -> Option<String> {
        let [low, high] = self.idle_range(scenario)?;
        let (name, value) = (self.name(scenario), self.effective(scenario));
        Some(format!("{name} = {value} lies outside its range of {low} to {high}, so that range is not used"))
    }

    /// If this key says what a step was measured with, the key that tries another setting.
    /// A step's `model` always says so, and its `inference` does under `[measured_with]`.
    pub fn trial_key(self, scenario: &Scenario) -> Option<Self> {
        let field: &'static Field = if self.field == &fields::STEP_MODEL {
            &fields::STEP_INSTEAD_MODEL
        } else if self.field == &fields::STEP_INFERENCE && scenario.measured_with.is_some() {
            &fields::STEP_INSTEAD_INFERENCE
        } else {
            return None;
        };
        Some(Self { field, ..self })
    }

    /// A sentence for a user who changed what a step was measured with, and may have meant to try a change.
    pub fn restating_note(self, scenario: &Scenario) -> Option<String> {
        let trial = self.trial_key(scenario)?;
        let name = self.name(scenario);
        Some(format!("{name} restates what was measured; to try a change, set {}", trial.name(scenario)))
    }
}
