//! Jobs: what the screen needs the engine to compute in the background.

mod job;
mod paths;
mod results;
mod run;
mod solved;
mod timelines;

pub use job::{AxisSpec, ExploreQuestion, GoalSpec, Job, JobOrder, JobReport, Question, Queue, ReplayedRuns};
pub use results::{JobResults, Shown};
pub use run::RunningJob;
pub use solved::{Comparison, Exploration, JobResult, LiveRuns, Previews, Reference, Solved};
pub use timelines::{EventKind, Timeline, TimelineEvent};
