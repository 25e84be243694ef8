//! A layer: the keys that one file or preset sets, checked once and then laid over any scenario.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use toml_edit::{Item, TableLike};

use super::branches::MAX_BRANCHES;
use super::field::Field;
use super::key::{Key, KeyScope};
use super::models::{MOST_MODELS, Models};
use super::name::Name;
use super::observed::Observed;
use super::ranges::WrittenRange;
use super::section::Section;
use super::source::Source;
use super::sources_table::SourcesTable;
use super::steps::{Step, Steps};
use super::types::{Scenario, Task};
use super::validate::Violation;
use super::value::Value;
use super::{fields, reader};
use crate::base::error::{Error, Result, SourceText};
use crate::base::text::normal;

/// The version of the scenario format that this program writes. It reads every earlier one too.
pub const VERSION: i64 = 3;
/// The first version whose files record their sources.
const VERSION_WITH_SOURCES: i64 = 3;

pub(super) type Span = Option<Range<usize>>;

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub source: SourceText,
    pub(super) entries: Vec<(Key, Value, Span)>,
    pub(super) steps: Option<Steps>,
    /// Whether the layer has a `[measured_with]`, even an empty one.
    pub(super) measured: bool,
    /// The models that the layer describes, even with no key.
    pub(super) models: Vec<(Name, Span)>,
    pub(super) branches: Vec<(Name, f64)>,
    pub ranges: Vec<WrittenRange>,
    pub observed: Option<Arc<Observed>>,
    /// Nothing for a file from before sources were recorded.
    pub(super) sources: Option<SourcesTable>,
    /// Where the branches stand, and those keys of steps that a rule between keys can point at.
    pub(super) places: Vec<(Key, Span)>,
    /// Whether the layer was not read from TOML, and so has no way to declare a name.
    is_table: bool,
}

impl Layer {
    pub fn parse(source: SourceText) -> Result<Self> {
        let document = source.toml()?;
        // A later format may have keys that this one lacks, so its version is the fault to report.
        let version = check_version_up_to(VERSION, &source, document.as_table())?;
        let mut layer = reader::read(&source, document.as_table())?;
        let count = layer.entries.iter().find(|(key, ..)| key.is(&fields::TASK_STEPS));
        if layer.steps.is_some()
            && let Some((.., span)) = count
        {
            let error = Error::new("`task.steps` and listed steps are both given");
            return Err(source.blame(error.help("remove `steps`: the list sets their number"), span.clone()));
        }
        if version >= Some(VERSION_WITH_SOURCES) {
            layer.sources.get_or_insert_default();
        }
        drop(document);
        Ok(Self { source, ..layer })
    }

    /// A layer that was not read from TOML.
    pub fn of(name: &str, steps: Steps, values: Vec<(Key, Value)>) -> Self {
        let entries = values.into_iter().map(|(key, value)| (key, value, None)).collect();
        Self {
            source: SourceText::new(name, ""),
            entries,
            steps: Some(steps),
            sources: Some(SourcesTable::default()),
            is_table: true,
            ..Self::default()
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, &Value)> {
        self.entries.iter().map(|(key, value, _)| (*key, value))
    }

    /// Every key that the layer states, in a scenario that it has just been laid over.
    pub fn keys(&self, scenario: &Scenario) -> Vec<Key> {
        let of_steps = (0..self.listed_steps().len()).flat_map(|entry| Key::in_entry(entry, scenario));
        let of_branches = self.branches.iter().map(|(name, _)| Key::of_branch(*name));
        let listed = of_branches.chain(of_steps).filter(|key| key.get(scenario) != Value::Unset);
        self.entries().map(|(key, _)| key).chain(listed).collect()
    }

    /// The steps that the layer brings, other than by `task.steps`.
    pub fn steps(&self) -> Option<&Steps> {
        self.steps.as_ref()
    }

    /// Whether the layer sets a key of this section.
    pub fn sets_section(&self, section: Section) -> bool {
        self.entries().any(|(key, _)| key.scope == KeyScope::Top && key.field.section == section)
    }

    /// Lays the keys over the scenario. After an error the scenario is as it was.
    pub fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        let mut next = scenario.clone();
        // Names are declared before any key uses them.
        for (name, span) in &self.models {
            next.models.declare(*name).map_err(|error| self.source.blame(error, span.clone()))?;
        }
        for name in self.assumed_models(&scenario.models) {
            next.models.declare(name).map_err(|error| self.source.blame(error, None))?;
        }
        self.apply_branches(&mut next.task);
        next.task.branches.extend(self.assumed_branches(&scenario.task).into_iter().map(|name| (name, 1.0)));
        if let Some(steps) = &self.steps {
            next.task.steps = steps.clone();
        }
        // Other steps are another task, of which the runs say nothing.
        if self.observed.is_some() || self.steps.is_some() {
            next.observed.clone_from(&self.observed);
        }
        if self.measured {
            next.measured_with.get_or_insert_default();
        }
        for (key, value, span) in &self.entries {
            key.state(&mut next, value.clone()).map_err(|error| self.source.blame(error, span.clone()))?;
        }
        let checked = next.respell_names().and_then(|()| next.task.check_shape());
        checked.map_err(|violation| self.blame(violation))?;
        for written in &self.ranges {
            let range = written.resolve(&next).map_err(|error| self.source.blame(error, written.span.clone()))?;
            next.state_bounds(range.key, Some(range.bounds));
        }
        self.branches.iter().for_each(|(name, _)| next.record_source(Key::of_branch(*name), Source::User));
        match &self.sources {
            Some(sources) if sources.is_empty() => {}
            Some(sources) => sources.record(&self.keys(&next), &mut next),
            None => self.guess_sources(&mut next),
        }
        *scenario = next;
        Ok(())
    }

    /// Lays the keys over the scenario, as teaching values.
    pub(super) fn apply_as_preset(&self, scenario: &mut Scenario) -> Result<()> {
        self.apply(scenario)?;
        self.keys(scenario).into_iter().for_each(|key| scenario.record_source(key, Source::Preset));
        Ok(())
    }

    /// Weights are laid over those that are there. A new list of steps keeps the old branches only if it needs them.
    fn apply_branches(&self, task: &mut Task) {
        if let Some(steps) = &self.steps {
            let leaves_them_unused = !steps.names_branches() && !task.steps.list().is_empty();
            if !self.branches.is_empty() || leaves_them_unused {
                task.branches.clear();
            }
        }
        let earlier: Vec<Name> = task.branch_names().collect();
        for &(name, weight) in &self.branches {
            let declared = name.among(earlier.iter().copied());
            match declared.and_then(|name| earlier.iter().position(|own| *own == name)) {
                Some(place) => task.branches[place].1 = weight,
                None => task.branches.push((name, weight)),
            }
        }
    }

    fn blame(&self, violation: Violation) -> Error {
        let place = self.places.iter().find(|(key, _)| Some(*key) == violation.key);
        self.source.blame(violation.error, place.and_then(|(_, span)| span.clone()))
    }

    /// The earliest version of the format that has everything which the layer holds.
    pub fn least_version(&self) -> i64 {
        const MOST_VOTERS_IN_VERSION_1: f64 = 31.0;
        let of_value = |field: &Field, value: &Value| match value {
            Value::Unset => 1,
            _ if field == &fields::SAFEGUARDS_VOTERS && value.number() > Some(MOST_VOTERS_IN_VERSION_1) => 2,
            _ => field.version,
        };
        let steps = self.listed_steps();
        let has_tables_of_version_2 = !self.models.is_empty()
            || !self.branches.is_empty()
            || !self.ranges.is_empty()
            || steps.iter().any(|step| !step.on.is_empty());
        let of_keys = self.entries().map(|(key, value)| of_value(key.field, value));
        let of_steps =
            steps.iter().flat_map(|step| Field::of_steps().map(move |field| of_value(field, &field.get_in_step(step))));
        of_keys.chain(of_steps).fold(if has_tables_of_version_2 { 2 } else { 1 }, i64::max)
    }

    fn listed_steps(&self) -> &[Step] {
        self.steps.as_ref().map_or(&[], Steps::list)
    }

    /// The branches that a table of steps would declare by itself, with even shares: all, if the task has none.
    pub fn assumed_branches(&self, task: &Task) -> Vec<Name> {
        if !self.is_table || !task.branches.is_empty() {
            return Vec::new();
        }
        // One more than the limit is enough for the error.
        distinct(self.listed_steps().iter().flat_map(|step| step.branches.iter().copied()), MAX_BRANCHES + 1)
    }

    /// The models that a table of steps was measured on, and would declare by itself, with factors of 1.
    pub fn assumed_models(&self, models: &Models) -> Vec<Name> {
        let steps = self.listed_steps().iter().filter(|_| self.is_table);
        let named = steps.flat_map(|step| step.model.into_iter().chain(step.on.iter().map(|(model, _)| *model)));
        distinct(named.filter(|name| name.among(models.names()).is_none()), MOST_MODELS)
    }

    pub fn gives_weight_to(&self, branch: Name) -> bool {
        branch.among(self.branches.iter().map(|(name, _)| *name)).is_some()
    }

    pub fn describes_model(&self, model: Name) -> bool {
        model.among(self.models.iter().map(|(name, _)| *name)).is_some()
    }
}

/// The first spelling of each name, up to `most` of them.
fn distinct(names: impl Iterator<Item = Name>, most: usize) -> Vec<Name> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(normal(name.as_str()))).take(most).collect()
}

/// Refuses a scenario or lesson whose `version` this program does not read.
pub fn check_version(source: &SourceText, top: &dyn TableLike) -> Result<()> {
    check_version_up_to(VERSION, source, top).map(drop)
}

/// A file's `version`, if it states one. One that is not from 1 to `latest` is an error.
pub fn check_version_up_to(latest: i64, source: &SourceText, top: &dyn TableLike) -> Result<Option<i64>> {
    let Some((_, item)) = top.iter().find(|(key, _)| normal(key) == "version") else { return Ok(None) };
    let error = match scalar(item).and_then(|text| text.trim().parse::<f64>().ok()) {
        Some(version) if (1..=latest).any(|known| version == known as f64) => return Ok(Some(version as i64)),
        Some(version) if version > latest as f64 => {
            Error::new(format!("version {version} is later than this agentboard reads"))
                .help(format!("upgrade agentboard; this one reads up to version {latest}"))
        }
        _ => Error::new("this is not a version").help(format!("write version = {latest}")),
    };
    Err(source.blame(error, item.span()))
}

/// A TOML string, number or boolean as text, so that files and `--set` share one reader.
pub fn scalar(item: &Item) -> Option<String> {
    match item.as_value()? {
        toml_edit::Value::String(text) => Some(text.value().clone()),
        toml_edit::Value::Integer(whole) => Some(whole.value().to_string()),
        toml_edit::Value::Float(real) => Some(format!("{:?}", real.value())),
        toml_edit::Value::Boolean(flag) => Some(flag.value().to_string()),
        _ => None,
    }
}

/// The tables of an array, whether it is written `[[key]]` or `key = [{ … }]`.
pub fn tables(item: &Item) -> Option<Vec<&dyn TableLike>> {
    match item {
        Item::ArrayOfTables(tables) => Some(tables.iter().map(|table| table as &dyn TableLike).collect()),
        _ => item.as_array()?.iter().map(|value| Some(value.as_inline_table()? as &dyn TableLike)).collect(),
    }
}

/// A table's keys in their normal form, each with its item and the key's place.
pub fn normal_keys<'a>(source: &SourceText, table: &'a dyn TableLike) -> Result<Vec<(String, &'a Item, Span)>> {
    let mut found: Vec<(String, &Item, Span)> = Vec::new();
    let mut seen = HashSet::new();
    for (name, item) in table.iter() {
        let span = table.key(name).and_then(toml_edit::Key::span);
        if !seen.insert(normal(name)) {
            let error = Error::new(format!("`{}` is given twice", normal(name))).help("remove one of them");
            return Err(source.blame(error, span));
        }
        found.push((normal(name), item, span));
    }
    Ok(found)
}
