use std::sync::Arc;

use super::*;
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::base::Error;
use crate::base::work::finish;
use crate::engine::evaluate;
use crate::terminal::files::layers::open_layer;
use crate::terminal::files::lessons::open_lesson;

/// A lesson whose files are found from the working folder.
pub fn parse(name: &str, source: SourceText) -> Result<Lesson> {
    finish(Lesson::parse(name, source, &open_layer, &Work::on_this_thread()))
}

fn built_in() -> Vec<Lesson> {
    catalog::names().into_iter().map(|name| open_lesson(name).unwrap_or_else(|error| panic!("{error}"))).collect()
}

#[test]
fn every_claim_holds_and_every_try_can_be_won_but_is_not_at_the_start() {
    let lessons = built_in();
    let faults: Vec<_> = lessons.iter().flat_map(Lesson::faults).map(|fault| fault.to_string()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let count = |kind| lessons.iter().filter(|lesson| lesson.heading.kind == kind).count();
    assert_eq!((count(LessonKind::Lesson), count(LessonKind::Challenge)), (20, 4));
    let has_no_try = |lesson: &&Lesson| lesson.pages.iter().all(|page| page.solution.is_none());
    let names: Vec<_> = lessons.iter().filter(has_no_try).map(|lesson| lesson.heading.name.as_str()).collect();
    assert_eq!(names, ["on-call", "opening"]);
}

#[test]
fn the_lessons_give_the_workshops_figures() {
    let quoted = [
        ("compounding", "59.9% 98.95%"),
        ("board", "49.1% 59.2% 75.1% 81.9%"),
        ("silent-failure", "40.1% 22.1% 8.0% 25.6%"),
        ("retries", "62.0% 77.8% 47.6% $0.121 $0.093"),
        // Checking at the end gives 0.54448, worked by hand: 0.97¹⁰ × 0.44919 × (1 + 0.44538 + 0.44538²).
        ("where-to-check", "62.0% 54.4% $0.119"),
        ("voting", "32.8% 73.7% 85.7%"),
        ("memory", "39.1% 64.2% 22.0%"),
        ("partition", "70.2% 83.4%"),
        ("thinking", "64.2% 77.6%"),
        ("collaboration", "75.1% 80.7% 81.9% 82.2%"),
        ("fan-out", "2,434 1,687 83.0% 82.4% 70.3% 59.2%"),
        ("consistency", "1.9%"),
        ("four-layers", "34.9% 51.7% 88.5% 96.3% 66.7% 95.7% 80.6%"),
        ("price-of-talk", "0.25"),
    ];
    for (name, figures) in quoted {
        let text = handout::markdown(&Agenda::of(vec![Arc::new(open_lesson(name).unwrap())]), true);
        for figure in figures.split(' ') {
            assert!(text.contains(figure), "{name} lacks {figure}:\n{text}");
        }
    }
    let truths = [
        ("compounding", 349),
        ("board", 592),
        ("silent-failure", 221),
        ("retries", 627),
        ("voting", 942),
        ("memory", 774),
        ("partition", 608),
        ("thinking", 826),
        ("four-layers", 869),
    ];
    for (name, permille) in truths {
        let lesson = open_lesson(name).unwrap();
        let (_, truth) = lesson.truth(&lesson.pages[0]).unwrap();
        assert_eq!((truth * 1000.0).round(), f64::from(permille), "{name}");
    }
}

#[test]
fn a_handout_without_answers_holds_none() {
    for lesson in built_in().into_iter().filter(|lesson| lesson.heading.kind == LessonKind::Lesson) {
        let agenda = Agenda::of(vec![Arc::new(lesson.clone())]);
        let blank = handout::markdown(&agenda, false);
        for (figure, value) in lesson.pages.iter().filter_map(|page| lesson.truth(page)) {
            let truth = words::figure(figure, value);
            assert!(handout::markdown(&agenda, true).contains(&truth), "{truth}");
            assert!(!blank.contains(&truth) && !blank.contains("[x]"), "{blank}");
        }
    }
}

const SMALL: &str = include_str!("../../tests/lessons/small.toml");

/// What `learn --check` reports about the small lesson once `old` is replaced in it.
fn report_on(old: &str, new: &str) -> String {
    assert!(SMALL.contains(old), "{old}");
    let errors = match parse("small", SourceText::new("small.toml", SMALL.replacen(old, new, 1))) {
        Ok(lesson) => lesson.faults(),
        Err(error) => vec![error],
    };
    errors.iter().map(Error::to_string).collect()
}

#[test]
fn a_teachers_lesson_is_filled_in_and_played() {
    let mut play = Play::new(Arc::new(parse("small", SourceText::new("small.toml", SMALL)).unwrap()));
    assert_eq!(play.page().text, "From 59.9%, {braces}, to what?");
    assert_eq!(play.lesson.pages[1].text, "30.6 points.");
    assert!(play.guess().is_err() && !play.hides_figures());
    let start = play.turn_to(2);
    assert!(!play.lesson.is_done(play.page(), (&start, &evaluate(&start))));
    let better = play.lesson.scenes[1].clone();
    assert!(play.lesson.is_done(play.page(), (&better.scenario, &better.figures)));
}

#[test]
fn odd_lesson_files_are_accepted_and_bad_ones_are_explained() {
    let cases: toml_edit::DocumentMut = include_str!("../../tests/lessons/cases.toml").parse().unwrap();
    let mut differences = Vec::new();
    for case in cases["case"].as_array_of_tables().unwrap() {
        let field = |key| case.get(key).and_then(|item| item.as_str()).unwrap_or("");
        let report = report_on(field("old"), field("new"));
        if report != field("says").trim_end() {
            differences.push(format!("{}:\n{report}\nand not\n{}", field("name"), field("says")));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_lesson_sets_offers_and_quotes_branches_loops_and_models() {
    let source = SourceText::new("shapes.toml", include_str!("../../tests/lessons/shapes.toml"));
    let lesson = parse("shapes", source).unwrap_or_else(|error| panic!("{error}"));
    let faults: Vec<_> = lesson.faults().iter().map(Error::to_string).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(lesson.pages[0].text, "80% are easy. A limit of 50 stops 11.2%. gpt-4.1 is asked 0.237 times.");
}

#[test]
fn a_file_beside_a_lesson_wins_over_a_pattern_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lesson.toml");
    std::fs::write(&path, SMALL.replace("[scenes.start]", "[scenes.start]\nlayers = 'router'")).unwrap();
    let start_name = || open_lesson(path.to_str().unwrap()).unwrap().scenes.start().scenario.name.clone();
    assert_eq!(start_name(), "Router");
    std::fs::write(folder.path().join("router"), "name = 'Mine'").unwrap();
    assert_eq!(start_name(), "Mine");
}

#[test]
fn an_empty_list_is_no_start() {
    assert!(report_on("[scenes.start]", "[scenes]\nstart = []").contains("there is no scene to start from"));
}

#[test]
fn every_built_in_lesson_has_a_heading() {
    assert_eq!(catalog::headings().len(), catalog::names().len());
}

#[test]
fn guesses_are_read_as_a_room_calls_them_out() {
    let read = |text| guesses::parse_guesses(Figure::Success, text).unwrap();
    assert_eq!(read("35 0.4, 50 %;90%"), [0.35, 0.4, 0.5, 0.9]);
    assert_eq!([read("34,9"), read("0,35"), read("30,60")], [vec![0.349], vec![0.35], vec![0.3, 0.6]]);
    assert!(["", "101", "x"].iter().all(|text| guesses::parse_guesses(Figure::Success, text).is_err()));
}

#[test]
fn every_built_in_question_lists_all_that_it_changes() {
    for lesson in built_in() {
        let warnings: Vec<_> = lesson.warnings().iter().map(Error::to_string).collect();
        assert!(warnings.is_empty(), "{}", warnings.join("\n"));
        for page in &lesson.pages {
            assert_eq!(page.answer.is_some(), page.unlisted_changes.is_some(), "{}", lesson.heading.name);
        }
    }
}

#[test]
fn every_try_starts_on_a_lever_that_it_names() {
    let label = |lever: &Lever| match lever {
        Lever::Key(key) => key.field.label.to_lowercase(),
        Lever::Checks => "checks".into(),
        Lever::Strategies(_) => "strategy".into(),
    };
    let mut faults = Vec::new();
    for lesson in built_in().iter().filter(|lesson| lesson.heading.kind != LessonKind::Challenge) {
        for page in &lesson.pages {
            let Some(solution) = page.solution else { continue };
            let [shown, solved] = [page.opens_on, solution].map(|scene| &lesson.scenes[scene].scenario);
            let to_move = page.levers.iter().filter(|lever| lever.differs(shown, solved));
            // The cursor starts on the first of these, so the text must name them in the same order.
            let places: Vec<_> = to_move.map(|lever| page.text.to_lowercase().find(&label(lever))).collect();
            if places.first().is_none_or(Option::is_none) || !places.is_sorted() {
                faults.push(format!("{}: {}", lesson.heading.name, page.text));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_built_in_question_needs_another_answer() {
    let mut agenda = Agenda::of(built_in().into_iter().map(Arc::new).collect());
    // The team to beat in `one-agent` is the answer to `fan-out`.
    assert!(!handout::markdown(&agenda, false).contains("82.4%"));
    agenda.lessons.retain(|lesson| lesson.heading.name != "one-agent");
    let blank = handout::markdown(&agenda, false);
    assert!(!blank.contains("shown in the lesson"), "{blank}");
}

#[test]
fn a_handout_hides_an_answer_that_another_question_quotes() {
    let quoting = SMALL.replace("[scenes.start]", "[scenes.start]\nset = 'task.accuracy=0.9'");
    let quoting = quoting.replace("to what?", "{silent * 1000}, 34.9%, 134.9% and {task.steps}?");
    let own = Arc::new(parse("small", SourceText::new("small.toml", quoting)).unwrap());
    assert!(handout::markdown(&Agenda::of(vec![Arc::clone(&own)]), false).contains("651, 34.9%"));
    let both = Agenda::of(vec![own, Arc::new(open_lesson("compounding").unwrap())]);
    let blank = handout::markdown(&both, false);
    assert_eq!(blank.matches("shown in the lesson").count(), 3, "{blank}");
    assert!(blank.contains("134.9% and 10?"), "{blank}");
}

#[test]
fn a_text_multiplies_and_quotes_the_learners_board() {
    let saying = |text: &str| parse("small", SourceText::new("small.toml", SMALL.replace("Go.", text)));
    // The start is right 0.95¹⁰ = 0.598737 of the time, and `better` 0.99¹⁰ = 0.904382.
    let cases = [
        ("{silent * 40000}", "16,051"),
        ("{40,000*silent}", "16,051"),
        ("{(silent - better.silent) * 40000}", "12,226"),
        ("{silent * 1000 * $2}", "$803"),
        ("{task.steps + 2 * 3}", "16"),
        ("{1 - success}", "40.1%"),
        ("{board.success}", "59.9%"),
    ];
    for (text, filled) in cases {
        assert_eq!(saying(text).unwrap().pages[2].text, filled, "{text}");
    }
    for text in ["{silent *}", "{silent / 0}", "{strategy.update * 2}", "{(silent}", "{board.sucess}", "{}"] {
        assert!(saying(text).is_err(), "{text}");
    }
    let lesson = saying("{success} to {board.success}: {board.silent * 40000}").unwrap();
    let moved = lesson.pages[2].on_board(&lesson.scenes, lesson.scenes[1].evaluated());
    assert_eq!(moved.text, "59.9% to 90.4%: 3,825");
}

const MEASURED: &str = include_str!("../../tests/lessons/measured.toml");

#[test]
fn each_real_case_keeps_its_own_figure_and_guesses() {
    let mut play = Play::new(Arc::new(parse("measured", SourceText::new("measured.toml", MEASURED)).unwrap()));
    for (place, typed) in [(0, "70"), (2, "0.02")] {
        play.turn_to(place);
        assert!(!play.has_answer() && play.is_predicting());
        play.poll.typed = typed.into();
        play.guess().unwrap();
    }
    play.turn_to(3);
    assert_eq!((play.figure(), play.poll.guesses.as_slice()), (Figure::Dollars, &[0.02][..]));
    play.turn_to(1);
    assert_eq!((play.figure(), play.poll.guesses.as_slice()), (Figure::Success, &[0.7][..]));
    let measurement = play.page().measurement.as_ref().unwrap();
    // Two steps at 80% give 0.8², and at a spread of 2 they give (1 + 2 × (0.8⁻² − 1))^−½ = 0.68599.
    let misses = measurement.predictions(&play.lesson.scenes).map(|predicted| measurement.miss(predicted));
    assert_eq!(misses, ["2.0 points too low", "2.6 points too high"]);
}

#[test]
fn a_handout_credits_real_cases_and_hides_one_from_the_next() {
    let quoting = MEASURED.replace("What does it cost?", "It was right 66.0% of the time.");
    let agenda = Agenda::of(vec![Arc::new(parse("measured", SourceText::new("measured.toml", quoting)).unwrap())]);
    let blank = handout::markdown(&agenda, false);
    assert!(blank.contains("right \\[shown in the lesson") && blank.contains("- our 50 runs"), "{blank}");
    let answer = "right 66.0%, as measured. The textbook says 64.0%, and calibrated 68.6%.";
    assert!(handout::markdown(&agenda, true).contains(answer));
}

#[test]
fn a_bad_real_case_is_explained() {
    let cases = [
        ("33/50", "66", "66%"),
        ("credit = \"our 50 runs\"", "", "credit"),
        ("calibrated = \"uneven\"", "calibrated = \"unevn\"", "did you mean `uneven`"),
        ("How often?", "{uneven.success}?", "gives its answer away"),
        ("How often?", "66.0%?", "gives its answer away"),
        ("[[case]]", "[predict]\ntext = 'What?'\n[[case]]", "never answered"),
    ];
    for (old, new, says) in cases {
        let source = SourceText::new("measured.toml", MEASURED.replacen(old, new, 1));
        let error = parse("measured", source).unwrap_err().to_string();
        assert!(error.contains(says) && error.contains("measured.toml:"), "{error}");
    }
}
