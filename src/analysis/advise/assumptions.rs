//! What a forecast rests on, with the values that nobody measured marked as such.

use serde_json::{Value as Json, json};

use crate::analysis::uncertainty::{self, Forecast};
use crate::analysis::wording::words;
use crate::scenario::{Key, Scenario};

pub const MARK_EXPLAINED: &str =
    "A * marks a teaching value, which is a guess: try such a change before you count on it.";

fn is_teaching_value(key: Key, scenario: &Scenario) -> bool {
    scenario.source(key).is_teaching() && key.is_assumed(scenario)
}

pub fn teaching_values(forecast: &Forecast, scenario: &Scenario) -> usize {
    forecast.rests_on.iter().filter(|key| is_teaching_value(**key, scenario)).count()
}

/// `intervals` and `rests_on`, which are `null` for a design that has no forecast.
pub fn json(forecast: Option<&Forecast>, scenario: &Scenario) -> Json {
    forecast.map_or_else(
        || json!({"intervals": null, "rests_on": null}),
        |forecast| uncertainty::report::forecast_json(forecast, scenario),
    )
}

/// "gate recall*, spread and 2 more", with at most `most` by name. Nothing if the gain rests on no assumption.
pub fn assumptions(forecast: &Forecast, scenario: &Scenario, most: usize) -> Option<String> {
    let marked = |key: &Key| {
        let mark = if is_teaching_value(*key, scenario) { "*" } else { "" };
        format!("{}{mark}", words::key(*key, scenario))
    };
    let names: Vec<_> = forecast.rests_on.iter().take(most).map(marked).collect();
    match forecast.rests_on.len() - names.len() {
        _ if names.is_empty() => None,
        0 => Some(names.join(", ")),
        more => Some(format!("{} and {more} more", names.join(", "))),
    }
}
