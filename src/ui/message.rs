//! What the app says in answer to an action.

use ratatui::style::Style;

use super::widgets::theme::Theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

/// A sentence that is shown until the user's next action.
#[derive(Clone, Debug)]
pub struct Message {
    pub tone: Tone,
    pub text: String,
}

impl Tone {
    pub fn style(self, theme: Theme) -> Style {
        match self {
            Self::Plain => theme.strong(),
            Self::Good => theme.verdict(true).bold(),
            Self::Bad => theme.verdict(false).bold(),
        }
    }
}
