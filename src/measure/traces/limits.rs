//! How much the reader of traces takes on. Beyond these it refuses, as soon as it knows.

use crate::base::Error;

pub const MOST_SPANS: usize = 50_000_000;
pub const MOST_TRACES: usize = 5_000_000;
pub const MOST_SPANS_IN_TRACE: usize = 200_000;
/// Distinct names of spans, agents, models and scores, once the ids in them are taken out.
pub const MOST_NAMES: usize = 100_000;
/// The longest chain of spans, each the parent of the next.
pub const DEEPEST_TRACE: usize = 1000;
pub const MOST_CONDITIONS: usize = 32;

pub fn too_many(what: &str, most: usize) -> Error {
    Error::new(format!("there are more than {most} {what}"))
        .help("export a shorter period, or one service; a few thousand runs are enough")
}

pub fn too_many_names() -> Error {
    Error::new(format!("the spans have more than {MOST_NAMES} different names"))
        .help("name a span after its step, and put what changes from run to run in an attribute")
}

pub fn too_large_trace() -> Error {
    Error::new(format!("one trace has more than {MOST_SPANS_IN_TRACE} spans"))
        .help("start a new trace for each run of the agent")
}
