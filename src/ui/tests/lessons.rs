//! Lessons, played with the keys.

use super::{Session, open, open_keeping_progress};
use crate::analysis::wording::words;
use crate::lesson::{LessonKind, Phase, catalog};
use crate::terminal::files::lessons::open_lesson;
use crate::terminal::files::progress;
use crate::ui::jobs::Queue;

/// A fold in the chain, and a lever with more settings than fit, also have an ellipsis. Neither is a sentence.
fn is_cut(line: &str) -> bool {
    line.contains('…') && !line.contains(" more …") && !line.contains("Strategy ")
}

#[test]
fn every_lesson_hides_its_answer_and_plays_to_its_end_on_a_small_screen() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("progress.toml");
    let mut faults = Vec::new();
    for (name, presenting) in catalog::names().into_iter().flat_map(|name| [(name, false), (name, true)]) {
        let lesson = open_lesson(name).unwrap();
        if lesson.heading.kind == LessonKind::Game {
            continue;
        }
        let mut app = open_keeping_progress("code-change", Some(&file));
        app.host.app.is_presenting = presenting;
        app.keys("@strategy.prompt →").start(&lesson);
        for page in &lesson.pages {
            let mut whole = |app: &mut Session, text: &str| {
                app.wait_for(&Queue::ALL);
                let screen = app.screen(80, 24);
                let said: Vec<_> = screen
                    .lines()
                    .skip(2)
                    .take_while(|line| !line.starts_with(['╰', '┗']))
                    .map(|line| line.trim_matches(['│', '┃', ' ']))
                    .collect();
                let is_on_keep_page = app.app().play().unwrap().is_on_keep_page();
                let has_picture = if is_on_keep_page {
                    screen.matches('█').count() > 40
                } else if let Some(table) = &page.table {
                    screen.contains(&table.title) && screen.contains(&table.note) && !screen.contains("A taller window")
                } else {
                    ["Of 100", " Score ", "Each request", " Measured ", " After ", " In experiments"]
                        .iter()
                        .any(|title| screen.contains(title))
                };
                if !said.join(" ").contains(text) || !has_picture || screen.lines().any(is_cut) {
                    faults.push(format!("{name}:\n{screen}"));
                }
            };
            whole(&mut app, &page.text);
            if let Some((figure, value)) = lesson.truth(page) {
                let truth = words::figure(figure, value);
                for screen in [app.keys("→ z Tab s Backspace*2").screen(80, 24), app.screen(200, 50)] {
                    assert!(!screen.contains(&truth), "{name} shows {truth}:\n{screen}");
                }
                let first_choice = app.app().play().unwrap().ballot().labels.first().copied();
                app.keys(&first_choice.unwrap_or('2').to_string());
            } else if page.phase == Phase::Try {
                app.keys("Space").shows(&["Not there yet"]);
                whole(app.keys(if lesson.heading.kind == LessonKind::Challenge { "s y" } else { "s" }), &page.done);
            }
            app.keys("PgDn");
        }
        assert!(app.keys("Esc").app().play().is_none());
        app.has("code-change strategy.prompt=tuned");
        app.host.finish();
        // A challenge that was shown is not won.
        assert_eq!(progress::load(&file).done.contains(name), lesson.heading.kind != LessonKind::Challenge);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_clicker_starts_a_pages_flow_whichever_way_it_comes() {
    let mut app = open("");
    app.start(&open_lesson("compounding").unwrap());
    for (key, flows) in [("PgDn", false), ("PgDn", true), ("PgDn", false), ("PgUp", true), ("PgUp", false)] {
        assert_eq!(app.keys(key).app().flow().is_some(), flows);
    }
}

#[test]
fn each_challenge_is_won_with_the_keys_that_it_offers() {
    let plays = [
        ("on-a-budget", "→*3 ↓ → ↓*2 → ↓ →*2 ↓ →*2 ↓ →"),
        ("two-gates", "Enter →*4 Enter"),
        ("one-agent", "→*3 ↓*2 → ↓ → ↓ →*2"),
        ("price-of-talk", "Enter :0.26 Enter"),
    ];
    for (name, keys) in plays {
        let mut app = open("");
        app.start(&open_lesson(name).unwrap());
        app.keys("h").shows(&["[ ]", "Hint 1"]).keys(keys).shows(&["✓ Won"]);
        assert!(app.app().context().progress.done.contains(name));
    }
}

#[test]
fn the_tour_is_offered_once_and_a_file_that_cannot_be_written_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let offered = |file: &std::path::Path, keys: &str| {
        let mut app = open_keeping_progress("", Some(file));
        let offered = app.screen(80, 24).contains("one-minute tour");
        assert!(!app.keys(keys).screen(80, 24).contains("New here"));
        app.host.finish();
        offered
    };
    let file = folder.path().join("progress.toml");
    assert!(offered(&file, "Esc") && !offered(&file, "Esc"));
    assert!(offered(&file.join("under-a-file.toml"), "i Space*3 s Space*2"));
}

#[test]
fn a_clicker_plays_the_real_cases_and_each_shows_three_figures_with_its_credit() {
    let lesson = open_lesson("reality").unwrap();
    for (presenting, guesses) in [(false, ""), (true, ""), (true, ":20␣40␣45␣60␣80␣85")] {
        let mut app = open("");
        app.host.app.is_presenting = presenting;
        app.start(&lesson);
        for question in lesson.pages.iter().filter(|page| page.phase == Phase::Predict) {
            let measurement = question.measurement.as_ref().unwrap();
            app.keys(guesses).keys("PgDn").wait_for(&Queue::ALL);
            let screen = app.screen(80, 24);
            let said = screen.split_whitespace().collect::<Vec<_>>().join(" ");
            let misses = measurement.predictions(&lesson.scenes).map(|predicted| measurement.miss(predicted));
            for part in ["Textbook", "Calibrated", "██████", &measurement.credit, &misses[0], &misses[1]] {
                assert!(said.contains(part), "no {part} in\n{screen}");
            }
            assert_eq!(screen.contains("The room: 6 answers"), !guesses.is_empty(), "{screen}");
            app.keys("PgDn");
        }
        assert!(app.keys("PgDn PgDn").app().play().unwrap().is_on_keep_page());
    }
}
