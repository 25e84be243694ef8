//! Capitals, digits and signs, five dots high.

pub const DOT_ROWS: usize = 5;

/// One column of dots, from the top.
pub type DotColumn = [bool; DOT_ROWS];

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
        '?' => "### ..# .## ... .#.",
        '\'' | '’' | '‘' => "# # . . .",
        '"' | '“' | '”' => "#.# #.# ... ... ...",
        '-' | '–' | '—' => ".. .. ## .. ..",
        '−' => "... ... ### ... ...",
        '<' => "..# .#. #.. .#. ..#",
        '>' => "#.. .#. ..# .#. #..",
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

/// A text's columns of dots, with a blank one between its glyphs. `None` if the font lacks one of them.
pub fn columns(text: &str) -> Option<Vec<DotColumn>> {
    let mut columns = Vec::new();
    for glyph in text.chars() {
        let rows: Vec<_> = rows(glyph)?.split(' ').map(str::as_bytes).collect();
        columns.extend((0..rows[0].len()).map(|x| std::array::from_fn(|y| rows[y][x] == b'#')));
        columns.push([false; DOT_ROWS]);
    }
    columns.pop();
    Some(columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glyph_is_a_rectangle_unlike_any_other() {
        let glyphs: Vec<_> = (' '..='`').chain(['λ', '−']).filter_map(rows).collect();
        for (place, glyph) in glyphs.iter().enumerate() {
            let widths: Vec<_> = glyph.split(' ').map(str::len).collect();
            assert_eq!(widths, [widths[0]; DOT_ROWS], "{glyph}");
            assert!(!glyphs[..place].contains(glyph), "{glyph}");
        }
    }
}
