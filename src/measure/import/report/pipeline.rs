//! The steps that an import found, as a table.

use crate::analysis::wording::words;
use crate::base::document::TextTable;
use crate::base::text::{clean, grouped, plural, shorten};
use crate::measure::import::infer::{AccuracyMethod, FoundStep, Imported};
use crate::scenario::{Scenario, Step};

const MOST_STEPS: usize = 30;
const LONGEST_NAME: usize = 28;

/// "all", or "billing 60.0%".
fn branches(step: &Step, scenario: &Scenario) -> String {
    let share = words::percent(scenario.task.share_taking(step));
    match &step.branches[..] {
        [] => "all".into(),
        [only] => format!("{} {share}", shorten(only.as_str(), LONGEST_NAME)),
        several => format!("{} branches {share}", several.len()),
    }
}

/// "loop: median 3, most 4 turns; 2 tools".
fn shape(found: &FoundStep, step: &Step) -> String {
    let mut parts = vec![match (found.turns, step.times()) {
        _ if found.accuracy == AccuracyMethod::Check => "check".into(),
        (Some(turns), _) => {
            let most = if found.has_turn_limit { "limit" } else { "most" };
            format!("loop: median {}, {most} {} turns", words::amount(turns.median), turns.most)
        }
        (None, 1) => found.kind.word().into(),
        (None, times) => format!("{} ×{times}", found.kind.word()),
    }];
    match &found.tools[..] {
        [] => {}
        [only] => parts.push(format!("calls {}", shorten(&clean(only), LONGEST_NAME))),
        several => parts.push(plural(several.len() as u64, "tool")),
    }
    parts.extend(step.lane.as_ref().map(|lane| format!("lane {}", shorten(&clean(lane), LONGEST_NAME))));
    parts.join("; ")
}

fn accuracy(found: &FoundStep, step: &Step, scenario: &Scenario) -> String {
    let accuracy = step.accuracy.unwrap_or(scenario.task.accuracy);
    match (found.accuracy, accuracy.count()) {
        (AccuracyMethod::Scored, Some((passed, total))) => format!("{passed}/{total}"),
        (AccuracyMethod::Scored, None) => words::percent(accuracy.get()),
        (AccuracyMethod::OfBranch | AccuracyMethod::Faultless, _) => "unknown".into(),
        (AccuracyMethod::Placeholder, _) => "placeholder".into(),
        (AccuracyMethod::Check, _) => String::new(),
    }
}

/// A column that would say the same of every step is left out.
pub fn table(imported: &Imported) -> TextTable {
    let scenario = &imported.scenario;
    let steps: Vec<_> = imported.pipeline().into_iter().take(MOST_STEPS).collect();
    let column = |cell: &dyn Fn(&FoundStep, &Step) -> String| -> Vec<String> {
        steps.iter().map(|(found, step)| cell(found, step)).collect()
    };
    let mut columns = vec![("step", column(&|found, _| shorten(&clean(&found.name), LONGEST_NAME)))];
    if !scenario.task.branches.is_empty() {
        columns.push(("branch", column(&|_, step| branches(step, scenario))));
    }
    columns.push((">runs", column(&|found, _| grouped(found.runs))));
    columns.push(("kind", column(&shape)));
    if steps.iter().any(|(_, step)| step.model.is_some()) {
        let model = |step: &Step| step.model.map_or(String::new(), |model| shorten(model.as_str(), LONGEST_NAME));
        columns.push(("model", column(&|_, step| model(step))));
    }
    if steps.iter().any(|(found, _)| found.accuracy == AccuracyMethod::Scored) {
        columns.push((">accuracy", column(&|found, step| accuracy(found, step, scenario))));
    }
    let mut table = TextTable::new(columns.iter().map(|(heading, _)| heading));
    for row in 0..steps.len() {
        table.row(columns.iter().map(|(_, cells)| cells[row].as_str()));
    }
    table
}

/// Where the steps are that the table has no room for.
pub fn rest(imported: &Imported) -> Option<String> {
    let unshown = imported.pipeline().len().saturating_sub(MOST_STEPS) as u64;
    (unshown > 0).then(|| format!("--format json lists {} more.", grouped(unshown)))
}
