//! The file that a subcommand writes.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::print_note;
use crate::base::text::clean;
use crate::base::{Error, Result};
use crate::measure::input::extension::FileKind;
use crate::terminal::files::save::{Existing, check_free, fill_file};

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

    /// The same for a table in CSV.
    pub fn check_for_csv(&self) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        let target = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            let error = Error::new("this would be a table in CSV, under the name of something else");
            return Err(error.help("end the name in .csv").within(&path.to_string_lossy()));
        }
        check_free(path, existing(self.force))
    }

    /// Refuses to write over an input, even with `--force`.
    pub fn check_apart_from<'a>(&self, mut inputs: impl Iterator<Item = &'a String>) -> Result<()> {
        let out = self.out.as_ref().and_then(|path| path.canonicalize().ok());
        match inputs.find(|name| out.is_some() && Path::new(name).canonicalize().ok() == out) {
            Some(name) => Err(Error::new("--out would write over this input").help("choose another name").within(name)),
            None => Ok(()),
        }
    }

    /// Writes the file, if one was asked for.
    pub fn write(&self, text: &str) -> Result<()> {
        self.fill(|file| file.write_all(text.as_bytes()))
    }

    /// The same, for what is written a piece at a time.
    pub fn fill(&self, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        fill_file(path, existing(self.force), fill)?;
        print_note(format_args!("wrote {}", clean(&path.to_string_lossy())));
        Ok(())
    }
}
