//! A sentence in capitals that the back row can read.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::CanvasOf;

const DOT_ROWS: usize = 5;
/// The sizes of a dot in columns and half rows, the largest first. Equal numbers make it square.
const SIZES: [(usize, usize); 6] = [(4, 4), (3, 3), (2, 3), (2, 2), (1, 2), (1, 1)];
/// The dots between two lines: as many as read best, and as few as will do.
const LINE_GAPS: [usize; 2] = [2, 1];

/// One column of dots, from the top.
type DotColumn = [bool; DOT_ROWS];

/// A glyph's rows of dots, from the top.
fn rows(glyph: char) -> Option<&'static str> {
    Some(match glyph.to_ascii_uppercase() {
        'A' => ".#. #.# ### #.# #.#",
        'B' => "##. #.# ##. #.# ##.",
        'C' => ".## #.. #.. #.. .##",
        'D' => "##. #.# #.# #.# ##.",
        'E' => "### #.. ##. #.. ###",
        'F' => "### #.. ##. #.. #..",
        'G' => ".### #... #.## #..# .###",
        'H' => "#.# #.# ### #.# #.#",
        'I' => "### .#. .#. .#. ###",
        'J' => "..# ..# ..# #.# .#.",
        'K' => "#..# #.#. ##.. #.#. #..#",
        'L' => "#.. #.. #.. #.. ###",
        'M' => "#...# ##.## #.#.# #...# #...#",
        'N' => "#..# ##.# #.## #..# #..#",
        'O' => ".##. #..# #..# #..# .##.",
        'P' => "##. #.# ##. #.. #..",
        'Q' => ".##. #..# #..# #.#. .#.#",
        'R' => "##. #.# ##. #.# #.#",
        'S' => ".## #.. .#. ..# ##.",
        'T' => "### .#. .#. .#. .#.",
        'U' => "#.# #.# #.# #.# ###",
        'V' => "#.# #.# #.# #.# .#.",
        'W' => "#...# #...# #.#.# ##.## #...#",
        'X' => "#.# #.# .#. #.# #.#",
        'Y' => "#.# #.# .#. .#. .#.",
        'Z' => "### ..# .#. #.. ###",
        '0' => "### #.# #.# #.# ###",
        '1' => ".#. ##. .#. .#. ###",
        '2' => "### ..# ### #.. ###",
        '3' => "### ..# ### ..# ###",
        '4' => "#.# #.# ### ..# ..#",
        '5' => "### #.. ### ..# ###",
        '6' => "### #.. ### #.# ###",
        '7' => "### ..# ..# ..# ..#",
        '8' => "### #.# ### #.# ###",
        '9' => "### #.# ### ..# ###",
        'λ' => "#... .#.. .##. #..# #..#",
        '.' => ". . . . #",
        ',' => ".. .. .. .# #.",
        ';' => ".. .# .. .# #.",
        ':' => ". # . # .",
        '!' => "# # # . #",
        '?' => "##. ..# .#. ... .#.",
        '\'' | '’' | '‘' => "# # . . .",
        '"' | '“' | '”' => "#.# #.# ... ... ...",
        '-' | '–' | '—' | '−' => ".. .. ## .. ..",
        '(' => ".# #. #. #. .#",
        ')' => "#. .# .# .# #.",
        '%' => "#..# ...# .##. #... #..#",
        '$' => ".#### #.#.. .###. ..#.# ####.",
        '/' => "..# ..# .#. #.. #..",
        '+' => "... .#. ### .#. ...",
        '=' => "... ### ... ### ...",
        ' ' => ". . . . .",
        _ => return None,
    })
}

/// A text's columns of dots, with a blank one between its glyphs.
fn columns(text: &str) -> Option<Vec<DotColumn>> {
    let mut columns = Vec::new();
    for glyph in text.chars() {
        let rows: Vec<_> = rows(glyph)?.split(' ').map(str::as_bytes).collect();
        columns.extend((0..rows[0].len()).map(|x| std::array::from_fn(|y| rows[y][x] == b'#')));
        columns.push([false; DOT_ROWS]);
    }
    columns.pop();
    Some(columns)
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

/// Draws the sentence as large as fits, in the middle of the area. Returns false, with nothing drawn, if it cannot.
pub fn draw<T>(canvas: &mut CanvasOf<T>, area: Rect, sentence: &str, style: Style) -> bool {
    let (width, half_rows) = (usize::from(area.width), 2 * usize::from(area.height));
    // ASCII has no half blocks.
    let is_ascii = canvas.theme.ascii;
    let layout = SIZES.into_iter().filter(|(_, tall)| tall.is_multiple_of(2) || !is_ascii).find_map(|(wide, tall)| {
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
    for row in 0..usize::from(area.height) - top {
        let mut pen = canvas.line(area, (top + row) as u16);
        for x in 0..width {
            match [2 * row, 2 * row + 1].map(|half_row| is_lit(x, half_row) == Some(true)) {
                [true, true] => pen.put("█", style),
                [true, false] => pen.put("▀", style),
                [false, true] => pen.put("▄", style),
                [false, false] => pen.skip(1),
            };
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glyph_is_a_rectangle_unlike_any_other() {
        let glyphs: Vec<_> = (' '..='`').chain(['λ']).filter_map(rows).collect();
        for (place, glyph) in glyphs.iter().enumerate() {
            let widths: Vec<_> = glyph.split(' ').map(str::len).collect();
            assert_eq!(widths, [widths[0]; DOT_ROWS], "{glyph}");
            assert!(!glyphs[..place].contains(glyph), "{glyph}");
        }
    }
}
