//! A filled picture of how requests stand: right at the bottom, silently wrong above that, and stopped on top.

use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::canvas::{CanvasOf, EIGHTHS, width};
use super::theme::{ColorDepth, Palette, Theme};
use crate::engine::simulation::Ending;

/// A piece of a line in each quarter of a cell's height, from the bottom.
const LINE: [&str; 4] = ["⣀", "⠤", "⠒", "⠉"];
/// A line that is nearer than this many eighths to an edge is taken to lie on it.
const NEAR: i32 = 2;
/// In a picture with no more rows than this, a line may share the cells of an edge for most of its way.
const LOW: u16 = 8;
/// A name that is nearer than this many eighths to another band gives way to a shorter one.
const NAME_MARGIN: i32 = 4;

/// The colour of a band. On a light background it is paler than the outcome's text, so that black shows on it.
fn fill(theme: Theme, ending: Ending) -> Option<Color> {
    match (theme.palette, theme.depth, ending) {
        _ if theme.ascii => None,
        (Palette::Light, ColorDepth::Extended, Ending::Success) => Some(Color::Indexed(71)),
        (Palette::Light, ColorDepth::Extended, Ending::Silent) => Some(Color::Indexed(211)),
        (Palette::Light, ColorDepth::Extended, Ending::Stopped) => Some(Color::Indexed(222)),
        (_, ColorDepth::Extended, _) => theme.outcome(ending).0.fg,
        // A terminal with 16 colours may have only 8 for backgrounds.
        (_, ColorDepth::Basic, _) => None,
    }
}

/// The style of what is written on a band.
fn on_band(theme: Theme, ending: Ending) -> Style {
    match fill(theme, ending) {
        Some(fill) => Style::new().fg(Color::Indexed(16)).bg(fill).bold(),
        // This band is solid, and plain text would cut a hole in it.
        None if ending == Ending::Success && !theme.ascii => theme.outcome(ending).0.reversed(),
        None => theme.strong(),
    }
}

/// The eighths of one cell that each band takes, from the bottom. They add up to 8.
#[derive(Clone, Copy, PartialEq)]
struct CellShares([(Ending, i32); 3]);

impl CellShares {
    fn largest(self) -> (Ending, i32) {
        self.0.into_iter().max_by_key(|(_, eighths)| *eighths).unwrap_or(self.0[0])
    }

    /// The lower band, its eighths, and the upper band. A cell has two colours, so the thinnest of three gives way.
    fn split(self) -> (Ending, i32, Ending) {
        let [(_, right), (_, silent), (_, stopped)] = self.0;
        if stopped <= right.min(silent) {
            (Ending::Success, right, Ending::Silent)
        } else if right <= silent {
            (Ending::Silent, right + silent, Ending::Stopped)
        } else {
            (Ending::Success, right + silent / 2, Ending::Stopped)
        }
    }

    fn look(self, theme: Theme) -> (&'static str, Style) {
        let (largest, most) = self.largest();
        let (lower, eighths, upper) = self.split();
        let (plain_style, texture) = theme.outcome(largest);
        let whole = if largest == Ending::Success { "█" } else { texture };
        match (fill(theme, lower).zip(fill(theme, upper)), fill(theme, largest)) {
            // The texture cannot be seen, but tells the bands apart where the screen is copied as text.
            (_, Some(color)) if most == 8 => (whole, Style::new().fg(color).bg(color)),
            (Some((below, above)), _) => (EIGHTHS[eighths as usize], Style::new().fg(below).bg(above)),
            _ if lower == Ending::Success && eighths > 1 => (EIGHTHS[eighths as usize], theme.outcome(lower).0),
            _ => (whole, plain_style),
        }
    }
}

pub struct Bands {
    area: Rect,
    /// For each column, the tops of the two lower bands, in eighths of a row.
    tops: Vec<(i32, i32)>,
}

impl Bands {
    /// `tops` gives the tops of the two lower bands at a place. Places and heights both run from 0 to 1.
    pub fn new(area: Rect, tops: impl Fn(f64) -> (f64, f64)) -> Self {
        let mut bands = Self { area, tops: Vec::new() };
        for column in 0..area.width {
            let (right, unstopped) = tops(bands.along(column));
            bands.tops.push((bands.eighths(right), bands.eighths(unstopped.max(right))));
        }
        bands
    }

    fn along(&self, column: u16) -> f64 {
        f64::from(column) / f64::from(self.area.width.max(2) - 1)
    }

    fn eighths(&self, height: f64) -> i32 {
        (height.clamp(0.0, 1.0) * 8.0 * f64::from(self.area.height)).round() as i32
    }

    /// The row, counted from the top, that holds this height.
    pub fn row_of(&self, height: f64) -> u16 {
        self.area.height.saturating_sub(1 + ((self.eighths(height) - 1).max(0) / 8) as u16)
    }

    fn shares(&self, column: u16, row: u16) -> CellShares {
        let bottom = 8 * i32::from(self.area.height - 1 - row);
        let (right, unstopped) = self.tops[usize::from(column)];
        let right = (right - bottom).clamp(0, 8);
        let unstopped = (unstopped - bottom).clamp(0, 8);
        CellShares([(Ending::Success, right), (Ending::Silent, unstopped - right), (Ending::Stopped, 8 - unstopped)])
    }

    pub fn draw<T>(&self, canvas: &mut CanvasOf<T>) {
        let theme = canvas.theme;
        for row in 0..self.area.height {
            let mut writer = canvas.line(self.area, row);
            let mut column = 0;
            while column < self.area.width {
                let shares = self.shares(column, row);
                let alike =
                    1 + (column + 1..self.area.width).take_while(|next| self.shares(*next, row) == shares).count();
                let (glyph, style) = shares.look(theme);
                writer.repeat(glyph, alike as u16, style);
                column += alike as u16;
            }
        }
    }

    /// Whether a band fills this cell, and goes on for `NAME_MARGIN` above and below it or to the picture's edge.
    fn fills_with_margin(&self, ending: Ending, column: u16, row: u16) -> bool {
        let (right, unstopped) = self.tops[usize::from(column)];
        let (low, high) = match ending {
            Ending::Success => (0, right),
            Ending::Silent => (right, unstopped),
            Ending::Stopped => (unstopped, self.eighths(1.0)),
        };
        let bottom = 8 * i32::from(self.area.height - 1 - row);
        low <= (bottom - NAME_MARGIN).max(0) && high >= (bottom + 8 + NAME_MARGIN).min(self.eighths(1.0))
    }

    /// Writes a band's name inside it, near the right end, if it has room for one of these. The shortest comes last.
    pub fn name<T>(&self, canvas: &mut CanvasOf<T>, ending: Ending, names: &[&str]) {
        let style = on_band(canvas.theme, ending);
        for (place, name) in names.iter().map(|name| format!(" {name} ")).enumerate() {
            let Some(start) = self.area.width.checked_sub(width(&name)) else { continue };
            let is_shortest = place + 1 == names.len();
            let has_room = |column: u16, row: u16| match is_shortest {
                true => matches!(self.shares(column, row).largest(), (band, 7..) if band == ending),
                false => self.fills_with_margin(ending, column, row),
            };
            let is_inside = |row: &u16| (start..self.area.width).all(|column| has_room(column, *row));
            // The outermost row is the least likely to be crossed by a line.
            let mut rows = (0..self.area.height).filter(is_inside);
            if let Some(row) = if ending == Ending::Success { rows.next_back() } else { rows.next() } {
                canvas.line(self.area, row).at(start).put(&name, style);
                return;
            }
        }
    }

    /// Draws a line over the bands. Where it shares a cell with an edge it is broken, so that both can be followed.
    pub fn line<T>(&self, canvas: &mut CanvasOf<T>, height_at: impl Fn(f64) -> f64) {
        let theme = canvas.theme;
        for column in 0..self.area.width {
            let height = height_at(self.along(column));
            let eighths = self.eighths(height);
            let row = self.row_of(height);
            let (band, most) = self.shares(column, row).largest();
            let distance = (eighths - self.tops[usize::from(column)].0).abs();
            let is_on_edge = distance < NEAR;
            let is_dot_over_edge = self.area.height <= LOW && distance > NEAR && column % 3 == 0;
            if height < 0.0 || is_on_edge || (most < 6 && !is_dot_over_edge) {
                continue;
            }
            let glyph = if theme.ascii { "o" } else { LINE[((eighths - 1).max(0) % 8 / 2) as usize] };
            canvas.line(self.area, row).at(column).put(glyph, on_band(theme, band));
        }
    }
}
