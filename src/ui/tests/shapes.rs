//! The board with branches, loops, tools, models and picks.

use std::fmt::Write;

use super::{Session, open};
use crate::scenario::{Inference, Name, Pick};
use crate::ui::action::{Action, DocumentAction};
use crate::ui::input::{KeyPress, UserInput};
use crate::ui::jobs::Queue;

const ROUTER: &str = "tests/cases-2/router.toml";

fn selected(session: &Session) -> String {
    session.app().context().solved().name_of(session.app().context().selected_link())
}

#[test]
fn the_model_and_fine_tuning_are_under_more() {
    let mut app = open("");
    app.keys("M").shows(&["small", "standard", "large", "fine-tuned"]);
    assert_eq!(app.app().board().previews(&app.app().context()).unwrap().len(), 3);
    app.keys("→ ↓ →").has("strategy.model=large strategy.fine_tuned=true").keys("Esc").shows(&["More: large model"]);
    app.keys("3").shows(&["The model large removes 30% of its errors."]);
}

#[test]
fn a_safeguard_comes_into_sight_when_it_applies() {
    let mut app = open("");
    let screen = app.keys("S").screen(120, 36);
    assert!(!screen.contains("Pick") && !screen.contains("Escalate"), "{screen}");
    app.keys("↓ ↓ → ↓").shows(&["Pick", "majority", "Escalate"]);
    assert_eq!(app.app().board().previews(&app.app().context()).unwrap().len(), 4);
    assert_eq!(app.keys("→").app().scenario().safeguards.pick, Pick::Plurality);
}

#[test]
fn the_cursor_stays_with_its_lever_when_a_row_appears_above_it() {
    let mut app = open("");
    let lever = app.keys("S ↓*3").lever();
    assert_eq!(app.keys("Enter").shows(&["Escalate"]).lever(), lever);
}

#[test]
fn a_steps_levers_leave_what_was_measured_alone() {
    let mut app =
        open("task.steps=1 task.step.1.inference=react task.step.1.model=standard measured_with.prompt=plain");
    let before = app.app().context().solved().figures.success;
    let step = app.keys("m → ↓ →").app().scenario().task.steps.list()[0].clone();
    assert_eq!((step.model, step.inference), (Some(Name::STANDARD), Some(Inference::React)));
    assert_eq!((step.instead_model, step.instead_inference), (Some(Name::new("large")), Some(Inference::Composed)));
    assert!(app.app().context().solved().figures.success > before);
}

#[test]
fn the_selection_crosses_branches_and_survives_a_lever() {
    let mut app = open(ROUTER);
    app.keys(". , , ,").shows(&["easy", "80%", "hard", "20%"]);
    let mut names = vec![selected(&app)];
    for key in [".", ".", ".", ","] {
        names.push(selected(app.keys(key)));
    }
    assert_eq!(names, ["route", "easy: step 2", "hard: step 3", "hard: step 3", "easy: step 2"]);
    assert_eq!(selected(app.click("step 3").keys("@strategy.partition →")), "hard: step 3");
    let steps = app.keys("k").app().scenario().task.steps.list();
    assert_eq!(steps.iter().map(|step| step.check.is_some()).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn one_key_goes_through_the_branches_and_is_offered_only_with_them() {
    let mut app = open(ROUTER);
    app.shows(&["B branch", "Right so far: all branches"]);
    app.keys("B").shows(&["Right so far: easy", "90.0%"]);
    app.keys("B 3 d").shows(&["The equation for hard, 20% of requests", "= 95.0%"]);
    app.keys("B").shows(&["80% × 90.0% (easy) + 20% × 95.0% (hard) = 91.0%"]);
    assert_eq!(selected(app.keys("↓ ↓")), "hard: step 3");
    assert!(!open("").screen(200, 36).contains("branch"));
}

#[test]
fn stopped_says_why() {
    let mut app = open("tests/cases-2/loop-then-tests.toml task.step.report.fails=0.1");
    let screen = app.screen(120, 36);
    for text in ["by a check", "by a turn limit", "by a failure", "about 40 turns, at most 100", "fails 10%"] {
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
    }
    app.keys("3 ↑").shows(&["run out of turns", "at the limit"]).keys("↓").shows(&["of its calls fail"]);
    open("tests/cases-2/cascade-nested.toml").shows(&["escalat", "0.2"]).keys(".").shows(&["large"]);
}

#[test]
fn a_hundred_branches_fold_and_keys_do_not_wait_for_their_figures() {
    let mut text = String::from("[safeguards]\ngate = true\nvoters = 100\npick = 'filtered'\n[task.branches]\n");
    for branch in 1..=100 {
        writeln!(text, "kind{branch} = {branch}").unwrap();
    }
    for branch in 1..=100 {
        writeln!(text, "[[task.step]]\nbranch = 'kind{branch}'").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("wide.toml");
    std::fs::write(&file, text).unwrap();
    let mut app = open(file.to_str().unwrap());
    app.keys(".").shows(&["kind100", "more", "gate, "]);
    app.input(UserInput::Key(KeyPress::Right));
    app.input(UserInput::Key(KeyPress::Char('B')));
    assert!(app.app().is_waiting_for(&[Queue::Figures]));
    app.shows(&["updating", "kind1 "]);
}

#[test]
fn every_link_of_a_shaped_case_can_be_reached_and_drawn() {
    for case in [0, 12, 24, 36, 48, 66] {
        let mut app = open(&format!("tests/cases-2/shaped-{case:02}.toml"));
        let rows = app.app().context().solved().link_list(None).rows();
        app.keys("3 PgUp*10");
        for row in 0..rows {
            let solved = app.app().context().solved();
            let (path, link) = solved.link_at(app.app().context().selected_link());
            assert_eq!(solved.link_list(None).row_of(path.number, link), row, "case {case}");
            app.screen(80, 24);
            app.keys("↓");
        }
        for (columns, rows) in [(120, 36), (80, 24)] {
            let screen = app.keys("1").screen(columns, rows);
            let selects = |action: &Action| matches!(action, Action::Document(DocumentAction::SelectLink(_)));
            assert!(app.clicks.0.iter().any(|(_, action)| selects(action)), "case {case}\n{screen}");
        }
    }
}
