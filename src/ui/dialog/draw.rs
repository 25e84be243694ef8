//! Draws a dialog over the view.

use ratatui::layout::Rect;

use super::{Confirm, Dialog, InfoPage, Picker, PickerItem, TextBox};
use crate::ui::action::{Action, DialogAction};
use crate::ui::canvas::{Canvas, padded, scrolled, split_bottom, split_left, split_top, width, wrap};
use crate::ui::widgets::brief;

const CONFIRM_WIDTH: u16 = 58;
const TEXT_BOX_WIDTH: u16 = 72;
const MOST_FOOTER_LINES: usize = 4;
const SHEET_WIDTH: u16 = 96;
/// The rows of a pasted chat's pane besides its messages: the borders and the tally.
const ROWS_ROUND_MESSAGES: usize = 4;

/// Fades the area, and clears this much of its middle.
fn clear_middle(canvas: &mut Canvas, area: Rect, columns: u16, rows: usize) -> Rect {
    let width = columns.min(area.width - 2);
    let height = rows.min(area.height.into()) as u16;
    let middle = Rect { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2, width, height };
    canvas.fade(area);
    canvas.clear(middle);
    middle
}

/// Opens a pane in the middle of the area, and returns it with its inside.
fn open(canvas: &mut Canvas, area: Rect, title: &str, columns: u16, rows: usize) -> (Rect, Rect) {
    let pane = clear_middle(canvas, area, columns, rows + 2);
    (pane, canvas.pane(pane, title, true))
}

pub fn draw(canvas: &mut Canvas, area: Rect, dialog: &Dialog) {
    match dialog {
        Dialog::Picker(picker) => draw_picker(canvas, area, picker),
        Dialog::TextBox(text_box) => draw_text_box(canvas, area, text_box),
        Dialog::InfoPage(page) => draw_info_page(canvas, area, page),
        Dialog::Confirm(question) => draw_confirm(canvas, area, question),
    }
}

fn draw_confirm(canvas: &mut Canvas, area: Rect, Confirm { title, question, .. }: &Confirm) {
    let theme = canvas.theme;
    let rows = wrap(question, CONFIRM_WIDTH - 4).len() + 2;
    let (_, inner) = open(canvas, area, title, CONFIRM_WIDTH, rows);
    let (text, keys) = split_bottom(padded(inner), 1);
    canvas.paragraph(text, question, theme.plain());
    let mut writer = canvas.line(keys, 0);
    for (key, word, answer) in [("y", " yes", DialogAction::Accept), ("n", " no", DialogAction::Decline)] {
        let action = Action::Dialog(answer);
        writer.button(key, theme.accent(), action.clone()).button(word, theme.dim(), action).skip(3);
    }
}

fn draw_picker(canvas: &mut Canvas, area: Rect, picker: &Picker) {
    let theme = canvas.theme;
    let matches = picker.matches();
    let names = picker.items.iter().map(|item| width(&item.name)).max().unwrap_or(0).min(46) + 2;
    let details = picker.items.iter().map(|item| width(&item.about)).max().unwrap_or(0).min(80);
    let columns = (names + details + 5).max(width(&picker.title) + 22);
    // Where the lines about the items are shortened, the selected one is given whole below.
    let inner_width = columns.min(area.width - 2).saturating_sub(4);
    let is_shortened = picker.items.iter().any(|item| names + width(&item.about) + 1 > inner_width);
    let longest = picker.items.iter().map(|item| wrap(&item.about, inner_width).len()).max().unwrap_or(0);
    let footer = if is_shortened { 1 + longest.min(MOST_FOOTER_LINES) as u16 } else { 0 };
    let (pane, inner) = open(canvas, area, &picker.title, columns, picker.items.len() + usize::from(footer));
    let filter = if picker.filter.is_empty() { "type to filter".into() } else { format!("{}▏", picker.filter) };
    canvas.corner_note(
        pane,
        &picker.title,
        &filter,
        if picker.filter.is_empty() { theme.dim() } else { theme.strong() },
    );
    let (list, below) = split_bottom(inner, footer);
    for (row, place) in scrolled(picker.cursor, matches.len(), list.height) {
        let PickerItem { name, about, .. } = matches[place];
        let selected = place == picker.cursor;
        let mut writer = canvas.item(list, row, place == picker.cursor, Action::Dialog(DialogAction::Choose(place)));
        writer.right(" ", theme.plain()).cell(
            &format!(" {name} "),
            names + 1,
            if selected { theme.selected() } else { theme.plain() },
        );
        writer.put(brief::clauses(about, writer.room()), if selected { theme.plain() } else { theme.dim() });
    }
    if let Some(item) = matches.get(picker.cursor) {
        canvas.paragraph(padded(split_top(below, 1).1), &item.about, theme.plain());
    } else {
        canvas.line(padded(list), 0).put("Nothing matches.", theme.dim());
    }
    canvas.scrollbar(Rect { height: pane.height.saturating_sub(footer), ..pane }, picker.cursor, matches.len());
}

fn draw_text_box(canvas: &mut Canvas, area: Rect, text_box: &TextBox) {
    let theme = canvas.theme;
    let chat_list = text_box.chat_list();
    let columns = if chat_list.is_some() { SHEET_WIDTH } else { TEXT_BOX_WIDTH }.min(area.width - 2);
    let (note, style) =
        text_box.error.as_ref().map_or((&text_box.about, theme.dim()), |error| (error, theme.verdict(false)));
    let box_rows = wrap(note, columns - 4).len() + 4;
    let list_rows = chat_list.as_ref().map_or(0, |list| list.chat.lines.len() + ROWS_ROUND_MESSAGES);
    let (pane, below) = split_top(clear_middle(canvas, area, columns, box_rows + list_rows), box_rows as u16);
    if let Some(list) = chat_list.filter(|_| usize::from(below.height) > ROWS_ROUND_MESSAGES) {
        list.draw(canvas, below);
    }
    let inner = canvas.pane(pane, &text_box.title, true);
    let (field, rest) = split_top(padded(inner), 2);
    let text = brief::tail(&text_box.text, field.width - 3);
    canvas
        .line(field, 0)
        .put("▸ ", theme.accent())
        .put(text, if text_box.is_suggestion { theme.chosen() } else { theme.strong() })
        .put("▏", theme.accent());
    canvas.paragraph(rest, note, style);
}

fn draw_info_page(canvas: &mut Canvas, area: Rect, page: &InfoPage) {
    let theme = canvas.theme;
    let columns = SHEET_WIDTH.min(area.width - 2);
    let terms =
        page.entries.iter().filter(|(_, meaning)| !meaning.is_empty()).map(|(term, _)| width(term)).max().unwrap_or(0)
            + 2;
    let mut lines = Vec::new();
    for (term, meaning) in &page.entries {
        // An entry with no meaning is a heading, and has a blank line above it.
        if meaning.is_empty() && !lines.is_empty() {
            lines.push(("", String::new()));
        }
        let wrapped = wrap(meaning, columns.saturating_sub(terms + 4));
        lines.extend(std::iter::once(term.as_str()).chain(std::iter::repeat("")).zip(wrapped));
    }
    let (pane, inner) = open(canvas, area, page.title, columns, lines.len());
    // The entries scroll through the lines evenly, so that the last key press always reaches the end.
    let first =
        lines.len().saturating_sub(inner.height.into()) * page.scroll / page.entries.len().saturating_sub(1).max(1);
    let inner = padded(inner);
    let meanings = split_left(inner, terms).1;
    for (row, (term, meaning)) in (0..inner.height).zip(lines.iter().skip(first)) {
        canvas
            .line(inner, row)
            .put(term, if meaning.is_empty() { theme.strong().underlined() } else { theme.accent() });
        canvas.line(meanings, row).put(meaning, theme.plain());
    }
    canvas.scrollbar(pane, page.scroll * lines.len() / page.entries.len().max(1), lines.len());
}
