//! Moving a scenario between the textbook's values and those that public results give.

use super::field::Field;
use super::key::Key;
use super::preset;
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

/// The source of the value that a calibration gives a key. One with no public results behind it is a teaching value.
pub(super) fn source_in(calibration: &str, field: &Field) -> Source {
    field.evidence_in(calibration).map_or(Source::Default, Source::Evidence)
}

impl Scenario {
    /// Lays a calibration over the scenario. `calibrated` replaces only defaults, and the others replace any value.
    pub fn calibrate_with(&mut self, calibration: &str) {
        for (field, value) in values_of(calibration) {
            if calibration != CALIBRATED || (self.source(field) == Source::Default && !self.has_own_range(field)) {
                field.set(self, value.clone());
                self.record_source(field, source_in(calibration, field));
            }
        }
    }

    /// The same with calibrated values in place of the textbook's defaults.
    pub fn calibrated(&self) -> Self {
        let mut next = self.clone();
        next.calibrate_with(CALIBRATED);
        next
    }

    /// The same with the textbook's defaults in place of calibrated values.
    pub fn textbook(&self) -> Self {
        let mut next = self.clone();
        for (field, _) in values_of(CALIBRATED) {
            if self.source(field).is_evidence() && !self.has_own_range(field) {
                next.copy_value(field, &Self::default());
            }
        }
        next
    }

    /// The same with just those calibrated values that another scenario has. The user's own values stay.
    pub fn with_calibration_of(&self, other: &Self) -> Self {
        let mut next = self.textbook();
        for (field, _) in values_of(CALIBRATED) {
            let is_open = next.source(field) == Source::Default && !next.has_own_range(field);
            if is_open && other.source(field).is_evidence() {
                next.copy_value(field, other);
            }
        }
        next
    }

    /// Whether the scenario has calibrated values, and no textbook value that could give way to one.
    pub fn is_calibrated(&self) -> bool {
        let differs = |other: &Self| switched_values().any(|(field, _)| field.get(other) != field.get(self));
        differs(&self.textbook()) && !differs(&self.calibrated())
    }

    /// Whether the key's value lies in a range that was stated for it, as a fitted value does.
    /// A range that only repeats the evidence's does not count.
    pub(super) fn has_own_range(&self, field: &'static Field) -> bool {
        let key = Key::from(field);
        let of_evidence = field.evidence_in(CALIBRATED).map(|evidence| evidence.bounds);
        let own = self.stated_bounds(key).filter(|bounds| Some(*bounds) != of_evidence);
        own.zip(field.get(self).number()).is_some_and(|([low, high], value)| (low..=high).contains(&value))
    }
}
