//! A scenario as TOML.

use std::fmt::Display;

use toml_edit::InlineTable;

use super::edit::with_sources_of;
use super::field::Field;
use super::fields;
use super::key::{Key, KeyScope};
use super::layer::VERSION;
use super::models::{ModelProfile, Models};
use super::name::Name;
use super::ranges::RANGES;
use super::section::Section;
use super::source::Source;
use super::sources_table::SourcesTable;
use super::steps::{Check, MeasuredOn, Step, Steps};
use super::types::{Scenario, Strategy, Task};
use super::value::Value;
use crate::scenario::Tag;

/// A key within its table, with its value or nothing.
pub type Pair = (&'static str, Option<toml_edit::Value>);

/// A value as TOML; nothing for one that is unset.
pub fn toml_value(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Unset => None,
        Value::Flag(flag) => Some((*flag).into()),
        Value::Whole(whole) => Some(i64::from(*whole).into()),
        Value::Real(real) => Some((*real).into()),
        Value::Share(share) if share.count().is_none() => Some(share.get().into()),
        Value::Names(names) => Some(match names[..] {
            [only] => only.as_str().into(),
            _ => names.iter().map(|name| name.as_str()).collect::<toml_edit::Array>().into(),
        }),
        Value::Share(_) | Value::Word(_) | Value::Text(_) => Some(value.to_string().into()),
    }
}

/// The keys that a check sets, each with its value or nothing.
pub fn check_pairs(check: &Check) -> impl Iterator<Item = Pair> {
    let covers = check.covers.map(|covers| i64::from(covers).into());
    Field::of_checks().map(|field| (field.leaf(), toml_value(&check.get(field)))).chain([("covers", covers)])
}

/// The keys that a step can set, each with its value or nothing. `instead`, `on` and `check` are tables.
pub fn step_pairs(step: &Step) -> impl Iterator<Item = Pair> {
    let plain = Section::Step.fields().filter(|field| !field.has(Tag::StepCheck) && !field.leaf().contains('.'));
    let on = step.on.iter().map(|(model, measured)| (model.as_str(), Some(inline(measured_pairs(measured)).into())));
    let unless_empty = |table: InlineTable| (!table.is_empty()).then(|| table.into());
    let tables = [
        ("instead", unless_empty(inline(instead_pairs(step)))),
        ("on", unless_empty(inline(on))),
        (fields::STEP_CHECK.leaf(), step.check.as_ref().map(|check| inline(check_pairs(check)).into())),
    ];
    plain.map(|field| (field.leaf(), toml_value(&field.get_in_step(step)))).chain(tables)
}

pub fn instead_pairs(step: &Step) -> impl Iterator<Item = Pair> {
    let pair = |field: &Field| Some((field.leaf().strip_prefix("instead.")?, toml_value(&field.get_in_step(step))));
    Section::Step.fields().filter_map(pair)
}

pub fn measured_pairs(measured: &MeasuredOn) -> impl Iterator<Item = Pair> {
    Section::StepOn.fields().map(|field| (field.leaf(), toml_value(&field.get_in_measured(measured))))
}

pub fn model_pairs(profile: &ModelProfile) -> impl Iterator<Item = Pair> {
    Section::Models.fields().map(|field| (field.leaf(), toml_value(&field.get_in_model(profile))))
}

/// Each branch with its weight. A whole weight is written with no decimal point.
pub fn branch_pairs(task: &Task) -> impl Iterator<Item = Pair> {
    let weight = |weight: f64| if weight.fract() == 0.0 { (weight as i64).into() } else { weight.into() };
    task.branches.iter().map(move |&(name, own)| (name.as_str(), Some(weight(own))))
}

pub fn inline(pairs: impl Iterator<Item = Pair>) -> InlineTable {
    pairs.filter_map(|(key, value)| Some((key, value?))).collect()
}

/// A list of steps as one TOML value.
pub fn inline_steps(steps: &Steps) -> String {
    steps.list().iter().map(|step| inline(step_pairs(step))).collect::<toml_edit::Array>().to_string()
}

/// The whole scenario, with every value stated.
pub fn full(scenario: &Scenario) -> String {
    stating(scenario, &|_| true)
}

/// What differs from the defaults of the format's version, and what somebody has stated at its default.
pub fn without_defaults(scenario: &Scenario) -> String {
    let is_chosen = |key: Key| !key.is_at_default(scenario) || scenario.own_source(key) != Source::Default;
    stating(scenario, &|key| match key.scope {
        // A model is written whole or not at all.
        KeyScope::Model(name) => {
            !Models::is_built_in(name) || Section::Models.fields().any(|field| is_chosen(Key::of_model(name, field)))
        }
        _ => is_chosen(key),
    })
}

/// The scenario's steps, branches and ranges, and those of its other keys that pass the test.
fn stating(scenario: &Scenario, is_stated: &dyn Fn(Key) -> bool) -> String {
    let mut text = format!("version = {VERSION}\n");
    for section in Section::ALL {
        if section == Section::Step {
            for step in scenario.task.steps.list() {
                text += &format!("\n[[{}]]\n{}", section.name(), lines(step_pairs(step)));
            }
            continue;
        }
        let body = section_body(section, scenario, is_stated);
        if needs_heading(section, &body, scenario) {
            text += &format!("\n[{}]\n", section.name());
        }
        text += &body;
    }
    let mut keys = Key::all_with_values(scenario);
    keys.retain(|key| is_stated(*key));
    text + &ranges_table(scenario) + &observed_table(scenario) + &SourcesTable::of(&keys, scenario).to_toml()
}

/// Even an empty `[measured_with]` says something.
fn needs_heading(section: Section, body: &str, scenario: &Scenario) -> bool {
    match section {
        Section::Top => false,
        Section::MeasuredWith => scenario.measured_with.is_some(),
        _ => !body.is_empty(),
    }
}

/// The comments of a short file.
pub trait Remarks {
    /// A key with a remark is written even at its default if it is of `[task]`, measured, or a calibrated assumption.
    fn on_key(&self, key: Key) -> Option<&'static str>;
    fn on_section(&self, section: Section) -> Option<&'static str>;
    fn on_ranges(&self) -> &'static str;

    /// The comment before one entry of the list of steps. It must be one line.
    fn on_step(&self, _entry: usize) -> Option<String> {
        self.on_section(Section::Step).map(String::from)
    }
}

/// The scenario without the keys that have their default, and with comments.
pub fn short(scenario: &Scenario, remarks: &dyn Remarks) -> String {
    let comment = |section| remarks.on_section(section).map_or(String::new(), |remark| format!("# {remark}\n"));
    let mut text = format!("{}version = {VERSION}\n", comment(Section::Top));
    for section in Section::ALL {
        if section == Section::Step {
            for (entry, step) in scenario.task.steps.list().iter().enumerate() {
                let comment = remarks.on_step(entry).map_or(String::new(), |remark| format!("# {remark}\n"));
                text += &format!("\n{comment}[[{}]]\n{}", section.name(), lines(step_pairs(step)));
            }
            continue;
        }
        let body = short_body(section, scenario, remarks);
        if needs_heading(section, &body, scenario) {
            text += &format!("\n{}[{}]\n", comment(section), section.name());
        }
        text += &body;
    }
    let ranges = ranges_table(scenario);
    if !ranges.is_empty() {
        text += &format!("\n# {}{ranges}", remarks.on_ranges());
    }
    text += &observed_table(scenario);
    with_sources_of(text.clone(), scenario).unwrap_or(text)
}

fn short_body(section: Section, scenario: &Scenario, remarks: &dyn Remarks) -> String {
    let defaults = Scenario { measured_with: Some(Strategy::default()), ..Scenario::default() };
    match section {
        Section::Models => {
            let models = &scenario.models;
            let is_stated =
                |name: &Name| !Models::is_built_in(*name) || models.get(*name) != defaults.models.get(*name);
            return model_lines(models, models.names().filter(is_stated));
        }
        Section::Branches => return named_lines(branch_pairs(&scenario.task)),
        _ => {}
    }
    let line = |key: Key| {
        let value = key.get(scenario);
        let pair = format!("{} = {}", key.field.leaf(), toml_value(&value)?);
        match remarks.on_key(key) {
            _ if key.is(&fields::TASK_STEPS) => scenario.task.steps.list().is_empty().then(|| format!("{pair}\n")),
            Some(remark)
                if value != key.get(&defaults)
                    || section == Section::Task
                    || scenario.source(key) == Source::Measured
                    || (section == Section::Assumptions && scenario.source(key).is_evidence()) =>
            {
                Some(format!("{pair:<38} # {remark}\n"))
            }
            _ => (value != key.get(&defaults)).then(|| format!("{pair}\n")),
        }
    };
    Key::in_section(section, scenario).into_iter().filter_map(line).collect()
}

/// `[ranges]` after an empty line, or nothing if the scenario states none.
pub fn ranges_table(scenario: &Scenario) -> String {
    let ranges = scenario.stated_ranges();
    let pairs =
        ranges.iter().map(|range| (toml_edit::Key::new(range.key.name(scenario)), Some(range.bounds_in_toml())));
    if ranges.is_empty() { String::new() } else { format!("\n[{RANGES}]\n{}", lines(pairs)) }
}

fn observed_table(scenario: &Scenario) -> String {
    scenario.observed.as_ref().map_or(String::new(), |observed| observed.to_toml())
}

fn section_body(section: Section, scenario: &Scenario, is_stated: &dyn Fn(Key) -> bool) -> String {
    let models = &scenario.models;
    match section {
        Section::Branches => named_lines(branch_pairs(&scenario.task)),
        Section::Models => model_lines(
            models,
            models.names().filter(|name| is_stated(Key::of_model(*name, &fields::MODEL_ERROR_FACTOR))),
        ),
        _ => {
            let applies = |key: &Key| scenario.task.steps.list().is_empty() || !key.is(&fields::TASK_STEPS);
            let stated = Key::in_section(section, scenario).into_iter().filter(|key| applies(key) && is_stated(*key));
            lines(stated.map(|key| (key.field.leaf(), toml_value(&key.get(scenario)))))
        }
    }
}

fn model_lines(models: &Models, names: impl Iterator<Item = Name>) -> String {
    named_lines(names.map(|name| (name.as_str(), Some(inline(model_pairs(models.get(name))).into()))))
}

fn lines<K: Display>(pairs: impl Iterator<Item = (K, Option<toml_edit::Value>)>) -> String {
    pairs.filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
}

/// The same for keys that are names, and so may need quotes.
fn named_lines(pairs: impl Iterator<Item = Pair>) -> String {
    lines(pairs.map(|(name, value)| (toml_edit::Key::new(name), value)))
}
