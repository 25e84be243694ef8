//! On call, as one player meets it.

use super::controls::checked_panel;
use super::{Session, open, open_keeping_progress};
use crate::lesson::game::{Game, Move, Seed, WEEKS};
use crate::lesson::{Lesson, catalog};
use crate::terminal::files::lessons::open_lesson;
use crate::terminal::files::progress;
use crate::ui::action::{Action, CourseAction};
use crate::ui::game::GameScreen;

fn on_call() -> Lesson {
    open_lesson("on-call").unwrap()
}

fn opened() -> Session {
    let mut session = open("task.steps=2");
    session.start(&on_call());
    session
}

impl Session {
    fn game(&self) -> &Game {
        &self.app().game_view().unwrap().game
    }

    fn game_screen(&self) -> &GameScreen {
        &self.app().game_view().unwrap().screen
    }
}

/// Reading the first runs, and calling each of the five right.
const FIRST_READING: &str = "r r Enter r Enter r Enter r Enter r Enter";

#[test]
fn a_whole_game_is_played_by_keys_and_by_controls_alike() {
    let mut keys = opened();
    keys.keys("w :Walnut Enter").shows(&["Your word is \"walnut\""]);
    keys.keys("Enter").shows(&["Week 1 of 4 · 5 days left", "Everything is green", "read some runs"]);
    keys.keys(FIRST_READING).shows(&["You judged", "20 read"]);
    keys.keys("j").shows(&["The judge caught"]);
    keys.keys("f ↑*7 ↓ Enter").shows(&["You fixed the \"identify\" step."]);
    keys.keys("t").shows(&["That takes 2 days"]);
    keys.keys("Enter y").shows(&["Week 1 is over", "You found"]);
    keys.keys("Enter t → t").shows(&["The trial", "a run earned"]);
    keys.keys("s u → s").shows(&["Your change is live."]);
    keys.keys("s").shows(&["You can ship one change a week."]);
    keys.keys("r Enter y").shows(&["Week 2 is over", "You found"]);
    keys.keys("Enter Enter y Enter Enter y Enter");
    assert!(keys.game().is_over() && keys.app().context().progress.done.contains("on-call"));

    let mut taps = opened();
    taps.press("game/word").fill("walnut").press("game/start").press("game/read");
    for _ in 0..5 {
        taps.press("game/wrong").press("game/next");
    }
    let end_week = |taps: &mut Session| {
        let panel = checked_panel(taps.press("game/end").app());
        let yes = panel.buttons().find(|button| button.key == "y").unwrap().id.clone();
        let way_on = if taps.press(&yes).game().is_over() { "game/truth" } else { "game/week" };
        taps.press(way_on);
    };
    end_week(taps.press("game/judge").press("game/fix").press("game/step/identify").press("game/do-fix"));
    taps.press("game/trial").press("lever/strategy.prompt/tuned").press("game/do-trial");
    taps.press("game/ship").press("lever/strategy.prompt/tuned").press("game/do-ship").press("game/read");
    (1..WEEKS).for_each(|_| end_week(&mut taps));
    assert_eq!(taps.game().code(), keys.game().code());
}

#[test]
fn a_slip_is_shown_only_after_the_player_has_judged() {
    let mut session = opened();
    session.keys("Enter r");
    let mut missed = 0;
    for _ in 0..5 {
        let asked = checked_panel(session.app());
        assert!(!serde_json::to_string(&asked).unwrap().contains("\"bad\""));
        assert!(!session.screen(80, 24).contains("│✗"));
        let answer = session.keys("r").screen(80, 24);
        assert_eq!(answer.contains("It got past you."), answer.contains("│✗"), "{answer}");
        missed += usize::from(answer.contains("│✗"));
        session.keys("Enter");
    }
    assert!(missed > 0);
    session.shows(&[&format!("You judged {} of 5", 5 - missed)]);
}

#[test]
fn the_board_is_the_same_in_every_world_and_has_no_figures() {
    let board = |word: &str| {
        let mut session = opened();
        session.keys(&format!("w :{word} Enter Enter s @safeguards.gate →"));
        let panel = serde_json::to_string(&checked_panel(session.app())).unwrap();
        [session.screen(120, 36).replace(word, ""), session.picture(42, 18), panel]
    };
    let shown = board("apple");
    assert_eq!(shown, board("melon"));
    let has_figure = |text: &String| {
        text.replace("?%", "").replace(" 0%", "").replace("in %", "").replace("% right at", "").contains('%')
    };
    assert!(!shown[..2].iter().any(has_figure) && !shown[2].contains("right, "), "{shown:#?}");
}

#[test]
fn leaving_quitting_and_reloading_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (number, keys) in ["r w Enter r", "j f ↓", "t →", "j Enter y"].into_iter().enumerate() {
        let file = folder.path().join(format!("progress-{number}.toml"));
        let mut first = open_keeping_progress("task.steps=2", Some(&file));
        let screen = first.start(&on_call()).keys("n Enter").keys(keys).screen(80, 24);
        let bookmark = first.app().bookmark();
        let code = first.game().code();
        assert!(first.keys("l :compounding Enter").app().game_view().is_none());
        assert_eq!(first.start(&on_call()).screen(80, 24), screen);
        first.host.finish();
        assert_eq!(progress::load(&file).game.unwrap().code, code);

        let mut second = open_keeping_progress("task.steps=2", Some(&file));
        assert_eq!(second.start(&on_call()).screen(80, 24), screen);
        assert_eq!(second.app().bookmark(), bookmark);

        let mut reloaded = opened();
        reloaded.host.app.restore_screen(&[bookmark.shared.clone(), bookmark.private.clone()].concat()).unwrap();
        assert_eq!(reloaded.app().bookmark(), bookmark);

        let mut colleague = opened();
        colleague.host.app.restore_screen(&bookmark.shared).unwrap();
        assert!(matches!(colleague.game_screen(), GameScreen::Opening(word) if word == second.game().seed()));
    }
}

#[test]
fn a_released_game_opens_where_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("progress.toml");
    std::fs::write(&file, include_str!("../../../tests/released/3/progress.toml")).unwrap();
    let mut session = open_keeping_progress("task.steps=2", Some(&file));
    session.start(&on_call()).shows(&["otter", "Week 2 of 4 · 4 days left", "To trial", "a graph"]);
    let moves: Vec<_> = session.game().turns().iter().map(|turn| turn.words.as_str()).collect();
    assert_eq!(moves, ["test the judge", "fix classify", "ship a tuned prompt", "end the week", "test the judge"]);
}

#[test]
fn a_damaged_game_gets_a_message_and_a_game_is_not_given_up_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("progress.toml");
    std::fs::write(&file, "done = []\ngame = 'ONCALL-walnut-22'").unwrap();
    let mut session = open_keeping_progress("task.steps=2", Some(&file));
    session.start(&on_call()).shows(&["Your saved game cannot be opened."]);
    session.keys("Enter j n Enter").shows(&["Give up your unfinished game"]);
    assert_eq!(session.keys("n b").game().turns().len(), 1);

    let mut other = Game::new(Seed::parse("walnut").unwrap());
    other.play(Move::Fix(0)).unwrap();
    assert_eq!(session.keys(&format!("n w :{} Enter y", other.code())).game().code(), other.code());
}

#[test]
fn a_word_that_is_given_for_a_path_is_offered_when_the_game_opens() {
    let mut session = open("task.steps=2");
    session.act(Action::Course(CourseAction::OfferWord(Seed::parse("otter").unwrap())));
    session.start(&on_call()).shows(&["Your word is \"otter\""]);
    session.keys("n Enter j Esc").start(&on_call()).shows(&["The judge caught"]);
}

#[test]
fn the_list_of_lessons_shows_no_figure_of_the_board() {
    let mut session = open("");
    assert!(session.screen(120, 36).contains("Of 100 requests"));
    assert!(!session.keys("l").shows(&["On call"]).screen(120, 36).contains("Of 100 requests"));
}

#[test]
fn resetting_progress_forgets_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("progress.toml");
    let mut session = open_keeping_progress("task.steps=2", Some(&file));
    session.start(&on_call()).keys("Enter j").act(Action::Course(CourseAction::Forget));
    assert!(session.keys("Esc").start(&on_call()).game().turns().is_empty());
    session.host.finish();
    assert_eq!(progress::load(&file).game, None);
}

#[test]
fn runs_are_offered_once_some_are_read_and_esc_ends_the_judging() {
    let mut session = opened();
    assert!(!session.keys("Enter").screen(80, 24).contains("see the runs"));
    session.keys("r Esc").shows(&["20 read", "see the runs"]);
}

#[test]
fn a_clicker_goes_through_the_game_and_back() {
    assert_eq!(catalog::names()[0], "on-call");
    let mut session = opened();
    session.keys("Enter j PgDn");
    assert!(session.app().play().is_some() && session.app().game_view().is_none());
    session.keys("PgUp").shows(&["The judge caught"]);
    assert!(session.keys("Esc").app().game_view().is_none());
}

#[test]
fn the_dashboard_fits_a_phone_and_a_small_terminal() {
    let mut session = opened();
    insta::assert_snapshot!("game_on_a_phone", session.keys("Enter").keys(FIRST_READING).picture(42, 18));
    insta::assert_snapshot!("game_trial", session.keys("t → t").screen(80, 24));
}
