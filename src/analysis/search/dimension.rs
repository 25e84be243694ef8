//! One key of a search's grid, and how a design's number picks a setting for each key.

use crate::analysis::sweep::axis::Axis;
use crate::scenario::{Key, KeyScope, Scenario, Section, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    pub key: Key,
    /// The scenario's own setting comes first, and stands for all of them while the key is locked.
    settings: Vec<RankedSetting>,
    /// Whether leaving the first setting counts as a change, so that no other may stand in for it.
    counts_changes: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct RankedSetting {
    value: Value,
    /// How elaborate the setting is: its place among the values that the key can have.
    complexity: u32,
}

impl RankedSetting {
    fn is_simpler_than(&self, other: &Self) -> bool {
        (self.complexity, self.value.number()) < (other.complexity, other.value.number())
    }
}

impl Dimension {
    pub fn new(axis: &Axis, scenario: &Scenario) -> Self {
        let own = axis.key.effective(scenario);
        let ranked = |value: &Value| {
            let place = if axis.key.field.kind.names_model() {
                axis.key.stops(scenario).iter().position(|stop| stop == value).unwrap_or(0)
            } else {
                axis.key.field.kind.stops_with(value).1
            };
            RankedSetting { value: value.clone(), complexity: place as u32 }
        };
        let mut settings: Vec<_> = axis.values.iter().map(ranked).collect();
        settings.sort_by_key(|setting| (setting.value != own, setting.complexity));
        Self { key: axis.key, settings, counts_changes: false }
    }

    /// The same for a search that counts changes, in which a key can always be left as it is.
    pub fn counting_changes(mut self, scenario: &Scenario) -> Self {
        let in_force = self.key.effective(scenario);
        let own = self.settings.first().filter(|first| first.value == in_force);
        let complexity = own.map_or(0, |own| own.complexity);
        self.settings.retain(|setting| setting.value != in_force);
        self.settings.insert(0, RankedSetting { value: self.key.get(scenario), complexity });
        Self { counts_changes: true, ..self }
    }

    pub fn size(&self) -> u64 {
        self.settings.len() as u64
    }

    /// The complexity of the setting at this place, or `None` if another setting gives the same figures.
    fn complexity(&self, place: usize, scenario: &Scenario) -> Option<u32> {
        if self.key.is_locked(scenario) {
            return (place == 0).then_some(0);
        }
        let setting = &self.settings[place];
        let is_needed = place == 0 && self.counts_changes;
        (is_needed || !self.acts_as_simpler(setting, scenario)).then_some(setting.complexity)
    }

    fn acts_as_simpler(&self, setting: &RankedSetting, scenario: &Scenario) -> bool {
        // This is asked of every design, and only a strategy's settings act as others.
        if self.key.field.section != Section::Strategy {
            return false;
        }
        let in_force = self.key.setting_in_force(&setting.value, scenario);
        let acts_alike = |other: &RankedSetting| self.key.setting_in_force(&other.value, scenario) == in_force;
        in_force != setting.value && self.settings.iter().filter(|other| other.is_simpler_than(setting)).any(acts_alike)
    }
}

/// How many designs these dimensions span.
pub fn count(dimensions: &[Dimension]) -> u64 {
    dimensions.iter().map(Dimension::size).product()
}

/// Each dimension with the place of its setting in the design of this number. The last varies fastest.
fn places(dimensions: &[Dimension], mut index: u64) -> impl Iterator<Item = (&Dimension, usize)> {
    dimensions.iter().rev().map(move |dimension| {
        let size = dimension.settings.len() as u64;
        let place = index % size;
        index /= size;
        (dimension, place as usize)
    })
}

/// The number of the design in which each key's setting has this place.
pub fn number_of(dimensions: &[Dimension], places: &[u64]) -> u64 {
    dimensions.iter().zip(places).fold(0, |number, (dimension, place)| number * dimension.size() + place)
}

/// How many keys the design of this number takes away from their first setting.
pub fn changes_in(dimensions: &[Dimension], index: u64) -> u32 {
    places(dimensions, index).filter(|(_, place)| *place > 0).count() as u32
}

/// The place of this key's setting in the design of this number. The scenario's own setting has place 0.
pub fn place_of(dimensions: &[Dimension], index: u64, key: Key) -> Option<usize> {
    places(dimensions, index).find(|(dimension, _)| dimension.key == key).map(|(_, place)| place)
}

/// The numbers of the designs that differ from this one in one key, and of only the nearest settings if it has many.
pub fn neighbours(dimensions: &[Dimension], index: u64) -> Vec<u64> {
    const REACH: u64 = 8;
    let mut found = Vec::new();
    let mut stride = 1;
    for (dimension, place) in places(dimensions, index) {
        let size = dimension.settings.len() as u64;
        let place = place as u64;
        let others = (place.saturating_sub(REACH)..size.min(place + REACH + 1)).filter(|&other| other != place);
        found.extend(others.map(|other| index - place * stride + other * stride));
        stride *= size;
    }
    found
}

/// Each key with its value in the design of this number.
pub fn settings(dimensions: &[Dimension], index: u64) -> impl Iterator<Item = (Key, Value)> {
    places(dimensions, index).map(|(dimension, place)| (dimension.key, dimension.settings[place].value.clone()))
}

/// Sets the design of this number, and gives its complexity.
/// It gives `None` for a design that need not be solved: it is not valid, or another has the same figures.
pub fn set(dimensions: &[Dimension], scenario: &mut Scenario, index: u64) -> Option<u32> {
    let mut is_valid = true;
    for (key, value) in settings(dimensions, index) {
        match key.scope {
            KeyScope::Top => key.field.set(scenario, value),
            _ => is_valid &= key.set(scenario, value).is_ok(),
        }
    }
    if !is_valid {
        return None;
    }
    places(dimensions, index).map(|(dimension, place)| dimension.complexity(place, scenario)).sum()
}
