//! The built-in lessons, in the order of the workshop.

use std::sync::Arc;

use super::{Agenda, Heading, Lesson};
use crate::base::text::normal;
use crate::base::work::Work;
use crate::base::{Error, Result, SourceText};

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../presets/lessons/", $name, ".toml")))),*] };
}

const FILES: &[(&str, &str)] = files!(
    "on-call"
    "opening" "tour" "compounding" "thought" "memory" "board" "collaboration" "silent-failure" "four-layers"
    "on-a-budget" "partition" "retries" "where-to-check" "voting" "thinking" "fan-out" "consistency" "routing"
    "turn-limits" "cascades" "picking" "reality" "two-gates" "one-agent" "price-of-talk"
);

/// The name of the built-in agenda, which is the 90-minute workshop.
pub const PATH: &str = "workshop";

pub fn names() -> Vec<&'static str> {
    FILES.iter().map(|(name, _)| *name).collect()
}

pub fn headings() -> Vec<Heading> {
    FILES.iter().filter_map(|(name, text)| Heading::parse(name, &SourceText::new(*name, *text)).ok()).collect()
}

/// The built-in lesson with this name, ignoring case and `-` for `_`.
pub fn find(name: &str) -> Option<&'static str> {
    names().into_iter().find(|built_in| normal(built_in) == normal(name))
}

/// The lessons of the 90-minute workshop, which are those that state their minutes.
pub async fn open_workshop(work: &Work) -> Result<Agenda> {
    let mut lessons = Vec::new();
    for heading in headings().iter().filter(|heading| heading.minutes.is_some()) {
        lessons.push(Arc::new(open(&heading.name, work).await?));
    }
    Ok(Agenda::of(lessons))
}

/// Reads a built-in lesson, and solves its scenes.
pub async fn open(name: &str, work: &Work) -> Result<Lesson> {
    let missing = |name: &str| Error::new(format!("`{name}` is not built in"));
    let (name, text) = FILES.iter().find(|(built_in, _)| *built_in == name).ok_or_else(|| missing(name))?;
    Lesson::parse(name, SourceText::new(*name, *text), &|file| Err(missing(file)), work).await
}
