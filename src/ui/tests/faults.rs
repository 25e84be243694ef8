//! Ways in which a board can mislead.

use super::{FIGURES, open};
use crate::base::work::finish;
use crate::terminal::files::layers::open_recipe;
use crate::ui::action::{Action, Cursor};
use crate::ui::app::App;
use crate::ui::compare::CompareView;
use crate::ui::jobs::Queue;

#[test]
fn keys_that_change_nothing_change_no_rival() {
    for keys in ["S →", "S ← →", "S ← u", "S ↓*4 Enter Enter"] {
        let mut app = open("support-desk four-layers");
        let before = app.app().scenario().clone();
        app.keys(keys).keys("2").shows(&["87.8%"]);
        assert_eq!(*app.app().scenario(), before, "{keys}");
    }
}

#[test]
fn an_answer_arrives_after_any_burst_that_leaves_and_comes_back() {
    for burst in ["m M", "M m", "1 5", "b b b", "m m M M"] {
        let mut app = open("support-desk react");
        app.keys("5").burst(burst).wait_for(&Queue::ALL);
        assert!(!app.screen(80, 24).contains("Working"), "{burst}");
    }
}

#[test]
fn a_stopped_search_keeps_its_best_so_far() {
    let mut app = open("support-desk react task.spread=1");
    app.burst("5 M M").wait_until(|app| app.context().results.exploration.job().is_some()).burst("Esc");
    assert!(!app.app().is_waiting_for(&[Queue::Search]));
    app.wait_for(FIGURES).shows(&["The best score so far"]);
}

#[test]
fn a_lower_bound_is_marked_and_has_the_simulated_mean_beside_it() {
    open("support-desk fan-out safeguards.gate=true safeguards.fallback=human").keys("M").shows(&["≥85 s", "112 s"]);
    let mut compared = open("support-desk safeguards.gate=true safeguards.fallback=human");
    let comparison = CompareView::comparison(&compared.keys("2").app().context()).unwrap();
    let rank = comparison.value.waits.iter().position(Option::is_some).unwrap();
    compared.keys(&format!("↓*{rank}")).shows(&["takes at least 85 s", "112 s"]);
}

#[test]
fn a_letter_of_another_layout_gets_a_hint() {
    open("").keys("й").shows(&["й is no key here", "layout"]);
}

#[test]
fn undo_keeps_to_its_bytes() {
    let recipe = open_recipe(&[], &["task.steps=10000", "task.step.*.accuracy=0.5"]).unwrap();
    let mut app = finish(App::open(recipe)).unwrap();
    let press = |app: &mut App, name| app.update(super::keys::action_for(super::UserInput::Key(super::key(name)), app));
    press(&mut app, "T");
    for _ in 0..45 {
        app.update(Action::Cursor(Cursor::Right(1)));
    }
    let bytes = app.document().history().bytes();
    assert!((32 << 20..=64 << 20).contains(&bytes), "{bytes}");
    let latest = app.scenario().clone();
    press(&mut app, "u");
    assert_ne!(*app.scenario(), latest);
}

#[test]
fn a_checkpoint_is_drawn_only_where_one_stands() {
    let mut app = open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/two-forks.toml"));
    let screen = app.keys("v").screen(120, 36);
    let without_legend = screen.lines().filter(|line| !line.contains("gate"));
    assert_eq!(without_legend.flat_map(|line| line.matches('◆')).count(), 1, "{screen}");
}
