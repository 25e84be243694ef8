//! A bar that is divided among the three outcomes.

use super::canvas::LineWriterOf;
use crate::engine::simulation::Ending;
use crate::engine::{Figure, Figures};

pub const ENDINGS: [Ending; 3] = [Ending::Success, Ending::Silent, Ending::Stopped];

/// Draws the three outcomes in proportion. A `solid` bar leaves no gap to the row above.
pub fn draw<T>(writer: &mut LineWriterOf<T>, figures: &Figures, columns: u16, solid: bool) {
    let mut share = 0.0;
    let mut drawn = 0;
    for (ending, figure) in ENDINGS.into_iter().zip(Figure::OUTCOMES) {
        share += figure.of(figures);
        let end = (share * f64::from(columns)).round() as u16;
        let (style, glyph) = writer.theme().outcome(ending);
        let glyph = if solid && ending == Ending::Success { "█" } else { glyph };
        writer.repeat(glyph, end.saturating_sub(drawn), style);
        drawn = end;
    }
}
