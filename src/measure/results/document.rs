//! JSON and JSON Lines: finds where the trials are, and hands each record to a collector.

use super::collector::{RecordCollector, is_trial_of_a_tool};
use super::record::{Enclosing, LIST, Record};
use super::swebench::{self, IdLists, InstanceState};
use super::{FileTrials, ReadingOptions, columns, harbor, inspect, lists, tau2};
use crate::base::text::listed;
use crate::base::{Error, Result};
use crate::measure::input::json::JsonReader;
use crate::measure::input::open::{FileStore, Opened};
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::input::table::name_key;

/// The usual names of the list of trials. A list with such a name is read in the first pass over the file.
const LISTS: [&str; 10] =
    ["samples", "simulations", "results", "outputs", "trials", "runs", "records", "rows", "data", "items"];

/// A top-level object while it is read. It may yet turn out to be the first of many lines.
struct JsonDocument<'a> {
    options: &'a ReadingOptions,
    /// Everything but the lists below.
    around: Record,
    trials: RecordCollector<'a>,
    /// τ²-bench's summary of trials that are kept in other files.
    index: RecordCollector<'a>,
    id_lists: IdLists,
    /// What was wrong with the trials, which matters only if they are trials.
    fault: Option<Error>,
    /// The path of the list that `trials` are from.
    list: Option<String>,
    /// How many lists were met that `around` does not show.
    lists_met: usize,
    /// Inspect's heading, where an earlier pass found a part of it only after the samples.
    heading: Option<inspect::Heading>,
}

impl<'a> JsonDocument<'a> {
    fn read(reader: &mut JsonReader, options: &'a ReadingOptions, heading: Option<inspect::Heading>) -> Result<Self> {
        let mut document = Self {
            options,
            around: Record::default(),
            trials: RecordCollector::new(options),
            index: RecordCollector::new(options),
            id_lists: IdLists::default(),
            fault: None,
            list: None,
            lists_met: 0,
            heading,
        };
        reader.members(|reader, name| document.member(reader, Enclosing::default(), name))?;
        Ok(document)
    }

    fn member(&mut self, reader: &mut JsonReader, within: Enclosing, written: String) -> Result<()> {
        let key = name_key(&written);
        match (reader.peek()?, InstanceState::of_list(&key)) {
            (Some(b'{'), _) if key == "results" && within.name.is_none() => {
                let name = within.name_of(written);
                let inside = Enclosing { name: Some(&name), names_task: false };
                reader.members(|reader, inner| self.member(reader, inside, inner))
            }
            (Some(b'['), Some(state)) => {
                self.lists_met += 1;
                self.id_lists.read_list(reader, &key, state)
            }
            (Some(b'['), _) if key == tau2::INDEX => self.index.add_list(reader),
            (Some(b'['), _) if LISTS.contains(&key.as_str()) && !self.trials.has_trials() => {
                self.list = Some(within.name_of(written).written);
                self.read_trials(reader)
            }
            _ => self.around.member(reader, within, written, self.options),
        }
    }

    fn read_trials(&mut self, reader: &mut JsonReader) -> Result<()> {
        self.lists_met += 1;
        self.fault = None;
        self.trials = RecordCollector::new(self.options);
        self.trials.heading = self.heading.clone().unwrap_or_else(|| inspect::Heading::of(&self.around));
        reader.items(|reader| {
            if self.fault.is_some() {
                reader.skip()
            } else if reader.peek()? == Some(b'{') {
                self.fault = self.trials.add(Record::read(reader, self.options)?).err();
                Ok(())
            } else {
                let error = Error::new("this trial is not an object").help("write {\"task\": …, \"passed\": …}");
                self.fault = Some(error.on_line(reader.line));
                reader.skip()
            }
        })
    }

    /// Whether the object is itself one trial, whatever lists it holds.
    fn is_plainly_a_trial(&self) -> bool {
        if is_trial_of_a_tool(&self.around) {
            return true;
        }
        let names = self.around.names();
        // A run's summary has a mean or a count where a trial has a verdict.
        let has_verdict = columns::result_column(&names, self.options).is_ok_and(|(result, _)| {
            let outcome = TrialOutcome::parse(self.around.text(&result.key));
            matches!(outcome, Ok(TrialOutcome::Verdict(_) | TrialOutcome::Score(0.0 | 1.0)))
        });
        has_verdict && !self.trials.has_trials() && columns::is_plain_header(&names, self.options)
    }

    fn is_whole_log(&self) -> bool {
        let holds_trials = self.trials.has_trials() || self.id_lists.is_report();
        holds_trials && !columns::is_header(&self.around.names(), self.options)
    }

    fn finish_list(mut self, file: &Opened) -> Result<FileTrials<'a>> {
        match self.fault {
            Some(fault) if self.trials.has_trials() => Err(fault),
            Some(fault) => Ok(FileTrials::NoTrials(fault)),
            None => {
                let has_other_lists =
                    self.lists_met > 1 || self.around.fields.iter().any(|(_, value)| value.starts_with(LIST));
                if let Some(read) = self.list.filter(|_| has_other_lists) {
                    self.trials.add_other_lists(file, &read)?;
                }
                self.trials.finish(&self.around)
            }
        }
    }

    fn finish(self, file: &Opened, store: &dyn FileStore) -> Result<FileTrials<'a>> {
        let options = self.options;
        if self.is_plainly_a_trial() {
            return read_lines(file, options);
        }
        if self.trials.has_trials() || inspect::is_log(&self.around) {
            let heading = inspect::Heading::of(&self.around);
            if heading == self.trials.heading {
                return self.finish_list(file);
            }
            return Self::read(&mut JsonReader::new(file.bytes()?), options, Some(heading))?.finish_list(file);
        }
        if tau2::is_run(&self.around) || !self.index.is_empty() {
            return tau2::read_folder(file, &self.around, self.index, options, store);
        }
        if self.id_lists.is_report() {
            let mut trials = RecordCollector::of_swebench(options);
            self.id_lists.into_records()?.try_for_each(|record| trials.add(record))?;
            return trials.finish(&self.around);
        }
        if swebench::is_details(&self.around) {
            let mut trials = RecordCollector::of_swebench(options);
            JsonReader::new(file.bytes()?)
                .members(|reader, id| trials.add(swebench::detailed_record(id, Record::read(reader, options)?)))?;
            return trials.finish(&Record::default());
        }
        self.finish_without_usual_list(file)
    }

    fn finish_without_usual_list(self, file: &Opened) -> Result<FileTrials<'a>> {
        let options = self.options;
        let names = self.around.names();
        let error = match &lists::candidates(file, options)?[..] {
            [only] if only.holds_trials => return read_list_at(file, &only.path, &self.around, options),
            several @ [first, ..] if first.holds_trials => {
                let paths = listed(several.iter().map(|list| list.path.as_str()));
                return Err(Error::new(format!("this JSON has several lists of trials: {paths}"))
                    .help("call the one to read `results`, or put each in a file of its own"));
            }
            _ if self.list.is_some() => return self.finish_list(file),
            _ if columns::is_header(&names, options) => return read_lines(file, options),
            _ if harbor::is_job(&self.around) => harbor::job_without_trials(),
            [only] => return read_list_at(file, &only.path, &self.around, options),
            _ if columns::task_columns(&names, options).is_ok() => return read_lines(file, options),
            _ => {
                let keys =
                    listed(names.iter().filter(|name| !name.key.contains('.')).map(|name| name.written.as_str()));
                Error::new(format!("there is no list of trials in this JSON; its keys: {keys}")).help(
                    "give a list of records with a task and a result, or the output of a tool that `agentboard fit \
                     --help` names; a scenario is written in TOML",
                )
            }
        };
        Ok(FileTrials::NoTrials(error))
    }
}

fn read_list_at<'a>(file: &Opened, path: &str, around: &Record, options: &'a ReadingOptions) -> Result<FileTrials<'a>> {
    let mut trials = RecordCollector::new(options);
    lists::each_list(file, |reader, own| if own == path { trials.add_list(reader) } else { reader.skip() })?;
    trials.add_other_lists(file, path)?;
    let mut found = trials.finish(around)?;
    if let FileTrials::Trials(counter) = &mut found {
        counter.details.insert(0, format!("list `{path}`"));
    }
    Ok(found)
}

/// Reads records, or lists of them, one after another.
fn read_lines<'a>(file: &Opened, options: &'a ReadingOptions) -> Result<FileTrials<'a>> {
    let mut reader = JsonReader::new(file.bytes()?);
    let mut trials = RecordCollector::new(options);
    while let Some(next) = reader.peek()? {
        if next == b'[' {
            trials.add_list(&mut reader)?;
        } else {
            trials.add(Record::read(&mut reader, options)?)?;
        }
    }
    trials.finish(&Record::default())
}

pub fn read<'a>(file: &Opened, options: &'a ReadingOptions, store: &dyn FileStore) -> Result<FileTrials<'a>> {
    let mut reader = JsonReader::new(file.bytes()?);
    if reader.peek()? != Some(b'{') {
        return read_lines(file, options);
    }
    let document = JsonDocument::read(&mut reader, options, None)?;
    match reader.peek()? {
        None => document.finish(file, store),
        Some(b'{') if document.is_whole_log() => Err(Error::new("a second log starts here")
            .help("give each log as a file of its own: agentboard fit FILE FILE")
            .on_line(reader.line)),
        Some(b'{') => read_lines(file, options),
        Some(_) => Err(Error::new("not valid JSON: there is more after its end")
            .help("remove what follows; in JSON Lines, put no comma between the records")
            .on_line(reader.line)),
    }
}
