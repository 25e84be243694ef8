//! The room's leaderboard, and its plot of cost against wrong answers.

pub mod controls;
mod draw;
mod standings;

pub use draw::draw;

use super::debrief::wording::wrong_and_cost;
use crate::base::text::{clean, plural};
use crate::lesson::game::{Seed, whole_dollars};
use crate::ui::action::Cursor;
use crate::ui::cursor::stepped;
use standings::{Entry, Standings};

#[derive(Clone, Debug)]
pub struct RoomView {
    standings: Standings,
    cursor: usize,
}

impl RoomView {
    pub fn new(seed: Seed) -> Self {
        Self { standings: Standings::new(seed), cursor: 0 }
    }

    pub fn seed(&self) -> &Seed {
        &self.standings.seed
    }

    /// Takes the codes in a chat, and returns whether it held any.
    pub fn take(&mut self, chat: &str) -> bool {
        let found = self.standings.add(chat);
        self.select_winner();
        found > 0
    }

    /// The people's games, each as a code, a tab and a name.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let of_people = self.standings.entries.iter().filter(|entry| !entry.is_built_in);
        of_people.map(|entry| format!("{}\t{}", entry.code, entry.name))
    }

    /// The room that gave these lines.
    pub fn from_lines<'a>(seed: Seed, lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut room = Self::new(seed);
        for line in lines {
            let (code, name) = line.split_once('\t')?;
            room.standings.add_game(&clean(name), &clean(code));
        }
        room.select_winner();
        Some(room)
    }

    fn select_winner(&mut self) {
        self.cursor = self.standings.entries.iter().position(|entry| !entry.is_built_in).unwrap_or(0);
    }

    pub fn move_cursor(&mut self, cursor: Cursor) {
        let count = self.standings.entries.len();
        match cursor {
            Cursor::Down(by) => self.cursor = stepped(self.cursor, by, count),
            Cursor::To(row) if row < count => self.cursor = row,
            _ => {}
        }
    }

    /// "12 games on the word “otter”, and 1 refused code"
    fn summary(&self) -> String {
        let games = plural(self.standings.count_ranked() as u64, "game");
        let refused = match self.standings.entries.iter().filter(|entry| entry.result.is_err()).count() {
            0 => String::new(),
            count => format!(", and {}", plural(count as u64, "refused code")),
        };
        format!("{games} on the word “{}”{refused}", self.seed())
    }
}

/// How an entry's game went, or why its code is refused.
fn describe(entry: &Entry) -> String {
    match &entry.result {
        Ok(totals) => format!("{}, with {}", whole_dollars(totals.money()), wrong_and_cost(totals)),
        Err(reason) => format!("refused, because {reason}"),
    }
}
