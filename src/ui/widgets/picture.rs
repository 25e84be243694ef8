//! A drawn buffer outside the terminal app: as SVG, or as lines of text.

use std::collections::BTreeMap;
use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use ratatui::symbols::pixel::QUADRANTS;

use super::canvas::width;
use super::theme::Palette;

/// One cell, in pixels.
const CELL_WIDTH: f64 = 10.0;
const CELL_HEIGHT: f64 = 20.0;
/// The margins round the cells, in pixels. They make a slide 16 by 9.
const MARGIN_X: f64 = 40.0;
const MARGIN_Y: f64 = 20.0;
/// How far below the top of its cell a letter stands.
const BASELINE: f64 = 15.5;

/// A colour of the terminal's 256, as SVG writes it.
fn hex(color: Color, otherwise: &str) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match color {
        Color::Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Color::Indexed(cube @ 16..) => [(cube - 16) / 36, (cube - 16) / 6 % 6, (cube - 16) % 6].map(level),
        _ => return otherwise.into(),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A block or line glyph as rectangles in its cell, each left, top, right, bottom, so that no font leaves gaps.
fn shapes(glyph: char) -> Option<Vec<[f64; 4]>> {
    const ARMS: [(&str, &str); 11] = [
        ("─━", "lr"),
        ("│┃", "ud"),
        ("┌┏╭", "rd"),
        ("┐┓╮", "ld"),
        ("└┗╰", "ru"),
        ("┘┛╯", "lu"),
        ("├┣", "udr"),
        ("┤┫", "udl"),
        ("┬┳", "lrd"),
        ("┴┻", "lru"),
        ("┼╋", "lrud"),
    ];
    let w = CELL_WIDTH;
    let h = CELL_HEIGHT;
    if let Some((glyphs, arms)) = ARMS.iter().find(|(glyphs, _)| glyphs.contains(glyph)) {
        let half = if glyphs.chars().nth(1) == Some(glyph) { 1.5 } else { 0.5 };
        let [left, top, right, bottom] = [w / 2.0 - half, h / 2.0 - half, w / 2.0 + half, h / 2.0 + half];
        let arm = |arm| match arm {
            'l' => [0.0, top, right, bottom],
            'r' => [left, top, w, bottom],
            'u' => [left, 0.0, right, bottom],
            _ => [left, top, right, h],
        };
        return Some(arms.chars().map(arm).collect());
    }
    let quarter = |bit: usize| {
        [
            (bit % 2) as f64 * w / 2.0,
            (bit / 2) as f64 * h / 2.0,
            (bit % 2 + 1) as f64 * w / 2.0,
            (bit / 2 + 1) as f64 * h / 2.0,
        ]
    };
    let dot = |place: &usize| {
        let x = (place % 2) as f64 * w / 2.0 + 1.0;
        let y = (place / 2) as f64 * h / 4.0 + 1.0;
        [x, y, x + 3.0, y + 3.0]
    };
    match (glyph, QUADRANTS.iter().position(|quadrant| *quadrant == glyph)) {
        ('█' | '▒' | '░', _) => Some(vec![[0.0, 0.0, w, h]]),
        ('▁'..='▇', _) => Some(vec![[0.0, h * f64::from('█' as u32 - glyph as u32) / 8.0, w, h]]),
        ('▉'..='▏', _) => Some(vec![[0.0, 0.0, w * f64::from('▐' as u32 - glyph as u32) / 8.0, h]]),
        (_, Some(bits)) => Some((0..4).filter(|bit| bits >> bit & 1 == 1).map(quarter).collect()),
        ('\u{2800}'..='\u{28ff}', _) => Some(
            [0, 2, 4, 1, 3, 5, 6, 7]
                .iter()
                .enumerate()
                .filter(|(bit, _)| glyph as u32 >> bit & 1 == 1)
                .map(|(_, place)| dot(place))
                .collect(),
        ),
        _ => None,
    }
}

pub fn svg(buffer: &Buffer, palette: Palette, title: &str) -> String {
    let (ink, paper) = if palette == Palette::Dark { ("#e5e5e5", "#121212") } else { ("#1a1a1a", "#ffffff") };
    let total_width = f64::from(buffer.area.width) * CELL_WIDTH + 2.0 * MARGIN_X;
    let total_height = f64::from(buffer.area.height) * CELL_HEIGHT + 2.0 * MARGIN_Y;
    // There is one path for each kind of fill: whether it is in front, its colour, and whether it is shaded.
    let mut fills = BTreeMap::<(bool, String, bool), String>::new();
    let mut texts = String::new();
    let inks = |cell: &Cell| {
        let front = hex(cell.fg, ink);
        let back = hex(cell.bg, paper);
        if cell.modifier.contains(Modifier::REVERSED) { (back, front) } else { (front, back) }
    };
    for (row, cells) in buffer.content.chunks(buffer.area.width.into()).enumerate() {
        let y = MARGIN_Y + row as f64 * CELL_HEIGHT;
        let mut column = 0;
        while let Some(cell) = cells.get(column) {
            let x = MARGIN_X + column as f64 * CELL_WIDTH;
            let (front, back) = inks(cell);
            // A word of plain letters stays one text, so that it can be searched and selected.
            let same = |next: &&Cell| next.symbol().is_ascii() && next.symbol() != " " && next.style() == cell.style();
            let word: String = cells[column..].iter().take_while(same).map(Cell::symbol).collect();
            let word = if word.is_empty() { cell.symbol() } else { &word };
            let cells_wide = width(word).max(1);
            let glyph = word.chars().next().unwrap_or(' ');
            let wide = f64::from(cells_wide) * CELL_WIDTH;
            let mut fill = |in_front, color, [left, top, right, bottom]: [f64; 4]| {
                let path = fills.entry((in_front, color, in_front && "▒░".contains(glyph))).or_default();
                write!(path, "M{} {}H{}V{}H{}z", x + left, y + top, x + right, y + bottom, x + left).ok();
            };
            if back != paper {
                fill(false, back, [0.0, 0.0, wide, CELL_HEIGHT]);
            }
            if cell.modifier.contains(Modifier::UNDERLINED) {
                fill(true, front.clone(), [0.0, CELL_HEIGHT - 2.0, wide, CELL_HEIGHT - 0.5]);
            }
            if let Some(shapes) = shapes(glyph) {
                for shape in shapes {
                    fill(true, front.clone(), shape);
                }
            } else {
                let bold = if cell.modifier.contains(Modifier::BOLD) { " font-weight=\"bold\"" } else { "" };
                writeln!(
                    texts,
                    "<text x=\"{}\" y=\"{}\" fill=\"{front}\"{bold}>{}</text>",
                    x + wide / 2.0,
                    y + BASELINE,
                    escape(word)
                )
                .ok();
            }
            column += usize::from(cells_wide);
        }
    }
    let paths = fills.iter().map(|((_, color, shaded), path)| {
        format!("<path fill=\"{color}\"{} d=\"{path}\"/>\n", if *shaded { " opacity=\"0.55\"" } else { "" })
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {w} {h}\" width=\"{w}\" height=\"{h}\" text-anchor=\"middle\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" font-size=\"16.6\">\n<title>{}</title>\n\
         <rect width=\"{w}\" height=\"{h}\" fill=\"{paper}\"/>\n{}{texts}</svg>\n",
        escape(title),
        paths.collect::<String>(),
        w = total_width,
        h = total_height,
    )
}

/// The buffer as lines of text; with `colored`, its colours go with it.
pub fn text(buffer: &Buffer, colored: bool) -> String {
    let mut text = String::new();
    for cells in buffer.content.chunks(buffer.area.width.max(1).into()) {
        let mut line = String::new();
        let mut column = 0;
        while let Some(cell) = cells.get(column) {
            match cell.fg {
                Color::Indexed(color) if colored && cell.symbol() != " " => {
                    line += &format!("\x1b[38;5;{color}m{}\x1b[0m", cell.symbol())
                }
                _ => line += cell.symbol(),
            }
            column += usize::from(width(cell.symbol()).max(1));
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
