//! What a forecast rests on, with the values that nobody measured marked as such.

use serde_json::{Value as Json, json};

use crate::analysis::uncertainty::{self, Outlook};
use crate::analysis::wording::words;
use crate::scenario::basis::Basis;
use crate::scenario::{Key, Scenario};

pub const MARK_EXPLAINED: &str =
    "A * marks a teaching value, which is a guess: try such a change before you count on it.";

fn is_teaching_value(key: Key, scenario: &Scenario) -> bool {
    key.basis(scenario) == Basis::Teaching
}

pub fn teaching_values(outlook: &Outlook, scenario: &Scenario) -> usize {
    outlook.rests_on.iter().filter(|key| is_teaching_value(**key, scenario)).count()
}

/// `intervals` and `rests_on`, which are `null` for a design that was not weighed.
pub fn json(outlook: Option<&Outlook>, scenario: &Scenario) -> Json {
    outlook.map_or_else(
        || json!({"intervals": null, "rests_on": null}),
        |outlook| uncertainty::report::outlook_json(outlook, scenario),
    )
}

/// "gate recall*, spread and 2 more", with at most `most` by name. Nothing if the gain rests on no assumption.
pub fn assumptions(outlook: &Outlook, scenario: &Scenario, most: usize) -> Option<String> {
    let marked = |key: &Key| {
        let mark = if is_teaching_value(*key, scenario) { "*" } else { "" };
        format!("{}{mark}", words::key(*key, scenario))
    };
    let names: Vec<_> = outlook.rests_on.iter().take(most).map(marked).collect();
    match outlook.rests_on.len() - names.len() {
        _ if names.is_empty() => None,
        0 => Some(names.join(", ")),
        more => Some(format!("{} and {more} more", names.join(", "))),
    }
}
