//! Where the verdicts on the runs come from.

use super::findings::ImportFinding;
use super::joining::{Join, ResultsFile};
use crate::base::Result;
use crate::measure::input::table::name_key;
use crate::measure::traces::{ScoreRule, Traces, Verdicts};

/// The names of scores that can only mean that the answer was right, as `name_key` gives them.
const CORRECTNESS: [&str; 14] = [
    "correct",
    "correctness",
    "iscorrect",
    "answercorrect",
    "answercorrectness",
    "qacorrectness",
    "accuracy",
    "exactmatch",
    "pass",
    "passed",
    "success",
    "tasksuccess",
    "resolved",
    "solved",
];

pub fn is_correctness(name: &str) -> bool {
    CORRECTNESS.contains(&name_key(name).as_str())
}

/// What the user asks to have the runs judged by.
pub enum Scoring<'a> {
    Nothing,
    Score(ScoreRule),
    Results(ResultsFile<'a>),
    /// The one score on whole runs, if there is only one and it plainly says whether they were right.
    PlainScore,
}

/// What the runs were judged by.
#[derive(Clone, Debug)]
pub enum Scored {
    Not,
    ByScore(ScoreRule),
    ByResults(Join),
}

impl Scored {
    pub(super) fn findings(&self) -> &[ImportFinding] {
        if let Self::ByResults(join) = self { &join.findings } else { &[] }
    }
}

impl Scoring<'_> {
    pub(super) fn judge(&self, traces: &Traces) -> Result<(Verdicts, Scored)> {
        match self {
            Self::Nothing => Ok((Verdicts::default(), Scored::Not)),
            Self::Score(rule) => Ok((Verdicts::of_score(traces, rule)?, Scored::ByScore(rule.clone()))),
            Self::Results(file) => {
                file.join(traces).map(|(verdicts, join)| (Verdicts::of_runs(verdicts), Scored::ByResults(join)))
            }
            Self::PlainScore => plain_score(traces).map_or(Self::Nothing, Self::Score).judge(traces),
        }
    }
}

/// A score that leaves the range from 0 to 1 is not plain, since it needs a threshold.
fn plain_score(traces: &Traces) -> Option<ScoreRule> {
    let scores = || traces.runs.iter().flat_map(|run| &run.scores);
    let mut of_runs = scores().filter(|score| score.step.is_none());
    let label = of_runs.next()?.name;
    let is_only_one = of_runs.all(|score| score.name == label);
    let is_share = scores().all(|score| score.name != label || (0.0..=1.0).contains(&score.value));
    let name = traces.labels.text(label);
    (is_only_one && is_share && is_correctness(name)).then(|| ScoreRule { name: name.into(), ..ScoreRule::default() })
}
