//! Files that mix several agents. One scenario describes one agent, so their runs are never blended.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::text::{clean, quote};
use crate::measure::runs::Label;
use crate::measure::traces::Traces;

#[derive(Clone, Debug, PartialEq)]
pub struct AgentRuns {
    pub name: String,
    pub runs: u64,
}

impl AgentRuns {
    /// The condition of `--where` that picks this agent.
    pub fn condition(&self) -> String {
        format!("agent={}", self.name)
    }

    /// The same with its flag, as a shell would need it.
    pub fn flag(&self) -> String {
        format!("--where {}", quote(&self.condition()))
    }
}

/// Drops the runs of every agent but the one with the most. Returns all the agents, that one first.
pub(super) fn keep_commonest(traces: &mut Traces) -> Vec<AgentRuns> {
    let mut counts: BTreeMap<Label, u64> = BTreeMap::new();
    for run in &traces.runs {
        *counts.entry(run.agent).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(agent, runs)| (Reverse(runs), traces.labels.text(agent)));
    if let Some(&(commonest, _)) = counts.first() {
        traces.runs.retain(|run| run.agent == commonest);
    }
    counts.into_iter().map(|(agent, runs)| AgentRuns { name: clean(traces.labels.text(agent)), runs }).collect()
}
