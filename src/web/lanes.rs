//! The jobs of all lanes, taking turns on the page's one thread.

use std::collections::BTreeMap;

use crate::base::work::Work;
use crate::ui::jobs::{JobOrder, JobReport, Queue, RunningJob};

/// The milliseconds between two reports of a job that someone watches.
const FRAME: f64 = 40.0;

struct ScheduledJob {
    job: RunningJob,
    /// When its next step is due, in milliseconds.
    due: f64,
}

#[derive(Default)]
pub struct Lanes(BTreeMap<Queue, ScheduledJob>);

impl Lanes {
    pub fn start(&mut self, order: JobOrder) {
        let lane = order.job.lane();
        self.0.insert(lane, ScheduledJob { job: RunningJob::start(order, Work::on_this_thread()), due: 0.0 });
    }

    pub fn cancel(&mut self, lane: Queue) {
        self.0.remove(&lane);
    }

    pub fn next_due(&self) -> Option<f64> {
        self.0.values().map(|scheduled| scheduled.due).reduce(f64::min)
    }

    /// Does one step of the lane's job, if one is due.
    pub fn step(&mut self, lane: Queue, now: f64) -> Option<JobReport> {
        let scheduled = self.0.get_mut(&lane).filter(|scheduled| scheduled.due <= now)?;
        let report = scheduled.job.step()?;
        if scheduled.job.is_watched() {
            scheduled.due = now + FRAME;
        }
        if report.is_final {
            self.cancel(lane);
        }
        Some(report)
    }
}
