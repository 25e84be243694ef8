//! A key with the values to try for it.

use crate::base::number::{parse_number, round_significant};
use crate::base::text::grouped;
use crate::base::{Error, Result};
use crate::scenario::{Key, NumberForm, NumberRange, Scenario, Section, Value, ValueKind, fields, split_assignment};

const MOST_VALUES: f64 = 100_000.0;
/// A range that names no step is cut into this many.
const USUAL_STEPS: f64 = 20.0;
const RANGE_HELP: &str = "write FROM:TO:STEP, such as 0.8:1:0.05, or a list such as A,B,C";

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub key: Key,
    /// The key as the user wrote it.
    pub name: String,
    /// Never empty.
    pub values: Vec<Value>,
}

impl Axis {
    /// Reads `KEY=FROM:TO:STEP`, `KEY=FROM:TO` or `KEY=A,B,C`. A bare key gets the values that `otherwise` gives.
    pub fn parse(text: &str, scenario: &Scenario, otherwise: impl FnOnce(Key) -> Result<Vec<Value>>) -> Result<Self> {
        let (name, values) = split_assignment(text).map_or((text, None), |(name, values)| (name, Some(values)));
        let key = Key::parse(name, scenario)?;
        let values = values.map_or_else(|| otherwise(key), |values| parse_values(key, values))?;
        if values.is_empty() {
            return Err(Error::new("there are no values to try").help(format!("write {}=A,B,C", name.trim())));
        }
        let mut axis = Self { key, name: name.trim().into(), values };
        if key.field.kind.range().is_some() {
            // A scenario refuses only numbers that are too large or too small.
            key.with(scenario, axis.largest())?;
            key.with(scenario, axis.smallest())?;
            return Ok(axis);
        }
        for written in std::mem::take(&mut axis.values) {
            let value = key.as_declared(written, scenario)?;
            key.with(scenario, value.clone())?;
            if !axis.values.contains(&value) {
                axis.values.push(value);
            }
        }
        Ok(axis)
    }

    /// The value that asks the most of a scenario.
    pub fn largest(&self) -> Value {
        let size = |value: &Value| value.number().unwrap_or(0.0);
        self.values.iter().max_by(|a, b| size(a).total_cmp(&size(b))).cloned().unwrap_or(Value::Unset)
    }

    fn smallest(&self) -> Value {
        let size = |value: &Value| value.number().unwrap_or(0.0);
        self.values.iter().min_by(|a, b| size(a).total_cmp(&size(b))).cloned().unwrap_or(Value::Unset)
    }

    /// About `count` values that show what the key does near where it stands.
    pub fn around(key: Key, scenario: &Scenario, count: usize) -> Self {
        let mut values = match key.field.kind.range() {
            // 0 stands for all the lanes, so it is no point on their scale.
            Some(range) if key.is(&fields::TASK_LANES_NEEDED) => {
                evenly(range, 1.0, scenario.task.widest_labelled_fork().max(2).into(), count)
            }
            Some(range) => {
                let (from, to) = span_around(key.effective(scenario).number().unwrap_or(0.0), range);
                evenly(range, from, to, count)
            }
            None => key.stops(scenario),
        };
        let can_be_refused = key.can_break_shape() || key.field.section == Section::Branches;
        let is_allowed = |value: &Value| key.with(scenario, value.clone()).is_ok();
        if can_be_refused && values.iter().any(is_allowed) {
            values.retain(is_allowed);
        }
        Self { key, name: key.name(scenario), values }
    }

    /// The values as numbers, to be drawn to scale; nothing if any is not a number.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(Value::number).collect()
    }

    /// The place of the value that is, or is nearest to, the scenario's own.
    pub fn present(&self, scenario: &Scenario) -> Option<usize> {
        if !self.key.is_uniform(scenario) {
            return None;
        }
        let now = self.key.effective(scenario);
        let Some((now, numbers)) = now.number().zip(self.numbers()) else {
            return self.values.iter().position(|value| *value == now);
        };
        let is_inside = numbers.iter().any(|number| *number <= now) && numbers.iter().any(|number| *number >= now);
        let distance = |place: usize| (numbers[place] - now).abs();
        (0..numbers.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).filter(|_| is_inside)
    }
}

/// The lowest and highest numbers worth showing for a key that stands at `now`.
fn span_around(now: f64, range: NumberRange) -> (f64, f64) {
    let stops = range.stops();
    let last = stops.len() - 1;
    if range.is_accuracy() {
        // From twice the present error, or at least from 80%, rounded down to a tenth.
        let lowest = (2.0 * now - 1.0).min(0.8);
        return ((lowest * 10.0).floor().max(0.0) / 10.0, 1.0);
    }
    if range.form == NumberForm::Share {
        // A share with fine stops is usually small, so it is shown up to about twice its value.
        let is_fine = stops.len() > 50;
        let twice = (now * 10.0).ceil() / 5.0;
        return if is_fine { (0.0, twice.clamp(0.2, 1.0)) } else { (range.min, stops[last].max(now)) };
    }
    if now == 0.0 {
        let stops_shown = if range.max > 100.0 { 20 } else { 12 };
        return (range.min, stops[last.min(stops_shown)]);
    }
    let wanted = if range.form == NumberForm::Whole { (3.0 * now).max(10.0) } else { 3.0 * now };
    (range.min, stops.into_iter().find(|stop| *stop >= wanted).unwrap_or(range.max))
}

fn evenly(range: NumberRange, from: f64, to: f64, count: usize) -> Vec<Value> {
    let at = |i: usize| range.nearest(round_significant(from + (to - from) * i as f64 / (count - 1) as f64, 10));
    let mut values: Vec<_> = (0..count).map(at).collect();
    values.dedup();
    values
}

/// Reads `FROM:TO:STEP`, `FROM:TO` or `A,B,C`. A range includes both ends.
pub fn parse_values(key: Key, text: &str) -> Result<Vec<Value>> {
    let kind = key.field.kind;
    // A name may hold a colon, as `llama3:8b` does.
    let holds_names = kind == ValueKind::Text || kind == ValueKind::Branches || kind.names_model();
    if text.contains(':') && !holds_names { parse_range(kind, text) } else { parse_list(kind, text) }
}

fn parse_list(kind: ValueKind, text: &str) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    for typed in text.split(',') {
        let value = kind.parse(typed)?;
        if !values.contains(&value) {
            values.push(value);
        }
    }
    Ok(values)
}

fn parse_range(kind: ValueKind, text: &str) -> Result<Vec<Value>> {
    let end = |text: &str| {
        kind.parse(text)?.number().ok_or_else(|| Error::new("a range needs numbers").help("list the settings: A,B,C"))
    };
    let (from, to, step) = match text.split(':').collect::<Vec<_>>()[..] {
        [from, to] => (end(from)?, end(to)?, None),
        [from, to, step] => (end(from)?, end(to)?, Some(step.trim())),
        _ => return Err(Error::new(format!("`{text}` is not a range")).help(RANGE_HELP)),
    };
    let whole = kind.range().is_none_or(|range| range.form == NumberForm::Whole);
    let step = match step.map(|step| (step, step.strip_suffix('%'))) {
        Some((_, Some(percent))) => parse_number(percent, None)?.abs() / 100.0,
        Some((step, None)) => parse_number(step, None)?.abs(),
        None if whole => ((to - from).abs() / USUAL_STEPS).ceil().max(1.0),
        None => ((to - from).abs() / USUAL_STEPS).max(f64::MIN_POSITIVE),
    };
    if step == 0.0 {
        return Err(Error::new("the range's step is 0").help(RANGE_HELP));
    }
    let steps = ((to - from).abs() / step - 1e-9).ceil();
    if steps >= MOST_VALUES {
        let most = grouped(MOST_VALUES as u64);
        return Err(Error::new(format!("the range has more than {most} values")).help("take a larger step"));
    }
    // Rounding takes off the floating-point error of the sum, so that 0.1 + 0.2 reads as 0.3.
    let inner = (0..steps as u32).map(|i| ((from + step.copysign(to - from) * f64::from(i)) * 1e14).round() / 1e14);
    inner
        .map(|number| round_significant(number, 13))
        .chain([to])
        .map(|number| kind.parse(&format!("{number}")))
        .collect()
}
