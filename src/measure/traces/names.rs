//! Which names an agent's owner would recognise, and how they read without what libraries add to them.

use std::borrow::Cow;

use crate::base::text::clean;

/// A name with more characters or words is more likely a message, and is not kept.
const LONGEST: usize = 80;
const MOST_WORDS: usize = 7;
const UUID_LENGTH: usize = 36;
const SEPARATORS: [char; 12] = ['-', '_', ' ', ':', '/', '#', '.', '=', '(', ')', '[', ']'];

/// What conventions put before and after the name of an agent, a workflow or a tool.
const PREFIXES: [&str; 5] = ["invoke_agent ", "invoke_workflow ", "execute_tool ", "agent_run ", "running tool: "];
const SUFFIXES: [&str; 7] = [".agent", ".tool", ".workflow", ".task", ".run", "._execute_core", ".kickoff"];

/// A name that is made of only these words says nothing of its step.
const LIBRARY_WORDS: &str = "a2a acall achat agent ai ainvoke anthropic api async azure bedrock call chain chat claude \
    client completion completions content converse create cycle default do event execute fake gemini generate \
    generation google gpt graph groq handle handler http invocation invoke iteration lang langchain langgraph lite \
    litellm llm loop main message messages mistral model ollama open openai predict process request response responses \
    root run running sequence span start step stream task text tool tools trace turn unknown unnamed vertex with \
    workflow";
const LIBRARY_STARTS: [&str; 7] = ["raw_gen_ai", "Runnable", "Chat", "AzureChat", "Channel", "Branch<", "Fake"];
const LIBRARY_ENDS: [&str; 4] = ["Parser", "PromptTemplate", "ChatModel", "LLM"];
const HTTP_WORDS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "HTTP"];

/// A name without a convention's affixes and without ids. Nothing if no name is left.
pub fn tidy(name: &str) -> Option<Cow<'_, str>> {
    let name = name.trim();
    let name = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let name = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let name = name.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(name);
    // Logfire names a span by the template of its message.
    let is_placeholder = |word: &str| word.starts_with('{') && word.ends_with('}');
    if name.split(' ').any(is_placeholder) {
        let words: Vec<&str> = name.split(' ').filter(|word| !is_placeholder(word)).collect();
        return tidy(words.join(" ").trim_end_matches(':')).map(|name| name.into_owned().into());
    }
    let has_digits = name.bytes().any(|byte| byte.is_ascii_digit());
    let name = if has_digits { Cow::Owned(without(&without_uuids(name), is_id)) } else { Cow::Borrowed(name) };
    let is_message = name.chars().count() > LONGEST || name.split(' ').count() > MOST_WORDS;
    (!name.is_empty() && !is_message).then(|| printable(name))
}

pub fn printable(name: Cow<'_, str>) -> Cow<'_, str> {
    if name.bytes().all(|byte| matches!(byte, b' '..=b'~')) { name } else { clean(&name).into() }
}

/// The name of a whole run without its number. A step keeps a small number: `worker_1` is not `worker_2`.
pub fn without_run_number(name: &str) -> String {
    let is_number = |word: &str| {
        let digits = word.strip_prefix(['q', 'Q', 't', 'T']).unwrap_or(word);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    without(name, is_number)
}

fn without(name: &str, is_unwanted: impl Fn(&str) -> bool) -> String {
    let is_wanted = |piece: &&str| !is_unwanted(piece.trim_end_matches(SEPARATORS));
    let kept: String = name.split_inclusive(SEPARATORS).filter(is_wanted).collect();
    if kept.len() == name.len() { kept } else { kept.trim_end_matches(SEPARATORS).into() }
}

/// Puts a plain id in the place of each UUID, whose short groups would pass for words.
fn without_uuids(name: &str) -> Cow<'_, str> {
    let fits = |(at, byte): (usize, &u8)| {
        if matches!(at, 8 | 13 | 18 | 23) { *byte == b'-' } else { byte.is_ascii_hexdigit() }
    };
    let mut name = Cow::Borrowed(name);
    while let Some(at) = name.as_bytes().windows(UUID_LENGTH).position(|window| window.iter().enumerate().all(fits)) {
        name.to_mut().replace_range(at..at + UUID_LENGTH, "0000");
    }
    name
}

/// `20250131`, `q004`, `3ee1dd4f` or `01JG8Z4K7Q2M9X`; but not `2`, `v2`, `s3`, `sha256` or `base64`.
fn is_id(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    (digits >= 3 && word.len() <= digits + 1)
        || (is_hex && word.len() >= 6 && digits > 0)
        || (word.len() >= 12 && digits >= 3)
}

/// Whether a name is the owner's own, unlike `RunnableSequence`, `Step 2`, `openai.chat` or `POST /v1/messages`.
pub fn is_telling(name: &str) -> bool {
    let is_library = LIBRARY_STARTS.iter().any(|start| starts_as_class(name, start))
        || LIBRARY_ENDS.iter().any(|end| name.ends_with(end))
        || name.split(' ').next().is_some_and(|word| HTTP_WORDS.contains(&word));
    let is_plain = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_digit())
            || LIBRARY_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    };
    !is_library && !words(name).into_iter().all(is_plain)
}

/// The same for a model's span, which libraries name after a class, a method or the model.
pub fn is_telling_of_call(name: &str, model: Option<&str>) -> bool {
    let names_model = model.and_then(tidy).is_some_and(|model| name.contains(&*model) || model.starts_with(name));
    let names_operation = name
        .split_once(' ')
        .is_some_and(|(first, _)| matches!(first, "chat" | "generate_content" | "text_completion" | "call_llm"));
    is_telling(name) && !names_model && !names_operation && !name.contains('.')
}

/// `ChatOpenAI` starts as `Chat`, and `Chatbot` does not.
fn starts_as_class(name: &str, start: &str) -> bool {
    name.strip_prefix(start).is_some_and(|rest| !rest.starts_with(|next: char| next.is_lowercase() || next == ' '))
}

/// The words of a name in any style: `call_llm`, `LangGraph`, `Step 2`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for piece in name.split(|character: char| !character.is_alphanumeric()) {
        let mut start = 0;
        for (at, pair) in piece.as_bytes().windows(2).enumerate() {
            if pair[0].is_ascii_lowercase() && (pair[1].is_ascii_uppercase() || pair[1].is_ascii_digit()) {
                words.push(&piece[start..=at]);
                start = at + 1;
            }
        }
        words.push(&piece[start..]);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn affixes_and_ids_are_taken_out() {
        for (written, wanted) in [
            ("invoke_agent billing", Some("billing")),
            ("coordinator.agent", Some("coordinator")),
            ("agent_run [triage]", Some("triage")),
            ("research-agent-q004", Some("research-agent")),
            ("Crew_0b5e0c1a-aaaa-4bbb-8ccc-0123456789ab.kickoff", Some("Crew")),
            ("GET /users/12345/chat", Some("GET /users/chat")),
            ("classify {ticket!r}", Some("classify")),
            ("worker_2", Some("worker_2")),
            ("sha256", Some("sha256")),
            ("3ee1dd4f", None),
            ("What is the balance of the account of Mrs Smith?", None),
        ] {
            assert_eq!(tidy(written).as_deref(), wanted);
        }
    }

    #[test]
    fn the_names_of_libraries_are_told_from_the_owners() {
        for name in
            ["RunnableAssign<x>", "Step 2", "LangGraph", "StrOutputParser", "POST /chat", "call_llm", "ChatGroq"]
        {
            assert!(!is_telling(name), "{name}");
        }
        for name in ["planner", "generate_answer", "Chatbot", "billing_tools", "Research Agent", "路由"] {
            assert!(is_telling(name), "{name}");
        }
    }
}
