//! Something on the board that can be moved, and the settings that it has.

use crate::base::text::{normal, one_of};
use crate::base::{Error, Result};
use crate::scenario::{Key, Preset, PresetKind, Scenario, Value, ValueKind, fields, preset};

/// How many settings of a number are previewed at once.
const WINDOW: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Lever {
    Key(Key),
    /// Which steps have their own check.
    Checks,
    /// A choice among built-in strategies.
    Strategies(Vec<&'static Preset>),
}

/// The inference that a step runs with: the one to try, or else its own, or else the lever's.
fn inference_of_step(instead: Key, scenario: &Scenario) -> Value {
    let own = Key { field: &fields::STEP_INFERENCE, ..instead };
    let mut stated = [instead, own].into_iter().map(|key| key.get(scenario));
    let lever = Key::from(&fields::STRATEGY_INFERENCE);
    stated
        .find(|value| *value != Value::Unset)
        .unwrap_or_else(|| lever.setting_in_force(&lever.get(scenario), scenario))
}

impl Lever {
    /// The lever for a key. Where steps have their own accuracies, the task's accuracy gives way to their mean.
    ///
    /// Under `[measured_with]`, a step's own model and inference say what was measured, so they give way to `instead`.
    pub fn of(key: Key, scenario: &Scenario) -> Self {
        let is_measured = scenario.measured_with.is_some();
        Self::Key(match key.field {
            _ if key.is(&fields::TASK_ACCURACY) => Key::accuracy(scenario),
            field if is_measured && field == &fields::STEP_MODEL => Key { field: &fields::STEP_INSTEAD_MODEL, ..key },
            field if is_measured && field == &fields::STEP_INFERENCE => {
                Key { field: &fields::STEP_INSTEAD_INFERENCE, ..key }
            }
            _ => key,
        })
    }

    /// Reads a key, `checks`, or `strategy=react,control-flow`.
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self> {
        let strategies = || preset::of_kind(PresetKind::Strategy);
        let strategy = |name: &str| {
            let names: Vec<_> = strategies().map(|preset| preset.name).collect();
            let found = preset::find(name).filter(|preset| preset.kind == PresetKind::Strategy);
            found.ok_or_else(|| Error::new(format!("there is no strategy `{name}`")).help(one_of(name, &names)))
        };
        let (name, listed) = text.split_once('=').map_or((text, None), |(name, listed)| (name, Some(listed)));
        match (normal(name).as_str(), listed) {
            ("checks", None) => Ok(Self::Checks),
            ("strategy", None) => Ok(Self::Strategies(strategies().collect())),
            ("strategy", Some(listed)) => listed.split(',').map(strategy).collect::<Result<_>>().map(Self::Strategies),
            _ => Ok(Self::of(Key::parse(text, scenario)?, scenario)),
        }
    }

    /// The key that describes the lever, if one does.
    pub fn key(&self) -> Option<Key> {
        if let Self::Key(key) = self { Some(*key) } else { None }
    }

    /// Whether its values are typed and slid, rather than chosen from a few.
    pub fn is_number(&self) -> bool {
        self.key().is_some_and(|key| matches!(key.field.kind, ValueKind::Number(_) | ValueKind::Every))
    }

    pub fn lock(&self, scenario: &Scenario) -> Option<String> {
        if let Self::Key(key) = self { key.lock(scenario) } else { None }
    }

    pub fn value(&self, scenario: &Scenario) -> Value {
        match self {
            Self::Key(key) if key.field == &fields::STEP_INSTEAD_INFERENCE => inference_of_step(*key, scenario),
            Self::Key(key) => key.effective(scenario),
            Self::Checks => Value::Unset,
            Self::Strategies(_) => scenario.lineage.strategy.map_or(Value::Unset, |preset| Value::Word(preset.name)),
        }
    }

    /// The settings that arrow keys stop at, and the place of the present one.
    pub fn stops(&self, scenario: &Scenario) -> (Vec<Value>, usize) {
        let value = self.value(scenario);
        match self {
            Self::Key(key) => {
                let (stops, around) = key.stops_around(scenario);
                let place = stops.iter().position(|stop| *stop == value).unwrap_or(around);
                (stops, place)
            }
            Self::Checks => (Vec::new(), 0),
            Self::Strategies(presets) => {
                let names: Vec<_> = presets.iter().map(|preset| Value::Word(preset.name)).collect();
                let place = names.iter().position(|name| *name == value).unwrap_or(0);
                (names, place)
            }
        }
    }

    /// The settings to show and preview: all of a few, or those around the present one.
    pub fn window(&self, scenario: &Scenario) -> Vec<Value> {
        let (stops, place) = self.stops(scenario);
        let first = place.saturating_sub(WINDOW / 2).min(stops.len().saturating_sub(WINDOW));
        stops.into_iter().skip(first).take(WINDOW).collect()
    }

    /// The setting that is `by` stops away, or the last one in that direction.
    pub fn nudged(&self, scenario: &Scenario, by: isize) -> Option<Value> {
        let (stops, place) = self.stops(scenario);
        stops.get(place.saturating_add_signed(by)).or(stops.last()).cloned()
    }

    /// Whether the lever stands differently in the two scenarios.
    pub fn differs(&self, a: &Scenario, b: &Scenario) -> bool {
        if *self == Self::Checks {
            a.task.steps.checked() != b.task.steps.checked()
        } else {
            self.value(a) != self.value(b)
        }
    }

    pub fn moved(&self, scenario: &Scenario, value: Value) -> Result<Scenario> {
        match self {
            Self::Key(key) => key.with(scenario, value),
            Self::Checks | Self::Strategies(_) => match preset::find(&value.to_string()) {
                Some(preset) => Ok(scenario.with_strategy(preset)),
                None => Ok(scenario.clone()),
            },
        }
    }
}
