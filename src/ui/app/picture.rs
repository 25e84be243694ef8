//! What a picture for slides can show, and how a copy of the app is made to show it.

use std::sync::Arc;

use super::action::View;
use super::context::{Requests, ViewContext};
use super::document::Document;
use super::state::App;
use super::views::board::Chart;
use super::views::lesson::LessonView;
use crate::lesson::Lesson;
use crate::scenario::Scenario;

/// A part of the app that can be a picture by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Levers,
    Outcomes,
    Curve,
    Cost,
    Repeats,
    Chain,
    Link,
    Matrix,
    Ranking,
    Rivals,
    Why,
    Runs,
    Explore,
}

/// Each pane with its name and a line about it.
pub const PANES: [(Pane, &str, &str); 13] = [
    (Pane::Levers, "levers", "The levers and their settings"),
    (Pane::Outcomes, "outcomes", "What becomes of 100 requests"),
    (Pane::Curve, "curve", "The compounding curve"),
    (Pane::Cost, "cost", "What has been spent, by step"),
    (Pane::Repeats, "repeats", "pass^k and pass@k"),
    (Pane::Chain, "chain", "The chain of links"),
    (Pane::Link, "link", "One link, opened"),
    (Pane::Matrix, "matrix", "What each strategy lets you tune"),
    (Pane::Ranking, "ranking", "Every strategy, ranked"),
    (Pane::Rivals, "rivals", "The curves of a strategy and its nearest rivals"),
    (Pane::Why, "why", "The equation, and a link's factors"),
    (Pane::Runs, "runs", "The simulated runs"),
    (Pane::Explore, "explore", "Explore's chart, which is a sweep at first"),
];

/// What an SVG shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PictureOf {
    #[default]
    Board,
    Pane(Pane),
    /// The page of the lesson that is being played.
    LessonPage,
}

impl Pane {
    pub fn name(self) -> &'static str {
        PANES.iter().find(|(pane, ..)| *pane == self).map_or("", |(_, name, _)| name)
    }

    fn view(self) -> View {
        match self {
            Self::Matrix | Self::Ranking | Self::Rivals => View::Compare,
            Self::Why => View::Why,
            Self::Runs => View::Runs,
            Self::Explore => View::Explore,
            _ => View::Board,
        }
    }
}

impl App {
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
        self.view = pane.view();
        self.own_board.is_link_open = pane == Pane::Link;
        self.own_board.chart = match pane {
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
        let context = &mut ViewContext { document: &mut document, results: &self.results, by: self.by, requests };
        let mut view = LessonView::start(Arc::clone(&lesson), context);
        for next in 1..lesson.pages.len().min(place + 1) {
            if let Some(solution) = view.play.page().solution {
                context.document.commit(lesson.scenes[solution].scenario.clone(), None);
            }
            view.turn_to(next, context);
        }
        self.lesson = Some((view, document));
        self.files.picture_of = PictureOf::LessonPage;
        self
    }
}
