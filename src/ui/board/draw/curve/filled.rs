//! The compounding curve as a filled picture of 100 requests, with its axis, its figures and the earlier design.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::names;
use crate::analysis::wording::words;
use crate::engine::simulation::Ending;
use crate::ui::board::BoardView;
use crate::ui::canvas::{Canvas, padded, split_bottom, split_left, width};
use crate::ui::context::Context;
use crate::ui::transition::CurveShape;
use crate::ui::widgets::bands::Bands;
use crate::ui::wording::share_text;

/// The columns of the axis on the left, and of the figures on the right.
const AXIS: u16 = 5;
const FIGURES: u16 = 7;
/// A picture at least this wide has a word beside each figure.
const WIDTH_FOR_WORDS: u16 = 60;
const WORD: u16 = 8;
/// An outcome with a smaller share has no figure.
const LEAST_SHARE: f64 = 0.0005;

/// A figure at the right of the picture.
struct EndLabel {
    /// The height in the picture that it points at, and the row of that.
    level: f64,
    row: u16,
    share: f64,
    word: &'static str,
    style: Style,
}

/// Draws inside a pane that has its border already.
pub fn draw(canvas: &mut Canvas, pane: Rect, inner: Rect, board: &BoardView, context: &Context) {
    let shape = board.curve_shape(context);
    let axis_width = AXIS + u16::from(shape.floor > 0.99);
    let has_words = inner.width >= WIDTH_FOR_WORDS;
    let margin = FIGURES + if has_words { WORD } else { 0 };
    let most_name_rows = match inner.height {
        0..7 => 0,
        7..11 => 1,
        11..14 => 2,
        _ => 3,
    };
    let name_rows = names::rows(context, inner.width.saturating_sub(AXIS + margin), most_name_rows);
    let (upper, under) = split_bottom(inner, name_rows);
    // A low pane has no row to spare, so its bottom border is the axis that carries the names.
    let under = if name_rows == 0 { split_bottom(padded(padded(pane)), 1).1 } else { under };
    let (axis, rest) = split_left(upper, axis_width);
    let (picture, figures) = split_left(rest, rest.width.saturating_sub(margin));
    if picture.is_empty() {
        return;
    }

    let height_of = |share: f64| (share - shape.floor) / (1.0 - shape.floor);
    let bands = Bands::new(picture, |along| {
        let edges = shape.at(along);
        (height_of(edges.right), height_of(edges.unstopped))
    });
    bands.draw(canvas);
    if let Some(reference) = context.reference() {
        let earlier = CurveShape::of(context.charted(&reference.solved).1, shape.floor);
        bands.line(canvas, |along| height_of(earlier.at(along).right));
    }
    if !has_words || picture.height > 8 {
        bands.name(canvas, Ending::Success, &["right"]);
        bands.name(canvas, Ending::Silent, &["wrong, unnoticed", "wrong"]);
        bands.name(canvas, Ending::Stopped, &["stopped"]);
    }
    draw_axis(canvas, axis, shape.floor);
    names::draw(canvas, Rect { x: picture.x, width: picture.width, ..under }, context, name_rows == 0);
    let labels = end_labels(canvas, context, has_words, |share| bands.row_of(height_of(share)));
    draw_end_labels(canvas, figures, labels);
    if context.is_stale() {
        canvas.fade(figures);
    }
}

fn draw_axis(canvas: &mut Canvas, area: Rect, floor: f64) {
    let theme = canvas.theme;
    let last = area.height - 1;
    let mut marks = vec![(last, floor, if floor > 0.0 { theme.accent() } else { theme.dim() }), (0, 1.0, theme.dim())];
    if area.height >= 5 {
        marks.push((last / 2, (floor + 1.0) / 2.0, theme.dim()));
    }
    for (row, share, style) in marks {
        let text = if floor > 0.99 { share_text(share) } else { format!("{:.0}%", 100.0 * share) };
        // Half way from 99% is no whole number.
        if (floor - 0.99).abs() > 1e-9 || row == 0 || row == last {
            canvas.line(area, row).number(&text, area.width - 1, style);
        }
    }
}

/// The figures after the last step, the most important first. The earlier design's is left out unless a word names it.
fn end_labels(canvas: &Canvas, context: &Context, has_words: bool, row_of: impl Fn(f64) -> u16) -> Vec<EndLabel> {
    let theme = canvas.theme;
    let (figures, _) = context.charted(context.solved());
    let label = |level, share, word, style| EndLabel { level, row: row_of(level), share, word, style };
    let mut labels = vec![label(figures.success, figures.success, "right", theme.verdict(true).bold())];
    if let Some(reference) = context.reference().filter(|_| has_words) {
        let success = context.charted(&reference.solved).0.success;
        labels.push(label(
            success,
            success,
            if context.document.is_pinned() { "pinned" } else { "before" },
            theme.dim(),
        ));
    }
    if figures.silent >= LEAST_SHARE {
        labels.push(label(figures.success + figures.silent / 2.0, figures.silent, "wrong", theme.verdict(false)));
    }
    if figures.stopped >= LEAST_SHARE {
        labels.push(label(1.0 - figures.stopped / 2.0, figures.stopped, "stopped", theme.outcome(Ending::Stopped).0));
    }
    labels
}

/// Writes each label as near to its row as the others allow.
fn draw_end_labels(canvas: &mut Canvas, area: Rect, mut labels: Vec<EndLabel>) {
    labels.truncate(area.height.into());
    labels.sort_by(|a, b| b.level.total_cmp(&a.level));
    let mut first_free = 0;
    for (place, label) in labels.iter().enumerate() {
        let row = label.row.max(first_free).min(area.height - (labels.len() - place) as u16);
        first_free = row + 1;
        let figure = words::percent(label.share);
        let mut writer = canvas.line(area, row);
        writer.skip(FIGURES.saturating_sub(width(&figure))).put(&figure, label.style);
        writer.put_whole(&format!(" {}", label.word), label.style);
    }
}
