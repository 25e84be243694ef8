//! One row of the table of fields: what is known of a key, and how to reach its value.

use std::fmt;
use std::sync::LazyLock;

use super::fields::evidence::Evidence;
use super::fields::{self, literature};
use super::kind::ValueKind;
use super::lock::LockRule;
use super::models::ModelProfile;
use super::section::Section;
use super::steps::{MeasuredOn, Step};
use super::types::{Safeguards, Scenario, Strategy};
use super::value::Value;

/// How the full name of a step's key starts, where it applies to all steps.
pub const STEP_PREFIX: &str = "task.step.*.";

pub struct Field {
    /// The full name, such as "safeguards.retries".
    pub key: &'static str,
    pub section: Section,
    pub label: &'static str,
    /// The paper's symbol for a lever; empty for other keys.
    pub symbol: &'static str,
    pub help: &'static str,
    pub kind: ValueKind,
    /// Where the default comes from, or what has been published about the effect. It may be empty.
    pub literature: &'static str,
    /// The public results that give the key a value and a range, each in a built-in layer.
    pub evidence: &'static [Evidence],
    /// The range of its teaching value, where that is not from no effect to twice the effect.
    pub(super) teaching_range: Option<[f64; 2]>,
    /// The version of the file format that brought the key.
    pub version: i64,
    /// Where the range of a teaching value starts.
    pub no_effect: NoEffect,
    pub(super) lock_rule: LockRule,
    /// Whether single settings are locked while the key is not, as `dynamic` is without a partition.
    pub(super) is_partly_lockable: bool,
    pub(super) unset: WhenUnset,
    storage: Storage,
    usual: UsualSettings,
    /// A bit for each of its tags.
    tags: u32,
    is_sized_by_shortfall: bool,
}

/// Reads and writes one value inside a `T`.
pub(super) struct Accessor<T> {
    pub get: fn(&T) -> Value,
    pub set: fn(&mut T, Value),
}

/// Where a value lives. `[measured_with]` reuses the strategy's rows, and a step's check those of the safeguards.
pub(super) enum Storage {
    Scenario(Accessor<Scenario>),
    Strategy(Accessor<Strategy>),
    Safeguards(Accessor<Safeguards>),
    Step(Accessor<Step>),
    ModelProfile(Accessor<ModelProfile>),
    MeasuredOn(Accessor<MeasuredOn>),
    /// No one place holds the value, so `Key` works it out.
    Derived,
}

/// The settings that advice and searches try for a key.
pub(super) enum UsualSettings {
    /// The key is a fact about the world, which a designer does not choose.
    None,
    All,
    Numbers(&'static [f64]),
    Listed(&'static [Value]),
}

/// The value of a step's key where the step leaves it out.
pub(super) enum WhenUnset {
    Nothing,
    Is(&'static Value),
    Inherits(&'static Field),
}

/// The value at which a key has no effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoEffect {
    Zero,
    /// The key is a factor, or a number of calls.
    One,
    /// The effect fades as the key grows, as with the number of tools that doubles the odds of an error.
    Unbounded,
}

/// Groups of keys that the program treats alike.
#[derive(Clone, Copy)]
pub enum Tag {
    /// A step's `check` or `check.covers`.
    StepCheck,
    /// It can make a checkpoint judge: the gate, the confidence floor or the voters.
    Judge,
    /// It describes a gate, and so has no effect until that gate is on.
    GateDetail,
    /// It says how accurate, slow or expensive the human is. That is a fact about the task, not a design choice.
    Human,
    /// A number outside `[strategy]` and `[objective]` that a designer chooses, so it has no source and no range.
    DesignChoice,
    /// A value in its range can still break a rule between the steps' keys, or make a path too long.
    ShapesSteps,
    /// It says how the steps are divided into parts, or how those work together.
    DividesWork,
    /// A share that can be measured by counting cases.
    Countable,
    /// A step's key that means nothing to a tool.
    NotForTools,
    /// A key of `[task]` that decides what a step costs, beside the prices.
    StepCost,
    Accuracy,
}

/// Building a row.
impl Field {
    pub(super) const fn new(section: Section, key: &'static str, storage: Storage, kind: ValueKind) -> Self {
        Self {
            key,
            section,
            label: "",
            symbol: "",
            help: "",
            kind,
            evidence: &[],
            teaching_range: None,
            literature: match section {
                Section::Assumptions => literature::TEACHING_VALUE,
                _ => "",
            },
            version: 1,
            no_effect: NoEffect::Zero,
            lock_rule: LockRule::Nothing,
            is_partly_lockable: false,
            unset: WhenUnset::Nothing,
            storage,
            usual: UsualSettings::None,
            tags: 0,
            is_sized_by_shortfall: false,
        }
    }

    /// A row that format version 2 added.
    pub(super) const fn added(section: Section, key: &'static str, storage: Storage, kind: ValueKind) -> Self {
        Self { version: 2, ..Self::new(section, key, storage, kind) }
    }

    /// A row that format version 3 added.
    pub(super) const fn added_in_3(section: Section, key: &'static str, storage: Storage, kind: ValueKind) -> Self {
        Self { version: 3, ..Self::new(section, key, storage, kind) }
    }

    pub(super) const fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub(super) const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(super) const fn symbol(self, symbol: &'static str) -> Self {
        Self { symbol, ..self }
    }

    pub(super) const fn literature(self, literature: &'static str) -> Self {
        Self { literature, ..self }
    }

    pub(super) const fn evidence(self, evidence: &'static [Evidence]) -> Self {
        Self { evidence, ..self }
    }

    pub(super) const fn teaching_range(self, bounds: [f64; 2]) -> Self {
        Self { teaching_range: Some(bounds), ..self }
    }

    pub(super) const fn no_effect(self, no_effect: NoEffect) -> Self {
        Self { no_effect, ..self }
    }

    pub(super) const fn needs(self, lock_rule: LockRule) -> Self {
        Self { lock_rule, ..self }
    }

    pub(super) const fn usually(self, usual: UsualSettings) -> Self {
        Self { usual, ..self }
    }

    pub(super) const fn when_unset(self, unset: WhenUnset) -> Self {
        Self { unset, ..self }
    }

    pub(super) const fn tag(self, tag: Tag) -> Self {
        Self { tags: self.tags | 1 << tag as u32, ..self }
    }

    pub(super) const fn partly_lockable(self) -> Self {
        Self { is_partly_lockable: true, ..self }
    }

    pub(super) const fn sized_by_shortfall(self) -> Self {
        Self { is_sized_by_shortfall: true, ..self }
    }
}

/// Finding rows.
impl Field {
    /// Every row that a file can hold, but for those whose key holds the name of a model or a branch.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        Section::ALL.into_iter().filter(|section| !section.is_named()).flat_map(Section::fields)
    }

    /// The row for a full name that a user wrote.
    pub fn find(key: &str) -> Option<&'static Self> {
        Self::all().find(|field| field.key == key)
    }

    /// The rows of `all` that are neither a step's nor of `[measured_with]`, oldest first.
    pub fn top_level() -> impl Iterator<Item = &'static Self> + Clone {
        static ROWS: LazyLock<Vec<&Field>> = LazyLock::new(|| {
            let mut rows: Vec<_> = Field::all().collect();
            rows.retain(|field| !matches!(field.section, Section::Step | Section::MeasuredWith));
            rows.sort_by_key(|field| field.version);
            rows
        });
        ROWS.iter().copied()
    }

    /// The safeguards that a step's check may set.
    pub fn of_checks() -> impl Iterator<Item = &'static Self> + Clone {
        Section::Safeguards.fields().filter(|field| *field != &fields::SAFEGUARDS_CHECK_EVERY)
    }

    /// Every row that a step can set: its own, then the safeguards of its check.
    pub fn of_steps() -> impl Iterator<Item = &'static Self> + Clone {
        Section::Step.fields().chain(Self::of_checks())
    }

    /// Every row that a step can set, with its name inside the step.
    pub fn step_keys() -> impl Iterator<Item = (String, &'static Self)> {
        Self::of_steps().map(|field| (field.name_in_step(), field))
    }

    /// The row for a key as it is written inside a step, such as "accuracy" or "check.retries".
    pub fn find_in_step(key: &str) -> Option<&'static Self> {
        if let Some(own) = Section::Step.fields().find(|field| field.leaf() == key) {
            return Some(own);
        }
        let leaf = key.strip_prefix("check.")?;
        Self::of_checks().find(|field| field.leaf() == leaf)
    }
}

/// What is known of a row.
impl Field {
    pub fn of_step(&self) -> bool {
        self.section == Section::Step
    }

    /// The key within its table.
    pub fn leaf(&self) -> &'static str {
        match self.section {
            Section::Top => self.key,
            Section::Step => &self.key[STEP_PREFIX.len()..],
            section if section.is_named() => self.key.rsplit('.').next().unwrap_or(self.key),
            section => &self.key[section.name().len() + 1..],
        }
    }

    /// The key as it is written inside a step, such as "accuracy" or "check.retries".
    pub fn name_in_step(&self) -> String {
        if self.of_step() { self.leaf().into() } else { format!("check.{}", self.leaf()) }
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.tags & 1 << tag as u32 != 0
    }

    /// The public results whose value this built-in layer holds.
    pub fn evidence_in(&self, layer: &str) -> Option<&'static Evidence> {
        self.evidence.iter().find(|evidence| evidence.layer == layer)
    }

    /// Whether a step writes this key inside its check's table: `covers`, or any safeguard.
    pub fn is_inside_check(&self) -> bool {
        self == &fields::STEP_CHECK_COVERS || self.section == Section::Safeguards
    }

    /// The key of `[task]` that a step takes this key from, where the step leaves it out.
    pub fn inherits(&self) -> Option<&'static Self> {
        match self.unset {
            WhenUnset::Inherits(field) => Some(field),
            WhenUnset::Nothing | WhenUnset::Is(_) => None,
        }
    }

    /// The step's key that takes the place of this key of `[task]`.
    pub fn overridden_by(&self) -> Option<&'static Self> {
        Section::Step.fields().find(|own| own.inherits() == Some(self))
    }

    /// The settings that a designer can choose among for a lever or safeguard; none for a fact about the world.
    /// A row of a later version than 1 has none here, so that it joins no advice unasked. `Key::usual_settings` has them all.
    pub fn usual_settings(&self) -> Vec<Value> {
        if self.version == 1 { self.settings_to_try() } else { Vec::new() }
    }

    pub(super) fn settings_to_try(&self) -> Vec<Value> {
        match self.usual {
            UsualSettings::None => Vec::new(),
            UsualSettings::All => self.kind.stops(),
            UsualSettings::Listed(settings) => settings.to_vec(),
            UsualSettings::Numbers(numbers) => {
                numbers.iter().filter_map(|&number| Some(self.kind.range()?.nearest(number))).collect()
            }
        }
    }

    /// A value of this key with its size multiplied by `factor`, and kept in range.
    /// Where the row says so, the size is the shortfall from 1: an accuracy of 0.8, doubled, is 0.6.
    pub fn scaled(&self, value: Value, factor: f64) -> Value {
        let Some((number, range)) = value.number().zip(self.kind.range()) else { return value };
        range.nearest(if self.is_sized_by_shortfall { 1.0 - (1.0 - number) * factor } else { number * factor })
    }
}

/// Reaching a row's value.
impl Field {
    pub fn get(&self, scenario: &Scenario) -> Value {
        match &self.storage {
            Storage::Scenario(accessor) => (accessor.get)(scenario),
            Storage::Strategy(accessor) => (accessor.get)(&scenario.strategy),
            Storage::Safeguards(accessor) => (accessor.get)(&scenario.safeguards),
            _ => Value::Unset,
        }
    }

    pub fn set(&self, scenario: &mut Scenario, value: Value) {
        match &self.storage {
            Storage::Scenario(accessor) => (accessor.set)(scenario, value),
            Storage::Strategy(accessor) => (accessor.set)(&mut scenario.strategy, value),
            Storage::Safeguards(accessor) => (accessor.set)(&mut scenario.safeguards, value),
            _ => {}
        }
    }

    pub fn get_in_strategy(&self, strategy: &Strategy) -> Value {
        if let Storage::Strategy(accessor) = &self.storage { (accessor.get)(strategy) } else { Value::Unset }
    }

    pub(super) fn set_in_strategy(&self, strategy: &mut Strategy, value: Value) {
        if let Storage::Strategy(accessor) = &self.storage {
            (accessor.set)(strategy, value);
        }
    }

    pub(super) fn set_in_safeguards(&self, safeguards: &mut Safeguards, value: Value) {
        if let Storage::Safeguards(accessor) = &self.storage {
            (accessor.set)(safeguards, value);
        }
    }

    pub fn get_in_model(&self, profile: &ModelProfile) -> Value {
        if let Storage::ModelProfile(accessor) = &self.storage { (accessor.get)(profile) } else { Value::Unset }
    }

    pub(super) fn set_in_model(&self, profile: &mut ModelProfile, value: Value) {
        if let Storage::ModelProfile(accessor) = &self.storage {
            (accessor.set)(profile, value);
        }
    }

    pub fn get_in_measured(&self, measured: &MeasuredOn) -> Value {
        if let Storage::MeasuredOn(accessor) = &self.storage { (accessor.get)(measured) } else { Value::Unset }
    }

    pub fn set_in_measured(&self, measured: &mut MeasuredOn, value: Value) {
        if let Storage::MeasuredOn(accessor) = &self.storage {
            (accessor.set)(measured, value);
        }
    }

    /// A step's own value for this row; for a row of the safeguards, its check's.
    pub fn get_in_step(&self, step: &Step) -> Value {
        match (&self.storage, &step.check) {
            (Storage::Step(accessor), _) => (accessor.get)(step),
            (_, Some(check)) => check.get(self),
            (_, None) => Value::Unset,
        }
    }

    pub fn set_in_step(&'static self, step: &mut Step, value: Value) {
        let value = if value == Value::Text(String::new()) { Value::Unset } else { value };
        match &self.storage {
            Storage::Step(accessor) => (accessor.set)(step, value),
            _ if value == Value::Unset && step.check.is_none() => {}
            _ => step.check.get_or_insert_default().set(self, value),
        }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key)
    }
}
