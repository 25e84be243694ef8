//! Tells which runs are of one agent, and what its owner calls it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::names;
use super::trace::Trace;
use crate::measure::runs::{CallKind, Label, Labels};

/// What one trace says of its agent.
#[derive(Clone, Copy, Debug)]
pub struct AgentNames {
    pub service: Option<Label>,
    /// The name of its workflow, or else of its root span.
    pub top: Option<Label>,
    /// Whether the files have its workflow or its root.
    pub has_top: bool,
    /// The outermost name of the owner's on a span that holds all its calls.
    pub outer: Option<Label>,
}

/// A service, and a name within it.
type Identity = (Option<Label>, Option<Label>);

/// Sets the agent of each run. `clues` has an entry for each.
pub fn name_agents(runs: &mut [Trace], agent_names: &[AgentNames], labels: &mut Labels) {
    let mut identities = identities(agent_names, labels);
    split_strangers(runs, agent_names, &mut identities, labels);
    adopt_rootless(runs, agent_names, &mut identities);
    let mut bearers: BTreeMap<String, BTreeSet<Identity>> = BTreeMap::new();
    for &identity in identities.iter().collect::<BTreeSet<_>>() {
        bearers.entry(short_name(identity, labels).into()).or_default().insert(identity);
    }
    let mut agents = HashMap::new();
    for (name, bearers) in bearers {
        for &identity in &bearers {
            let name = match identity {
                (Some(service), Some(own)) if bearers.len() > 1 => {
                    format!("{}/{}", labels.text(service), labels.text(own))
                }
                _ => name.clone(),
            };
            agents.insert(identity, labels.add(&name));
        }
    }
    for (run, identity) in runs.iter_mut().zip(&identities) {
        run.agent = agents[identity];
    }
}

fn short_name((service, name): Identity, labels: &Labels) -> &str {
    let telling = name.filter(|&name| names::is_telling(labels.text(name)));
    telling.or(service).or(name).map_or("agent", |label| labels.text(label))
}

/// A root such as `main` or `POST /chat` says little, so the span inside it is asked, if every run has such a one.
fn identities(agent_names: &[AgentNames], labels: &mut Labels) -> Vec<Identity> {
    let mut plain_names = HashMap::new();
    let mut plain = |name: Option<Label>| {
        *plain_names.entry(name).or_insert_with(|| {
            let text = name.map(|name| names::without_run_number(labels.text(name))).filter(|text| !text.is_empty());
            (text.as_deref().map(|text| labels.add(text)), text.is_some_and(|text| names::is_telling(&text)))
        })
    };
    let mut asks_inside: HashMap<Identity, bool> = HashMap::new();
    for clue in agent_names.iter().filter(|clue| clue.has_top) {
        let (top, is_telling) = plain(clue.top);
        *asks_inside.entry((clue.service, top)).or_insert(!is_telling) &= clue.outer.is_some();
    }
    let identity = |clue: &AgentNames| {
        let top = (clue.service, plain(clue.top).0);
        if !clue.has_top || asks_inside[&top] { (clue.service, plain(clue.outer).0) } else { top }
    };
    agent_names.iter().map(identity).collect()
}

/// Graphs that nobody named are all `LangGraph`. Runs under such a name are of one agent if shared nodes connect them.
fn split_strangers(runs: &[Trace], agent_names: &[AgentNames], identities: &mut [Identity], labels: &mut Labels) {
    let distinct: BTreeSet<Identity> = identities.iter().copied().collect();
    let is_unnamed = |(_, name): &Identity| name.is_none_or(|name| !names::is_telling(labels.text(name)));
    let unnamed: BTreeSet<Identity> = distinct.into_iter().filter(is_unnamed).collect();
    let nodes = |place: usize| {
        runs[place].calls.iter().filter(|call| call.kind == CallKind::Model).filter_map(|call| call.node)
    };
    let mut groups = NodeGroups::default();
    let mut members = Vec::new();
    for (place, identity) in identities.iter().enumerate() {
        let Some(first) = nodes(place).next().filter(|_| agent_names[place].has_top && unnamed.contains(identity))
        else {
            continue;
        };
        nodes(place).for_each(|node| groups.join(*identity, first, node));
        members.push((place, first));
    }
    // Each group is named after the node that it starts with, or the first of them in the alphabet.
    let mut starts: HashMap<Identity, HashMap<Label, Label>> = HashMap::new();
    for &(place, first) in &members {
        let leader = groups.leader(identities[place], first);
        let start = starts.entry(identities[place]).or_default().entry(leader).or_insert(first);
        *start = std::cmp::min_by_key(*start, first, |&node| labels.text(node));
    }
    for (place, first) in members {
        let identity = identities[place];
        if starts[&identity].len() > 1 {
            let start = starts[&identity][&groups.leader(identity, first)];
            let name = format!("{}/{}", short_name(identity, labels), labels.text(start));
            identities[place].1 = Some(labels.add(&name));
        }
    }
}

/// The nodes that are connected by being in one run. Each points towards the leader of its group.
#[derive(Default)]
struct NodeGroups(HashMap<(Identity, Label), Label>);

impl NodeGroups {
    fn leader(&mut self, identity: Identity, mut node: Label) -> Label {
        while let Some(&next) = self.0.get(&(identity, node)) {
            // Halving the way keeps it short.
            if let Some(&after) = self.0.get(&(identity, next)) {
                self.0.insert((identity, node), after);
            }
            node = next;
        }
        node
    }

    fn join(&mut self, identity: Identity, one: Label, other: Label) {
        let (one, other) = (self.leader(identity, one), self.leader(identity, other));
        if one != other {
            self.0.insert((identity, other), one);
        }
    }
}

/// A run that lacks its root belongs to the agent whose whole runs have the most calls like its own.
fn adopt_rootless(runs: &[Trace], agent_names: &[AgentNames], identities: &mut [Identity]) {
    if agent_names.iter().all(|clue| clue.has_top) {
        return;
    }
    let mut counts: BTreeMap<(Label, Identity), u64> = BTreeMap::new();
    for place in (0..runs.len()).filter(|&place| agent_names[place].has_top) {
        for call in &runs[place].calls {
            *counts.entry((call.name, identities[place])).or_default() += 1;
        }
    }
    // By a call's name: the likeliest agent in each service, and under `None` in any.
    let mut owners: HashMap<(Label, Option<Label>), (u64, Identity)> = HashMap::new();
    for ((name, identity), count) in counts {
        for service in [identity.0, None] {
            let owner = owners.entry((name, service)).or_insert((count, identity));
            *owner = (*owner).max((count, identity));
        }
    }
    for place in (0..runs.len()).filter(|&place| !agent_names[place].has_top) {
        let service = agent_names[place].service;
        let owner_in = |service| runs[place].calls.iter().find_map(|call| owners.get(&(call.name, service)));
        if let Some(&(_, owner)) = owner_in(service).or_else(|| owner_in(None)) {
            identities[place] = owner;
        }
    }
}
