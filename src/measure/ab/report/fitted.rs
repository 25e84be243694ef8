//! What two runs measured: the keys of their scenario, what it misses, and what to try next.

use serde_json::{Map, Value as Json, json};

use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable};
use crate::base::number::round_significant;
use crate::base::text::clean;
use crate::measure::ab::file::eval_command;
use crate::measure::ab::{AbTest, PairScenario, Verdict};
use crate::scenario::fields::TASK_SPREAD;
use crate::scenario::{Key, Value};

/// The overlap is given back if it is this near.
const NEAR: f64 = 0.005;

/// The keys that the comparison set.
fn measured_keys(test: &AbTest, measurement: &PairScenario) -> Vec<Key> {
    let PairScenario { lever, overlap, .. } = measurement;
    let keys = [
        Some(lever.error_factor),
        test.a.dollars.and(test.b.dollars).map(|_| lever.price),
        test.a.seconds.and(test.b.seconds).and(lever.time),
        overlap.map(|_| Key::from(&TASK_SPREAD)),
    ];
    keys.into_iter().flatten().collect()
}

/// Where the scenario is no measurement, or does not give back what was observed.
pub fn measurement_notes(test: &AbTest, measurement: &PairScenario) -> Vec<String> {
    let mut notes = Vec::new();
    if test.verdict() == Verdict::TooClose {
        notes.push("The runs are too close to call, so the error factor's range includes no effect.".into());
    }
    if !test.a.has_both_outcomes() {
        let success = words::percent(test.a.success);
        notes.push(format!("No factor moves a success of {success}, so A is fitted half a trial short of that."));
    }
    for (letter, misses) in ["A", "B"].into_iter().zip(&measurement.misses) {
        notes.extend(misses.iter().map(|miss| {
            let [observed, modelled] = [miss.observed, miss.modelled].map(|value| words::figure(miss.figure, value));
            let figure = miss.figure.name();
            format!("For {letter}'s {figure}, the scenario gives {modelled}, against {observed} observed.")
        }));
    }
    notes.extend(PairScenario::errored_notes(test));
    let costs = [("dollars", test.a.dollars.and(test.b.dollars)), ("seconds", test.a.seconds.and(test.b.seconds))];
    let unknown: Vec<_> = costs.iter().filter(|(_, known)| known.is_none()).map(|(word, _)| *word).collect();
    if !unknown.is_empty() {
        notes.push(format!("The runs do not both give {}, so those are still assumed.", unknown.join(" or ")));
    }
    if let Some(overlap) = measurement.overlap {
        let observed = 1.0 - test.overlap.neither;
        let modelled = overlap.either_passes;
        if (modelled - observed).abs() > NEAR {
            notes.push(format!(
                "At least one run passes {} of tasks, but the nearest spread gives {}. A cascade's gain is off by as much.",
                words::percent(observed),
                words::percent(modelled)
            ));
        }
    }
    notes
}

/// Adds the measurement to a report. `file` is where it was written, if it was.
pub fn with_measurement(report: Printout, test: &AbTest, measurement: &PairScenario, file: Option<&str>) -> Printout {
    let scenario = &measurement.scenario;
    let shown = |number: f64| words::value(&Value::Real(round_significant(number, 3)));
    let mut table = TextTable::new(["measured", ">value", ">95% range"]);
    let mut measured = Map::new();
    for key in measured_keys(test, measurement) {
        let value = key.get(scenario).number().unwrap_or(0.0);
        let range = scenario.stated_bounds(key);
        let range_in_words = range.map_or(String::new(), |[low, high]| format!("{} to {}", shown(low), shown(high)));
        table.row([key.name(scenario), shown(value), range_in_words]);
        measured.insert(key.name(scenario), json!({"value": value, "range": range}));
    }
    let notes = measurement_notes(test, measurement);
    let keys = json!({"measured": Json::Object(measured), "measurement_notes": notes});
    let report = report.with_json(keys).table(table).texts(notes);
    let Some(file) = file else { return report };
    let [except_of_a, except_of_b] = measurement.exceptions();
    let report = report
        .text(format!("{} is A{except_of_a}. This gives B{except_of_b}:", clean(file)))
        .code("sh", eval_command(file, &[measurement.lever.assignment()]));
    match measurement.cascade(test) {
        Some(sets) => report
            .text("If a test or a judge can check an answer, try a cascade. The gate's rates are assumed until you set them:")
            .code("sh", eval_command(file, &sets)),
        None => report,
    }
}
