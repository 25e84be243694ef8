//! The published experiments on a lever: the picture of their studies, and the lines that other screens cite.

pub mod controls;
mod draw;
mod note;

pub use draw::{draw, draw_pane};
pub use note::Note;

use super::action::Cursor;
use super::context::Context;
use super::cursor::{cycle, stepped};
use super::jobs::{Job, Question, Shown};
use crate::analysis::experiments::{Prediction, StudyResult, Subject, TaskKind, TestedMove, wording};
use crate::scenario::{Field, Scenario};

/// What opens where no lever with experiments is selected. It has the most studies.
pub const DEFAULT_MOVE: TestedMove = TestedMove::Agents;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExperimentsView {
    pub tested: TestedMove,
    /// The selected study's place among the rows.
    cursor: usize,
    /// If the selected study is open, how many of its details are scrolled past.
    study_scroll: Option<usize>,
}

/// A move's studies in the order of the picture: agents' tasks, and then single questions.
fn study_rows(tested: TestedMove) -> Vec<(TaskKind, StudyResult)> {
    let of_kind = |kind| tested.results().rows(kind).into_iter().map(move |row| (kind, row));
    TaskKind::ALL.into_iter().flat_map(of_kind).collect()
}

/// The move to show. For a lever it is that of its setting, or else the first of its moves.
pub fn move_for(subject: &Subject, scenario: &Scenario) -> Option<TestedMove> {
    let first = subject.moves().first().copied()?;
    let Subject::Lever(lever) = subject else { return Some(first) };
    Some(TestedMove::cited_at(lever, &lever.get(scenario)).unwrap_or(first))
}

/// The move that a lesson's page names, or else that of the selected lever.
pub fn move_on_board(selected: Option<&'static Field>, context: &Context) -> TestedMove {
    let named = context.play.and_then(|play| play.page().experiments.clone());
    let subject = named.or(selected.map(Subject::Lever));
    subject.and_then(|subject| move_for(&subject, context.scenario())).unwrap_or(DEFAULT_MOVE)
}

pub fn prediction_job(tested: TestedMove, context: &Context) -> Job {
    Job::new(context.document.scenario(), Question::Prediction(tested))
}

/// The latest prediction for this move. It holds nothing if the move has nothing to act on.
fn prediction<'a>(tested: TestedMove, context: &Context<'a>) -> Option<Shown<'a, Option<Prediction>>> {
    let kept = &context.results.prediction;
    let is_of_move = kept.job()?.question == Question::Prediction(tested);
    kept.shown_for(&prediction_job(tested, context)).filter(|_| is_of_move)
}

impl ExperimentsView {
    pub fn of(tested: TestedMove) -> Self {
        Self { tested, cursor: 0, study_scroll: None }
    }

    /// With the study in this row open.
    pub fn of_study(tested: TestedMove, row: usize) -> Self {
        Self { tested, cursor: row, study_scroll: Some(0) }
    }

    pub fn is_study_open(self) -> bool {
        self.study_scroll.is_some()
    }

    /// The view after a move of the cursor, or nothing if that closes it.
    pub fn moved(self, cursor: Cursor) -> Option<Self> {
        let rows = study_rows(self.tested);
        let row_at = |by| stepped(self.cursor, by, rows.len());
        Some(match (cursor, self.study_scroll) {
            (Cursor::Back, None) => return None,
            (Cursor::Back | Cursor::Enter, Some(_)) => Self { study_scroll: None, ..self },
            (Cursor::Enter, None) => Self::of_study(self.tested, self.cursor),
            (Cursor::Down(by), None) => Self { cursor: row_at(by), ..self },
            (Cursor::Right(by), None) => Self::of(cycle(&TestedMove::ALL, self.tested, by.signum())),
            (Cursor::Right(by), Some(_)) => Self::of_study(self.tested, row_at(by)),
            (Cursor::Down(by), Some(scroll)) => {
                let details = wording::details(&rows[self.cursor].1).len();
                Self { study_scroll: Some(stepped(scroll, by, details)), ..self }
            }
            (Cursor::To(_), _) => self,
        })
    }

    /// The word for a key in the last line of the screen.
    pub fn hint_word(self, cursor: Cursor, usual: &'static str) -> Option<&'static str> {
        match cursor {
            Cursor::Down(_) if self.is_study_open() => Some("scroll"),
            Cursor::Right(_) if self.is_study_open() => Some("study"),
            Cursor::Enter if self.is_study_open() => None,
            _ => Some(usual),
        }
    }
}
