//! `replay` on a million runs, against reading them with `fit`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::LogNormal;

use super::{PROGRAM, TABLE_HEAD, median_seconds, row};

const RUNS: u32 = 1_000_000;
const TRIALS: u32 = 4;

/// Runs with all three amounts that can be limited. The longer ones cost more, and fail more often.
fn write_runs(path: &Path) -> io::Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let noise = LogNormal::new(0.0, 0.6).unwrap();
    let mut file = BufWriter::new(File::create_new(path)?);
    writeln!(file, "task,trial,passed,dollars,seconds,turns")?;
    for run in 0..RUNS {
        let turns = (20.0_f64 * random.sample(noise)).ceil();
        let passed = random.random_bool(0.98_f64.powf(turns));
        let dollars = 0.01 * turns * random.sample(noise);
        let seconds = 3.0 * turns * random.sample(noise);
        writeln!(file, "task-{},{},{passed},{dollars:.6},{seconds:.2},{turns}", run / TRIALS, run % TRIALS)?;
    }
    file.into_inner()?.sync_all()
}

pub fn measure_and_report(folder: &Path) {
    let path = folder.join("runs.csv");
    write_runs(&path).unwrap();
    let run = |command: &str, flags: &[&str]| {
        let output = Command::new(PROGRAM).arg(command).arg(&path).args(flags).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    let limits = ["--max-turns", "50", "--max-seconds", "200", "--max-dollars", "1", "--format", "json"];
    let [fit, unlimited, limited] =
        median_seconds([&|| run("fit", &[]), &|| run("replay", &[]), &|| run("replay", &limits)]);

    println!("{TABLE_HEAD}");
    row("`replay` of a million runs, and `fit` of them", Some((unlimited, fit)), "s", "at most 1.5");
    row("the same with three limits", Some((limited, fit)), "s", "at most 1.5");
}
