//! Gives each piece of the diagram its place, in the richest form that fits the pane.

use ratatui::layout::Rect;

use super::fold::{BranchRow, Detail, DiagramBuilder, LinkBox, LinkKind, Piece, details};
use super::marks::CheckpointMark;
use super::tile::{Element, LinkForm, Tile};
use crate::ui::canvas::width;

const ARROW: &str = "─▸";
const ARROW_WIDTH: u16 = 2;
/// The least columns of a bar.
const LEAST_BAR: u16 = 3;
/// The widest that a box is stretched to where there is room.
const WIDEST_STRETCH: u16 = 26;
/// The columns of a large digit, with the gap after it.
const LARGE_DIGIT: u16 = 4;
/// In a pane with fewer rows, large digits would draw the eye from the outcomes beside them.
const LEAST_ROWS_FOR_LARGE_DIGITS: u16 = 16;
/// In a pane with fewer rows, a folded diagram has no boxes.
const LEAST_ROWS_FOR_FOLDED_BOXES: u16 = 9;

#[derive(Clone, Copy)]
struct Arrangement {
    form: LinkForm,
    /// The least width of a box.
    stretch: u16,
    /// Whether a line leads from each row to the next, and branches stand apart.
    is_airy: bool,
    /// Whether a part starts a new row rather than be split.
    keeps_parts_whole: bool,
    /// The last resort: a lane may take several rows, and so may a link with its notes and its checkpoint.
    is_cramped: bool,
}

/// The diagram for a pane of this size, unless not even the most folded one fits.
///
/// Boxes give way to smaller forms before steps are folded together, and again before a part or a branch is left out.
pub fn fitting(builder: &DiagramBuilder, area: Rect) -> Option<Tile> {
    let is_whole = |detail: &Detail| detail.boxes >= 12;
    let suits_boxes = |detail: &Detail| detail.parts >= 3 && area.height >= LEAST_ROWS_FOR_FOLDED_BOXES;
    let folded = details().filter(|detail| !is_whole(detail));
    let compiled = &builder.solved.compiled;
    let most_parts = compiled.paths().map(|path| path.chain.parts.len()).fold(compiled.paths().len(), usize::max);
    let mut with_every_part = folded.clone().filter(|detail| detail.parts >= most_parts);
    let first_of = |details: &mut dyn Iterator<Item = Detail>, forms: &[LinkForm]| {
        details.map(|detail| builder.pieces(detail)).find_map(|pieces| arranged(&pieces, forms, area))
    };
    let sizes = [LinkForm::Giant, LinkForm::Tall, LinkForm::Short];
    let boxes = &sizes[usize::from(area.height < LEAST_ROWS_FOR_LARGE_DIGITS)..];
    let whole = details().filter(is_whole);
    let mut smaller = [LinkForm::Tagged, LinkForm::Slim, LinkForm::Row].into_iter();
    first_of(&mut whole.clone(), boxes)
        .or_else(|| smaller.find_map(|form| first_of(&mut whole.clone(), &[form])))
        .or_else(|| first_of(&mut with_every_part.clone().filter(suits_boxes), boxes))
        .or_else(|| first_of(&mut with_every_part, &[LinkForm::Slim, LinkForm::Row]))
        .or_else(|| first_of(&mut folded.clone().filter(suits_boxes), boxes))
        .or_else(|| first_of(&mut folded.clone(), &[LinkForm::Slim, LinkForm::Row]))
        .or_else(|| details().find_map(|detail| cramped(&builder.pieces(detail), area)))
}

fn cramped(pieces: &[Piece], area: Rect) -> Option<Tile> {
    let arrangement =
        Arrangement { form: LinkForm::Row, stretch: 0, is_airy: false, keeps_parts_whole: false, is_cramped: true };
    arrangement.within(pieces, area)
}

/// The pieces in the first form that fits, spread out to fill the area.
fn arranged(pieces: &[Piece], forms: &[LinkForm], area: Rect) -> Option<Tile> {
    // A line that joins the rows counts for more than a larger form, and so does a part that stays in one row.
    let manners = [(true, true), (true, false), (false, true), (false, false)];
    let mut tries = manners.into_iter().flat_map(|(is_airy, keeps_parts_whole)| {
        forms.iter().map(move |&form| Arrangement { form, stretch: 0, is_airy, keeps_parts_whole, is_cramped: false })
    });
    let (tight, tile) = tries.find_map(|tight| Some((tight, tight.within(pieces, area)?)))?;
    // Boxes grow for as long as that takes no further row.
    let no_taller = Rect { height: tile.height, ..area };
    let mut stretched = (1..=WIDEST_STRETCH).rev().map(|stretch| Arrangement { stretch, ..tight });
    stretched.find_map(|arrangement| arrangement.within(pieces, no_taller)).or(Some(tile))
}

/// A link's name, with the mark of the weakest.
pub fn heading(link: &LinkBox) -> String {
    format!("{}{}", link.name, if link.is_weakest { "!" } else { "" })
}

/// The notes of a link that is drawn in one row.
pub fn notes_in_a_row(link: &LinkBox) -> String {
    link.notes.iter().map(|note| format!(" {note}")).collect()
}

fn arrow() -> Tile {
    let mut tile = Tile::default();
    tile.wire(0, 0, ARROW);
    tile
}

fn widest(rows: &[String]) -> u16 {
    rows.iter().map(|row| width(row)).max().unwrap_or(0)
}

impl Arrangement {
    /// The whole diagram, if it fits.
    fn within(self, pieces: &[Piece], area: Rect) -> Option<Tile> {
        let tile = if self.is_airy {
            // The line to the next row takes a column.
            Tile::wrapped(self.rows(pieces, area.width.saturating_sub(1)))
        } else {
            Tile::stack(self.rows(pieces, area.width), 0)
        };
        tile.fits(area).then_some(tile)
    }

    /// The pieces from left to right, in as many rows as they need.
    fn rows(self, pieces: &[Piece], columns: u16) -> Vec<Tile> {
        let mut rows = Vec::new();
        let mut row = Tile::default();
        for piece in pieces {
            let tiles = self.tiles(piece, columns);
            let whole_width = tiles.iter().fold(0, |sum: u16, tile| sum.saturating_add(tile.width));
            for (place, tile) in tiles.into_iter().enumerate() {
                let needed = if place == 0 && self.keeps_parts_whole { whole_width } else { tile.width };
                if row.width > 0 && row.width.saturating_add(needed) > columns {
                    rows.push(std::mem::take(&mut row));
                }
                row.join(tile);
            }
        }
        rows.push(row);
        rows
    }

    /// A piece as tiles, between which a row may end.
    fn tiles(self, piece: &Piece, columns: u16) -> Vec<Tile> {
        match piece {
            Piece::Part { name, links } => self.part(name.as_deref(), links),
            Piece::Fork { lanes, merge } => vec![self.fork(lanes, columns), self.link(merge, None)],
            Piece::Branches(branches) => vec![self.branches(branches, columns)],
            Piece::Gap(text) => {
                let mut tile = Tile::default();
                tile.label(0, 0, format!(" {text} "));
                vec![tile]
            }
            Piece::FinalGate(text) => {
                let mut tile = arrow();
                let gate = Element::Checkpoint { after: None, rows: vec![text.clone()] };
                tile.put(Rect::new(ARROW_WIDTH, 0, width(text), 1), gate);
                vec![tile]
            }
        }
    }

    /// A named part has its name over its first step, and a dashed line over the rest.
    fn part(self, name: Option<&str>, links: &[LinkBox]) -> Vec<Tile> {
        let first_step = links.iter().position(|link| link.kind != LinkKind::Connector);
        // A part that is one step, and is called after it, would only say its name twice.
        let mut steps = links.iter().filter(|link| link.kind != LinkKind::Connector);
        let only_step = steps.next().filter(|_| steps.next().is_none());
        let name = name.filter(|name| only_step.is_none_or(|step| step.name != *name));
        let tile_of = |(place, link): (usize, &LinkBox)| {
            let own_name = name.filter(|_| Some(place) == first_step);
            let Some(name) = name.filter(|_| link.kind != LinkKind::Connector && self.form.has_frame()) else {
                return self.link(link, own_name);
            };
            if self.form == LinkForm::Tagged {
                let mut tile = Self { stretch: self.stretch.max(width(name) + 2), ..self }.link(link, None);
                let box_rows = 3 + link.notes.len() as u16;
                tile.label(ARROW_WIDTH + 1, box_rows - 1, name.into());
                return tile;
            }
            let tile = self.link(link, None);
            let mut banded = Tile { entry: tile.entry + 1, ..Tile::default() };
            let start = if own_name.is_some() { ARROW_WIDTH } else { 0 };
            banded.wire(start, 0, "╌".repeat((tile.width - start).into()));
            if let Some(name) = own_name {
                banded.label(start, 0, format!("{name} "));
            }
            banded.place(0, 1, tile);
            banded
        };
        links.iter().enumerate().map(tile_of).collect()
    }

    /// An arrow, the link, and its checkpoint. `part` names the part that starts here.
    fn link(self, link: &LinkBox, part: Option<&str>) -> Tile {
        let mut tile = arrow();
        if let Some(part) = part.filter(|_| !self.form.has_frame()) {
            tile.label(ARROW_WIDTH, 0, format!("{part}:"));
        }
        if self.is_cramped {
            tile.join(self.link_box(&LinkBox { notes: Vec::new(), ..link.clone() }));
            for note in &link.notes {
                tile.label(ARROW_WIDTH + 1, tile.height, note.clone());
            }
            if let Some(mark) = &link.checkpoint {
                tile.place(ARROW_WIDTH + 1, tile.height, self.checkpoint(link, mark));
            }
            return tile;
        }
        tile.join(self.link_box(link));
        if let Some(mark) = &link.checkpoint {
            tile.join(self.checkpoint(link, mark));
        }
        tile
    }

    fn link_box(self, link: &LinkBox) -> Tile {
        let mut tile = Tile::default();
        let name = width(&heading(link));
        let chance = width(&link.chance);
        let notes = link.notes.len() as u16;
        let bar_and_chance = LEAST_BAR + 1 + chance;
        let framed = |least: u16| self.stretch.max(least.max(widest(&link.notes)) + 2);
        let (columns, rows, entry) = match self.form {
            LinkForm::Giant if link.steps == 1 => (framed(name.max(LARGE_DIGIT * chance - 1)), 7 + notes, 3),
            LinkForm::Giant => (framed(name.max(chance)), 7 + notes, 3),
            LinkForm::Tall => (framed(name.max(chance).max(2 * LEAST_BAR)), 5 + notes, 2),
            LinkForm::Short | LinkForm::Tagged => (framed(name.max(bar_and_chance)), 3 + notes, 1),
            LinkForm::Slim => (self.stretch.max(name).max(bar_and_chance).max(widest(&link.notes)), 2 + notes, 0),
            LinkForm::Row => (name + chance + width(&notes_in_a_row(link)) + 3, 1, 0),
        };
        let area = Rect::new(0, 0, columns, rows);
        tile.entry = entry;
        tile.put(area, Element::Link(link.clone(), self.form));
        tile
    }

    /// Beside a box, the sign is on the line, with the choice above it and the remedy below.
    fn checkpoint(self, link: &LinkBox, mark: &CheckpointMark) -> Tile {
        let mut tile = Tile::default();
        let rows = if !self.form.has_frame() {
            vec![mark.in_one_row()]
        } else {
            tile.entry = 1;
            vec![mark.choice.clone(), mark.bracketed(mark.sign), mark.remedy.clone()]
        };
        let columns = widest(&rows) + u16::from(self.form.has_frame());
        tile.wire(0, tile.entry, "─".repeat(columns.into()));
        let left = columns - widest(&rows);
        let area = Rect::new(left, 0, columns - left, rows.len() as u16);
        tile.put(area, Element::Checkpoint { after: Some(link.at), rows });
        tile
    }

    /// Lanes one above another, between two rails.
    fn fork(self, lanes: &[Piece], columns: u16) -> Tile {
        if self.is_cramped {
            let wrapped = |lane| Tile::stack(self.rows(std::slice::from_ref(lane), columns.saturating_sub(2)), 0);
            return beside_rail(lanes.iter().map(wrapped).collect(), 0).0;
        }
        let in_one_row = |lane: &Piece| {
            let mut row = Tile::default();
            for tile in self.tiles(lane, columns) {
                row.join(tile);
            }
            row
        };
        let mut lanes: Vec<_> = lanes.iter().map(in_one_row).collect();
        let longest = lanes.iter().map(|lane| lane.width).max().unwrap_or(0);
        for lane in &mut lanes {
            lane.wire(lane.width, lane.entry, "─".repeat((longest - lane.width).into()));
        }
        let (mut tile, entries) = beside_rail(lanes, 0);
        rail(&mut tile, longest + 2, &entries, ["┬", "┤", "┘"]);
        tile
    }

    /// Branches one above another, each behind its name and share.
    fn branches(self, branches: &[BranchRow], columns: u16) -> Tile {
        let label_rows = |branch: &BranchRow| match self.form {
            LinkForm::Row => vec![format!("{} {}", branch.name, branch.share)],
            _ if branch.pieces.is_empty() => vec![format!("{} {}", branch.name, branch.share)],
            _ => vec![branch.name.clone(), branch.share.clone()],
        };
        let followed = branches.iter().filter(|branch| !branch.pieces.is_empty());
        let indent = followed.map(|branch| widest(&label_rows(branch))).max().unwrap_or(0) + 2;
        let lane_of = |branch: &BranchRow| {
            let rows = label_rows(branch);
            let mut lane = Tile { entry: rows.len() as u16 - 1, ..Tile::default() };
            let area = Rect::new(1, 0, widest(&rows), rows.len() as u16);
            lane.put(area, Element::Branch { start: branch.start, rows, is_singled_out: branch.is_singled_out });
            lane.width = lane.width.max(indent);
            let own_rows = self.rows(&branch.pieces, columns.saturating_sub(indent + 2));
            lane.join(if self.is_airy { Tile::wrapped(own_rows) } else { Tile::stack(own_rows, 0) });
            lane
        };
        beside_rail(branches.iter().map(lane_of).collect(), self.is_airy.into()).0
    }
}

/// Lanes one above another, fed by a rail on their left. Gives the row of each lane's line too.
fn beside_rail(lanes: Vec<Tile>, gap: u16) -> (Tile, Vec<u16>) {
    let mut tile = Tile::default();
    let mut entries = Vec::new();
    for lane in lanes {
        let top = if entries.is_empty() { 0 } else { tile.height.saturating_add(gap) };
        entries.push(top.saturating_add(lane.entry));
        tile.place(2, top, lane);
    }
    tile.entry = entries.first().copied().unwrap_or(0);
    tile.wire(0, tile.entry, "─");
    rail(&mut tile, 1, &entries, ["┬", "├", "└"]);
    (tile, entries)
}

/// An upright line that meets each lane in one of three glyphs: for the first, for those between, and for the last.
fn rail(tile: &mut Tile, x: u16, entries: &[u16], [first, between, last]: [&str; 3]) {
    let (Some(&top), Some(&bottom)) = (entries.first(), entries.last()) else { return };
    for y in top..=bottom {
        let glyph = match y {
            _ if y == top => first,
            _ if y == bottom => last,
            _ if entries.contains(&y) => between,
            _ => "│",
        };
        tile.wire(x, y, glyph);
    }
}
