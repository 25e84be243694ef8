//! Looks over the columns that are not read, for signs that rows were grouped into tasks wrongly.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hasher};

use super::columns::{is_usual_task, may_be_variant};
use super::findings::ResultsFinding;
use super::spent::is_usual_amount;
use crate::base::number::parse_flag;
use crate::base::text::shorten;
use crate::measure::input::table::{ColumnName, is_missing};

/// The sample is the first rows, and after them only the rows of the first tasks, up to a number of cells.
const FIRST_ROWS: usize = 2000;
const FIRST_TASKS: usize = 50;
const MOST_CELLS: usize = 200_000;
const MOST_COLUMNS: usize = 200;

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}

#[derive(Clone, Copy)]
struct SampledCell {
    task: u64,
    value: u64,
}

struct SampledColumn {
    name: ColumnName,
    first_value: String,
    cells: Vec<SampledCell>,
}

impl SampledColumn {
    /// Whether nearly every one of these tasks has all of the column's values, each as often as the other tasks do.
    fn splits_alike(&self, tasks: &[u64]) -> bool {
        let mut splits: HashMap<u64, BTreeMap<u64, usize>> =
            tasks.iter().map(|&task| (task, BTreeMap::new())).collect();
        for cell in &self.cells {
            if let Some(split) = splits.get_mut(&cell.task) {
                *split.entry(cell.value).or_default() += 1;
            }
        }
        let is_shared = |split: &BTreeMap<u64, usize>| {
            let sharing = splits.values().filter(|other| *other == split).count();
            sharing >= 2 && 3 * sharing >= 2 * tasks.len()
        };
        splits.values().any(|split| split.len() >= 2 && is_shared(split))
    }

    /// Whether each task has one value, which it shares with others. Flags and measurements do so only by chance.
    fn groups_tasks(&self) -> bool {
        let mut value_of_task = HashMap::new();
        if self.cells.iter().any(|cell| *value_of_task.entry(cell.task).or_insert(cell.value) != cell.value) {
            return false;
        }
        let mut sizes = HashMap::<u64, usize>::new();
        for value in value_of_task.values() {
            *sizes.entry(*value).or_default() += 1;
        }
        let is_number = self.first_value.parse::<f64>().is_ok();
        let is_flag = sizes.len() == 2 && parse_flag(&self.first_value).is_some();
        let is_even = sizes.values().min() == sizes.values().max();
        let holds_names = !is_flag && (!is_number || is_even || self.name.key.ends_with("id"));
        holds_names && sizes.len() >= 2 && 2 * sizes.len() <= value_of_task.len()
    }

    /// Whether the column's values repeat as the names of tasks that were run several times would.
    fn may_name_tasks(&self) -> bool {
        let mut repeats = HashMap::<u64, usize>::new();
        for cell in &self.cells {
            *repeats.entry(cell.value).or_default() += 1;
        }
        if repeats.len() < 2 || 4 * repeats.len() > 3 * self.cells.len() {
            return false;
        }
        let is_text = self.first_value.parse::<f64>().is_err();
        let is_even = repeats.values().min() == repeats.values().max();
        is_usual_task(&self.name) || (is_text && is_even && repeats.len() > 2)
    }
}

/// A sample of bounded size from the columns that are not read.
#[derive(Default)]
pub struct ColumnSample {
    columns: Vec<SampledColumn>,
    /// Sorted, as every row is looked up in it.
    first_tasks: Vec<u64>,
    rows: usize,
    cells: usize,
    /// The task's column, if the user did not name it.
    pub guessed_task: Option<String>,
}

impl ColumnSample {
    /// Adds a row to the sample, if there is room for it. Only then are its cells read.
    pub fn see<'a, T: AsRef<str>>(&mut self, task: &str, cells: impl Iterator<Item = (&'a ColumnName, T)>) {
        if self.cells >= MOST_CELLS || (self.rows >= FIRST_ROWS && self.columns.is_empty()) {
            return;
        }
        let task = digest(task);
        self.meet_task(task);
        if !self.has_room_for(task) {
            return;
        }
        self.rows += 1;
        for (name, value) in cells.take(MOST_COLUMNS) {
            let value = value.as_ref();
            if !is_missing(value) {
                self.keep(name, value, SampledCell { task, value: digest(value) });
            }
        }
    }

    fn meet_task(&mut self, task: u64) {
        if self.first_tasks.len() < FIRST_TASKS
            && let Err(place) = self.first_tasks.binary_search(&task)
        {
            self.first_tasks.insert(place, task);
        }
    }

    fn has_room_for(&self, task: u64) -> bool {
        self.cells < MOST_CELLS && (self.rows < FIRST_ROWS || self.first_tasks.binary_search(&task).is_ok())
    }

    fn keep(&mut self, name: &ColumnName, value: &str, cell: SampledCell) {
        self.cells += 1;
        if let Some(column) = self.columns.iter_mut().find(|column| column.name.key == name.key) {
            column.cells.push(cell);
        } else if self.columns.len() < MOST_COLUMNS {
            self.columns.push(SampledColumn { name: name.clone(), first_value: shorten(value, 60), cells: vec![cell] });
        }
    }

    /// Takes in the sample of another file.
    pub fn absorb(&mut self, other: Self) {
        for task in other.first_tasks {
            self.meet_task(task);
        }
        for column in other.columns {
            for cell in column.cells {
                if self.has_room_for(cell.task) {
                    self.keep(&column.name, &column.first_value, cell);
                }
            }
        }
        self.rows += other.rows;
    }

    /// Warns of columns that may tell variants apart, such as two prompts, whose rows were taken for repeats.
    pub fn findings_on_variants(&self) -> impl Iterator<Item = ResultsFinding> {
        let variants =
            self.columns.iter().filter(|column| may_be_variant(&column.name) && column.splits_alike(&self.first_tasks));
        variants.take(3).map(|column| ResultsFinding::PossibleVariants {
            column: column.name.written.clone(),
            first: column.first_value.clone(),
        })
    }

    /// The columns that plainly group the tasks. One that many rows leave empty tells of their outcome instead.
    pub fn grouping_columns(&self) -> impl Iterator<Item = String> {
        let is_filled = |column: &SampledColumn| 10 * column.cells.len() >= 9 * self.rows;
        let may_group = move |column: &&SampledColumn| {
            is_filled(column) && may_be_variant(&column.name) && !is_usual_amount(&column.name)
        };
        let grouping = self.columns.iter().filter(may_group).filter(|column| column.groups_tasks());
        grouping.map(|column| column.name.written.clone())
    }

    /// For results in which no task is repeated: points to a column that may name the tasks instead.
    pub fn finding_on_row_ids(&self) -> Option<ResultsFinding> {
        let guessed = self.guessed_task.as_ref()?;
        let candidates = self.columns.iter().filter(|column| column.may_name_tasks());
        let likeliest = &candidates.min_by_key(|column| !is_usual_task(&column.name))?.name.written;
        Some(ResultsFinding::PossibleTaskColumn { read: guessed.clone(), column: likeliest.clone() })
    }
}
