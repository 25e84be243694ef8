//! The board on two runs.

use std::fs;
use std::ops::Range;

use tempfile::TempDir;

use super::{Session, open};
use crate::ui::action::View;

/// The board on two runs of 200 tasks, of which these pass.
fn on_runs(before: Range<u32>, after: Range<u32>) -> (Session, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, passing: Range<u32>, dollars: f64| {
        let rows: String = (0..200).map(|task| format!("{task},{},{dollars}\n", passing.contains(&task))).collect();
        let path = folder.path().join(name);
        fs::write(&path, format!("task,passed,dollars\n{rows}")).unwrap();
        path.display().to_string()
    };
    (open(&format!("{} {}", file("before.csv", before, 0.04), file("after.csv", after, 0.28))), folder)
}

#[test]
fn each_verdict_looks_as_it_did() {
    for (name, after) in [("ab_better", 10..148), ("ab_too_close", 15..140)] {
        let (mut app, _folder) = on_runs(0..120, after);
        insta::assert_snapshot!(name, format!("{}\n{}", app.screen(80, 24), app.screen(120, 36)));
        for (columns, rows) in [(60, 16), (61, 21), (250, 70)] {
            assert!(app.screen(columns, rows).contains("only B"));
        }
    }
}

#[test]
fn enter_puts_b_or_the_cascade_on_the_board() {
    let (mut app, _folder) = on_runs(0..120, 10..148);
    assert!((app.app().context().solved().figures.success - 0.6).abs() < 1e-4);
    app.keys("→ Enter");
    assert_eq!(app.app().view(), View::Board);
    assert!((app.app().context().solved().figures.success - 0.69).abs() < 1e-4);
    assert!(app.exit_message()[0].ends_with(" --set strategy.model=after"), "{:?}", app.exit_message());
    app.keys("2 → Enter");
    assert_eq!(app.app().scenario().safeguards.escalate.map(|model| model.as_str()), Some("after"));
}

#[test]
fn the_mode_exists_only_with_two_runs() {
    let (mut app, _folder) = on_runs(0..120, 10..148);
    app.keys("m").shows(&["m A against B", "ReAct"]).keys("m").shows(&["Who passes"]);
    assert!(!open("support-desk").keys("2 m").screen(120, 36).contains("A against B"));
}
