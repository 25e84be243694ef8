//! Walks a folder and those below it, and hands a reader the files of each.

use std::path::{Path, PathBuf};

use super::open::{FileStore, has_extension};
use crate::base::Result;

/// What one folder holds, in order of name.
pub struct Listing<'a> {
    pub path: &'a Path,
    /// Those with one of the reader's extensions.
    pub files: Vec<PathBuf>,
    pub subfolders: Vec<Subfolder>,
}

pub struct Subfolder {
    pub path: PathBuf,
    /// Whether the walk goes into it.
    pub is_searched: bool,
}

pub trait FolderReader {
    /// Only files with these extensions are listed.
    const EXTENSIONS: &[&str];
    /// The walk goes this many folders below the one that was named.
    const DEEPEST: usize;

    /// Returns whether the files held any data. It may change the subfolders, which are walked next.
    fn read_files(&mut self, listing: &mut Listing) -> Result<bool>;

    /// Called for each subfolder that was not searched, or held no data.
    fn leave_out(&mut self, _subfolder: &Path) {}
}

/// Returns whether the reader found any data.
pub fn walk(folder: &Path, store: &dyn FileStore, reader: &mut impl FolderReader) -> Result<bool> {
    walk_at_depth(folder, 0, store, reader)
}

fn walk_at_depth<R: FolderReader>(path: &Path, depth: usize, store: &dyn FileStore, reader: &mut R) -> Result<bool> {
    let (folders, mut files): (Vec<_>, Vec<_>) =
        store.list_visible(path)?.into_iter().partition(|path| store.is_folder(path));
    files.retain(|path| has_extension(path, R::EXTENSIONS) && store.is_file(path));
    let subfolders = folders.into_iter().map(|path| Subfolder { path, is_searched: depth < R::DEEPEST }).collect();
    let mut listing = Listing { path, files, subfolders };
    let mut has_data = reader.read_files(&mut listing)?;
    for Subfolder { path, is_searched } in listing.subfolders {
        if is_searched && walk_at_depth(&path, depth + 1, store, reader)? {
            has_data = true;
        } else {
            reader.leave_out(&path);
        }
    }
    Ok(has_data)
}
