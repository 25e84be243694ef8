//! Draws the diagram: the ring or the lead, the parts, and the lines between them.

use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Style;

use super::cell::{self, check_style, marked};
use super::fit::Fitted;
use super::fold::{Branch, Cell, Fork, Part, Piece, Structure};
use super::measure::{ARROW, Form, LEAD, MERGE, RING, spaced};
use crate::analysis::explain::outline::PathLinkId;
use crate::base::text::plural;
use crate::engine::{Role, RunPath};
use crate::scenario::Inference;
use crate::ui::canvas::{Canvas, LineWriter, select_link, width};

/// Where a link was drawn. The final check has no link.
pub struct Spot {
    pub area: Rect,
    pub at: Option<PathLinkId>,
    pub steps: u32,
}

struct Painter<'c, 'a> {
    canvas: &'c mut Canvas<'a>,
    pane: Rect,
    is_muted: bool,
    spots: Vec<Spot>,
    /// The column at which each agent hangs from the lead.
    drops: Vec<u16>,
}

/// Draws the diagram in the middle of an area that it fits.
pub fn draw(canvas: &mut Canvas, area: Rect, fitted: &Fitted, path: RunPath, is_muted: bool) -> Vec<Spot> {
    let Fitted { pieces, form } = fitted;
    let mut painter = Painter { canvas, pane: area, is_muted, spots: Vec::new(), drops: Vec::new() };
    let whole = centred(area, form.diagram(pieces));
    let mut row = centred(whole, form.row(pieces, true));
    if form.has_outline && form.structure == Structure::Team {
        row.y = whole.y + form.above_agents();
    }
    painter.row(row, pieces, form, true);
    match form.structure {
        Structure::Loop if form.has_outline => painter.ring(whole, path),
        Structure::Team if form.has_outline => painter.lead(whole, form),
        _ => {}
    }
    painter.spots
}

fn centred(area: Rect, Size { width, height }: Size) -> Rect {
    let x = area.x + area.width.saturating_sub(width) / 2;
    Rect::new(x, area.y + area.height.saturating_sub(height) / 2, width, height)
}

/// The row on which lines enter and leave an area.
fn middle_row(area: Rect) -> u16 {
    area.y + area.height.saturating_sub(1) / 2
}

/// Lines are heavy when presenting.
fn heavy(light: &str) -> &str {
    const LIGHT: [&str; 15] = ["─", "│", "┌", "┐", "└", "┘", "╭", "╮", "╰", "╯", "├", "┤", "┬", "┴", "┼"];
    const HEAVY: [&str; 15] = ["━", "┃", "┏", "┓", "┗", "┛", "┏", "┓", "┗", "┛", "┣", "┫", "┳", "┻", "╋"];
    LIGHT.iter().position(|own| *own == light).map_or(light, |place| HEAVY[place])
}

impl<'a> Painter<'_, 'a> {
    fn writer(&mut self, x: u16, y: u16) -> LineWriter<'_, 'a> {
        let mut writer = self.canvas.line(self.pane, y.saturating_sub(self.pane.y));
        writer.at(x.saturating_sub(self.pane.x));
        writer
    }

    /// The structure's lines all have one colour.
    fn line_style(&self) -> Style {
        self.canvas.theme.accent().not_bold()
    }

    fn line(&mut self, x: u16, y: u16, glyph: &str, times: u16) {
        let glyph = if self.canvas.theme.presenting { heavy(glyph) } else { glyph };
        let style = self.line_style();
        self.writer(x, y).repeat(glyph, times, style);
    }

    /// A level line with a glyph at each end.
    fn edge(&mut self, area: Rect, y: u16, [left, right]: [&str; 2]) {
        self.line(area.x, y, "─", area.width);
        self.line(area.x, y, left, 1);
        self.line(area.right().saturating_sub(1), y, right, 1);
    }

    fn frame(&mut self, area: Rect, is_round: bool) {
        self.edge(area, area.y, if is_round { ["╭", "╮"] } else { ["┌", "┐"] });
        for y in area.y + 1..area.bottom() - 1 {
            self.line(area.x, y, "│", 1);
            self.line(area.right() - 1, y, "│", 1);
        }
        self.edge(area, area.bottom() - 1, if is_round { ["╰", "╯"] } else { ["└", "┘"] });
    }

    fn arrow(&mut self, x: u16, y: u16, columns: u16) {
        if columns > 0 {
            self.line(x, y, "─", columns - 1);
            self.line(x + columns - 1, y, "▸", 1);
        }
    }

    fn centred_text(&mut self, area: Rect, y: u16, text: &str, style: Style) {
        self.writer(area.x + area.width.saturating_sub(width(text)) / 2, y).put(text, style);
    }

    fn note_spot(&mut self, area: Rect, cell: &Cell) {
        self.canvas.target(area, select_link(cell.at));
        self.spots.push(Spot { area, at: Some(cell.at), steps: cell.steps });
    }

    /// One agent's loop, around all its steps. It says what each step does, and with how many tools.
    fn ring(&mut self, inside: Rect, path: RunPath) {
        let theme = self.canvas.theme;
        let turn = match path.chain.strategy.inference {
            Inference::Direct => "▸ act ─▸ observe ",
            Inference::Composed => "▸ several calls ─▸ act ─▸ observe ",
            Inference::Thinking => "▸ think long ─▸ act ─▸ observe ",
            Inference::React | Inference::Mixed => "▸ think ─▸ act ─▸ observe ",
        };
        let task = &path.scenario.task;
        let steps = if path.branch.is_some() { "next step".into() } else { plural(path.chain.steps.into(), "step") };
        let tools = if task.tools > 0 { format!(", {}", plural(task.tools.into(), "tool")) } else { String::new() };
        let back = format!(" {steps}{tools} ◂");
        let columns = inside.width.max(width(turn) + 2 * RING).min(self.pane.width);
        let ring = Rect { x: inside.x.saturating_sub((columns - inside.width) / 2), width: columns, ..inside };
        let ring = Rect { x: ring.x.clamp(self.pane.x, self.pane.right() - columns), ..ring };
        self.frame(ring, true);
        self.line(ring.x, middle_row(ring), "▲", 1);
        self.line(ring.right() - 1, middle_row(ring), "▼", 1);
        for (y, text) in [(ring.y, turn), (ring.bottom() - 1, &back)] {
            if width(text) + 2 <= ring.width {
                self.centred_text(ring, y, text, theme.accent());
            }
        }
    }

    /// The lead, with a line to each agent.
    fn lead(&mut self, whole: Rect, form: &Form) {
        let theme = self.canvas.theme;
        let y = whole.y + form.lead_rows / 2;
        let drops = if form.is_hung { std::mem::take(&mut self.drops) } else { vec![whole.x, whole.right() - 1] };
        let (first, last) = (drops.first().map_or(whole.x, |x| *x), drops.last().map_or(whole.x, |x| *x));
        self.line(first, y, "─", last - first);
        for &x in &drops {
            let glyph =
                [(first, "╭"), (last, "╮")].into_iter().find(|(end, _)| *end == x).map_or("┬", |(_, own)| own);
            self.line(x, y, glyph, 1);
            self.line(x, y + 1, "│", form.lead_rows / 2);
        }
        let columns = LEAD.len() as u16 + 2 * (form.lead_rows - 1);
        let block = Rect::new((first + last).div_ceil(2).saturating_sub(columns / 2).max(self.pane.x), y, columns, 1);
        let style = self.line_style();
        self.writer(block.x, y).repeat(" ", columns, style.reversed());
        self.centred_text(block, y, LEAD, theme.accent().reversed());
        if form.lead_rows > 1 {
            self.line(block.x, y - 1, "▄", columns);
            self.line(block.x, y + 1, "▀", columns);
        }
    }

    /// Pieces from left to right. Agents hang from the top, and all else is level with the middle row.
    fn row(&mut self, area: Rect, pieces: &[Piece], form: &Form, is_first: bool) {
        let mut x = area.x;
        let agent_rows = area.height - u16::from(pieces.iter().any(|piece| matches!(piece, Piece::Fork(_))));
        for (place, piece) in pieces.iter().enumerate() {
            let is_first = is_first && place == 0;
            let mut size = form.piece(piece, is_first);
            match piece {
                Piece::Part(_) if form.is_hung => size.height = size.height.max(agent_rows),
                Piece::Fork(_) if form.is_hung => size.height = area.height,
                _ => {}
            }
            let hangs = form.is_hung && !matches!(piece, Piece::FinalCheck);
            let y = if hangs { area.y } else { middle_row(area) - (size.height - 1) / 2 };
            self.piece(Rect::from((Position::new(x, y), size)), piece, form, is_first);
            x += size.width + form.piece_gap();
        }
    }

    fn piece(&mut self, area: Rect, piece: &Piece, form: &Form, is_first: bool) {
        let theme = self.canvas.theme;
        match piece {
            Piece::Part(part) if form.is_hung => self.agent(area, part, form),
            Piece::Part(part) => self.part(area, part, form, is_first),
            Piece::Fork(fork) if form.is_hung => self.agents_side_by_side(area, fork, form),
            Piece::Fork(fork) => self.fork(area, fork, form),
            Piece::Branches(branches) => self.branches(area, branches, form),
            Piece::Gap(text) => {
                self.drops.push(area.x + area.width / 2);
                self.centred_text(area, area.y, &text.text, theme.dim());
            }
            Piece::FinalCheck => {
                self.arrow(area.x + form.margin(), area.y, ARROW - form.margin());
                self.writer(area.x + ARROW, area.y).put("◆", check_style(theme));
                self.spots.push(Spot { area, at: None, steps: 1 });
            }
        }
    }

    /// An agent under its brief and its report.
    fn agent(&mut self, area: Rect, part: &Part, form: &Form) {
        let theme = self.canvas.theme;
        self.body(area, part, form);
        let drop = area.x + area.width / 2;
        self.drops.push(drop);
        let (Some(brief), Some(report)) = (&part.before, &part.report) else { return };
        if !form.has_messages || !form.has_outline {
            return;
        }
        let y = area.y - 1;
        let mut x = (drop - form.messages(part) / 2).max(area.x);
        for (sign, cell) in [("↓", brief), ("↑", report)] {
            let style = marked(theme, cell, self.line_style());
            let mut writer = self.writer(x, y);
            let start = writer.column();
            writer.put(sign, style);
            if form.has_passage_figures {
                cell::figure(&mut writer, cell, form, theme.dim());
                writer.skip(1);
            } else {
                writer.repeat("!", cell.is_weakest.into(), style);
            }
            let columns = writer.column() - start;
            self.note_spot(Rect::new(x, y, columns, 1), cell);
            x += columns;
        }
    }

    /// A team's lanes, over the bracket in which they merge.
    fn agents_side_by_side(&mut self, area: Rect, fork: &Fork, form: &Form) {
        const SIDE_BY_SIDE: &str = "side by side, ";
        let theme = self.canvas.theme;
        self.row(
            Rect { y: area.y, height: area.height - 1, ..centred(area, form.lanes(&fork.lanes)) },
            &fork.lanes,
            form,
            true,
        );
        let y = area.bottom() - 1;
        self.edge(area, y, ["╰", "╯"]);
        let margin = u16::from(form.merge_words(fork) + 4 <= area.width);
        let least = form.merge_words(fork) + 2 * margin;
        let opening = if least + width(SIDE_BY_SIDE) + 2 <= area.width { SIDE_BY_SIDE } else { "" };
        let words = centred(Rect { y, height: 1, ..area }, Size::new(least + width(opening), 1));
        let mut writer = self.writer(words.x, y);
        writer.repeat(" ", words.width, theme.plain());
        let mut writer = self.writer(words.x + margin, y);
        writer.put(opening, theme.plain()).put(MERGE, marked(theme, &fork.merge, theme.plain())).skip(1);
        cell::figure(&mut writer, &fork.merge, form, theme.strong());
        writer.put(&fork.needed.text, theme.plain());
        self.note_spot(words, &fork.merge);
    }

    fn part(&mut self, area: Rect, part: &Part, form: &Form, is_first: bool) {
        let way_in = form.way_in(part, area.height, is_first);
        let body = Rect { x: area.x + way_in, width: form.body(part).width, ..area };
        // An arrow stands clear of a part with no box, but starts at a lane's rail.
        let clear = form.margin().min(way_in);
        match &part.before {
            Some(before) => self.passage(Rect { width: way_in - clear, ..area }, before, form),
            None => self.arrow(area.x, middle_row(area), way_in - clear),
        }
        self.body(body, part, form);
        if let Some(report) = &part.report {
            let x = body.right() + form.margin();
            self.passage(Rect { x, width: area.right() - x, ..area }, report, form);
        }
    }

    /// A route, a handoff, a brief or a report, on the line between two parts.
    fn passage(&mut self, area: Rect, cell: &Cell, form: &Form) {
        let theme = self.canvas.theme;
        let y = middle_row(area);
        self.arrow(area.x, y, area.width);
        let sign = match cell.at.link_id.role {
            Role::Route => "◇",
            Role::Brief => "↓",
            Role::Report => "↑",
            _ => "●",
        };
        let style = marked(theme, cell, theme.accent());
        self.writer(area.x + (area.width - 1) / 2, y).put(sign, style);
        if area.height > 1 && form.has_passage_figures {
            let x = area.x + area.width.saturating_sub(form.figure(cell)) / 2;
            cell::figure(&mut self.writer(x, y + 1), cell, form, theme.dim());
        }
        self.note_spot(Rect { y, height: area.height.min(2), ..area }, cell);
    }

    /// A part's box or label, and its cells.
    fn body(&mut self, area: Rect, part: &Part, form: &Form) {
        let theme = self.canvas.theme;
        let grid = form.grid(&part.cells);
        let mut inside = Rect { y: area.y + u16::from(form.has_boxes()), ..centred(area, grid.size) };
        if form.has_boxes() {
            self.frame(area, form.structure != Structure::Graph);
        }
        match form.label(part) {
            Some(label) if form.has_boxes() && label.width + 4 <= area.width => {
                self.centred_text(area, area.y, &format!(" {} ", label.text), theme.accent());
            }
            Some(label) if form.is_in_lane && !form.has_boxes() => {
                self.writer(area.x, middle_row(area)).put(&label.text, theme.accent());
                inside.x = area.x + spaced(label.width);
            }
            Some(label) => {
                self.centred_text(area, area.y, &label.text, theme.accent());
                inside.y = area.y + 1;
            }
            None => {}
        }
        let is_one_row = grid.per_row == part.cells.len();
        for (row, cells) in (0..).zip(part.cells.chunks(grid.per_row)) {
            let mut x = inside.x;
            for cell in cells {
                let columns = if is_one_row { form.cell(cell).width } else { grid.cell.width };
                let own = Rect::new(x, inside.y + row * grid.cell.height, columns, grid.cell.height);
                if form.is_inline {
                    let columns =
                        if is_one_row { (cell.name.width, form.figure(cell)) } else { (grid.name, grid.figure) };
                    cell::inline(&mut self.canvas.line(own, 0), cell, form, columns, self.is_muted);
                } else {
                    cell::column(self.canvas, own, cell, form, self.is_muted);
                }
                self.note_spot(own, cell);
                x += columns + form.cell_gap();
            }
        }
    }

    /// Lanes one above another between two rails, and then their merge.
    fn fork(&mut self, area: Rect, fork: &Fork, form: &Form) {
        let theme = self.canvas.theme;
        let lane_form = form.in_lane();
        let merge = form.merge(&fork.merge);
        let rail = area.right() - merge - 1;
        let mut rows = Vec::new();
        let mut y = area.y;
        for lane in &fork.lanes {
            let own = Rect::from((Position::new(area.x + 2, y), lane_form.piece(lane, false)));
            self.piece(own, lane, &lane_form, false);
            let end = own.right() + lane_form.margin();
            self.line(end, middle_row(own), "─", rail - end);
            rows.push(middle_row(own));
            y += own.height;
        }
        let trunk = middle_row(area);
        self.line(area.x, trunk, "─", 1);
        self.rail(area.x + 1, trunk, &rows, true);
        self.rail(rail, trunk, &rows, false);
        let arrow = form.plain_arrow();
        self.arrow(rail + 1, trunk, arrow);
        let words = Rect::new(rail + 1 + arrow, trunk, merge - arrow, 2);
        self.writer(words.x, trunk).put(MERGE, marked(theme, &fork.merge, theme.plain()));
        cell::figure(&mut self.writer(words.x, trunk + 1), &fork.merge, form, theme.strong());
        self.note_spot(words, &fork.merge);
    }

    /// Branches one above another, each behind its name and share.
    fn branches(&mut self, area: Rect, branches: &[Branch], form: &Form) {
        let theme = self.canvas.theme;
        let indent = Form::indent(branches);
        let mut rows = Vec::new();
        let mut y = area.y;
        for branch in branches {
            let own = Rect::from((Position::new(area.x + 2, y), form.branch(branch, indent)));
            let style = if branch.is_shown_alone { theme.chosen() } else { theme.accent() };
            let mut writer = self.writer(own.x + 1, middle_row(own));
            match branch.start {
                Some(start) => writer.button(&branch.label.text, style, select_link(start)),
                None => writer.put(&branch.label.text, theme.dim()),
            };
            self.row(Rect { x: own.x + indent, ..own }, &branch.pieces, &form.in_lane(), false);
            rows.push(middle_row(own));
            y += own.height;
        }
        self.line(area.x, middle_row(area), "─", 1);
        self.rail(area.x + 1, middle_row(area), &rows, true);
    }

    /// An upright line that joins the trunk's row to each lane's. The lanes are on its right where it opens them.
    fn rail(&mut self, x: u16, trunk: u16, lanes: &[u16], opens: bool) {
        let top = lanes.first().map_or(trunk, |first| trunk.min(*first));
        let bottom = lanes.last().map_or(trunk, |last| trunk.max(*last));
        for y in top..=bottom {
            let sides = (y == trunk, lanes.contains(&y));
            let [at_top, between, at_bottom] = match if opens { sides } else { (sides.1, sides.0) } {
                (true, true) => ["┬", "┼", "┴"],
                (true, false) => ["╮", "┤", "╯"],
                (false, true) => ["╭", "├", "╰"],
                (false, false) => ["│"; 3],
            };
            let glyph = match (y == top, y == bottom) {
                (true, true) => "─",
                (true, false) => at_top,
                (false, false) => between,
                (false, true) => at_bottom,
            };
            self.line(x, y, glyph, 1);
        }
    }
}
