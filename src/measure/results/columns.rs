//! Which columns of a table, or fields of a record, hold the task, the trial and the result.

use std::borrow::Cow;

use super::ReadingOptions;
use super::findings::ResultsFinding;
use crate::base::text::{did_you_mean, listed};
use crate::base::{Error, Result};
use crate::measure::input::table::{ColumnName, name_key};

// The usual names of each column, as `name_key` gives them, the likeliest first.
const TASKS: &[&str] = &[
    "taskid",
    "task",
    "taskname",
    "instanceid",
    "instance",
    "problemid",
    "problem",
    "sampleid",
    "questionid",
    "caseid",
    "testid",
    "testcaseid",
    "testcase",
    "testname",
    "exampleid",
    "scenarioid",
    "itemid",
    "promptid",
    "docid",
    "case",
    "test",
    "scenario",
    "example",
    "id",
    "question",
    "sample",
    "item",
    "name",
    "prompt",
    "input",
];
const TRIALS: &[&str] = &[
    "trial",
    "trialid",
    "trialindex",
    "trialnumber",
    "trialno",
    "epoch",
    "attempt",
    "repeat",
    "repetition",
    "rep",
    "run",
    "runid",
    "runindex",
    "iteration",
    "seed",
];
const VERDICTS: &[&str] = &[
    "passed",
    "pass",
    "ispassed",
    "ispass",
    "success",
    "successful",
    "succeeded",
    "issuccess",
    "correct",
    "iscorrect",
    "resolved",
    "solved",
    "passfail",
    "ok",
    "isresolved",
];
const SCORES: &[&str] = &["reward", "score", "exactmatch"];
/// These may hold either, or something else, such as the agent's answer.
const VAGUE: &[&str] = &["result", "outcome", "verdict", "grade", "status", "value"];
pub const ERRORS: &[&str] = &["error", "errored", "exception", "errormessage", "exceptioninfo"];
/// Columns that tell whose trials they are.
const AGENTS: &[&str] = &["model", "modelname", "agent", "provider", "llm"];
/// Names of a task that a whole run may have too.
const VAGUE_TASKS: &[&str] = &["id", "name"];
/// A column whose name has one of these in it tells repeats apart, and not variants.
const SIGNS_OF_REPEATS: &[&str] =
    &["trial", "epoch", "attempt", "repeat", "repetition", "seed", "rollout", "timestamp"];

pub const STATUS: &str = "status";
/// Columns that only a log of calls to a model has.
const OF_CALLS: &[&str] = &["calltype", "responsecost", "apibase", "litellmcallid", "customllmprovider"];
/// A log of calls has a column of each of these kinds, and no column of tasks.
const USUAL_IN_CALLS: [&[&str]; 2] = [
    &["model", "modelname", "modelid", "requestmodel", "responsemodel"],
    &[
        "requestid",
        "responseid",
        "callid",
        "generationid",
        "spanid",
        "traceid",
        "sessionid",
        "endpoint",
        "finishreason",
    ],
];

/// The columns that have one of these names, in the order of the names.
pub fn usual<'a>(columns: &'a [ColumnName], lists: &[&[&str]]) -> Vec<&'a ColumnName> {
    let keys = lists.iter().copied().flatten();
    keys.filter_map(|key| columns.iter().find(|name| name.key == *key)).collect()
}

fn result_columns<'a>(columns: &'a [ColumnName], options: &ReadingOptions) -> Vec<&'a ColumnName> {
    let lists = if options.threshold.is_some() { [SCORES, VERDICTS, VAGUE] } else { [VERDICTS, SCORES, VAGUE] };
    usual(columns, &lists)
}

/// The column that the user means: the one that is written so, or else one that differs only in case or punctuation.
pub fn find<'a>(
    columns: impl IntoIterator<Item = &'a ColumnName, IntoIter: Clone>,
    typed: &str,
) -> Option<&'a ColumnName> {
    let mut columns = columns.into_iter();
    columns.clone().find(|name| name.written == typed).or_else(|| {
        let key = name_key(typed);
        columns.find(|name| !key.is_empty() && name.key.bytes().filter(|&byte| byte != b'.').eq(key.bytes()))
    })
}

/// Whether the last part of this name is a usual one for a task, as in `metadata.task_id`.
pub fn is_usual_task(name: &ColumnName) -> bool {
    name.key.rsplit('.').next().is_some_and(|last| TASKS.contains(&last))
}

/// Whether a field may be read as the task.
pub fn may_name_task(name: &ColumnName, options: &ReadingOptions) -> bool {
    TASKS.contains(&name.key.as_str()) || options.task.iter().any(|typed| find([name], typed).is_some())
}

/// Whether a column could tell variants apart: it is not known to number repeats, or to hold an outcome.
pub fn may_be_variant(name: &ColumnName) -> bool {
    let is_known = [TRIALS, VERDICTS, SCORES, VAGUE, ERRORS].iter().any(|list| list.contains(&name.key.as_str()));
    !is_known && !SIGNS_OF_REPEATS.iter().any(|sign| name.key.contains(sign))
}

pub fn agent_column<'a>(columns: &'a [ColumnName], task: &[ColumnName]) -> Option<&'a ColumnName> {
    usual(columns, &[AGENTS]).into_iter().find(|name| !task.contains(name))
}

/// Whether these are the columns of a gateway's log, where `status` says only that a call was answered.
fn is_call_log(columns: &[ColumnName], options: &ReadingOptions) -> bool {
    let has = |keys: &[&str]| !usual(columns, &[keys]).is_empty();
    let is_plain_task = |name: &&ColumnName| {
        !VAGUE_TASKS.contains(&name.key.as_str()) && !["prompt", "input"].contains(&name.key.as_str())
    };
    let has_task = !options.task.is_empty() || usual(columns, &[TASKS]).iter().any(is_plain_task);
    let has_verdict =
        options.result.is_some() || result_columns(columns, options).iter().any(|name| name.key != STATUS);
    let shows_calls = has(OF_CALLS) || (!has_task && USUAL_IN_CALLS.into_iter().all(has));
    shows_calls && !has_verdict && (has(&[STATUS]) || !has_task)
}

pub fn call_log() -> Error {
    Error::new("this is a log of calls to a model, and a call's status does not say whether its answer was right")
        .help("`agentboard import` reads such a log; if a column does hold verdicts, name it with `agentboard fit --result COLUMN`")
}

/// Whether these names hold a task and a result.
pub fn is_header(columns: &[ColumnName], options: &ReadingOptions) -> bool {
    let has_task = match options.task.first() {
        Some(typed) => find(columns, typed).is_some(),
        None => !usual(columns, &[TASKS]).is_empty(),
    };
    let has_result = match &options.result {
        Some(typed) => find(columns, typed).is_some(),
        None => !result_columns(columns, options).is_empty(),
    };
    has_task && has_result && !is_call_log(columns, options)
}

/// The same, by names that the summary of a whole run would not have, as it would `name` and `status`.
pub fn is_plain_header(columns: &[ColumnName], options: &ReadingOptions) -> bool {
    let is_plain = |name: &&ColumnName| ![VAGUE_TASKS, VAGUE].iter().any(|list| list.contains(&name.key.as_str()));
    is_header(&columns.iter().filter(is_plain).cloned().collect::<Vec<_>>(), options)
}

fn missing(columns: &[ColumnName], what: &str, help: &str) -> Error {
    let names = listed(columns.iter().map(|name| name.written.as_str()));
    Error::new(format!("there is no {what} among the columns: {names}")).help(help)
}

/// The error for a column that a flag names, and that is not there.
pub fn not_among(columns: &[ColumnName], typed: &str, flag: &str) -> Error {
    let near = did_you_mean(typed, columns.iter().map(|name| &name.written));
    missing(columns, &format!("`{typed}`"), &format!("{near}give {flag} one of them"))
}

pub fn named<'a>(columns: &'a [ColumnName], typed: &str, flag: &str) -> Result<&'a ColumnName> {
    find(columns, typed).ok_or_else(|| not_among(columns, typed, flag))
}

pub fn task_columns(columns: &[ColumnName], options: &ReadingOptions) -> Result<Vec<ColumnName>> {
    if is_call_log(columns, options) {
        return Err(call_log());
    }
    if !options.task.is_empty() {
        return options.task.iter().map(|typed| named(columns, typed, "--task").cloned()).collect();
    }
    let help = "call one of them `task`, or name it with `agentboard fit --task COLUMN`; a table of steps needs an \
                `accuracy` or `total` column";
    usual(columns, &[TASKS]).first().map(|&name| vec![name.clone()]).ok_or_else(|| missing(columns, "task", help))
}

pub fn trial_column(columns: &[ColumnName], options: &ReadingOptions) -> Result<Option<ColumnName>> {
    match &options.trial {
        Some(typed) => named(columns, typed, "--trial").cloned().map(Some),
        None => Ok(usual(columns, &[TRIALS]).first().copied().cloned()),
    }
}

/// The column of results, and a finding if others might have been meant.
pub fn result_column(columns: &[ColumnName], options: &ReadingOptions) -> Result<(ColumnName, Option<ResultsFinding>)> {
    if let Some(typed) = &options.result {
        return named(columns, typed, "--result").map(|name| (name.clone(), None));
    }
    let found = result_columns(columns, options);
    let help = "call one of them `passed`, or name it with `agentboard fit --result COLUMN`; a table of steps needs an \
                `accuracy` or `total` column";
    let (&first, others) = found.split_first().ok_or_else(|| missing(columns, "result", help))?;
    let others: Vec<String> = others.iter().map(|name| name.written.clone()).collect();
    let finding =
        (!others.is_empty()).then(|| ResultsFinding::SeveralResultColumns { read: first.written.clone(), others });
    Ok((first.clone(), finding))
}

/// The name of a task that one or more cells make; empty if they all are.
pub fn joined<'a>(cells: impl Iterator<Item = Cow<'a, str>>) -> Cow<'a, str> {
    let join = |a: Cow<'a, str>, b: Cow<'a, str>| {
        if a.is_empty() && b.is_empty() { a } else { format!("{a}\u{1f}{b}").into() }
    };
    cells.reduce(join).unwrap_or_default()
}
