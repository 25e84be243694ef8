//! The widgets' canvas, as this app uses it: a click on it is an action.

use ratatui::style::Style;

use super::widgets::canvas::{CanvasOf, PenOf};
pub use super::widgets::canvas::{padded, scrolled, split_bottom, split_left, split_top, width, wrap};
use super::widgets::theme::Theme;
use crate::analysis::explain::outline::PathLinkId;
use crate::ui::app::action::{Cursor, DocumentAction};
use crate::ui::app::{Action, Tone};

pub type Canvas<'a> = CanvasOf<'a, Action>;
pub type Pen<'c, 'a> = PenOf<'c, 'a, Action>;

/// What a click on a row of a list, or on a point of a chart, does.
pub fn go_to(place: usize) -> Action {
    Action::Cursor(Cursor::To(place))
}

/// What a click on a link of the chain does.
pub fn select_link(at: PathLinkId) -> Action {
    Action::Document(DocumentAction::SelectLink(at))
}

pub fn tone_style(theme: Theme, tone: Tone) -> Style {
    match tone {
        Tone::Plain => theme.strong(),
        Tone::Good => theme.verdict(true).bold(),
        Tone::Bad => theme.verdict(false).bold(),
    }
}
