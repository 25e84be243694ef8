//! What the user should know about how results were read. Every report words it alike, so the words are here too.

use std::fmt;

use super::NoVerdictRule;
use crate::base::text::{clean, grouped, listed, plural, shorten};
use crate::measure::input::table::TableFinding;
use crate::measure::note::{Finding, Severity};
use crate::measure::runs::{LARGEST_K, Measure};

#[derive(Clone, Debug, PartialEq)]
pub enum ResultsFinding {
    /// A finding that holds for some of the files only.
    InSomeFiles {
        first: String,
        others: u64,
        finding: Box<Self>,
    },
    FilesLeftOut(Vec<String>),
    Table(TableFinding),
    SeveralResultColumns {
        read: String,
        others: Vec<String>,
    },
    OtherRecords(u64),
    ListsLeftOut(Vec<String>),
    Copies(u64),
    SeveralScorers {
        read: String,
        all: Vec<String>,
    },
    EpochReducer(String),
    Unfinished {
        status: String,
    },
    NoLogHeader,
    MissingSamples {
        read: u64,
        planned: u64,
    },
    IndexDiffers {
        read: u64,
        indexed: u64,
    },
    SeveralPrompts(usize),
    SpellingsJoined {
        names: u64,
        example: String,
    },
    AgentsPooled {
        column: String,
        first: String,
    },
    AgentFilesPooled {
        column: String,
        first: String,
        second: String,
    },
    PossibleVariants {
        column: String,
        first: String,
    },
    PossibleTaskColumn {
        read: String,
        column: String,
    },
    /// `kind` is "errored" or "unscored", which is also the name of the flag.
    NoVerdict {
        kind: &'static str,
        rule: NoVerdictRule,
        trials: u64,
    },
    EmptyTasks(u64),
    UnevenTrials {
        tasks: u64,
        most: u64,
        fewest: u64,
    },
    LargestK,
    LeftOutByWhere(u64),
    Oddity {
        oddity: TrialOddity,
        trials: u64,
    },
}

/// Something unusual about a trial that is read all the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrialOddity {
    ScoreAboveOne,
    PartialScore,
    UnreadableScore,
    ScoredDespiteError,
    RepeatedTrialNumber,
    UnreadableAmount(Measure),
}

impl TrialOddity {
    /// What follows "3 trials".
    fn predicate(self) -> &'static str {
        match self {
            Self::ScoreAboveOne => "scored above 1, and any score from 1 up passes. Set --threshold to suit the scale.",
            Self::PartialScore => "scored between 0 and 1, which fails. --threshold sets the lowest score that passes.",
            Self::UnreadableScore => "had a score that is no number or verdict, which fails, as in Inspect.",
            Self::ScoredDespiteError => "errored but had a score, which is used.",
            Self::RepeatedTrialNumber => {
                "had the same task and trial number as an earlier one; all are counted. If the file mixes models or \
                 domains, pick one with --where COLUMN=VALUE."
            }
            Self::UnreadableAmount(measure) => match measure {
                Measure::Dollars => "had a cost that is no amount, taken as unknown; --dollars names the column.",
                Measure::Seconds => "had a time that is no duration, taken as unknown; --seconds names the column.",
                Measure::Turns => "had turns that are no count, taken as unknown; --turns names the column.",
                Measure::CachedTokens | Measure::CacheWriteTokens => {
                    "had cached tokens that are no count, taken as unknown; --cached-tokens names the column."
                }
                _ => "had tokens that are no count, taken as unknown; --tokens names the column.",
            },
        }
    }
}

impl Finding for ResultsFinding {
    fn severity(&self) -> Severity {
        match self {
            Self::InSomeFiles { finding, .. } => finding.severity(),
            Self::FilesLeftOut(_)
            | Self::Table(_)
            | Self::OtherRecords(_)
            | Self::ListsLeftOut(_)
            | Self::Copies(_)
            | Self::Unfinished { .. }
            | Self::MissingSamples { .. }
            | Self::NoVerdict { rule: NoVerdictRule::Skip, .. }
            | Self::EmptyTasks(_)
            | Self::LeftOutByWhere(_) => Severity::LostData,
            _ => Severity::Remark,
        }
    }
}

fn list(names: &[String]) -> String {
    listed(names.iter().map(String::as_str))
}

impl fmt::Display for ResultsFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::InSomeFiles { first, others: 0, finding } => format!("{first}: {finding}"),
            Self::InSomeFiles { first, others, finding } => {
                format!("{first} and {}: {finding}", plural(*others, "other"))
            }
            Self::FilesLeftOut(names) => {
                format!("No trials were read from {}. To read one, or to learn why not, name it.", list(names))
            }
            Self::Table(finding) => finding.to_string(),
            Self::SeveralResultColumns { read, others } => {
                format!("The result is read from `{read}`, not {}; --result names another column.", list(others))
            }
            Self::OtherRecords(records) => {
                format!("{} left out, with no task and no result.", plural(*records, "record"))
            }
            Self::ListsLeftOut(paths) => format!(
                "Records in {} are left out. If they are further trials, move them to the list that is read.",
                list(paths)
            ),
            Self::Copies(trials) => format!(
                "{} left out: a copy of another, or an answer replayed from a cache, is no repeat.",
                plural(*trials, "trial")
            ),
            Self::SeveralScorers { read, all } => {
                format!("Of the scorers {}, `{read}` is read; --scorer names another.", list(all))
            }
            Self::EpochReducer(reducer) => format!(
                "Inspect combined this log's epochs with the reducer `{reducer}`, not the mean, so its own figure may \
                 differ from pass^1. Here each epoch is one trial."
            ),
            Self::Unfinished { status } => format!("The evaluation did not finish: its status is `{status}`."),
            Self::NoLogHeader => "The log has no header.json, so the evaluation may not have finished.".into(),
            Self::MissingSamples { read, planned } => {
                format!("The log holds {read} of its {}.", plural(*planned, "sample"))
            }
            Self::IndexDiffers { read, indexed } => format!(
                "The index lists {}, but the folder holds {read}, which are read.",
                plural(*indexed, "simulation")
            ),
            Self::SeveralPrompts(pairs) => format!(
                "Each test counts as a task under each of {pairs} pairs of prompt and provider. To fit one, add \
                 --where promptIdx=0 or --where provider.id=NAME."
            ),
            Self::SpellingsJoined { names, example } => format!(
                "Joined {}, such as `{}`, to another that differs only in case or spacing.",
                plural(*names, "task name"),
                shorten(example, 40)
            ),
            Self::AgentsPooled { column, first } => {
                format!("Trials of more than one `{column}` are pooled; --where {column}={first} picks one.")
            }
            Self::AgentFilesPooled { column, first, second } => format!(
                "Files of more than one `{column}` are pooled, such as `{first}` and `{second}`. To fit one, give \
                 only its files."
            ),
            Self::PossibleVariants { column, first } => {
                let condition = format!("{column}={first}");
                let condition = if condition.contains(' ') { format!("'{condition}'") } else { condition };
                format!(
                    "`{column}` splits every task's trials the same way. If it names variants and not repeats, these \
                     figures mix them: pick one with --where {condition}. If it numbers the repeats, say so with --trial."
                )
            }
            Self::PossibleTaskColumn { read, column } => format!(
                "Every trial has its own `{read}`, but values of `{column}` repeat. If that is what names the task, \
                 add --task {column}."
            ),
            Self::NoVerdict { kind, rule, trials } => {
                let trials = plural(*trials, &format!("{kind} trial"));
                match rule {
                    NoVerdictRule::Fail => format!("{trials} counted as failed; --{kind} skip leaves such trials out."),
                    NoVerdictRule::Skip => format!("{trials} left out; --{kind} fail counts such trials as failed."),
                }
            }
            Self::EmptyTasks(tasks) => format!("{} left out, with no trial that counts.", plural(*tasks, "task")),
            Self::UnevenTrials { tasks, most, fewest } => format!(
                "{} had fewer trials than {most}, so k stops at {fewest}, the fewest of any task.",
                plural(*tasks, "task")
            ),
            Self::LargestK => format!("k stops at {}.", grouped(LARGEST_K as u64)),
            Self::LeftOutByWhere(trials) => format!("{} left out by --where.", plural(*trials, "trial")),
            Self::Oddity { oddity, trials } => format!("{} {}", plural(*trials, "trial"), oddity.predicate()),
        };
        f.write_str(&clean(&text))
    }
}
