//! Reading the keys of a TOML document into a layer.

use toml_edit::{Item, TableLike};

use super::branches::BRANCHES;
use super::field::Field;
use super::fields;
use super::key::Key;
use super::kind::ValueKind;
use super::layer::{Layer, Span, normal_keys, scalar, tables};
use super::name::Name;
use super::observed::{OBSERVED, Observed};
use super::ranges::{RANGES, WrittenRange};
use super::section::{MEASURED_WITH, Section};
use super::sources_table::{SOURCES, SourcesTable};
use super::steps::{Check, Step, Steps};
use super::unknown::{known_paths, unknown, unknown_in_section, unknown_in_step};
use super::validate::check_steps;
use super::value::Value;
use crate::base::error::{Error, Result, SourceText};

/// Reads a TOML document's keys. The layer that it gives has no source yet.
pub(super) fn read(source: &SourceText, top: &dyn TableLike) -> Result<Layer> {
    let mut reader = LayerReader { source, tables: known_paths(), layer: Layer::default() };
    reader.table("", top)?;
    Ok(reader.layer)
}

/// Whether a branch's weight is written as "70%" or "7/10".
fn is_share(weight: &Item) -> bool {
    weight.as_str().is_some_and(|text| text.contains(['%', '/']))
}

struct LayerReader<'a> {
    source: &'a SourceText,
    tables: Vec<String>,
    layer: Layer,
}

impl LayerReader<'_> {
    fn table(&mut self, prefix: &str, table: &dyn TableLike) -> Result<()> {
        for (name, item, span) in normal_keys(self.source, table)? {
            let path = format!("{prefix}{name}");
            if path == "version" {
                continue;
            }
            if path == Section::Step.name() {
                self.steps(item).map_err(|error| self.source.blame(error, span))?;
            } else if let Some(branches) = item.as_table_like().filter(|_| path == BRANCHES) {
                self.branches(branches)?;
            } else if let Some(models) = item.as_table_like().filter(|_| path == Section::Models.name()) {
                self.models(models)?;
            } else if let Some(ranges) = item.as_table_like().filter(|_| path == RANGES) {
                self.layer.ranges = WrittenRange::read_all(self.source, ranges, &[])?;
            } else if let Some(sources) = item.as_table_like().filter(|_| path == SOURCES) {
                self.layer.sources = Some(SourcesTable::read(self.source, sources)?);
            } else if let Some(observed) = item.as_table_like().filter(|_| path == OBSERVED) {
                self.layer.observed = Some(Observed::read(self.source, observed)?.into());
            } else if path == fields::TASK_STEPS.key && tables(item).is_some() {
                let error = Error::new("`task.steps` is a number").help("to list steps, write [[task.step]]");
                return Err(self.source.blame(error, span));
            } else if let Some(key) = Key::outside_steps(&path) {
                let value = self.value(&path, key.field.kind, item, span.clone())?;
                self.layer.entries.push((key, value, span));
            } else if let Some(inner) = item.as_table_like().filter(|_| self.tables.contains(&path)) {
                self.layer.measured |= path == MEASURED_WITH;
                self.table(&format!("{path}."), inner)?;
            } else {
                return Err(self.source.blame(unknown(&path), span));
            }
        }
        Ok(())
    }

    fn value(&self, path: &str, kind: ValueKind, item: &Item, key_span: Span) -> Result<Value> {
        let wrong_type = || Error::new(format!("expected one value, found {}", item.type_name())).help(kind.allowed());
        let text = scalar(item).filter(|_| !(item.is_bool() && kind == ValueKind::Text));
        let value = match (kind, item.as_array(), text) {
            (ValueKind::Branches, Some(names), _) => Name::of_array(names).map(Value::Names),
            // In a file, a string is one name, whatever it holds.
            (ValueKind::Branches, _, Some(name)) => Name::parse(&name).map(|name| Value::Names(vec![name])),
            (_, _, Some(text)) => kind.parse(&text),
            (_, _, None) => Err(wrong_type()),
        };
        value.map_err(|error| self.source.blame(error.about(path), item.span().or(key_span)))
    }

    /// A table whose keys are names, each with its item and its place.
    fn named<'t>(&self, table: &'t dyn TableLike) -> Result<Vec<(Name, &'t Item, Span)>> {
        let mut named = Vec::new();
        for ((written, _), (_, item, span)) in table.iter().zip(normal_keys(self.source, table)?) {
            let name = Name::parse(written).map_err(|error| self.source.blame(error, span.clone()))?;
            named.push((name, item, span));
        }
        Ok(named)
    }

    fn branches(&mut self, table: &dyn TableLike) -> Result<()> {
        for (name, item, span) in self.named(table)? {
            let kind = if is_share(item) { ValueKind::SHARE } else { fields::BRANCH_WEIGHT };
            let weight = self.value(&format!("{BRANCHES}.{name}"), kind, item, span.clone())?;
            self.layer.branches.push((name, weight.number().unwrap_or(0.0)));
            self.layer.places.push((Key::of_branch(name), span));
        }
        let is_above_one = |(_, weight): &(Name, f64)| *weight > 1.0;
        if table.iter().any(|(_, weight)| is_share(weight))
            && let Some(place) = self.layer.branches.iter().position(is_above_one)
        {
            let error = Error::new(format!("[{BRANCHES}] mixes shares with plain weights"))
                .help("write them all as shares, such as \"70%\", or all as weights, such as 70");
            return Err(self.source.blame(error, table.iter().nth(place).and_then(|(_, item)| item.span())));
        }
        Ok(())
    }

    fn models(&mut self, table: &dyn TableLike) -> Result<()> {
        for (name, item, span) in self.named(table)? {
            let first_entry = self.layer.entries.len();
            for (field, value) in self.keys_of_model(Section::Models, name, item, span.clone())? {
                self.layer.entries.push((Key::of_model(name, field), value, span.clone()));
            }
            self.settle_price_factor(name, first_entry);
            self.layer.models.push((name, span));
        }
        Ok(())
    }

    /// Puts a model's price factor after its prices, and makes it 1 where the layer gives prices and no factor.
    fn settle_price_factor(&mut self, model: Name, first_entry: usize) {
        let factor = Key::of_model(model, &fields::MODEL_PRICE_FACTOR);
        let own = &mut self.layer.entries[first_entry..];
        own.sort_by_key(|(key, ..)| *key == factor);
        let gives_prices = own.iter().any(|(key, ..)| key.field.inherits().is_some());
        if gives_prices && own.iter().all(|(key, ..)| *key != factor) {
            self.layer.entries.push((factor, Value::Real(1.0), None));
        }
    }

    /// The keys of `models.NAME`, or of a step's `on.NAME`.
    fn keys_of_model(
        &self,
        section: Section,
        name: Name,
        item: &Item,
        span: Span,
    ) -> Result<Vec<(&'static Field, Value)>> {
        let parent = if section == Section::Models { "models" } else { "on" };
        let path = format!("{parent}.{}", name.in_toml());
        let Some(table) = item.as_table_like() else {
            let example = section.fields().next().map_or("", Field::leaf);
            let error = Error::new(format!("`{path}` is not a model's table"))
                .help(format!("write {parent}.MODEL = {{ {example} = 0.9 }}, with the model's name for MODEL"));
            return Err(self.source.blame(error, span));
        };
        let mut keys = Vec::new();
        for (leaf, item, span) in normal_keys(self.source, table)? {
            let Some(field) = section.field(&leaf) else {
                let mut error = unknown_in_section(&leaf, section);
                if item.is_table_like() {
                    error = error.help(format!("put a name that holds a dot in quotes: {parent}.\"{name}.{leaf}\""));
                }
                return Err(self.source.blame(error, span));
            };
            keys.push((field, self.value(&format!("{path}.{leaf}"), field.kind, item, span)?));
        }
        Ok(keys)
    }

    fn steps(&mut self, item: &Item) -> Result<()> {
        let listed = tables(item).ok_or_else(|| {
            Error::new("`task.step` is a list of tables").help("start each step with [[task.step]], in double brackets")
        })?;
        let mut steps = Vec::with_capacity(listed.len());
        for table in listed {
            let mut step = Step::default();
            self.step("", table, steps.len(), &mut step)?;
            steps.push(step);
        }
        if let Err(violation) = check_steps(&steps) {
            let place = self.layer.places.iter().find(|(key, _)| Some(*key) == violation.key);
            if let Some((_, span)) = place {
                return Err(self.source.blame(violation.error, span.clone()));
            }
        }
        self.layer.steps = Some(Steps::from_list(steps)?);
        Ok(())
    }

    fn step(&mut self, prefix: &str, table: &dyn TableLike, entry: usize, step: &mut Step) -> Result<()> {
        for (name, item, span) in normal_keys(self.source, table)? {
            let path = format!("{prefix}{name}");
            match (item.as_table_like(), Field::find_in_step(&path)) {
                (Some(check), Some(field)) if field == &fields::STEP_CHECK => {
                    step.check = Some(Check::default());
                    self.step("check.", check, entry, step)?;
                }
                (Some(instead), None) if path == "instead" => self.step("instead.", instead, entry, step)?,
                (Some(on), None) if path == "on" => self.measured_on(on, entry, step)?,
                (_, Some(field)) => {
                    field.set_in_step(step, self.value(&format!("task.step.{path}"), field.kind, item, span.clone())?);
                    let key = Key::of_entry(entry, field);
                    if key.can_break_shape() || field.kind.names_model() {
                        self.layer.places.push((key, item.span().or(span)));
                    }
                }
                (_, None) => return Err(self.source.blame(unknown_in_step(&path), span)),
            }
        }
        Ok(())
    }

    fn measured_on(&mut self, table: &dyn TableLike, entry: usize, step: &mut Step) -> Result<()> {
        for (model, item, span) in self.named(table)? {
            for (field, value) in self.keys_of_model(Section::StepOn, model, item, span.clone())? {
                step.change_measured_on(model, |measured| field.set_in_measured(measured, value));
            }
            self.layer.places.push((Key::of_entry_on(entry, model, &fields::STEP_ON_ACCURACY), span));
        }
        Ok(())
    }
}
