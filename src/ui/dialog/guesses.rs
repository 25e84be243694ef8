//! The chat that is pasted into the box of the board's own question.

use crate::base::Result;
use crate::engine::Figure;
use crate::lesson::guesses::Ballot;
use crate::lesson::pasted_chat::{Decision, Messages, PastedChat};
use crate::ui::action::{Action, DialogAction};
use crate::ui::chat_list::ChatList;
use crate::ui::cursor::stepped;
use crate::ui::input::KeyPress;

#[derive(Clone, Debug, Default)]
pub struct PastedGuesses {
    pub chat: PastedChat,
    cursor: usize,
}

fn ballot() -> Ballot {
    Ballot::new(Figure::Success, Vec::new())
}

impl PastedGuesses {
    pub fn paste(&mut self, text: String, other_questions: &[Messages]) {
        self.chat.paste(text, other_questions, &ballot());
        self.cursor = 0;
    }

    /// The guesses that count, and then those that were typed beside them.
    pub fn with_typed(&self, typed: &str) -> Result<Vec<f64>> {
        let mut guesses = self.chat.guesses();
        if guesses.is_empty() || !typed.is_empty() {
            guesses.extend(ballot().read_typed(typed)?);
        }
        Ok(guesses)
    }

    /// `None` until something is pasted.
    pub(super) fn list(&self) -> Option<ChatList<'_>> {
        let take_or_drop = |line| Action::Dialog(DialogAction::Choose(line));
        (!self.chat.is_empty()).then(|| ChatList {
            chat: &self.chat,
            ballot: ballot(),
            cursor: self.cursor,
            take_or_drop,
        })
    }

    pub(super) fn action_for(&self, key: KeyPress) -> Option<DialogAction> {
        match key {
            KeyPress::Left => Some(DialogAction::Decline),
            KeyPress::Right => self.selected_line().map(DialogAction::Choose),
            _ => None,
        }
    }

    pub(super) fn update(&mut self, action: &DialogAction) {
        match *action {
            DialogAction::Move(by) => self.cursor = stepped(self.cursor, by, self.chat.lines.len()),
            DialogAction::Choose(line) => {
                self.cursor = self.chat.row_of(line).unwrap_or(self.cursor);
                self.chat.take_or_drop(line);
            }
            DialogAction::Decline => {
                if let Some(line) = self.selected_line() {
                    self.chat.decide(line, Decision::Drop);
                }
            }
            DialogAction::DeleteCharacter => {
                self.chat.undo_paste();
                self.cursor = 0;
            }
            _ => {}
        }
    }

    fn selected_line(&self) -> Option<usize> {
        self.chat.listed().get(self.cursor).copied()
    }
}
