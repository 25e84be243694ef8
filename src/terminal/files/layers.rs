//! Opening the layers that a user names.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::read::load;
use crate::base::text::did_you_mean;
use crate::base::{Error, Result};
use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::{Preset, PresetKind, preset};

/// The preset that a layer's name means. A file wins over a pattern, since it opened before there were patterns.
pub fn preset_named(name: &str) -> Option<&'static Preset> {
    preset::find(name).filter(|preset| preset.kind != PresetKind::Pattern || !Path::new(name).is_file())
}

/// A built-in preset's name, or else a file; "-" is standard input.
pub fn open_layer(name: &str) -> Result<NamedLayer> {
    if let Some(preset) = preset_named(name) {
        return Ok(NamedLayer::Preset(preset));
    }
    let is_missing = Path::new(name).symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    if name != "-" && is_missing {
        let presets = preset::all().iter().map(|preset| preset.name);
        let near = did_you_mean(name.trim_end_matches(".toml"), presets);
        return Err(Error::new(format!("there is no preset or file `{name}`"))
            .help(format!("{near}`agentboard presets` lists the presets")));
    }
    Ok(NamedLayer::File { name: name.into(), loaded: Arc::new(load(name)?) })
}

pub fn open_recipe<S: AsRef<str>>(layers: &[S], sets: &[S]) -> Result<Recipe> {
    let inputs = layers.iter().map(|name| open_layer(name.as_ref())).collect::<Result<_>>()?;
    let sets = sets.iter().map(|set| set.as_ref().into()).collect();
    Ok(Recipe { inputs, sets, ..Recipe::default() })
}

/// The same recipe, with each file read again.
pub fn reread(recipe: &Recipe) -> Result<Recipe> {
    let again = |input: &NamedLayer| if input.path().is_some() { open_layer(input.name()) } else { Ok(input.clone()) };
    let inputs = recipe.inputs.iter().map(again).collect::<Result<_>>()?;
    Ok(Recipe { inputs, ..recipe.clone() }.with_textbook(recipe.textbook))
}
