//! Going into the game and out of it, and keeping it after every move.

use super::document_actions;
use super::state::App;
use crate::base::Result;
use crate::lesson::{Progress, SavedGame};
use crate::ui::action::{Action, CourseAction, DocumentAction, GameAction, LessonAction};
use crate::ui::context::{Requests, UpdateContext};
use crate::ui::dialog::{AskedFor, Dialog, TextBox};
use crate::ui::effect::Effect;
use crate::ui::game::{GameKeys, GameView};

impl App {
    /// The game, while it is on show.
    pub fn game_view(&self) -> Option<&GameView> {
        self.boards.game().map(|(view, _)| view)
    }

    /// Opens the game as it was left: in this run, or else in an earlier one.
    pub(super) fn open_game(&mut self, name: &str, requests: &mut Requests) {
        let view = self.boards.show_game(|| {
            let (mut view, mut document) = GameView::new(name);
            if let Some(Err(error)) = self.stored_game.as_ref().map(|saved| view.restore(saved, &mut document)) {
                requests.show_error(&error);
            }
            (view, document)
        });
        view.name = name.into();
        if let Some(word) = self.offered_word.take() {
            view.offer_word(word);
        }
    }

    /// A game on show starts afresh, so that it is not stored again.
    pub(super) fn forget_game(&mut self) {
        self.stored_game = None;
        if let Some(game) = self.boards.opened_game_mut() {
            *game = GameView::new(&game.0.name);
        }
    }

    pub(super) fn update_game(&mut self, action: Action, requests: &mut Requests) {
        let Some((view, document)) = self.boards.game_mut() else { return };
        let context = &mut UpdateContext { document, results: &self.results, rank_by: self.rank_by, requests };
        match action {
            Action::Game(action) => view.update(action, context),
            Action::Debrief(action) => view.update_debrief(action, context),
            Action::Lesson(LessonAction::Paste(chat)) => {
                self.dialog.take_if(|open| matches!(open, Dialog::TextBox(TextBox { asks_for: AskedFor::Code, .. })));
                view.take_codes(&chat, context);
            }
            Action::Cursor(cursor) => view.update(GameAction::Cursor(cursor), context),
            Action::Board(action) => view.update(GameAction::Board(action), context),
            Action::Document(action @ (DocumentAction::Undo | DocumentAction::Redo))
                if view.has_keys(GameKeys::Board) =>
            {
                document_actions::update(action, context);
            }
            _ => {}
        }
    }

    /// Follows whatever has just happened to the game on show.
    pub(super) fn follow_game(&mut self, requests: &mut Requests) {
        if let Some((view, document)) = self.boards.game_mut() {
            view.follow(document);
        }
        self.keep_game(requests);
    }

    /// Only a window in which the game is played stores it, so that no other puts an older one back.
    fn keep_game(&mut self, requests: &mut Requests) {
        let Some((view, document)) = self.boards.game() else { return };
        if view.is_finished() && !self.course.progress.done.contains(&view.name) {
            requests.then(Action::Course(CourseAction::Finish(view.name.clone())));
        }
        let saved = view.saved(document);
        if saved.is_some() && saved != self.stored_game {
            self.stored_game.clone_from(&saved);
            requests.effects.push(Effect::KeepProgress(Progress { game: saved, ..self.course.progress.clone() }));
        }
    }

    pub(super) fn enter_game_word(&mut self, text: &str, requests: &mut Requests) -> Result<()> {
        let Some((view, document)) = self.boards.game_mut() else { return Ok(()) };
        view.enter_word(text, &mut UpdateContext { document, results: &self.results, rank_by: self.rank_by, requests })
    }

    /// The game, to be changed, while it is on show.
    pub(super) fn game_view_mut(&mut self) -> Option<&mut GameView> {
        self.boards.game_mut().map(|(view, _)| view)
    }

    /// The code and the screen, for a bookmark. The opening screen needs only its word.
    pub(super) fn game_in_bookmark(&self) -> Option<String> {
        let (view, document) = self.boards.game().filter(|(view, _)| !view.has_keys(GameKeys::Opening))?;
        view.saved(document).map(|SavedGame { code, screen }| format!("{code} {screen}"))
    }

    pub(super) fn restore_game(&mut self, text: &str) -> Option<()> {
        let (code, screen) = text.split_once(' ').unwrap_or((text, ""));
        let (view, document) = self.boards.game_mut()?;
        view.restore(&SavedGame { code: code.into(), screen: screen.into() }, document).ok()
    }
}
