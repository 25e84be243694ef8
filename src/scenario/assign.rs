//! `KEY=VALUE`, as `--set` takes it.

use super::address::inside_table;
use super::branches::BRANCHES;
use super::fields;
use super::key::{Key, KeyScope, StepChoice};
use super::layer::{Layer, VERSION, scalar};
use super::name::{NONE, Name};
use super::ranges::RANGES;
use super::section::{MEASURED_WITH, Section};
use super::types::Scenario;
use crate::base::error::{Error, Result, SourceText};
use crate::base::text::normal;

impl Scenario {
    /// Applies one `KEY=VALUE`, and returns the key if it was a single one. A value in `{}` or `[]` is TOML.
    pub fn assign(&mut self, assignment: &str) -> Result<Option<Key>> {
        let Some((typed, value)) = split_assignment(assignment) else {
            return Err(Error::new("there is no `=`").help("write KEY=VALUE, such as task.accuracy=0.9"));
        };
        let typed = typed.trim();
        let value = value.trim();
        let key = match Key::parse(typed, self) {
            Ok(key) => key,
            Err(error) => return if self.assign_table(typed, value)? { Ok(None) } else { Err(error) },
        };
        match key.scope {
            KeyScope::Step(choice) if key.field == &fields::STEP_CHECK && value.starts_with('{') => {
                self.replace_checks(choice, value)?;
            }
            _ => {
                let value = key.read(value).map_err(|error| error.about(typed))?;
                key.state(self, value)?;
            }
        }
        Ok(Some(key))
    }

    /// Sets or removes a whole table, or the list of steps. Returns whether the assignment was of that kind.
    fn assign_table(&mut self, typed: &str, value: &str) -> Result<bool> {
        let removes = matches!(normal(value).as_str(), "" | NONE);
        let is_table = value.starts_with('{');
        let model = inside_table(typed, Section::Models.name());
        if let Some(name) = inside_table(typed, RANGES).filter(|_| removes || value.starts_with('[')) {
            let name = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name);
            if removes {
                self.state_bounds(Key::parse(name, self)?, None);
            } else {
                self.apply_toml(format!("{RANGES}.{} = {value}", toml_edit::Key::new(name)))?;
            }
            return Ok(true);
        }
        match (normal(typed).as_str(), model) {
            (MEASURED_WITH, _) if removes => {
                self.measured_with = None;
                self.measured_usage = false;
            }
            (BRANCHES, _) if removes => self.replace_branches("{}")?,
            (BRANCHES, _) if is_table => self.replace_branches(value)?,
            (_, Some(model)) if removes => self.remove_model(Name::parse_in_key(model)?)?,
            (_, Some(model)) if is_table => {
                self.apply_toml(format!("models.{} = {value}", Name::parse_in_key(model)?.in_toml()))?;
            }
            _ if is_table && inside_table(typed, Section::Step.name()).is_some() => self.assign_each(typed, value)?,
            _ if value.starts_with(['{', '[']) => self.apply_toml(format!("{typed} = {value}"))?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Applies TOML that was built from an assignment. Errors name no line, since the user wrote no such text.
    fn apply_toml(&mut self, toml: String) -> Result<()> {
        let text = SourceText::new("", format!("version = {VERSION}\n{toml}"));
        Layer::parse(text).and_then(|layer| layer.apply(self)).map_err(Error::placeless)
    }

    /// Sets each key of an inline table inside a step, such as its `instead`.
    fn assign_each(&mut self, table_name: &str, inline_table: &str) -> Result<()> {
        let source = SourceText::new("", format!("table = {inline_table}"));
        let document = source.toml().map_err(Error::placeless)?;
        let mut changed = self.clone();
        for (key, item) in document["table"].as_table_like().into_iter().flat_map(|table| table.iter()) {
            let value = scalar(item).unwrap_or_else(|| item.to_string());
            changed.assign(&format!("{table_name}.{key}={value}"))?;
        }
        *self = changed;
        Ok(())
    }

    fn replace_branches(&mut self, inline_table: &str) -> Result<()> {
        let mut changed = self.clone();
        changed.task.branches.clear();
        changed.apply_toml(format!("{BRANCHES} = {inline_table}"))?;
        *self = changed;
        Ok(())
    }

    /// Gives the chosen steps the check that this inline table describes.
    fn replace_checks(&mut self, choice: StepChoice, inline_table: &str) -> Result<()> {
        let mut holder = Self { models: self.models.clone(), ..Self::default() };
        holder.apply_toml(format!("task.step = [{{ name = \"check\", check = {inline_table} }}]"))?;
        let check = holder.task.steps.checks().next();
        for step in choice.select(&mut self.task.steps)? {
            step.check = check.cloned();
        }
        Ok(())
    }
}

/// Splits `KEY=VALUE` at the first `=` that is not inside a quoted name.
pub fn split_assignment(assignment: &str) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    let mut previous = ' ';
    for (place, letter) in assignment.char_indices() {
        match letter {
            '=' if !is_quoted => return Some((&assignment[..place], &assignment[place + 1..])),
            '"' if is_quoted => is_quoted = previous == '\\',
            '"' => is_quoted = previous == '.',
            _ => {}
        }
        // A backslash that is itself escaped escapes nothing.
        previous = if previous == '\\' && letter == '\\' { ' ' } else { letter };
    }
    assignment.split_once('=')
}
