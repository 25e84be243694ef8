//! The app's cells, as the escape sequences that the page's terminal reads.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use crate::base::text::width;
use crate::ui::app::App;
use crate::ui::canvas::ClickMap;
use crate::ui::widgets::theme::Theme;

const MODIFIER_CODES: [(Modifier, &str); 6] = [
    (Modifier::BOLD, ";1"),
    (Modifier::DIM, ";2"),
    (Modifier::ITALIC, ";3"),
    (Modifier::UNDERLINED, ";4"),
    (Modifier::REVERSED, ";7"),
    (Modifier::CROSSED_OUT, ";9"),
];

#[derive(Default)]
pub struct Screen {
    shown: Buffer,
    pub clicks: ClickMap,
}

impl Screen {
    /// Draws the app, and gives the sequences for the rows that have changed.
    pub fn draw(&mut self, app: &App, theme: Theme, columns: u16, rows: u16) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
        self.clicks = app.draw(&mut buffer, theme);
        let is_resized = buffer.area != self.shown.area;
        let mut ansi = String::new();
        for row in 0..rows {
            let cells = row_of(&buffer, row);
            if is_resized || cells != row_of(&self.shown, row) {
                write_row(&mut ansi, row, cells);
            }
        }
        self.shown = buffer;
        ansi
    }
}

fn row_of(buffer: &Buffer, row: u16) -> &[Cell] {
    let columns = usize::from(buffer.area.width);
    &buffer.content[usize::from(row) * columns..][..columns]
}

fn write_row(ansi: &mut String, row: u16, cells: &[Cell]) {
    ansi.push_str(&format!("\x1b[{};1H\x1b[0m\x1b[2K", row + 1));
    let mut last_style = None;
    let mut column = 0;
    while let Some(cell) = cells.get(column) {
        if last_style != Some(cell.style()) {
            last_style = Some(cell.style());
            ansi.push_str(&style_sequence(cell));
        }
        ansi.extend(cell.symbol().chars().filter(|character| !character.is_control()));
        column += width(cell.symbol()).max(1);
        // The terminal may not agree on how wide a rare character is.
        if !cell.symbol().is_ascii() {
            ansi.push_str(&format!("\x1b[{}G", column + 1));
        }
    }
}

fn style_sequence(cell: &Cell) -> String {
    let modifiers = MODIFIER_CODES.iter().filter(|(modifier, _)| cell.modifier.contains(*modifier));
    let codes: String = modifiers.map(|(_, code)| *code).collect();
    format!("\x1b[0{codes}{}{}m", color_code(38, cell.fg), color_code(48, cell.bg))
}

/// The themes name their colours by number, and leave the rest to the terminal.
fn color_code(layer: u8, color: Color) -> String {
    match color {
        Color::Indexed(number) => format!(";{layer};5;{number}"),
        Color::Rgb(red, green, blue) => format!(";{layer};2;{red};{green};{blue}"),
        _ => String::new(),
    }
}
