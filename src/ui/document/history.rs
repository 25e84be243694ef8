//! Undo and redo, within a limit of memory.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::scenario::{Preset, Scenario};

/// The oldest boards are forgotten once all of them take more than this.
const MOST_BYTES: usize = 64 << 20;

/// A board, as undo keeps it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub scenario: Arc<Scenario>,
    /// The built-in task that was picked in place of the opened layers, if one was.
    pub task: Option<&'static Preset>,
    /// The board before a switch between textbook and calibrated values, until it is switched back.
    pub before_switch: Option<Arc<Scenario>>,
}

impl Snapshot {
    pub fn new(scenario: Scenario, task: Option<&'static Preset>) -> Self {
        Self { scenario: Arc::new(scenario), task, before_switch: None }
    }

    /// The same after an edit.
    pub fn with(&self, scenario: Scenario) -> Self {
        Self { scenario: Arc::new(scenario), ..self.clone() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Oldest first, each with the bytes that keeping it costs.
    past: VecDeque<(Snapshot, usize)>,
    future: Vec<Snapshot>,
}

/// What it costs to keep `old` beside `next`. A list of steps that they share is counted with the newer.
fn bytes_beside(old: &Scenario, next: &Scenario) -> usize {
    let shares_steps = std::ptr::eq(old.task.steps.list(), next.task.steps.list());
    if shares_steps { size_of::<Scenario>() + old.name.len() + old.description.len() } else { old.approximate_bytes() }
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.past.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.past.iter().map(|(_, bytes)| bytes).sum()
    }

    /// Records a change. What was undone can no longer be redone.
    pub fn record(&mut self, old: Snapshot, new: &Snapshot) {
        self.future.clear();
        self.remember(old, new);
    }

    fn remember(&mut self, old: Snapshot, new: &Snapshot) {
        let bytes = bytes_beside(&old.scenario, &new.scenario);
        self.past.push_back((old, bytes));
        while self.bytes() > MOST_BYTES && self.past.len() > 1 {
            self.past.pop_front();
        }
    }

    /// The board before `present`, if there was one.
    pub fn undo(&mut self, present: &Snapshot) -> Option<Snapshot> {
        let (earlier, _) = self.past.pop_back()?;
        self.future.push(present.clone());
        Some(earlier)
    }

    pub fn redo(&mut self, present: &Snapshot) -> Option<Snapshot> {
        let later = self.future.pop()?;
        self.remember(present.clone(), &later);
        Some(later)
    }
}
