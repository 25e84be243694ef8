//! Reads files and folders of traces into one set of runs. A trace may be spread over several files.

use std::path::Path;

use super::findings::TraceFinding;
use super::limits::MOST_CONDITIONS;
use super::recognise::{Layout, WHAT_IS_READ, is_traces, layout, refusal_of_format};
use super::selection::Selection;
use super::store::SpanStore;
use super::trace::Traces;
use super::transcript::Transcripts;
use super::{TraceOptions, document, finish, gateway};
use crate::base::text::clean;
use crate::base::{Error, Result};
use crate::measure::input::folder::{FolderReader, Listing, walk};
use crate::measure::input::json;
use crate::measure::input::open::{FileStore, LARGEST_RESULTS, Opened, has_extension};

const TABLES: [&str; 2] = ["csv", "tsv"];

pub struct TraceReader<'a> {
    options: &'a TraceOptions,
    selection: Selection<'a>,
    files: &'a dyn FileStore,
    spans: SpanStore,
    transcripts: Transcripts,
    /// The files and folders that the user named.
    names: Vec<String>,
    /// Files in a folder that hold no traces.
    left_out: Vec<String>,
    /// Where a last line was cut off.
    cut_lines: Vec<String>,
    findings: Vec<TraceFinding>,
    /// Why the first file in a folder was left out whose format is known, and not read.
    first_refusal: Option<Error>,
}

impl<'a> TraceReader<'a> {
    pub fn new(options: &'a TraceOptions, files: &'a dyn FileStore) -> Self {
        Self {
            options,
            selection: Selection::new(options),
            files,
            spans: SpanStore::default(),
            transcripts: Transcripts::default(),
            names: Vec::new(),
            left_out: Vec::new(),
            cut_lines: Vec::new(),
            findings: Vec::new(),
            first_refusal: None,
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
        if let Some(refusal) = self.first_refusal.take() {
            return Err(refusal);
        }
        Err(Error::new("this is a directory with no traces in it")
            .help("name a file inside it; traces are read from .json, .jsonl, .ndjson and .csv files, and their .gz")
            .within(name))
    }

    /// Adds a file that is open already.
    pub fn add_file(&mut self, file: &Opened) -> Result<()> {
        self.names.push(file.name.clone());
        let rows = |store: &SpanStore| store.tally.read + store.scores_read as u64;
        let before = rows(&self.spans);
        let layout = layout(&file.head);
        if let Some(refusal) = refusal_of_format(&file.head).filter(|_| layout.is_none()) {
            return Err(refusal.within(&file.name));
        }
        if layout.is_some() || json::starts(&file.head) {
            self.read(file, layout.unwrap_or(Layout::Spans))?;
        }
        if rows(&self.spans) == before && layout == Some(Layout::CallTable) {
            return Err(Error::new("this log has no calls").help("export a period that has some").within(&file.name));
        }
        if rows(&self.spans) == before && layout.is_none() {
            return Err(Error::new("this is not a file of traces").help(WHAT_IS_READ).within(&file.name));
        }
        Ok(())
    }

    fn read(&mut self, file: &Opened, layout: Layout) -> Result<()> {
        if self.options.conditions.len() > MOST_CONDITIONS {
            return Err(Error::new(format!("--where is given more than {MOST_CONDITIONS} times")).help("give fewer"));
        }
        let Self { spans, selection, transcripts, findings, .. } = self;
        let read = if layout == Layout::CallTable {
            gateway::read_table(file, spans, selection).map(|of_table| {
                findings.extend(of_table.into_iter().map(TraceFinding::Table));
                None
            })
        } else {
            file.bytes().and_then(|bytes| {
                document::read_each(bytes, spans, |json, store| match layout {
                    Layout::Transcript => transcripts.read(json, store, selection),
                    Layout::CallRecords => gateway::read_json(json, store, selection),
                    _ => document::read_spans(json, store, selection),
                })
            })
        };
        if let Some(line) = read.map_err(|error| file.damage_or(error).within(&file.name))? {
            self.cut_lines.push(format!("line {line} of {}", clean(&file.name)));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Traces> {
        let mut findings = self.findings;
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
    const EXTENSIONS: &'static [&'static str] = &["json", "jsonl", "ndjson", "gz", "zst", "csv", "tsv", "traj"];
    /// Exports are filed by day and hour.
    const DEEPEST: usize = 6;

    fn read_files(&mut self, listing: &mut Listing) -> Result<bool> {
        let mut has_traces = false;
        for path in &listing.files {
            // A collector leaves an empty file when it has just begun a new one.
            match self.files.open(path, LARGEST_RESULTS).map(|file| (layout(&file.head), file)) {
                Ok((Some(layout), file)) => {
                    self.read(&file, layout)?;
                    has_traces = true;
                }
                // A table beside traces is their results as a rule.
                _ if has_extension(path, &TABLES) => {}
                Ok((None, file)) => {
                    let refusal = || Some(refusal_of_format(&file.head)?.within(&file.name));
                    self.first_refusal = self.first_refusal.take().or_else(refusal);
                    self.left_out.push(clean(&path.to_string_lossy()));
                }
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
