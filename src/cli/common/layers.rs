//! The layers and `--set`s on a command line, opened.

use super::{Suggestions, preset_names, warn, while_reading};
use crate::analysis::compare::Design;
use crate::base::Result;
use crate::base::text::clean;
use crate::engine::{CompiledScenario, warnings};
use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::Scenario;
use crate::terminal::files::layers::{open_layer, open_recipe};

#[derive(clap::Args, Clone, Default)]
pub struct Layers {
    /// Presets or files (scenario TOML, a table of steps, results, traces), laid left to right; - is standard input
    #[arg(value_name = "LAYER", value_parser = Suggestions(preset_names), hide_possible_values = true)]
    pub layers: Vec<String>,
    /// Set one key after the layers, such as task.coupling=20%
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Take only accuracy and spread from evaluation results, and the textbook's defaults for all else
    #[arg(long, hide_short_help = true)]
    pub textbook: bool,
}

impl Layers {
    pub fn recipe(&self) -> Result<Recipe> {
        Ok(while_reading(|| open_recipe(&self.layers, &self.set))?.with_textbook(self.textbook))
    }

    pub fn open(&self) -> Result<(Recipe, CompiledScenario)> {
        let recipe = self.recipe()?;
        model(&recipe).map(|model| (recipe, model))
    }

    /// For a command that tries other designs, and so may unlock what this one leaves unused.
    pub fn open_task(&self) -> Result<(Recipe, Scenario)> {
        let recipe = self.recipe()?;
        let scenario = recipe.build()?;
        recipe.notes(true).into_iter().for_each(warn);
        Ok((recipe, scenario))
    }
}

/// The recipe's model. Warnings go to standard error.
pub fn model(recipe: &Recipe) -> Result<CompiledScenario> {
    let model = CompiledScenario::new(recipe.build()?);
    recipe.notes(false).into_iter().for_each(warn);
    warnings(&model).into_iter().for_each(warn);
    Ok(model)
}

/// The design that each `--with` makes of the recipe.
pub fn designs(recipe: &Recipe, with: &[String]) -> Result<Vec<Design>> {
    let inputs: Vec<NamedLayer> = with.iter().map(|name| while_reading(|| open_layer(name))).collect::<Result<_>>()?;
    let known = recipe.notes_on_replaced_tasks();
    for input in &inputs {
        let notes = recipe.with(input.clone()).notes_on_replaced_tasks();
        notes.iter().filter(|note| !known.contains(note)).map(|note| clean(note)).for_each(warn);
    }
    let as_typed = |(input, name): (&NamedLayer, &String)| {
        Ok(Design { name: clean(name), ..design(input, &recipe.with(input.clone()))? })
    };
    inputs.iter().zip(with).map(as_typed).collect()
}

/// The design that a recipe builds, under the name of one of its layers.
pub fn design(named_after: &NamedLayer, recipe: &Recipe) -> Result<Design> {
    let name = clean(named_after.name());
    let title = if let NamedLayer::Preset(preset) = named_after { preset.title.clone() } else { name.clone() };
    Ok(Design { name, title, scenario: recipe.build()? })
}
