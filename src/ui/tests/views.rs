//! Compare, Why and Runs each open on the answer to one question, and keep the rest a key away.

use super::{Session, open};

const DESK: &str = "support-desk react";

fn picture(app: &mut Session, columns: u16, rows: u16) -> String {
    app.host.theme.is_picture_only = true;
    let screen = app.screen(columns, rows);
    app.host.theme.is_picture_only = false;
    screen
}

#[test]
fn compare_names_the_winner_and_charts_your_design() {
    let mut app = open(DESK);
    app.keys("2").shows(&[
        "Which strategy is best for this task?",
        "Control flow is best: 87.8% right for $0.40. Yours is 70.2% right for $0.82.",
        "too close to call",
        "ReAct (yours)",
    ]);
    for _ in 0..10 {
        app.shows(&[" yours "]).keys("↓");
    }
    app.keys("d").shows(&["wins", "went from 1 to 1.805"]);
    app.keys("c").shows(&["How does each strategy set the levers?", "one for each node"]);
    app.keys("c").shows(&["Which strategy is best"]);
}

#[test]
fn why_tells_a_link_before_it_shows_the_equation() {
    let mut app = open(DESK);
    app.keys("3").shows(&["Why is “decide” right 88.3% of the time?", "40 tools double its errors."]);
    assert!(!app.screen(120, 36).contains(['∏', '×']));
    app.keys("→").shows(&["▸40 tools", "further tools double the odds"]);
    app.keys("d").shows(&["P(a|c) = ∏", "paper  = P − λ·CollabCost", "▸choice of tool", "×1.98"]);
}

#[test]
fn runs_tells_how_runs_end_and_keeps_the_spread_a_key_away() {
    let mut app = open(DESK);
    app.keys("4").shows(&["How does a run end?", "70.5% right; 29.5% wrong, unnoticed", "Run 1: right"]);
    app.keys("f").shows(&["Run 4: wrong and unnoticed", "Where run 4 went wrong: “"]);
    app.keys("d").shows(&["the exact 70.2%", "Cost of a run"]);
}

#[test]
fn each_has_a_picture_for_a_phone() {
    let mut app = open(DESK);
    let mut pictures = Vec::new();
    for keys in ["2", "d", "c", "3", "d", "4", "d", "d m", "1 x"] {
        pictures.push(picture(app.keys(keys), 42, 18));
        for (columns, rows) in [(36, 10), (36, 14), (48, 22), (90, 12)] {
            assert!(picture(&mut app, columns, rows).contains('╭'), "{keys} at {columns}x{rows}");
        }
    }
    insta::assert_snapshot!("views_on_a_phone", pictures.join("\n"));
}
