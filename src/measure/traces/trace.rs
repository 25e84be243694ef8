//! What traces say of an agent's runs, whichever format they came in. It holds names and numbers, and never a prompt or an answer.

use super::findings::TraceFinding;
use crate::measure::runs::{Call, Label, Labels};

#[derive(Clone, Debug, Default)]
pub struct Traces {
    pub labels: Labels,
    /// The runs that `--where` kept, in the order in which they started.
    pub runs: Vec<Trace>,
    pub tally: SpanTally,
    /// The formats that were met, in words: "OTLP/JSON with OpenInference attributes".
    pub formats: Vec<String>,
    /// What the user should know about how the files were read.
    pub findings: Vec<TraceFinding>,
}

/// What became of the spans that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpanTally {
    pub read: u64,
    /// Those that could not be used, such as one with no trace id.
    pub skipped: u64,
    /// Those whose parent is not in the files.
    pub orphaned: u64,
    /// Those that report a call, or a span, that another reports too.
    pub merged: u64,
    /// Traces with no model call and no tool call, and traces that `--where` left out.
    pub empty_traces: u64,
    pub filtered_traces: u64,
}

/// One trace.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The trace's id as it was written.
    pub id: Box<str>,
    /// What its owner calls the whole agent: its workflow, its root span or its service.
    pub agent: Label,
    /// The value of the attribute that `--task` names, or LangSmith's example.
    pub task: Option<Label>,
    /// From the start of its first span to the end of its last.
    pub seconds: Option<f32>,
    /// Whether the run as a whole ended in an error. One that it recovered from does not count.
    pub has_failed: bool,
    /// In the order in which they started.
    pub calls: Box<[Call]>,
    pub scores: Box<[Score]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub name: Label,
    /// A verdict in words, such as "pass" or "incorrect", is 1 or 0.
    pub value: f64,
    /// The step that was scored, by a call's `name`. Nothing if the whole run was.
    pub step: Option<Label>,
}
