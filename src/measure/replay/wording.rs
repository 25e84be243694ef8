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

/// A success, a cost or a time, with enough digits that a small change shows.
pub fn in_detail(unit: Figure, value: f64) -> String {
    match unit {
        Figure::Dollars if (0.001..0.00995).contains(&value) => format!("${value:.5}"),
        Figure::Dollars if (0.00995..0.0995).contains(&value) => format!("${value:.4}"),
        Figure::Dollars if (0.0995..0.9995).contains(&value) => format!("${value:.3}"),
        Figure::Seconds if (0.005..9.995).contains(&value) => format!("{value:.2} s"),
        Figure::Seconds if (9.995..99.95).contains(&value) => format!("{value:.1} s"),
        _ => words::figure(unit, value),
    }
}

/// How far a figure fell: "1.4" for the points between two successes as they are shown, or "9%" of a cost or a time.
/// Nothing if that rounds to 0.
fn fall(unit: Figure, before: f64, after: f64) -> Option<String> {
    if unit.is_share() {
        return words::difference(unit, ((1000.0 * before).round() - (1000.0 * after).round()) / 1000.0);
    }
    let percent = (100.0 * (before - after) / before).round();
    (percent >= 1.0).then(|| format!("{percent}%"))
}

/// "−1.4", "−9%" or "0". No limit raises a figure.
pub fn change(unit: Figure, before: f64, after: f64) -> String {
    fall(unit, before, after).map_or("0".into(), |fall| format!("−{fall}"))
}

/// "cuts 6.4% of the runs, loses no success and saves 9% of the cost".
pub fn effect(before: &Summary, after: &Summary) -> String {
    if after.cut == 0.0 {
        return "cuts no run".into();
    }
    let loss = |(before, after): (f64, f64)| match fall(Figure::Success, before, after) {
        Some(points) => format!("loses {points} points of success"),
        None if after < before => "loses under 0.1 points of success".into(),
        None => "loses no success".into(),
    };
    let saving = |unit: Figure, before: Option<f64>, after: Option<f64>| {
        let share = fall(unit, before.filter(|before| *before > 0.0)?, after?).unwrap_or("under 1%".into());
        Some(format!("saves {share} of the {}", words::label(unit)))
    };
    let clauses = [
        Some(format!("cuts {} of the runs", words::percent(after.cut))),
        before.success.zip(after.success).map(loss),
        saving(Figure::Dollars, before.dollars, after.dollars).or(saving(
            Figure::Seconds,
            before.seconds,
            after.seconds,
        )),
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
