//! What to tell a user who set a key that does not do what they may expect.

use super::effect::most_held;
use super::field::{Field, Tag};
use super::fields;
use super::key::{Key, KeyScope};
use super::lock::LockRule;
use super::section::Section;
use super::types::{Partition, Scenario};
use super::value::Value;
use crate::base::text::plural;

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

    /// Why the move of this key to its present setting has changed no figure, as a clause.
    pub fn why_idle(self, scenario: &Scenario) -> String {
        let value = self.get(scenario);
        if let Some(stand_in) = self.acts_as(&value, scenario) {
            return format!("{value} acts as {stand_in} until the work is divided, by A");
        }
        let task = &scenario.task;
        let keep = scenario.assumptions.update(scenario.strategy.update).keep;
        let divides_work = self.field.has(Tag::DividesWork);
        let reason = match self.field {
            _ if self.is(&fields::STRATEGY_UPDATE) && most_held(scenario) == 0 => "no step has a history to read",
            _ if self.is(&fields::STRATEGY_UPDATE) && most_held(scenario) <= keep.into() => {
                return format!("the history never outgrows the {} that {value} keeps", plural(keep.into(), "token"));
            }
            _ if divides_work && task.steps.total() == 1 => "a task of one step has nothing to divide",
            _ if self.is(&fields::STRATEGY_PARTS) && scenario.strategy.parts > task.steps.total() => {
                "there are more parts than steps"
            }
            _ if divides_work && task.tools <= 1 => "this task has no tools to share out",
            field if field.section == Section::Strategy && !self.can_act(scenario) => "no step follows this lever",
            _ => "nothing in this design tells the two settings apart",
        };
        reason.into()
    }

    fn can_act(self, scenario: &Scenario) -> bool {
        self.field.usual_settings().iter().any(|value| self.has_something_to_act_on(value, scenario))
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
