//! Limits and what they do, in the words that the report and the board share.

use super::cut::LimitKind;
use super::requirement::Lacking;
use super::summary::Summary;
use crate::analysis::wording::words;
use crate::base::Error;
use crate::base::number::round_significant;
use crate::base::text::{join_list, plural};
use crate::engine::Figure;
use crate::measure::runs::{Measure, RunTable};

pub const NOT_TOLD: &str = "This assumes that the agent is not told its limit.";

impl LimitKind {
    pub fn flag(self) -> String {
        format!("--max-{}", self.measure().word())
    }

    /// "50 turns", "7.5 s" or "$1.00", with every digit that the amount has.
    pub fn amount_in_words(self, amount: f64) -> String {
        let amount = round_significant(amount, 9);
        let cents = format!("{amount:.2}");
        match self {
            Self::Turns => plural(amount as u64, "turn"),
            Self::Seconds => format!("{amount} s"),
            Self::Dollars if cents.parse() == Ok(amount) => format!("${cents}"),
            Self::Dollars => format!("${amount}"),
        }
    }

    /// "a limit of 50 turns", "a deadline of 60 s" or "a cap of $1.00".
    pub fn limit_in_words(self, limit: f64) -> String {
        let noun = match self {
            Self::Turns => "limit",
            Self::Seconds => "deadline",
            Self::Dollars => "cap",
        };
        format!("a {noun} of {}", self.amount_in_words(limit))
    }
}

/// "−9%", for a cost or a time.
pub fn relative_change(before: f64, after: f64) -> String {
    match 100.0 * (before - after) / before {
        percent @ 9.95.. => format!("−{percent:.0}%"),
        percent @ 0.05.. => format!("−{percent:.1}%"),
        _ => "0".into(),
    }
}

/// "cuts 6.4% of the runs, loses no success and saves 9.3% of the cost".
pub fn effect(before: &Summary, after: &Summary) -> String {
    if after.cut == 0.0 {
        return "cuts no run".into();
    }
    let loss = |(before, after): (f64, f64)| match words::difference(Figure::Success, before - after) {
        Some(points) => format!("loses {points} points of success"),
        None if after < before => "loses under 0.1 points of success".into(),
        None => "loses no success".into(),
    };
    let saving = |before: Option<f64>, after: Option<f64>, noun: &str| {
        let share = 1.0 - after? / before.filter(|before| *before > 0.0)?;
        Some(format!("saves {} of the {noun}", words::percent(share)))
    };
    let clauses = [
        Some(format!("cuts {} of the runs", words::percent(after.cut))),
        before.success.zip(after.success).map(loss),
        saving(before.dollars, after.dollars, "cost").or_else(|| saving(before.seconds, after.seconds, "time")),
    ];
    join_list(clauses.into_iter().flatten(), "and")
}

impl Lacking {
    /// What is missing, and what to add to the files of these runs.
    pub fn error(self, table: &RunTable) -> Error {
        let Self::Amounts(measure) = self else {
            return Error::new("no run has a verdict, so success is unknown")
                .help("give the traces, with --score NAME or --results FILE");
        };
        let word = measure.word();
        let help = match measure {
            _ if table.steps().is_empty() => {
                format!("add a column `{word}`, or name the one that has them with --{word} COLUMN")
            }
            Measure::Dollars => "give each model call's span its dollars, in the attribute `llm.cost.total`".into(),
            Measure::Seconds => "export the spans with their start and end times".into(),
            _ => "give each model call's span `gen_ai.usage.input_tokens` and `gen_ai.usage.output_tokens`".into(),
        };
        Error::new(format!("no run states its {word}")).help(help)
    }
}
