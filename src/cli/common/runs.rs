//! Files of results or traces on a command line, and the flags that judge traces.

use std::path::{Path, PathBuf};

use super::ReadingFlags;
use crate::base::{Error, Result};
use crate::measure::input::open::{FileStore, Opened};
use crate::measure::recorded::RunOptions;
use crate::terminal::files::read::{Disk, Piped};

const TRACES: &str = "Reading traces";

/// What traces need beside `ReadingFlags`, of which they take `--task`, `--where` and `--threshold`.
#[derive(clap::Args, Default)]
pub struct ScoreFlags {
    /// The score in the traces that says whether a run was right; with --results, the column that does
    #[arg(long, value_name = "NAME", conflicts_with_all = ["result", "scorer"], help_heading = TRACES)]
    score: Option<String>,
    /// Take the verdicts from evaluation results, joined by trace id, or by task with --task
    #[arg(long = "results", value_name = "FILE", value_hint = clap::ValueHint::AnyPath, help_heading = TRACES)]
    file_of_verdicts: Option<String>,
    /// Pass the scores at or below the threshold, which for traces is 0.5 by default
    #[arg(long, help_heading = TRACES)]
    low_is_good: bool,
}

impl ScoreFlags {
    pub fn options(&self, reading: &ReadingFlags) -> RunOptions {
        let mut reading = reading.options();
        reading.result = reading.result.or(self.score.clone());
        RunOptions { reading, results: self.file_of_verdicts.clone(), is_low_good: self.low_is_good }
    }
}

/// This computer's files, where the named pipes and standard input can be opened several times too.
pub struct Rereadable(Vec<(PathBuf, Piped)>);

impl Rereadable {
    /// Reads those of the names that are pipes. A file that is missing is told here, before any long read.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<Self> {
        let paths: Vec<&Path> = names.into_iter().map(Path::new).collect();
        if paths.iter().filter(|path| **path == Path::new("-")).count() > 1 {
            return Err(Error::new("standard input is named twice, and can be read only once").help("name a file"));
        }
        let pipes = paths.into_iter().filter(|path| !Disk.is_file(path) && !Disk.is_folder(path));
        pipes.map(|path| Ok((path.into(), Piped::read(path)?))).collect::<Result<_>>().map(Self)
    }
}

impl FileStore for Rereadable {
    fn open(&self, path: &Path, limit: u64) -> Result<Opened> {
        match self.0.iter().find(|(own, _)| own == path) {
            Some((_, piped)) => piped.open(path, limit),
            None => Disk.open(path, limit),
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        Disk.is_folder(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        Disk.list(folder)
    }
}
