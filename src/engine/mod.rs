//! The solver and the simulation. A scenario becomes a chain of links for each kind of request, and each chain a tree of stages. The exact
//! solver, the simulation and the curve all walk that tree.

mod attempt;
mod bound;
mod chain;
mod chance;
mod compiled;
mod cost_floor;
mod curve;
mod difficulty;
mod early;
mod evaluation;
mod exact;
mod factors;
mod figures;
mod layout;
mod link;
#[cfg(test)]
mod properties;
mod risk;
mod routing;
mod segment;
pub mod simulation;
mod solver;
mod spare;
mod stage;
mod staging;
mod step;
#[cfg(test)]
pub mod tests;
mod timing;
mod tree;
mod turns;
mod usage;
mod verdict;
mod warnings;
mod weakest;

pub use bound::Bounder;
pub use chain::{Block, Chain, StepDetail};
pub use chance::{InSeries, StretchResult};
pub use compiled::{CompiledScenario, RunPath};
pub use curve::{Point, curve};
pub use evaluation::{Baseline, evaluate, evaluate_draw, evaluate_in_steps};
pub use factors::Cause;
pub use figures::{Figure, Figures, MAX_K, Precision};
pub use link::Role;
pub use tree::{EqualLinks, LinkId, Node, Shape, Stage};
pub use turns::Repetition;
pub use usage::Usage;
pub use warnings::warnings;
pub use weakest::LinkInRun;

use crate::scenario::{Scenario, Step};

/// A rough count of the stages that one exact solution works through, under any design. Long work is sized by it.
pub fn effort(scenario: &Scenario) -> u64 {
    // Turns are worked through once, when the chain is built.
    let turns_of = |step: &Step| step.turns().map_or(0, |turns| u64::from(turns.most) * u64::from(step.times()));
    effort_with_turns(scenario, scenario.task.steps.list().iter().map(turns_of).sum())
}

/// The same for a scenario that is compiled already.
pub fn solving_effort(scenario: &Scenario) -> u64 {
    effort_with_turns(scenario, 0)
}

fn effort_with_turns(scenario: &Scenario, turns: u64) -> u64 {
    const DIFFICULTIES: u64 = 40;
    let task = &scenario.task;
    let listed = task.steps.list();
    let grows = task.added_tokens > 0 || listed.iter().any(|step| step.added_tokens > Some(0));
    let distinct = if grows { u64::MAX } else { 2 * listed.len() as u64 + 24 };
    let needed = task.lanes_needed as usize;
    let counting =
        if (1..listed.len()).contains(&needed) { spare::effort(listed.len(), listed.len() - needed) } else { 0 };
    let stages = distinct.min(task.steps.total().into()) + 4 + counting;
    let one_path = stages * if task.spread > 0.0 { DIFFICULTIES } else { 1 } + turns;
    let paths = task.branches.len().max(1) as u64;
    let shared = listed.iter().filter(|step| step.branches.len() != 1).count() as u64;
    // The steps of one branch alone are solved once, and the others once for each path.
    let entries = listed.len().max(1) as u64;
    let visits = if listed.is_empty() { paths } else { shared * paths + (entries - shared) };
    one_path * visits / entries + 4 * (paths - 1)
}
