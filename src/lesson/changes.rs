//! Finds the keys that a question's answer changes, and that its `changes` list leaves out.

use super::file::SpannedText;
use crate::base::text::normal;
use crate::base::{Result, SourceText};
use crate::scenario::fields::{STEP_ACCURACY, TASK_ACCURACY, TASK_MEAN_ACCURACY};
use crate::scenario::{Change, Key, Scenario, changes};

/// Keys that only label a scenario.
const LABEL_KEYS: [&str; 2] = ["name", "description"];

/// Entries of `changes` that stand for several keys.
const KEY_GROUPS: [&str; 6] = ["checks", "strategy", "task.step", "task.branches", "measured_with", "models"];

/// The ways in which `answer` differs from `shown` that no entry of `listed` covers.
pub fn unlisted(
    listed: &[SpannedText],
    source: &SourceText,
    shown: &Scenario,
    answer: &Scenario,
) -> Result<Vec<Change>> {
    let mut differences = changes(shown, answer);
    differences.retain(|change| !LABEL_KEYS.contains(&change.key.as_str()));
    for entry in listed {
        let name = entry.parse(source, |text| canonical_name(text, shown, answer))?;
        differences.retain(|change| !covers(&name, &change.key, answer));
    }
    Ok(differences)
}

/// The canonical name of an entry, which is how `scenario::changes` names keys.
fn canonical_name(text: &str, shown: &Scenario, answer: &Scenario) -> Result<String> {
    if KEY_GROUPS.contains(&normal(text).as_str()) {
        return Ok(normal(text));
    }
    let name_in = |scenario| Key::parse(text, scenario).map(|key| key.name(scenario));
    name_in(answer).or_else(|_| name_in(shown))
}

fn covers(name: &str, changed: &str, answer: &Scenario) -> bool {
    match name {
        "checks" => is_within("task.step.*.check", changed),
        // The mean is not stored: it scales the accuracy of every step.
        _ if name == TASK_MEAN_ACCURACY.key => is_accuracy_key(changed, answer),
        _ => is_within(name, changed),
    }
}

/// Whether `name` is the accuracy of the task or of a step, which are the keys that `task.mean_accuracy` scales.
pub fn is_accuracy_key(name: &str, scenario: &Scenario) -> bool {
    Key::parse(name, scenario).is_ok_and(|key| [&TASK_ACCURACY, &STEP_ACCURACY].contains(&key.field))
}

/// Whether `changed` is the key `name` or a part of it. In `name`, `*` stands for any step.
fn is_within(name: &str, changed: &str) -> bool {
    let mut parts = changed.split('.');
    name.split('.').all(|wanted| parts.next().is_some_and(|part| wanted == "*" || wanted == part))
}
