use super::common::{FormatFlag, Layers, LimitFlags, PerMonthFlag, Progress, Status, model, print_note};
use crate::analysis::evaluate::defaults::acting_defaults;
use crate::analysis::evaluate::percentiles::{SimulatedPercentile, simulate_percentiles};
use crate::analysis::evaluate::report::Evaluation;
use crate::analysis::uncertainty::intervals;
use crate::base::Result;
use crate::base::work::finish;
use crate::engine::simulation::SimulatedWait;
use crate::measure::layers::Recipe;
use crate::terminal::threads::in_long_steps;

/// Solve a scenario exactly
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  agentboard eval support-desk control-flow
  agentboard eval --set task.steps=20 --set task.accuracy=47/50 --format json
  agentboard eval ten-agents four-layers --require 'success>=0.9' --per-month 50000

The exit status is 1 if a requirement is not met.")]
pub struct EvalArgs {
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    pub per_month_flag: PerMonthFlag,
    #[command(flatten)]
    pub output: FormatFlag,
}

impl EvalArgs {
    pub fn run(self) -> Result<Status> {
        self.evaluate(&self.layers.recipe()?)
    }

    pub fn evaluate(&self, recipe: &Recipe) -> Result<Status> {
        let requirements = self.limits.parse()?;
        let limits = self.limits.percentiles()?;
        let compiled = model(recipe)?;
        let percentiles = match limits.is_empty() {
            true => Some(Vec::new()),
            false => Progress::without_bar().run(async |_| simulate_percentiles(&compiled, &limits).await),
        };
        let Some(percentiles) = percentiles else { return Ok(Status::INTERRUPTED) };
        let figures = compiled.solve();
        let work = in_long_steps();
        let wait = finish(SimulatedWait::of(&compiled, &figures));
        let evaluation = Evaluation {
            scenario: &compiled.scenario,
            figures: &figures,
            intervals: &finish(intervals(&compiled.scenario, 1, &work)),
            wait: wait.as_ref(),
            defaults: &finish(acting_defaults(&compiled, &figures, &compiled.scenario.stated_fields(), &work)),
            requirements: &requirements,
            percentiles: &percentiles,
            per_month: self.per_month_flag.per_month,
        };
        self.output.print(&evaluation.printout())?;
        for complaint in evaluation.complaints() {
            print_note(complaint);
        }
        let means_are_met = requirements.iter().all(|limit| limit.is_met(&figures));
        Ok(Status::done_if(means_are_met && percentiles.iter().all(SimulatedPercentile::is_met)))
    }
}
