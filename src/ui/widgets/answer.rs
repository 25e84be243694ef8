//! The pane that a view opens on: a question as its title, and the answer in a few sentences.

use ratatui::layout::Rect;

use super::canvas::{CanvasOf, padded, split_top, width, wrap};

/// Draws the pane at the top of the area, and returns the rest. The first text is the answer, and stands out.
/// `least_rows` keeps the rest in its place while a text is still to come.
pub fn draw<T>(canvas: &mut CanvasOf<T>, area: Rect, questions: &[&str], texts: &[&str], least_rows: u16) -> Rect {
    let theme = canvas.theme;
    let rows: usize = texts.iter().map(|text| wrap(text, area.width.saturating_sub(4)).len()).sum();
    let rows = (rows.min(area.height.into()) as u16).max(least_rows);
    let (pane, rest) = split_top(area, rows + 2);
    let mut inner = padded(canvas.pane(pane, fitting_title(questions, pane), false));
    for (place, text) in texts.iter().enumerate() {
        let style = if place == 0 { theme.strong() } else { theme.plain() };
        inner = split_top(inner, canvas.paragraph(inner, text, style)).1;
    }
    rest
}

/// The first of these titles that a pane has room for, or else the last.
pub fn fitting_title<S: AsRef<str>>(titles: &[S], pane: Rect) -> &str {
    let fitting = titles.iter().find(|title| width(title.as_ref()) + 4 <= pane.width);
    fitting.or(titles.last()).map_or("", AsRef::as_ref)
}
