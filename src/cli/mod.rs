//! The command line: one file for each subcommand.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "only the core may not"
)]

mod ab;
mod advise;
mod board;
mod common;
mod compare;
mod eval;
mod evidence;
mod explain;
mod export;
mod fit;
mod format;
mod import;
mod learn;
mod look;
mod new;
mod optimize;
mod presets;
mod replay;
mod schema;
mod shell;
mod simulate;
mod solve;
mod sweep;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::Result;
use common::Status;

/// Explore the trade-offs between AI agent designs on a live board.
///
/// With no command, it opens the board. A scenario is built from layers, left to right, then each --set.
#[derive(Parser)]
#[command(name = "agentboard", version, max_term_width = 100)]
#[command(after_help = "Examples:
  agentboard
  agentboard code-change deep-thinking
  agentboard invoice-intake four-layers --set task.step.extract.accuracy=47/50

Without a terminal, it prints what eval would.
Exit status: 0 done; 1 a requirement is not met, or there is no solution; 2 bad input.")]
struct Cli {
    #[command(flatten)]
    board: board::BoardArgs,
    #[command(flatten)]
    look: look::Look,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Eval(eval::EvalArgs),
    Explain(explain::ExplainArgs),
    Simulate(simulate::SimulateArgs),
    Presets(presets::PresetsArgs),
    Compare(compare::CompareArgs),
    Sweep(sweep::SweepArgs),
    Solve(solve::SolveArgs),
    Advise(advise::AdviseArgs),
    Evidence(evidence::EvidenceArgs),
    Optimize(optimize::OptimizeArgs),
    Fit(Box<fit::FitArgs>),
    Ab(Box<ab::AbArgs>),
    Import(Box<import::ImportArgs>),
    Replay(Box<replay::ReplayArgs>),
    New(new::NewArgs),
    Learn(learn::LearnArgs),
    Export(export::ExportArgs),
    Schema(schema::SchemaArgs),
    Completions(shell::CompletionsArgs),
    Man(shell::ManArgs),
}

fn dispatch(cli: Cli) -> Result<Status> {
    let Some(command) = cli.command else { return cli.board.run(&cli.look) };
    if !cli.board.is_bare() {
        return Err(board::misplaced_command());
    }
    match command {
        Command::Eval(args) => args.run(),
        Command::Explain(args) => args.run(),
        Command::Simulate(args) => args.run(),
        Command::Presets(args) => args.run(),
        Command::Compare(args) => args.run(),
        Command::Sweep(args) => args.run(&cli.look),
        Command::Solve(args) => args.run(),
        Command::Advise(args) => args.run(),
        Command::Evidence(args) => args.run(&cli.look),
        Command::Optimize(args) => args.run(),
        Command::Fit(args) => args.run(),
        Command::Ab(args) => args.run(&cli.look),
        Command::Import(args) => args.run(),
        Command::Replay(args) => args.run(),
        Command::New(args) => args.run(),
        Command::Learn(args) => args.run(&cli.look, cli.board.present),
        Command::Export(args) => args.run(&cli.look, cli.board.present),
        Command::Schema(args) => args.run(),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    }
}

/// Runs the `agentboard` program on this process's arguments.
pub fn run() -> ExitCode {
    crate::terminal::files::save::survive_size_limit();
    let status = dispatch(Cli::parse()).unwrap_or_else(|error| {
        common::print_note(format_args!("error: {error}"));
        Status::BadInput
    });
    ExitCode::from(status.code())
}
