//! The scenario of A and B: the keys of their scenario, what it misses, and what to try next.

use serde_json::{Map, Value as Json, json};

use super::findings::notes;
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable};
use crate::base::number::round_significant;
use crate::base::text::clean;
use crate::measure::ab::file::eval_command;
use crate::measure::ab::{AbTest, PairScenario, findings_on_scenario};
use crate::scenario::fields::TASK_SPREAD;
use crate::scenario::{Key, Source, Value};

/// The keys that the comparison set.
fn measured_keys(pair: &PairScenario) -> Vec<Key> {
    let PairScenario { scenario, lever, overlap, .. } = pair;
    let costs = [lever.price, lever.time].map(|key| key.filter(|key| scenario.source(*key) == Source::Measured));
    let keys = [Some(lever.error_factor), costs[0], costs[1], overlap.map(|_| Key::from(&TASK_SPREAD))];
    keys.into_iter().flatten().collect()
}

/// Adds the measurement to a report. `file` is where it was written, if it was.
pub fn with_scenario(report: Printout, test: &AbTest, pair: &PairScenario, file: Option<&str>) -> Printout {
    let scenario = &pair.scenario;
    let shown = |number: f64| words::value(&Value::Real(round_significant(number, 3)));
    let mut table = TextTable::new(["measured", ">value", ">95% range"]);
    let mut measured = Map::new();
    for key in measured_keys(pair) {
        let value = key.get(scenario).number().unwrap_or(0.0);
        let range = scenario.stated_bounds(key);
        let range_in_words = range.map_or(String::new(), |[low, high]| format!("{} to {}", shown(low), shown(high)));
        table.row([key.name(scenario), shown(value), range_in_words]);
        measured.insert(key.name(scenario), json!({"value": value, "range": range}));
    }
    let notes = notes(&findings_on_scenario(test, pair));
    let keys = json!({"measured": Json::Object(measured), "measurement_notes": notes});
    let report = report.with_json(keys).table(table).texts(notes);
    let Some(file) = file else { return report };
    let [except_of_a, except_of_b] = pair.exceptions();
    let report = report
        .text(format!("{} is A{except_of_a}. This gives B{except_of_b}:", clean(file)))
        .code("sh", eval_command(file, &[pair.lever.assignment()]));
    match pair.cascade(test) {
        Some(sets) => report
            .text("If a test or a judge can check an answer, try a cascade. The gate's rates are assumed until you set them:")
            .code("sh", eval_command(file, &sets)),
        None => report,
    }
}
