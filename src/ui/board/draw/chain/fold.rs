//! What the diagram shows: which branches and parts, and which steps fold into one box.

use std::ops::Range;

use super::marks::{CheckpointMark, step_notes};
use crate::analysis::explain::links;
use crate::analysis::explain::outline::{LinkId, Outline, PathLinkId};
use crate::analysis::wording::words;
use crate::base::text::{grouped, shorten};
use crate::engine::{Role, RunPath};
use crate::ui::jobs::Solved;
use crate::ui::wording::share_text;

const BEFORE_A_PART: [Role; 3] = [Role::Route, Role::Handoff, Role::Brief];

/// How much detail to try for.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The most boxes in a part.
    pub boxes: u32,
    /// The most parts of a path, and the most branches.
    pub parts: usize,
    /// The most cells of a name.
    pub name: usize,
}

/// From the most detail to the least.
pub fn details() -> impl Iterator<Item = Detail> + Clone {
    let whole = [(24, 16), (24, 9), (12, 9), (8, 9), (6, 9), (4, 9), (3, 9), (2, 9), (1, 9)];
    let whole = whole.into_iter().map(|(boxes, name)| Detail { boxes, parts: 12, name });
    whole.chain([8, 6, 4, 3, 2, 1].into_iter().flat_map(|parts| [3, 1].map(|boxes| Detail { boxes, parts, name: 9 })))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkKind {
    ModelCall,
    Tool,
    /// A route, a handoff, a brief, a report or a merge.
    Connector,
}

/// A link, or several steps that are drawn as one.
#[derive(Clone, Debug)]
pub struct LinkBox {
    pub at: PathLinkId,
    /// How many steps it stands for, from `at` on.
    pub steps: u32,
    pub kind: LinkKind,
    pub name: String,
    /// Its chance of being right, unless the figures are hidden, and that chance as it is written.
    pub accuracy: Option<f64>,
    pub chance: String,
    pub notes: Vec<String>,
    pub checkpoint: Option<CheckpointMark>,
    pub is_weakest: bool,
    pub is_selected: bool,
}

pub enum Piece {
    /// A part's steps, between the links that lead in and out. The only part of a path has no name.
    Part {
        name: Option<String>,
        links: Vec<LinkBox>,
    },
    Fork {
        lanes: Vec<Piece>,
        merge: LinkBox,
    },
    Branches(Vec<BranchRow>),
    /// Says what was left out.
    Gap(String),
    FinalGate(String),
}

pub struct BranchRow {
    /// Where the branch starts. The row that stands for all the branches that were left out has no start.
    pub start: Option<PathLinkId>,
    pub name: String,
    pub share: String,
    pub is_singled_out: bool,
    pub pieces: Vec<Piece>,
}

/// The board's paths, with what must stay in sight however they are folded.
pub struct DiagramBuilder<'a> {
    pub solved: &'a Solved,
    pub selected: Option<PathLinkId>,
    pub path_shown_alone: Option<usize>,
    pub is_masked: bool,
}

/// At most `most` of these, the first ones first, in their order.
fn first_few(wanted: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
    let mut shown = Vec::new();
    for place in wanted {
        if shown.len() == most {
            break;
        }
        if !shown.contains(&place) {
            shown.push(place);
        }
    }
    shown.sort_unstable();
    shown
}

impl DiagramBuilder<'_> {
    pub fn weakest(&self) -> Option<PathLinkId> {
        self.solved.weakest.filter(|_| !self.is_masked)
    }

    /// The whole diagram: the steps that all requests share, then the branches, then the final gate.
    pub fn pieces(&self, detail: Detail) -> Vec<Piece> {
        let compiled = &self.solved.compiled;
        let mut pieces = self.on_path(0, detail).pieces(0..self.solved.shared_steps);
        if compiled.has_branches() {
            pieces.push(Piece::Branches(self.branches(detail)));
        }
        let whole_run = &compiled.scenario.whole_run;
        if whole_run.gate.on {
            let restarts = if whole_run.restarts > 0 { format!(" ↺{}", whole_run.restarts) } else { String::new() };
            pieces.push(Piece::FinalGate(format!("◆ final gate{restarts}")));
        }
        pieces
    }

    /// One path from its start to its end.
    pub fn whole_path(&self, path: usize, detail: Detail) -> Vec<Piece> {
        self.on_path(path, detail).pieces(0..self.solved.compiled.path(path).chain.steps)
    }

    fn branches(&self, detail: Detail) -> Vec<BranchRow> {
        let compiled = &self.solved.compiled;
        let mut by_share: Vec<_> = compiled.paths().collect();
        by_share.sort_by(|a, b| b.share.total_cmp(&a.share));
        let in_a_branch = |at: Option<PathLinkId>| at.filter(|at| at.link_id.step >= self.solved.shared_steps);
        let marked = [self.selected, self.weakest()].into_iter().filter_map(in_a_branch).map(|at| at.path);
        let wanted = self.path_shown_alone.into_iter().chain(marked).chain(by_share.iter().map(|path| path.number));
        let shown = first_few(wanted, detail.parts);
        let mut rows: Vec<_> = shown.iter().map(|&number| self.branch(compiled.path(number), detail)).collect();
        if shown.len() < by_share.len() {
            let hidden = by_share.iter().filter(|path| !shown.contains(&path.number));
            rows.push(BranchRow {
                start: None,
                name: format!("{} more", by_share.len() - shown.len()),
                share: share_text(hidden.map(|path| path.share).sum()),
                is_singled_out: false,
                pieces: Vec::new(),
            });
        }
        rows
    }

    fn branch(&self, path: RunPath, detail: Detail) -> BranchRow {
        let link_id = self.solved.first_own_link_id(path.number).unwrap_or(LinkId::step(0));
        BranchRow {
            start: Some(PathLinkId { path: path.number, link_id }),
            name: shorten(path.branch.map_or("", |branch| branch.as_str()), detail.name),
            share: share_text(path.share),
            is_singled_out: self.path_shown_alone == Some(path.number),
            pieces: self.on_path(path.number, detail).pieces(self.solved.shared_steps..path.chain.steps),
        }
    }

    fn on_path(&self, path: usize, detail: Detail) -> PathDiagramBuilder<'_> {
        let is_on_path = |at: &PathLinkId| at.path == path || at.link_id.step < self.solved.shared_steps;
        PathDiagramBuilder {
            solved: self.solved,
            path: self.solved.compiled.path(path),
            outline: self.solved.outline(path),
            selected: self.selected.filter(is_on_path).map(|at| at.link_id),
            weakest: self.weakest().filter(is_on_path).map(|at| at.link_id),
            is_masked: self.is_masked,
            detail,
        }
    }
}

struct PathDiagramBuilder<'a> {
    solved: &'a Solved,
    path: RunPath<'a>,
    outline: &'a Outline,
    selected: Option<LinkId>,
    weakest: Option<LinkId>,
    is_masked: bool,
    detail: Detail,
}

fn gap(parts: usize) -> Piece {
    Piece::Gap(format!("… {} more …", grouped(parts as u64)))
}

impl PathDiagramBuilder<'_> {
    /// These steps must not start or end inside a fork.
    fn pieces(&self, steps: Range<u32>) -> Vec<Piece> {
        if steps.is_empty() {
            return Vec::new();
        }
        let parts = &self.path.chain.parts;
        let holding = |step: u32| parts.partition_point(|part| part.steps.end <= step);
        let first = holding(steps.start);
        let last = holding(steps.end - 1);
        let marked = |link_id: Option<LinkId>| {
            link_id.filter(|link_id| steps.contains(&link_id.step)).map(|link_id| holding(link_id.step))
        };
        let wanted = [marked(self.selected), Some(first), Some(last), marked(self.weakest)];
        let shown = first_few(wanted.into_iter().flatten().chain(first..=last), self.detail.parts);

        let mut pieces = Vec::new();
        let mut next = first;
        for group in shown.chunk_by(|&a, &b| parts[a].fork.is_some() && parts[a].fork == parts[b].fork) {
            let whole = parts[group[0]].fork.clone().unwrap_or(group[0]..group[0] + 1);
            if whole.start > next {
                pieces.push(gap(whole.start - next));
            }
            let mut lanes: Vec<_> = group.iter().map(|&part| self.part(part, &steps)).collect();
            if group.len() < whole.len() {
                let first_hidden = whole.clone().zip(group).position(|(lane, shown)| lane != *shown);
                lanes.insert(first_hidden.unwrap_or(group.len()), gap(whole.len() - group.len()));
            }
            match self.connector(parts[whole.end - 1].steps.end - 1, &[Role::Merge]) {
                Some(merge) => pieces.push(Piece::Fork { lanes, merge }),
                None => pieces.extend(lanes),
            }
            next = whole.end;
        }
        if last >= next {
            pieces.push(gap(last + 1 - next));
        }
        pieces
    }

    /// As much of a part as lies within these steps.
    fn part(&self, part: usize, within: &Range<u32>) -> Piece {
        let chain = self.path.chain;
        let own = &chain.parts[part].steps;
        let steps = own.start.max(within.start)..own.end.min(within.end);
        let mut links = Vec::from_iter(self.connector(steps.start, &BEFORE_A_PART));
        links.extend(self.cuts(&steps).windows(2).map(|cut| self.steps(cut[0]..cut[1])));
        links.extend(self.connector(steps.end - 1, &[Role::Report]));
        let is_named = chain.parts.len() > 1 || chain.parts[part].label.is_some();
        Piece::Part { name: is_named.then(|| shorten(&links::part_name(chain, part), self.detail.name.max(10))), links }
    }

    /// The steps at which boxes start, and the end of the last.
    fn cuts(&self, steps: &Range<u32>) -> Vec<u32> {
        let most = self.detail.boxes;
        let count = steps.len() as u32;
        let changes = self.outline.changes(steps);
        let mut cuts: Vec<u32> = if count <= most && (count <= 12 || changes.len() >= 12) {
            steps.clone().collect()
        } else if changes.len() < most as usize {
            changes.to_vec()
        } else {
            let groups = most.min(8);
            (0..groups).map(|group| steps.start + group * count / groups).collect()
        };
        let marked = [self.selected.filter(|_| most > 1), self.weakest.filter(|_| most > 2)];
        let alone =
            marked.into_iter().flatten().filter(|link_id| link_id.role == Role::Step && steps.contains(&link_id.step));
        cuts.extend(alone.flat_map(|link_id| [link_id.step, link_id.step + 1]).chain([steps.start, steps.end]));
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    }

    /// A chance without its percent sign.
    fn number(&self, accuracy: f64) -> String {
        if self.is_masked { "?".into() } else { words::fine_percent(accuracy).replace('%', "") }
    }

    fn mark(&self, guard: usize) -> CheckpointMark {
        CheckpointMark::of(&self.path.tree.guards[guard])
    }

    fn connector(&self, step: u32, roles: &[Role]) -> Option<LinkBox> {
        let link_id = self.outline.joint(step, roles)?;
        let accuracy = self.path.chain.links[self.outline.link(link_id)].accuracy;
        let block = self.path.chain.block_of(self.outline.link(link_id));
        let needed = links::lanes_needed(self.path.chain, block.part).filter(|_| link_id.role == Role::Merge);
        Some(LinkBox {
            at: PathLinkId { path: self.path.number, link_id },
            steps: 1,
            kind: LinkKind::Connector,
            name: link_id.role.word().into(),
            accuracy: (!self.is_masked).then_some(accuracy),
            chance: self.number(accuracy),
            notes: Vec::from_iter(needed),
            checkpoint: self.outline.guard_after(link_id).map(|guard| self.mark(guard)),
            is_weakest: self.weakest == Some(link_id),
            is_selected: self.selected == Some(link_id),
        })
    }

    fn steps(&self, steps: Range<u32>) -> LinkBox {
        let Self { path, outline, .. } = *self;
        let count = steps.len() as u32;
        let first = LinkId::step(steps.start);
        let link = outline.link(first);
        let block = path.chain.block_of(link);
        let entry_of = |step| path.chain.block_of(outline.link(LinkId::step(step))).detail.map(|detail| detail.entry);
        let is_one_entry = entry_of(steps.start) == entry_of(steps.end - 1);
        let is_listed = !path.scenario.task.steps.list().is_empty();
        let name = if count == 1 || (is_listed && is_one_entry) {
            let name = links::steps_name(path, block, steps.start - block.step, count);
            shorten(&self.solved.with_step_noun(name), self.detail.name)
        } else {
            format!("{}s {}–{}", self.solved.step_noun(), steps.start + 1, steps.end)
        };
        let is_even = outline.changes(&steps).is_empty();
        let accuracy = if is_even { path.chain.links[link].accuracy } else { outline.mean_accuracy(&steps) };
        let about = if is_even { "" } else { "~" };
        let times = if count > 1 { format!(" ×{}", grouped(count.into())) } else { String::new() };
        let is_inside = outline.guard_after(LinkId::step(steps.end - 1)).is_none();
        let holds = |link_id: Option<LinkId>| {
            link_id.is_some_and(|link_id| link_id.role == Role::Step && steps.contains(&link_id.step))
        };
        let is_tool = is_one_entry && !path.chain.links[link].calls_model;
        LinkBox {
            at: PathLinkId { path: path.number, link_id: first },
            steps: count,
            kind: if is_tool { LinkKind::Tool } else { LinkKind::ModelCall },
            name,
            accuracy: (!self.is_masked).then_some(accuracy),
            chance: format!("{about}{}{times}", self.number(accuracy)),
            notes: if is_one_entry { step_notes(path, link) } else { Vec::new() },
            checkpoint: outline.last_guard(&steps).map(|guard| CheckpointMark { is_inside, ..self.mark(guard) }),
            // A mean can hide the weakest step, and would then look wrongly marked.
            is_weakest: is_even && holds(self.weakest),
            is_selected: holds(self.selected),
        }
    }
}
