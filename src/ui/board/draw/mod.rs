//! Where the Board's panes stand at each size.

mod about;
pub mod chain;
pub mod curve;
pub mod levers;
mod link;
pub mod outcomes;
mod placeholders;
mod settings;

use ratatui::layout::Rect;

use super::{BoardView, Enlarged};
use crate::ui::canvas::{Canvas, split_left, split_top};
use crate::ui::context::Context;

/// The levers and the outcomes, side by side, need this many rows.
pub const TOP_ROWS: u16 = 13;

/// The width of the left column: the levers, and what is under them.
pub fn left_width(width: u16) -> u16 {
    if width < 80 { width - 20 } else { (width * 55 / 100).max(54 + (width - 80) / 3).min(100) }
}

/// Draws the board, and returns the line that explains it.
pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) -> String {
    let is_roomy = area.height >= 26 && area.width >= 100;
    let is_flowing = board.visible_flow(context).is_some();
    match board.enlarged {
        Some(Enlarged::Curve) => curve::draw(canvas, area, board, context),
        Some(Enlarged::Chain) => chain::draw(canvas, area, board, context),
        None if is_flowing && area.height < 26 => chain::draw(canvas, area, board, context),
        None if is_roomy && !is_flowing => four_panes(canvas, area, board, context),
        None => stacked(canvas, area, board, context),
    }
    if is_flowing {
        return "Each mark is a simulated request: ● right so far, ✗ wrong. Esc ends the flow.".into();
    }
    about::selected_row(board, context)
}

fn four_panes(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let (left, right) = split_left(area, left_width(area.width));
    let rows = if area.height >= 40 { 2 * TOP_ROWS - 4 } else { TOP_ROWS + 1 };
    let (top_left, low_left) = split_top(left, rows);
    let (top_right, low_right) = split_top(right, rows.min(TOP_ROWS + 5));
    levers::draw(canvas, top_left, board, context);
    outcomes::draw(canvas, top_right, context);
    chain::draw(canvas, low_left, board, context);
    curve::draw(canvas, low_right, board, context);
}

/// The levers and the outcomes, with the whole width under them for the curve, the chain or both.
fn stacked(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let rows = if area.height >= 32 { TOP_ROWS + 1 } else { TOP_ROWS.min(area.height.saturating_sub(5)) };
    let (top, low) = split_top(area, rows);
    let (left, right) = split_left(top, left_width(area.width));
    levers::draw(canvas, left, board, context);
    outcomes::draw(canvas, right, context);
    if board.visible_flow(context).is_some() {
        chain::draw(canvas, low, board, context);
    } else if low.height >= 16 {
        let (upper, lower) = split_top(low, low.height / 2);
        curve::draw(canvas, upper, board, context);
        chain::draw(canvas, lower, board, context);
    } else if context.document.link_id.is_some() || board.is_link_open {
        chain::draw(canvas, low, board, context);
    } else {
        curve::draw(canvas, low, board, context);
    }
}
