//! How far to believe a gain: its interval, what it rests on, what was drawn, and what to measure next.

use serde_json::{Map, Value as Json, json};

use super::confidence::MOST_DRAWS;
use super::observed::measured_design;
use super::{Confidence, Forecast, Input, NextMeasurement, Trial};
use crate::analysis::advise::scope::lacks_step_shares;
use crate::analysis::wording::words;
use crate::base::number::round_significant;
use crate::base::text::join_list;
use crate::base::text::{grouped, plural};
use crate::engine::Figure;
use crate::scenario::Source;
use crate::scenario::{Field, Key, Scenario, fields};

/// `intervals` and `rests_on`, to be joined to a candidate's other keys.
pub fn forecast_json(forecast: &Forecast, scenario: &Scenario) -> Json {
    let mut intervals: Map<_, _> =
        forecast.intervals.iter().map(|(figure, bounds)| (figure.name(), json!(bounds))).collect();
    intervals.insert("gain".into(), json!(forecast.gain));
    let keys: Vec<_> = forecast.rests_on.iter().map(|key| key.name(scenario)).collect();
    json!({"intervals": intervals, "rests_on": keys})
}

/// "−0.012 to +0.085".
pub fn gain_range(forecast: &Forecast, by: Figure) -> String {
    words::signed_range(by, forecast.gain)
}

/// One sentence on where the intervals come from.
pub fn method(trust: &Confidence) -> String {
    if trust.drawn.is_empty() {
        return "No input that acts here has a range, so there is nothing to draw.".into();
    }
    let draws = grouped(trust.draws.into());
    format!("Intervals hold 95% of {draws} draws of {}.{}", drawn(&trust.drawn), held(trust.is_anchored))
}

/// How the intervals of advice on this scenario are drawn.
pub fn method_of_advice(scenario: &Scenario) -> String {
    let shares = if lacks_step_shares(scenario) && !scenario.has_placeholders() {
        " A step's interval is over the ways to share the errors that keep each branch's success."
    } else {
        ""
    };
    format!(
        "An interval in `advise` holds 95% of up to {} seeded draws of every count and range that acts.{}{shares}",
        grouped(MOST_DRAWS),
        held(measured_design(scenario).is_some())
    )
}

/// "2 counts, 1 range from public results and 9 teaching ranges".
pub fn drawn(inputs: &[Input]) -> String {
    type IsOfKind = fn(&Input) -> bool;
    const KINDS: [(IsOfKind, &str, &str); 6] = [
        (Input::is_count, "count", ""),
        (Input::has_stated_range, "stated or fitted range", ""),
        (|input| input.range_source.is_evidence(), "range", " from public results"),
        (|input| input.range_source.is_teaching(), "teaching range", ""),
        (Input::is_scaled_by_flag, "assumption", ""),
        (Input::is_bounded_by_flag, "key", " given with --range"),
    ];
    let mut parts = Vec::new();
    for (is_of_kind, noun, rest) in KINDS {
        let count = inputs.iter().filter(|input| is_of_kind(input)).count();
        if count > 0 {
            parts.push(plural(count as u64, noun) + rest);
        }
    }
    if parts.is_empty() { "nothing".into() } else { join_list(parts, "and") }
}

pub fn input_json(input: &Input, scenario: &Scenario) -> Json {
    let source = match input.range_source {
        Source::Evidence(_) => "evidence",
        Source::Default | Source::Preset => "teaching",
        _ if input.is_count() => "count",
        _ if input.has_stated_range() => "stated",
        _ => "flag",
    };
    json!({"key": input.key.name(scenario), "value": input.value, "range": input.bounds(), "source": source})
}

/// A sentence to add to the method, where it applies.
pub fn held(is_anchored: bool) -> &'static str {
    if is_anchored { " No assumption is allowed to move the success that was measured." } else { "" }
}

/// A number that this key could hold, to three digits.
fn amount(key: Key, number: f64) -> String {
    let digits = if (0.99..1.0).contains(&number) { 5 } else { 3 };
    let value = key.field.kind.range().map(|range| range.nearest(round_significant(number, digits)));
    value.map_or(String::new(), |value| words::value(&value))
}

/// The first sentence of [`next`], for where there is room for one line.
pub fn next_in_brief(trust: &Confidence, scenario: &Scenario) -> String {
    match &trust.next {
        None if trust.tie.is_some() => "The leading choices tie, and either will do.".into(),
        None => "No one input changes the choice, anywhere in its range.".into(),
        Some(next) => {
            format!(
                "Measure next: {}, with about {} trials.",
                words::key(next.input.key, scenario),
                grouped(next.trials)
            )
        }
    }
}

/// What to measure next, why, and how. `name` says what to call the design at a place; the base is at 0.
pub fn next(trust: &Confidence, scenario: &Scenario, name: impl Fn(usize) -> String) -> String {
    let next = match (&trust.next, trust.tie) {
        (Some(next), _) => next,
        (None, Some(tie)) => {
            let [choice, rival] = tie.map(name);
            return format!("Nothing to measure next: “{choice}” and “{rival}” tie, or nearly so, and either will do.");
        }
        (None, None) => return next_in_brief(trust, scenario),
    };
    let input = &next.input;
    let key = input.key;
    let [low, high] = input.bounds().map(|bound| amount(key, bound));
    let is_unbounded =
        key.field.kind.range().is_some_and(|range| range.max > 1.0 && input.bounds()[1] > 0.99 * range.max);
    let range = if input.is_textbook_spread() {
        format!("is typically {high} in public results")
    } else if is_unbounded {
        format!("could be {low} or more")
    } else {
        format!("could be {low} to {high}")
    };
    let side = if next.tipping_point < input.value { "Below" } else { "Above" };
    format!(
        "Measure next: {} ({}), which is taken as {} and {range}. {side} {}, “{}” beats “{}”. {}",
        words::key(key, scenario),
        key.name(scenario),
        amount(key, input.value),
        amount(key, next.tipping_point),
        name(next.rival),
        name(next.choice),
        how_to_measure(next),
    )
}

/// `null` if no one input changes the choice.
pub fn next_json(next: Option<&NextMeasurement>, scenario: &Scenario, name: impl Fn(usize) -> String) -> Json {
    next.map_or(Json::Null, |next| {
        json!({
            "key": next.input.key.name(scenario),
            "value": next.input.value,
            "range": next.input.bounds(),
            "tipping_point": next.tipping_point,
            "choice": name(next.choice),
            "rival": name(next.rival),
            "worth": next.worth,
            "trials": next.trials,
            "how": how_to_measure(next),
        })
    })
}

fn how_to_measure(next: &NextMeasurement) -> String {
    let trials = grouped(next.trials);
    let is = |fields: &[&Field]| fields.contains(&next.input.key.field);
    let how = if is(&[&fields::SAFEGUARDS_GATE_RECALL, &fields::WHOLE_RUN_GATE_RECALL]) {
        format!("show the gate about {trials} wrong answers, and count those that it rejects")
    } else if is(&[&fields::SAFEGUARDS_GATE_FALSE_ALARM, &fields::WHOLE_RUN_GATE_FALSE_ALARM]) {
        format!("show the gate about {trials} right answers, and count those that it rejects")
    } else if is(&[&fields::SAFEGUARDS_HUMAN_ACCURACY]) {
        format!("give the human about {trials} rejected cases, and count those that come back right")
    } else if is(&[&fields::TASK_STICKY]) {
        format!("run about {trials} failed steps several times more, and count those that never come right")
    } else if is(&[&fields::TASK_WRONG_AGREEMENT]) {
        format!(
            "collect about {trials} wrong answers to repeated tasks, and count those that are their task's usual one"
        )
    } else if is(&[&fields::ASSUMPTIONS_HANDOFF_ERROR]) {
        format!("read about {trials} handoffs, and count those that lose something that matters")
    } else if is(&[&fields::TASK_FAILS]) {
        format!("look at about {trials} calls, and count those that fail")
    } else if is(&[&fields::TASK_SPREAD]) {
        format!("run about {trials} tasks twice each, and give the results to `agentboard fit`")
    } else {
        match next.trial {
            Trial::Case => format!("score about {trials} trials of it, and write the result as a count, such as 47/50"),
            Trial::Task => format!("run about {trials} tasks in all, and give the results to `agentboard fit`"),
            Trial::Pair => {
                format!("run about {trials} tasks under both designs, and give the results to `agentboard ab`")
            }
            Trial::SilentPair => {
                format!(
                    "run about {trials} tasks under both designs, and count the wrong answers that each lets through"
                )
            }
            Trial::Reading => format!("note it in about {trials} runs, and take the mean"),
        }
    };
    format!("To settle it, {how}.")
}
