//! What a question says that it changes, against what its answer does change.

use super::file::Written;
use crate::base::text::normal;
use crate::base::{Result, SourceText};
use crate::scenario::fields::{STEP_ACCURACY, TASK_ACCURACY, TASK_MEAN_ACCURACY};
use crate::scenario::{Change, Key, Scenario, changes};

/// Keys that only label a scenario.
const LABELS: [&str; 2] = ["name", "description"];

/// Entries of `changes` that stand for several keys.
const GROUPS: [&str; 6] = ["checks", "strategy", "task.step", "task.branches", "measured_with", "models"];

/// The ways in which `answer` differs from `shown` that no entry of `listed` covers.
pub fn unlisted(listed: &[Written], source: &SourceText, shown: &Scenario, answer: &Scenario) -> Result<Vec<Change>> {
    let mut differences = changes(shown, answer);
    differences.retain(|change| !LABELS.contains(&change.key.as_str()));
    for entry in listed {
        let name = entry.parse(source, |text| full_name(text, shown, answer))?;
        differences.retain(|change| !covers(&name, &change.key, answer));
    }
    Ok(differences)
}

/// An entry as `changes` spells its keys.
fn full_name(text: &str, shown: &Scenario, answer: &Scenario) -> Result<String> {
    if GROUPS.contains(&normal(text).as_str()) {
        return Ok(normal(text));
    }
    let name_in = |scenario| Key::parse(text, scenario).map(|key| key.name(scenario));
    name_in(answer).or_else(|_| name_in(shown))
}

fn covers(name: &str, changed: &str, answer: &Scenario) -> bool {
    let is_accuracy = |key: Key| [&TASK_ACCURACY, &STEP_ACCURACY].contains(&key.field);
    match name {
        "checks" => is_within("task.step.*.check", changed),
        // The mean is not stored: it scales the accuracy of every step.
        _ if name == TASK_MEAN_ACCURACY.key => Key::parse(changed, answer).is_ok_and(is_accuracy),
        _ => is_within(name, changed),
    }
}

/// Whether `changed` is the key `name` or a part of it. In `name`, `*` stands for any step.
fn is_within(name: &str, changed: &str) -> bool {
    let mut parts = changed.split('.');
    name.split('.').all(|wanted| parts.next().is_some_and(|part| wanted == "*" || wanted == part))
}
