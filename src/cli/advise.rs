use std::path::Path;

use super::common::{FormatFlag, Layers, Progress, RankingFlag, Status, print_note};
use crate::analysis::advise;
use crate::analysis::advise::advise;
use crate::analysis::wording::unmeasured;
use crate::base::Result;
use crate::base::document::OutputFormat;
use crate::measure::layers::NamedLayer;

/// Say what to change: from your runs, from the tested model, and by experiment
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard advise support-desk react
  agentboard advise invoice-intake --by success --format json")]
pub struct AdviseArgs {
    #[command(flatten)]
    layers: Layers,
    #[command(flatten)]
    ranking: RankingFlag,
    #[command(flatten)]
    output: FormatFlag,
}

impl AdviseArgs {
    pub fn run(self) -> Result<Status> {
        let (recipe, compiled) = self.layers.open()?;
        let by = self.ranking.by()?;
        let lists_every_move = self.output.is_data();
        let advice = Progress::at_least(0, "changes").run(async |work| {
            let mut advice = advise(&compiled.scenario, by, work).await;
            advice.weigh_leading(&compiled.scenario, by, work).await;
            if lists_every_move {
                advice.weigh_others(&compiled.scenario, by, work).await;
            }
            advice
        });
        let Some(advice) = advice else { return Ok(Status::INTERRUPTED) };
        if self.output.format == OutputFormat::Csv {
            unmeasured::why_unranked(&compiled.scenario).into_iter().for_each(print_note);
        }
        let runs = recipe.inputs.iter().rfind(|input| input.holds_results() || input.holds_traces());
        let runs_file = runs.and_then(NamedLayer::path).and_then(Path::to_str);
        self.output.print(&advise::report::advice(&compiled.scenario, &advice, by, runs_file))
    }
}
