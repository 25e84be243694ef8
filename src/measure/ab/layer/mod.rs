//! Two runs of one evaluation: read from files, paired, and laid as one layer.

mod file;

use std::path::Path;
use std::sync::Arc;

pub use file::scenario_text;

use super::{AbTest, PairScenario, Run, TaskRun, starting_point};
use crate::base::text::normal;
use crate::base::text::quote;
use crate::base::{Error, Result, SourceText};
use crate::measure::input::open::FileStore;
use crate::measure::layers::{Input, Recipe};
use crate::measure::results::{ReadingOptions, Results, ResultsReader, RowCondition, TaskRow};
use crate::measure::spending::Spending;
use crate::scenario::{Layer, Steps};

/// The seed of a permutation test's draws, unless the user gives one.
pub const USUAL_SEED: u64 = 1;
/// What the layer of two runs is called.
pub const LAYER_NAME: &str = "A against B";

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
        let mut results = read(name, &own_options, store).map_err(blame)?;
        // The other run's rows are not left out, only read apart.
        results.notes.retain(|note| !note.ends_with("left out by --where."));
        Ok(results)
    }
}

/// The results of A and of B, each with a short name.
pub struct TwoRuns {
    names: [String; 2],
    results: [Results; 2],
}

fn read(name: &str, options: &ReadingOptions, store: &dyn FileStore) -> Result<Results> {
    let mut reader = ResultsReader::new(options, store);
    reader.add(name)?;
    reader.finish()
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

fn task_run<'a>(name: &'a str, row: &TaskRow) -> TaskRun<'a> {
    TaskRun { name, count: row.count, errored: row.errored, spending: Spending::from_fn(|measure| row.spent(measure)) }
}

impl TwoRuns {
    pub fn of_files([a, b]: [&str; 2], options: &ReadingOptions, store: &dyn FileStore) -> Result<Self> {
        let results = [read(a, options, store)?, read(b, options, store)?];
        Ok(Self { names: short_names(&results), results })
    }

    pub fn of_split(name: &str, split: &Split, options: &ReadingOptions, store: &dyn FileStore) -> Result<Self> {
        let results = [split.read(0, name, options, store)?, split.read(1, name, options, store)?];
        Ok(Self { names: split.values.clone(), results })
    }

    pub fn test(&self, seed: u64) -> Result<AbTest> {
        let run = |side: usize| {
            let mut tasks: Vec<_> = self.results[side].tasks.iter().map(|(name, row)| task_run(name, row)).collect();
            tasks.sort_by_cached_key(|task| (task.name.parse::<u64>().ok(), task.name));
            Run { name: self.names[side].clone(), tasks }
        };
        AbTest::of(&run(0), &run(1), seed)
    }

    /// What the user should know about how each was read.
    pub fn notes(&self) -> Vec<String> {
        let [a, b] = self.results.each_ref().map(|results| &results.notes);
        let of_a = a.iter().map(|note| format!("{}: {note}", if b.contains(note) { "A and B" } else { "A" }));
        let of_b = b.iter().filter(|note| !a.contains(note)).map(|note| format!("B: {note}"));
        of_a.chain(of_b).collect()
    }
}

/// The scenario of two runs, as a layer that remembers their test.
#[derive(Debug)]
pub struct RunsLayer {
    /// The arguments that open it again.
    pub words: Vec<String>,
    pub layer: Layer,
    pub test: Arc<AbTest>,
    /// The `--set`s that turn the scenario into A, into B, and into a cascade where there is one.
    pub designs: Vec<(String, Vec<String>)>,
}

impl RunsLayer {
    pub fn input(words: Vec<String>, test: AbTest, measurement: &PairScenario) -> Result<Input> {
        let layer = Layer::parse(SourceText::new(LAYER_NAME, scenario_text(&test, measurement, "FILE")?))?;
        let mut designs = vec![("A".to_owned(), Vec::new()), ("B".into(), vec![measurement.lever.assignment()])];
        designs.extend(measurement.cascade(&test).map(|sets| ("Cascade".into(), sets)));
        Ok(Input::Runs(Arc::new(Self { words, layer, test: Arc::new(test), designs })))
    }
}

impl Recipe {
    /// Where two of the layers are results, the same with both as models of one scenario, in the place of the first.
    pub fn with_runs_paired(mut self, store: &dyn FileStore) -> Result<Self> {
        let holds_results =
            |place: &usize| matches!(&self.inputs[*place], Input::File { loaded, .. } if loaded.is_fitted());
        let places: Vec<usize> = (0..self.inputs.len()).filter(holds_results).collect();
        let [first, second] = places[..] else { return Ok(self) };
        let names = [self.inputs[first].name(), self.inputs[second].name()];
        // A pipe cannot be read again.
        if !names.iter().map(Path::new).all(|path| store.is_file(path) || store.is_folder(path)) {
            return Err(Error::new("two runs on the board must be files or folders")
                .help("for a pipe, write agentboard ab A B --board"));
        }
        let test = TwoRuns::of_files(names, &ReadingOptions::default(), store)?.test(USUAL_SEED)?;
        let mut base = starting_point(self.textbook);
        base.task.steps = Steps::Count(1);
        base.known.design = false;
        let measurement = PairScenario::of(&test, base, None)?;
        self.inputs[first] = RunsLayer::input(names.map(String::from).into(), test, &measurement)?;
        self.inputs.remove(second);
        Ok(self)
    }

    /// The two runs that the scenario was fitted to, if it was.
    pub fn runs(&self) -> Option<&Arc<RunsLayer>> {
        self.inputs.iter().find_map(|input| if let Input::Runs(runs) = input { Some(runs) } else { None })
    }
}

/// The command that evaluates a file with these `--set`s.
pub fn eval_command(file: &str, sets: &[String]) -> String {
    let file = if file.starts_with('-') { format!("./{file}") } else { file.into() };
    let flags: String = sets.iter().map(|set| format!(" --set {}", quote(set))).collect();
    format!("agentboard eval {}{flags}", quote(&file))
}
