//! Keys by their names, so that a keyboard and a button on the page send the same thing.

use super::messages::KeyRow;
use crate::ui::app::bindings::BINDINGS;
use crate::ui::app::{App, keys};
use crate::ui::input::KeyPress;

/// The key that the help page calls by this name. Those with Ctrl belong to the browser.
pub fn key_named(name: &str) -> Option<KeyPress> {
    let mut characters = name.chars();
    let typed = characters.next().filter(|_| characters.next().is_none());
    let bound = BINDINGS.iter().flat_map(|binding| binding.keys).map(|(key, _)| *key);
    let mut for_the_app = bound.filter(|key| !matches!(key, KeyPress::Ctrl(_)));
    for_the_app.find(|key| key.to_string() == name).or(typed.map(KeyPress::Char))
}

/// Every key that holds now, for the page to make buttons of.
pub fn key_rows(app: &App) -> Vec<KeyRow> {
    let row = |(names, help): (String, String)| {
        if help.is_empty() {
            return Some(KeyRow { keys: Vec::new(), text: names });
        }
        let keys: Vec<String> = names.split(' ').filter(|name| key_named(name).is_some()).map(String::from).collect();
        (!keys.is_empty()).then_some(KeyRow { keys, text: help })
    };
    keys::help(app).entries.into_iter().filter_map(row).collect()
}
