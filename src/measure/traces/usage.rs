//! Tokens and dollars, under the names that tools give them.

use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::runs::CallUsage;

pub fn tokens(text: &str) -> Option<u32> {
    text.trim().parse::<f64>().ok().filter(|count| (0.0..f64::from(u32::MAX)).contains(count)).map(|count| count as u32)
}

pub fn dollars(text: &str) -> Option<f32> {
    text.trim().parse::<f32>().ok().filter(|dollars| dollars.is_finite() && *dollars >= 0.0)
}

/// Langfuse and LangSmith write 0 where they know no price.
pub fn dollars_if_priced(text: &str) -> Option<f32> {
    dollars(text).filter(|&dollars| dollars > 0.0)
}

pub fn has_tokens(usage: &CallUsage) -> bool {
    usage.input_tokens.is_some() || usage.output_tokens.is_some()
}

/// What `usage` says, and what `other` says where it is silent.
pub fn filled(usage: CallUsage, other: CallUsage) -> CallUsage {
    CallUsage {
        input_tokens: usage.input_tokens.or(other.input_tokens),
        output_tokens: usage.output_tokens.or(other.output_tokens),
        cache_read_tokens: usage.cache_read_tokens.or(other.cache_read_tokens),
        cache_write_tokens: usage.cache_write_tokens.or(other.cache_write_tokens),
        dollars: usage.dollars.or(other.dollars),
    }
}

pub fn cached_tokens(usage: &CallUsage) -> u32 {
    usage.cache_read_tokens.unwrap_or(0).saturating_add(usage.cache_write_tokens.unwrap_or(0))
}

/// The usage with its cached tokens inside its input. No call reads and writes nothing, so zeros mean unknown.
pub fn settled(mut usage: CallUsage) -> CallUsage {
    let cached = cached_tokens(&usage);
    usage.input_tokens =
        usage.input_tokens.map(|input| if input < cached { input.saturating_add(cached) } else { input });
    if usage.input_tokens.unwrap_or(0) == 0 && usage.output_tokens.unwrap_or(0) == 0 {
        return CallUsage { dollars: usage.dollars.filter(|&dollars| dollars > 0.0), ..CallUsage::default() };
    }
    usage
}

/// Reads an object of usage as OpenAI, Anthropic or LangChain writes it.
pub fn read(json: &mut JsonReader) -> Result<CallUsage> {
    let mut usage = CallUsage::default();
    let mut is_cache_apart = false;
    let mut is_in_tokens = true;
    json.fields(|json, name| {
        let name = name.folded();
        if let b"inputtokendetails" | b"inputtokensdetails" | b"prompttokensdetails" = name.bytes() {
            return read_cache_details(json, &mut usage);
        }
        let text = json.scalar_or_empty()?;
        match name.bytes() {
            b"input" | b"inputtokens" | b"prompttokens" => usage.input_tokens = tokens(&text).or(usage.input_tokens),
            b"output" | b"outputtokens" | b"completiontokens" => {
                usage.output_tokens = tokens(&text).or(usage.output_tokens);
            }
            b"cachereadinputtokens" => (usage.cache_read_tokens, is_cache_apart) = (tokens(&text), true),
            b"cachecreationinputtokens" => (usage.cache_write_tokens, is_cache_apart) = (tokens(&text), true),
            b"cachedinputtokens" => usage.cache_read_tokens = tokens(&text),
            b"totalcost" | b"cost" => usage.dollars = dollars_if_priced(&text),
            b"unit" => is_in_tokens = text.is_empty() || text.eq_ignore_ascii_case("tokens"),
            _ => {}
        }
        Ok(())
    })?;
    if is_cache_apart {
        usage.input_tokens = usage.input_tokens.map(|input| input.saturating_add(cached_tokens(&usage)));
    }
    Ok(if is_in_tokens { settled(usage) } else { CallUsage { dollars: usage.dollars, ..CallUsage::default() } })
}

/// Reads an object that says how much of the input was cached.
pub fn read_cache_details(json: &mut JsonReader, usage: &mut CallUsage) -> Result<()> {
    json.fields(|json, name| {
        // LangSmith's newer API wraps the counts.
        if name.bytes() == b"raw" {
            return read_cache_details(json, usage);
        }
        let count = tokens(&json.scalar_or_empty()?);
        match name.folded().bytes() {
            b"cacheread" | b"cachedtokens" => usage.cache_read_tokens = count,
            b"cachecreation" | b"cachewrite" | b"cachewritetokens" => usage.cache_write_tokens = count,
            _ => {}
        }
        Ok(())
    })
}
