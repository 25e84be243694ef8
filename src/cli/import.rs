use super::common::{Destination, FormatFlag, Rereadable, Status, score, warn, while_reading};
use crate::base::Result;
use crate::engine::{CompiledScenario, warnings};
use crate::measure::import::report::{NextCommand, remarks, report};
use crate::measure::import::{ImportOptions, JudgedRuns, Scoring};
use crate::measure::input::condition::RowCondition;
use crate::measure::input::extension::FileKind;
use crate::measure::recorded::{RunOptions, read_traces};
use crate::measure::results::ReadingOptions;

/// Find your agent's pipeline, costs and accuracy in its traces
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("verdicts").args(["score", "results"]).multiple(true)))]
#[command(after_help = "Examples:
  agentboard import traces.jsonl
  agentboard import traces.jsonl --score correct --task app.task_id --out mine.toml
  agentboard import traces.jsonl --where agent=support --format json

Accuracy needs --score or --results. Without either, the rest is imported and the scores are listed.
Where the traces mix several agents, the one with the most runs is imported, and the others are listed.
No prompt or answer reaches the output or the file.")]
pub struct ImportArgs {
    /// Files or folders of traces: OTLP/JSON; JSON from Phoenix, Langfuse, LangSmith, MLflow, Jaeger or the OpenAI
    /// Agents SDK; a gateway's log of calls; or transcripts of Claude Code; - is standard input
    #[arg(value_name = "TRACES", required = true, value_hint = clap::ValueHint::AnyPath)]
    traces: Vec<String>,
    /// The score in the traces that says whether a run was right; with --results, the column that does
    #[arg(long, value_name = "NAME")]
    score: Option<String>,
    /// The lowest score that passes; by default 0.5, or 1 with --results
    #[arg(long, value_name = "X", value_parser = score, allow_negative_numbers = true, requires = "verdicts")]
    threshold: Option<f64>,
    /// Pass the scores at or below the threshold, as for toxicity
    #[arg(long, requires = "verdicts")]
    low_is_good: bool,
    /// Take the verdicts from evaluation results, joined by trace id, or by task with --task
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    results: Option<String>,
    /// The attribute or metadata key that names a run's task; repeated tasks give the spread
    #[arg(long, value_name = "ATTRIBUTE")]
    task: Option<String>,
    /// Read only the traces with this value of `agent` or of an attribute; !=, <, <=, > and >= work in place of =
    #[arg(long = "where", value_name = "ATTRIBUTE=VALUE", value_parser = RowCondition::parse)]
    conditions: Vec<RowCondition>,
    /// Set one key after the import, such as available.gate=true
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Leave the textbook's assumptions in place of calibrated ones
    #[arg(long, hide_short_help = true)]
    textbook: bool,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    output: FormatFlag,
}

impl ImportArgs {
    fn inputs(&self) -> impl Iterator<Item = &String> {
        self.traces.iter().chain(&self.results)
    }

    fn read(&self) -> Result<JudgedRuns> {
        let reading = ReadingOptions {
            task: self.task.iter().cloned().collect(),
            result: self.score.clone(),
            threshold: self.threshold,
            conditions: self.conditions.clone(),
            ..ReadingOptions::default()
        };
        let options = RunOptions { reading, results: self.results.clone(), is_low_good: self.low_is_good };
        read_traces(&self.traces, &options, Scoring::Nothing, &Rereadable::new(self.inputs())?)
    }

    fn next_command(&self) -> NextCommand {
        let mut arguments = self.traces.clone();
        let threshold = self.threshold.map(|threshold| threshold.to_string());
        let single = [
            ("--score", &self.score),
            ("--threshold", &threshold),
            ("--results", &self.results),
            ("--task", &self.task),
        ];
        let single = single.into_iter().filter_map(|(flag, value)| Some([flag.into(), value.clone()?]));
        let conditions = self.conditions.iter().map(|condition| ["--where".into(), condition.to_string()]);
        let sets = self.set.iter().map(|set| ["--set".into(), set.clone()]);
        arguments.extend(single.chain(conditions).chain(sets).flatten());
        arguments.extend(self.low_is_good.then(|| "--low-is-good".into()));
        arguments.extend(self.textbook.then(|| "--textbook".into()));
        NextCommand { arguments, out: self.destination.out.as_ref().map(|path| path.to_string_lossy().into()) }
    }

    pub fn run(self) -> Result<Status> {
        self.destination.check_apart_from(self.inputs())?;
        self.destination.check_for(FileKind::Scenario)?;
        let mut import = while_reading(|| self.read())?.import(ImportOptions { is_textbook: self.textbook })?;
        import.assign(&self.set)?;
        warnings(&CompiledScenario::new(import.found.scenario.clone())).into_iter().for_each(warn);
        self.output.print(&report(&import, &self.next_command()))?;
        if self.output.is_data() {
            remarks(&import).into_iter().for_each(warn);
        }
        self.destination.write(&import.file()).map(|()| Status::Done)
    }
}
