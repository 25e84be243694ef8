//! Long work, done in bounded steps.
//!
//! Long work is written as an `async fn` that calls [`pause`] after each bounded piece. It never waits for anything,
//! and there is no executor: `async` only lets plain loops stop and go on later. A host wraps the work in a
//! [`Stepper`], and may do other things between two steps, or drop the work to cancel it.
//!
//! The core starts no thread. A host that has threads lends them through [`Work`].

use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

/// The `engine::effort` of a step that is short enough to keep a screen alive: a few milliseconds.
pub const SHORT_STEP: u64 = 100_000;

/// Calls `task` once for each number below `count`, on as many threads as the host has.
pub type RunOnThreads = fn(count: usize, task: &(dyn Fn(usize) + Sync));

/// What a host lends to long work, and how far that work has come.
#[derive(Debug)]
pub struct Work {
    threads: usize,
    run_on_threads: RunOnThreads,
    /// The effort that each thread puts into one step.
    step_effort: u64,
    tasks_done: AtomicU64,
    tasks_known: AtomicU64,
}

/// A piece of long work. Its type hides its code, which is then compiled once and not again in each caller.
pub type Task<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// The task that a thread is working on, if it has paused in the middle of one.
type PausedTask<'a> = Mutex<Option<Task<'a, ()>>>;

impl Work {
    pub fn on_threads(threads: usize, run_on_threads: RunOnThreads, step_effort: u64) -> Self {
        Self { threads, run_on_threads, step_effort, tasks_done: AtomicU64::new(0), tasks_known: AtomicU64::new(0) }
    }

    /// Work in short steps, on the thread that calls it.
    pub fn on_this_thread() -> Self {
        Self::on_threads(1, |count, task| (0..count).for_each(task), SHORT_STEP)
    }

    /// How many tasks are done, and how many are known of so far.
    pub fn progress(&self) -> (u64, u64) {
        (self.tasks_done.load(Ordering::Relaxed), self.tasks_known.load(Ordering::Relaxed))
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The result of `start(number)` for each number below `count`, in order.
    ///
    /// `effort` is that of one task, and sets how many make a step. A task that is longer than [`SHORT_STEP`] must
    /// pause by itself, with a [`Meter`].
    pub async fn map<F>(&self, count: usize, effort: u64, start: impl Fn(usize) -> F + Sync) -> Vec<F::Output>
    where
        F: Future<Output: Send> + Send,
    {
        let results = Mutex::new(Vec::new());
        let new_task = |number: usize| -> Task<()> {
            let (start, results) = (&start, &results);
            Box::pin(async move {
                let result = start(number).await;
                let mut results = lock(results);
                if results.len() <= number {
                    results.resize_with(number + 1, || None);
                }
                results[number] = Some(result);
            })
        };
        let mut queue = TaskQueue::new(self, count, effort, &new_task);
        while !queue.is_done() {
            queue.step();
            pause().await;
        }
        std::mem::take(&mut *lock(&results)).into_iter().flatten().collect()
    }
}

/// The tasks of one [`Work::map`]. A turn takes one task to its next pause or its end.
struct TaskQueue<'a> {
    work: &'a Work,
    count: usize,
    new_task: &'a (dyn Fn(usize) -> Task<'a, ()> + Sync),
    started: AtomicUsize,
    done: AtomicUsize,
    turns_per_thread: usize,
    by_thread: Vec<PausedTask<'a>>,
}

impl<'a> TaskQueue<'a> {
    fn new(work: &'a Work, count: usize, effort: u64, new_task: &'a (dyn Fn(usize) -> Task<'a, ()> + Sync)) -> Self {
        work.tasks_known.fetch_add(count as u64, Ordering::Relaxed);
        Self {
            work,
            count,
            new_task,
            started: AtomicUsize::new(0),
            done: AtomicUsize::new(0),
            turns_per_thread: (work.step_effort / effort.clamp(1, SHORT_STEP)).max(1) as usize,
            by_thread: (0..work.threads.min(count)).map(|_| Mutex::new(None)).collect(),
        }
    }

    fn is_done(&self) -> bool {
        self.done.load(Ordering::Relaxed) == self.count
    }

    /// The threads share the step's turns, so that they end it together even if their tasks differ.
    fn step(&mut self) {
        let threads = self.by_thread.len();
        let turns_in_step = threads * self.turns_per_thread;
        // Each thread is sure of its first turn.
        let turns_taken = AtomicUsize::new(threads);
        let run_thread = |thread: usize| {
            let mut paused = lock(&self.by_thread[thread]);
            for _ in 0..2 * self.turns_per_thread {
                let Some(task) = paused.take().or_else(|| self.start_next()) else { break };
                *paused = self.take_turn(task);
                if turns_taken.fetch_add(1, Ordering::Relaxed) >= turns_in_step {
                    break;
                }
            }
        };
        (self.work.run_on_threads)(threads, &run_thread);
    }

    fn start_next(&self) -> Option<Task<'a, ()>> {
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        (number < self.count).then(|| (self.new_task)(number))
    }

    /// Gives the task back unless it is done.
    fn take_turn(&self, mut task: Task<'a, ()>) -> Option<Task<'a, ()>> {
        if step(task.as_mut()).is_none() {
            return Some(task);
        }
        self.done.fetch_add(1, Ordering::Relaxed);
        self.work.tasks_done.fetch_add(1, Ordering::Relaxed);
        None
    }
}

/// Locks what tasks share, even if one of them has panicked.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the present step.
pub async fn pause() {
    let mut has_paused = false;
    let pause_once = |_: &mut Context| {
        if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
    };
    std::future::poll_fn(pause_once).await;
}

/// Counts the effort of a loop, and pauses it after each short step's worth.
#[derive(Default)]
pub struct Meter {
    spent: u64,
}

impl Meter {
    pub async fn spend(&mut self, effort: u64) {
        self.spent += effort;
        if self.spent >= SHORT_STEP {
            self.spent = 0;
            pause().await;
        }
    }
}

/// Long work that a host advances.
pub struct Stepper<'a, T>(Pin<Box<dyn Future<Output = T> + 'a>>);

impl<'a, T> Stepper<'a, T> {
    pub fn new(work: impl Future<Output = T> + 'a) -> Self {
        Self(Box::pin(work))
    }

    /// Does one step, and gives the result if it was the last. It must not be called after that.
    pub fn step(&mut self) -> Option<T> {
        step(self.0.as_mut())
    }
}

fn step<F: Future + ?Sized>(work: Pin<&mut F>) -> Option<F::Output> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Does all the steps, one after another.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = step(work.as_mut()) {
            return result;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_come_back_in_order_after_a_step_for_each_batch() {
        let work = Work::on_this_thread();
        let mut squares = Stepper::new(work.map(10, SHORT_STEP / 4, |number| async move { number * number }));
        assert_eq!(squares.step(), None);
        assert_eq!(work.progress(), (4, 10));
        assert_eq!(squares.step(), None);
        assert_eq!(squares.step(), None);
        assert_eq!(squares.step(), Some(vec![0, 1, 4, 9, 16, 25, 36, 49, 64, 81]));
    }

    #[test]
    fn a_task_that_pauses_is_resumed() {
        let slow = |number: usize| async move {
            for _ in 0..number {
                pause().await;
            }
            number
        };
        assert_eq!(finish(Work::on_this_thread().map(5, 1, slow)), [0, 1, 2, 3, 4]);
    }

    #[test]
    fn a_step_holds_one_piece_of_a_long_task() {
        let pieces = AtomicU64::new(0);
        let long = async |_| {
            let mut meter = Meter::default();
            for _ in 0..3 {
                pieces.fetch_add(1, Ordering::Relaxed);
                meter.spend(SHORT_STEP).await;
            }
        };
        let work = Work::on_this_thread();
        let mut stepper = Stepper::new(work.map(4, 3 * SHORT_STEP, &long));
        let mut before = 0;
        while stepper.step().is_none() {
            let after = pieces.load(Ordering::Relaxed);
            assert!(after - before <= 1);
            before = after;
        }
        assert_eq!(before, 12);
    }

    #[test]
    fn unequal_tasks_on_several_threads_come_back_in_order() {
        let work = Work::on_threads(3, |count, task| (0..count).rev().for_each(task), SHORT_STEP);
        let unequal = |number: usize| async move {
            for _ in 0..number * 7 % 5 {
                pause().await;
            }
            number
        };
        assert_eq!(finish(work.map(50, SHORT_STEP / 2, unequal)), Vec::from_iter(0..50));
        assert_eq!(work.progress(), (50, 50));
    }
}
