//! The range in which a key's true value probably lies. It follows from the value's source.

use super::calibration::CALIBRATED;
use super::field::NoEffect;
use super::fields;
use super::key::{Key, KeyScope};
use super::models::Models;
use super::section::Section;
use super::source::Source;
use super::types::Scenario;
use crate::base::number::round_significant;

/// The bounds within which a key's true value lies, 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub bounds: [f64; 2],
    /// Where the bounds come from: `User` for `[ranges]`, public results, or `Default` for a teaching range.
    pub source: Source,
}

impl Key {
    /// Nothing for a value that was given with no range. A count, such as 47/50, is its own range.
    pub fn range(self, scenario: &Scenario) -> Option<Range> {
        if let Some(bounds) = self.stated_range(scenario) {
            return Some(Range { bounds, source: Source::User });
        }
        if !self.is_assumed(scenario) {
            return None;
        }
        let evidence = match scenario.source(self) {
            Source::Evidence(evidence) => Some(evidence),
            _ => self.field.evidence_in(CALIBRATED),
        };
        match evidence {
            // With no spread, all requests are equally hard. That is the textbook's world, and no estimate.
            _ if self.is(&fields::TASK_SPREAD) && scenario.task.spread == 0.0 => None,
            Some(evidence) => {
                let [low, high] = evidence.bounds;
                // A textbook value may lie outside what public results say, and the range then reaches it.
                let value = self.get(scenario).number()?;
                Some(Range { bounds: [low.min(value), high.max(value)], source: Source::Evidence(evidence) })
            }
            None => Some(Range { bounds: self.teaching_bounds(scenario)?, source: Source::Default }),
        }
    }

    /// Whether the value is an assumption of ours about the world. A preset's task and the prices are not: they are
    /// the question that is asked.
    pub fn is_assumed(self, scenario: &Scenario) -> bool {
        match scenario.source(self) {
            Source::Evidence(_) => true,
            Source::Default => self.holds_assumption(),
            Source::Preset => {
                self.holds_assumption() && (self.is_at_default(scenario) || self.is_in_evidence(scenario))
            }
            Source::User | Source::Measured | Source::StandIn(_) => false,
        }
    }

    /// The key's stated range, unless its value has since been moved out of it.
    pub fn stated_range(self, scenario: &Scenario) -> Option<[f64; 2]> {
        let [low, high] = scenario.stated_bounds(self)?;
        let is_inside = self.effective(scenario).number().is_none_or(|value| (low..=high).contains(&value));
        (is_inside || self.is_at_default(scenario)).then_some([low, high])
    }

    /// The key's stated range, if its value lies outside it, so that it is not in force.
    pub fn idle_range(self, scenario: &Scenario) -> Option<[f64; 2]> {
        scenario.stated_bounds(self).filter(|_| self.stated_range(scenario).is_none())
    }

    fn holds_assumption(self) -> bool {
        let field = self.field;
        match self.scope {
            KeyScope::Top => {
                field.section == Section::Assumptions || field.teaching_range.is_some() || !field.evidence.is_empty()
            }
            KeyScope::Model(name) => {
                Models::is_built_in(name) && self.default_value().number().is_some_and(|factor| factor != 1.0)
            }
            _ => false,
        }
    }

    /// Whether the value lies in the range that public results give the key.
    fn is_in_evidence(self, scenario: &Scenario) -> bool {
        let evidence = self.field.evidence_in(CALIBRATED).zip(self.get(scenario).number());
        evidence.is_some_and(|(evidence, value)| (evidence.bounds[0]..=evidence.bounds[1]).contains(&value))
    }

    /// From no effect to about twice the effect that the value has. Nothing where it has none.
    fn teaching_bounds(self, scenario: &Scenario) -> Option<[f64; 2]> {
        if let Some(bounds) = self.field.teaching_range {
            return Some(bounds);
        }
        let value = self.get(scenario).number()?;
        let allowed = self.field.kind.range()?;
        let [low, high] = match self.field.no_effect {
            NoEffect::Zero => [0.0, 2.0 * value],
            NoEffect::One if value < 1.0 => [value * value, 1.0],
            NoEffect::One => [1.0, 2.0 * value - 1.0],
            NoEffect::Unbounded if value == 0.0 => return None,
            NoEffect::Unbounded => [value / 2.0, allowed.max],
        };
        let allow = |bound: f64| round_significant(bound, 3).clamp(allowed.min, allowed.max);
        (low < high).then(|| [allow(low), allow(high)])
    }
}
