//! τ²-bench (github.com/sierra-research/tau2-bench): `simulations` in one file, or one file each in a folder.

use std::path::{Path, PathBuf};

use super::collector::RecordCollector;
use super::counter::{Convention, TrialCounter};
use super::findings::ResultsFinding;
use super::record::Record;
use super::{FileTrials, NoVerdictRule, ReadingOptions, tau};
use crate::base::{Error, Result};
use crate::measure::input::json::JsonReader;
use crate::measure::input::open::{FileStore, LARGEST_RESULTS, Opened, has_extension};
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::runs::{Measure, Spent};

/// τ²-bench leaves out runs that its infrastructure broke. Any other run without a reward of 1 fails.
pub const CONVENTION: Convention =
    Convention { format: "τ²-bench results", errored: NoVerdictRule::Skip, unscored: NoVerdictRule::Fail };

pub const HEAD_FILE: &str = "results.json";
pub const INDEX: &str = "simulationindex";
const FOLDER: &str = "simulations";

pub fn knows(record: &Record) -> bool {
    let in_index = record.has("terminationreason") && record.has("reward");
    record.has("taskid")
        && (record.has("rewardinfo") || in_index || (record.has("terminationreason") && record.has("id")))
}

/// Whether a document is the head of a run.
pub fn is_run(around: &Record) -> bool {
    ["info.numtrials", "info.agentinfo", "info.environmentinfo"].iter().any(|key| around.has(key))
}

pub fn errored(record: &Record) -> bool {
    record.text("terminationreason").eq_ignore_ascii_case("infrastructure_error")
}

pub fn reward(record: &Record, counter: &TrialCounter) -> Result<TrialOutcome> {
    let key = if record.has("rewardinfo.reward") { "rewardinfo.reward" } else { "reward" };
    tau::reward(record.text(key), counter)
}

pub fn finish(around: &Record, counter: &mut TrialCounter) {
    let details = ["info.agentinfo.llm", "info.environmentinfo.domainname"].map(|key| around.text(key));
    counter.details.extend(details.into_iter().filter(|detail| !detail.is_empty()).map(Into::into));
    counter.agents.see("model", around.text("info.agentinfo.llm"));
    counter.benchmark = around.text("info.environmentinfo.domainname").into();
}

fn simulation_files(head: &Opened, store: &dyn FileStore) -> Result<Vec<PathBuf>> {
    let head = Path::new(&head.name);
    let folder = head.with_file_name(FOLDER);
    if !store.is_file(head) || !store.is_folder(&folder) {
        return Ok(Vec::new());
    }
    let mut paths = store.list_visible(&folder)?;
    paths.retain(|path| has_extension(path, &["json"]));
    Ok(paths)
}

/// Reads the files beside a head that holds no simulations. Where there are none, its index stands in for them.
pub fn read_folder<'a>(
    head: &Opened,
    around: &Record,
    index: RecordCollector<'a>,
    options: &'a ReadingOptions,
    store: &dyn FileStore,
) -> Result<FileTrials<'a>> {
    let mut trials = RecordCollector::new(options);
    for path in simulation_files(head, store)? {
        let file = store.open(&path, LARGEST_RESULTS)?;
        let record = file.bytes().and_then(|bytes| Record::read(&mut JsonReader::new(bytes), options));
        record.and_then(|record| trials.add(record)).map_err(|error| error.within(&file.name))?;
    }
    match (trials.is_empty(), index.is_empty()) {
        (true, true) => Err(Error::new("this τ²-bench run has no simulations")
            .help(format!("keep its `{FOLDER}` folder beside it, and give the file by its name"))),
        (true, false) => index.finish(around),
        (false, _) => {
            let mut found = trials.finish(around)?;
            if let (FileTrials::Trials(counter), FileTrials::Trials(index)) = (&mut found, index.finish(around)?)
                && index.met() > 0
                && index.met() != counter.met()
            {
                counter.findings.push(ResultsFinding::IndexDiffers { read: counter.met(), indexed: index.met() });
            }
            Ok(found)
        }
    }
}

/// Dollars and tokens are the agent's, without the simulated user's. Seconds are those of the whole conversation.
pub fn spent(record: &Record) -> Spent {
    Spent::from_fn(|measure| match measure {
        Measure::Dollars => record.amount(&["agentcost"]),
        Measure::Tokens | Measure::CachedTokens | Measure::CacheWriteTokens => None,
        Measure::InputTokens => record.transcript.input_tokens(),
        Measure::OutputTokens => record.transcript.output_tokens(),
        Measure::Seconds => record.amount(&["duration"]),
        Measure::Turns => record.transcript.turns(),
    })
}
