use super::common::{FormatFlag, Layers, PerMonthFlag, Status, Threads, count};
use crate::analysis::simulate::report::{SimulationSummary, story};
use crate::base::Result;
use crate::base::work::finish;
use crate::engine::simulation::Simulator;

/// Draw runs event by event, beside the exact figures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard simulate ten-agents four-layers --runs 1000000 --seed 7
  agentboard simulate invoice-intake --trace")]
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
    output: FormatFlag,
}

impl SimulateArgs {
    pub fn run(self) -> Result<Status> {
        let (_, compiled) = self.layers.open()?;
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
        self.output.print(&summary.printout().marking_placeholders(&compiled.scenario))
    }
}
