//! The sources of the values in a file from before format version 3, which records none. Nothing else guesses one.

use super::calibration::{CALIBRATED, LLM_JUDGE, TEST_SUITE, source_in, values_of};
use super::field::Field;
use super::fields;
use super::key::{Key, KeyScope};
use super::layer::Layer;
use super::section::Section;
use super::source::Source;
use super::types::Scenario;
use super::value::Value;

/// A file with this many calibrated values took them from the calibration. One alone, such as a spread of 2, is chance.
const LEAST_COPIED: usize = 2;

/// The layer `calibrated` as it was for the releases that wrote such files. It must not follow the present one.
static CALIBRATED_THEN: [(&Field, f64); 8] = [
    (&fields::TASK_SPREAD, 2.0),
    (&fields::SAFEGUARDS_GATE_CORRELATION, 0.2),
    (&fields::SAFEGUARDS_RETRY_FACTOR, 1.0),
    (&fields::WHOLE_RUN_GATE_CORRELATION, 0.2),
    (&fields::ASSUMPTIONS_HISTORY_TO_DOUBLE, 18000.0),
    (&fields::ASSUMPTIONS_INFERENCE_REACT_ERROR_FACTOR, 0.72),
    (&fields::ASSUMPTIONS_INFERENCE_COMPOSED_ERROR_FACTOR, 0.84),
    (&fields::ASSUMPTIONS_INFERENCE_THINKING_ERROR_FACTOR, 0.7),
];

impl Layer {
    /// Records the values that agentboard itself wrote, in a scenario that the layer has just been laid over.
    pub(super) fn guess_sources(&self, scenario: &mut Scenario) {
        let is_saved_in_full = self.is_saved_in_full();
        let mut guesses = Vec::new();
        if is_saved_in_full {
            let defaults = self.entries().filter(|(key, value)| **value == key.default_value());
            guesses.extend(defaults.map(|(key, _)| (key, Source::Default)));
        }
        let (at_default, moved): (Vec<_>, Vec<_>) =
            self.calibrated_fields().partition(|field| Key::from(*field).is_at_default(scenario));
        if moved.len() >= LEAST_COPIED {
            let copied = moved.into_iter().chain(at_default.into_iter().filter(|_| is_saved_in_full));
            guesses.extend(copied.map(|field| (field.into(), source_in(CALIBRATED, field))));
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

    /// The keys to which the layer gives the calibrated value of its time.
    fn calibrated_fields(&self) -> impl Iterator<Item = &'static Field> {
        let is_stated = |(field, number): &&(&'static Field, f64)| {
            self.entries().any(|(key, value)| key == Key::from(*field) && value.number() == Some(*number))
        };
        CALIBRATED_THEN.iter().filter(is_stated).map(|(field, _)| *field)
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
