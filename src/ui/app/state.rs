//! The app's state, and what follows from it. Whatever can be derived is not stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::boards::Boards;
use super::notes::FileNotes;
use crate::base::Result;
use crate::engine::Figure;
use crate::lesson::game::Seed;
use crate::lesson::{Play, Progress, SavedGame};
use crate::measure::layers::Recipe;
use crate::scenario::Scenario;
use crate::ui::action::View;
use crate::ui::board::{BoardView, Quiz};
use crate::ui::compare::CompareView;
use crate::ui::context::Context;
use crate::ui::dialog::Dialog;
use crate::ui::document::Document;
use crate::ui::experiments::ExperimentsView;
use crate::ui::explore::ExploreView;
use crate::ui::files::Files;
use crate::ui::jobs::{Job, JobResults, Question, Queue, Solved};
use crate::ui::lesson::{Course, LessonScreen, LessonView};
use crate::ui::message::Message;
use crate::ui::runs::RunsView;
use crate::ui::setup::SetupView;
use crate::ui::transition::CurveTransition;
use crate::ui::why::WhyView;

/// The app. Hosts change it only through [`App::update`], and the drawing code only reads it.
#[derive(Clone, Debug)]
pub struct App {
    /// Whether the app is on a projector, in front of a room.
    pub is_presenting: bool,
    /// Whether the user has swapped the colours for a dark and a light terminal.
    pub is_palette_swapped: bool,
    /// The figure that ranks designs.
    pub rank_by: Figure,
    /// The figure that the board's previews show outside a lesson.
    pub watched: Figure,
    pub(super) file_notes: FileNotes,
    pub(super) view: View,
    pub(super) boards: Boards,
    pub compare: CompareView,
    pub why: WhyView,
    pub runs: RunsView,
    pub explore: ExploreView,
    pub setup: SetupView,
    /// The picture of the experiments, which covers the view or the lesson while it is open.
    pub(super) experiments: Option<ExperimentsView>,
    /// The game that the stored progress holds.
    pub(super) stored_game: Option<SavedGame>,
    /// The word that the game opens on, the next time that it is opened.
    pub(super) offered_word: Option<Seed>,
    pub(super) course: Course,
    pub(super) files: Files,
    pub(super) dialog: Option<Dialog>,
    pub(super) message: Option<Message>,
    /// The job that gives the next message, after a switch between textbook and calibrated values.
    pub(super) switch_to_explain: Option<Job>,
    pub(super) results: JobResults,
    pub has_motion: bool,
    pub(super) transition: CurveTransition,
    /// The jobs that the host has been told to do, and has not finished.
    pub(super) running: BTreeMap<Queue, Arc<Job>>,
}

impl App {
    /// Builds the scenario and solves it, so that the first screen has figures.
    pub async fn open(recipe: Recipe) -> Result<Self> {
        let file_notes = FileNotes::of(&recipe);
        let compare = CompareView::with_runs(recipe.runs().cloned());
        let view = if compare.runs.is_some() { View::Compare } else { View::Board };
        Ok(Self { file_notes, compare, view, ..Self::with_document(Document::open(recipe)?).await })
    }

    pub(super) async fn with_document(own_document: Document) -> Self {
        let solved = Solved::of(Scenario::clone(own_document.scenario())).await;
        Self {
            is_presenting: false,
            is_palette_swapped: false,
            rank_by: Figure::Score,
            watched: Figure::Success,
            file_notes: FileNotes::default(),
            view: View::Board,
            boards: Boards::new(own_document),
            compare: CompareView::default(),
            why: WhyView::default(),
            runs: RunsView::default(),
            explore: ExploreView::default(),
            setup: SetupView::default(),
            experiments: None,
            stored_game: None,
            offered_word: None,
            course: Course::default(),
            files: Files::default(),
            dialog: None,
            message: None,
            switch_to_explain: None,
            results: JobResults::new(solved),
            has_motion: true,
            transition: CurveTransition::default(),
            running: BTreeMap::new(),
        }
    }

    /// The same app, for a learner who has come this far.
    pub fn with_progress(mut self, mut progress: Progress) -> Self {
        self.stored_game = progress.game.take();
        self.course.progress = progress;
        self
    }

    /// What the screens share, for them to read.
    pub fn context(&self) -> Context<'_> {
        Context {
            document: self.document(),
            results: &self.results,
            rank_by: self.rank_by,
            watched: self.watched,
            seed: self.runs.seed,
            play: self.play(),
            progress: &self.course.progress,
            is_masked: self.is_masked(),
            is_in_game: self.boards.game().is_some(),
            message: self.message(),
            transition: &self.transition,
        }
    }

    pub fn view(&self) -> View {
        match self.lesson_view().map(|lesson| &lesson.screen) {
            Some(LessonScreen::Why) => View::Why,
            Some(_) => View::Board,
            None if self.boards.game().is_some() => View::Board,
            None => self.view,
        }
    }

    /// The document on show: the lesson's or the game's, or else the user's own.
    pub fn document(&self) -> &Document {
        self.boards.shown().1
    }

    pub fn own_document(&self) -> &Document {
        &self.boards.own_document
    }

    pub fn scenario(&self) -> &Scenario {
        self.document().scenario()
    }

    pub fn board(&self) -> &BoardView {
        self.boards.shown().0
    }

    pub fn board_mut(&mut self) -> &mut BoardView {
        self.boards.shown_mut().0
    }

    pub fn lesson_view(&self) -> Option<&LessonView> {
        self.boards.lesson().map(|(lesson, _)| lesson)
    }

    pub fn play(&self) -> Option<&Play> {
        self.lesson_view().map(|lesson| &lesson.play)
    }

    pub fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }

    pub fn message(&self) -> Option<&Message> {
        self.message.as_ref()
    }

    /// Whether the view on show has its details open.
    pub fn shows_details(&self) -> bool {
        match self.view() {
            View::Compare => self.compare.shows_details(),
            View::Why => self.why.shows_details,
            View::Runs => self.runs.shows_details,
            View::Board | View::Explore | View::Setup => false,
        }
    }

    /// Why the board may differ from its files.
    pub fn sync_error(&self) -> Option<&str> {
        self.files.sync_error.as_deref()
    }

    /// Whether the host has yet to answer a write.
    #[cfg(test)]
    pub fn is_writing(&self) -> bool {
        self.files.unanswered_writes > 0
    }

    pub fn offers_tour(&self) -> bool {
        !self.course.progress.welcomed && !self.is_presenting && self.compare.runs.is_none()
    }

    pub fn is_predicting(&self) -> bool {
        self.play().is_some_and(Play::is_predicting)
    }

    /// Whether every figure is hidden until someone has guessed, or for the length of the game.
    pub fn is_masked(&self) -> bool {
        // The figures of an earlier page may be the answer to this one.
        let shows_an_earlier_page = self.is_predicting() && !self.results.has_finished(&self.figures_job());
        self.boards.game().is_some()
            || self.board().quiz == Quiz::Asking
            || self.play().is_some_and(Play::hides_figures)
            || shows_an_earlier_page
    }

    fn figures_job(&self) -> Job {
        let document = self.document();
        let reference = document.reference().map(|reference| (document.reference_label(), reference));
        Job::new(document.scenario(), Question::Figures(reference))
    }

    /// The job that the screen needs of a queue and has no final result for, if there is one.
    pub(super) fn job_to_do(&self, queue: Queue) -> Option<Job> {
        let document = self.document();
        let needed = match (queue, self.view()) {
            (Queue::Figures, _) => self.figures_job(),
            (Queue::Search, _) => self.search_job()?,
            _ if self.boards.game().is_some() => return None,
            (Queue::Auxiliary, _) if self.switch_to_explain.is_some() => self.switch_to_explain.clone()?,
            (Queue::Analysis, view) if view == View::Board || self.experiments.is_some() => self.prediction_job()?,
            _ if self.experiments.is_some() => return None,
            (Queue::Previews, View::Board) => self.board().previews_job(&self.context())?,
            (Queue::Simulation, View::Runs) if self.runs.shows_limit(document) => return None,
            (Queue::Simulation, View::Board | View::Runs) => Job::live(document, self.runs.seed),
            (Queue::Auxiliary, View::Board) if self.lacks_timelines() => self.context().timelines_job(),
            (Queue::Auxiliary, View::Board) if self.boards.lesson().is_none() => Job::best_move(document, self.rank_by),
            (Queue::Auxiliary, View::Runs) => self.runs.job(document),
            (Queue::Analysis, View::Compare) if self.compare.runs_on_show().is_none() => {
                CompareView::job(document, self.rank_by)
            }
            (Queue::Analysis, View::Explore) => self.explore.job(document, self.rank_by),
            _ => return None,
        };
        let is_over = self.results.has_finished(&needed) || self.explore.has_stopped(&needed);
        (!is_over && needed.queue() == queue).then_some(needed)
    }

    /// A search starts only in Explore. It goes on out of sight for as long as it is about the user's board.
    fn search_job(&self) -> Option<Job> {
        let job = || self.explore.job(&self.boards.own_document, self.rank_by);
        if self.view() == View::Explore {
            return Some(job());
        }
        self.running.get(&Queue::Search).and_then(|running| Some(job()).filter(|job| *job == **running))
    }

    /// Whether the screen still lacks a result from one of these queues.
    pub fn is_waiting_for(&self, queues: &[Queue]) -> bool {
        queues.iter().any(|queue| self.job_to_do(*queue).is_some())
    }
}
