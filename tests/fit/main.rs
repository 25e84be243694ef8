//! `agentboard fit`, and tables and results as layers, as a user meets them.
//!
//! Every file of trials in tests/results holds four tasks, which passed 3, 2, 1 and 0 of three trials.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "only the core may not"
)]

mod command;
mod costs;
mod faults;
mod formats;
mod jitter;
mod misreads;
mod packed;
mod saved;
mod several;
mod validation;
mod workbooks;

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

const PASS_ALL: [f64; 3] = [0.5, 1.0 / 3.0, 0.25];

fn fixture(name: &str) -> String {
    format!("{}/tests/results/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn fault(name: &str) -> String {
    format!("{}/tests/faults/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn text_of(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// Other projects' real results, which are not part of this repository.
fn shared_data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data")
}

struct Run {
    status: i32,
    out: String,
    err: String,
}

fn run(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_agentboard"));
    let output = command.args(args).write_stdin(input.as_ref()).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

#[track_caller]
fn json(args: &[&str], input: impl AsRef<[u8]>) -> Json {
    let ran = run(&[args, &["--format", "json"]].concat(), input);
    assert_eq!(ran.status, 0, "{args:?}: {}", ran.err);
    serde_json::from_str(&ran.out).unwrap()
}

/// Fits standard input.
#[track_caller]
fn fitted(input: impl AsRef<[u8]>, flags: &[&str]) -> Json {
    json(&[&["fit", "-"], flags].concat(), input)
}

fn numbers(json: &Json) -> Vec<f64> {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice).iter().map(|x| x.as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_near(json: &Json, wanted: &[f64]) {
    let got = numbers(json);
    let near = got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(near, "{got:?}, not {wanted:?}");
}

#[track_caller]
fn assert_usual(fit: &Json) {
    assert_eq!([&fit["tasks"], &fit["trials"]], [4, 12], "{fit}");
    assert_near(&fit["observed_pass_all"], &PASS_ALL);
}

#[track_caller]
fn assert_fit(fit: &Json, tasks: u64, pass_all: &[f64]) {
    assert_eq!(fit["tasks"], tasks, "{fit}");
    assert_near(&fit["observed_pass_all"], pass_all);
}

#[track_caller]
fn assert_no_note(fit: &Json, part: &str) {
    assert!(!fit["notes"].to_string().contains(part), "`{part}` in {}", fit["notes"]);
}

#[track_caller]
fn assert_notes(fit: &Json, part: &str) {
    assert!(fit["notes"].to_string().contains(part), "no `{part}` in {}", fit["notes"]);
}

/// The command fails as bad input, with an error that says this, and with help.
#[track_caller]
fn assert_refused(args: &[&str], input: impl AsRef<[u8]>, part: &str) {
    let ran = run(args, input);
    assert!(ran.err.contains(part) && ran.err.contains("help:"), "no `{part}` in: {}", ran.err);
    assert_eq!((ran.status, ran.out.as_str()), (2, ""));
}
