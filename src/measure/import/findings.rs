//! What the user should know about an import. The report words it.

use crate::measure::fit::FitFinding;
use crate::measure::results::ResultsFinding;
use crate::measure::runs::Measure;
use crate::measure::traces::TraceFinding;
use crate::scenario::Name;

#[derive(Clone, Debug)]
pub enum ImportFinding {
    Traces(TraceFinding),

    // Joining a file of results.
    Results {
        file: String,
        finding: ResultsFinding,
    },
    RunsWithoutResult {
        runs: u64,
        example: String,
    },
    ResultsWithoutRun {
        results: u64,
        example: String,
    },
    /// Joined by task, where so many tasks have both passes and failures.
    AmbiguousJoin {
        tasks: u64,
    },

    PoorFit(Measure),
    PoorFitOfSuccess,
    PoorFitOfPercentiles,

    // Accuracy and spread.
    PartlyScored {
        scored: u64,
        finished: u64,
        has_failed_runs: bool,
    },
    /// The rate that a check is taken to have, and the recall that follows from it.
    AssumedFalseAlarms {
        false_alarm: f64,
        recall: f64,
    },
    JudgedBySteps,
    UnscoredSteps,
    ScoredAsWholeRuns,
    UnscoredBranch(String),
    /// Steps ran on different models, and none on two.
    ModelsNotCompared,
    SpreadFromSuccess(f64),
    SpreadAtCap(f64),
    TypicalSpread(f64),
    Fit(FitFinding),

    // The design.
    FewRuns(u64),
    RarePaths {
        runs: u64,
        paths: u64,
        branch: String,
    },
    RecoveredErrors(u64),
    /// So many runs of a checked agent ended at a failure, where the model would try again.
    FailuresNotRepeated(u64),
    LoopTooLong {
        step: String,
    },
    TurnLimit {
        step: String,
        runs: u64,
        turns: u32,
    },
    SeveralModels {
        step: String,
        model: Name,
        share: f64,
    },

    // Costs.
    NoTokens,
    PartlyKnownCost {
        measure: Measure,
        known: u64,
        calls: u64,
    },
    /// No call of this model, or of any, states its dollars. The prices are for a million tokens.
    AssumedPrices {
        model: Option<Name>,
        input: f64,
        output: f64,
    },
    NoSeconds,
    SecondsScaled(f64),

    ChangedBySet,
}
