//! What moves as time passes. The app has no clock: while it is moving, its host sends it `Action::Tick`.

use std::time::Duration;

use super::action::{FlowAction, View};
use super::context::{Requests, Tone};
use super::flow::{Flow, FlowMoment};
use super::glide::CurveShape;
use super::jobs::{Job, Journey, Question, Solved};
use super::state::App;
use super::views::board::{Chart, Enlarged};
use crate::engine::{Figures, Point};

impl App {
    /// The same app, in which nothing moves unless a key moves it.
    pub fn without_motion(mut self) -> Self {
        self.has_motion = false;
        self.glide.finish();
        self
    }

    /// Whether the host should send `Action::Tick`, about 30 times a second.
    pub fn is_moving(&self) -> bool {
        self.glide.is_moving() || self.is_flow_running()
    }

    pub(super) fn tick(&mut self, time: Duration) {
        self.glide.tick(time);
        if self.is_flow_running()
            && let Some(flow) = &mut self.board_mut().flow
        {
            flow.tick(time);
        }
    }

    /// The flow, if there is one and it is in sight. It would give hidden figures away.
    pub fn flow(&self) -> Option<Flow> {
        let board = self.board();
        board.flow.filter(|_| self.view() == View::Board && !board.is_link_open && !self.is_masked())
    }

    /// Where the flowing requests are now, once they have been simulated.
    pub fn flow_moment(&self) -> Option<FlowMoment> {
        Some(self.flow()?.moment(self.journeys()?))
    }

    /// Whether time moves the flow on, or would if no dialog covered it.
    pub(super) fn is_flow_playing(&self) -> bool {
        let flow = self.flow().zip(self.journeys());
        self.has_motion && flow.is_some_and(|(flow, journeys)| !flow.is_paused && !flow.is_over(journeys))
    }

    fn is_flow_running(&self) -> bool {
        self.is_flow_playing() && self.dialog.is_none()
    }

    pub(super) fn journeys_job(&self) -> Job {
        Job::new(self.document().scenario(), Question::Journeys { seed: self.runs.seed })
    }

    fn journeys(&self) -> Option<&[Journey]> {
        self.results.journeys.of(&self.journeys_job()).filter(|_| !self.is_stale()).map(Vec::as_slice)
    }

    pub(super) fn lacks_journeys(&self) -> bool {
        self.flow().is_some() && !self.results.has_finished(&self.journeys_job())
    }

    /// Starts the counts again for the runs of another design. One that was skipped to its end stays there.
    pub(super) fn rewind_flow(&mut self) {
        if let Some(flow) = &mut self.board_mut().flow {
            flow.rewind();
        }
    }

    pub(super) fn update_flow(&mut self, action: FlowAction, requests: &mut Requests) {
        if self.is_masked() {
            return requests.say(Tone::Plain, "That would give the answer away. Guess first.");
        }
        let earlier = self.flow();
        let mut flow = earlier.unwrap_or_default();
        let is_over = self.journeys().is_some_and(|journeys| flow.is_over(journeys));
        match action {
            FlowAction::SkipToEnd => flow.is_skipped = true,
            FlowAction::PlayOrPause if is_over => flow = Flow::default(),
            FlowAction::PlayOrPause if self.has_motion => flow.is_paused = earlier.is_some() && !flow.is_paused,
            FlowAction::PlayOrPause => {
                requests.say(Tone::Plain, "Motion is off. n moves the requests on by one beat, and N to the end.");
                flow.step();
            }
            FlowAction::Step => flow.step(),
        }
        let board = self.board_mut();
        board.flow = Some(flow);
        board.is_link_open = false;
        board.enlarged = board.enlarged.map(|_| Enlarged::Chain);
    }

    /// Sets things moving towards what the board now shows.
    pub(super) fn follow_board(&mut self) {
        let shows_curve = self.view() == View::Board && self.board().chart == Chart::Right && !self.is_masked();
        self.glide.aim_at(shows_curve.then(|| self.resting_shape()));
        if !self.has_motion {
            self.glide.finish();
        }
    }

    /// A design's figures and curve for the branch that is singled out, or else for all requests.
    pub fn charted<'a>(&self, solved: &'a Solved) -> (&'a Figures, &'a [Point]) {
        match solved.path_of(self.singled_out().and_then(|path| path.branch)) {
            Some(path) => (&solved.paths[path.number].figures, &solved.paths[path.number].curve),
            None => (&solved.figures, &solved.curve),
        }
    }

    /// The compounding curve at this moment.
    pub fn curve_shape(&self) -> CurveShape {
        self.glide.shape().filter(|_| self.glide.is_moving()).unwrap_or_else(|| self.resting_shape())
    }

    /// The compounding curve once it has stopped gliding.
    pub fn resting_shape(&self) -> CurveShape {
        let (_, curve) = self.charted(self.solved());
        let earlier = self.reference().map_or(&[][..], |reference| self.charted(&reference.solved).1);
        let floor = if self.board().is_zoomed { CurveShape::zoomed_floor(curve.iter().chain(earlier)) } else { 0.0 };
        CurveShape::of(curve, floor)
    }
}
