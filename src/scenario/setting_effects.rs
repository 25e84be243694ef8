//! Which keys of `[assumptions]` say what a lever's setting does.

use super::field::Field;
use super::fields::{STRATEGY_FINE_TUNED, STRATEGY_ROUNDS};
use super::key::Key;
use super::source::Source;
use super::types::Scenario;
use super::value::Value;

impl Scenario {
    /// Whether recorded runs gave the effect of any lever.
    pub fn has_measured_effect(&self) -> bool {
        let is_effect = |field: &&Field| field.key.starts_with("assumptions.");
        self.stated_fields().into_iter().filter(is_effect).any(|field| self.source(field) == Source::Measured)
    }
}

impl Key {
    /// The key that holds one effect of this lever's setting, such as its `error_factor`, if the setting has it.
    pub fn effect_of(self, setting: &Value, effect: &str) -> Option<Self> {
        let table = match setting {
            Value::Word(word) => format!("{}.{word}", self.field.key.strip_prefix("strategy.")?),
            Value::Flag(true) if self.is(&STRATEGY_FINE_TUNED) => "fine_tuning".into(),
            Value::Whole(1..) if self.is(&STRATEGY_ROUNDS) => "collaboration".into(),
            _ => return None,
        };
        Self::outside_steps(&format!("assumptions.{table}.{effect}"))
    }
}
