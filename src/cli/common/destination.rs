//! The file that a subcommand writes.

use std::path::{Path, PathBuf};

use super::print_note;
use crate::base::Result;
use crate::base::text::clean;
use crate::measure::input::extension::FileKind;
use crate::terminal::files::save::{Existing, check_free, write_file};

#[derive(clap::Args, Clone, Default)]
pub struct Destination {
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

pub fn existing(force: bool) -> Existing {
    if force { Existing::Replace } else { Existing::Keep }
}

/// Refuses a path whose name is that of another format, or that is a link to such a file.
pub fn check_extension(path: &Path, kind: FileKind) -> Result<()> {
    kind.check_name(&path.to_string_lossy())?;
    match path.canonicalize() {
        Ok(target) if path.is_symlink() => {
            let checked = kind.check_name(&target.to_string_lossy());
            checked.map_err(|error| error.help(format!("{} is a link to it; choose another name", path.display())))
        }
        _ => Ok(()),
    }
}

impl Destination {
    /// Fails now, rather than after the work, if the file is in the way or its name is that of another format.
    pub fn check_for(&self, kind: FileKind) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        check_extension(path, kind)?;
        check_free(path, existing(self.force))
    }

    /// Writes the file, if one was asked for.
    pub fn write(&self, text: &str) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        write_file(path, text, existing(self.force))?;
        print_note(format_args!("wrote {}", clean(&path.to_string_lossy())));
        Ok(())
    }
}
