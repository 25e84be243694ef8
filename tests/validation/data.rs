//! Other projects' results, which are not part of this repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::ROOT;

/// One line of a CSV file, by the names of its columns.
pub type Row = BTreeMap<String, String>;

pub fn folder() -> PathBuf {
    Path::new(ROOT).join("../shared/data")
}

pub fn rows(data: &Path, file: &str) -> Vec<Row> {
    csv::Reader::from_path(data.join(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn grouped_by<'a>(rows: &'a [Row], column: &str) -> BTreeMap<&'a str, Vec<&'a Row>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in rows {
        groups.entry(row[column].as_str()).or_default().push(row);
    }
    groups
}

/// What every split of the data is drawn with. No other seed was tried.
pub fn shuffler() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

/// One run of a coding agent on a task of SWE-bench.
#[derive(Clone, Copy)]
pub struct AgentRun {
    pub is_resolved: bool,
    pub turns: u32,
}

/// Each model's runs, in the order of the tasks' names.
pub fn swebench(data: &Path) -> BTreeMap<String, Vec<AgentRun>> {
    let rows = rows(data, "evidence/swebench_runs.csv");
    let run = |row: &Row| AgentRun { is_resolved: row["resolved"] == "1", turns: row["calls"].parse().unwrap() };
    let mut models = BTreeMap::new();
    for (model, mut own) in grouped_by(&rows, "model") {
        own.sort_by_key(|row| &row["task"]);
        models.insert(model.to_owned(), own.into_iter().map(run).collect());
    }
    models
}

/// One model's answers to a task of CRUXEval. Equal letters are equal wrong answers.
pub type Samples = Vec<u8>;
pub const RIGHT: u8 = b'1';
pub const NO_ANSWER: u8 = b'-';

/// The samples of each task, for each model at each temperature.
pub fn cruxeval(data: &Path) -> BTreeMap<String, Vec<Samples>> {
    let mut configurations: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (column, cell) in rows(data, "evidence/cruxeval_samples.csv").into_iter().flatten() {
        if column != "task" {
            configurations.entry(column).or_default().push(cell.into_bytes());
        }
    }
    configurations
}
