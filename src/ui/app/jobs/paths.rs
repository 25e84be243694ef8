//! The paths of a solved board, and how a selected link moves within and between them.

use std::ops::Range;

use super::solved::Solved;
use crate::analysis::explain::outline::{Outline, PathSpot, Spot};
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
        branch.and_then(|_| self.model.paths().find(|path| path.branch == branch))
    }

    pub fn outline(&self, path: usize) -> &Outline {
        &self.paths[path.min(self.paths.len() - 1)].outline
    }

    /// A link's path, and its place in that path's links.
    pub fn link_at(&self, at: PathSpot) -> (RunPath<'_>, usize) {
        (self.model.path(at.path), self.outline(at.path).link(at.spot))
    }

    /// What a step with no name is called. In the task of ten agents it is an agent, unless the design has its own.
    pub fn step_noun(&self) -> &'static str {
        let scenario = &self.model.scenario;
        let is_ten_agents = preset::find("ten-agents").is_some_and(|task| scenario.name == task.title);
        if is_ten_agents && scenario.strategy.partition != Partition::Agents { "agent" } else { "step" }
    }

    /// A name such as "step 3" or "steps 2–9" with this board's noun. A name that the user gave stays as it is.
    pub fn with_step_noun(&self, name: String) -> String {
        let is_unnamed = self.model.scenario.task.steps.list().iter().all(|step| step.name.is_none());
        if is_unnamed { name.replacen("step", self.step_noun(), 1) } else { name }
    }

    /// What a link is called. One that only some requests reach is named with its branch.
    pub fn name_of(&self, at: PathSpot) -> String {
        let path = self.model.path(at.path);
        let name = self.outline(at.path).name(path, at.spot);
        let name = if at.spot.role == Role::Step { self.with_step_noun(name) } else { name };
        match path.branch.filter(|_| at.spot.step >= self.shared_steps) {
            Some(branch) => format!("{branch}: {name}"),
            None => name,
        }
    }

    /// The entry of the task's steps that a link goes with, and how many steps of that entry come before.
    pub fn entry_at(&self, at: PathSpot) -> (usize, u32) {
        let (path, link) = self.link_at(PathSpot { spot: Spot::step(at.spot.step), ..at });
        let block = path.chain.block_of(link);
        block.detail.map_or((0, 0), |detail| (detail.entry as usize, detail.offset + at.spot.step - block.step))
    }

    /// A path's first link after the steps that all paths share, if it has one.
    pub fn first_own_spot(&self, path: usize) -> Option<Spot> {
        self.outline(path).first_spot_at(self.shared_steps)
    }

    /// The next link or the previous one, as the diagram is read: the shared steps, and then each branch in turn.
    pub fn neighbour(&self, from: PathSpot, is_forward: bool) -> PathSpot {
        let spot = self.outline(from.path).moved(from.spot, if is_forward { 1 } else { -1 });
        let start_of = |path| Some(PathSpot { path, spot: self.first_own_spot(path)? });
        let in_other_path = if is_forward && spot == from.spot {
            (from.path + 1..self.paths.len()).find_map(start_of)
        } else if !is_forward && start_of(from.path) == Some(from) {
            let earlier = (0..from.path).rev().find_map(start_of);
            earlier.map(|start| PathSpot { spot: self.outline(start.path).last_spot(), ..start })
        } else {
            None
        };
        in_other_path.unwrap_or(PathSpot { spot, ..from })
    }

    /// The place in a path's links of the first one that not all paths share.
    pub fn first_own_link(&self, path: usize) -> usize {
        let own = self.first_own_spot(path).map(|spot| self.outline(path).link(spot));
        own.unwrap_or(self.model.path(path).chain.links.len())
    }

    /// The links of one path, or else of all, with the shared ones listed once.
    pub fn link_list(&self, only: Option<usize>) -> LinkList {
        let listed = |path: RunPath| {
            let first = if only.is_some() || path.number == 0 { 0 } else { self.first_own_link(path.number) };
            (path.number, first..path.chain.links.len())
        };
        LinkList(self.model.paths().filter(|path| only.is_none_or(|only| only == path.number)).map(listed).collect())
    }

    /// The first spot of one of a path's links that is the path's own, or else its first.
    pub fn spot_of(&self, path: usize, link: usize) -> PathSpot {
        let own = self.first_own_spot(path).filter(|_| link == self.first_own_link(path));
        PathSpot { path, spot: own.unwrap_or(self.outline(path).spot_of(link)) }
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
