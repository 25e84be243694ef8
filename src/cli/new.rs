use std::path::PathBuf;

use clap::CommandFactory;

use super::Cli;
use super::common::{Status, Suggestions, check_extension, existing, print, print_note};
use crate::base::text::{clean, one_of};
use crate::base::{Error, Result};
use crate::measure::input::extension::FileKind;
use crate::scenario::{PresetKind, preset};
use crate::terminal::files::save::write_file;

const STARTER_FILE: &str = include_str!("../../presets/starter.toml");

/// Write a short commented pipeline to start from, or copy a pattern
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard new my-pipeline.toml
  agentboard new my-router.toml --from router
  agentboard my-pipeline.toml")]
pub struct NewArgs {
    /// The file to write; - is standard output
    file: PathBuf,
    /// The built-in pattern or task to copy, with its comments; `agentboard presets` lists them
    #[arg(long, value_name = "NAME", value_parser = Suggestions(copyable_names), hide_possible_values = true)]
    from: Option<String>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl NewArgs {
    pub fn run(self) -> Result<Status> {
        let name = clean(&self.file.to_string_lossy());
        let text = match &self.from {
            Some(preset) => text_to_copy(preset).map_err(|error| error.within("--from"))?,
            None => STARTER_FILE.into(),
        };
        if name == "-" {
            return print(&text);
        }
        check_extension(&self.file, FileKind::Scenario)?;
        write_file(&self.file, &text, existing(self.force))?;
        print_note(format_args!(
            "wrote {name}. Open it with `agentboard {}`: the board follows each save.",
            layer_argument(&name)
        ));
        if self.from.is_some() {
            // A copy's comments quote the figures of its original, so its values stay as they are.
            print_note("Its numbers are teaching values. Put in your own, and press E for calibrated assumptions.");
        }
        Ok(Status::Done)
    }
}

/// The presets that have steps, and so make a scenario on their own.
fn copyable_names() -> Vec<&'static str> {
    let copyable = preset::of_kind(PresetKind::Pattern).chain(preset::of_kind(PresetKind::Task));
    copyable.map(|preset| preset.name).collect()
}

fn text_to_copy(name: &str) -> Result<String> {
    let Some(preset) = preset::find(name) else {
        return Err(Error::new(format!("there is no pattern or task `{name}`")).help(one_of(name, &copyable_names())));
    };
    if matches!(preset.kind, PresetKind::Strategy | PresetKind::Calibration) {
        let (name, kind) = (preset.name, preset.kind.word());
        return Err(Error::new(format!("`{name}` is a {kind}, which has no steps to start from")).help(format!(
            "copy a pattern or a task, and open it with `agentboard FILE {name}`; `agentboard presets {name}` prints \
             the {kind} itself"
        )));
    }
    preset.copy()
}

/// A file's name as it must be typed in a shell, so that it is not taken for a preset, a command or a flag.
fn layer_argument(name: &str) -> String {
    let is_ambiguous = preset::find(name).is_some() || Cli::command().find_subcommand(name).is_some();
    let path = if is_ambiguous || name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    shlex::try_quote(&path).map_or_else(|_| path.clone(), String::from)
}
