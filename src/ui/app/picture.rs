//! Copies of the app that show what a picture for slides is to show.

use std::sync::Arc;

use super::boards::Boards;
use super::state::App;
use crate::lesson::Lesson;
use crate::scenario::Scenario;
use crate::ui::action::View;
use crate::ui::board::{Chart, Quiz};
use crate::ui::context::{Requests, UpdateContext};
use crate::ui::document::Document;
use crate::ui::experiments::ExperimentsView;
use crate::ui::lesson::LessonView;
use crate::ui::pane::{Pane, PictureOf};

impl App {
    /// A copy with no dialog, quiz or animation.
    pub fn copy_for_export(&self) -> Self {
        let mut still = Self { view: View::Board, dialog: None, experiments: None, ..self.clone() };
        if let Some((_, document)) = self.boards.lesson() {
            still.boards = Boards::new(document.clone());
        }
        still.compare.shows_runs = false;
        still.boards.own_board.quiz = Quiz::Off;
        still.boards.own_board.enlarged = None;
        still.results.best_move = Default::default();
        let still = still.without_motion();
        let mut still = match self.picture_of() {
            PictureOf::Board => still,
            PictureOf::Pane(pane @ Pane::Experiments) => {
                Self { experiments: Some(ExperimentsView::of(self.move_in_question())), ..still }.showing_pane(pane)
            }
            PictureOf::Pane(pane) => still.showing_pane(pane),
            PictureOf::LessonPage => Self { boards: self.boards.clone(), message: None, ..still },
        };
        still.board_mut().flow = None;
        still
    }

    /// What the SVG that was last asked for is to show.
    pub fn picture_of(&self) -> PictureOf {
        self.files.picture_of
    }

    /// An app with this scenario on its board.
    pub async fn of_scenario(scenario: Scenario) -> Self {
        Self::with_document(Document::of(scenario, None)).await
    }

    /// The same app, with the pane on show.
    pub fn showing_pane(mut self, pane: Pane) -> Self {
        self.files.picture_of = PictureOf::Pane(pane);
        self.view = view_of(pane);
        self.why.shows_details = pane == Pane::Why;
        self.experiments = (pane == Pane::Experiments).then(|| ExperimentsView::of(self.move_in_question()));
        self.boards.own_board.is_link_open = pane == Pane::Link;
        self.boards.own_board.chart = match pane {
            Pane::Cost => Chart::Cost,
            Pane::Repeats => Chart::Repeats,
            _ => Chart::Right,
        };
        self
    }

    /// The same app at a page of a lesson, counted from 0, as someone finds it who has solved the pages before it.
    pub fn showing_page(mut self, lesson: Arc<Lesson>, place: usize) -> Self {
        let mut document = Document::of(Scenario::default(), None);
        let requests = &mut Requests::default();
        let context =
            &mut UpdateContext { document: &mut document, results: &self.results, rank_by: self.rank_by, requests };
        let mut view = LessonView::start(Arc::clone(&lesson), context);
        for next in 1..lesson.pages.len().min(place + 1) {
            if let Some(solution) = view.play.page().solution {
                context.document.commit(lesson.scenes[solution].scenario.clone(), None);
            }
            view.turn_to(next, context);
        }
        self.boards.show_lesson((view, document));
        self.files.picture_of = PictureOf::LessonPage;
        self
    }
}

/// The view that has the pane.
fn view_of(pane: Pane) -> View {
    match pane {
        Pane::Matrix | Pane::Ranking | Pane::Rivals => View::Compare,
        Pane::Why => View::Why,
        Pane::Runs => View::Runs,
        Pane::Explore => View::Explore,
        _ => View::Board,
    }
}
