//! A real case in large digits. Its answer has the textbook's figure, the calibrated one and the measured one.

use ratatui::layout::{Constraint, Direction, Layout, Rect};
use ratatui::style::Style;

use crate::analysis::wording::words;
use crate::lesson::{Play, RealCase};
use crate::ui::canvas::{Canvas, padded, split_bottom, split_top, width, wrap};
use crate::ui::lesson::LessonView;
use crate::ui::widgets::big_text;

/// A pane of this many rows holds digits that the back row can read.
const FIGURE_ROWS: u16 = 7;
/// The fewest rows in which a room's guesses can be drawn, and the most that they take.
const LEAST_ROOM_ROWS: u16 = 6;
const MOST_ROOM_ROWS: u16 = 13;
/// A narrower pane would cut the note under its figure.
const LEAST_COLUMN_WIDTH: usize = 18;

struct Column {
    title: &'static str,
    figure: String,
    /// What is said under the figure.
    note: String,
    style: Style,
}

/// The figure before the change, and the one that is asked for.
pub fn question(canvas: &mut Canvas, area: Rect, play: &Play) {
    let theme = canvas.theme;
    let figure = play.figure();
    let before = words::figure(figure, figure.of(&play.lesson.scenes[play.page().opens_on].figures));
    let columns = [
        Column { title: "Before", figure: before, note: words::label(figure), style: theme.strong() },
        Column { title: "After", figure: "?".into(), note: words::label(figure), style: theme.accent() },
    ];
    side_by_side(canvas, area, &columns[usize::from(play.hides_figures())..]);
}

pub fn answer(canvas: &mut Canvas, area: Rect, lesson: &LessonView, measurement: &RealCase) {
    let theme = canvas.theme;
    let credit = format!("Measured on {}", measurement.credit);
    let credit_rows = wrap(&credit, padded(area).width).len().min(usize::from(area.height / 3)) as u16;
    let (mut figures, foot) = split_bottom(area, credit_rows);
    canvas.paragraph(padded(foot), &credit, theme.dim());

    if lesson.shows_histogram() {
        let spare = figures.height.saturating_sub(FIGURE_ROWS);
        let rows = (figures.height / 2).min(spare).clamp(LEAST_ROOM_ROWS, MOST_ROOM_ROWS);
        let (room, rest) = split_top(figures, rows);
        super::histogram(canvas, room, &lesson.play);
        figures = rest;
    }

    let [textbook, calibrated] = measurement.predictions(&lesson.play.lesson.scenes);
    let predicted = |title, value, style| Column {
        title,
        figure: words::figure(measurement.figure, value),
        note: measurement.miss(value),
        style,
    };
    let columns = [
        predicted("Textbook", textbook, theme.strong()),
        predicted("Calibrated", calibrated, theme.accent()),
        Column {
            title: "Measured",
            figure: measurement.text(),
            note: "what happened".into(),
            style: theme.verdict(true),
        },
    ];
    side_by_side(canvas, figures, &columns);
}

/// On a phone they stand one above the other.
fn side_by_side(canvas: &mut Canvas, area: Rect, columns: &[Column]) {
    let is_narrow = usize::from(area.width) < LEAST_COLUMN_WIDTH * columns.len();
    let direction = if is_narrow { Direction::Vertical } else { Direction::Horizontal };
    let places = Layout::new(direction, vec![Constraint::Fill(1); columns.len()]).split(area);
    // Panes of one width have digits of one size.
    let narrowest = places.iter().map(|place| place.width).min().unwrap_or(0);
    for (&place, column) in places.iter().zip(columns) {
        let inner = canvas.pane(place, column.title, false);
        let inner = Rect { width: narrowest.saturating_sub(2), ..inner };
        let has_row_for_note = place.height > FIGURE_ROWS;
        let (large, below) = split_bottom(inner, if has_row_for_note { inner.height / 4 } else { 0 });
        big_text::figure(canvas, large, &column.figure, column.style);
        if has_row_for_note {
            let left = below.width.saturating_sub(width(&column.note)) / 2;
            canvas.line(below, 0).at(left).put(&column.note, column.style.bold());
        } else {
            canvas.bottom_border(place).right(&format!(" {} ", column.note), column.style);
        }
    }
}
