//! A lesson's sentence to keep, as large as fits, and the recap of all of a path's.

use ratatui::layout::Rect;

use crate::lesson::Recap;
use crate::ui::canvas::{Canvas, padded, split_bottom, split_left, split_top, width, wrap};
use crate::ui::widgets::big_text;

/// The columns of a number in the recap, with the gap after it.
const NUMBER_WIDTH: u16 = 4;

pub fn draw(canvas: &mut Canvas, area: Rect, sentence: &str) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "Keep", false));
    // Large letters are a picture, so the sentence is also there as text, to copy or to be read aloud.
    let lines = wrap(sentence, inner.width);
    let rows = lines.len().min(inner.height.into()) as u16;
    let (large, caption) = split_bottom(inner, rows);
    let (place, style) = if big_text::sentence(canvas, large, sentence, theme.accent()) {
        (caption, theme.dim())
    } else {
        (split_top(inner, (inner.height - rows) / 2).1, theme.accent().bold())
    };
    for (row, line) in (0..rows).zip(&lines) {
        canvas.line(place, row).at(place.width.saturating_sub(width(line)) / 2).put(line, style);
    }
}

pub fn recap(canvas: &mut Canvas, area: Rect, recap: &Recap) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "To keep", false));
    let page = &recap.pages[recap.place];
    let columns = inner.width.saturating_sub(NUMBER_WIDTH);
    let sentences: Vec<_> = page.iter().map(|heading| wrap(heading.keep.as_deref().unwrap_or(""), columns)).collect();
    let lines: usize = sentences.iter().map(Vec::len).sum();
    // Spare rows go first to a gap after each sentence, and then to its lesson's title.
    let spare = (usize::from(inner.height) + 1).saturating_sub(lines);
    let extra = (spare / page.len()).min(2);
    let longest = sentences.iter().flatten().map(|line| width(line)).max().unwrap_or(0);
    let (_, block) = split_left(inner, columns.saturating_sub(longest) / 2);
    let mut row = ((spare - extra * page.len()) / 2) as u16;
    let earlier: usize = recap.pages[..recap.place].iter().map(Vec::len).sum();
    for (number, (heading, sentence)) in (earlier + 1..).zip(page.iter().zip(&sentences)) {
        canvas.line(block, row).number(&number.to_string(), NUMBER_WIDTH - 2, theme.accent());
        for line in sentence {
            canvas.line(block, row).at(NUMBER_WIDTH).put(line, theme.strong());
            row = row.saturating_add(1);
        }
        if extra == 2 {
            canvas.line(block, row).at(NUMBER_WIDTH).put(&heading.title, theme.dim());
        }
        row = row.saturating_add(extra as u16);
    }
}
