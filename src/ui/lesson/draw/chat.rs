//! What was understood of a pasted chat, with each of its lines to take or drop.

use ratatui::layout::Rect;

use crate::lesson::Play;
use crate::lesson::guesses::tallies;
use crate::ui::action::{Action, LessonAction};
use crate::ui::canvas::{Canvas, padded, scrolled, split_top, width, wrap};
use crate::ui::lesson::chat_list;

/// The columns for the text of one message.
const QUOTE_WIDTH: u16 = 44;

pub fn draw(canvas: &mut Canvas, area: Rect, play: &Play, cursor: usize) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, &chat_list::title(play), true));
    let summary = summary(play, inner.width);
    let (top, list) = split_top(inner, summary.len().min(usize::from(inner.height / 3)) as u16);
    for (row, line) in (0..top.height).zip(&summary) {
        canvas.line(top, row).put(line, theme.strong());
    }

    let rows = chat_list::rows(play);
    let toggle = |line| Action::Lesson(LessonAction::TakeOrDrop(line));
    let longest = rows.iter().map(|row| width(row.text)).max().unwrap_or(0);
    let columns = longest.min(QUOTE_WIDTH).min(list.width * 2 / 5);
    for (y, place) in scrolled(cursor, rows.len(), list.height) {
        let row = &rows[place];
        let style = match row {
            _ if row.counts => theme.plain(),
            _ if row.is_in_doubt => theme.warning(),
            _ => theme.dim(),
        };
        let mut writer = canvas.item(list, y, place == cursor, toggle(row.line));
        writer.put(if row.counts { "[✓] " } else { "[ ] " }, style);
        writer.cell(row.text, columns, if place == cursor { theme.selected() } else { style }).skip(2);
        writer.put(&row.meaning, style);
    }
    canvas.scrollbar(area, cursor, rows.len());

    let mut border = canvas.bottom_border(area);
    if let Some((offer, line)) = rows.get(cursor).and_then(|row| Some((row.offer.as_ref()?, row.line))) {
        border.button(&format!(" → {offer} "), theme.accent(), toggle(line));
    }
    let undo = " Backspace takes the last paste back ";
    if border.room() >= width(undo) {
        border.right(undo, theme.dim());
    }
}

/// Each distinct guess with its count, as lines of this many columns.
fn summary(play: &Play, columns: u16) -> Vec<String> {
    let ballot = play.ballot();
    // A space that does not break keeps each guess on one line with its count.
    let tally = |(guess, times)| match times {
        1 => ballot.show(guess).replace(' ', "\u{a0}"),
        _ => format!("{} ×{times}", ballot.show(guess)).replace(' ', "\u{a0}"),
    };
    let tallies: Vec<_> = tallies(&play.poll.chat.guesses()).into_iter().map(tally).collect();
    let lines = wrap(&tallies.join("   "), columns).into_iter().filter(|line| !line.is_empty());
    lines.map(|line| line.replace('\u{a0}', " ")).collect()
}
