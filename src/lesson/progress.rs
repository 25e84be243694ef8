//! What a learner has finished, and the TOML in which a host stores it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, value};

use super::tolerant;
use crate::analysis::wording::words;
use crate::base::SourceText;
use crate::base::text::clean;
use crate::engine::Figure;
use crate::scenario::layer::check_version_up_to;

/// The version of the format of the progress file.
const VERSION: i64 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Progress {
    /// The names of finished lessons, and of won challenges.
    pub done: BTreeSet<String>,
    /// Whether the offer of a tour has been taken or dismissed.
    #[serde(default, deserialize_with = "bool_or_false")]
    pub welcomed: bool,
    /// The best win of each challenge, by its name.
    #[serde(skip)]
    pub best: BTreeMap<String, BestScore>,
    /// The latest game of On call. Without one, a merge keeps the game that is stored.
    #[serde(skip)]
    pub game: Option<SavedGame>,
    /// The text that this was read from.
    #[serde(skip)]
    pub stored_text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedGame {
    pub code: String,
    /// The screen on which it was left, unless that was the dashboard.
    pub screen: String,
}

/// Why a stored text gives no progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Damaged,
    /// A later version wrote it, so it must be left as it is.
    LaterVersion,
}

/// Reads a bad value as false, so that it does not lose the list of finished lessons.
fn bool_or_false<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(bool::deserialize(deserializer).unwrap_or(false))
}

impl Progress {
    pub fn parse(text: &str) -> Result<Self, Unreadable> {
        let source = SourceText::new("progress", text);
        let document = source.toml().map_err(|_| Unreadable::Damaged)?;
        check_version_up_to(VERSION, &source, document.as_table()).map_err(|_| Unreadable::LaterVersion)?;
        let read: Self = tolerant::read(&source, document.as_table()).map_err(|_| Unreadable::Damaged)?;
        let best = document.as_table().get("best").and_then(Item::as_table_like).map(read_scores);
        let text_of = |key| document.as_table().get(key).and_then(Item::as_str).map(clean);
        let game = text_of("game").map(|code| SavedGame { code, screen: text_of("game_screen").unwrap_or_default() });
        Ok(Self { best: best.unwrap_or_default(), game, stored_text: text.into(), ..read })
    }

    /// The stored text with this progress written into it, which keeps any keys that this version does not know.
    pub fn to_text(&self) -> String {
        let mut document: DocumentMut = self.stored_text.parse().unwrap_or_default();
        document["version"] = value(VERSION);
        document["welcomed"] = value(self.welcomed);
        document["done"] = value(self.done.iter().collect::<Array>());
        if let Some(game) = &self.game {
            document["game"] = value(&game.code);
            document["game_screen"] = value(&game.screen);
        } else {
            document.remove("game");
            document.remove("game_screen");
        }
        if !self.best.is_empty() && !document.get("best").is_some_and(Item::is_table_like) {
            document["best"] = toml_edit::table();
        }
        if let Some(table) = document.get_mut("best").and_then(Item::as_table_like_mut) {
            for removed in read_scores(table).keys().filter(|name| !self.best.contains_key(*name)) {
                table.remove(removed);
            }
            for (name, best) in &self.best {
                let entry = table.entry(name).or_insert(Item::None);
                if !entry.is_table_like() {
                    *entry = value(InlineTable::new());
                }
                entry["figure"] = value(&best.figure);
                entry["value"] = value(best.value);
                entry["code"] = value(&best.code);
            }
        }
        document.to_string()
    }

    /// Adds what was stored from elsewhere, such as another window.
    pub fn merge(&mut self, stored: Self) {
        self.keep_unknown_keys_of(&stored);
        self.done.extend(stored.done);
        self.welcomed |= stored.welcomed;
        self.game = self.game.take().or(stored.game);
        for (name, best) in stored.best {
            if self.best.get(&name).is_none_or(|own| own.figure == best.figure) {
                self.record(&name, best);
            }
        }
    }

    pub fn keep_unknown_keys_of(&mut self, stored: &Self) {
        if !stored.stored_text.is_empty() {
            self.stored_text.clone_from(&stored.stored_text);
        }
    }

    /// Keeps a challenge's score if it is the best so far, and returns whether it is.
    pub fn record(&mut self, name: &str, score: BestScore) -> bool {
        let is_best = score.value.is_finite() && self.best.get(name).is_none_or(|best| score.beats(best));
        if is_best {
            self.best.insert(name.into(), score);
        }
        is_best
    }
}

impl PartialEq for Progress {
    fn eq(&self, other: &Self) -> bool {
        self.done == other.done && self.welcomed == other.welcomed && self.best == other.best && self.game == other.game
    }
}

/// The best win of one challenge.
#[derive(Clone, Debug, PartialEq)]
pub struct BestScore {
    /// The name of the figure that the challenge is scored by, or `distance` where it asks for a value.
    pub figure: String,
    pub value: f64,
    /// The code of the design.
    pub code: String,
}

impl BestScore {
    /// A score by another figure is from before the challenge was rewritten, so any new one beats it.
    fn beats(&self, old: &Self) -> bool {
        let more_is_better = Figure::parse(&self.figure).is_ok_and(Figure::more_is_better);
        self.figure != old.figure || if more_is_better { self.value > old.value } else { self.value < old.value }
    }

    pub fn show(&self) -> String {
        match Figure::parse(&self.figure) {
            Ok(figure) => words::figure(figure, self.value),
            Err(_) => format!("{} off", words::amount(self.value)),
        }
    }
}

/// Reads the best scores, and skips any that is damaged.
fn read_scores(table: &dyn TableLike) -> BTreeMap<String, BestScore> {
    let read = |entry: &Item| {
        Some(BestScore {
            figure: entry.get("figure")?.as_str()?.into(),
            value: entry.get("value")?.as_float().filter(|value| value.is_finite())?,
            code: clean(entry.get("code")?.as_str()?),
        })
    };
    table.iter().filter_map(|(name, entry)| Some((name.into(), read(entry)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finished(names: &[&str], welcomed: bool) -> Progress {
        Progress { done: names.iter().map(|name| name.to_string()).collect(), welcomed, ..Progress::default() }
    }

    #[test]
    fn progress_is_read_back_as_it_was_written() {
        let progress = finished(&["memory", "My \"own\"  lesson\\ü.toml"], true);
        assert_eq!(Progress::parse(&progress.to_text()), Ok(progress));
        assert_eq!(finished(&["tour"], false).to_text(), "version = 1\nwelcomed = false\ndone = [\"tour\"]\n");
    }

    #[test]
    fn the_better_score_and_unknown_keys_survive_a_save() {
        let cost = |value| BestScore { figure: "dollars".into(), value, code: "ABC-123".into() };
        let stored =
            "done = []\ntheme = 'dark'\n[best.a]\nfigure = 'dollars'\nvalue = 0.7\ncode = 'ABC-123'\nby = 'me'";
        for (won, kept) in [(0.6, 0.6), (0.9, 0.7)] {
            let mut progress = finished(&["a"], true);
            progress.record("a", cost(won));
            progress.record("my own.toml", cost(won));
            progress.merge(Progress::parse(stored).unwrap());
            let text = progress.to_text();
            assert!(text.contains("theme = 'dark'") && text.contains("by = 'me'"), "{text}");
            assert_eq!(progress.best["a"], cost(kept));
            assert_eq!(Progress::parse(&text), Ok(progress));
        }
    }

    #[test]
    fn odd_progress_is_read_and_bad_progress_is_named() {
        let cases = [
            ("done = ['tour']", Ok(finished(&["tour"], false))),
            ("done = []\nwelcomed = true\nother = 2020-01-01\n[more]", Ok(finished(&[], true))),
            ("version = '1'\ndone = ['tour']\nwelcomed = [3]", Ok(finished(&["tour"], false))),
            ("", Err(Unreadable::Damaged)),
            ("done = ['tour", Err(Unreadable::Damaged)),
            ("done = ['tour', 3]", Err(Unreadable::Damaged)),
            ("version = 2\ndone = ['tour']", Err(Unreadable::LaterVersion)),
        ];
        for (text, wanted) in cases {
            assert_eq!(Progress::parse(text), wanted, "{text}");
        }
    }
}
