//! `agentboard completions` and `agentboard man`.

use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use super::common::{Status, preset_names, print};
use crate::base::{Error, Result};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard completions bash > agentboard.bash
  agentboard completions zsh > _agentboard")]
pub struct CompletionsArgs {
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self) -> Result<Status> {
        let mut command = match self.shell {
            Shell::PowerShell | Shell::Elvish => with_presets_as_subcommands(Cli::command()),
            Shell::Zsh => with_first_layer_as_subcommand(&Cli::command()),
            _ => Cli::command(),
        };
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "agentboard", &mut script);
        print(&offer_presets_and_files(self.shell, &String::from_utf8_lossy(&script)))
    }
}

fn preset_subcommands() -> impl Iterator<Item = Command> {
    preset_names().into_iter().map(|name| Command::new(name).about("A preset"))
}

/// Adds the presets as subcommands, for shells that complete only subcommands and flags.
fn with_presets_as_subcommands(command: Command) -> Command {
    let add_presets = |subcommand: Command| {
        let takes_layers = subcommand.get_positionals().any(|arg| arg.get_id() == "layers");
        if takes_layers { subcommand.subcommands(preset_subcommands()) } else { subcommand }
    };
    command.mut_subcommands(add_presets).subcommands(preset_subcommands())
}

/// Makes the first layer a subcommand, for zsh, which finds no subcommand after a list of layers.
fn with_first_layer_as_subcommand(command: &Command) -> Command {
    let (layers, flags): (Vec<_>, Vec<_>) = command.get_arguments().cloned().partition(Arg::is_positional);
    let board_flags = flags.iter().filter(|flag| !flag.is_global_set());
    let presets = preset_subcommands().map(|preset| preset.args(&layers).args(board_flags.clone()));
    let without_layers = Command::new("agentboard").args(&flags).disable_help_subcommand(true);
    without_layers.subcommands(command.get_subcommands().cloned().chain(presets))
}

/// Patches a script to complete both presets and files as layers. clap's own scripts complete only one or the other.
fn offer_presets_and_files(shell: Shell, script: &str) -> String {
    let presets = preset_names().join(" ");
    match shell {
        Shell::Zsh => {
            let either = format!(":{{_alternative \"presets:preset:({presets})\" \"files:file:_files\"}}");
            script
                .replace("'*::layers", "'*:layers")
                .replace(&format!(":({presets})"), &either)
                .replace("'agentboard commands' commands \"$@\"", "'agentboard commands' commands \"$@\"; _files")
        }
        Shell::Fish => format!("{script}complete -c agentboard -F -a '{presets}' -d 'A preset'\n"),
        _ => script.into(),
    }
}

/// Print the manual page, in roff
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard man > agentboard.1")]
pub struct ManArgs {}

impl ManArgs {
    pub fn run(self) -> Result<Status> {
        let mut page = Vec::new();
        write_page(&mut page).map_err(|error| Error::new(format!("cannot make the manual page: {error}")))?;
        print(&String::from_utf8_lossy(&page))
    }
}

/// One page for the program and all its subcommands.
fn write_page(page: &mut Vec<u8>) -> std::io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let top = Man::new(command.clone());
    top.render_title(page)?;
    top.render_name_section(page)?;
    top.render_synopsis_section(page)?;
    top.render_description_section(page)?;
    top.render_options_section(page)?;
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    write_verbatim(page, ".SH EXAMPLES", &examples.replace("Examples:\n", ""));
    page.extend(b".SH COMMANDS\n");
    for subcommand in command.get_subcommands() {
        let help = subcommand.clone().term_width(72).render_help().to_string();
        write_verbatim(page, &format!(".SS {}", subcommand.get_name()), &help);
    }
    top.render_version_section(page)
}

/// Adds a heading, and text that roff shows as it is.
fn write_verbatim(page: &mut Vec<u8>, heading: &str, text: &str) {
    page.extend(format!("{heading}\n.nf\n").bytes());
    for line in text.lines() {
        let escaped = line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
        page.extend(format!("\\&{escaped}\n").bytes());
    }
    page.extend(b".fi\n");
}
