//! Why the textbook's figure and the calibrated one differ, in a few sentences.

use super::{KeyEffect, Switch};
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::scenario::fields;

/// A key is named if it moves success by this much, which shows as a tenth of a point.
const LEAST_GAIN: f64 = 0.0005;
const MOST_EFFECTS: usize = 3;

/// Both figures, and then each key that moved them with the points that it is worth.
pub fn sentences(switch: &Switch) -> String {
    let [textbook, calibrated] = [&switch.textbook, &switch.calibrated].map(|figures| words::percent(figures.success));
    let moving = switch.effects.iter().filter(|effect| effect.gain.abs() >= LEAST_GAIN).take(MOST_EFFECTS);
    let mut sentences = vec![format!("Success is {textbook} by the textbook, {calibrated} calibrated.")];
    sentences.extend(moving.map(|effect| sentence(effect, switch.repeats_work)));
    if sentences.len() == 1 {
        sentences.push("No value that differs between them matters much here.".into());
    }
    sentences.join(" ")
}

fn sentence(effect: &KeyEffect, repeats_work: bool) -> String {
    let points = words::signed(Figure::Success, effect.gain);
    let (from, to) = (words::value(&effect.from), words::value(&effect.to));
    let field = effect.field;
    if field == &fields::TASK_SPREAD {
        let because = match (effect.gain > 0.0, repeats_work) {
            (true, _) => "errors bunch on hard requests, so more runs have none",
            (false, true) => "a hard request fails again, so retries and votes are worth less",
            (false, false) => "hard requests lose more than easy ones gain",
        };
        format!("A spread of {to} gives {points}: {because}.")
    } else if field == &fields::ASSUMPTIONS_HISTORY_TO_DOUBLE {
        format!("History that doubles errors at {to} tokens, not {from}, gives {points}.")
    } else if field == &fields::ASSUMPTIONS_TOOLS_TO_DOUBLE {
        format!("Errors that double at {to} tools, not {from}, give {points}.")
    } else if let Some(table) = field.leaf().strip_suffix(".error_factor") {
        format!("Errors ×{to} with {}, not ×{from}, give {points}.", setting_name(table))
    } else {
        format!("{} {to}, not {from}, gives {points}.", field.label)
    }
}

/// What a table of `[assumptions]`, such as `inference.react`, is called in a sentence.
fn setting_name(table: &str) -> String {
    match table.split_once('.') {
        Some(("prompt", prompt)) => format!("a {prompt} prompt"),
        Some((_, setting)) => setting.into(),
        None => table.replace('_', "-"),
    }
}
