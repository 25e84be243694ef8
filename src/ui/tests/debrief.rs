//! The game's debrief, its room, and the built-in player's game.

use super::controls::checked_panel;
use super::*;
use crate::lesson::game::{Game, Move, Player, Seed, whole_dollars};
use crate::ui::action::GameAction;
use crate::ui::game::GameScreen;

fn word() -> Seed {
    Seed::from_number(0)
}

fn opening() -> Session {
    let mut session = open("");
    session.act(Action::Course(CourseAction::Open("on-call")));
    session.wait_until(|app| app.game_view().is_some());
    session
}

/// A game with one reading, a fix of a step that was hardly ever wrong, and nothing more.
fn careless_game() -> Game {
    let mut game = Game::new(word());
    for played in [Move::Read, Move::Fix(1), Move::EndWeek, Move::EndWeek, Move::EndWeek, Move::EndWeek] {
        game.play(played).unwrap();
    }
    game
}

fn debrief_of(game: Game) -> Session {
    let mut session = opening();
    session.act(Action::Game(GameAction::Resume(Box::new(game))));
    session
}

fn all_sizes(session: &mut Session) -> String {
    for size in [(0, 0), (12, 4), (60, 16)] {
        session.screen(size.0, size.1);
    }
    checked_panel(session.app());
    [session.screen(80, 24), session.picture(42, 18)].join("\n")
}

fn assert_survives_a_reload(session: &mut Session) {
    let bookmark = session.app().bookmark();
    let mut reloaded = opening();
    reloaded.host.app.restore_screen(&[bookmark.shared, bookmark.private].concat()).unwrap();
    assert_eq!(reloaded.screen(80, 24), session.screen(80, 24));
}

#[test]
fn the_debrief_gives_the_truth_the_money_and_the_hidden_world() {
    let game = careless_game();
    let totals = game.totals();
    let mut session = debrief_of(game.clone());
    session.shows(&[&format!("{} of your 8,000 customers", crate::base::text::grouped(totals.wrong.into()))]);
    insta::assert_snapshot!("truth", all_sizes(&mut session));

    let best = whole_dollars(Player::Measurer.play(word()).totals().money());
    session.keys("Enter").shows(&[&whole_dollars(totals.money()), &best, "The decision that cost most"]);
    insta::assert_snapshot!("money", all_sizes(&mut session));

    session.keys("→").shows(&["The weak step was", "chose to fix decide", &game.code()]);
    insta::assert_snapshot!("world", all_sizes(&mut session));
    assert!(session.app().panel().buttons().any(|button| button.note == game.code()));

    assert_survives_a_reload(&mut session);
}

#[test]
fn the_debrief_opens_its_lesson_and_offers_another_go() {
    let mut session = debrief_of(careless_game());
    session.keys("→ e").wait_until(|app| app.play().is_some());
    let mistake = crate::lesson::game::Debrief::of(&careless_game()).costliest.unwrap();
    assert_eq!(session.app().play().unwrap().lesson.heading.name, mistake.lesson);

    let mut session = debrief_of(careless_game());
    let view = session.keys("a").app().game_view().unwrap();
    assert!(view.game.turns().is_empty() && *view.word() == word() && matches!(view.screen, GameScreen::Dashboard));

    let mut session = debrief_of(careless_game());
    assert_eq!(*session.keys("n").app().game_view().unwrap().word(), word().next());
}

#[test]
fn pasted_codes_are_played_again_and_ranked_and_the_others_get_a_message() {
    let [idle, textbook, measurer] = Player::RIVALS.map(|player| player.play(word()).code());
    let foreign = Player::Idle.play(word().next()).code();
    let damaged = &measurer[..measurer.len() - 1];
    let mut unfinished = Game::new(word());
    unfinished.play(Move::Read).unwrap();
    let chat = format!(
        "Table one: {idle}\nTable two: {textbook}\nTable three: {}\nTable one: {measurer}\nTable four: {foreign}\n\
         Table five: {damaged}\nTable six: {}\nTable two: {damaged}",
        careless_game().code(),
        unfinished.code()
    );
    let mut session = opening();
    session.keys(":hello").shows(&["There is no game's code in that."]);
    for _ in 0..2 {
        session.input(UserInput::Paste(chat.clone()));
    }
    session.shows(&["3 games on the word", "3 refused codes"]);
    insta::assert_snapshot!("room", all_sizes(&mut session));

    assert_survives_a_reload(&mut session);
    assert!(session.app().bookmark().shared.iter().all(|(_, text)| !text.contains("Table")));

    let panel = session.app().panel();
    let note = |name: &str| &panel.buttons().find(|button| button.label.ends_with(name)).unwrap().note;
    assert_eq!(note("Table one"), note("Measures first (built in)"));
    assert_eq!(note("Table two"), note("Follows the textbook (built in)"));
    assert!(note("Table four").contains(&format!("the word “{}”", word().next())));
    assert!(note("Table five").contains("typing slip"));
    assert!(note("Table six").contains("not finished"));
    assert!(matches!(session.keys("Esc").app().game_view().unwrap().screen, GameScreen::Opening(_)));
}

#[test]
fn a_clicker_alone_plays_a_built_in_players_game_to_its_debrief_and_goes_on() {
    let mut session = opening();
    session.keys("PgDn").shows(&["A built-in player"]).keys("PgDn").shows(&["Its move: read"]);
    let after_reading = session.screen(80, 24);
    checked_panel(session.app());
    session.keys("r f PgDn").shows(&["This is one of the runs"]).keys("PgUp");
    assert_eq!(session.screen(80, 24), after_reading);
    assert_survives_a_reload(&mut session);
    for _ in 0..30 {
        if !matches!(session.app().game_view().unwrap().screen, GameScreen::Debrief(_)) {
            session.keys("PgDn");
        }
    }
    session.shows(&["What really happened?"]);
    let view = session.app().game_view().unwrap();
    assert_eq!(view.game.code(), Player::Measurer.play(word()).code());
    assert!(!view.is_finished() && view.saved(session.app().document()).is_none());
    assert_survives_a_reload(session.keys("PgDn"));
    session.keys("PgDn*2").wait_until(|app| app.play().is_some());
}

#[test]
fn watching_leaves_a_persons_own_game_as_it_was() {
    let mut session = opening();
    let code = session.keys("Enter j").app().game_view().unwrap().game.code();
    session.keys("n PgDn*4 Esc");
    assert_eq!(session.app().game_view().unwrap().game.code(), code);
}
