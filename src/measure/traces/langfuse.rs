//! The members of Langfuse's traces, observations and scores.

use super::attributes::read_embedded;
use super::row::{Row, TraceFormat, set};
use super::scores::value_of;
use super::span::{Id, SpanKind};
use super::usage;
use super::vocabulary::{Amount, usage_member};
use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::runs::CallUsage;

pub const OBSERVATION_TYPES: [&str; 10] =
    ["GENERATION", "SPAN", "EVENT", "AGENT", "TOOL", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL"];

/// Reads the member if it is Langfuse's, and says whether it was. `name` is folded.
pub fn read_member(json: &mut JsonReader, name: &[u8], row: &mut Row) -> Result<bool> {
    match name {
        b"type" => {
            let word = json.scalar_or_empty()?;
            if OBSERVATION_TYPES.iter().any(|known| known.eq_ignore_ascii_case(&word)) {
                row.hinted_kind = SpanKind::named(&word).or(row.hinted_kind);
                row.format.get_or_insert(TraceFormat::Langfuse);
            }
        }
        b"parentobservationid" => row.parent = Id::of(&json.scalar_or_empty()?),
        b"tracename" => set(&mut row.workflow, json.scalar_or_empty()?),
        b"level" => row.has_failed |= json.scalar_or_empty()?.eq_ignore_ascii_case("error"),
        b"model" | b"providedmodelname" => set(&mut row.model, json.scalar_or_empty()?),
        b"usagedetails" => read_embedded(json, |json| read_usage_details(json, row))?,
        b"costdetails" => read_embedded(json, |json| read_cost_details(json, row))?,
        b"usage" => read_embedded(json, |json| usage::read(json).map(|usage| row.add_rough_usage(usage)))?,
        b"inputusage" => row.rough_usage.input_tokens = usage::tokens(&json.scalar_or_empty()?),
        b"outputusage" => row.rough_usage.output_tokens = usage::tokens(&json.scalar_or_empty()?),
        b"calculatedtotalcost" => {
            let dollars = usage::dollars_if_priced(&json.scalar_or_empty()?);
            row.add_rough_usage(CallUsage { dollars, ..CallUsage::default() });
        }
        b"observationid" => row.span = Id::of(&json.scalar_or_empty()?),
        b"subject" => read_subject(json, row)?,
        b"value" => row.own_score.number = row.own_score.number.or(value_of(&json.scalar_or_empty()?)),
        b"stringvalue" => row.own_score.verdict = value_of(&json.scalar_or_empty()?),
        b"datatype" => {
            row.own_score.is_category = matches!(&*json.scalar_or_empty()?, "CATEGORICAL" | "TEXT" | "CORRECTION")
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// What a score is about, as version 3 of the API for scores says it.
fn read_subject(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    let (mut kind, mut id) = (String::new(), String::new());
    json.fields(|json, name| match name.folded().bytes() {
        b"kind" => json.scalar_or_empty().map(|text| kind = text),
        b"id" => json.scalar_or_empty().map(|text| id = text),
        b"traceid" => json.scalar_or_empty().map(|text| set(&mut row.trace, text)),
        _ => json.skip(),
    })?;
    match kind.as_str() {
        "trace" => set(&mut row.trace, id),
        "observation" => row.span = Id::of(&id),
        _ => {}
    }
    Ok(())
}

/// Each token is under one key only, so cached tokens are outside `input` and reasoning is outside `output`.
pub fn read_usage_details(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    let add = |sum: &mut Option<u32>, count: u32| *sum = Some(sum.unwrap_or(0).saturating_add(count));
    let mut plain = CallUsage::default();
    let mut all = CallUsage::default();
    // OpenAI's own object of details, whose counts are inside the input.
    let mut nested = CallUsage::default();
    // Writes to the cache may be given again by how long they last.
    let mut writes_by_lifetime = None;
    let mut total = None;
    json.fields(|json, name| {
        let name = name.folded();
        if usage::holds_cache_details(name.bytes()) {
            return usage::read_cache_details(json, &mut nested);
        }
        let Some(count) = usage::tokens(&json.scalar_or_empty()?) else { return Ok(()) };
        let has = |words: &[&str]| words.iter().any(|word| name.text().contains(word));
        match usage_member(name.text()) {
            Some(Amount::TotalTokens) => total = Some(count),
            Some(Amount::Input) => plain.input_tokens = Some(count),
            Some(Amount::Output) => plain.output_tokens = Some(count),
            _ if has(&["ephemeral", "5m", "1h"]) => add(&mut writes_by_lifetime, count),
            _ if has(&["cachecreation", "cachewrite"]) => add(&mut all.cache_write_tokens, count),
            _ if has(&["cache"]) => add(&mut all.cache_read_tokens, count),
            _ if has(&["input", "prompt"]) => add(&mut all.input_tokens, count),
            _ if has(&["output", "completion", "reasoning"]) => add(&mut all.output_tokens, count),
            _ => {}
        }
        Ok(())
    })?;
    all.cache_write_tokens = all.cache_write_tokens.max(writes_by_lifetime);
    for count in [plain.input_tokens, all.cache_read_tokens, all.cache_write_tokens].into_iter().flatten() {
        add(&mut all.input_tokens, count);
    }
    plain.output_tokens.into_iter().for_each(|count| add(&mut all.output_tokens, count));
    // Older SDKs left the details inside, which shows in the total.
    if total == Some(plain.input_tokens.unwrap_or(0).saturating_add(plain.output_tokens.unwrap_or(0))) {
        (all.input_tokens, all.output_tokens) = (plain.input_tokens, plain.output_tokens);
    }
    row.stated.usage = usage::filled(usage::filled(all, nested), row.stated.usage);
    Ok(())
}

pub fn read_cost_details(json: &mut JsonReader, row: &mut Row) -> Result<()> {
    let (mut total, mut parts) = (None, None);
    json.fields(|json, name| {
        match usage::dollars_if_priced(&json.scalar_or_empty()?) {
            dollars if name.bytes() == b"total" => total = dollars,
            Some(dollars) => parts = Some(parts.unwrap_or(0.0) + dollars),
            None => {}
        }
        Ok(())
    })?;
    row.stated.usage.dollars = total.or(parts).or(row.stated.usage.dollars);
    Ok(())
}
