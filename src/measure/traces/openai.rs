//! The members of the traces and spans of the OpenAI Agents SDK.

use super::row::{Row, TraceFormat, set};
use super::span::{Id, SpanKind};
use super::usage;
use crate::base::Result;
use crate::measure::input::json::JsonReader;

/// Reads the member if it is this SDK's, and says whether it was. `name` is folded.
pub fn read_member(json: &mut JsonReader, name: &[u8], row: &mut Row) -> Result<bool> {
    match name {
        b"object" => row.is_trace |= json.scalar_or_empty()? == "trace",
        b"workflowname" => set(&mut row.workflow, json.scalar_or_empty()?),
        b"spandata" => read_span_data(json, row)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn read_span_data(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    row.format = Some(TraceFormat::OpenAiAgents);
    json.fields(|json, name| {
        match name.bytes() {
            b"type" => row.kind = SpanKind::named(&json.scalar_or_empty()?).or(SpanKind::Chain),
            b"name" => set(&mut row.name, json.scalar_or_empty()?),
            b"response_id" => row.response = Id::of(&json.scalar_or_empty()?),
            // A turn's usage is under `data`, and some exporters write the whole response.
            _ => read_usage_or_model(json, name.bytes(), row)?,
        }
        Ok(())
    })
}

fn read_usage_or_model(json: &mut JsonReader, name: &[u8], row: &mut Row) -> Result<()> {
    match name {
        b"model" => set(&mut row.model, json.scalar_or_empty()?),
        b"usage" => row.add_rough_usage(usage::read(json)?),
        b"data" | b"response" => json.fields(|json, name| read_usage_or_model(json, name.bytes(), row))?,
        _ => json.skip()?,
    }
    Ok(())
}
