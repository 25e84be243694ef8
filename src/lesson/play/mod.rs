//! The state of a lesson that is being played, apart from any screen or keys.

mod bookmark;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::file::LessonPane;
use super::guesses::{Ballot, MIN_GUESSES_FOR_HISTOGRAM};
use super::leaderboard::Leaderboard;
use super::pasted_chat::{Messages, PastedChat};
use super::{Challenge, Lesson, Page, Phase};
use crate::analysis::lever::Lever;
use crate::analysis::search;
use crate::analysis::wording::words;
use crate::base::{Error, Result};
use crate::engine::Figure;
use crate::scenario::{Key, Scenario, ValueKind, changes};

#[derive(Clone, Debug)]
pub struct Play {
    pub lesson: Arc<Lesson>,
    /// The index of the open page.
    pub place: usize,
    /// The guesses at the latest question.
    pub poll: Poll,
    /// The guesses at the lesson's other questions, by page index.
    other_polls: BTreeMap<usize, Poll>,
    /// One for each page, so that turning back finds it as it was left.
    attempts: Vec<TryState>,
}

/// What has been guessed at one question.
#[derive(Clone, Debug, Default)]
pub struct Poll {
    /// Numbers, or for a question with choices their indices. Empty until the learner has guessed.
    pub guesses: Vec<f64>,
    /// The guess as it is being typed.
    pub typed: String,
    pub chat: PastedChat,
    /// The choice that the cursor is on, once the learner has moved it.
    pub choice: Option<usize>,
}

impl Poll {
    fn pastes(&self) -> impl Iterator<Item = Messages> {
        self.chat.pastes.iter().map(|paste| paste.messages.clone())
    }
}

/// The learner's progress in one page's try.
#[derive(Clone, Debug, Default)]
pub struct TryState {
    /// How many hints have been shown.
    pub hints: usize,
    pub is_done: bool,
    /// Whether the learner has seen a solution that is not their own.
    pub was_shown: bool,
    /// Whether the settings that reach par are on show.
    pub shows_par_changes: bool,
    pub leaderboard: Leaderboard,
}

impl Play {
    pub fn new(lesson: Arc<Lesson>) -> Self {
        Self {
            attempts: vec![TryState::default(); lesson.pages.len()],
            lesson,
            place: 0,
            poll: Poll::default(),
            other_polls: BTreeMap::new(),
        }
    }

    pub fn attempt(&self) -> &TryState {
        &self.attempts[self.place]
    }

    pub fn attempt_mut(&mut self) -> &mut TryState {
        &mut self.attempts[self.place]
    }

    /// The challenge on the open page, if there is one.
    pub fn challenge(&self) -> Option<Challenge<'_>> {
        self.lesson.challenge(self.place)
    }

    pub fn is_on_last_page(&self) -> bool {
        self.place + 1 == self.lesson.pages.len()
    }

    fn question_index(&self) -> usize {
        self.lesson.pages[..=self.place].iter().rposition(|page| page.phase == Phase::Predict).unwrap_or(0)
    }

    /// The latest question, or the first page if none has been asked.
    pub fn question(&self) -> &Page {
        &self.lesson.pages[self.question_index()]
    }

    /// The one figure that the open page shows and previews.
    pub fn figure(&self) -> Figure {
        self.page().measurement.as_ref().map_or(self.lesson.figure, |measurement| measurement.figure)
    }

    /// Whether the open page is the one that answers a question.
    pub fn is_revealing(&self) -> bool {
        self.place == self.question_index() + 1 && self.question().phase == Phase::Predict
    }

    /// Whether the open page answers a question that several people have guessed a number for.
    pub fn has_histogram(&self) -> bool {
        self.is_revealing()
            && self.question().choices.is_empty()
            && self.poll.guesses.len() >= MIN_GUESSES_FOR_HISTOGRAM
    }

    /// Whether the open page holds only the sentence to remember.
    pub fn is_on_keep_page(&self) -> bool {
        self.page().phase == Phase::Keep && self.lesson.heading.keep.is_some()
    }

    /// A real case shows only its figure, since the rest of its board was not measured.
    pub fn shows_board(&self) -> bool {
        !self.is_on_keep_page() && self.page().measurement.is_none()
    }

    /// A table takes the place of the board. So do the experiments, unless there is something to try.
    pub fn shows_levers(&self) -> bool {
        let page = self.page();
        self.shows_board()
            && page.table.is_none()
            && (page.focus != LessonPane::Experiments || page.phase == Phase::Try)
    }

    pub fn page(&self) -> &Page {
        &self.lesson.pages[self.place]
    }

    pub fn is_predicting(&self) -> bool {
        self.page().phase == Phase::Predict
    }

    /// Whether the board on show is itself the answer, so that every figure must be hidden.
    pub fn hides_figures(&self) -> bool {
        let page = self.page();
        let (Some(answer), Some(shown)) = (page.answer, page.scene) else { return false };
        let figure_in = |scene: usize| self.figure().of(&self.lesson.scenes[scene].figures);
        figure_in(answer) == figure_in(shown)
    }

    /// What the latest question takes as an answer.
    pub fn ballot(&self) -> Ballot {
        let choices = self.question().choices.iter().map(|(text, _)| text.clone());
        Ballot::new(self.figure(), choices.collect())
    }

    /// What was pasted at the questions before the latest one.
    pub fn earlier_pastes(&self) -> Vec<Messages> {
        self.other_polls.range(..self.question_index()).flat_map(|(_, poll)| poll.pastes()).collect()
    }

    /// What was pasted at any question.
    pub fn pastes(&self) -> Vec<Messages> {
        self.other_polls.values().chain([&self.poll]).flat_map(Poll::pastes).collect()
    }

    /// Whether anything has been typed, pasted or chosen.
    pub fn has_answer(&self) -> bool {
        !self.poll.typed.trim().is_empty() || !self.poll.chat.guesses().is_empty() || self.poll.choice.is_some()
    }

    /// Submits the pasted and typed guesses, or else the selected choice.
    pub fn guess(&mut self) -> Result<()> {
        let mut guesses = self.poll.chat.guesses();
        let is_typed = !self.poll.typed.trim().is_empty();
        if is_typed || (guesses.is_empty() && self.page().choices.is_empty()) {
            guesses.extend(self.ballot().read_typed(&self.poll.typed)?);
        } else if guesses.is_empty() {
            // The cursor starts on the first choice, unless a chat is on show.
            let choice = self.poll.choice.or(self.poll.chat.is_empty().then_some(0));
            let refusal = || Error::new("nothing in that is one of the choices").help("take a line, or pick a choice");
            guesses.push(choice.ok_or_else(refusal)? as f64);
        }
        self.poll.guesses = guesses;
        Ok(())
    }

    /// On the page that reveals the answer, each setting in which it differs from the question's board.
    pub fn revealed_changes(&self) -> Vec<String> {
        let question = self.question();
        let Some(answer) = question.answer.filter(|_| self.is_revealing()) else { return Vec::new() };
        let asked = &self.lesson.scenes[question.opens_on].scenario;
        let answered = &self.lesson.scenes[answer].scenario;
        let mut described = Vec::new();
        let mut step_changes = Vec::new();
        for change in changes(asked, answered) {
            match Key::parse(&change.key, answered) {
                Ok(key) if key.field.kind == ValueKind::Text => {}
                Ok(key) if key.entry().is_none() => {
                    let [old, new] = [asked, answered].map(|scenario| words::value(&key.effective(scenario)));
                    described.push(format!("{} {old} → {new}", words::key(key, answered)));
                }
                Err(_) if change.key.starts_with("task") => described.push("the task's steps".into()),
                _ => step_changes.push(change),
            }
        }
        if !step_changes.is_empty() {
            described.push(search::report::changes(&step_changes, answered));
        }
        described
    }

    /// The index of the lever that a try starts on: of those that its solution moves, the first that its text names.
    pub fn first_lever(&self, board: &Scenario) -> usize {
        let page = self.page();
        let Some(solution) = page.solution else { return 0 };
        let solved = &self.lesson.scenes[solution].scenario;
        let moved = page.levers.iter().enumerate().filter(|(_, lever)| lever.differs(board, solved));
        let named_at = |lever: &Lever| first_mention(lever.key()?, &page.text);
        moved.min_by_key(|(_, lever)| named_at(lever).unwrap_or(usize::MAX)).map_or(0, |(index, _)| index)
    }

    /// Turns to a page, and gives the board that it starts from: its own scene, or where the pages before it lead.
    pub fn turn_to(&mut self, place: usize) -> Scenario {
        self.other_polls.insert(self.question_index(), std::mem::take(&mut self.poll));
        self.place = place;
        self.poll = self.other_polls.remove(&self.question_index()).unwrap_or_default();
        self.lesson.scenes[self.page().opens_on].scenario.clone()
    }
}

/// Where a text first names a key, by its label or its symbol.
fn first_mention(key: Key, text: &str) -> Option<usize> {
    let by_label = text.to_ascii_lowercase().find(&key.field.label.to_ascii_lowercase());
    let symbol = key.field.symbol;
    let stands_alone = |&at: &usize| {
        !text[..at].ends_with(char::is_alphabetic) && !text[at + symbol.len()..].starts_with(char::is_alphabetic)
    };
    let by_symbol = text.match_indices(symbol).map(|(at, _)| at).filter(|_| !symbol.is_empty()).find(stands_alone);
    by_label.into_iter().chain(by_symbol).min()
}
