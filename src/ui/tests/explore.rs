//! Explore's questions, its picker of keys and its searches.

use super::{FIGURES, Session, key, open};
use crate::ui::action::{Action, ExploreAction, ExploreMode};
use crate::ui::app::keys::action_for;
use crate::ui::dialog::Dialog;
use crate::ui::effect::Effect;
use crate::ui::input::UserInput;
use crate::ui::jobs::Queue;

const SMALL_SEARCH: &str = "support-desk react safeguards.retries=2";

/// The keys that the picker offers, each as a file has it.
fn offered(words: &str) -> Vec<String> {
    let mut app = open(words);
    let Some(Dialog::Picker(picker)) = app.keys("5 x").app().dialog().cloned() else { panic!("no picker") };
    let name = |action: &Action| match action {
        Action::Explore(ExploreAction::Vary(_, key)) => key.name(app.app().scenario()),
        other => panic!("{other:?} varies no key"),
    };
    picker.items.iter().map(|item| name(&item.action)).collect()
}

/// Starts the search for the best design, and waits for its first findings.
fn searching(words: &str, limits: &str) -> Session {
    let mut app = open(words);
    app.burst("5").act(Action::Explore(ExploreAction::SetMode(ExploreMode::Best)));
    app.burst("=").input(UserInput::Paste(limits.into()));
    app.burst("Enter")
        .wait_until(|app| app.context().results.exploration.job().is_some_and(|job| job.queue() == Queue::Search));
    app
}

#[test]
fn each_question_is_asked_and_answered_in_a_phones_picture() {
    let mut app = open(SMALL_SEARCH);
    app.host.theme.is_picture_only = true;
    let pictures = ["5", "m", "m", "m"].map(|key| app.keys(key).screen(42, 18));
    let gates = app.burst("m m").wait_for(&Queue::ALL).screen(42, 18);
    let setup = app.keys("6").screen(42, 18);
    insta::assert_snapshot!([pictures.join("\n"), gates, setup].join("\n"));
}

#[test]
fn a_click_on_the_star_picks_the_best_design() {
    let mut app = open(SMALL_SEARCH);
    let best = app.keys("5 M Enter").app().scenario().clone();
    app.keys("u ←*3").shows(&["The best for its cost"]);
    let screen = app.screen(120, 36);
    let (row, line) = (0..).zip(screen.lines()).filter(|(_, line)| line.contains('★')).last().unwrap();
    let column = line.chars().position(|glyph| glyph == '★').unwrap() as u16;
    app.input(UserInput::Click(app.clicks.action_at(column, row)));
    assert_eq!(*app.shows(&["The best score"]).keys("Enter").app().scenario(), best);
}

#[test]
fn a_search_goes_on_out_of_sight_until_the_board_changes() {
    let mut app = searching("support-desk react task.spread=1", "");
    for view in ["1", "2", "6", "5", "1"] {
        let effects = app.app().clone().update(action_for(UserInput::Key(key(view)), app.app()));
        let restarts = |effect: &Effect| matches!(effect, Effect::Start(order) if order.job.queue() == Queue::Search);
        assert!(!effects.iter().any(restarts), "{view}");
        assert!(app.burst(view).app().is_waiting_for(&[Queue::Search]), "{view}");
    }
    assert!(!app.burst("E").app().is_waiting_for(&[Queue::Search]));
}

#[test]
fn that_no_design_meets_the_limits_is_said_only_at_the_end() {
    let mut app = searching("support-desk react task.spread=1", "dollars<0.0001");
    assert!(!app.screen(80, 24).contains("No design meets"));
    assert!(!app.burst("Esc").wait_for(FIGURES).screen(80, 24).contains("No design meets"));
    open(SMALL_SEARCH).keys("5 M = :dollars<0.0001 Enter").shows(&["No design meets the limits"]);
}

#[test]
fn the_picker_offers_only_keys_that_apply() {
    let needs = [
        ("safeguards.retry_share", "safeguards.gate=true safeguards.retries=1"),
        ("assumptions.partition.graph.error_factor", "strategy.partition=graph"),
        ("task.step.decide.max_turns", "task.step.decide.turns=4"),
        ("task.step.*.max_turns", "task.step.decide.turns=4"),
    ];
    let plain = offered("support-desk");
    for (key, words) in needs {
        assert!(
            !plain.contains(&key.into()) && offered(&format!("support-desk {words}")).contains(&key.into()),
            "{key}"
        );
    }
    assert!(plain.contains(&"safeguards.gate".into()) && !plain.contains(&"available.gate".into()));
    assert!(!offered("support-desk available.gate=false").contains(&"safeguards.gate".into()));
}

#[test]
fn sweeps_and_maps_keep_to_what_is_available() {
    open("ten-agents").keys("5 ↓").shows(&["four-layers"]);
    let mut app = open("ten-agents available.voting=false available.human=false");
    for keys in ["5 ↓", "m"] {
        assert!(!app.keys(keys).screen(120, 36).contains("four-layers"), "{keys}");
    }
    assert!(!app.keys("M x :safeguards.fallback Enter").screen(120, 36).contains("human"));
}

#[test]
fn a_move_that_changes_nothing_says_so() {
    let mut app = open("ten-agents");
    app.keys("5 Enter").shows(&["That changes nothing"]);
    app.keys("x :task.novelty Enter").shows(&["Nothing changes: success stays at 34.9%."]);
    app.keys("6 / :task.novelty Enter →").shows(&["That change moved none of these."]);
}
