//! Runs jobs in the background. Each queue has a thread, which drops its job as soon as it is given another.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::event::{HostEvent, PANICKED};
use super::threads;
use crate::ui::action::Action;
use crate::ui::jobs::{JobOrder, Queue, RunningJob};

/// What a queue is to do next: a job, or nothing.
type Assignment = Option<JobOrder>;

pub struct Worker {
    queues: BTreeMap<Queue, Sender<Assignment>>,
}

/// Starts a thread whose panic ends the app, which would otherwise wait for it for ever.
pub fn spawn(events: &Sender<HostEvent>, body: impl FnOnce(&Sender<HostEvent>) + Send + 'static) -> JoinHandle<()> {
    let events = events.clone();
    thread::spawn(move || {
        if catch_unwind(AssertUnwindSafe(|| body(&events))).is_err() {
            events.send(HostEvent::End(PANICKED)).ok();
        }
    })
}

impl Worker {
    /// `frame` is the least time between two reports of a job that someone watches.
    pub fn start(events: &Sender<HostEvent>, frame: Duration) -> Self {
        let start_queue = |queue| {
            let (sender, assignments) = channel();
            spawn(events, move |events| run_queue(&assignments, events, frame));
            (queue, sender)
        };
        Self { queues: Queue::ALL.into_iter().map(start_queue).collect() }
    }

    pub fn assign(&self, queue: Queue, assignment: Assignment) {
        self.queues[&queue].send(assignment).ok();
    }
}

/// Returns when the worker has been dropped.
fn run_queue(assignments: &Receiver<Assignment>, events: &Sender<HostEvent>, frame: Duration) {
    let mut running: Option<RunningJob> = None;
    let mut next_step = Instant::now();
    loop {
        let assigned = match running {
            Some(_) => assignments.recv_timeout(next_step.saturating_duration_since(Instant::now())),
            None => assignments.recv().map_err(RecvTimeoutError::from),
        };
        match assigned {
            Ok(oldest) => {
                let newest = assignments.try_iter().last().unwrap_or(oldest);
                running = newest.map(|order| RunningJob::start(order, threads::in_short_steps()));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        next_step = Instant::now();
        let Some(job) = &mut running else { continue };
        let Some(report) = job.step() else { continue };
        if job.is_animated() {
            next_step += frame;
        }
        if report.is_final {
            running = None;
        }
        events.send(Action::Report(report).into()).ok();
    }
}
