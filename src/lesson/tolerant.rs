//! A serde reader for TOML that people write by hand.
//!
//! `toml_edit`'s own reader is strict, and its errors are plain sentences. This one accepts a key or a setting in any
//! case and with `-` for `_`, a single value where a list is expected, a list of one table where a table is expected,
//! a number where a text is expected, and a text where a count is. Its errors show their line and suggest a fix.

use std::fmt::Display;
use std::ops::Range;

use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml_edit::{Item, TableLike, Value};

use crate::base::number::parse_number;
use crate::base::text::{normal, one_of};
use crate::base::{Error, Result, SourceText};
use crate::scenario::layer::{normal_keys, scalar};

const MAX_COUNT: f64 = 10_000.0;

/// Reads `table`, which is the whole of the document that was parsed from `source`.
pub fn read<T: DeserializeOwned>(source: &SourceText, table: &dyn TableLike) -> Result<T> {
    T::deserialize(TomlValue {
        source,
        key: String::new(),
        key_span: 0..0,
        content: Content::Table(table),
        in_list: false,
    })
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn unknown_field(key: &str, allowed: &'static [&'static str]) -> Self {
        Self::new(format!("unknown key `{key}`")).help(one_of(key, allowed))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("`{key}` is missing")).help(format!("add {key} = \"…\""))
    }
}

/// What a TOML value holds, whichever of TOML's notations it was written in.
#[derive(Clone)]
enum Content<'a> {
    /// A string, number or boolean, as text, and its span in the file.
    Scalar(String, Option<Range<usize>>),
    Table(&'a dyn TableLike),
    List(Vec<Content<'a>>),
    /// Something that no key takes, such as a date.
    Unsupported,
}

impl<'a> Content<'a> {
    fn of_item(item: &'a Item) -> Self {
        if let Some(text) = scalar(item) {
            return Self::Scalar(text, item.span());
        }
        match item {
            Item::ArrayOfTables(tables) => Self::List(tables.iter().map(|table| Self::Table(table)).collect()),
            Item::Value(Value::Array(values)) => Self::List(values.iter().map(Self::of_element).collect()),
            _ => item.as_table_like().map_or(Self::Unsupported, Self::Table),
        }
    }

    fn of_element(value: &'a Value) -> Self {
        match value {
            Value::String(text) => Self::Scalar(text.value().clone(), value.span()),
            Value::InlineTable(table) => Self::Table(table),
            Value::Array(values) => Self::List(values.iter().map(Self::of_element).collect()),
            _ => Self::Unsupported,
        }
    }

    /// A table's span is that of its first key, because the tables of a list all share one name.
    fn span(&self) -> Option<Range<usize>> {
        match self {
            Self::Scalar(_, span) => span.clone(),
            Self::Table(table) => table.iter().next().and_then(|(name, _)| table.key(name)?.span()),
            Self::List(elements) => elements.first()?.span(),
            Self::Unsupported => None,
        }
    }
}

/// A value, with what an error about it needs.
#[derive(Clone)]
struct TomlValue<'a> {
    source: &'a SourceText,
    key: String,
    key_span: Range<usize>,
    content: Content<'a>,
    in_list: bool,
}

impl<'a> TomlValue<'a> {
    fn span(&self) -> Range<usize> {
        self.content.span().unwrap_or(self.key_span.clone())
    }

    /// Points an error at this value, unless it has a span already.
    fn blame(&self, error: Error) -> Error {
        self.source.blame(error, Some(self.span()))
    }

    fn wrong_type(&self, wanted: &str) -> Error {
        let error = Error::new(format!("`{}` has the wrong shape", self.key)).help(format!("it holds {wanted}"));
        self.source.blame(error, Some(self.key_span.clone()))
    }

    fn element(&self, content: &Content<'a>) -> Self {
        Self {
            source: self.source,
            key: self.key.clone(),
            key_span: self.key_span.clone(),
            content: content.clone(),
            in_list: true,
        }
    }

    fn text(&self) -> Result<&str> {
        match &self.content {
            Content::Scalar(text, _) => Ok(text),
            _ if self.in_list => Err(self.wrong_type("a list of texts in quotes")),
            _ => Err(self.wrong_type("one value, such as a text in quotes")),
        }
    }

    fn table(&self) -> Result<&'a dyn TableLike> {
        let contents = match &self.content {
            Content::List(elements) => elements.as_slice(),
            single => std::slice::from_ref(single),
        };
        match contents {
            [Content::Table(table)] => Ok(*table),
            [Content::Table(_), second @ Content::Table(_), ..] => {
                let error = Error::new(format!("`{}` is given twice", self.key)).help("keep one");
                Err(self.element(second).blame(error))
            }
            _ => Err(self.wrong_type("a table of keys")),
        }
    }
}

impl<'de> Deserializer<'de> for TomlValue<'_> {
    type Error = Error;

    /// Every scalar is offered as text, unless another type is asked for.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.text()?.parse().map_err(|_| self.wrong_type("true or false"))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let typed = self.text()?.trim();
        match parse_number(typed, Some(true)) {
            Ok(count) if count.fract() == 0.0 && (0.0..=MAX_COUNT).contains(&count) => visitor.visit_u32(count as u32),
            _ => {
                Err(Error::new(format!("{}: `{typed}` is not a count", self.key))
                    .help("write a whole number, 0 to 10,000"))
            }
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        settings: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let typed = self.text()?;
        let setting = normal(typed);
        if !settings.contains(&setting.as_str()) {
            return Err(Error::new(format!("{}: `{typed}` is not a setting", self.key)).help(one_of(typed, settings)));
        }
        visitor.visit_enum(setting.into_deserializer())
    }

    /// TOML has no null, so an empty list is read as `None`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.content {
            Content::List(elements) if elements.is_empty() => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let elements = match &self.content {
            Content::List(elements) => elements.iter().map(|content| self.element(content)).collect(),
            _ => vec![self],
        };
        visitor.visit_seq(SeqDeserializer::new(elements.into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut entries = Vec::new();
        for (key, item, key_span) in normal_keys(self.source, self.table()?)? {
            let key_span = key_span.unwrap_or(self.key_span.clone());
            entries.push(TomlValue {
                source: self.source,
                key,
                key_span,
                content: Content::of_item(item),
                in_list: false,
            });
        }
        visitor.visit_map(TomlEntries { rest: entries.into_iter(), current: None }).map_err(|error| self.blame(error))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if is_spanned(name) {
            let span = self.span();
            return visitor.visit_map(SpannedDeserializer::new(self, span));
        }
        self.deserialize_map(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct identifier
    }
}

impl IntoDeserializer<'_, Error> for TomlValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The entries of a table, as serde goes through them.
struct TomlEntries<'a> {
    rest: std::vec::IntoIter<TomlValue<'a>>,
    /// The entry whose key has been read, and whose value has not.
    current: Option<TomlValue<'a>>,
}

impl<'de> MapAccess<'de> for TomlEntries<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.current = self.rest.next();
        let Some(entry) = &self.current else { return Ok(None) };
        let key = seed.deserialize(entry.key.as_str().into_deserializer());
        key.map(Some).map_err(|error| entry.source.blame(error, Some(entry.key_span.clone())))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let entry = self.current.take().ok_or_else(|| Error::new("a value was read before its key"))?;
        // The errors that serde's own types make come without help.
        let help = format!("write {} = \"…\"", entry.key);
        seed.deserialize(entry.clone()).map_err(|error| entry.blame(error.or_help(help)))
    }
}
