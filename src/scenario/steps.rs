//! A task's steps: a count of equal ones, or a list.

use std::sync::Arc;

use super::field::Field;
use super::fields;
use super::name::Name;
use super::ranges::StatedRange;
use super::source::Sources;
use super::types::{Inference, Safeguards, Scenario, StepKind, Task};
use super::validate::check_steps;
use super::value::{Probability, Stored, Value};
use crate::base::error::{Error, Result};
use crate::base::number::round_significant;

pub const MAX_STEPS: u32 = 10_000;

#[derive(Clone, Debug)]
pub enum Steps {
    Count(u32),
    /// Never empty. Shared, because scenarios are copied far more often than their steps change.
    Listed(Arc<Vec<Step>>),
}

impl PartialEq for Steps {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Count(own), Self::Count(other)) => own == other,
            // A list is mostly compared with a copy of itself, which need not be read through.
            (Self::Listed(own), Self::Listed(other)) => Arc::ptr_eq(own, other) || own == other,
            _ => false,
        }
    }
}

/// An entry in a list of steps. It takes from `[task]` what it leaves out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub name: Option<String>,
    pub accuracy: Option<Probability>,
    pub prompt_tokens: Option<u32>,
    pub added_tokens: Option<u32>,
    pub output_tokens: Option<u32>,
    pub seconds: Option<f64>,
    pub dollars: Option<f64>,
    pub price_factor: Option<f64>,
    pub repeat: Option<u32>,
    pub inference: Option<Inference>,
    pub lane: Option<String>,
    pub check: Option<Check>,
    pub kind: Option<StepKind>,
    /// The branches that take the step. None means all.
    pub branches: Vec<Name>,
    pub part: Option<String>,
    pub tools: Option<u32>,
    pub sticky: Option<Probability>,
    pub fails: Option<Probability>,
    pub fail_retries: Option<u32>,
    pub model: Option<Name>,
    pub instead_model: Option<Name>,
    pub instead_inference: Option<Inference>,
    /// Sorted by name, and with no empty entry.
    pub on: Vec<(Name, MeasuredOn)>,
    pub turns: Option<f64>,
    pub turns_p95: Option<f64>,
    pub max_turns: Option<u32>,
    /// The ranges of this step's keys, each named as if this were the first entry.
    pub ranges: Vec<StatedRange>,
    /// Where this step's values came from.
    pub sources: Sources,
}

/// What was measured of a step on one model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeasuredOn {
    pub accuracy: Option<Probability>,
    pub seconds: Option<f64>,
    pub dollars: Option<f64>,
}

/// How many turns a loop needs, and how many it may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turns {
    pub median: f64,
    pub p95: f64,
    pub most: u32,
}

impl Turns {
    const USUAL_P95_OVER_MEDIAN: f64 = 2.5;
    pub const USUAL_MOST: u32 = 250;

    /// Whether the loop can need more turns than it may take.
    pub fn can_overrun(self) -> bool {
        self.p95 > self.median || self.median >= f64::from(self.most) + 0.5
    }
}

impl Step {
    pub fn is_tool(&self) -> bool {
        self.kind == Some(StepKind::Tool)
    }

    /// Whether requests of this branch take the step. With no branch to follow, every step is taken.
    pub fn is_on(&self, branch: Option<Name>) -> bool {
        branch.is_none_or(|branch| self.branches.is_empty() || self.branches.contains(&branch))
    }

    /// The step's turns, if it is a loop.
    pub fn turns(&self) -> Option<Turns> {
        self.turns.map(|median| Turns {
            median,
            p95: self.turns_p95.unwrap_or(Turns::USUAL_P95_OVER_MEDIAN * median),
            most: self.max_turns.unwrap_or(Turns::USUAL_MOST),
        })
    }

    /// Whether the step can end with no answer: by a loud failure, or at its limit of turns.
    pub fn can_fail(&self, task: &Task) -> bool {
        self.fails.unwrap_or(task.fails).get() > 0.0 || self.turns().is_some_and(Turns::can_overrun)
    }

    pub fn measured_on(&self, model: Name) -> Option<&MeasuredOn> {
        self.on.iter().find(|(own, _)| *own == model).map(|(_, measured)| measured)
    }

    pub fn change_measured_on(&mut self, model: Name, change: impl FnOnce(&mut MeasuredOn)) {
        let mut measured = self.measured_on(model).copied().unwrap_or_default();
        change(&mut measured);
        self.on.retain(|(own, _)| *own != model);
        if measured != MeasuredOn::default() {
            self.on.insert(self.on.partition_point(|(own, _)| *own < model), (model, measured));
        }
    }

    /// What the step is called at this place in the list: its name, or "step 3".
    pub(super) fn label(&self, entry: usize) -> String {
        self.name.clone().unwrap_or_else(|| format!("step {}", entry + 1))
    }

    /// How many steps of a run this entry stands for.
    pub fn times(&self) -> u32 {
        self.repeat.unwrap_or(1)
    }

    fn approximate_bytes(&self) -> usize {
        // An allocator hands out a block of at least this size, however short the text.
        const SMALLEST_BLOCK: usize = 32;
        let labels = self.name.iter().chain(&self.lane).chain(&self.part);
        let texts: usize = labels.map(|text| text.len().max(SMALLEST_BLOCK)).sum();
        let check = self.check.as_ref().map_or(0, |check| size_of_val(check.keys.as_slice()));
        size_of::<Self>() + texts + check + size_of_val(self.branches.as_slice()) + size_of_val(self.on.as_slice())
    }
}

/// A step's own checkpoint: keys laid over `[safeguards]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    /// Sorted by key.
    keys: Vec<(&'static Field, Value)>,
    pub covers: Option<u32>,
}

impl Check {
    /// `{ gate = true }`.
    pub fn gate() -> Self {
        Self { keys: vec![(&fields::SAFEGUARDS_GATE, Value::Flag(true))], covers: None }
    }

    pub fn get(&self, field: &Field) -> Value {
        self.keys.iter().find(|(own, _)| *own == field).map_or(Value::Unset, |(_, value)| value.clone())
    }

    pub fn set(&mut self, field: &'static Field, value: Value) {
        self.keys.retain(|(own, _)| *own != field);
        if value != Value::Unset {
            self.keys.insert(self.keys.partition_point(|(own, _)| own.key < field.key), (field, value));
        }
    }

    /// The safeguards of this checkpoint.
    pub fn over(&self, inherited: &Safeguards) -> Safeguards {
        let mut safeguards = *inherited;
        for (field, value) in &self.keys {
            field.set_in_safeguards(&mut safeguards, value.clone());
        }
        safeguards
    }
}

impl Steps {
    pub fn from_list(steps: Vec<Step>) -> Result<Self> {
        if steps.is_empty() {
            return Err(Error::new("the list of steps is empty").help("list at least one step"));
        }
        check_steps(&steps)?;
        Ok(Self::Listed(Arc::new(steps)))
    }

    /// The number of steps in a run, repeats included. With branches, it counts the steps of them all.
    pub fn total(&self) -> u32 {
        match self {
            Self::Count(count) => *count,
            Self::Listed(steps) => steps.iter().map(Step::times).sum(),
        }
    }

    /// The listed entries; none for a count.
    pub fn list(&self) -> &[Step] {
        match self {
            Self::Count(_) => &[],
            Self::Listed(steps) => steps,
        }
    }

    /// How many steps a key can address by number.
    pub fn entries(&self) -> usize {
        match self {
            Self::Count(count) => *count as usize,
            Self::Listed(steps) => steps.len(),
        }
    }

    /// The entries, for editing. A count becomes a list of that many.
    pub fn list_mut(&mut self) -> &mut Vec<Step> {
        match self {
            Self::Listed(steps) => Arc::make_mut(steps),
            Self::Count(count) => {
                *self = Self::Listed(Arc::new(vec![Step::default(); *count as usize]));
                self.list_mut()
            }
        }
    }

    pub fn has_lanes(&self) -> bool {
        self.list().iter().any(|step| step.lane.is_some())
    }

    pub fn names_branches(&self) -> bool {
        self.list().iter().any(|step| !step.branches.is_empty())
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.list().iter().filter_map(|step| step.check.as_ref())
    }

    /// What an entry is called: its name, or "step 3".
    pub fn label(&self, entry: usize) -> String {
        self.list().get(entry).unwrap_or(&Step::default()).label(entry)
    }

    /// Gives the step at this place in the run an entry of its own, and returns that entry's index.
    fn single_out(&mut self, mut place: u32) -> usize {
        let list = self.list_mut();
        let mut entry = 0;
        while entry + 1 < list.len() && place >= list[entry].times() {
            place -= list[entry].times();
            entry += 1;
        }
        let whole = list[entry].clone();
        if whole.times() > 1 {
            let sizes = [place, 1, whole.times().saturating_sub(place + 1)].into_iter().filter(|&size| size > 0);
            list.splice(entry..=entry, sizes.map(|size| Step { repeat: (size > 1).then_some(size), ..whole.clone() }));
        }
        entry + usize::from(place > 0)
    }

    /// Gives the step at this place in the run a gate, or takes its check away. Returns whether it now has one.
    pub fn toggle_check(&mut self, place: u32) -> bool {
        let entry = self.single_out(place);
        let check = &mut self.list_mut()[entry].check;
        *check = check.is_none().then(Check::gate);
        let checked = check.is_some();
        if self.list().iter().all(|step| *step == Step::default()) {
            *self = Self::Count(self.total());
        }
        checked
    }

    /// How many steps of a run have their own check.
    pub fn checked(&self) -> u32 {
        self.list().iter().filter(|step| step.check.is_some()).map(Step::times).sum()
    }

    /// Gives every step of the run an entry of its own.
    pub fn unroll(&mut self) {
        let list = self.list_mut();
        let copies = |step: &Step| vec![Step { repeat: None, ..step.clone() }; step.times() as usize];
        *list = list.iter().flat_map(copies).collect();
    }
}

impl Stored for Steps {
    fn value(&self) -> Value {
        Value::Whole(self.total())
    }

    fn from_value(value: Value) -> Option<Self> {
        u32::from_value(value).map(Self::Count)
    }
}

impl Scenario {
    /// About how much memory a copy of the scenario holds, if it shares its steps with no other.
    pub fn approximate_bytes(&self) -> usize {
        let steps: usize = self.task.steps.list().iter().map(Step::approximate_bytes).sum();
        size_of::<Self>() + self.name.len() + self.description.len() + steps
    }
}

impl Task {
    /// Whether any step can end with no answer.
    pub fn can_fail(&self) -> bool {
        match &self.steps {
            Steps::Count(_) => self.fails.get() > 0.0,
            Steps::Listed(steps) => steps.iter().any(|step| step.can_fail(self)),
        }
    }

    /// The mean accuracy of a run's steps. A step counts by the share of the requests that take it.
    pub fn mean_accuracy(&self) -> f64 {
        let weight = |step: &Step| f64::from(step.times()) * self.share_taking(step);
        let weighted = |step: &Step| step.accuracy.unwrap_or(self.accuracy).get() * weight(step);
        match &self.steps {
            Steps::Count(_) => self.accuracy.get(),
            Steps::Listed(steps) => steps.iter().map(weighted).sum::<f64>() / steps.iter().map(weight).sum::<f64>(),
        }
    }

    /// Scales every step's error by one factor, to reach this mean accuracy. If all are faultless, they get equal errors.
    ///
    /// A step cannot fall below 0, so once one is there the others fall further. A faultless step stays so.
    pub fn scale_errors(&mut self, mean: f64) {
        const TOLERANCE: f64 = 1e-11;
        const LARGEST_FACTOR: f64 = 1e15;
        const BISECTIONS: usize = 60;
        let before = 1.0 - self.mean_accuracy();
        if before <= 1e-12 {
            return self.map_errors(|_| 1.0 - mean);
        }
        let mut scaled = self.clone();
        scaled.map_errors(|error| error * (1.0 - mean) / before);
        if scaled.mean_accuracy() > mean + TOLERANCE {
            let (mut low, mut high) = ((1.0 - mean) / before, LARGEST_FACTOR);
            for _ in 0..BISECTIONS {
                let factor = (low * high).sqrt();
                scaled.clone_from(self);
                scaled.map_errors(|error| error * factor);
                if scaled.mean_accuracy() > mean { low = factor } else { high = factor }
            }
        }
        *self = scaled;
    }

    fn map_errors(&mut self, change: impl Fn(f64) -> f64) {
        let scaled =
            |accuracy: Probability| Probability::clamped(round_significant(1.0 - change(1.0 - accuracy.get()), 12));
        if self.steps.list().is_empty() || self.steps.list().iter().any(|step| step.accuracy.is_none()) {
            self.accuracy = scaled(self.accuracy);
        }
        if !self.steps.list().is_empty() {
            for step in self.steps.list_mut() {
                step.accuracy = step.accuracy.map(scaled);
                for (_, measured) in &mut step.on {
                    measured.accuracy = measured.accuracy.map(scaled);
                }
            }
        }
    }
}
