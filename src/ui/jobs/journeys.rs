//! The simulation's first runs, each retold as the stops that a request makes on its way through the chain.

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
/// A journey with more beats than this goes straight to its end.
const MOST_BEATS: usize = 200;

/// What happens to a request in one beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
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
pub struct Beat {
    /// The link, or for a verdict the link before the checkpoint.
    pub at: PathLinkId,
    pub is_at_final_gate: bool,
    pub happening: Happening,
    /// Whether the request carries an error after this beat.
    pub is_wrong: bool,
}

/// One run. Its last beat is its ending.
pub type Journey = Vec<Beat>;

/// The same runs, in the same order, as the live simulation starts with.
pub async fn journeys(solved: &Solved, seed: u64) -> Vec<Journey> {
    let simulator = Simulator::new(&solved.model, seed);
    let stage_starts: Vec<_> = solved.model.paths().map(stage_starts).collect();
    let mut journeys = Vec::new();
    for number in 0..REQUESTS {
        let mut teller = Teller::new(solved, &stage_starts);
        let run = simulator.trace(number, |event| teller.hear(event)).await;
        journeys.push(teller.end(run.ending));
        if (number + 1) % simulator.batch() == 0 {
            pause().await;
        }
    }
    journeys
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

/// Turns the events of one run into beats.
struct Teller<'a> {
    solved: &'a Solved,
    stage_starts: &'a [StageStarts],
    beats: Journey,
    at: PathLinkId,
    is_at_final_gate: bool,
    /// Where the stage in hand starts.
    stage: LinkId,
    /// Whether an earlier stage has left an error, which no retry of this one can mend.
    came_wrong: bool,
    is_stage_wrong: bool,
    /// Whether the last attempt was turned down, so that any link that follows belongs to another.
    is_rejected: bool,
    /// The lanes beside one that has stopped still run, but the request is out.
    has_stopped: bool,
}

impl<'a> Teller<'a> {
    fn new(solved: &'a Solved, stage_starts: &'a [StageStarts]) -> Self {
        Self {
            solved,
            stage_starts,
            beats: Vec::new(),
            at: PathLinkId { path: 0, link_id: LinkId::step(0) },
            is_at_final_gate: false,
            stage: LinkId::step(0),
            came_wrong: false,
            is_stage_wrong: false,
            is_rejected: false,
            has_stopped: false,
        }
    }

    fn is_wrong(&self) -> bool {
        self.came_wrong || self.is_stage_wrong
    }

    fn tell(&mut self, happening: Happening) {
        if self.beats.len() < MOST_BEATS || matches!(happening, Happening::Ends(_)) {
            let is_wrong = self.is_wrong();
            self.beats.push(Beat { at: self.at, is_at_final_gate: self.is_at_final_gate, happening, is_wrong });
        }
    }

    fn end(mut self, ending: Ending) -> Journey {
        self.tell(Happening::Ends(ending));
        self.beats
    }

    fn hear(&mut self, event: RunEvent) {
        match event {
            RunEvent::Restart(_) => self.restart(),
            _ if self.has_stopped => {}
            RunEvent::Branch(path) => self.at.path = path,
            RunEvent::Link { link, nth, right, .. } => {
                self.reach(LinkInRun { link, nth });
                self.pass_link(right);
            }
            RunEvent::Failed { link, nth, cause, .. } => {
                self.reach(LinkInRun { link, nth });
                self.tell(if cause == StopCause::TurnLimit { Happening::RunsOutOfTurns } else { Happening::Fails });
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
                    self.tell(Happening::GoesToHuman);
                }
            }
            RunEvent::FinalGate { right, passed } => {
                self.is_at_final_gate = true;
                self.came_wrong = false;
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
            self.came_wrong = self.is_wrong();
            self.is_stage_wrong = false;
            self.stage = link_id;
        }
        self.at.link_id = link_id;
    }

    fn pass_link(&mut self, is_right: bool) {
        let stride = self.solved.model.path(self.at.path).chain.steps.div_ceil(MOST_QUIET_STEPS);
        let is_news = !is_right && (stride == 1 || !self.is_wrong());
        self.is_stage_wrong |= !is_right;
        if is_news {
            self.tell(Happening::Slips);
        } else if stride == 1 || (self.at.link_id.role == Role::Step && self.at.link_id.step.is_multiple_of(stride)) {
            self.tell(Happening::Passes);
        }
    }

    fn judge(&mut self, is_right: bool, is_accepted: bool) {
        let had_slipped = std::mem::replace(&mut self.is_stage_wrong, !is_right);
        self.is_rejected = !is_accepted;
        match (is_accepted, is_right) {
            (true, true) if had_slipped => self.tell(Happening::Outvoted),
            (true, true) => {}
            (true, false) => self.tell(Happening::Missed),
            (false, true) => self.tell(Happening::FalseAlarm),
            (false, false) => self.tell(Happening::Caught),
        }
    }

    fn go_again(&mut self) {
        self.is_rejected = false;
        self.is_stage_wrong = false;
        self.at.link_id = self.stage;
        self.tell(Happening::GoesAgain);
    }

    fn restart(&mut self) {
        self.is_at_final_gate = false;
        self.has_stopped = false;
        self.came_wrong = false;
        self.stage = self.solved.outline(self.at.path).link_id_of(0);
        self.go_again();
    }
}
