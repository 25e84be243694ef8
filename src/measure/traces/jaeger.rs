//! The members of the JSON that Jaeger's query service and its page give.

use super::otlp::{read_attribute, read_event};
use super::row::{Row, TraceFormat, set};
use super::selection::Selection;
use super::span::Id;
use crate::base::Result;
use crate::measure::input::json::JsonReader;

/// Reads the member if it is Jaeger's, and says whether it was. `name` is folded.
pub fn read_member(json: &mut JsonReader, name: &[u8], row: &mut Row, selection: &Selection) -> Result<bool> {
    match name {
        b"operationname" => {
            set(&mut row.name, json.scalar_or_empty()?);
            row.format = Some(TraceFormat::Jaeger);
        }
        b"duration" => {
            let text = json.scalar_or_empty()?;
            selection.offer("duration", &text, &mut row.answers);
            row.microseconds = text.parse().ok();
        }
        b"processid" => row.process = json.scalar_or_empty()?,
        b"references" => json.one_or_many(|json| read_reference(json, row))?,
        b"logs" => json.one_or_many(|json| read_event(json, row, selection))?,
        b"tags" if json.peek()? == Some(b'[') => json.items(|json| read_tag(json, row, selection))?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// Gives a span that has been read its end.
pub fn finish(row: &mut Row) {
    let end = row.start.zip(row.microseconds).and_then(|(start, length)| start.checked_add(length.checked_mul(1000)?));
    row.end = row.end.or(end);
    // A span that follows another of its own trace has no other parent.
    if let Some((_, span)) = row.link.filter(|&(trace, _)| row.parent.is_none() && Id::of(&row.trace) == Some(trace)) {
        (row.parent, row.link) = (span, None);
    }
}

/// Other tools have tags that are only words.
fn read_tag(json: &mut JsonReader, row: &mut Row, selection: &Selection) -> Result<()> {
    if json.peek()? == Some(b'{') {
        return read_attribute(json, row, selection);
    }
    json.scalar_or_empty().map(|tag| selection.offer("tags", &tag, &mut row.answers))
}

fn read_reference(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    let (mut is_link, mut trace, mut span) = (false, None, None);
    json.fields(|json, name| {
        let text = json.scalar_in_place()?;
        match name.folded().bytes() {
            b"reftype" => is_link = text == "FOLLOWS_FROM",
            b"traceid" => trace = Id::of(&text),
            b"spanid" => span = Id::of(&text),
            _ => {}
        }
        Ok(())
    })?;
    if is_link {
        row.link = row.link.or(trace.map(|trace| (trace, span)));
    } else {
        row.parent = row.parent.or(span);
    }
    Ok(())
}

/// A process is what OTLP calls a resource.
pub fn read_process(json: &mut JsonReader, resource: &mut Row, selection: &Selection) -> Result<()> {
    json.fields(|json, name| match name.folded().bytes() {
        b"servicename" => json.scalar_or_empty().map(|service| {
            selection.offer("service.name", &service, &mut resource.answers);
            resource.service = service;
        }),
        b"tags" => json.one_or_many(|json| read_tag(json, resource, selection)),
        _ => json.skip(),
    })
}

/// Of the processes of a trace, reads that of its root, or else the first.
pub fn read_processes(json: &mut JsonReader, of_root: &str, selection: &Selection) -> Result<Option<Box<Row>>> {
    let mut resource: Option<Box<Row>> = None;
    json.fields(|json, id| {
        if resource.is_some() && id.text() != of_root {
            return json.skip();
        }
        read_process(json, resource.insert(Box::default()).as_mut(), selection)
    })?;
    Ok(resource)
}
