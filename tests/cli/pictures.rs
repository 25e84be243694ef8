//! Pictures for slides, and the lines that a chart draws.

use super::run;

#[test]
fn a_pane_is_exported_alone() {
    let outcomes = run("export ten-agents --pane outcomes").out;
    assert!(outcomes.starts_with("<svg") && outcomes.contains(">34.9<") && !outcomes.contains(">Prompt<"));
    assert!(run("export ten-agents --pane levers").out.contains(">Prompt<"));
    assert!(run("export ten-agents --pane ranking").out.contains(">96.3%<"));
    assert!(run("export --pane curve --format mermaid").err.contains("only be written as SVG"));
}

#[test]
fn a_lessons_page_is_exported_by_its_number() {
    let page = |number: u32| run(&format!("export --lesson compounding --page {number}"));
    assert!(!page(1).out.contains(">34.9%<") && page(2).out.contains(">34.9%<"));
    for missing in [page(0), page(99)] {
        assert!(missing.status == 2 && missing.err.contains("a number from 1 to"), "{}", missing.err);
    }
}

#[test]
fn a_sweep_draws_the_design_and_three_rivals() {
    let chart = run("sweep ten-agents --vary task.accuracy=0.8:1:0.05").out;
    assert_eq!(chart.matches('━').count(), 4, "{chart}");
    assert_eq!(chart.matches("this design").count(), 2, "{chart}");
}

#[test]
fn a_pattern_is_its_own_design() {
    assert_eq!(run("eval router").out.lines().next(), Some("Router"));
    assert!(run("eval router react").out.starts_with("Router · ReAct"));
}
