use super::common::bounds::print_simulated_wait;
use super::common::{
    Destination, FormatFlag, Layers, LimitFlags, PerMonthFlag, RankingFlag, Status, Threads, print_note, warn,
};
use crate::analysis::advise;
use crate::analysis::evaluate::observed::{Limit, check_model_can_judge};
use crate::analysis::evaluate::percentiles::hold_to_percentiles;
use crate::analysis::evaluate::percentiles_report;
use crate::analysis::search;
use crate::analysis::search::{Search, Space, chooses_steps_blindly};
use crate::analysis::wording::unmeasured;
use crate::base::Result;
use crate::base::document::OutputFormat;
use crate::base::work::{Work, finish};
use crate::engine::{CompiledScenario, warnings};
use crate::measure::input::extension::FileKind;
use crate::scenario::write;

/// A command line that is longer than this is not worth printing.
const LONGEST_COMMAND: usize = 2000;

/// Find the best design under limits, and the front of success against total cost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard optimize support-desk --require 'success>=0.95' --require 'dollars<=1'
  agentboard optimize support-desk react --max-changes 2
  agentboard optimize code-change --free strategy --free safeguards.voters=1,3,7
  agentboard optimize support-desk --free models
  agentboard optimize invoice-intake --set safeguards.retries=2 --free checks --out gated.toml

The exit status is 1 if no design meets the limits. Ctrl-C prints the best so far.")]
pub struct OptimizeArgs {
    #[command(flatten)]
    layers: Layers,
    /// What may change: a key, KEY=A,B,C, or a group (strategy, safeguards, models, checks); strategy and safeguards by default, and models if the scenario uses any
    #[arg(long, value_name = "KEY")]
    free: Vec<String>,
    /// Try only the designs that differ from yours in at most this many settings
    #[arg(long, value_name = "N")]
    max_changes: Option<u32>,
    /// With --free checks, the most steps that may get one
    #[arg(long, value_name = "N")]
    max_checks: Option<u32>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    ranking: RankingFlag,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    per_month_flag: PerMonthFlag,
    #[command(flatten)]
    output: FormatFlag,
}

impl OptimizeArgs {
    pub fn run(self) -> Result<Status> {
        self.destination.check_for(FileKind::Scenario)?;
        let (recipe, scenario) = self.layers.open_task()?;
        let by = self.ranking.by()?;
        let space = Space::within(&scenario, &self.free, self.max_checks, self.max_changes)?;
        space.borrowed.iter().copied().map(advise::unavailable::borrowed).for_each(warn);
        if chooses_steps_blindly(&scenario, &self.free) {
            warn(unmeasured::CHOICE_OF_STEPS);
        }
        let tails = self.limits.percentiles()?;
        let means = self.limits.parse()?;
        Limit::all(&means, &tails).into_iter().try_for_each(|limit| check_model_can_judge(limit, &scenario))?;
        let search = Search::new(space, means, by);
        let search = if tails.is_empty() { search } else { search.keeping_ranks() };
        let findings = self.threads.run("designs", || search.progress(), async |work| search.run(work).await)?;
        let mut findings = findings.unwrap_or_else(|| finish(search.findings()));
        let mut walk = None;
        if !tails.is_empty() {
            if findings.finished {
                let hold = async |work: &Work| hold_to_percentiles(&search, &mut findings, &tails, work).await;
                let held = self.threads.run("designs", || search.progress(), hold)?;
                findings.finished = held.is_some();
                walk = held.flatten();
            }
            if !findings.finished {
                warn("the limits on percentiles were not checked");
            }
        }

        if findings.finished {
            let weigh = async |work: &Work| findings.weigh(&scenario, by, work).await;
            findings.finished = self.threads.run("designs", || search.progress(), weigh)?.is_some();
        }

        let mut command = None;
        if let Some(best) = &findings.best {
            warnings(&CompiledScenario::new(best.scenario.clone())).into_iter().for_each(warn);
            command = Some(recipe.command(&best.scenario)).filter(|line| line.len() <= LONGEST_COMMAND);
        }
        let mut report = search::report::findings(&scenario, &findings, by, self.per_month_flag.per_month, command);
        if let Some(walk) = &walk {
            report = percentiles_report::with_walk(report, walk);
            if self.output.is_data() {
                print_note(percentiles_report::how_far(walk));
            }
        }
        self.output.print(&report.marking_placeholders(&scenario))?;
        if let Some(best) = findings.best.as_ref().filter(|_| self.output.format == OutputFormat::Table) {
            print_simulated_wait("The best design", &best.scenario, &best.figures);
        }
        if !(findings.exact && findings.finished) && self.output.is_data() {
            print_note(search::report::coverage(&findings));
        }
        if !findings.finished {
            return Ok(Status::INTERRUPTED);
        }
        let Some(best) = findings.best.filter(|_| !findings.front.is_empty()) else {
            print_note("no design meets the limits");
            return Ok(Status::Unmet);
        };
        self.destination.write(&write::full(&best.scenario))?;
        Ok(Status::Done)
    }
}
