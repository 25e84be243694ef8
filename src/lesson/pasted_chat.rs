//! The chat that was pasted at a question: which of its messages count as guesses, and what the teacher has decided.

use std::collections::BTreeMap;
use std::ops::Range;

use super::chat::{self, ChatMessage};
use super::guesses::Ballot;

/// What may stand before and after a guess in a message that is plainly one, as in "I think about 35 or so".
const WORDS_BEFORE: &str =
    "about around roughly approx maybe probably perhaps actually ok no, i i'd think say my guess answer is option";
const ENDINGS: [&str; 5] = ["ish", " maybe", " i think", " i guess", " or so"];

/// The messages of one paste.
pub type Messages = Vec<ChatMessage>;

#[derive(Clone, Debug, Default)]
pub struct PastedChat {
    pub pastes: Vec<Paste>,
    pub lines: Vec<ChatLine>,
}

#[derive(Clone, Debug)]
pub struct Paste {
    pub text: String,
    pub messages: Messages,
    /// How many of its first messages were written before this question.
    pub old_messages: usize,
    first_line: usize,
}

#[derive(Clone, Debug)]
pub struct ChatLine {
    pub message: ChatMessage,
    pub kind: LineKind,
    /// Each way to read it. One reading may hold several guesses.
    pub readings: Vec<Vec<f64>>,
    pub decision: Option<Decision>,
}

/// In the order in which the lines are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineKind {
    Unclear,
    NoGuess,
    Plain,
    Old,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Count the reading with this index.
    Take(usize),
    Drop,
}

/// A line's guesses, or why it does not count.
pub type Counted<'a> = Result<&'a [f64], &'static str>;

impl ChatLine {
    fn new(message: ChatMessage, is_old: bool, ballot: &Ballot) -> Self {
        let plain = plain_guesses(&message, ballot);
        let mut readings = plain.clone().map_or_else(|| possible_guesses(&message.text, ballot), |plain| vec![plain]);
        let kind = match plain {
            _ if is_old => LineKind::Old,
            Some(_) if !message.may_be_quoted => LineKind::Plain,
            _ if readings.is_empty() => LineKind::NoGuess,
            _ => LineKind::Unclear,
        };
        if readings.is_empty() {
            readings.extend((0..ballot.labels.len()).map(|choice| vec![choice as f64]));
        }
        Self { message, kind, readings, decision: None }
    }

    /// Takes a line that does not count. One that does goes to its next reading, and after its last is dropped.
    pub fn next_decision(&self, counts: bool) -> Option<Decision> {
        match self.decision {
            _ if self.readings.is_empty() => None,
            _ if !counts => Some(Decision::Take(0)),
            Some(Decision::Take(reading)) if reading + 1 < self.readings.len() => Some(Decision::Take(reading + 1)),
            _ => Some(Decision::Drop),
        }
    }

    fn own_guesses(&self) -> Counted<'_> {
        match (self.decision, self.kind) {
            (Some(Decision::Take(reading)), _) => Ok(&self.readings[reading]),
            (Some(Decision::Drop), _) => Err("dropped"),
            (None, LineKind::Plain) => Ok(&self.readings[0]),
            (None, LineKind::Unclear) => Err("is it a guess?"),
            (None, LineKind::NoGuess) => Err("no guess in it"),
            (None, LineKind::Old) => Err("from an earlier question"),
        }
    }
}

impl PastedChat {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Adds a paste. What it repeats of the pastes at `other_questions`, and all before that, does not count.
    pub fn paste(&mut self, text: String, other_questions: &[Messages], ballot: &Ballot) {
        let messages = chat::messages(&text);
        let old_messages = other_questions.iter().map(|earlier| repeated(&messages, earlier).end).max().unwrap_or(0);
        self.paste_after(text, old_messages, ballot);
    }

    /// Adds a paste whose first messages are old. What it repeats of this question's pastes is not listed twice.
    pub fn paste_after(&mut self, text: String, old_messages: usize, ballot: &Ballot) {
        let messages = chat::messages(&text);
        let listed: Vec<_> = self.pastes.iter().map(|earlier| repeated(&messages, &earlier.messages)).collect();
        let first_line = self.lines.len();
        for (index, message) in messages.iter().enumerate() {
            let is_repeated = listed.iter().any(|range| range.contains(&index));
            if !is_repeated || self.lines[..first_line].iter().all(|line| line.message != *message) {
                self.lines.push(ChatLine::new(message.clone(), index < old_messages, ballot));
            }
        }
        self.pastes.push(Paste { text, messages, old_messages, first_line });
    }

    /// Takes the last paste back, and gives its text.
    pub fn undo_paste(&mut self) -> Option<String> {
        let paste = self.pastes.pop()?;
        self.lines.truncate(paste.first_line);
        Some(paste.text)
    }

    /// One for each line. A person has one guess: the one that the teacher took, or else their last.
    pub fn counted(&self) -> Vec<Counted<'_>> {
        let mut counted: Vec<_> = self.lines.iter().map(ChatLine::own_guesses).collect();
        let mut line_of_person = BTreeMap::new();
        for (index, line) in self.lines.iter().enumerate() {
            let Some(name) = line.message.name.as_ref().filter(|_| counted[index].is_ok()) else { continue };
            let Some(earlier) = line_of_person.insert(name, index) else { continue };
            if self.lines[earlier].decision.is_some() && line.decision.is_none() {
                line_of_person.insert(name, earlier);
                counted[index] = Err("their other guess is taken");
            } else {
                counted[earlier] = Err("guessed again later");
            }
        }
        counted
    }

    pub fn guesses(&self) -> Vec<f64> {
        self.counted().into_iter().flatten().flatten().copied().collect()
    }

    /// The lines' indices, with those first that a teacher may want to take. A decision does not move its line.
    pub fn listed(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.lines.len()).collect();
        order.sort_by_key(|index| self.lines[*index].kind);
        order
    }

    /// Where in the list a line is.
    pub fn row_of(&self, index: usize) -> Option<usize> {
        self.listed().iter().position(|listed| *listed == index)
    }

    /// `None` if there is no such line, or nothing in it to count.
    pub fn take_or_drop(&mut self, index: usize) -> Option<()> {
        let decision = self.lines.get(index)?.next_decision(self.counted()[index].is_ok())?;
        self.decide(index, decision)
    }

    /// `None` if there is no such line, or no such reading of it.
    pub fn decide(&mut self, index: usize, decision: Decision) -> Option<()> {
        let line = self.lines.get(index)?;
        if let Decision::Take(reading) = decision {
            line.readings.get(reading)?;
            let name = line.message.name.clone();
            for other in self.lines.iter_mut().filter(|other| name.is_some() && other.message.name == name) {
                other.decision.take_if(|decision| *decision != Decision::Drop);
            }
        }
        self.lines[index].decision = Some(decision);
        Some(())
    }
}

/// The part of a paste that an earlier paste held too.
fn repeated(messages: &[ChatMessage], earlier: &[ChatMessage]) -> Range<usize> {
    let positions = earlier.iter().filter(|old| !old.time.is_empty());
    let positions: Vec<_> = positions.filter_map(|old| messages.iter().position(|message| message == old)).collect();
    if let Some((first, last)) = positions.iter().min().zip(positions.iter().max()) {
        return *first..last + 1;
    }
    // Without times, one equal message may be the same vote at a new question. It takes a run of them.
    let runs = (1..=messages.len()).map(|end| end.saturating_sub(earlier.len())..end);
    let runs = runs.filter(|run| run.len() > 1 || (earlier.len() == 1 && run.start == 0 && messages.len() > 1));
    runs.rev().filter(|run| earlier.ends_with(&messages[run.clone()])).max_by_key(Range::len).unwrap_or(0..0)
}

/// The guess of a message that holds nothing else, but for a word such as "about". With no sender, it may be a list.
fn plain_guesses(message: &ChatMessage, ballot: &Ballot) -> Option<Vec<f64>> {
    let text = message.text.to_lowercase().replace('’', "'").replace("(edited)", "").replace("percent", "%");
    let is_mark = |c: char| !c.is_alphanumeric() && c != '%';
    let is_lead_in =
        |word: &&str| WORDS_BEFORE.split(' ').any(|own| own == *word || own == word.trim_end_matches(is_mark));
    let rest = text.trim_end_matches(is_mark).split(' ').skip_while(is_lead_in).collect::<Vec<_>>().join(" ");
    let rest = ENDINGS.iter().find_map(|ending| rest.strip_suffix(ending)).unwrap_or(&rest);
    if let Some(choice) = ballot.choice_named(&text).or_else(|| ballot.choice_named(rest)) {
        return Some(vec![choice as f64]);
    }
    let text = rest.trim_start_matches(['~', '≈']).trim_end_matches(is_mark);
    // Where votes are letters, "bad" is a word and not three of them.
    let is_word = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
    if text.starts_with('+') || text.contains('/') || text.split(' ').any(is_word) {
        return None;
    }
    ballot.read_typed(text).ok().filter(|guesses| guesses.len() == 1 || message.name.is_none())
}

/// Each guess that a word of the message could be.
fn possible_guesses(text: &str, ballot: &Ballot) -> Vec<Vec<f64>> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !".,/%".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', ',']));
    let mut readings = Vec::new();
    for word in words.flat_map(|word| [word].into_iter().chain(word.split(['/', ',']))) {
        let guesses = ballot.read_typed(word).unwrap_or_default();
        if guesses.len() == 1 && !readings.contains(&guesses) {
            readings.push(guesses);
        }
    }
    readings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Figure;

    fn ballot(choices: &[&str]) -> Ballot {
        Ballot::new(Figure::Success, choices.iter().map(|choice| choice.to_string()).collect())
    }

    fn pasted(log: &str, choices: &[&str]) -> PastedChat {
        let mut chat = PastedChat::default();
        chat.paste(log.into(), &[], &ballot(choices));
        chat
    }

    #[test]
    fn a_plain_guess_counts() {
        let plain = ["35", "35 %", "0.35", "maybe ~35%?", "I’d say about 35 percent!", "35ish 🤔", "no, 35 (edited)"];
        for text in plain.into_iter().chain(["my guess is 35", "Guess: 35", "35, I think", "35-ish"]) {
            assert_eq!(pasted(&format!("Ana: 20\nAna: {text}"), &[]).guesses(), [0.35], "{text}");
        }
        assert_eq!(pasted("Ana: 35,5%\n10 20x2", &[]).guesses(), [0.355, 0.1, 0.2, 0.2]);
    }

    #[test]
    fn anything_else_is_listed_and_replaces_no_guess() {
        let others = "👍2|👍 2|2 Like reactions|like 1|> 20|Replying to \"20\"|is it 10 steps?|not 3|no 3|50/50|+1|:100:|\
                      30 or 40|30-40|brb 2 min|slide 3|900|3x14|1 reply";
        for text in others.split('|') {
            let chat = pasted(&format!("Ana 10:02 AM\n35\n{text}"), &[]);
            assert_eq!((chat.guesses(), chat.lines.len()), (vec![0.35], 2), "{text}");
        }
    }

    #[test]
    fn a_vote_is_a_key_or_a_choices_words() {
        let rounds = ["One round", "Three rounds", "No talk at all"];
        let log = "Ana: one\nBo: no talk\nCy: I think 3\nDi: none\nEd: no idea\nFi: one moment\nGil: not 3\nHal: 13";
        assert_eq!(pasted(log, &rounds).guesses(), [0.0, 2.0, 1.0, 2.0]);
        let log = "Ana: team\nBo: I think the team!\nCy: one agent\nDi: not the team\nEd: the";
        assert_eq!(pasted(log, &["The one agent", "The team"]).guesses(), [1.0, 1.0, 0.0]);
        assert_eq!(pasted("Ana: b\nbad\nCy: a guess", &["10%", "20%", "30%", "40%"]).guesses(), [1.0]);
    }

    #[test]
    fn the_teacher_takes_or_drops_any_line() {
        let mut chat = pasted("Ana: 20\nAna: 30 or 40\nAna: 50\nBo: hello", &[]);
        let mut press = |line: usize| chat.take_or_drop(line).map(|()| chat.guesses());
        let guesses = [1, 1, 1, 2, 2, 0].map(|line| press(line).unwrap());
        assert_eq!(guesses, [[0.3], [0.4], [0.5], [0.2], [0.5], [0.2]]);
        assert_eq!(press(3), None);
    }

    #[test]
    fn only_what_is_new_counts_at_the_next_question() {
        let cases = [
            ("10:01 Ana: 10\n10:01 Bo: 20", "10:00 Cy: 5\n10:01 Ana: 10\n👍 2\n10:01 Bo: 20\n10:09 Ana: 10", 1),
            ("Ana: 10\nBo: 20", "Ana: 10\nBo: 20\nAna: 10", 1),
            ("Ana: 10\nBo: 20\nCy: 30", "Bo: 20\nCy: 30\nDi: 10", 1),
            ("Ana: 10", "Ana: 10\nBo: 10", 1),
            ("10\n20", "10\n20\n10\n20", 2),
            ("Ana: 10\nBo: 20", "Bo: 20\nAna: 10", 2),
        ];
        for (first, second, new) in cases {
            let mut chat = PastedChat::default();
            chat.paste(second.into(), &[chat::messages(first)], &ballot(&[]));
            assert_eq!(chat.guesses().len(), new, "{second}");
        }
    }

    #[test]
    fn a_chat_that_is_pasted_again_is_listed_once() {
        let mut chat = pasted("10\n20", &[]);
        chat.paste("10\n20\n30".into(), &[], &ballot(&[]));
        assert_eq!(chat.guesses(), [0.1, 0.2, 0.3]);
        chat.undo_paste();
        assert_eq!(chat.guesses(), [0.1, 0.2]);
    }
}
