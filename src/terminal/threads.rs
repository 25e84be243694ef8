//! The threads that long work runs on.

use rayon::prelude::*;

use crate::base::work::{SHORT_STEP, Work};

/// Threads wait for each other at the end of every step, so steps are longer where no screen is waiting.
const LONG_STEP: u64 = 50 * SHORT_STEP;

fn run_on_pool(count: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(task);
}

/// Work on all threads of the current pool, in steps that a screen can wait for.
pub fn in_short_steps() -> Work {
    Work::on_threads(rayon::current_num_threads(), run_on_pool, SHORT_STEP)
}

/// Work on all threads of the current pool, as fast as it can be done.
pub fn in_long_steps() -> Work {
    Work::on_threads(rayon::current_num_threads(), run_on_pool, LONG_STEP)
}
