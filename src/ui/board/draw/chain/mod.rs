//! The chain pane. `fold` chooses what is shown, `layout` gives each thing its rectangle, and `paint` draws them.

mod flow;
mod fold;
mod layout;
mod marks;
mod paint;
mod strip;
mod tile;

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{link, placeholders};
use crate::analysis::explain::links;
use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::lesson::LessonPane;
use crate::ui::action::LeverGroup;
use crate::ui::board::BoardView;
use crate::ui::canvas::{Canvas, LineWriter, padded, split_bottom, split_left, split_top, width, wrap};
use crate::ui::context::Context;
use crate::ui::widgets::theme::Theme;
use fold::DiagramBuilder;
use paint::BarScale;
use tile::Tile;

const TITLE: &str = "Chain: each link's chance, in %";
const MOST_LEGENDS: usize = 4;
/// In a pane with this many rows, the diagram leaves the last to the selected link's caption.
const LEAST_ROWS_FOR_CAPTION: u16 = 5;
/// With this many, it leaves another to explain the first checkpoint's mark.
const LEAST_ROWS_FOR_LEGEND: u16 = 14;

fn builder<'a>(board: &BoardView, context: &Context<'a>) -> DiagramBuilder<'a> {
    let has_step_open = matches!(board.open_group, Some(LeverGroup::Step(_)));
    let selects = context.document.link_id.is_some() || board.lever(context) == Some(Lever::Checks) || has_step_open;
    DiagramBuilder {
        solved: context.solved(),
        selected: selects.then(|| context.selected_link()),
        path_shown_alone: context.path_shown_alone().map(|path| path.number),
        is_masked: context.is_masked,
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    if board.is_link_open {
        link::draw(canvas, area, board, context);
        return placeholders::mark(canvas, area, context);
    }
    let builder = &builder(board, context);
    let inner = padded(canvas.pane(area, TITLE, context.focus() == Some(LessonPane::Chain)));
    placeholders::mark(canvas, area, context);
    if board.visible_flow(context).is_some() {
        draw_flowing(canvas, inner, board, context, builder);
    } else {
        draw_still(canvas, inner, context, builder);
    }
    if context.is_stale() {
        canvas.fade(inner);
    }
}

/// The part of an area that starts where a tile must, to be in its middle.
fn centred(area: Rect, tile: &Tile) -> Rect {
    split_left(split_top(area, (area.height - tile.height) / 2).1, (area.width - tile.width) / 2).1
}

fn draw_flowing(canvas: &mut Canvas, inner: Rect, board: &BoardView, context: &Context, builder: &DiagramBuilder) {
    let (above, below) = split_bottom(inner, flow::rows(inner.height));
    let moment = board.flow_moment(context);
    if let Some(moment) = &moment {
        flow::draw_counts(canvas, below, context, moment);
    }
    let Some(tile) = layout::fitting(builder, above) else { return draw_strip(canvas, above, context, builder) };
    let place = centred(above, &tile);
    paint::draw(canvas, place, &tile, BarScale::of(&tile).map(BarScale::muted));
    if let Some(moment) = &moment {
        flow::draw_requests(canvas, inner, place.as_position(), &tile, context, moment);
    }
}

fn draw_still(canvas: &mut Canvas, inner: Rect, context: &Context, builder: &DiagramBuilder) {
    let theme = canvas.theme;
    let mut notes = legends(builder, theme);
    let rows_for_notes = match inner.height {
        ..LEAST_ROWS_FOR_CAPTION => 0,
        LEAST_ROWS_FOR_LEGEND.. if !notes.is_empty() => 2,
        _ => 1,
    };
    let room = split_bottom(inner, rows_for_notes).0;
    let Some(tile) = layout::fitting(builder, room) else { return draw_strip(canvas, inner, context, builder) };

    let free_rows = usize::from(inner.height - tile.height);
    let caption = caption(context, builder, theme);
    let caption_rows = usize::from(caption.is_some());
    let in_lines = |(note, style): &(String, Style)| -> Vec<_> {
        wrap(note, inner.width).into_iter().map(|line| (line, *style)).collect()
    };
    let wrapped: Vec<_> = notes.iter().flat_map(in_lines).collect();
    if wrapped.len() + caption_rows <= free_rows {
        notes = wrapped;
    }
    let equation = equation(context, inner.width);
    if notes.len() + equation.len() + caption_rows < free_rows {
        notes.extend(equation.into_iter().map(|line| (line, theme.dim())));
    }
    notes.truncate(free_rows.saturating_sub(caption_rows));
    notes.extend(caption.filter(|_| free_rows > 0));
    let (above, below) = split_bottom(inner, notes.len() as u16);
    for (row, (note, style)) in (0..).zip(&notes) {
        canvas.line(below, row).put(note, *style);
    }
    let mut scale = BarScale::of(&tile);
    if let Some(narrowed) = scale.map(|scale| scale.narrowed_to(&tile)).filter(|_| !builder.is_masked) {
        // Bars start above 0 only where there is room to say so.
        let label = format!("  bars: {:.0} to 100", 100.0 * narrowed.floor);
        if let Some(row) = notes.iter().rposition(|(note, _)| width(note) + width(&label) <= below.width) {
            canvas.line(below, row as u16).right(&label, theme.dim());
            scale = Some(narrowed);
        }
    }
    paint::draw(canvas, centred(above, &tile), &tile, scale);
}

/// What the marks of the first few kinds of checkpoint mean.
fn legends(builder: &DiagramBuilder, theme: Theme) -> Vec<(String, Style)> {
    let mut legends = Vec::new();
    for path in builder.solved.compiled.paths() {
        for guard in builder.solved.outline(path.number).guards().take(2 * MOST_LEGENDS) {
            let legend = (marks::legend(&path.tree.guards[guard]), paint::checkpoint_style(theme));
            if legends.len() < MOST_LEGENDS && !legends.contains(&legend) {
                legends.push(legend);
            }
        }
    }
    legends
}

/// The paper's equation and its numbers, where the diagram is one product and both lines fit.
fn equation(context: &Context, columns: u16) -> Vec<String> {
    let compiled = &context.solved().compiled;
    if context.is_masked || context.play.is_some() || compiled.has_branches() {
        return Vec::new();
    }
    let chain = compiled.path(0).chain;
    let is_guarded = context.solved().outline(0).guards().next().is_some() || compiled.scenario.whole_run.gate.on;
    let proviso = if is_guarded { " before safeguards" } else { "" };
    let mut versions = (1..=12).rev().map(|most| format!("       {}{proviso}", links::numbers(chain, most)));
    let fits = |line: &String| width(line) <= columns;
    let lines = Some(links::equation(chain)).filter(fits).zip(versions.find(fits));
    lines.map_or(Vec::new(), |(symbols, numbers)| vec![symbols, numbers])
}

/// The selected link in full, or else the weakest.
fn caption(context: &Context, builder: &DiagramBuilder, theme: Theme) -> Option<(String, Style)> {
    if builder.selected.is_none() && !context.scenario().knows_step_shares() && !context.scenario().has_placeholders() {
        return Some(("Each step's share of the errors is unknown.".into(), theme.dim()));
    }
    let at = builder.selected.or(builder.weakest()).filter(|_| !builder.is_masked)?;
    let (path, link) = builder.solved.link_at(at);
    let link = &path.chain.links[link];
    let named = format!("{} {}", builder.solved.name_of(at), words::fine_percent(link.accuracy));
    if builder.selected.is_none() {
        return Some((format!("! weakest: {named}"), theme.verdict(false)));
    }
    let used = format!("{} · {}", words::dollars(link.usage.dollars), words::seconds(link.usage.seconds));
    let keys = if context.play.is_none() { " · o opens, m edits" } else { "" };
    Some((format!("{named} · {used}{keys}"), theme.plain()))
}

/// The chain in one row, where no diagram fits. With branches, it is the one shown alone, or else the commonest.
fn draw_strip(canvas: &mut Canvas, area: Rect, context: &Context, builder: &DiagramBuilder) {
    let path = context.path_shown_alone().unwrap_or(context.solved().path());
    strip::draw(canvas, area, builder, path.number);
}

/// What Enter would do to the selected step's check.
pub fn check_prompt(writer: &mut LineWriter, context: &Context) {
    let theme = writer.theme();
    let solved = context.solved();
    let selected = context.selected_link();
    let step = PathLinkId { link_id: LinkId::step(selected.link_id.step), ..selected };
    let (entry, _) = solved.entry_at(step);
    let is_checked = solved.compiled.scenario.task.steps.list().get(entry).is_some_and(|step| step.check.is_some());
    writer.put("◂", theme.dim()).put(&format!(" {} ", solved.name_of(step)), theme.selected()).put("▸ ", theme.dim());
    let retries = plural(context.scenario().safeguards.retries.into(), "retry");
    let texts = if is_checked {
        ["Enter takes its check away".into(), "Enter removes".into()]
    } else {
        [format!("Enter adds a gate, with {retries}"), "Enter adds a gate".into()]
    };
    writer.put_best(&texts, theme.dim());
}
