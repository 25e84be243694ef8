//! Typing a key's range.

use crate::base::{Error, Result};
use crate::scenario::{Key, Scenario};
use crate::ui::context::{UpdateContext, read_typed};
use crate::ui::dialog::{AskedFor, Dialog, TextBox};
use crate::ui::document::Document;

const ABOUT: &str = "You are 95% sure that the true value lies in it. Write LOW to HIGH, or nothing to remove it.";

pub(super) fn ask(key: Key, context: &mut UpdateContext) {
    let scenario = context.scenario();
    let stated = scenario.stated_bounds(key);
    if !key.is_input(scenario) && stated.is_none() {
        return context.say("Only a number that could be measured has a range.");
    }
    let bounds = stated.or(key.range(scenario).map(|range| range.bounds));
    let suggestion = bounds.map_or(String::new(), |[low, high]| format!("{low} to {high}"));
    let title = format!("Range of {}", key.name(scenario));
    context.requests.open(Dialog::TextBox(TextBox::new(AskedFor::Range(key), &title, ABOUT, &suggestion)));
}

/// Gives a key the range that was typed for it. No text takes its range away.
pub fn enter_range(key: Key, text: &str, document: &mut Document) -> Result<()> {
    let mut scenario = Scenario::clone(document.scenario());
    let bounds = if text.is_empty() { None } else { Some(read_bounds(key, text)?) };
    scenario.state_bounds(key, bounds);
    if key.idle_range(&scenario).is_some() {
        let error = Error::new(format!("the value, {}, lies outside this range", key.effective(&scenario)));
        return Err(error.help("widen the range, or change the value first"));
    }
    document.commit(scenario, None);
    Ok(())
}

fn read_bounds(key: Key, text: &str) -> Result<[f64; 2]> {
    let not_a_range = || Error::new("this is not a range").help("write two numbers, such as 0.1 to 0.4");
    let text = text.trim_matches(['[', ']']);
    let separators = [" to ", ":", "..", ", ", " ", ","];
    let (low, high) = separators.iter().find_map(|between| text.split_once(between)).ok_or_else(not_a_range)?;
    let read = |text: &str| read_typed(key, text)?.number().ok_or_else(not_a_range);
    let (low, high) = (read(low)?, read(high)?);
    Ok([low.min(high), low.max(high)])
}
