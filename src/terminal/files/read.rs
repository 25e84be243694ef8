//! Opening files, folders and standard input ("-") for the readers in `measure`.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::meter::Metered;
use crate::base::{Error, Result, SourceText};
use crate::measure::input::open::{
    FileStore, HEAD, LARGEST_RESULTS, LARGEST_TEXT, Opened, head_of, may_be_results, too_large, unreadable,
};
use crate::measure::layers;
use crate::measure::layers::Loaded;

const STANDARD_INPUT: &str = "-";

/// Reads a file, a folder of results, or standard input as a layer.
pub fn load(name: &str) -> Result<Loaded> {
    layers::read::load(name, &Disk)
}

/// Reads a small text file, or standard input.
pub fn read_text(name: &str) -> Result<SourceText> {
    Disk.open(Path::new(name), LARGEST_TEXT)?.source()
}

/// This computer's files.
pub struct Disk;

impl FileStore for Disk {
    fn open(&self, path: &Path, limit: u64) -> Result<Opened> {
        let (name, file) = named_file(path, limit)?;
        opened(&name, file, limit)
    }

    fn is_folder(&self, path: &Path) -> bool {
        path != Path::new(STANDARD_INPUT) && path.is_dir()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        paths.map_err(|error| unreadable(error).within(&folder.to_string_lossy()))
    }
}

/// What came through a pipe, kept in a temporary file so that it can be opened several times, under any path.
pub struct Piped {
    name: String,
    file: File,
}

impl Piped {
    pub fn read(path: &Path) -> Result<Self> {
        named_file(path, LARGEST_RESULTS).map(|(name, file)| Self { name, file })
    }
}

impl FileStore for Piped {
    fn open(&self, _: &Path, limit: u64) -> Result<Opened> {
        let file = self.file.try_clone().map_err(|error| unreadable(error).within(&self.name))?;
        opened(&self.name, file, limit)
    }

    fn is_folder(&self, _: &Path) -> bool {
        false
    }

    fn is_file(&self, _: &Path) -> bool {
        false
    }

    fn list(&self, _: &Path) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }
}

/// What errors call the file at a path, and the file.
fn named_file(path: &Path, limit: u64) -> Result<(String, File)> {
    let is_standard_input = path == Path::new(STANDARD_INPUT);
    let name: String = if is_standard_input { "standard input".into() } else { path.to_string_lossy().into() };
    let file = if is_standard_input { spool(io::stdin().lock(), &name, limit) } else { open_file(path, &name, limit) };
    file.map_err(|error| error.within(&name)).map(|file| (name, file))
}

fn opened(name: &str, file: File, limit: u64) -> Result<Opened> {
    let size = file.metadata().ok().map(|metadata| metadata.len());
    Opened::new(name, Metered::new(file, name, size), limit).map_err(|error| error.within(name))
}

fn open_file(path: &Path, name: &str, limit: u64) -> Result<File> {
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(Error::new("this is a directory, not a file").help("name a file inside it"));
    }
    let file = File::open(path).map_err(unreadable)?;
    if metadata.is_file() { Ok(file) } else { spool(file, name, limit) }
}

/// Copies what can be read only once, such as a pipe, into a temporary file.
fn spool(input: impl Read, name: &str, limit: u64) -> Result<File> {
    let mut input = BufReader::with_capacity(HEAD as usize, Metered::new(input, name, None));
    let head = head_of(&mut input)?;
    let limit = if may_be_results(&head)? { limit } else { LARGEST_TEXT };
    let cannot_copy = |error: io::Error| {
        Error::new(format!("cannot copy it to a temporary file: {}", error.kind()))
            .help("name a file, or point TMPDIR at a folder with room")
    };
    let mut file = tempfile::tempfile().map_err(cannot_copy)?;
    file.write_all(&head).map_err(cannot_copy)?;
    // A short head was the whole input. To read on would make a terminal wait for a second end of input.
    if head.len() as u64 == HEAD {
        let rest = io::copy(&mut input.take(limit), &mut file).map_err(cannot_copy)?;
        if HEAD + rest > limit {
            return Err(too_large(limit));
        }
    }
    Ok(file)
}
