//! Finds the trials in a JSON object that keeps them under a name of its own.

use super::ReadingOptions;
use super::collector::is_trial;
use super::record::Record;
use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::input::open::Opened;

/// A list is looked for in the document, and in objects up to this many levels inside it.
const DEEPEST: usize = 3;
/// A list holds trials if one of its first records is a trial.
const RECORDS_TRIED: usize = 100;

pub struct RecordList {
    /// The names that lead to it, with dots between them.
    pub path: String,
    pub holds_trials: bool,
}

/// Calls `visit` at the start of each list, with its path. `visit` must read the list.
pub fn each_list(file: &Opened, mut visit: impl FnMut(&mut JsonReader, &str) -> Result<()>) -> Result<()> {
    walk(&mut JsonReader::new(file.bytes()?), "", 0, &mut visit)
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

/// The lists that hold trials. If none does, those that hold any records.
pub fn candidates(file: &Opened, options: &ReadingOptions) -> Result<Vec<RecordList>> {
    let mut lists = Vec::new();
    each_list(file, |reader, path| {
        let mut records = 0;
        let mut holds_trials = false;
        reader.items(|reader| {
            if holds_trials || records == RECORDS_TRIED || reader.peek()? != Some(b'{') {
                return reader.skip();
            }
            records += 1;
            holds_trials = is_trial(&Record::read(reader, options)?, options);
            Ok(())
        })?;
        if records > 0 {
            lists.push(RecordList { path: path.into(), holds_trials });
        }
        Ok(())
    })?;
    if lists.iter().any(|list| list.holds_trials) {
        lists.retain(|list| list.holds_trials);
    }
    Ok(lists)
}
