//! Who gave each value: the user, public results, or a built-in preset or default.
//!
//! A value alone cannot tell, since a user may state the default. So this record is kept beside a scenario, and
//! follows each layer, `--set` and move that changes it.

use std::collections::BTreeSet;

use super::basis::Finding;
use super::calibration::{CALIBRATED, switched_values};
use super::field::Field;
use super::fields;
use super::key::{Key, KeyScope, StepChoice};
use super::layer::Layer;
use super::preset::{Preset, PresetKind};
use super::section::Section;
use super::steps::{Step, Steps};
use super::types::Scenario;
use super::value::Value;
use crate::base::Result;

/// A file with this many calibrated values took them from the calibration. One alone, such as a spread of 2, is chance.
const LEAST_COPIED: usize = 2;

/// The kinds of number. The last two are accuracies that `[known]` says were not measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    User,
    Calibrated(&'static Finding),
    Teaching,
    Placeholder,
    /// A step's part of a success that was measured on whole runs.
    SharedOut,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Given {
    /// The names of the keys that the user stated.
    by_user: BTreeSet<String>,
    /// The keys outside the steps that a built-in task or pattern states.
    by_preset: Vec<&'static Field>,
    /// The steps as a preset or a lesson listed them. What differs from these is the user's.
    built_in_steps: Option<Steps>,
}

impl Given {
    /// For a scenario in which nothing is the user's, such as a lesson's.
    pub fn nothing_of(scenario: &Scenario) -> Self {
        Self { built_in_steps: Some(scenario.task.steps.clone()), ..Self::default() }
    }

    pub fn apply_preset(&mut self, preset: &'static Preset, scenario: &mut Scenario) -> Result<()> {
        if preset.name == CALIBRATED {
            *scenario = self.calibrated(scenario);
            return Ok(());
        }
        preset.apply(scenario)?;
        for (key, _) in preset.layer.entries() {
            self.forget(key, scenario);
            if key.scope == KeyScope::Top && preset.kind != PresetKind::Calibration {
                self.by_preset.push(key.field);
            }
        }
        if preset.layer.steps.is_some() {
            self.by_user.retain(|name| !name.starts_with(&format!("{}.", Section::Step.name())));
            self.built_in_steps = Some(scenario.task.steps.clone());
        }
        Ok(())
    }

    /// Applies a file's layer. `is_fitted` says that it was made from results.
    pub fn apply_file(&mut self, layer: &Layer, is_fitted: bool, scenario: &mut Scenario) -> Result<()> {
        layer.apply(scenario)?;
        let states = |field: &'static Field, value: &Value| layer.entries().any(|entry| entry == (field.into(), value));
        let copied = switched_values().filter(|(field, value)| states(field, value)).count();
        let is_saved_in_full = is_saved_in_full(layer);
        let defaults = Scenario::default();
        for (key, value) in layer.entries() {
            let is_default = key.field.section != Section::StepOn && *value == key.get(&defaults);
            let has_own_range = key.scope == KeyScope::Top && scenario.has_own_range(key.field);
            let is_calibrated =
                key.finding(scenario).is_some_and(|finding| finding.layer == CALIBRATED) && !has_own_range;
            let is_copied = is_calibrated && (is_fitted || (copied >= LEAST_COPIED && !is_default));
            if is_copied || (is_saved_in_full && is_default && !has_own_range) {
                self.forget(key, scenario);
            } else {
                self.state(key, scenario);
            }
        }
        if layer.steps.is_some() {
            self.built_in_steps = None;
        }
        Ok(())
    }

    /// Applies a `--set`, and returns its key if it was a single one.
    pub fn assign(&mut self, assignment: &str, scenario: &mut Scenario) -> Result<Option<Key>> {
        let before = scenario.clone();
        let key = scenario.assign(assignment)?;
        self.state_changes(&before, scenario);
        if let Some(key) = key {
            self.state(key, scenario);
        }
        Ok(key)
    }

    /// Takes the key as the user's, whatever its value.
    pub fn state(&mut self, key: Key, scenario: &Scenario) {
        self.by_user.insert(key.name(scenario));
    }

    /// Takes each key outside the steps that differs between the two as the user's.
    pub fn state_changes(&mut self, old: &Scenario, new: &Scenario) {
        for key in Key::all(new).into_iter().filter(|key| key.get(old) != key.get(new)) {
            self.state(key, new);
        }
    }

    fn forget(&mut self, key: Key, scenario: &Scenario) {
        self.by_user.remove(&key.name(scenario));
        self.by_preset.retain(|field| Key::from(*field) != key);
    }

    /// Makes the key the user's only if it is theirs in `other`.
    pub fn copy_key(&mut self, key: Key, other: &Self, scenario: &Scenario) {
        let name = key.name(scenario);
        if other.by_user.contains(&name) {
            self.by_user.insert(name);
        } else {
            self.by_user.remove(&name);
        }
    }

    /// Follows an edit of the files, which gave `old` and now give `new`.
    pub fn follow(&mut self, old: &Self, new: &Self) {
        self.by_user.retain(|name| new.by_user.contains(name) || !old.by_user.contains(name));
        self.by_user.extend(new.by_user.difference(&old.by_user).cloned());
        if old.built_in_steps != new.built_in_steps {
            self.built_in_steps.clone_from(&new.built_in_steps);
        }
    }

    /// Whether the user, a task or a pattern chose this key's value, so that calibration leaves it alone.
    fn is_chosen(&self, field: &'static Field) -> bool {
        self.by_user.contains(field.key) || self.by_preset.contains(&field)
    }

    pub fn chosen_fields(&self) -> Vec<&'static Field> {
        Field::top_level().filter(|field| self.is_chosen(field)).collect()
    }

    pub fn calibrated(&self, scenario: &Scenario) -> Scenario {
        scenario.calibrated(&self.chosen_fields())
    }

    pub fn textbook(&self, scenario: &Scenario) -> Scenario {
        let mut next = scenario.textbook();
        for (field, _) in switched_values().filter(|(field, _)| self.is_chosen(field)) {
            field.set(&mut next, field.get(scenario));
        }
        next
    }

    /// Whether the scenario has calibrated values, and no textbook value that could give way to one.
    pub fn is_calibrated(&self, scenario: &Scenario) -> bool {
        let differs = |other: &Scenario| switched_values().any(|(field, _)| field.get(other) != field.get(scenario));
        differs(&self.textbook(scenario)) && !differs(&self.calibrated(scenario))
    }

    pub fn origin(&self, key: Key, scenario: &Scenario) -> Origin {
        if let Some(unmeasured) = unmeasured_accuracy(key, scenario) {
            return unmeasured;
        }
        let key = key.holder(scenario);
        if self.by_user.contains(&key.name(scenario)) {
            return Origin::User;
        }
        if let Some(entry) = key.entry() {
            return self.origin_in_step(key, entry, scenario);
        }
        if key.is(&fields::TASK_MEAN_ACCURACY) {
            return self.origin(Key::of_entry(0, &fields::STEP_ACCURACY), scenario);
        }
        // Where public results bear out the default, it is called calibrated only beside other calibrated values.
        let is_textbook = || switched_values().all(|(field, value)| field.get(scenario) != *value);
        match key.finding(scenario).filter(|_| !self.by_preset.contains(&key.field)) {
            Some(finding) if finding.layer == CALIBRATED && key.is_at_default(scenario) && is_textbook() => {
                Origin::Teaching
            }
            Some(finding) => Origin::Calibrated(finding),
            _ if matches!(key.scope, KeyScope::Branch(_)) && self.built_in_steps.is_none() => Origin::User,
            _ => Origin::Teaching,
        }
    }

    fn origin_in_step(&self, key: Key, entry: usize, scenario: &Scenario) -> Origin {
        let value = key.get(scenario);
        if value == Value::Unset {
            return Origin::Teaching;
        }
        let of_all_steps = Key { scope: KeyScope::Step(StepChoice::All), ..key };
        let Some(steps) = self.built_in_steps.as_ref().filter(|_| !self.by_user.contains(&of_all_steps.name(scenario)))
        else {
            return Origin::User;
        };
        // A step may have been moved or renamed, so it is looked for by its name and then by its place.
        let name = scenario.task.steps.list().get(entry).and_then(|step| step.name.as_ref());
        let is_namesake = |step: &Step| name.is_some() && step.name.as_ref() == name;
        let place = steps.list().iter().position(is_namesake).unwrap_or(entry);
        let mut built_in = Scenario::default();
        built_in.task.steps = steps.clone();
        if key.moved_to(place).get(&built_in) == value { Origin::Teaching } else { Origin::User }
    }
}

/// The kind of an accuracy that was not measured. A count is a measurement, whatever `[known]` says of the rest.
fn unmeasured_accuracy(key: Key, scenario: &Scenario) -> Option<Origin> {
    let is_accuracy = key.field == &fields::TASK_ACCURACY
        || key.field == &fields::TASK_MEAN_ACCURACY
        || key.field == &fields::STEP_ACCURACY;
    if scenario.knows_step_shares() || !is_accuracy || key.effective(scenario).count().is_some() {
        return None;
    }
    Some(if scenario.has_placeholders() { Origin::Placeholder } else { Origin::SharedOut })
}

/// Whether the layer states every assumption, as saving a board does. Its defaults were then nobody's choice.
fn is_saved_in_full(layer: &Layer) -> bool {
    let mut in_every_version = Section::Assumptions.fields().filter(|field| field.version == 1);
    in_every_version.all(|field| layer.entries().any(|(key, _)| key.field == field))
}

impl Key {
    /// The key that holds the value in force: this one, or the one that it inherits from.
    pub fn holder(self, scenario: &Scenario) -> Self {
        let Some(entry) = self.entry().filter(|_| self.get(scenario) == Value::Unset) else { return self };
        match self.field.inherits() {
            Some(of_step) if of_step.of_step() => Self::of_entry(entry, of_step).holder(scenario),
            Some(top_level) => top_level.into(),
            None if self.field.section == Section::Safeguards => self.field.into(),
            None => self,
        }
    }

    /// Whether the key holds a number about the world, and not a name or a choice of design.
    pub fn is_input(self, scenario: &Scenario) -> bool {
        static CHOICES: [&Field; 12] = [
            &fields::SAFEGUARDS_CHECK_EVERY,
            &fields::SAFEGUARDS_GATE_JUDGES,
            &fields::SAFEGUARDS_GATE_AGREEMENT,
            &fields::SAFEGUARDS_MIN_CONFIDENCE,
            &fields::SAFEGUARDS_VOTERS,
            &fields::SAFEGUARDS_AGREEMENT,
            &fields::SAFEGUARDS_RETRIES,
            &fields::WHOLE_RUN_GATE_JUDGES,
            &fields::WHOLE_RUN_GATE_AGREEMENT,
            &fields::WHOLE_RUN_RESTARTS,
            &fields::STEP_MAX_TURNS,
            &fields::STEP_REPEAT,
        ];
        let is_choice =
            matches!(self.field.section, Section::Strategy | Section::Objective) || CHOICES.contains(&self.field);
        !is_choice && self.field.kind.range().is_some() && self.effective(scenario).number().is_some()
    }
}
