//! Figures and sentences that the back row of a room can read. They are drawn in half blocks, two to a cell.

mod font;

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{CanvasOf, split_top, width};
use font::{DOT_ROWS, DotColumn, columns};

/// The sizes of a dot in columns and half rows, the largest first. Equal numbers make it square.
const SIZES: [(usize, usize); 6] = [(4, 4), (3, 3), (2, 3), (2, 2), (1, 2), (1, 1)];
/// The dots between two lines: as many as read best, and as few as will do.
const LINE_GAPS: [usize; 2] = [2, 1];

/// ASCII has no half blocks, so its dots are whole rows high.
fn sizes(is_ascii: bool) -> impl Iterator<Item = (usize, usize)> {
    SIZES.into_iter().filter(move |(_, tall)| tall.is_multiple_of(2) || !is_ascii)
}

/// Fills the half cells that are lit. `is_lit` takes a column and a half row of the area.
fn paint<T>(canvas: &mut CanvasOf<T>, area: Rect, is_lit: &dyn Fn(usize, usize) -> Option<bool>, style: Style) {
    for row in 0..area.height {
        let mut writer = canvas.line(area, row);
        for x in 0..usize::from(area.width) {
            match [0, 1].map(|half| is_lit(x, 2 * usize::from(row) + half) == Some(true)) {
                [true, true] => writer.put("█", style),
                [true, false] => writer.put("▀", style),
                [false, true] => writer.put("▄", style),
                [false, false] => writer.skip(1),
            };
        }
    }
}

/// One column of cells in a figure.
#[derive(Clone, Copy)]
enum FigureColumn {
    Gap,
    Dots(DotColumn),
    /// The decimal point, which is as high as a gap is wide.
    Point,
    /// A unit, which keeps its ordinary size.
    Small(char),
}

/// The gaps in a figure are half a dot wide, so that it can be larger than a sentence of the same length.
fn figure_columns(figure: &str, size: usize) -> Vec<FigureColumn> {
    let gap = size.div_ceil(2);
    let mut all = Vec::new();
    for glyph in figure.chars() {
        let own = match glyph {
            '.' => vec![FigureColumn::Point; gap],
            '0'..='9' | '?' | '−' | '<' | '>' => {
                let dots = columns(&glyph.to_string()).unwrap_or_default();
                dots.into_iter().flat_map(|dots| vec![FigureColumn::Dots(dots); size]).collect()
            }
            _ => {
                all.push(FigureColumn::Small(glyph));
                continue;
            }
        };
        if !all.is_empty() {
            all.extend(vec![FigureColumn::Gap; gap]);
        }
        all.extend(own);
    }
    all
}

/// Draws a figure in square dots, as large as fits, in the middle of the area. If none fits, it is ordinary text.
pub fn figure<T>(canvas: &mut CanvasOf<T>, area: Rect, figure: &str, style: Style) {
    let rows_at = |size: usize| (DOT_ROWS * size).div_ceil(2) as u16;
    let fitting = sizes(canvas.theme.ascii)
        .filter(|(wide, tall)| wide == tall && rows_at(*tall) <= area.height)
        .map(|(size, _)| (size, figure_columns(figure, size)))
        .find(|(_, columns)| columns.len() <= area.width.into());
    let Some((size, columns)) = fitting else {
        let left = area.width.saturating_sub(width(figure)) / 2;
        canvas.line(area, area.height / 2).at(left).put(figure, style.bold());
        return;
    };
    let place = Rect {
        x: area.x + (area.width - columns.len() as u16).div_ceil(2),
        y: area.y + (area.height - rows_at(size)) / 2,
        width: columns.len() as u16,
        height: rows_at(size),
    };
    let point = DOT_ROWS * size - size.div_ceil(2)..DOT_ROWS * size;
    let is_lit = |x: usize, half_row: usize| match columns[x] {
        FigureColumn::Dots(dots) => dots.get(half_row / size).copied(),
        FigureColumn::Point => Some(point.contains(&half_row)),
        FigureColumn::Gap | FigureColumn::Small(_) => None,
    };
    paint(canvas, place, &is_lit, style);
    for (x, column) in (0..).zip(&columns) {
        if let FigureColumn::Small(glyph) = column {
            canvas.line(place, place.height - 1).at(x).put(&glyph.to_string(), style.bold());
        }
    }
}

/// The sentence in lines of at most this many dots. `None` if a word is longer, or has a glyph that is not drawn.
fn lines_within(sentence: &str, most: usize) -> Option<Vec<Vec<DotColumn>>> {
    let mut lines: Vec<Vec<DotColumn>> = Vec::new();
    let space = [[false; DOT_ROWS]; 3];
    for word in sentence.split_whitespace() {
        let word = columns(word).filter(|word| word.len() <= most)?;
        match lines.last_mut() {
            Some(line) if line.len() + space.len() + word.len() <= most => line.extend(space.into_iter().chain(word)),
            _ => lines.push(word),
        }
    }
    Some(lines)
}

/// The same number of lines, made as even in length as they can be.
fn even_lines(sentence: &str, most: usize) -> Option<Vec<Vec<DotColumn>>> {
    let count = lines_within(sentence, most)?.len();
    (most / 2..=most).filter_map(|width| lines_within(sentence, width)).find(|lines| lines.len() == count)
}

/// Draws a sentence as large as fits, in the middle of the area. Returns false, with nothing drawn, if it cannot.
pub fn sentence<T>(canvas: &mut CanvasOf<T>, area: Rect, sentence: &str, style: Style) -> bool {
    let (width, half_rows) = (usize::from(area.width), 2 * usize::from(area.height));
    let layout = sizes(canvas.theme.ascii).find_map(|(wide, tall)| {
        let lines = even_lines(sentence, width / wide)?;
        let height_with = |gap: usize| (lines.len() * (DOT_ROWS + gap)).saturating_sub(gap) * tall;
        let gap = LINE_GAPS.into_iter().find(|gap| height_with(*gap) <= half_rows)?;
        let top = (half_rows - height_with(gap)) / 4;
        Some((wide, tall, DOT_ROWS + gap, top, lines))
    });
    let Some((wide, tall, pitch, top, lines)) = layout else { return false };
    let is_lit = |x: usize, half_row: usize| {
        let line = lines.get(half_row / tall / pitch)?;
        let column = line.get(x.checked_sub((width - line.len() * wide) / 2)? / wide)?;
        column.get(half_row / tall % pitch).copied()
    };
    paint(canvas, split_top(area, top as u16).1, &is_lit, style);
    true
}
