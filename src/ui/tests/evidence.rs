//! Where each input comes from, and the switch between textbook and calibrated values.

use std::fs;

use super::{Session, open};
use crate::analysis::explain::inputs::InputSource;
use crate::scenario::Key;

impl Session {
    fn basis(&self, name: &str) -> String {
        let scenario = self.app().scenario();
        InputSource::of(Key::parse(name, scenario).unwrap(), scenario).unwrap().brief()
    }

    fn said(&self) -> &str {
        &self.app().message().unwrap().text
    }
}

#[test]
fn the_switch_gives_both_figures_and_can_be_undone() {
    let mut app = open("ten-agents");
    assert!(!app.screen(120, 36).contains("calibrated"));
    app.keys("E").has("ten-agents calibrated");
    assert!(app.said().contains("34.9% by the textbook, 54.7% calibrated. A spread of 2 gives +19.8: errors bunch"));
    assert!(!app.said().contains("History") && !app.said().contains("what-if"));
    assert_eq!(app.exit_message(), ["agentboard ten-agents calibrated"]);
    app.keys("u").has("ten-agents").keys("r").shows(&[" calibrated "]).keys("2").shows(&[" calibrated"]);
    app.keys("1").click(" calibrated ").has("ten-agents");
    assert_eq!(open("ten-agents calibrated").keys("E").exit_message(), ["agentboard ten-agents"]);
}

#[test]
fn the_switch_names_what_moved_this_board() {
    let mut app = open("task.steps=1 task.accuracy=0.6 safeguards.gate=true safeguards.retries=3");
    assert!(app.keys("E").said().contains("retries and votes are worth less"));
    let mut app = open("support-desk deep-thinking task.spread=0");
    assert!(app.keys("E").said().contains("Errors ×0.7 with thinking, not ×0.3, give −"));
    assert!(!app.said().contains("spread"));
}

#[test]
fn calibration_outlasts_a_new_task_or_strategy_and_applies_to_the_pin() {
    let mut app = open("ten-agents");
    app.keys("p E s :react Enter t :support-desk Enter").has("support-desk react calibrated");
    assert_eq!(app.exit_message(), ["agentboard support-desk react calibrated"]);
    assert_eq!(app.app().context().reference().unwrap().solved.compiled.scenario.task.spread, 2.0);
    app.keys("E").has("support-desk react");
}

#[test]
fn what_the_user_gave_stays_theirs_even_at_the_default() {
    let mut app = open("support-desk task.sticky=0.3");
    assert_eq!(app.basis("task.sticky"), "yours");
    assert_eq!(app.basis("task.step.decide.accuracy"), "teaching value");
    assert_eq!(app.basis("safeguards.gate_correlation"), "teaching value, 10% to 60%");
    app.keys("6 / :task.spread Enter → ← E");
    assert_eq!((app.app().scenario().task.spread, &*app.basis("task.spread")), (0.0, "yours"));
    assert_eq!(app.basis("assumptions.history_to_double"), "calibrated, 6,000 to 53,000");
    app.keys("Backspace");
    assert_eq!(app.basis("task.spread"), "calibrated, 1 to 7");
    open("ten-agents task.spread=2").keys("E E").has("ten-agents task.spread=2");
    assert_eq!(open("cascade calibrated").basis("task.spread"), "teaching value, 1 to 7");
    let counted = open("support-desk task.step.decide.accuracy=47/50");
    assert_eq!(counted.basis("task.step.decide.accuracy"), "yours, 83.8% to 97.9%");
}

#[test]
fn a_file_keeps_its_values_in_any_order_of_layers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, "task.spread = 0\ntask.accuracy = 0.9\nassumptions.history_to_double = 50000").unwrap();
    let wanted = "calibrated task.spread=0 task.accuracy=0.9 assumptions.history_to_double=50000";
    let file = path.display();
    open(&format!("{file} calibrated")).has(wanted);
    open(&format!("calibrated {file} calibrated")).has(wanted);
    open(&format!("{file}")).keys("E").has(wanted);
}

#[test]
fn a_new_file_is_calibrated_but_for_its_spread() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, include_str!("../../../presets/starter.toml")).unwrap();
    let mut app = open(path.to_str().unwrap());
    let opened = app.app().scenario().clone();
    let mut calibrated = opened.textbook().calibrated();
    calibrated.task.spread = 0.0;
    assert_eq!(calibrated, opened);
    assert_eq!(app.basis("assumptions.inference.react.error_factor"), "calibrated, 0.35 to 1.3");
    assert!(app.keys("E").said().contains("not your measured success"));
    assert_eq!(app.app().scenario().task.spread, 2.0);
    assert_eq!(*app.keys("E").app().scenario(), opened);
    app.keys("E u r E w Enter y").shows(&["Wrote"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), include_str!("../../../presets/starter.toml"));
}

#[test]
fn a_saved_board_can_still_be_switched() {
    let folder = tempfile::tempdir().unwrap();
    for (keys, is_calibrated) in [("", false), ("E", true)] {
        let path = folder.path().join(format!("{is_calibrated}.toml"));
        open("ten-agents").keys(&format!("{keys} w :{} Enter", path.display())).shows(&["Wrote"]);
        let mut app = open(path.to_str().unwrap());
        assert_eq!(app.app().document().scenario().is_calibrated(), is_calibrated);
        app.keys("E").has(if is_calibrated { "ten-agents" } else { "ten-agents calibrated" });
    }
}

#[test]
fn setup_edits_a_range_and_notes_one_that_is_not_in_force() {
    let mut app = open("ten-agents");
    app.keys("6 / :task.accuracy Enter = :10␣to␣20 Enter").shows(&["lies outside"]);
    app.keys(":85␣to␣93 Enter").has("ten-agents ranges.task.accuracy=[0.85,0.93]");
    app.keys("Enter :0.5 Enter").shows(&["outside its range"]);
    app.keys("= Backspace*12 Enter").has("ten-agents task.accuracy=0.5");
}

#[test]
fn a_lesson_gives_both_figures_and_keeps_its_board() {
    let mut app = open("ten-agents");
    app.keys("l :compounding Enter E");
    assert!(app.said().contains("Guess first"));
    let before = app.keys(":50 Enter").app().scenario().clone();
    assert!(app.keys("E").said().starts_with("A lesson keeps its values. Success is"));
    assert_eq!(*app.app().scenario(), before);
}
