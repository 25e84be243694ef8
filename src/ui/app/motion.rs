//! What moves as time passes. The app has no clock: while it is moving, its host sends it `Action::Tick`.

use std::time::Duration;

use super::GUESS_FIRST;
use super::state::App;
use crate::ui::action::{FlowAction, View};
use crate::ui::board::{Chart, Enlarged, Flow};
use crate::ui::context::Requests;
use crate::ui::message::Tone;

impl App {
    /// The same app, in which nothing moves unless a key moves it.
    pub fn without_motion(mut self) -> Self {
        self.has_motion = false;
        self.transition.finish();
        self
    }

    /// Whether the host should send `Action::Tick`, about 30 times a second.
    pub fn is_moving(&self) -> bool {
        self.transition.is_moving() || self.is_flow_running()
    }

    pub(super) fn tick(&mut self, time: Duration) {
        self.transition.tick(time);
        if self.is_flow_running()
            && let Some(flow) = &mut self.board_mut().flow
        {
            flow.tick(time);
        }
    }

    /// The flow, if there is one and it is in sight.
    pub fn flow(&self) -> Option<Flow> {
        self.board().visible_flow(&self.context()).filter(|_| self.view() == View::Board && self.experiments.is_none())
    }

    /// A flow that a lesson's page starts is part of that page, so going back leaves the lesson.
    pub(super) fn has_flow_to_dismiss(&self) -> bool {
        self.flow().is_some() && !self.context().play.is_some_and(|play| play.page().starts_flow)
    }

    /// Whether time moves the flow on, or would if no dialog covered it.
    pub(super) fn is_flow_playing(&self) -> bool {
        let flow = self.flow().zip(self.context().timelines());
        self.has_motion && flow.is_some_and(|(flow, timelines)| !flow.is_paused && !flow.is_over(timelines))
    }

    fn is_flow_running(&self) -> bool {
        self.is_flow_playing() && self.dialog.is_none()
    }

    pub(super) fn lacks_timelines(&self) -> bool {
        self.flow().is_some() && !self.results.has_finished(&self.context().timelines_job())
    }

    /// Starts the counts again for the runs of another design. One that was skipped to its end stays there.
    pub(super) fn rewind_flow(&mut self) {
        if let Some(flow) = &mut self.board_mut().flow {
            flow.rewind();
        }
    }

    pub(super) fn update_flow(&mut self, action: FlowAction, requests: &mut Requests) {
        if self.is_masked() {
            return requests.say(Tone::Plain, GUESS_FIRST);
        }
        let earlier = self.flow();
        let mut flow = earlier.unwrap_or_default();
        let is_over = self.context().timelines().is_some_and(|timelines| flow.is_over(timelines));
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
        let shape = shows_curve.then(|| self.board().resting_shape(&self.context()));
        self.transition.move_to(shape);
        if !self.has_motion {
            self.transition.finish();
            // A flow that a lesson's page has started cannot play, so it shows how its requests end.
            if let Some(flow) = self.board_mut().flow.as_mut().filter(|flow| !flow.is_paused) {
                flow.is_skipped = true;
            }
        }
    }
}
