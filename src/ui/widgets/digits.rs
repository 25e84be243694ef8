//! A figure in digits that the back row can read.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{CanvasOf, width};

const DOT_ROWS: u16 = 5;

/// The sizes of a dot, the largest first. A dot is this many columns wide and half rows high, so it is always square.
const SIZES: [u16; 4] = [4, 3, 2, 1];

/// A glyph as five rows of three dots. Each octal digit is a row, from the top, and its highest bit is the left dot.
fn dots(glyph: char) -> Option<u16> {
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
    match glyph {
        '?' => Some(0o71302),
        '−' => Some(0o00700),
        '<' => Some(0o12421),
        '>' => Some(0o42124),
        _ => glyph.to_digit(10).map(|digit| DIGITS[digit as usize]),
    }
}

/// Whether each of the text's columns is lit in each row of half cells, and where the small glyphs stand.
struct Lettering {
    columns: Vec<Vec<bool>>,
    small_glyphs: Vec<(u16, char)>,
}

fn lettering(text: &str, size: u16) -> Lettering {
    let height = DOT_ROWS * size;
    let gap = size.div_ceil(2);
    let blank = vec![false; height.into()];
    let mut columns = Vec::new();
    let mut small_glyphs = Vec::new();
    for glyph in text.chars() {
        let is_large = glyph == '.' || dots(glyph).is_some();
        if is_large && !columns.is_empty() {
            columns.extend(vec![blank.clone(); gap.into()]);
        }
        if let Some(dots) = dots(glyph) {
            let is_lit = |x: u16, y: u16| dots >> (14 - 3 * (y / size) - x / size) & 1 == 1;
            columns.extend((0..3 * size).map(|x| (0..height).map(|y| is_lit(x, y)).collect()));
        } else if glyph == '.' {
            let point = (0..height).map(|y| y >= height - gap).collect();
            columns.extend(vec![point; gap.into()]);
        } else {
            small_glyphs.push((columns.len() as u16, glyph));
            columns.push(blank.clone());
        }
    }
    Lettering { columns, small_glyphs }
}

/// Draws the text as large as fits, in the middle of the area. What is no digit stays small, on the bottom row.
pub fn draw<T>(canvas: &mut CanvasOf<T>, area: Rect, text: &str, style: Style) {
    let rows_at = |size: u16| (DOT_ROWS * size).div_ceil(2);
    // ASCII has no half blocks.
    let is_possible = |size: &u16| rows_at(*size) <= area.height && (size.is_multiple_of(2) || !canvas.theme.ascii);
    let mut candidates = SIZES.into_iter().filter(is_possible).map(|size| (rows_at(size), lettering(text, size)));
    let Some((rows, lettering)) = candidates.find(|(_, lettering)| lettering.columns.len() <= area.width.into()) else {
        canvas.line(area, area.height / 2).at(area.width.saturating_sub(width(text)) / 2).put(text, style.bold());
        return;
    };
    let left = (area.width - lettering.columns.len() as u16).div_ceil(2);
    let top = (area.height - rows) / 2;
    for row in 0..rows {
        let mut pen = canvas.line(area, top + row);
        pen.at(left);
        for column in &lettering.columns {
            let is_lit = |half: u16| column.get(usize::from(2 * row + half)) == Some(&true);
            let glyph = match (is_lit(0), is_lit(1)) {
                (true, true) => "█",
                (true, false) => "▀",
                (false, true) => "▄",
                (false, false) => " ",
            };
            pen.put(glyph, style);
        }
    }
    for (column, glyph) in lettering.small_glyphs {
        canvas.line(area, top + rows - 1).at(left + column).put(&glyph.to_string(), style.bold());
    }
}
