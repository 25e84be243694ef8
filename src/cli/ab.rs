use std::sync::Arc;

use super::board;
use super::common::{
    Destination, FormatFlag, ReadingFlags, Rereadable, ScoreFlags, Status, Suggestions, print_note, warn, while_reading,
};
use super::fit::{design, strategy_names};
use super::look::Look;
use crate::base::document::Printout;
use crate::base::{Error, Result};
use crate::measure::ab::layer::RunsLayer;
use crate::measure::ab::report::{notes, report, report_on_gates, sentences, with_scenario};
use crate::measure::ab::{
    AbTest, GateResult, Metric, PairScenario, RegressionGate, Split, TwoSides, USUAL_SEED, check_shared_results,
    findings_on_costs, findings_on_reading, findings_on_scenario, needs_second_run, scenario_text, starting_point,
};
use crate::measure::input::extension::FileKind;
use crate::measure::layers::{NamedLayer, Recipe};
use crate::measure::recorded::RunOptions;
use crate::scenario::{MAX_STEPS, Scenario, Steps};

/// Compare two runs of one evaluation, task by task
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard ab before.csv after.csv
  agentboard ab both.csv --split model=mini,full --out two-models.toml
  agentboard ab before.csv after.csv --lever strategy.inference=thinking --out measured.toml
  agentboard ab before.csv after.csv --lever strategy.partition=agents --steps 8
  agentboard ab before.csv after.csv --fail-if-worse success --margin success=3
  agentboard ab before.jsonl after.jsonl --score correct

A is the baseline: the difference, the wins and the losses are B's. Tasks are paired by name.
Traces that name no task are compared unpaired.
Without --lever, the file of --out holds both runs as models, ready to try a cascade.
The exit status is 1 if a gate of --fail-if-worse fails, and otherwise 0 whichever run is better.")]
pub struct AbArgs {
    /// The baseline's results or traces, in any format that fit or import reads; - is standard input
    #[arg(value_name = "A", value_hint = clap::ValueHint::AnyPath)]
    a: String,
    /// The results or traces to set against it
    #[arg(value_name = "B", value_hint = clap::ValueHint::AnyPath)]
    b: Option<String>,
    /// Take both runs from one file, by their values in this column
    #[arg(long, value_name = "COLUMN=A,B", value_parser = Split::parse, conflicts_with = "b")]
    split: Option<Split>,
    /// A column that groups the tasks, such as the passage that questions share; whole groups are tested
    #[arg(long, value_name = "COLUMN")]
    cluster: Option<String>,
    /// Compare the means of a graded score, in place of how often it passes
    #[arg(long)]
    mean: bool,
    /// Exit with status 1 where B is worse beyond noise: success, dollars or seconds
    #[arg(long, value_name = "FIGURE", value_delimiter = ',', conflicts_with = "board")]
    fail_if_worse: Vec<String>,
    /// Fail unless the interval shows that B is within this: points of success, or a percentage of dollars or seconds
    #[arg(long, value_name = "FIGURE=X", value_delimiter = ',', requires = "fail_if_worse")]
    margin: Vec<String>,
    /// The one lever in which B differs from A; the result becomes its factor and range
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
    #[command(flatten)]
    scores: ScoreFlags,
    /// The verdicts on B's traces, where --results holds only A's
    #[arg(long, value_name = "FILE", requires = "file_of_verdicts", value_hint = clap::ValueHint::AnyPath)]
    #[arg(help_heading = "Reading traces")]
    results_b: Option<String>,
}

impl AbArgs {
    fn read(&self) -> Result<TwoSides> {
        if self.a == "-" && self.b.as_deref() == Some("-") {
            return Err(Error::new("standard input can be only one of the two runs")
                .help("if it holds both, write ab - --split COLUMN=A,B"));
        }
        let mut options = self.scores.options(&self.reading);
        options.reading.cluster = self.cluster.clone();
        let names = std::iter::once(&self.a).chain(&self.b).chain(&options.results).chain(&self.results_b);
        let store = Rereadable::new(names)?;
        let of_b = RunOptions { results: self.results_b.clone().or(options.results.clone()), ..options.clone() };
        let options = [options, of_b];
        let runs = match (&self.split, &self.b) {
            (Some(split), _) => TwoSides::of_split(&self.a, split, &options, &store)?,
            (None, Some(b)) => TwoSides::of_files([&self.a, b], &options, &store)?,
            (None, None) => return Err(needs_second_run(&self.a, &options[0], &store)),
        };
        if self.results_b.is_none() {
            check_shared_results(&self.a, &options[0], &store)?;
        }
        if self.mean {
            runs.check_scores_are_kept().map_err(|error| error.within("--mean"))?;
        }
        Ok(runs)
    }

    /// Prints the report, and says on standard error which gates failed.
    fn finish(&self, printout: &Printout, gates: &[GateResult], notes: Vec<String>) -> Result<Status> {
        if self.output.is_data() {
            notes.into_iter().for_each(warn);
        }
        self.output.print(printout)?;
        gates.iter().filter(|gate| !gate.is_passed()).map(sentences::gate).for_each(print_note);
        Ok(Status::done_if(gates.iter().all(GateResult::is_passed)))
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
        Ok(board::has_terminal().then(|| board::open(recipe, look, self.present, Vec::new())).flatten())
    }

    pub fn run(self, look: &Look) -> Result<Status> {
        self.destination.check_for(FileKind::Scenario)?;
        let base = self.base()?;
        let gates = RegressionGate::parse_all(&self.fail_if_worse, &self.margin)?;
        let runs = while_reading(|| self.read())?;
        let pairing = runs.pairing()?;
        let compares_scores = self.mean || (runs.is_graded() && self.reading.options().threshold.is_none());
        let of_success: &[Metric] = match (self.mean, compares_scores) {
            (true, _) => &[Metric::Score],
            (false, true) => &[Metric::Score, Metric::Success],
            (false, false) => &[Metric::Success],
        };
        let gates = RegressionGate::judge_all(&gates, &pairing, of_success, self.seed)?;
        let mut findings = findings_on_reading(&pairing, &runs, compares_scores);
        let needs_scenario = self.board || self.lever.is_some() || self.destination.out.is_some();
        if !runs.has_verdicts() && !gates.is_empty() && !needs_scenario {
            return self.finish(&report_on_gates(&gates, &findings), &gates, notes(&findings));
        }
        let test = AbTest::of(&pairing, compares_scores, self.seed)?;
        findings.extend(findings_on_costs(&test));
        let mut printout = report(&test, self.mean, &gates, &findings);
        if needs_scenario {
            let mut pair = PairScenario::of(&test, base, self.lever.as_deref())?;
            runs.record_a(&mut pair.scenario);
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
        self.finish(&printout, &gates, notes(&findings))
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
