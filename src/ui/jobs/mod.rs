//! Jobs: what the screen needs the engine to work out, away from the keys.

mod job;
mod journeys;
mod paths;
mod results;
mod run;
mod solved;

pub use job::{Aim, Job, JobOrder, JobReport, Question, Queue, StudyQuestion, Varied};
pub use journeys::{Beat, Happening, Journey};
pub use results::{JobResults, Shown};
pub use run::RunningJob;
pub use solved::{Comparison, JobResult, LiveRuns, Previews, Reference, Solved, Study};
