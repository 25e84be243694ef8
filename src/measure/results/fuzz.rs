//! No file makes a reader panic, and none gets a control character into a message.

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

use crate::measure::input::json::JsonReader;
use crate::terminal::files::read::load;

macro_rules! samples {
    ($($name:literal)*) => { [$(include_bytes!(concat!("../../../tests/results/", $name)).as_slice()),*] };
}

const SAMPLES: [&[u8]; 10] = samples!("trials.csv" "trials.tsv" "trials.jsonl" "steps.csv" "counts.csv" "tau.json"
    "tau2.json" "inspect.json" "promptfoo.json" "inspect.eval");

/// Pieces that mean something to one of the readers, between bars.
const PIECES: &[u8] = b"\"|,|;|\t|\n|\r|{|}|[|]|:|\\|\\u|\\ud800|\\u001b|NaN|null|-|1e999|%|/|.|#|\0|\x1b[2J|\xff\xfe|\
    \xef\xbb\xbf|\xc3|\xe2\x80\xae|total|accuracy|task|\"results\":|\"scores\":{\"\":{\"value\":[]}},|99999999999999999999";

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<Vec<u8>> = PIECES.split(|&byte| byte == b'|').map(Into::into).collect();
    prop_oneof![4 => prop::sample::select(pieces), 1 => prop::collection::vec(any::<u8>(), 0..4)]
}

fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, piece()), 1..4);
    (prop::sample::select(&SAMPLES[..]), edits).prop_map(|(sample, edits)| {
        let mut bytes = sample.to_vec();
        for (at, cut, piece) in edits {
            let at = at.index(bytes.len());
            // A zip is found by its offsets, so it keeps its length.
            let cut = if sample.starts_with(b"PK") { piece.len() } else { cut };
            bytes.splice(at..bytes.len().min(at + cut), piece);
        }
        bytes
    })
}

fn json() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<f64>().prop_map(Json::from),
        text().prop_map(Json::from)
    ];
    leaf.prop_recursive(4, 30, 5, |inner| {
        let object = prop::collection::vec((text(), inner.clone()), 0..5).prop_map(Json::from_iter);
        prop_oneof![object, prop::collection::vec(inner, 0..5).prop_map(Json::from)]
    })
}

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(any::<char>(), 0..20).prop_map(String::from_iter)
}

fn says_only_plain_text(bytes: &[u8]) -> bool {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let said = load(file.path().to_str().unwrap())
        .map_or_else(|error| error.to_string(), |loaded| loaded.notes.iter().map(ToString::to_string).collect());
    !said.contains(|c: char| c.is_control() && c != '\n')
}

#[test]
fn the_name_of_an_ignored_column_is_made_safe() {
    assert!(says_only_plain_text(b"name,accuracy,\x1b[2Jnotes\na,0.9,\n"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_files_are_read_or_refused(files in prop::collection::vec(damaged(), 12)) {
        prop_assert!(files.iter().all(|bytes| says_only_plain_text(bytes)));
    }

    #[test]
    fn so_are_files_of_loose_pieces(pieces in prop::collection::vec(piece(), 0..30)) {
        prop_assert!(says_only_plain_text(&pieces.concat()));
    }

    #[test]
    fn what_serde_json_writes_is_read_to_its_end(value in json()) {
        let digest = |text: String| {
            let mut reader = JsonReader::new(text.as_bytes());
            (reader.digest().unwrap(), reader.peek().unwrap())
        };
        prop_assert_eq!(digest(format!("{value:#}")), (digest(value.to_string()).0, None));
    }

    #[test]
    fn strings_come_back_however_they_are_escaped(text in text()) {
        let units: String = text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        for written in [Json::from(text.as_str()).to_string(), format!("\"{units}\"")] {
            prop_assert_eq!(&JsonReader::new(written.as_bytes()).scalar().unwrap(), &text);
        }
    }
}
