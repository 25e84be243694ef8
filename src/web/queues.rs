//! The jobs of all queues, taking turns on the page's one thread.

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
pub struct Queues(BTreeMap<Queue, ScheduledJob>);

impl Queues {
    pub fn start(&mut self, order: JobOrder) {
        let queue = order.job.queue();
        self.0.insert(queue, ScheduledJob { job: RunningJob::start(order, Work::on_this_thread()), due: 0.0 });
    }

    pub fn cancel(&mut self, queue: Queue) {
        self.0.remove(&queue);
    }

    pub fn next_due(&self) -> Option<f64> {
        self.0.values().map(|scheduled| scheduled.due).reduce(f64::min)
    }

    /// Does one step of the queue's job, if one is due.
    pub fn step(&mut self, queue: Queue, now: f64) -> Option<JobReport> {
        let scheduled = self.0.get_mut(&queue).filter(|scheduled| scheduled.due <= now)?;
        let report = scheduled.job.step()?;
        if scheduled.job.is_animated() {
            scheduled.due = now + FRAME;
        }
        if report.is_final {
            self.cancel(queue);
        }
        Some(report)
    }
}
