//! The program, run as a user or a script runs it.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "only the core may not"
)]

mod ab;
mod ab_gates;
mod ab_levers;
mod advice;
mod bad_input;
mod commands;
mod docs;
mod doubt;
mod evidence;
mod exports;
mod folders;
mod honest;
mod import;
#[cfg(unix)]
mod learn;
mod lever_factors;
mod long_work;
#[cfg(unix)]
mod look;
mod named_keys;
mod one_screen;
mod patterns;
mod pictures;
#[cfg(unix)]
mod recorded;
mod released;
mod replay;
mod requirements;
mod self_checking;
mod shapes;
#[cfg(unix)]
mod terminal;
mod trace_faults;
mod traces;
mod unmeasured;

use std::path::Path;

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Ran {
    status: i32,
    out: String,
    err: String,
}

/// Runs a command line in a folder, with the learner's progress kept in that folder too.
fn run_in(folder: impl AsRef<Path>, line: &str, input: &str) -> Ran {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_agentboard"));
    command.current_dir(&folder).env("AGENTBOARD_STATE_DIR", folder.as_ref()).env_remove("NO_COLOR");
    let output = command.args(shlex::split(line).unwrap()).write_stdin(input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

fn run(line: &str) -> Ran {
    run_in(tempfile::tempdir().unwrap(), line, "")
}

fn json_in(folder: impl AsRef<Path>, line: &str) -> Value {
    let ran = run_in(folder, &format!("{line} --format json"), "");
    assert_eq!(ran.status, 0, "{line}: {}", ran.err);
    serde_json::from_str(&ran.out).unwrap()
}

fn json(line: &str) -> Value {
    json_in(tempfile::tempdir().unwrap(), line)
}

#[track_caller]
fn assert_near(value: &Value, wanted: f64) {
    assert!((value.as_f64().unwrap() - wanted).abs() < 1e-6, "{value} is not {wanted}");
}
