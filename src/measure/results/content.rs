//! Whether a file holds TOML, JSON, a zip archive or a delimited table.

use super::{ReadingOptions, columns};
use crate::base::Result;
use crate::measure::input::json;
use crate::measure::input::open::Opened;
use crate::measure::input::table::DelimitedTable;
use crate::measure::step_table;

pub enum FileContent<'a> {
    Toml,
    Json,
    Zip,
    DelimitedTable(Box<DelimitedTable<'a>>),
}

/// Whether the first line that is not a comment is `[table]` or `key = …`.
fn starts_as_toml(head: &str) -> bool {
    let mut lines = head.split(['\n', '\r']).map(str::trim);
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else { return true };
    let is_key = |key: &str| key != "sep" && !key.is_empty() && !key.contains([',', ';', '\t', ' ']);
    let is_header = line.starts_with('[') && !line.split('#').next().unwrap_or("").contains([',', ';', '\t']);
    is_header || line.split_once('=').is_some_and(|(key, _)| is_key(key.trim()))
}

/// Tells the format from the content. Only `.toml` overrules it; other extensions settle what it leaves open.
pub fn content<'a>(file: &'a Opened, options: &ReadingOptions) -> Result<FileContent<'a>> {
    if file.has_extension(&["toml"]) {
        return Ok(FileContent::Toml);
    }
    if file.is_zip() {
        return Ok(FileContent::Zip);
    }
    if json::starts(&file.head) {
        return Ok(FileContent::Json);
    }
    let named_as_table = file.is_workbook() || file.has_extension(&["csv", "tsv", "tab"]);
    if !named_as_table && starts_as_toml(&file.head) {
        return Ok(FileContent::Toml);
    }
    let table = DelimitedTable::open(file, |names| step_table::is_header(names) || columns::is_header(names, options))?;
    Ok(if named_as_table || table.recognised {
        FileContent::DelimitedTable(Box::new(table))
    } else if file.has_extension(&["json", "jsonl", "ndjson"]) {
        FileContent::Json
    } else if table.columns.len() > 1 || step_table::marks(&table.columns) {
        FileContent::DelimitedTable(Box::new(table))
    } else {
        FileContent::Toml
    })
}
