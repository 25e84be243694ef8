//! The outcome of one trial, as people and tools write it.

use crate::base::number::{parse_flag, parse_number};
use crate::base::text::shorten;
use crate::base::{Error, Result};
use crate::measure::input::table::is_missing;

const HOW_TO_WRITE: &str = "write 1/0, true/false, pass/fail, yes/no, a score, `error`, or nothing for a trial with \
    no score; or name another column with --result";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrialOutcome {
    Verdict(bool),
    Score(f64),
    Errored,
    Unscored,
}

impl TrialOutcome {
    /// Reads a result as people and tools write it.
    pub fn parse(text: &str) -> Result<Self> {
        match text {
            "0" => return Ok(Self::Score(0.0)),
            "1" => return Ok(Self::Score(1.0)),
            _ if is_missing(text) => return Ok(Self::Unscored),
            _ => {}
        }
        Ok(match text.to_lowercase().as_str() {
            "pass" | "passed" | "success" | "succeeded" | "ok" | "correct" | "c" | "t" | "resolved" | "solved"
            | "✓" | "✔" | "✅" | "wahr" | "vrai" | "verdadero" | "ja" | "oui" => Self::Verdict(true),
            "fail" | "failed" | "failure" | "incorrect" | "wrong" | "i" | "f" | "unresolved" | "unsolved" | "✗"
            | "✘" | "❌" | "falsch" | "faux" | "falso" | "nein" | "non" => Self::Verdict(false),
            "error" | "errored" | "exception" | "crash" | "crashed" | "timeout" | "timed out" => Self::Errored,
            "skip" | "skipped" | "unscored" | "pending" => Self::Unscored,
            word => match (parse_flag(word), parse_score(word)) {
                (Some(passed), _) => Self::Verdict(passed),
                (None, Some(score)) => Self::Score(score),
                (None, None) => {
                    return Err(Error::new(format!("`{}` is not a result", shorten(text, 60))).help(HOW_TO_WRITE));
                }
            },
        })
    }
}

/// A number or a percentage. No score runs to thousands, so a comma is a decimal mark.
pub fn parse_score(text: &str) -> Option<f64> {
    let (number, unit) = text.trim().strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    parse_number(number, Some(false)).ok().map(|number| number / unit)
}
