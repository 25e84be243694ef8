//! The members of a span in OTLP/JSON, and in the flat spans that OpenTelemetry's SDKs and Phoenix write.

use super::attributes::{self, read_embedded, read_scalar, read_tree};
use super::row::{Row, TraceFormat, set};
use super::scores::value_of;
use super::selection::Selection;
use super::span::{Id, SpanKind};
use crate::base::Result;
use crate::measure::input::bounded::ShortName;
use crate::measure::input::json::JsonReader;
use crate::measure::input::json_scan::{after_string, split_plain_string};
use crate::measure::input::time;

/// Of the values inside one attribute, so many are looked at.
const MOST_LEAVES: usize = 256;

/// Reads the member if it is one of these formats', and says whether it was. `name` is folded.
pub fn read_member(json: &mut JsonReader, name: &[u8], row: &mut Row, selection: &Selection) -> Result<bool> {
    match name {
        b"spanid" | b"context.spanid" => row.span = Id::of(&json.scalar_in_place()?),
        b"parentspanid" | b"parentid" => row.parent = Id::of(&json.scalar_in_place()?),
        b"context" | b"spancontext" => {
            let (trace, span) = read_context(json)?;
            set(&mut row.trace, trace);
            row.span = span.or(row.span);
        }
        b"parent" | b"parentspancontext" => row.parent = read_context(json)?.1.or(row.parent),
        b"starttimeunixnano" => {
            row.start = time::nanoseconds(&json.scalar_in_place()?);
            row.format = Some(TraceFormat::Otlp);
        }
        b"endtimeunixnano" => row.end = time::nanoseconds(&json.scalar_in_place()?),
        b"timeunixnano" => {
            row.is_log = true;
            row.plain.event_time =
                time::nanoseconds(&json.scalar_in_place()?).filter(|&time| time > 0).or(row.plain.event_time);
        }
        b"observedtimeunixnano" | b"eventname" | b"severitynumber" => {
            row.is_log = true;
            json.skip()?;
        }
        b"status" | b"statuscode" => row.has_failed |= read_status(json)?,
        b"spankind" => row.hinted_kind = SpanKind::named(&json.scalar_or_empty()?).or(row.hinted_kind),
        b"attributes" | b"spanattributes" => read_attributes(json, row, selection)?,
        b"annotationname" => row.own_score.name = json.scalar_or_empty()?,
        b"result.score" => row.own_score.number = value_of(&json.scalar_or_empty()?),
        b"label" | b"result.label" => row.own_score.verdict = value_of(&json.scalar_or_empty()?),
        b"events" | b"spanevents" => {
            read_embedded(json, |json| json.one_or_many(|json| read_event(json, row, selection)))?
        }
        b"links" => json.one_or_many(|json| {
            let (trace, span) = read_context(json)?;
            row.link = row.link.or(Id::of(&trace).map(|trace| (trace, span)));
            Ok(())
        })?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// The ids of a trace and a span.
fn read_context(json: &mut JsonReader) -> Result<(String, Option<Id>)> {
    let (mut trace, mut span) = (String::new(), None);
    json.fields(|json, name| {
        match name.folded().bytes() {
            b"traceid" => trace = json.scalar_or_empty()?,
            b"spanid" => span = Id::of(&json.scalar_in_place()?),
            b"context" => (trace, span) = read_context(json)?,
            _ => json.skip()?,
        }
        Ok(())
    })?;
    Ok((trace, span))
}

/// Whether a status is an error: `2`, `STATUS_CODE_ERROR` or `error`, alone or as the code of an object.
fn read_status(json: &mut JsonReader) -> Result<bool> {
    if json.peek()? != Some(b'{') {
        let code = json.scalar_or_empty()?;
        return Ok(code == "2" || code.to_ascii_lowercase().ends_with("error"));
    }
    let mut is_error = false;
    json.fields(|json, name| match name.bytes() {
        b"code" | b"status_code" | b"statusCode" => read_status(json).map(|says_so| is_error = says_so),
        _ => json.skip(),
    })?;
    Ok(is_error)
}

/// Of an event, only a score counts.
pub fn read_event(json: &mut JsonReader, row: &mut Row, selection: &Selection) -> Result<()> {
    json.fields(|json, name| {
        if !matches!(name.bytes(), b"attributes" | b"fields") {
            return json.skip();
        }
        let mut event = Row::default();
        read_attributes(json, &mut event, selection)?;
        row.scores.extend(event.scores.into_iter().map(|mut score| {
            score.prefix.clear();
            score
        }));
        Ok(())
    })
}

/// A resource has its attributes as a member, or is itself a map of them.
pub fn read_resource(json: &mut JsonReader, resource: &mut Row, selection: &Selection) -> Result<()> {
    json.fields(|json, name| match name.bytes() {
        b"attributes" | b"_attributes" => read_attributes(json, resource, selection),
        _ => read_tree(json, &mut name.text().into(), resource, selection),
    })
}

/// Reads a list of keys and values, or a map.
fn read_attributes(json: &mut JsonReader, row: &mut Row, selection: &Selection) -> Result<()> {
    read_embedded(json, |json| match json.peek()? {
        Some(b'[') => json.items(|json| read_attribute(json, row, selection)),
        _ => read_tree(json, &mut String::new(), row, selection),
    })
}

/// Reads `{key, value}`.
#[inline]
pub fn read_attribute(json: &mut JsonReader, row: &mut Row, selection: &Selection) -> Result<()> {
    json.peek()?;
    if json.read_buffered(|bytes| read_usual_pair(bytes, row, selection)) {
        return Ok(());
    }
    read_pair(json, |key| attributes::is_wanted(key, true, selection), &mut |key, value| {
        attributes::take(key, &value, row, selection);
    })
}

/// Most of a file is attributes in one spelling, which this reads at once. Returns the bytes after the attribute.
fn read_usual_pair<'a>(bytes: &'a [u8], row: &mut Row, selection: &Selection) -> Option<&'a [u8]> {
    let (key, rest) = split_plain_string(after(bytes, br#"{"key":"#)?)?;
    let key = str::from_utf8(key).ok()?;
    let rest = after(after(rest, b",")?, br#""value":"#)?;
    let string = after(rest, br#"{"stringValue":"#);
    let value = string.or_else(|| after(rest, br#"{"intValue":"#))?;
    if !attributes::is_wanted(key, string.is_none(), selection) {
        return after_string(value)?.strip_prefix(b"}}");
    }
    let (text, rest) = split_plain_string(value)?;
    rest.strip_prefix(b"}}").inspect(|_| attributes::take(key, text, row, selection))
}

/// The bytes after `start`, and after the space that Python puts there.
#[inline]
fn after<'a, const N: usize>(bytes: &'a [u8], start: &[u8; N]) -> Option<&'a [u8]> {
    bytes.strip_prefix(start).map(|rest| rest.strip_prefix(b" ").unwrap_or(rest))
}

/// An attribute's value, which is held until its key is known.
#[derive(Default)]
struct AnyValue {
    scalar: Option<Vec<u8>>,
    /// The values in a list or a map, each with what it adds to the key.
    leaves: Vec<(String, Vec<u8>)>,
}

impl AnyValue {
    fn add_leaf(&mut self, suffix: String, value: Vec<u8>) {
        if self.leaves.len() < MOST_LEAVES {
            self.leaves.push((suffix, value));
        }
    }
}

/// Reads `{key, value}`, and hands over each value in it with its whole key.
fn read_pair(
    json: &mut JsonReader,
    is_wanted: impl Fn(&str) -> bool,
    take: &mut dyn FnMut(&str, Vec<u8>),
) -> Result<()> {
    let mut key = ShortName::new();
    let mut value = AnyValue::default();
    json.fields(|json, name| match name.bytes() {
        b"key" | b"Key" if json.peek()? == Some(b'"') => json.short_name(&mut key),
        b"value" | b"Value" if key.bytes().is_empty() || is_wanted(key.text()) => read_any_value(json, &mut value),
        _ => json.skip(),
    })?;
    if let Some(scalar) = value.scalar {
        take(key.text(), scalar);
    }
    for (suffix, leaf) in value.leaves {
        take(&format!("{}{suffix}", key.text()), leaf);
    }
    Ok(())
}

fn read_any_value(json: &mut JsonReader, value: &mut AnyValue) -> Result<()> {
    if json.peek()? != Some(b'{') {
        return read_scalar(json).map(|scalar| value.scalar = Some(scalar));
    }
    json.fields(|json, name| match name.bytes() {
        b"arrayValue" | b"array_value" => read_values(json, |json| {
            let mut item = AnyValue::default();
            read_any_value(json, &mut item)?;
            item.scalar.into_iter().for_each(|scalar| value.add_leaf(String::new(), scalar));
            Ok(())
        }),
        b"kvlistValue" | b"kvlist_value" => {
            read_values(json, |json| read_pair(json, any_key, &mut |key, leaf| value.add_leaf(format!(".{key}"), leaf)))
        }
        b"Type" | b"type" => json.skip(),
        // Phoenix writes every type of value, and all but one as null.
        _ if json.peek()? == Some(b'n') => json.skip(),
        _ => read_any_value(json, value),
    })
}

fn any_key(_: &str) -> bool {
    true
}

fn read_values(json: &mut JsonReader, mut each: impl FnMut(&mut JsonReader) -> Result<()>) -> Result<()> {
    json.fields(|json, name| if name.bytes() == b"values" { json.one_or_many(&mut each) } else { json.skip() })
}
