//! The simulation's first runs, each as the list of events that the chain pane animates.

use std::collections::BTreeSet;

use super::solved::Solved;
use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::base::work::pause;
use crate::engine::simulation::{Ending, RunEvent, Simulator, StopCause, Verdict};
use crate::engine::{LinkInRun, Role, RunPath};
use crate::scenario::Fallback;

const REQUESTS: u64 = 100;
/// On a longer path, a request is seen at only some of the steps at which nothing happens to it.
const MOST_QUIET_STEPS: u32 = 24;
/// A timeline with more events than this goes straight to its end.
const MOST_EVENTS: usize = 200;

/// What happens to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Passes,
    Slips,
    /// The link gives no answer.
    Fails,
    RunsOutOfTurns,
    /// A checkpoint rejects a wrong answer.
    Caught,
    /// A checkpoint rejects a right answer.
    FalseAlarm,
    /// A checkpoint accepts a wrong answer.
    Missed,
    /// Other copies put the first one's slip right.
    Outvoted,
    GoesAgain,
    GoesToHuman,
    Ends(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimelineEvent {
    /// The link, or for a verdict the link before the checkpoint.
    pub at: PathLinkId,
    pub is_at_final_gate: bool,
    pub kind: EventKind,
    /// Whether the request carries an error after this event.
    pub is_wrong: bool,
}

/// One run. Its last event is its ending.
pub type Timeline = Vec<TimelineEvent>;

/// The same runs, in the same order, as the live simulation starts with.
pub async fn timelines(solved: &Solved, seed: u64) -> Vec<Timeline> {
    let simulator = Simulator::new(&solved.compiled, seed);
    let stage_starts: Vec<_> = solved.compiled.paths().map(stage_starts).collect();
    let mut timelines = Vec::new();
    for number in 0..REQUESTS {
        let mut builder = TimelineBuilder::new(solved, &stage_starts);
        let run = simulator.trace(number, |event| builder.record(event)).await;
        timelines.push(builder.end(run.ending));
        if (number + 1) % simulator.batch() == 0 {
            pause().await;
        }
    }
    timelines
}

/// The links at which stages start, each as its place in the chain's links and its step.
type StageStarts = BTreeSet<(usize, u32)>;

fn stage_starts(path: RunPath) -> StageStarts {
    let mut starts = BTreeSet::new();
    for stage in &path.tree.stages {
        if let Some(links) = path.tree.node_of(stage).links().next() {
            let first = links.link_id(path.chain).step;
            starts.extend((0..stage.repeat).map(|repeat| (links.link, first + repeat * links.count)));
        }
    }
    starts
}

/// Builds one run's timeline from what the simulator reports.
struct TimelineBuilder<'a> {
    solved: &'a Solved,
    stage_starts: &'a [StageStarts],
    events: Timeline,
    at: PathLinkId,
    is_at_final_gate: bool,
    /// Where the current stage starts.
    stage: LinkId,
    /// Whether an earlier stage has left an error, which no retry of this one can mend.
    has_earlier_error: bool,
    is_stage_wrong: bool,
    /// Whether the request carried an error into the fork with spare lanes that it is in.
    was_wrong_at_fork: bool,
    /// Whether the last attempt was turned down, so that any link that follows belongs to another.
    is_rejected: bool,
    /// The lanes beside one that has stopped still run, but the request is out.
    has_stopped: bool,
}

impl<'a> TimelineBuilder<'a> {
    fn new(solved: &'a Solved, stage_starts: &'a [StageStarts]) -> Self {
        Self {
            solved,
            stage_starts,
            events: Vec::new(),
            at: PathLinkId { path: 0, link_id: LinkId::step(0) },
            is_at_final_gate: false,
            stage: LinkId::step(0),
            has_earlier_error: false,
            is_stage_wrong: false,
            was_wrong_at_fork: false,
            is_rejected: false,
            has_stopped: false,
        }
    }

    fn is_wrong(&self) -> bool {
        self.has_earlier_error || self.is_stage_wrong
    }

    fn push(&mut self, kind: EventKind) {
        if self.events.len() < MOST_EVENTS || matches!(kind, EventKind::Ends(_)) {
            let is_wrong = self.is_wrong();
            self.events.push(TimelineEvent { at: self.at, is_at_final_gate: self.is_at_final_gate, kind, is_wrong });
        }
    }

    fn end(mut self, ending: Ending) -> Timeline {
        self.push(EventKind::Ends(ending));
        self.events
    }

    fn record(&mut self, event: RunEvent) {
        match event {
            RunEvent::Restart(_) => self.restart(),
            RunEvent::SpareFork { .. } => self.was_wrong_at_fork = self.is_wrong(),
            // What one lane came to counts only when they all have ended.
            RunEvent::LaneEnded { .. } => {
                self.has_stopped = false;
                self.has_earlier_error = self.was_wrong_at_fork;
                self.is_stage_wrong = false;
            }
            RunEvent::LanesCounted { right, needed, .. } => self.is_stage_wrong = right < needed,
            _ if self.has_stopped => {}
            RunEvent::Branch(path) => self.at.path = path,
            RunEvent::Link { link, nth, right, .. } => {
                self.reach(LinkInRun { link, nth });
                self.pass_link(right);
            }
            RunEvent::Failed { link, nth, cause, .. } => {
                self.reach(LinkInRun { link, nth });
                self.push(if cause == StopCause::TurnLimit { EventKind::RunsOutOfTurns } else { EventKind::Fails });
            }
            RunEvent::Repeated => {
                let end_of_stage = self.at;
                self.go_again();
                self.at = end_of_stage;
                self.pass_link(false);
            }
            RunEvent::Unanswered { .. } => self.is_rejected = true,
            RunEvent::Judged { right, verdict, .. } => self.judge(right, verdict == Verdict::Accepted),
            RunEvent::GaveUp { fallback, right } => {
                self.is_rejected = false;
                self.is_stage_wrong = !right;
                self.has_stopped = fallback == Fallback::Stop;
                if fallback == Fallback::Human {
                    self.push(EventKind::GoesToHuman);
                }
            }
            RunEvent::FinalGate { right, passed } => {
                self.is_at_final_gate = true;
                self.has_earlier_error = false;
                self.is_stage_wrong = !right;
                self.judge(right, passed);
            }
            _ => {}
        }
    }

    fn reach(&mut self, place: LinkInRun) {
        let link_id = self.solved.outline(self.at.path).link_id_in_run(place);
        if self.is_rejected {
            self.go_again();
        } else if self.stage_starts[self.at.path].contains(&(place.link, link_id.step)) {
            self.has_earlier_error = self.is_wrong();
            self.is_stage_wrong = false;
            self.stage = link_id;
        }
        self.at.link_id = link_id;
    }

    fn pass_link(&mut self, is_right: bool) {
        let stride = self.solved.compiled.path(self.at.path).chain.steps.div_ceil(MOST_QUIET_STEPS);
        let is_notable = !is_right && (stride == 1 || !self.is_wrong());
        self.is_stage_wrong |= !is_right;
        if is_notable {
            self.push(EventKind::Slips);
        } else if stride == 1 || (self.at.link_id.role == Role::Step && self.at.link_id.step.is_multiple_of(stride)) {
            self.push(EventKind::Passes);
        }
    }

    fn judge(&mut self, is_right: bool, is_accepted: bool) {
        let had_slipped = std::mem::replace(&mut self.is_stage_wrong, !is_right);
        self.is_rejected = !is_accepted;
        match (is_accepted, is_right) {
            (true, true) if had_slipped => self.push(EventKind::Outvoted),
            (true, true) => {}
            (true, false) => self.push(EventKind::Missed),
            (false, true) => self.push(EventKind::FalseAlarm),
            (false, false) => self.push(EventKind::Caught),
        }
    }

    fn go_again(&mut self) {
        self.is_rejected = false;
        self.is_stage_wrong = false;
        self.at.link_id = self.stage;
        self.push(EventKind::GoesAgain);
    }

    fn restart(&mut self) {
        self.is_at_final_gate = false;
        self.has_stopped = false;
        self.has_earlier_error = false;
        self.stage = self.solved.outline(self.at.path).link_id_of(0);
        self.go_again();
    }
}
