//! The chain pane, whose picture is the design's structure: a loop, a graph, a relay or a team.
//!
//! `fold` chooses what is shown, `measure` gives its size in each form, `fit` picks the form, and `paint` draws it.

mod cell;
mod fit;
mod flow;
mod fold;
mod measure;
mod notes;
mod paint;

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{link, placeholders};
use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::analysis::lever::Lever;
use crate::base::text::plural;
use crate::lesson::LessonPane;
use crate::scenario::Update;
use crate::ui::action::LeverGroup;
use crate::ui::board::BoardView;
use crate::ui::canvas::{Canvas, LineWriter, padded, split_bottom, width};
use crate::ui::context::Context;
use crate::ui::jobs::Solved;
use fold::{DiagramBuilder, Structure};
use notes::Note;

/// In a pane with fewer rows inside it, notes go on to its bottom border.
const LEAST_ROWS_FOR_LEGEND: u16 = 8;
/// Notes never leave the picture fewer rows than this.
const LEAST_PICTURE_ROWS: u16 = 3;

fn builder<'a>(board: &BoardView, context: &Context<'a>) -> DiagramBuilder<'a> {
    let has_step_open = matches!(board.open_group, Some(LeverGroup::Step(_)));
    let selects = context.document.link_id.is_some() || board.lever(context) == Some(Lever::Checks) || has_step_open;
    DiagramBuilder {
        solved: context.solved(),
        selected: selects.then(|| context.selected_link()),
        path_shown_alone: context.path_shown_alone().map(|path| path.number),
        is_masked: context.is_masked,
        step_noun: context.solved().step_noun(),
    }
}

pub fn title(solved: &Solved) -> String {
    let parts = solved.path().chain.parts.len() as u64;
    let counted = |noun: &str| if solved.compiled.has_branches() { format!("{noun}s") } else { plural(parts, noun) };
    match Structure::of(solved) {
        Structure::Loop if solved.step_noun() == "agent" => match solved.compiled.scenario.strategy.update {
            Update::Isolate => "Agents with no history".into(),
            _ => "Agents with one history".into(),
        },
        Structure::Loop => "One agent in a loop".into(),
        Structure::Graph => format!("A graph of {}", counted("node")),
        Structure::Relay => format!("A relay of {}", counted("agent")),
        Structure::Team => "A team with a lead".into(),
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    if board.is_link_open {
        link::draw(canvas, area, board, context);
        return placeholders::mark(canvas, area, context);
    }
    let builder = &builder(board, context);
    let title = title(builder.solved);
    let inner = padded(canvas.pane(area, &title, context.focus() == Some(LessonPane::Chain)));
    placeholders::mark(canvas, area, context);
    if board.visible_flow(context).is_some() {
        draw_flowing(canvas, inner, board, context, builder);
    } else if let Some(legend) = draw_still(canvas, area, inner, context, builder) {
        let room = inner.width.saturating_sub(width(&title) + 3);
        if let [line] = &legend.lines(room)[..] {
            canvas.line(padded(area), 0).right(&format!(" {line} "), legend.style);
        }
    }
    if context.is_stale() {
        canvas.fade(inner);
    }
}

fn draw_flowing(canvas: &mut Canvas, inner: Rect, board: &BoardView, context: &Context, builder: &DiagramBuilder) {
    let (above, below) = split_bottom(inner, flow::rows(inner.height));
    let fitted = fit::fitting(builder, above.as_size(), 0);
    let spots = fitted.map_or(Vec::new(), |fitted| paint::draw(canvas, above, &fitted, builder.solved.path(), true));
    if let Some(moment) = &board.flow_moment(context) {
        flow::draw_counts(canvas, below, context, moment);
        flow::draw_requests(canvas, inner, &spots, context, moment);
    }
}

/// Draws the diagram over its notes, the last of which is on the border. Returns the legend if it found no room there.
fn draw_still(
    canvas: &mut Canvas,
    area: Rect,
    inner: Rect,
    context: &Context,
    builder: &DiagramBuilder,
) -> Option<Note> {
    let theme = canvas.theme;
    let in_lines = |note: &Note| -> Vec<(String, Style)> {
        note.lines(inner.width).into_iter().map(|line| (line, note.style)).collect()
    };
    let mut notes: Vec<_> = notes::needed(context, builder, theme).iter().map(in_lines).collect();
    let border_rows = u16::from(!context.scenario().has_placeholders());
    let needed_rows = notes.iter().map(Vec::len).sum::<usize>() as u16;
    // The border is left to the legend where rows are plenty, and never takes the only note.
    let wanted_rows = if inner.height >= LEAST_ROWS_FOR_LEGEND {
        needed_rows + notes::further(builder, true, theme).len() as u16
    } else {
        needed_rows.saturating_sub(border_rows).max(needed_rows.min(1))
    };
    let note_rows = wanted_rows.min(inner.height.saturating_sub(LEAST_PICTURE_ROWS)).min(inner.height / 2);
    let fitted = fit::fitting(builder, inner.as_size(), note_rows);
    let form = fitted.as_ref().map(|fitted| fitted.form);
    let shows_tags = form.is_some_and(|form| form.has_tags && form.name_rows > 0);
    notes.extend(notes::further(builder, shows_tags, theme).iter().map(in_lines));

    let free_rows = inner.height - fitted.as_ref().map_or(0, |fitted| fitted.form.diagram(&fitted.pieces).height);
    let mut lines = Vec::new();
    for note in notes {
        if lines.len() + note.len() <= usize::from(free_rows + border_rows) {
            lines.extend(note);
        }
    }
    let on_border = if lines.len() > free_rows.into() { lines.pop() } else { None };
    let (above, below) = split_bottom(inner, lines.len() as u16);
    for (row, (line, style)) in (0..).zip(&lines) {
        canvas.line(below, row).put(line, *style);
    }
    let spots = fitted.map_or(Vec::new(), |fitted| paint::draw(canvas, above, &fitted, builder.solved.path(), false));
    let has_bars = form.is_some_and(|form| form.bar > 0) && !builder.is_masked;
    let has_times = form.is_some_and(|form| !form.has_counts_in_words);
    let folded_steps = spots.iter().map(|spot| spot.steps).find(|steps| has_times && *steps > 1);
    let legend = notes::legend(has_bars, folded_steps, theme);
    let is_legend_placed = on_border.is_none() && border_rows > 0;
    let last = on_border.or_else(|| in_lines(&legend).pop().filter(|_| is_legend_placed));
    if let Some((line, style)) = last {
        canvas.bottom_border(area).put(&format!(" {line} "), style);
    }
    (!is_legend_placed).then_some(legend)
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
