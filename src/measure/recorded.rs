//! Any files of results or traces, read into one table of runs.

use std::path::Path;

use super::import::{JudgedRuns, Reading, ResultsFile, Scored, Scoring};
use super::input::open::{FileStore, LARGEST_RESULTS};
use super::results::{FileContent, ReadingOptions, ResultsReader, content, is_table_of_steps};
use super::runs::RecordedRuns;
use super::traces::{ScoreRule, TraceOptions, TraceReader, belongs_with_traces, folder_holds_traces, is_traces};
use crate::base::text::{clean, listed, plural};
use crate::base::{Error, Result};

/// What the user says about files of runs.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// Traces take only its task, threshold and conditions, and its result as the name of their score.
    pub reading: ReadingOptions,
    /// A file of results with the verdicts on traces.
    pub results: Option<String>,
    pub is_low_good: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// A scenario in TOML, or a table of steps.
    Scenario,
    Results,
    Traces,
    /// Scores or log records, which are read with traces if there are any.
    BesideTraces,
}

/// What a file or folder holds, by how it starts.
pub fn input_kind(name: &str, options: &ReadingOptions, store: &dyn FileStore) -> Result<InputKind> {
    let path = Path::new(name);
    if store.is_folder(path) {
        // As for a layer, a folder that has both is one of results.
        let has_only_traces = folder_holds_traces(path, store) && ResultsReader::new(options, store).add(name).is_err();
        return Ok(if has_only_traces { InputKind::Traces } else { InputKind::Results });
    }
    let file = store.open(path, LARGEST_RESULTS)?;
    if is_traces(&file.head) && !file.has_extension(&["toml"]) {
        return Ok(InputKind::Traces);
    }
    Ok(match content(&file, options).map_err(|error| error.within(&file.name))? {
        _ if belongs_with_traces(&file.head) => InputKind::BesideTraces,
        FileContent::Toml => InputKind::Scenario,
        FileContent::DelimitedTable(table) if is_table_of_steps(&table.columns, options) => InputKind::Scenario,
        _ => InputKind::Results,
    })
}

/// Reads traces, and judges the runs of their commonest agent. `unasked` judges them if the options name no verdicts.
pub fn read_traces(
    names: &[String],
    options: &RunOptions,
    unasked: Scoring,
    store: &dyn FileStore,
) -> Result<JudgedRuns> {
    let ReadingOptions { task, result: score, threshold, conditions, .. } = &options.reading;
    let (threshold, is_low_good) = (*threshold, options.is_low_good);
    if task.len() > 1 {
        return Err(Error::new("one attribute names the task of a trace").help("give --task once"));
    }
    let task = task.first();
    let scoring = match (&options.results, score) {
        (Some(name), column) => Scoring::Results(ResultsFile {
            name,
            store,
            column: column.as_deref(),
            threshold,
            is_low_good,
            task_attribute: task.map(String::as_str),
        }),
        (None, Some(name)) => Scoring::Score(ScoreRule { name: name.clone(), threshold, is_low_good }),
        (None, None) if threshold.is_some() || is_low_good => {
            return Err(Error::new("--threshold and --low-is-good need a score").help("name it with --score NAME"));
        }
        (None, None) => unasked,
    };
    let score = score.clone().filter(|_| options.results.is_none());
    let trace_options = TraceOptions { task: task.cloned(), score, conditions: conditions.clone() };
    let mut reader = TraceReader::new(&trace_options, store);
    names.iter().try_for_each(|name| reader.add(name))?;
    JudgedRuns::of(names, reader.finish()?, &scoring)
}

/// Reads files and folders of results, of traces or of both. The store must be able to open each several times.
pub fn read_runs(names: &[String], options: &RunOptions, store: &dyn FileStore) -> Result<RecordedRuns> {
    let kinds: Vec<_> = names.iter().map(|name| input_kind(name, &options.reading, store)).collect::<Result<_>>()?;
    if !kinds.contains(&InputKind::Traces) {
        return of_results(names, options, store);
    }
    let named = |are_traces: bool| -> Vec<String> {
        let is_wanted = |kind: &InputKind| matches!(kind, InputKind::Traces | InputKind::BesideTraces) == are_traces;
        names.iter().zip(&kinds).filter(|(_, kind)| is_wanted(kind)).map(|(name, _)| name.clone()).collect()
    };
    let JudgedRuns { runs, reading } = read_traces(&named(true), options, Scoring::PlainScore, store)?;
    let mut traces = RecordedRuns { notes: notes_on_traces(&reading, options), name: reading.files, table: runs };
    let others = named(false);
    if others.is_empty() {
        return Ok(traces);
    }
    let mut all = of_results(&others, options, store)?;
    all.table.append(&traces.table);
    all.notes.append(&mut traces.notes);
    all.notes.push(format!(
        "The runs of {} are counted beside those of the traces. If they are the same runs, give it with --results.",
        all.name
    ));
    Ok(RecordedRuns { name: format!("{} and {}", traces.name, all.name), ..all })
}

fn of_results(names: &[String], options: &RunOptions, store: &dyn FileStore) -> Result<RecordedRuns> {
    let mut reader = ResultsReader::new(&options.reading, store);
    names.iter().try_for_each(|name| reader.add(name))?;
    let results = reader.finish()?;
    if options.results.is_some() || options.is_low_good {
        let error = Error::new("--results and --low-is-good judge traces, and these are results");
        return Err(error.help("leave the flag out; --result names the column of verdicts").within(&results.name));
    }
    let notes = results.findings.iter().map(ToString::to_string).collect();
    Ok(RecordedRuns { name: results.name, table: results.runs, notes })
}

fn notes_on_traces(reading: &Reading, options: &RunOptions) -> Vec<String> {
    let mut notes = Vec::new();
    if let [kept, second, ..] = &reading.agents[..] {
        let others = plural(reading.agents.len() as u64 - 1, "other agent");
        notes.push(format!(
            "These are the runs of `{}`, without {others}. {} picks another.",
            kept.name,
            second.flag()
        ));
    }
    match &reading.scored {
        Scored::ByScore(rule) if options.reading.result.is_none() => {
            notes.push(format!("Success is by the score `{}`.", rule.name));
        }
        Scored::Not if reading.scores.is_empty() => {
            notes.push("The traces hold no score, so success is unknown. --results FILE gives the verdicts.".into());
        }
        Scored::Not => {
            let names = listed(reading.scores.iter().map(|score| score.name.as_str()));
            notes.push(format!("Success is unknown until --score names one of {names}."));
        }
        _ => {}
    }
    notes.extend(reading.findings.iter().map(ToString::to_string));
    notes.iter().map(|note| clean(note)).collect()
}
