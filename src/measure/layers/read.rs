//! A file as a layer: a scenario in TOML, a table of steps, results to fit, or traces to import.

use std::path::Path;
use std::sync::Arc;

use super::fitted::{self, FittedLayer};
use super::imported::{self, ImportedLayer};
use crate::base::Result;
use crate::measure::input::open::{FileStore, LARGEST_RESULTS, LARGEST_TEXT};
use crate::measure::note::Note;
use crate::measure::results::{self, FileContent, ReadingOptions, ResultsReader, content};
use crate::measure::runs::RunTable;
use crate::measure::step_table;
use crate::measure::traces::{folder_holds_traces, is_traces, refusal_of_format};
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
    pub notes: Vec<Note>,
    /// For results, all that they carry beyond the textbook's fit, which is `layer`.
    pub fitted: Option<Box<FittedLayer>>,
    /// For traces, what they give beside `layer`.
    pub imported: Option<Box<ImportedLayer>>,
    /// For results and traces, the runs themselves.
    pub runs: Option<Arc<RunTable>>,
}

impl Loaded {
    /// A layer that was made from data, and so cannot be saved into.
    pub fn of_data(layer: Layer) -> Self {
        Self { layer, editable: false, packed: false, notes: Vec::new(), fitted: None, imported: None, runs: None }
    }

    /// Whether the file held results, which were fitted.
    pub fn is_fitted(&self) -> bool {
        !self.editable && self.imported.is_none() && self.layer.sets_section(Section::Task)
    }
}

/// Reads a file, or a folder of results or of traces, as a layer.
pub fn load(name: &str, store: &dyn FileStore) -> Result<Loaded> {
    let options = ReadingOptions::default();
    let mut reader = ResultsReader::new(&options, store);
    match add_or_load(name, &mut reader) {
        Ok(Some(loaded)) => Ok(loaded),
        Ok(None) => reader.finish().map(fitted::load),
        Err(_) if folder_holds_traces(Path::new(name), store) => imported::load_folder(name, store),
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
    if is_traces(&file.head) && !file.has_extension(&["toml"]) {
        return imported::load_file(&file, reader.store).map(Some).map_err(|error| error.within(&file.name));
    }
    let mut read = || match content(&file, reader.options)? {
        FileContent::Toml => {
            let layer = Layer::parse(file.source()?)?;
            Ok(Some(Loaded { editable: true, packed: file.is_compressed(), ..Loaded::of_data(layer) }))
        }
        FileContent::DelimitedTable(table) if results::is_table_of_steps(&table.columns, reader.options) => {
            file.check_size(LARGEST_TEXT)?;
            let (steps, notes) = step_table::read(*table)?;
            Ok(Some(Loaded { notes, ..Loaded::of_data(Layer::of(&file.name, steps, Vec::new())) }))
        }
        other => {
            reader.add_file(&file, other).map(|()| None).map_err(|error| refusal_of_format(&file.head).unwrap_or(error))
        }
    };
    read().map_err(|error| error.within(&file.name))
}
