//! Going into a lesson, out of it, and from one to the next along a path.

use std::sync::Arc;

use super::document_actions;
use super::state::App;
use crate::lesson::{Lesson, LessonKind, Recap};
use crate::scenario::{PresetKind, Scenario, preset};
use crate::ui::action::{Action, CourseAction, Cursor, LessonAction, View};
use crate::ui::context::{Requests, UpdateContext};
use crate::ui::dialog::{AskedFor, Dialog, TextBox};
use crate::ui::document::Document;
use crate::ui::lesson::{LessonScreen, LessonView};
use crate::ui::message::Tone;

impl App {
    pub(super) fn update_lesson(&mut self, action: Action, requests: &mut Requests) {
        let Some((lesson, document)) = self.boards.lesson_mut() else { return };
        let context = &mut UpdateContext { document, results: &self.results, rank_by: self.rank_by, requests };
        let shows_why = matches!(lesson.screen, LessonScreen::Why);
        let action = match action {
            Action::Cursor(Cursor::Enter) if shows_why => {
                return context.say("A lesson keeps its assumptions. w saves its board, for you to open and change.");
            }
            Action::Cursor(cursor) if shows_why && cursor != Cursor::Back => return self.why.update(cursor, context),
            Action::ToggleDetails if shows_why => return self.why.toggle_details(),
            Action::Lesson(LessonAction::RestoreBest) => return lesson.restore_best(&self.course.progress, context),
            Action::Lesson(LessonAction::Paste(text)) if lesson.play.is_predicting() => {
                return lesson.paste_guesses(text, self.course.earlier_pastes(), self.is_presenting);
            }
            Action::Document(action) => return document_actions::update(action, context),
            Action::Cursor(cursor) => LessonAction::Cursor(cursor),
            Action::Board(action) => LessonAction::Board(action),
            Action::Lesson(action) => action,
            _ => return,
        };
        // A chat that is pasted into the box for one code is read whole, and the box has then done its job.
        if matches!(action, LessonAction::Paste(_)) {
            self.dialog.take_if(|open| matches!(open, Dialog::TextBox(TextBox { asks_for: AskedFor::Code, .. })));
        }
        lesson.update(action, self.is_presenting, context);
    }

    pub(super) fn update_course(&mut self, action: CourseAction, requests: &mut Requests) {
        match &action {
            CourseAction::Start(lesson) => self.start_lesson(lesson, requests),
            CourseAction::Leave => self.suspend_lesson(),
            CourseAction::Resume => self.resume(requests),
            CourseAction::LeaveWithBoard => self.leave_with_board(requests),
            CourseAction::GoOn => self.go_on(requests),
            CourseAction::GoBack => self.go_back(requests),
            CourseAction::OfferWord(word) => self.offered_word = Some(word.clone()),
            CourseAction::Forget => self.forget_game(),
            _ => {}
        }
        self.course.update(action, requests);
    }

    fn suspend_lesson(&mut self) {
        if let Some(game) = self.game_view() {
            self.course.left = Some(game.name.clone());
        }
        if let Some((mut view, document)) = self.boards.show_own() {
            view.screen = LessonScreen::Page;
            self.course.left = Some(view.play.lesson.heading.name.clone());
            self.course.suspended.insert(view.play.lesson.heading.name.clone(), Arc::new((view, document)));
        }
    }

    pub(super) fn lists_lessons(&self) -> bool {
        let Some(Dialog::Picker(picker)) = self.dialog() else { return false };
        picker.items.iter().any(|item| matches!(item.action, Action::Course(_)))
    }

    /// Whether a clicker on the user's own board goes back to the lessons, which its start button leaves by Esc.
    pub(super) fn has_lesson_to_resume(&self) -> bool {
        let is_on_board = self.view() == View::Board && self.experiments.is_none();
        is_on_board && (self.course.left.is_some() || self.course.agenda.is_some())
    }

    fn resume(&mut self, requests: &mut Requests) {
        match self.course.left.take() {
            Some(name) if self.resume_lesson(&name) => {}
            Some(name) if self.boards.has_game(&name) => self.open_game(&name, requests),
            _ => requests.then(Action::Course(CourseAction::PickLesson)),
        }
    }

    fn leave_with_board(&mut self, requests: &mut Requests) {
        let made = Arc::clone(self.document().scenario());
        self.suspend_lesson();
        self.course.left = None;
        let Some(task) = preset::of_kind(PresetKind::Task).find(|task| task.title == made.name) else { return };
        if !made.has_settings_of(self.boards.own_document.scenario()) {
            self.boards.own_document.replace(made, task);
            requests.say(Tone::Plain, "This is the board that you made. u goes back to the one before the tour.");
        }
    }

    /// Resumes a lesson as it was left, and returns whether there was one of this name.
    fn resume_lesson(&mut self, name: &str) -> bool {
        let Some(left) = self.course.suspended.remove(name) else { return false };
        self.suspend_lesson();
        self.boards.show_lesson(Arc::unwrap_or_clone(left));
        true
    }

    /// A lesson that was left before its end goes on from there, unless it is the one on show.
    fn start_lesson(&mut self, lesson: &Arc<Lesson>, requests: &mut Requests) {
        let name = &lesson.heading.name;
        let left = self.course.suspended.get(name).map(|left| &left.0.play);
        let is_unfinished = left.is_some_and(|play| play.lesson.is_same_as(lesson) && !play.is_on_last_page());
        if lesson.heading.kind == LessonKind::Game {
            self.suspend_lesson();
            self.open_game(name, requests);
        } else if is_unfinished {
            self.resume_lesson(name);
        } else {
            self.suspend_lesson();
            self.course.suspended.remove(name);
            let mut document = Document::of(Scenario::default(), None);
            let context =
                &mut UpdateContext { document: &mut document, results: &self.results, rank_by: self.rank_by, requests };
            self.boards.show_lesson((LessonView::start(Arc::clone(lesson), context), document));
        }
        self.show(View::Board);
    }

    fn place_on_path(&self) -> Option<usize> {
        let name = self.play().map(|play| &play.lesson.heading.name).or(self.game_view().map(|game| &game.name))?;
        self.course.path().iter().position(|heading| heading.name == *name)
    }

    fn go_on(&mut self, requests: &mut Requests) {
        let path = self.course.path();
        let place = self.place_on_path();
        if let Some(next) = place.and_then(|place| path.get(place + 1)) {
            if !self.resume_lesson(&next.name) {
                requests.actions.extend(self.course.opening(next));
            } else if let Some((view, document)) = self.boards.lesson_mut() {
                view.turn_to(
                    0,
                    &mut UpdateContext { document, results: &self.results, rank_by: self.rank_by, requests },
                );
            }
        } else if let (Some(recap), Some((view, _))) = (place.and(Recap::of(path)), self.boards.lesson_mut()) {
            view.screen = LessonScreen::Recap(recap);
        } else {
            requests.then(Action::Course(CourseAction::Leave));
            requests.then(Action::Course(CourseAction::PickLesson));
        }
    }

    fn go_back(&mut self, requests: &mut Requests) {
        let path = self.course.path();
        let before = self.place_on_path().and_then(|place| path.get(place.checked_sub(1)?));
        if let Some(game) = before.filter(|heading| heading.kind == LessonKind::Game) {
            requests.actions.extend(self.course.opening(game));
        } else if !before.is_some_and(|heading| self.resume_lesson(&heading.name)) {
            requests.say(Tone::Plain, "This is the first page. l lists the lessons.");
        }
    }
}
