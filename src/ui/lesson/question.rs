//! A lesson's question: guesses that are typed, chosen or pasted.

use super::LessonView;
use crate::base::text::clean;
use crate::lesson::pasted_chat::{Decision, Messages};
use crate::ui::action::{Action, Cursor, LessonAction};
use crate::ui::chat_list::ChatList;
use crate::ui::context::UpdateContext;
use crate::ui::cursor::stepped;

const LONGEST_GUESSES: usize = 2000;
/// The letters that are commands at a question too, unless a word of one of its choices starts with them.
const COMMAND_LETTERS: &str = "qlgwefPDE";
/// What a clicker's button for a blank screen sends.
const BLANK_SCREEN_KEYS: [char; 3] = ['.', 'b', 'B'];

impl LessonView {
    /// Whether this character is part of a guess, rather than a command.
    pub fn takes(&self, typed: char) -> bool {
        let is_of_number = typed.is_ascii_digit() || " .,;%$-/xX×*".contains(typed);
        let ballot = self.play.ballot();
        let is_in_words = self.play.poll.typed.contains(|c: char| c.is_alphabetic() && !"xX".contains(c));
        let is_command = COMMAND_LETTERS.contains(typed) && !ballot.has_word_starting_with(typed);
        let is_of_word = typed.is_alphabetic() && (is_in_words || !is_command);
        let is_of_choice = !ballot.labels.is_empty() && (is_of_word || ballot.choice_for(typed).is_some());
        self.play.is_predicting() && (is_of_number || is_of_choice)
    }

    pub(super) fn chat_list(&self) -> ChatList<'_> {
        ChatList {
            chat: &self.play.poll.chat,
            ballot: self.play.ballot(),
            cursor: self.chat_cursor,
            take_or_drop: |line| Action::Lesson(LessonAction::TakeOrDrop(line)),
        }
    }

    pub(super) fn update_question(&mut self, action: LessonAction, is_presenting: bool, context: &mut UpdateContext) {
        let choices = self.play.page().choices.len();
        if matches!(action, LessonAction::Advance) {
            self.forget_blank_screen_keys();
        }
        let has_chat = !self.play.poll.chat.is_empty();
        match action {
            LessonAction::Type(text) => self.type_guesses(&text, is_presenting),
            LessonAction::Answer(text) => {
                self.play.poll.typed = clean(text.trim()).chars().take(LONGEST_GUESSES).collect();
                if choices > 0 && !self.play.has_answer() {
                    return context.say("Pick one of the choices.");
                }
                self.update_question(LessonAction::NextPage, is_presenting, context);
            }
            LessonAction::TakeOrDrop(line) => self.take_or_drop(line, context),
            LessonAction::DeleteCharacter => {
                if self.play.poll.typed.pop().is_none() && self.play.poll.chat.undo_paste().is_some() {
                    self.chat_cursor = 0;
                    context.say("The last paste is taken back.");
                }
            }
            LessonAction::Cursor(Cursor::Down(by)) if has_chat => {
                self.chat_cursor = stepped(self.chat_cursor, by, self.play.poll.chat.lines.len());
            }
            LessonAction::Cursor(Cursor::Right(by)) if has_chat => {
                let Some(&line) = self.play.poll.chat.listed().get(self.chat_cursor) else { return };
                if by > 0 {
                    self.take_or_drop(line, context);
                } else {
                    self.play.poll.chat.decide(line, Decision::Drop);
                }
            }
            LessonAction::Cursor(Cursor::Down(_) | Cursor::To(_)) if choices == 0 => {}
            LessonAction::Cursor(Cursor::Down(by)) => {
                self.choose(stepped(self.play.poll.choice.unwrap_or(0), by, choices));
            }
            LessonAction::Cursor(Cursor::To(choice)) => self.choose(choice.min(choices - 1)),
            // A clicker cannot type, and a room that has not voted has not chosen the first choice.
            LessonAction::Advance if !self.play.has_answer() => self.reveal_without_guesses(context),
            LessonAction::Cursor(Cursor::Enter)
                if is_presenting && choices > 0 && !has_chat && !self.play.has_answer() =>
            {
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

    /// A choice takes the place of words that were not understood.
    fn choose(&mut self, choice: usize) {
        self.play.poll.choice = Some(choice);
        if self.play.ballot().read_typed(&self.play.poll.typed).is_err() {
            self.play.poll.typed.clear();
        }
    }

    fn forget_blank_screen_keys(&mut self) {
        let typed = &self.play.poll.typed;
        let rest = typed.trim_end_matches(BLANK_SCREEN_KEYS);
        let ballot = self.play.ballot();
        if ballot.read_typed(typed).is_err() && (rest.is_empty() || ballot.read_typed(rest).is_ok()) {
            self.play.poll.typed = rest.into();
        }
    }

    fn take_or_drop(&mut self, line: usize, context: &mut UpdateContext) {
        let chat = &mut self.play.poll.chat;
        let Some(row) = chat.row_of(line) else { return };
        self.chat_cursor = row;
        if chat.take_or_drop(line).is_none() {
            context.say("That message has no number that could be a guess. Type what it means.");
        }
    }

    fn reveal_without_guesses(&mut self, context: &mut UpdateContext) {
        self.play.poll.guesses.clear();
        self.turn_to(self.play.place + 1, context);
    }

    /// One line that holds only guesses is taken as if it were typed. Anything else is a chat.
    /// `earlier` is what was pasted outside this lesson.
    pub fn paste_guesses(&mut self, text: String, mut earlier: Vec<Messages>, is_presenting: bool) {
        let line = text.trim();
        let is_short_list = line.chars().all(|typed| self.takes(typed))
            && self.play.ballot().choice_named(line).is_none()
            && self.play.poll.typed.len() + line.len() < LONGEST_GUESSES
            && self.play.ballot().read_typed(line).is_ok();
        if is_short_list {
            let is_several = is_presenting || line.chars().count() > 1;
            self.type_guesses(&format!(" {line}"), is_several);
        } else if !line.is_empty() {
            earlier.extend(self.play.earlier_pastes());
            let ballot = self.play.ballot();
            self.play.poll.chat.paste(text, &earlier, &ballot);
            self.chat_cursor = 0;
        }
    }

    /// For one learner, a choice's key moves the cursor to it, until an `x` makes a tally of it.
    /// Any other key starts an answer in words.
    fn type_guesses(&mut self, text: &str, is_presenting: bool) {
        let ballot = self.play.ballot();
        for typed in text.chars() {
            let is_first = self.play.poll.typed.is_empty();
            let is_choosing = is_first && !is_presenting && !ballot.labels.is_empty();
            let is_idle =
                (is_first && typed == ' ') || (typed == '.' && (is_choosing || self.play.poll.typed.ends_with('.')));
            if !self.takes(typed) || is_idle || self.play.poll.typed.len() >= LONGEST_GUESSES {
                continue;
            }
            match (is_choosing, self.play.poll.choice) {
                (false, _) => self.play.poll.typed.push(typed),
                (true, Some(choice)) if "xX×*".contains(typed) => {
                    self.play.poll.typed.extend([ballot.labels[choice], typed])
                }
                (true, _) => match ballot.choice_for(typed) {
                    Some(choice) => self.play.poll.choice = Some(choice),
                    None => self.play.poll.typed.push(typed),
                },
            }
        }
    }
}
