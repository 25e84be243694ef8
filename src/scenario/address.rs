//! The names of keys, as users type them.

use super::branches::BRANCHES;
use super::field::Field;
use super::fields;
use super::key::{Key, KeyScope, StepChoice};
use super::name::Name;
use super::section::{MEASURED_WITH, Section};
use super::steps::Steps;
use super::types::Scenario;
use super::unknown::{unknown, unknown_in_section, unknown_in_step};
use crate::base::error::{Error, Result};
use crate::base::text::{normal, one_of};

impl Key {
    /// Finds a key that is not a step's and holds no name. `key` is in its normal form.
    pub(super) fn outside_steps(key: &str) -> Option<Self> {
        if let Some((MEASURED_WITH, leaf)) = key.split_once('.') {
            let field = Section::Strategy.field(leaf).or_else(|| Section::MeasuredWith.field(leaf))?;
            return Some(Self::of_measured(field));
        }
        Field::find(key).filter(|field| !field.of_step()).map(Self::from)
    }

    /// Reads a key as typed: `task.coupling`, `models.small.error_factor`, `task.step.decide.check.retries`.
    pub fn parse(typed: &str, scenario: &Scenario) -> Result<Self> {
        let typed = typed.trim();
        if let Some(rest) = inside_table(typed, Section::Step.name()) {
            return Self::parse_in_steps(typed, rest, scenario);
        }
        if let Some(name) = inside_table(typed, BRANCHES) {
            return scenario.task.resolve_branch(Name::parse_in_key(name)?).map(Self::of_branch);
        }
        if let Some(rest) = inside_table(typed, Section::Models.name()) {
            // Setting a key of a model that does not exist declares it.
            let (name, field) = name_and_field(rest, Section::Models)?;
            return Ok(Self::of_model(scenario.models.clone().declare(name)?, field));
        }
        let key = normal(typed);
        if key == fields::TASK_MEAN_ACCURACY.key {
            return Ok(Self::from(&fields::TASK_MEAN_ACCURACY));
        }
        Self::outside_steps(&key).ok_or_else(|| unknown(&key))
    }

    /// `rest` is what follows `task.step.` in `typed`.
    fn parse_in_steps(typed: &str, rest: &str, scenario: &Scenario) -> Result<Self> {
        let steps = &scenario.task.steps;
        // A step's name may hold dots, so the longest ending that names a key is the key.
        for (dot, _) in rest.match_indices('.') {
            let (step, key) = (&rest[..dot], &rest[dot + 1..]);
            if let Some(field) = Field::find_in_step(&normal(key)) {
                return Ok(Self { field, scope: KeyScope::Step(find_step(step, steps)?) });
            }
            // A step's name may also hold `.on.`.
            let is_whole_name = || rest.rsplit_once('.').is_some_and(|(name, _)| find_step(name, steps).is_ok());
            if let Some(on_model) = inside_table(key, "on").filter(|_| !is_whole_name()) {
                let (model, field) = name_and_field(on_model, Section::StepOn)?;
                let scope = KeyScope::StepOn(find_step(step, steps)?, scenario.models.resolve(model)?);
                return Ok(Self { field, scope });
            }
        }
        match rest.split_once('.') {
            Some((_, key)) => Err(unknown_in_step(key)),
            None => Err(Error::new(format!("`{typed}` needs both a step and a key"))
                .help("write task.step.STEP.KEY, where STEP is a name, a number from 1, or * for all")),
        }
    }

    /// The key as `parse` reads it. For one step's key, this looks through the list to see if its name is unique.
    pub fn name(self, scenario: &Scenario) -> String {
        let step = || self.entry().map_or("*".into(), |entry| step_address(entry, &scenario.task.steps));
        let leaf = self.field.leaf();
        match self.scope {
            KeyScope::Top => self.field.key.into(),
            KeyScope::MeasuredWith => format!("{MEASURED_WITH}.{leaf}"),
            KeyScope::Step(_) => format!("task.step.{}.{}", step(), self.field.name_in_step()),
            KeyScope::StepOn(_, model) => format!("task.step.{}.on.{}.{leaf}", step(), model.in_key()),
            KeyScope::Model(name) => format!("models.{}.{leaf}", name.in_key()),
            KeyScope::Branch(name) => format!("{BRANCHES}.{}", name.in_key()),
        }
    }
}

/// What follows a table's name and a dot, if the key starts so.
pub(super) fn inside_table<'a>(typed: &'a str, table: &str) -> Option<&'a str> {
    let (head, rest) = typed.split_at_checked(table.len())?;
    rest.strip_prefix('.').filter(|_| normal(head) == table)
}

/// Reads `MODEL.KEY`, where the model's name may hold dots.
fn name_and_field(typed: &str, section: Section) -> Result<(Name, &'static Field)> {
    let Some((name, leaf)) = typed.rsplit_once('.') else {
        let keys: Vec<_> = section.fields().map(Field::leaf).collect();
        return Err(Error::new(format!("`{typed}` needs a key after the model's name"))
            .help(format!("allowed: {}", keys.join(", "))));
    };
    let field = section.field(&normal(leaf)).ok_or_else(|| unknown_in_section(leaf, section))?;
    Ok((Name::parse_in_key(name)?, field))
}

/// How a key names an entry: by its name if that would be read back as this entry, and otherwise by its number.
fn step_address(entry: usize, steps: &Steps) -> String {
    let reads_back = |name: &&String| {
        !name.contains(['=', '.', '"', '\'']) && find_step(name, steps) == Ok(StepChoice::Entry(entry))
    };
    let name = steps.list().get(entry).and_then(|step| step.name.as_ref());
    name.filter(reads_back).cloned().unwrap_or_else(|| (entry + 1).to_string())
}

/// Reads a step's address: its name, its number from 1, or `*`.
fn find_step(typed: &str, steps: &Steps) -> Result<StepChoice> {
    let typed = typed.trim().trim_matches(['"', '\'']);
    if typed == "*" {
        return Ok(StepChoice::All);
    }
    if let Some(number) = typed.parse::<usize>().ok().filter(|number| (1..=steps.entries()).contains(number)) {
        return Ok(StepChoice::Entry(number - 1));
    }
    let names = || steps.list().iter().enumerate().filter_map(|(entry, step)| Some((entry, step.name.as_deref()?)));
    let mut found: Vec<_> = names().filter(|(_, name)| *name == typed).collect();
    if found.is_empty() {
        found = names().filter(|(_, name)| normal(name) == normal(typed)).collect();
    }
    let numbers = format!("a number from 1 to {}, or * for all", steps.entries());
    match found[..] {
        [(entry, _)] => Ok(StepChoice::Entry(entry)),
        [] => {
            let names: Vec<_> = names().map(|(_, name)| name).collect();
            let named = if names.is_empty() { "allowed:".into() } else { one_of(typed, &names) + "," };
            Err(Error::new(format!("there is no step `{typed}`")).help(format!("{named} {numbers}")))
        }
        _ => Err(Error::new(format!("{} steps are called `{typed}`", found.len())).help(format!("use {numbers}"))),
    }
}
