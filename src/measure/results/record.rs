//! One JSON object as a flat list of fields, without its transcripts.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::transcript::{self, Transcript};
use super::{ReadingOptions, columns, harbor, inspect, promptfoo};
use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::input::table::{ColumnName, name_key};

/// What stands for a list, whose items are not kept.
pub const LIST: &str = "[…]";
/// What stands for an object, whose members follow it under dotted names.
pub const OBJECT: &str = "{…}";

/// This many members of a nested object are kept, and so many fields in all.
const MOST_MEMBERS: usize = 200;
const MOST_FIELDS: usize = 20_000;

/// Objects are opened two levels deep. At the third, only those whose key starts and ends like one of these are.
const DEEP_OBJECTS: [(&str, &str); 4] =
    [("", ".value"), ("", "details"), ("eval.modelroles.", ""), ("eval.scorers.", "options")];

#[derive(Debug, Default)]
pub struct Record {
    /// A nested field's key is its path, with each part as `name_key` gives it: `rewardinfo.reward`.
    pub fields: Vec<(ColumnName, String)>,
    pub line: usize,
    pub transcript: Transcript,
    /// The records of its steps, where Harbor lists them.
    pub steps: Vec<Self>,
}

/// The object that a member is in.
#[derive(Clone, Copy, Default)]
pub struct Enclosing<'a> {
    /// `None` for the record itself.
    pub name: Option<&'a ColumnName>,
    /// Whether the object may name a task. All of it then counts, so what is not kept leaves a digest.
    pub names_task: bool,
}

impl Enclosing<'_> {
    pub fn name_of(self, written: String) -> ColumnName {
        let key = name_key(&written);
        match self.name {
            Some(outer) => {
                ColumnName { written: format!("{}.{written}", outer.written), key: format!("{}.{key}", outer.key) }
            }
            None => ColumnName { written, key },
        }
    }
}

fn digest_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Record {
    pub fn read(reader: &mut JsonReader, options: &ReadingOptions) -> Result<Self> {
        reader.peek()?;
        let mut record = Self { line: reader.line, ..Self::default() };
        reader.members(|reader, name| record.member(reader, Enclosing::default(), name, options))?;
        Ok(record)
    }

    /// Reads the value of a member of this record, or of an object within it.
    pub fn member(
        &mut self,
        reader: &mut JsonReader,
        within: Enclosing,
        written: String,
        options: &ReadingOptions,
    ) -> Result<()> {
        // The record's own members still have room when nested ones have used up theirs.
        let most_fields = if within.name.is_some() { MOST_FIELDS } else { 2 * MOST_FIELDS };
        if self.fields.len() >= most_fields {
            return reader.skip();
        }
        let name = within.name_of(written);
        let Some(bracket @ (b'{' | b'[')) = reader.peek()? else {
            self.fields.push((name, reader.scalar()?));
            return Ok(());
        };
        let names_task =
            within.names_task || name.key == promptfoo::VARIABLES || columns::may_name_task(&name, options);
        let depth = name.key.matches('.').count();
        let is_wanted = |(start, end): &(&str, &str)| name.key.starts_with(start) && name.key.ends_with(end);
        let is_shallow = depth < 2 || (depth == 2 && DEEP_OBJECTS.iter().any(is_wanted));
        if bracket == b'{' && is_shallow {
            return self.open_object(reader, &name, names_task, options);
        }
        if bracket == b'[' && inspect::LISTS_LED_BY_FIRST.contains(&name.key.as_str()) {
            return self.keep_first_item(reader, &name, options);
        }
        let mark = if bracket == b'{' { OBJECT } else { LIST };
        let value = if names_task {
            format!("{mark}{:x}", reader.digest()?)
        } else if bracket == b'[' && transcript::LISTS.contains(&name.key.as_str()) {
            self.transcript = Transcript::read(reader)?;
            mark.into()
        } else if bracket == b'[' && name.key == harbor::STEPS {
            reader.items(|reader| match reader.peek()? {
                Some(b'{') if self.steps.len() < MOST_FIELDS => {
                    Self::read(reader, options).map(|step| self.steps.push(step))
                }
                _ => reader.skip(),
            })?;
            mark.into()
        } else {
            reader.skip()?;
            mark.into()
        };
        self.fields.push((name, value));
        Ok(())
    }

    fn open_object(
        &mut self,
        reader: &mut JsonReader,
        name: &ColumnName,
        names_task: bool,
        options: &ReadingOptions,
    ) -> Result<()> {
        let place = self.fields.len();
        self.fields.push((name.clone(), OBJECT.into()));
        let mut members = 0;
        reader.members(|reader, inner| {
            members += 1;
            if members > MOST_MEMBERS && !names_task {
                return reader.skip();
            }
            self.member(reader, Enclosing { name: Some(name), names_task }, inner, options)
        })?;
        if members == 0 {
            self.fields[place].1.clear();
        }
        Ok(())
    }

    /// Reads a list as if its first item stood in its place.
    fn keep_first_item(&mut self, reader: &mut JsonReader, name: &ColumnName, options: &ReadingOptions) -> Result<()> {
        let mut items = 0;
        reader.items(|reader| {
            items += 1;
            match reader.peek()? {
                _ if items > 1 => reader.skip(),
                Some(b'[') => reader.skip(),
                Some(b'{') => self.open_object(reader, name, false, options),
                _ => reader.scalar().map(|value| self.fields.push((name.clone(), value))),
            }
        })
    }

    /// Of two fields with one name, the later holds, as in Python and JavaScript.
    fn get(&self, key: &str) -> Option<&str> {
        self.fields.iter().rfind(|(name, _)| name.key == key).map(|(_, value)| value.trim())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Empty for a field that is absent, `null`, `NaN` or `{}`.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or("")
    }

    /// The first of these fields that holds a number from 0 up.
    pub fn amount(&self, keys: &[&str]) -> Option<f64> {
        keys.iter().find_map(|key| self.text(key).parse().ok().filter(|amount| *amount >= 0.0))
    }

    /// The key of the field that the user means by this name.
    pub fn key_of(&self, typed: &str) -> Option<&str> {
        columns::find(self.fields.iter().map(|(name, _)| name), typed).map(|name| name.key.as_str())
    }

    /// The fields inside an object, at any depth.
    pub fn inside(&self, key: &str) -> impl Iterator<Item = &(ColumnName, String)> {
        self.fields.iter().filter(move |(name, _)| name.key.strip_prefix(key).is_some_and(|rest| rest.starts_with('.')))
    }

    /// Equal for objects with the same members, in any order, but for those whose path `ignored` picks.
    pub fn digest_inside(&self, key: &str, ignored: impl Fn(&str) -> bool) -> u64 {
        let counted =
            self.inside(key).filter(|(name, value)| !value.is_empty() && value != OBJECT && !ignored(&name.written));
        counted.map(|(name, value)| digest_of((&name.written, value))).fold(0, u64::wrapping_add)
    }

    /// A field as the name of something. Objects get different names if their members differ.
    pub fn identity(&self, key: &str) -> Cow<'_, str> {
        match self.text(key) {
            OBJECT => format!("{OBJECT}{:x}", self.digest_inside(key, |_| false)).into(),
            text => text.into(),
        }
    }

    /// The field that `--cluster` names. Empty where there is none.
    pub fn cluster(&self, options: &ReadingOptions) -> Cow<'_, str> {
        let key = options.cluster.as_ref().and_then(|typed| self.key_of(typed));
        key.map(|key| self.identity(key)).unwrap_or_default()
    }

    /// Equal for records that agree in these fields.
    pub fn digest(&self, keys: &[&str]) -> u64 {
        digest_of(keys.iter().map(|key| self.text(key)).collect::<Vec<_>>())
    }

    pub fn names(&self) -> Vec<ColumnName> {
        self.fields.iter().map(|(name, _)| name.clone()).collect()
    }
}
