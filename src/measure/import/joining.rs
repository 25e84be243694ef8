//! Verdicts from a file of results, joined to the runs by trace id or by task.

use std::collections::{BTreeMap, HashMap};

use super::findings::ImportFinding;
use crate::base::text::{clean, shorten};
use crate::base::{Error, Result};
use crate::measure::input::open::FileStore;
use crate::measure::results::{ReadingOptions, Results, TOLERANCE, folded};
use crate::measure::runs::TaskSummary;
use crate::measure::traces::{ScoreRule, Trace, Traces, plain_id};

/// The column of trace ids, in any case and with any punctuation.
pub const TRACE_COLUMN: &str = "trace_id";

/// A file of results, and what the user says about it.
pub struct ResultsFile<'a> {
    pub name: &'a str,
    /// It must be able to open the file several times.
    pub store: &'a dyn FileStore,
    /// The column with the verdict or score.
    pub column: Option<&'a str>,
    pub threshold: Option<f64>,
    pub is_low_good: bool,
    /// The attribute that names a run's task.
    pub task_attribute: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinedBy {
    Trace,
    Task,
}

/// How the results and the runs matched.
#[derive(Clone, Debug)]
pub struct Join {
    pub file: String,
    pub by: JoinedBy,
    pub runs_with_result: u64,
    pub runs_without_result: u64,
    pub results_without_run: u64,
    pub findings: Vec<ImportFinding>,
}

impl JoinedBy {
    pub fn word(self) -> &'static str {
        match self {
            Self::Trace => "trace",
            Self::Task => "task",
        }
    }

    fn id_of<'a>(self, run: &'a Trace, traces: &'a Traces) -> Option<&'a str> {
        match self {
            Self::Trace => Some(&run.id),
            Self::Task => run.task.map(|task| traces.labels.text(task)),
        }
    }
}

/// The results, by their ids.
type ResultsById<'a> = HashMap<&'a str, TaskSummary<'a>>;

/// The places of the runs that each id among the results stands for.
type Matches<'a> = BTreeMap<&'a str, Vec<usize>>;

/// An id without the benchmark that the reader may have put before it.
fn bare(id: &str) -> &str {
    id.rsplit('\u{1f}').next().unwrap_or(id)
}

/// A trace id without what tools vary: its encoding, its prefix, and a UUID's hyphens.
fn plain_trace_id(id: &str) -> String {
    folded(&plain_id(id.trim())).trim_start_matches("0x").replace('-', "")
}

fn matches<'a>(by_id: &ResultsById<'a>, traces: &Traces, by: JoinedBy) -> Matches<'a> {
    let plain = |id: &str| if by == JoinedBy::Trace { plain_trace_id(id) } else { folded(id) };
    // Nothing stands for a spelling that several ids share.
    let mut by_spelling: HashMap<String, Option<&str>> = HashMap::new();
    for &id in by_id.keys() {
        by_spelling.entry(plain(bare(id))).and_modify(|shared| *shared = None).or_insert(Some(id));
    }
    let find = |id: &str| match by_id.get_key_value(id) {
        Some((exact, _)) => Some(*exact),
        None => *by_spelling.get(&plain(id))?,
    };
    let mut matches = Matches::new();
    for (place, run) in traces.runs.iter().enumerate() {
        if let Some(id) = by.id_of(run, traces).and_then(find) {
            matches.entry(id).or_default().push(place);
        }
    }
    matches
}

fn example(id: &str) -> String {
    format!("`{}`", shorten(&clean(bare(id)), 40))
}

impl ResultsFile<'_> {
    /// With no `id_column`, the reader takes the column that usually names a task.
    fn read(&self, id_column: Option<&str>) -> Result<Results> {
        // The reader passes a score at its threshold, or within a tolerance of it, or above.
        // Where low is good, that finds those that fail.
        let highest = ScoreRule { threshold: self.threshold, ..ScoreRule::default() }.threshold_in_force();
        let threshold = if self.is_low_good { Some(highest + 2.0 * TOLERANCE) } else { self.threshold };
        let options = ReadingOptions {
            task: id_column.map(String::from).into_iter().collect(),
            result: self.column.map(String::from),
            threshold,
            ..ReadingOptions::default()
        };
        let read = Results::read(self.name, &options, self.store);
        read.map_err(|error| error.renaming("agentboard fit --result ", "--score ").renaming("--result ", "--score "))
    }

    fn passed(&self, row: &TaskSummary) -> u64 {
        if self.is_low_good { row.count.trials - row.count.passed - row.errored } else { row.count.passed }
    }

    /// A verdict or none for each run. Trace ids are tried first, since they tell which run a result is of.
    pub(super) fn join(&self, traces: &Traces) -> Result<(Vec<Option<bool>>, Join)> {
        let named_columns = [Some(TRACE_COLUMN), self.task_attribute].into_iter().flatten().map(Some);
        let mut unmatched = None;
        let mut refusal = None;
        for id_column in named_columns.chain([None]) {
            let results = match self.read(id_column) {
                Ok(results) => results,
                Err(error) => {
                    // A column that is not there is no fault, as the next may be. Any other error is the one to tell.
                    let lacks_column =
                        id_column.is_some_and(|column| error.summary().contains(&format!("`{column}` ")));
                    refusal = refusal.or((!lacks_column).then_some(error));
                    continue;
                }
            };
            let by_id: ResultsById = results.runs.tasks().into_iter().map(|task| (task.name, task)).collect();
            for by in [JoinedBy::Trace, JoinedBy::Task] {
                let matches = matches(&by_id, traces, by);
                if !matches.is_empty() {
                    let verdicts = self.verdicts(&by_id, &matches, traces);
                    let join = self.account(&results, &by_id, &matches, traces, by, &verdicts);
                    return Ok((verdicts, join));
                }
            }
            unmatched.get_or_insert(results);
        }
        let how = format!("give it a column `{TRACE_COLUMN}`, or a column `task` and name the attribute with --task");
        Err(match (unmatched, refusal) {
            (None, Some(error)) if !error.summary().contains("no task") => error,
            (None, _) => Error::new("no column of these results names a trace or a task").help(how).within(self.name),
            (Some(results), _) => nothing_matches(&results, traces).help(how).within(&results.name),
        })
    }

    /// Each result is used once, so a task with fewer results than runs leaves its later runs unscored.
    /// One with more gives its runs its share of passes, and what rounding leaves over goes to the next task.
    fn verdicts(&self, by_id: &ResultsById, matches: &Matches, traces: &Traces) -> Vec<Option<bool>> {
        let mut verdicts = vec![None; traces.runs.len()];
        let mut left_over = 0.0;
        for (id, places) in matches {
            let row = &by_id[*id];
            let mut judged = places[..places.len().min(row.count.trials as usize)].to_vec();
            let due = self.passed(row) as f64 * judged.len() as f64 / row.count.trials as f64;
            let passes = (due + left_over).round().clamp(due.floor(), due.ceil());
            left_over += due - passes;
            // A run that ended in an error is the likeliest to be among the failures.
            judged.sort_by_key(|&place| traces.runs[place].has_failed);
            for (rank, place) in judged.into_iter().enumerate() {
                verdicts[place] = Some(rank < passes as usize);
            }
        }
        verdicts
    }

    fn account(
        &self,
        results: &Results,
        by_id: &ResultsById,
        matches: &Matches,
        traces: &Traces,
        by: JoinedBy,
        verdicts: &[Option<bool>],
    ) -> Join {
        let unscored = || traces.runs.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_none());
        let unused = || by_id.iter().filter(|(id, _)| !matches.contains_key(**id));
        let runs_without_result = unscored().count() as u64;
        let results_without_run = unused().map(|(_, row)| row.count.trials).sum();

        let of_file = |finding| ImportFinding::Results { file: results.name.clone(), finding };
        let mut findings: Vec<_> = results.findings.iter().cloned().map(of_file).collect();
        if let Some((run, _)) = unscored().next() {
            let example = example(by.id_of(run, traces).unwrap_or(&run.id));
            findings.push(ImportFinding::RunsWithoutResult { runs: runs_without_result, example });
        }
        if let Some(id) = unused().map(|(id, _)| id).min() {
            findings.push(ImportFinding::ResultsWithoutRun { results: results_without_run, example: example(id) });
        }
        let is_mixed = |id: &&&str| (1..by_id[**id].count.trials).contains(&self.passed(&by_id[**id]));
        let mixed = matches.keys().filter(is_mixed).count() as u64;
        if mixed > 0 && by == JoinedBy::Task {
            findings.push(ImportFinding::AmbiguousJoin { tasks: mixed });
        }
        let runs_with_result = verdicts.len() as u64 - runs_without_result;
        Join { file: results.name.clone(), by, runs_with_result, runs_without_result, results_without_run, findings }
    }
}

fn nothing_matches(results: &Results, traces: &Traces) -> Error {
    let own = results.runs.tasks().iter().map(|task| task.name).min().map_or_else(String::new, example);
    let first_id = |by: JoinedBy| traces.runs.iter().find_map(|run| by.id_of(run, traces)).map(example);
    let trace = first_id(JoinedBy::Trace).unwrap_or_default();
    let task = first_id(JoinedBy::Task).map_or_else(String::new, |task| format!(", and tasks such as {task}"));
    Error::new(format!("no result matches a run: the results have ids such as {own}, and the traces {trace}{task}"))
}
