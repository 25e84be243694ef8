//! Long work on the command line: threads, a progress bar, and stopping at Ctrl-C.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{Status, interrupt};
use crate::base::text::{clean, shorten};
use crate::base::work::{Stepper, Work};
use crate::base::{Error, Result};
use crate::terminal::files::meter::Reading;
use crate::terminal::threads;

/// Work that is done sooner than this shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(200);
/// Nor does the reading of fewer bytes than this, which may be someone's typing.
const QUIET_BYTES: u64 = 1 << 20;
/// How often the bar for reading is drawn.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args, Clone, Default)]
pub struct Threads {
    /// How many threads to use; by default one for each core
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Threads {
    /// Does long work on the threads, step by step. After a moment, a terminal gets a bar for `progress`, which is
    /// done and total. `None` if Ctrl-C stopped it.
    pub fn run<T: Send>(
        &self,
        unit: &str,
        progress: impl Fn() -> (u64, u64) + Send,
        job: impl AsyncFnOnce(&Work) -> T + Send,
    ) -> Result<Option<T>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool =
            pool.map_err(|error| Error::new(format!("cannot start threads: {error}")).help("lower --threads"))?;
        let bar = new_bar(unit, "{eta} left");
        Ok(pool.install(move || run_with_bar(&bar, |_| progress(), job)))
    }
}

/// How to show long work whose progress is the number of its tasks that are done.
pub struct Progress {
    bar: ProgressBar,
    /// The work has at least this many tasks.
    expected: u64,
}

impl Progress {
    /// For work of a known size. `unit` says what one task is, in the plural.
    pub fn total(expected: u64, unit: &str) -> Self {
        Self { bar: new_bar(unit, "{eta} left"), expected }
    }

    /// For work that finds more to do as it goes, so that the time left cannot be told.
    pub fn at_least(expected: u64, unit: &str) -> Self {
        Self { bar: new_bar(unit, "{elapsed} so far"), expected }
    }

    pub fn without_bar() -> Self {
        Self { bar: ProgressBar::hidden(), expected: 0 }
    }

    /// Does the work on every core, step by step. `None` if Ctrl-C stopped it.
    pub fn run<T: Send>(self, job: impl AsyncFnOnce(&Work) -> T + Send) -> Option<T> {
        let progress = |work: &Work| {
            let (done, known) = work.progress();
            (done, known.max(self.expected))
        };
        // From inside the pool, a step of one task needs no other thread to be woken.
        rayon::scope(|_| run_with_bar(&self.bar, progress, job))
    }
}

/// A bar on standard error, which draws nothing unless that is a terminal. It is ASCII, so any terminal can show it.
fn new_bar(unit: &str, time: &str) -> ProgressBar {
    ProgressBar::no_length().with_style(style(&format!("[{{bar:28}}] {{human_pos}} of {{human_len}} {unit}, {time}")))
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ")
}

fn run_with_bar<T>(
    bar: &ProgressBar,
    progress: impl Fn(&Work) -> (u64, u64),
    job: impl AsyncFnOnce(&Work) -> T,
) -> Option<T> {
    let work = threads::in_long_steps();
    let mut stepper = Stepper::new(job(&work));
    let started = Instant::now();
    let result = interrupt::hold_off_during(|| {
        let mut result = None;
        while result.is_none() && !interrupt::was_pressed() {
            if started.elapsed() > QUIET_TIME {
                let (done, total) = progress(&work);
                bar.update(|state| {
                    state.set_len(total);
                    state.set_pos(done);
                });
            }
            result = stepper.step();
        }
        bar.finish_and_clear();
        result
    });
    // A press during the last step counts too.
    result.filter(|_| !interrupt::was_pressed())
}

/// Runs `read`, which reads files and must write nothing. After a moment, a terminal gets a bar for the file at hand.
/// Ctrl-C clears the bar and ends the process.
pub fn while_reading<T>(read: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return read();
    }
    Reading::reset();
    std::thread::scope(|scope| {
        // Nothing is sent. The channel closes when the reading ends.
        let (is_reading, end) = mpsc::channel();
        // Without the thread there is only no bar.
        let bar = std::thread::Builder::new().spawn_scoped(scope, move || show_reading(&end));
        let result = read();
        drop(is_reading);
        // A scope waits only for the closure. Until the thread itself has gone, it could take a signal that the main
        // thread holds back.
        bar.ok().and_then(|bar| bar.join().ok());
        result
    })
}

fn show_reading(end: &Receiver<()>) {
    let goes_on_after = |time| end.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    loop {
        if !goes_on_after(QUIET_TIME) {
            return;
        }
        if Reading::now().in_all >= QUIET_BYTES {
            break;
        }
    }
    interrupt::hold_off_during(|| {
        let bar = ProgressBar::hidden();
        // The first drawing is unseen, so that no half-filled line shows.
        draw_reading(&bar, &Reading::now());
        bar.set_draw_target(ProgressDrawTarget::stderr());
        while goes_on_after(TICK) && !interrupt::was_pressed() {
            draw_reading(&bar, &Reading::now());
        }
        bar.finish_and_clear();
    });
    if interrupt::was_pressed() {
        std::process::exit(Status::INTERRUPTED.code().into());
    }
}

fn draw_reading(bar: &ProgressBar, reading: &Reading) {
    bar.set_style(style(match reading.size {
        Some(_) => "[{bar:20}] {decimal_bytes} of {decimal_total_bytes} read from {msg}",
        None => "{decimal_bytes} read from {msg}",
    }));
    let name = Path::new(&reading.name).file_name().unwrap_or_default().to_string_lossy();
    bar.set_message(shorten(&clean(&name), 22));
    bar.update(|state| {
        state.set_len(reading.size.unwrap_or(u64::MAX));
        state.set_pos(reading.position);
    });
}
