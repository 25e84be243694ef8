//! Why a lever's factor cannot act in the scenario that was fitted to A, and what to do about it.

use crate::base::Error;
use crate::base::text::grouped;
use crate::engine::CompiledScenario;
use crate::scenario::fields::*;
use crate::scenario::{Key, Partition, Scenario, Topology, Update};

/// `factor` is the key that should have set B's success, and does not.
pub fn why_inert(lever: Key, factor: Key, a: &Scenario, b: &Scenario) -> Error {
    let is_of_parts = lever.is(&STRATEGY_PARTS) || lever.is(&STRATEGY_TOPOLOGY);
    let has_fork = [a, b].iter().any(|side| side.strategy.topology == Topology::Parallel);
    let (cause, fix): (String, &str) = if lever.is(&STRATEGY_UPDATE) {
        return nothing_is_dropped(if b.strategy.update == Update::Append { a } else { b });
    } else if lever.is(&STRATEGY_ROUNDS) && a.strategy.partition != Partition::Agents {
        (
            "only agents have rounds, and A's design has no agents".into(),
            "describe A with --set strategy.partition=agents, or with --measured-with",
        )
    } else if is_of_parts && has_labels(a) {
        (
            "the steps have `part` or `lane` labels, which already say who does what".into(),
            "give --measured-with a design with no such labels, or compare the runs without --lever",
        )
    } else if is_of_parts && a.strategy.partition == Partition::Global {
        (
            "A's design has no parts".into(),
            "describe A with --set strategy.partition=agents or graph, or with --measured-with",
        )
    } else if (is_of_parts || lever.is(&STRATEGY_ROUNDS))
        && a.task.steps.total() <= a.strategy.parts.min(b.strategy.parts)
    {
        ("each part needs a step, and the run has too few".into(), "say how many steps a run takes, with --steps")
    } else if factor.is(&ASSUMPTIONS_HANDOFF_MERGE_CONFLICT) && !has_fork {
        (
            "only agents have a lead, so the two topologies are alike".into(),
            "describe A with --set strategy.partition=agents",
        )
    } else if factor.is(&ASSUMPTIONS_HANDOFF_MERGE_CONFLICT) && a.task.coupling.get() == 0.0 {
        (
            "lanes conflict only where steps depend on each other, and task.coupling is 0".into(),
            "say how much they do, as with --set task.coupling=0.3",
        )
    } else {
        (
            format!("{} changes nothing between A's design and B's", factor.name(a)),
            "check that --measured-with and --set describe A, and that its steps follow this lever",
        )
    };
    Error::new(cause).help(fix)
}

pub fn has_labels(scenario: &Scenario) -> bool {
    scenario.task.steps.list().iter().any(|step| step.part.is_some() || step.lane.is_some())
}

fn nothing_is_dropped(scenario: &Scenario) -> Error {
    let update = scenario.strategy.update;
    let compiled = CompiledScenario::new(scenario.clone());
    let blocks = compiled.paths().flat_map(|path| path.chain.walk());
    let held = blocks.filter_map(|(block, _)| block.detail).map(|detail| detail.held).fold(0.0, f64::max);
    let (word, keep) = (update.word(), grouped(scenario.assumptions.update(update).keep.into()));
    Error::new(format!(
        "{word} drops nothing here: it keeps {keep} tokens of history, and no step finds more than {}",
        grouped(held as u64)
    ))
    .help(format!(
        "say how the history grows, as with --steps 10 --set task.added_tokens=3000, or what is kept, with --set \
         assumptions.update.{word}.keep=TOKENS"
    ))
}
