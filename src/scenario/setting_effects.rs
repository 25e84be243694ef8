//! Which keys of `[assumptions]` say what a lever's setting does.

use super::fields::{STRATEGY_FINE_TUNED, STRATEGY_ROUNDS};
use super::key::Key;
use super::value::Value;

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
