//! Drawing that cannot leave its area, and the places that a click can hit.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Widget};

use super::brief;
use super::theme::Theme;
use crate::base::text::{self, shorten};

/// A cell that is filled from below, by eighths.
pub const EIGHTHS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

/// A buffer to draw in. `T` is what a click on it can mean.
pub struct CanvasOf<'a, T> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    /// The places that can be clicked, the topmost last.
    pub targets: Vec<(Rect, T)>,
}

/// Writes one line from left to right.
pub struct LineWriterOf<'c, 'a, T> {
    canvas: &'c mut CanvasOf<'a, T>,
    start: u16,
    x: u16,
    y: u16,
    end: u16,
}

/// The cells that a text takes.
pub fn width(text: &str) -> u16 {
    text::width(text).min(u16::MAX.into()) as u16
}

pub fn wrap(text: &str, width: u16) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// The first `rows` of an area, and the rest.
pub fn split_top(area: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(area.height);
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

/// All but the last `rows` of an area, and those.
pub fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(rows))
}

pub fn split_left(area: Rect, columns: u16) -> (Rect, Rect) {
    let columns = columns.min(area.width);
    (Rect { width: columns, ..area }, Rect { x: area.x + columns, width: area.width - columns, ..area })
}

/// An area without its first and last column.
pub fn padded(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}

/// The rows of a list that are on show, each with its line: as many as fit, with the cursor near the middle.
pub fn scrolled(cursor: usize, count: usize, height: u16) -> impl Iterator<Item = (u16, usize)> {
    let height = usize::from(height);
    (0..).zip((cursor.saturating_sub(height / 2).min(count.saturating_sub(height))..count).take(height))
}

impl<'a, T> CanvasOf<'a, T> {
    pub fn new(buffer: &'a mut Buffer, theme: Theme) -> Self {
        Self { buffer, theme, targets: Vec::new() }
    }

    /// A writer at the start of one of the area's rows. Outside the area it writes nothing.
    pub fn line<'c>(&'c mut self, area: Rect, row: u16) -> LineWriterOf<'c, 'a, T> {
        let area = area.intersection(self.buffer.area);
        let end = if row < area.height { area.right() } else { area.x };
        LineWriterOf { start: area.x, x: area.x, y: area.y.saturating_add(row), end, canvas: self }
    }

    /// Writes wrapped text, and returns the rows that it took. If it is too long, the last row shows the cut.
    pub fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> u16 {
        if width(text) <= area.width && !text.contains('\n') {
            self.line(area, 0).put(text, style);
            return area.height.min(1);
        }
        let mut lines = wrap(text, area.width);
        let rows = usize::from(area.height);
        if rows > 0 && lines.len() > rows {
            lines[rows - 1] = lines[rows - 1..].join(" ");
        }
        for (row, line) in (0..area.height).zip(&lines) {
            self.line(area, row).put(line, style);
        }
        lines.len().min(rows) as u16
    }

    /// Draws a border with a title, and returns what is inside it.
    pub fn pane(&mut self, area: Rect, title: &str, focused: bool) -> Rect {
        let theme = self.theme;
        let lines = if theme.presenting || focused { BorderType::Thick } else { BorderType::Rounded };
        let block =
            Block::bordered().border_type(lines).border_style(if focused { theme.accent() } else { theme.faint() });
        let inner = block.inner(area);
        block.render(area, self.buffer);
        if !title.is_empty() {
            self.line(padded(area), 0)
                .put(&format!(" {title} "), if focused { theme.accent() } else { theme.strong() });
        }
        inner
    }

    /// Sets a note into the right of a pane's top border, if it fits beside the title.
    pub fn corner_note(&mut self, area: Rect, title: &str, note: &str, style: Style) {
        let room = area.width.saturating_sub(width(title) + 8);
        if !note.is_empty() && room >= width(note).min(10) {
            self.line(padded(area), 0).right(&format!(" {} ", shorten(note, room.into())), style);
        }
    }

    /// A writer on a pane's bottom border.
    pub fn bottom_border<'c>(&'c mut self, area: Rect) -> LineWriterOf<'c, 'a, T> {
        self.line(padded(area), area.height.saturating_sub(1))
    }

    /// Sets as many whole clauses of a note as fit into a pane's bottom border.
    pub fn footnote(&mut self, area: Rect, note: &str) {
        let style = self.theme.dim();
        let mut writer = self.bottom_border(area);
        let fitting = brief::clauses(note, writer.room().saturating_sub(2));
        if !fitting.is_empty() {
            writer.put(&format!(" {fitting} "), style);
        }
    }

    /// Draws a bar that stands on the bottom of the area. Its height is in eighths of a row.
    pub fn vertical_bar(&mut self, area: Rect, left: u16, thickness: u16, eighths: usize, style: Style) {
        for (row, below) in (0..area.height).rev().zip((0..eighths).step_by(8)) {
            self.line(area, row).at(left).repeat(EIGHTHS[(eighths - below).min(8)], thickness, style);
        }
    }

    /// Shows on a pane's right border which part of a list is on show.
    pub fn scrollbar(&mut self, area: Rect, cursor: usize, count: usize) {
        let rows = usize::from(area.height.saturating_sub(2));
        let style = self.theme.dim();
        if count > rows && rows > 0 {
            self.line(area, 1 + (cursor.min(count - 1) * (rows - 1) / (count - 1)) as u16).right("█", style);
        }
    }

    /// Blanks an area, and any wide character that would reach into it.
    pub fn clear(&mut self, area: Rect) {
        for (x, y) in area.positions().map(Into::<(u16, u16)>::into) {
            let reaches_in =
                x == area.x && x > 0 && self.buffer.cell((x - 1, y)).is_some_and(|cell| width(cell.symbol()) > 1);
            for x in x - u16::from(reaches_in)..=x {
                if let Some(cell) = self.buffer.cell_mut((x, y)) {
                    cell.reset();
                }
            }
        }
    }

    /// Greys out what is drawn in an area, because it is out of date.
    pub fn fade(&mut self, area: Rect) {
        self.buffer.set_style(area, Style::reset().patch(self.theme.faint()));
    }

    pub fn target(&mut self, area: Rect, target: T) {
        self.targets.push((area, target));
    }

    /// Starts a row of a list: makes it clickable, and marks it if it is selected.
    pub fn item<'c>(&'c mut self, area: Rect, row: u16, is_selected: bool, target: T) -> LineWriterOf<'c, 'a, T> {
        self.target(Rect { y: area.y.saturating_add(row), height: 1, ..area }.intersection(area), target);
        let style = self.theme.accent();
        let mut writer = self.line(area, row);
        writer.put(if is_selected { "▸" } else { " " }, style);
        writer
    }
}

impl<T> LineWriterOf<'_, '_, T> {
    pub fn theme(&self) -> Theme {
        self.canvas.theme
    }

    /// The columns that are left.
    pub fn room(&self) -> u16 {
        self.end.saturating_sub(self.x)
    }

    /// How far along the line the writer is.
    pub fn column(&self) -> u16 {
        self.x - self.start
    }

    pub fn at(&mut self, column: u16) -> &mut Self {
        self.x = self.start.saturating_add(column);
        self
    }

    pub fn skip(&mut self, columns: u16) -> &mut Self {
        self.x = self.x.saturating_add(columns);
        self
    }

    /// Writes the text, cut to the room that is left.
    pub fn put(&mut self, text: &str, style: Style) -> &mut Self {
        let room = usize::from(self.room());
        if room > 0 {
            // Nothing of what was under the text stays, such as a border's colour.
            let style = Style::reset().patch(style);
            // Most text is plain, and needs no search for graphemes.
            if text.len() <= room && text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
                for at in 0..text.len() {
                    self.canvas.buffer[(self.x, self.y)].set_symbol(&text[at..=at]).set_style(style);
                    self.x += 1;
                }
                return self;
            }
            let cut = (text.len() > room).then(|| shorten(text, room));
            self.x = self.canvas.buffer.set_stringn(self.x, self.y, cut.as_deref().unwrap_or(text), room, style).0;
        }
        self
    }

    /// Writes the text only if all of it fits.
    pub fn put_whole(&mut self, text: &str, style: Style) -> &mut Self {
        if width(text) <= self.room() { self.put(text, style) } else { self }
    }

    /// Writes the first of these that fits, or else the last, cut.
    pub fn put_best<S: AsRef<str>>(&mut self, texts: &[S], style: Style) -> &mut Self {
        let best = texts.iter().find(|text| width(text.as_ref()) <= self.room()).or(texts.last());
        self.put(best.map_or("", AsRef::as_ref), style)
    }

    pub fn repeat(&mut self, glyph: &str, times: u16, style: Style) -> &mut Self {
        for _ in 0..times.min(self.room()) {
            self.canvas.buffer[(self.x, self.y)].set_symbol(glyph).set_style(Style::reset().patch(style));
            self.x += 1;
        }
        self
    }

    /// Writes the text in a column of this width, flush left.
    pub fn cell(&mut self, text: &str, columns: u16, style: Style) -> &mut Self {
        let end = self.x.saturating_add(columns);
        self.put(&shorten(text, columns.into()), style);
        self.x = end;
        self
    }

    /// Writes the text in a column of this width, flush right.
    pub fn number(&mut self, text: &str, columns: u16, style: Style) -> &mut Self {
        self.skip(columns.saturating_sub(width(text))).put_whole(text, style)
    }

    /// Writes the text at the right end, and leaves the writer where it is, with less room.
    pub fn right(&mut self, text: &str, style: Style) -> &mut Self {
        let x = self.x;
        let start = self.end.saturating_sub(width(text)).max(x);
        self.x = start;
        self.put(text, style);
        self.x = x;
        self.end = start.min(self.end);
        self
    }

    /// The same as `right`, for text that can be clicked.
    pub fn right_button(&mut self, text: &str, style: Style, target: T) -> &mut Self {
        let end = self.end;
        self.right(text, style);
        self.canvas.target(Rect::new(self.end, self.y, end - self.end, 1), target);
        self
    }

    /// Writes text that can be clicked.
    pub fn button(&mut self, text: &str, style: Style, target: T) -> &mut Self {
        let x = self.x;
        self.put(text, style);
        self.canvas.target(Rect::new(x, self.y, self.x - x, 1), target);
        self
    }
}
