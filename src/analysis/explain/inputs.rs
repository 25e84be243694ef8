//! Where each input comes from: its kind, its range and its source, in words and as JSON.

use serde_json::{Value as Json, json};

use super::reasons;
use crate::analysis::evaluate::defaults::acting_defaults;
use crate::analysis::wording::figures::value_json;
use crate::analysis::wording::{unmeasured, words};
use crate::base::document::{Printout, TextTable, object};
use crate::base::number::round_significant;
use crate::base::stats::wilson;
use crate::base::text::plural;
use crate::base::work::Work;
use crate::engine::{CompiledScenario, Figures};
use crate::scenario::{Evidence, Key, Scenario, Section, Source, StandIn, Value, fields};

/// The inputs of at most this many links of each path are listed.
const MOST_LINKS: usize = 200;
/// A table shows this many inputs of single steps.
const MOST_ROWS_OF_STEPS: usize = 12;
/// A range that reaches this far stands for one with no upper end.
const UNBOUNDED: f64 = 1e9;

/// One input, with what is known of it.
#[derive(Clone, Debug)]
pub struct InputSource {
    key: Key,
    name: String,
    value: Value,
    pub source: Source,
    bounds: Option<[f64; 2]>,
    /// The public results that give its value or its range.
    evidence: Option<&'static Evidence>,
    /// A stated range that the value lies outside.
    idle_bounds: Option<[f64; 2]>,
}

/// The 95% interval of a count.
fn count_interval((passed, total): (u32, u32)) -> [f64; 2] {
    wilson(f64::from(passed) / f64::from(total), total.into())
}

/// "1 to 7", in the key's own units.
fn bounds_text(key: Key, bounds: [f64; 2]) -> String {
    let texts_at = |digits| {
        bounds.map(|bound| {
            let bound = round_significant(bound, digits);
            words::value(&key.field.kind.range().map_or(Value::Real(bound), |range| range.nearest(bound)))
        })
    };
    // A share that is nearly 1 needs more digits to be told from it.
    let is_nearly_one = bounds.iter().any(|bound| (0.999..1.0).contains(bound));
    let [low, high] = texts_at(if is_nearly_one { 6 } else { 3 });
    if bounds[1] >= UNBOUNDED { format!("{low} or more") } else { format!("{low} to {high}") }
}

impl InputSource {
    /// Nothing for a key that is a choice of design, or holds no number.
    pub fn of(key: Key, scenario: &Scenario) -> Option<Self> {
        if !key.is_input(scenario) {
            return None;
        }
        let holder = if key.stated_range(scenario).is_some() { key } else { key.holder(scenario) };
        let value = key.effective(scenario);
        let source = scenario.source(key);
        let range = holder.range(scenario);
        let evidence = match (source, range.map(|range| range.source)) {
            (Source::Evidence(evidence), _) | (_, Some(Source::Evidence(evidence))) => Some(evidence),
            _ => None,
        };
        let bounds = range.map(|range| range.bounds).or(value.count().map(count_interval));
        Some(Self {
            key,
            name: key.name(scenario),
            value,
            source,
            bounds,
            evidence,
            idle_bounds: key.idle_range(scenario),
        })
    }

    /// The kind in one word.
    pub fn kind(&self) -> &'static str {
        match self.source {
            Source::User => "yours",
            Source::Measured => "measured",
            Source::Evidence(_) => "calibrated",
            Source::Default | Source::Preset => "teaching",
            Source::StandIn(StandIn::Placeholder) => "placeholder",
            Source::StandIn(StandIn::SharedOut) => "shared out",
            Source::StandIn(StandIn::Inferred) => "inferred",
        }
    }

    /// The range, or nothing.
    pub fn range(&self) -> String {
        self.bounds.map_or(String::new(), |bounds| bounds_text(self.key, bounds))
    }

    /// "calibrated, 1 to 7".
    pub fn brief(&self) -> String {
        let kind = if self.source.is_teaching() { "teaching value" } else { self.kind() };
        match (self.bounds, self.idle_bounds) {
            (_, Some(_)) => format!("{kind}, outside its range"),
            (Some(_), _) => format!("{kind}, {}", self.range()),
            (None, None) => kind.into(),
        }
    }

    /// The same in the least room.
    pub fn short(&self) -> String {
        format!("{} {}", self.kind(), self.range().replace(" to ", "–")).trim_end().into()
    }

    /// The public results behind the value or its range, as a sentence.
    pub fn citation(&self) -> Option<String> {
        let of_what = if self.source.is_evidence() { "Source" } else { "Source of the range" };
        self.evidence.map(|evidence| format!("{of_what}: {}.", evidence.citation))
    }

    /// The keys that JSON gains wherever it names an input.
    pub fn basis_json(&self) -> Json {
        let basis = match self.source {
            Source::User | Source::Measured => "user",
            Source::StandIn(StandIn::SharedOut) => "shared_out",
            _ => self.kind(),
        };
        json!({"basis": basis, "range": self.bounds, "source": self.evidence.map(|evidence| evidence.citation)})
    }
}

/// The inputs that bear on a model's outcomes.
pub struct Inputs(Vec<InputSource>);

impl Inputs {
    pub async fn of(compiled: &CompiledScenario, figures: &Figures, work: &Work) -> Self {
        let scenario = &compiled.scenario;
        let mut keys = keys_of_links(compiled);
        keys.push(Key::from(&fields::TASK_SPREAD));
        keys.extend(keys_of_gates(scenario));
        let acting = acting_defaults(compiled, figures, &[], work).await;
        keys.extend(acting.iter().map(|default| default.place));
        let mut distinct: Vec<Key> = Vec::new();
        for key in keys {
            if !distinct.contains(&key) {
                distinct.push(key);
            }
        }
        Self(distinct.into_iter().filter_map(|key| InputSource::of(key, scenario)).collect())
    }

    pub fn json(&self) -> Json {
        let of = |input: &InputSource| {
            object([json!({"key": input.name, "value": value_json(&input.value)}), input.basis_json()])
        };
        self.0.iter().map(of).collect()
    }

    /// The table leaves out the assumptions that are mere teaching values, and the later steps of a long task.
    pub fn passages(&self) -> Printout {
        let (of_steps, mut others): (Vec<_>, Vec<_>) = self.0.iter().partition(|input| input.key.entry().is_some());
        others.retain(|input| {
            input.key.field.section != Section::Assumptions || !input.source.is_teaching() || input.evidence.is_some()
        });
        let mut table = TextTable::new(["input", ">value", "kind", "95% range"]);
        for input in of_steps.iter().take(MOST_ROWS_OF_STEPS).chain(&others) {
            table.row([input.name.clone(), words::value(&input.value), input.kind().into(), input.range()]);
        }
        let later_steps = match of_steps.len().saturating_sub(MOST_ROWS_OF_STEPS) {
            0 => String::new(),
            count => format!("The table leaves out {} of later steps. ", plural(count as u64, "input")),
        };
        let citation = |input: &InputSource| Some(format!("Evidence on {}: {}.", input.name, input.evidence?.citation));
        let is_shared_out = self.0.iter().any(|input| input.source == Source::StandIn(StandIn::SharedOut));
        Printout::default()
            .text("Each input is yours, calibrated on public results, or a teaching value, chosen to show an effect:")
            .table(table)
            .texts(is_shared_out.then(|| unmeasured::SHARED_OUT.into()))
            .text(format!("{later_steps}Every other assumption that acts here is a teaching value."))
            .texts(self.0.iter().filter_map(citation))
    }
}

/// What the links' reasons rest on, but for the assumptions, of which many have no effect.
fn keys_of_links(compiled: &CompiledScenario) -> Vec<Key> {
    let mut keys = Vec::new();
    for path in compiled.paths() {
        let links = 0..path.chain.links.len().min(MOST_LINKS);
        keys.extend(links.flat_map(|link| reasons::of_link(path, link)).flat_map(|reason| reason.keys));
    }
    keys.retain(|key| key.field.section != Section::Assumptions);
    keys
}

/// The rates of each gate that is on.
fn keys_of_gates(scenario: &Scenario) -> Vec<Key> {
    let rates = [&fields::SAFEGUARDS_GATE_RECALL, &fields::SAFEGUARDS_GATE_FALSE_ALARM];
    let mut keys = Vec::new();
    if scenario.safeguards.gate.on {
        keys.extend(rates.map(Key::from));
    }
    for (entry, step) in scenario.task.steps.list().iter().enumerate().take(MOST_LINKS) {
        if step.check.as_ref().is_some_and(|check| check.over(&scenario.safeguards).gate.on) {
            keys.extend(rates.map(|rate| Key::of_entry(entry, rate).holder(scenario)));
        }
    }
    if scenario.whole_run.gate.on {
        keys.extend([&fields::WHOLE_RUN_GATE_RECALL, &fields::WHOLE_RUN_GATE_FALSE_ALARM].map(Key::from));
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_has_wilsons_interval() {
        let rounded = |count| count_interval(count).map(|bound| (1000.0 * bound).round());
        assert_eq!([(47, 50), (0, 10), (10, 10)].map(rounded), [[838.0, 979.0], [0.0, 278.0], [722.0, 1000.0]]);
    }
}
