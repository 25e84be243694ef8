//! Lessons and challenges: their files, the state of one that is being played, and a learner's progress.

mod agenda;
pub mod catalog;
mod changes;
mod chat;
mod check;
mod code;
pub mod code_finder;
mod condition;
mod file;
mod formula;
pub mod game;
pub mod guesses;
pub mod handout;
pub mod leaderboard;
mod page;
mod par;
pub mod pasted_chat;
mod play;
mod progress;
mod real_case;
mod recap;
mod redaction;
mod scene;
mod table;
mod template;
#[cfg(test)]
pub mod tests;
mod tolerant;

pub use agenda::{Agenda, LessonLoader, LessonOrAgenda};
pub use condition::Condition;
pub use file::{LessonKind, LessonPane};
pub use page::{Page, Phase};
pub use par::Challenge;
pub use play::Play;
pub use progress::{BestScore, Progress, SavedGame, Unreadable};
pub use real_case::RealCase;
pub use recap::Recap;
pub use table::Table;

use crate::base::work::Work;
use crate::base::{Result, SourceText};
use crate::engine::Figure;
use file::{LessonFile, SpannedText, parse_optional};
use scene::{OpenFile, START, Scenes};

/// What a list of lessons shows. It can be read without solving anything.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    pub kind: LessonKind,
    pub title: String,
    /// How long it takes. Of the built-in lessons, only those of the 90-minute workshop state this.
    pub minutes: Option<u32>,
    /// The sentence to remember. A tour that closes with several sentences has none.
    pub keep: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Lesson {
    pub heading: Heading,
    /// The one figure that the lesson shows and previews.
    pub figure: Figure,
    pub scenes: Scenes,
    pub pages: Vec<Page>,
    /// Where its facts come from, for the handout.
    pub sources: Vec<String>,
    claims: Vec<Claim>,
    source: SourceText,
}

/// Something that the lesson's text takes to be true, and that `learn --check` verifies.
#[derive(Clone, Debug)]
struct Claim {
    condition: Condition,
    raw: SpannedText,
}

impl Heading {
    pub fn parse(name: &str, source: &SourceText) -> Result<Self> {
        Ok(Self::of(name, LessonFile::read(source)?.get_ref()))
    }

    fn of(name: &str, file: &LessonFile) -> Self {
        let keep = file.keep.as_ref().map(|keep| keep.text.clone());
        let keep = keep.filter(|text| file.kind != LessonKind::Tour || !text.contains(". "));
        Self { name: name.into(), kind: file.kind, title: file.title.text.clone(), minutes: file.minutes, keep }
    }
}

impl Lesson {
    /// Reads a lesson and solves its scenes. `open_file` gives the files that it names as layers.
    pub async fn parse(name: &str, source: SourceText, open_file: OpenFile<'_>, work: &Work) -> Result<Self> {
        let file = LessonFile::read(&source)?;
        let top_of_file = file.span();
        // An error that belongs to no one line, such as a missing page, is shown at the top of the file.
        let blame_top = |error| source.blame(error, Some(top_of_file.clone()));
        let file = file.into_inner();

        let figure = parse_optional(&file.figure, &source, Figure::parse)?.unwrap_or(Figure::Success);
        let scenes = scene::build_all(&file.scenes, &source, open_file, work).await.map_err(blame_top)?;
        let pages = page::read_all(&file, &source, figure, &scenes).map_err(blame_top)?;
        let answer = pages.iter().find_map(|page| page.answer).unwrap_or(START);
        let mut claims = Vec::new();
        for raw in &file.claims {
            let condition = raw.parse(&source, |text| Condition::parse(text, &scenes, answer, START))?;
            claims.push(Claim { condition, raw: raw.clone() });
        }
        let credits = file.cases.iter().map(|case| &case.get_ref().credit);
        let sources = file.sources.iter().chain(credits).map(|source| source.text.clone()).collect();
        let mut heading = Heading::of(name, &file);
        // The page has the sentence with its figures filled in.
        heading.keep = heading.keep.and(pages.last().map(|page| page.text.clone()));
        Ok(Self { sources, heading, figure, scenes, pages, claims, source })
    }

    /// Whether both were read from the same text, under the same name.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.heading.name == other.heading.name && self.source.text == other.source.text
    }

    /// The first page that asks a question, if any does.
    pub fn first_question(&self) -> Option<&Page> {
        self.pages.iter().find(|page| page.phase == Phase::Predict)
    }

    /// Whether a question has been asked before this page, which is one of the lesson's own.
    pub fn follows_question(&self, page: &Page) -> bool {
        self.pages.iter().take_while(|earlier| !std::ptr::eq(*earlier, page)).any(|earlier| earlier.answer.is_some())
    }

    /// The figure that a page asks for and its true value, which is the measured one if there is one.
    pub fn truth(&self, question: &Page) -> Option<(Figure, f64)> {
        let answer = &self.scenes[question.answer?];
        Some(match &question.measurement {
            Some(measurement) => (measurement.figure, measurement.value),
            None => (self.figure, self.figure.of(&answer.figures)),
        })
    }
}
