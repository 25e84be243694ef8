//! What a screen reads when it is drawn.

use crate::analysis::advise::Move;
use crate::analysis::explain::outline::PathLinkId;
use crate::engine::{Figure, Figures, Point, RunPath};
use crate::lesson::{LessonPane, Play, Progress};
use crate::scenario::Scenario;
use crate::ui::document::Document;
use crate::ui::jobs::{Job, JobResults, LiveRuns, Question, Reference, Shown, Solved, Timeline};
use crate::ui::message::Message;
use crate::ui::transition::CurveTransition;

pub struct Context<'a> {
    /// The lesson's document, or else the user's own.
    pub document: &'a Document,
    pub results: &'a JobResults,
    /// The figure that ranks designs.
    pub rank_by: Figure,
    /// The figure that the board's previews show outside a lesson.
    pub watched: Figure,
    /// The seed of every simulation on show.
    pub seed: u64,
    /// The lesson that is being played.
    pub play: Option<&'a Play>,
    pub progress: &'a Progress,
    /// Whether every figure is hidden until someone has guessed.
    pub is_masked: bool,
    /// Whether the board is the game's, where not even what a gate catches is known.
    pub is_in_game: bool,
    pub message: Option<&'a Message>,
    pub transition: &'a CurveTransition,
}

impl<'a> Context<'a> {
    pub fn scenario(&self) -> &'a Scenario {
        self.document.scenario()
    }

    /// Whether a lesson is waiting for a guess.
    pub fn is_predicting(&self) -> bool {
        self.play.is_some_and(Play::is_predicting)
    }

    /// The figure that previews show.
    pub fn figure(&self) -> Figure {
        self.play.map_or(self.watched, Play::figure)
    }

    /// The pane that a lesson points at.
    pub fn focus(&self) -> Option<LessonPane> {
        self.play.map(|play| play.page().focus)
    }

    /// The latest figures.
    pub fn solved(&self) -> &'a Solved {
        &self.results.solved
    }

    /// Whether they are those of an earlier board.
    pub fn is_stale(&self) -> bool {
        self.solved().compiled.scenario != *self.scenario()
    }

    pub fn reference(&self) -> Option<&'a Reference> {
        self.results.reference.as_ref()
    }

    pub fn selected_link(&self) -> PathLinkId {
        self.results.selected_link(self.document)
    }

    /// The branch that the curve and Why show alone, if they do not show all.
    pub fn path_shown_alone(&self) -> Option<RunPath<'a>> {
        self.results.path_shown_alone(self.document)
    }

    /// A design's figures and curve for the branch that is shown alone, or else for all requests.
    pub fn charted<'s>(&self, solved: &'s Solved) -> (&'s Figures, &'s [Point]) {
        match solved.path_of(self.path_shown_alone().and_then(|path| path.branch)) {
            Some(path) => (&solved.paths[path.number].figures, &solved.paths[path.number].curve),
            None => (&solved.figures, &solved.curve),
        }
    }

    pub fn live(&self) -> Option<Shown<'a, LiveRuns>> {
        self.results.live.shown_for(&Job::live(self.document, self.seed))
    }

    pub fn is_simulating(&self) -> bool {
        !self.results.has_finished(&Job::live(self.document, self.seed))
    }

    /// `Some(None)` once it is known that no single move helps.
    pub fn best_move(&self) -> Option<&'a Option<Move>> {
        self.results.best_move.of(&Job::best_move(self.document, self.rank_by))
    }

    pub fn timelines_job(&self) -> Job {
        Job::new(self.document.scenario(), Question::Timelines { seed: self.seed })
    }

    /// The runs that flow through the chain, once they have been simulated.
    pub fn timelines(&self) -> Option<&'a [Timeline]> {
        self.results.timelines.of(&self.timelines_job()).filter(|_| !self.is_stale()).map(Vec::as_slice)
    }
}
