//! Writes what changed into the user's own TOML, keeping its comments, order and spelling.
//!
//! No comment is lost, except those that clearly belong to a deleted step. `toml_edit` keeps comments when a value is
//! set, but it ties each to the item below, and drops them with that item. So values are set through it, while steps
//! are moved (`steps`) and keys are removed (`remove`) in the text itself.

mod comments;
mod path;
mod remove;
mod set;
mod steps;
#[cfg(test)]
mod tests;
mod tokens;

use toml_edit::{Document, Item, Value};

use super::ancestry::ancestors;
use super::layer::{VERSION, scalar};
use super::sources_table::{SOURCES, SourcesTable, list_names};
use super::write::{
    Pair, branch_pairs, check_pairs, instead_pairs, measured_pairs, model_pairs, step_pairs, toml_value,
};
use super::{
    BRANCHES, Layer, MEASURED_WITH, ModelProfile, Models, RANGES, Scenario, Section, Step, Task, changes_outside_steps,
    fields,
};
use crate::base::{Error, Result, SourceText};
use path::ItemPath;

/// `text` is the file that gave `from`. The result gives `to`.
pub fn edited(text: &str, from: &Scenario, to: &Scenario) -> Result<String> {
    let mut edited = text.replace("\r\n", "\n");
    if !edited.is_empty() && !edited.ends_with('\n') {
        edited.push('\n');
    }
    let mut edits = Edits::default();
    if from.task.steps != to.task.steps {
        edited = edit_steps(edited, from, to, &mut edits)?;
    }
    for change in changes_outside_steps(from, to) {
        let path = ItemPath::of(&change.key);
        if change.key != MEASURED_WITH {
            edits.put(path, toml_value(&change.value));
        } else if to.measured_with.is_some() {
            edits.tables.push(path);
        } else {
            edits.removals.push(path);
        }
    }
    edits.change_models(&from.models, &to.models);
    if from.task.branches != to.task.branches || from.task.steps != to.task.steps {
        edits.change_branches(&edited, &from.task, &to.task)?;
    }
    edits.change_ranges(text, from, to)?;
    edited = edits.apply(edited)?;
    if !from.has_settings_of(to) {
        edited = with_sources_of(with_version_raised(edited)?, to)?;
    }
    Ok(if text.contains("\r\n") { edited.replace('\n', "\r\n") } else { edited })
}

/// The text with a later `version`, if it holds anything that the stated one lacks.
fn with_version_raised(text: String) -> Result<String> {
    let path = ItemPath::of("version");
    let document = Document::parse(text.as_str()).map_err(not_toml)?;
    let stated = path.find(document.as_item()).and_then(|(_, item)| scalar(item)?.trim().parse::<f64>().ok());
    let needed = Layer::parse(SourceText::new("", &text)).map_or(1, |layer| layer.least_version());
    if stated.is_none_or(|stated| stated >= needed as f64) {
        return Ok(text);
    }
    set::with_values(&text, &[], vec![(path, toml_edit::value(needed))])
}

/// The text of a file that gives the scenario's values, with a `[sources]` that gives their sources too.
/// It stays as it is if it gives them already.
pub fn with_sources_of(text: String, scenario: &Scenario) -> Result<String> {
    let layer = Layer::parse(SourceText::new("", &text))?;
    let mut reread = scenario.clone();
    layer.apply(&mut reread)?;
    let keys = layer.keys(scenario);
    let wanted = SourcesTable::of(&keys, scenario);
    if SourcesTable::of(&keys, &reread) == wanted {
        return Ok(text);
    }
    let text = set::with_values(&text, &[], vec![(ItemPath::of("version"), toml_edit::value(VERSION))])?;
    let table = ItemPath::of(SOURCES);
    if table.find(Document::parse(text.as_str()).map_err(not_toml)?.as_item()).is_none() {
        return Ok(text + &wanted.to_toml());
    }
    let mut lists = wanted.lists();
    let mut edits = Edits::default();
    for name in list_names() {
        let place = lists.iter().position(|(own, _)| *own == name);
        edits.put(table.key(name), place.map(|place| lists.remove(place).1.into()));
    }
    edits.apply(text)
}

fn not_toml(_: toml_edit::TomlError) -> Error {
    Error::new("the file is not valid TOML")
}

/// Puts the file's steps in their new order, and notes the edits that their keys need.
fn edit_steps(text: String, from: &Scenario, to: &Scenario, edits: &mut Edits) -> Result<String> {
    let count_path = ItemPath::of(fields::TASK_STEPS.key);
    let list_path = ItemPath::of(Section::Step.name());
    let old = from.task.steps.list();
    let new = to.task.steps.list();
    if new.is_empty() {
        edits.put(count_path, Some(i64::from(to.task.steps.total()).into()));
        edits.removals.push(list_path);
        return Ok(text);
    }

    let ancestors = ancestors(old, new);
    let Some(rearranged) = steps::rearranged(&text, old, new, &ancestors)? else {
        // The file lists no steps yet. Any that `from` has came from an earlier layer.
        edits.values.push((list_path, set::step_tables(new)));
        edits.removals.push(count_path);
        return Ok(text);
    };
    let blank = Step::default();
    for (place, (step, ancestor)) in new.iter().zip(ancestors).enumerate() {
        let written = ancestor.map_or(&blank, |old_place| &old[old_place]);
        if written != step {
            edits.change_step(&list_path.index(place), written, step);
        }
    }
    Ok(rearranged)
}

/// What is to be done to the keys of a file.
#[derive(Default)]
struct Edits {
    values: Vec<(ItemPath, Item)>,
    removals: Vec<ItemPath>,
    /// Tables that must exist at the end, even with no keys.
    tables: Vec<ItemPath>,
}

impl Edits {
    /// Sets a key, or removes it if there is no value.
    fn put(&mut self, path: ItemPath, value: Option<Value>) {
        match value {
            Some(value) => self.values.push((path, Item::Value(value))),
            None => self.removals.push(path),
        }
    }

    fn change_step(&mut self, path: &ItemPath, old: &Step, new: &Step) {
        let check_key = fields::STEP_CHECK.leaf();
        for (key, value) in differing(step_pairs(old), step_pairs(new)) {
            match (&old.check, &new.check) {
                (Some(old_check), Some(new_check)) if key == check_key => {
                    let path = path.key(check_key);
                    self.put_differing(&path, check_pairs(old_check), check_pairs(new_check));
                    // A check that is written as dotted keys would vanish with the last of them.
                    self.tables.push(path);
                }
                _ if key == "instead" && value.is_some() => {
                    self.put_differing(&path.key(key), instead_pairs(old), instead_pairs(new));
                }
                _ if key == "on" && value.is_some() => self.change_measurements(&path.key(key), old, new),
                _ => self.put(path.key(key), value),
            }
        }
    }

    fn put_differing(&mut self, table: &ItemPath, old: impl Iterator<Item = Pair>, new: impl Iterator<Item = Pair>) {
        for (key, value) in differing(old, new) {
            self.put(table.key(key), value);
        }
    }

    /// `path` leads to the step's `on`.
    fn change_measurements(&mut self, path: &ItemPath, old: &Step, new: &Step) {
        for (model, measured) in &new.on {
            let before = old.measured_on(*model).copied().unwrap_or_default();
            self.put_differing(&path.key(model.as_str()), measured_pairs(&before), measured_pairs(measured));
        }
        let removed = old.on.iter().filter(|(model, _)| new.measured_on(*model).is_none());
        self.removals.extend(removed.map(|(model, _)| path.key(model.as_str())));
    }

    fn change_models(&mut self, old: &Models, new: &Models) {
        let path = ItemPath::of(Section::Models.name());
        let prices = |profile: &ModelProfile| (profile.input_per_million, profile.output_per_million);
        for name in new.names().filter(|name| !old.contains(*name) || old.get(*name) != new.get(*name)) {
            let path = path.key(name.as_str());
            let (before, after) = (old.get(name), new.get(name));
            self.put_differing(&path, model_pairs(before), model_pairs(after));
            // What a price factor that is left out comes to depends on whether the file gives prices.
            if prices(before) != prices(after) && (!after.has_own_prices() || after.price_factor != 1.0) {
                self.put(path.key(fields::MODEL_PRICE_FACTOR.leaf()), Some(after.price_factor.into()));
            }
            self.tables.push(path);
        }
        self.removals.extend(old.names().filter(|name| !new.contains(*name)).map(|name| path.key(name.as_str())));
    }

    fn change_branches(&mut self, text: &str, old: &Task, new: &Task) -> Result<()> {
        let path = ItemPath::of(BRANCHES);
        if new.branches.is_empty() {
            self.removals.extend((!old.branches.is_empty()).then_some(path));
            return Ok(());
        }
        let document = Document::parse(text).map_err(not_toml)?;
        for (branch, (name, weight)) in new.branches.iter().zip(branch_pairs(new)) {
            // Beside a list of steps, the file's branches replace those of earlier layers, so it must state them all.
            if !old.branches.contains(branch) || path.key(name).find(document.as_item()).is_none() {
                self.put(path.key(name), weight);
            }
        }
        let removed = old.branch_names().filter(|name| new.branch_names().all(|kept| kept != *name));
        self.removals.extend(removed.map(|name| path.key(name.as_str())));
        Ok(())
    }

    /// A range names its step, so it is written again when that step is renamed or moved.
    fn change_ranges(&mut self, text: &str, from: &Scenario, to: &Scenario) -> Result<()> {
        let old = from.stated_ranges();
        let mut unwritten = to.stated_ranges();
        if old.is_empty() && unwritten.is_empty() {
            return Ok(());
        }
        let table = ItemPath::of(RANGES);
        for written in Layer::parse(SourceText::new("", text))?.ranges {
            let path = written.path.iter().fold(table.clone(), |path, key| path.key(key));
            let as_read = written.resolve(to).ok();
            match unwritten.iter().position(|range| Some(range.key) == as_read.map(|read| read.key)) {
                Some(place) => {
                    let range = unwritten.remove(place);
                    if Some(range) != as_read {
                        self.put(path, Some(range.bounds_in_toml()));
                    }
                }
                None => self.removals.push(path),
            }
        }
        for range in unwritten {
            let has_new_step = range.key.entry().is_some() && from.task.steps != to.task.steps;
            if has_new_step || !old.contains(&range) {
                self.put(table.key(&range.key.name(to)), Some(range.bounds_in_toml()));
            }
        }
        Ok(())
    }

    fn apply(self, mut text: String) -> Result<String> {
        // A check that is written as `check = true` must be a table before its keys can change.
        if !self.values.is_empty() || !self.tables.is_empty() {
            text = set::with_values(&text, &self.tables, self.values)?;
        }
        if !self.removals.is_empty() {
            text = remove::without(&text, &self.removals)?;
            if !self.tables.is_empty() {
                text = set::with_values(&text, &self.tables, Vec::new())?;
            }
        }
        Ok(text)
    }
}

/// The new pairs whose value is not the old one. Both lists have the same keys in the same order.
fn differing(old: impl Iterator<Item = Pair>, new: impl Iterator<Item = Pair>) -> impl Iterator<Item = Pair> {
    let written = |(_, value): &Pair| value.as_ref().map(Value::to_string);
    old.zip(new).filter(move |(old, new)| written(old) != written(new)).map(|(_, new)| new)
}
