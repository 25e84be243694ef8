//! The file in which a learner's progress is kept. Several instances of the program may share it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::read::read_text;
use super::save::{Existing, write_file};
use crate::base::{Error, Result};
use crate::lesson::{Progress, Unreadable};

/// An instance that was suspended while it held the lock must not freeze the others for good.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const BETWEEN_TRIES: Duration = Duration::from_millis(2);

/// The file in the platform's state folder, or in `AGENTBOARD_STATE_DIR`.
pub fn path() -> Option<PathBuf> {
    let folder = match std::env::var_os("AGENTBOARD_STATE_DIR") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => dirs::state_dir().or_else(dirs::data_local_dir)?.join("agentboard"),
    };
    Some(folder.join("progress.toml"))
}

/// A file that is missing or cannot be read counts as no progress. Reading needs no lock, since the file is only ever
/// replaced whole.
pub fn load(path: &Path) -> Progress {
    read(path).unwrap_or_default()
}

/// Adds this progress to the file's, which another instance may have added to meanwhile. A damaged file is set aside.
pub fn save(progress: &Progress, path: &Path) -> Result<()> {
    let _lock = lock(path);
    let mut all = progress.clone();
    match read(path) {
        Ok(stored) => all.merge(stored),
        Err(Unreadable::Damaged) if path.is_file() => {
            fs::copy(path, path.with_extension("damaged")).ok();
        }
        Err(Unreadable::Damaged) => {}
        Err(Unreadable::LaterVersion) => {
            return Err(Error::new("it is from a later version").within(&path.to_string_lossy()));
        }
    }
    write_file(path, &all.to_text(), Existing::Replace)
}

/// Replaces the progress that the file holds. Keys that this version does not know are kept.
pub fn store(progress: &Progress, path: &Path) -> Result<()> {
    let _lock = lock(path);
    let mut fresh = progress.clone();
    fresh.keep_unknown_keys_of(&load(path));
    write_file(path, &fresh.to_text(), Existing::Replace)
}

fn read(path: &Path) -> Result<Progress, Unreadable> {
    let source = read_text(&path.to_string_lossy()).map_err(|_| Unreadable::Damaged)?;
    Progress::parse(&source.text)
}

/// Makes the state folder, and keeps other instances from writing until the result is dropped.
///
/// The lock is on a file of its own, because each write puts a new file in the place of `path`. Where no lock can be
/// had, as on some network drives, the write goes ahead without one and reports its own error if it fails too.
fn lock(path: &Path) -> Option<File> {
    fs::create_dir_all(path.parent()?).ok()?;
    let lock_path = path.with_extension("lock");
    // A lock file that another user made can still be locked when it is opened for reading.
    let file = File::options().read(true).append(true).create(true).open(&lock_path);
    let file = file.or_else(|_| File::open(&lock_path)).ok()?;
    let deadline = Instant::now() + LONGEST_WAIT;
    loop {
        match file.try_lock() {
            Ok(()) => return Some(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(BETWEEN_TRIES),
            Err(_) => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn finished(name: &str) -> Progress {
        Progress { done: [name.to_owned()].into(), welcomed: true, ..Progress::default() }
    }

    #[test]
    fn lessons_that_are_finished_at_once_are_all_kept() {
        const INSTANCES: usize = 12;
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("state/progress.toml");
        let start = &Barrier::new(INSTANCES);
        std::thread::scope(|scope| {
            for instance in 0..INSTANCES {
                scope.spawn(move || {
                    start.wait();
                    save(&finished(&format!("{instance}a")), path).unwrap();
                    save(&finished(&format!("{instance}b")), path).unwrap();
                });
            }
        });
        assert_eq!(load(path).done.len(), 2 * INSTANCES);
    }

    #[test]
    fn a_save_does_not_undo_a_reset_that_comes_at_the_same_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("progress.toml");
        let start = Barrier::new(2);
        for _ in 0..20 {
            store(&finished("old"), path).unwrap();
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    start.wait();
                    save(&finished("new"), path).unwrap();
                });
                start.wait();
                store(&Progress::default(), path).unwrap();
            });
            assert!(!load(path).done.contains("old"));
        }
    }

    #[test]
    fn progress_is_saved_where_the_lock_file_cannot_be_made() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("progress.toml");
        fs::create_dir(path.with_extension("lock")).unwrap();
        save(&finished("memory"), &path).unwrap();
        assert_eq!(load(&path), finished("memory"));
    }

    #[test]
    fn a_state_folder_that_cannot_be_made_gives_an_error_and_no_progress() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path().join("state/progress.toml");
        assert!(save(&finished("memory"), &path).unwrap_err().summary().contains("cannot write it"));
        assert_eq!(load(&path), Progress::default());
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_later_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("progress.toml");
        fs::write(&path, "done = [\"memory").unwrap();
        assert_eq!(load(&path), Progress::default());
        save(&finished("board"), &path).unwrap();
        assert_eq!(load(&path), finished("board"));
        assert_eq!(fs::read_to_string(path.with_extension("damaged")).unwrap(), "done = [\"memory");

        fs::write(&path, "version = 2").unwrap();
        assert!(save(&finished("board"), &path).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "version = 2");
    }
}
