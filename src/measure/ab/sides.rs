//! Reads the two sides of a comparison, from two files or from one that is split.

use std::path::Path;

use super::pairing::{Pairing, Side};
use crate::base::text::{normal, quote};
use crate::base::{Error, Result};
use crate::measure::fit::jitter::{RunTimes, fit_jitter};
use crate::measure::input::condition::RowCondition;
use crate::measure::input::open::FileStore;
use crate::measure::observe::observed;
use crate::measure::recorded::{InputKind, RunOptions, input_kind, read_runs};
use crate::measure::results::{Results, ResultsFinding};
use crate::measure::runs::RunTable;
use crate::scenario::Scenario;

/// `COLUMN=A,B`: which rows of one file are each run's.
#[derive(Clone, Debug)]
pub struct Split {
    values: [String; 2],
    conditions: [RowCondition; 2],
}

impl Split {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const HOW_TO_WRITE: &str = "write COLUMN=A,B with two values, such as model=small,large";
        let (column, values) = text.split_once('=').ok_or(HOW_TO_WRITE)?;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(values.as_bytes());
        let record = reader.records().next().and_then(Result::ok).ok_or(HOW_TO_WRITE)?;
        let values: Vec<String> = record.iter().map(|value| value.trim().to_owned()).collect();
        let values: [String; 2] = values.try_into().map_err(|_| HOW_TO_WRITE)?;
        if values.iter().any(String::is_empty) {
            return Err(HOW_TO_WRITE);
        }
        if values[0].to_lowercase() == values[1].to_lowercase() {
            return Err("the two values are the same; name the two runs to compare, such as model=small,large");
        }
        let condition = |value: &str| RowCondition::parse(&format!("{column}={value}")).map_err(|_| HOW_TO_WRITE);
        Ok(Self { conditions: [condition(&values[0])?, condition(&values[1])?], values })
    }

    /// Reads one run's rows, as `--where` would.
    fn read(&self, side: usize, name: &str, options: &RunOptions, store: &dyn FileStore) -> Result<SideRuns> {
        let condition = &self.conditions[side];
        let mut own_options = options.clone();
        own_options.reading.conditions.push(condition.clone());
        let blame = |error: Error| {
            let flags = if options.reading.conditions.is_empty() { "--split" } else { "--where with --split" };
            let none_matches = format!("{flags} {}={} matches", condition.column, self.values[side]);
            let error = error.renaming("--where matches", &none_matches);
            if options.reading.conditions.is_empty() { error.renaming("give --where", "give --split") } else { error }
        };
        let mut runs = SideRuns::read(name, &own_options, store).map_err(blame)?;
        // The other run's rows are not left out, only read apart.
        runs.findings.retain(|finding| !matches!(finding, ResultsFinding::LeftOutByWhere(_)));
        Ok(runs)
    }
}

/// What was read of one side.
pub(super) struct SideRuns {
    /// The file or folder, and a shorter name for it.
    path: String,
    title: String,
    table: RunTable,
    is_traces: bool,
    /// How results were read.
    pub findings: Vec<ResultsFinding>,
    /// How traces were read.
    pub notes: Vec<String>,
    /// The unread columns that plainly group the tasks.
    pub grouping_columns: Vec<String>,
}

impl SideRuns {
    fn read(name: &str, options: &RunOptions, store: &dyn FileStore) -> Result<Self> {
        let has_flags_of_traces = options.results.is_some() || options.is_low_good;
        if !has_flags_of_traces && input_kind(name, &options.reading, store)? != InputKind::Traces {
            let Results { name, title, runs, findings, grouping_columns, .. } =
                Results::read(name, &options.reading, store)?;
            return Ok(Self {
                path: name,
                title,
                table: runs,
                findings,
                is_traces: false,
                notes: Vec::new(),
                grouping_columns,
            });
        }
        if options.reading.cluster.is_some() {
            let error = Error::new("--cluster names a column of results, and traces have none");
            return Err(error.help("compare the evaluation's results, or leave it out").within(name));
        }
        let runs = read_runs(&[name.into()], options, store)?;
        let file = Path::new(&runs.name).file_name().unwrap_or_default().to_string_lossy();
        let title = file.split('.').next().unwrap_or_default().into();
        Ok(Self {
            title,
            path: runs.name,
            table: runs.table,
            findings: Vec::new(),
            is_traces: true,
            notes: runs.notes,
            grouping_columns: Vec::new(),
        })
    }
}

/// Refuses one file of verdicts for both sides' traces, unless it joins them by trace id.
pub fn check_shared_results(traces: &str, options: &RunOptions, store: &dyn FileStore) -> Result<()> {
    if options.results.is_none() || options.reading.task.is_empty() {
        return Ok(());
    }
    let mut by_trace = options.clone();
    by_trace.reading.task.clear();
    read_runs(&[traces.into()], &by_trace, store).map(drop).map_err(|_| {
        Error::new("joined by task, this file would give A and B the same verdicts")
            .help("give B's with --results-b FILE, or add a column `trace_id`")
            .within("--results")
    })
}

/// The error for a file that was given alone. Where it holds several runs, it offers the split.
pub fn needs_second_run(name: &str, options: &RunOptions, store: &dyn FileStore) -> Error {
    let findings = SideRuns::read(name, options, store).map(|runs| runs.findings).unwrap_or_default();
    let command = format!("agentboard ab {} --split", quote(name));
    let of_prompts = findings.iter().find_map(|finding| match finding {
        ResultsFinding::SeveralPrompts(pairs) => Some(format!(
            "it holds {pairs} pairs of prompt and provider. To compare the first two: {command} promptIdx=0,1. To \
             compare providers: --split provider.id=A,B"
        )),
        _ => None,
    });
    let of_column = findings.iter().find_map(|finding| match finding {
        ResultsFinding::AgentsPooled { column, first } | ResultsFinding::PossibleVariants { column, first } => {
            Some(format!("`{column}` tells its runs apart: {command} {}", quote(&format!("{column}={first},OTHER"))))
        }
        _ => None,
    });
    let help = of_prompts.or(of_column);
    let help = help.unwrap_or_else(|| "give B's file too, or take both from this one with --split COLUMN=A,B".into());
    Error::new("a comparison needs two runs").help(help).within(name)
}

/// The runs of A and of B, each with a short name.
pub struct TwoSides {
    names: [String; 2],
    pub(super) runs: [SideRuns; 2],
}

/// The first of the files' stems, their folders and their paths that tells them apart.
fn short_names(runs: &[SideRuns; 2]) -> [String; 2] {
    let folder = |runs: &SideRuns| {
        let name = Path::new(&runs.path).parent().and_then(Path::file_name);
        name.map_or(runs.title.clone(), |name| name.to_string_lossy().into())
    };
    let candidates = [
        runs.each_ref().map(|runs| runs.title.clone()),
        runs.each_ref().map(folder),
        runs.each_ref().map(|runs| runs.path.clone()),
    ];
    candidates.into_iter().find(|[a, b]| normal(a) != normal(b)).unwrap_or_else(|| ["a".into(), "b".into()])
}

impl TwoSides {
    /// Keeps what A's runs showed with the scenario that gives A back, and gives it the jitter of their times.
    pub fn record_a(&self, scenario: &mut Scenario) {
        if let Some(times) = RunTimes::of_runs(&self.runs[0].table) {
            fit_jitter(scenario, times);
        }
        scenario.observed = Some(observed(&self.runs[0].table, scenario));
    }

    /// The store must be able to open each file several times.
    pub fn of_files([a, b]: [&str; 2], options: &[RunOptions; 2], store: &dyn FileStore) -> Result<Self> {
        let runs = [SideRuns::read(a, &options[0], store)?, SideRuns::read(b, &options[1], store)?];
        Ok(Self { names: short_names(&runs), runs })
    }

    pub fn of_split(name: &str, split: &Split, options: &[RunOptions; 2], store: &dyn FileStore) -> Result<Self> {
        let runs = [split.read(0, name, &options[0], store)?, split.read(1, name, &options[1], store)?];
        Ok(Self { names: split.values.clone(), runs })
    }

    pub fn pairing(&self) -> Result<Pairing<'_>> {
        Pairing::of([0, 1].map(|side| Side::of(&self.names[side], &self.runs[side].table)))
    }

    /// Whether some score says more than pass or fail.
    pub fn is_graded(&self) -> bool {
        self.runs.iter().any(|runs| runs.table.is_graded())
    }

    /// Refuses to take means of verdicts that may have been made from graded scores.
    pub fn check_scores_are_kept(&self) -> Result<()> {
        if self.is_graded() || !self.runs.iter().any(|runs| runs.is_traces) {
            return Ok(());
        }
        Err(Error::new("these traces give only passes and failures, and no graded score")
            .help("leave --mean out; --threshold sets the lowest score that passes"))
    }

    pub fn has_verdicts(&self) -> bool {
        self.runs.iter().all(|runs| runs.table.has_verdicts())
    }
}
