//! The comments of the file that holds the scenario of A and B.

use super::findings::findings_on_errors;
use super::report::sentences::extent;
use super::{AbTest, PairScenario, SideSummary, Verdict};
use crate::base::text::quote;
use crate::measure::fit::ScenarioFile;
use crate::scenario::fields::TASK_SPREAD;
use crate::scenario::{Key, Section};

/// `name` is what the comments call the file.
pub fn scenario_text(test: &AbTest, pair: &PairScenario, name: &str) -> String {
    let on_factor = if pair.falls_short { "the nearest to B's success" } else { "measured: gives B's success" };
    let mut on_keys = vec![(pair.lever.error_factor, on_factor)];
    on_keys.extend(pair.overlap.map(|_| (Key::from(&TASK_SPREAD), "fitted to how often A and B fail the same task")));
    let on_sections = vec![
        (Section::Models, "B's factors give its success, and its dollars and seconds where both sides state them."),
        (Section::MeasuredWith, "The design that A ran on."),
        (Section::Known, "Nobody said which design A ran on. Compare again with --measured-with to say so."),
    ];
    let file =
        ScenarioFile { introduction: introduction(test, pair, name), on_sections, on_keys, on_steps: Vec::new() };
    file.text(&pair.scenario)
}

fn introduction(test: &AbTest, pair: &PairScenario, name: &str) -> Vec<String> {
    let passed = |run: &SideSummary| format!("{}, passed {:.1}%", run.name, 100.0 * run.success);
    let [low, high] = test.success.interval.map(|end| 100.0 * end);
    let doubt = if test.success.verdict() == Verdict::TooClose { ", which is too close to call" } else { "" };
    let [except_of_a, except_of_b] = pair.exceptions();
    let mut lines = vec![
        format!(
            "Fitted by agentboard ab to {}. A, {}. B, {}.",
            extent(&test.success),
            passed(&test.a),
            passed(&test.b)
        ),
        format!(
            "B less A is {:+.1} points (95% interval {low:+.1} to {high:+.1}){doubt}.",
            100.0 * test.success.difference
        ),
        format!("As it stands, this file is A{except_of_a}. This is B{except_of_b}:"),
        format!("  {}", eval_command(name, &[pair.lever.assignment()])),
    ];
    if let Some(sets) = pair.cascade(test) {
        lines.push(
            "A cascade needs a gate: a test or a judge. Its rates are assumptions until you set your own:".into(),
        );
        lines.push(format!("  {}", eval_command(name, &sets)));
    }
    lines.extend(findings_on_errors(test).map(|finding| finding.to_string()));
    lines
}

/// The command that evaluates a file with these `--set`s.
pub fn eval_command(file: &str, sets: &[String]) -> String {
    let file = if file.starts_with('-') { format!("./{file}") } else { file.into() };
    let flags: String = sets.iter().map(|set| format!(" --set {}", quote(set))).collect();
    format!("agentboard eval {}{flags}", quote(&file))
}
