//! What opens over a view: a picker, a text box, a question, or a page to read.
//!
//! A dialog carries what comes of it. A picker's items and a question's answers are actions, and a text box says
//! what its text is for.

pub mod controls;
mod draw;
mod guesses;

pub use draw::draw;
pub use guesses::PastedGuesses;

use super::action::{Action, DialogAction};
use super::chat_list::ChatList;
use super::cursor::stepped;
use super::effect::WriteKind;
use super::input::KeyPress;
use crate::base::Error;
use crate::base::text::clean;
use crate::lesson::pasted_chat::Messages;
use crate::scenario::Key;

const LONGEST_TEXT: usize = 1000;
const ROWS_IN_A_PAGE: isize = 10;

#[derive(Clone, Debug)]
pub enum Dialog {
    Picker(Picker),
    TextBox(TextBox),
    Confirm(Confirm),
    InfoPage(InfoPage),
}

#[derive(Clone, Debug)]
pub struct Picker {
    pub title: String,
    pub items: Vec<PickerItem>,
    pub filter: String,
    /// A place among the items that pass the filter.
    pub cursor: usize,
    /// Whether PageDown picks, so that a clicker can get past the list.
    pub is_for_clicker: bool,
}

#[derive(Clone, Debug)]
pub struct PickerItem {
    pub name: String,
    pub about: String,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub struct TextBox {
    pub title: String,
    pub about: String,
    pub text: String,
    /// Whether the text is still the suggestion, which typing replaces.
    pub is_suggestion: bool,
    pub error: Option<String>,
    pub asks_for: AskedFor,
}

/// What the text of a text box is.
#[derive(Clone, Debug)]
pub enum AskedFor {
    Value(Key),
    /// The same, after an edit of the file has taken the step away.
    ValueOfRemovedStep,
    /// The bounds of a key's true value.
    Range(Key),
    /// The room's guesses, beside those of a pasted chat.
    Guesses(PastedGuesses),
    /// The code of a challenge's design.
    Code,
    /// The word that draws a game's hidden world.
    GameWord,
    /// A range, a target or limits, by Explore's mode.
    Constraint,
    FileName(WriteKind),
}

/// A question to answer yes or no.
#[derive(Clone, Debug)]
pub struct Confirm {
    pub title: &'static str,
    pub question: String,
    pub yes: Box<Action>,
    /// Where "no" does more than close the dialog.
    pub no: Option<Box<Action>>,
}

/// A page to read: terms with their meanings, under headings that have none.
#[derive(Clone, Debug)]
pub struct InfoPage {
    pub title: &'static str,
    pub entries: Vec<(String, String)>,
    pub scroll: usize,
}

/// What becomes of a dialog after an action.
pub enum DialogOutcome {
    StaysOpen(Dialog),
    /// It has closed, and this is to be done, if anything is.
    Closed(Option<Action>),
    /// The text is to be used. If it is refused, the box opens again with the reason.
    Entered(TextBox),
}

impl PickerItem {
    pub fn new(name: impl Into<String>, about: impl Into<String>, action: Action) -> Self {
        Self { name: name.into(), about: about.into(), action }
    }
}

impl Picker {
    pub fn new(title: impl Into<String>, items: Vec<PickerItem>, cursor: Option<usize>) -> Self {
        Self { title: title.into(), items, filter: String::new(), cursor: cursor.unwrap_or(0), is_for_clicker: false }
    }

    /// The items that pass the filter: first those whose name does, then those whose description does.
    pub fn matches(&self) -> Vec<&PickerItem> {
        let loosely = |text: &str| text.to_lowercase().replace(['-', '_'], " ");
        let filter = loosely(&self.filter);
        let (mut by_name, others): (Vec<_>, Vec<_>) =
            self.items.iter().partition(|item| loosely(&item.name).contains(&filter));
        by_name.extend(others.into_iter().filter(|item| loosely(&item.about).contains(&filter)));
        by_name
    }

    fn update(mut self, action: DialogAction) -> DialogOutcome {
        match action {
            DialogAction::Type(text) => {
                append(&mut self.filter, &text);
                self.filter = self.filter.trim_start().into();
                if !self.filter.is_empty() {
                    self.cursor = 0;
                }
            }
            DialogAction::Replace(text) => {
                return Self { filter: String::new(), ..self }.update(DialogAction::Type(text));
            }
            DialogAction::DeleteCharacter => {
                self.filter.pop();
            }
            DialogAction::Move(by) => self.cursor = stepped(self.cursor, by, self.matches().len()),
            DialogAction::Choose(row) => return Self { cursor: row, ..self }.update(DialogAction::Accept),
            DialogAction::Accept => {
                if let Some(item) = self.matches().get(self.cursor) {
                    return DialogOutcome::Closed(Some(item.action.clone()));
                }
            }
            _ => {}
        }
        DialogOutcome::StaysOpen(Dialog::Picker(self))
    }
}

impl TextBox {
    pub fn new(asks_for: AskedFor, title: &str, about: &str, suggestion: &str) -> Self {
        Self {
            title: title.into(),
            about: about.into(),
            text: suggestion.into(),
            is_suggestion: true,
            error: None,
            asks_for,
        }
    }

    pub fn refused(self, error: &Error) -> Self {
        Self { error: Some(error.summary()), is_suggestion: true, ..self }
    }

    /// The chat that has been pasted at the board's own question.
    fn chat_list(&self) -> Option<ChatList<'_>> {
        let AskedFor::Guesses(pasted) = &self.asks_for else { return None };
        pasted.list()
    }

    fn update(mut self, action: DialogAction) -> DialogOutcome {
        let deletes_text = matches!(action, DialogAction::DeleteCharacter) && !self.text.is_empty();
        if let AskedFor::Guesses(pasted) = &mut self.asks_for
            && !deletes_text
        {
            pasted.update(&action);
            self.error = None;
        }
        match action {
            DialogAction::Accept => return DialogOutcome::Entered(self),
            DialogAction::Replace(text) => {
                return Self { text: String::new(), ..self }.update(DialogAction::Type(text));
            }
            DialogAction::Type(text) => {
                if self.is_suggestion {
                    self.text.clear();
                }
                append(&mut self.text, &text);
                self.error = None;
            }
            DialogAction::DeleteCharacter => {
                self.text.pop();
                self.error = None;
            }
            DialogAction::KeepSuggestion => {}
            _ => return DialogOutcome::StaysOpen(Dialog::TextBox(self)),
        }
        self.is_suggestion = false;
        DialogOutcome::StaysOpen(Dialog::TextBox(self))
    }
}

impl Confirm {
    pub fn new(question: impl Into<String>, yes: Action) -> Self {
        Self { title: "Are you sure?", question: question.into(), yes: Box::new(yes), no: None }
    }
}

fn append(text: &mut String, typed: &str) {
    let room = LONGEST_TEXT.saturating_sub(text.chars().count());
    text.extend(clean(typed).chars().take(room));
}

impl Dialog {
    pub fn update(self, action: DialogAction) -> DialogOutcome {
        match (self, action) {
            (_, DialogAction::Close) => DialogOutcome::Closed(None),
            (Self::Picker(picker), action) => picker.update(action),
            (Self::TextBox(text_box), action) => text_box.update(action),
            (Self::Confirm(confirm), DialogAction::Accept) => DialogOutcome::Closed(Some(*confirm.yes)),
            (Self::Confirm(confirm), DialogAction::Decline) => DialogOutcome::Closed(confirm.no.map(|no| *no)),
            (Self::InfoPage(mut page), DialogAction::Move(by)) => {
                page.scroll = stepped(page.scroll, 2 * by, page.entries.len());
                DialogOutcome::StaysOpen(Self::InfoPage(page))
            }
            (dialog, _) => DialogOutcome::StaysOpen(dialog),
        }
    }

    /// Adds a chat to the box of the board's own question, if that is this dialog.
    pub fn paste_guesses(&mut self, text: String, other_questions: &[Messages]) {
        if let Self::TextBox(TextBox { asks_for: AskedFor::Guesses(pasted), error, .. }) = self {
            pasted.paste(text, other_questions);
            *error = None;
        }
    }

    pub fn action_for(&self, key: KeyPress) -> Option<DialogAction> {
        let takes_text = matches!(self, Self::Picker(_) | Self::TextBox(_));
        Some(match (self, key) {
            (_, KeyPress::Esc) => DialogAction::Close,
            (_, KeyPress::Up) => DialogAction::Move(-1),
            (_, KeyPress::Down) => DialogAction::Move(1),
            (_, KeyPress::PageUp) => DialogAction::Move(-ROWS_IN_A_PAGE),
            (Self::Picker(Picker { is_for_clicker: true, .. }), KeyPress::PageDown) => DialogAction::Accept,
            (_, KeyPress::PageDown) => DialogAction::Move(ROWS_IN_A_PAGE),
            // A clicker's button for a blank screen sends a full stop, which no title starts with.
            (Self::Picker(picker), KeyPress::Char('.')) if picker.is_for_clicker && picker.filter.is_empty() => {
                return None;
            }
            (Self::InfoPage(_), _) => DialogAction::Close,
            (_, KeyPress::Char(typed)) if takes_text => DialogAction::Type(typed.into()),
            (_, KeyPress::Backspace) if takes_text => DialogAction::DeleteCharacter,
            (_, KeyPress::Enter) if takes_text => DialogAction::Accept,
            (Self::TextBox(TextBox { asks_for: AskedFor::Guesses(pasted), .. }), _) if !pasted.chat.is_empty() => {
                return pasted.action_for(key);
            }
            (Self::TextBox(_), KeyPress::Left | KeyPress::Right) => DialogAction::KeepSuggestion,
            (Self::Confirm(_), KeyPress::Char('y' | 'Y')) => DialogAction::Accept,
            (Self::Confirm(_), KeyPress::Char('n' | 'N')) => DialogAction::Decline,
            (Self::Confirm(_), KeyPress::Char('q')) => DialogAction::Close,
            _ => return None,
        })
    }

    /// The keys for the last line of the screen: each with a word for it, and what a click on it does.
    pub fn key_hints(&self) -> Vec<(&'static str, &'static str, DialogAction)> {
        use DialogAction::{Accept, Close, Decline, Move};
        match self {
            Self::Picker(_) => vec![("↑↓", "move", Move(1)), ("Enter", "pick", Accept), ("Esc", "close", Close)],
            Self::TextBox(text_box) if text_box.chat_list().is_some() => {
                vec![("↑↓", "message", Move(1)), ("Enter", "show the answer", Accept), ("Esc", "cancel", Close)]
            }
            Self::TextBox(_) => vec![("Enter", "accept", Accept), ("Esc", "cancel", Close)],
            Self::Confirm(Confirm { no: None, .. }) => vec![("y", "yes", Accept), ("n", "no", Decline)],
            Self::Confirm(_) => vec![("y", "yes", Accept), ("n", "no", Decline), ("Esc", "go back", Close)],
            Self::InfoPage(_) => vec![("↑↓", "scroll", Move(1)), ("Esc", "close", Close)],
        }
    }
}
