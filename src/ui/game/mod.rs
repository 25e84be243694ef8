//! On call, for one player. The screens read only what the game lets a player see.

mod clicker;
pub mod controls;
mod debrief;
mod draw;
mod judging;
mod offers;
mod room;
mod saved;
mod wording;

pub use draw::{draw, draw_alone};

use super::action::{Action, BoardAction, ChangeFor, CourseAction, Cursor, DebriefAction, GameAction};
use super::board::BoardView;
use super::context::UpdateContext;
use super::cursor::stepped;
use super::dialog::{AskedFor, Confirm, Dialog, TextBox};
use super::document::Document;
use crate::base::text::plural;
use crate::base::{Error, Result};
use crate::lesson::game::{Design, Game, Move, Outcome, Reading, STEPS, Seed, looks_like_code};
use clicker::Watching;
use debrief::DebriefView;
use judging::Judging;
use room::RoomView;

/// What fills the screen in the game.
#[derive(Clone, Debug)]
pub enum GameScreen {
    /// The rules, and the word that a new game would have.
    Opening(Seed),
    Dashboard,
    /// The player judges some runs of their first reading.
    Judging(Judging),
    /// One run of the latest reading, with its slips marked.
    Run(usize),
    /// The choice of a step to fix, with the cursor's place.
    Fix(usize),
    Board(ChangeFor),
    WeekEnd,
    Debrief(Box<DebriefView>),
}

/// The screens that have the same keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKeys {
    Opening,
    Dashboard,
    Judging,
    Run,
    Fix,
    Board,
    Debrief,
    Room,
    /// Those that hold on every screen of the game.
    All,
}

impl GameKeys {
    pub const EACH: [Self; 9] = [
        Self::Opening,
        Self::Dashboard,
        Self::Judging,
        Self::Run,
        Self::Fix,
        Self::Board,
        Self::Debrief,
        Self::Room,
        Self::All,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Opening => "On call: the opening",
            Self::Dashboard => "On call: the dashboard",
            Self::Judging => "On call: judging a run",
            Self::Run => "On call: the runs",
            Self::Fix => "On call: a fix",
            Self::Board => "On call: a change",
            Self::Debrief => "On call: the debrief",
            Self::Room => "On call: the room",
            Self::All => "On call",
        }
    }
}

#[derive(Clone, Debug)]
pub struct GameView {
    /// The name that it was opened by, as a lesson.
    pub name: String,
    pub game: Game,
    pub screen: GameScreen,
    /// The board on which a change is made. Its document has the levers' settings, and nothing of the hidden world.
    pub board: BoardView,
    /// While there is one, `game` is a built-in player's.
    watching: Option<Watching>,
    room: Option<RoomView>,
    shows_room: bool,
}

impl GameView {
    /// The opening screen, and the document for its board. Every first game has one word, so a room starts alike.
    pub fn new(name: &str) -> (Self, Document) {
        let seed = Seed::from_number(0);
        let game = Game::new(seed.clone());
        let document = Document::of(game.design().scenario(), None);
        let board = BoardView::offering(Design::levers());
        (
            Self {
                name: name.into(),
                game,
                screen: GameScreen::Opening(seed),
                board,
                watching: None,
                room: None,
                shows_room: false,
            },
            document,
        )
    }

    pub fn has_keys(&self, keys: GameKeys) -> bool {
        let own = match &self.screen {
            _ if self.shows_room => GameKeys::Room,
            GameScreen::Debrief(_) => GameKeys::Debrief,
            _ if self.watching.is_some() => GameKeys::All,
            GameScreen::Opening(_) => GameKeys::Opening,
            GameScreen::Dashboard => GameKeys::Dashboard,
            GameScreen::Judging(judging) if !judging.shows_answer => GameKeys::Judging,
            GameScreen::Run(_) => GameKeys::Run,
            GameScreen::Fix(_) => GameKeys::Fix,
            GameScreen::Board(_) => GameKeys::Board,
            GameScreen::Judging(_) | GameScreen::WeekEnd => GameKeys::All,
        };
        keys == own || keys == GameKeys::All
    }

    /// The word on show: the one on offer, or else the game's.
    pub fn word(&self) -> &Seed {
        if let GameScreen::Opening(seed) = &self.screen { seed } else { self.game.seed() }
    }

    /// Opens on a word that a link or a flag gives, unless it is the one on show.
    pub fn offer_word(&mut self, seed: Seed) {
        if *self.word() != seed {
            self.screen = GameScreen::Opening(seed);
        }
    }

    /// Whether the player has played to the end.
    pub fn is_finished(&self) -> bool {
        self.game.is_over() && self.watching.is_none()
    }

    fn is_under_way(&self) -> bool {
        !self.game.turns().is_empty() && !self.game.is_over()
    }

    fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.game.turns().iter().filter_map(|turn| match &turn.outcome {
            Outcome::Read(reading) => Some(reading),
            _ => None,
        })
    }

    pub fn latest_reading(&self) -> Option<&Reading> {
        self.readings().last()
    }

    /// The screen that the game comes back to.
    fn home(&self) -> GameScreen {
        match self.game.is_over() {
            true => GameScreen::Debrief(Box::new(DebriefView::of(&self.game, None))),
            false => GameScreen::Dashboard,
        }
    }

    pub fn update(&mut self, action: GameAction, context: &mut UpdateContext) {
        if matches!(action, GameAction::Offer(_) | GameAction::Start(_) | GameAction::Resume(_)) {
            self.stop_watching();
            self.shows_room = false;
        }
        let is_watching = self.watching.is_some();
        match action {
            _ if self.shows_room => self.update_room(&action, context),
            GameAction::Cursor(Cursor::Back) if is_watching => self.stop_watching(),
            GameAction::GoOn if is_watching && !self.has_keys(GameKeys::Debrief) => self.advance(context),
            GameAction::Cursor(cursor) => self.move_cursor(cursor, context),
            GameAction::Board(action) if self.has_keys(GameKeys::Board) => self.board.update(action, context),
            GameAction::Board(_) => {}
            GameAction::GoOn => self.go_on(context),
            GameAction::Advance => self.advance(context),
            GameAction::GoBack => self.go_back(context),
            GameAction::NewWord => self.screen = GameScreen::Opening(self.word().next()),
            GameAction::Offer(seed) => self.screen = GameScreen::Opening(seed),
            GameAction::AskForWord => {
                let about = "Everyone who types the same word plays the same four weeks. A game's code works too.";
                let text_box = TextBox::new(AskedFor::GameWord, "Your word", about, &self.word().to_string());
                context.requests.open(Dialog::TextBox(text_box));
            }
            GameAction::Start(seed) => self.take_up(Game::new(seed)),
            GameAction::Resume(game) => self.take_up(*game),
            GameAction::Continue if self.game.turns().is_empty() => {}
            GameAction::Continue => self.screen = self.home(),
            GameAction::Play(played) => self.play(played, context),
            GameAction::Judge { is_right } => {
                if let GameScreen::Judging(judging) = &mut self.screen {
                    judging.answer(is_right);
                }
            }
            GameAction::ShowRuns => self.show_runs(context),
            GameAction::PickStep => self.pick_step(context),
            GameAction::OpenBoard(purpose) => self.open_board(purpose, context),
            GameAction::UseChange(purpose) => self.use_change(purpose, context),
        }
    }

    /// Keeps out of sight the levers that have nothing to act on.
    pub fn follow(&mut self, document: &Document) {
        self.board.offer_unlocked(Design::levers(), document.scenario());
    }

    /// Takes the text of the box for a word.
    pub fn enter_word(&self, text: &str, context: &mut UpdateContext) -> Result<()> {
        if looks_like_code(text) {
            let game = Game::from_code(text).map_err(|error| Error::new(error.to_string()))?;
            self.replace_game(GameAction::Resume(Box::new(game)), context);
        } else {
            context.requests.then(Action::Game(GameAction::Offer(Seed::parse(text)?)));
        }
        Ok(())
    }

    /// Asks first, if a game would be lost.
    fn replace_game(&self, action: GameAction, context: &mut UpdateContext) {
        if self.is_under_way() {
            let question = format!("Give up your unfinished game of \"{}\"?", self.game.seed());
            context.requests.open(Dialog::Confirm(Confirm::new(question, Action::Game(action))));
        } else {
            context.requests.then(Action::Game(action));
        }
    }

    fn take_up(&mut self, game: Game) {
        self.game = game;
        self.screen = self.home();
    }

    /// What Enter does.
    fn go_on(&mut self, context: &mut UpdateContext) {
        match &mut self.screen {
            GameScreen::Opening(seed) => {
                let start = GameAction::Start(seed.clone());
                self.replace_game(start, context);
            }
            GameScreen::Dashboard => self.end_week(context),
            GameScreen::Judging(judging) if !judging.shows_answer => context.say("Is the reply right? Press r or w."),
            GameScreen::Judging(judging) if !judging.is_finished() => judging.shows_answer = false,
            GameScreen::Judging(judging) => {
                context.say(judging.score());
                self.screen = GameScreen::Dashboard;
            }
            &mut GameScreen::Fix(step) => self.play(Move::Fix(step), context),
            GameScreen::Board(_) => self.board.update(BoardAction::Cursor(Cursor::Enter), context),
            GameScreen::Run(_) | GameScreen::WeekEnd => self.screen = self.home(),
            GameScreen::Debrief(debrief) => match debrief.page.turned(1) {
                Some(page) => debrief.page = page,
                None => self.update_debrief(DebriefAction::NewWord, context),
            },
        }
    }

    fn move_cursor(&mut self, cursor: Cursor, context: &mut UpdateContext) {
        let runs = self.latest_reading().map_or(0, |reading| reading.runs.len());
        match (&mut self.screen, cursor) {
            (GameScreen::Opening(_) | GameScreen::Dashboard | GameScreen::Debrief(_), Cursor::Back) => {
                context.requests.then(Action::Course(CourseAction::Leave));
            }
            (_, Cursor::Back) => self.screen = self.home(),
            (GameScreen::Debrief(debrief), cursor) => debrief.move_cursor(cursor),
            (GameScreen::Board(_), cursor) => self.board.update(BoardAction::Cursor(cursor), context),
            (GameScreen::Run(place), Cursor::Right(by) | Cursor::Down(by)) => *place = stepped(*place, by, runs),
            (GameScreen::Run(place), Cursor::To(to)) if to < runs => *place = to,
            (GameScreen::Fix(step), Cursor::Down(by)) => *step = stepped(*step, by, STEPS.len()),
            (GameScreen::Fix(step), Cursor::To(to)) if to < STEPS.len() => *step = to,
            _ => {}
        }
    }

    fn play(&mut self, played: Move, context: &mut UpdateContext) {
        let ends_week = matches!(played, Move::EndWeek);
        let is_first_reading = matches!(played, Move::Read) && self.latest_reading().is_none();
        if let Err(refusal) = self.game.play(played) {
            return context.say(refusal.to_string());
        }
        let judging = self.latest_reading().filter(|_| is_first_reading).and_then(Judging::of);
        self.screen = match judging {
            Some(judging) => GameScreen::Judging(judging),
            None if ends_week => GameScreen::WeekEnd,
            None => GameScreen::Dashboard,
        };
    }

    fn end_week(&mut self, context: &mut UpdateContext) {
        match self.game.dashboard().days_left {
            0 => self.play(Move::EndWeek, context),
            days => {
                let question = format!("End the week, and leave {} unused?", plural(days.into(), "day"));
                let end = Action::Game(GameAction::Play(Move::EndWeek));
                context.requests.open(Dialog::Confirm(Confirm::new(question, end)));
            }
        }
    }

    /// Opens the latest reading at its first wrong run.
    fn show_runs(&mut self, context: &mut UpdateContext) {
        match self.latest_reading() {
            Some(reading) => {
                let first_wrong = reading.runs.iter().position(|run| !run.slips.is_empty());
                self.screen = GameScreen::Run(first_wrong.unwrap_or(0));
            }
            None => context.say("You have read no runs yet."),
        }
    }

    /// Whether the calendar allows a move of this kind. If it does not, the player is told.
    fn allows(&self, wanted: &Move, context: &mut UpdateContext) -> bool {
        self.game.refusal_of_kind(wanted).inspect(|refusal| context.say(refusal.to_string())).is_none()
    }

    fn pick_step(&mut self, context: &mut UpdateContext) {
        if self.allows(&Move::Fix(0), context) {
            self.screen = GameScreen::Fix(self.game.dashboard().read.worst_step().unwrap_or(0));
        }
    }

    fn open_board(&mut self, purpose: ChangeFor, context: &mut UpdateContext) {
        if !self.allows(&move_for(purpose, Design::default()), context) {
            return;
        }
        *context.document = Document::of(self.game.design().scenario(), None);
        if let Some(trial) = self.game.promising_trial().filter(|_| purpose == ChangeFor::Shipping) {
            context.document.commit(trial.design.scenario(), None);
            context.say("The board has the change that did best in your trials. u takes it off.");
        }
        self.board.cursor = 0;
        self.screen = GameScreen::Board(purpose);
    }

    fn use_change(&mut self, purpose: ChangeFor, context: &mut UpdateContext) {
        let design = Design::of(context.scenario());
        self.play(move_for(purpose, design), context);
    }
}

fn move_for(purpose: ChangeFor, design: Design) -> Move {
    match purpose {
        ChangeFor::Trial => Move::Trial(design),
        ChangeFor::Shipping => Move::Ship(design),
    }
}
