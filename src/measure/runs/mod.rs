//! The table of runs, which results and traces are both read into, and the sums that are taken over it.
//!
//! A run is one attempt of an agent at one task. The runs of one task are its trials.

mod labels;
mod spending;
mod step_tally;
mod steps;
mod table;
mod trials;

pub use labels::{Label, Labels};
pub use spending::{ByMeasure, Endings, Measure, Spending, Spent, Tally, TurnsTaken};
pub use step_tally::{Amount, StepTally};
pub use steps::{Call, CallKind, CallUsage, RunSteps};
pub use table::{Run, RunTable, TaskSummary};
pub use trials::{Intervals, LARGEST_K, TaskCount, Trials};

/// A table of runs, with where it came from.
pub struct RecordedRuns {
    /// The files that were read, in words.
    pub name: String,
    pub table: RunTable,
    /// What the user should know about how they were read.
    pub notes: Vec<String>,
}
