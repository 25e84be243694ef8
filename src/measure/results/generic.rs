//! Trials as the rows of a table, or as JSON records of no known tool.

use std::borrow::Cow;

use super::columns::{self, ERRORS, joined, named, result_column, task_columns, trial_column};
use super::counter::{Convention, Trial, TrialCounter};
use super::findings::ResultsFinding;
use super::record::{LIST, OBJECT, Record};
use super::spent::{self, SpentColumn, SpentFields};
use super::{NoVerdictRule, ReadingOptions};
use crate::base::number::parse_flag;
use crate::base::text::listed;
use crate::base::{Error, Result};
use crate::measure::input::condition::RowCondition;
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::input::percent::PercentColumn;
use crate::measure::input::rows::TableRow;
use crate::measure::input::table::{ColumnName, DelimitedTable, HashRow, is_missing};

const TABLE: Convention = Convention { format: "a table", errored: NoVerdictRule::Fail, unscored: NoVerdictRule::Skip };
pub const RECORDS: Convention = Convention { format: "JSON records", ..TABLE };

/// Records in the counter which columns are read.
fn describe(counter: &mut TrialCounter, task: &[ColumnName], trial: Option<&ColumnName>, result: &ColumnName) {
    counter.details.push(format!("task {}", listed(task.iter().map(|name| name.written.as_str()))));
    counter.details.extend(trial.map(|name| format!("trial `{}`", name.written)));
    counter.details.push(format!("result `{}`", result.written));
    if counter.options.task.is_empty() {
        counter.sample.guessed_task = task.first().map(|name| name.written.clone());
    }
}

/// A trial errored if it says so, or if it did not pass and something stands in its column of errors.
fn outcome(counter: &TrialCounter, column: &str, result: &str, error: &str) -> Result<TrialOutcome> {
    let outcome = TrialOutcome::parse(result)?;
    let is_http_code = matches!(outcome, TrialOutcome::Score(200.0..600.0));
    if is_http_code && column == columns::STATUS && counter.options.result.is_none() {
        return Err(columns::call_log());
    }
    let errored = !is_missing(error) && parse_flag(error) != Some(false) && !counter.passes(outcome);
    Ok(if errored { TrialOutcome::Errored } else { outcome })
}

/// The place of each column that a table of trials is read from.
struct TrialColumns {
    names: Vec<ColumnName>,
    task: Vec<usize>,
    trial: Option<usize>,
    result: usize,
    error: Option<usize>,
    cluster: Option<usize>,
    agent: Option<usize>,
    conditions: Vec<(usize, RowCondition)>,
    spent: Vec<(usize, SpentColumn)>,
    has_semicolons: bool,
    /// The columns that are not the task, the trial, the agent or the result.
    others: Vec<usize>,
}

impl TrialColumns {
    fn of(table: &DelimitedTable, counter: &mut TrialCounter) -> Result<Self> {
        let names = &table.columns;
        let options = counter.options;
        let task = task_columns(names, options)?;
        let trial = trial_column(names, options)?;
        let (result, finding) = result_column(names, options)?;
        describe(counter, &task, trial.as_ref(), &result);
        counter.findings.extend(finding);

        let place = |name: &ColumnName| table.column(&name.key).map(Option::unwrap_or_default);
        let mut conditions = Vec::new();
        for condition in &options.conditions {
            let name = named(names, &condition.column, "--where")?;
            conditions
                .push((place(name)?, if name.is_in_percent() { condition.in_percent() } else { condition.clone() }));
        }
        for (_, flag, typed) in spent::flags(options).filter(|(.., typed)| *typed != spent::NO_COLUMN) {
            named(names, typed, flag)?;
        }
        counter.named_fields.all_seen();
        let cluster = options.cluster.as_ref().map(|typed| named(names, typed, "--cluster")).transpose()?;
        let agent = columns::agent_column(names, &task);
        let is_other = |name: &ColumnName| {
            !name.key.is_empty()
                && !task.contains(name)
                && Some(name) != agent
                && Some(name) != trial.as_ref()
                && *name != result
        };
        let spent = spent::columns_among(&names.iter().filter(|name| is_other(name)).collect::<Vec<_>>(), options);
        let placed = |column: SpentColumn| Some((names.iter().position(|name| *name == column.name)?, column));
        Ok(Self {
            spent: spent.into_iter().filter_map(placed).collect(),
            task: task.iter().map(place).collect::<Result<_>>()?,
            trial: trial.as_ref().map(place).transpose()?,
            result: place(&result)?,
            error: columns::usual(names, &[ERRORS]).into_iter().find(|name| **name != result).map(place).transpose()?,
            cluster: cluster.map(place).transpose()?,
            agent: agent.and_then(|name| place(name).ok()),
            conditions,
            has_semicolons: table.delimiter == b';',
            others: (0..names.len()).filter(|&place| is_other(&names[place])).collect(),
            names: names.clone(),
        })
    }

    fn task<'r>(&self, row: &'r TableRow) -> Cow<'r, str> {
        joined(self.task.iter().map(|&place| row.cell(place)))
    }

    /// A row that starts with `#` is a trial like any other, if it has a trial's cells.
    fn judge(&self, row: &TableRow) -> HashRow {
        let result = row.cell(self.result);
        let has_all_cells = row.width() >= self.names.len();
        let reads_as_trial = !self.task(row).is_empty() && TrialOutcome::parse(&result).is_ok();
        if reads_as_trial && (has_all_cells || !result.is_empty()) {
            HashRow::Data
        } else if has_all_cells && !result.is_empty() {
            HashRow::DoubtfulComment
        } else {
            HashRow::Comment
        }
    }

    fn add(&self, row: &TableRow, percent: Option<&mut PercentColumn>, counter: &mut TrialCounter) -> Result<()> {
        for (place, condition) in &self.conditions {
            if !condition.holds(&row.cell(*place))? {
                counter.count_filtered();
                return Ok(());
            }
        }
        if let Some(place) = self.agent {
            counter.agents.see(&self.names[place].written, &row.cell(place));
        }
        let optional = |place: Option<usize>| place.map(|place| row.cell(place)).unwrap_or_default();
        let result = match percent {
            Some(percent) => percent.read(row.cell(self.result), row.line),
            None => row.cell(self.result),
        };
        let outcome = outcome(counter, &self.names[self.result].key, &result, &optional(self.error))
            .map_err(|error| error.about(&self.names[self.result].written))?;
        let task = self.task(row);
        counter.sample.see(&task, self.others.iter().map(|&place| (&self.names[place], row.cell(place))));
        let cell = |place: usize, column: &SpentColumn| {
            if self.has_semicolons { column.with_commas_for_points(row.cell(place)) } else { row.cell(place) }
        };
        let spent = spent::read(self.spent.iter().map(|(place, column)| (column, cell(*place, column))), counter)?;
        counter.add(Trial {
            task: &task,
            label: &optional(self.trial),
            cluster: &optional(self.cluster),
            outcome,
            spent,
            is_void: false,
            fingerprints: &[],
        })
    }
}

pub fn read_table<'a>(mut table: DelimitedTable, options: &'a ReadingOptions) -> Result<TrialCounter<'a>> {
    let mut counter = TrialCounter::new(TABLE, options);
    let columns = TrialColumns::of(&table, &mut counter).map_err(|error| error.on_line(table.header_line))?;
    let mut percent = PercentColumn::of(&columns.names[columns.result]);
    let findings = table.each_row(|row| columns.judge(row), |row| columns.add(row, percent.as_mut(), &mut counter))?;
    counter.findings.extend(findings.into_iter().map(ResultsFinding::Table));
    if let Some(percent) = percent {
        // Among larger scores, one of 1% is nothing to remark on.
        percent.finish()?;
    }
    Ok(counter)
}

/// What a record says went wrong, in any field but its result.
pub fn error_in<'r>(record: &'r Record, result: Option<&ColumnName>) -> &'r str {
    let keys = ERRORS.iter().filter(|key| result.is_none_or(|name| name.key != **key));
    keys.map(|key| record.text(key)).find(|text| !text.is_empty()).unwrap_or("")
}

/// The fields to read from JSON records.
pub struct RecordColumns {
    task: Vec<ColumnName>,
    trial: Option<ColumnName>,
    agent: Option<ColumnName>,
    /// A trial that errored may have no result, so the field is looked for until one has. Until then, this says so.
    result: Result<ColumnName>,
    spent: SpentFields,
    is_described: bool,
    /// How many records had neither a task nor a result.
    other_records: u64,
}

impl RecordColumns {
    pub fn of(first: &Record, options: &ReadingOptions) -> Result<Self> {
        let names = first.names();
        let task = task_columns(&names, options)?;
        Ok(Self {
            trial: trial_column(&names, options)?,
            agent: columns::agent_column(&names, &task).cloned(),
            result: result_column(&names, options).map(|(name, _)| name).map_err(|error| error.on_line(first.line)),
            task,
            spent: SpentFields::default(),
            is_described: false,
            other_records: 0,
        })
    }

    fn look_for_result(&mut self, record: &Record, counter: &mut TrialCounter) {
        if let Ok((name, finding)) = result_column(&record.names(), counter.options)
            && self.result.as_ref().ok().is_none_or(|known| *known == name)
        {
            describe(counter, &self.task, self.trial.as_ref(), &name);
            counter.findings.extend(finding);
            self.result = Ok(name);
            self.is_described = true;
        }
    }

    /// Empty where the record names none.
    pub fn task<'r>(&self, record: &'r Record) -> Cow<'r, str> {
        joined(self.task.iter().map(|name| record.identity(&name.key)))
    }

    pub fn add(&mut self, record: &Record, counter: &mut TrialCounter) -> Result<()> {
        if !self.is_described {
            self.look_for_result(record, counter);
        }
        let result = self.result.as_ref().ok();
        let error = error_in(record, result);
        let task = self.task(record);
        if task.is_empty() && error.is_empty() && !result.is_some_and(|name| record.has(&name.key)) {
            self.other_records += 1;
            return Ok(());
        }
        if let Some(agent) = &self.agent {
            counter.agents.see(&agent.written, &record.identity(&agent.key));
        }
        let about_result = |error: Error| error.about(result.map_or("", |name| &name.written));
        let (key, text) = result.map_or(("", ""), |name| (&name.key, record.text(&name.key)));
        let outcome = outcome(counter, key, text, error).map_err(about_result)?;
        let is_read = |name: &ColumnName| {
            self.task.contains(name) || [self.trial.as_ref(), self.agent.as_ref(), result].contains(&Some(name))
        };
        let others = record.fields.iter().filter(|(name, value)| !is_read(name) && value != OBJECT && value != LIST);
        counter.sample.see(&task, others.map(|(name, value)| (name, value)));
        let trial = self.trial.as_ref().map(|name| record.identity(&name.key)).unwrap_or_default();
        let spent = self.spent.read(record, is_read, counter)?;
        let cluster = record.cluster(counter.options);
        counter.add(Trial {
            task: &task,
            label: &trial,
            cluster: &cluster,
            outcome,
            spent,
            is_void: false,
            fingerprints: &[],
        })
    }

    /// Fails if no record had a result.
    pub fn finish(self, counter: &mut TrialCounter) -> Result<()> {
        if self.other_records > 0 {
            counter.findings.push(ResultsFinding::OtherRecords(self.other_records));
        }
        self.result.map(drop)
    }
}
