//! The pane that every question has: the question as its title, the answer in words, and room for a chart.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::ui::canvas::{Canvas, padded, split_top, width};

/// A chart is set apart from the answer by an empty row where this many rows are left.
const LEAST_ROWS_FOR_A_GAP: u16 = 14;

/// A question, and its answer in words.
pub struct Answer {
    pub question: String,
    pub text: String,
}

/// Draws the pane, and returns the room under the answer. A question that is too long for the border goes inside.
pub fn pane(canvas: &mut Canvas, area: Rect, answer: &Answer) -> Rect {
    let theme = canvas.theme;
    let question = answer.question.as_str();
    let fits = width(question) + 4 <= area.width;
    let mut rest = padded(canvas.pane(area, if fits { question } else { "" }, false));
    if !fits {
        rest = text(canvas, rest, question, theme.strong());
    }
    rest = text(canvas, rest, &answer.text, theme.accent());
    split_top(rest, u16::from(rest.height >= LEAST_ROWS_FOR_A_GAP)).1
}

/// Writes a paragraph in at most half of the area, and returns the rest.
pub fn text(canvas: &mut Canvas, area: Rect, text: &str, style: Style) -> Rect {
    let rows = canvas.paragraph(split_top(area, area.height.div_ceil(2)).0, text, style);
    split_top(area, rows).1
}

/// Names a chart's axes, one above it and one on the bottom border of its `pane`. Returns the room for the chart.
pub fn name_axes(canvas: &mut Canvas, pane: Rect, area: Rect, up: &str, across: &str) -> Rect {
    let style = canvas.theme.dim();
    canvas.line(area, 0).put(&format!("↑ {up}"), style);
    canvas.bottom_border(pane).right(&format!(" {across} → "), style);
    split_top(area, 1).1
}
