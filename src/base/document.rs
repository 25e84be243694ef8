//! One result, in each of the four formats.

use std::collections::HashMap;

use serde_json::{Map, Value as Json};

use super::markdown;
use super::text::width;

/// Prose in a terminal is wrapped at this many columns.
const PROSE_WIDTH: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
}

#[derive(Clone, Debug)]
struct TextColumn {
    heading: String,
    flush_right: bool,
}

/// A table for people to read.
#[derive(Clone, Debug, Default)]
pub struct TextTable {
    columns: Vec<TextColumn>,
    rows: Vec<Vec<String>>,
}

impl TextTable {
    /// A heading that starts with `>` marks a column of numbers.
    pub fn new<S: AsRef<str>>(headings: impl IntoIterator<Item = S>) -> Self {
        let column = |heading: S| match heading.as_ref().strip_prefix('>') {
            Some(heading) => TextColumn { heading: heading.into(), flush_right: true },
            None => TextColumn { heading: heading.as_ref().into(), flush_right: false },
        };
        Self { columns: headings.into_iter().map(column).collect(), rows: Vec::new() }
    }

    pub fn row<S: Into<String>>(&mut self, cells: impl IntoIterator<Item = S>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    fn headings(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.heading.clone()).collect()
    }

    fn plain(&self) -> String {
        let headings = self.headings();
        let mut rows = Vec::new();
        if headings.iter().any(|heading| !heading.is_empty()) {
            rows.push(&headings);
        }
        rows.extend(&self.rows);

        let mut widths = vec![0; self.columns.len()];
        for row in &rows {
            for (widest, cell) in widths.iter_mut().zip(*row) {
                *widest = width(cell).max(*widest);
            }
        }

        let mut text = String::new();
        for row in rows {
            let mut line = String::new();
            for ((cell, widest), column) in row.iter().zip(&widths).zip(&self.columns) {
                let padding = " ".repeat(widest - width(cell));
                line += &if column.flush_right { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") };
            }
            text += line.trim_end();
            text += "\n";
        }
        text
    }

    fn markdown(&self) -> String {
        let line = |cells: &[String]| {
            let escaped: Vec<String> = cells.iter().map(|cell| markdown::escape(cell)).collect();
            format!("| {} |\n", escaped.join(" | "))
        };
        let rules: Vec<&str> =
            self.columns.iter().map(|column| if column.flush_right { "--:" } else { "---" }).collect();
        let mut text = line(&self.headings());
        text += &format!("| {} |\n", rules.join(" | "));
        for row in &self.rows {
            text += &line(row);
        }
        text
    }
}

/// One piece of what people read.
#[derive(Clone, Debug)]
enum Passage {
    Heading(String),
    Text(String),
    List(Vec<String>),
    Table(TextTable),
    /// Text to show as it is.
    Code {
        language: &'static str,
        code: String,
    },
}

impl Passage {
    fn plain(&self) -> String {
        let prose =
            textwrap::Options::new(PROSE_WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false);
        match self {
            Self::Heading(text) | Self::Text(text) => textwrap::fill(text, prose) + "\n",
            Self::List(items) => {
                let hanging = prose.initial_indent("- ").subsequent_indent("  ");
                items.iter().map(|item| textwrap::fill(item, &hanging) + "\n").collect()
            }
            Self::Table(table) => table.plain(),
            Self::Code { code, .. } => {
                let indented = |line| format!("  {line}").trim_end().to_owned() + "\n";
                code.lines().map(indented).collect()
            }
        }
    }

    /// A heading that comes first is the title.
    fn markdown(&self, is_first: bool) -> String {
        match self {
            Self::Heading(text) if is_first => format!("# {}\n", markdown::escape(text)),
            Self::Heading(text) => format!("## {}\n", markdown::escape(text)),
            Self::Text(text) => markdown::escape(text) + "\n",
            Self::List(items) => items.iter().map(|item| format!("- {}\n", markdown::escape(item))).collect(),
            Self::Table(table) => table.markdown(),
            Self::Code { language, code } => markdown::fenced(language, code),
        }
    }
}

/// What a command prints: a result as data, for JSON and CSV, and as passages for people to read.
#[derive(Clone, Debug, Default)]
pub struct Printout {
    json: Json,
    /// What CSV holds, where that is not `json` itself: an object, or a list of them.
    csv_rows: Option<Json>,
    /// The keys whose columns come last in CSV.
    last_columns: &'static [&'static str],
    passages: Vec<Passage>,
}

/// Several JSON objects as one. A part that is not an object adds nothing.
pub fn object(parts: impl IntoIterator<Item = Json>) -> Json {
    let mut members = Map::new();
    for part in parts {
        if let Json::Object(own) = part {
            members.extend(own);
        }
    }
    Json::Object(members)
}

impl Printout {
    pub fn new(json: Json) -> Self {
        Self { json, ..Self::default() }
    }

    pub fn csv_rows(self, rows: Json) -> Self {
        Self { csv_rows: Some(rows), ..self }
    }

    /// Puts the columns of these keys last in CSV, so that adding them moves no column that a script counts on.
    pub fn last_columns(self, keys: &'static [&'static str]) -> Self {
        Self { last_columns: keys, ..self }
    }

    /// Sets these keys in the JSON, which must be an object.
    pub fn with_json(self, keys: Json) -> Self {
        Self { json: object([self.json, keys]), ..self }
    }

    /// Sets these keys in the JSON and in the CSV: in the object, or in each object of the list.
    pub fn with_keys_in_each_row(mut self, keys: &Json) -> Self {
        for data in std::iter::once(&mut self.json).chain(&mut self.csv_rows) {
            let rows = match data {
                Json::Array(rows) => &mut rows[..],
                row => std::slice::from_mut(row),
            };
            for row in rows {
                *row = object([row.take(), keys.clone()]);
            }
        }
        self
    }

    /// Puts a paragraph before all else but the title.
    pub fn opening_with(mut self, text: impl Into<String>) -> Self {
        let has_title = matches!(self.passages.first(), Some(Passage::Heading(_)));
        self.passages.insert(usize::from(has_title), Passage::Text(text.into()));
        self
    }

    fn passage(mut self, passage: Passage) -> Self {
        self.passages.push(passage);
        self
    }

    pub fn heading(self, text: impl Into<String>) -> Self {
        self.passage(Passage::Heading(text.into()))
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.passage(Passage::Text(text.into()))
    }

    /// A paragraph for each of the texts, which may be none.
    pub fn texts(self, texts: impl IntoIterator<Item = String>) -> Self {
        texts.into_iter().fold(self, Self::text)
    }

    /// A list of short remarks, which may be none.
    pub fn list(self, items: Vec<String>) -> Self {
        if items.is_empty() { self } else { self.passage(Passage::List(items)) }
    }

    pub fn table(self, table: TextTable) -> Self {
        self.passage(Passage::Table(table))
    }

    pub fn code(self, language: &'static str, code: impl Into<String>) -> Self {
        self.passage(Passage::Code { language, code: code.into() })
    }

    /// Adds what people read of another printout. Its data is left out.
    pub fn passages_of(mut self, other: Self) -> Self {
        self.passages.extend(other.passages);
        self
    }

    pub fn render(&self, format: OutputFormat) -> String {
        let passages: Vec<String> = match format {
            OutputFormat::Json => return format!("{:#}\n", self.json),
            OutputFormat::Csv => return csv(self.csv_rows.as_ref().unwrap_or(&self.json), self.last_columns),
            OutputFormat::Table => self.passages.iter().map(Passage::plain).collect(),
            OutputFormat::Markdown => {
                self.passages.iter().enumerate().map(|(place, passage)| passage.markdown(place == 0)).collect()
            }
        };
        passages.join("\n")
    }
}

/// Spreadsheets run a cell that starts like a formula; an apostrophe keeps it text.
fn inert(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

/// Nested keys are joined with dots, and a list's items are numbered from 1.
fn flatten(name: &str, json: &Json, cells: &mut Vec<(String, String)>) {
    match json {
        Json::Object(members) => {
            let dot = if name.is_empty() { "" } else { "." };
            for (key, member) in members {
                flatten(&format!("{name}{dot}{key}"), member, cells);
            }
        }
        Json::Array(items) => {
            for (number, item) in (1..).zip(items) {
                flatten(&format!("{name}_{number}"), item, cells);
            }
        }
        Json::String(text) => cells.push((inert(name), inert(text))),
        Json::Null => cells.push((inert(name), String::new())),
        other => cells.push((inert(name), other.to_string())),
    }
}

/// The figures whose columns come last in every CSV, since scripts count on the places of the older ones.
const LATE_FIGURES: [&str; 2] = ["model_escalations", "stopped_by_"];

/// The columns that follow even the last ones, so that those keep their places too.
const LATEST_COLUMNS: [&str; 4] = ["factors.update", "factors.partition", "factors.collaboration", "work_factor"];

/// Whether a column is that of one of these keys or of something inside it, or is one of [`LATE_FIGURES`].
fn comes_last(heading: &str, last_columns: &[&str]) -> bool {
    let is_of = |key: &&str| heading.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    last_columns.iter().any(is_of) || LATE_FIGURES.iter().any(|key| heading.contains(key))
}

/// A line for each row, under a column for each key that any row has.
fn csv(rows: &Json, last_columns: &[&str]) -> String {
    let rows = rows.as_array().map_or(std::slice::from_ref(rows), Vec::as_slice);
    let mut headings: Vec<String> = Vec::new();
    let mut column_of = HashMap::new();
    let mut lines = Vec::new();
    for row in rows {
        let mut cells = Vec::new();
        flatten("", row, &mut cells);
        let mut line = Vec::new();
        for (name, cell) in cells {
            let column = *column_of.entry(name).or_insert_with_key(|name| {
                headings.push(name.clone());
                headings.len() - 1
            });
            line.resize(headings.len(), String::new());
            line[column] = cell;
        }
        lines.push(line);
    }
    let columns = headings.len();
    let mut order: Vec<usize> = (0..columns).collect();
    order.sort_by_key(|&column| {
        let heading = headings[column].as_str();
        (LATEST_COLUMNS.contains(&heading), comes_last(heading, last_columns))
    });
    let mut writer = csv::Writer::from_writer(Vec::new());
    for mut line in std::iter::once(headings).chain(lines) {
        line.resize(columns, String::new());
        // Writing lines of one length to memory cannot fail.
        writer.write_record(order.iter().map(|&column| &line[column])).ok();
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csv_flattens_and_keeps_names_as_text() {
        let rows = serde_json::json!([{"name": "=1+1", "k": [1, -2]}, {"name": "a,\"b\"", "set": {"x": true}}]);
        assert_eq!(csv(&rows, &[]), "name,k_1,k_2,set.x\n'=1+1,1,-2,\n\"a,\"\"b\"\"\",,,true\n");
    }
}
