//! A lesson that is being played, on a board of its own.

mod bookmark;
mod challenge;
mod content;
pub mod controls;
mod course;
mod draw;
mod hints;
mod question;

pub use course::Course;
pub use draw::alone::draw as draw_alone;
pub use draw::draw;
pub use hints::hint_word;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::action::{Action, BoardAction, CourseAction, Cursor, LessonAction};
use super::board::{BoardView, Chart, Flow};
use super::context::UpdateContext;
use super::document::Document;
use crate::analysis::explain::outline::LinkId;
use crate::analysis::lever::Lever;
use crate::lesson::{Lesson, LessonKind, LessonPane, Phase, Play, Recap};

/// What fills the screen in a lesson.
#[derive(Clone, Debug)]
pub enum LessonScreen {
    Page,
    Why,
    Leaderboard { cursor: usize },
    Recap(Recap),
}

#[derive(Clone, Debug)]
pub struct LessonView {
    pub play: Play,
    pub board: BoardView,
    pub screen: LessonScreen,
    /// The selected row in the list of a pasted chat's messages.
    chat_cursor: usize,
    hides_histogram: bool,
    /// Whether a clicker has been told that its next click shows par.
    is_warned_of_par: bool,
    /// The boards of the other pages that have been open, as they were left.
    saved_boards: BTreeMap<usize, (BoardView, Document)>,
}

impl LessonView {
    /// Starts at the first page, whose scene takes the place of whatever the document held.
    pub fn start(lesson: Arc<Lesson>, context: &mut UpdateContext) -> Self {
        let mut view = Self {
            play: Play::new(lesson),
            board: BoardView::default(),
            screen: LessonScreen::Page,
            chat_cursor: 0,
            hides_histogram: false,
            is_warned_of_par: false,
            saved_boards: BTreeMap::new(),
        };
        view.open_page(0, context);
        view
    }

    fn shows_histogram(&self) -> bool {
        self.play.has_histogram() && !self.hides_histogram
    }

    /// `is_presenting` is whether several guesses are taken at once.
    pub fn update(&mut self, action: LessonAction, is_presenting: bool, context: &mut UpdateContext) {
        if !matches!(action, LessonAction::Advance | LessonAction::CheckGoals) {
            self.is_warned_of_par = false;
        }
        match (&self.screen, action) {
            (_, LessonAction::CheckGoals) => self.check_goals(context),
            (LessonScreen::Recap(_), action) => self.update_recap(&action, context),
            (LessonScreen::Page, LessonAction::Cursor(Cursor::Back)) => {
                request_course_action(CourseAction::Leave, context)
            }
            (LessonScreen::Page, LessonAction::PreviousPage) => match self.play.place.checked_sub(1) {
                Some(before) => self.turn_to(before, context),
                None => request_course_action(CourseAction::GoBack, context),
            },
            (_, action) if self.play.is_predicting() => self.update_question(action, is_presenting, context),
            (_, LessonAction::Paste(text)) => self.take_codes(&text, context),
            (_, LessonAction::CopyCode) => self.copy_code(context),
            (_, LessonAction::AskForCode) => self.ask_for_code(context),
            (LessonScreen::Page, action) => self.update_page(action, is_presenting, context),
            (&LessonScreen::Leaderboard { cursor }, LessonAction::Cursor(moved)) => {
                self.update_leaderboard(cursor, moved, context);
            }
            // Any other key of the lesson goes back to its page.
            _ => self.screen = LessonScreen::Page,
        }
    }

    fn kind(&self) -> LessonKind {
        self.play.lesson.heading.kind
    }

    fn update_page(&mut self, action: LessonAction, is_presenting: bool, context: &mut UpdateContext) {
        let page = self.play.page();
        let is_try = page.phase == Phase::Try;
        let is_unfinished = is_try && !self.play.attempt().is_done;
        let is_challenge = self.play.challenge().is_some();
        match action {
            LessonAction::Hint => {
                // After the last hint comes the first again.
                let hints = page.hints.len();
                let attempt = self.play.attempt_mut();
                attempt.hints = if attempt.hints < hints { attempt.hints + 1 } else { hints.min(1) };
            }
            LessonAction::ToggleWhy => self.screen = LessonScreen::Why,
            LessonAction::ToggleRoom if is_challenge => self.screen = LessonScreen::Leaderboard { cursor: 0 },
            LessonAction::ToggleRoom => self.hides_histogram = self.shows_histogram(),
            LessonAction::ShowSolution if is_challenge => self.ask_to_show_par(context),
            LessonAction::ShowSolution if is_unfinished => self.show_solution(context),
            LessonAction::ShowPar if is_challenge => self.show_solution(context),
            LessonAction::Advance if self.has_par_to_show() => self.click_towards_par(context),
            LessonAction::Advance if is_unfinished && !self.play.attempt().was_shown => self.show_solution(context),
            LessonAction::Advance => self.next_page(true, context),
            LessonAction::NextPage if is_unfinished => context.say("Not there yet. s shows the way."),
            LessonAction::NextPage => self.next_page(is_presenting, context),
            LessonAction::Cursor(Cursor::Enter) if !is_unfinished && !is_challenge => {
                self.next_page(is_presenting, context);
            }
            // No lever is in sight, so none moves.
            LessonAction::Cursor(_) | LessonAction::Board(_) if !self.play.shows_levers() => {}
            LessonAction::Cursor(cursor) => self.update_board(BoardAction::Cursor(cursor), context),
            LessonAction::Board(BoardAction::ToggleCheck) if !page.levers.contains(&Lever::Checks) => {}
            LessonAction::Board(action) => self.update_board(action, context),
            _ => {}
        }
    }

    /// The histogram makes way for the board that is being worked on.
    fn update_board(&mut self, action: BoardAction, context: &mut UpdateContext) {
        self.hides_histogram = true;
        self.board.update(action, context);
    }

    fn update_recap(&mut self, action: &LessonAction, context: &mut UpdateContext) {
        let LessonScreen::Recap(recap) = &mut self.screen else { return };
        match action {
            LessonAction::PreviousPage if recap.place == 0 => self.screen = LessonScreen::Page,
            LessonAction::PreviousPage => recap.place -= 1,
            LessonAction::Advance | LessonAction::NextPage if !recap.is_on_last_page() => recap.place += 1,
            LessonAction::NextPage | LessonAction::Cursor(Cursor::Back) => {
                request_course_action(CourseAction::Leave, context)
            }
            _ => {}
        }
    }

    fn show_solution(&mut self, context: &mut UpdateContext) {
        let is_challenge = self.play.challenge().is_some();
        let attempt = self.play.attempt_mut();
        attempt.was_shown = true;
        attempt.shows_par_changes = is_challenge;
        if let Some(solution) = self.play.page().solution {
            context.document.commit(self.play.lesson.scenes[solution].scenario.clone(), None);
        }
        self.check_goals(context);
    }

    /// After the last page comes the next lesson if `follows_path`, and otherwise the list of them.
    fn next_page(&mut self, follows_path: bool, context: &mut UpdateContext) {
        if !self.play.is_on_last_page() {
            self.turn_to(self.play.place + 1, context);
        } else if follows_path {
            request_course_action(CourseAction::GoOn, context);
        } else if self.kind() == LessonKind::Tour {
            request_course_action(CourseAction::LeaveWithBoard, context);
        } else {
            request_course_action(CourseAction::Leave, context);
            request_course_action(CourseAction::PickLesson, context);
        }
    }

    /// A page that has been open before is found as it was left.
    pub fn turn_to(&mut self, place: usize, context: &mut UpdateContext) {
        self.saved_boards.insert(self.play.place, (self.board.clone(), context.document.clone()));
        self.hides_histogram = false;
        self.chat_cursor = 0;
        self.is_warned_of_par = false;
        match self.saved_boards.remove(&place) {
            Some((mut board, document)) => {
                self.play.turn_to(place);
                board.flow = self.play.page().starts_flow.then(Flow::default);
                self.board = board;
                *context.document = document;
            }
            None => self.open_page(place, context),
        }
    }

    fn open_page(&mut self, place: usize, context: &mut UpdateContext) {
        let is_next_page = place == self.play.place + 1;
        let scene = self.play.turn_to(place);
        let page = self.play.page();
        // A page without a scene of its own keeps the board as the learner left it, and what it is measured from.
        if !is_next_page || page.scene.is_some() {
            let answers_last_board =
                is_next_page && page.phase == Phase::Reveal && context.scenario().name == scene.name;
            let before = answers_last_board.then(|| Arc::clone(context.document.scenario()));
            *context.document = Document::of(scene, before);
        }
        context.document.end_move();
        let middle_step = LinkId::step(context.scenario().task.steps.total() / 2);
        context.document.link_id = (page.focus == LessonPane::Link).then_some(middle_step);
        self.board = self.board_for_page(context);

        if self.play.is_on_last_page() && self.kind() != LessonKind::Challenge {
            self.finish(context);
        }
        self.check_goals(context);
    }

    fn board_for_page(&self, context: &UpdateContext) -> BoardView {
        let page = self.play.page();
        let mut board = BoardView::offering(page.levers.clone());
        board.is_link_open = page.focus == LessonPane::Link;
        board.flow = page.starts_flow.then(Flow::default);
        board.chart = match page.focus {
            LessonPane::Cost => Chart::Cost,
            LessonPane::Repeats => Chart::Repeats,
            _ => Chart::Right,
        };
        // In a tour, going to the lever is the exercise.
        if self.kind() != LessonKind::Tour {
            board.cursor = self.play.first_lever(context.scenario());
        }
        board
    }

    /// Sees whether the board has finished the page's try. A challenge counts as won only if it was not shown.
    fn check_goals(&mut self, context: &mut UpdateContext) {
        let solved = &context.results.solved;
        if solved.compiled.scenario != *context.scenario() {
            return;
        }
        let board = solved.board();
        if !self.play.lesson.is_done(self.play.page(), board) {
            return;
        }
        self.play.attempt_mut().is_done = true;
        if let Some(challenge) = self.play.challenge().filter(|_| !self.play.attempt().was_shown) {
            request_course_action(CourseAction::Score(challenge.name(), challenge.best_score(board)), context);
            self.finish(context);
        }
    }

    fn finish(&self, context: &mut UpdateContext) {
        request_course_action(CourseAction::Finish(self.play.lesson.heading.name.clone()), context);
    }
}

fn request_course_action(action: CourseAction, context: &mut UpdateContext) {
    context.requests.then(Action::Course(action));
}
