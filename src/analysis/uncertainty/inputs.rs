//! The numbers of one scenario that are not known exactly.

use super::distribution::Distribution;
use super::overrides::RangeOverrides;
use crate::analysis::evaluate::defaults::model_factors;
use crate::analysis::sensitivity::ChangeTest;
use crate::base::work::Meter;
use crate::scenario::basis::{Basis, Range, RangeSource};
use crate::scenario::{Field, Key, KeyScope, Scenario, Section, fields};

/// A spread of 0 is tried against this one, which is typical of public results.
const TYPICAL_SPREAD: f64 = 2.0;

/// Where an input's range comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Count,
    Stated,
    Evidence,
    Teaching,
    /// The factor of a [`RangeOverrides`].
    Factor,
    /// The bounds of a [`RangeOverrides`].
    Bounds,
    /// A spread of 0. It is no estimate, so it is never drawn, but a gain can rest on it.
    Textbook,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub key: Key,
    pub value: f64,
    pub origin: Origin,
    /// Whether the value is a teaching or a calibrated one, and not the user's.
    pub is_assumed: bool,
    pub(super) distribution: Distribution,
}

impl Input {
    pub fn bounds(&self) -> [f64; 2] {
        let [one, other] = [-1.0, 1.0].map(|end| self.distribution.at(end));
        [one.min(other), one.max(other)]
    }

    pub(super) fn is_measurement(&self) -> bool {
        matches!(self.origin, Origin::Count | Origin::Stated)
    }

    fn new(
        key: Key,
        scenario: &Scenario,
        origin: Origin,
        distribution: impl FnOnce(f64) -> Distribution,
    ) -> Option<Self> {
        let value = key.effective(scenario).number().filter(|_| key.field.kind.range().is_some())?;
        let is_assumed = origin != Origin::Count && key.entry().is_none() && key.basis(scenario) != Basis::Given;
        Some(Self { key, value, origin, is_assumed, distribution: distribution(value) })
    }

    fn of_range(key: Key, scenario: &Scenario, range: Range) -> Option<Self> {
        let origin = match range.source {
            RangeSource::Stated => Origin::Stated,
            RangeSource::Evidence(_) => Origin::Evidence,
            RangeSource::Teaching => Origin::Teaching,
        };
        Self::new(key, scenario, origin, |value| Distribution::of_range(key.field, value, range))
    }
}

/// Stores the nearest allowed value. A design that cannot take it, such as one that lacks the step, stays as it is.
pub fn store(key: Key, scenario: &mut Scenario, number: f64) {
    if let Some(range) = key.field.kind.range() {
        key.set(scenario, range.nearest(number)).ok();
    }
}

/// Every key that holds a count, such as 47/50.
pub async fn counts(scenario: &Scenario, meter: &mut Meter) -> Vec<Input> {
    let counted = |key: Key| {
        let (passed, total) = key.get(scenario).count()?;
        Input::new(key, scenario, Origin::Count, |_| Distribution::Count { passed, total })
    };
    let mut counts: Vec<Input> = Field::top_level().map(Key::from).filter_map(counted).collect();
    let step_fields: Vec<_> = Field::of_steps().collect();
    for (entry, step) in scenario.task.steps.list().iter().enumerate() {
        counts.extend(step_fields.iter().map(|field| Key::of_entry(entry, field)).filter_map(counted));
        let on_models = step.on.iter().map(|(model, _)| Key::of_entry_on(entry, *model, &fields::STEP_ON_ACCURACY));
        counts.extend(on_models.filter_map(counted));
        meter.spend(step_fields.len() as u64).await;
    }
    counts
}

/// The factors of every model that any of the scenarios names.
pub fn factors_of_models<'a>(scenarios: impl Iterator<Item = &'a Scenario>) -> Vec<Key> {
    let mut keys = Vec::new();
    for key in scenarios.flat_map(model_factors) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

/// The inputs that nobody measured: each from its own range, or else the assumptions by a factor.
fn assumed(scenario: &Scenario, factor: Option<f64>) -> Vec<Input> {
    if let Some(factor) = factor {
        let keys = Section::Assumptions.fields().map(Key::from).chain(model_factors(scenario));
        let by_factor = |key: Key| {
            Input::new(key, scenario, Origin::Factor, |value| Distribution::Factor { field: key.field, value, factor })
        };
        return keys.filter_map(by_factor).collect();
    }
    let keys = Field::top_level().map(Key::from).chain(model_factors(scenario));
    let by_range = |key: Key| {
        let range = key.range(scenario).filter(|range| range.source != RangeSource::Stated)?;
        Input::of_range(key, scenario, range)
    };
    keys.filter_map(by_range).collect()
}

fn textbook_spread(scenario: &Scenario) -> Option<Input> {
    let range = Range { bounds: [0.0, TYPICAL_SPREAD], source: RangeSource::Teaching };
    let distribution = |value| Distribution::of_range(&fields::TASK_SPREAD, value, range);
    Input::new(Key::from(&fields::TASK_SPREAD), scenario, Origin::Textbook, distribution)
        .filter(|input| input.value == 0.0)
}

/// Every input that acts on a figure. A [`RangeOverrides`] overrules a stated range, and that overrules a count.
pub async fn acting(scenario: &Scenario, overrides: &RangeOverrides, meter: &mut Meter) -> Vec<Input> {
    let mut inputs = counts(scenario, meter).await;
    inputs.retain(|count| count.key.stated_range(scenario).is_none());
    for stated in scenario.stated_ranges() {
        inputs.extend(
            stated.key.stated_range(scenario).and_then(|bounds| {
                Input::of_range(stated.key, scenario, Range { bounds, source: RangeSource::Stated })
            }),
        );
    }
    let bounded = |&(key, low, high): &(Key, f64, f64)| {
        let is_open = key.scope != KeyScope::Top || !key.is_locked(scenario);
        let distribution = Distribution::Even([low, high]);
        let unset = Input { key, value: distribution.at(0.0), origin: Origin::Bounds, is_assumed: false, distribution };
        is_open.then(|| Input::new(key, scenario, Origin::Bounds, |_| distribution).unwrap_or(unset))
    };
    let overruling = |input: &Input| matches!(input.origin, Origin::Factor | Origin::Bounds);
    let others = assumed(scenario, overrides.factor).into_iter().chain(textbook_spread(scenario));
    for input in others.chain(overrides.ranges.iter().filter_map(bounded)) {
        if overruling(&input) {
            inputs.retain(|earlier| earlier.key != input.key);
        }
        if inputs.iter().all(|earlier| earlier.key != input.key) {
            inputs.push(input);
        }
    }
    without_idle(inputs, scenario, meter).await
}

/// Drops the inputs that move no figure. Most move none, so they are tried in groups, which are halved if they act.
async fn without_idle(inputs: Vec<Input>, scenario: &Scenario, meter: &mut Meter) -> Vec<Input> {
    let is_spread = |input: &Input| input.key.is(&fields::TASK_SPREAD);
    let is_kept = |input: &Input| input.key.entry().is_some() || input.origin == Origin::Bounds || is_spread(input);
    // An input that is 0 may make others act once it is drawn.
    let mut probe = scenario.clone();
    for input in inputs.iter().filter(|input| input.value == 0.0 || input.origin == Origin::Bounds) {
        store(input.key, &mut probe, input.distribution.at(1.0));
    }
    let test = ChangeTest::of(&probe, meter).await;

    let mut acts: Vec<bool> = inputs.iter().map(is_kept).collect();
    let doubtful: Vec<usize> = (0..inputs.len()).filter(|&place| !acts[place]).collect();
    let mut groups = vec![doubtful.as_slice()];
    while let Some(group) = groups.pop() {
        for end in [-1.0, 1.0] {
            let mut moved = probe.clone();
            for &place in group {
                store(inputs[place].key, &mut moved, inputs[place].distribution.at(end));
            }
            if test.moves_a_figure(moved, meter).await {
                match group {
                    [only] => acts[*only] = true,
                    _ => groups.extend(group.chunks(group.len().div_ceil(2).max(1))),
                }
                break;
            }
        }
    }
    inputs.into_iter().zip(acts).filter_map(|(input, acts)| acts.then_some(input)).collect()
}
