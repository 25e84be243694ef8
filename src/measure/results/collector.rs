//! Takes JSON records one by one, tells which tool wrote them, and counts each as a trial.

use std::borrow::Cow;

use super::columns::{self, joined};
use super::copies::Fingerprint;
use super::counter::{Convention, Trial, TrialCounter, abridged};
use super::findings::ResultsFinding;
use super::generic::{self, RecordColumns};
use super::lists::{self, RecordList};
use super::record::{LIST, OBJECT, Record};
use super::{FileTrials, ReadingOptions, harbor, inspect, promptfoo, spent, swebench, tau, tau2};
use crate::base::text::listed;
use crate::base::{Error, Result};
use crate::measure::input::json::JsonReader;
use crate::measure::input::open::Opened;
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::input::table::ColumnName;
use crate::measure::runs::Spent;

/// This many records may come before the first that shows the format.
const MOST_HELD: usize = 1000;

/// A tool whose records are known.
enum EvalTool {
    Tau,
    Tau2,
    Harbor,
    TerminalBench,
    SweBench,
    Inspect(inspect::Scorers),
    Promptfoo(promptfoo::Prompts),
}

impl EvalTool {
    fn that_wrote(record: &Record) -> Option<Self> {
        if promptfoo::knows(record) {
            Some(Self::Promptfoo(Default::default()))
        } else if tau2::knows(record) {
            Some(Self::Tau2)
        } else if tau::knows(record) {
            Some(Self::Tau)
        } else if harbor::knows(record) {
            Some(Self::Harbor)
        } else if harbor::knows_earlier(record) {
            Some(Self::TerminalBench)
        } else if inspect::knows(record) {
            Some(Self::Inspect(Default::default()))
        } else {
            None
        }
    }

    fn convention(&self) -> Convention {
        match self {
            Self::Tau => tau::CONVENTION,
            Self::Tau2 => tau2::CONVENTION,
            Self::Harbor => harbor::CONVENTION,
            Self::TerminalBench => harbor::EARLIER_CONVENTION,
            Self::SweBench => swebench::CONVENTION,
            Self::Inspect(_) => inspect::CONVENTION,
            Self::Promptfoo(_) => promptfoo::CONVENTION,
        }
    }

    fn task<'r>(&self, record: &'r Record) -> Cow<'r, str> {
        match self {
            Self::Tau | Self::Tau2 | Self::TerminalBench => record.identity("taskid"),
            Self::Harbor => harbor::task(record).into(),
            Self::SweBench => record.identity("instanceid"),
            Self::Inspect(_) => record.identity("id"),
            Self::Promptfoo(_) => promptfoo::test(record).into(),
        }
    }

    /// The key of the field that tells a task's trials apart.
    fn trial_key(&self) -> Option<&'static str> {
        match self {
            Self::Tau | Self::Tau2 => Some("trial"),
            Self::Harbor | Self::TerminalBench => Some("trialname"),
            Self::Inspect(_) => Some("epoch"),
            Self::SweBench | Self::Promptfoo(_) => None,
        }
    }

    /// What a trial keeps when it is copied to another log, or replayed.
    fn fingerprints(&self, record: &Record) -> Vec<Fingerprint> {
        const SHORTEST_UUID: usize = 32;
        let id_key = match self {
            Self::Inspect(_) => Some("uuid").filter(|key| !record.text(key).is_empty()),
            // A shorter id may only number the trials of one file.
            _ => Some("id").filter(|key| record.text(key).len() >= SHORTEST_UUID),
        };
        let of_id =
            |key| Fingerprint { digest: record.digest(&[key, self.trial_key().unwrap_or(key)]), is_original: false };
        let answer = matches!(self, Self::Promptfoo(_)).then(|| promptfoo::answer(record));
        id_key.map(of_id).into_iter().chain(answer).collect()
    }

    /// The objects in which the author of the tasks describes them.
    fn task_metadata(&self) -> &'static [&'static str] {
        match self {
            Self::Inspect(_) => &["metadata"],
            Self::Promptfoo(_) => &["testcase.metadata", promptfoo::VARIABLES],
            _ => &[],
        }
    }

    fn outcome(&mut self, record: &Record, counter: &mut TrialCounter) -> Result<TrialOutcome> {
        match self {
            Self::Tau => tau::reward(record.text("reward"), counter),
            Self::Tau2 => tau2::reward(record, counter),
            Self::Harbor => harbor::outcome(record),
            Self::TerminalBench => TrialOutcome::parse(record.text("isresolved")),
            Self::SweBench => TrialOutcome::parse(record.text("result")),
            Self::Inspect(scorers) => scorers.outcome(record, counter),
            Self::Promptfoo(_) => promptfoo::outcome(record, counter),
        }
    }

    /// Whether the tool would call this trial an error, rather than go by its result.
    fn errored(&self, record: &Record, outcome: TrialOutcome, counter: &TrialCounter) -> bool {
        match self {
            Self::Tau => tau::errored(record) && !counter.passes(outcome),
            Self::Tau2 => tau2::errored(record),
            Self::Harbor => harbor::errored(record) && !counter.passes(outcome),
            Self::TerminalBench | Self::SweBench => false,
            Self::Inspect(_) => inspect::errored(record) && outcome == TrialOutcome::Unscored,
            Self::Promptfoo(_) => promptfoo::errored(record) && !counter.passes(outcome),
        }
    }

    fn spent(&self, record: &Record) -> Spent {
        match self {
            Self::Tau => tau::spent(record),
            Self::Tau2 => tau2::spent(record),
            Self::Harbor | Self::TerminalBench => harbor::spent(record),
            Self::SweBench => swebench::spent(record),
            Self::Inspect(scorers) => inspect::spent(record, &scorers.heading),
            Self::Promptfoo(_) => promptfoo::spent(record),
        }
    }

    /// Counts a record. Each of `--task`, `--trial` and `--result` replaces one field, and leaves the others.
    fn add(&mut self, record: &Record, counter: &mut TrialCounter) -> Result<()> {
        let options = counter.options;
        if let Self::Harbor = self {
            if harbor::is_job(record) {
                return Ok(());
            }
            harbor::record_agent(record, counter);
        }
        let named = |typed: &str, flag: &str| match record.key_of(typed) {
            Some(key) => Ok(record.identity(key)),
            None => Err(columns::not_among(&record.names(), typed, flag)),
        };
        let mut task = match &options.task[..] {
            [] => self.task(record),
            names => joined(names.iter().map(|typed| named(typed, "--task")).collect::<Result<Vec<_>>>()?.into_iter()),
        };
        let metadata = self.task_metadata().iter().flat_map(|object| record.inside(object));
        let plain = metadata.filter(|(_, value)| !value.starts_with(OBJECT) && !value.starts_with(LIST));
        counter.task_sample.see(&task, plain.map(|(name, value)| (name, value)));
        if let Self::Promptfoo(prompts) = self {
            task = prompts.task_under_prompt(record, &task).into();
        }
        let trial = match &options.trial {
            Some(typed) => named(typed, "--trial")?,
            None => self.trial_key().map(|key| record.identity(key)).unwrap_or_default(),
        };
        let outcome = match &options.result {
            Some(typed) => {
                let text = record.key_of(typed).map_or("", |key| record.text(key));
                match self {
                    Self::Inspect(_) => inspect::score(text, typed, counter)?,
                    _ => TrialOutcome::parse(text).map_err(|error| error.about(typed))?,
                }
            }
            None => self.outcome(record, counter)?,
        };
        let is_void = matches!(self, Self::Harbor) && harbor::is_void(record);
        let errored = is_void || self.errored(record, outcome, counter);
        let spent = spent::with_named_fields(&self.spent(record), record, counter)?;
        let outcome = if errored { TrialOutcome::Errored } else { outcome };
        counter.add(Trial {
            task: &task,
            label: &trial,
            cluster: &record.cluster(options),
            outcome,
            spent,
            is_void,
            fingerprints: &self.fingerprints(record),
        })
    }
}

enum RecordFormat {
    Tool(EvalTool),
    Generic(Box<RecordColumns>),
}

/// The tool that wrote a record. With both `--task` and `--result`, the user has described the records in full.
fn tool_of(record: &Record, options: &ReadingOptions) -> Option<EvalTool> {
    let is_described = !options.task.is_empty() && options.result.is_some();
    if is_described { None } else { EvalTool::that_wrote(record) }
}

/// Whether a known tool wrote this record as a trial.
pub fn is_trial_of_a_tool(record: &Record) -> bool {
    EvalTool::that_wrote(record).is_some()
}

/// Whether a record is a known tool's, or has a task and a result.
pub fn is_trial(record: &Record, options: &ReadingOptions) -> bool {
    tool_of(record, options).is_some() || columns::is_header(&record.names(), options)
}

/// Takes records of one format, which the first trial among them tells.
pub struct RecordCollector<'a> {
    counter: TrialCounter<'a>,
    format: Option<RecordFormat>,
    /// The records that came before the format was known, such as a log's heading or trials that errored.
    held: Vec<Record>,
    is_empty: bool,
    /// Whether a known tool wrote the trials, even if the user has described them in full.
    is_of_a_tool: bool,
    pub heading: inspect::Heading,
}

impl<'a> RecordCollector<'a> {
    pub fn new(options: &'a ReadingOptions) -> Self {
        let counter = TrialCounter::new(generic::RECORDS, options);
        Self {
            counter,
            format: None,
            held: Vec::new(),
            is_empty: true,
            is_of_a_tool: false,
            heading: inspect::Heading::default(),
        }
    }

    /// For the records that `swebench::IdLists` makes.
    pub fn of_swebench(options: &'a ReadingOptions) -> Self {
        let counter = TrialCounter::new(swebench::CONVENTION, options);
        Self { counter, format: Some(RecordFormat::Tool(EvalTool::SweBench)), ..Self::new(options) }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Whether there was a trial among the records, or may have been among those that `--where` left out.
    pub fn has_trials(&self) -> bool {
        self.format.is_some() || self.counter.met() > 0
    }

    pub fn add(&mut self, record: Record) -> Result<()> {
        self.is_empty = false;
        let line = record.line;
        self.add_if_selected(record).map_err(|error| error.on_line(line))
    }

    /// Reads a list of records.
    pub fn add_list(&mut self, reader: &mut JsonReader) -> Result<()> {
        reader.items(|reader| self.add(Record::read(reader, self.counter.options)?))
    }

    /// After the list at `read`: takes the trials that crashed from the file's other lists, and names those that it
    /// leaves out. A known tool's other lists hold no trials.
    pub fn add_other_lists(&mut self, file: &Opened, read: &str) -> Result<()> {
        if self.is_of_a_tool || self.format.is_none() {
            return Ok(());
        }
        let mut left_out = Vec::new();
        for list in lists::of_records(file, self.counter.options)?.into_iter().filter(|list| list.path != read) {
            if !list.holds_failures || !self.add_failures(file, &list)? {
                left_out.push(list.path);
            }
        }
        self.counter.findings.extend((!left_out.is_empty()).then_some(ResultsFinding::ListsLeftOut(left_out)));
        Ok(())
    }

    /// Returns whether all were taken. One whose task lacks no trial only says more of a trial that was counted.
    fn add_failures(&mut self, file: &Opened, list: &RecordList) -> Result<bool> {
        let full_tasks = self.counter.full_tasks();
        let mut are_all_taken = true;
        lists::each_record(file, &list.path, self.counter.options, |mut record| {
            let Some(RecordFormat::Generic(columns)) = &self.format else { return Ok(()) };
            let task = columns.task(&record);
            if task.is_empty() || full_tasks.contains(&*abridged(&task)) {
                are_all_taken = false;
                return Ok(());
            }
            if !list.holds_trials {
                record.fields.push((ColumnName::new("error"), "true".into()));
            }
            self.add(record)
        })?;
        Ok(are_all_taken)
    }

    fn add_if_selected(&mut self, record: Record) -> Result<()> {
        let options = self.counter.options;
        self.counter.named_fields.see(&record);
        for condition in &options.conditions {
            let cell = record.key_of(&condition.column).map_or("", |key| record.text(key));
            if !condition.holds(cell)? {
                self.counter.count_filtered();
                return Ok(());
            }
        }
        if self.format.is_none() {
            if !is_trial(&record, options) && self.held.len() < MOST_HELD {
                self.held.push(record);
                return Ok(());
            }
            self.format = Some(self.format_of(&record)?);
            self.count_held()?;
        }
        self.count(&record)
    }

    fn format_of(&mut self, record: &Record) -> Result<RecordFormat> {
        let options = self.counter.options;
        self.is_of_a_tool = is_trial_of_a_tool(record);
        let Some(mut tool) = tool_of(record, options) else {
            return RecordColumns::of(record, options).map(|columns| RecordFormat::Generic(Box::new(columns)));
        };
        if let EvalTool::Inspect(scorers) = &mut tool {
            *scorers = inspect::Scorers::new(self.heading.clone(), options.scorer.clone());
        }
        self.counter.convention = tool.convention();
        if !options.task.is_empty() {
            self.counter.details.push(format!("task {}", listed(options.task.iter().map(String::as_str))));
        }
        self.counter.details.extend(options.result.iter().map(|typed| format!("result `{typed}`")));
        Ok(RecordFormat::Tool(tool))
    }

    fn count_held(&mut self) -> Result<()> {
        for record in std::mem::take(&mut self.held) {
            self.count(&record).map_err(|error| error.on_line(record.line))?;
        }
        Ok(())
    }

    fn count(&mut self, record: &Record) -> Result<()> {
        match &mut self.format {
            Some(RecordFormat::Tool(tool)) => tool.add(record, &mut self.counter),
            Some(RecordFormat::Generic(columns)) => columns.add(record, &mut self.counter),
            None => Ok(()),
        }
    }

    /// `around` is what the document holds besides its trials.
    pub fn finish(mut self, around: &Record) -> Result<FileTrials<'a>> {
        let options = self.counter.options;
        if self.is_empty && inspect::is_log(around) {
            return Err(inspect::no_samples());
        }
        // Records are still held if none had both a task and a result.
        let with_task = self.held.iter().find(|record| columns::task_columns(&record.names(), options).is_ok());
        if let Some(record) = with_task.or(self.held.first()) {
            match RecordColumns::of(record, options) {
                Ok(columns) => self.format = Some(RecordFormat::Generic(Box::new(columns))),
                Err(error) => return Ok(FileTrials::NoTrials(error.on_line(record.line))),
            }
            if let Err(error) = self.count_held() {
                return Ok(FileTrials::NoTrials(error));
            }
        }
        let is_inspect = matches!(self.format, Some(RecordFormat::Tool(EvalTool::Inspect(_))));
        if options.scorer.is_some() && self.format.is_some() && !is_inspect {
            return Err(Error::new("--scorer is for Inspect logs").help("name the field to read with --result"));
        }
        match self.format {
            Some(RecordFormat::Tool(EvalTool::Tau2)) => tau2::finish(around, &mut self.counter),
            Some(RecordFormat::Tool(EvalTool::Inspect(scorers))) => scorers.finish(around, &mut self.counter)?,
            Some(RecordFormat::Tool(EvalTool::Promptfoo(prompts))) => prompts.finish(&mut self.counter),
            Some(RecordFormat::Generic(columns)) => {
                match columns.finish(&mut self.counter) {
                    Ok(()) => {}
                    // A file of one trial has no result if that trial errored. Other files may have theirs.
                    Err(error) if self.counter.has_errored() => self.counter.no_result = Some(error),
                    Err(error) => return Ok(FileTrials::NoTrials(error)),
                }
            }
            Some(RecordFormat::Tool(_)) | None => {}
        }
        Ok(FileTrials::Trials(Box::new(self.counter)))
    }
}
