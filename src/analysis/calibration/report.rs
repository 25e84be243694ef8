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
    } else {
        let inference = field.leaf().split('.').nth(1).unwrap_or(field.label);
        format!("Errors ×{to} with {inference}, not ×{from}, give {points}.")
    }
}
