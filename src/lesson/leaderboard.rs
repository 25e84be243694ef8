//! The designs that a room has sent in as codes, each evaluated and ranked.

use super::Challenge;
use super::code::CodeError;
use super::code_finder::find_codes;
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
    /// Adds the codes in a pasted text, and returns how many it holds.
    pub fn add(&mut self, log: &str, challenge: &Challenge) -> usize {
        let is_code = |word: &str| matches!(challenge.design(word), Ok(_) | Err(CodeError::NotOffered));
        let codes = find_codes(log, is_code, |word| challenge.looks_like_code(word));
        for sent in &codes {
            self.enter(sent.name.clone().unwrap_or_else(|| sent.code.clone()), sent.code.clone(), challenge);
        }
        codes.len()
    }

    /// Puts a person's code in its place, after those that are as good. A person has one row, which holds their best.
    pub fn enter(&mut self, name: String, code: String, challenge: &Challenge) {
        let own_row = self.entries.iter().position(|entry| entry.name.to_lowercase() == name.to_lowercase());
        if own_row.is_some_and(|row| self.entries[row].code == code) {
            return;
        }
        let design = match challenge.design(&code) {
            Ok(scenario) => Ok((scenario.clone(), evaluate(&scenario))),
            Err(error) => Err(error.reason()),
        };
        let order = |entry: &Entry| (entry.behind_par(challenge).unwrap_or(f64::INFINITY), entry.design.is_err());
        let entry = Entry { name, code, design };
        match own_row {
            Some(row) if order(&self.entries[row]) < order(&entry) => return,
            Some(row) => drop(self.entries.remove(row)),
            None => {}
        }
        let place = self.entries.partition_point(|other| order(other) <= order(&entry));
        self.entries.insert(place, entry);
    }

    /// The rank of an entry that wins. Equal scores share a rank.
    pub fn rank(&self, entry: &Entry, challenge: &Challenge) -> Option<usize> {
        let behind_par = entry.behind_par(challenge)?;
        Some(1 + self.entries.iter().position(|other| other.behind_par(challenge) == Some(behind_par))?)
    }
}
