//! The chain as a Mermaid flowchart.

use std::ops::Range;

use super::segments::ChainSegment;
use super::{link_table, links};
use crate::analysis::wording::words;
use crate::base::text::grouped;
use crate::engine::{CompiledScenario, LinkInRun, Role, RunPath};
use crate::scenario::{Name, Pick, Safeguards};

/// Each part shows at most this many links, and the chart about this many parts; the rest are folded.
const MOST_LINKS: usize = 24;
const MOST_PARTS: usize = 12;
/// Of more branches than this, the rarest are folded.
const MOST_BRANCHES: usize = 8;

/// The brackets that give a node its shape.
type NodeShape = [&'static str; 2];
const BOX: NodeShape = ["[", "]"];
const HEXAGON: NodeShape = ["{{", "}}"];
const ROUNDED: NodeShape = ["([", "])"];
const SLANTED: NodeShape = ["[/", "/]"];
const CYLINDER: NodeShape = ["[(", ")]"];
const DIAMOND: NodeShape = ["{", "}"];
const FUNNEL: NodeShape = ["[\\", "/]"];
const DOUBLE_BOX: NodeShape = ["[[", "]]"];

/// Text inside a quoted label. Mermaid reads a label as Markdown, so whatever could be markup becomes an entity: `#35;`.
fn escape(text: &str) -> String {
    let is_safe = |at: usize, c: char| match c {
        // Elsewhere a full stop may end the number of a list's item, or make a link of `www.`.
        '.' => text[..at].ends_with(char::is_numeric) && text[at + 1..].starts_with(char::is_numeric),
        // At the start these begin a list, a rule or a block of code.
        '-' | '+' | ' ' => at > 0,
        // Two percent signs start a comment.
        '%' => !text.contains("%%"),
        _ => c.is_alphanumeric() || ",'/?!".contains(c) || !c.is_ascii(),
    };
    text.char_indices().map(|(at, c)| if is_safe(at, c) { c.to_string() } else { format!("#{};", c as u32) }).collect()
}

/// In a node, Mermaid turns entities back into characters before it reads Markdown. It leaves a block of HTML alone.
fn node_label(lines: &[&str]) -> String {
    let label = lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("<br/>");
    if lines.iter().any(|line| may_be_markdown(line)) { format!("<p>{label}</p>") } else { label }
}

fn may_be_markdown(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with([' ', '-', '+', '#', '>'])
        || [". ", ") "].iter().any(|end| after_number.starts_with(end))
        || line.contains(['*', '`', '[', '~', '\\', '@'])
        || line.match_indices('_').any(|(at, _)| !line[..at].ends_with(char::is_alphanumeric))
        || ["www.", "://"].iter().any(|link| line.to_lowercase().contains(link))
}

/// A chart being written. Each method that adds a node joins it to each of `from`, and returns its id.
struct Flowchart<'a> {
    /// The path that is being drawn, and the weakest link if that is on it.
    path: RunPath<'a>,
    weakest: Option<LinkInRun>,
    /// The node that chooses a branch, and the label of the edges that leave it for this path.
    branching: Option<(String, String)>,
    nodes: String,
    edges: String,
    node_count: usize,
}

impl Flowchart<'_> {
    fn node(&mut self, from: &[String], [open, close]: NodeShape, lines: &[&str]) -> String {
        self.node_count += 1;
        let id = format!("n{}", self.node_count);
        self.nodes += &format!("  {id}{open}\"{}\"{close}\n", node_label(lines));
        for from in from {
            self.edges += &match &self.branching {
                Some((chooser, label)) if chooser == from => format!("  {from} -->|\"{}\"| {id}\n", escape(label)),
                _ => format!("  {from} --> {id}\n"),
            };
        }
        id
    }

    fn dotted_edge(&mut self, from: &str, to: &str, label: &str) {
        self.edges += &format!("  {from} -.->|\"{}\"| {to}\n", escape(label));
    }

    fn fold(&mut self, from: &[String], count: usize, what: &str) -> String {
        self.node(from, DOUBLE_BOX, &[&format!("{} more {what}", grouped(count as u64))])
    }

    /// Adds a segment, and a node for its checkpoints if it has any.
    fn segment(&mut self, from: &[String], segment: &ChainSegment) -> String {
        let link = &self.path.chain.links[segment.link];
        let shape = match link.role {
            Role::Step if link_table::is_tool(self.path, segment.link) => CYLINDER,
            Role::Step => BOX,
            Role::Route => HEXAGON,
            _ => ROUNDED,
        };
        let is_weakest = self.weakest.is_some_and(|weakest| segment.holds(weakest));
        let mut chance = words::fine_percent(link.accuracy);
        if segment.count > 1 {
            chance += &format!(" ×{}", grouped(segment.count.into()));
        }
        if is_weakest {
            chance += ", weakest";
        }
        let mut lines = vec![segment.name(self.path), chance];
        lines.extend(link_table::model_note(self.path, segment.link));
        lines.extend(link_table::failure_notes(self.path, segment.link));
        let id = self.node(from, shape, &lines.iter().map(String::as_str).collect::<Vec<_>>());
        if let Some(turns) = link_table::turns(self.path, segment.link) {
            self.dotted_edge(&id, &id, &words::turns(turns));
        }
        if is_weakest {
            self.edges += &format!("  style {id} stroke:#d7005f,stroke-width:3px\n");
        }
        match link_table::guard_after(self.path, segment) {
            Some(guard) => self.checkpoint(id, guard, segment.checkpoint_spacing()),
            None => id,
        }
    }

    /// Adds a checkpoint, with the candidates that it filters and the model that it escalates to.
    fn checkpoint(&mut self, mut from: String, guard: &Safeguards, spacing: Option<String>) -> String {
        let filters = guard.voters > 1 && matches!(guard.pick, Pick::Best | Pick::Filtered);
        if filters {
            from = self.node(&[from], DOUBLE_BOX, &[&format!("{} candidates", guard.voters)]);
        }
        let own = Safeguards { escalate: None, ..*guard };
        let summary = match guard.can_reject() {
            true => words::checkpoint(&own),
            false => format!("on a failure · {}", words::after_rejection(&own)),
        };
        let mut lines: Vec<&str> = spacing.as_deref().into_iter().chain(summary.split(" · ")).collect();
        if guard.escalate.is_some() {
            // The fallback is the last line, and follows the escalation.
            lines.insert(lines.len() - 1, "escalate");
        }
        let id = self.node(&[from], if filters { FUNNEL } else { SLANTED }, &lines);
        if let Some(compiled) = guard.escalate {
            let escalation = self.node(&[], BOX, &[&format!("once more on {compiled}")]);
            self.dotted_edge(&id, &escalation, "escalate");
            self.edges += &format!("  {escalation} -.-> {id}\n");
        }
        id
    }

    /// Adds a part as a subgraph, and returns its last node.
    fn part(&mut self, from: &[String], part: usize, segments: &[ChainSegment]) -> Vec<String> {
        let branch = if self.branching.is_some() { format!("b{}", self.path.number) } else { String::new() };
        let title = match self.path.branch {
            Some(branch) if self.path.chain.parts.len() == 1 => branch.to_string(),
            _ => links::part_name(self.path.chain, part),
        };
        self.nodes += &format!("  subgraph {branch}p{part}[\"{}\"]\n", escape(&title));
        let folded = MOST_LINKS - 2..segments.len().saturating_sub(2);
        let mut last = from.to_vec();
        for (place, segment) in segments.iter().enumerate() {
            if !folded.contains(&place) {
                last = vec![self.segment(&last, segment)];
            } else if place == folded.start {
                last = vec![self.fold(&last, folded.len(), "links")];
            }
        }
        self.nodes += "  end\n";
        last
    }

    /// Adds every part and merge, and returns the last nodes.
    fn parts(&mut self, request: String) -> Vec<String> {
        let chain = self.path.chain;
        let mut members = vec![Vec::new(); chain.parts.len()];
        for segment in ChainSegment::all(self.path) {
            members[chain.block_of(segment.link).part].push(segment);
        }
        let folded: Range<usize> = MOST_PARTS - 1..chain.parts.len() - 1;
        // The nodes that nothing follows yet, and those that the present part or fork starts from.
        let mut ends = vec![request];
        let mut starts = Vec::new();
        for (index, (part, mut segments)) in chain.parts.iter().zip(members).enumerate() {
            if folded.contains(&index) && index > folded.start {
                continue;
            }
            let is_further_lane = part.fork.as_ref().is_some_and(|fork| fork.start < index);
            if !is_further_lane {
                starts = std::mem::take(&mut ends);
            }
            if folded.contains(&index) {
                ends.push(self.fold(&starts, folded.len(), "parts"));
                continue;
            }
            let merge = segments.pop_if(|last| chain.links[last.link].role == Role::Merge);
            ends.extend(self.part(&starts, index, &segments));
            if let Some(merge) = merge {
                ends = vec![self.segment(&ends, &merge)];
            }
        }
        ends
    }
}

impl<'a> Flowchart<'a> {
    /// Adds the path of each branch, and returns the last nodes of them all.
    fn paths(&mut self, compiled: &'a CompiledScenario, request: String) -> Vec<String> {
        let weakest = compiled.weakest();
        let start =
            if compiled.has_branches() { self.node(&[request], DIAMOND, &["kind of request"]) } else { request };
        let mut paths: Vec<RunPath> = compiled.paths().collect();
        paths.sort_by(|a, b| b.share.total_cmp(&a.share));
        let folded = paths.split_off(if paths.len() > MOST_BRANCHES { MOST_BRANCHES - 1 } else { paths.len() });
        paths.sort_by_key(|path| path.number);
        let mut ends = Vec::new();
        for path in paths {
            let label = format!("{} {}", path.branch.map_or("", Name::as_str), words::percent(path.share));
            self.branching = compiled.has_branches().then(|| (start.clone(), label));
            self.path = path;
            self.weakest = weakest.filter(|(number, _)| *number == path.number).map(|(_, link)| link);
            ends.extend(self.parts(start.clone()));
        }
        if !folded.is_empty() {
            self.branching = Some((start.clone(), words::percent(folded.iter().map(|path| path.share).sum())));
            ends.push(self.fold(&[start], folded.len(), "branches"));
        }
        ends
    }
}

pub fn flowchart(compiled: &CompiledScenario, success: f64) -> String {
    let mut chart = Flowchart {
        path: compiled.path(0),
        weakest: None,
        branching: None,
        nodes: String::new(),
        edges: String::new(),
        node_count: 0,
    };
    let request = chart.node(&[], ROUNDED, &["request"]);
    let mut ends = chart.paths(compiled, request);
    let gate = &compiled.scenario.whole_run.gate;
    if gate.on {
        ends = vec![chart.node(&ends, SLANTED, &[&format!("final {}", words::gate(gate))])];
    }
    let caveat = if compiled.scenario.has_placeholders() { ", from placeholder accuracies" } else { "" };
    chart.node(&ends, ROUNDED, &["answer", &format!("{} right{caveat}", words::percent(success))]);
    format!("flowchart TD\n{}{}", chart.nodes, chart.edges)
}

#[cfg(test)]
mod tests {
    use super::{escape, node_label};

    #[test]
    fn no_name_is_left_to_be_read_as_markdown() {
        let cases = [
            ("1. Sort", "1#46; Sort"),
            ("2) Sort", "2#41; Sort"),
            ("read www.kiosk.example", "read www#46;kiosk#46;example"),
            ("- a", "#45; a"),
            ("+ a", "#43; a"),
            ("---", "#45;--"),
            ("look_up (a*b) <x>", "look#95;up #40;a#42;b#41; #60;x#62;"),
            ("follow-up, 98.5%", "follow-up, 98.5%"),
        ];
        for (name, label) in cases {
            assert_eq!(escape(name), label);
        }
        for name in ["1. Sort", "2) Sort", "read www.kiosk.example", "- a", "# a", "*a*", "_a_", "a@b.example"] {
            assert_eq!(node_label(&[name, "98.0%"]), format!("<p>{}<br/>98.0%</p>", escape(name)));
        }
        assert_eq!(node_label(&["follow-up", "98.0%"]), "follow-up<br/>98.0%");
    }
}
