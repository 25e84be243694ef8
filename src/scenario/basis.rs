//! What a value rests on, judged from the scenario alone, and the range in which its true value probably lies.

use std::sync::LazyLock;

use super::calibration::{CALIBRATED, LLM_JUDGE, TEST_SUITE, values_of};
use super::field::{Field, NoEffect};
use super::fields;
use super::key::{Key, KeyScope};
use super::models::{ModelProfile, Models};
use super::section::Section;
use super::types::Scenario;
use super::value::Value;
use crate::base::number::round_significant;

/// What public results say of one key.
#[derive(Debug, PartialEq)]
pub struct Finding {
    /// The built-in layer that holds the value.
    pub layer: &'static str,
    pub fields: &'static [&'static Field],
    pub bounds: [f64; 2],
    pub source: &'static str,
}

pub static FINDINGS: [Finding; 10] = [
    Finding {
        layer: CALIBRATED,
        fields: &[&fields::TASK_SPREAD],
        bounds: [1.0, 7.0],
        source: "How often a strong model rescues a weak one, on seven benchmarks; repeated samples on CRUXEval",
    },
    Finding {
        layer: CALIBRATED,
        fields: &[&fields::ASSUMPTIONS_INFERENCE_REACT_ERROR_FACTOR],
        bounds: [0.42, 1.19],
        source: "Chain of thought on CRUXEval, 14 pairs of runs; ReAct on τ-bench airline",
    },
    Finding {
        layer: CALIBRATED,
        fields: &[&fields::ASSUMPTIONS_INFERENCE_COMPOSED_ERROR_FACTOR],
        bounds: [0.2, 0.95],
        source: "aider's architect and editor, 12 runs; search on puzzles gains far more",
    },
    Finding {
        layer: CALIBRATED,
        fields: &[&fields::ASSUMPTIONS_INFERENCE_THINKING_ERROR_FACTOR],
        bounds: [0.16, 0.94],
        source: "aider, 5 pairs of runs; DeepSeek V3 to R1 on GPQA and mock AIME (Epoch AI)",
    },
    Finding {
        layer: CALIBRATED,
        fields: &[&fields::ASSUMPTIONS_HISTORY_TO_DOUBLE],
        bounds: [6000.0, 53000.0],
        source: "RULER, 34 models; NoLiMa is far harsher",
    },
    Finding {
        layer: CALIBRATED,
        fields: &[&fields::SAFEGUARDS_GATE_CORRELATION, &fields::WHOLE_RUN_GATE_CORRELATION],
        bounds: [0.1, 0.6],
        source: "Different judges are 0.1 to 0.2 alike, and one judge that is asked again is 0.6",
    },
    Finding {
        layer: CALIBRATED,
        fields: &[&fields::SAFEGUARDS_RETRY_FACTOR],
        bounds: [0.45, 1.0],
        source: "Retries that see test output: 0.45 on aider's polyglot benchmark, and no gain on its older one",
    },
    Finding {
        layer: LLM_JUDGE,
        fields: &[&fields::SAFEGUARDS_GATE_RECALL, &fields::WHOLE_RUN_GATE_RECALL],
        bounds: [0.28, 0.68],
        source: "ReaLMistake's best judges of 2024, which catch less of a stronger model's errors",
    },
    Finding {
        layer: LLM_JUDGE,
        fields: &[&fields::SAFEGUARDS_GATE_FALSE_ALARM, &fields::WHOLE_RUN_GATE_FALSE_ALARM],
        bounds: [0.06, 0.11],
        source: "ReaLMistake's best judges of 2024",
    },
    Finding {
        layer: TEST_SUITE,
        fields: &[&fields::SAFEGUARDS_GATE_RECALL, &fields::WHOLE_RUN_GATE_RECALL],
        bounds: [0.75, 0.88],
        source: "EvalPlus's base tests against its extended ones",
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// The value that public results give.
    Calibrated(&'static Finding),
    /// A built-in guess about the world, which nobody has replaced.
    Teaching,
    /// Anything else: a measurement, a price, or a choice of design. `Given::origin` tells who gave it.
    Given,
}

/// The bounds within which a key's true value lies, 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub bounds: [f64; 2],
    pub source: RangeSource,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RangeSource {
    /// `[ranges]`.
    Stated,
    Evidence(&'static Finding),
    /// From no effect to about twice the effect.
    Teaching,
}

/// The keys outside `[assumptions]` whose default is a guess about the world, each with the range of that guess.
static GUESSES: [(&Field, [f64; 2]); 15] = [
    (&fields::TASK_STICKY, [0.0, 0.6]),
    (&fields::TASK_WRONG_AGREEMENT, [0.5, 1.0]),
    (&fields::SAFEGUARDS_GATE_RECALL, [0.05, 0.95]),
    (&fields::SAFEGUARDS_GATE_FALSE_ALARM, [0.0, 0.11]),
    (&fields::SAFEGUARDS_GATE_TOKENS, [0.0, 2000.0]),
    (&fields::SAFEGUARDS_GATE_SECONDS, [0.0, 2.0]),
    (&fields::SAFEGUARDS_CONFIDENCE_AUROC, [0.5, 0.8]),
    (&fields::SAFEGUARDS_HUMAN_ACCURACY, [0.7, 1.0]),
    (&fields::SAFEGUARDS_HUMAN_SECONDS, [0.0, 600.0]),
    (&fields::SAFEGUARDS_HUMAN_DOLLARS, [0.0, 5.0]),
    (&fields::WHOLE_RUN_GATE_RECALL, [0.05, 0.95]),
    (&fields::WHOLE_RUN_GATE_FALSE_ALARM, [0.0, 0.11]),
    (&fields::WHOLE_RUN_GATE_TOKENS, [0.0, 2000.0]),
    (&fields::WHOLE_RUN_GATE_SECONDS, [0.0, 2.0]),
    (&fields::ASSUMPTIONS_HANDOFF_PROBE_ACCURACY, [0.5, 0.95]),
];

impl Key {
    pub fn basis(self, scenario: &Scenario) -> Basis {
        if self.stated_range(scenario).is_some() && !self.is_at_default(scenario) {
            Basis::Given
        } else if let Some(finding) = self.finding(scenario) {
            Basis::Calibrated(finding)
        } else if self.is_guess() && (self.is_at_default(scenario) || self.has_value_of(TEST_SUITE, scenario)) {
            Basis::Teaching
        } else {
            Basis::Given
        }
    }

    /// The public result whose value the key has, whoever gave it.
    pub fn finding(self, scenario: &Scenario) -> Option<&'static Finding> {
        let mut of_key = FINDINGS.iter().filter(|finding| self.is_top_level() && finding.fields.contains(&self.field));
        of_key.find(|finding| self.has_value_of(finding.layer, scenario))
    }

    /// Nothing for a value that was given with no range. A count, such as 47/50, is its own range.
    pub fn range(self, scenario: &Scenario) -> Option<Range> {
        if let Some(bounds) = self.stated_range(scenario) {
            return Some(Range { bounds, source: RangeSource::Stated });
        }
        let from_evidence =
            |finding: &'static Finding| Range { bounds: finding.bounds, source: RangeSource::Evidence(finding) };
        match self.basis(scenario) {
            Basis::Given => None,
            Basis::Calibrated(finding) => Some(from_evidence(finding)),
            // With no spread, all requests are equally hard. That is the textbook's world, and no estimate.
            Basis::Teaching if self.field == &fields::TASK_SPREAD => None,
            Basis::Teaching => match self.calibrated_finding() {
                Some(finding) => Some(from_evidence(finding)),
                None => Some(Range { bounds: self.teaching_bounds(scenario)?, source: RangeSource::Teaching }),
            },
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

    fn is_top_level(self) -> bool {
        self.scope == KeyScope::Top
    }

    pub(super) fn calibrated_finding(self) -> Option<&'static Finding> {
        FINDINGS.iter().find(|finding| finding.layer == CALIBRATED && finding.fields.contains(&self.field))
    }

    /// A gate's rates count as a layer's only together, since a test suite's recall is also the default.
    fn has_value_of(self, layer: &str, scenario: &Scenario) -> bool {
        let is_partner = |field: &Field| layer != CALIBRATED && field.section == self.field.section;
        let mut together = values_of(layer).filter(|(field, _)| *field == self.field || is_partner(field));
        values_of(layer).any(|(field, _)| field == self.field)
            && together.all(|(field, value)| field.get(scenario) == *value)
    }

    fn is_guess(self) -> bool {
        match self.scope {
            KeyScope::Top => {
                self.field.section == Section::Assumptions
                    || self.field == &fields::TASK_SPREAD
                    || GUESSES.iter().any(|(field, _)| *field == self.field)
            }
            KeyScope::Model(name) => {
                Models::is_built_in(name) && self.default_value().number().is_some_and(|factor| factor != 1.0)
            }
            _ => false,
        }
    }

    pub(super) fn default_value(self) -> Value {
        static DEFAULTS: LazyLock<Scenario> = LazyLock::new(Scenario::default);
        match self.scope {
            KeyScope::Step(_) | KeyScope::StepOn(..) | KeyScope::Branch(_) => Value::Unset,
            KeyScope::Model(name) => self.field.get_in_model(&ModelProfile::default_of(name)),
            _ => self.field.get(&DEFAULTS),
        }
    }

    pub(super) fn is_at_default(self, scenario: &Scenario) -> bool {
        self.get(scenario) == self.default_value()
    }

    /// From no effect to about twice the effect that the value has. Nothing where it has none.
    fn teaching_bounds(self, scenario: &Scenario) -> Option<[f64; 2]> {
        if let Some((_, bounds)) = GUESSES.iter().find(|(field, _)| *field == self.field) {
            return Some(*bounds);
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
