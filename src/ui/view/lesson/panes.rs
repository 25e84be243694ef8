//! The panes of the board that a lesson's page is about.

use ratatui::layout::Rect;

use crate::analysis::lever::Lever;
use crate::lesson::{LessonPane, Phase};
use crate::ui::app::App;
use crate::ui::view::surface::{Canvas, split_left, split_top};
use crate::ui::view::{board, chain, curve, levers, matrix, outcomes};

/// The rows that the levers take out of `height`, or 0 if they are not shown. Where there is no room for both the
/// levers and the page's own pane, a page that is tried shows the levers, and one that is only read shows its pane.
fn lever_rows(app: &App, height: u16) -> u16 {
    let levers = app.board().rows(app.scenario()).len() as u16;
    // The border takes two more rows, and the preview one.
    let rows = levers + 3;
    let is_tried = app.play().is_some_and(|play| play.page().phase == Phase::Try);
    let pane_rows = if app.focus() == Some(LessonPane::Matrix) { 8 } else { 7 };
    let is_shown = is_tried || app.focus() == Some(LessonPane::Levers) || rows + pane_rows <= height;
    if levers > 0 && is_shown { rows } else { 0 }
}

/// Draws the panes of the board that the page is about.
pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    let (left, right) = split_left(area, board::left_width(area.width));
    let shows_chain = matches!(app.focus(), Some(LessonPane::Chain | LessonPane::Link))
        || app.board().is_link_open
        || app.flow().is_some()
        || app.lever() == Some(Lever::Checks);
    let roomy = area.height >= 22 && area.width >= 100;
    let rows = lever_rows(app, area.height);
    let (top, low) = split_top(left, if area.height < rows + 5 { area.height } else { rows });
    if rows > 0 {
        levers::draw(canvas, top, app);
    }
    let (top_right, low_right) = split_top(right, if roomy { board::TOP_ROWS } else { area.height });
    outcomes::draw(canvas, top_right, app);
    if roomy {
        curve::draw(canvas, low_right, app);
    }
    match app.focus() {
        _ if low.height < 4 => {}
        Some(LessonPane::Matrix) if !app.board().is_link_open => {
            let (upper, lower) = split_top(low, if low.height >= 15 { 8 } else { low.height });
            matrix::draw(canvas, upper, app, |_| None);
            if lower.height > 0 {
                chain::draw(canvas, lower, app);
            }
        }
        _ if shows_chain || roomy => chain::draw(canvas, low, app),
        _ => curve::draw(canvas, low, app),
    }
}
