//! `[ranges]`: the bounds within which the user is 95% sure that a key's true value lies.

use toml_edit::{Item, TableLike};

use super::key::{Key, KeyScope, StepChoice};
use super::layer::{Span, normal_keys, scalar};
use super::types::Scenario;
use crate::base::error::{Error, Result, SourceText};

pub const RANGES: &str = "ranges";

const EXAMPLE: &str = "write \"task.spread\" = [1, 7]: the key, then its lowest and highest believable value";

/// One key's range. That of a single step is kept in the step, so that it follows the step when the list is edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatedRange {
    pub key: Key,
    pub bounds: [f64; 2],
}

impl StatedRange {
    pub fn bounds_in_toml(&self) -> toml_edit::Value {
        self.bounds.into_iter().collect::<toml_edit::Array>().into()
    }
}

/// A range as a file has it. Its key may name a step or a model, so it is only understood once it meets a scenario.
#[derive(Clone, Debug)]
pub struct WrittenRange {
    /// The TOML keys that lead to it from `[ranges]`: one if the key is in quotes, and several if it is not.
    pub path: Vec<String>,
    bounds: [String; 2],
    pub(super) span: Span,
}

impl WrittenRange {
    pub(super) fn read_all(source: &SourceText, table: &dyn TableLike, parent: &[String]) -> Result<Vec<Self>> {
        let mut ranges = Vec::new();
        for ((written, _), (_, item, span)) in table.iter().zip(normal_keys(source, table)?) {
            let path = [parent, &[written.to_owned()]].concat();
            if let Some(inner) = item.as_table_like() {
                ranges.extend(Self::read_all(source, inner, &path)?);
                continue;
            }
            let values = item.as_array().into_iter().flatten();
            let texts: Option<Vec<String>> = values.map(|value| scalar(&Item::Value(value.clone()))).collect();
            let Some(bounds) = texts.and_then(|texts| texts.try_into().ok()) else {
                let error = Error::new(format!("the range of `{}` is not two numbers", path.join("."))).help(EXAMPLE);
                return Err(source.blame(error, item.span().or(span)));
            };
            ranges.push(Self { path, bounds, span });
        }
        Ok(ranges)
    }

    pub fn resolve(&self, scenario: &Scenario) -> Result<StatedRange> {
        let name = self.path.join(".");
        let key = Key::parse(&name, scenario)?;
        if key.field.kind.range().is_none() {
            return Err(Error::new(format!("`{name}` is not a number, so it has no range")).help("remove this range"));
        }
        if !key.has_owner_in(scenario) {
            return Err(Error::new(format!("`{name}` belongs to a model that no layer describes"))
                .help("describe the model under [models], or remove this range"));
        }
        let read = |text: &str| key.read(text).map_err(|error| error.about(&format!("the range of {name}")));
        match [read(&self.bounds[0])?.number(), read(&self.bounds[1])?.number()] {
            [Some(low), Some(high)] if low <= high => Ok(StatedRange { key, bounds: [low, high] }),
            [Some(low), Some(high)] => {
                Err(Error::new(format!("the range of `{name}` runs backwards")).help(format!("write [{high}, {low}]")))
            }
            _ => Err(Error::new(format!("the range of `{name}` is not two numbers")).help(EXAMPLE)),
        }
    }
}

impl Key {
    /// The same key of another entry of the list.
    pub fn moved_to(self, entry: usize) -> Self {
        let scope = match self.scope {
            KeyScope::StepOn(_, model) => KeyScope::StepOn(StepChoice::Entry(entry), model),
            _ => KeyScope::Step(StepChoice::Entry(entry)),
        };
        Self { scope, ..self }
    }

    /// Whether the scenario has the model or the branch that this key names.
    fn has_owner_in(self, scenario: &Scenario) -> bool {
        match self.scope {
            KeyScope::Model(model) | KeyScope::StepOn(_, model) => scenario.models.contains(model),
            KeyScope::Branch(branch) => scenario.task.branch_names().any(|own| own == branch),
            _ => true,
        }
    }
}

impl Scenario {
    /// Every range that was stated: those outside the steps, and then each step's.
    pub fn stated_ranges(&self) -> Vec<StatedRange> {
        let mut ranges = self.ranges.clone();
        for (entry, step) in self.task.steps.list().iter().enumerate() {
            ranges.extend(step.ranges.iter().map(|range| StatedRange { key: range.key.moved_to(entry), ..*range }));
        }
        ranges.retain(|range| range.key.has_owner_in(self));
        ranges
    }

    pub fn stated_bounds(&self, key: Key) -> Option<[f64; 2]> {
        let (ranges, key) = match key.entry() {
            Some(entry) => (&self.task.steps.list().get(entry)?.ranges, key.moved_to(0)),
            None => (&self.ranges, key),
        };
        ranges.iter().find(|range| range.key == key).map(|range| range.bounds)
    }

    /// Gives a key a range, or takes it away.
    pub fn state_bounds(&mut self, key: Key, bounds: Option<[f64; 2]>) {
        if self.stated_bounds(key) == bounds {
            return;
        }
        let (ranges, key) = match key.entry() {
            Some(entry) if entry >= self.task.steps.entries() => return,
            Some(entry) => (&mut self.task.steps.list_mut()[entry].ranges, key.moved_to(0)),
            None => (&mut self.ranges, key),
        };
        ranges.retain(|range| range.key != key);
        ranges.extend(bounds.map(|bounds| StatedRange { key, bounds }));
        // The order in which ranges were stated makes no difference.
        ranges.sort_by_cached_key(|range| range.key.name(&Self::default()));
    }
}
