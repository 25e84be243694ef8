//! Runs under a limit.

use super::{Session, open};

/// The board on 200 runs, of which the dearer ones fail more often.
fn on_results() -> Session {
    open("tests/results/costed.csv")
}

#[test]
fn the_arrows_move_a_limit_over_the_recorded_runs() {
    let mut app = on_results();
    app.keys("4 ←*3");
    insta::assert_snapshot!("runs_recorded", format!("{}\n{}", app.screen(80, 24), app.screen(120, 36)));
    app.keys("→*60").shows(&["No limit is set"]).keys("←*60").shows(&["◂ $0.05 ▸", "cuts 100% of the runs"]);
    app.keys("↓").shows(&["limit on time do to 200 recorded runs?", " s ▸"]);
    app.keys("↓").shows(&["limit on cost", "◂ $0.05 ▸"]);
    for (columns, rows) in [(60, 16), (61, 21), (250, 70)] {
        assert!(app.screen(columns, rows).contains("$0.05"));
    }
}

#[test]
fn simulated_runs_are_one_key_away_and_say_so() {
    let mut app = on_results();
    app.keys("4 m")
        .shows(&["limit on cost", "simulated runs?"])
        .keys("m")
        .shows(&["How does a run end?", "m recorded runs"]);
    open("tests/faults/scenarios/budget.toml").keys("4 m").shows(&["limit on cost", "simulated runs?", "m one by one"]);
}

#[test]
fn the_board_shows_what_was_observed_until_the_design_changes() {
    let mut app = on_results();
    app.keys("4 1").shows(&["% observed"]);
    assert!(!app.keys("s :control Enter").screen(120, 36).contains("% observed"));
}
