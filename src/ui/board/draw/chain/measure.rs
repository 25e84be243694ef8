//! The size of each piece of the diagram in a given form. It is all integers: nothing is built or written.

use ratatui::layout::Size;

use super::fold::{Branch, Cell, Fork, Part, Piece, Structure, Text};
use crate::engine::Role;

pub const ARROW: u16 = 2;
pub const MERGE: &str = "merge";
/// The columns on each side of what a loop's ring encloses.
pub const RING: u16 = 2;
pub const LEAD: &str = "  lead  ";

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Digits {
    Whole,
    Fine,
    /// With decimals and the percent sign.
    Percent,
}

/// What a part is called: "agent 2", "2", or nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labels {
    Full,
    Short,
    None,
}

/// How the diagram is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub structure: Structure,
    /// Whether agents hang from their lead in one row, which they do unless the task has branches.
    pub is_hung: bool,
    /// Whether the loop has its ring, and the team its lead.
    pub has_outline: bool,
    pub is_boxed: bool,
    /// Whether each lane and branch is one row.
    pub has_slim_lanes: bool,
    pub labels: Labels,
    /// Whether a cell is one row, with its name first. Otherwise it is a column: bar, figure, name, tag.
    pub is_inline: bool,
    /// The rows of cells in a part.
    pub rows: u16,
    pub name_rows: u16,
    pub has_tags: bool,
    /// The length of a full bar: in rows, or in columns where cells are inline.
    pub bar: u16,
    pub digits: Digits,
    /// Whether a cell with no name says "5 steps", and not "×5".
    pub has_counts_in_words: bool,
    /// Whether routes, handoffs, briefs and reports have their chances beside them.
    pub has_passage_figures: bool,
    /// Whether briefs and reports have a row between the lead and its agents.
    pub has_messages: bool,
    /// The rows of the lead's block, 1 or 3.
    pub lead_rows: u16,
    /// The columns inside each side of a box, and added to each arrow.
    pub padding: u16,
    /// The columns that are added to each cell and each arrow.
    pub stretch: u16,
    /// Whether this is the form inside a lane or a branch.
    pub is_in_lane: bool,
}

/// How a part's cells are set out. Where they take several rows, all are equally wide.
pub struct Grid {
    pub per_row: usize,
    /// The widest cell, and the highest.
    pub cell: Size,
    /// The widest name and figure, by which inline cells line up.
    pub name: u16,
    pub figure: u16,
    pub size: Size,
}

fn beside(sizes: impl Iterator<Item = Size>, gap: u16) -> Size {
    let join = |a: Size, b: Size| Size::new(a.width.saturating_add(b.width + gap), a.height.max(b.height));
    sizes.reduce(join).unwrap_or_default()
}

fn stacked(sizes: impl Iterator<Item = Size>) -> Size {
    sizes.fold(Size::ZERO, |a, b| Size::new(a.width.max(b.width), a.height.saturating_add(b.height)))
}

/// A width with a space after it, unless it is nothing.
pub fn spaced(width: u16) -> u16 {
    width + u16::from(width > 0)
}

impl Form {
    pub fn in_lane(self) -> Self {
        let lane = Self { is_in_lane: true, ..self };
        let slim = Self { is_inline: self.name_rows > 0, rows: 1, bar: 0, is_boxed: false, ..lane };
        if self.has_slim_lanes { slim } else { lane }
    }

    pub fn has_boxes(&self) -> bool {
        self.is_boxed && self.structure != Structure::Loop
    }

    pub fn chance<'a>(&self, cell: &'a Cell) -> &'a Text {
        if self.digits == Digits::Whole { &cell.whole } else { &cell.fine }
    }

    /// A chance with all that goes with it: the percent sign, the count of steps and the marks.
    pub fn figure(&self, cell: &Cell) -> u16 {
        let signs = [self.digits == Digits::Percent, cell.is_weakest, cell.is_loop, cell.check.is_some()];
        let times = match self.digits {
            _ if self.has_counts_in_words => cell.count.width,
            Digits::Whole => cell.times.width,
            _ => spaced(cell.times.width),
        };
        self.chance(cell).width + times + signs.into_iter().map(u16::from).sum::<u16>()
    }

    pub fn tag(&self, cell: &Cell) -> u16 {
        if self.has_tags && self.name_rows > 0 { cell.tag.width } else { 0 }
    }

    pub fn cell(&self, cell: &Cell) -> Size {
        let (figure, tag) = (self.figure(cell), self.tag(cell));
        if self.is_inline {
            return Size::new(spaced(cell.name.width) + spaced(self.bar) + figure + spaced(tag), 1);
        }
        let (name, name_rows) = match self.name_rows {
            0 => (0, 0),
            2 if cell.name_break.1 < cell.name.width => (cell.name_break.1, 2),
            _ => (cell.name.width, 1),
        };
        Size::new(figure.max(name).max(tag) + self.stretch, self.bar + 1 + name_rows + u16::from(tag > 0))
    }

    /// The columns between two cells. Names need more than figures do, to be told apart.
    pub fn cell_gap(&self) -> u16 {
        1 + u16::from(self.name_rows > 0)
    }

    pub fn grid(&self, cells: &[Cell]) -> Grid {
        let per_row = cells.len().div_ceil(self.rows.into()).max(1);
        let mut grid = Grid { per_row, cell: Size::ZERO, name: 0, figure: 0, size: Size::ZERO };
        let (mut total, mut tag) = (0, 0);
        for cell in cells {
            let size = self.cell(cell);
            total += size.width + self.cell_gap();
            grid.cell = Size::new(grid.cell.width.max(size.width), grid.cell.height.max(size.height));
            if self.is_inline {
                grid.name = grid.name.max(cell.name.width);
                grid.figure = grid.figure.max(self.figure(cell));
                tag = tag.max(self.tag(cell));
            }
        }
        let rows = cells.len().div_ceil(per_row) as u16;
        if rows > 1 {
            if self.is_inline {
                grid.cell.width = spaced(grid.name) + spaced(self.bar) + grid.figure + spaced(tag);
            }
            total = per_row as u16 * (grid.cell.width + self.cell_gap());
        }
        grid.size = Size::new(total.saturating_sub(self.cell_gap()), rows * grid.cell.height);
        grid
    }

    /// What a part is called, unless its cells say it already.
    pub fn label<'a>(&self, part: &'a Part) -> Option<&'a Text> {
        let is_one_named_row = self.is_in_lane && !self.has_boxes() && part.cells.len() == 1;
        let label = match self.labels {
            Labels::None => return None,
            _ if self.name_rows > 0 && is_one_named_row => return None,
            _ if self.name_rows > 0 => &part.label,
            Labels::Full => part.step_name.as_ref().unwrap_or(&part.label),
            Labels::Short => &part.short_label,
        };
        (label.width > 0).then_some(label)
    }

    /// A part without the links that lead in and out. Its label is on its box, or else before it or above it.
    pub fn body(&self, part: &Part) -> Size {
        let Size { width, height } = self.grid(&part.cells).size;
        let label = self.label(part).map_or(0, |label| label.width);
        if self.has_boxes() {
            Size::new(width.max(label) + 2 + 2 * self.padding, height + 2)
        } else if self.is_in_lane {
            Size::new(spaced(label) + width, height)
        } else {
            Size::new(width.max(label), height + u16::from(label > 0))
        }
    }

    /// The arrow into or out of a part. Beside a part with rows to spare, its chance is under it.
    pub fn passage(&self, cell: &Cell, part_rows: u16) -> u16 {
        let figure = if part_rows > 1 && self.has_passage_figures { self.figure(cell) + self.padding } else { 0 };
        let arrow = match cell.at.link_id.role {
            _ if self.has_boxes() || self.padding > 0 => ARROW + 1,
            // Their signs are arrows already.
            Role::Brief | Role::Report => 1,
            _ => ARROW,
        };
        arrow.max(figure) + self.margin() + self.stretch.min(4)
    }

    /// An agent's brief and report, side by side.
    pub fn messages(&self, part: &Part) -> u16 {
        let message =
            |cell: &Cell| if self.has_passage_figures { 2 + self.figure(cell) } else { 1 + u16::from(cell.is_weakest) };
        let both: u16 = [&part.before, &part.report].into_iter().flatten().map(message).sum();
        if self.has_messages { both.saturating_sub(self.has_passage_figures.into()) } else { 0 }
    }

    /// An arrow that stands for no link.
    pub fn plain_arrow(&self) -> u16 {
        1 + self.padding
    }

    /// The column between an arrow and a part that has no box.
    pub fn margin(&self) -> u16 {
        u16::from(!self.has_boxes())
    }

    pub fn way_in(&self, part: &Part, rows: u16, is_first: bool) -> u16 {
        let plain = if is_first { 0 } else { self.plain_arrow() + self.margin() };
        part.before.as_ref().map_or(plain, |before| self.passage(before, rows))
    }

    pub fn merge(&self, merge: &Cell) -> u16 {
        self.plain_arrow() + self.figure(merge).max(MERGE.len() as u16)
    }

    /// The words under the lanes of a team.
    pub fn merge_words(&self, fork: &Fork) -> u16 {
        spaced(MERGE.len() as u16) + self.figure(&fork.merge) + fork.needed.width
    }

    /// The columns between two agents that hang from the lead.
    pub fn agent_gap(&self) -> u16 {
        1 + self.stretch.min(2)
    }

    pub fn lanes(&self, lanes: &[Piece]) -> Size {
        if self.is_hung {
            return self.row(lanes, true);
        }
        stacked(lanes.iter().map(|lane| self.in_lane().piece(lane, false)))
    }

    pub fn branch(&self, branch: &Branch, indent: u16) -> Size {
        let own = self.in_lane().row(&branch.pieces, false);
        Size::new(own.width.saturating_add(indent), own.height.max(1))
    }

    /// The columns of the branches' labels, with a space on each side.
    pub fn indent(branches: &[Branch]) -> u16 {
        branches.iter().map(|branch| branch.label.width + 2).max().unwrap_or(0)
    }

    /// Only the first piece of the diagram has no arrow into it.
    pub fn piece(&self, piece: &Piece, is_first: bool) -> Size {
        match piece {
            Piece::Part(part) if self.is_hung => {
                let body = self.body(part);
                Size { width: body.width.max(self.messages(part)), ..body }
            }
            Piece::Part(part) => {
                let body = self.body(part);
                let way_out = part.report.as_ref().map_or(0, |report| self.passage(report, body.height));
                Size::new(self.way_in(part, body.height, is_first) + body.width + way_out, body.height)
            }
            Piece::Fork(fork) if self.is_hung => {
                let lanes = self.lanes(&fork.lanes);
                Size::new(lanes.width.max(self.merge_words(fork) + 2 + 2 * self.padding), lanes.height + 1)
            }
            Piece::Fork(fork) => {
                let lanes = self.lanes(&fork.lanes);
                // Each rail has a column, and so has the space before it.
                Size::new(lanes.width.saturating_add(4 + self.merge(&fork.merge)), lanes.height.max(2))
            }
            Piece::Branches(branches) => {
                let indent = Self::indent(branches);
                let rows = stacked(branches.iter().map(|branch| self.branch(branch, indent)));
                Size::new(rows.width.saturating_add(2), rows.height)
            }
            Piece::Gap(text) => Size::new(text.width + if self.is_hung { 0 } else { 2 }, 1),
            Piece::FinalCheck => Size::new(ARROW + 1, 1),
        }
    }

    /// The columns between two pieces of a row.
    pub fn piece_gap(&self) -> u16 {
        if self.is_hung { self.agent_gap() } else { 0 }
    }

    pub fn row(&self, pieces: &[Piece], is_first: bool) -> Size {
        let sizes = pieces.iter().enumerate().map(|(place, piece)| self.piece(piece, is_first && place == 0));
        beside(sizes, self.piece_gap())
    }

    /// The rows above the agents.
    pub fn above_agents(&self) -> u16 {
        self.lead_rows + u16::from(self.has_messages && self.is_hung)
    }

    pub fn diagram(&self, pieces: &[Piece]) -> Size {
        let Size { width, height } = self.row(pieces, true);
        match self.structure {
            Structure::Loop if self.has_outline => Size::new(width.saturating_add(2 * RING), height + 2),
            Structure::Team if self.has_outline => {
                Size::new(width.max(LEAD.len() as u16), height + self.above_agents())
            }
            _ => Size::new(width, height),
        }
    }
}
