//! Locks: a locked key keeps its value and has no effect.

use super::field::Field;
use super::fields;
use super::key::{Key, KeyScope, StepChoice};
use super::section::Section;
use super::steps::Step;
use super::types::{Fallback, Partition, Safeguards, Scenario};
use super::value::Value;

/// What a key needs before it has any effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LockRule {
    Nothing,
    /// A partition, and a path with no lane labels.
    Partition,
    /// A partition, and a path with no lane or part labels.
    UnlabelledPartition,
    Agents,
    /// `[safeguards]` that can reject.
    RejectingSafeguards,
    /// A stage that can reject or fail, and that takes this key from `[safeguards]`.
    RejectingCheckpoint,
    /// A checkpoint with a gate, and that takes this key from `[safeguards]`.
    Gate,
    /// The same, with several voters.
    Voters,
    /// The same, with retries that it can use.
    Retries,
    /// The gate of `[whole_run]`.
    FinalGate,
    /// A step that runs on the lever's model.
    StepOnLeversModel,
    /// A step that is a loop.
    Loop,
    /// A fork that lane labels made.
    LabelledFork,
    /// Something that can stop a run.
    StoppableRun,
    /// A step that leaves this key to `[task]`.
    InheritingStep,
    /// Steps that are counted, not listed.
    CountedSteps,
}

impl LockRule {
    fn is_met(self, field: &Field, scenario: &Scenario) -> bool {
        let steps = &scenario.task.steps;
        let is_partitioned = scenario.strategy.partition != Partition::Global;
        match self {
            Self::Nothing => true,
            Self::Partition => is_partitioned && !scenario.task.lanes_decide(),
            Self::UnlabelledPartition => is_partitioned && !scenario.task.labels_decide(),
            Self::Agents => scenario.strategy.partition == Partition::Agents,
            Self::RejectingSafeguards => scenario.safeguards.can_reject(),
            Self::RejectingCheckpoint => some_stage_redoes(field, scenario, |_| true),
            Self::Gate => some_checkpoint(field, scenario, |guard| guard.gate.on),
            Self::Voters => some_checkpoint(field, scenario, |guard| guard.voters > 1),
            Self::Retries => some_stage_redoes(field, scenario, |guard| guard.retries > 0),
            Self::FinalGate => scenario.whole_run.gate.on,
            Self::StepOnLeversModel => steps.list().is_empty() || steps.list().iter().any(follows_levers_model),
            Self::Loop => steps.list().iter().any(|step| step.turns.is_some()),
            Self::LabelledFork => scenario.task.widest_labelled_fork() > 1,
            Self::StoppableRun => can_stop(scenario),
            Self::InheritingStep => some_link_inherits(field, scenario),
            Self::CountedSteps => steps.list().is_empty(),
        }
    }

    /// What would unlock the key, in a few words.
    pub fn describe(self, field: &Field) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::Partition | Self::UnlabelledPartition => "needs A = graph or agents".into(),
            Self::Agents => "needs A = agents".into(),
            Self::RejectingSafeguards | Self::RejectingCheckpoint => "needs a gate, confidence or voters".into(),
            Self::Gate => "needs a gate".into(),
            Self::Voters => "needs several voters".into(),
            Self::Retries => "needs retries".into(),
            Self::FinalGate => "needs the final gate".into(),
            Self::StepOnLeversModel => "every step names its own model".into(),
            Self::Loop => "needs turns".into(),
            Self::LabelledFork => "needs a fork of lane labels".into(),
            Self::StoppableRun => "needs a run that can stop".into(),
            Self::InheritingStep => {
                format!("every step sets its own; use {}", field.overridden_by().unwrap_or(field).key)
            }
            Self::CountedSteps => "the steps are listed".into(),
        }
    }
}

/// Whether `[safeguards]` passes the test, or a step's check does that takes this key from there.
pub(super) fn some_checkpoint(field: &Field, scenario: &Scenario, test: impl Fn(&Safeguards) -> bool) -> bool {
    let mut checks = scenario.task.steps.checks();
    test(&scenario.safeguards)
        || checks.any(|check| check.get(field) == Value::Unset && test(&check.over(&scenario.safeguards)))
}

/// The same, among the stages that may have to be done again: those that can reject, or in which a step can fail.
fn some_stage_redoes(field: &Field, scenario: &Scenario, test: impl Fn(&Safeguards) -> bool) -> bool {
    some_checkpoint(field, scenario, |guard| guard.can_reject() && test(guard))
        || (scenario.task.can_fail() && some_checkpoint(field, scenario, &test))
}

fn can_stop(scenario: &Scenario) -> bool {
    let can_fail = scenario.task.can_fail();
    let stops = |guard: &Safeguards| match guard.fallback {
        Fallback::Stop => can_fail || guard.can_reject(),
        // A failure leaves no answer to go on with.
        Fallback::Continue => can_fail,
        Fallback::Human => false,
    };
    scenario.whole_run.gate.on
        || stops(&scenario.safeguards)
        || scenario.task.steps.checks().any(|check| stops(&check.over(&scenario.safeguards)))
}

/// A tool has no model, but the lever's picks among its measurements under `on`.
fn follows_levers_model(step: &Step) -> bool {
    step.model.or(step.instead_model).is_none() && (!step.is_tool() || !step.on.is_empty())
}

/// Whether anything in a run takes this key from `[task]`.
fn some_link_inherits(field: &Field, scenario: &Scenario) -> bool {
    let steps = &scenario.task.steps;
    if steps.list().is_empty() {
        return true;
    }
    // Handoffs and merges read the task's prompt, whatever the steps say.
    if field == &fields::TASK_PROMPT_TOKENS && (scenario.strategy.partition != Partition::Global || steps.has_lanes()) {
        return true;
    }
    let Some(own) = field.overridden_by() else { return true };
    steps.list().iter().any(|step| own.get_in_step(step) == Value::Unset)
}

impl Key {
    pub fn is_locked(self, scenario: &Scenario) -> bool {
        match self.scope {
            KeyScope::Top => !self.field.lock_rule.is_met(self.field, scenario),
            KeyScope::Step(StepChoice::Entry(entry)) if self.field.lock_rule == LockRule::Loop => {
                scenario.task.steps.list().get(entry).is_none_or(|step| step.turns.is_none())
            }
            KeyScope::Step(StepChoice::All) if self.field.lock_rule == LockRule::Loop => {
                !LockRule::Loop.is_met(self.field, scenario)
            }
            _ => false,
        }
    }

    /// If the key is locked, what would unlock it.
    pub fn lock(self, scenario: &Scenario) -> Option<String> {
        self.is_locked(scenario).then(|| match self.field.lock_rule {
            LockRule::Partition | LockRule::UnlabelledPartition if scenario.task.lanes_decide() => {
                "the steps' lane labels decide".into()
            }
            LockRule::UnlabelledPartition if scenario.task.labels_decide() => "the steps' part labels decide".into(),
            rule => rule.describe(self.field),
        })
    }

    /// The setting that a run would follow if this key were set to `value`. See `Strategy::in_force`.
    pub fn setting_in_force(self, value: &Value, scenario: &Scenario) -> Value {
        if self.scope != KeyScope::Top || self.field.section != Section::Strategy {
            return value.clone();
        }
        let mut strategy = scenario.strategy;
        self.field.set_in_strategy(&mut strategy, value.clone());
        self.field.get_in_strategy(&scenario.strategy_in_force(strategy))
    }

    /// The setting that `value` acts as, where that one setting is locked and the key is not.
    pub fn acts_as(self, value: &Value, scenario: &Scenario) -> Option<Value> {
        if !self.field.is_partly_lockable {
            return None;
        }
        Some(self.setting_in_force(value, scenario)).filter(|in_force| in_force != value)
    }
}
