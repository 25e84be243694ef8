//! Each speed that agentboard promises, beside its yardstick, as a ratio within this one run.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "only the core may not"
)]

use std::collections::BTreeMap;
use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use agentboard::{Scenario, bench, evaluate, simulate};
use criterion::{Criterion, SamplingMode};

const PEER_CHAIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/peer-chain.toml");
const RUNS: u64 = 2_000_000;
/// Three models on eight steps.
const ASSIGNMENTS: u64 = 3u64.pow(8);

struct Bench {
    criterion: Criterion,
    /// The median seconds of one call, for each benchmark that ran.
    seconds: BTreeMap<String, f64>,
}

impl Bench {
    fn time<T>(&mut self, name: &str, seconds: f64, mut work: impl FnMut() -> T) {
        let (mut group, mut samples) = (self.criterion.benchmark_group(name), Vec::new());
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group.warm_up_time(Duration::from_secs_f64(seconds / 5.0)).measurement_time(Duration::from_secs_f64(seconds));
        group.bench_function("time", |bencher| {
            bencher.iter_custom(|calls| {
                let started = Instant::now();
                (0..calls).for_each(|_| drop(black_box(work())));
                samples.push(started.elapsed().as_secs_f64() / calls as f64);
                started.elapsed()
            });
        });
        group.finish();
        // The samples before the last ten are the warm-up.
        let mut samples = samples.split_off(samples.len().saturating_sub(10));
        samples.sort_by(f64::total_cmp);
        self.seconds.extend(samples.get(samples.len() / 2).map(|median| (name.into(), *median)));
    }

    fn pair(&self, a: &str, b: &str) -> Option<(f64, f64)> {
        Some((*self.seconds.get(a)?, *self.seconds.get(b)?))
    }
}

fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> impl FnMut() -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    move || pool.install(&work)
}

/// The number that a command prints last, on either stream.
fn last_number(command: &mut Command) -> Option<f64> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).split_whitespace().last()?.parse().ok()
}

fn peak_megabytes(runs: &str) -> Option<f64> {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%M", env!("CARGO_BIN_EXE_agentboard"), "simulate", PEER_CHAIN, "--runs", runs]);
    Some(last_number(&mut command)? * 1024.0 / 1e6)
}

fn listed(steps: u32) -> Scenario {
    let step = |step| format!("[[task.step]]\naccuracy = 0.9999{}\nadded_tokens = {}\n", step % 97, step % 13);
    Scenario::from_toml(&(0..steps).map(step).collect::<String>()).unwrap()
}

fn equal(steps: u32) -> Scenario {
    let guarded = "[safeguards]\ngate = true\nretries = 2";
    Scenario::from_toml(&format!("[task]\nsteps = {steps}\naccuracy = 0.9999\nspread = 2\n{guarded}")).unwrap()
}

/// The last number that one of the peers' scripts prints. `variable` may name a Python that has the peer.
fn peer_rate(variable: &str, script: &str) -> Option<f64> {
    let python = std::env::var(variable).unwrap_or("python3".into());
    last_number(Command::new(python).arg(format!("{}/benches/{script}", env!("CARGO_MANIFEST_DIR"))))
}

/// The steps of `benches/peer_models.py`, each with a gate, one retry and a human.
fn eight_gated_steps() -> Scenario {
    let step = |step| format!("[[task.step]]\naccuracy = {}\n", 1.0 / (1.03 + 0.02 * f64::from(step)));
    let guarded = "[safeguards]\ngate = true\ncheck_every = 1\nretries = 1\nfallback = 'human'\n";
    Scenario::from_toml(&(guarded.to_owned() + &(0..8).map(step).collect::<String>())).unwrap()
}

/// A loop that often needs more turns than either limit allows, so that every turn is worked through.
fn long_loop(max_turns: u32) -> Scenario {
    let turns = format!("turns = 2000\nturns_p95 = 10000\nmax_turns = {max_turns}");
    Scenario::from_toml(&format!("[[task.step]]\naccuracy = 0.9999\nadded_tokens = 10\n{turns}")).unwrap()
}

fn measure(bench: &mut Bench) {
    let chain = Scenario::load(&[PEER_CHAIN]).unwrap();
    for threads in [1, 2] {
        bench.time(&format!("simulate on {threads}"), 4.0, on_threads(threads, || simulate(&chain, RUNS, 1)));
    }
    for (name, scenario) in [
        ("listed 1000", listed(1000)),
        ("listed 10000", listed(10_000)),
        ("equal 100", equal(100)),
        ("equal 10000", equal(10_000)),
        ("turns 1000", long_loop(1000)),
        ("turns 10000", long_loop(10_000)),
    ] {
        bench.time(name, 2.0, || evaluate(&scenario));
    }
    bench.time("paragraph", 2.0, bench::paragraph().unwrap());
    for board in bench::boards() {
        bench.time(&format!("move {}", board.join(" ")), 0.25, bench::lever_move(&board).unwrap());
    }
    for pattern in bench::patterns() {
        bench.time(&format!("pattern {pattern}"), 0.25, bench::lever_move(&[pattern]).unwrap());
    }
    let gated = eight_gated_steps();
    bench.time("models", 2.0, || assert_eq!(bench::choose_models(&gated), Some(ASSIGNMENTS)));
    let mut uneven_desk = Scenario::load(&["support-desk"]).unwrap();
    uneven_desk.set("task.spread", "1").unwrap();
    bench.time("search with spread", 20.0, on_threads(1, || bench::search(&uneven_desk, false)));
    let desk = Scenario::load(&["support-desk"]).unwrap();
    for (name, threads, plainly, seconds) in
        [("search on 1", 1, false, 20.0), ("search on all", 0, false, 10.0), ("plain loop", 1, true, 150.0)]
    {
        bench.time(name, seconds, on_threads(threads, || bench::search(&desk, plainly)));
    }
}

fn report(bench: &Bench) {
    let row = |what: &str, pair: Option<(f64, f64)>, unit: (f64, &str), goal: &str| match pair {
        Some((a, b)) => {
            println!("| {what} | {:.1} and {:.1} {} | {:.2} | {goal} |", a * unit.0, b * unit.0, unit.1, a / b)
        }
        None => println!("| {what} | not measured | | {goal} |"),
    };
    let (micro, milli) = ((1e6, "µs"), (1e3, "ms"));
    let own = bench.seconds.get("simulate on 1").map(|seconds| RUNS as f64 / seconds);
    let peer = own.and_then(|_| peer_rate("PEER_PYTHON", "peer.py"));
    let own_designs = bench.seconds.get("models").map(|seconds| ASSIGNMENTS as f64 / seconds);
    let peer_designs = own_designs.and_then(|_| peer_rate("TCO_PYTHON", "peer_models.py"));
    let slowest_of = |kind: &'static str| {
        let moves = bench.seconds.iter().filter(|(name, _)| name.starts_with(kind));
        moves.max_by(|a, b| a.1.total_cmp(b.1)).map_or(kind, |(name, _)| name)
    };
    let slowest = slowest_of("move");
    let pattern = slowest_of("pattern");

    println!("\n| work, and its yardstick | measured | ratio | goal |\n|---|---|--:|---|");
    row("`simulate` on one thread, and cascade", own.zip(peer), (1e-3, "thousand runs/s"), "at least 1,000");
    row("`simulate` on one thread, and on two", bench.pair("simulate on 1", "simulate on 2"), milli, "at least 1.8");
    row(&format!("the slowest lever {slowest}, and a paragraph"), bench.pair(slowest, "paragraph"), micro, "under 3");
    row(
        &format!("a lever move on the slowest {pattern}, and a paragraph"),
        bench.pair(pattern, "paragraph"),
        micro,
        "under 3",
    );
    row("a loop of up to 10,000 turns, and of 1,000", bench.pair("turns 10000", "turns 1000"), micro, "at most 12");
    row("10,000 listed steps, and 1,000", bench.pair("listed 10000", "listed 1000"), micro, "at most 12");
    row("10,000 equal steps with `spread`, and 100", bench.pair("equal 10000", "equal 100"), micro, "at most 20");
    row(
        "memory at 10⁸ runs, and at 10⁶",
        own.and_then(|_| peak_megabytes("1e8").zip(peak_megabytes("1e6"))),
        (1.0, "MB"),
        "1, and under 30 MB",
    );
    row("a plain loop, and the search, on one thread", bench.pair("plain loop", "search on 1"), milli, "at least 5");
    row("the search on one thread, and on all", bench.pair("search on 1", "search on all"), milli, "a few seconds");
    row("the search with `spread`, and without", bench.pair("search with spread", "search on 1"), milli, "at most 4");
    row("choosing models, and agent-tco", own_designs.zip(peer_designs), (1e-3, "thousand designs/s"), "at least 500");
}

fn main() {
    // `cargo test --all-targets` runs this too, without `--bench`.
    if std::env::args().any(|argument| argument == "--bench") {
        let mut bench =
            Bench { criterion: Criterion::default().nresamples(2000).configure_from_args(), seconds: BTreeMap::new() };
        measure(&mut bench);
        report(&bench);
    }
}
