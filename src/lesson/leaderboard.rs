//! The designs that a room has sent in as codes, each evaluated and ranked.

use super::{Challenge, chat};
use crate::engine::{Figures, evaluate};
use crate::scenario::Scenario;

#[derive(Clone, Debug)]
pub struct Entry {
    /// Who sent it, or else its code.
    pub name: String,
    pub code: String,
    /// The design, or why it is refused.
    pub design: Result<(Scenario, Figures), &'static str>,
}

/// Wins come first, the best on top. Then come the designs that miss a goal, and then the refused codes.
#[derive(Clone, Debug, Default)]
pub struct Leaderboard {
    pub entries: Vec<Entry>,
}

impl Entry {
    /// How far behind par it is, if it wins.
    fn behind_par(&self, challenge: &Challenge) -> Option<f64> {
        let (scenario, figures) = self.design.as_ref().ok()?;
        challenge.is_won((scenario, figures)).then(|| challenge.behind_par((scenario, figures)))
    }
}

impl Leaderboard {
    /// Adds the codes in a pasted text, and returns how many it holds. A code that a person sent before counts once.
    pub fn add(&mut self, log: &str, challenge: &Challenge) -> usize {
        let mut found = 0;
        for message in chat::messages(log) {
            let words =
                message.text.split([' ', ',', ';']).map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
            let (codes, others): (Vec<_>, Vec<_>) = words.partition(|word| challenge.looks_like_code(word));
            let other_words = Some(others.join(" ").trim().to_string()).filter(|text| !text.is_empty());
            let sender = message.name.or(other_words);
            for code in codes.into_iter().map(str::to_uppercase) {
                found += 1;
                let name = sender.clone().unwrap_or_else(|| code.clone());
                self.enter(name, code, challenge);
            }
        }
        found
    }

    /// Puts one person's code in its place, after those that are as good.
    pub fn enter(&mut self, name: String, code: String, challenge: &Challenge) {
        if self.entries.iter().any(|entry| entry.name == name && entry.code == code) {
            return;
        }
        let design = match challenge.design(&code) {
            Ok(scenario) => Ok((scenario.clone(), evaluate(&scenario))),
            Err(error) => Err(error.reason()),
        };
        let order = |entry: &Entry| (entry.behind_par(challenge).unwrap_or(f64::INFINITY), entry.design.is_err());
        let entry = Entry { name, code, design };
        let place = self.entries.partition_point(|other| order(other) <= order(&entry));
        self.entries.insert(place, entry);
    }

    /// The rank of an entry that wins. Equal scores share a rank.
    pub fn rank(&self, entry: &Entry, challenge: &Challenge) -> Option<usize> {
        let behind_par = entry.behind_par(challenge)?;
        Some(1 + self.entries.iter().position(|other| other.behind_par(challenge) == Some(behind_par))?)
    }
}
