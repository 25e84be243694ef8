//! What traces say of an agent's runs, whichever format they came in. It holds names and numbers, and never a prompt or an answer.

use std::collections::HashMap;

use foldhash::fast::RandomState;

/// A name that is kept once in `Labels`, however many calls bear it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(u32);

#[derive(Clone, Debug, Default)]
pub struct Labels {
    texts: Vec<Box<str>>,
    places: HashMap<Box<str>, Label, RandomState>,
}

impl Labels {
    pub fn add(&mut self, text: &str) -> Label {
        if let Some(label) = self.find(text) {
            return label;
        }
        let label = Label(self.texts.len() as u32);
        self.texts.push(text.into());
        self.places.insert(text.into(), label);
        label
    }

    pub fn find(&self, text: &str) -> Option<Label> {
        self.places.get(text).copied()
    }

    pub fn text(&self, label: Label) -> &str {
        &self.texts[label.0 as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Traces {
    pub labels: Labels,
    /// The runs that `--where` kept, in the order in which they started.
    pub runs: Vec<Run>,
    pub tally: SpanTally,
    /// The formats that were met, in words: "OTLP/JSON with OpenInference attributes".
    pub formats: Vec<String>,
    /// What the user should know about how the files were read.
    pub notes: Vec<String>,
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
pub struct Run {
    /// The trace's id as it was written.
    pub id: Box<str>,
    /// What its owner calls the whole agent: its workflow, its root span or its service.
    pub agent: Label,
    /// The value of the attribute that `--task` names, or LangSmith's example.
    pub task: Option<Label>,
    /// From the start of its first span to the end of its last.
    pub seconds: Option<f32>,
    /// Whether the run as a whole ended in an error. One that it got over does not count.
    pub has_failed: bool,
    /// In the order in which they started.
    pub calls: Box<[Call]>,
    pub scores: Box<[Score]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Model,
    /// A tool, a retriever, a reranker or an embedding. A tool that only wraps another agent is not among the calls.
    Tool,
}

/// One model call or tool call, however many spans report it.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub kind: CallKind,
    /// For a model call, its nearest graph node or agent. For a tool call, the tool.
    pub name: Label,
    /// The nearest graph node or agent around the call.
    pub node: Option<Label>,
    /// The nearest agent around the call.
    pub agent: Option<Label>,
    pub model: Option<Label>,
    /// Seconds since the run started.
    pub start: f32,
    pub end: f32,
    pub usage: CallUsage,
    pub has_failed: bool,
    /// Whether an error began in a span around it, such as its agent's, of which it is the last call.
    pub ends_failed_span: bool,
}

/// What is missing is unknown, and not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CallUsage {
    /// All that was read, cached or not.
    pub input_tokens: Option<u32>,
    pub output_tokens: Option<u32>,
    pub cache_read_tokens: Option<u32>,
    pub cache_write_tokens: Option<u32>,
    pub dollars: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub name: Label,
    /// A verdict in words, such as "pass" or "incorrect", is 1 or 0.
    pub value: f64,
    /// The step that was scored, by a call's `name`. Nothing if the whole run was.
    pub step: Option<Label>,
}
