//! The games that a room has sent in as codes, each played again and ranked by its money.

use crate::lesson::code_finder::find_codes;
use crate::lesson::game::{Game, Player, Seed, Totals, looks_like_code};

#[derive(Clone, Debug)]
pub struct Entry {
    /// Who sent it, or else its code.
    pub name: String,
    pub code: String,
    pub is_built_in: bool,
    /// How the game went, or why its code is refused.
    pub result: Result<Totals, String>,
}

/// The most money comes first, and refused codes come last. The built-in players stand among the people.
#[derive(Clone, Debug)]
pub struct Standings {
    pub seed: Seed,
    pub entries: Vec<Entry>,
}

impl Entry {
    fn money(&self) -> f64 {
        self.result.as_ref().map_or(f64::NEG_INFINITY, |totals| totals.money())
    }

    pub fn is_ranked(&self) -> bool {
        !self.is_built_in && self.result.is_ok()
    }
}

impl Standings {
    pub fn new(seed: Seed) -> Self {
        let entry = |player: Player| {
            let game = player.play(seed.clone());
            Entry { name: player.name().into(), code: game.code(), is_built_in: true, result: Ok(game.totals()) }
        };
        let mut standings = Self { entries: Player::RIVALS.map(entry).into(), seed };
        standings.sort();
        standings
    }

    /// Adds the codes in a pasted text, and returns how many it holds.
    pub fn add(&mut self, chat: &str) -> usize {
        let sent = find_codes(chat, |word| Game::from_code(word).is_ok(), looks_like_code);
        for sent in &sent {
            self.add_game(sent.name.as_ref().unwrap_or(&sent.code), &sent.code);
        }
        sent.len()
    }

    /// A person keeps their best game.
    pub fn add_game(&mut self, name: &str, code: &str) {
        let entry = Entry { name: name.into(), code: code.into(), is_built_in: false, result: self.replay(code) };
        let is_theirs = |other: &&mut Entry| !other.is_built_in && other.name.to_lowercase() == name.to_lowercase();
        match self.entries.iter_mut().find(is_theirs) {
            Some(earlier) if earlier.money() > entry.money() => {}
            Some(earlier) => *earlier = entry,
            None => self.entries.push(entry),
        }
        self.sort();
    }

    fn replay(&self, code: &str) -> Result<Totals, String> {
        let game = Game::from_code(code).map_err(|error| error.reason().to_string())?;
        if *game.seed() != self.seed {
            return Err(format!("it was played on the word “{}”, and this room plays “{}”", game.seed(), self.seed));
        }
        if !game.is_over() {
            return Err("that game is not finished".into());
        }
        Ok(game.totals())
    }

    fn sort(&mut self) {
        self.entries.sort_by(|a, b| b.money().total_cmp(&a.money()).then(a.is_built_in.cmp(&b.is_built_in)));
    }

    /// Only people are ranked, and equal money shares a rank.
    pub fn rank(&self, entry: &Entry) -> Option<usize> {
        let ahead = self.entries.iter().filter(|other| other.is_ranked() && other.money() > entry.money());
        entry.is_ranked().then(|| 1 + ahead.count())
    }

    pub fn count_ranked(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_ranked()).count()
    }
}
