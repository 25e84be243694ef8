use super::common::{
    FormatFlag, Layers, Progress, RankingFlag, Status, Suggestions, designs, preset_names, print_note,
};
use crate::analysis::evaluate::requirement::Requirement;
use crate::analysis::solve;
use crate::analysis::solve::{Goal, solve};
use crate::base::text::clean;
use crate::base::{Error, Result};
use crate::scenario::Key;

/// Find the value of a key that reaches a target, or at which two designs tie
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard solve --set task.steps=100 --for task.accuracy --target success=0.9
  agentboard solve --set task.accuracy=0.99 --for task.steps --target success=50%
  agentboard solve support-desk --for task.novelty --with control-flow --with collaborative

The exit status is 1 if there is no solution.")]
pub struct SolveArgs {
    #[command(flatten)]
    layers: Layers,
    /// The key to solve for
    #[arg(long = "for", value_name = "KEY")]
    key: String,
    /// The figure to reach, such as success=0.9
    #[arg(long, value_name = "FIGURE=NUMBER", conflicts_with = "with")]
    target: Option<String>,
    /// A design, laid over the layers; give two, to find where they tie
    #[arg(long, value_name = "LAYER", value_parser = Suggestions(preset_names), hide_possible_values = true)]
    with: Vec<String>,
    #[command(flatten)]
    ranking: RankingFlag,
    #[command(flatten)]
    output: FormatFlag,
}

impl SolveArgs {
    pub fn run(self) -> Result<Status> {
        let (recipe, compiled) = self.layers.open()?;
        let rivals = designs(&recipe, &self.with)?;
        let (scenario, goal, names) = match (&self.target, &rivals[..]) {
            (Some(text), _) => {
                let target = Requirement::parse(text).map_err(|error| error.within(&format!("--target {text}")))?;
                (&compiled.scenario, Goal::Target(target), ["", ""])
            }
            (None, [own, rival]) => {
                let tie = Goal::Tie(Box::new(rival.scenario.clone()), self.ranking.by()?);
                (&own.scenario, tie, [own.name.as_str(), rival.name.as_str()])
            }
            _ => {
                return Err(
                    Error::new("there is nothing to solve").help("give --target FIGURE=NUMBER, or --with twice")
                );
            }
        };
        let key = Key::parse(&self.key, scenario).map_err(|error| error.within(&format!("--for {}", self.key)))?;
        let solution = Progress::at_least(0, "values").run(async |work| solve(scenario, key, &goal, work).await);
        let Some(solution) = solution.transpose()? else { return Ok(Status::INTERRUPTED) };
        let name = clean(self.key.trim());
        self.output
            .print(&solve::report::solution(scenario, &name, &goal, &solution, names).marking_placeholders(scenario))?;
        if solution.answers.len() != 1 && self.output.is_data() {
            print_note(solve::report::solution_sentences(&name, &goal, &solution, names).join(" "));
        }
        Ok(Status::done_if(!solution.answers.is_empty()))
    }
}
