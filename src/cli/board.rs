//! `agentboard` with no subcommand: the board.

use std::io::IsTerminal;
use std::path::Path;

use clap::CommandFactory;

use super::common::{FormatFlag, Layers, Status, hold_off_during, preset_names, print, while_reading};
use super::look::Look;
use super::{Cli, eval};
use crate::base::text::nearest;
use crate::base::work::finish;
use crate::base::{Error, Result};
use crate::measure::layers::Recipe;
use crate::scenario::preset;
use crate::terminal;
use crate::terminal::files::read::Disk;
use crate::ui::action::Action;
use crate::ui::app::{App, DEFAULT_LAYERS};

#[derive(clap::Args)]
pub struct BoardArgs {
    #[command(flatten)]
    layers: Layers,
    /// For a projector: large digits, heavy lines, high contrast
    #[arg(long)]
    pub present: bool,
    #[command(flatten)]
    output: FormatFlag,
}

pub fn misplaced_command() -> Error {
    Error::new("the command must come first").help("write agentboard COMMAND, and then its layers and options")
}

pub fn has_terminal() -> bool {
    std::io::stdout().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb")
}

/// Runs the app, and then prints what opens it again. `None` if the terminal cannot be had.
pub fn open(recipe: Recipe, look: &Look, is_presenting: bool, first: Vec<Action>) -> Option<Result<Status>> {
    let mut app = match finish(App::open(recipe)) {
        Ok(app) => app,
        Err(error) => return Some(Err(error)),
    };
    app.is_presenting = is_presenting;
    if !look.has_motion() {
        app = app.without_motion();
    }
    // The app answers an interrupt itself, since it has the terminal to put back.
    let ended = hold_off_during(|| terminal::run(app, look.theme(is_presenting), first)).ok()?;
    let told = print(&(ended.exit_message.join("\n") + "\n"));
    Some(if ended.status == 0 { told } else { Ok(Status::Ended(ended.status)) })
}

impl BoardArgs {
    /// Whether nothing was given that belongs after a subcommand.
    pub fn is_bare(&self) -> bool {
        self.layers.layers.is_empty() && self.layers.set.is_empty() && self.output.format == Default::default()
    }

    /// A layer that is no preset or file may have been meant as a subcommand.
    fn misspelt_command(&self) -> Option<Error> {
        let command = Cli::command();
        if self.layers.layers.iter().any(|layer| command.find_subcommand(layer).is_some() && !Path::new(layer).exists())
        {
            return Some(misplaced_command());
        }
        let first = self.layers.layers.first().filter(|first| !Path::new(first).exists() && !first.contains('.'))?;
        let commands = command.get_subcommands().map(clap::Command::get_name);
        let near = nearest(first, commands.chain(preset_names().into_iter().map(|name| name as &str)))
            .filter(|near| preset::find(near).is_none())?;
        Some(
            Error::new(format!("there is no command, preset or file `{first}`"))
                .help(format!("did you mean `agentboard {near}`?")),
        )
    }

    pub fn run(mut self, look: &Look) -> Result<Status> {
        if self.layers.layers.is_empty() && self.layers.set.is_empty() {
            self.layers.layers = DEFAULT_LAYERS.map(String::from).into();
        }
        let recipe = self.layers.recipe().map_err(|error| self.misspelt_command().unwrap_or(error))?;
        if has_terminal()
            && self.output.format == Default::default()
            && let Some(status) =
                open(while_reading(|| recipe.clone().with_runs_paired(&Disk))?, look, self.present, Vec::new())
        {
            return status;
        }
        eval::EvalArgs { output: self.output, ..eval::EvalArgs::default() }.evaluate(&recipe)
    }
}
