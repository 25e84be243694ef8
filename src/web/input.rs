//! Keys by their names, as the page sends them.

use crate::ui::app::bindings::BINDINGS;
use crate::ui::input::KeyPress;

/// The key that the help page calls by this name. Those with Ctrl belong to the browser.
pub fn key_named(name: &str) -> Option<KeyPress> {
    let mut characters = name.chars();
    let typed = characters.next().filter(|_| characters.next().is_none());
    let bound = BINDINGS.iter().flat_map(|binding| binding.keys).map(|(key, _)| *key);
    let mut for_the_app = bound.filter(|key| !matches!(key, KeyPress::Ctrl(_)));
    for_the_app.find(|key| key.to_string() == name).or(typed.map(KeyPress::Char))
}
