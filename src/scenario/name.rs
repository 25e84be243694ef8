//! The names that a scenario gives its models and branches.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::value::{Stored, Value};
use crate::base::error::{Error, Result};
use crate::base::text::{clean, normal};

const LONGEST_NAME: usize = 200;

/// The word that stands for no model, or for no value.
pub const NONE: &str = "none";

/// A name as the user spelled it. Each spelling is stored once, for the life of the program, so a name is `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(&'static str);

impl Name {
    pub const SMALL: Self = Self("small");
    pub const STANDARD: Self = Self("standard");
    pub const LARGE: Self = Self("large");

    pub fn new(text: &str) -> Self {
        static SPELLINGS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let mut spellings = SPELLINGS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = spellings.get(text) {
            return Self(known);
        }
        let stored: &'static str = String::from(text).leak();
        spellings.insert(stored);
        Self(stored)
    }

    /// Reads and checks a name that a user wrote.
    pub fn parse(text: &str) -> Result<Self> {
        let text = clean(text);
        let text = text.trim();
        if text.is_empty() {
            return Err(Error::new("the name is empty").help("write a name, such as \"fast\""));
        }
        if text.chars().count() > LONGEST_NAME {
            return Err(Error::new("the name is too long").help(format!("use at most {LONGEST_NAME} characters")));
        }
        Ok(Self::new(text))
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }

    /// The declared name that this one means: the same, or else one that differs only in case, `-` or `_`.
    pub fn among(self, mut declared: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        if declared.clone().any(|name| name == self) {
            return Some(self);
        }
        let wanted = normal(self.0);
        declared.find(|name| normal(name.0) == wanted)
    }

    /// Whether the name can stand in `--set` without quotes.
    fn is_plain(self) -> bool {
        !self.0.contains(['=', ',', '"', '\'', '[', '{', '\\'])
    }

    /// The name as it stands in a key such as `models.NAME.error_factor`.
    pub(super) fn in_key(self) -> String {
        if self.is_plain() { self.0.into() } else { self.quoted() }
    }

    fn quoted(self) -> String {
        format!("\"{}\"", self.0.replace('\\', "\\\\").replace('"', "\\\""))
    }

    /// Reads what `in_key` writes.
    pub(super) fn parse_in_key(text: &str) -> Result<Self> {
        match text.trim().parse::<toml_edit::Value>() {
            Ok(toml_edit::Value::String(quoted)) => Self::parse(quoted.value()),
            _ => Self::parse(text),
        }
    }

    /// The name as a key in a TOML file.
    pub(super) fn in_toml(self) -> String {
        toml_edit::Key::new(self.0).to_string()
    }

    /// Several names as `parse_list` reads them.
    pub(super) fn list_text(names: &[Self]) -> String {
        if names.iter().all(|name| name.is_plain() && normal(name.0) != NONE) {
            return names.iter().map(|name| name.0).collect::<Vec<_>>().join(",");
        }
        format!("[{}]", names.iter().map(|name| name.quoted()).collect::<Vec<_>>().join(","))
    }

    /// Reads `a,b` or `["a", "b"]`.
    pub(super) fn parse_list(text: &str) -> Result<Vec<Self>> {
        match text.parse::<toml_edit::Value>() {
            Ok(toml_edit::Value::Array(array)) => Self::of_array(&array),
            _ => {
                let inside_brackets = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                inside_brackets.unwrap_or(text).split(',').map(Self::parse).collect()
            }
        }
    }

    pub(super) fn of_array(array: &toml_edit::Array) -> Result<Vec<Self>> {
        if array.is_empty() {
            return Err(Error::new("the list is empty").help("name a branch, or leave the key out for every branch"));
        }
        let name = |element: &toml_edit::Value| match element {
            toml_edit::Value::String(text) => Self::parse(text.value()),
            toml_edit::Value::Integer(whole) => Self::parse(&whole.value().to_string()),
            other => Err(Error::new(format!("expected a name, found {}", other.type_name()))
                .help("write names in quotes: [\"faq\", \"refund\"]")),
        };
        array.iter().map(name).collect()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl From<Name> for Value {
    fn from(name: Name) -> Self {
        Self::Word(name.0)
    }
}

impl Stored for Name {
    fn value(&self) -> Value {
        Value::Word(self.0)
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Word(word) = value { Some(Self(word)) } else { None }
    }
}

impl Stored for Vec<Name> {
    fn value(&self) -> Value {
        if self.is_empty() { Value::Unset } else { Value::Names(self.clone()) }
    }

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Names(names) => Some(names),
            Value::Unset => Some(Self::new()),
            other => Name::from_value(other).map(|name| vec![name]),
        }
    }
}
