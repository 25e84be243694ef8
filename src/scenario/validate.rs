//! The rules that hold between keys. A single value is checked by its `ValueKind`.

use std::collections::BTreeMap;

use super::branches::{BRANCHES, MAX_BRANCHES};
use super::field::Field;
use super::fields;
use super::key::Key;
use super::name::Name;
use super::steps::{MAX_STEPS, Step, Steps};
use super::types::{Scenario, Task};
use super::value::Value;
use crate::base::error::{Error, Result};
use crate::base::text::grouped;

/// The most steps that the paths of all branches may hold together. A loop counts as one.
pub const MAX_STEPS_OF_ALL_PATHS: u32 = 30_000;

/// A broken rule, with the key to point at in a file.
pub(super) struct Violation {
    pub key: Option<Key>,
    pub error: Error,
}

pub(super) type Checked = Result<(), Violation>;

impl Violation {
    fn at(key: Key, error: Error) -> Self {
        Self { key: Some(key), error }
    }
}

impl From<Violation> for Error {
    fn from(violation: Violation) -> Self {
        violation.error
    }
}

impl Scenario {
    /// Checks a scenario whose steps or branches were edited directly. Layers and `Key::set` do so by themselves.
    pub fn check(&self) -> Result<()> {
        self.clone().respell_names()?;
        Ok(self.task.check_shape()?)
    }

    /// Gives each name of a model or branch the spelling that it was declared with.
    pub(super) fn respell_names(&mut self) -> Checked {
        let measured = self.measured_with.map(|_| Key::of_measured(&fields::STRATEGY_MODEL));
        let outside_steps = [Key::from(&fields::STRATEGY_MODEL), Key::from(&fields::SAFEGUARDS_ESCALATE)];
        for key in outside_steps.into_iter().chain(measured) {
            key.set(self, key.get(self)).map_err(|error| Violation::at(key, error.about(&key.name(self))))?;
        }
        for entry in 0..self.task.steps.list().len() {
            self.respell_step(entry)?;
        }
        Ok(())
    }

    fn respell_step(&mut self, entry: usize) -> Checked {
        let naming =
            [&fields::STEP_BRANCH, &fields::STEP_MODEL, &fields::STEP_INSTEAD_MODEL, &fields::SAFEGUARDS_ESCALATE];
        for field in naming {
            let key = Key::of_entry(entry, field);
            let written = key.get(self);
            let declared = key.as_declared(written.clone(), self);
            let declared = declared.map_err(|error| Violation::at(key, error.about(&self.task.steps.label(entry))))?;
            if declared != written {
                field.set_in_step(&mut self.task.steps.list_mut()[entry], declared);
            }
        }
        for (written, measured) in self.task.steps.list()[entry].on.clone() {
            let key = Key::of_entry_on(entry, written, &fields::STEP_ON_ACCURACY);
            let declared = self.models.resolve(written);
            let declared = declared.map_err(|error| Violation::at(key, error.about(&self.task.steps.label(entry))))?;
            if declared != written {
                let step = &mut self.task.steps.list_mut()[entry];
                step.change_measured_on(written, |old| *old = Default::default());
                step.change_measured_on(declared, |new| *new = measured);
            }
        }
        Ok(())
    }
}

impl Task {
    /// Checks the steps, the branches, and the paths that they make.
    pub(super) fn check_shape(&self) -> Checked {
        check_steps(self.steps.list())?;
        let Some(first) = self.branch_names().next() else { return Ok(()) };
        if let Some(extra) = self.branch_names().nth(MAX_BRANCHES) {
            let error = Error::new(format!("there are {} branches", grouped(self.branches.len() as u64)))
                .help(format!("the most is {MAX_BRANCHES}: join those that take the same steps"));
            return Err(Violation::at(Key::of_branch(extra), error));
        }
        if self.total_weight() <= 0.0 {
            let error = Error::new(format!("the weights of [{BRANCHES}] add up to 0"))
                .help("give at least one branch a weight above 0");
            return Err(Violation::at(Key::of_branch(first), error));
        }

        let lengths = match &self.steps {
            Steps::Count(count) => PathLengths { shared: (*count).into(), own: BTreeMap::new() },
            Steps::Listed(steps) => PathLengths::of(steps, |step| step.times().into()),
        };
        if let Some(empty) = self.branch_names().find(|branch| lengths.of_branch(*branch) == 0) {
            let error = Error::new(format!("the branch `{empty}` has no steps"))
                .help(format!("give a step branch = \"{empty}\", or remove the branch"));
            return Err(Violation::at(Key::of_branch(empty), error));
        }
        let together: u64 = self.branch_names().map(|branch| lengths.of_branch(branch)).sum();
        if together > MAX_STEPS_OF_ALL_PATHS.into() {
            let most = grouped(MAX_STEPS_OF_ALL_PATHS.into());
            let error = Error::new(format!("the paths of all branches have {} steps together", grouped(together)))
                .help(format!("the most is {most}: use fewer branches or fewer steps"));
            return Err(Violation::at(Key::of_branch(first), error));
        }
        Ok(())
    }
}

/// The rules that need nothing but the list of steps.
pub(super) fn check_steps(steps: &[Step]) -> Checked {
    for (entry, step) in steps.iter().enumerate() {
        if let Some((field, error)) = contradiction(step) {
            return Err(Violation::at(Key::of_entry(entry, field), error.about(&step.label(entry))));
        }
    }
    check_longest_path(steps)
}

/// A key of a step that cannot stand beside another of its keys.
fn contradiction(step: &Step) -> Option<(&'static Field, Error)> {
    if step.is_tool() && step.turns.is_some() {
        let error = Error::new("a tool cannot be a loop").help("remove `turns`, or use `repeat` for several calls");
        return Some((&fields::STEP_TURNS, error));
    }
    if let Some((median, p95)) = step.turns.zip(step.turns_p95).filter(|(median, p95)| p95 < median) {
        let error = Error::new(format!("turns_p95 = {} is below turns = {}", Value::Real(p95), Value::Real(median)))
            .help("`turns` is the median, so raise turns_p95 to at least that");
        return Some((&fields::STEP_TURNS_P95, error));
    }
    if step.lane.is_some() && step.part.is_some() {
        let error = Error::new("a step has a `lane` or a `part`, not both").help("remove `part`: a lane is a part too");
        return Some((&fields::STEP_PART, error));
    }
    None
}

fn check_longest_path(steps: &[Step]) -> Checked {
    let most_steps = |step: &Step| u64::from(step.times()) * u64::from(step.turns().map_or(1, |turns| turns.most));
    let lengths = PathLengths::of(steps, most_steps);
    let branch = lengths.own.iter().max_by_key(|(_, length)| **length).map(|(branch, _)| *branch);
    let longest = branch.map_or(lengths.shared, |branch| lengths.of_branch(branch));
    if longest <= MAX_STEPS.into() {
        return Ok(());
    }
    let path = branch.map_or("the run".into(), |branch| format!("the branch `{branch}`"));
    let (counted, keys) = if steps.iter().any(|step| step.is_on(branch) && step.turns.is_some()) {
        ("repeats and each loop's max_turns", "`max_turns` or `repeat`")
    } else {
        ("repeats", "`repeat`")
    };
    let error = Error::new(format!("{path} has {} steps, {counted} included", grouped(longest)))
        .help(format!("the most is {}: lower a {keys}, or list fewer steps", grouped(MAX_STEPS.into())));
    Err(Violation { key: None, error })
}

/// How long the paths through a list of steps are.
struct PathLengths {
    /// Of the steps that every path takes.
    shared: u64,
    /// Of the steps that name each branch.
    own: BTreeMap<Name, u64>,
}

impl PathLengths {
    fn of(steps: &[Step], length: impl Fn(&Step) -> u64) -> Self {
        let mut lengths = Self { shared: 0, own: BTreeMap::new() };
        for step in steps {
            if step.branches.is_empty() {
                lengths.shared += length(step);
            }
            for branch in &step.branches {
                *lengths.own.entry(*branch).or_default() += length(step);
            }
        }
        lengths
    }

    fn of_branch(&self, branch: Name) -> u64 {
        self.shared + self.own.get(&branch).copied().unwrap_or(0)
    }
}
