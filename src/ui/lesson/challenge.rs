//! A challenge in a room: one's own code, pasted codes, the leaderboard, and showing par.

use std::sync::Arc;

use super::{LessonScreen, LessonView};
use crate::lesson::Progress;
use crate::ui::action::{Action, Cursor, LessonAction};
use crate::ui::context::UpdateContext;
use crate::ui::cursor::stepped;
use crate::ui::dialog::{AskedFor, Confirm, Dialog, TextBox};

const NO_CHALLENGE: &str = "Guesses are pasted at a question, and codes in a challenge. PgUp goes back a page.";

impl LessonView {
    pub(super) fn copy_code(&self, context: &mut UpdateContext) {
        match self.play.challenge() {
            Some(challenge) => context.requests.then(Action::Copy(challenge.code(context.scenario()))),
            None => context.say("Only a challenge has a code."),
        }
    }

    pub fn restore_best(&mut self, progress: &Progress, context: &mut UpdateContext) {
        let Some(challenge) = self.play.challenge() else { return context.say("Only a challenge has a best design.") };
        let Some(best) = progress.best.get(&challenge.name()) else { return context.say("You have no win here yet.") };
        match challenge.design(&best.code) {
            Ok(design) => {
                context.document.commit(design, None);
                context.say("This is your best design. u goes back to the one before.");
                self.screen = LessonScreen::Page;
            }
            Err(error) => context.say(format!("Your best design cannot be brought back: {}.", error.reason())),
        }
    }

    /// There is nothing to ask once scoring has stopped.
    pub(super) fn ask_to_show_par(&mut self, context: &mut UpdateContext) {
        if self.play.attempt().was_shown {
            return self.show_solution(context);
        }
        let question = "Show how par is reached? Scoring then stops: your best so far is kept, and later wins are not.";
        context.requests.open(Dialog::Confirm(Confirm::new(question, Action::Lesson(LessonAction::ShowPar))));
    }

    pub(super) fn ask_for_code(&self, context: &mut UpdateContext) {
        if self.play.challenge().is_none() {
            return context.say("Only a challenge takes codes.");
        }
        let about = "Type a code, with a name before it if you like. Or paste a whole chat.";
        context.requests.open(Dialog::TextBox(TextBox::new(AskedFor::Code, "A design's code", about, "")));
    }

    pub(super) fn take_codes(&mut self, text: &str, context: &mut UpdateContext) {
        let lesson = Arc::clone(&self.play.lesson);
        let Some(challenge) = lesson.challenge(self.play.place) else { return context.say(NO_CHALLENGE) };
        if self.play.attempt_mut().leaderboard.add(text, &challenge) == 0 {
            let example = challenge.code(context.scenario());
            return context.say(format!("There is no code in that. A code looks like {example}."));
        }
        self.screen = LessonScreen::Leaderboard { cursor: 0 };
    }

    pub(super) fn update_leaderboard(&mut self, cursor: usize, moved: Cursor, context: &mut UpdateContext) {
        let count = self.play.attempt().leaderboard.entries.len();
        match moved {
            Cursor::Down(by) => self.screen = LessonScreen::Leaderboard { cursor: stepped(cursor, by, count) },
            Cursor::To(row) if row != cursor => self.screen = LessonScreen::Leaderboard { cursor: row },
            Cursor::To(_) | Cursor::Enter => self.put_on_board(cursor, context),
            Cursor::Back => self.screen = LessonScreen::Page,
            Cursor::Right(_) => {}
        }
    }

    fn put_on_board(&mut self, row: usize, context: &mut UpdateContext) {
        let Some(entry) = self.play.attempt().leaderboard.entries.get(row) else { return };
        match &entry.design {
            Ok((design, _)) => {
                context.document.commit(design.clone(), None);
                context.say(format!("This is the design from {}. u takes it off the board.", entry.name));
                self.play.attempt_mut().was_shown = true;
                self.screen = LessonScreen::Page;
            }
            Err(reason) => context.say(format!("This has no design: {reason}.")),
        }
    }

    /// Whether a clicker should show par before it goes on. One learner who has won is not made to look.
    pub(super) fn has_par_to_show(&self) -> bool {
        let attempt = self.play.attempt();
        let is_own_win = attempt.is_done && attempt.leaderboard.entries.is_empty();
        self.play.challenge().is_some() && !attempt.shows_par_changes && !is_own_win
    }

    /// It takes two clicks, so that a stray one does not end the challenge for the whole room.
    pub(super) fn click_towards_par(&mut self, context: &mut UpdateContext) {
        if self.is_warned_of_par {
            return self.show_solution(context);
        }
        self.is_warned_of_par = true;
        context.say("Time up? PgDn again shows how par is reached, and stops your scoring.");
    }
}
