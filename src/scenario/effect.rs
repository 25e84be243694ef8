//! Whether a setting that is not locked has anything to act on in a given task.
//!
//! Parts have nothing to split in a task of one step, and a state update has nothing to drop where little is held.

use super::fields;
use super::key::{Key, KeyScope};
use super::lock::some_checkpoint;
use super::name::Name;
use super::section::Section;
use super::steps::{Step, Steps};
use super::types::{
    CheckEvery, Inference, Partition, PartitionEffect, Pick, Safeguards, Scenario, Strategy, Task, Topology, Update,
};
use super::value::Value;

impl Key {
    /// Whether moving this key to `value` has anything to act on. Where this is false, no figure would change.
    pub fn has_something_to_act_on(self, value: &Value, scenario: &Scenario) -> bool {
        match self.scope {
            KeyScope::Top => {}
            KeyScope::Model(name) => return scenario.runs_on(name),
            _ => return !self.is_locked(scenario),
        }
        if self.is_locked(scenario) || *value == self.get(scenario) {
            return false;
        }
        let mut moved = scenario.clone();
        self.field.set(&mut moved, value.clone());
        if self.field.section == Section::Strategy {
            plainest_strategy(&moved) != plainest_strategy(scenario)
        } else if self.is(&fields::SAFEGUARDS_CHECK_EVERY) {
            plainest_spacing(&moved) != plainest_spacing(scenario)
        } else if self.is(&fields::SAFEGUARDS_AGREEMENT) {
            !quorums(&moved).eq(quorums(scenario))
        } else if self.is(&fields::SAFEGUARDS_GATE_AGREEMENT) {
            !panel_quorums(&moved).eq(panel_quorums(scenario))
        } else if self.is(&fields::SAFEGUARDS_GATE_CORRELATION) {
            some_checkpoint(self.field, scenario, |guard| guard.gate.on && guard.gate.judges > 1)
        } else if self.is(&fields::WHOLE_RUN_GATE_AGREEMENT) {
            moved.whole_run.gate.quorum() != scenario.whole_run.gate.quorum()
        } else if self.is(&fields::WHOLE_RUN_GATE_CORRELATION) {
            scenario.whole_run.gate.judges > 1
        } else if self.is(&fields::TASK_FAIL_RETRIES) {
            scenario.task.can_fail()
        } else if self.is(&fields::PRICES_CACHE) || self.is(&fields::PRICES_CACHE_WARM) {
            scenario.prices.has_cache()
        } else if self.is(&fields::TASK_LANES_NEEDED) {
            lanes_needed(&moved.task) != lanes_needed(&scenario.task)
        } else {
            true
        }
    }
}

impl Scenario {
    /// Whether the keys of this model have anything to act on.
    pub(super) fn runs_on(&self, model: Name) -> bool {
        model == Name::STANDARD || self.named_models().any(|named| named == model)
    }

    /// The safeguards of `[safeguards]`, and then of each step's check.
    pub fn all_safeguards(&self) -> impl Iterator<Item = Safeguards> {
        let of_checks = self.task.steps.checks().map(|check| check.over(&self.safeguards));
        [self.safeguards].into_iter().chain(of_checks)
    }
}

/// The scenario's strategy, with each setting that has nothing to act on replaced by a fixed one.
/// Two strategies that come to the same here give the same figures.
fn plainest_strategy(scenario: &Scenario) -> Strategy {
    let steps = &scenario.task.steps;
    let mut strategy = scenario.strategy_in_force(scenario.strategy);
    let has_lead = strategy.partition == Partition::Agents && strategy.topology != Topology::Chain;
    if has_lead && has_one_part(scenario) {
        strategy.topology = Topology::Hierarchy;
    }
    let runs_as_one_loop = match strategy.partition {
        Partition::Global => true,
        Partition::Graph => has_one_part(scenario) || (strategy.topology == Topology::Chain && !nodes_matter(scenario)),
        // A lone agent with no lead has no handoff.
        Partition::Agents => has_one_part(scenario) && !has_lead,
    };
    if runs_as_one_loop {
        // Only the factors of the partition and of the first round are left to act.
        let assumed = &scenario.assumptions;
        strategy.topology = Topology::Chain;
        strategy.parts = 1;
        strategy.rounds = strategy.rounds.min(u32::from(assumed.collaboration.error_factor != 1.0));
        if strategy.rounds == 0 && assumed.partition(strategy.partition) == PartitionEffect::default() {
            strategy.partition = Partition::Global;
        }
    }

    let keeps_all = |update: Update| most_held(scenario) <= u64::from(scenario.assumptions.update(update).keep);
    if keeps_all(strategy.update) && keeps_all(Update::Append) {
        strategy.update = Update::Append;
    }
    let ignores_lever = |step: &Step| step.is_tool() || step.inference.or(step.instead_inference).is_some();
    if !steps.list().is_empty() && steps.list().iter().all(ignores_lever) {
        strategy.inference = Inference::Direct;
    }
    strategy
}

fn has_one_part(scenario: &Scenario) -> bool {
    let steps = &scenario.task.steps;
    steps.total() == 1 || (scenario.strategy.partition == Partition::Global && !steps.has_lanes())
}

/// Whether a chain of nodes runs differently from one loop: by its routes, its tools, its cache or its checkpoints.
fn nodes_matter(scenario: &Scenario) -> bool {
    scenario.task.novelty.get() > 0.0
        || scenario.task.tools > 1
        || scenario.task.steps.list().iter().any(|step| step.tools.is_some())
        || scenario.prices.has_cache()
        || scenario.safeguards.check_every == CheckEvery::Part
}

/// No step holds more history than this: the tokens that all steps but the last add.
pub(super) fn most_held(scenario: &Scenario) -> u64 {
    let task = &scenario.task;
    let added_by = |step: &Step| u64::from(step.added_tokens.unwrap_or(task.added_tokens));
    match &task.steps {
        Steps::Count(count) => u64::from(count.saturating_sub(1)) * u64::from(task.added_tokens),
        Steps::Listed(steps) => {
            let by_all: u64 = steps.iter().map(|step| added_by(step) * most_additions(step, task)).sum();
            by_all - steps.last().map_or(0, added_by)
        }
    }
}

/// How often an entry can add its tokens to the history. A loop adds them in each turn, even one that fails.
fn most_additions(step: &Step, task: &Task) -> u64 {
    let executions = 1 + step.fail_retries.unwrap_or(task.fail_retries);
    u64::from(step.times()) * step.turns().map_or(1, |turns| u64::from(turns.most) * u64::from(executions))
}

/// The scenario's `check_every`, or `End` if it comes to one checkpoint at the end.
fn plainest_spacing(scenario: &Scenario) -> CheckEvery {
    let steps = &scenario.task.steps;
    // A fork has checkpoints of its own under every spacing but `End`.
    let may_fork = !has_one_part(scenario) && (steps.has_lanes() || scenario.strategy.topology == Topology::Parallel);
    match scenario.safeguards.check_every {
        CheckEvery::Steps(every) if every >= steps.total() && !may_fork => CheckEvery::End,
        CheckEvery::Part if has_one_part(scenario) => CheckEvery::End,
        spacing => spacing,
    }
}

/// How many lanes the job needs of the widest fork that labels made.
fn lanes_needed(task: &Task) -> u32 {
    let lanes = task.widest_labelled_fork();
    if task.lanes_needed == 0 { lanes } else { lanes.min(task.lanes_needed) }
}

/// How many voters must agree, wherever a majority decides.
fn quorums(scenario: &Scenario) -> impl Iterator<Item = u32> {
    scenario.all_safeguards().filter(|guard| guard.pick == Pick::Majority).map(|guard| guard.quorum())
}

/// How many judges must pass an answer, at each gate.
fn panel_quorums(scenario: &Scenario) -> impl Iterator<Item = u32> {
    scenario.all_safeguards().filter(|guard| guard.gate.on).map(|guard| guard.gate.quorum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tests::{cases, scenario};
    use crate::engine::{Figure, evaluate};
    use crate::scenario::Field;

    fn acts(words: &str, assignment: &str) -> bool {
        let scenario = scenario(words);
        let (name, value) = assignment.split_once('=').unwrap();
        let key = Key::parse(name, &scenario).unwrap();
        key.has_something_to_act_on(&key.read(value).unwrap(), &scenario)
    }

    #[test]
    fn one_step_leaves_most_levers_nothing_to_act_on() {
        let idle = [
            ("", "strategy.partition=graph"),
            ("task.added_tokens=9000", "strategy.update=isolate"),
            ("strategy.partition=graph", "strategy.parts=2"),
            ("strategy.partition=graph", "strategy.topology=parallel"),
            ("strategy.partition=agents strategy.topology=chain", "strategy.rounds=2"),
            ("safeguards.gate=true", "safeguards.check_every=end"),
            ("safeguards.voters=5 safeguards.agreement=0.7", "safeguards.agreement=0.75"),
        ];
        for (words, assignment) in idle {
            assert!(!acts(format!("task.steps=1 task.tools=20 {words}").trim(), assignment), "{assignment}");
        }
        // A lead briefs and reviews even a lone agent, and a graph unlocks the dynamic prompt.
        assert!(acts("task.steps=1", "strategy.partition=agents"));
        assert!(acts("task.steps=1 strategy.prompt=dynamic", "strategy.partition=graph"));
    }

    #[test]
    fn a_setting_with_nothing_to_act_on_changes_no_figure() {
        const FACTORS: [&str; 4] = [
            "",
            "assumptions.partition.graph.work_factor=2",
            "assumptions.partition.agents.error_factor=2",
            "assumptions.collaboration.error_factor=2",
        ];
        let mut scenarios: Vec<_> = cases().into_iter().map(|case| case.1).collect();
        for steps in ["task.steps=1", "task.steps=2", "task.steps=1 task.step.1.lane=a"] {
            for design in ["react", "control-flow", "collaborative", "fan-out", "naive-chain", "four-layers"] {
                for factor in FACTORS {
                    scenarios.push(scenario(&format!("{design} task.added_tokens=5000 {steps} {factor}")));
                }
            }
        }
        for start in scenarios.iter().filter(|start| start.task.spread == 0.0) {
            let before = evaluate(start);
            for key in Field::top_level().map(Key::from) {
                for value in key.field.usual_settings() {
                    if key.has_something_to_act_on(&value, start) {
                        continue;
                    }
                    let after = evaluate(&key.with(start, value.clone()).unwrap());
                    for figure in [Figure::Success, Figure::Silent, Figure::TotalCost] {
                        let change = (figure.of(&after) - figure.of(&before)).abs();
                        assert!(change <= 1e-9 * figure.of(&before).max(1.0), "{key:?} = {value} on {start:?}");
                    }
                }
            }
        }
    }
}
