//! The paths of a solved board, and how a selected link moves within and between them.

use std::ops::Range;

use super::solved::Solved;
use crate::analysis::explain::outline::{LinkId, Outline, PathLinkId};
use crate::engine::{Figures, Point, Role, RunPath};
use crate::scenario::{Name, Partition, preset};

/// All that the board shows of one kind of request.
#[derive(Debug)]
pub struct SolvedPath {
    pub figures: Figures,
    pub curve: Vec<Point>,
    pub outline: Outline,
}

impl Solved {
    /// The path of the branch with this name, if the task still has it.
    pub fn path_of(&self, branch: Option<Name>) -> Option<RunPath<'_>> {
        branch.and_then(|_| self.compiled.paths().find(|path| path.branch == branch))
    }

    pub fn outline(&self, path: usize) -> &Outline {
        &self.paths[path.min(self.paths.len() - 1)].outline
    }

    /// A link's path, and its place in that path's links.
    pub fn link_at(&self, at: PathLinkId) -> (RunPath<'_>, usize) {
        (self.compiled.path(at.path), self.outline(at.path).link(at.link_id))
    }

    /// What a step with no name is called. In the task of ten agents it is an agent, unless the design has its own.
    pub fn step_noun(&self) -> &'static str {
        let scenario = &self.compiled.scenario;
        let is_ten_agents = preset::find("ten-agents").is_some_and(|task| scenario.name == task.title);
        if is_ten_agents && scenario.strategy.partition != Partition::Agents { "agent" } else { "step" }
    }

    /// A name such as "step 3" or "steps 2–9" with this board's noun. A name that the user gave stays as it is.
    pub fn with_step_noun(&self, name: String) -> String {
        let is_unnamed = self.compiled.scenario.task.steps.list().iter().all(|step| step.name.is_none());
        if is_unnamed { name.replacen("step", self.step_noun(), 1) } else { name }
    }

    /// What a link is called. One that only some requests reach is named with its branch.
    pub fn name_of(&self, at: PathLinkId) -> String {
        let path = self.compiled.path(at.path);
        let name = self.outline(at.path).name(path, at.link_id);
        let name = if at.link_id.role == Role::Step { self.with_step_noun(name) } else { name };
        match path.branch.filter(|_| at.link_id.step >= self.shared_steps) {
            Some(branch) => format!("{branch}: {name}"),
            None => name,
        }
    }

    /// The entry of the task's steps that a link goes with, and how many steps of that entry come before.
    pub fn entry_at(&self, at: PathLinkId) -> (usize, u32) {
        let (path, link) = self.link_at(PathLinkId { link_id: LinkId::step(at.link_id.step), ..at });
        let block = path.chain.block_of(link);
        block.detail.map_or((0, 0), |detail| (detail.entry as usize, detail.offset + at.link_id.step - block.step))
    }

    /// A path's first link after the steps that all paths share, if it has one.
    pub fn first_own_link_id(&self, path: usize) -> Option<LinkId> {
        self.outline(path).first_link_at(self.shared_steps)
    }

    /// The next link or the previous one, as the diagram is read: the shared steps, and then each branch in turn.
    pub fn neighbour(&self, from: PathLinkId, is_forward: bool) -> PathLinkId {
        let link_id = self.outline(from.path).moved(from.link_id, if is_forward { 1 } else { -1 });
        let start_of = |path| Some(PathLinkId { path, link_id: self.first_own_link_id(path)? });
        let in_other_path = if is_forward && link_id == from.link_id {
            (from.path + 1..self.paths.len()).find_map(start_of)
        } else if !is_forward && start_of(from.path) == Some(from) {
            let earlier = (0..from.path).rev().find_map(start_of);
            earlier.map(|start| PathLinkId { link_id: self.outline(start.path).last_link(), ..start })
        } else {
            None
        };
        in_other_path.unwrap_or(PathLinkId { link_id, ..from })
    }

    /// The place in a path's links of the first one that not all paths share.
    pub fn first_own_link(&self, path: usize) -> usize {
        let own = self.first_own_link_id(path).map(|link_id| self.outline(path).link(link_id));
        own.unwrap_or(self.compiled.path(path).chain.links.len())
    }

    /// The links of one path, or else of all, with the shared ones listed once.
    pub fn link_list(&self, only: Option<usize>) -> LinkList {
        let listed = |path: RunPath| {
            let first = if only.is_some() || path.number == 0 { 0 } else { self.first_own_link(path.number) };
            (path.number, first..path.chain.links.len())
        };
        LinkList(self.compiled.paths().filter(|path| only.is_none_or(|only| only == path.number)).map(listed).collect())
    }

    /// A link's id. For equal steps that are kept once, it is the first that only this path has, or else the first.
    pub fn link_id_of(&self, path: usize, link: usize) -> PathLinkId {
        let own = self.first_own_link_id(path).filter(|_| link == self.first_own_link(path));
        PathLinkId { path, link_id: own.unwrap_or(self.outline(path).link_id_of(link)) }
    }
}

/// Rows of links: for each path's number, a stretch of its links.
pub struct LinkList(Vec<(usize, Range<usize>)>);

impl LinkList {
    pub fn rows(&self) -> usize {
        self.0.iter().map(|(_, links)| links.len()).sum()
    }

    pub fn row_of(&self, path: usize, link: usize) -> usize {
        let rows_before = |(own, links): &(usize, Range<usize>)| match own.cmp(&path) {
            std::cmp::Ordering::Less => links.len(),
            std::cmp::Ordering::Equal => link.saturating_sub(links.start),
            std::cmp::Ordering::Greater => 0,
        };
        self.0.iter().map(rows_before).sum()
    }

    /// The path and the link in a row.
    pub fn at(&self, mut row: usize) -> Option<(usize, usize)> {
        for (path, links) in &self.0 {
            if row < links.len() {
                return Some((*path, links.start + row));
            }
            row -= links.len();
        }
        None
    }
}
