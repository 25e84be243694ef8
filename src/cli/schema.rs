use super::common::{Status, print};
use crate::base::Result;
use crate::scenario::schema::json_schema;

/// Print a JSON Schema of the scenario file, for an editor or a coding assistant
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard schema > agentboard.schema.json

An editor that uses Taplo reads it from a first line such as `#:schema agentboard.schema.json`.")]
pub struct SchemaArgs {
    /// A schema is always JSON
    #[arg(long, value_parser = ["json"], hide = true)]
    format: Option<String>,
}

impl SchemaArgs {
    pub fn run(self) -> Result<Status> {
        print(&format!("{:#}\n", json_schema()))
    }
}
