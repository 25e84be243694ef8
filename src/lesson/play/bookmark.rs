//! What has been guessed and tried in a lesson, as parts of a bookmark. Each text starts with its page: `2:60`.

use std::sync::Arc;

use super::{Play, Poll, TryState};
use crate::base::bookmark::Bookmark;
use crate::lesson::pasted_chat::Decision;

impl Poll {
    /// A chat holds people's names, so it is private.
    fn add_to(&self, bookmark: &mut Bookmark, page: usize) {
        if !self.guesses.is_empty() {
            let guesses: Vec<_> = self.guesses.iter().map(f64::to_string).collect();
            bookmark.share("guesses", format!("{page}:{}", guesses.join(",")));
        }
        if !self.typed.is_empty() {
            bookmark.share("typed", format!("{page}:{}", self.typed));
        }
        if let Some(choice) = self.choice {
            bookmark.share("choice", format!("{page}:{choice}"));
        }
        for paste in &self.chat.pastes {
            bookmark.keep_private("chat", format!("{page}:{}", paste.text));
            if paste.old_messages > 0 {
                bookmark.keep_private("old", format!("{page}:{}", paste.old_messages));
            }
        }
        for (index, line) in self.chat.lines.iter().enumerate() {
            match line.decision {
                Some(Decision::Take(reading)) => bookmark.keep_private("take", format!("{page}:{index} {reading}")),
                Some(Decision::Drop) => bookmark.keep_private("drop", format!("{page}:{index}")),
                None => {}
            }
        }
    }
}

impl TryState {
    /// So does a leaderboard.
    fn add_to(&self, bookmark: &mut Bookmark, page: usize) {
        if self.hints > 0 {
            bookmark.share("hints", format!("{page}:{}", self.hints));
        }
        for (word, is_so) in [("done", self.is_done), ("shown", self.was_shown), ("par", self.shows_par_changes)] {
            if is_so {
                bookmark.share("try", format!("{page}:{word}"));
            }
        }
        for entry in &self.leaderboard.entries {
            bookmark.keep_private("entry", format!("{page}:{} {}", entry.code, entry.name));
        }
    }
}

impl Play {
    pub const PART_NAMES: [&str; 10] =
        ["guesses", "typed", "choice", "chat", "old", "take", "drop", "hints", "try", "entry"];

    pub fn bookmark(&self) -> Bookmark {
        let mut bookmark = Bookmark::default();
        for (place, attempt) in self.attempts.iter().enumerate() {
            let poll = if place == self.question_index() { Some(&self.poll) } else { self.other_polls.get(&place) };
            if let Some(poll) = poll {
                poll.add_to(&mut bookmark, place + 1);
            }
            attempt.add_to(&mut bookmark, place + 1);
        }
        bookmark
    }

    /// Takes one part, without its page's number, for the open page. `None` if it does not fit that page.
    pub fn restore(&mut self, name: &str, text: &str) -> Option<()> {
        let choices = self.page().choices.len();
        let ballot = self.ballot();
        match (name, text) {
            ("guesses", _) => {
                let is_possible =
                    |guess: &f64| guess.is_finite() && *guess >= 0.0 && (choices == 0 || *guess < choices as f64);
                let guesses = text.split(',').map(|guess| guess.parse().ok().filter(is_possible));
                self.poll.guesses = guesses.collect::<Option<_>>().filter(|_| self.is_predicting())?;
            }
            ("typed", _) => self.poll.typed = crate::base::text::clean(text),
            ("choice", _) => self.poll.choice = Some(text.parse().ok().filter(|choice| *choice < choices)?),
            ("chat", _) => self.poll.chat.paste_after(text.into(), 0, &ballot),
            ("old", _) => {
                let paste = self.poll.chat.undo_paste()?;
                self.poll.chat.paste_after(paste, text.parse().ok()?, &ballot);
            }
            ("take", _) => {
                let (line, reading) = text.split_once(' ')?;
                self.poll.chat.decide(line.parse().ok()?, Decision::Take(reading.parse().ok()?))?;
            }
            ("drop", _) => self.poll.chat.decide(text.parse().ok()?, Decision::Drop)?,
            ("hints", _) => self.attempt_mut().hints = text.parse::<usize>().ok()?.min(self.page().hints.len()),
            ("try", "done") => self.attempt_mut().is_done = true,
            ("try", "shown") => self.attempt_mut().was_shown = true,
            ("try", "par") => self.attempt_mut().shows_par_changes = self.challenge().is_some(),
            ("entry", _) => {
                let (code, sender) = text.split_once(' ')?;
                let lesson = Arc::clone(&self.lesson);
                let challenge = lesson.challenge(self.place)?;
                self.attempt_mut().leaderboard.enter(sender.into(), code.into(), &challenge);
            }
            _ => return None,
        }
        Some(())
    }
}
