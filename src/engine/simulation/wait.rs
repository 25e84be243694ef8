//! The true mean wait, from a bounded amount of simulation, for where the exact seconds are only a lower bound.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use super::totals::Moments;
use super::{Estimate, Simulator};
use crate::engine::{CompiledScenario, Figure, Figures};

/// These two are `simulate`'s defaults, so that both give the same mean unless the scenario is a heavy one.
const SEED: u64 = 1;
const MOST_RUNS: u64 = 100_000;

/// The simulation ends after this many steps of work, however few runs that makes.
const MOST_STEPS: u32 = 250;

/// A mean of fewer runs is not worth giving.
const FEWEST_RUNS: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimulatedWait {
    pub runs: u64,
    pub seed: u64,
    pub seconds: Estimate,
    /// The exact figures, with the simulated wait in place of its lower bound.
    pub figures: Figures,
}

impl SimulatedWait {
    /// Nothing if the exact seconds are the true mean already, or if runs are so long that too few can be drawn.
    pub async fn of(model: &CompiledScenario, exact: &Figures) -> Option<Self> {
        if !exact.seconds_are_lower_bound() {
            return None;
        }
        let simulator = Simulator::new(model, SEED);
        let mut moments = Moments::default();
        give_up_after(MOST_STEPS, simulator.draw_batch(0..MOST_RUNS, |run| moments.record(run))).await;
        if moments.runs() < FEWEST_RUNS {
            return None;
        }
        let (_, seconds) = moments.estimates().into_iter().find(|(figure, _)| *figure == Figure::Seconds)?;
        let figures = exact.with_true_seconds(seconds.mean, &model.scenario);
        Some(Self { runs: moments.runs(), seed: SEED, seconds, figures })
    }
}

/// Does the work, or as much of it as fits in this many steps.
async fn give_up_after(steps: u32, work: impl Future) {
    let mut work = pin!(work);
    let mut steps_done = 0;
    poll_fn(|context| {
        steps_done += 1;
        let is_done = work.as_mut().poll(context).is_ready();
        if is_done || steps_done == steps { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}
