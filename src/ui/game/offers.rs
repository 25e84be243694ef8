//! What the player can do on each screen. The cells show these as a menu, and the page as buttons.

use super::{GameScreen, GameView, move_for};
use crate::base::text::plural;
use crate::lesson::game::{Design, Game, Move, RUNS_IN_READING, Refusal, STEPS};
use crate::ui::action::{Action, ChangeFor, Cursor, GameAction};

pub struct Offer {
    pub key: &'static str,
    pub id: &'static str,
    pub label: String,
    /// The days that it takes, or that this week's has been used. It is empty for what is free.
    pub price: String,
    /// Whether the calendar allows it now.
    pub is_open: bool,
    pub action: Action,
}

impl Offer {
    fn new(key: &'static str, id: &'static str, label: impl Into<String>, action: GameAction) -> Self {
        Self::of_action(key, id, label, Action::Game(action))
    }

    fn of_action(key: &'static str, id: &'static str, label: impl Into<String>, action: Action) -> Self {
        Self { key, id, label: label.into(), price: String::new(), is_open: true, action }
    }

    fn enter(id: &'static str, label: impl Into<String>) -> Self {
        Self::new("Enter", id, label, GameAction::GoOn)
    }

    fn taking(self, played: &Move, game: &Game) -> Self {
        let refusal = game.refusal_of_kind(played);
        let price = match refusal {
            Some(Refusal::AlreadyShipped) => "(used)".into(),
            _ => plural(played.days().into(), "day"),
        };
        Self { price, is_open: refusal.is_none(), ..self }
    }
}

pub fn of(view: &GameView) -> Vec<Offer> {
    let [trial, ship] = [ChangeFor::Trial, ChangeFor::Shipping].map(|purpose| move_for(purpose, Design::default()));
    let game = &view.game;
    match &view.screen {
        GameScreen::Debrief(debrief) => {
            let next = debrief.page.turned(1).map(|page| format!("Next: {}", page.name().to_lowercase()));
            vec![Offer::enter("next", next.unwrap_or("Play again".into()))]
        }
        _ if view.watching.is_some() => vec![
            Offer::enter("next", "Next"),
            Offer::new("PgUp", "back", "Back", GameAction::GoBack),
            Offer::of_action("Esc", "stop", "Stop watching", Action::Cursor(Cursor::Back)),
        ],
        GameScreen::Opening(_) => {
            let mut offers = vec![
                Offer::enter("start", "Start"),
                Offer::new("w", "word", "Type a word", GameAction::AskForWord),
                Offer::new("n", "new", "Another word", GameAction::NewWord),
                Offer::new("PgDn", "watch", "Watch a game", GameAction::Advance),
            ];
            if view.is_under_way() {
                offers.push(Offer::new("b", "continue", "Back to your game", GameAction::Continue));
            }
            offers
        }
        GameScreen::Dashboard => {
            let play = |key, id, label: &str, played: Move| {
                Offer::new(key, id, label, GameAction::Play(played.clone())).taking(&played, game)
            };
            vec![
                play("r", "read", &format!("Read {RUNS_IN_READING} runs"), Move::Read),
                play("j", "judge", "Test the judge", Move::TestJudge),
                Offer::new("t", "trial", "Trial a change", GameAction::OpenBoard(ChangeFor::Trial))
                    .taking(&trial, game),
                Offer::new("f", "fix", "Fix a step", GameAction::PickStep).taking(&Move::Fix(0), game),
                Offer::new("s", "ship", "Ship a change", GameAction::OpenBoard(ChangeFor::Shipping))
                    .taking(&ship, game),
                Offer::enter("end", "End the week"),
            ]
        }
        GameScreen::Judging(judging) if !judging.shows_answer => vec![
            Offer::new("r", "right", "It is right", GameAction::Judge { is_right: true }),
            Offer::new("w", "wrong", "It is wrong", GameAction::Judge { is_right: false }),
        ],
        GameScreen::Judging(judging) if judging.is_finished() => vec![Offer::enter("next", "Count them all")],
        GameScreen::Judging(_) => vec![Offer::enter("next", "Next run")],
        GameScreen::Run(_) => vec![Offer::enter("back", "Back to the dashboard")],
        GameScreen::Fix(step) => {
            vec![Offer::enter("do-fix", format!("Fix {}", STEPS[*step])).taking(&Move::Fix(*step), game)]
        }
        GameScreen::Board(purpose) => {
            let run = Offer::new("t", "do-trial", "Run the trial", GameAction::UseChange(ChangeFor::Trial))
                .taking(&trial, game);
            let send =
                Offer::new("s", "do-ship", "Ship it", GameAction::UseChange(ChangeFor::Shipping)).taking(&ship, game);
            if *purpose == ChangeFor::Trial { vec![run, send] } else { vec![send, run] }
        }
        GameScreen::WeekEnd if game.is_over() => vec![Offer::enter("truth", "See what really happened")],
        GameScreen::WeekEnd => vec![Offer::enter("week", format!("Start week {}", game.dashboard().week + 1))],
    }
}
