//! The user's own board, a lesson's and the game's, and which of them is on show.

use std::mem;

use crate::ui::board::BoardView;
use crate::ui::document::Document;
use crate::ui::game::GameView;
use crate::ui::lesson::LessonView;

#[derive(Clone, Debug)]
enum OnShow {
    Own,
    Lesson(Box<(LessonView, Document)>),
    Game,
}

#[derive(Clone, Debug)]
pub struct Boards {
    pub own_board: BoardView,
    pub own_document: Document,
    /// The game is kept when it is left.
    game: Option<(GameView, Document)>,
    on_show: OnShow,
}

impl Boards {
    pub fn new(own_document: Document) -> Self {
        Self { own_board: BoardView::of(own_document.scenario()), own_document, game: None, on_show: OnShow::Own }
    }

    /// The board on show, with its document.
    pub fn shown(&self) -> (&BoardView, &Document) {
        match (&self.on_show, &self.game) {
            (OnShow::Lesson(lesson), _) => (&lesson.0.board, &lesson.1),
            (OnShow::Game, Some((game, document))) => (&game.board, document),
            _ => (&self.own_board, &self.own_document),
        }
    }

    pub fn shown_mut(&mut self) -> (&mut BoardView, &mut Document) {
        match (&mut self.on_show, &mut self.game) {
            (OnShow::Lesson(lesson), _) => (&mut lesson.0.board, &mut lesson.1),
            (OnShow::Game, Some((game, document))) => (&mut game.board, document),
            _ => (&mut self.own_board, &mut self.own_document),
        }
    }

    pub fn shows_own(&self) -> bool {
        matches!(self.on_show, OnShow::Own)
    }

    /// The lesson, while it is on show.
    pub fn lesson(&self) -> Option<&(LessonView, Document)> {
        if let OnShow::Lesson(lesson) = &self.on_show { Some(lesson) } else { None }
    }

    pub fn lesson_mut(&mut self) -> Option<&mut (LessonView, Document)> {
        if let OnShow::Lesson(lesson) = &mut self.on_show { Some(lesson) } else { None }
    }

    /// The game, while it is on show.
    pub fn game(&self) -> Option<&(GameView, Document)> {
        self.game.as_ref().filter(|_| matches!(self.on_show, OnShow::Game))
    }

    pub fn game_mut(&mut self) -> Option<&mut (GameView, Document)> {
        self.game.as_mut().filter(|_| matches!(self.on_show, OnShow::Game))
    }

    /// The game once it has been opened, on show or not.
    pub fn opened_game_mut(&mut self) -> Option<&mut (GameView, Document)> {
        self.game.as_mut()
    }

    /// Whether a game of this name has been opened, on show or not.
    pub fn has_game(&self, name: &str) -> bool {
        self.game.as_ref().is_some_and(|(game, _)| game.name == name)
    }

    pub fn show_lesson(&mut self, lesson: (LessonView, Document)) {
        self.on_show = OnShow::Lesson(Box::new(lesson));
    }

    /// Shows the game as it was left. The first time, `open` gives it.
    pub fn show_game(&mut self, open: impl FnOnce() -> (GameView, Document)) -> &mut GameView {
        self.on_show = OnShow::Game;
        &mut self.game.get_or_insert_with(open).0
    }

    /// Shows the user's own board, and returns the lesson that covered it.
    pub fn show_own(&mut self) -> Option<(LessonView, Document)> {
        if let OnShow::Lesson(lesson) = mem::replace(&mut self.on_show, OnShow::Own) { Some(*lesson) } else { None }
    }
}
