use std::path::Path;
use std::sync::Arc;

use super::common::{
    FormatFlag, Progress, ReadingFlags, Rereadable, ScoreFlags, Status, Suggestions, count, model, preset_names,
    print_note, warn, while_reading,
};
use crate::analysis::evaluate::percentiles::SEED;
use crate::analysis::evaluate::requirement::parse_amount;
use crate::analysis::wording::{unmeasured, words};
use crate::base::{Error, Result};
use crate::engine::Figure;
use crate::measure::layers::read::load;
use crate::measure::layers::{NamedLayer, Recipe};
use crate::measure::recorded::{InputKind, input_kind, read_runs};
use crate::measure::replay::report::{Replay, RunSource};
use crate::measure::replay::{Lacking, LimitKind, Limits, RunRequirement, check_simulation_can_limit, simulated_runs};
use crate::measure::runs::{Measure, RecordedRuns};
use crate::terminal::files::layers::{open_layer, preset_named};

/// See what a turn limit, a deadline or a spending cap would have done to your runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard replay results.csv
  agentboard replay traces.jsonl --score correct --max-seconds 60 --require 'success>=0.1'
  agentboard replay support-desk react --max-dollars 2 --per-month 50000

A run that is over a limit is cut: it is no success, and it pays only up to that limit.
With a preset, a scenario or --set among the inputs, the runs are simulated.
The exit status is 1 if a requirement is not met.")]
pub struct ReplayArgs {
    /// Files or folders of results or traces, or else the layers of a scenario; - is standard input
    #[arg(value_name = "INPUT", required = true, value_parser = Suggestions(preset_names), hide_possible_values = true)]
    inputs: Vec<String>,
    /// Cut a run that needs more model calls than this
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    max_turns: Option<u64>,
    /// Cut a run that takes longer than this
    #[arg(long, value_name = "S", value_parser = |text: &str| limit(Figure::Seconds, text), allow_negative_numbers = true)]
    max_seconds: Option<f64>,
    /// Cut a run that costs more than this
    #[arg(long, value_name = "D", value_parser = |text: &str| limit(Figure::Dollars, text), allow_negative_numbers = true)]
    max_dollars: Option<f64>,
    /// Also give the dollars for this many runs a month
    #[arg(long, value_name = "N", value_parser = count)]
    per_month: Option<u64>,
    /// What the runs must meet after the limits, such as 'success>=0.9', 'p95_seconds<=60' or 'cut<5%'
    #[arg(long, value_name = "LIMIT")]
    require: Vec<String>,
    /// Set one key of a scenario after its layers, such as task.coupling=20%
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    reading: Option<ReadingFlags>,
    #[command(flatten)]
    scores: Option<ScoreFlags>,
}

fn limit(unit: Figure, text: &str) -> Result<f64, &'static str> {
    parse_amount(unit, text).ok().filter(|limit| *limit > 0.0).ok_or("write a number above 0")
}

/// Anything else is a preset, or the misspelt name of one.
fn is_file(name: &str) -> bool {
    preset_named(name).is_none() && (name == "-" || Path::new(name).exists())
}

enum Input {
    Runs(Box<RecordedRuns>),
    Scenario(Recipe),
}

impl ReplayArgs {
    fn limits(&self) -> Limits {
        let given = [self.max_turns.map(|turns| turns as f64), self.max_seconds, self.max_dollars];
        let add =
            |limits: Limits, (kind, limit): (_, Option<f64>)| limit.map_or(limits, |limit| limits.with(kind, limit));
        LimitKind::ALL.into_iter().zip(given).fold(Limits::NONE, add)
    }

    fn read(&self) -> Result<Input> {
        let (no_scores, no_reading) = (ScoreFlags::default(), ReadingFlags::default());
        let options = self.scores.as_ref().unwrap_or(&no_scores).options(self.reading.as_ref().unwrap_or(&no_reading));
        let store = Rereadable::new(self.inputs.iter().filter(|name| is_file(name)).chain(&options.results))?;
        let mut is_scenario = !self.set.is_empty();
        for name in &self.inputs {
            is_scenario |= !is_file(name) || input_kind(name, &options.reading, &store)? == InputKind::Scenario;
        }
        if !is_scenario {
            return read_runs(&self.inputs, &options, &store).map(|runs| Input::Runs(Box::new(runs)));
        }
        let open = |name: &String| match is_file(name) {
            true => Ok(NamedLayer::File { name: name.clone(), loaded: Arc::new(load(name, &store)?) }),
            false => open_layer(name),
        };
        let inputs = self.inputs.iter().map(open).collect::<Result<_>>()?;
        if self.reading.is_some() || self.scores.is_some() {
            return Err(Error::new(
                "a scenario's runs are simulated, so no flag for reading results or traces applies",
            )
            .help("give only results or traces, with no --set; or leave those flags out"));
        }
        Ok(Input::Scenario(Recipe { sets: self.set.clone(), ..Recipe::of(inputs) }))
    }

    /// `None` if Ctrl-C stopped it.
    fn simulate(&self, recipe: &Recipe, requirements: &[RunRequirement]) -> Result<Option<RecordedRuns>> {
        let compiled = model(recipe)?;
        let scenario = &compiled.scenario;
        for (kind, limit) in self.limits().iter() {
            check_simulation_can_limit(kind, limit, scenario).map_err(|error| error.within(&kind.flag()))?;
        }
        for requirement in requirements {
            requirement.check_simulation_can_judge(scenario).map_err(|error| error.within("--require"))?;
        }
        let notes = scenario.has_placeholders().then(|| unmeasured::PLACEHOLDERS_IN_BRIEF.into()).into_iter().collect();
        let table = Progress::without_bar().run(async |_| simulated_runs(&compiled, SEED).await);
        Ok(table.map(|table| RecordedRuns { name: words::title(scenario), table, notes }))
    }

    pub fn run(self) -> Result<Status> {
        let parse =
            |text: &String| RunRequirement::parse(text).map_err(|error| error.within(&format!("--require {text}")));
        let requirements: Vec<_> = self.require.iter().map(parse).collect::<Result<_>>()?;
        let (runs, source) = match while_reading(|| self.read())? {
            Input::Runs(runs) => (*runs, RunSource::Observed),
            Input::Scenario(recipe) => match self.simulate(&recipe, &requirements)? {
                Some(runs) => (runs, RunSource::Simulated),
                None => return Ok(Status::INTERRUPTED),
            },
        };

        let limits = self.limits();
        let refuse = |lacking: Lacking, flag: &str| lacking.error(&runs.table).about(flag).within(&runs.name);
        if let Some((kind, _)) = limits.iter().find(|(kind, _)| !kind.is_known(&runs.table)) {
            return Err(refuse(Lacking::Amounts(kind.measure()), &kind.flag()));
        }
        if self.per_month.is_some() && !LimitKind::Dollars.is_known(&runs.table) {
            return Err(refuse(Lacking::Amounts(Measure::Dollars), "--per-month"));
        }
        let judge = |(requirement, text): (RunRequirement, &String)| {
            requirement.judge(&runs.table, limits).map_err(|lacking| refuse(lacking, &format!("--require {text}")))
        };
        let judged = requirements.into_iter().zip(&self.require).map(judge).collect::<Result<_>>()?;

        let mut replay = Replay::new(runs, source, limits);
        replay.requirements = judged;
        replay.per_month = self.per_month;
        if self.output.is_data() {
            self.output.print(&replay.data())?;
            replay.notes().into_iter().for_each(warn);
        } else {
            self.output.print(&replay.passages())?;
        }
        replay.complaints().for_each(print_note);
        Ok(Status::done_if(replay.requirements.iter().all(|judged| judged.is_met())))
    }
}
