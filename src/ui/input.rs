//! What a user does at a keyboard or a mouse, in terms that every host can give.

use std::fmt;

use super::action::Action;

#[derive(Clone, Debug)]
pub enum UserInput {
    Key(KeyPress),
    Paste(String),
    /// A turn of the wheel, by this many rows down.
    Scroll(isize),
    /// A click, with the action that the last screen drew under it, if there was one.
    Click(Option<Action>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPress {
    Char(char),
    /// Ctrl with a lower-case letter.
    Ctrl(char),
    Up,
    Down,
    Left,
    Right,
    ShiftLeft,
    ShiftRight,
    Enter,
    Esc,
    Tab,
    ShiftTab,
    PageUp,
    PageDown,
    Backspace,
    Function(u8),
}

impl fmt::Display for KeyPress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Char(' ') => "Space",
            Self::Char(typed) => return write!(f, "{typed}"),
            Self::Ctrl(letter) => return write!(f, "Ctrl-{}", letter.to_ascii_uppercase()),
            Self::Function(number) => return write!(f, "F{number}"),
            Self::Up => "↑",
            Self::Down => "↓",
            Self::Left => "←",
            Self::Right => "→",
            Self::ShiftLeft => "Shift-←",
            Self::ShiftRight => "Shift-→",
            Self::Enter => "Enter",
            Self::Esc => "Esc",
            Self::Tab => "Tab",
            Self::ShiftTab => "Shift-Tab",
            Self::PageUp => "PgUp",
            Self::PageDown => "PgDn",
            Self::Backspace => "Backspace",
        };
        f.write_str(name)
    }
}
