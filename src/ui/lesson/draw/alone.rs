//! A lesson's picture alone, for a host that shows the text and the levers itself.

use ratatui::layout::Rect;

use super::{draw_guesses, histogram, measured};
use crate::analysis::lever::Lever;
use crate::lesson::LessonPane;
use crate::ui::canvas::{Canvas, padded, split_top};
use crate::ui::context::Context;
use crate::ui::lesson::content::{self, PagePart};
use crate::ui::lesson::{LessonScreen, LessonView};
use crate::ui::why::{self, WhyView};
use crate::ui::{board, compare, experiments};

const GUESS_ROWS: u16 = 2;
const OUTCOME_ROWS: u16 = 8;
/// With fewer rows than this under them, the outcomes have the whole picture.
const LEAST_PANE_ROWS: u16 = 6;

pub fn draw(canvas: &mut Canvas, area: Rect, lesson: &LessonView, why: &WhyView, context: &Context) {
    match lesson.screen {
        LessonScreen::Page if !lesson.play.is_on_keep_page() => page(canvas, area, lesson, context),
        LessonScreen::Why => {
            why::draw(canvas, area, why, context);
        }
        // The others are all text.
        _ => {}
    }
}

fn page(canvas: &mut Canvas, area: Rect, lesson: &LessonView, context: &Context) {
    let play = &lesson.play;
    let has_guesses = content::parts(context, play, false).iter().any(|part| matches!(part, PagePart::Guesses));
    let (top, area) = split_top(area, if has_guesses { GUESS_ROWS } else { 0 });
    if has_guesses {
        draw_guesses(canvas, padded(top), play);
    }
    if play.is_predicting() && !play.poll.chat.is_empty() {
        lesson.chat_list().draw(canvas, area);
    } else if play.is_predicting() && !play.shows_board() {
        measured::question(canvas, area, play);
    } else if let Some(measurement) = &play.page().measurement {
        measured::answer(canvas, area, lesson, measurement);
    } else if lesson.shows_histogram() && lesson.board.visible_flow(context).is_none() {
        histogram(canvas, area, play);
    } else if play.page().table.is_none() {
        panes(canvas, area, lesson, context);
    }
}

/// The outcomes, and under them the pane that the page is about.
fn panes(canvas: &mut Canvas, area: Rect, lesson: &LessonView, context: &Context) {
    let board = &lesson.board;
    let focus = lesson.play.page().focus;
    let needs_all_rows = match focus {
        LessonPane::Experiments => !lesson.play.shows_levers(),
        LessonPane::Link => true,
        _ => false,
    };
    let outcome_rows = match area.height {
        rows if needs_all_rows && rows < 2 * OUTCOME_ROWS + LEAST_PANE_ROWS => 0,
        rows if rows < OUTCOME_ROWS + LEAST_PANE_ROWS => rows,
        _ => OUTCOME_ROWS,
    };
    let (top, low) = split_top(area, outcome_rows);
    if !top.is_empty() {
        board::draw_outcomes(canvas, top, context);
    }
    let is_about_chain =
        board.is_link_open || board.visible_flow(context).is_some() || board.lever(context) == Some(Lever::Checks);
    match focus {
        _ if low.is_empty() => {}
        LessonPane::Experiments => {
            let tested = experiments::move_on_board(board.selected_field(context), context);
            experiments::draw_pane(canvas, low, tested, context);
        }
        _ if is_about_chain => board::draw_chain(canvas, low, board, context),
        LessonPane::Chain | LessonPane::Link => board::draw_chain(canvas, low, board, context),
        LessonPane::Matrix => compare::draw_matrix(canvas, low, context, &|_| None),
        _ => board::draw_curve(canvas, low, board, context),
    }
}
