//! The Why view: the factors of the selected link, and what each rests on.

pub mod controls;
mod draw;

pub use draw::draw;

use super::action::{Action, Cursor, SetupAction, View};
use super::context::UpdateContext;
use super::cursor::stepped;
use crate::analysis::explain::reasons;

#[derive(Clone, Debug, Default)]
pub struct WhyView {
    /// The selected factor of the link. The link is the document's, since the Board selects it too.
    pub factor: usize,
}

impl WhyView {
    pub fn update(&mut self, action: Cursor, context: &mut UpdateContext) {
        let solved = &context.results.solved;
        let (path, link) = solved.link_at(context.selected_link());
        let reasons = reasons::of_link(path, link);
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
                None => context.say("This factor rests on no assumption."),
            },
            Cursor::Back => context.requests.then(Action::Show(View::Board)),
        }
    }
}
