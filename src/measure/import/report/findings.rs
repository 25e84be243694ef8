//! An import's findings in words.

use std::fmt;

use crate::analysis::wording::words::percent;
use crate::base::text::{clean, grouped, plural};
use crate::measure::fit::FitFinding;
use crate::measure::flags::without_flags_except;
use crate::measure::import::Import;
use crate::measure::import::findings::ImportFinding;
use crate::measure::import::joining::TRACE_COLUMN;
use crate::measure::runs::Measure;

/// What was left out, what was assumed, and what fits poorly, each as whole sentences.
pub fn notes(import: &Import) -> Vec<String> {
    let findings = import.reading.findings.iter().chain(&import.found.findings);
    findings.map(|finding| as_sentence(&clean(&finding.to_string()))).collect()
}

/// The notes that could change what the report says. The others are in its tables, in the written file and in JSON.
pub fn caveats(import: &Import) -> Vec<String> {
    use ImportFinding::*;
    let has_failures_not_repeated = import.found.findings.iter().any(|found| matches!(found, FailuresNotRepeated(_)));
    let is_caveat = |finding: &&ImportFinding| match finding {
        TurnLimit { .. } | TypicalSpread(_) | RecoveredErrors(_) | SecondsScaled(_) | ModelsNotCompared => false,
        // What is assumed of a check matters more.
        ScoredAsWholeRuns | SpreadAtCap(_) => import.found.check().is_none(),
        // What the model cannot express matters more still.
        AssumedFalseAlarms { .. } | Fit(FitFinding::WideSpreadRange { .. }) => !has_failures_not_repeated,
        _ => true,
    };
    let findings = import.reading.findings.iter().chain(&import.found.findings).filter(is_caveat);
    findings.map(|finding| as_sentence(&clean(&finding.to_string()))).collect()
}

/// With a capital and a full stop, unless it starts with a name.
fn as_sentence(note: &str) -> String {
    let mut sentence = note.to_owned();
    if note.split(' ').next().is_some_and(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        sentence[..1].make_ascii_uppercase();
    }
    if note.ends_with(['.', '?']) { sentence } else { sentence + "." }
}

impl fmt::Display for ImportFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Traces(finding) => finding.to_string(),
            Self::Results { file, finding } => {
                // The other flags apply to the traces, and not to the file of `--results`.
                let finding = finding.to_string().replace("--result ", "--score ");
                format!("{file}: {}", without_flags_except(&finding, &["--score", "--threshold"]))
            }
            Self::RunsWithoutResult { runs, example } => format!(
                "There is no result for {}, such as {example}. Accuracy goes by the others.",
                plural(*runs, "run")
            ),
            Self::ResultsWithoutRun { results, example } => {
                format!("There is no run for {}, such as {example}.", plural(*results, "result"))
            }
            Self::AmbiguousJoin { tasks } => format!(
                "Some trials passed and some failed in {} of the tasks, and nothing says which run was which. Success \
                 holds, but its split among branches may not. A column `{TRACE_COLUMN}` would settle it.",
                grouped(*tasks)
            ),
            Self::PoorFit(Measure::Dollars) => {
                "Dollars fit poorly: the models' prices do not explain what the calls cost.".into()
            }
            Self::PoorFit(Measure::Seconds) => {
                "Mean seconds fit poorly: the calls' own times do not add up to those of the runs.".into()
            }
            Self::PoorFit(_) => "Tokens fit poorly: the model's loops and history do not follow these runs.".into(),
            Self::PoorFitOfSuccess => {
                "Success fits poorly: the scores of the steps, or of the branches, do not add up to it.".into()
            }
            Self::PoorFitOfPercentiles => "Percentiles of seconds fit poorly. Rely on the observed ones.".into(),
            Self::PartlyScored { scored, finished, has_failed_runs } => {
                let [scored, all] = [*scored, *finished].map(grouped);
                let runs = if *has_failed_runs { "finished runs" } else { "runs" };
                format!("Only {scored} of {all} {runs} have a verdict, and the accuracies go by those.")
            }
            Self::AssumedFalseAlarms { false_alarm, recall } => format!(
                "If the check rejects {} of right answers, as is assumed, it catches {} of wrong ones.",
                percent(*false_alarm),
                percent(*recall)
            ),
            Self::JudgedBySteps => {
                "Only steps have scores, so a run counts as passed where all its scored steps passed.".into()
            }
            Self::UnscoredSteps => "Some steps have no score, so their share of the wrong answers is unknown.".into(),
            Self::ScoredAsWholeRuns => {
                "The score is for whole runs, so each branch is fitted, and each step's share of the wrong answers is \
                 unknown."
                    .into()
            }
            Self::UnscoredBranch(name) => {
                format!("No finished run of `{name}` has a verdict, so it is given the others' pass rate.")
            }
            Self::ModelsNotCompared => {
                "Nothing says how a model would do on a step that it never ran, so advice moves no step to another. \
                 Measure one, and give that step `on.MODEL.accuracy`."
                    .into()
            }
            Self::SpreadFromSuccess(spread) => format!(
                "Spread is fitted at {spread}, where the steps' counts come nearest to the observed success. That is \
                 rough evidence: tasks that were run several times show it better."
            ),
            Self::SpreadAtCap(spread) => {
                format!(
                    "Spread is at its cap of {spread}, so it is no measurement, and retries may gain more than shown."
                )
            }
            Self::TypicalSpread(spread) => format!(
                "Spread is taken to be {spread}, which is typical of public results. Only tasks that were run several \
                 times, with mixed verdicts, can show it."
            ),
            Self::Fit(finding) => finding.to_string(),
            Self::FewRuns(runs) => format!(
                "All this rests on {}, so it may miss branches, and its turns and times are rough.",
                plural(*runs, "run")
            ),
            Self::RarePaths { runs, paths, branch } => format!(
                "{} took {}. They share the branch `{branch}`, which keeps their means but not all their steps.",
                plural(*runs, "run"),
                plural(*paths, "rare path")
            ),
            Self::RecoveredErrors(calls) => format!(
                "The agent got over {}, which count in its turns and seconds, and not as failed runs.",
                plural(*calls, "failed call")
            ),
            Self::FailuresNotRepeated(runs) => format!(
                "{} ended at a failure that the model would try again. It counts them as wrong answers that the check \
                 missed, so it understates the check's recall and what fewer failures or more turns would gain.",
                plural(*runs, "run")
            ),
            Self::LoopTooLong { step } => format!("`{step}` takes too many turns for a loop, so it is one long step."),
            Self::TurnLimit { step, runs, turns } => format!(
                "`{step}` failed {} at {turns} turns, the most that it took, so that is taken for its limit.",
                plural(*runs, "time")
            ),
            Self::SeveralModels { step, model, share } => format!(
                "`{step}` ran on several models. It is given `{model}`, which made {:.0}% of its calls, and the \
                 figures of them all.",
                100.0 * share
            ),
            Self::NoTokens => "No model call states its tokens in full, so the missing ones are defaults.".into(),
            Self::PartlyKnownCost { measure, known, calls } => format!(
                "Only {} of {} state their {}. The others are taken to be like them.",
                grouped(*known),
                plural(*calls, "model call"),
                measure.word()
            ),
            Self::AssumedPrices { model, input, output } => {
                let assumed = format!("assumed prices: ${input} for a million tokens read, and ${output} written");
                match model {
                    Some(model) => format!("No call of `{model}` states its dollars, so it has {assumed}."),
                    None => format!("No model call states its dollars, so every model has {assumed}."),
                }
            }
            Self::NoSeconds => "No run states its times, so the seconds are defaults.".into(),
            Self::SecondsScaled(factor) => format!(
                "The steps' seconds are {factor:.2} times their own, so that a run takes as long as it did. Calls that \
                 overlap, and the wait for the slowest lane, make the difference."
            ),
            Self::ChangedBySet => "The modelled figures include what --set changed.".into(),
        };
        f.write_str(&text)
    }
}
