//! The time and memory of `agentboard import` on large traces, and the time of `agentboard replay` on many runs, each
//! as a ratio within this one run.
//!
//! `cargo bench --bench traces -- import` or `-- replay` runs one alone.
//! For `import`, `TRACES_MB` sets the size of the larger file, and `TRACES_FOLDER` names a folder in which to leave both files.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "only the core may not"
)]

mod generate;
mod replay;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use serde::de::IgnoredAny;

const TABLE_HEAD: &str = "\n| work, and its yardstick | measured | ratio | goal |\n|---|---|--:|---|";
const PROGRAM: &str = env!("CARGO_BIN_EXE_agentboard");
const REPETITIONS: usize = 3;

struct Traces {
    path: PathBuf,
    megabytes: f64,
}

impl Traces {
    fn generate(folder: &Path, megabytes: usize) -> Self {
        let path = folder.join(format!("traces-{megabytes}mb.jsonl"));
        let file = File::create_new(&path).unwrap();
        let spans = generate::write_traces(&file, megabytes * 1_000_000).unwrap();
        // Otherwise the disk would still be at work while the time is taken.
        file.sync_all().unwrap();
        let bytes = file.metadata().unwrap().len();
        println!("{}: {spans} spans of {} bytes each", path.display(), bytes / spans as u64);
        Self { path, megabytes: bytes as f64 / 1e6 }
    }

    fn import_with(&self, command: &mut Command) -> Option<Output> {
        command.arg("import").arg(&self.path).args(["--score", "correct", "--task", "app.task_id"]).output().ok()
    }

    fn import(&self) {
        let output = self.import_with(&mut Command::new(PROGRAM)).unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// `None` without GNU time.
    fn peak_megabytes(&self) -> Option<f64> {
        let output = self.import_with(Command::new("/usr/bin/time").args(["-f", "%M", PROGRAM]))?;
        let kibibytes: f64 = String::from_utf8_lossy(&output.stderr).split_whitespace().last()?.parse().ok()?;
        output.status.success().then_some(kibibytes * 1024.0 / 1e6)
    }

    fn open(&self) -> BufReader<File> {
        BufReader::with_capacity(64 << 10, File::open(&self.path).unwrap())
    }

    /// As a stream, which is how `import` must read, since one line may be the whole file.
    fn tokenise_stream(&self) {
        for value in serde_json::Deserializer::from_reader(self.open()).into_iter::<IgnoredAny>() {
            value.unwrap();
        }
    }

    /// Each line whole from memory, which is the faster of serde_json's two ways, and so the harder yardstick.
    fn tokenise_lines(&self) {
        let mut input = self.open();
        let mut line = Vec::new();
        while input.read_until(b'\n', &mut line).unwrap() > 0 {
            serde_json::from_slice::<IgnoredAny>(&line).unwrap();
            line.clear();
        }
    }
}

/// The median seconds of each piece of work. They take turns, so that a busy moment slows them alike.
fn median_seconds<const N: usize>(works: [&dyn Fn(); N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..REPETITIONS {
        for (work, samples) in works.iter().zip(&mut samples) {
            let started = Instant::now();
            work();
            samples.push(started.elapsed().as_secs_f64());
        }
    }
    samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[REPETITIONS / 2]
    })
}

fn row(what: &str, pair: Option<(f64, f64)>, unit: &str, goal: &str) {
    match pair {
        Some((a, b)) => println!("| {what} | {a:.2} and {b:.2} {unit} | {:.2} | {goal} |", a / b),
        None => println!("| {what} | not measured | | {goal} |"),
    }
}

fn measure_and_report(folder: &Path, megabytes: usize) {
    let small = Traces::generate(folder, megabytes / 10);
    let large = Traces::generate(folder, megabytes);
    let [import_small, import_large, stream, lines] =
        median_seconds([&|| small.import(), &|| large.import(), &|| large.tokenise_stream(), &|| {
            large.tokenise_lines()
        }]);

    println!("{TABLE_HEAD}");
    let import = format!("`import` of {:.0} MB", large.megabytes);
    row(&format!("{import}, and of {:.0} MB", small.megabytes), Some((import_large, import_small)), "s", "about 10");
    row(&format!("{import}, and tokenising its JSON as a stream"), Some((import_large, stream)), "s", "at most 3");
    row(&format!("{import}, and tokenising it line by line"), Some((import_large, lines)), "s", "at most 3");
    for traces in [small, large] {
        let what = format!("the memory of `import`, and its file of {:.0} MB", traces.megabytes);
        row(&what, traces.peak_megabytes().map(|peak| (peak, traces.megabytes)), "MB", "under 0.2");
    }
}

fn main() {
    let (flags, filters): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    // `cargo test --all-targets` runs this too, without `--bench`.
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    let temporary = tempfile::tempdir().unwrap();
    if is_chosen("import traces") {
        let megabytes =
            std::env::var("TRACES_MB").map_or(1000, |size| size.parse().expect("TRACES_MB is a whole number"));
        let folder = std::env::var_os("TRACES_FOLDER").map_or_else(|| temporary.path().into(), PathBuf::from);
        measure_and_report(&folder, megabytes);
    }
    if is_chosen("replay runs") {
        replay::measure_and_report(temporary.path());
    }
}
