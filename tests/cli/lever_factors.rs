//! The commands on the levers' own factors, and on compaction.

use std::collections::BTreeSet;

use crate::{ROOT, assert_near, json_in, run_in};

fn cases() -> String {
    format!("{ROOT}/tests/cases-3")
}

#[test]
fn explain_names_each_factor_that_acts() {
    let explained = json_in(cases(), "explain a-measured-team.toml");
    let step = &explained["links"][0];
    assert_near(&step["factors"]["partition"], 3.0);
    assert_near(&step["factors"]["measured"], 1.0 / 3.0);
    assert_near(&step["work_factor"], 1.0);
    assert_near(&json_in(cases(), "explain talk-can-hurt.toml")["links"][1]["factors"]["collaboration"], 2.0);

    assert!(run_in(cases(), "explain a-team-works-more.toml", "").out.contains("each model step at ×4.00"));
    assert!(!run_in(cases(), "explain never-compacted.toml", "").out.contains("work_factor"));
    let retried = run_in(cases(), "explain retry-keeps-its-work.toml --set safeguards.retry_share=0.3", "").out;
    assert!(retried.contains("1 retry of 30% of the work"), "{retried}");
    let csv = run_in(cases(), "explain compacted.toml --format csv", "").out;
    let last = ",escalate,factors.update,factors.partition,factors.collaboration,work_factor";
    assert!(csv.lines().next().unwrap().ends_with(last), "{csv}");
}

#[test]
fn a_cached_summary_that_slides_gets_a_warning() {
    let warns = |line: &str| run_in(cases(), &format!("eval {line}"), "").err.contains("summarize.shrink_to");
    assert!(warns("sliding-window.toml"));
    assert!(warns("sliding-window.toml --set task.steps=1 --set task.step.1.turns=30"));
    assert!(!warns("compacted.toml") && !warns("never-compacted.toml"));
    for harmless in ["prices.cache_discount=0", "prices.cache=prompt", "task.steps=14"] {
        assert!(!warns(&format!("sliding-window.toml --set {harmless}")), "{harmless}");
    }
}

#[test]
fn a_factor_can_be_swept() {
    let line = "sweep a-team-works-more.toml --vary assumptions.partition.agents.work_factor=1,4 --format csv";
    let csv = run_in(cases(), line, "").out;
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    let column = rows[0].iter().position(|heading| *heading == "dollars").unwrap();
    for (row, wanted) in [(1, 2.0102), (2, 8.0102)] {
        assert_near(&rows[row][column].parse::<f64>().unwrap().into(), wanted);
    }
}

#[test]
fn a_sweep_of_the_lanes_needed_goes_from_one_to_all() {
    let csv = run_in(cases(), "sweep three-of-five.toml --vary task.lanes_needed --format csv", "").out;
    let column = csv.lines().next().unwrap().split(',').position(|heading| heading == "task.lanes_needed").unwrap();
    let needed: BTreeSet<_> = csv.lines().skip(1).map(|row| row.split(',').nth(column).unwrap()).collect();
    assert_eq!(Vec::from_iter(needed), ["1", "2", "3", "4", "5"]);
}
