//! A page's table of text, with its cells wrapped to fit.

use ratatui::layout::Rect;

use crate::lesson::Table;
use crate::ui::canvas::{Canvas, padded, width, wrap};

const COLUMN_GAP: u16 = 3;
/// A table is no wider than this, however wide the screen.
const MOST_COLUMNS: u16 = 110;

/// Each column is as wide as its longest cell, and the widest ones give way until all fit.
fn column_widths(table: &Table, room: u16) -> Vec<u16> {
    let longest = |column: usize| table.all_rows().map(|row| width(&row[column])).max().unwrap_or(0).min(room);
    let mut widths: Vec<u16> = (0..table.rows[0].len()).map(longest).collect();
    let room = room.saturating_sub(COLUMN_GAP * (widths.len() as u16 - 1));
    for _ in room..widths.iter().sum() {
        if let Some(widest) = widths.iter_mut().max() {
            *widest -= 1;
        }
    }
    widths
}

pub fn draw(canvas: &mut Canvas, area: Rect, table: &Table) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, &table.title, true));
    let widths = column_widths(table, inner.width.min(MOST_COLUMNS));
    let wrapped = |row: &Vec<String>| row.iter().zip(&widths).map(|(cell, columns)| wrap(cell, *columns)).collect();
    let rows: Vec<Vec<Vec<String>>> = table.all_rows().map(wrapped).collect();
    let height_of = |row: &Vec<Vec<String>>| row.iter().map(Vec::len).max().unwrap_or(1);
    let height: usize = rows.iter().map(height_of).sum();
    let room = usize::from(inner.height);
    let gap = usize::from(height + rows.len() - 1 <= room);
    let mut top = room.saturating_sub(height + gap * (rows.len() - 1)) / 2;
    let margin = inner.width.saturating_sub(widths.iter().map(|columns| columns + COLUMN_GAP).sum()) / 2;
    for (place, row) in rows.iter().enumerate() {
        let is_heading = place == 0 && !table.columns.is_empty();
        let mut left = margin;
        for (column, (lines, columns)) in row.iter().zip(&widths).enumerate() {
            let style = match column {
                _ if is_heading => theme.dim(),
                0 => theme.accent(),
                _ => theme.plain(),
            };
            for (y, line) in (top..room).zip(lines) {
                canvas.line(inner, y as u16).at(left).put(line, style);
            }
            left += columns + COLUMN_GAP;
        }
        top += height_of(row) + gap;
    }
    if height > room {
        canvas.footnote(area, "A taller window shows the rest");
    } else if !table.note.is_empty() {
        canvas.footnote(area, &table.note);
    }
}
