//! A table of steps: a row for each, with its accuracy or its counts, and any other key of a step as a column.

use std::borrow::Cow;

use crate::base::text::{did_you_mean, grouped, listed, normal};
use crate::base::{Error, Result};
use crate::measure::input::percent::PercentColumn;
use crate::measure::input::rows::TableRow;
use crate::measure::input::table::{ColumnName, DelimitedTable, HashRow, is_missing, name_key};
use crate::measure::note::Note;
use crate::scenario::fields::{STEP_CHECK, STEP_FAILS, STEP_KIND, STEP_NAME, STEP_STICKY, STEP_TOOLS, STEP_TURNS};
use crate::scenario::{Field, MAX_STEPS, Name, NumberForm, Section, Step, Steps, Value, ValueKind};

const NAMES: [&str; 7] = ["name", "stepname", "step", "stage", "node", "agent", "task"];
const PASSED: [&str; 8] = ["passed", "passes", "pass", "correct", "successes", "success", "succeeded", "ok"];
/// An accuracy beside counts may be rounded to a whole percent.
const ROUNDING: f64 = 0.0051;

fn has(columns: &[ColumnName], keys: &[&str]) -> bool {
    columns.iter().any(|name| keys.contains(&name.key.as_str()))
}

/// Whether these columns make a table one of steps.
pub fn marks(columns: &[ColumnName]) -> bool {
    has(columns, &["accuracy", "total"])
}

pub fn is_header(columns: &[ColumnName]) -> bool {
    marks(columns) && (has(columns, &NAMES) || has(columns, &PASSED))
}

/// A column that holds one key of a step.
struct KeyColumn {
    place: usize,
    field: &'static Field,
    /// The model, for a column such as `on.large.accuracy`.
    on_model: Option<Name>,
    percent: Option<PercentColumn>,
    has_value: bool,
    /// The first cell that could not be read, in a column that may be about something else.
    first_fault: Option<Error>,
}

/// The places of the columns that give an accuracy as counts.
#[derive(Clone, Copy)]
struct CountColumns {
    passed: usize,
    total: usize,
}

struct StepColumns {
    names: Vec<ColumnName>,
    keys: Vec<KeyColumn>,
    counts: Option<CountColumns>,
    /// Whether, in every row so far, `fails` is a count: the total less the passes.
    counts_failures: bool,
    /// Semicolons are what spreadsheets save where the comma is the decimal mark.
    decimal_comma: bool,
}

fn number_form(field: &Field) -> Option<NumberForm> {
    field.kind.range().map(|range| range.form)
}

/// A whole number, where `2.000` may be two or two thousand.
fn whole_number(cell: &str, decimal_comma: bool) -> Result<String> {
    let Some((head, tail)) = cell.split_once('.') else { return Ok(cell.into()) };
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let may_be_thousands =
        (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3 && digits(head) && digits(tail);
    if !may_be_thousands {
        Ok(cell.into())
    } else if decimal_comma {
        Ok(format!("{head}{tail}"))
    } else {
        Err(Error::new(format!("`{cell}` is ambiguous")).help(format!("write {head}{tail} or {head}")))
    }
}

/// The model and the key that a heading such as `on.large.accuracy` names.
fn on_model_heading(heading: &str) -> Option<(Name, &'static Field)> {
    let (on, rest) = heading.trim().split_once('.')?;
    let (model, key) = rest.rsplit_once('.').filter(|_| normal(on) == "on")?;
    // A unit may follow the key, as in `accuracy (%)`.
    let key = key.split([' ', '(', '%']).next()?;
    Some((Name::parse(model.trim_matches('"')).ok()?, Section::StepOn.field(&normal(key))?))
}

impl KeyColumn {
    fn new(table: &DelimitedTable, place: usize, field: &'static Field, on_model: Option<Name>) -> Self {
        let is_share = number_form(field) == Some(NumberForm::Share);
        let percent = PercentColumn::of(&table.columns[place]).filter(|_| is_share);
        Self { place, field, on_model, percent, has_value: false, first_fault: None }
    }

    /// Whether a table from before this key existed may have used its heading, such as `kind`, for something else.
    fn may_be_unrelated(&self) -> bool {
        [&STEP_KIND, &STEP_TOOLS, &STEP_FAILS, &STEP_STICKY, &STEP_TURNS].contains(&self.field)
    }

    /// `None` if the row leaves this key to be inherited.
    fn value(&mut self, row: &TableRow, decimal_comma: bool) -> Result<Option<Value>> {
        let cell = row.cell(self.place);
        if cell.is_empty() || (*self.field != STEP_NAME && is_missing(&cell)) {
            return Ok(None);
        }
        let typed: Cow<str> = match (number_form(self.field), &mut self.percent) {
            (_, Some(percent)) => percent.read(cell, row.line),
            (Some(NumberForm::Whole), _) => whole_number(&cell, decimal_comma)?.into(),
            (Some(NumberForm::Real), _) if decimal_comma && !cell.contains('.') => cell.replacen(',', ".", 1).into(),
            _ => cell,
        };
        self.field.kind.parse(&typed).map(Some)
    }
}

impl StepColumns {
    fn of(table: &DelimitedTable) -> Result<Self> {
        let first_of = |keys: &[&str]| keys.iter().find_map(|key| table.column(key).transpose()).transpose();
        let mut keys = Vec::new();
        for (key, field) in Field::step_keys() {
            let place = if *field == STEP_NAME { first_of(&NAMES)? } else { table.column(&name_key(&key))? };
            if let Some(place) = place {
                keys.push(KeyColumn::new(table, place, field, None));
            }
        }
        for (place, heading) in table.columns.iter().enumerate() {
            if let Some((model, field)) = on_model_heading(&heading.written) {
                keys.push(KeyColumn::new(table, place, field, Some(model)));
            }
        }
        let counts =
            first_of(&PASSED)?.zip(table.column("total")?).map(|(passed, total)| CountColumns { passed, total });
        if counts.is_none() && table.column("accuracy")?.is_none() {
            let error = Error::new("a `total` column marks a table of steps, but there is no `passed` column");
            return Err(error.help("add one, or an `accuracy` column").on_line(table.header_line));
        }
        Ok(Self {
            names: table.columns.clone(),
            keys,
            counts,
            counts_failures: true,
            decimal_comma: table.delimiter == b';',
        })
    }

    fn is_read(&self, place: usize) -> bool {
        self.keys.iter().any(|key| key.place == place)
            || self.counts.is_some_and(|counts| counts.passed == place || counts.total == place)
    }

    fn note_on_unread_columns(&self) -> Option<String> {
        let unread =
            self.names.iter().enumerate().filter(|(place, name)| !self.is_read(*place) && !name.key.is_empty());
        let unread: Vec<&str> = unread.map(|(_, name)| name.written.as_str()).collect();
        let absent_keys = Field::step_keys().filter(|(_, field)| self.keys.iter().all(|key| key.field != *field));
        let near = did_you_mean(unread.first()?, absent_keys.map(|(key, _)| key));
        Some(format!("columns that are not keys of a step are ignored: {}. {near}", listed(unread)).trim_end().into())
    }

    fn counted_accuracy(&self, row: &TableRow) -> Result<Option<Value>> {
        let Some(counts) = self.counts else { return Ok(None) };
        let passed = row.cell(counts.passed);
        let total = row.cell(counts.total);
        match (is_missing(&passed), is_missing(&total)) {
            (true, true) => Ok(None),
            (false, false) => {
                let passed = whole_number(&passed, self.decimal_comma)?;
                let total = whole_number(&total, self.decimal_comma)?;
                let help = "give both in whole numbers, with passed at most total and total above 0";
                ValueKind::SHARE.parse(&format!("{passed}/{total}")).map(Some).map_err(|error| error.help(help))
            }
            _ => Err(Error::new("only one of them is given").help("fill in both")),
        }
    }

    fn failures_column(&self) -> Option<&KeyColumn> {
        self.keys.iter().find(|key| *key.field == STEP_FAILS)
    }

    /// Leaves out the columns that turned out to be about something else, with a note on each.
    fn drop_unrelated_columns(&mut self, steps: &mut [Step]) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for key in &mut self.keys {
            let heading = &self.names[key.place].written;
            if *key.field == STEP_FAILS && self.counts_failures {
                for step in steps.iter_mut() {
                    step.fails = None;
                }
                notes.push(format!("the column {heading} is ignored: it counts wrong answers, not loud failures"));
            } else if let Some(fault) = key.first_fault.take() {
                if key.has_value {
                    return Err(fault);
                }
                let allowed = key.field.kind.allowed();
                notes.push(format!("the column {heading} is ignored, since none of its cells can be read; {allowed}"));
            }
        }
        Ok(notes)
    }

    fn step(&mut self, row: &TableRow) -> Result<Step> {
        let mut step = Step::default();
        let mut check_is_off = false;
        for key in &mut self.keys {
            let value =
                match key.value(row, self.decimal_comma).map_err(|error| error.about(&self.names[key.place].written)) {
                    Ok(Some(value)) => value,
                    Ok(None) => continue,
                    Err(error) if key.may_be_unrelated() => {
                        key.first_fault.get_or_insert(error.on_line(row.line));
                        continue;
                    }
                    Err(error) => return Err(error),
                };
            key.has_value = true;
            check_is_off |= *key.field == STEP_CHECK && value == Value::Flag(false);
            match key.on_model {
                Some(model) => step.change_measured_on(model, |measured| key.field.set_in_measured(measured, value)),
                None => key.field.set_in_step(&mut step, value),
            }
        }
        if check_is_off {
            step.check = None;
        }
        let counted = self.counted_accuracy(row).map_err(|error| error.about("passed and total"))?;
        let stated_failures = self.failures_column().and_then(|key| row.cell(key.place).parse::<u32>().ok());
        let failures = counted.as_ref().and_then(Value::count).map(|(passed, total)| total - passed);
        self.counts_failures &= failures.is_some() && stated_failures == failures;
        match (counted, step.accuracy) {
            (Some(Value::Share(counted)), Some(stated)) if (counted.get() - stated.get()).abs() > ROUNDING => {
                Err(Error::new(format!("the accuracy {} is not {}", Value::Share(stated), Value::Share(counted)))
                    .help("correct one of them, or leave it empty"))
            }
            (Some(Value::Share(counted)), _) => Ok(Step { accuracy: Some(counted), ..step }),
            (_, Some(_)) => Ok(step),
            (_, None) => Err(Error::new("this step has no accuracy").help(
                "give its accuracy, or passed and total; if the row is a remark, start it with `# `, outside quotes",
            )),
        }
    }
}

/// The steps, and notes on what was not read.
pub fn read(mut table: DelimitedTable) -> Result<(Steps, Vec<Note>)> {
    let mut columns = StepColumns::of(&table)?;
    // Comments are tried on columns of their own, so that their numbers say nothing of the real rows' units.
    let mut comment_columns = StepColumns::of(&table)?;
    let judge = |row: &TableRow| match comment_columns.step(row) {
        Ok(_) => HashRow::DoubtfulComment,
        Err(_) => HashRow::Comment,
    };
    let mut steps = Vec::new();
    let row_findings = table.each_row(judge, |row| {
        if steps.len() == MAX_STEPS as usize {
            return Err(Error::new(format!("there are more than {} steps", grouped(MAX_STEPS.into())))
                .help("list fewer; if the rows are trials, name their result: agentboard fit FILE --result COLUMN"));
        }
        steps.push(columns.step(row)?);
        Ok(())
    })?;
    let mut unread = Vec::from_iter(columns.note_on_unread_columns());
    unread.extend(columns.drop_unrelated_columns(&mut steps)?);
    unread.extend(row_findings.iter().map(ToString::to_string));
    let mut notes: Vec<_> = unread.into_iter().map(Note::lost_data).collect();
    for percent in columns.keys.into_iter().filter_map(|key| key.percent) {
        notes.extend(percent.finish()?.map(Note::remark));
    }
    Ok((Steps::from_list(steps)?, notes))
}
