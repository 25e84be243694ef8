//! The widgets' canvas, as this app uses it: a click on it is an action.

use ratatui::layout::Rect;

use super::action::{Action, Cursor, DocumentAction};
use super::widgets::canvas::{CanvasOf, LineWriterOf};
pub use super::widgets::canvas::{padded, scrolled, split_bottom, split_left, split_top, width, wrap};
use crate::analysis::explain::outline::PathLinkId;

pub type Canvas<'a> = CanvasOf<'a, Action>;
pub type LineWriter<'c, 'a> = LineWriterOf<'c, 'a, Action>;

/// What a click on a row of a list, or on a point of a chart, does.
pub fn go_to(place: usize) -> Action {
    Action::Cursor(Cursor::To(place))
}

/// What a click on a link of the chain does.
pub fn select_link(at: PathLinkId) -> Action {
    Action::Document(DocumentAction::SelectLink(at))
}

/// What a click would do at each place of a screen that has been drawn.
#[derive(Default)]
pub struct ClickMap(pub Vec<(Rect, Action)>);

impl ClickMap {
    pub fn action_at(&self, column: u16, row: u16) -> Option<Action> {
        let topmost = self.0.iter().rfind(|(area, _)| area.contains((column, row).into()));
        topmost.map(|(_, action)| action.clone())
    }
}
