use serde_json::{Value as Json, json};

use super::common::{FormatFlag, Status, Suggestions, preset_names, print};
use crate::base::document::{OutputFormat, Printout, TextTable, object};
use crate::base::text::one_of;
use crate::base::{Error, Result};
use crate::scenario::{Preset, preset};

/// List the built-in tasks, strategies, patterns and calibrations, or print one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard presets
  agentboard presets invoice-intake > mine.toml
  agentboard presets router")]
pub struct PresetsArgs {
    /// The preset to print, as TOML
    #[arg(value_parser = Suggestions(preset_names), hide_possible_values = true)]
    name: Option<String>,
    #[command(flatten)]
    output: FormatFlag,
}

fn row(preset: &Preset) -> Json {
    json!({"name": preset.name, "kind": preset.kind.word(), "description": preset.description, "title": preset.title})
}

impl PresetsArgs {
    pub fn run(self) -> Result<Status> {
        let Some(name) = &self.name else {
            let mut table = TextTable::new(["name", "kind", "description"]);
            for preset in preset::all() {
                table.row([preset.name, preset.kind.word(), &preset.description]);
            }
            return self.output.print(&Printout::new(preset::all().iter().map(row).collect()).table(table));
        };
        let preset = preset::find(name)
            .ok_or_else(|| Error::new(format!("there is no preset `{name}`")).help(one_of(name, &preset_names())))?;
        let toml = &preset.layer.source.text;
        if self.output.format == OutputFormat::Table {
            return print(toml);
        }
        let data = json!([object([row(preset), json!({"toml": toml})])]);
        self.output.print(&Printout::new(data).heading(&preset.title).code("toml", toml))
    }
}
