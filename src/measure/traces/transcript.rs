//! Claude Code's transcripts. A session is a run, a message of the assistant is a model call, and each use of a tool is
//! a tool call. A message has a line for each of its parts, and the last has its final usage.

use std::collections::HashMap;

use super::row::{Row, TraceFormat};
use super::selection::{Answers, Selection};
use super::span::{Id, SpanKind};
use super::store::SpanStore;
use super::usage;
use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::input::time;
use crate::measure::runs::CallUsage;

pub const CLAUDE_CODE: &str = "Claude Code";
/// The model of a message that Claude Code wrote itself.
const NO_MODEL: &str = "<synthetic>";

#[derive(Default)]
struct Line {
    session: String,
    id: Option<Id>,
    parent: Option<Id>,
    time: Option<i64>,
    is_assistant: bool,
    is_subagent: bool,
    is_error: bool,
    message: Option<Id>,
    model: String,
    usage: CallUsage,
    dollars: Option<f32>,
    tools: Vec<ToolPart>,
    answers: Answers,
}

/// The part of a message that uses a tool, or that holds its result.
#[derive(Default)]
struct ToolPart {
    id: Option<Id>,
    name: String,
    is_use: bool,
    is_error: bool,
}

/// What earlier lines said, in any file.
#[derive(Default)]
pub struct Transcripts {
    /// The time of each line, and under the id of a session that of its latest line.
    line_times: HashMap<Id, i64>,
    /// The session in which each call was first met. A session that is resumed copies the calls of the old one.
    sessions: HashMap<Id, Option<Id>>,
}

impl Transcripts {
    pub fn read(&mut self, json: &mut JsonReader, store: &mut SpanStore, selection: &Selection) -> Result<()> {
        json.one_or_many(|json| self.add(read_line(json, selection)?, store, selection))
    }

    fn add(&mut self, line: Line, store: &mut SpanStore, selection: &Selection) -> Result<()> {
        let session = Id::of(&line.session);
        // A line is written when its part is complete, so a call began with the line before it.
        let start = [line.parent, session].into_iter().flatten().find_map(|id| self.line_times.get(&id).copied());
        self.line_times.extend([line.id, session].into_iter().filter_map(|id| id.zip(line.time)));
        let call = |id: Id, kind: SpanKind| Row {
            format: Some(TraceFormat::Transcript),
            trace: line.session.clone(),
            span: Some(id),
            kind,
            workflow: CLAUDE_CODE.into(),
            agent: if line.is_subagent { "subagent" } else { CLAUDE_CODE }.into(),
            answers: line.answers.clone(),
            ..Row::default()
        };
        let mut add = |mut row: Row| {
            row.offer_common_keys(selection);
            store.add(&row)
        };
        let is_model_call = line.is_assistant && (line.model != NO_MODEL || line.is_error);
        if let Some(id) = line.message.or(line.id).filter(|_| is_model_call) {
            let is_new = !self.sessions.contains_key(&id);
            if *self.sessions.entry(id).or_insert(session) != session {
                return Ok(());
            }
            add(Row {
                start: start.filter(|_| is_new),
                end: line.time,
                model: line.model.replace(NO_MODEL, ""),
                rough_usage: CallUsage { dollars: line.dollars, ..line.usage },
                has_failed: line.is_error,
                ..call(id, SpanKind::Model)
            })?;
        }
        for tool in &line.tools {
            let Some(id) = tool.id else { continue };
            if tool.is_use {
                self.sessions.insert(id, session);
                add(Row { start: line.time, tool: tool.name.clone(), ..call(id, SpanKind::Tool) })?;
            } else if self.sessions.get(&id) == Some(&session) {
                add(Row { end: line.time, has_failed: tool.is_error, ..call(id, SpanKind::Tool) })?;
            }
        }
        Ok(())
    }
}

fn read_line(json: &mut JsonReader, selection: &Selection) -> Result<Line> {
    let mut line = Line::default();
    json.fields(|json, name| {
        if name.bytes() == b"message" {
            return read_message(json, &mut line);
        }
        let text = json.scalar_or_empty()?;
        selection.offer(name.text(), &text, &mut line.answers);
        match name.folded().bytes() {
            b"type" => line.is_assistant = text == "assistant",
            b"sessionid" => line.session = text,
            b"uuid" => line.id = Id::of(&text),
            b"parentuuid" => line.parent = Id::of(&text),
            b"timestamp" => line.time = time::instant(&text),
            b"issidechain" => line.is_subagent |= text == "true",
            b"parenttooluseid" => line.is_subagent |= !text.is_empty(),
            b"isapierrormessage" => line.is_error = text == "true",
            b"costusd" => line.dollars = usage::dollars_if_priced(&text),
            _ => {}
        }
        Ok(())
    })?;
    Ok(line)
}

fn read_message(json: &mut JsonReader, line: &mut Line) -> Result<()> {
    json.fields(|json, name| match name.bytes() {
        b"id" => json.scalar_or_empty().map(|id| line.message = Id::of(&id)),
        b"model" => json.scalar_or_empty().map(|model| line.model = model),
        b"usage" => usage::read(json).map(|usage| line.usage = usage),
        b"content" => json.one_or_many(|json| read_tool_part(json).map(|part| line.tools.extend(part))),
        _ => json.skip(),
    })
}

fn read_tool_part(json: &mut JsonReader) -> Result<Option<ToolPart>> {
    let (mut part, mut kind) = (ToolPart::default(), String::new());
    json.fields(|json, name| match name.bytes() {
        b"type" => json.scalar_or_empty().map(|text| kind = text),
        b"id" | b"tool_use_id" => json.scalar_or_empty().map(|id| part.id = Id::of(&id)),
        b"name" => json.scalar_or_empty().map(|name| part.name = name),
        b"is_error" => json.scalar_or_empty().map(|flag| part.is_error = flag == "true"),
        _ => json.skip(),
    })?;
    part.is_use = kind == "tool_use";
    Ok((part.is_use || kind == "tool_result").then_some(part))
}
