//! Traces of an agent, in the formats of several tools. Each file is streamed into a small record of each span, and
//! the records of a trace then become a run.
//!
//! Reading: `files` opens, `document` walks the JSON, and a file for each format knows the members that make a `row`.
//! `vocabulary` has the tables of what each tool calls things. `store` keeps the records. Building: `tree`, `calls`,
//! `scopes` and `builder` make a run of each trace, and `agents` tells whose runs they are. `verdicts` judges them, and
//! makes the table of runs.

mod agents;
mod attributes;
mod builder;
mod calls;
mod document;
mod files;
mod findings;
mod finish;
#[cfg(test)]
mod fuzz;
mod gateway;
mod jaeger;
mod langfuse;
mod langsmith;
mod limits;
mod mlflow;
mod names;
mod openai;
mod otlp;
mod plain;
mod recognise;
mod row;
mod scopes;
mod scores;
mod selection;
mod span;
mod store;
mod strays;
#[cfg(test)]
mod tests;
mod trace;
mod transcript;
mod tree;
mod usage;
mod verdicts;
mod vocabulary;

pub use files::{TraceReader, folder_holds_traces};
pub use findings::TraceFinding;
pub use recognise::{belongs_with_traces, is_only_traces, is_traces, refusal_of_format};
pub use span::plain_id;
#[cfg(test)]
pub use trace::Score;
pub use trace::{SpanTally, Trace, Traces};
pub use verdicts::{ScoreRule, ScoreSummary, Verdicts, scores_in};

use super::input::condition::RowCondition;

/// What the user says about the traces.
#[derive(Clone, Debug, Default)]
pub struct TraceOptions {
    /// The attribute or metadata key that names a run's task.
    pub task: Option<String>,
    /// The name of the score that will judge the runs. An attribute of this name is read as that score.
    pub score: Option<String>,
    /// Only the traces that meet all of these are read.
    pub conditions: Vec<RowCondition>,
}
