use std::path::Path;
use std::sync::Arc;

use super::board;
use super::common::{Destination, FormatFlag, ReadingFlags, Status, Suggestions, warn, while_reading};
use super::fit::{design, strategy_names};
use super::look::Look;
use crate::base::{Error, Result};
use crate::measure::ab::layer::RunsLayer;
use crate::measure::ab::report::{report, with_scenario};
use crate::measure::ab::{
    AbTest, PairScenario, Split, TwoSides, USUAL_SEED, findings_on_data, findings_on_scenario, scenario_text,
    starting_point,
};
use crate::measure::input::extension::FileKind;
use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::{MAX_STEPS, Scenario, Steps};
use crate::terminal::files::read::{Disk, Piped};

/// Compare two runs of one evaluation, task by task
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard ab before.csv after.csv
  agentboard ab both.csv --split model=mini,full --out two-models.toml
  agentboard ab before.csv after.csv --lever strategy.inference=thinking --out measured.toml

A is the baseline: the difference, the wins and the losses are B's. Tasks are paired by name.
Without --lever, the file of --out holds both runs as models, ready to try a cascade.
The exit status is 0 whichever run is better.")]
pub struct AbArgs {
    /// The baseline's results, in any format that fit reads; - is standard input
    #[arg(value_name = "A", value_hint = clap::ValueHint::AnyPath)]
    a: String,
    /// The results to set against it
    #[arg(value_name = "B", required_unless_present = "split", value_hint = clap::ValueHint::AnyPath)]
    b: Option<String>,
    /// Take both runs from one file, by their values in this column
    #[arg(long, value_name = "COLUMN=A,B", value_parser = Split::parse, conflicts_with = "b")]
    split: Option<Split>,
    /// The one setting in which B differs from A; the result becomes its factor and range
    #[arg(long, value_name = "KEY=VALUE")]
    lever: Option<String>,
    /// Show the comparison on the board
    #[arg(long, conflicts_with_all = ["format", "out"])]
    board: bool,
    /// With --board: large digits, heavy lines, high contrast
    #[arg(long, requires = "board")]
    present: bool,
    /// How many steps a run takes, in the fitted scenario
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_STEPS)))]
    steps: u32,
    /// The design that A ran on: a built-in strategy, or a file
    #[arg(long, value_name = "STRATEGY", value_parser = Suggestions(strategy_names), hide_possible_values = true)]
    measured_with: Option<String>,
    /// Set one key before the fit, such as task.tools=12; with --board, after it, as on any board
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Start the fit from the textbook's values, and not from the calibrated ones
    #[arg(long)]
    textbook: bool,
    /// The seed of a permutation test that is too large to count
    #[arg(long, value_name = "S", default_value_t = USUAL_SEED)]
    seed: u64,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl AbArgs {
    fn read(&self) -> Result<TwoSides> {
        let options = self.reading.options();
        let path = Path::new(&self.a);
        match (&self.split, self.b.as_deref().unwrap_or_default()) {
            (Some(split), _) if path.is_file() || path.is_dir() => TwoSides::of_split(&self.a, split, &options, &Disk),
            (Some(split), _) => TwoSides::of_split(&self.a, split, &options, &Piped::read(path)?),
            (None, "-") if self.a == "-" => Err(Error::new("standard input can be only one of the two runs")
                .help("if it holds both, write ab - --split COLUMN=A,B")),
            (None, b) => TwoSides::of_files([&self.a, b], &options, &Disk),
        }
    }

    /// The task and A's design, before the fit.
    fn base(&self) -> Result<Scenario> {
        let mut base = starting_point(self.textbook);
        base.task.steps = Steps::Count(self.steps);
        base.known.design = self.measured_with.is_some();
        if let Some(name) = &self.measured_with {
            design(name)?.apply(&mut base)?;
        }
        for set in self.set.iter().filter(|_| !self.board) {
            base.assign(set).map_err(|error| error.within(&format!("--set {set}")))?;
        }
        if self.measured_with.is_some() {
            base.measured_with = Some(base.strategy);
        }
        Ok(base)
    }

    /// `None` where there is no terminal.
    fn open_board(&self, test: &AbTest, pair: &PairScenario, look: &Look) -> Result<Option<Result<Status>>> {
        let input = NamedLayer::Runs(Arc::new(RunsLayer::new(arguments_without_sets(), test.clone(), pair)?));
        let recipe = Recipe { sets: self.set.clone(), ..Recipe::of(vec![input]) };
        Ok(board::has_terminal().then(|| board::open(recipe, look, self.present, None)).flatten())
    }

    pub fn run(self, look: &Look) -> Result<Status> {
        self.destination.check_for(FileKind::Scenario)?;
        let base = self.base()?;
        let runs = while_reading(|| self.read())?;
        let test = runs.test(self.seed)?;
        let mut findings = findings_on_data(&test, &runs);
        let mut printout = report(&test, &findings);
        if self.board || self.lever.is_some() || self.destination.out.is_some() {
            let pair = PairScenario::of(&test, base, self.lever.as_deref())?;
            if self.board
                && let Some(status) = self.open_board(&test, &pair, look)?
            {
                return status;
            }
            let file = self.destination.out.as_ref().map(|path| path.to_string_lossy());
            if let Some(file) = &file {
                self.destination.write(&scenario_text(&test, &pair, file))?;
            }
            printout = with_scenario(printout, &test, &pair, file.as_deref());
            findings.extend(findings_on_scenario(&test, &pair));
        }
        if self.output.is_data() {
            findings.iter().map(ToString::to_string).for_each(warn);
        }
        self.output.print(&printout)
    }
}

/// This command line, to open the board again. The board adds the `--set`s that it then needs.
fn arguments_without_sets() -> Vec<String> {
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = Vec::new();
    while let Some(word) = typed.next() {
        if word == "--set" {
            typed.next();
        } else if !word.starts_with("--set=") {
            words.push(word);
        }
    }
    words
}
