//! Results of repeated trials, in the formats of several tools. Each is streamed into the table of runs.

mod agents;
mod archive;
mod collector;
mod columns;
mod content;
mod copies;
mod counter;
mod document;
mod files;
mod findings;
#[cfg(test)]
mod fuzz;
mod generic;
mod harbor;
mod inspect;
mod lists;
mod named;
mod promptfoo;
mod record;
mod sample;
mod spent;
mod swebench;
mod tau;
mod tau2;
mod transcript;

use super::input::condition::RowCondition;
use super::input::open::{FileStore, Opened};
use super::input::table::ColumnName;
use super::runs::{RunTable, Trials};
use super::step_table;
use super::traces::is_only_traces;
use crate::base::{Error, Result};
pub(super) use content::{FileContent, content};
use counter::TrialCounter;
pub(super) use counter::{TOLERANCE, folded};
pub use files::ResultsReader;
pub use findings::{ResultsFinding, TrialOddity};

/// What to do with a trial that has no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoVerdictRule {
    /// Count it as a failure
    Fail,
    /// Leave it out
    Skip,
}

/// What the user says about a file. What is left unsaid is found out, or follows the tool that wrote it.
#[derive(Clone, Debug, Default)]
pub struct ReadingOptions {
    /// The columns that together name a task.
    pub task: Vec<String>,
    pub trial: Option<String>,
    pub result: Option<String>,
    pub scorer: Option<String>,
    /// The column that groups the tasks.
    pub cluster: Option<String>,
    /// The columns of what a trial spent.
    pub dollars: Option<String>,
    pub tokens: Option<String>,
    pub input_tokens: Option<String>,
    pub output_tokens: Option<String>,
    pub cached_tokens: Option<String>,
    pub cache_write_tokens: Option<String>,
    pub seconds: Option<String>,
    pub turns: Option<String>,
    /// The lowest score that passes.
    pub threshold: Option<f64>,
    /// Only the trials that meet all of these are read.
    pub conditions: Vec<RowCondition>,
    pub errored: Option<NoVerdictRule>,
    pub unscored: Option<NoVerdictRule>,
}

#[derive(Clone, Debug)]
pub struct Results {
    /// The file or folder that was read.
    pub name: String,
    /// A name for the task that is fitted.
    pub title: String,
    /// The format, and what was read from it: "a table (task `id`, result `passed`)".
    pub format: String,
    /// The trials that count, each with a task and a verdict. Never empty.
    pub runs: RunTable,
    /// The same, counted by task.
    pub trials: Trials,
    pub errored: u64,
    pub unscored: u64,
    /// Tasks whose trials were all left out.
    pub empty_tasks: u64,
    pub findings: Vec<ResultsFinding>,
    /// The columns that costs were read from: "dollars from `cost`". Empty for the usual fields of a known tool.
    pub cost_columns: Vec<String>,
    /// The unread columns that plainly group the tasks: several tasks to a value, and one value to a task.
    pub grouping_columns: Vec<String>,
}

impl Results {
    /// Reads one file or folder.
    pub fn read(name: &str, options: &ReadingOptions, store: &dyn FileStore) -> Result<Self> {
        let mut reader = ResultsReader::new(options, store);
        reader.add(name)?;
        reader.finish()
    }
}

/// What a readable file holds.
enum FileTrials<'a> {
    Trials(Box<TrialCounter<'a>>),
    /// It is some other kind of file. That is an error if the user named it, but not if it is only in their folder.
    NoTrials(Error),
}

/// A table with an `accuracy` or `total` column lists steps, unless `--result` names one of its columns.
pub(super) fn is_table_of_steps(names: &[ColumnName], options: &ReadingOptions) -> bool {
    step_table::marks(names) && options.result.as_ref().is_none_or(|typed| columns::find(names, typed).is_none())
}

fn read_file<'a>(
    file: &Opened,
    content: FileContent,
    options: &'a ReadingOptions,
    store: &dyn FileStore,
) -> Result<FileTrials<'a>> {
    let table = match content {
        _ if is_only_traces(&file.head, options.result.as_deref()) => {
            let error = Error::new("these are an agent's traces, not the results of an evaluation");
            return Ok(FileTrials::NoTrials(error.help("`agentboard import` finds the pipeline in them, and fits it")));
        }
        FileContent::Json => return document::read(file, options, store),
        FileContent::Zip => return archive::read(file, options),
        FileContent::DelimitedTable(table) => table,
        FileContent::Toml => {
            return Ok(FileTrials::NoTrials(Error::new("this is not a file of results").help(
                "give CSV, TSV or JSON Lines with a task and a result, or the output of a tool that `agentboard fit \
                 --help` names; a scenario goes after it, as a layer",
            )));
        }
    };
    let refusal = if options.result.is_none() && step_table::marks(&table.columns) {
        Error::new("this is a table of steps, as it has an `accuracy` or `total` column")
            .help("open it as it is, with `agentboard FILE`; if its rows are trials, name their column with --result")
    } else if options.result.is_none() && promptfoo::is_table(&table.columns) {
        Error::new("this is promptfoo's CSV, which has a set of columns for each prompt")
            .help("give its JSON instead: promptfoo eval --repeat 4 --output results.json")
    } else if let Err(error) = columns::task_columns(&table.columns, options) {
        error
    } else if let Err(error) = columns::result_column(&table.columns, options) {
        error
    } else {
        return generic::read_table(*table, options).map(|counter| FileTrials::Trials(Box::new(counter)));
    };
    Ok(FileTrials::NoTrials(refusal.on_line(table.header_line)))
}
