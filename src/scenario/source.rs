//! Where each value came from. It is recorded when the value is set, and every label and range is read from it.
//!
//! A record holds for one value of one key. So a value that was changed with no record is the user's, and one that is
//! put back has its old source again.

use std::sync::Arc;

use super::field::{Field, Tag};
use super::fields;
use super::fields::evidence::Evidence;
use super::key::{Key, KeyScope, StepChoice};
use super::types::Scenario;
use super::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// A built-in teaching value that nobody has replaced.
    Default,
    /// A teaching value that a built-in task, strategy, pattern or lesson states.
    Preset,
    /// Public results, which also give its range.
    Evidence(&'static Evidence),
    User,
    /// Fitted to recorded runs. Its range is under `[ranges]`, unless it is a count.
    Measured,
    StandIn(StandIn),
}

/// A value that takes the place of something that was not measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StandIn {
    /// Nothing that was recorded bears on it.
    Placeholder,
    /// A step's part of a success that was measured on whole runs.
    SharedOut,
    /// Worked out from another measured figure, as tokens are from dollars.
    Inferred,
}

impl Source {
    pub fn is_teaching(self) -> bool {
        matches!(self, Self::Default | Self::Preset)
    }

    pub fn is_evidence(self) -> bool {
        matches!(self, Self::Evidence(_))
    }

    /// Whether the value is the user's own, stated or fitted to their runs.
    pub fn is_users(self) -> bool {
        !self.is_teaching() && !self.is_evidence()
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Record {
    key: Key,
    value: Value,
    source: Source,
}

/// The records of one step's keys, or of all the keys outside the steps. Those of a step follow it when it is moved.
#[derive(Clone, Debug, Default)]
pub struct Sources(Option<Arc<Vec<Record>>>);

/// Sources change no figure, so they never make two steps or scenarios differ. `Scenario::has_sources_of` compares them.
impl PartialEq for Sources {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Sources {
    fn records(&self) -> &[Record] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    fn find(&self, key: Key, value: &Value) -> Option<Source> {
        self.records().iter().find(|record| record.key == key && record.value == *value).map(|record| record.source)
    }

    fn insert(&mut self, new: Record) {
        let records = Arc::make_mut(self.0.get_or_insert_default());
        records.retain(|old| old.key != new.key || (old.value != new.value && old.source != new.source));
        records.push(new);
    }
}

impl Scenario {
    /// Where the key's value in force came from.
    pub fn source(&self, key: impl Into<Key>) -> Source {
        let key = key.into();
        if let Some(stand_in) = self.unmeasured_accuracy(key) {
            return Source::StandIn(stand_in);
        }
        if key.is(&fields::TASK_MEAN_ACCURACY) {
            return self.source(Key::of_entry(0, &fields::STEP_ACCURACY));
        }
        self.own_source(key.holder(self))
    }

    /// The source of what the key itself holds, whatever `[known]` says.
    pub fn own_source(&self, key: Key) -> Source {
        let value = key.get(self);
        let recorded = match key.entry() {
            Some(entry) => {
                self.task.steps.list().get(entry).and_then(|step| step.sources.find(key.moved_to(0), &value))
            }
            None => self.sources.find(key, &value),
        };
        recorded.unwrap_or_else(|| if value == key.default_value() { Source::Default } else { Source::User })
    }

    /// Records where the value that the key now holds came from. A step's row alone stands for that key of every step.
    pub fn record_source(&mut self, key: impl Into<Key>, source: Source) {
        let key = key.into();
        if matches!(key.scope, KeyScope::Step(StepChoice::All) | KeyScope::StepOn(StepChoice::All, _)) {
            return (0..self.task.steps.list().len()).for_each(|entry| self.record_source(key.moved_to(entry), source));
        }
        let value = key.get(self);
        if value == Value::Unset || self.own_source(key) == source {
            return;
        }
        match key.entry() {
            Some(entry) => {
                self.task.steps.list_mut()[entry].sources.insert(Record { key: key.moved_to(0), value, source })
            }
            None => self.sources.insert(Record { key, value, source }),
        }
    }

    /// The keys outside the steps that the user, a fit or a preset has stated, even at their default.
    pub fn stated_fields(&self) -> Vec<&'static Field> {
        let is_stated = |source: Source| source != Source::Default && !source.is_evidence();
        Field::top_level().filter(|field| is_stated(self.source(*field))).collect()
    }

    /// Gives a key the value that it has in another scenario, with that value's source.
    pub fn copy_value(&mut self, field: &'static Field, other: &Self) {
        field.set(self, field.get(other));
        self.record_source(field, other.own_source(field.into()));
    }

    /// Makes every value that is the user's a teaching value, as those of a lesson are.
    pub fn record_as_built_in(&mut self) {
        for key in Key::all_with_values(self) {
            if self.own_source(key) == Source::User {
                self.record_source(key, Source::Preset);
            }
        }
    }

    /// Whether both have the same records.
    pub fn has_sources_of(&self, other: &Self) -> bool {
        let mut steps = self.task.steps.list().iter().zip(other.task.steps.list());
        self.sources.0 == other.sources.0 && steps.all(|(own, other)| own.sources.0 == other.sources.0)
    }

    /// `[known]` is the record for accuracies that were not measured. A count is a measurement all the same.
    fn unmeasured_accuracy(&self, key: Key) -> Option<StandIn> {
        if self.knows_step_shares() || !key.field.has(Tag::Accuracy) || key.effective(self).count().is_some() {
            return None;
        }
        Some(if self.has_placeholders() { StandIn::Placeholder } else { StandIn::SharedOut })
    }
}
