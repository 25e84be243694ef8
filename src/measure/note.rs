//! What the user should know about how files were read, with how grave it is.

use std::fmt;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Some of the data is missing from the figures.
    LostData,
    Remark,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub severity: Severity,
    pub text: String,
}

impl Note {
    pub fn lost_data(text: String) -> Self {
        Self { severity: Severity::LostData, text }
    }

    pub fn remark(text: String) -> Self {
        Self { severity: Severity::Remark, text }
    }

    /// The same note in other words.
    pub fn reworded(&self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { severity: self.severity, text: reword(&self.text) }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A typed remark on recorded runs.
pub trait Finding: fmt::Display {
    fn severity(&self) -> Severity;

    fn note(&self) -> Note {
        Note { severity: self.severity(), text: self.to_string() }
    }
}
