//! What `--where` and `--task` ask of a trace. Each value is tested as it goes by, and only the verdict is kept.

use std::hash::{DefaultHasher, Hasher};

use super::TraceOptions;
use crate::measure::input::condition::RowCondition;

/// A key may be named with or without these, which only say where it lies.
const PLACES: [&str; 9] = [
    "attributes.",
    "resource.",
    "extra.",
    "langfuse.trace.",
    "langfuse.observation.",
    "langsmith.",
    "traceloop.association.properties.",
    "metadata.",
    "resourceAttributes.",
];
/// A task that is named by more than this, with spaces in it, is a question and not an id.
const LONGEST_TASK_NAME: usize = 40;
const CONTENT_WORDS: [&str; 10] =
    ["input", "inputs", "output", "outputs", "prompt", "completion", "messages", "content", "question", "query"];

/// One bit for each condition.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConditionMatches {
    met: u32,
    missed: u32,
}

impl ConditionMatches {
    pub fn add(&mut self, other: Self) {
        self.met |= other.met;
        self.missed |= other.missed;
    }

    pub fn has_key_of(self, place: usize) -> bool {
        (self.met | self.missed) >> place & 1 == 1
    }

    pub fn test(&mut self, place: usize, condition: &RowCondition, value: &str) {
        // The error of a value that is no number would quote it.
        let bits = if condition.holds(value).unwrap_or(false) { &mut self.met } else { &mut self.missed };
        *bits |= 1 << place;
    }

    /// `model=x` asks that some value meets it, and `model!=x` that all do.
    pub fn holds(self, place: usize, condition: &RowCondition) -> bool {
        if is_negative(condition) { self.missed >> place & 1 == 0 } else { self.met >> place & 1 == 1 }
    }
}

/// Whether a condition is met where its key is absent.
pub fn is_negative(condition: &RowCondition) -> bool {
    condition.holds("").unwrap_or(false)
}

/// What one row had to say to the options.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub verdicts: ConditionMatches,
    pub task: Option<String>,
}

pub struct Selection<'a> {
    task: Option<&'a str>,
    score: Option<&'a str>,
    conditions: Vec<(&'a str, &'a RowCondition)>,
}

fn bare(key: &str) -> &str {
    // This is asked of every attribute, and most are told from a place by their first letter.
    if !PLACES.iter().any(|place| key.as_bytes().first() == place.as_bytes().first()) {
        return key;
    }
    PLACES.iter().fold(key, |key, place| key.strip_prefix(place).unwrap_or(key))
}

/// Whether a key ends in a word that says if an answer was right. `success` does not: libraries use it for "no error".
fn is_verdict(key: &str) -> bool {
    let last_word = key.as_bytes().rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    matches!(
        last_word,
        b"correct" | b"is_correct" | b"isCorrect" | b"correctness" | b"passed" | b"task_success" | b"exact_match"
    )
}

/// Whether a key is one that holds a prompt or an answer.
fn is_content(key: &str) -> bool {
    key.split('.').any(|word| CONTENT_WORDS.contains(&word))
}

impl<'a> Selection<'a> {
    pub fn new(options: &'a TraceOptions) -> Self {
        let conditions = options.conditions.iter().map(|condition| (bare(&condition.column), condition)).collect();
        Self { task: options.task.as_deref().map(bare), score: options.score.as_deref(), conditions }
    }

    pub fn is_empty(&self) -> bool {
        self.task.is_none() && self.conditions.is_empty()
    }

    pub fn has_task(&self) -> bool {
        self.task.is_some()
    }

    /// The name of the score that an attribute is, if `--score` names it or its name says so.
    pub fn score_name<'k>(&'k self, key: &'k str) -> Option<&'k str> {
        let asked = self.score.filter(|score| key.ends_with(bare(score)) && bare(key) == bare(score));
        asked.or_else(|| is_verdict(key).then(|| bare(key)))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.task.into_iter().chain(self.conditions.iter().map(|(key, _)| *key))
    }

    /// Whether the key is asked about, or something inside its value is.
    pub fn wants(&self, key: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        let key = bare(key);
        self.keys().any(|wanted| wanted.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    }

    pub fn offer(&self, key: &str, value: &str, answers: &mut Answers) {
        if self.is_empty() || value.is_empty() {
            return;
        }
        let key = bare(key);
        if self.task == Some(key) {
            answers.task = Some(task_name(key, value));
        }
        for (place, (_, condition)) in self.conditions.iter().enumerate().filter(|(_, (wanted, _))| *wanted == key) {
            answers.verdicts.test(place, condition, value);
        }
    }
}

/// A task may be told by its prompt, of which only a digest is kept.
fn task_name(key: &str, value: &str) -> String {
    let is_short = value.len() <= LONGEST_TASK_NAME;
    let is_one_word = value.bytes().all(|byte| byte.is_ascii_graphic());
    let is_id = if is_content(key) { is_short && is_one_word } else { is_short || is_one_word };
    if is_id {
        return value.into();
    }
    let mut hasher = DefaultHasher::new();
    hasher.write(value.as_bytes());
    format!("{:016x}", hasher.finish())
}
