//! Records need not all have the same fields. This checks that a field which the user named is in at least one.

use super::columns::not_among;
use super::record::Record;
use super::{ReadingOptions, spent};
use crate::base::Result;
use crate::measure::input::table::ColumnName;

const MOST_NAMES: usize = 200;

pub struct NamedFields<'a> {
    /// The fields that no record has had yet, each after the flag that names it.
    unseen: Vec<(&'static str, &'a str)>,
    /// The fields that the records do have, for the error.
    names: Vec<ColumnName>,
}

impl<'a> NamedFields<'a> {
    pub fn new(options: &'a ReadingOptions) -> Self {
        let conditions = options.conditions.iter().map(|condition| ("--where", condition.column.as_str()));
        let result = options.result.iter().map(|typed| ("--result", typed.as_str()));
        let cluster = options.cluster.iter().map(|typed| ("--cluster", typed.as_str()));
        let spent = spent::flags(options).map(|(_, flag, typed)| (flag, typed));
        let spent = spent.filter(|(_, typed)| *typed != spent::NO_COLUMN);
        Self { unseen: conditions.chain(result).chain(cluster).chain(spent).collect(), names: Vec::new() }
    }

    pub fn see(&mut self, record: &Record) {
        self.unseen.retain(|(_, typed)| record.key_of(typed).is_none());
        self.remember(record.fields.iter().map(|(name, _)| name));
    }

    fn remember<'n>(&mut self, names: impl Iterator<Item = &'n ColumnName>) {
        if self.unseen.is_empty() {
            return;
        }
        for name in names {
            if self.names.len() < MOST_NAMES && !self.names.contains(name) {
                self.names.push(name.clone());
            }
        }
    }

    /// A table's columns are checked against its header instead.
    pub fn all_seen(&mut self) {
        self.unseen.clear();
    }

    /// Takes in what was seen in another file.
    pub fn absorb(&mut self, other: Self) {
        self.unseen.retain(|field| other.unseen.contains(field));
        self.remember(other.names.iter());
    }

    pub fn check(&self) -> Result<()> {
        match self.unseen.first() {
            Some((flag, typed)) if !self.names.is_empty() => Err(not_among(&self.names, typed, flag)),
            _ => Ok(()),
        }
    }
}
