//! `[sources]`: where a file's values came from, for those that are not the user's own.
//!
//! Each list holds `KEY=VALUE`. An entry counts only while the file gives the key that value, so a value that is edited
//! by hand becomes the user's.

use toml_edit::{Array, TableLike};

use super::assign::split_assignment;
use super::calibration::{CALIBRATED, source_in, values_of};
use super::key::Key;
use super::layer::normal_keys;
use super::source::{Source, StandIn};
use super::types::Scenario;
use crate::base::text::one_of;
use crate::base::{Error, Result, SourceText};

pub const SOURCES: &str = "sources";
/// In the list of defaults, this stands for every key that has its default and is in no other list.
const ALL_DEFAULTS: &str = "*";
const COMMENT: &str = "# Where values came from. One that is not listed, or that you change, counts as yours.";

const DEFAULT: &str = "default";
const EVIDENCE: &str = "evidence";
/// The name of each list but that of evidence, which takes its source from the key.
const LISTS: [(&str, Source); 7] = [
    ("measured", Source::Measured),
    ("inferred", Source::StandIn(StandIn::Inferred)),
    ("shared_out", Source::StandIn(StandIn::SharedOut)),
    ("placeholder", Source::StandIn(StandIn::Placeholder)),
    ("preset", Source::Preset),
    (DEFAULT, Source::Default),
    ("user", Source::User),
];

pub(super) fn list_names() -> Vec<&'static str> {
    LISTS.iter().map(|(name, _)| *name).chain([EVIDENCE]).collect()
}

fn list_of(source: Source) -> &'static str {
    LISTS.iter().find(|(_, own)| *own == source).map_or(EVIDENCE, |(name, _)| name)
}

/// `[sources]` as a file has it: each entry with the name of its list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourcesTable(Vec<(&'static str, String)>);

impl SourcesTable {
    pub(super) fn read(text: &SourceText, table: &dyn TableLike) -> Result<Self> {
        let mut entries = Vec::new();
        for (name, item, span) in normal_keys(text, table)? {
            let Some(list) = list_names().into_iter().find(|list| *list == name) else {
                let error = Error::new(format!("`{name}` is not a source")).help(one_of(&name, &list_names()));
                return Err(text.blame(error, span));
            };
            let listed: Option<Vec<&str>> =
                item.as_array().and_then(|all| all.iter().map(|one| one.as_str()).collect());
            let Some(listed) = listed else {
                let error = Error::new(format!("`{SOURCES}.{name}` is not a list of texts"))
                    .help(format!("write {name} = [\"task.accuracy=0.9\"]"));
                return Err(text.blame(error, span));
            };
            entries.extend(listed.into_iter().map(|entry| (list, entry.to_owned())));
        }
        Ok(Self(entries))
    }

    /// The table for a file that states these keys of the scenario.
    pub fn of(keys: &[Key], scenario: &Scenario) -> Self {
        let is_plain_default = |key: &Key| scenario.own_source(*key) == Source::Default && key.is_at_default(scenario);
        let inputs = keys.iter().filter(|key| key.is_input(scenario));
        let (defaults, others): (Vec<Key>, Vec<Key>) = inputs.copied().partition(is_plain_default);
        let mut entries = Vec::from_iter((!defaults.is_empty()).then(|| (DEFAULT, ALL_DEFAULTS.to_owned())));
        for key in others {
            let source = scenario.own_source(key);
            if source != Source::User || (!defaults.is_empty() && key.is_at_default(scenario)) {
                entries.push((list_of(source), format!("{}={}", key.name(scenario), key.get(scenario))));
            }
        }
        Self(entries)
    }

    /// Records the sources in a scenario that has just taken the file's keys.
    pub(super) fn record(&self, keys: &[Key], scenario: &mut Scenario) {
        if self.0.iter().any(|(list, entry)| *list == DEFAULT && entry == ALL_DEFAULTS) {
            for &key in keys {
                if key.is_at_default(scenario) {
                    scenario.record_source(key, Source::Default);
                }
            }
        }
        for (list, entry) in &self.0 {
            if let Some(key) = key_with_value(entry, scenario) {
                let listed = LISTS.iter().find(|(name, _)| name == list).map(|(_, source)| *source);
                scenario.record_source(key, listed.unwrap_or_else(|| evidence_for(key, scenario)));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each list that has an entry, with one entry on a line.
    pub fn lists(&self) -> Vec<(&'static str, Array)> {
        let array_of = |name: &str| {
            let mut array: Array = self.0.iter().filter(|(list, _)| *list == name).map(|(_, entry)| entry).collect();
            if array.len() > 1 {
                array.iter_mut().for_each(|entry| entry.decor_mut().set_prefix("\n  "));
                array.set_trailing_comma(true);
                array.set_trailing("\n");
            }
            array
        };
        list_names().into_iter().map(|name| (name, array_of(name))).filter(|(_, array)| !array.is_empty()).collect()
    }

    /// The table after an empty line and a comment, or nothing if it has no entry.
    pub fn to_toml(&self) -> String {
        let lists: String = self.lists().iter().map(|(name, array)| format!("{name} = {array}\n")).collect();
        if self.is_empty() { String::new() } else { format!("\n{COMMENT}\n[{SOURCES}]\n{lists}") }
    }
}

/// The key of `KEY=VALUE`, if the scenario has that key with that value.
fn key_with_value(entry: &str, scenario: &Scenario) -> Option<Key> {
    let (name, value) = split_assignment(entry)?;
    let key = Key::parse(name.trim(), scenario).ok()?;
    (key.read(value.trim()).ok()? == key.get(scenario)).then_some(key)
}

/// The public results that give the key its value. A value that an earlier release calibrated keeps that source.
fn evidence_for(key: Key, scenario: &Scenario) -> Source {
    let value = key.get(scenario);
    let holds_value = |layer: &&str| values_of(layer).any(|entry| entry == (key.field, &value));
    let layer = key.field.evidence.iter().map(|evidence| evidence.layer).find(holds_value);
    source_in(layer.unwrap_or(CALIBRATED), key.field)
}
