//! What can be done once a game is over: the debrief's keys, and the room's codes.

use crate::ui::action::{Action, CourseAction, Cursor, DebriefAction, GameAction};
use crate::ui::context::UpdateContext;
use crate::ui::dialog::{AskedFor, Dialog, TextBox};
use crate::ui::game::room::RoomView;
use crate::ui::game::{GameScreen, GameView};

impl GameView {
    pub fn update_debrief(&mut self, action: DebriefAction, context: &mut UpdateContext) {
        let seed = self.game.seed().clone();
        match action {
            DebriefAction::OpenLesson => self.open_lesson(context),
            DebriefAction::CopyCode => context.requests.then(Action::Copy(self.game.code())),
            DebriefAction::SameWord => {
                self.stop_watching();
                self.replace_game(GameAction::Start(seed), context);
            }
            DebriefAction::NewWord => {
                self.stop_watching();
                self.screen = GameScreen::Opening(seed.next());
            }
            DebriefAction::AskForCodes if !self.shows_room && self.has_room() => self.shows_room = true,
            DebriefAction::AskForCodes => {
                let about = "Paste the meeting's chat. Or type a code, with a name before it if you like.";
                context.requests.open(Dialog::TextBox(TextBox::new(AskedFor::Code, "The room's codes", about, "")));
            }
        }
    }

    fn open_lesson(&self, context: &mut UpdateContext) {
        let GameScreen::Debrief(debrief) = &self.screen else { return };
        match &debrief.debrief.costliest {
            Some(mistake) => context.requests.then(Action::Course(CourseAction::Open(mistake.lesson))),
            None => context.say(super::wording::NO_MISTAKE),
        }
    }

    /// Whether codes have come in for the word on show.
    fn has_room(&self) -> bool {
        self.room.as_ref().is_some_and(|room| room.seed() == self.word())
    }

    /// The room's leaderboard, while it covers the game's screen.
    pub fn room_on_show(&self) -> Option<&RoomView> {
        self.room.as_ref().filter(|_| self.shows_room)
    }

    /// Adds the codes in a pasted chat to the room of the word on show.
    pub fn take_codes(&mut self, chat: &str, context: &mut UpdateContext) {
        let known = self.room.clone().filter(|_| self.has_room());
        let mut room = known.unwrap_or_else(|| RoomView::new(self.word().clone()));
        if !room.take(chat) {
            return context
                .say("There is no game's code in that. One starts with ONCALL, and y copies it after week 4.");
        }
        self.room = Some(room);
        self.shows_room = true;
    }

    /// The room's leaderboard takes every action while it is on show.
    pub(in crate::ui::game) fn update_room(&mut self, action: &GameAction, context: &mut UpdateContext) {
        match (action, &mut self.room) {
            (GameAction::Cursor(Cursor::Back) | GameAction::GoOn | GameAction::GoBack, _) => self.shows_room = false,
            (GameAction::Cursor(cursor), Some(room)) => room.move_cursor(*cursor),
            (GameAction::Advance, _) => context.requests.then(Action::Course(CourseAction::GoOn)),
            _ => {}
        }
    }
}
