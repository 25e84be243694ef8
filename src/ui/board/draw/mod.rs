//! Where the Board's panes stand at each size.

pub mod about;
pub mod chain;
pub mod curve;
pub mod levers;
mod link;
mod more;
pub mod outcomes;
mod placeholders;
mod settings;

use ratatui::layout::Rect;

use super::{BoardView, Chart, Enlarged};
use crate::ui::canvas::{Canvas, split_left, split_top};
use crate::ui::context::Context;

/// The rows that the outcomes take in a lesson, above the curve.
pub const TOP_ROWS: u16 = 13;
/// The rows of the levers and the outcomes on the smallest board that shows every lever.
const COMPACT_TOP_ROWS: u16 = 11;
const LEAST_CHAIN_ROWS: u16 = 7;
const LEAST_CURVE_COLUMNS: u16 = 30;
/// The rows of the outcomes on a phone.
const PHONE_OUTCOME_ROWS: u16 = 8;

/// The width of the levers.
pub fn left_width(width: u16) -> u16 {
    if width < 80 { width.saturating_sub(22) } else { (55 + (width - 80) / 2).min(100) }
}

pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let is_flowing = board.visible_flow(context).is_some();
    match board.enlarged {
        Some(Enlarged::Curve) => curve::draw(canvas, area, board, context),
        Some(Enlarged::Chain) => chain::draw(canvas, area, board, context),
        None if is_flowing && area.height < 26 => chain::draw(canvas, area, board, context),
        None if canvas.theme.is_picture_only => outcomes_and_chain(canvas, area, board, context),
        None => four_panes(canvas, area, board, context),
    }
}

/// The board without its levers, which the host shows as controls of its own.
fn outcomes_and_chain(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let (top, low) = split_top(area, PHONE_OUTCOME_ROWS.min(area.height / 2));
    outcomes::draw(canvas, top, context);
    if board.chart == Chart::Right {
        chain::draw(canvas, low, board, context);
    } else {
        curve::draw(canvas, low, board, context);
    }
}

fn top_rows(height: u16, is_presenting: bool) -> u16 {
    match height {
        40.. => 19,
        26.. if is_presenting => 14,
        26.. => 12,
        17.. => COMPACT_TOP_ROWS.min(height - LEAST_CHAIN_ROWS),
        _ => height.saturating_sub(5).min(COMPACT_TOP_ROWS - 1),
    }
}

fn four_panes(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let (top, low) = split_top(area, top_rows(area.height, canvas.theme.presenting));
    let (left, right) = split_left(top, left_width(area.width));
    levers::draw(canvas, left, board, context);
    outcomes::draw(canvas, right, context);
    let needs_whole_width = board.visible_flow(context).is_some() || (board.is_link_open && area.width < 100);
    if needs_whole_width {
        return chain::draw(canvas, low, board, context);
    }
    let (left, right) = split_left(low, chain_width(area.width));
    chain::draw(canvas, left, board, context);
    curve::draw(canvas, right, board, context);
}

/// The chain has three fifths of the width, if that leaves the curve enough.
fn chain_width(columns: u16) -> u16 {
    (columns * 3 / 5).min(columns.saturating_sub(LEAST_CURVE_COLUMNS))
}
