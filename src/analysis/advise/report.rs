//! Moves and weak steps in words.

use serde_json::{Value as Json, json};

use super::{Advice, Move, Weakness, assumptions, unavailable};
use crate::analysis::uncertainty::{self, Forecast};
use crate::analysis::wording::figures::{self, set_json};
use crate::analysis::wording::ticket::ticket;
use crate::analysis::wording::{unmeasured, words};
use crate::base::document::{Printout, TextTable, object};
use crate::base::text::{grouped, plural, quote};
use crate::engine::{Figure, Figures};
use crate::scenario::{Change, Key, Scenario, Section, fields};

const MOST_STEP_ROWS: usize = 40;

/// A move as a piece of work: "Give each node only its own tools".
pub fn instruction(change: &Move, scenario: &Scenario) -> String {
    ticket(change.key, &change.value, scenario)
}

/// Whether the agent that was measured may have this key's setting already, for all that anybody has said.
pub fn is_conditional(key: Key, scenario: &Scenario) -> bool {
    let is_lever = key.field.section == Section::Strategy || key.field == &fields::STEP_INSTEAD_INFERENCE;
    scenario.is_design_unknown() && is_lever && !key.field.kind.names_model()
}

/// What a change buys and costs: "right +7.2 points, for $0.10 more and 5 s less".
pub fn price(now: &Figures, then: &Figures) -> String {
    let change = |figure: Figure| figure.of(then) - figure.of(now);
    let mut bought = format!("right {}", words::signed(Figure::Success, change(Figure::Success)));
    // While stopped runs stay the same, silent failures only mirror success.
    if words::difference(Figure::Stopped, change(Figure::Stopped)).is_some() {
        bought += &format!(", silent {}", words::signed(Figure::Silent, change(Figure::Silent)));
    }
    let mut paid = Vec::new();
    for figure in [Figure::Dollars, Figure::Seconds] {
        if let Some(size) = words::difference(figure, change(figure)) {
            let direction = if change(figure) > 0.0 { "more" } else { "less" };
            paid.push(format!("{size} {direction}"));
        }
    }
    if paid.is_empty() {
        format!("{bought} points, at the same price")
    } else {
        format!("{bought} points, for {}", paid.join(" and "))
    }
}

/// The move, with the condition under which it is one.
fn proposal(change: &Move, scenario: &Scenario) -> String {
    let condition = if is_conditional(change.key, scenario) { ", if not done yet" } else { "" };
    format!("{}{condition}", instruction(change, scenario))
}

fn sentence(change: &Move, scenario: &Scenario, now: &Figures) -> String {
    let is_guess =
        change.forecast.as_ref().is_some_and(|forecast| assumptions::teaching_values(forecast, scenario) > 0);
    let caveat = if is_guess { " That rests on a teaching value, which is a guess." } else { "" };
    format!("{}: {}.{caveat}", proposal(change, scenario), price(now, &change.figures))
}

/// The second row of a move: what it buys and costs, and what that rests on.
pub(super) fn terms(now: &Figures, then: &Figures, forecast: Option<&Forecast>, scenario: &Scenario) -> String {
    match forecast.and_then(|forecast| assumptions::assumptions(forecast, scenario, 1)) {
        Some(assumptions) => format!("  {}; rests on {assumptions}", price(now, then)),
        None => format!("  {}", price(now, then)),
    }
}

fn assignment(change: &Move, scenario: &Scenario) -> Change {
    Change { key: change.key.name(scenario), value: change.value.clone() }
}

/// What `advise` prints. JSON and CSV have every move and every step; the tables have those worth a reader's time.
pub fn advice(scenario: &Scenario, advice: &Advice, by: Figure) -> Printout {
    let now = words::figure_of(by, &advice.now);
    let next =
        advice.trust.as_ref().map(|trust| uncertainty::report::next(trust, scenario, choice_name(scenario, advice)));
    Printout::new(as_json(scenario, advice))
        .csv_rows(as_rows(scenario, advice))
        .heading(format!("{}: single moves, by their gain in {} from {now}", words::title(scenario), by.name()))
        .texts(unavailable::unknown_design(scenario))
        .table(moves_table(scenario, advice, by))
        .texts(footnote(scenario, advice))
        .texts(next)
        .passages_of(unavailable::worth_table(scenario, advice, by))
        .passages_of(steps_table(scenario, advice, by))
        .marking_placeholders(scenario)
}

fn moves_table(scenario: &Scenario, advice: &Advice, by: Figure) -> TextTable {
    let mut table = TextTable::new([">gain", "95% interval", "move"]);
    for change in advice.leading() {
        let forecast = change.forecast.as_ref();
        let set = quote(&assignment(change, scenario).to_string());
        table.row([
            words::signed(by, change.gain),
            forecast.map(|forecast| uncertainty::report::gain_range(forecast, by)).unwrap_or_default(),
            format!("{} (--set {set})", proposal(change, scenario)),
        ]);
        table.row([String::new(), String::new(), terms(&advice.now, &change.figures, forecast, scenario)]);
    }
    table
}

/// What the mark means, where the intervals come from, and where the other moves are.
fn footnote(scenario: &Scenario, advice: &Advice) -> Option<String> {
    let mut sentences = Vec::new();
    if let Some(trust) = &advice.trust {
        if trust.candidates.iter().any(|forecast| assumptions::teaching_values(forecast, scenario) > 0) {
            sentences.push(assumptions::MARK_EXPLAINED.into());
        }
        sentences.push(uncertainty::report::method(trust));
    }
    sentences.extend(unavailable::untimed(scenario));
    sentences.extend(unavailable::unsplit(scenario));
    let unshown = advice.all_moves.len() - advice.leading().len();
    if unshown > 0 {
        sentences.push(format!("--format csv adds {}.", plural(unshown as u64, "lesser move")));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn steps_table(scenario: &Scenario, advice: &Advice, by: Figure) -> Printout {
    if let Some(reason) = unmeasured::why_unranked(scenario) {
        return Printout::default().text(reason);
    }
    let mut steps = TextTable::new([">gain", "step", ">success"]);
    for step in advice.steps.iter().take(MOST_STEP_ROWS) {
        steps.row([words::signed(by, step.gain), step.name.clone(), words::percent(step.figures.success)]);
    }
    let unshown: usize = advice.steps.iter().skip(MOST_STEP_ROWS).map(|step| step.rows).sum();
    Printout::default()
        .heading("Steps, by the gain from halving their error rate")
        .table(steps)
        .texts((unshown > 0).then(|| format!("--format csv lists the other {}.", grouped(unshown as u64))))
}

/// What to call each design that was weighed. The user's own comes first.
fn choice_name(scenario: &Scenario, advice: &Advice) -> impl Fn(usize) -> String {
    move |place| match place.checked_sub(1) {
        Some(rank) => instruction(&advice.moves[rank], scenario),
        None => "Change nothing".into(),
    }
}

fn as_json(scenario: &Scenario, advice: &Advice) -> Json {
    let of_move = |change: &Move| {
        let described = json!({
            "set": set_json(&[assignment(change, scenario)]),
            "gain": change.gain,
            "sentence": sentence(change, scenario, &advice.now),
            "ticket": instruction(change, scenario),
        });
        object([described, figures::json(&change.figures), assumptions::json(change.forecast.as_ref(), scenario)])
    };
    let of_step = |step: &Weakness| json!({"name": step.name, "gain": step.gain, "success": step.figures.success});
    let next = advice.trust.as_ref().and_then(|trust| trust.next.as_ref());
    json!({
        "moves": advice.all_moves.iter().map(of_move).collect::<Json>(),
        "steps": advice.all_steps.iter().map(of_step).collect::<Json>(),
        "unavailable": unavailable::worth_json(scenario, advice),
        "measure_next": uncertainty::report::next_json(next, scenario, choice_name(scenario, advice)),
        "intervals": advice.trust.as_ref().map(|trust| uncertainty::report::forecast_json(&trust.base, scenario)["intervals"].take()),
        "design_known": !scenario.is_design_unknown(),
        "steps_unranked": unmeasured::why_unranked(scenario),
    })
}

fn as_rows(scenario: &Scenario, advice: &Advice) -> Json {
    let of_move = |change: &Move| {
        let forecast = change.forecast.as_ref();
        let keys = forecast.iter().flat_map(|forecast| &forecast.rests_on).map(|key| key.name(scenario));
        json!({
            "kind": "move",
            "name": assignment(change, scenario).to_string(),
            "gain": change.gain,
            "sentence": sentence(change, scenario, &advice.now),
            "gain_low": forecast.map(|forecast| forecast.gain[0]),
            "gain_high": forecast.map(|forecast| forecast.gain[1]),
            "rests_on": keys.collect::<Vec<_>>().join(" "),
        })
    };
    let of_step = |step: &Weakness| json!({"kind": "step", "name": step.name, "gain": step.gain});
    advice.all_moves.iter().map(of_move).chain(advice.all_steps.iter().map(of_step)).collect()
}
