use super::common::{FormatFlag, Layers, Progress, Status, Suggestions, print, print_note, warn};
use super::look::Look;
use crate::analysis::experiments::report::{self, Board};
use crate::analysis::experiments::{Subject, predict};
use crate::analysis::wording::{unmeasured, words};
use crate::base::Result;
use crate::base::text::shorten;
use crate::scenario::{PresetKind, preset};
use crate::ui::app::DEFAULT_LAYERS;
use crate::ui::assumptions::AssumptionSources;

const LONGEST_TITLE: usize = 60;

/// Show what published experiments found when they moved a lever
///
/// With no lever, it counts the studies of every move. With one, it shows each study beside the model's prediction for
/// the layers, which are by default those of the opening board.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard evidence
  agentboard evidence agents
  agentboard evidence inference code-change calibrated")]
pub struct EvidenceArgs {
    /// A move, such as agents, or a key of [strategy], such as partition
    #[arg(value_parser = Suggestions(Subject::names), hide_possible_values = true)]
    #[allow(rustdoc::broken_intra_doc_links, reason = "this is help text")]
    lever: Option<String>,
    #[command(flatten)]
    layers: Layers,
    #[command(flatten)]
    output: FormatFlag,
}

impl EvidenceArgs {
    pub fn run(mut self, look: &Look) -> Result<Status> {
        let subject = self.lever.as_deref().map(Subject::parse).transpose()?;
        // A calibration says nothing of the task, so by itself it is laid over the opening board.
        if self.layers.layers.iter().all(|layer| is_calibration(layer)) {
            self.layers.layers.splice(..0, DEFAULT_LAYERS.map(String::from));
        }
        let (_, scenario) = self.layers.open_task()?;
        let printout = match subject {
            None => report::summary(),
            Some(subject) => {
                let predictions = Progress::at_least(0, "designs").run(async |_| {
                    let mut predictions = Vec::new();
                    for tested in subject.moves() {
                        predictions.extend(predict(tested, &scenario).await);
                    }
                    predictions
                });
                let Some(predictions) = predictions else { return Ok(Status::INTERRUPTED) };
                if self.output.is_data() && subject.moves().is_empty() {
                    report::untested(&subject).into_iter().for_each(print_note);
                }
                if scenario.has_placeholders() {
                    warn(unmeasured::PLACEHOLDERS);
                }
                let title = shorten(&words::title(&scenario), LONGEST_TITLE);
                let assumptions = AssumptionSources::of(&scenario).word();
                report::pictures(&subject, &Board { title: &title, assumptions, predictions: &predictions })
            }
        };
        let text = printout.render(self.output.format);
        print(&if self.output.is_data() { text } else { look.chart_theme(false).finish_text(text) })
    }
}

fn is_calibration(layer: &str) -> bool {
    preset::find(layer).is_some_and(|preset| preset.kind == PresetKind::Calibration)
}
