//! Takes a span's attributes and metadata into its row.

use super::row::{Row, set};
use super::scores::{PartialScore, value_of};
use super::selection::Selection;
use super::span::{Id, SpanKind};
use super::vocabulary::{JsonMeaning, Meaning, meaning, names_amount};
use super::{langfuse, usage};
use crate::base::Result;
use crate::measure::input::bounded::BoundedText;
use crate::measure::input::json::JsonReader;

/// So much of a string is looked at, if it may hold JSON.
pub const LONGEST_EMBEDDED: usize = 64 << 10;
/// Keys are joined with dots up to this length. What lies deeper is skipped.
pub const LONGEST_PATH: usize = 200;
const MOST_SCORES_ON_SPAN: usize = 100;
/// So many keys of amounts that no table knows are kept.
pub const MOST_UNKNOWN_AMOUNTS: usize = 200;

/// Whether the value of a key is worth reading. `may_be_number` is false if it is known to be text.
pub fn is_wanted(key: &str, may_be_number: bool, selection: &Selection) -> bool {
    meaning(key).is_some()
        || selection.wants(key)
        || selection.score_name(key).is_some()
        || (may_be_number && names_amount(key))
}

/// Takes one attribute. `value` is the start of a string, or a number or a boolean as text.
pub fn take(key: &str, value: &[u8], row: &mut Row, selection: &Selection) {
    // MLflow writes every value as JSON, and so does Langfuse in metadata.
    let is_quoted = value.starts_with(b"\"") && value.ends_with(b"\"");
    let unquoted = is_quoted.then(|| JsonReader::of_bytes(value.into()).string_start(LONGEST_EMBEDDED).ok()).flatten();
    let value = unquoted.as_deref().unwrap_or(value);
    match (meaning(key), BoundedText::unchanged(value)) {
        (_, Some("" | "null")) => {}
        // It may be cut short, or be no JSON at all. What came before the fault still counts.
        (Some(Meaning::Json(meaning)), _) => drop(take_json(key, meaning, value, row, selection)),
        (meaning, Some(text)) => take_scalar(key, meaning, text, row, selection),
        (meaning, None) => take_scalar(key, meaning, &BoundedText::text_of(value.into()), row, selection),
    }
}

fn take_json(key: &str, meaning: JsonMeaning, value: &[u8], row: &mut Row, selection: &Selection) -> Result<()> {
    let mut json = JsonReader::of_bytes(value.into());
    match meaning {
        _ if json.peek()? != Some(b'{') => Ok(()),
        JsonMeaning::Attributes => read_tree(&mut json, &mut String::from(key), row, selection),
        JsonMeaning::LangfuseUsage => langfuse::read_usage_details(&mut json, row),
        JsonMeaning::LangfuseDollars => langfuse::read_cost_details(&mut json, row),
        JsonMeaning::Usage => {
            // LiteLLM writes it as Python prints it.
            let text = String::from_utf8_lossy(value).replace('\'', "\"").replace("None", "null");
            usage::read(&mut JsonReader::of_bytes(text.into())).map(|usage| row.add_rough_usage(usage))
        }
    }
}

fn take_scalar(key: &str, meaning: Option<Meaning>, text: &str, row: &mut Row, selection: &Selection) {
    selection.offer(key, text, &mut row.answers);
    let score = selection.score_name(key);
    if let Some(name) = score {
        row.scores.push(PartialScore { name: name.into(), number: value_of(text), ..PartialScore::default() });
    }
    match meaning {
        Some(meaning) => take_text(key, meaning, text, row),
        None if score.is_none() => note_unknown_amount(key, text, row),
        None => {}
    }
}

/// Keeps the key of a number that may be tokens or dollars, so that the user can be told that it was not read.
pub fn note_unknown_amount(key: &str, text: &str, row: &mut Row) {
    let is_amount = names_amount(key) && text.parse::<f64>().is_ok_and(|number| number > 0.0);
    if is_amount && row.unknown_amounts.len() < MOST_UNKNOWN_AMOUNTS {
        row.unknown_amounts.push(key.into());
    }
}

fn take_text(key: &str, meaning: Meaning, text: &str, row: &mut Row) {
    row.vocabularies.gen_ai |= key.starts_with("gen_ai.");
    row.vocabularies.open_inference |= meaning == Meaning::OpenInferenceKind;
    row.vocabularies.mlflow |= key.starts_with("mlflow.");
    match meaning {
        Meaning::Operation => row.kind = row.kind.or(SpanKind::named(text)),
        Meaning::OpenInferenceKind => row.kind = SpanKind::named(text).or(row.kind),
        Meaning::HintedKind => row.hinted_kind = SpanKind::named(text).or(row.hinted_kind),
        Meaning::Tool => row.tool = text.into(),
        Meaning::Node => row.node = text.into(),
        Meaning::NodeId if row.node.is_empty() => row.node = text.into(),
        Meaning::Agent => row.agent = text.into(),
        Meaning::HintedAgent if row.agent.is_empty() => row.agent = text.into(),
        Meaning::Workflow => row.workflow = text.into(),
        Meaning::Service => set(&mut row.service, text),
        Meaning::Model => row.model = text.into(),
        Meaning::RequestedModel => row.requested_model = text.into(),
        Meaning::Response => row.response = Id::of(text),
        Meaning::Usage(amount) => row.stated.take(amount, text),
        Meaning::ErrorType => row.has_failed = true,
        Meaning::ErrorFlag => row.has_failed |= matches!(text, "true" | "ERROR"),
        Meaning::ScoreName | Meaning::ScoreNumber | Meaning::ScoreLabel => take_score_part(key, meaning, text, row),
        Meaning::Plain(meaning) => row.plain.take(meaning, text),
        Meaning::NodeId | Meaning::HintedAgent | Meaning::Json(_) => {}
    }
}

fn take_score_part(key: &str, meaning: Meaning, text: &str, row: &mut Row) {
    let prefix =
        if key.starts_with("gen_ai.") { "gen_ai" } else { key.rsplit_once('.').map_or(key, |(start, _)| start) };
    if row.scores.len() < MOST_SCORES_ON_SPAN && row.scores.iter().all(|score| score.prefix != prefix) {
        row.scores.push(PartialScore {
            prefix: prefix.into(),
            is_of_trace: key.starts_with("trace."),
            ..Default::default()
        });
    }
    let Some(score) = row.scores.iter_mut().find(|score| score.prefix == prefix) else { return };
    match meaning {
        Meaning::ScoreName => score.name = text.into(),
        Meaning::ScoreNumber => score.number = value_of(text),
        _ => score.verdict = value_of(text),
    }
}

/// A string, a number or a boolean, as `take` wants it.
pub fn read_scalar(json: &mut JsonReader) -> Result<Vec<u8>> {
    if json.peek()? == Some(b'"') {
        json.string_start(LONGEST_EMBEDDED)
    } else {
        json.scalar_or_empty().map(Into::into)
    }
}

/// Reads a list or an object, which a database's export may hold as text. What comes before a fault in that counts.
pub fn read_embedded(json: &mut JsonReader, read: impl FnOnce(&mut JsonReader) -> Result<()>) -> Result<()> {
    if json.peek()? != Some(b'"') {
        return read(json);
    }
    let _ = read(&mut JsonReader::of_bytes(json.string_start(16 * LONGEST_EMBEDDED)?));
    Ok(())
}

/// Reads a value of plain JSON, whose key is `path`. The keys of objects inside it are joined on with dots.
pub fn read_tree(json: &mut JsonReader, path: &mut String, row: &mut Row, selection: &Selection) -> Result<()> {
    let length = path.len();
    match json.peek()? {
        Some(b'{') if length < LONGEST_PATH => json.fields(|json, name| {
            if length > 0 {
                path.push('.');
            }
            path.push_str(name.text());
            let read = read_tree(json, path, row, selection);
            path.truncate(length);
            read
        }),
        Some(b'[') if path.ends_with("evaluations") || path.ends_with("annotations") => {
            let mut places = 0..;
            json.items(|json| read_tree(json, &mut format!("{path}.{}", places.next().unwrap_or(0)), row, selection))
        }
        Some(b'[') if selection.wants(path) => json.items(|json| read_tree(json, path, row, selection)),
        Some(b'{' | b'[') => json.skip(),
        _ if is_wanted(path, true, selection) => read_scalar(json).map(|value| take(path, &value, row, selection)),
        _ => json.skip(),
    }
}
