//! A game in progress as short texts, for the progress file and for a bookmark.

use super::judging::Judging;
use super::room::RoomView;
use super::{GameScreen, GameView};
use crate::base::{Error, Result};
use crate::lesson::SavedGame;
use crate::lesson::game::{Design, Game, STEPS};
use crate::scenario::changes;
use crate::ui::action::{ChangeFor, Cursor};
use crate::ui::document::Document;

impl GameView {
    /// `None` until a game has been started.
    pub fn saved(&self, document: &Document) -> Option<SavedGame> {
        let screen = match &self.screen {
            _ if self.watching.is_some() => return None,
            GameScreen::Opening(_) if self.game.turns().is_empty() => return None,
            GameScreen::Opening(_) | GameScreen::Dashboard => String::new(),
            GameScreen::Debrief(debrief) => format!("debrief {}", debrief.page as usize),
            GameScreen::Judging(judging) => {
                let answers = judging.answers.iter().map(|is_right| if *is_right { " right" } else { " wrong" });
                let name = if judging.shows_answer { "judged" } else { "judging" };
                std::iter::once(name).chain(answers).collect()
            }
            GameScreen::Run(place) => format!("run {place}"),
            GameScreen::Fix(step) => format!("fix {step}"),
            GameScreen::Board(purpose) => {
                let name = if *purpose == ChangeFor::Trial { "trial" } else { "ship" };
                let moved = changes(&self.game.design().scenario(), document.scenario());
                moved.iter().fold(name.into(), |text, change| format!("{text} {change}"))
            }
            GameScreen::WeekEnd => "week".into(),
        };
        Some(SavedGame { code: self.game.code(), screen })
    }

    /// Plays the code again. A screen that does not fit the game gives way to the dashboard.
    pub fn restore(&mut self, saved: &SavedGame, document: &mut Document) -> Result<()> {
        let game = Game::from_code(&saved.code);
        self.take_up(game.map_err(|error| Error::new(format!("Your saved game cannot be opened. {error}")))?);
        *document = Document::of(self.game.design().scenario(), None);
        if let Some(screen) = self.read_screen(&saved.screen, document) {
            self.screen = screen;
        }
        self.follow(document);
        Ok(())
    }

    /// Whether the room's leaderboard is on show, and then its games, a line each.
    pub fn saved_room(&self) -> Option<String> {
        let room = self.room.as_ref().filter(|room| room.seed() == self.word())?;
        let first = if self.shows_room { "shown" } else { "hidden" };
        Some(std::iter::once(first.into()).chain(room.lines()).collect::<Vec<String>>().join("\n"))
    }

    pub fn restore_room(&mut self, text: &str) -> Option<()> {
        let mut lines = text.lines();
        let is_shown = lines.next()? == "shown";
        self.room = Some(RoomView::from_lines(self.word().clone(), lines)?);
        self.shows_room = is_shown;
        Some(())
    }

    fn read_screen(&self, text: &str, document: &mut Document) -> Option<GameScreen> {
        let mut words = text.split_whitespace();
        let place_below = |word: Option<&str>, count: usize| word?.parse().ok().filter(|place| *place < count);
        match words.next()? {
            "week" if !self.game.dashboard().weeks.is_empty() => Some(GameScreen::WeekEnd),
            "debrief" => {
                let GameScreen::Debrief(mut debrief) = self.screen.clone() else { return None };
                debrief.move_cursor(Cursor::To(words.next()?.parse().ok()?));
                Some(GameScreen::Debrief(debrief))
            }
            _ if self.game.is_over() => None,
            name @ ("judging" | "judged") => {
                let mut judging = Judging::of(self.readings().next()?)?;
                judging.answers = words.map(|word| word == "right").take(judging.count()).collect();
                judging.shows_answer = judging.is_finished() || (name == "judged" && !judging.answers.is_empty());
                Some(GameScreen::Judging(judging))
            }
            "run" => place_below(words.next(), self.latest_reading()?.runs.len()).map(GameScreen::Run),
            "fix" => place_below(words.next(), STEPS.len()).map(GameScreen::Fix),
            name @ ("trial" | "ship") => {
                let mut board = self.game.design().scenario();
                for assignment in words {
                    board.assign(assignment).ok()?;
                }
                document.commit(Design::of(&board).scenario(), None);
                Some(GameScreen::Board(if name == "trial" { ChangeFor::Trial } else { ChangeFor::Shipping }))
            }
            _ => None,
        }
    }
}
