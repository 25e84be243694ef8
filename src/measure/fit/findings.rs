//! What the user should know about a fit. The report words it.

use super::target::PassK;
use crate::measure::note::{Finding, Severity};
use crate::measure::runs::Measure;
use crate::scenario::Field;

#[derive(Clone, Debug, PartialEq)]
pub enum FitFinding {
    /// Only these tasks have several trials, and spread is theirs.
    SpreadFromRepeatedTasks {
        tasks: u64,
    },
    /// The tasks with several trials all passed, or all failed.
    RepeatedTasksAgree {
        tasks: u64,
    },
    OneTrialEach,
    /// Only one figure was published.
    OneFigure {
        k: usize,
    },
    /// A published figure had a larger k than the engine solves for.
    FiguresConverted,
    /// No accuracy gives the first figure.
    Unreachable {
        observed: PassK,
        nearest: f64,
    },
    SpreadNotFitted {
        first: PassK,
        spread: f64,
        is_typical: bool,
    },
    SecondFigureMissed {
        first: PassK,
        second: PassK,
        fitted: f64,
        spread: f64,
        cause: MissCause,
    },
    WideSpreadRange {
        bounds: [f64; 2],
    },
    /// So many trials failed at the most turns taken, which is read as a limit.
    TurnLimit {
        trials: u64,
        turns: u32,
    },
    /// The loop's limit, or the whole loop, would stop too many runs.
    LimitLeftOut,
    LoopLeftOut,
    TooFewTurnsKnown,
    /// The layers list steps, so the turns make no loop.
    StepsGiven,
    ErrorsAsWrongAnswers,
    PartlyKnownCost {
        measure: Measure,
        known: u64,
        trials: u64,
    },
    OtherCostsScaled(Vec<&'static Field>),
    AssumedCacheDiscount(f64),
    CostMissed {
        measure: Measure,
        observed: f64,
        fitted: f64,
    },
}

impl Finding for FitFinding {
    fn severity(&self) -> Severity {
        if *self == Self::LoopLeftOut { Severity::LostData } else { Severity::Remark }
    }
}

/// Why the second figure is not given back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissCause {
    /// Errors and limits stop easy and hard tasks alike.
    Stops,
    AboveLargestSpread,
    BelowNoSpread,
    /// The first figure needs a larger spread.
    FirstFigure,
}
