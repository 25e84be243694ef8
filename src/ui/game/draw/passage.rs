//! Paragraphs, set apart where there is room for that.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::ui::canvas::{Canvas, padded, split_top, wrap};
use crate::ui::controls::Tone;
use crate::ui::game::wording::Passage;
use crate::ui::widgets::theme::Theme;

fn style(tone: Tone, theme: Theme) -> Style {
    match tone {
        Tone::Plain => theme.plain(),
        Tone::Strong => theme.strong(),
        Tone::Dim => theme.dim(),
        Tone::Good => theme.verdict(true).bold(),
        Tone::Bad => theme.verdict(false).bold(),
        Tone::Warning => theme.warning(),
    }
}

/// The rows that the paragraphs take at the least.
pub fn rows(paragraphs: &[(Tone, String)], columns: u16) -> u16 {
    paragraphs.iter().map(|(_, text)| wrap(text, columns).len() as u16).sum()
}

/// The rows that the paragraphs take with a blank line between each two.
pub fn spaced_rows(paragraphs: &[(Tone, String)], columns: u16) -> u16 {
    rows(paragraphs, columns) + (paragraphs.len() as u16).saturating_sub(1)
}

/// Returns the rows that are left.
pub fn draw(canvas: &mut Canvas, area: Rect, paragraphs: &[(Tone, String)]) -> Rect {
    let gap = u16::from(spaced_rows(paragraphs, area.width) <= area.height);
    paragraphs.iter().fold(area, |rest, (tone, text)| {
        let rows = canvas.paragraph(rest, text, style(*tone, canvas.theme));
        split_top(rest, rows + gap).1
    })
}

/// Returns the rows that are left inside the pane.
pub fn in_pane(canvas: &mut Canvas, area: Rect, passage: &Passage) -> Rect {
    let inner = padded(canvas.pane(area, &passage.title, false));
    draw(canvas, inner, &passage.paragraphs)
}
