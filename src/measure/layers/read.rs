//! A file as a layer: a scenario in TOML, a table of steps, results to fit, or traces to import.

use std::path::Path;

use super::fitted::{self, FittedLayer};
use super::steps;
use crate::base::Result;
use crate::measure::import::{self, ImportedLayer};
use crate::measure::input::json;
use crate::measure::input::open::{FileStore, LARGEST_RESULTS, LARGEST_TEXT, Opened};
use crate::measure::input::table::DelimitedTable;
use crate::measure::results::{self, ReadingOptions, ResultsReader};
use crate::measure::traces::is_traces;
use crate::scenario::{Layer, Section};

/// What a file turned out to hold.
#[derive(Debug)]
pub struct Loaded {
    pub layer: Layer,
    /// Whether it is a scenario in TOML, which can be saved into.
    pub editable: bool,
    /// Whether that scenario is compressed, so that saving into it would turn it into plain text.
    pub packed: bool,
    /// What the user should know about how it was read.
    pub notes: Vec<String>,
    /// For results, all that they carry beyond the textbook's fit, which is `layer`.
    pub fitted: Option<Box<FittedLayer>>,
    /// For traces, what they give beside `layer`.
    pub imported: Option<Box<ImportedLayer>>,
}

impl Loaded {
    /// A layer that was made from data, and so cannot be saved into.
    pub fn of_data(layer: Layer) -> Self {
        Self { layer, editable: false, packed: false, notes: Vec::new(), fitted: None, imported: None }
    }

    /// Whether the file held results, which were fitted.
    pub fn is_fitted(&self) -> bool {
        !self.editable && self.imported.is_none() && self.layer.sets_section(Section::Task)
    }
}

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
    let named_as_table = file.has_extension(&["csv", "tsv", "tab"]);
    if !named_as_table && starts_as_toml(&file.head) {
        return Ok(FileContent::Toml);
    }
    let table = DelimitedTable::open(file, |names| steps::is_header(names) || results::is_header(names, options))?;
    Ok(if named_as_table || table.recognised {
        FileContent::DelimitedTable(Box::new(table))
    } else if file.has_extension(&["json", "jsonl", "ndjson"]) {
        FileContent::Json
    } else if table.columns.len() > 1 || steps::marks(&table.columns) {
        FileContent::DelimitedTable(Box::new(table))
    } else {
        FileContent::Toml
    })
}

/// Reads a file, or a folder of results or of traces, as a layer.
pub fn load(name: &str, store: &dyn FileStore) -> Result<Loaded> {
    let options = ReadingOptions::default();
    let mut reader = ResultsReader::new(&options, store);
    match add_or_load(name, &mut reader) {
        Ok(Some(loaded)) => Ok(loaded),
        Ok(None) => reader.finish().map(fitted::load),
        Err(_) if import::folder_holds_traces(Path::new(name), store) => import::load_folder(name, store),
        Err(error) => Err(error),
    }
}

/// Returns a scenario, a table of steps or traces as a layer. Anything else is taken for results, and added to `reader`.
pub fn add_or_load(name: &str, reader: &mut ResultsReader) -> Result<Option<Loaded>> {
    let path = Path::new(name);
    // Nothing suggests that an empty folder was meant as results, so it is refused as not being a file.
    if reader.store.is_folder(path) && !reader.store.list_visible(path)?.is_empty() {
        return reader.add(name).map(|()| None);
    }
    let file = reader.store.open(path, LARGEST_RESULTS)?;
    let mut read = || match content(&file, reader.options)? {
        FileContent::Toml => {
            let layer = Layer::parse(file.source()?)?;
            Ok(Some(Loaded { editable: true, packed: file.is_packed(), ..Loaded::of_data(layer) }))
        }
        FileContent::DelimitedTable(table) if results::is_table_of_steps(&table.columns, reader.options) => {
            file.check_size(LARGEST_TEXT)?;
            let (steps, notes) = steps::read(*table)?;
            Ok(Some(Loaded { notes, ..Loaded::of_data(Layer::of(&file.name, steps, Vec::new())) }))
        }
        FileContent::Json if is_traces(&file.head) => import::load_file(&file, reader.store).map(Some),
        other => reader.add_file(&file, other).map(|()| None),
    };
    read().map_err(|error| error.within(&file.name))
}
