use super::common::{FormatFlag, Layers, LimitFlags, PerMonthFlag, Progress, Status, model, print_note};
use crate::analysis::evaluate::defaults::acting_defaults;
use crate::analysis::evaluate::observed::{Limit, ObservedVerdict, judge_on_runs};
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

The exit status is 1 if a requirement is not met. For results, traces or a file that was made from them, \
requirements are judged on the recorded runs, until you change the scenario. One on a figure that was never \
measured is refused.")]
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
        let all_limits = Limit::all(&self.limits.parse()?, &self.limits.percentiles()?);
        let compiled = model(recipe)?;
        let (mut observed, mut requirements, mut limits) = (Vec::new(), Vec::new(), Vec::new());
        for limit in all_limits {
            match (judge_on_runs(limit, &compiled.scenario)?, limit) {
                (Some(verdict), _) => observed.push(verdict),
                (None, Limit::OnMean(limit)) => requirements.push(limit),
                (None, Limit::OnPercentile(limit)) => limits.push(limit),
            }
        }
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
            observed: &observed,
            requirements: &requirements,
            percentiles: &percentiles,
            per_month: self.per_month_flag.per_month,
        };
        self.output.print(&evaluation.printout())?;
        for complaint in evaluation.complaints() {
            print_note(complaint);
        }
        let means_are_met = requirements.iter().all(|limit| limit.is_met(&figures));
        let observed_are_met = observed.iter().all(ObservedVerdict::is_met);
        Ok(Status::done_if(observed_are_met && means_are_met && percentiles.iter().all(SimulatedPercentile::is_met)))
    }
}
