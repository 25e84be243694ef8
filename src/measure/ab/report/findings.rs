//! A comparison's findings in words.

use std::fmt;

use super::named;
use crate::analysis::wording::words;
use crate::base::text::{clean, grouped, plural, quote};
use crate::measure::ab::findings::AbFinding;

pub fn notes(findings: &[AbFinding]) -> Vec<String> {
    findings.iter().map(ToString::to_string).collect()
}

impl fmt::Display for AbFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::NoTasks => {
                "The runs are compared unpaired, as they do not both name their tasks. That assumes that both \
                              sides got the same kind of requests. --task names the attribute that pairs them."
                    .into()
            }
            Self::GroupingColumn(column) => format!(
                "`{}` groups the tasks. If those of a group pass or fail together, this overstates the evidence: add \
                 --cluster {}.",
                clean(column),
                quote(&clean(column))
            ),
            Self::RunsWithoutTask { side, runs } => {
                format!("Left out: {} of {side} with no task.", plural(*runs, "run"))
            }
            Self::Traces { side, note } => format!("{side}: {note}"),
            Self::Unpaired { side, tasks } => {
                format!("Left out: {} that only {side} has: {}.", plural(tasks.count, "task"), named(tasks))
            }
            Self::Results { side, finding } => format!("{side}: {finding}"),
            Self::PartlyKnownCost { side, measure, known, trials } => format!(
                "{side}: Only {} of {} trials give their {}, and the mean goes by those.",
                grouped(*known),
                grouped(*trials),
                measure.word()
            ),
            Self::TooClose => "The runs are too close to call, so the error factor's range includes no effect.".into(),
            Self::ExtremeSuccess { side, success } => format!(
                "No factor moves a success of {}, so {side} is fitted half a trial short of that.",
                words::percent(*success)
            ),
            Self::FallsShort(key) => format!(
                "No value of {key} gives B's success, so it has the nearest. Without --lever, the file gives back both runs."
            ),
            Self::WorkIsLabelled => {
                "work_factor does not act where steps have `part` or `lane` labels. To measure it, \
                                     give --measured-with a design with no such labels."
                    .into()
            }
            Self::Missed { side, miss } => {
                let [observed, modelled] =
                    [miss.observed, miss.modelled].map(|value| words::figure(miss.figure, value));
                let figure = miss.figure.name();
                format!("For {side}'s {figure}, the scenario gives {modelled}, against {observed} observed.")
            }
            Self::ErrorsAsWrongAnswers { side, errored, trials } => format!(
                "{side}'s errored trials ({} of {}) become silent wrong answers in the scenario, so it overstates \
                 silent errors by about {:.1} points. `agentboard fit` keeps them as loud failures.",
                grouped(*errored),
                grouped(*trials),
                100.0 * *errored as f64 / *trials as f64
            ),
            Self::CostsAssumed(measures) => {
                let words: Vec<_> = measures.iter().map(|measure| measure.word()).collect();
                format!("The runs do not both give {}, so those are still assumed.", words.join(" or "))
            }
            Self::OverlapMissed { observed, modelled } => format!(
                "At least one run passes {} of tasks, but the nearest spread gives {}. A cascade's gain is off by as much.",
                words::percent(*observed),
                words::percent(*modelled)
            ),
        };
        f.write_str(&text)
    }
}
