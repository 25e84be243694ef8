//! Draws one link: its bar, its chance with the marks that follow it, and its name.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::fold::Cell;
use super::measure::{Digits, Form, spaced};
use crate::engine::simulation::Ending;
use crate::ui::canvas::{Canvas, LineWriter, width};
use crate::ui::widgets::theme::Theme;

/// Every bar is empty at this chance and full at 1. Most links are nearly always right, and from 0 all would look full.
pub const BAR_FLOOR: f64 = 0.5;
const WIDEST_BAR: u16 = 9;

pub fn check_style(theme: Theme) -> Style {
    theme.outcome(Ending::Stopped).0
}

/// The style of the selected link, of the weakest, or else the usual one.
pub fn marked(theme: Theme, cell: &Cell, usual: Style) -> Style {
    match (cell.is_selected, cell.is_weakest) {
        (true, _) => theme.selected(),
        (_, true) => theme.verdict(false).bold(),
        _ => usual,
    }
}

pub fn figure(writer: &mut LineWriter, cell: &Cell, form: &Form, usual: Style) {
    let theme = writer.theme();
    let style = marked(theme, cell, usual);
    if form.has_counts_in_words {
        writer.put(&cell.count.text, theme.dim());
    }
    writer.put(&form.chance(cell).text, style).repeat("%", (form.digits == Digits::Percent).into(), style);
    if cell.steps > 1 && !form.has_counts_in_words {
        writer.skip((form.digits != Digits::Whole).into()).put(&cell.times.text, theme.dim());
    }
    writer.repeat("!", cell.is_weakest.into(), theme.verdict(false).bold());
    writer.repeat("↺", cell.is_loop.into(), theme.accent());
    if let Some(sign) = cell.check {
        writer.repeat(sign, 1, check_style(theme));
    }
}

/// A bar's length in eighths of a cell. Even the least chance leaves a sliver.
fn eighths(cell: &Cell, full: u16) -> u16 {
    let share = |accuracy: f64| (accuracy - BAR_FLOOR) / (1.0 - BAR_FLOOR);
    cell.accuracy.map_or(0, |accuracy| ((share(accuracy) * 8.0 * f64::from(full)).round() as u16).max(1))
}

/// Bars are grey while requests flow past, which then have the colours to themselves.
fn bar_style(theme: Theme, cell: &Cell, is_muted: bool) -> Style {
    if is_muted { theme.faint() } else { theme.verdict(!cell.is_weakest) }
}

/// The bar, the figure, the name and the tag, one under another.
pub fn column(canvas: &mut Canvas, area: Rect, cell: &Cell, form: &Form, is_muted: bool) {
    let theme = canvas.theme;
    let middle = |columns: u16| area.width.saturating_sub(columns) / 2;
    let figure_width = form.figure(cell);
    let thickness = if cell.steps > 1 { figure_width } else { (figure_width + form.stretch * 2 / 3).min(WIDEST_BAR) };
    let bar = Rect { height: form.bar, ..area };
    let style = bar_style(theme, cell, is_muted);
    canvas.vertical_bar(bar, middle(thickness), thickness, eighths(cell, form.bar).into(), style);
    figure(canvas.line(area, form.bar).at(middle(figure_width)), cell, form, theme.strong());
    let name = cell.name.text.as_str();
    let (first, second) = match form.name_rows {
        0 => return,
        2 if cell.name.width > area.width || cell.name_break.1 + form.stretch >= area.width => {
            name.split_at(cell.name_break.0)
        }
        _ => (name, ""),
    };
    let name_style = marked(theme, cell, theme.plain());
    let tag = if form.has_tags { cell.tag.text.as_str() } else { "" };
    let rows = [(first, name_style), (second.trim_start(), name_style), (tag, theme.dim())];
    for (row, (text, style)) in (form.bar + 1..).zip(rows.into_iter().filter(|(text, _)| !text.is_empty())) {
        canvas.line(area, row).at(middle(width(text))).put(text, style);
    }
}

/// The name, the bar, the figure and the tag in one row, with these columns for the name and the figure.
pub fn inline(writer: &mut LineWriter, cell: &Cell, form: &Form, (name, columns): (u16, u16), is_muted: bool) {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let theme = writer.theme();
    writer.put(&cell.name.text, marked(theme, cell, theme.plain())).at(spaced(name));
    let length = if form.bar > 0 { eighths(cell, form.bar) } else { 0 };
    let style = bar_style(theme, cell, is_muted);
    writer.repeat("█", length / 8, style).put(EIGHTHS[usize::from(length % 8)], style);
    let start = spaced(name) + spaced(form.bar);
    figure(writer.at(start), cell, form, theme.strong());
    if form.has_tags {
        writer.at(start + columns + 1).put(&cell.tag.text, theme.dim());
    }
}
