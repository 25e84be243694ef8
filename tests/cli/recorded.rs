//! The full output of every command, over the presets and the sample files.
//!
//! A transcript in `tests/recorded` has each command after `$$ `, and then what it printed. To record a new command, add
//! its line. `UPDATE_RECORDED=1` writes the outputs that differ; read the diff, and explain it in the commit.

use std::fs;
use std::path::Path;

use crate::{ROOT, run_in};

const PROMPT: &str = "$$ ";
/// The folders of `tests/` whose files the commands name.
const SAMPLES: [&str; 5] = ["bad", "faults", "released", "results", "traces"];

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// What a command prints. `cat FILE` shows a file that an earlier command wrote.
fn output_of(command: &str, folder: &Path) -> String {
    if let Some(file) = command.strip_prefix("cat ") {
        return fs::read_to_string(folder.join(file)).unwrap_or_else(|_| "[no such file]".into());
    }
    let ran = run_in(folder, command.strip_prefix("agentboard").unwrap(), "");
    let mut output = ran.out;
    if !output.is_empty() && !output.ends_with('\n') {
        output.push('\n');
    }
    if !ran.err.is_empty() {
        output += &format!("[stderr]\n{}", ran.err);
    }
    if ran.status != 0 {
        output += &format!("[status {}]", ran.status);
    }
    output
}

/// A number that is printed in full may differ after its sixth digit, since platforms round logarithms differently.
fn is_same_word(recorded: &str, printed: &str) -> bool {
    let is_in_full = recorded.len().max(printed.len()) > 10;
    match (recorded.parse::<f64>(), printed.parse::<f64>()) {
        (Ok(old), Ok(new)) if is_in_full => (old - new).abs() <= 1e-6 * old.abs().max(1e-3),
        _ => recorded == printed,
    }
}

fn is_same_output(recorded: &str, printed: &str) -> bool {
    let [old, new] = [recorded, printed].map(|text| text.split([' ', ',', '\n', '[', ']']).collect::<Vec<_>>());
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same_word(old, new))
}

fn check_transcript(name: &str) {
    let path = Path::new(ROOT).join(format!("tests/recorded/{name}.txt"));
    let transcript = format!("\n{}", fs::read_to_string(&path).unwrap());
    let folder = tempfile::tempdir().unwrap();
    for sample in SAMPLES {
        copy_folder(&Path::new(ROOT).join("tests").join(sample), &folder.path().join(sample));
    }
    let is_updating = std::env::var_os("UPDATE_RECORDED").is_some();
    let mut entries = Vec::new();
    for entry in transcript.split(&format!("\n{PROMPT}")).skip(1) {
        let (command, recorded) = entry.split_once('\n').unwrap_or((entry, ""));
        let printed = output_of(command, folder.path());
        let [recorded, printed] = [recorded, &printed].map(|text| text.trim_end_matches('\n'));
        let is_same = is_same_output(recorded, printed);
        assert!(is_same || is_updating, "`{command}` printed:\n{printed}\n\nand the record has:\n{recorded}");
        let kept = if is_same { recorded } else { printed };
        entries.push(format!("{PROMPT}{command}\n{kept}").trim_end_matches('\n').to_owned());
    }
    assert!(!entries.is_empty(), "{name} has no command");
    if is_updating {
        fs::write(path, entries.join("\n\n") + "\n").unwrap();
    }
}

macro_rules! transcripts {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check_transcript(stringify!($name));
        }
    )*};
}

transcripts!(ab advise compare eval evidence explain export fit help import learn optimize presets replay simulate solve sweep);
