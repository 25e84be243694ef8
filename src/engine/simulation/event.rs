//! What happens in a simulated run, and how it ends.

use crate::engine::{Figure, Usage};
use crate::scenario::{Fallback, Name, Pick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Success,
    Silent,
    Stopped,
}

impl Ending {
    /// The figure that is the share of runs that end this way.
    pub fn figure(self) -> Figure {
        match self {
            Self::Success => Figure::Success,
            Self::Silent => Figure::Silent,
            Self::Stopped => Figure::Stopped,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopCause {
    Check,
    TurnLimit,
    Failure,
}

impl StopCause {
    /// The figure that is the share of runs that stop this way.
    pub fn figure(self) -> Figure {
        match self {
            Self::Check => Figure::StoppedByCheck,
            Self::TurnLimit => Figure::StoppedByTurnLimit,
            Self::Failure => Figure::StoppedByFailure,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SimulatedRun {
    pub ending: Ending,
    /// Why it stopped, if it did.
    pub stop: Option<StopCause>,
    pub usage: Usage,
    /// The model calls of its steps, in every copy and attempt.
    pub turns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    NoQuorum,
    Unsure,
    GateRejected,
    /// Every candidate was judged, and none passed.
    NonePassed,
}

/// Something that happened in a run. `nth` counts the equal steps that share one link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunEvent {
    /// The request takes the path with this number. The links of later events are that path's.
    Branch(usize),
    Difficulty(f64),
    /// A loop of the first copy ends after this many turns.
    Turns {
        link: usize,
        nth: u32,
        turns: u32,
    },
    /// This many executions of a link of the first copy failed, and were sent again.
    Resent {
        link: usize,
        nth: u32,
        times: u32,
    },
    /// A link of the first copy gives no answer, in this turn.
    Failed {
        link: usize,
        nth: u32,
        cause: StopCause,
        turn: u32,
    },
    /// No copy finished, so the attempt has nothing to judge.
    Unanswered {
        attempt: u32,
    },
    /// Every copy that finished was judged.
    Candidates {
        finished: u32,
        passed: u32,
        passed_right: u32,
    },
    /// One answer is picked from several, in another way than by a majority.
    Picked {
        pick: Pick,
        right: bool,
    },
    /// A retry, with this number from 1, reads why the attempt before it was rejected.
    Feedback(u32),
    /// A retry, with this number from 1, does only this share of the stage's work again.
    KeptWork {
        retry: u32,
        share: f64,
    },
    /// A fork starts that needs only some of its lanes.
    SpareFork {
        lanes: u32,
        needed: u32,
    },
    /// A lane of such a fork ends: with whether it is right, or `None` if it stopped.
    LaneEnded {
        part: usize,
        answer: Option<bool>,
    },
    /// All the lanes of such a fork have ended.
    LanesCounted {
        right: u32,
        wrong: u32,
        stopped: u32,
        needed: u32,
    },
    /// The stage is tried once more, on this model.
    Escalated(Name),
    /// A link of the first copy. Where `blind`, every copy and every retry gets it wrong.
    Link {
        link: usize,
        nth: u32,
        right: bool,
        blind: bool,
    },
    /// A blind stage gives its wrong answer again.
    Repeated,
    Votes {
        right: u32,
        tempted: u32,
        /// Copies that gave no answer.
        failed: u32,
        voters: u32,
    },
    Judged {
        attempt: u32,
        right: bool,
        verdict: Verdict,
    },
    GaveUp {
        fallback: Fallback,
        right: bool,
    },
    /// A stage ends, after all its attempts: with whether it is right, or `None` if it stopped.
    StageEnded(Option<bool>),
    FinalGate {
        right: bool,
        passed: bool,
    },
    Restart(u32),
}
