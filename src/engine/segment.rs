//! A run cut into segments that follow one another, so that a search can choose for each segment by itself.

use super::chance::{InSeries, StretchResult};
use super::compiled::{CompiledScenario, RunPath};
use super::difficulty::LEAST_SPREAD;
use super::exact::WeightedSum;
use super::figures::Figures;
use super::solver::Solver;
use super::tree::{Node, Shape};
use crate::scenario::Scenario;

/// Some steps in a row that share no stage, fork or entry of the task's list with any others.
pub struct Segment {
    /// The last entry that it holds.
    pub last_entry: usize,
    pub result: StretchResult,
}

impl CompiledScenario {
    /// The run as its segments, whose results in series are exactly the run's. A run that is a mean over difficulties or
    /// branches has none, and neither has one that is judged or restarted as a whole.
    pub fn segments(&self) -> Option<Vec<Segment>> {
        let Scenario { task, whole_run, .. } = &self.scenario;
        if task.spread >= LEAST_SPREAD || self.has_branches() || whole_run.gate.on || whole_run.restarts > 0 {
            return None;
        }
        let path = self.path(0);
        let solver = Solver::new(path);
        let all_repeats = |stage: usize| solver.stage(stage, None).times(path.tree.stages[stage].repeat);
        let mut segments = Vec::new();
        for node in path.tree.root().children() {
            match node.shape() {
                Shape::Stage(stage) if path.tree.can_reject(&path.tree.stages[stage]) => {
                    append(&mut segments, path, node, all_repeats(stage));
                }
                // Nothing holds the links of an unjudged stage together.
                Shape::Stage(stage) if path.tree.stages[stage].repeat == 1 => {
                    for child in node.children() {
                        let of_link = |_, link: usize| path.chain.links[link].result(path.chain.links[link].chance());
                        let result = match child.shape() {
                            Shape::Links(links) => of_link(child, links.link).times(links.count),
                            _ => child.over_links(&of_link),
                        };
                        append(&mut segments, path, child, result);
                    }
                }
                Shape::Stage(stage) => append(&mut segments, path, node, all_repeats(stage)),
                _ => append(&mut segments, path, node, node.over_stages(&all_repeats)),
            }
        }
        Some(segments)
    }
}

/// Adds a node's result: to the last segment if they share an entry or the node has none, and otherwise as a new one.
fn append(segments: &mut Vec<Segment>, path: RunPath, node: Node, result: StretchResult) {
    let mut entries = node.links().filter_map(|links| Some(path.chain.block_of(links.link).detail?.entry as usize));
    let first = entries.next();
    let last = entries.next_back().or(first);
    match segments.last_mut() {
        Some(open) if first.is_none_or(|first| first == open.last_entry) => {
            open.last_entry = last.unwrap_or(open.last_entry);
            open.result = open.result.then(result);
        }
        _ => segments.push(Segment { last_entry: last.unwrap_or(0), result }),
    }
}

impl StretchResult {
    /// The figures of a scenario in which every run is like this.
    pub fn figures(&self, scenario: &Scenario) -> Figures {
        let mut sum = WeightedSum::default();
        sum.add(1.0, self);
        sum.figures(scenario, false)
    }
}
