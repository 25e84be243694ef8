//! The logs of gateways such as LiteLLM, Helicone, OpenRouter and Portkey: a record or a row for each model call.
//! A call's status says whether the model answered, and not whether it was right.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::attributes::{LONGEST_PATH, note_unknown_amount, read_embedded};
use super::recognise::is_call_log;
use super::row::{Row, TraceFormat, YEAR_1973};
use super::scores::{PartialScore, value_of};
use super::selection::Selection;
use super::span::{Id, SpanKind};
use super::store::SpanStore;
use super::usage;
use super::vocabulary::{Amount, COLUMNS, Column};
use crate::base::number::{parse_flag, parse_number};
use crate::base::text::{clean, shorten};
use crate::base::{Error, Result};
use crate::measure::input::json::JsonReader;
use crate::measure::input::open::Opened;
use crate::measure::input::table::{DelimitedTable, HashRow, TableFinding, is_missing, name_key};
use crate::measure::input::time;

const TOKENS: [(Column, Amount); 5] = [
    (Column::Input, Amount::Input),
    (Column::Output, Amount::Output),
    (Column::CacheRead, Amount::CacheRead),
    (Column::CacheWrite, Amount::CacheWrite),
    (Column::TotalTokens, Amount::TotalTokens),
];
const PORTKEY_COLUMNS: [&str; 3] = ["aimodel", "requnits", "resunits"];
const FAILURES: [&str; 5] = ["error", "failure", "failed", "fail", "timeout"];

/// The column that a name stands for, by its `name_key`, and the rank of that spelling.
pub fn column(key: &str) -> Option<(Column, usize)> {
    static INDEX: LazyLock<HashMap<String, (Column, usize)>> = LazyLock::new(|| {
        let spellings = COLUMNS.iter().flat_map(|&(column, names)| names.split(' ').map(move |name| (column, name)));
        spellings.enumerate().map(|(rank, (column, name))| (name_key(name), (column, rank))).collect()
    });
    INDEX.get(key).copied()
}

/// Reads records of calls, through any lists and wrappers around them.
pub fn read_json(json: &mut JsonReader, store: &mut SpanStore, selection: &Selection) -> Result<()> {
    if json.peek()? == Some(b'[') {
        return json.items(|json| read_json(json, store, selection));
    }
    let mut call = Box::new(LoggedCall::new(selection));
    json.fields(|json, name| match name.bytes() {
        b"data" | b"logs" | b"items" => read_json(json, store, selection),
        _ => call.read(json, name.text()),
    })?;
    call.add_to(store)
}

pub fn read_table(file: &Opened, store: &mut SpanStore, selection: &Selection) -> Result<Vec<TableFinding>> {
    let mut table = DelimitedTable::open(file, |names| is_call_log(names.iter().map(|name| name.key.clone())))?;
    let names = table.columns.clone();
    let has_decimal_point = table.delimiter == b',';
    table.each_row(
        |_| HashRow::Comment,
        |cells| {
            let mut call = LoggedCall { has_decimal_point, ..LoggedCall::new(selection) };
            for (name, cell) in names.iter().zip(cells.cells()) {
                call.take(&name.written, &name.key, &cell);
            }
            store.begin_document();
            call.add_to(store)
        },
    )
}

struct Cell {
    rank: usize,
    name: String,
    text: String,
}

impl Cell {
    /// The text is not quoted, since a row that is out of step may have a prompt there.
    fn refusal(&self, wanted: &str, example: &str) -> Error {
        Error::new(format!("`{}` is not {wanted}", shorten(&clean(&self.name), 60)))
            .help(format!("write it as in {example}, or leave it empty"))
    }
}

struct LoggedCall<'a> {
    selection: &'a Selection<'a>,
    cells: HashMap<Column, Cell>,
    is_from_portkey: bool,
    /// Whether a comma in a number can only part its thousands.
    has_decimal_point: bool,
    row: Row,
}

impl<'a> LoggedCall<'a> {
    fn new(selection: &'a Selection<'a>) -> Self {
        Self { selection, cells: HashMap::new(), is_from_portkey: false, has_decimal_point: true, row: Row::default() }
    }

    fn read(&mut self, json: &mut JsonReader, name: &str) -> Result<()> {
        let key = name_key(name);
        match column(&key) {
            Some((Column::Usage, _)) => {
                read_embedded(json, |json| usage::read(json).map(|usage| self.row.add_rough_usage(usage)))
            }
            // Names with no letter in them leave the key as it is, however deep they are.
            Some((Column::Object, _)) if name.len() < LONGEST_PATH => read_embedded(json, |json| {
                json.fields(|json, inner| self.read(json, &format!("{name}.{}", inner.text())))
            }),
            _ => json.scalar_or_empty().map(|text| self.take(name, &key, &text)),
        }
    }

    fn take(&mut self, name: &str, key: &str, text: &str) {
        self.is_from_portkey |= PORTKEY_COLUMNS.contains(&key);
        if is_missing(text) {
            return;
        }
        self.selection.offer(name, text, &mut self.row.answers);
        match column(key) {
            Some((Column::Usage | Column::Object, _)) if text.starts_with('{') => {
                // What comes before a fault in it still counts.
                let _ = self.read(&mut JsonReader::of_bytes(text.into()), name);
            }
            Some((column, rank)) => {
                if self.cells.get(&column).is_none_or(|cell| rank < cell.rank) {
                    self.cells.insert(column, Cell { rank, name: name.into(), text: text.into() });
                }
            }
            None => match self.selection.score_name(name).or(self.selection.score_name(&name.to_lowercase())) {
                Some(name) => self.row.scores.push(PartialScore {
                    name: name.into(),
                    number: value_of(text),
                    is_of_trace: true,
                    ..PartialScore::default()
                }),
                None => note_unknown_amount(name, text, &mut self.row),
            },
        }
    }

    fn text(&self, column: Column) -> &str {
        self.cells.get(&column).map_or("", |cell| &cell.text)
    }

    fn number(&self, column: Column) -> Result<Option<f64>> {
        let is_count = TOKENS.iter().any(|&(counted, _)| counted == column);
        let (wanted, example) = if is_count { ("a plain count", "1200") } else { ("a number of 0 or more", "0.02") };
        let read = |cell: &Cell| {
            let number = parse_number(cell.text.trim_start_matches('$'), Some(is_count || self.has_decimal_point)).ok();
            // `1.000` tokens may be one or a thousand.
            let is_whole = |number: f64| number.fract() == 0.0 && !cell.text.ends_with(".000");
            let number = number.filter(|&number| number >= 0.0 && (!is_count || is_whole(number)));
            number.ok_or_else(|| cell.refusal(wanted, example))
        };
        self.cells.get(&column).map(read).transpose()
    }

    fn instant(&self, column: Column) -> Result<Option<i64>> {
        let read = |cell: &Cell| {
            let count_with_comma = || time::instant(&cell.text.replace(',', "."));
            let instant = time::instant(&cell.text).or_else(count_with_comma).or_else(|| javascript_date(&cell.text));
            // A spreadsheet counts days, which would pass for seconds in 1970.
            instant
                .filter(|&time| time > YEAR_1973)
                .ok_or_else(|| cell.refusal("a date and time", "2026-01-31T12:00:00Z"))
        };
        self.cells.get(&column).map(read).transpose()
    }

    fn seconds(&self) -> Result<Option<f64>> {
        let response_unit = if self.is_from_portkey { 1e-3 } else { 1.0 };
        let units = [(Column::Milliseconds, 1e-3), (Column::Seconds, 1.0), (Column::ResponseTime, response_unit)];
        let Some((column, unit)) = units.into_iter().find(|(column, _)| self.cells.contains_key(column)) else {
            return Ok(None);
        };
        Ok(self.number(column)?.map(|number| number * unit))
    }

    /// A gateway writes 0 where it knows no price, and for an answer from its own cache.
    fn dollars(&self) -> Result<Option<f32>> {
        let is_free = parse_flag(self.text(Column::CacheHit)) == Some(true);
        let unit = if self.is_from_portkey { 0.01 } else { 1.0 };
        let dollars = self.number(Column::Cost)?.map(|cost| (cost * unit) as f32);
        Ok(dollars.filter(|&dollars| dollars.is_finite() && (dollars > 0.0 || is_free)))
    }

    /// Helicone has codes below 0 for a call that timed out or was cancelled.
    fn has_failed(&self) -> bool {
        let status = self.text(Column::Status);
        FAILURES.iter().any(|word| word.eq_ignore_ascii_case(status))
            || status.parse::<i32>().is_ok_and(|code| !(0..400).contains(&code))
            || parse_flag(self.text(Column::Succeeded)) == Some(false)
    }

    fn add_to(&mut self, store: &mut SpanStore) -> Result<()> {
        let mut row = std::mem::take(&mut self.row);
        let is_call = [Column::Model, Column::Input, Column::Cost, Column::Start].map(|column| self.text(column));
        if is_call.iter().all(|text| text.is_empty()) {
            return Ok(());
        }
        for (column, amount) in TOKENS {
            if let Some(count) = self.number(column)? {
                row.stated.take(amount, &count.to_string());
            }
        }
        row.stated.usage.dollars = self.dollars()?;
        (row.start, row.end) = (self.instant(Column::Start)?, self.instant(Column::End)?);
        if let (Some(start), None) = (row.start, row.end) {
            row.end = self.seconds()?.and_then(|seconds| start.checked_add((seconds * 1e9) as i64));
        }
        row.id = self.text(Column::Id).into();
        if Id::of(&row.id).is_none() {
            row.id = format!("call {}", store.tally.read + 1);
        }
        row.trace = self.text(Column::Run).into();
        if row.trace.is_empty() {
            row.trace.clone_from(&row.id);
            store.calls_without_run += 1;
        }
        row.kind = SpanKind::named(self.text(Column::CallType)).or(SpanKind::Model);
        row.node = self.text(Column::Step).trim_start_matches('/').into();
        row.model = self.text(Column::Model).into();
        row.has_failed = self.has_failed();
        row.format = Some(if self.is_from_portkey { TraceFormat::PortkeyLog } else { TraceFormat::CallLog });
        row.offer_common_keys(self.selection);
        store.add(&row)
    }
}

/// `Sat Jan 31 2026 12:00:00 GMT+0000 (Coordinated Universal Time)`.
fn javascript_date(text: &str) -> Option<i64> {
    let timestamp = jiff::Timestamp::strptime("%a %b %d %Y %H:%M:%S GMT%z", text.split(" (").next()?).ok()?;
    i64::try_from(timestamp.as_nanosecond()).ok().filter(|time| *time >= 0)
}
