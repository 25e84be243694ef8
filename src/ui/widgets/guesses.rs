//! Guesses beside what the board says: a few as marks on a line, and a room's as a histogram.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{CanvasOf, split_bottom, split_left, split_top, width};
use super::plot::{Scale, percent_label};
use crate::analysis::wording::words;
use crate::base::stats::median;
use crate::engine::Figure;
use crate::lesson::guesses::MIN_GUESSES_FOR_HISTOGRAM;

/// A line this long has twenty bars above it, and a shorter one ten.
const LENGTH_FOR_FINE_BARS: u16 = 80;
/// With this many rows, a histogram has room for counts, and for values along its line.
const ROOMY_ROWS: u16 = 7;
/// A guess further out than this many times the answer or the median is drawn at the end of the line.
const FURTHEST: f64 = 4.0;

/// Where values fall along the line.
struct Axis {
    from: f64,
    to: f64,
    start: u16,
    length: u16,
}

impl Axis {
    /// Which of this many equal parts of the line a value is in. One on a border belongs to the part above.
    fn part(&self, value: f64, parts: u16) -> u16 {
        let share = (value - self.from) / (self.to - self.from);
        ((share * f64::from(parts) + 1e-9) as u16).min(parts - 1)
    }

    fn column(&self, value: f64) -> u16 {
        self.start + self.part(value, self.length)
    }
}

/// What guesses are compared with.
#[derive(Clone, Copy)]
pub enum Answer {
    Modelled(f64),
    Measured(f64),
}

/// A few guesses take two rows: the line with its marks, and their values. A histogram takes the whole area.
pub fn draw<T>(canvas: &mut CanvasOf<T>, area: Rect, figure: Figure, guesses: &[f64], answer: Answer) {
    let theme = canvas.theme;
    let (answer, origin) = match answer {
        Answer::Modelled(value) => (value, "the board says"),
        Answer::Measured(value) => (value, "measured"),
    };
    let show = |value| words::figure(figure, value);
    let show_round = |value| show(value).replace(".0%", "%");
    let middle = median(guesses).filter(|_| guesses.len() >= MIN_GUESSES_FOR_HISTOGRAM);
    let scale = if figure.is_share() {
        Scale { from: 0.0, to: 1.0, label: &percent_label }
    } else {
        let furthest = middle.map_or(f64::MAX, |middle| FURTHEST * middle.abs().max(answer.abs()));
        Scale::around(guesses.iter().copied().filter(|guess| guess.abs() <= furthest).chain([answer, 0.0]), &show)
    };
    let [low, high] = [scale.from, scale.to].map(scale.label);
    let room = area.width.saturating_sub(width(&low) + width(&high) + 2).max(1);
    let bars = if room >= LENGTH_FOR_FINE_BARS { 20 } else { room.min(10) };
    let length = if middle.is_some() { room - room % bars } else { room };
    let area = split_left(area, (room - length) / 2).1;
    let axis = Axis { from: scale.from, to: scale.to, start: width(&low) + 1, length };

    let is_roomy = middle.is_some() && area.height >= ROOMY_ROWS;
    let rows_from_line = if is_roomy { 3 } else { 2 };
    let (above, below) = if middle.is_some() { split_bottom(area, rows_from_line) } else { split_top(area, 0) };
    let answer_style = theme.verdict(true).bold();
    let mut writer = canvas.line(below, 0);
    writer.put(&low, theme.dim()).skip(1);
    writer.repeat(if theme.presenting { "━" } else { "─" }, length, theme.faint());
    writer.skip(1).put(&high, theme.dim());

    let mut labels = vec![(answer, format!("{origin} {}", show(answer)), answer_style)];
    if let Some(middle) = middle {
        writer.at(axis.column(middle)).put("▲", theme.accent());
        labels.push((middle, format!("median {}", show_round(middle)), theme.accent()));
    } else {
        let whose = if guesses.len() == 1 { "you " } else { "" };
        for &guess in guesses {
            writer.at(axis.column(guess)).put("▼", theme.warning());
            labels.push((guess, format!("{whose}{}", show_round(guess)), theme.warning()));
        }
    }
    writer.at(axis.column(answer)).put("●", answer_style);
    let column = |value| axis.column(value);
    if is_roomy {
        for fifth in 1..5 {
            let value = scale.from + (scale.to - scale.from) * f64::from(fifth) / 5.0;
            let label = (scale.label)(value);
            canvas.line(below, 1).at(column(value).saturating_sub(width(&label) / 2)).put(&label, theme.dim());
        }
        let (top, plot) = split_top(above, 1);
        write_labels(canvas, top, labels.drain(..1).collect(), answer, column);
        draw_bars(canvas, plot, &axis, bars, guesses, true);
        // The answer's line runs down through the bars, and leaves their counts whole.
        for row in 0..plot.height {
            let cell = canvas.buffer.cell((plot.x + column(answer), plot.y + row));
            if cell.is_some_and(|cell| cell.symbol().parse::<u8>().is_err()) {
                canvas.line(plot, row).at(column(answer)).put("┃", answer_style);
            }
        }
    } else {
        draw_bars(canvas, above, &axis, bars, guesses, false);
    }
    write_labels(canvas, split_top(below, rows_from_line - 1).1, labels, answer, column);
}

fn draw_bars<T>(canvas: &mut CanvasOf<T>, area: Rect, axis: &Axis, bars: u16, guesses: &[f64], has_counts: bool) {
    let theme = canvas.theme;
    let mut counts = vec![0; bars.into()];
    for guess in guesses {
        counts[usize::from(axis.part(*guess, bars))] += 1;
    }
    let most: usize = counts.iter().copied().max().unwrap_or(0).max(1);
    let rows = area.height.saturating_sub(has_counts.into());
    let pitch = axis.length / bars;
    let thickness = pitch.saturating_sub(1).max(1);
    for (bar, count) in (0..).zip(counts).filter(|(_, count)| *count > 0) {
        let left = axis.start + bar * pitch;
        let eighths = (count * 8 * usize::from(rows)).div_ceil(most);
        let height = eighths.div_ceil(8) as u16;
        canvas.vertical_bar(area, left, thickness, eighths, theme.warning());
        if has_counts {
            let count = count.to_string();
            let at = left + thickness.saturating_sub(width(&count)) / 2;
            canvas.line(area, area.height - 1 - height).at(at).put(&count, theme.strong());
        }
    }
}

/// Gives each label the free place that is nearest to its mark, on that mark's side of the answer if it can.
fn write_labels<T>(
    canvas: &mut CanvasOf<T>,
    area: Rect,
    labels: Vec<(f64, String, Style)>,
    answer: f64,
    column: impl Fn(f64) -> u16,
) {
    let mut taken = vec![false; usize::from(area.width) + 1];
    for (value, label, style) in labels {
        let size = usize::from(width(&label));
        let wanted = usize::from(column(value)).saturating_sub(size / 2);
        let is_free = |at: &usize| !taken[at.saturating_sub(1)..=at + size].contains(&true);
        let is_on_its_side = |at: usize| value == answer || (value < answer) == (at < usize::from(column(answer)));
        let free = (0..taken.len().saturating_sub(size)).filter(is_free);
        if let Some(at) = free.min_by_key(|&at| (!is_on_its_side(at), at.abs_diff(wanted))) {
            taken[at..at + size].fill(true);
            canvas.line(area, 0).at(at as u16).put(&label, style);
        }
    }
}
