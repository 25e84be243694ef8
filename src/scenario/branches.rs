//! A task's branches: the kinds of request, each with a weight and a path through the steps.

use super::name::Name;
use super::steps::Step;
use super::types::{Scenario, Task};
use crate::base::error::{Error, Result};
use crate::base::number::round_significant;
use crate::base::text::one_of;

pub const MAX_BRANCHES: usize = 100;

/// The weight of the first branch that is added, so that two read as 50 and 50.
const FIRST_WEIGHT: f64 = 50.0;

/// The table that holds the branches.
pub const BRANCHES: &str = "task.branches";

impl Task {
    pub fn branch_names(&self) -> impl Iterator<Item = Name> + Clone + '_ {
        self.branches.iter().map(|(name, _)| *name)
    }

    /// Each branch with its share of the requests. The shares add up to 1.
    pub fn branch_shares(&self) -> Vec<(Name, f64)> {
        let total = self.total_weight();
        self.branches.iter().map(|&(name, weight)| (name, weight / total)).collect()
    }

    pub(super) fn total_weight(&self) -> f64 {
        self.branches.iter().map(|(_, weight)| weight).sum()
    }

    /// The share of the requests that take this step.
    pub fn share_taking(&self, step: &Step) -> f64 {
        if step.branches.is_empty() || self.branches.is_empty() {
            return 1.0;
        }
        let taking = self.branches.iter().filter(|(name, _)| step.is_on(Some(*name)));
        taking.map(|(_, weight)| weight).sum::<f64>() / self.total_weight()
    }

    /// The declared branch that this name means.
    pub fn resolve_branch(&self, name: Name) -> Result<Name> {
        name.among(self.branch_names()).ok_or_else(|| {
            let names: Vec<_> = self.branch_names().map(Name::as_str).collect();
            let declare = format!("declare it under [{BRANCHES}], with a weight: {} = 1", name.in_toml());
            let help =
                if names.is_empty() { declare } else { format!("{}; or {declare}", one_of(name.as_str(), &names)) };
            Error::new(format!("there is no branch `{name}`")).help(help)
        })
    }

    /// Gives a branch this share of the requests, and scales the others to fit. The weights keep their sum.
    pub(super) fn set_branch_share(&mut self, name: Name, share: f64) -> Result<()> {
        let name = self.resolve_branch(name)?;
        let other_count = self.branches.len() - 1;
        if other_count == 0 && share < 1.0 {
            return Err(Error::new(format!("`{name}` is the only branch, so it takes every request"))
                .help(format!("declare another under [{BRANCHES}]")));
        }
        let total = round_significant(self.total_weight(), 10);
        let others: f64 = self.branches.iter().filter(|(own, _)| *own != name).map(|(_, weight)| weight).sum();
        for (own, weight) in &mut self.branches {
            let share_of_rest = if others > 0.0 { *weight / others } else { 1.0 / other_count as f64 };
            let new_share = if *own == name { share } else { (1.0 - share) * share_of_rest };
            *weight = round_significant(new_share * total, 12);
        }
        Ok(())
    }

    /// Whether every path has a step that passes this test.
    pub(super) fn every_path_has(&self, test: impl Fn(&Step) -> bool) -> bool {
        let mut covered: Vec<Name> = Vec::new();
        for step in self.steps.list().iter().filter(|step| test(step)) {
            for branch in &step.branches {
                if !covered.contains(branch) {
                    covered.push(*branch);
                }
            }
            if step.branches.is_empty() || covered.len() >= self.branches.len() {
                return true;
            }
        }
        false
    }
}

impl Scenario {
    /// Adds a branch with an even share. Where every step belongs to other branches, it gets a step of its own.
    pub(super) fn add_branch(&mut self, name: Name) -> Result<()> {
        if let Some(taken) = name.among(self.task.branch_names()) {
            return Err(Error::new(format!("there is a branch `{taken}` already")).help("choose another name"));
        }
        let mut task = self.task.clone();
        let count = task.branches.len();
        let weight = if count == 0 { FIRST_WEIGHT } else { round_significant(task.total_weight() / count as f64, 12) };
        task.branches.push((name, weight));
        let listed = task.steps.list();
        if !listed.is_empty() && listed.iter().all(|step| !step.branches.is_empty()) {
            task.steps.list_mut().push(Step { branches: vec![name], ..Step::default() });
        }
        task.check_shape()?;
        self.task = task;
        Ok(())
    }

    /// Removes a branch, which no step may name.
    pub fn remove_branch(&mut self, name: Name) -> Result<()> {
        let steps = &self.task.steps;
        if let Some(entry) = steps.list().iter().position(|step| step.branches.contains(&name)) {
            return Err(Error::new(format!("{} names the branch `{name}`", steps.label(entry)))
                .help("first change that step's `branch`, or delete the step"));
        }
        let mut task = self.task.clone();
        task.branches.retain(|(own, _)| *own != name);
        task.check_shape()?;
        self.task = task;
        Ok(())
    }
}
