//! The limits of a search, as they are typed in one line.

use crate::analysis::evaluate::requirement::{Relation, Requirement};
use crate::base::text::normal;
use crate::base::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct SearchLimits {
    pub on_figures: Vec<Requirement>,
    /// The most checks that may be placed.
    pub most_checks: Option<u32>,
}

/// A limit as it would be typed.
pub fn typed_form(limit: &Requirement) -> String {
    let sign = limit.relation.sign().replace('≥', ">=").replace('≤', "<=");
    format!("{}{sign}{}", limit.figure.name(), limit.bound)
}

impl SearchLimits {
    /// Reads limits that are set apart by spaces or commas, such as `success >= 90%, checks<=2`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut limits = Self::default();
        for limit in split(text) {
            match Relation::split(&limit) {
                Some((name, relation, count)) if normal(name) == "checks" => {
                    let unreadable = || Error::new(format!("`{limit}` is no limit on checks")).help("write checks<=2");
                    limits.most_checks = Some(most_checks(relation, count).ok_or_else(unreadable)?);
                }
                _ => limits.on_figures.push(Requirement::parse(&limit)?),
            }
        }
        Ok(limits)
    }
}

/// A new limit starts at each word that is a name. A single letter is a unit, as in `60 s`.
fn split(text: &str) -> Vec<String> {
    let mut limits: Vec<String> = Vec::new();
    for word in text.replace(", ", " ").split_whitespace() {
        let is_name = word.starts_with(char::is_alphabetic) && word.len() > 1;
        match limits.last_mut() {
            Some(limit) if !is_name => limit.push_str(word),
            _ => limits.push(word.into()),
        }
    }
    limits
}

fn most_checks(relation: Relation, count: &str) -> Option<u32> {
    let count: u32 = count.parse().ok()?;
    match relation {
        Relation::AtMost | Relation::Equal => Some(count),
        Relation::Below => count.checked_sub(1),
        Relation::AtLeast | Relation::Above => None,
    }
}
