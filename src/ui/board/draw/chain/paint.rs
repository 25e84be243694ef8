//! Draws a diagram that has been laid out.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::fold::{LinkBox, LinkKind};
use super::layout::{heading, notes_in_a_row};
use super::tile::{Element, LinkForm, Tile};
use crate::engine::simulation::Ending;
use crate::ui::canvas::{Canvas, LineWriter, padded, select_link, split_top, width};
use crate::ui::widgets::big_text;
use crate::ui::widgets::theme::Theme;

/// The scale that all the bars of a diagram share, however wide their boxes are.
#[derive(Clone, Copy, Default)]
pub struct BarScale {
    /// The chance at which a bar is empty.
    pub floor: f64,
    /// The length of a full bar.
    columns: u16,
    /// Whether every box keeps its text clear of its frame.
    is_padded: bool,
    is_muted: bool,
}

impl BarScale {
    /// From 0 to 100%. `None` if the diagram has no bars.
    pub fn of(tile: &Tile) -> Option<Self> {
        let boxes = tile.elements.iter().filter_map(|placed| match &placed.element {
            Element::Link(link, form) if *form != LinkForm::Row => Some((placed.area, link, *form)),
            _ => None,
        });
        let is_padded = boxes.clone().all(|(area, link, form)| has_room_for_padding(area, link, form));
        let room = boxes.map(|(area, link, form)| {
            let beside = if form.chance_rows() == 0 { width(&link.chance) + 1 } else { 0 };
            inside_of(area, form, is_padded).width.saturating_sub(beside)
        });
        room.min().map(|columns| Self { columns, is_padded, ..Self::default() })
    }

    /// In grey, so that the requests that flow past have the colours to themselves.
    pub fn muted(self) -> Self {
        Self { is_muted: true, ..self }
    }

    /// Most links are nearly always right, and from 0 their bars would all look full.
    pub fn narrowed_to(self, tile: &Tile) -> Self {
        let lowest = tile.links().filter_map(|link| link.accuracy).fold(1.0, f64::min);
        Self { floor: if lowest > 0.905 { 0.9 } else { 0.0 }, ..self }
    }
}

pub fn checkpoint_style(theme: Theme) -> Style {
    theme.outcome(Ending::Stopped).0
}

pub fn link_style(theme: Theme, link: &LinkBox, otherwise: Style) -> Style {
    if link.is_weakest { theme.verdict(false).bold() } else { otherwise }
}

/// Lines are heavy when presenting.
fn weighted(theme: Theme, light: &str) -> String {
    const LIGHT: &str = "─│└┘├┤┬╭╮╰╯";
    const HEAVY: &str = "━┃┗┛┣┫┳┏┓┗┛";
    let heavy = |glyph| LIGHT.chars().zip(HEAVY.chars()).find(|(light, _)| *light == glyph).map(|(_, heavy)| heavy);
    if theme.presenting { light.chars().map(|glyph| heavy(glyph).unwrap_or(glyph)).collect() } else { light.into() }
}

/// Draws the tile with its corner at that of `area`, which it must fit.
pub fn draw(canvas: &mut Canvas, area: Rect, tile: &Tile, scale: Option<BarScale>) {
    let theme = canvas.theme;
    let scale = scale.unwrap_or_default();
    for placed in &tile.elements {
        let own = Rect { x: area.x + placed.area.x, y: area.y + placed.area.y, ..placed.area };
        let target = match &placed.element {
            Element::Wire(glyphs) => {
                canvas.line(own, 0).put(&weighted(theme, glyphs), theme.faint());
                None
            }
            Element::Label(text) => {
                canvas.line(own, 0).put(text, theme.dim());
                None
            }
            Element::Checkpoint { after, rows } => {
                centred_rows(canvas, own, rows, checkpoint_style(theme));
                *after
            }
            Element::Branch { start, rows, is_singled_out } => {
                let usual = if start.is_some() { theme.accent() } else { theme.dim() };
                centred_rows(canvas, own, rows, if *is_singled_out { theme.chosen() } else { usual });
                *start
            }
            Element::Link(link, LinkForm::Row) => {
                link_in_a_row(&mut canvas.line(own, 0), link);
                Some(link.at)
            }
            Element::Link(link, form) => {
                link_in_a_box(canvas, own, link, *form, scale);
                Some(link.at)
            }
        };
        if let Some(at) = target {
            canvas.target(own, select_link(at));
        }
    }
}

fn centred_rows(canvas: &mut Canvas, area: Rect, rows: &[String], style: Style) {
    for (y, row) in (0..).zip(rows) {
        canvas.line(area, y).at(area.width.saturating_sub(width(row)) / 2).put(row, style);
    }
}

fn name_style(theme: Theme, link: &LinkBox) -> Style {
    let usual = if link.kind == LinkKind::Connector { theme.accent() } else { theme.plain() };
    if link.is_selected { theme.selected() } else { link_style(theme, link, usual) }
}

fn link_in_a_row(writer: &mut LineWriter, link: &LinkBox) {
    let theme = writer.theme();
    let [open, close] = if link.kind == LinkKind::Tool { ["[", "]"] } else { ["(", ")"] };
    writer.put(open, theme.faint()).put(&heading(link), name_style(theme, link)).skip(1);
    writer.put(&link.chance, link_style(theme, link, theme.strong()));
    writer.put(&notes_in_a_row(link), theme.dim()).put(close, theme.faint());
}

/// A model call has round corners, a tool a double line, and a link between parts a dashed one.
fn frame(canvas: &mut Canvas, area: Rect, link: &LinkBox) {
    let theme = canvas.theme;
    let [top_left, top_right, bottom_left, bottom_right, level, upright] = match link.kind {
        LinkKind::Tool => ["╔", "╗", "╚", "╝", "═", "║"],
        LinkKind::Connector => ["┌", "┐", "└", "┘", "╌", "┊"],
        LinkKind::ModelCall if theme.presenting => ["┏", "┓", "┗", "┛", "━", "┃"],
        LinkKind::ModelCall => ["╭", "╮", "╰", "╯", "─", "│"],
    };
    let style = if link.is_selected { theme.accent() } else { link_style(theme, link, theme.faint()) };
    for y in 0..area.height {
        let [left, middle, right] = match y {
            0 => [top_left, level, top_right],
            _ if y + 1 == area.height => [bottom_left, level, bottom_right],
            _ => [upright, " ", upright],
        };
        canvas.line(area, y).put(left, style).repeat(middle, area.width - 2, style).put(right, style);
    }
}

/// Whether a box has room to keep its text clear of its frame.
fn has_room_for_padding(area: Rect, link: &LinkBox, form: LinkForm) -> bool {
    let name = heading(link);
    let beside_chance = if form.chance_rows() == 0 { 5 } else { 0 };
    let texts = link.notes.iter().chain([&name]).map(|text| width(text));
    area.width >= texts.fold(width(&link.chance) + beside_chance, u16::max) + 4
}

/// Where a link's contents go. Without a frame, that is under its name.
fn inside_of(area: Rect, form: LinkForm, is_padded: bool) -> Rect {
    if form.has_frame() { area.inner(Margin::new(1 + u16::from(is_padded), 1)) } else { split_top(area, 1).1 }
}

fn link_in_a_box(canvas: &mut Canvas, area: Rect, link: &LinkBox, form: LinkForm, scale: BarScale) {
    let theme = canvas.theme;
    let name = heading(link);
    let name_style = name_style(theme, link);
    let chance_style = link_style(theme, link, theme.strong());
    let inside = inside_of(area, form, scale.is_padded);
    let middle = |text: &str| inside.width.saturating_sub(width(text)) / 2;
    if form.has_frame() {
        frame(canvas, area, link);
    }
    let rest = match form {
        LinkForm::Giant | LinkForm::Tall => {
            canvas.line(inside, 0).at(middle(&name)).put(&name, name_style);
            let (chance, rest) = split_top(split_top(inside, 1).1, form.chance_rows());
            if form == LinkForm::Giant && link.steps == 1 {
                big_text::figure(
                    canvas,
                    Rect { x: area.x + 1, width: area.width - 2, ..chance },
                    &link.chance,
                    chance_style,
                );
            } else {
                canvas.line(chance, chance.height / 2).at(middle(&link.chance)).put(&link.chance, chance_style);
            }
            bar(canvas.line(rest, 0).at((inside.width - scale.columns) / 2), link, scale);
            rest
        }
        _ => {
            if form.has_frame() {
                canvas.line(padded(area), 0).put_best(&[format!(" {name} "), name], name_style);
            } else {
                canvas.line(area, 0).repeat(&weighted(theme, "─"), area.width, theme.faint());
                canvas.line(area, 0).put(&name, name_style).put_whole(" ", theme.plain());
            }
            let mut writer = canvas.line(inside, 0);
            bar(&mut writer, link, scale);
            writer.put(&format!(" {}", link.chance), chance_style);
            inside
        }
    };
    for (y, note) in (1..).zip(&link.notes) {
        canvas.line(rest, y).at(if form.chance_rows() > 0 { middle(note) } else { 0 }).put(note, theme.dim());
    }
}

fn bar(writer: &mut LineWriter, link: &LinkBox, scale: BarScale) {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let theme = writer.theme();
    let share = link.accuracy.map_or(0.0, |accuracy| (accuracy - scale.floor) / (1.0 - scale.floor));
    let eighths = (share * 8.0 * f64::from(scale.columns)).round() as u16;
    let trough = theme.chosen().bg.filter(|_| !theme.ascii);
    let ink = if scale.is_muted { theme.faint() } else { theme.verdict(true) };
    let style = Style { bg: trough, ..ink };
    writer.repeat("█", eighths / 8, style).put(EIGHTHS[usize::from(eighths % 8)], style);
    let empty = scale.columns.saturating_sub(eighths.div_ceil(8));
    writer.repeat(if trough.is_some() { " " } else { "·" }, empty, Style { bg: trough, ..theme.faint() });
}
