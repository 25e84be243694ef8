//! The defaults that the figures lean on, in words and as JSON.

use serde_json::{Value as Json, json};

use super::defaults::{ActingDefault, WhatIf};
use crate::analysis::explain::inputs::InputSource;
use crate::analysis::sensitivity::moved_figures;
use crate::analysis::wording::figures::value_json;
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable, object};
use crate::engine::{Figure, Figures};
use crate::scenario::{Field, Scenario, Section};

/// The table shows this many defaults, and a sentence names the rest.
const MOST_ROWS: usize = 5;

/// A row shows this many of the figures that would move.
const MOST_MOVES: usize = 2;

pub fn json(defaults: &[ActingDefault], scenario: &Scenario) -> Json {
    let what_if = |what_if: &WhatIf| {
        let shown = [Figure::Success, Figure::Silent, Figure::Stopped, Figure::Dollars, Figure::Seconds, Figure::Score];
        let figures = shown.map(|figure| json!({figure.name(): figure.of(&what_if.figures)}));
        object([json!({"value": value_json(&what_if.value)})].into_iter().chain(figures))
    };
    let of = |default: &ActingDefault| {
        let what_if = default.what_if.as_ref().map(what_if);
        let about = json!({"key": default.key, "value": value_json(&default.value), "what_if": what_if});
        let unknown = || json!({"basis": "teaching", "range": null, "source": null});
        object([about, InputSource::of(default.place, scenario).map_or_else(unknown, |basis| basis.basis_json())])
    };
    defaults.iter().map(of).collect()
}

/// The defaults that move the figures most, with how far, and then the names of the rest.
pub fn passages(defaults: &[ActingDefault], figures: &Figures, scenario: &Scenario) -> Printout {
    let mut table = TextTable::new(["key", ">default", "kind and range", ">if it were", "the figures would be"]);
    let mut rows = 0;
    let mut others = Vec::new();
    let mut assumptions = Vec::new();
    let mut calibrated = Vec::new();
    for default in defaults {
        let field = default.field;
        let basis = InputSource::of(default.place, scenario);
        let is_calibrated = basis.as_ref().is_some_and(|basis| basis.source.is_evidence());
        let row = default.what_if.as_ref().and_then(|what_if| Some((what_if, moves(figures, &what_if.figures)?)));
        match row {
            Some((what_if, moves)) if rows < MOST_ROWS => {
                let kind = basis.map_or("teaching".into(), |basis| basis.short());
                let [value, other] = [&default.value, &what_if.value].map(words::value);
                table.row([default.key.clone(), value, kind, other, moves]);
                rows += 1;
            }
            _ if is_calibrated => calibrated.push(default.key.trim_start_matches("assumptions.")),
            _ if field.section == Section::Assumptions => assumptions.push(assumption_name(field, scenario)),
            _ => others.push(default.key.as_str()),
        }
    }
    assumptions.dedup();

    let mut rest = Vec::new();
    if !others.is_empty() {
        rest.push(others.join(", "));
    }
    if !calibrated.is_empty() {
        rest.push(format!("the calibrated values of {}", calibrated.join(", ")));
    }
    if !assumptions.is_empty() {
        rest.push(format!("the teaching values under [assumptions] for {}", assumptions.join(", ")));
    }
    let rest = (!rest.is_empty()).then(|| rest.join("; and on "));
    if rows == 0 {
        return Printout::default().texts(rest.map(|rest| format!("The figures lean on these defaults: {rest}.")));
    }
    Printout::default()
        .text("The figures lean on these defaults, which are guesses until you set your own:")
        .table(table)
        .texts(rest.map(|rest| format!("They also lean on {rest}.")))
}

/// Keys of one table, such as `handoff`, are named once, by that table, unless some of that table is the user's.
fn assumption_name(field: &'static Field, scenario: &Scenario) -> &'static str {
    let table_of = |field: &'static Field| field.leaf().rsplit_once('.').map(|(table, _)| table);
    let is_users = |other: &'static Field| scenario.source(other).is_users();
    let is_partly_users =
        Section::Assumptions.fields().any(|other| table_of(other) == table_of(field) && is_users(other));
    table_of(field).filter(|_| !is_partly_users).unwrap_or(field.leaf())
}

/// "success 99.9%, silent 1 in 2,000"; nothing if no figure moves far enough to read differently.
fn moves(before: &Figures, after: &Figures) -> Option<String> {
    let text = |figure: Figure, figures: &Figures| match figure.of(figures) {
        share if figure.is_share() => words::one_in(share).unwrap_or_else(|| words::fine_percent(share)),
        _ => words::figure_of(figure, figures),
    };
    let moves: Vec<String> = moved_figures(before, after)
        .filter(|&figure| text(figure, before) != text(figure, after))
        .take(MOST_MOVES)
        .map(|figure| format!("{} {}", figure.name(), text(figure, after)))
        .collect();
    (!moves.is_empty()).then(|| moves.join(", "))
}
