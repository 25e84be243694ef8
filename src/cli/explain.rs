use super::common::{FormatFlag, Layers, Status};
use crate::analysis::explain::inputs::Inputs;
use crate::analysis::explain::report::Explanation;
use crate::base::Result;
use crate::base::work::finish;
use crate::engine::simulation::SimulatedWait;
use crate::terminal::threads::in_long_steps;

/// Show each link with its factors and cost, and the equation with its numbers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard explain support-desk control-flow
  agentboard explain invoice-intake --format csv")]
pub struct ExplainArgs {
    #[command(flatten)]
    layers: Layers,
    #[command(flatten)]
    output: FormatFlag,
}

impl ExplainArgs {
    pub fn run(self) -> Result<Status> {
        let (_, compiled) = self.layers.open()?;
        let figures = compiled.solve();
        let simulated_wait = finish(SimulatedWait::of(&compiled, &figures));
        let inputs = finish(Inputs::of(&compiled, &figures, &in_long_steps()));
        self.output.print(&finish(Explanation::new(&compiled, &figures)).printout(simulated_wait.as_ref(), &inputs))
    }
}
