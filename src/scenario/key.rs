//! A key as users address it: a row of the table, and where it applies.

use super::field::Field;
use super::fields;
use super::kind::ValueKind;
use super::models::Models;
use super::name::Name;
use super::section::Section;
use super::steps::{Step, Steps};
use super::types::Scenario;
use super::value::Value;
use crate::base::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub field: &'static Field,
    pub scope: KeyScope,
}

/// Where in a scenario a key applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyScope {
    Top,
    MeasuredWith,
    Step(StepChoice),
    /// What was measured of a step on this model.
    StepOn(StepChoice, Name),
    Model(Name),
    Branch(Name),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepChoice {
    All,
    /// An entry of the list, counted from 0. An entry with `repeat` stands for several steps.
    Entry(usize),
}

impl StepChoice {
    /// The chosen steps, for editing. A count becomes a list.
    pub(super) fn select(self, steps: &mut Steps) -> Result<&mut [Step]> {
        match self {
            Self::All => Ok(steps.list_mut()),
            Self::Entry(entry) if entry < steps.entries() => Ok(&mut steps.list_mut()[entry..=entry]),
            Self::Entry(entry) => {
                Err(Error::new(format!("there is no step {}", entry + 1)).help("choose a step that the task has"))
            }
        }
    }
}

impl From<&'static Field> for Key {
    fn from(field: &'static Field) -> Self {
        let scope = match field.section {
            Section::Step => KeyScope::Step(StepChoice::All),
            Section::MeasuredWith => KeyScope::MeasuredWith,
            _ => KeyScope::Top,
        };
        Self { field, scope }
    }
}

impl Key {
    /// Whether this is the row's own key: the top-level one or, for a step's row, the one for all steps.
    pub fn is(self, field: &'static Field) -> bool {
        self == Self::from(field)
    }

    /// The key that moves every step's accuracy: the task's, or the mean where steps have their own.
    pub fn accuracy(scenario: &Scenario) -> Self {
        let own = scenario.task.steps.list().iter().any(|step| step.accuracy.is_some());
        if own { (&fields::TASK_MEAN_ACCURACY).into() } else { (&fields::TASK_ACCURACY).into() }
    }

    /// Whether the key has a single value. A key for all steps has none if the steps differ.
    pub fn is_uniform(self, scenario: &Scenario) -> bool {
        let of = |entry| match self.scope {
            KeyScope::StepOn(_, model) => Self::of_entry_on(entry, model, self.field).effective(scenario),
            _ => Self::of_entry(entry, self.field).effective(scenario),
        };
        self.step_choice() != Some(StepChoice::All)
            || (1..scenario.task.steps.list().len()).all(|entry| of(entry) == of(0))
    }

    pub fn of_entry(entry: usize, field: &'static Field) -> Self {
        Self { field, scope: KeyScope::Step(StepChoice::Entry(entry)) }
    }

    /// The entry that the key belongs to, if it is one step's.
    pub fn entry(self) -> Option<usize> {
        if let Some(StepChoice::Entry(entry)) = self.step_choice() { Some(entry) } else { None }
    }

    pub(super) fn step_choice(self) -> Option<StepChoice> {
        if let KeyScope::Step(choice) | KeyScope::StepOn(choice, _) = self.scope { Some(choice) } else { None }
    }

    /// A key of `[measured_with]`.
    pub fn of_measured(field: &'static Field) -> Self {
        Self { field, scope: KeyScope::MeasuredWith }
    }

    pub fn of_model(name: Name, field: &'static Field) -> Self {
        Self { field, scope: KeyScope::Model(name) }
    }

    /// The share of the requests that take this branch.
    pub fn of_branch(name: Name) -> Self {
        Self { field: &fields::BRANCH_SHARE, scope: KeyScope::Branch(name) }
    }

    /// A key under one step's `on.MODEL`.
    pub fn of_entry_on(entry: usize, model: Name, field: &'static Field) -> Self {
        Self { field, scope: KeyScope::StepOn(StepChoice::Entry(entry), model) }
    }

    /// The keys that this scenario has in one section, in the order of a file. There are none for steps.
    pub fn in_section(section: Section, scenario: &Scenario) -> Vec<Self> {
        let of_model = |name| section.fields().map(move |field| Self::of_model(name, field));
        match section {
            Section::Step | Section::StepOn => Vec::new(),
            Section::Branches => scenario.task.branch_names().map(Self::of_branch).collect(),
            Section::Models => scenario.models.names().flat_map(of_model).collect(),
            Section::MeasuredWith if scenario.measured_with.is_none() => Vec::new(),
            Section::MeasuredWith => {
                Section::Strategy.fields().chain(section.fields()).map(Self::of_measured).collect()
            }
            _ => section.fields().map(Self::from).collect(),
        }
    }

    /// Every key that one step can have: its own, its check's, and its measurements on each model.
    pub fn in_entry(entry: usize, scenario: &Scenario) -> Vec<Self> {
        let on_model = |model| Section::StepOn.fields().map(move |field| Self::of_entry_on(entry, model, field));
        let own = Field::of_steps().map(|field| Self::of_entry(entry, field));
        own.chain(scenario.models.names().flat_map(on_model)).collect()
    }

    /// Every key that this scenario has outside its steps, in the order of a file.
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        Section::ALL.into_iter().flat_map(|section| Self::in_section(section, scenario)).collect()
    }

    /// Every key that holds a value, those of the steps too.
    pub fn all_with_values(scenario: &Scenario) -> Vec<Self> {
        let of_steps = (0..scenario.task.steps.list().len()).flat_map(|entry| Self::in_entry(entry, scenario));
        Self::all(scenario).into_iter().chain(of_steps).filter(|key| key.get(scenario) != Value::Unset).collect()
    }

    /// The values that arrow keys stop at, in order, with the scenario's own models and branches.
    pub fn stops(self, scenario: &Scenario) -> Vec<Value> {
        let mut stops = self.field.kind.stops();
        if self.field.kind.names_model() {
            stops.extend(scenario.models.names().filter(|name| !Models::is_built_in(*name)).map(Value::from));
        }
        if self.field.kind == ValueKind::Branches {
            stops.push(Value::Unset);
            stops.extend(scenario.task.branch_names().map(|name| Value::Names(vec![name])));
        }
        stops
    }

    /// The stops, with the value in force put among them, and its place.
    pub fn stops_around(self, scenario: &Scenario) -> (Vec<Value>, usize) {
        let value = self.effective(scenario);
        if value.number().is_some() {
            return self.field.kind.stops_with(&value);
        }
        let mut stops = self.stops(scenario);
        if matches!(value, Value::Names(_)) && !stops.contains(&value) {
            stops.push(value.clone());
        }
        let place = stops.iter().position(|stop| *stop == value).unwrap_or(0);
        (stops, place)
    }

    /// The settings that a designer can choose among; none for a fact about the world.
    pub fn usual_settings(self, scenario: &Scenario) -> Vec<Value> {
        if self.field.kind.names_model() { self.stops(scenario) } else { self.field.settings_to_try() }
    }
}
