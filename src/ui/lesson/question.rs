//! A lesson's question: guesses that are typed, chosen or pasted.

use super::LessonView;
use crate::base::text::clean;
use crate::ui::action::{Cursor, LessonAction};
use crate::ui::context::UpdateContext;
use crate::ui::cursor::stepped;

const LONGEST_GUESSES: usize = 2000;

impl LessonView {
    /// Whether this character is part of a guess, rather than a command.
    pub fn takes(&self, typed: char) -> bool {
        let is_of_number = typed.is_ascii_digit() || " .,;%$-/xX×*".contains(typed);
        self.play.is_predicting() && (is_of_number || self.play.ballot().choice_for(typed).is_some())
    }

    pub(super) fn update_question(&mut self, action: LessonAction, is_presenting: bool, context: &mut UpdateContext) {
        let choices = self.play.page().choices.len();
        match action {
            LessonAction::Type(text) => self.type_guesses(&text, is_presenting),
            LessonAction::Answer(text) => {
                self.play.poll.typed = clean(text.trim()).chars().take(LONGEST_GUESSES).collect();
                self.update_question(LessonAction::NextPage, is_presenting, context);
            }
            LessonAction::Paste(text) => self.paste_guesses(text, is_presenting),
            LessonAction::DeleteCharacter => {
                if self.play.poll.typed.pop().is_none() && !self.play.poll.heard.is_empty() {
                    self.play.undo_last_paste();
                    context.say("The last paste is taken back.");
                }
            }
            LessonAction::Cursor(Cursor::Down(by)) if !self.play.poll.heard.is_empty() => {
                self.chat_scroll = stepped(self.chat_scroll, by, self.play.poll.heard.len());
            }
            LessonAction::Cursor(Cursor::Down(_) | Cursor::To(_)) if choices == 0 => {}
            LessonAction::Cursor(Cursor::Down(by)) => {
                self.play.poll.choice = Some(stepped(self.play.poll.choice.unwrap_or(0), by, choices));
            }
            LessonAction::Cursor(Cursor::To(choice)) => self.play.poll.choice = Some(choice.min(choices - 1)),
            // A clicker cannot type, and a room that has not voted has not chosen the first choice.
            LessonAction::Advance if !self.play.has_answer() => self.reveal_without_guesses(context),
            LessonAction::Cursor(Cursor::Enter) if is_presenting && choices > 0 && !self.play.has_answer() => {
                self.reveal_without_guesses(context);
            }
            LessonAction::Cursor(Cursor::Enter) | LessonAction::NextPage | LessonAction::Advance => {
                match self.play.guess() {
                    Ok(()) => self.turn_to(self.play.place + 1, context),
                    Err(error) => context.say(error.summary()),
                }
            }
            _ => context.say("Guess first. Then the levers are yours."),
        }
    }

    fn reveal_without_guesses(&mut self, context: &mut UpdateContext) {
        self.play.poll.guesses.clear();
        self.turn_to(self.play.place + 1, context);
    }

    /// One line that holds only guesses is taken as if it were typed. Anything else is a chat.
    fn paste_guesses(&mut self, text: String, is_presenting: bool) {
        let line = text.trim();
        let is_short_list = line.chars().all(|typed| self.takes(typed))
            && self.play.poll.typed.len() + line.len() < LONGEST_GUESSES
            && self.play.ballot().read_typed(line).is_ok();
        if is_short_list {
            let is_several = is_presenting || line.chars().count() > 1;
            self.type_guesses(&format!(" {line}"), is_several);
        } else if !line.is_empty() {
            self.play.paste_chat(text);
            self.chat_scroll = 0;
        }
    }

    /// For one learner, a choice's key moves the cursor to it, until an `x` makes a tally of it.
    fn type_guesses(&mut self, text: &str, is_presenting: bool) {
        let ballot = self.play.ballot();
        for typed in text.chars() {
            let is_first = self.play.poll.typed.is_empty();
            let is_choosing = is_first && !is_presenting && !ballot.labels.is_empty();
            if !self.takes(typed) || (is_first && typed == ' ') || self.play.poll.typed.len() >= LONGEST_GUESSES {
                continue;
            }
            match (is_choosing, self.play.poll.choice) {
                (false, _) => self.play.poll.typed.push(typed),
                (true, Some(choice)) if "xX×*".contains(typed) => {
                    self.play.poll.typed.extend([ballot.labels[choice], typed])
                }
                (true, before) => self.play.poll.choice = ballot.choice_for(typed).or(before),
            }
        }
    }
}
