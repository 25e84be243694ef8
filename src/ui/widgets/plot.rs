//! Charts: axes, lines and marks.

use std::cmp::Reverse;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::pixel::QUADRANTS;

use super::canvas::{CanvasOf, width};
use crate::base::number::round_significant;

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke<'a> {
    /// Quarter blocks, which a projector shows well.
    Heavy,
    /// Half blocks, for the line that matters most.
    Thick,
    /// This glyph, in every so many columns.
    Dotted(&'a str, u16),
}

/// One axis: its ends, and how to write a value on it.
pub struct Scale<'a> {
    pub from: f64,
    pub to: f64,
    pub label: &'a dyn Fn(f64) -> String,
}

impl<'a> Scale<'a> {
    /// A scale with round ends that holds all these values.
    pub fn around(values: impl IntoIterator<Item = f64>, label: &'a dyn Fn(f64) -> String) -> Self {
        let (low, high) = values
            .into_iter()
            .filter(|value| value.is_finite())
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let span = (high - low).max(1e-3 * high.abs()).max(1e-6);
        let unit = 10f64.powf((span / 2.0).log10().floor());
        let unit = if span / unit > 10.0 { 2.0 * unit } else { unit };
        let from = (low / unit + 1e-9).floor() * unit;
        let to = (high / unit - 1e-9).ceil() * unit;
        if to > from {
            Self { from, to, label }
        } else if from > 0.0 {
            Self { from: from - 2.0 * unit, to, label }
        } else {
            Self { from, to: from + 2.0 * unit, label }
        }
    }
}

pub struct NamedLine<'a> {
    pub name: &'a str,
    pub points: Vec<(f64, f64)>,
    pub style: Style,
}

pub struct Plot {
    /// The cells that lines are drawn in.
    pub area: Rect,
    x: [f64; 2],
    y: [f64; 2],
}

impl Plot {
    /// Draws the axes, with `margin` columns kept at the right. Without `ticks`, no row is spent on the x axis.
    pub fn new<T>(canvas: &mut CanvasOf<T>, area: Rect, x: &Scale, y: &Scale, ticks: &[f64], margin: u16) -> Self {
        let theme = canvas.theme;
        let axis_rows = match area.height {
            _ if ticks.is_empty() => 0,
            10.. => 2,
            _ => 1,
        };
        let rows = area.height.saturating_sub(axis_rows);
        let levels = if rows >= 7 { vec![y.from, y.from.midpoint(y.to), y.to] } else { vec![y.from, y.to] };
        let labels: Vec<_> = levels.iter().map(|level| (y.label)(*level)).collect();
        let gutter = labels.iter().map(|label| width(label)).max().unwrap_or(0);
        let inside = Rect {
            x: area.x + gutter + 1,
            width: area.width.saturating_sub(gutter + 1 + margin),
            height: rows,
            ..area
        };
        let plot = Self { area: inside, x: [x.from, x.to], y: [y.from, y.to] };
        for row in 0..rows {
            canvas.line(area, row).at(gutter).put("│", theme.faint());
        }
        for (level, label) in levels.iter().zip(&labels) {
            canvas.line(area, plot.cell(x.from, *level).1).number(label, gutter, theme.dim()).put("┤", theme.faint());
        }
        if area.height == rows + 2 {
            canvas.line(area, rows).at(gutter).put("└", theme.faint()).repeat("─", inside.width, theme.faint());
        }
        let mut free = 0;
        for tick in ticks {
            let label = (x.label)(*tick);
            let column = (gutter + 1 + plot.cell(*tick, y.from).0)
                .saturating_sub(width(&label) / 2)
                .min(area.width.saturating_sub(width(&label)));
            if column >= free {
                canvas.line(area, area.height.saturating_sub(1)).at(column).put(&label, theme.dim());
                free = column + width(&label) + 1;
            }
        }
        plot
    }

    /// The dot that a point falls on, where each cell has this many.
    fn dot(&self, (x, y): (f64, f64), (across, down): (u16, u16)) -> (i32, i32) {
        let share = |value: f64, [from, to]: [f64; 2]| {
            if to == from { 0.5 } else { ((value - from) / (to - from)).clamp(0.0, 1.0) }
        };
        let last = |cells: u16, dots: u16| (f64::from(cells) * f64::from(dots) - 1.0).max(0.0);
        (
            (share(x, self.x) * last(self.area.width, across)).round() as i32,
            ((1.0 - share(y, self.y)) * last(self.area.height, down)).round() as i32,
        )
    }

    /// The column and row of a point, within `area`.
    pub fn cell(&self, x: f64, y: f64) -> (u16, u16) {
        let (x, y) = self.dot((x, y), (2, 2));
        (x as u16 / 2, y as u16 / 2)
    }

    /// Draws a line through the points, leaving out those that are not finite.
    pub fn line<T>(&self, canvas: &mut CanvasOf<T>, points: &[(f64, f64)], stroke: Stroke, style: Style) {
        if self.area.is_empty() {
            return;
        }
        let columns = usize::from(self.area.width);
        let cells = self.trace(points, stroke, canvas.theme.presenting);
        for column in 0..columns {
            for row in 0..self.area.height {
                let bits = cells[usize::from(row) * columns + column];
                if bits == 0 {
                    continue;
                }
                let glyph = match stroke {
                    Stroke::Heavy | Stroke::Thick => QUADRANTS[usize::from(bits)],
                    Stroke::Dotted(glyph, every) => {
                        if (columns - 1 - column) % usize::from(every) == 0 {
                            self.put(canvas, column as u16, row, glyph, style);
                        }
                        // A dotted line has at most one glyph in a column.
                        break;
                    }
                };
                self.put(canvas, column as u16, row, glyph.encode_utf8(&mut [0; 4]), style);
            }
        }
    }

    /// For each cell, row by row, the bits of the dots that a line through the points lights.
    fn trace(&self, points: &[(f64, f64)], stroke: Stroke, is_presenting: bool) -> Vec<u8> {
        let columns = usize::from(self.area.width);
        let mut cells = vec![0u8; columns * usize::from(self.area.height)];
        let mut last = None;
        for point in points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite()) {
            let (to_x, to_y) = self.dot(point, (2, 2));
            let (from_x, from_y) = last.replace((to_x, to_y)).unwrap_or((to_x, to_y));
            let steps = (to_x - from_x).abs().max((to_y - from_y).abs()).max(1);
            let between = |from: i32, to: i32, step: i32| from + (2 * (to - from) * step + steps).div_euclid(2 * steps);
            for step in 0..=steps {
                let x = between(from_x, to_x, step) as usize;
                let y = between(from_y, to_y, step) as usize;
                cells[y / 2 * columns + x / 2] |= match stroke {
                    Stroke::Thick => 3 << (2 * (y % 2)),
                    // For a projector, both quarters of the half cell are lit.
                    Stroke::Heavy if is_presenting => 3 << (2 * (y % 2)),
                    _ => 1 << (x % 2 + 2 * (y % 2)),
                };
            }
        }
        cells
    }

    fn put<T>(&self, canvas: &mut CanvasOf<T>, column: u16, row: u16, text: &str, style: Style) {
        canvas.line(self.area, row).at(column).put_whole(text, style);
    }

    pub fn mark<T>(&self, canvas: &mut CanvasOf<T>, (x, y): (f64, f64), glyph: &str, style: Style) {
        let (column, row) = self.cell(x, y);
        if y.is_finite() {
            self.put(canvas, column, row, glyph, style);
        }
    }

    /// A vertical rule, behind whatever is drawn later.
    pub fn rule<T>(&self, canvas: &mut CanvasOf<T>, x: f64, glyph: &str, style: Style) {
        let (column, _) = self.cell(x, 0.0);
        for row in 0..self.area.height {
            self.put(canvas, column, row, glyph, style);
        }
    }

    /// Writes each line's name on it, where it is furthest from the other lines. The first has the first choice.
    pub fn name_lines<T>(&self, canvas: &mut CanvasOf<T>, lines: &[NamedLine]) {
        if self.area.is_empty() {
            return;
        }
        let columns = usize::from(self.area.width);
        let traces: Vec<_> = lines.iter().map(|line| self.trace(&line.points, Stroke::Heavy, false)).collect();
        let rows_of = |line: usize, column: u16| {
            let trace = &traces[line];
            (0..self.area.height).filter(move |row| trace[usize::from(*row) * columns + usize::from(column)] != 0)
        };
        let mut taken: Vec<Rect> = Vec::new();
        for (place, line) in lines.iter().enumerate() {
            let label = format!(" {} ", line.name);
            let length = width(&label).min(self.area.width);
            let mut link_ids = Vec::new();
            for left in 0..=self.area.width - length {
                let Some(on_line) = rows_of(place, left + length / 2).next() else { continue };
                for row in on_line.saturating_sub(1)..(on_line + 2).min(self.area.height) {
                    let others = (0..lines.len()).filter(|other| *other != place);
                    let their_rows =
                        others.flat_map(|other| (left..left + length).flat_map(move |x| rows_of(other, x)));
                    let clearance = their_rows.map(|theirs| theirs.abs_diff(row)).min().unwrap_or(0).min(2);
                    let off_centre = (left + length / 2).abs_diff(self.area.width / 2);
                    let merit = (clearance > 0, row == on_line, clearance, Reverse(off_centre));
                    link_ids.push((merit, Rect::new(left, row, length, 1)));
                }
            }
            let free =
                link_ids.into_iter().filter(|(_, link_id)| !taken.iter().any(|other| other.intersects(*link_id)));
            if let Some((_, link_id)) = free.max_by_key(|(merit, _)| *merit) {
                canvas.line(self.area, link_id.y).at(link_id.x).put(&label, line.style.bold());
                taken.push(link_id);
            }
        }
    }

    /// Writes labels in the right margin, in the order of their levels and as near to them as there is room.
    pub fn end_labels<T>(&self, canvas: &mut CanvasOf<T>, margin: u16, labels: Vec<(f64, String, Style)>) {
        let area = Rect { x: self.area.right(), width: margin, ..self.area };
        let mut free: Vec<u16> = (0..area.height).collect();
        let mut rows = Vec::new();
        let mut placed = Vec::new();
        for (level, label, style) in labels.into_iter().filter(|(level, ..)| level.is_finite()) {
            let wanted = f64::from(self.dot((0.0, level), (1, 16)).1) / 16.0 - 0.5;
            let nearest = (0..free.len())
                .min_by(|&a, &b| (f64::from(free[a]) - wanted).abs().total_cmp(&(f64::from(free[b]) - wanted).abs()));
            if let Some(row) = nearest.map(|place| free.remove(place)) {
                rows.push(row);
                placed.push((level, label, style));
            }
        }
        rows.sort_unstable();
        placed.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (row, (_, label, style)) in rows.into_iter().zip(placed) {
            canvas.line(area, row).skip(1).put(&label, style);
        }
    }
}

/// A share on an axis, with no more digits than it has.
pub fn percent_label(share: f64) -> String {
    format!("{}%", round_significant((100.0 * share * 1e6).round() / 1e6, 6))
}

/// The ends of a run of steps, and a whole step in the middle.
pub fn step_ticks(steps: usize) -> Vec<f64> {
    let mut ticks = vec![0.0, (steps / 2) as f64, steps as f64];
    ticks.dedup();
    ticks
}
