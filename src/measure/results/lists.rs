//! Finds the trials in a JSON object that keeps them under a name of its own, or in several lists.

use super::ReadingOptions;
use super::collector::is_trial;
use super::generic::error_in;
use super::record::Record;
use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::input::open::Opened;
use crate::measure::input::table::name_key;

/// A list is looked for in the document, and in objects up to this many levels inside it.
const DEEPEST: usize = 3;
/// A list holds trials if one of its first records is a trial.
const RECORDS_TRIED: usize = 100;

/// The usual names of a list of the trials that failed or crashed.
const FAILURES: [&str; 8] = ["failures", "failed", "errors", "errored", "crashes", "crashed", "exceptions", "timeouts"];

pub struct RecordList {
    /// The names that lead to it, with dots between them.
    pub path: String,
    pub holds_trials: bool,
    /// Whether its name says so, or its records have errors and no results.
    pub holds_failures: bool,
}

/// Calls `visit` at the start of each list, with its path. `visit` must read the list.
pub fn each_list(file: &Opened, mut visit: impl FnMut(&mut JsonReader, &str) -> Result<()>) -> Result<()> {
    walk(&mut JsonReader::new(file.bytes()?), "", 0, &mut visit)
}

/// Hands over the records of the list at `path`.
pub fn each_record(
    file: &Opened,
    path: &str,
    options: &ReadingOptions,
    mut take: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    each_list(file, |reader, own| {
        if own != path {
            return reader.skip();
        }
        reader.items(|reader| match reader.peek()? {
            Some(b'{') => take(Record::read(reader, options)?),
            _ => reader.skip(),
        })
    })
}

fn walk(
    reader: &mut JsonReader,
    prefix: &str,
    depth: usize,
    visit: &mut dyn FnMut(&mut JsonReader, &str) -> Result<()>,
) -> Result<()> {
    reader.members(|reader, name| match reader.peek()? {
        Some(b'[') => visit(reader, &format!("{prefix}{name}")),
        Some(b'{') if depth < DEEPEST => walk(reader, &format!("{prefix}{name}."), depth + 1, visit),
        _ => reader.skip(),
    })
}

/// Every list that holds records.
pub fn of_records(file: &Opened, options: &ReadingOptions) -> Result<Vec<RecordList>> {
    let mut lists = Vec::new();
    each_list(file, |reader, path| {
        let mut records = 0;
        let mut holds_trials = false;
        let mut all_errored = true;
        reader.items(|reader| {
            if holds_trials || records == RECORDS_TRIED || reader.peek()? != Some(b'{') {
                return reader.skip();
            }
            records += 1;
            let record = Record::read(reader, options)?;
            holds_trials = is_trial(&record, options);
            all_errored &= !holds_trials && !error_in(&record, None).is_empty();
            Ok(())
        })?;
        if records > 0 {
            let name = name_key(path.rsplit('.').next().unwrap_or_default());
            let holds_failures = all_errored || FAILURES.contains(&name.as_str());
            lists.push(RecordList { path: path.into(), holds_trials, holds_failures });
        }
        Ok(())
    })?;
    Ok(lists)
}

/// The lists that hold trials. If none does, those that hold any records.
pub fn candidates(file: &Opened, options: &ReadingOptions) -> Result<Vec<RecordList>> {
    let mut lists = of_records(file, options)?;
    if lists.iter().any(|list| list.holds_trials) {
        lists.retain(|list| list.holds_trials);
    }
    Ok(lists)
}
