//! CSV and TSV as people save them: finds the delimiter and the header, and streams the rows under it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::io::{Cursor, Read};

use super::open::{HEAD, Opened};
use super::rows::{RowReader, TableRow};
use super::workbook;
use crate::base::text::{clean, listed, plural, shorten};
use crate::base::{Error, Result};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is among this many rows at the top.
const TOP_ROWS: usize = 60;
/// The first cell of a last row that sums up the others.
const TOTALS: [&str; 8] = ["total", "totals", "grandtotal", "sum", "overall", "average", "avg", "mean"];

/// A column's name as written, and as it is compared.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnName {
    pub written: String,
    pub key: String,
}

impl ColumnName {
    pub fn new(written: &str) -> Self {
        Self { written: clean(&shorten(written, 200)), key: name_key(written) }
    }

    pub fn is_in_percent(&self) -> bool {
        self.written.contains(['%', '％'])
    }
}

/// Only the letters and digits, in lower case, so that `Task ID`, `taskId` and `task_id` are one name.
pub fn name_key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).take(200).flat_map(char::to_lowercase).collect()
}

/// Whether a cell says that there is no value.
pub fn is_missing(cell: &str) -> bool {
    let words = ["", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub struct DelimitedTable<'a> {
    pub columns: Vec<ColumnName>,
    pub header_line: usize,
    /// Whether the header was known by its names, and not guessed from its place.
    pub recognised: bool,
    pub delimiter: u8,
    rows: RowReader<'a>,
    /// Which sheet this is, where a workbook has several.
    sheet: Option<TableFinding>,
}

fn names_in(header: &TableRow) -> Vec<ColumnName> {
    let width = header.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    header.cells().take(width).map(|cell| ColumnName::new(&cell)).collect()
}

/// The first rows that are not blank, as far as they can be read with this delimiter.
fn top_rows(head: &str, delimiter: u8) -> Vec<TableRow> {
    let mut reader = RowReader::new(head.as_bytes(), delimiter);
    let mut row = TableRow::default();
    let mut rows = Vec::new();
    while rows.len() < TOP_ROWS && reader.next(&mut row).unwrap_or(false) {
        if row.filled_cells().next().is_some() {
            rows.push(row.clone());
        }
    }
    rows
}

/// The first row that is as wide as most are, after a score for how much these rows look like a table.
fn likely_header(rows: &[TableRow]) -> Option<(usize, &TableRow)> {
    let rows: Vec<&TableRow> = rows.iter().filter(|row| !row.is_decoration() && !row.looks_like_comment()).collect();
    let rows_of_width = |width: usize| rows.iter().filter(|row| row.width() == width).count();
    let width = rows.iter().map(|row| row.width()).max_by_key(|&width| (rows_of_width(width), width))?;
    let fullest = rows.iter().map(|row| row.filled_cells().count()).max()?;
    let header = rows.iter().find(|row| row.width() >= width && row.filled_cells().count() >= fullest.min(2))?;
    let score = if width > 1 { rows_of_width(width) * TOP_ROWS + width.min(TOP_ROWS - 1) } else { 0 };
    Some((score, header))
}

fn starts_as_totals(row: &TableRow) -> bool {
    let names_a_total = |cell: Cow<str>| cell.len() < 16 && TOTALS.contains(&name_key(&cell).as_str());
    row.filled_cells().next().is_some_and(names_a_total)
}

/// What a row that starts like a comment turns out to be.
pub enum HashRow {
    Data,
    Comment,
    /// A comment that may have been meant as data, so the user is told.
    DoubtfulComment,
}

impl<'a> DelimitedTable<'a> {
    /// The header is the first row that `is_header` knows, under any delimiter. What is above it is a title.
    pub fn open(file: &'a Opened, is_header: impl Fn(&[ColumnName]) -> bool) -> Result<Self> {
        if file.is_workbook() {
            return Self::of_workbook(file, &is_header);
        }
        Self::of_text(&file.head, file.bytes()?, &DELIMITERS, &is_header)
    }

    /// Reads the longest sheet that has a known header, or else the longest of all.
    fn of_workbook(file: &Opened, is_header: &impl Fn(&[ColumnName]) -> bool) -> Result<Self> {
        let head = |csv: &str| csv[..csv.floor_char_boundary(HEAD as usize)].to_owned();
        let has_header = |csv: &str| top_rows(&head(csv), b',').iter().any(|row| is_header(&names_in(row)));
        let mut sheets = workbook::sheets(file)?;
        sheets.sort_by_cached_key(|sheet| Reverse((has_header(&sheet.csv), sheet.filled_rows)));
        let read = sheets.remove(0);
        let others: Vec<String> = sheets.into_iter().map(|sheet| sheet.name).collect();
        let sheet = (!others.is_empty()).then_some(TableFinding::SeveralSheets { read: read.name, others });
        Ok(Self { sheet, ..Self::of_text(&head(&read.csv), Cursor::new(read.csv), b",", is_header)? })
    }

    /// `head` is the start of `text`.
    fn of_text(
        head: &str,
        text: impl Read + 'a,
        delimiters: &[u8],
        is_header: &impl Fn(&[ColumnName]) -> bool,
    ) -> Result<Self> {
        let tops: Vec<_> = delimiters.iter().map(|&delimiter| (delimiter, top_rows(head, delimiter))).collect();
        let known = tops.iter().filter_map(|(delimiter, rows)| {
            rows.iter().find(|row| is_header(&names_in(row))).map(|header| (*delimiter, header))
        });
        let known = known.min_by_key(|(_, header)| (header.line, Reverse(header.width())));
        let guessed = || {
            let guesses = tops.iter().rev().filter_map(|(delimiter, rows)| Some((*delimiter, likely_header(rows)?)));
            guesses.max_by_key(|(_, (score, _))| *score).map(|(delimiter, (_, header))| (delimiter, header))
        };
        let (delimiter, header_line) =
            known.or_else(guessed).map_or((b',', 1), |(delimiter, header)| (delimiter, header.line));
        let mut rows = RowReader::new(text, delimiter);
        let mut header = TableRow::default();
        while rows.next(&mut header)? && header.line < header_line {}
        Ok(Self { columns: names_in(&header), header_line, recognised: known.is_some(), delimiter, rows, sheet: None })
    }

    /// The column with this key. Two of them are an error.
    pub fn column(&self, key: &str) -> Result<Option<usize>> {
        let mut found = self.columns.iter().enumerate().filter(|(_, name)| name.key == key);
        match (found.next(), found.next()) {
            (Some(_), Some((_, again))) => Err(Error::new(format!("two columns are called `{}`", again.written))
                .help("rename or remove one of them")
                .on_line(self.header_line)),
            (first, _) => Ok(first.map(|(column, _)| column)),
        }
    }

    /// Files that were joined end to end repeat their header.
    fn repeats_header(&self, row: &TableRow) -> bool {
        self.columns.iter().enumerate().all(|(column, name)| row.cell(column).eq_ignore_ascii_case(&name.written))
    }

    /// Hands each row of data to `take`, and returns findings on what may have been data but was not handed over.
    /// `judge` is asked about each row that starts like a comment and would fit under the header.
    pub fn each_row(
        &mut self,
        mut judge: impl FnMut(&TableRow) -> HashRow,
        mut take: impl FnMut(&TableRow) -> Result<()>,
    ) -> Result<Vec<TableFinding>> {
        let mut take = |row: &TableRow| take(row).map_err(|error| error.on_line(row.line));
        let mut row = TableRow::default();
        let mut totals: Option<TableRow> = None;
        let mut may_be_totals = true;
        let mut doubtful_comments = Lines::default();
        let mut swallowing_rows = Lines::default();
        while self.rows.next(&mut row)? {
            if row.may_swallow_rows {
                swallowing_rows.add(row.line);
            }
            if row.is_decoration() || self.repeats_header(&row) {
                continue;
            }
            let too_wide = row.cells().skip(self.columns.len()).any(|cell| !cell.is_empty());
            if row.looks_like_comment() {
                match if too_wide { HashRow::Comment } else { judge(&row) } {
                    HashRow::Data => {}
                    HashRow::Comment => continue,
                    HashRow::DoubtfulComment => {
                        doubtful_comments.add(row.line);
                        continue;
                    }
                }
            }
            if too_wide {
                let error = Error::new(format!("this row has more cells than the header's {}", self.columns.len()));
                let help = "name every column, and put quotes around a cell that holds the delimiter, such as \"0,94\"";
                return Err(error.help(help).on_line(row.line));
            }
            // With rows after it, "total" was a name like any other.
            if let Some(held) = totals.take() {
                may_be_totals = false;
                take(&held)?;
            }
            if may_be_totals && starts_as_totals(&row) {
                totals = Some(row.clone());
            } else {
                take(&row)?;
            }
        }
        let findings = [
            self.sheet.take(),
            (doubtful_comments.count > 0).then_some(TableFinding::DoubtfulComments(doubtful_comments)),
            (swallowing_rows.count > 0).then_some(TableFinding::QuotedRows(swallowing_rows)),
            totals.map(|row| TableFinding::Totals { line: row.line }),
        ];
        Ok(findings.into_iter().flatten().collect())
    }
}

/// What may have been meant as data, but was not read as rows.
#[derive(Clone, Debug, PartialEq)]
pub enum TableFinding {
    SeveralSheets {
        read: String,
        others: Vec<String>,
    },
    DoubtfulComments(Lines),
    /// A cell in quotes runs over lines that look like rows.
    QuotedRows(Lines),
    Totals {
        line: usize,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lines {
    first: usize,
    count: u64,
}

impl Lines {
    fn add(&mut self, line: usize) {
        if self.count == 0 {
            self.first = line;
        }
        self.count += 1;
    }

    fn sentence(self, remark: &str) -> String {
        match self.count - 1 {
            0 => format!("Line {} {remark}", self.first),
            others => format!("Line {} {remark} The same holds for {}.", self.first, plural(others, "later line")),
        }
    }
}

impl fmt::Display for TableFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::SeveralSheets { read, others } => clean(&format!(
                "The sheet `{read}` is read, and not {}. To read another, save it as a file of its own.",
                listed(others.iter().map(String::as_str))
            )),
            Self::DoubtfulComments(lines) => lines.sentence(
                "starts with `# `, so it is taken for a comment and left out. If it is data, put its first cell in quotes.",
            ),
            Self::QuotedRows(lines) => lines.sentence(
                "has a cell in quotes that runs over lines which look like rows. If they are rows, remove the quotes.",
            ),
            Self::Totals { line } => {
                format!("Line {line} is taken for a row of totals, and left out. If it is not one, rename it.")
            }
        };
        f.write_str(&text)
    }
}
