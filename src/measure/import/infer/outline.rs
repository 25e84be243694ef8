//! The design as a scenario: its branches, steps, models, loops and failures, with no costs or accuracies yet.

use super::design::Design;
use super::gate::add_restarts;
use super::imported::ImportOptions;
use super::names::plain;
use crate::base::Result;
use crate::base::text::normal;
use crate::measure::fit::loops::{at_limit, fit_loop, looping, record_loop_sources};
use crate::measure::fit::{INFERRED, declare_measured_model, with_measured_defaults};
use crate::measure::import::findings::ImportFinding;
use crate::measure::runs::{Label, Labels, StepTally};
use crate::scenario::{
    Field, Key, MAX_STEPS, Name, Partition, Probability, Scenario, Source, Step, StepKind, Steps, Topology, Value,
    fields,
};

/// A step's model is worth a note if it made fewer of the step's calls than this.
const NEARLY_ALL: f64 = 0.95;

pub fn count_of(passed: u64, total: u64) -> Probability {
    let counted = u32::try_from(passed).ok().zip(u32::try_from(total).ok());
    let share = Probability::clamped(passed as f64 / total as f64);
    counted.and_then(|(passed, total)| Probability::counted(passed, total)).unwrap_or(share)
}

pub fn model_name(labels: &Labels, model: Label) -> Name {
    let text = plain(labels, model);
    Name::new(if normal(&text) == "none" { "unnamed" } else { &text })
}

/// The most turns that each loop may take, so that no path outgrows a scenario.
fn room_for_turns(design: &Design) -> u32 {
    let loops = |units: &[usize]| units.iter().filter(|&&unit| design.units.list[unit].is_loop).count();
    let most_loops = design.branches.list.iter().map(|branch| loops(&branch.units)).max().unwrap_or(0);
    let single_steps = (0..design.steps.len()).filter(|&step| design.unit_of(step).is_none_or(|unit| !unit.is_loop));
    MAX_STEPS.saturating_sub(single_steps.count() as u32) / most_loops.max(1) as u32
}

/// The step's turns, if it is a loop, and its loud failures.
fn with_stops(name: &str, is_loop: bool, tally: &StepTally, room: u32, findings: &mut Vec<ImportFinding>) -> Step {
    let fitted = is_loop.then(|| fit_loop(tally, room)).flatten();
    let at_limit = fitted.as_ref().map_or(0, |fitted| fitted.at_limit);
    match &fitted {
        None if is_loop => findings.push(ImportFinding::LoopTooLong { step: name.into() }),
        Some(fitted) if at_limit > 0 => {
            findings.push(ImportFinding::TurnLimit { step: name.into(), runs: at_limit, turns: fitted.turns.most })
        }
        _ => {}
    }
    let executions = if fitted.is_some() { tally.turns } else { tally.visits };
    let failures = tally.failures - at_limit;
    let step = fitted.map_or_else(Step::default, |fitted| looping(fitted.turns));
    Step { fails: (failures > 0).then(|| count_of(failures, executions)), ..step }
}

pub fn outline(
    design: &Design,
    tallies: &[StepTally],
    labels: &Labels,
    options: ImportOptions,
    findings: &mut Vec<ImportFinding>,
) -> Result<Scenario> {
    let textbook = Scenario::default();
    let mut scenario = if options.is_textbook { textbook } else { with_measured_defaults(&textbook, &[], false) };
    scenario.known.design = false;
    let branches: Vec<Name> = design.branch_names.iter().map(|name| Name::new(name)).collect();
    if branches.len() > 1 {
        let weights = design.branches.list.iter().map(|branch| branch.runs.max(1) as f64);
        scenario.task.branches = branches.iter().copied().zip(weights).collect();
    }

    let room = room_for_turns(design);
    let mut steps = Vec::new();
    for (place, (planned, tally)) in design.steps.iter().zip(tallies).enumerate() {
        let is_loop = design.unit_of(place).is_some_and(|unit| unit.is_loop);
        let mut step = with_stops(&planned.name, is_loop, tally, room, findings);
        step.name = Some(planned.name.clone());
        step.kind = design.is_tool(place).then_some(StepKind::Tool);
        step.lane = planned.lane.as_ref().map(|lane| lane.name.clone());
        if planned.branches.len() < branches.len() {
            step.branches = planned.branches.iter().map(|&branch| branches[branch]).collect();
        }
        if let Some((model, share)) = tally.usual_model() {
            let model = declare_measured_model(&mut scenario, model_name(labels, model))?;
            step.model = Some(model);
            if share < NEARLY_ALL {
                findings.push(ImportFinding::SeveralModels { step: planned.name.clone(), model, share });
            }
        }
        steps.push(step);
    }
    scenario.task.steps = Steps::from_list(steps)?;
    record_sources(&mut scenario, tallies);
    if design.is_restart {
        add_restarts(&mut scenario, design);
    }
    Ok(scenario)
}

fn record_sources(scenario: &mut Scenario, tallies: &[StepTally]) {
    for branch in scenario.task.branch_names().collect::<Vec<_>>() {
        scenario.record_source(Key::of_branch(branch), Source::Measured);
    }
    scenario.record_source(&fields::STEP_FAILS, Source::Measured);
    for (entry, tally) in tallies.iter().enumerate() {
        record_loop_sources(scenario, entry, at_limit(tally));
    }
}

/// What divides the steps into parts.
#[derive(Clone, Copy, PartialEq)]
pub enum Owners {
    Nobody,
    /// Nodes of a graph, which share one history.
    Nodes,
    Agents,
    /// Each step has a history of its own.
    Steps,
}

impl Owners {
    pub fn named_in(design: &Design) -> Self {
        let units = || (0..design.steps.len()).filter_map(|step| design.unit_of(step)).filter(|unit| !unit.is_tool);
        let differ = |mut names: Vec<Label>| {
            names.dedup();
            names.len() > 1
        };
        if differ(units().filter_map(|unit| unit.agent).collect()) {
            Self::Agents
        } else if differ(units().filter_map(|unit| unit.node).collect()) {
            Self::Nodes
        } else {
            Self::Nobody
        }
    }

    /// Labels the parts, and makes the design the one that was measured.
    pub fn apply_to(self, scenario: &mut Scenario, design: &Design, labels: &Labels) {
        for (place, step) in scenario.task.steps.list_mut().iter_mut().enumerate() {
            let unit = design.unit_of(place);
            let owner = unit.and_then(|unit| match self {
                Self::Agents => unit.agent,
                Self::Nodes => unit.node.filter(|_| !unit.is_cycle()),
                Self::Nobody | Self::Steps => None,
            });
            let part = owner.map(|owner| plain(labels, owner)).or(step.name.clone());
            step.part = part.filter(|_| self != Self::Nobody && step.lane.is_none());
        }
        let has_lanes = scenario.task.steps.has_lanes();
        scenario.strategy.partition = match self {
            Self::Nobody => Partition::Global,
            Self::Nodes => Partition::Graph,
            Self::Agents | Self::Steps => Partition::Agents,
        };
        let has_agents = scenario.strategy.partition == Partition::Agents;
        if has_agents && !has_lanes {
            scenario.strategy.topology = Topology::Chain;
        }
        if has_agents || has_lanes {
            make_handoffs_free(scenario);
        }
        scenario.measured_with = Some(scenario.strategy);
        scenario.measured_usage = true;
    }
}

/// Whatever passes between parts, or joins lanes, is in the figures of the steps already.
fn make_handoffs_free(scenario: &mut Scenario) {
    for (field, value) in free_handoffs() {
        field.set(scenario, value);
        scenario.record_source(field, INFERRED);
    }
}

pub fn free_handoffs() -> [(&'static Field, Value); 8] {
    let never = Value::Share(Probability::clamped(0.0));
    [
        (&fields::ASSUMPTIONS_HANDOFF_ERROR, never.clone()),
        (&fields::ASSUMPTIONS_HANDOFF_ERROR_PER_COUPLING, never.clone()),
        (&fields::ASSUMPTIONS_HANDOFF_MERGE_CONFLICT, never),
        (&fields::ASSUMPTIONS_HANDOFF_REVIEW_FACTOR, Value::Real(1.0)),
        (&fields::ASSUMPTIONS_HANDOFF_TOKENS, Value::Whole(0)),
        (&fields::ASSUMPTIONS_HANDOFF_SECONDS, Value::Real(0.0)),
        (&fields::TASK_PROMPT_TOKENS, Value::Whole(0)),
        (&fields::PRICES_PER_MESSAGE, Value::Real(0.0)),
    ]
}
