//! Harbor (github.com/laude-institute/harbor), which runs Terminal-Bench: a `result.json` in a folder for each trial.
//!
//! Terminal-Bench's earlier harness wrote one `results.json` for a whole run, with `is_resolved` in each record.

use super::NoVerdictRule;
use super::counter::{Convention, TrialCounter};
use super::record::Record;
use crate::base::{Error, Result};
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::input::time::seconds_between;
use crate::measure::runs::{Measure, Spent};

/// Harbor's mean counts a trial without a reward as 0.
pub const CONVENTION: Convention =
    Convention { format: "Harbor results", errored: NoVerdictRule::Fail, unscored: NoVerdictRule::Fail };
pub const EARLIER_CONVENTION: Convention = Convention { format: "Terminal-Bench results", ..CONVENTION };

/// Both a trial's folder and a job's folder hold a file of this name.
pub const RESULT_FILE: &str = "result.json";
pub const CONFIG_FILE: &str = "config.json";
/// The list in which a task of several steps keeps the result of each.
pub const STEPS: &str = "stepresults";
const REWARDS: &str = "verifierresult.rewards";
const AGENT_FIELDS: [&str; 2] = ["agent_info.name", "agent_info.model_info.name"];

pub fn knows(record: &Record) -> bool {
    record.has("taskname") && (record.has("verifierresult") || (record.has("trialname") && record.has("agentinfo")))
}

pub fn knows_earlier(record: &Record) -> bool {
    record.has("taskid") && record.has("trialname") && record.has("isresolved")
}

/// Whether a document is the summary of a whole job.
pub fn is_job(around: &Record) -> bool {
    around.has("ntotaltrials") && around.has("stats")
}

pub fn job_without_trials() -> Error {
    Error::new("this is the summary of a Harbor job, without its trials").help("give the job's folder")
}

/// Two data sets may each have a task of one name.
pub fn task(record: &Record) -> String {
    match (record.text("source"), record.text("taskname")) {
        ("", name) | (_, name @ "") => name.into(),
        (source, name) => format!("{source}/{name}"),
    }
}

pub fn errored(record: &Record) -> bool {
    !record.text("exceptioninfo").is_empty() || record.steps.iter().any(errored)
}

/// Whether the reward says nothing of the agent, as after a rate limit or a sandbox that did not start.
pub fn is_void(record: &Record) -> bool {
    record.text("rewardvalid") == "false"
}

pub fn record_agent(record: &Record, counter: &mut TrialCounter) {
    for field in AGENT_FIELDS {
        if let Some(key) = record.key_of(field) {
            counter.agents.see(field, record.text(key));
        }
    }
}

/// The reward that is called `reward`, or else the only one.
pub fn outcome(record: &Record) -> Result<TrialOutcome> {
    let rewards: Vec<_> = record.inside(REWARDS).collect();
    let main = rewards.iter().find(|(name, _)| name.key.ends_with(".reward"));
    match (main, &rewards[..]) {
        (Some((name, value)), _) | (None, [(name, value)]) => {
            TrialOutcome::parse(value).map_err(|error| error.about(&name.written))
        }
        (None, []) => Ok(TrialOutcome::Unscored),
        (None, [(first, _), ..]) => Err(Error::new("this trial has several rewards, and none is called `reward`")
            .help(format!("name the one to read, as in `agentboard fit --result {}`", first.written))),
    }
}

/// What the agent spent, without setting up and verifying. Where the trial does not say, its steps are added up.
pub fn spent(record: &Record) -> Spent {
    let own = stated(record);
    let steps: Vec<Spent> = record.steps.iter().map(stated).collect();
    Spent::from_fn(|measure| {
        own[measure].or(steps.iter().filter_map(|step| step[measure]).reduce(|sum, own| sum + own))
    })
}

/// What a trial or a step states. The second name of each is Terminal-Bench's.
fn stated(record: &Record) -> Spent {
    let between = |start, end| seconds_between(record.text(start), record.text(end));
    // An agent that reports no tokens gets a 0 from Terminal-Bench.
    let input = record.amount(&["agentresult.ninputtokens", "totalinputtokens"]).filter(|tokens| *tokens > 0.0);
    Spent::from_fn(|measure| match measure {
        Measure::Dollars => record.amount(&["agentresult.costusd"]),
        Measure::Tokens | Measure::CacheWriteTokens => None,
        Measure::CachedTokens => input.and(record.amount(&["agentresult.ncachetokens"])),
        Measure::InputTokens => input,
        Measure::OutputTokens => input.and(record.amount(&["agentresult.noutputtokens", "totaloutputtokens"])),
        Measure::Seconds => between("agentexecution.startedat", "agentexecution.finishedat")
            .or_else(|| between("agentstartedat", "agentendedat")),
        Measure::Turns => record.amount(&["agentresult.metadata.nepisodes"]),
    })
}
