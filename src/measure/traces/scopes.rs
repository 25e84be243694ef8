//! The graph node and the agent that each span lies in, and from them the name of a call.

use super::span::{Description, SpanKind};
use super::tree::Tree;
use crate::measure::runs::{Label, Labels};

/// The nodes of LangGraph's ready-made agents. They are the same in all of them, so the agent's name says more.
const PREBUILT_NODES: [&str; 4] = ["agent", "model", "model_request", "tools"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    graph_node: Option<Label>,
    pub agent: Option<Label>,
    /// The nearer of the two, or a tool that is nearer still.
    pub node: Option<Label>,
    /// The same, without the span itself if that is a tool.
    pub around_tool: Option<Label>,
    /// The nearest span around it that has a name of the owner's.
    named: Option<Label>,
    named_below_root: Option<Label>,
}

/// The scope of each span of the tree.
pub fn scopes(tree: &Tree, labels: &Labels) -> Vec<Scope> {
    let mut scopes: Vec<Scope> = Vec::with_capacity(tree.spans.len());
    for span in &tree.spans {
        let outer = span.parent.map(|parent| scopes[parent]).unwrap_or_default();
        scopes.push(outer.entered(&span.about, span.is_root(), labels));
    }
    scopes
}

impl Scope {
    fn entered(mut self, span: &Description, is_root: bool, labels: &Labels) -> Self {
        let own_name = span.name.filter(|_| span.is_own_name);
        let agent = span.agent.or(own_name.filter(|_| span.kind == SpanKind::Agent));
        let is_new_agent = agent.is_some() && (agent != self.agent || span.kind == SpanKind::Agent);
        if is_new_agent {
            (self.agent, self.node) = (agent, agent);
        }
        if let Some(node) = span.node.filter(|&node| Some(node) != self.graph_node) {
            // A node with nodes inside it is an agent.
            if self.graph_node.is_some() && !is_new_agent {
                self.agent = self.node;
            }
            let is_prebuilt = PREBUILT_NODES.contains(&labels.text(node));
            if is_prebuilt {
                self.agent = self.agent.or(self.named_below_root);
            }
            self.node = self.agent.filter(|_| is_prebuilt).or(Some(node));
            self.graph_node = Some(node);
        }
        self.around_tool = self.node;
        if span.kind == SpanKind::Tool {
            // If a model is called inside a tool, that is the tool's work, and no turn of the agent around it.
            self.node = span.name.or(self.node);
        }
        if span.kind != SpanKind::Model {
            self.named = own_name.or(self.named);
            self.named_below_root = own_name.filter(|_| !is_root).or(self.named_below_root);
        }
        self
    }

    /// The best name for a model call in this scope, other than that of its model.
    pub fn name_of_call(&self, span: &Description) -> Option<Label> {
        let is_placed = self.graph_node.is_some() || span.agent.is_some();
        let own_name = span.name.filter(|_| span.is_own_name && !is_placed);
        own_name.or(self.node).or(self.named)
    }

    /// Whether it is the node in which LangGraph runs tools, which older tracers do not mark as tools.
    pub fn is_tool_node(&self, labels: &Labels) -> bool {
        self.graph_node.is_some_and(|node| labels.text(node) == "tools")
    }
}
