//! Moving a scenario between the textbook's values and those that public results give.

use super::field::Field;
use super::key::Key;
use super::preset::{self, Preset};
use super::section::Section;
use super::source::Source;
use super::types::Scenario;
use super::value::Value;

pub const CALIBRATED: &str = "calibrated";
pub const LLM_JUDGE: &str = "llm-judge";
pub const TEST_SUITE: &str = "test-suite";

/// The keys that a calibration sets, each with its value. Its description is not the task's.
pub fn values_of(name: &str) -> impl Iterator<Item = (&'static Field, &'static Value)> {
    let entries = preset::find(name).into_iter().flat_map(|preset| preset.layer.entries());
    entries.map(|(key, value)| (key.field, value)).filter(|(field, _)| field.section != Section::Top)
}

/// The calibrated values that are not the textbook's too.
pub fn switched_values() -> impl Iterator<Item = (&'static Field, &'static Value)> {
    let textbook = Scenario::default();
    values_of(CALIBRATED).filter(move |(field, value)| field.get(&textbook) != **value)
}

impl Scenario {
    /// Lays a calibration over the scenario. `given` are the keys that the user stated, even at their default.
    pub fn calibrate_with(&mut self, calibration: &Preset, given: &[&'static Field]) {
        if calibration.name == CALIBRATED {
            *self = self.calibrated(given);
        } else {
            values_of(calibration.name).for_each(|(field, value)| field.set(self, value.clone()));
        }
    }

    /// The same with calibrated values in place of the textbook's, but for those that were `given` or fitted.
    pub fn calibrated(&self, given: &[&'static Field]) -> Self {
        let textbook = Self::default();
        let mut next = self.clone();
        for (field, value) in values_of(CALIBRATED) {
            if !given.contains(&field) && !self.has_own_range(field) && field.get(self) == field.get(&textbook) {
                field.set(&mut next, value.clone());
                next.record_source(
                    field,
                    Key::from(field).calibrated_finding().map_or(Source::Default, Source::Evidence),
                );
            }
        }
        next
    }

    /// The same with the textbook's values in place of calibrated ones.
    pub fn textbook(&self) -> Self {
        let textbook = Self::default();
        let mut next = self.clone();
        for (field, value) in values_of(CALIBRATED) {
            if !self.has_own_range(field) && field.get(self) == *value {
                field.set(&mut next, field.get(&textbook));
            }
        }
        next
    }

    /// Whether the key's value lies in a range that was stated for it, as a fitted value does.
    /// A range that only repeats the evidence's does not count.
    pub(super) fn has_own_range(&self, field: &'static Field) -> bool {
        let key = Key::from(field);
        let of_evidence = key.calibrated_finding().map(|finding| finding.bounds);
        let own = self.stated_bounds(key).filter(|bounds| Some(*bounds) != of_evidence);
        own.zip(field.get(self).number()).is_some_and(|([low, high], value)| (low..=high).contains(&value))
    }
}
