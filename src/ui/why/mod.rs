//! The Why view: the reasons for the selected link's accuracy, and what each rests on.

pub mod controls;
mod draw;

pub use draw::{about, draw};

use std::cmp::Ordering;

use super::action::{Action, Cursor, SetupAction, View};
use super::context::UpdateContext;
use super::cursor::stepped;
use crate::analysis::explain::reasons::{self, Reason};
use crate::engine::RunPath;

#[derive(Clone, Debug, Default)]
pub struct WhyView {
    /// The selected factor of the link. The link is the document's, since the Board selects it too.
    pub factor: usize,
    /// Whether the equation and the factors stand in place of the sentences.
    pub shows_details: bool,
}

impl WhyView {
    /// A link's start, then its factors from the most harmful on, then the rest. Only the details list idle factors.
    pub fn reasons(&self, path: RunPath, link: usize) -> Vec<Reason> {
        let mut reasons = reasons::of_link(path, link);
        let order = |reason: &Reason| (reason.is_idle(), reason.cause.is_none(), reason.cause.map(|_| -reason.factor));
        reasons[1..].sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(Ordering::Equal));
        reasons.retain(|reason| self.shows_details || !reason.is_idle());
        reasons
    }

    pub fn toggle_details(&mut self) {
        self.shows_details = !self.shows_details;
    }

    pub fn update(&mut self, action: Cursor, context: &mut UpdateContext) {
        let solved = &context.results.solved;
        let (path, link) = solved.link_at(context.selected_link());
        let reasons = self.reasons(path, link);
        match action {
            Cursor::Down(by) => {
                let list = solved.link_list(context.results.path_shown_alone(context.document).map(|path| path.number));
                if let Some((path, link)) = list.at(stepped(list.row_of(path.number, link), by, list.rows())) {
                    context.select_link(solved.link_id_of(path, link));
                }
            }
            Cursor::Right(by) => self.factor = stepped(self.factor, by, reasons.len()),
            Cursor::To(factor) => self.factor = factor,
            Cursor::Enter => match reasons[self.factor.min(reasons.len() - 1)].keys.first() {
                Some(key) => context.requests.then(Action::Setup(SetupAction::GoTo(*key))),
                None => context.say("This reason rests on no assumption."),
            },
            Cursor::Back => context.requests.then(Action::Show(View::Board)),
        }
    }
}
