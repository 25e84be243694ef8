//! Splits delimited text into rows of cells, and notices quotes that swallow other rows.

use std::borrow::Cow;
use std::io::{self, Read};

use csv::{ByteRecord, ReaderBuilder};

use super::open::{decode, size, unreadable};
use crate::base::{Error, Result};

const LONGEST_ROW: u64 = 64 << 20;
const MOST_COLUMNS: usize = 20_000;
/// Read after the file. If it does not come back as a row of its own, a quote was left open.
const END: &[u8] = b"\n\0end of the table\0\n";

/// A cell without the spaces, quotes and marks that spreadsheets put around a value.
fn bare(cell: &str) -> &str {
    let invisible = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let cell = cell.trim_matches(invisible);
    let quoted = |(open, close): (&str, &str)| cell.strip_prefix(open)?.strip_suffix(close);
    let forced_text = || cell.strip_prefix('\'').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let inner = [("\"", "\""), ("=\"", "\""), ("'", "'")].into_iter().find_map(quoted).or_else(forced_text);
    inner.map_or(cell, |inner| inner.trim_matches(invisible))
}

#[derive(Clone, Default)]
pub struct TableRow {
    record: ByteRecord,
    pub line: usize,
    /// Whether the line starts with a `#` that is not inside quotes.
    starts_with_hash: bool,
    /// Whether a quoted cell runs over several lines, each of which would be a whole row without the quotes.
    pub may_swallow_rows: bool,
}

impl TableRow {
    /// Empty where the row ends early.
    pub fn cell(&self, column: usize) -> Cow<'_, str> {
        match decode(self.record.get(column).unwrap_or(b"")) {
            Cow::Borrowed(text) => bare(text).into(),
            Cow::Owned(text) => bare(&text).to_owned().into(),
        }
    }

    /// The number of cells, empty ones included.
    pub fn width(&self) -> usize {
        self.record.len()
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cow<'_, str>> + ExactSizeIterator {
        (0..self.width()).map(|column| self.cell(column))
    }

    pub fn filled_cells(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// A blank row, or the rule or fence of a table in Markdown.
    pub fn is_decoration(&self) -> bool {
        let is_rule = |cell: Cow<str>| cell.len() > 2 && cell.chars().all(|c| "-:=".contains(c));
        let is_fence = self.width() == 1 && self.cell(0).starts_with("```");
        is_fence || self.filled_cells().all(is_rule)
    }

    /// Whether the row starts with `#` and a space, or is a lone cell that starts with `#`.
    pub fn looks_like_comment(&self) -> bool {
        self.starts_with_hash && (self.width() == 1 || self.cell(0).starts_with("# "))
    }
}

/// Makes every line end in `\n`, keeps the text of the row that is being read, and stops if that grows too long.
struct RowText<'a> {
    input: Box<dyn Read + 'a>,
    after_return: bool,
    /// The text that was handed out, from the offset `kept_from` on.
    kept: Vec<u8>,
    kept_from: u64,
    row_start: u64,
}

impl RowText<'_> {
    /// The current row as it is written, quotes and all. It ends at the offset `end`.
    fn written(&self, end: u64) -> &[u8] {
        let place = |offset: u64| ((offset - self.kept_from) as usize).min(self.kept.len());
        &self.kept[place(self.row_start)..place(end)]
    }

    /// Turns `\r\n` and `\r` into `\n`, in place, and returns the new length.
    fn unify_line_ends(&mut self, buffer: &mut [u8]) -> usize {
        let mut length = 0;
        for at in 0..buffer.len() {
            let byte = buffer[at];
            if !(self.after_return && byte == b'\n') {
                buffer[length] = if byte == b'\r' { b'\n' } else { byte };
                length += 1;
            }
            self.after_return = byte == b'\r';
        }
        length
    }
}

impl Read for RowText<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let finished = ((self.row_start - self.kept_from) as usize).min(self.kept.len());
        self.kept.drain(..finished);
        self.kept_from += finished as u64;
        loop {
            let read = self.input.read(buffer)?;
            let length = self.unify_line_ends(&mut buffer[..read]);
            if (self.kept.len() + length) as u64 > LONGEST_ROW {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            self.kept.extend_from_slice(&buffer[..length]);
            if length > 0 || read == 0 {
                return Ok(length);
            }
        }
    }
}

/// Whether a quote opens a cell, runs over the end of a line, and meets another quote in the middle of a cell.
fn has_stray_quote(written: &[u8], delimiter: u8) -> bool {
    #[derive(Clone, Copy)]
    enum InCell {
        Start,
        Unquoted,
        Quoted,
        JustClosed,
        Closed,
    }
    let mut place = InCell::Start;
    let mut spans_lines = false;
    for &byte in written {
        place = match (place, byte) {
            (InCell::Start | InCell::JustClosed, b'"') => InCell::Quoted,
            (InCell::Quoted, b'"') => InCell::JustClosed,
            (InCell::Quoted, _) => {
                spans_lines |= byte == b'\n';
                InCell::Quoted
            }
            _ if byte == delimiter || byte == b'\n' => {
                spans_lines = false;
                InCell::Start
            }
            (InCell::JustClosed | InCell::Closed, b' ') => InCell::Closed,
            (InCell::JustClosed | InCell::Closed, _) if spans_lines => return true,
            _ => InCell::Unquoted,
        };
    }
    false
}

/// Whether every line has the delimiters for a row of `width` cells.
fn each_line_is_a_row(written: &[u8], delimiter: u8, width: usize) -> bool {
    let mut lines = written.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    width > 1 && lines.all(|line| line.iter().filter(|&&byte| byte == delimiter).count() + 1 >= width)
}

pub struct RowReader<'a> {
    csv: csv::Reader<io::Chain<RowText<'a>, &'static [u8]>>,
    delimiter: u8,
}

impl<'a> RowReader<'a> {
    pub fn new(input: impl Read + 'a, delimiter: u8) -> Self {
        let text =
            RowText { input: Box::new(input), after_return: false, kept: Vec::new(), kept_from: 0, row_start: 0 };
        let csv =
            ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.chain(END));
        Self { csv, delimiter }
    }

    /// Fills `row` with the next one, if there is one.
    pub fn next(&mut self, row: &mut TableRow) -> Result<bool> {
        let start = self.csv.position().clone();
        self.csv.get_mut().get_mut().0.row_start = start.byte();
        let found = self.csv.read_byte_record(&mut row.record).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) if error.kind() != io::ErrorKind::FileTooLarge => unreadable(error),
            _ => Error::new(format!("this row is longer than {}", size(LONGEST_ROW)))
                .help("look for a quote that is never closed, or drop the column with the long text")
                .on_line(start.line() as usize),
        })?;
        let end = self.csv.position();
        let written = self.csv.get_ref().get_ref().0.written(end.byte());
        let content = row.record.as_slice();
        let unclosed = content.ends_with(END);
        let line_breaks = content.iter().filter(|&&byte| byte == b'\n').count();
        row.line = (end.line() as usize).saturating_sub(line_breaks + usize::from(!unclosed));
        row.starts_with_hash = written.trim_ascii_start().starts_with(b"#");
        row.may_swallow_rows = line_breaks > 0 && each_line_is_a_row(written, self.delimiter, row.record.len());

        let fault = if unclosed {
            Error::new("a quote in this row is never closed")
                .help("close it; a quote inside a quoted cell is written twice")
        } else if line_breaks > 0 && has_stray_quote(written, self.delimiter) {
            let last = row.line + line_breaks;
            Error::new(format!("a stray quote in this row takes in all the lines up to the next quote, on line {last}"))
                .help("remove the quotes, or put the whole cell in quotes and write each quote inside it twice")
        } else if row.width() > MOST_COLUMNS {
            Error::new("this row has more than 20,000 cells").help("put each trial or step on a line of its own")
        } else {
            return Ok(found && content != END.trim_ascii());
        };
        Err(fault.on_line(row.line))
    }
}
