//! Adds trials to the table of runs as they stream past, and counts each one that is not a plain pass or failure.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::agents::AgentColumns;
use super::copies::{Fingerprint, Fingerprints};
use super::findings::{ResultsFinding, TrialOddity};
use super::named::NamedFields;
use super::sample::ColumnSample;
use super::{NoVerdictRule, ReadingOptions, Results, harbor, tau2};
use crate::base::text::{clean, grouped, plural, shorten};
use crate::base::{Error, Result};
use crate::measure::input::bounded::BoundedText;
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::input::packed::unpacked_name;
use crate::measure::input::table::is_missing;
use crate::measure::runs::{ByMeasure, LARGEST_K, Label, Measure, Run, RunTable, Spent, Trials};

const MOST_TASKS: usize = 10_000_000;
/// A score this near to the threshold reaches it, as in τ-bench.
pub const TOLERANCE: f64 = 1e-6;

/// A format, with what its own tool does about trials that have no verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convention {
    pub format: &'static str,
    pub errored: NoVerdictRule,
    pub unscored: NoVerdictRule,
}

impl Convention {
    /// Whether the tool writes a folder whose main file accounts for all the rest.
    pub fn stands_for_folder(self) -> bool {
        [tau2::CONVENTION, harbor::CONVENTION, harbor::EARLIER_CONVENTION].contains(&self)
    }
}

/// One trial, as a reader found it.
pub struct Trial<'t> {
    pub task: &'t str,
    /// What tells the trials of a task apart. Empty where they have no names.
    pub label: &'t str,
    /// Empty unless `--cluster` names a column.
    pub cluster: &'t str,
    pub outcome: TrialOutcome,
    pub spent: Spent,
    /// Whether its tool says that it errored through no fault of the agent. By default it is then left out.
    pub is_void: bool,
    pub fingerprints: &'t [Fingerprint],
}

/// What was done with the trials that errored, or with those that have no score.
#[derive(Default)]
struct NoVerdicts {
    failed: u64,
    left_out: u64,
}

impl NoVerdicts {
    /// Returns whether the trial counts.
    fn add(&mut self, rule: NoVerdictRule) -> bool {
        match rule {
            NoVerdictRule::Fail => self.failed += 1,
            NoVerdictRule::Skip => self.left_out += 1,
        }
        rule == NoVerdictRule::Fail
    }

    fn absorb(&mut self, other: &Self) {
        self.failed += other.failed;
        self.left_out += other.left_out;
    }

    fn total(&self) -> u64 {
        self.failed + self.left_out
    }

    /// `kind` is "errored" or "unscored", which is also the name of the flag.
    fn findings(&self, kind: &'static str) -> impl Iterator<Item = ResultsFinding> {
        let counts = [(NoVerdictRule::Fail, self.failed), (NoVerdictRule::Skip, self.left_out)];
        let found = counts.into_iter().filter(|(_, trials)| *trials > 0);
        found.map(move |(rule, trials)| ResultsFinding::NoVerdict { kind, rule, trials })
    }
}

pub struct TrialCounter<'a> {
    pub options: &'a ReadingOptions,
    pub convention: Convention,
    /// What was read from the format, such as its columns.
    pub details: Vec<String>,
    pub findings: Vec<ResultsFinding>,
    /// The benchmark that the tasks belong to, where its tool numbers the tasks of each one from the start.
    pub benchmark: String,
    pub agents: AgentColumns,
    pub sample: ColumnSample,
    /// The same of the metadata that a known tool keeps with each task, which can only group the tasks.
    pub task_sample: ColumnSample,
    pub named_fields: NamedFields<'a>,
    /// The error to give unless another file has a field of results, which no record of this one had.
    pub no_result: Option<Error>,
    /// The trials that count. A task whose trials were all left out has only its name there.
    runs: RunTable,
    fingerprints: Fingerprints,
    /// For each task of this file, the `label_bits` that its trials have had.
    labels_seen: Vec<u64>,
    /// The first column that each measure was read from.
    sources: ByMeasure<Option<String>>,
    /// A bit for each of the first 64 names of trials. They are enough to tell that a file holds two runs.
    label_bits: HashMap<Box<str>, u64>,
    errored: NoVerdicts,
    unscored: NoVerdicts,
    /// How many trials `--where` left out.
    filtered: u64,
    /// How many trials have each oddity.
    oddities: Vec<(TrialOddity, u64)>,
}

pub fn abridged(text: &str) -> Cow<'_, str> {
    if text.len() <= 256 {
        return text.into();
    }
    let mut short = BoundedText::default();
    short.push(text.as_bytes());
    short.finish().into()
}

/// A task's name without what people vary by accident: case, spacing, a full stop, and the form of its letters.
pub fn folded(name: &str) -> String {
    let lower =
        if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfkc().collect::<String>().to_lowercase() };
    lower.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The benchmark in the name of one of lm-eval's logs, which is `samples_BENCHMARK_DATE.jsonl`.
fn lm_eval_benchmark(file: &str) -> Option<&str> {
    let stem = unpacked_name(Path::new(file)).file_stem()?.to_str()?;
    let (benchmark, date) = stem.strip_prefix("samples_")?.rsplit_once('_')?;
    (date.starts_with("20") && date.contains('T')).then_some(benchmark)
}

impl<'a> TrialCounter<'a> {
    pub fn new(convention: Convention, options: &'a ReadingOptions) -> Self {
        Self {
            options,
            convention,
            details: Vec::new(),
            findings: Vec::new(),
            benchmark: String::new(),
            agents: AgentColumns::default(),
            sample: ColumnSample::default(),
            task_sample: ColumnSample::default(),
            named_fields: NamedFields::new(options),
            no_result: None,
            runs: RunTable::default(),
            fingerprints: Fingerprints::default(),
            labels_seen: Vec::new(),
            sources: ByMeasure::default(),
            label_bits: HashMap::new(),
            errored: NoVerdicts::default(),
            unscored: NoVerdicts::default(),
            filtered: 0,
            oddities: Vec::new(),
        }
    }

    /// Counts one more trial with this oddity.
    pub fn count_oddity(&mut self, oddity: TrialOddity) {
        self.count_oddities(1, oddity);
    }

    fn count_oddities(&mut self, trials: u64, oddity: TrialOddity) {
        match self.oddities.iter_mut().find(|(own, _)| *own == oddity) {
            Some((_, count)) => *count += trials,
            None => self.oddities.push((oddity, trials)),
        }
    }

    /// Counts a trial that `--where` leaves out.
    pub fn count_filtered(&mut self) {
        self.filtered += 1;
    }

    pub fn passes(&self, outcome: TrialOutcome) -> bool {
        match outcome {
            TrialOutcome::Score(score) => score >= self.options.threshold.unwrap_or(1.0) - TOLERANCE,
            other => other == TrialOutcome::Verdict(true),
        }
    }

    fn check_scale(&mut self, score: f64) {
        if score > 1.0 + TOLERANCE {
            self.count_oddity(TrialOddity::ScoreAboveOne);
        } else if score > 0.0 && score < 1.0 - TOLERANCE {
            self.count_oddity(TrialOddity::PartialScore);
        }
    }

    pub fn add(&mut self, trial: Trial) -> Result<()> {
        let Trial { task, label, cluster, outcome, spent, is_void, fingerprints } = trial;
        if task.is_empty() {
            return Err(Error::new("this trial has no task")
                .help("name the task of every trial; if it is not a trial, leave it out with --where"));
        }
        let if_errored = if is_void { NoVerdictRule::Skip } else { self.convention.errored };
        let counts = match outcome {
            TrialOutcome::Errored => self.errored.add(self.options.errored.unwrap_or(if_errored)),
            TrialOutcome::Unscored => self.unscored.add(self.options.unscored.unwrap_or(self.convention.unscored)),
            TrialOutcome::Verdict(_) | TrialOutcome::Score(_) => true,
        };
        if let (TrialOutcome::Score(score), None) = (outcome, self.options.threshold) {
            self.check_scale(score);
        }
        let task = self.runs.task_names.add(&abridged(task));
        if task.index() == MOST_TASKS {
            return Err(Error::new(format!("there are more than {} tasks", grouped(MOST_TASKS as u64)))
                .help("check that the task column is not an id of each run; --task names another"));
        }
        if counts {
            let errored = outcome == TrialOutcome::Errored;
            self.fingerprints.add(self.runs.runs().len(), fingerprints);
            self.runs.push(Run { task: Some(task), verdict: Some(self.passes(outcome)), errored }, spent);
            if let TrialOutcome::Score(score) = outcome {
                self.runs.score_last(score);
            }
            if !is_missing(cluster) {
                self.runs.cluster_last(&abridged(cluster));
            }
        }
        let label_bit = self.label_bit(&abridged(label));
        self.labels_seen.resize(self.runs.task_names.count(), 0);
        let repeats_label = self.labels_seen[task.index()] & label_bit != 0;
        self.labels_seen[task.index()] |= label_bit;
        if repeats_label {
            self.count_oddity(TrialOddity::RepeatedTrialNumber);
        }
        Ok(())
    }

    /// Each task must keep a name of its own.
    pub fn rename_tasks(&mut self, new_name: impl Fn(&str) -> String) {
        self.runs.rename_tasks(|_, name| new_name(name));
    }

    pub fn name_source(&mut self, measure: Measure, column: &str) {
        self.sources[measure].get_or_insert_with(|| column.into());
    }

    fn label_bit(&mut self, label: &str) -> u64 {
        match self.label_bits.get(label) {
            Some(&bit) => bit,
            None if label.is_empty() || self.label_bits.len() == 64 => 0,
            None => {
                let bit = 1 << self.label_bits.len();
                self.label_bits.insert(label.into(), bit);
                bit
            }
        }
    }

    /// The tasks that have as many trials as any.
    pub fn full_tasks(&self) -> HashSet<String> {
        let most = self.runs.trials().most();
        self.runs.tasks().iter().filter(|task| task.count.trials == most).map(|task| task.name.into()).collect()
    }

    pub fn has_errored(&self) -> bool {
        self.errored.total() > 0
    }

    /// How many trials were met, whether or not they count.
    pub fn met(&self) -> u64 {
        self.runs.runs().len() as u64 + self.errored.left_out + self.unscored.left_out + self.filtered
    }

    /// The format, and what was read from it: "a table (task `id`, result `passed`)".
    pub fn description(&self) -> String {
        match &self.details[..] {
            [] => self.convention.format.into(),
            details => format!("{} ({})", self.convention.format, details.join(", ")),
        }
    }

    /// Makes one task of `Refund` and `refund`, unless they share a trial's number, which shows them to be two.
    fn join_spellings(&mut self) {
        let names = &self.runs.task_names;
        let mut unusual: Vec<_> = names.iter().filter(|(_, name)| folded(name) != *name).collect();
        if unusual.is_empty() {
            return;
        }
        unusual.sort_unstable_by_key(|(_, name)| *name);
        let labels_of = |task: Label| self.labels_seen[task.index()];
        let mut labels_by_folded_name: HashMap<String, u64> = HashMap::new();
        let mut is_folded = vec![false; names.count()];
        let mut joined = 0;
        let mut example = None;
        for (task, name) in unusual {
            let folded_name = folded(name);
            let of_same_name =
                labels_by_folded_name.get(&folded_name).copied().or_else(|| names.find(&folded_name).map(labels_of));
            if let Some(labels) = of_same_name {
                if labels & labels_of(task) != 0 {
                    continue;
                }
                joined += 1;
                example.get_or_insert_with(|| name.to_owned());
            }
            labels_by_folded_name.insert(folded_name, of_same_name.unwrap_or(0) | labels_of(task));
            is_folded[task.index()] = true;
        }
        self.runs.rename_tasks(|task, name| if is_folded[task.index()] { folded(name) } else { name.into() });
        if let Some(example) = example {
            self.findings.push(ResultsFinding::SpellingsJoined { names: joined, example });
        }
    }

    /// Gives each task the name by which it is matched with the tasks of other files.
    pub fn close_file(&mut self, file: &str) {
        self.join_spellings();
        let benchmark = lm_eval_benchmark(file).unwrap_or(&self.benchmark);
        if !benchmark.is_empty() {
            self.runs.rename_tasks(|_, name| format!("{benchmark}\u{1f}{name}"));
        }
    }

    /// Takes in the trials of another file, as further trials of the tasks with the same names.
    pub fn absorb(&mut self, other: Self) {
        self.fingerprints.absorb(other.fingerprints, self.runs.runs().len());
        self.runs.append(&other.runs);
        self.sources = ByMeasure::from_fn(|measure| self.sources[measure].take().or(other.sources[measure].clone()));
        self.errored.absorb(&other.errored);
        self.unscored.absorb(&other.unscored);
        self.filtered += other.filtered;
        for (oddity, trials) in other.oddities {
            self.count_oddities(trials, oddity);
        }
        if other.no_result.is_none() {
            self.no_result = None;
        }
        self.agents.absorb(other.agents);
        self.sample.absorb(other.sample);
        self.task_sample.absorb(other.task_sample);
        self.named_fields.absorb(other.named_fields);
    }

    fn nothing_counts(&self) -> Error {
        match (self.runs.task_names.count(), self.filtered) {
            (0, 0) => Error::new("there are no trials in it").help("check that the evaluation ran, and was saved"),
            (0, others) => Error::new(format!("--where matches none of its {}", plural(others, "trial")))
                .help("check the column and the value"),
            _ => {
                let errored = self.errored.total();
                let unscored = self.unscored.total();
                Error::new(format!("no trial has a result: {errored} errored, {unscored} unscored"))
                    .help("score the run first, or name the result with --result or --scorer")
            }
        }
    }

    fn leave_out_copies(&mut self) -> Option<ResultsFinding> {
        let copies = self.fingerprints.copies(self.runs.runs());
        if copies.is_empty() {
            return None;
        }
        self.errored.failed -= copies.iter().filter(|row| self.runs.runs()[**row].errored).count() as u64;
        self.runs.retain(|row| !copies.contains(&row));
        Some(ResultsFinding::Copies(copies.len() as u64))
    }

    fn check_clusters(&self) -> Result<()> {
        let Some((task, clusters)) = self.runs.task_in_two_clusters() else { return Ok(()) };
        let task = shorten(&task.replace('\u{1f}', " "), 60);
        let [first, second] = clusters.map(|cluster| shorten(cluster, 60));
        Err(Error::new(format!("the task `{task}` is in two clusters, `{first}` and `{second}`"))
            .help("give --cluster a column with one value for each task; if these are two tasks, give both to --task"))
    }

    /// What the user should know about how the trials were counted.
    fn findings_on_counts(&self, trials: &Trials, empty_tasks: u64) -> Vec<ResultsFinding> {
        let mut findings: Vec<ResultsFinding> = self.agents.findings().collect();
        if trials.most() > 1 {
            findings.extend(self.sample.findings_on_variants());
        } else {
            findings.extend(self.sample.finding_on_row_ids());
        }
        findings.extend(self.errored.findings("errored"));
        findings.extend(self.unscored.findings("unscored"));
        if empty_tasks > 0 {
            findings.push(ResultsFinding::EmptyTasks(empty_tasks));
        }
        if trials.short() > 0 {
            findings.push(ResultsFinding::UnevenTrials {
                tasks: trials.short(),
                most: trials.most(),
                fewest: trials.fewest(),
            });
        }
        if trials.fewest() > LARGEST_K as u64 {
            findings.push(ResultsFinding::LargestK);
        }
        if !self.options.conditions.is_empty() {
            findings.push(ResultsFinding::LeftOutByWhere(self.filtered));
        }
        findings.extend(self.oddities.iter().map(|&(oddity, trials)| ResultsFinding::Oddity { oddity, trials }));
        findings
    }

    /// `findings` are those of the files, and come first.
    pub fn finish(
        mut self,
        name: String,
        title: String,
        format: String,
        mut findings: Vec<ResultsFinding>,
    ) -> Result<Results> {
        self.named_fields.check()?;
        if let Some(error) = self.no_result {
            return Err(error);
        }
        self.check_clusters()?;
        findings.extend(self.leave_out_copies());
        let trials = self.runs.trials();
        if trials.tasks() == 0 {
            return Err(self.nothing_counts());
        }
        let empty_tasks = self.runs.task_names.count() as u64 - trials.tasks();
        findings.extend(self.findings_on_counts(&trials, empty_tasks));
        let source =
            |measure: Measure| Some(clean(&format!("{} from `{}`", measure.word(), self.sources[measure].as_ref()?)));
        Ok(Results {
            cost_columns: Measure::ALL.into_iter().filter_map(source).collect(),
            grouping_columns: self.sample.grouping_columns().chain(self.task_sample.grouping_columns()).collect(),
            runs: self.runs,
            name,
            title,
            format,
            errored: self.errored.total(),
            unscored: self.unscored.total(),
            empty_tasks,
            findings,
            trials,
        })
    }
}
