//! Lessons in front of a room: pasted chats, the leaderboard, and the clicker.

use std::sync::Arc;

use super::{Session, open, open_keeping_progress};
use crate::base::work::{Work, finish};
use crate::lesson::{Play, catalog};
use crate::terminal::files::lessons::open_lesson;
use crate::terminal::files::progress;
use crate::ui::action::{Action, CourseAction, LessonAction};
use crate::ui::effect::Effect;
use crate::ui::input::UserInput;
use crate::ui::jobs::Queue;
use crate::ui::lesson::LessonScreen;

/// The keys that win `on-a-budget` at $0.95.
const A_DEAR_WIN: &str = "→*3 ↓ → ↓*2 → ↓ →*2 ↓ →*2 ↓ →";

fn playing(name: &str) -> Session {
    let mut app = open("");
    app.start(&open_lesson(name).unwrap());
    app
}

/// Twenty-five guesses with a median of 60, and two messages that do not count.
fn chat() -> String {
    let guesses = [90, 60, 35, 50, 70, 65, 80, 60, 45, 90, 55, 60, 75, 30, 85, 50, 65, 40, 70, 60, 10, 59, 81, 35];
    let line = |(seat, guess)| format!("10:02:{seat} From Person {seat} to Everyone: {guess}\r\n");
    let rest = "10:03:00 From Zoe to Everyone: is this on?\r\n10:03:01 From Zoe to Everyone: 20\r\n\
                10:03:09 From Zoe to Everyone: no, about 62%";
    (10..).zip(guesses).map(line).collect::<String>() + rest
}

impl Session {
    fn paste(&mut self, text: &str) -> &mut Self {
        self.input(UserInput::Paste(text.into()));
        self.wait_for(&Queue::ALL)
    }

    fn play(&self) -> &Play {
        self.app().play().unwrap()
    }

    fn code(&self) -> String {
        self.play().challenge().unwrap().code(self.app().scenario())
    }

    #[track_caller]
    fn hides(&mut self, text: &str) -> &mut Self {
        let screen = self.screen(120, 36);
        assert!(!screen.contains(text), "`{text}` in\n{screen}");
        self
    }
}

#[test]
fn a_pasted_chat_is_shown_without_names_and_becomes_a_histogram() {
    let mut app = playing("compounding");
    app.paste(&chat()).shows(&["25 answers in 27 messages", "60% ×4", "not counted: no guess in it"]);
    app.hides("Zoe").hides("Person");
    insta::assert_snapshot!("understood", app.screen(80, 24));
    app.keys("Enter").shows(&["the board says 34.9%", "median 60%"]);
    insta::assert_snapshot!("histogram", app.screen(80, 24));
    app.keys("PgUp").shows(&["25 answers"]).keys("1 x 3 PgDn").shows(&["28 answers"]);
    app.keys("Esc").start(&open_lesson("compounding").unwrap()).shows(&["28 answers"]);
    app.keys("PgUp Backspace*4 PgDn").hides("median");
}

#[test]
fn a_tally_is_that_many_votes_with_or_without_a_projector() {
    for keys in ["P", ""] {
        let mut app = playing("where-to-check");
        let labels = app.play().ballot().labels;
        app.keys(keys).keys(&format!("{} x 1 4 Space {} Enter", labels[2], labels[0]));
        assert_eq!(app.play().poll.guesses, [vec![2.0; 14], vec![0.0]].concat());
        app.shows(&["14 ▆▆▆▆"]);
    }
}

#[test]
fn the_boards_own_question_takes_a_chat() {
    let mut app = open("ten-agents");
    app.keys("P G G").paste(&chat()).keys("Enter").shows(&["the board says 34.9%", "median 60%"]);
}

#[test]
fn the_boards_own_question_lists_a_chat_to_take_or_drop() {
    let guesses = |app: &Session| app.app().board().guesses(app.app().scenario()).unwrap().to_vec();
    let chat = "Ana: 20\nBo: 30 or 40\nCy: hello\nDi: 50";
    let pasted = || {
        let mut app = open("ten-agents");
        app.keys("P G G").paste(chat).shows(&["2 answers in 4 messages", "is it a guess?", "count as 30%"]);
        app
    };
    insta::assert_snapshot!("understood_on_the_board", pasted().hides("Ana").screen(80, 24));
    assert_eq!(guesses(pasted().keys("→ → ↓ ↓ ← 6 0 Enter")), [0.4, 0.5, 0.6]);
    assert_eq!(guesses(pasted().click("30 or 40").press("message/board/3").press("dialog/reveal")), [0.2, 0.3]);
    assert_eq!(guesses(pasted().keys("Backspace").fill(chat).keys("Enter")), [0.2, 0.5]);
    assert_eq!(guesses(pasted().keys("Esc G").paste(chat).keys("Enter")), [0.2, 0.5]);
    pasted().keys("Backspace Enter").shows(&["type a guess first"]);
}

#[test]
fn an_answer_in_words_may_start_with_the_letter_of_a_command() {
    assert_eq!(playing("fan-out").keys("l e s s Enter").play().poll.guesses, [2.0]);
    assert_eq!(playing("consistency").keys("E x a c t l y Enter").play().poll.guesses, [1.0]);
    let mut app = playing("where-to-check");
    assert_eq!(app.hides("g glossary").keys("w o r s e Space b u t Enter").play().poll.guesses, [1.0]);
    assert!(playing("fan-out").shows(&["g glossary"]).keys("g").app().dialog().is_some());
}

#[test]
fn the_teacher_takes_and_drops_messages_by_key_click_and_touch() {
    let mut app = playing("compounding");
    app.paste("Ana: 20\nBo: 30 or 40\nCy: hello").shows(&["1 answer in 3 messages", "is it a guess?", "count as 30%"]);
    assert_eq!(app.keys("→ →").play().poll.chat.guesses(), [0.2, 0.4]);
    assert_eq!(app.keys("↓ ↓ ←").play().poll.chat.guesses(), [0.4]);
    assert!(app.click("30 or 40").play().poll.chat.guesses().is_empty());
    assert_eq!(app.press("message/0/0").keys("Enter").play().poll.guesses, [0.2]);
}

#[test]
fn the_whole_chat_at_a_later_question_counts_only_what_is_new() {
    let second = chat() + "\n10:12:00 From Zoe to Everyone: 70";
    let mut app = playing("compounding");
    app.paste(&chat()).keys("Enter").start(&open_lesson("voting").unwrap());
    app.paste(&second).shows(&["1 answer in 1 new message"]);
    let mut app = open("ten-agents");
    app.keys("P G G").paste(&chat()).keys("Enter G G").paste(&second).keys("Enter").shows(&["70%"]).hides("median");
}

#[test]
fn words_that_name_no_choice_are_refused() {
    for keys in ["b a n a n a", "7", ":banana", "P :banana", ":Ana:␣no␣idea", "n o t Space 1"] {
        let mut app = playing("where-to-check");
        app.keys(keys).keys("Enter").shows(&["one of the choices"]);
        assert!(app.play().is_predicting(), "{keys}");
        assert_eq!(app.press("choice/0/1").play().poll.guesses, [1.0], "{keys}");
    }
    let mut app = playing("where-to-check");
    assert!(app.keys("P").fill("banana").fill("").play().is_predicting());
    let words = app.play().page().choices[2].0.clone();
    assert_eq!(app.fill(&words).play().poll.guesses, [2.0]);
}

#[test]
fn a_clickers_other_buttons_do_not_stop_the_lesson() {
    for (name, keys) in [("compounding", ". . PgDn"), ("where-to-check", "P . b PgDn"), ("where-to-check", ". PgDn")] {
        let mut app = playing(name);
        assert_eq!((app.keys(keys).play().place, app.play().poll.guesses.len()), (1, 0), "{keys}");
    }
    assert_eq!(playing("compounding").keys(". Backspace 3 5 . 5 . PgDn").play().poll.guesses, [0.355]);
    assert!(open("").keys("l . PgDn").app().dialog().is_none());
    let mut app = open("ten-agents");
    app.start(&open_lesson("compounding").unwrap()).keys("P PgDn Esc").shows(&["PgDn back to the lesson"]);
    assert_eq!(app.keys("PgDn").play().place, 1);
    app.keys("Esc").has("ten-agents");
    assert!(app.start(&open_lesson("on-call").unwrap()).keys("Esc PgDn").app().game_view().is_some());
}

#[test]
fn a_win_is_copied_and_the_best_is_brought_back() {
    let mut app = playing("on-a-budget");
    let code = app.keys(A_DEAR_WIN).shows(&["y copies your code", "paste it into the meeting's chat"]).code();
    let effects = app.app().clone().update(Action::Lesson(LessonAction::CopyCode));
    assert!(matches!(&effects[..], [Effect::Copy(copied)] if *copied == code));
    app.keys("y").shows(&[&format!("Copied {code}")]);
    let best = app.app().context().progress.best["on-a-budget"].code.clone();
    assert_eq!(app.click("R brings back your best").code(), best);
    assert_eq!(app.keys("u").code(), code);
    assert_eq!(app.press("lesson/best").code(), best);
}

#[test]
fn a_page_is_found_as_it_was_left() {
    let mut app = playing("on-a-budget");
    let code = app.keys(A_DEAR_WIN).code();
    app.keys("PgDn").shows(&["Keep"]).keys("PgUp").shows(&["✓ Won", &code]);
}

#[test]
fn a_challenge_keeps_the_best_score_and_hides_pars_recipe() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("progress.toml");
    let mut app = open_keeping_progress("", Some(&file));
    app.start(&open_lesson("on-a-budget").unwrap());
    // On the way there, the board won for less.
    app.keys(A_DEAR_WIN).shows(&["$0.34 over par", "Your best: $0.85"]).hides("Par:");
    app.keys("s").shows(&["Scoring then stops"]).keys("n").hides("Par:").hides("Scoring");
    app.keys("s y").shows(&["Par:", "level with par", "Your best: $0.85", "Scoring has stopped"]);
    app.host.finish();
    assert_eq!(progress::load(&file).best["on-a-budget"].show(), "$0.85");
}

#[test]
fn pasted_codes_are_ranked_and_any_goes_on_the_board() {
    let mut seat = playing("on-a-budget");
    let [start, dear, par] = ["", A_DEAR_WIN, "s y"].map(|keys| seat.keys(keys).code());
    let mut app = playing("on-a-budget");
    app.paste("hello").shows(&["no code in that"]);
    app.paste(&format!("Ana: {start}\nBo: mine is {dear}!\nCy: {par}\nDi: {par}7\nBo: {dear}"));
    let names: Vec<_> = app.play().attempt().leaderboard.entries.iter().map(|entry| entry.name.as_str()).collect();
    assert_eq!(names, ["Cy", "Bo", "Ana", "Di"]);
    insta::assert_snapshot!("leaderboard", app.screen(80, 24));
    assert_eq!(app.keys("↓ Enter").code(), dear);
    assert!(app.app().context().progress.best.is_empty());
    app.keys("C").paste(&format!("Ed: {par}\nFay: {dear}")).shows(&["6 designs"]);
    app.paste(&format!("ana: code:{dear}\nCy: {start}\nBo: {par}7\nDi: {}", par.replace('-', " ")));
    let entries = &app.play().attempt().leaderboard.entries;
    let rows: Vec<_> = entries.iter().map(|entry| (entry.name.as_str(), &entry.code)).collect();
    assert_eq!(rows, [("Cy", &par), ("Ed", &par), ("Di", &par), ("Bo", &dear), ("Fay", &dear), ("ana", &dear)]);
}

#[test]
fn a_clicker_alone_goes_from_the_list_to_the_recap_and_back() {
    let path = finish(catalog::open_workshop(&Work::on_this_thread())).unwrap();
    let mut app = open("");
    app.act(Action::Course(CourseAction::Follow(Arc::new(path.clone()))));
    // The game comes first, and a built-in player plays it.
    let pages: Vec<_> = (path.lessons[1..].iter())
        .flat_map(|lesson| (0..lesson.pages.len()).map(|place| (lesson.heading.name.clone(), place)))
        .collect();
    let mut seen = Vec::new();
    for _ in 0..3 * pages.len() + 40 {
        app.input(UserInput::Key(super::key("PgDn")));
        app.wait_for(super::FIGURES);
        seen.extend(app.app().play().map(|play| (play.lesson.heading.name.clone(), play.place)));
    }
    seen.dedup();
    assert_eq!(seen, pages);
    assert!(matches!(app.app().lesson_view().unwrap().screen, LessonScreen::Recap(_)));
    app.shows(&["Accuracy multiplies.", "Measure the number that you had to guess."]);
    insta::assert_snapshot!("recap", app.screen(80, 24));
    for page in pages.iter().rev() {
        app.burst("PgUp");
        assert_eq!((&app.play().lesson.heading.name, app.play().place), (&page.0, page.1));
    }
    assert!(app.burst("PgUp").app().game_view().is_some());
}

#[test]
fn why_save_and_export_are_of_the_lessons_board() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, report] = ["lesson.toml", "lesson.md"].map(|name| folder.path().join(name));
    let mut app = open("code-change");
    app.start(&open_lesson("compounding").unwrap()).keys("PgDn 3 d").shows(&["The equation", "34.9%"]);
    app.keys("↓ → Enter Esc").shows(&["Reveal"]);
    app.keys("w").paste(saved.to_str().unwrap()).keys("Enter");
    app.keys("e Enter").paste(report.to_str().unwrap()).keys("Enter");
    assert_eq!(open(saved.to_str().unwrap()).app().context().solved().figures, app.app().context().solved().figures);
    assert!(std::fs::read_to_string(report).unwrap().contains("34.9%"));
    assert_eq!(app.keys("Esc").has("code-change").exit_message(), ["agentboard code-change"]);
}

#[test]
fn a_reveal_lists_what_changed_and_a_try_starts_on_the_lever_that_it_names() {
    playing("four-layers").keys("PgDn").shows(&["Changed:", "gate off → on", "retries 0 → 1"]);
    let mut app = playing("collaboration");
    while app.play().page().solution.is_none() {
        app.keys("PgDn");
    }
    assert_eq!(app.lever().unwrap().key().unwrap().name(app.app().scenario()), "objective.lambda");
}
