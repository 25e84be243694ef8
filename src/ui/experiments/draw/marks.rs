//! One row of the axis, in glyphs and colours.

use crate::analysis::experiments::{Mark, PointsAxis};
use crate::ui::canvas::{LineWriter, width};

pub const PAIR: &str = "●";
/// It is lower than a full block, so that those of neighbouring rows stay apart.
pub const MEDIAN: &str = "▇";
pub const PREDICTION: &str = "◆";
pub const OWN_METHOD: &str = "†";

/// A line joins a row's outermost marks. A dashed one runs down the cell of a prediction.
pub fn write(writer: &mut LineWriter, axis: &PointsAxis, marks: &[Mark], predicted: Option<f64>) {
    let theme = writer.theme();
    let zero = axis.column(0.0);
    let predicted = predicted.map(|points| axis.column(points));
    let is_data = |mark: &Mark| !matches!(mark, Mark::Empty | Mark::Zero);
    let joined = marks.iter().position(is_data).unwrap_or(0)..marks.iter().rposition(is_data).unwrap_or(0);
    for (cell, mark) in marks.iter().enumerate() {
        let side = if cell == zero { theme.plain() } else { theme.verdict(cell > zero) };
        let (glyph, style) = match mark {
            Mark::Empty if predicted == Some(cell) => ("╎", theme.accent()),
            Mark::Empty if joined.contains(&cell) => ("─", theme.faint()),
            Mark::Empty => (" ", theme.plain()),
            Mark::Zero => ("│", theme.plain()),
            Mark::Pair => (PAIR, side),
            Mark::Median => (MEDIAN, side),
            Mark::Below => ("◂", side),
            Mark::Above => ("▸", side),
            Mark::Prediction => (PREDICTION, theme.accent()),
        };
        writer.put(glyph, style);
    }
}

/// Names the two sides of zero, over a row that starts at this column.
pub fn name_sides(writer: &mut LineWriter, axis: &PointsAxis, start: u16) {
    let theme = writer.theme();
    let zero = start + axis.column(0.0) as u16;
    let loss = "◂ hurt ";
    writer.at(zero.saturating_sub(width(loss))).put(loss, theme.verdict(false));
    writer.at(zero + 1).put(" helped ▸", theme.verdict(true));
}
