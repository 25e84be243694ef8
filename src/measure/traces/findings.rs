//! What the user should know about how traces were read, and its words.

use std::fmt;

use crate::base::text::plural;

#[derive(Clone, Debug, PartialEq)]
pub enum TraceFinding {
    CutLines { first: String, count: usize },
    FilesLeftOut { first: String, count: usize },
    StrayScores(u64),
    EarlyFailures(u64),
    UnreadableScores(u64),
    SharedTokens(u64),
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
        };
        f.write_str(&text)
    }
}
