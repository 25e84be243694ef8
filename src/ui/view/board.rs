//! The Board view: where its panes stand at each size, and the line that explains it.

use ratatui::layout::Rect;

use super::surface::{Canvas, split_left, split_top};
use super::{about, chain, curve, levers, outcomes};
use crate::ui::app::App;
use crate::ui::app::views::board::Enlarged;

/// The levers and the outcomes, side by side, need this many rows.
pub const TOP_ROWS: u16 = 13;

/// The width of the left column: the levers, and what is under them.
pub fn left_width(width: u16) -> u16 {
    if width < 80 { width - 20 } else { (width * 55 / 100).max(54 + (width - 80) / 3).min(100) }
}

/// Draws the board, and returns the line that explains it.
pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) -> String {
    let is_roomy = area.height >= 26 && area.width >= 100;
    let is_flowing = app.flow().is_some();
    match app.board().enlarged {
        Some(Enlarged::Curve) => curve::draw(canvas, area, app),
        Some(Enlarged::Chain) => chain::draw(canvas, area, app),
        None if is_flowing && area.height < 26 => chain::draw(canvas, area, app),
        None if is_roomy && !is_flowing => four_panes(canvas, area, app),
        None => stacked(canvas, area, app),
    }
    if is_flowing {
        return "Each mark is a simulated request: ● right so far, ✗ wrong. Esc ends the flow.".into();
    }
    about::selected_row(app)
}

fn four_panes(canvas: &mut Canvas, area: Rect, app: &App) {
    let (left, right) = split_left(area, left_width(area.width));
    let rows = if area.height >= 40 { 2 * TOP_ROWS - 4 } else { TOP_ROWS + 1 };
    let (top_left, low_left) = split_top(left, rows);
    let (top_right, low_right) = split_top(right, rows.min(TOP_ROWS + 5));
    levers::draw(canvas, top_left, app);
    outcomes::draw(canvas, top_right, app);
    chain::draw(canvas, low_left, app);
    curve::draw(canvas, low_right, app);
}

/// The levers and the outcomes, with the whole width under them for the curve, the chain or both.
fn stacked(canvas: &mut Canvas, area: Rect, app: &App) {
    let rows = if area.height >= 32 { TOP_ROWS + 1 } else { TOP_ROWS.min(area.height.saturating_sub(5)) };
    let (top, low) = split_top(area, rows);
    let (left, right) = split_left(top, left_width(area.width));
    levers::draw(canvas, left, app);
    outcomes::draw(canvas, right, app);
    if app.flow().is_some() {
        chain::draw(canvas, low, app);
    } else if low.height >= 16 {
        let (upper, lower) = split_top(low, low.height / 2);
        curve::draw(canvas, upper, app);
        chain::draw(canvas, lower, app);
    } else if app.document().link_id.is_some() || app.board().is_link_open {
        chain::draw(canvas, low, app);
    } else {
        curve::draw(canvas, low, app);
    }
}
