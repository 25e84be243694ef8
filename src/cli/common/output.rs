//! Standard output and standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use super::{Status, interrupt};
use crate::base::document::{OutputFormat, Printout};
use crate::base::{Error, Result};

#[derive(clap::Args, Clone, Default)]
pub struct FormatFlag {
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: OutputFormat,
}

impl FormatFlag {
    /// Whether the output is data for a program, so that notes must go to standard error.
    pub fn is_data(&self) -> bool {
        matches!(self.format, OutputFormat::Json | OutputFormat::Csv)
    }

    pub fn print(&self, report: &Printout) -> Result<Status> {
        print(&report.render(self.format))
    }
}

/// Writes a result to standard output. A closed pipe is not an error.
pub fn print(text: &str) -> Result<Status> {
    print_part(text).map(|_| Status::Done)
}

/// Writes part of a result to standard output, and returns whether the pipe is still open.
pub fn print_part(text: &str) -> Result<bool> {
    let mut out = std::io::stdout().lock();
    // A reader such as a pager can block a write for ever, so Ctrl-C must work meanwhile.
    let written = interrupt::allow_during(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()));
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => {
            Err(Error::new(format!("cannot write the output: {}", error.kind())).help("send it somewhere else"))
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn print_note(line: impl Display) {
    writeln!(std::io::stderr(), "{line}").ok();
}

pub fn warn(warning: impl Display) {
    print_note(format_args!("warning: {warning}"));
}
