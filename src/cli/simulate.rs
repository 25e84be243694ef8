use std::io::{BufWriter, ErrorKind, Write};

use super::common::{Destination, FormatFlag, Layers, PerMonthFlag, Progress, Status, Threads, count};
use crate::analysis::simulate::file::{MOST_WRITTEN_RUNS, write_runs};
use crate::analysis::simulate::report::{SimulationSummary, story};
use crate::base::text::grouped;
use crate::base::work::finish;
use crate::base::{Error, Result};
use crate::engine::simulation::Simulator;
use crate::scenario::Scenario;

/// Draw runs event by event, beside the exact figures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard simulate ten-agents four-layers --runs 1000000 --seed 7
  agentboard simulate invoice-intake --trace
  agentboard simulate support-desk react --runs 5000 --out runs.csv

The file of --out has a row for each run, and fit and replay read it.")]
pub struct SimulateArgs {
    #[command(flatten)]
    layers: Layers,
    /// How many runs to draw
    #[arg(long, value_name = "N", default_value = "100000", value_parser = count)]
    runs: u64,
    /// One seed gives one result, on any number of threads
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Also tell the first run, event by event
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    per_month_flag: PerMonthFlag,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    output: FormatFlag,
}

impl SimulateArgs {
    /// Refuses a file that is in the way or too large, and runs whose verdicts would pass for measured ones.
    fn check_out(&self, scenario: &Scenario) -> Result<()> {
        if self.destination.out.is_none() {
            return Ok(());
        }
        if self.runs > MOST_WRITTEN_RUNS {
            let error = Error::new(format!("--out writes at most {} runs", grouped(MOST_WRITTEN_RUNS)));
            return Err(error.help("lower --runs"));
        }
        if scenario.has_placeholders() {
            let error = Error::new("the accuracies are placeholders, and a file of runs could not say so");
            return Err(error.help("import the traces with --score or --results first").within("--out"));
        }
        self.destination.check_apart_from(self.layers.layers.iter())?;
        self.destination.check_for_csv()
    }

    /// Draws the runs again, in order, into the file of `--out`. If Ctrl-C stops it, no file is left.
    fn write(&self, simulator: &Simulator) -> Result<Status> {
        let mut is_interrupted = false;
        let written = self.destination.fill(|file| {
            let mut file = BufWriter::new(file);
            let written = Progress::without_bar().run(async |_| write_runs(simulator, self.runs, &mut file).await);
            is_interrupted = written.is_none();
            written.unwrap_or_else(|| Err(ErrorKind::Interrupted.into()))?;
            file.flush()
        });
        if is_interrupted { Ok(Status::INTERRUPTED) } else { written.map(|()| Status::Done) }
    }

    pub fn run(self) -> Result<Status> {
        let (_, compiled) = self.layers.open()?;
        self.check_out(&compiled.scenario)?;
        let simulator = Simulator::new(&compiled, self.seed);
        let totals = self.threads.run(
            "runs",
            || (simulator.done(), self.runs),
            async |work| simulator.run(self.runs, work).await,
        )?;
        let Some(totals) = totals else { return Ok(Status::INTERRUPTED) };
        let story = self.trace.then(|| finish(story(&compiled, &simulator, 0)));
        let summary = SimulationSummary {
            compiled: &compiled,
            exact: &compiled.solve(),
            totals: &totals,
            seed: self.seed,
            per_month: self.per_month_flag.per_month,
            story: story.as_ref(),
        };
        self.output.print(&summary.printout().marking_placeholders(&compiled.scenario))?;
        self.write(&simulator)
    }
}
