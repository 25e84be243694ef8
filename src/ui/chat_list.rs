//! A pasted chat as a list of messages to take or drop. It shows no sender, since guesses are private.

use ratatui::layout::Rect;

use super::action::Action;
use super::canvas::{Canvas, padded, scrolled, split_top, width, wrap};
use super::controls::{Button, Control, Panel, Role};
use crate::base::text::plural;
use crate::lesson::guesses::{Ballot, tallies};
use crate::lesson::pasted_chat::{Decision, LineKind, PastedChat};

/// The columns for the text of one message.
const QUOTE_WIDTH: u16 = 44;

pub struct ChatList<'a> {
    pub chat: &'a PastedChat,
    pub ballot: Ballot,
    /// The selected row.
    pub cursor: usize,
    /// The action that takes or drops the chat's line with this index.
    pub take_or_drop: fn(usize) -> Action,
}

struct ChatRow<'a> {
    /// The index of its line in the chat.
    line: usize,
    text: &'a str,
    counts: bool,
    /// Whether it may be a guess, and the teacher has not yet said.
    is_in_doubt: bool,
    /// What it counts as, or why it does not count.
    meaning: String,
    /// What a press on it does, if it has a reading.
    offer: Option<String>,
}

impl ChatList<'_> {
    pub fn title(&self) -> String {
        let answers = plural(self.chat.guesses().len() as u64, "answer");
        let new_lines = self.chat.lines.iter().filter(|line| line.kind != LineKind::Old).count();
        let noun = if new_lines < self.chat.lines.len() { "new message" } else { "message" };
        format!("Understood: {answers} in {}", plural(new_lines as u64, noun))
    }

    fn rows(&self) -> Vec<ChatRow<'_>> {
        let counted = self.chat.counted();
        let show = |guesses: &[f64]| match guesses {
            [guess] => self.ballot.show(*guess),
            several => plural(several.len() as u64, "answer"),
        };
        let row = |index: usize| {
            let line = &self.chat.lines[index];
            let counts = counted[index].is_ok();
            let offer = line.next_decision(counts).map(|decision| match decision {
                Decision::Take(reading) => format!("count as {}", show(&line.readings[reading])),
                Decision::Drop => "drop".into(),
            });
            ChatRow {
                line: index,
                text: &line.message.text,
                counts,
                is_in_doubt: line.kind == LineKind::Unclear && line.decision.is_none(),
                meaning: counted[index].map_or_else(|reason| format!("not counted: {reason}"), show),
                offer,
            }
        };
        self.chat.listed().into_iter().map(row).collect()
    }

    /// Adds a button for each message. `id` sets them apart from the buttons of another question.
    pub fn fill(&self, panel: &mut Panel, id: &str) {
        let item = |row: ChatRow| {
            let note = match row.offer {
                Some(offer) => format!("{} · press to {offer}", row.meaning),
                None => row.meaning,
            };
            let button = Button::new(format!("message/{id}/{}", row.line), row.text, [(self.take_or_drop)(row.line)]);
            Control::Item(button.note(note).on(row.counts))
        };
        panel.group(Role::Main, "Messages to take or drop", self.rows().into_iter().map(item));
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let Self { cursor, take_or_drop, .. } = *self;
        let theme = canvas.theme;
        let inner = padded(canvas.pane(area, &self.title(), true));
        let summary = self.summary(inner.width);
        let (top, list) = split_top(inner, summary.len().min(usize::from(inner.height / 3)) as u16);
        for (row, line) in (0..top.height).zip(&summary) {
            canvas.line(top, row).put(line, theme.strong());
        }

        let rows = self.rows();
        let longest = rows.iter().map(|row| width(row.text)).max().unwrap_or(0);
        let columns = longest.min(QUOTE_WIDTH).min(list.width * 2 / 5);
        for (y, place) in scrolled(cursor, rows.len(), list.height) {
            let row = &rows[place];
            let style = match row {
                _ if row.counts => theme.plain(),
                _ if row.is_in_doubt => theme.warning(),
                _ => theme.dim(),
            };
            let mut writer = canvas.item(list, y, place == cursor, take_or_drop(row.line));
            writer.put(if row.counts { "[✓] " } else { "[ ] " }, style);
            writer.cell(row.text, columns, if place == cursor { theme.selected() } else { style }).skip(2);
            writer.put(&row.meaning, style);
        }
        canvas.scrollbar(area, cursor, rows.len());

        let mut border = canvas.bottom_border(area);
        if let Some((offer, line)) = rows.get(cursor).and_then(|row| Some((row.offer.as_ref()?, row.line))) {
            border.button(&format!(" → {offer} "), theme.accent(), take_or_drop(line));
        }
        let undo = " Backspace takes the last paste back ";
        if border.room() >= width(undo) {
            border.right(undo, theme.dim());
        }
    }

    /// Each distinct guess with its count, as lines of this many columns.
    fn summary(&self, columns: u16) -> Vec<String> {
        // A space that does not break keeps each guess on one line with its count.
        let tally = |(guess, times)| match times {
            1 => self.ballot.show(guess).replace(' ', "\u{a0}"),
            _ => format!("{} ×{times}", self.ballot.show(guess)).replace(' ', "\u{a0}"),
        };
        let tallies: Vec<_> = tallies(&self.chat.guesses()).into_iter().map(tally).collect();
        let lines = wrap(&tallies.join("   "), columns).into_iter().filter(|line| !line.is_empty());
        lines.map(|line| line.replace('\u{a0}', " ")).collect()
    }
}
