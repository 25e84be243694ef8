//! The sources of the values in a file from before format version 3, which records none. Nothing else guesses one.

use super::calibration::{CALIBRATED, LLM_JUDGE, TEST_SUITE, source_in, switched_values, values_of};
use super::field::Field;
use super::key::{Key, KeyScope};
use super::layer::Layer;
use super::section::Section;
use super::source::Source;
use super::types::Scenario;
use super::value::Value;

/// A file with this many calibrated values took them from the calibration. One alone, such as a spread of 2, is chance.
const LEAST_COPIED: usize = 2;

impl Layer {
    /// Records the values that agentboard itself wrote, in a scenario that the layer has just been laid over.
    pub(super) fn guess_sources(&self, scenario: &mut Scenario) {
        let is_saved_in_full = self.is_saved_in_full();
        let mut guesses = Vec::new();
        if is_saved_in_full {
            let defaults = self.entries().filter(|(key, value)| **value == key.default_value());
            guesses.extend(defaults.map(|(key, _)| (key, Source::Default)));
        }
        if switched_values().filter(|(field, value)| self.states(field, value)).count() >= LEAST_COPIED {
            let is_copied = |field: &'static Field| is_saved_in_full || !Key::from(field).is_at_default(scenario);
            let copied = values_of(CALIBRATED).filter(|(field, value)| self.states(field, value) && is_copied(field));
            guesses.extend(copied.map(|(field, _)| (field.into(), source_in(CALIBRATED, field))));
        }
        for gate in [LLM_JUDGE, TEST_SUITE] {
            if values_of(gate).all(|(field, value)| self.states(field, value)) {
                guesses.extend(values_of(gate).map(|(field, _)| (field.into(), source_in(gate, field))));
            }
        }
        for (key, source) in guesses {
            // A value with a range of its own was fitted or chosen.
            if key.scope != KeyScope::Top || !scenario.has_own_range(key.field) {
                scenario.record_source(key, source);
            }
        }
    }

    fn states(&self, field: &'static Field, value: &Value) -> bool {
        self.entries().any(|entry| entry == (field.into(), value))
    }

    /// Whether the layer states every assumption, as saving a board does. Its defaults were then nobody's choice.
    fn is_saved_in_full(&self) -> bool {
        let mut in_every_version = Section::Assumptions.fields().filter(|field| field.version == 1);
        in_every_version.all(|field| self.entries().any(|(key, _)| key.field == field))
    }
}
