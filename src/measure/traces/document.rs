//! Walks the JSON of one file, through whatever wraps its rows, and hands each row to the store.

use std::collections::HashMap;
use std::io::Read;

use super::attributes::read_tree;
use super::limits::{MOST_SPANS_IN_TRACE, too_large_trace};
use super::row::{Row, TraceFormat, set};
use super::selection::Selection;
use super::span::Id;
use super::store::SpanStore;
use super::{jaeger, langfuse, langsmith, mlflow, openai, otlp, plain};
use crate::base::Result;
use crate::measure::input::bounded::ShortName;
use crate::measure::input::json::JsonReader;
use crate::measure::input::time;

/// Whether a member, by its folded name, holds rows or further wrappers.
pub fn holds_rows(name: &[u8]) -> bool {
    matches!(
        name,
        b"resourcespans"
            | b"batches"
            | b"scopespans"
            | b"instrumentationlibraryspans"
            | b"spans"
            | b"resourcelogs"
            | b"scopelogs"
            | b"logrecords"
            | b"trace"
            | b"traces"
            | b"observations"
            | b"scores"
            | b"runs"
            | b"childruns"
            | b"children"
            | b"post"
            | b"patch"
            | b"data"
            | b"items"
            | b"result"
            | b"info"
            | b"traceinfo"
            | b"assessments"
    )
}

/// Reads each line or document of a file. Returns the number of its last line, if that was cut off and so left out.
pub fn read_each(
    input: impl Read,
    store: &mut SpanStore,
    mut read: impl FnMut(&mut JsonReader, &mut SpanStore) -> Result<()>,
) -> Result<Option<usize>> {
    let mut json = JsonReader::new(input).hiding_text();
    let mut is_first = true;
    while json.peek()?.is_some() {
        let line = json.line;
        store.begin_document();
        if let Err(error) = read(&mut json, store) {
            let is_cut_line = !is_first && json.is_cut_off_on(line);
            if !is_cut_line {
                return Err(error.on_line(json.line));
            }
            store.forget_document();
            return Ok(Some(line));
        }
        is_first = false;
    }
    Ok(None)
}

/// Reads one line or document of spans.
pub fn read_spans(json: &mut JsonReader, store: &mut SpanStore, selection: &Selection) -> Result<()> {
    let mut walker = Walker { store, selection, waiting: Vec::new(), root_process: String::new() };
    walker.read_rows(json)?;
    walker.end_document()
}

struct Walker<'a> {
    store: &'a mut SpanStore,
    selection: &'a Selection<'a>,
    /// Rows that do not name their trace, until a row around them does.
    waiting: Vec<Row>,
    /// Jaeger's id of the service of the last root span.
    root_process: String,
}

impl Walker<'_> {
    fn read_rows(&mut self, json: &mut JsonReader) -> Result<()> {
        match json.peek()? {
            Some(b'[') => json.items(|json| self.read_rows(json)),
            Some(b'{') => self.read_row(json),
            _ => json.skip(),
        }
    }

    fn read_row(&mut self, json: &mut JsonReader) -> Result<()> {
        // On the heap, since rows may be nested as deep as JSON may.
        let mut row = Box::<Row>::default();
        let mut resource: Option<Box<Row>> = None;
        let (first_span, first_waiting) = (self.store.spans_in_document(), self.waiting.len());
        json.fields(|json, name| {
            let folded = name.folded();
            match folded.bytes() {
                b"resource" | b"resourceattributes" => {
                    otlp::read_resource(json, resource.get_or_insert_default(), self.selection)
                }
                b"process" => jaeger::read_process(json, resource.get_or_insert_default(), self.selection),
                b"processes" => {
                    jaeger::read_processes(json, &self.root_process, self.selection).map(|of_root| resource = of_root)
                }
                inner if holds_rows(inner) => {
                    row.is_trace |= inner == b"observations";
                    self.read_rows(json)
                }
                folded => read_member(json, name, folded, &mut row, self.selection),
            }
        })?;
        self.end_row(&mut row, first_waiting)?;
        if let Some(mut resource) = resource {
            self.selection.offer("service", &resource.service, &mut resource.answers);
            self.store.add_resource(&resource, first_span)?;
        }
        Ok(())
    }

    /// Old runs of LangSmith have no trace id: a trace is called after its root, which was read after its children.
    fn end_document(&mut self) -> Result<()> {
        let mut traces: HashMap<Option<Id>, String> = HashMap::new();
        for mut row in self.waiting.drain(..).rev() {
            if row.format == Some(TraceFormat::LangSmith) {
                let root = if row.parent.is_none() { Some(&row.id) } else { traces.get(&row.parent) };
                row.trace = root.cloned().unwrap_or_default();
                traces.insert(row.span_id(), row.trace.clone());
            }
            self.store.add(&row)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn end_row(&mut self, row: &mut Row, first_waiting: usize) -> Result<()> {
        // Phoenix has the value of an annotation in a member `result`.
        if let [result] = &self.waiting[first_waiting..]
            && result.is_score()
            && result.name.is_empty()
            && result.own_score.name.is_empty()
        {
            row.own_score = result.own_score.clone();
            self.waiting.pop();
        }
        if row.format == Some(TraceFormat::Jaeger) {
            jaeger::finish(row);
            if row.parent.is_none() {
                self.root_process.clone_from(&row.process);
            }
        }
        plain::apply(row);
        let (is_span, is_score) = (row.is_span(), row.is_score());
        // Only Langfuse's traces are named by an id of their own, with no mark of what they are.
        row.is_trace |= !is_span && !is_score && !row.is_log && !row.id.is_empty() && row.trace.is_empty();
        if row.is_trace {
            set(&mut row.workflow, &row.name);
        }
        if row.is_trace && row.trace.is_empty() {
            row.trace.clone_from(&row.id);
        }
        if !is_score && !self.selection.is_empty() {
            row.offer_common_keys(self.selection);
        }
        if !self.selection.has_task() && !row.example.is_empty() {
            row.answers.task = Some(row.example.clone());
        }
        if is_span {
            for inner in &mut self.waiting[first_waiting..] {
                let place = if inner.is_span() { &mut inner.parent } else { &mut inner.span };
                *place = place.or(row.span_id());
            }
        }
        if !row.trace.is_empty() {
            for mut inner in self.waiting.drain(first_waiting..) {
                inner.trace.clone_from(&row.trace);
                self.store.add(&inner)?;
            }
        }
        // An old run of LangSmith has no trace id, and a score may name only its span.
        let may_be_nested =
            row.format == Some(TraceFormat::LangSmith) || row.format == Some(TraceFormat::Langfuse) || is_score;
        if !row.trace.is_empty() || !may_be_nested || (is_score && row.span.is_some()) {
            return self.store.add(row);
        }
        if self.waiting.len() == MOST_SPANS_IN_TRACE {
            return Err(too_large_trace());
        }
        self.waiting.push(std::mem::take(row));
        Ok(())
    }
}

#[inline(never)]
fn read_member(
    json: &mut JsonReader,
    name: &ShortName,
    folded: &[u8],
    row: &mut Row,
    selection: &Selection,
) -> Result<()> {
    match folded {
        b"traceid" | b"context.traceid" => {
            set(&mut row.trace, json.scalar_in_place()?);
            selection.offer("trace_id", &row.trace, &mut row.answers);
        }
        b"id" => row.id = json.scalar_or_empty()?,
        b"name" => set(&mut row.name, json.scalar_in_place()?),
        b"starttime" | b"startedat" => row.start = read_instant(json)?,
        b"endtime" | b"endedat" => row.end = read_instant(json)?,
        b"metadata" => read_tree(json, &mut "metadata".into(), row, selection)?,
        _ => {
            let is_known = otlp::read_member(json, folded, row, selection)?
                || langfuse::read_member(json, folded, row)?
                || langsmith::read_member(json, folded, row, selection)?
                || openai::read_member(json, folded, row)?
                || mlflow::read_member(json, folded, row)?
                || jaeger::read_member(json, folded, row, selection)?;
            if !is_known {
                read_other_member(json, name, row, selection)?;
            }
        }
    }
    Ok(())
}

/// Phoenix's tables have a column for each attribute. Any other member counts only if an option names it.
fn read_other_member(json: &mut JsonReader, name: &ShortName, row: &mut Row, selection: &Selection) -> Result<()> {
    if name.bytes().starts_with(b"attributes.") {
        read_tree(json, &mut name.text().replacen("attributes.", "", 1), row, selection)
    } else if selection.wants(name.text()) || selection.score_name(name.text()).is_some() {
        read_tree(json, &mut name.text().into(), row, selection)
    } else {
        json.skip()
    }
}

/// JavaScript's SDK writes a time as a list of seconds and nanoseconds.
fn read_instant(json: &mut JsonReader) -> Result<Option<i64>> {
    if json.peek()? != Some(b'[') {
        return Ok(time::instant(&json.scalar_or_empty()?));
    }
    let mut time = Some(0_i64);
    json.items(|json| {
        let part = time::nanoseconds(&json.scalar_or_empty()?);
        time = time.and_then(|time| time.checked_mul(1_000_000_000)?.checked_add(part?));
        Ok(())
    })?;
    Ok(time)
}
