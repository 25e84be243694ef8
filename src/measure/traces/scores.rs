//! Scores while they are read.

use crate::measure::input::outcome::TrialOutcome;

#[derive(Clone, Debug, Default)]
pub struct PartialScore {
    /// What the attributes of one score start with.
    pub prefix: String,
    pub name: String,
    pub number: Option<f64>,
    /// What its label says, if that is a verdict in words.
    pub verdict: Option<f64>,
    pub is_of_trace: bool,
    /// Langfuse gives a category a number, which is 0 unless the category is configured.
    pub is_category: bool,
}

/// A number, or a verdict in words as 1 or 0.
pub fn value_of(text: &str) -> Option<f64> {
    let number = text.parse().ok().or_else(|| match TrialOutcome::parse(text.trim()).ok()? {
        TrialOutcome::Verdict(passed) => Some(f64::from(u8::from(passed))),
        TrialOutcome::Score(score) => Some(score),
        TrialOutcome::Errored | TrialOutcome::Unscored => None,
    });
    number.filter(|number| number.is_finite())
}

impl PartialScore {
    pub fn value(&self) -> Option<f64> {
        if self.is_category { self.verdict.or(self.number) } else { self.number.or(self.verdict) }
    }
}
