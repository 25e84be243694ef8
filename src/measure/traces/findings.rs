//! What the user should know about how traces were read, and its words.

use std::fmt;

use crate::base::text::{plural, shorten};
use crate::measure::input::table::TableFinding;

#[derive(Clone, Debug, PartialEq)]
pub enum TraceFinding {
    CutLines {
        first: String,
        count: usize,
    },
    FilesLeftOut {
        first: String,
        count: usize,
    },
    StrayScores(u64),
    EarlyFailures(u64),
    UnreadableScores(u64),
    SharedTokens(u64),
    /// The keys of numbers on calls that may be tokens or dollars.
    UnknownAmounts(Vec<String>),
    CallsWithoutRun(u64),
    Table(TableFinding),
}

/// What follows the first of so many.
fn others(count: usize) -> String {
    if count > 1 { format!(", and {}", plural(count as u64 - 1, "other")) } else { String::new() }
}

impl fmt::Display for TraceFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::CutLines { first, count } => {
                format!("left out a last line that is cut off: {first}{}", others(*count))
            }
            Self::FilesLeftOut { first, count } => {
                format!("left out a file in which no traces were found: {first}{}", others(*count))
            }
            Self::StrayScores(count) => {
                format!("{} left out for naming no run or span that is in the files", plural(*count, "score"))
            }
            Self::EarlyFailures(count) => {
                format!("{} left out for ending in an error before any call", plural(*count, "trace"))
            }
            Self::UnreadableScores(count) => format!(
                "{} left out for being neither a number nor a verdict such as pass or fail",
                plural(*count, "score")
            ),
            Self::SharedTokens(count) => format!(
                "{} given an even share of the tokens of the span around, for lack of their own",
                plural(*count, "model call")
            ),
            Self::UnknownAmounts(keys) => {
                const MOST_NAMED: usize = 3;
                let named: Vec<_> = keys.iter().take(MOST_NAMED).map(|key| format!("`{}`", shorten(key, 60))).collect();
                let others = others(keys.len() - named.len() + 1);
                format!("tokens or dollars may be missed, since these are not known: {}{others}", named.join(", "))
            }
            Self::CallsWithoutRun(count) => {
                format!("{} taken for a run each, for lack of a trace_id or a session_id", plural(*count, "call"))
            }
            Self::Table(finding) => finding.to_string(),
        };
        f.write_str(&text)
    }
}
