//! The Compare view: every strategy, ranked on the present task. With two runs loaded, also A against B.

pub mod controls;
mod draw;

pub use draw::matrix::{ROWS as MATRIX_ROWS, draw as draw_matrix};
pub use draw::{about, draw, draw_pane};

use std::sync::Arc;

use super::action::{Action, CompareAction, Cursor, View};
use super::context::{Context, UpdateContext};
use super::cursor::stepped;
use super::document::Document;
use super::jobs::{Comparison, Job, Question, Shown};
use crate::base::Result;
use crate::engine::Figure;
use crate::measure::ab::layer::RunsLayer;
use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    /// The winner, the ranking and the curves.
    #[default]
    Answer,
    /// Every figure of every design.
    Details,
    /// How each strategy sets the levers.
    Matrix,
}

#[derive(Clone, Debug, Default)]
pub struct CompareView {
    /// The selected design's rank.
    pub cursor: usize,
    page: Page,
    /// The two runs that the board was opened on, if it was.
    pub runs: Option<Arc<RunsLayer>>,
    pub shows_runs: bool,
    /// Which of their designs is selected.
    run_cursor: usize,
}

/// The scenario that was fitted to the runs, with these `--set`s.
fn with_design_of_runs(board: &Scenario, runs: &RunsLayer, sets: &[String]) -> Result<Scenario> {
    let mut fitted = Scenario::default();
    runs.layer.apply(&mut fitted)?;
    for set in sets {
        fitted.assign(set)?;
    }
    // What a success is worth is the user's to say, whichever design is tried.
    Ok(Scenario { objective: board.objective, ..fitted })
}

impl CompareView {
    pub fn with_runs(runs: Option<Arc<RunsLayer>>) -> Self {
        Self { runs, shows_runs: true, ..Self::default() }
    }

    pub fn runs_on_show(&self) -> Option<&Arc<RunsLayer>> {
        self.runs.as_ref().filter(|_| self.shows_runs)
    }

    pub fn shows_details(&self) -> bool {
        self.page == Page::Details
    }

    pub fn shows_matrix(&self) -> bool {
        self.page == Page::Matrix
    }

    pub fn toggle_details(&mut self) {
        self.toggle(Page::Details);
    }

    fn toggle(&mut self, page: Page) {
        self.page = if self.page == page { Page::Answer } else { page };
    }

    fn move_among_runs(&mut self, cursor: Cursor, runs: &RunsLayer, context: &mut UpdateContext) {
        match cursor {
            Cursor::Back => context.requests.then(Action::Show(View::Board)),
            Cursor::To(place) => self.run_cursor = place.min(runs.designs.len() - 1),
            Cursor::Right(by) | Cursor::Down(by) => self.run_cursor = stepped(self.run_cursor, by, runs.designs.len()),
            Cursor::Enter => {
                let (_, sets) = &runs.designs[self.run_cursor];
                match with_design_of_runs(context.document.scenario(), runs, sets) {
                    Ok(scenario) => {
                        context.document.commit(scenario, None);
                        context.requests.then(Action::Show(View::Board));
                    }
                    Err(error) => context.requests.show_error(&error),
                }
            }
        }
    }

    pub fn job(document: &Document, by: Figure) -> Job {
        Job::new(document.scenario(), Question::Compare(by))
    }

    pub fn comparison<'a>(context: &Context<'a>) -> Option<Shown<'a, Comparison>> {
        context.results.comparison.shown_for(&Self::job(context.document, context.rank_by))
    }

    /// The design in the selected row of the ranking, if that is on show and up to date.
    pub fn selected_design<'a>(&self, context: &Context<'a>) -> Option<&'a Scenario> {
        let shown = Self::comparison(context).filter(|shown| !shown.is_stale && self.runs_on_show().is_none())?;
        let (design, _) = shown.value.ranked.get(self.cursor).or(shown.value.ranked.last())?;
        Some(&design.scenario)
    }

    pub fn update(&mut self, action: CompareAction, context: &mut UpdateContext) {
        if let (CompareAction::Cursor(cursor), Some(runs)) = (&action, self.runs_on_show().cloned()) {
            return self.move_among_runs(*cursor, &runs, context);
        }
        let comparison = context.results.comparison.of(&Self::job(context.document, context.rank_by));
        match (action, comparison) {
            (CompareAction::SwapMode, _) => self.shows_runs = !self.shows_runs,
            (CompareAction::SwapPanes, _) => self.toggle(Page::Matrix),
            (CompareAction::Cursor(Cursor::Back), _) => context.requests.then(Action::Show(View::Board)),
            (CompareAction::Cursor(Cursor::To(rank)), _) => self.cursor = rank,
            (CompareAction::Cursor(Cursor::Down(by)), Some(comparison)) => {
                self.cursor = stepped(self.cursor, by, comparison.ranked.len());
            }
            (CompareAction::Cursor(Cursor::Enter), Some(comparison)) => {
                let (design, _) = &comparison.ranked[self.cursor.min(comparison.ranked.len() - 1)];
                context.document.commit(design.scenario.clone(), None);
                context.say(format!("{} is on the board. 1 shows it; u takes it back.", design.title));
            }
            (CompareAction::Cursor(_), _) => {}
        }
    }
}
