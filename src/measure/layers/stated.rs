//! Which keys of a scenario were stated, and so are not merely defaults.

use super::fitted::FittedLayer;
use super::{Input, Recipe};
use crate::base::Result;
use crate::scenario::{Field, Key, KeyScope, Origin, PresetKind};

impl Recipe {
    /// The keys outside the steps that a layer or a `--set` states, whatever value it gives them.
    /// Calibrated values are not among them.
    pub fn stated_fields(&self) -> Result<Vec<&'static Field>> {
        let built = self.build_in_full()?;
        let mut keys = built.set_keys;
        for input in self.inputs_in_force() {
            if !matches!(input, Input::Preset(preset) if preset.kind == PresetKind::Calibration) {
                keys.extend(input.layer().entries().map(|(key, _)| key));
            }
            keys.extend(input.fitted().into_iter().flat_map(FittedLayer::fields).map(Key::from));
        }
        let is_calibrated = |key: Key| matches!(built.given.origin(key, &built.scenario), Origin::Calibrated(_));
        keys.retain(|key| key.scope == KeyScope::Top && !is_calibrated(*key));
        Ok(keys.into_iter().map(|key| key.field).collect())
    }
}
