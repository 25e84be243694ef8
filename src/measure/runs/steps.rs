//! The steps of a run, where a trace shows them: its model calls and tool calls. No prompt or answer is kept.

use super::labels::Label;

#[derive(Clone, Debug)]
pub struct RunSteps {
    /// In the order in which they started.
    pub calls: Box<[Call]>,
    /// The `name` of each call that was scored, and whether it passed.
    pub verdicts: Vec<(Label, bool)>,
    /// Whether the trace ends in an error, even if the run was then judged to have passed.
    pub ends_in_error: bool,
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

impl Call {
    /// Whether this is a model call that gave an answer. One that failed and was sent again is no turn of a loop.
    pub fn is_answered(&self) -> bool {
        self.kind == CallKind::Model && !self.has_failed
    }

    pub fn dollars(&self) -> Option<f64> {
        self.usage.dollars.map(f64::from).filter(|dollars| dollars.is_finite() && *dollars >= 0.0)
    }
}
