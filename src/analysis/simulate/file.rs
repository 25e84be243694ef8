//! Simulated runs as a file of results, in CSV.

use std::io::{self, Write};

use crate::base::work::pause;
use crate::engine::simulation::{Ending, Simulator};

/// A file of more runs than this could be too large to read again.
pub const MOST_WRITTEN_RUNS: u64 = 100_000_000;

/// Each run is of a request of its own, so each is a task.
pub async fn write_runs(simulator: &Simulator<'_>, runs: u64, file: &mut impl Write) -> io::Result<()> {
    writeln!(file, "task,passed,ending,dollars,tokens,seconds,turns")?;
    for first in (0..runs).step_by(simulator.batch() as usize) {
        let mut batch = Vec::new();
        simulator.draw_each(first..runs.min(first + simulator.batch()), |run| batch.push(*run)).await;
        for (task, run) in (first + 1..).zip(batch) {
            let passed = u8::from(run.ending == Ending::Success);
            let ending = run.ending.figure().name();
            // Seven digits leave out the rounding errors of sums.
            let [dollars, tokens, seconds] =
                [run.usage.dollars, run.usage.tokens, run.usage.seconds].map(|sum| sum as f32);
            writeln!(file, "{task},{passed},{ending},{dollars},{tokens},{seconds},{}", run.turns)?;
        }
        pause().await;
    }
    Ok(())
}
