//! What a clicker does in the game. For a room with no devices, it steps through a built-in player's game.

use std::mem::replace;

use super::debrief::DebriefView;
use super::{GameScreen, GameView};
use crate::lesson::game::{Game, Move, Player};
use crate::ui::action::{Action, CourseAction, Cursor};
use crate::ui::context::UpdateContext;

const PLAYER: Player = Player::Measurer;
const INTRODUCTION: &str = "A built-in player plays for you, one move a click. What would you do first?";
const ABOUT_A_WRONG_RUN: &str = "This is one of the runs that it read. Would you have noticed?";

/// What was on show before a click.
#[derive(Clone, Debug)]
struct Moment {
    game: Game,
    screen: GameScreen,
    remark: String,
}

/// A built-in player's game, while it is on show in place of the person's own.
#[derive(Clone, Debug)]
pub struct Watching {
    /// The first of these is the person's own game.
    earlier: Vec<Moment>,
    /// The last move, and the reason for it.
    pub remark: String,
}

impl GameView {
    /// Before a first move this starts the built-in player's game. After the debrief it goes on to the next lesson.
    pub(super) fn advance(&mut self, context: &mut UpdateContext) {
        let is_untouched = matches!(self.screen, GameScreen::Opening(_)) || self.game.turns().is_empty();
        let next_lesson = Action::Course(CourseAction::GoOn);
        match &mut self.screen {
            GameScreen::Debrief(debrief) => match debrief.page.turned(1) {
                Some(page) => debrief.page = page,
                None => context.requests.then(next_lesson),
            },
            _ if self.watching.is_some() => self.watch_next_move(),
            _ if is_untouched => self.start_watching(),
            _ if self.game.is_over() => self.screen = self.home(),
            _ => context.requests.then(next_lesson),
        }
    }

    pub(super) fn go_back(&mut self, context: &mut UpdateContext) {
        if let GameScreen::Debrief(debrief) = &mut self.screen
            && let Some(page) = debrief.page.turned(-1)
        {
            debrief.page = page;
        } else if let Some(watching) = &self.watching {
            self.rewind_to(watching.earlier.len() - 1);
        } else {
            context.requests.then(Action::Course(CourseAction::GoBack));
        }
    }

    /// Brings back the person's own game, as it was.
    pub(super) fn stop_watching(&mut self) {
        self.rewind_to(0);
    }

    /// How many clicks the built-in player's game has had.
    pub fn clicks_watched(&self) -> Option<usize> {
        let pages = if let GameScreen::Debrief(debrief) = &self.screen { debrief.page as usize } else { 0 };
        self.watching.as_ref().map(|watching| watching.earlier.len() + pages)
    }

    /// Shows the built-in player's game as so many clicks leave it.
    pub fn watch_clicks(&mut self, clicks: u8) {
        self.start_watching();
        for _ in 1..clicks {
            match &mut self.screen {
                GameScreen::Debrief(debrief) => debrief.move_cursor(Cursor::Right(1)),
                _ => self.watch_next_move(),
            }
        }
    }

    fn start_watching(&mut self) {
        self.watch(Game::new(self.word().clone()), GameScreen::Dashboard, INTRODUCTION.into());
    }

    fn rewind_to(&mut self, clicks: usize) {
        let Some(mut watching) = self.watching.take() else { return };
        let Some(Moment { game, screen, remark }) = watching.earlier.drain(clicks..).next() else { return };
        self.game = game;
        self.screen = screen;
        self.watching = (clicks > 0).then_some(Watching { remark, ..watching });
    }

    fn watch(&mut self, game: Game, screen: GameScreen, remark: String) {
        let watching = self.watching.get_or_insert(Watching { earlier: Vec::new(), remark: String::new() });
        watching.earlier.push(Moment {
            game: replace(&mut self.game, game),
            screen: replace(&mut self.screen, screen),
            remark: replace(&mut watching.remark, remark),
        });
    }

    fn watch_next_move(&mut self) {
        let mut game = self.game.clone();
        if let Some(place) = self.wrong_run_to_show() {
            return self.watch(game, GameScreen::Run(place), ABOUT_A_WRONG_RUN.into());
        }
        let Some((next, reason)) = PLAYER.next_move(&game) else {
            let debrief = GameScreen::Debrief(Box::new(DebriefView::of(&game, Some(PLAYER))));
            return self.watch(game, debrief, String::new());
        };
        let screen = if next == Move::EndWeek { GameScreen::WeekEnd } else { GameScreen::Dashboard };
        let remark = format!("Its move: {}. {reason}", next.words(game.design()));
        if game.play(next).is_ok() {
            self.watch(game, screen, remark);
        }
    }

    /// Straight after the first reading, the room is shown one of its wrong runs.
    fn wrong_run_to_show(&self) -> Option<usize> {
        let has_just_read = self.game.turns().last()?.played == Move::Read && self.readings().count() == 1;
        let reading =
            self.latest_reading().filter(|_| has_just_read && matches!(self.screen, GameScreen::Dashboard))?;
        reading.runs.iter().position(|run| !run.slips.is_empty())
    }
}
