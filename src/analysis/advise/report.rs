//! Moves in words, and advice as data.

use serde_json::{Value as Json, json};

use super::capability::{Capability, CapabilityGain, Settings};
use super::experiments::citations;
use super::from_runs::RunFinding;
use super::proposal::Part;
use super::screen::Screen;
use super::{Advice, Move, Weakness, assumptions};
use crate::analysis::experiments;
use crate::analysis::uncertainty::{self, Forecast};
use crate::analysis::wording::figures::{self, set_json};
use crate::analysis::wording::ticket::ticket;
use crate::analysis::wording::{unmeasured, words};
use crate::base::document::{Printout, object};
use crate::base::text::join_list;
use crate::engine::{Figure, Figures};
use crate::scenario::{Change, Key, Scenario, Section, Value, fields};

/// A move as a piece of work: "Give each node only its own tools".
pub fn instruction(change: &Move, scenario: &Scenario) -> String {
    ticket(change.key, &change.value, scenario)
}

/// Several settings as one piece of work: "Test the final answer, and restart a stopped run once".
pub fn instructions(settings: &Settings, scenario: &Scenario) -> String {
    let tickets = settings.iter().map(|(key, value)| ticket(*key, value, scenario));
    tickets.reduce(|so_far, ticket| format!("{so_far}, and {}", ticket.to_lowercase())).unwrap_or_default()
}

/// What someone must have to make these settings: "a judge that catches 80% of errors". Nothing if they need nothing.
pub fn needs(settings: &Settings, scenario: &Scenario) -> Option<String> {
    let need = |(key, value): &(Key, Value)| {
        Some(match (Capability::needed_for(*key, value, scenario)?, Capability::recall_of(*key)) {
            (Capability::Gate, Some(recall)) => {
                format!("a judge that catches {:.0}% of errors", 100.0 * recall.get(scenario).number()?)
            }
            (Capability::Gate, None) if key.field == &fields::SAFEGUARDS_MIN_CONFIDENCE => {
                "a confidence for each answer".into()
            }
            (Capability::Gate, None) => "further judges".into(),
            (Capability::Voting, _) => "answers that can be compared".into(),
            (Capability::Human, _) => "a person".into(),
            (Capability::FineTuning, _) => "examples to train on".into(),
        })
    };
    Some(join_list(settings.iter().filter_map(need), "and")).filter(|needs| !needs.is_empty())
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

fn sentence(change: &Move, scenario: &Scenario, now: &Figures) -> String {
    let condition = if is_conditional(change.key, scenario) { ", if not done yet" } else { "" };
    let is_guess =
        change.forecast.as_ref().is_some_and(|forecast| assumptions::teaching_values(forecast, scenario) > 0);
    let caveat = if is_guess { " That rests on a teaching value, which is a guess." } else { "" };
    format!("{}{condition}: {}.{caveat}", instruction(change, scenario), price(now, &change.figures))
}

fn sentence_on_use(best: &CapabilityGain, scenario: &Scenario, now: &Figures) -> String {
    if best.settings.is_empty() {
        return "By itself it would gain nothing.".into();
    }
    format!("{}: {}.", instructions(&best.settings, scenario), price(now, &best.figures))
}

pub(super) fn assignments(settings: &Settings, scenario: &Scenario) -> Vec<Change> {
    settings.iter().map(|(key, value)| Change { key: key.name(scenario), value: value.clone() }).collect()
}

fn part_name(settings: &Settings, scenario: &Scenario) -> Option<&'static str> {
    settings.first().map(|(key, value)| Part::of(*key, value, scenario).name())
}

/// What `advise` prints. JSON and CSV have every move and every step; people get one screen.
pub fn advice(scenario: &Scenario, advice: &Advice, by: Figure, runs_file: Option<&str>) -> Printout {
    Printout::new(as_json(scenario, advice))
        .csv_rows(as_rows(scenario, advice))
        .last_columns(&["part", "needs", "experiments"])
        .passages_of(Screen { scenario, advice, by, runs_file }.passages())
        .marking_placeholders(scenario)
}

/// What to call each design that was weighed. The user's own comes first.
fn choice_name(scenario: &Scenario, advice: &Advice) -> impl Fn(usize) -> String {
    move |place| match place.checked_sub(1) {
        Some(rank) => instruction(&advice.moves[rank], scenario),
        None => "Change nothing".into(),
    }
}

/// The best uses of what the user lacks, or else those of what they have that take more than one move.
fn best_uses<'a>(
    advice: &'a Advice,
    scenario: &'a Scenario,
    are_missing: bool,
) -> impl Iterator<Item = &'a CapabilityGain> {
    let is_listed = move |best: &&CapabilityGain| {
        best.capability.is_missing(scenario) == are_missing && (are_missing || best.settings.len() > 1)
    };
    advice.best_uses.iter().filter(is_listed)
}

fn as_json(scenario: &Scenario, advice: &Advice) -> Json {
    let placed = |settings: &Settings| {
        let own = json!({"part": part_name(settings, scenario), "needs": needs(settings, scenario)});
        object([own, experiments::report::citations_json(&citations(settings, scenario))])
    };
    let of_move = |change: &Move| {
        let described = json!({
            "set": set_json(&assignments(&change.settings(), scenario)),
            "gain": change.gain,
            "sentence": sentence(change, scenario, &advice.now),
            "ticket": instruction(change, scenario),
        });
        let forecast = assumptions::json(change.forecast.as_ref(), scenario);
        object([described, figures::json(&change.figures), forecast, placed(&change.settings())])
    };
    let of_use = |best: &CapabilityGain| {
        let described = json!({
            "name": best.capability.field().leaf(),
            "key": best.capability.field().key,
            "set": set_json(&assignments(&best.settings, scenario)),
            "gain": best.gain,
            "sentence": sentence_on_use(best, scenario, &advice.now),
        });
        let forecast = assumptions::json(best.forecast.as_ref(), scenario);
        object([described, figures::json(&best.figures), forecast, placed(&best.settings)])
    };
    let of_step = |step: &Weakness| {
        let intervals = step.intervals.map(|intervals| json!({"gain": intervals.gain}));
        json!({"name": step.name, "gain": step.gain, "success": step.figures.success, "intervals": intervals})
    };
    let next = advice.trust.as_ref().and_then(|trust| trust.next.as_ref());
    json!({
        "moves": advice.all_moves.iter().map(of_move).collect::<Json>(),
        "steps": advice.all_steps.iter().map(of_step).collect::<Json>(),
        "unavailable": best_uses(advice, scenario, true).map(of_use).collect::<Json>(),
        "measure_next": uncertainty::report::next_json(next, scenario, choice_name(scenario, advice)),
        "intervals": advice.trust.as_ref().map(|trust| uncertainty::report::forecast_json(&trust.base, scenario)["intervals"].take()),
        "design_known": !scenario.is_design_unknown(),
        "steps_unranked": unmeasured::why_unranked(scenario),
        "combined": best_uses(advice, scenario, false).map(of_use).collect::<Json>(),
        "from_runs": advice.findings.iter().map(RunFinding::json).collect::<Json>(),
    })
}

fn as_rows(scenario: &Scenario, advice: &Advice) -> Json {
    let row = |kind: &str, settings: &Settings, gain: f64, sentence: String, forecast: Option<&Forecast>| {
        let keys = forecast.iter().flat_map(|forecast| &forecast.rests_on).map(|key| key.name(scenario));
        let cited: Vec<String> = citations(settings, scenario).iter().map(experiments::wording::citation).collect();
        json!({
            "kind": kind,
            "name": assignments(settings, scenario).iter().map(Change::to_string).collect::<Vec<_>>().join(" "),
            "gain": gain,
            "sentence": sentence,
            "gain_low": forecast.map(|forecast| forecast.gain[0]),
            "gain_high": forecast.map(|forecast| forecast.gain[1]),
            "rests_on": keys.collect::<Vec<_>>().join(" "),
            "part": part_name(settings, scenario),
            "needs": needs(settings, scenario),
            "experiments": cited.join(" "),
        })
    };
    let of_move = |change: &Move| {
        row("move", &change.settings(), change.gain, sentence(change, scenario, &advice.now), change.forecast.as_ref())
    };
    let of_step = |step: &Weakness| {
        let bounds = step.intervals.map(|own| json!({"gain_low": own.gain[0], "gain_high": own.gain[1]}));
        object([json!({"kind": "step", "name": step.name, "gain": step.gain}), bounds.unwrap_or_default()])
    };
    let mut rows: Vec<Json> =
        advice.all_moves.iter().map(of_move).chain(advice.all_steps.iter().map(of_step)).collect();
    for (kind, are_missing) in [("unavailable", true), ("combined", false)] {
        for best in best_uses(advice, scenario, are_missing).filter(|best| !best.settings.is_empty()) {
            let sentence = sentence_on_use(best, scenario, &advice.now);
            rows.push(row(kind, &best.settings, best.gain, sentence, best.forecast.as_ref()));
        }
    }
    for finding in &advice.findings {
        rows.push(json!({"kind": "finding", "name": finding.name(), "sentence": finding.sentence(), "part": Part::Runs.name()}));
    }
    rows.into()
}
