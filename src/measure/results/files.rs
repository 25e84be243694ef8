//! Reads files and folders of results into one set of trials. Tasks are matched across files by their names.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::content::{FileContent, content};
use super::counter::TrialCounter;
use super::findings::ResultsFinding;
use super::{FileTrials, ReadingOptions, Results, harbor, read_file, tau2};
use crate::base::text::{clean, plural};
use crate::base::{Error, Result};
use crate::measure::input::folder::{FolderReader, Listing, walk};
use crate::measure::input::open::{FileStore, LARGEST_RESULTS, Opened, stem};

const MOST_FINDINGS: usize = 30;

/// A finding of one or more files.
struct FileFinding {
    finding: ResultsFinding,
    first_file: String,
    files: u64,
}

pub struct ResultsReader<'a> {
    pub options: &'a ReadingOptions,
    pub store: &'a dyn FileStore,
    /// The files and folders that the user named.
    names: Vec<String>,
    /// All trials so far.
    counter: Option<TrialCounter<'a>>,
    files: HashSet<PathBuf>,
    formats: Vec<String>,
    findings: Vec<FileFinding>,
    /// What was in a folder and might have held results, but was not read.
    left_out: Vec<String>,
    /// Why the first file that was left out holds no trials.
    first_refusal: Option<Error>,
}

impl<'a> ResultsReader<'a> {
    pub fn new(options: &'a ReadingOptions, store: &'a dyn FileStore) -> Self {
        Self {
            options,
            store,
            names: Vec::new(),
            counter: None,
            files: HashSet::new(),
            formats: Vec::new(),
            findings: Vec::new(),
            left_out: Vec::new(),
            first_refusal: None,
        }
    }

    /// Adds a file or a folder, which must hold results.
    pub fn add(&mut self, name: &str) -> Result<()> {
        let path = Path::new(name);
        if !self.store.is_folder(path) {
            let file = self.store.open(path, LARGEST_RESULTS)?;
            let content = content(&file, self.options).map_err(|error| error.within(&file.name))?;
            return self.add_file(&file, content);
        }
        self.names.push(name.into());
        self.first_refusal = None;
        if walk(path, self.store, self)? {
            return Ok(());
        }
        let reason = self.first_refusal.take().map(|error| format!(" ({})", error.summary())).unwrap_or_default();
        Err(Error::new(format!("this is a directory with no results in it{reason}"))
            .help("name a file inside it; results are read from .csv, .tsv, .json, .jsonl and .eval files")
            .within(name))
    }

    /// Adds a file that is open already, and must hold results.
    pub fn add_file(&mut self, file: &Opened, content: FileContent) -> Result<()> {
        self.names.push(file.name.clone());
        let found = read_file(file, content, self.options, self.store);
        match found.map_err(|error| file.damage_or(error).within(&file.name))? {
            FileTrials::Trials(counter) => self.absorb(&file.name, *counter),
            FileTrials::NoTrials(error) => Err(error.within(&file.name)),
        }
    }

    /// The trials of a file in a folder, if it has any.
    fn try_file(&mut self, path: &Path) -> Result<Option<TrialCounter<'a>>> {
        let file = self.store.open(path, LARGEST_RESULTS)?;
        let found =
            content(&file, self.options).and_then(|content| read_file(&file, content, self.options, self.store));
        match found.map_err(|error| file.damage_or(error).within(&file.name))? {
            FileTrials::Trials(counter) => Ok(Some(*counter)),
            FileTrials::NoTrials(error) => {
                self.first_refusal.get_or_insert(error.within(&file.name));
                self.leave_out(path);
                Ok(None)
            }
        }
    }

    fn absorb(&mut self, name: &str, mut counter: TrialCounter<'a>) -> Result<()> {
        if !self.files.insert(Path::new(name).components().filter(|part| *part != Component::CurDir).collect()) {
            let error = Error::new("this file is given twice, which would count each trial twice");
            return Err(error.help("give it once").within(name));
        }
        counter.close_file(name);
        let format = counter.description();
        if !self.formats.contains(&format) {
            self.formats.push(format);
        }
        for finding in std::mem::take(&mut counter.findings) {
            if let Some(known) = self.findings.iter_mut().find(|known| known.finding == finding) {
                known.files += 1;
            } else if self.findings.len() < MOST_FINDINGS {
                self.findings.push(FileFinding { finding, first_file: name.into(), files: 1 });
            }
        }
        match &mut self.counter {
            Some(all) => all.absorb(counter),
            None => self.counter = Some(counter),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Results> {
        let (Some(counter), Some(first)) = (self.counter, self.names.first()) else {
            return Err(Error::new("there are no results to read").help("name a file of results"));
        };
        let name = match self.names.len() as u64 - 1 {
            0 => first.clone(),
            others => format!("{first} and {}", plural(others, "other")),
        };
        let files = self.files.len() as u64;
        let mut format = self.formats.iter().take(3).cloned().collect::<Vec<_>>().join("; ");
        if self.formats.len() > 3 {
            format += "; …";
        }
        if files > 1 {
            format += &format!(", in {}", plural(files, "file"));
        }
        let placed = |own: FileFinding| {
            if own.files == files {
                return own.finding;
            }
            ResultsFinding::InSomeFiles { first: own.first_file, others: own.files - 1, finding: Box::new(own.finding) }
        };
        let mut findings: Vec<_> = self.findings.into_iter().map(placed).collect();
        if !self.left_out.is_empty() {
            findings.push(ResultsFinding::FilesLeftOut(self.left_out));
        }
        let title = clean(stem(Path::new(first)).trim());
        counter.finish(clean(&name), title, clean(&format), findings).map_err(|error| error.within(&name))
    }
}

impl FolderReader for ResultsReader<'_> {
    const EXTENSIONS: &'static [&'static str] = &["csv", "tsv", "tab", "json", "jsonl", "ndjson", "eval"];
    const DEEPEST: usize = 3;

    fn read_files(&mut self, Listing { path: folder, files, subfolders }: &mut Listing) -> Result<bool> {
        // The files of a Harbor job only describe and sum up the trials in its folders.
        let has_result_file = |folder: &Path| self.store.is_file(&folder.join(harbor::RESULT_FILE));
        let has_job_file = has_result_file(folder) || self.store.is_file(&folder.join(harbor::CONFIG_FILE));
        if has_job_file && subfolders.iter().any(|trial| has_result_file(&trial.path)) {
            subfolders.iter_mut().for_each(|trial| trial.is_searched &= has_result_file(&trial.path));
            return Ok(false);
        }

        let is_head = |path: &PathBuf| path.ends_with(tau2::HEAD_FILE) || path.ends_with(harbor::RESULT_FILE);
        files.sort_by_key(|path| !is_head(path));
        let mut has_results = false;
        for path in files {
            let Some(counter) = self.try_file(path)? else { continue };
            let stands_for_folder = is_head(path) && counter.convention.stands_for_folder();
            self.absorb(&path.to_string_lossy(), counter)?;
            if stands_for_folder {
                subfolders.clear();
                return Ok(true);
            }
            has_results = true;
        }
        // Folders beside files of results hold something else as a rule, such as transcripts or older runs.
        subfolders.iter_mut().for_each(|subfolder| subfolder.is_searched &= !has_results);
        Ok(has_results)
    }

    fn leave_out(&mut self, path: &Path) {
        let inside = self.names.last().and_then(|folder| path.strip_prefix(folder).ok());
        self.left_out.push(inside.unwrap_or(path).to_string_lossy().into());
    }
}
