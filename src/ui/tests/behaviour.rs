//! What keys do.

use super::{Session, open};
use crate::analysis::wording::words;
use crate::engine::tests::scenario;
use crate::engine::{Figure, evaluate};
use crate::ui::app::bindings::{BINDINGS, BindingScope};
use crate::ui::jobs::Queue;

#[test]
fn ten_agents_goes_from_35_to_52_to_96() {
    let mut app = open("ten-agents");
    app.shows(&["34.9%"]).keys("@strategy.update →*3").shows(&["51.7%", "vs before", "+16.8"]);
    app.keys("s :four Enter").shows(&["96.3%"]).keys("u").shows(&["51.7%"]).keys("r").shows(&["96.3%"]);
    assert_eq!(app.exit_message(), ["agentboard ten-agents four-layers"]);
    app.keys("R").shows(&["34.9%"]).keys("u").shows(&["96.3%"]);
}

#[test]
fn raising_lambda_moves_the_best_number_of_rounds_down() {
    let best = |app: &Session| {
        let settings = app.app().board().previews(&app.app().context()).unwrap();
        settings.iter().max_by(|a, b| a.1.score.total_cmp(&b.1.score)).unwrap().0.to_string()
    };
    let mut app = open("tool-sprawl multi-agent");
    assert_eq!(best(app.keys("@strategy.rounds")), "2");
    assert_eq!(best(app.keys("↓ →*2 ↑")), "1");
    assert_eq!(best(app.keys("↓ Enter :0.6 Enter ↑")), "0");
}

#[test]
fn a_pin_is_solved_again_on_the_present_task() {
    let mut app = open("support-desk react");
    app.keys("p s :control Enter t :sprawl Enter");
    assert_eq!(app.app().context().reference().unwrap().solved.figures, evaluate(&scenario("tool-sprawl react")));
    assert_eq!(app.exit_message(), ["agentboard tool-sprawl control-flow"]);
    assert_eq!(app.keys("u").exit_message(), ["agentboard support-desk control-flow"]);
}

#[test]
fn a_locked_lever_stays_and_says_what_unlocks_it() {
    let mut app = open("support-desk react");
    app.keys("@strategy.rounds →").shows(&["This is locked: needs A = agents."]);
    app.has("support-desk react");
}

#[test]
fn the_accuracy_of_listed_steps_scales_their_errors_together() {
    let mut app = open("support-desk");
    app.keys("T Enter :98.5 Enter");
    let accuracies: Vec<_> =
        app.app().scenario().task.steps.list().iter().map(|step| step.accuracy.unwrap().get()).collect();
    assert_eq!(accuracies, [0.98, 0.995, 0.99, 0.985, 0.96, 0.985, 0.995, 0.99]);
    app.keys("Enter :nine Enter").shows(&["`nine` is not a number"]);
}

#[test]
fn figures_are_marked_until_they_catch_up() {
    let mut app = open("ten-agents");
    app.burst("→");
    app.shows(&["updating", "34.9%"]).wait_for(&Queue::ALL);
    assert!(!app.screen(80, 24).contains("updating"));
}

#[test]
fn the_mouse_picks_settings_links_and_views() {
    let mut app = open("support-desk react");
    app.click("isolate");
    app.click("refund ");
    app.keys("k").has("support-desk react strategy.update=isolate task.step.refund.check=true");
    app.click("3 Why");
    app.shows(&["Why is “refund”"]);
}

#[test]
fn a_check_comes_and_goes_on_one_of_many_equal_steps() {
    let mut app = open("task.steps=50");
    app.keys(". . . k").has("task.steps=50 task.step.3.check=true");
    app.keys("k").has("task.steps=50");
}

#[test]
fn any_result_of_explore_goes_on_the_board_and_comes_off() {
    for keys in ["5 →*2 ↓*3", "5 m ↑*9", "5 m m", "5 m m m ↓", "5 m m m PgDn*9", "5 M ←"] {
        let mut app = open("support-desk react safeguards.retries=1");
        let before = app.app().scenario().clone();
        assert_ne!(app.keys(keys).keys("Enter").app().scenario(), &before, "{keys}");
        assert_eq!(app.keys("u").app().scenario(), &before, "{keys}");
    }
    assert!(
        (open("support-desk react").keys("5 m m Enter").app().context().solved().figures.success - 0.9).abs() < 1e-9
    );
}

#[test]
fn the_room_guesses_before_it_sees() {
    let mut app = open("ten-agents");
    app.keys("P G @strategy.update →*3 2");
    let truth = words::figure_of(Figure::Success, &app.app().context().solved().figures);
    assert!(!app.screen(200, 50).contains(truth.trim_end_matches('%')));
    app.keys("G :20␣70 Enter").shows(&["the board says 51.7%", "20%", "70%"]);
}

#[test]
fn the_keys_page_is_the_table_of_keys() {
    let mut page = String::from(
        "# Keys\n\n`?` shows the keys of the view that you are in. The mouse clicks settings, links, tabs, rows and the keys in the last line,\nand scrolls lists. In a picker, typing filters the list.\n",
    );
    for scope in BindingScope::all() {
        page += &format!("\n## {}\n\n| key | does |\n|---|---|\n", scope.title());
        page.extend(
            scope.described().map(|binding| format!("| `{}` | {} |\n", binding.key_names().join("` `"), binding.help)),
        );
    }
    crate::scenario::tests::assert_page("docs/keys.md", &page);
}

#[test]
fn a_key_without_help_is_described_in_a_wider_scope() {
    for bare in BINDINGS.iter().filter(|binding| binding.help.is_empty()) {
        let mut wider =
            [BindingScope::OutsideLessons, BindingScope::Always].into_iter().flat_map(BindingScope::described);
        assert!(wider.any(|binding| binding.keys.iter().any(|(key, _)| *key == bare.keys[0].0)), "{:?}", bare.keys);
    }
}
