//! The mark that says whose assumptions the figures rest on: the textbook's, calibrated ones or the user's.

use std::sync::LazyLock;

use super::action::Action;
use super::canvas::{LineWriter, width};
use crate::scenario::calibration::switched_values;
use crate::scenario::{Field, Scenario, Section, Source};

static SWITCHED_FIELDS: LazyLock<Vec<&Field>> = LazyLock::new(|| switched_values().map(|(field, _)| field).collect());

/// Which kinds of source a scenario's assumptions have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssumptionSources {
    /// Whether a textbook value stands where calibration has another.
    has_textbook: bool,
    has_calibrated: bool,
    /// Whether the user gave or fitted a value under `[assumptions]`. A task's own numbers do not count.
    has_users: bool,
}

impl AssumptionSources {
    pub fn of(scenario: &Scenario) -> Self {
        let switched = || SWITCHED_FIELDS.iter().map(|field| scenario.source(*field));
        Self {
            has_textbook: switched().any(|source| source == Source::Default),
            has_calibrated: switched().any(Source::is_evidence),
            has_users: Section::Assumptions.fields().any(|field| scenario.source(field).is_users()),
        }
    }

    pub fn is_textbook(self) -> bool {
        !self.has_calibrated && !self.has_users
    }

    pub fn word(self) -> &'static str {
        match (self.has_textbook, self.has_calibrated, self.has_users) {
            (_, false, false) => "textbook",
            (false, true, false) => "calibrated",
            (true, true, false) => "part calibrated",
            (true, false, true) => "textbook + yours",
            (_, true, true) => "calibrated + yours",
            (false, false, true) => "yours",
        }
    }

    /// Writes the longest form that fits in `columns` at the right end of a line. A click on it switches the values.
    pub fn mark(self, writer: &mut LineWriter, columns: u16) {
        let theme = writer.theme();
        let word = self.word();
        let forms = [
            format!(" assumptions: {word} · E "),
            format!(" {word} numbers · E "),
            format!(" {word} · E "),
            format!(" {word} "),
        ];
        let fitting = forms.into_iter().find(|form| width(form) <= columns);
        let style = if self.is_textbook() { theme.dim() } else { theme.accent() };
        writer.right_button(&fitting.unwrap_or_else(|| word.into()), style, Action::SwitchCalibration);
    }
}
