//! τ-bench (github.com/sierra-research/tau-bench): a list of records with `task_id`, `trial` and `reward`.

use super::NoVerdictRule;
use super::counter::{Convention, TOLERANCE, TrialCounter};
use super::record::Record;
use crate::base::Result;
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::runs::{Measure, Spent};

/// τ-bench stores an exception as a reward of 0, so it is a failure.
pub const CONVENTION: Convention =
    Convention { format: "τ-bench results", errored: NoVerdictRule::Fail, unscored: NoVerdictRule::Skip };

pub fn knows(record: &Record) -> bool {
    record.has("taskid") && record.has("reward") && (record.has("traj") || record.has("info"))
}

/// Unless the user sets a threshold, only a reward of 1 passes, and not a higher one.
pub fn reward(text: &str, counter: &TrialCounter) -> Result<TrialOutcome> {
    Ok(match TrialOutcome::parse(text).map_err(|error| error.about("reward").help("a reward is a number"))? {
        TrialOutcome::Score(reward) if reward > 1.0 + TOLERANCE && counter.options.threshold.is_none() => {
            TrialOutcome::Verdict(false)
        }
        other => other,
    })
}

/// An exception's text may be empty, so the key of its traceback tells too.
pub fn errored(record: &Record) -> bool {
    !record.text("info.error").is_empty() || record.has("info.traceback")
}

/// Only turns are known: `info.user_cost` is what the simulated user cost, and not the agent.
pub fn spent(record: &Record) -> Spent {
    Spent::from_fn(|measure| record.transcript.turns().filter(|_| measure == Measure::Turns))
}
