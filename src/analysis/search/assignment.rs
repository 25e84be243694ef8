//! The ways to give each step a model.

use std::sync::Arc;

use crate::analysis::advise::scope::{is_made_up, is_untried, may_propose};
use crate::analysis::sweep::axis::Axis;
use crate::base::{Error, Result};
use crate::scenario::{Key, KeyScope, Name, Scenario, Step, Value, fields};

/// For each slot, the place of the setting that is chosen. `None` leaves every slot as it is.
pub type Assignment = Option<Arc<[u16]>>;

/// One step's key that names a model: the one that it runs on, or the one that its own check escalates to.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub entry: usize,
    key: Key,
    /// The step's own setting comes first.
    settings: Vec<Value>,
    /// For each model of the scenario, the place of the setting that runs the step on it. Empty for an escalation.
    place_of_model: Vec<u16>,
}

impl Slot {
    pub fn count(&self) -> u64 {
        self.settings.len() as u64
    }

    /// A step's `model` says what its figures were measured on, so another model is tried through `instead`.
    fn of_step(entry: usize, step: &Step, scenario: &Scenario, lever_is_free: bool) -> Self {
        let key = Key::of_entry(entry, &fields::STEP_INSTEAD_MODEL);
        let unless_changed = step.model.or((!lever_is_free).then_some(scenario.strategy.model));
        let mut settings = vec![key.get(scenario)];
        let mut place_of = |model: Name| {
            let is_unfounded = is_made_up(model, scenario) || is_untried(model, step, scenario);
            if step.instead_model.or(unless_changed) == Some(model) || is_unfounded {
                return 0;
            }
            settings.push(if unless_changed == Some(model) { Value::Unset } else { model.into() });
            settings.len() as u16 - 1
        };
        let place_of_model = scenario.models.names().map(&mut place_of).collect();
        Self { entry, key, settings, place_of_model }
    }

    fn of_own_escalation(entry: usize, scenario: &Scenario) -> Option<Self> {
        let key = Key::of_entry(entry, &fields::SAFEGUARDS_ESCALATE);
        let own = Some(key.get(scenario)).filter(|own| *own != Value::Unset)?;
        let is_other = |setting: &Value| *setting != own && may_propose(key, setting, scenario);
        let mut settings = vec![own.clone()];
        settings.extend(key.usual_settings(scenario).into_iter().filter(is_other));
        Some(Self { entry, key, settings, place_of_model: Vec::new() })
    }
}

/// The slots in the order of their steps. There are none unless `models` is free.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assignments {
    pub slots: Vec<Slot>,
}

impl Assignments {
    /// A key that is among the `axes` gets no slot.
    pub fn new(scenario: &Scenario, axes: &[Axis]) -> Result<Self> {
        if axes.iter().any(|axis| axis.key.is(&fields::TASK_STEPS)) {
            return Err(Error::new("the number of steps cannot vary while each step's model is chosen")
                .help("fix task.steps with --set, or free strategy.model in place of models"));
        }
        let moves_models = |axis: &Axis| axis.key.is(&fields::STRATEGY_MODEL) || axis.key.field == &fields::STEP_MODEL;
        let lever_is_free = axes.iter().any(moves_models);
        let counted = Step::default();
        let mut slots = Vec::new();
        for entry in 0..scenario.task.steps.entries() {
            let step = scenario.task.steps.list().get(entry).unwrap_or(&counted);
            // A model makes a difference to a tool only through what was measured on it.
            if !step.is_tool() || !step.on.is_empty() {
                slots.push(Slot::of_step(entry, step, scenario, lever_is_free));
            }
            slots.extend(Slot::of_own_escalation(entry, scenario));
        }
        let is_axis = |slot: &Slot, key: Key| {
            let is_on_step = matches!(key.scope, KeyScope::Step(_)) && key.entry().is_none_or(|own| own == slot.entry);
            is_on_step && key.field == slot.key.field
        };
        slots.retain(|slot| !axes.iter().any(|axis| is_axis(slot, axis.key)));
        Ok(Self { slots })
    }

    /// How many there are, if that can be counted.
    pub fn count(&self) -> Option<u64> {
        self.slots.iter().try_fold(1u64, |count, slot| count.checked_mul(slot.count()))
    }

    /// The assignment with this number. The first slot varies fastest.
    pub fn numbered(&self, mut number: u64) -> Assignment {
        let is_changed = number > 0;
        let place = |slot: &Slot| {
            let place = number % slot.count();
            number /= slot.count();
            place as u16
        };
        is_changed.then(|| self.slots.iter().map(place).collect())
    }

    /// Sets the models, and gives the assignment's complexity: how many slots it changes.
    pub fn set(&self, scenario: &mut Scenario, assignment: &Assignment) -> u32 {
        let Some(places) = assignment else { return 0 };
        let mut changed = 0;
        for (slot, &place) in self.slots.iter().zip(places.iter()).filter(|(_, place)| **place > 0) {
            let step = &mut scenario.task.steps.list_mut()[slot.entry];
            slot.key.field.set_in_step(step, slot.settings[usize::from(place)].clone());
            changed += 1;
        }
        changed
    }

    /// For each model, the assignment that runs every step on it.
    pub fn uniform(&self) -> Vec<Assignment> {
        let models = self.slots.iter().map(|slot| slot.place_of_model.len()).max().unwrap_or(0);
        let all_on = |model: usize| self.slots.iter().map(move |slot| *slot.place_of_model.get(model).unwrap_or(&0));
        (0..models).map(|model| from_places(all_on(model).collect())).collect()
    }

    /// The assignments that differ from this one in one slot. Of very many, it gives an even sample.
    pub fn neighbours(&self, assignment: &Assignment) -> Vec<Assignment> {
        const MOST: usize = 400;
        let places = assignment.as_deref().map_or_else(|| vec![0; self.slots.len()], <[u16]>::to_vec);
        let slots = self.slots.iter().enumerate().step_by(self.slots.len().div_ceil(MOST / 2).max(1));
        let moves = slots.flat_map(|(number, slot)| (0..slot.count() as u16).map(move |place| (number, place)));
        let moves: Vec<_> = moves.filter(|&(number, place)| places[number] != place).collect();
        let moved = |&(number, place): &(usize, u16)| {
            let mut moved = places.clone();
            moved[number] = place;
            from_places(moved)
        };
        moves.iter().step_by(moves.len().div_ceil(MOST).max(1)).map(moved).collect()
    }
}

pub fn from_places(places: Vec<u16>) -> Assignment {
    places.iter().any(|place| *place > 0).then(|| places.into())
}
