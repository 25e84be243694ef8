//! The panes of the board that a lesson's page is about.

use ratatui::layout::Rect;

use crate::analysis::lever::Lever;
use crate::lesson::{LessonPane, Phase, Play};
use crate::ui::board::{self, BoardView};
use crate::ui::canvas::{Canvas, split_left, split_top};
use crate::ui::context::Context;
use crate::ui::{compare, experiments};

const LEAST_ROWS_FOR_OUTCOMES: u16 = 6;
const LEAST_ROWS_FOR_EXPERIMENTS: u16 = 5;
const ROWS_FOR_LEVERS_AND_FLOW: u16 = 20;

/// The rows that the levers take out of `height`, or 0 if they are not shown. Where there is no room for both the
/// levers and the page's own pane, a page that is tried shows the levers, and one that is only read shows its pane.
fn lever_rows(board: &BoardView, context: &Context, height: u16) -> u16 {
    let levers = board.rows(context.scenario()).len() as u16;
    // The border takes two more rows, and the preview one.
    let rows = levers + 3;
    let is_tried = context.play.is_some_and(|play| play.page().phase == Phase::Try);
    let pane_rows = if context.focus() == Some(LessonPane::Matrix) { 8 } else { 7 };
    let needs_room = board.visible_flow(context).is_some() && height < ROWS_FOR_LEVERS_AND_FLOW;
    let is_shown =
        is_tried || context.focus() == Some(LessonPane::Levers) || (rows + pane_rows <= height && !needs_room);
    if levers > 0 && is_shown { rows } else { 0 }
}

/// The experiments have the whole width. On a page that is tried, the levers and the outcomes stand above them.
fn with_experiments(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let shows_levers = context.play.is_some_and(Play::shows_levers);
    let rows = if shows_levers { lever_rows(board, context, area.height).max(LEAST_ROWS_FOR_OUTCOMES) } else { 0 };
    let (top, low) = split_top(area, rows);
    if shows_levers {
        let (left, right) = split_left(top, board::left_width(area.width));
        board::draw_levers(canvas, left, board, context);
        board::draw_outcomes(canvas, right, context);
    }
    if low.height >= LEAST_ROWS_FOR_EXPERIMENTS {
        let tested = experiments::move_on_board(board.selected_field(context), context);
        experiments::draw_pane(canvas, low, tested, context);
    }
}

/// Draws the panes of the board that the page is about.
pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    if let Some(table) = context.play.and_then(|play| play.page().table.as_ref()) {
        return super::table::draw(canvas, area, table);
    }
    if context.focus() == Some(LessonPane::Experiments) {
        return with_experiments(canvas, area, board, context);
    }
    let (left, right) = split_left(area, board::left_width(area.width));
    let shows_chain = matches!(context.focus(), Some(LessonPane::Chain | LessonPane::Link))
        || board.is_link_open
        || board.visible_flow(context).is_some()
        || board.lever(context) == Some(Lever::Checks);
    let roomy = area.height >= 22 && area.width >= 100;
    let rows = lever_rows(board, context, area.height);
    let (top, low) = split_top(left, if area.height < rows + 5 { area.height } else { rows });
    if rows > 0 {
        board::draw_levers(canvas, top, board, context);
    }
    let (top_right, low_right) = split_top(right, if roomy { board::TOP_ROWS } else { area.height });
    board::draw_outcomes(canvas, top_right, context);
    if roomy {
        board::draw_curve(canvas, low_right, board, context);
    }
    match context.focus() {
        _ if low.height < 4 => {}
        Some(LessonPane::Matrix) if !board.is_link_open => {
            let (upper, lower) = split_top(low, if low.height >= 15 { 8 } else { low.height });
            compare::draw_matrix(canvas, upper, context, &|_| None);
            if lower.height > 0 {
                board::draw_chain(canvas, lower, board, context);
            }
        }
        _ if shows_chain || roomy => board::draw_chain(canvas, low, board, context),
        _ => board::draw_curve(canvas, low, board, context),
    }
}
