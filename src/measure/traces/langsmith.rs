//! The members of LangSmith's runs and feedback.

use super::attributes::{read_embedded, read_tree};
use super::row::{Row, TraceFormat, set};
use super::scores::{PartialScore, value_of};
use super::selection::Selection;
use super::span::{Id, SpanKind};
use super::usage;
use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::runs::CallUsage;

/// Reads the member if it is LangSmith's, and says whether it was. `name` is folded.
pub fn read_member(json: &mut JsonReader, name: &[u8], row: &mut Row, selection: &Selection) -> Result<bool> {
    match name {
        b"runtype" => {
            row.kind = SpanKind::named(&json.scalar_or_empty()?);
            row.format = Some(TraceFormat::LangSmith);
        }
        b"parentrunid" => row.parent = Id::of(&json.scalar_or_empty()?).or(row.parent),
        b"parentrunids" => read_embedded(json, |json| read_last_id(json).map(|id| row.parent = row.parent.or(id)))?,
        b"dottedorder" => read_dotted_order(json, row)?,
        b"referenceexampleid" => row.example = json.scalar_or_empty()?,
        b"extra" => read_embedded(json, |json| {
            json.fields(|json, name| match name.bytes() {
                b"metadata" => read_embedded(json, |json| read_metadata(json, row, selection)),
                _ => json.skip(),
            })
        })?,
        b"outputs" => read_embedded(json, |json| read_outputs(json, row))?,
        b"prompttokens" => row.stated.usage.input_tokens = row.stated.usage.input_tokens.or(read_count(json)?),
        b"completiontokens" => row.stated.usage.output_tokens = row.stated.usage.output_tokens.or(read_count(json)?),
        b"prompttokendetails" => read_embedded(json, |json| usage::read_cache_details(json, &mut row.stated.usage))?,
        b"totalcost" => {
            let dollars = usage::dollars_if_priced(&json.scalar_or_empty()?);
            row.add_rough_usage(CallUsage { dollars, ..CallUsage::default() });
        }
        b"error" => row.has_failed |= read_error(json)?,
        b"feedbackstats" => read_embedded(json, |json| read_feedback_stats(json, row))?,
        // A row of feedback.
        b"runid" => row.span = row.span.or(Id::of(&json.scalar_or_empty()?)),
        b"key" => row.own_score.name = json.scalar_or_empty()?,
        b"score" => row.own_score.number = value_of(&json.scalar_or_empty()?).or(row.own_score.number),
        _ => return Ok(false),
    }
    Ok(true)
}

/// A run's ancestors are listed from the root to its parent.
fn read_last_id(json: &mut JsonReader) -> Result<Option<Id>> {
    let mut last = None;
    json.one_or_many(|json| json.scalar_in_place().map(|id| last = Id::of(&id)))?;
    Ok(last)
}

/// A run that reported no usage has 0.
fn read_count(json: &mut JsonReader) -> Result<Option<u32>> {
    Ok(usage::tokens(&json.scalar_or_empty()?).filter(|&count| count > 0))
}

/// Whether there is an error. What it says is not kept.
fn read_error(json: &mut JsonReader) -> Result<bool> {
    match json.peek()? {
        // LangGraph hands over to another agent, or waits for a person, by raising these.
        Some(b'"') => json.string_start(20).map(|start| {
            !matches!(&start[..], b"" | b"null")
                && !start.starts_with(b"ParentCommand")
                && !start.starts_with(b"GraphInterrupt")
        }),
        first => json.skip().map(|()| matches!(first, Some(b'{' | b't'))),
    }
}

/// The path from the root to the run: for each, a time, `Z` and an id, with dots between them.
fn read_dotted_order(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    if json.peek()? != Some(b'"') {
        return json.skip();
    }
    let path = json.string_start(64 << 10)?;
    let mut ids = str::from_utf8(&path).unwrap_or_default().split('.').filter_map(|part| Some(part.split_once('Z')?.1));
    if row.trace.is_empty() {
        set(&mut row.trace, ids.clone().next().unwrap_or_default());
    }
    row.parent = row.parent.or_else(|| ids.nth_back(1).and_then(Id::of));
    row.format = Some(TraceFormat::LangSmith);
    Ok(())
}

fn read_metadata(json: &mut JsonReader, row: &mut Row, selection: &Selection) -> Result<()> {
    json.fields(|json, name| match name.bytes() {
        b"usage_metadata" => usage::read(json).map(|usage| row.add_rough_usage(usage)),
        _ => read_tree(json, &mut ["metadata.", name.text()].concat(), row, selection),
    })
}

/// Finds a model's usage in its output, which may hold it several times. The messages of a history are not looked at.
fn read_outputs(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    if json.peek()? == Some(b'[') {
        return json.items(|json| read_outputs(json, row));
    }
    json.fields(|json, name| match name.bytes() {
        b"generations" | b"message" | b"kwargs" | b"llm_output" | b"llmOutput" | b"response_metadata" => {
            read_outputs(json, row)
        }
        b"usage_metadata" => usage::read(json).map(|usage| row.rough_usage = usage::filled(usage, row.rough_usage)),
        b"token_usage" | b"tokenUsage" | b"usage" => usage::read(json).map(|usage| row.add_rough_usage(usage)),
        _ => json.skip(),
    })
}

/// For each key, the mean of its scores, or else how often each word was given.
fn read_feedback_stats(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    json.fields(|json, key| {
        let mut score = PartialScore { name: key.text().into(), ..PartialScore::default() };
        json.fields(|json, name| match name.bytes() {
            b"avg" => json.scalar_or_empty().map(|mean| score.number = value_of(&mean)),
            b"values" => read_mean_verdict(json).map(|mean| score.verdict = mean),
            _ => json.skip(),
        })?;
        row.scores.push(score);
        Ok(())
    })
}

fn read_mean_verdict(json: &mut JsonReader) -> Result<Option<f64>> {
    let (mut sum, mut total) = (0.0, 0.0);
    json.fields(|json, word| {
        if let (Some(count), Some(value)) = (read_count(json)?, value_of(word.text())) {
            sum += value * f64::from(count);
            total += f64::from(count);
        }
        Ok(())
    })?;
    Ok(Some(sum / total).filter(|mean| mean.is_finite()))
}
