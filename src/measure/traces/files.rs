//! Reads files and folders of traces into one set of runs. A trace may be spread over several files.

use std::path::Path;

use super::findings::TraceFinding;
use super::limits::MOST_CONDITIONS;
use super::recognise::{belongs_with_traces, is_traces};
use super::selection::Selection;
use super::store::SpanStore;
use super::trace::Traces;
use super::{TraceOptions, document, finish};
use crate::base::text::clean;
use crate::base::{Error, Result};
use crate::measure::input::folder::{FolderReader, Listing, walk};
use crate::measure::input::json;
use crate::measure::input::open::{FileStore, LARGEST_RESULTS, Opened};

const WHAT_IS_READ: &str = "give OTLP/JSON, or JSON from Phoenix, Langfuse, LangSmith or the OpenAI Agents SDK";

pub struct TraceReader<'a> {
    options: &'a TraceOptions,
    selection: Selection<'a>,
    files: &'a dyn FileStore,
    spans: SpanStore,
    /// The files and folders that the user named.
    names: Vec<String>,
    /// Files in a folder that hold no traces.
    left_out: Vec<String>,
    /// Where a last line was cut off.
    cut_lines: Vec<String>,
}

impl<'a> TraceReader<'a> {
    pub fn new(options: &'a TraceOptions, files: &'a dyn FileStore) -> Self {
        Self {
            options,
            selection: Selection::new(options),
            files,
            spans: SpanStore::default(),
            names: Vec::new(),
            left_out: Vec::new(),
            cut_lines: Vec::new(),
        }
    }

    /// Adds a file, a folder, or `-` for standard input. It must hold traces, or their scores.
    pub fn add(&mut self, name: &str) -> Result<()> {
        let path = Path::new(name);
        if !self.files.is_folder(path) {
            return self.add_file(&self.files.open(path, LARGEST_RESULTS)?);
        }
        self.names.push(name.into());
        if walk(path, self.files, self)? {
            return Ok(());
        }
        Err(Error::new("this is a directory with no traces in it")
            .help("name a file inside it; traces are read from .json, .jsonl and .ndjson files, and their .gz")
            .within(name))
    }

    /// Adds a file that is open already.
    pub fn add_file(&mut self, file: &Opened) -> Result<()> {
        self.names.push(file.name.clone());
        let rows = |store: &SpanStore| store.tally.read + store.scores_read as u64;
        let before = rows(&self.spans);
        if json::starts(&file.head) {
            self.read(file)?;
        }
        if rows(&self.spans) == before && !belongs_with_traces(&file.head) {
            return Err(Error::new("this is not a file of traces").help(WHAT_IS_READ).within(&file.name));
        }
        Ok(())
    }

    fn read(&mut self, file: &Opened) -> Result<()> {
        if self.options.conditions.len() > MOST_CONDITIONS {
            return Err(Error::new(format!("--where is given more than {MOST_CONDITIONS} times")).help("give fewer"));
        }
        let read = file.bytes().and_then(|bytes| document::read(bytes, &mut self.spans, &self.selection));
        if let Some(line) = read.map_err(|error| file.damage_or(error).within(&file.name))? {
            self.cut_lines.push(format!("line {line} of {}", clean(&file.name)));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Traces> {
        let mut findings = Vec::new();
        if let Some(first) = self.cut_lines.first() {
            findings.push(TraceFinding::CutLines { first: first.clone(), count: self.cut_lines.len() });
        }
        if let Some(first) = self.left_out.first() {
            findings.push(TraceFinding::FilesLeftOut { first: first.clone(), count: self.left_out.len() });
        }
        finish::finish(self.spans, self.options, findings).map_err(|error| match &self.names[..] {
            [name] => error.within(name),
            _ => error,
        })
    }
}

impl FolderReader for TraceReader<'_> {
    const EXTENSIONS: &'static [&'static str] = &["json", "jsonl", "ndjson", "gz", "zst"];
    /// Exports are filed by day and hour.
    const DEEPEST: usize = 6;

    fn read_files(&mut self, listing: &mut Listing) -> Result<bool> {
        let mut has_traces = false;
        for path in &listing.files {
            // A collector leaves an empty file when it has just begun a new one.
            match self.files.open(path, LARGEST_RESULTS) {
                Ok(file) if belongs_with_traces(&file.head) => {
                    self.read(&file)?;
                    has_traces = true;
                }
                Ok(_) => self.left_out.push(clean(&path.to_string_lossy())),
                Err(error) => self.left_out.push(error.summary()),
            }
        }
        Ok(has_traces)
    }
}

/// Whether a sample of the files under a folder has traces in it.
pub fn folder_holds_traces(folder: &Path, store: &dyn FileStore) -> bool {
    let mut sampler = FolderSampler { store, paths_tried: 0, has_traces: false };
    // Traces that were found before a folder that cannot be listed still count.
    store.is_folder(folder) && (walk(folder, store, &mut sampler).unwrap_or(false) || sampler.has_traces)
}

struct FolderSampler<'a> {
    store: &'a dyn FileStore,
    paths_tried: usize,
    has_traces: bool,
}

impl FolderReader for FolderSampler<'_> {
    const EXTENSIONS: &'static [&'static str] = TraceReader::EXTENSIONS;
    const DEEPEST: usize = TraceReader::DEEPEST;

    fn read_files(&mut self, listing: &mut Listing) -> Result<bool> {
        const MOST_PATHS_TRIED: usize = 500;
        const MOST_IN_A_FOLDER: usize = 16;
        if self.has_traces || self.paths_tried >= MOST_PATHS_TRIED {
            listing.subfolders.clear();
            return Ok(false);
        }
        listing.files.truncate(MOST_IN_A_FOLDER);
        listing.subfolders.truncate(MOST_IN_A_FOLDER);
        self.paths_tried += 1 + listing.files.len();
        let mut opened = listing.files.iter().filter_map(|path| self.store.open(path, LARGEST_RESULTS).ok());
        self.has_traces = opened.any(|file| is_traces(&file.head));
        Ok(self.has_traces)
    }
}
