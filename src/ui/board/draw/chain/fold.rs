//! What the diagram shows: which branches and parts, and which steps fold into one cell.

use std::ops::Range;

use crate::analysis::explain::links;
use crate::analysis::explain::outline::{LinkId, Outline, PathLinkId};
use crate::analysis::wording::words;
use crate::base::text::{grouped, shorten};
use crate::engine::{Role, RunPath};
use crate::scenario::{Partition, Safeguards};
use crate::ui::canvas::width;
use crate::ui::jobs::Solved;
use crate::ui::wording::share_text;

const BEFORE_A_PART: [Role; 3] = [Role::Route, Role::Handoff, Role::Brief];
const LONGEST_NAME: usize = 22;
const LONGEST_LABEL: usize = 14;
const LONGEST_SHORT_LABEL: usize = 8;
/// A part that has too many steps to show is cut into at most this many equal stretches.
const MOST_STRETCHES: u32 = 8;

/// Which picture a design has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Structure {
    Loop,
    Graph,
    /// Agents that hand the work on, with no lead.
    Relay,
    Team,
}

impl Structure {
    pub fn of(solved: &Solved) -> Self {
        let path = solved.path();
        match path.chain.strategy.partition {
            Partition::Global => Self::Loop,
            Partition::Graph => Self::Graph,
            Partition::Agents if path.chain.links[0].role == Role::Brief => Self::Team,
            Partition::Agents => Self::Relay,
        }
    }
}

/// How far a diagram is folded.
#[derive(Clone, Copy)]
pub struct Fold {
    /// The most cells in a part, before the selected and the weakest step get their own.
    pub cells: u32,
    /// Whether the repeats of one entry of the task's list share a cell.
    pub joins_repeats: bool,
    /// The most parts of a path, and the most branches.
    pub parts: usize,
}

/// A text that is measured once.
#[derive(Clone, Default)]
pub struct Text {
    pub text: String,
    pub width: u16,
}

impl<S: Into<String>> From<S> for Text {
    fn from(text: S) -> Self {
        let text = text.into();
        Self { width: width(&text), text }
    }
}

/// A link, or several steps that are drawn as one.
pub struct Cell {
    pub at: PathLinkId,
    /// How many steps it stands for, from `at` on. If several, that number as "×5" and as "5 steps ".
    pub steps: u32,
    pub times: Text,
    pub count: Text,
    pub name: Text,
    /// Where the name is best broken into two rows, in bytes, and the width of the longer row.
    pub name_break: (usize, u16),
    /// "tool", or the model where it is not the lever's.
    pub tag: Text,
    /// Its chance of being right, unless the figures are hidden.
    pub accuracy: Option<f64>,
    /// That chance without its percent sign, with decimals and without.
    pub fine: Text,
    pub whole: Text,
    pub check: Option<&'static str>,
    pub is_loop: bool,
    pub is_weakest: bool,
    pub is_selected: bool,
}

/// A node's or an agent's steps, between the links that lead in and out.
pub struct Part {
    pub label: Text,
    pub short_label: Text,
    /// The name of its steps, if they have one name and it has no other. It heads cells that show no names.
    pub step_name: Option<Text>,
    pub before: Option<Cell>,
    pub cells: Vec<Cell>,
    pub report: Option<Cell>,
}

pub enum Piece {
    Part(Box<Part>),
    Fork(Box<Fork>),
    Branches(Vec<Branch>),
    /// Says how many parts were left out.
    Gap(Text),
    FinalCheck,
}

pub struct Fork {
    pub lanes: Vec<Piece>,
    pub merge: Cell,
    /// ", 3 of 5 needed", if it has lanes to spare.
    pub needed: Text,
}

pub struct Branch {
    /// Where the branch starts. The row that stands for all the branches that were left out has no start.
    pub start: Option<PathLinkId>,
    /// Its name and share.
    pub label: Text,
    pub is_shown_alone: bool,
    pub pieces: Vec<Piece>,
}

/// The board's paths, with what must stay in sight however they are folded.
pub struct DiagramBuilder<'a> {
    pub solved: &'a Solved,
    pub selected: Option<PathLinkId>,
    pub path_shown_alone: Option<usize>,
    pub is_masked: bool,
    /// What a step with no name is called.
    pub step_noun: &'static str,
}

/// ◆ where answers are judged, and ○ where only a failure is dealt with.
pub fn check_sign(guard: &Safeguards) -> &'static str {
    if guard.can_reject() { "◆" } else { "○" }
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

/// The space that leaves the two rows of a name most even, and the width of the longer.
fn best_break(name: &str) -> (usize, u16) {
    let breaks = name.match_indices(' ').map(|(at, _)| (at, width(&name[..at]).max(width(&name[at + 1..]))));
    breaks.min_by_key(|(_, longer)| *longer).unwrap_or((name.len(), width(name)))
}

impl DiagramBuilder<'_> {
    pub fn weakest(&self) -> Option<PathLinkId> {
        self.solved.weakest.filter(|_| !self.is_masked)
    }

    /// The whole diagram: the steps that all requests share, then the branches, then the final check.
    pub fn pieces(&self, fold: Fold) -> Vec<Piece> {
        let compiled = &self.solved.compiled;
        let mut pieces = self.on_path(0, fold).pieces(0..self.solved.shared_steps);
        if compiled.has_branches() {
            pieces.push(Piece::Branches(self.branches(fold)));
        }
        if compiled.scenario.whole_run.gate.on {
            pieces.push(Piece::FinalCheck);
        }
        pieces
    }

    fn branches(&self, fold: Fold) -> Vec<Branch> {
        let compiled = &self.solved.compiled;
        let mut by_share: Vec<_> = compiled.paths().collect();
        by_share.sort_by(|a, b| b.share.total_cmp(&a.share));
        let in_a_branch = |at: Option<PathLinkId>| at.filter(|at| at.link_id.step >= self.solved.shared_steps);
        let marked = [self.selected, self.weakest()].into_iter().filter_map(in_a_branch).map(|at| at.path);
        let wanted = self.path_shown_alone.into_iter().chain(marked).chain(by_share.iter().map(|path| path.number));
        let shown = first_few(wanted, fold.parts);
        let mut rows: Vec<_> = shown.iter().map(|&number| self.branch(compiled.path(number), fold)).collect();
        if shown.len() < by_share.len() {
            let hidden = by_share.iter().filter(|path| !shown.contains(&path.number));
            let share = share_text(hidden.map(|path| path.share).sum());
            let label = format!("{} more {share}", by_share.len() - shown.len()).into();
            rows.push(Branch { start: None, label, is_shown_alone: false, pieces: Vec::new() });
        }
        rows
    }

    fn branch(&self, path: RunPath, fold: Fold) -> Branch {
        let link_id = self.solved.first_own_link_id(path.number).unwrap_or(LinkId::step(0));
        let name = shorten(path.branch.map_or("", |branch| branch.as_str()), LONGEST_LABEL);
        Branch {
            start: Some(PathLinkId { path: path.number, link_id }),
            label: format!("{name} {}", share_text(path.share)).into(),
            is_shown_alone: self.path_shown_alone == Some(path.number),
            pieces: self.on_path(path.number, fold).pieces(self.solved.shared_steps..path.chain.steps),
        }
    }

    fn on_path(&self, path: usize, fold: Fold) -> PathBuilder<'_> {
        let is_on_path = |at: &PathLinkId| at.path == path || at.link_id.step < self.solved.shared_steps;
        PathBuilder {
            diagram: self,
            path: self.solved.compiled.path(path),
            outline: self.solved.outline(path),
            selected: self.selected.filter(is_on_path).map(|at| at.link_id),
            weakest: self.weakest().filter(is_on_path).map(|at| at.link_id),
            fold,
        }
    }
}

struct PathBuilder<'a> {
    diagram: &'a DiagramBuilder<'a>,
    path: RunPath<'a>,
    outline: &'a Outline,
    selected: Option<LinkId>,
    weakest: Option<LinkId>,
    fold: Fold,
}

fn gap(parts: usize) -> Piece {
    Piece::Gap(format!("{} more", grouped(parts as u64)).into())
}

impl PathBuilder<'_> {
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
        let shown = first_few(wanted.into_iter().flatten().chain(first..=last), self.fold.parts);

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
            match self.passage(parts[whole.end - 1].steps.end - 1, &[Role::Merge]) {
                Some(merge) => {
                    let needed = links::lanes_needed(self.path.chain, whole.start);
                    let needed = needed.map_or(Text::default(), |needed| format!(", {needed}").into());
                    pieces.push(Piece::Fork(Box::new(Fork { lanes, merge, needed })));
                }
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
        let own = &chain.parts[part];
        let steps = own.steps.start.max(within.start)..own.steps.end.min(within.end);
        let (entry, end_of_entry) = self.entry_at(steps.start);
        let listed = self.path.scenario.task.steps.list();
        let is_whole_entry = listed.len() > 1 && end_of_entry >= steps.end && own.label.is_none();
        let step_name = listed.get(entry).and_then(|step| step.name.as_deref()).filter(|_| is_whole_entry);
        let is_nameless = own.label.is_none() && chain.strategy.partition == Partition::Global;
        let label = if is_nameless { String::new() } else { shorten(&links::part_name(chain, part), LONGEST_LABEL) };
        let short_label = match own.label.as_deref().or(step_name) {
            Some(name) => shorten(name.split(' ').next().unwrap_or(name), LONGEST_SHORT_LABEL),
            None if is_nameless => String::new(),
            None => (part + 1).to_string(),
        };
        Piece::Part(Box::new(Part {
            label: label.into(),
            short_label: short_label.into(),
            step_name: step_name.map(|name| shorten(name, LONGEST_LABEL).into()),
            before: self.passage(steps.start, &BEFORE_A_PART),
            cells: self.cuts(&steps).windows(2).map(|cut| self.steps(cut[0]..cut[1])).collect(),
            report: self.passage(steps.end - 1, &[Role::Report]),
        }))
    }

    /// A step's entry in the task's list, and the first step after that entry.
    fn entry_at(&self, step: u32) -> (usize, u32) {
        let at = PathLinkId { path: self.path.number, link_id: LinkId::step(step) };
        let (entry, offset) = self.diagram.solved.entry_at(at);
        let listed = self.path.scenario.task.steps.list().get(entry);
        (entry, listed.map_or(self.path.chain.steps, |listed| step - offset + listed.times()))
    }

    /// The steps at which cells start, and the end of the last.
    fn cuts(&self, steps: &Range<u32>) -> Vec<u32> {
        let Fold { cells, joins_repeats, .. } = self.fold;
        let count = steps.len() as u32;
        let next_entry = |step: &u32| Some(self.entry_at(*step).1).filter(|next| *next < steps.end);
        let mut cuts: Vec<u32> = if count <= cells && !joins_repeats {
            steps.clone().collect()
        } else {
            std::iter::successors(Some(steps.start), next_entry).take(cells as usize + 1).collect()
        };
        let is_one_slope = cuts.len() == 1 && !joins_repeats && self.outline.changes(steps).len() > 1;
        if cuts.len() > cells as usize || is_one_slope {
            let stretches = if cells > 2 { cells.min(MOST_STRETCHES) } else { 1 };
            cuts = (0..stretches).map(|stretch| steps.start + stretch * count / stretches).collect();
        }
        let marked = [self.selected.filter(|_| cells > 1), self.weakest.filter(|_| cells > 2 && !joins_repeats)];
        let alone =
            marked.into_iter().flatten().filter(|link_id| link_id.role == Role::Step && steps.contains(&link_id.step));
        cuts.extend(alone.flat_map(|link_id| [link_id.step, link_id.step + 1]).chain([steps.end]));
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    }

    /// A cell for one link, with no name.
    fn cell(&self, link_id: LinkId, accuracy: f64, is_mean: bool, guard: Option<usize>) -> Cell {
        let accuracy = Some(accuracy).filter(|_| !self.diagram.is_masked);
        let about = if is_mean { "~" } else { "" };
        let fine = accuracy.map_or("?".into(), |own| [about, words::fine_percent(own).trim_end_matches('%')].concat());
        // Nothing is rounded to a certainty.
        let rounded = accuracy.map(|own| (100.0 * own).round() as u8).filter(|own| (1..100).contains(own));
        let whole = rounded.map_or_else(|| fine.trim_end_matches(".0").into(), |own| format!("{about}{own}"));
        Cell {
            at: PathLinkId { path: self.path.number, link_id },
            steps: 1,
            times: Text::default(),
            count: Text::default(),
            name: Text::default(),
            name_break: (0, 0),
            tag: Text::default(),
            accuracy,
            fine: fine.into(),
            whole: whole.into(),
            check: guard.map(|guard| check_sign(&self.path.tree.guards[guard])),
            is_loop: false,
            is_weakest: self.weakest == Some(link_id),
            is_selected: self.selected == Some(link_id),
        }
    }

    /// The route, handoff, brief, report or merge that goes with a step.
    fn passage(&self, step: u32, roles: &[Role]) -> Option<Cell> {
        let link_id = self.outline.joint(step, roles)?;
        let accuracy = self.path.chain.links[self.outline.link(link_id)].accuracy;
        Some(self.cell(link_id, accuracy, false, self.outline.guard_after(link_id)))
    }

    fn steps(&self, steps: Range<u32>) -> Cell {
        let Self { path, outline, diagram, .. } = *self;
        let count = steps.len() as u32;
        let first = LinkId::step(steps.start);
        let link = outline.link(first);
        let block = path.chain.block_of(link);
        let (entry, end_of_entry) = self.entry_at(steps.start);
        let is_one_entry = steps.end <= end_of_entry;
        let listed = path.scenario.task.steps.list().get(entry).filter(|_| is_one_entry);
        let name = match listed {
            Some(step) if step.name.is_some() || diagram.step_noun == "step" => {
                shorten(&links::steps_name(path, block, steps.start - block.step, count), LONGEST_NAME)
            }
            _ if count == 1 => format!("{} {}", diagram.step_noun, steps.end),
            _ => format!("{}s {}–{}", diagram.step_noun, steps.start + 1, steps.end),
        };
        let tag = match block.detail.filter(|_| is_one_entry) {
            Some(_) if !path.chain.links[link].calls_model => "tool".into(),
            Some(detail) if detail.model != path.chain.strategy.model => {
                format!("on {}", shorten(detail.model.as_str(), LONGEST_LABEL))
            }
            _ => String::new(),
        };
        let is_mean = !outline.changes(&steps).is_empty();
        let accuracy = if is_mean { outline.mean_accuracy(&steps) } else { path.chain.links[link].accuracy };
        let holds = |link_id: Option<LinkId>| {
            link_id.is_some_and(|link_id| link_id.role == Role::Step && steps.contains(&link_id.step))
        };
        let several = (count > 1).then(|| grouped(count.into()));
        Cell {
            steps: count,
            times: several.as_ref().map_or(Text::default(), |count| format!("×{count}").into()),
            count: several.map_or(Text::default(), |count| format!("{count} {}s ", diagram.step_noun).into()),
            name_break: best_break(&name),
            name: name.into(),
            tag: tag.into(),
            is_loop: listed.is_some_and(|step| step.turns().is_some()),
            is_weakest: holds(self.weakest),
            is_selected: holds(self.selected),
            ..self.cell(first, accuracy, is_mean, outline.last_guard(&steps))
        }
    }
}
