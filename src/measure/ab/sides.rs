//! Reads the two sides of a comparison, from two files or from one that is split.

use std::path::Path;

use super::pairing::{AbTest, Side};
use crate::base::text::normal;
use crate::base::{Error, Result};
use crate::measure::input::condition::RowCondition;
use crate::measure::input::open::FileStore;
use crate::measure::results::{ReadingOptions, Results, ResultsFinding};

/// `COLUMN=A,B`: which rows of one file are each run's.
#[derive(Clone, Debug)]
pub struct Split {
    values: [String; 2],
    conditions: [RowCondition; 2],
}

impl Split {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const HOW_TO_WRITE: &str = "write COLUMN=A,B with two values, such as model=small,large";
        let (column, values) = text.split_once('=').ok_or(HOW_TO_WRITE)?;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(values.as_bytes());
        let record = reader.records().next().and_then(Result::ok).ok_or(HOW_TO_WRITE)?;
        let values: Vec<String> = record.iter().map(|value| value.trim().to_owned()).collect();
        let values: [String; 2] = values.try_into().map_err(|_| HOW_TO_WRITE)?;
        if values.iter().any(String::is_empty) {
            return Err(HOW_TO_WRITE);
        }
        if values[0].to_lowercase() == values[1].to_lowercase() {
            return Err("the two values are the same; name the two runs to compare, such as model=small,large");
        }
        let condition = |value: &str| RowCondition::parse(&format!("{column}={value}")).map_err(|_| HOW_TO_WRITE);
        Ok(Self { conditions: [condition(&values[0])?, condition(&values[1])?], values })
    }

    /// Reads one run's rows, as `--where` would.
    fn read(&self, side: usize, name: &str, options: &ReadingOptions, store: &dyn FileStore) -> Result<Results> {
        let condition = &self.conditions[side];
        let mut own_options = options.clone();
        own_options.conditions.push(condition.clone());
        let blame = |error: Error| {
            let flags = if options.conditions.is_empty() { "--split" } else { "--where with --split" };
            let none_matches = format!("{flags} {}={} matches", condition.column, self.values[side]);
            let error = error.renaming("--where matches", &none_matches);
            if options.conditions.is_empty() { error.renaming("give --where", "give --split") } else { error }
        };
        let mut results = Results::read(name, &own_options, store).map_err(blame)?;
        // The other run's rows are not left out, only read apart.
        results.findings.retain(|finding| !matches!(finding, ResultsFinding::LeftOutByWhere(_)));
        Ok(results)
    }
}

/// The results of A and of B, each with a short name.
pub struct TwoSides {
    names: [String; 2],
    results: [Results; 2],
}

/// The first of the files' stems, their folders and their paths that tells them apart.
fn short_names(results: &[Results; 2]) -> [String; 2] {
    let folder = |results: &Results| {
        let name = Path::new(&results.name).parent().and_then(Path::file_name);
        name.map_or(results.title.clone(), |name| name.to_string_lossy().into())
    };
    let candidates = [
        results.each_ref().map(|results| results.title.clone()),
        results.each_ref().map(folder),
        results.each_ref().map(|results| results.name.clone()),
    ];
    candidates.into_iter().find(|[a, b]| normal(a) != normal(b)).unwrap_or_else(|| ["a".into(), "b".into()])
}

impl TwoSides {
    pub fn of_files([a, b]: [&str; 2], options: &ReadingOptions, store: &dyn FileStore) -> Result<Self> {
        let results = [Results::read(a, options, store)?, Results::read(b, options, store)?];
        Ok(Self { names: short_names(&results), results })
    }

    pub fn of_split(name: &str, split: &Split, options: &ReadingOptions, store: &dyn FileStore) -> Result<Self> {
        let results = [split.read(0, name, options, store)?, split.read(1, name, options, store)?];
        Ok(Self { names: split.values.clone(), results })
    }

    pub fn test(&self, seed: u64) -> Result<AbTest> {
        let [a, b] = [0, 1].map(|side| Side::of(&self.names[side], &self.results[side].runs));
        AbTest::of(&a, &b, seed)
    }

    /// What the user should know about how each was read.
    pub(super) fn findings(&self) -> [&[ResultsFinding]; 2] {
        self.results.each_ref().map(|results| &results.findings[..])
    }
}
