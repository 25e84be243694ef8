//! No file makes the reader of traces panic, and none gets a prompt or a control character into what it gives.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

use super::is_traces;
use super::tests::{FIXTURES, options, read_with};

/// Pieces that mean something to the reader, between bars.
const PIECES: &[u8] =
    b"\"|,|\n|{|}|[|]|:|\\|\\ud800|\\u001b|NaN|null|-|1e999|.|\0|\xff|\xe2\x80\xae|a0|Z|99999999999999999999";
/// Values to put in the place of others, between bars.
const VALUES: &str = r#"null|true|0|-1|1|1e300|9223372036854775806|4294967294|""|"a0"|"b1"|"d2"|"f1"|"\u001b[2J"|"é1"|[]|{}|[[1,2]]|"AGENT"|"EVALUATOR"|"chat"|"tool"|"9999-99-99T99:99:99+99""#;

fn fixture() -> impl Strategy<Value = &'static str> {
    let others = [
        include_str!("../../../tests/faults/traces/call-log.jsonl"),
        include_str!("../../../tests/faults/traces/jaeger.json"),
        include_str!("../../../tests/faults/traces/mlflow-scored.jsonl"),
        include_str!("../../../tests/faults/traces/transcript.jsonl"),
        include_str!("../../../tests/faults/traces/twins-own-traces.json"),
    ];
    select(FIXTURES.iter().map(|(_, text)| *text).chain(others).collect::<Vec<_>>())
}

fn with_damaged_bytes() -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<&[u8]> = PIECES.split(|&byte| byte == b'|').collect();
    let edits = prop::collection::vec((any::<Index>(), 0..6usize, select(pieces)), 1..4);
    (fixture(), edits).prop_map(|(text, edits)| {
        let mut bytes = text.as_bytes().to_vec();
        for (at, cut, piece) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + cut), piece.iter().copied());
        }
        bytes
    })
}

fn leaves(value: &mut Json) -> Vec<&mut Json> {
    match value {
        Json::Object(members) => members.values_mut().flat_map(leaves).collect(),
        Json::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// Sound JSON that makes little sense, which gets further than damaged bytes do.
fn with_wrong_values() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((any::<Index>(), select(VALUES.split('|').collect::<Vec<_>>())), 1..12);
    (fixture(), edits).prop_map(|(text, edits)| {
        let mut rows: Json = text.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()).collect();
        for (at, value) in edits {
            let mut leaves = leaves(&mut rows);
            let at = at.index(leaves.len());
            *leaves[at] = serde_json::from_str(value).unwrap();
        }
        rows.to_string().into_bytes()
    })
}

fn says_only_what_it_may(bytes: &[u8]) -> bool {
    is_traces(&String::from_utf8_lossy(bytes));
    [options(None, &[]), options(Some("task"), &["name!=x"])].iter().all(|options| match read_with(bytes, options) {
        Ok(traces) => {
            let mut calls = traces.runs.iter().flat_map(|run| &run.calls);
            let said = format!("{traces:?}");
            calls.all(|call| 0.0 <= call.start && call.start <= call.end)
                && !said.contains("SECRET")
                && !said.contains("\\u{1b}")
        }
        Err(error) => !error.summary().contains(char::is_control) && !error.summary().contains("SECRET"),
    })
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_files_are_read_or_refused(files in prop::collection::vec(with_damaged_bytes(), 4)) {
        prop_assert!(files.iter().all(|bytes| says_only_what_it_may(bytes)));
    }

    #[test]
    fn so_are_files_with_wrong_values(files in prop::collection::vec(with_wrong_values(), 6)) {
        prop_assert!(files.iter().all(|bytes| says_only_what_it_may(bytes)));
    }
}
