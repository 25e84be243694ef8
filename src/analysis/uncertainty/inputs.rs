//! The numbers of one scenario that are not known exactly.

use super::distribution::Distribution;
use super::overrides::RangeOverrides;
use crate::analysis::evaluate::defaults::model_factors;
use crate::analysis::sensitivity::ChangeTest;
use crate::base::work::Meter;
use crate::scenario::{Field, Key, KeyScope, Scenario, Section, fields};
use crate::scenario::{Range, Source};

/// A spread of 0 is tried against this one, which is typical of public results.
const TYPICAL_SPREAD: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct Input {
    pub key: Key,
    pub value: f64,
    /// Where its range comes from. That of a count is `Measured`, and one that a flag gives is the user's.
    pub range_source: Source,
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
        self.is_count() || self.has_stated_range()
    }

    pub fn is_count(&self) -> bool {
        matches!(self.distribution, Distribution::Count { .. })
    }

    /// Whether its range is under `[ranges]`.
    pub fn has_stated_range(&self) -> bool {
        self.range_source == Source::User && !self.is_scaled_by_flag() && !self.is_bounded_by_flag()
    }

    /// Whether its range is the factor of a [`RangeOverrides`].
    pub fn is_scaled_by_flag(&self) -> bool {
        matches!(self.distribution, Distribution::Factor { .. })
    }

    /// Whether its range is the bounds of a [`RangeOverrides`].
    pub fn is_bounded_by_flag(&self) -> bool {
        matches!(self.distribution, Distribution::Even(_))
    }

    /// A spread of 0 is no estimate, so it is never drawn, but a gain can rest on it.
    pub fn is_textbook_spread(&self) -> bool {
        self.key.is(&fields::TASK_SPREAD) && self.range_source == Source::Default
    }

    fn new(
        key: Key,
        scenario: &Scenario,
        range_source: Source,
        distribution: impl FnOnce(f64) -> Distribution,
    ) -> Option<Self> {
        let value = key.effective(scenario).number().filter(|_| key.field.kind.range().is_some())?;
        let is_assumed = range_source != Source::Measured && key.entry().is_none() && key.is_assumed(scenario);
        Some(Self { key, value, range_source, is_assumed, distribution: distribution(value) })
    }

    fn of_range(key: Key, scenario: &Scenario, range: Range) -> Option<Self> {
        Self::new(key, scenario, range.source, |value| Distribution::of_range(key.field, value, range))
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
        Input::new(key, scenario, Source::Measured, |_| Distribution::Count { passed, total })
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
            Input::new(key, scenario, Source::User, |value| Distribution::Factor { field: key.field, value, factor })
        };
        return keys.filter_map(by_factor).collect();
    }
    let keys = Field::top_level().map(Key::from).chain(model_factors(scenario));
    let by_range = |key: Key| {
        let range = key.range(scenario).filter(|range| range.source != Source::User)?;
        Input::of_range(key, scenario, range)
    };
    keys.filter_map(by_range).collect()
}

fn textbook_spread(scenario: &Scenario) -> Option<Input> {
    let range = Range { bounds: [0.0, TYPICAL_SPREAD], source: Source::Default };
    let distribution = |value| Distribution::of_range(&fields::TASK_SPREAD, value, range);
    Input::new(Key::from(&fields::TASK_SPREAD), scenario, Source::Default, distribution)
        .filter(|input| input.value == 0.0)
}

/// Every input that acts on a figure. A [`RangeOverrides`] overrules a stated range, and that overrules a count.
pub async fn acting(scenario: &Scenario, overrides: &RangeOverrides, meter: &mut Meter) -> Vec<Input> {
    let mut inputs = counts(scenario, meter).await;
    inputs.retain(|count| count.key.stated_range(scenario).is_none());
    for stated in scenario.stated_ranges() {
        inputs.extend(
            stated
                .key
                .stated_range(scenario)
                .and_then(|bounds| Input::of_range(stated.key, scenario, Range { bounds, source: Source::User })),
        );
    }
    let bounded = |&(key, low, high): &(Key, f64, f64)| {
        let is_open = key.scope != KeyScope::Top || !key.is_locked(scenario);
        let distribution = Distribution::Even([low, high]);
        let unset =
            Input { key, value: distribution.at(0.0), range_source: Source::User, is_assumed: false, distribution };
        is_open.then(|| Input::new(key, scenario, Source::User, |_| distribution).unwrap_or(unset))
    };
    let overruling = |input: &Input| input.is_scaled_by_flag() || input.is_bounded_by_flag();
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
    let is_kept = |input: &Input| input.key.entry().is_some() || input.is_bounded_by_flag() || is_spread(input);
    // An input that is 0 may make others act once it is drawn.
    let mut probe = scenario.clone();
    for input in inputs.iter().filter(|input| input.value == 0.0 || input.is_bounded_by_flag()) {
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
