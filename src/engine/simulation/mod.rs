//! The simulation. It draws the model's events one by one and uses none of the exact solver's algebra, so that
//! each is a test of the other.

mod checkpoint;
mod coins;
mod event;
mod jitter;
mod lanes;
mod plain;
mod run;
mod script;
mod shaped;
mod totals;
mod wait;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::CompiledScenario;
use crate::base::work::{SHORT_STEP, Work, pause};
pub use event::{Ending, RunEvent, SimulatedRun, StopCause, Verdict};
use run::Runner;
use script::Script;
use totals::Moments;
pub use totals::{Estimate, Histogram, RunTotals};
pub use wait::SimulatedWait;

/// Batches are summed in order, this many at a time, so that memory stays flat and threads change no digit.
const BATCHES_AT_ONCE: u64 = 2048;

/// Each run has its own stream of random numbers, fixed by the seed and the run's number.
pub struct Simulator<'a> {
    script: Script<'a>,
    seed: u64,
    batch: u64,
    done: AtomicU64,
}

impl<'a> Simulator<'a> {
    pub fn new(model: &'a CompiledScenario, seed: u64) -> Self {
        let script = Script::new(model);
        let batch = (400_000 / script.most_draws()).clamp(1, 4096);
        Self { script, seed, batch, done: AtomicU64::new(0) }
    }

    /// How many runs have been drawn so far.
    pub fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }

    /// How many runs take about a millisecond, at most.
    pub fn batch(&self) -> u64 {
        self.batch
    }

    /// Draws one run and tells each of its events.
    pub async fn trace(&self, number: u64, tell: impl FnMut(RunEvent)) -> SimulatedRun {
        Runner::new(&self.script, tell).run(self.seed, number).await
    }

    /// Draws these runs on this thread, and shows each to `see`.
    pub async fn draw(&self, numbers: Range<u64>, tally: &mut RunTotals, mut see: impl FnMut(&SimulatedRun)) {
        let record = |run: &SimulatedRun| {
            tally.record(run);
            see(run);
        };
        let moments = self.draw_batch(numbers, record).await;
        tally.moments.merge(&moments);
    }

    /// The same, with no totals kept.
    pub async fn draw_each(&self, numbers: Range<u64>, see: impl FnMut(&SimulatedRun)) {
        self.draw_batch(numbers, see).await;
    }

    async fn draw_batch(&self, numbers: Range<u64>, mut see: impl FnMut(&SimulatedRun)) -> Moments {
        let mut moments = Moments::default();
        let mut record = |run: SimulatedRun| {
            moments.record(&run);
            see(&run);
        };
        let batch = self.batch();
        if batch == 1 {
            // One run may be longer than a step.
            let mut runner = Runner::new(&self.script, |_| {});
            for number in numbers.clone() {
                record(runner.run(self.seed, number).await);
            }
        } else {
            for first in numbers.clone().step_by(batch as usize) {
                if first > numbers.start {
                    pause().await;
                }
                self.draw_at_once(first..numbers.end.min(first + batch), &mut record);
            }
        }
        self.done.fetch_add(numbers.end - numbers.start, Ordering::Relaxed);
        moments
    }

    #[inline(never)]
    fn draw_at_once(&self, numbers: Range<u64>, mut see: impl FnMut(SimulatedRun)) {
        let mut runner = Runner::new(&self.script, |_| {});
        for number in numbers {
            see(runner.run_at_once(self.seed, number));
        }
    }

    /// Draws runs on all the threads that `work` has.
    pub async fn run(&self, runs: u64, work: &Work) -> RunTotals {
        let batch = self.batch();
        // Counts add up to the same in any order, so each batch borrows whichever tally is free.
        let free_tallies = Mutex::new(Vec::<RunTotals>::new());
        let free = || free_tallies.lock().unwrap_or_else(PoisonError::into_inner);
        let draw = async |index: u64| {
            let mut own = free().pop().unwrap_or_default();
            let numbers = index * batch..(index + 1).saturating_mul(batch).min(runs);
            let moments = self.draw_batch(numbers, |run| own.record(run)).await;
            free().push(own);
            moments
        };
        let mut total = RunTotals::default();
        let batches = runs.div_ceil(batch);
        for first in (0..batches).step_by(BATCHES_AT_ONCE as usize) {
            let count = BATCHES_AT_ONCE.min(batches - first) as usize;
            for moments in work.map(count, SHORT_STEP / 4, |index| draw(first + index as u64)).await {
                total.moments.merge(&moments);
            }
        }
        for own in free().iter() {
            total.merge_counts(own);
        }
        total
    }
}
