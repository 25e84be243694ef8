//! A diagram that has been laid out: the rectangle of each link, checkpoint, branch and wire. It holds no style.

use ratatui::layout::{Position, Rect};

use super::fold::LinkBox;
use crate::analysis::explain::outline::PathLinkId;
use crate::ui::canvas::width;

/// How a link is drawn, from the largest form to the smallest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkForm {
    /// A box with the name, the chance in large digits, a bar from side to side, and the notes.
    Giant,
    /// The same, with the chance in ordinary digits.
    Tall,
    /// A box with the name on its top edge, and the chance beside the bar.
    Short,
    /// The same, with its part's name on the bottom edge, which saves the row above.
    Tagged,
    /// No frame: the name on the chain's line, and under it the bar and the chance.
    Slim,
    /// One row, in brackets.
    Row,
}

impl LinkForm {
    pub fn has_frame(self) -> bool {
        !matches!(self, Self::Slim | Self::Row)
    }

    /// The rows that the chance has to itself. With none, it stands beside the bar.
    pub fn chance_rows(self) -> u16 {
        match self {
            Self::Giant => 3,
            Self::Tall => 1,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Element {
    Link(LinkBox, LinkForm),
    /// The rows of the checkpoint after a link. The final gate is after none.
    Checkpoint {
        after: Option<PathLinkId>,
        rows: Vec<String>,
    },
    Branch {
        start: Option<PathLinkId>,
        rows: Vec<String>,
        is_singled_out: bool,
    },
    /// A part's name, or a note of what was left out.
    Label(String),
    Wire(String),
}

#[derive(Clone, Debug)]
pub struct Placed {
    /// Measured from the tile's corner.
    pub area: Rect,
    pub element: Element,
}

/// Elements at places. The chain's line enters at row `entry`, and later elements cover earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub width: u16,
    pub height: u16,
    pub entry: u16,
    pub elements: Vec<Placed>,
}

impl Tile {
    pub fn put(&mut self, area: Rect, element: Element) {
        self.width = self.width.max(area.right());
        self.height = self.height.max(area.bottom());
        self.elements.push(Placed { area, element });
    }

    pub fn wire(&mut self, x: u16, y: u16, glyphs: impl Into<String>) {
        let glyphs = glyphs.into();
        self.put(Rect::new(x, y, width(&glyphs), 1), Element::Wire(glyphs));
    }

    pub fn label(&mut self, x: u16, y: u16, text: String) {
        self.put(Rect::new(x, y, width(&text), 1), Element::Label(text));
    }

    pub fn place(&mut self, x: u16, y: u16, other: Self) {
        self.width = self.width.max(x.saturating_add(other.width));
        self.height = self.height.max(y.saturating_add(other.height));
        for mut placed in other.elements {
            placed.area.x = placed.area.x.saturating_add(x);
            placed.area.y = placed.area.y.saturating_add(y);
            self.elements.push(placed);
        }
    }

    /// Puts another tile at the right, with their lines level.
    pub fn join(&mut self, other: Self) {
        let lower = other.entry.saturating_sub(self.entry);
        for placed in &mut self.elements {
            placed.area.y += lower;
        }
        self.entry += lower;
        self.height += lower;
        self.place(self.width, self.entry - other.entry, other);
    }

    /// Rows one above another, with `gap` lines between them. The line enters the first.
    pub fn stack(rows: Vec<Self>, gap: u16) -> Self {
        let mut all = Self { entry: rows.first().map_or(0, |row| row.entry), ..Self::default() };
        for row in rows {
            let top = if all.height == 0 { 0 } else { all.height.saturating_add(gap) };
            all.place(0, top, row);
        }
        all
    }

    /// Rows one above another, with a line from the end of each back to the start of the next.
    pub fn wrapped(rows: Vec<Self>) -> Self {
        let mut all = Self { entry: rows.first().map_or(0, |row| row.entry), ..Self::default() };
        let mut exit = None;
        for row in rows {
            let top = if all.height == 0 { 0 } else { all.height.saturating_add(1) };
            let entry = top.saturating_add(row.entry);
            // Branches have no one end.
            let has_branches = row.elements.iter().any(|placed| matches!(placed.element, Element::Branch { .. }));
            let own_exit = (!has_branches).then_some(Position::new(row.width, entry));
            all.place(0, top, row);
            if let Some(exit) = std::mem::replace(&mut exit, own_exit) {
                all.lead_back(exit, top - 1, entry);
            }
        }
        all
    }

    /// A line that goes down from `exit`, left along the row `back`, and down to the row `entry`.
    fn lead_back(&mut self, exit: Position, back: u16, entry: u16) {
        self.wire(exit.x, exit.y, "╮");
        for y in exit.y.saturating_add(1)..back {
            self.wire(exit.x, y, "│");
        }
        self.wire(0, back, format!("╭{}╯", "─".repeat(exit.x.saturating_sub(1).into())));
        for y in back + 1..entry {
            self.wire(0, y, "│");
        }
        self.wire(0, entry, "╰");
    }

    pub fn fits(&self, area: Rect) -> bool {
        self.width <= area.width && self.height <= area.height
    }

    pub fn links(&self) -> impl Iterator<Item = &LinkBox> {
        self.elements.iter().filter_map(|placed| match &placed.element {
            Element::Link(link, _) => Some(link),
            _ => None,
        })
    }
}
