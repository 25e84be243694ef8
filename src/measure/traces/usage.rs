//! Tokens and dollars, under the names that tools give them.

use super::vocabulary::{Amount, usage_member};
use crate::base::Result;
use crate::measure::input::json::JsonReader;
use crate::measure::runs::CallUsage;

/// A call's usage as its tool states it, where the cached tokens may be inside the input or outside.
#[derive(Clone, Copy, Debug, Default)]
pub struct StatedUsage {
    pub usage: CallUsage,
    total_tokens: Option<u32>,
    /// The dollars of the input and the output, for a call that has no total.
    part_dollars: [Option<f32>; 2],
}

impl StatedUsage {
    pub fn take(&mut self, amount: Amount, text: &str) {
        let usage = &mut self.usage;
        match amount {
            Amount::Input => usage.input_tokens = tokens(text).or(usage.input_tokens),
            Amount::Output => usage.output_tokens = tokens(text).or(usage.output_tokens),
            Amount::CacheRead => usage.cache_read_tokens = tokens(text).or(usage.cache_read_tokens),
            Amount::CacheWrite => usage.cache_write_tokens = tokens(text).or(usage.cache_write_tokens),
            Amount::TotalTokens => self.total_tokens = tokens(text),
            Amount::Dollars => usage.dollars = dollars(text),
            Amount::InputDollars => self.part_dollars[0] = dollars(text),
            Amount::OutputDollars => self.part_dollars[1] = dollars(text),
        }
    }

    /// How many tokens the total has beyond the input and the output.
    fn surplus(&self) -> Option<u32> {
        self.total_tokens?.checked_sub(self.usage.input_tokens?)?.checked_sub(self.usage.output_tokens?)
    }

    /// The usage with its cached tokens inside its input. The total shows if they were outside.
    pub fn settled(&self) -> CallUsage {
        let is_cache_apart = self.surplus() == Some(cached_tokens(&self.usage));
        settled(if is_cache_apart { with_cache_added(self.usage) } else { self.usage })
    }

    pub fn dollars_of_parts(&self) -> Option<f32> {
        self.part_dollars.into_iter().flatten().reduce(|sum, part| sum + part)
    }
}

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

pub fn with_cache_added(usage: CallUsage) -> CallUsage {
    CallUsage { input_tokens: usage.input_tokens.map(|input| input.saturating_add(cached_tokens(&usage))), ..usage }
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

/// Whether a member, by its folded name, says how much of the input was cached.
pub fn holds_cache_details(name: &[u8]) -> bool {
    matches!(name, b"inputtokendetails" | b"inputtokensdetails" | b"prompttokensdetails")
}

/// Reads an object of usage as a provider or LangChain writes it.
pub fn read(json: &mut JsonReader) -> Result<CallUsage> {
    let mut stated = StatedUsage::default();
    let (mut has_anthropic_cache, mut has_openai_input, mut is_in_tokens) = (false, false, true);
    json.fields(|json, name| {
        let name = name.folded();
        if holds_cache_details(name.bytes()) {
            return read_cache_details(json, &mut stated.usage);
        }
        let text = json.scalar_or_empty()?;
        match name.bytes() {
            b"cachereadinputtokens" | b"cachecreationinputtokens" => has_anthropic_cache = true,
            b"prompttokens" => has_openai_input = true,
            b"unit" => is_in_tokens = text.is_empty() || text.eq_ignore_ascii_case("tokens"),
            _ => {}
        }
        if let Some(amount) = usage_member(name.text()) {
            stated.take(amount, &text);
        }
        Ok(())
    })?;
    // Anthropic counts cached tokens apart. A gateway keeps those names, and counts them in `prompt_tokens` too.
    let is_cache_apart = has_anthropic_cache && !has_openai_input && stated.surplus() != Some(0);
    let usage = if is_cache_apart { settled(with_cache_added(stated.usage)) } else { stated.settled() };
    let dollars = usage.dollars.filter(|&dollars| dollars > 0.0);
    Ok(CallUsage { dollars, ..if is_in_tokens { usage } else { CallUsage::default() } })
}

/// Reads an object that says how much of the input was cached.
pub fn read_cache_details(json: &mut JsonReader, usage: &mut CallUsage) -> Result<()> {
    json.fields(|json, name| {
        // LangSmith's newer API wraps the counts.
        if name.bytes() == b"raw" {
            return read_cache_details(json, usage);
        }
        let count = tokens(&json.scalar_or_empty()?);
        match usage_member(name.folded().text()) {
            Some(Amount::CacheRead) => usage.cache_read_tokens = count.or(usage.cache_read_tokens),
            Some(Amount::CacheWrite) => usage.cache_write_tokens = count.or(usage.cache_write_tokens),
            _ => {}
        }
        Ok(())
    })
}
