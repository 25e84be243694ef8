//! Draws the capability matrix, every strategy ranked, and their curves.

mod ab;
pub mod matrix;

use ratatui::layout::Rect;

use super::CompareView;
use crate::analysis::compare::{self, Design};
use crate::analysis::wording::{wait, words};
use crate::engine::{Figure, Figures};
use crate::scenario::{Inference, Partition, Strategy};
use crate::ui::canvas::{Canvas, LineWriter, go_to, padded, scrolled, split_left, split_top, width};
use crate::ui::context::Context;
use crate::ui::jobs::{Comparison, Shown};
use crate::ui::pane::Pane;
use crate::ui::widgets::badge::badge;
use crate::ui::widgets::plot::{Plot, Scale, Stroke, percent_label, step_ticks};
use crate::ui::widgets::{brief, outcome_bar};

/// The columns of each figure in the table.
const FIGURE_WIDTH: u16 = 8;
/// Room for the first change that a design makes, and the count of the others.
const LEAST_ROOM_FOR_CHANGES: u16 = 40;
/// How many rivals have a curve beside the selected design's.
const RIVALS_DRAWN: usize = 2;

/// A column of figures in the table.
struct FigureColumn {
    figure: Figure,
    heading: &'static str,
    /// A narrower table leaves the column out, unless the ranking is by it.
    least_table_width: u16,
}

const COLUMNS: [FigureColumn; 7] = [
    FigureColumn { figure: Figure::Success, heading: "right", least_table_width: 0 },
    FigureColumn { figure: Figure::Silent, heading: "silent", least_table_width: 66 },
    FigureColumn { figure: Figure::Stopped, heading: "stop", least_table_width: 100 },
    FigureColumn { figure: Figure::Dollars, heading: "cost", least_table_width: 0 },
    FigureColumn { figure: Figure::Seconds, heading: "time", least_table_width: 76 },
    FigureColumn { figure: Figure::PaperScore, heading: "paper", least_table_width: 92 },
    FigureColumn { figure: Figure::Score, heading: "score", least_table_width: 92 },
];

/// The paper's levers that a strategy opens up, with a dot for each that it leaves shut.
fn open_levers(strategy: &Strategy) -> String {
    let parted = strategy.partition != Partition::Global;
    let model = parted || strategy.fine_tuned || !matches!(strategy.inference, Inference::Direct | Inference::React);
    let talks = strategy.partition == Partition::Agents && strategy.rounds > 0;
    [('θ', true), ('U', true), ('A', parted), ('F', model), ('C', talks)]
        .map(|(symbol, open)| if open { symbol } else { '·' })
        .iter()
        .collect()
}

pub fn draw(canvas: &mut Canvas, area: Rect, compare: &CompareView, context: &Context) -> String {
    if let Some(runs) = compare.runs_on_show() {
        return ab::draw(canvas, area, compare, runs);
    }
    let Some(Shown { value: comparison, is_stale }) = CompareView::comparison(context) else {
        return "Solving every strategy on this task…".into();
    };
    let figures = |name: &str| figures_of(comparison, name);
    let rows = comparison.ranked.len() as u16 + 3;
    let matrix_rows = if area.height >= 16 { matrix::ROWS.min(area.height.saturating_sub(rows).max(8)) } else { 0 };
    let (top, rest) = split_top(area, matrix_rows);
    if area.height >= matrix::ROWS + rows + 8 {
        let (middle, low) = split_top(rest, rows);
        matrix::draw(canvas, top, context, &figures);
        table(canvas, middle, compare, context, comparison);
        curves(canvas, low, compare, comparison);
    } else if area.width >= 130 {
        let (left, right) = split_left(top, 74);
        matrix::draw(canvas, left, context, &figures);
        curves(canvas, right, compare, comparison);
        table(canvas, rest, compare, context, comparison);
    } else {
        if compare.prefers_curves {
            curves(canvas, top, compare, comparison)
        } else {
            matrix::draw(canvas, top, context, &figures)
        }
        table(canvas, rest, compare, context, comparison);
    }
    if is_stale {
        canvas.fade(area);
        return "Updating…".into();
    }
    let selected = compare.cursor.min(comparison.ranked.len() - 1);
    if let Some(simulated) = &comparison.waits[selected] {
        let (design, figures) = &comparison.ranked[selected];
        return wait::brief_note(&design.title, figures, simulated);
    }
    let designs: Vec<_> = comparison.ranked.iter().map(|(design, _)| design).collect();
    comparison.uncertainty.as_ref().map_or("Weighing how sure that is…".into(), |uncertainty| {
        let [lead, flip] = compare::report::verdict(&designs, uncertainty, |field| field.label);
        format!("{lead} {}", compare::report::caveat_in_brief(context.scenario()).unwrap_or(&flip))
    })
}

/// Draws one of the view's three panes in the whole area.
pub fn draw_pane(canvas: &mut Canvas, area: Rect, compare: &CompareView, context: &Context, pane: Pane) {
    let Some(Shown { value: comparison, .. }) = CompareView::comparison(context) else { return };
    match pane {
        Pane::Matrix => matrix::draw(canvas, area, context, &|name| figures_of(comparison, name)),
        Pane::Rivals => curves(canvas, area, compare, comparison),
        _ => table(canvas, area, compare, context, comparison),
    }
}

fn figures_of<'a>(comparison: &'a Comparison, name: &str) -> Option<&'a Figures> {
    let named = comparison.ranked.iter().find(|(design, _)| design.name == name);
    // The measured agent stands in for the strategy that it ran.
    let is_that_strategy = |design: &Design| design.scenario.built_in().is_some_and(|preset| preset.name == name);
    named.or_else(|| comparison.ranked.iter().find(|(design, _)| is_that_strategy(design))).map(|(_, figures)| figures)
}

fn table(canvas: &mut Canvas, area: Rect, compare: &CompareView, context: &Context, comparison: &Comparison) {
    let theme = canvas.theme;
    let count = comparison.ranked.len();
    // Where rows are short, the headings stand in the border.
    let is_tight = usize::from(area.height) < count + 3;
    let by = words::label(context.rank_by);
    let title = if is_tight { format!("By {by}") } else { format!("On this task, by {by}") };
    let inner = canvas.pane(area, &title, false);
    let inner = if is_tight { Rect { y: area.y, height: inner.height + 1, ..inner } } else { inner };
    let is_shown = |column: &&FigureColumn| inner.width >= column.least_table_width || column.figure == context.rank_by;
    let columns: Vec<_> = COLUMNS.iter().filter(is_shown).collect();
    let spare = inner.width.saturating_sub(FIGURE_WIDTH * columns.len() as u16 + 16);
    let name_width = spare.min(27);
    let bar_width = spare.saturating_sub(29).min(60);
    headings(canvas.line(inner, 0).at(3 + name_width), &columns, context.rank_by);

    let (_, body) = split_top(inner, 1);
    let cursor = compare.cursor.min(count - 1);
    let drawn = with_nearest_rivals(cursor, count);
    for (row, place) in scrolled(cursor, count, body.height) {
        let (design, figures) = &comparison.ranked[place];
        let (_, color) = badge(design, 0);
        let is_on_board = design.scenario.has_settings_of(context.scenario());
        let style = if place == cursor {
            theme.accent()
        } else if is_on_board {
            theme.strong()
        } else {
            theme.plain()
        };
        let mark = if is_on_board { " ●" } else { "" };
        let name = if width(&design.title) + width(mark) > name_width { &design.name } else { &design.title };
        let mut writer = canvas.item(body, row, place == cursor, go_to(place));
        writer.cell(if drawn.contains(&place) { "━" } else { "" }, 2, theme.series(color).bold());
        writer.cell(&format!("{name}{mark}"), name_width, style);
        writer.skip(1).put(&open_levers(&design.scenario.strategy), theme.dim());
        for column in &columns {
            let style = if column.figure == context.rank_by { style.bold() } else { style };
            writer.number(&words::figure_of(column.figure, figures), FIGURE_WIDTH, style);
        }
        let wins = comparison
            .uncertainty
            .as_ref()
            .map_or("…".into(), |uncertainty| compare::report::wins(uncertainty, place));
        writer.number(&wins, 6, theme.dim());
        outcome_bar::draw(writer.skip(2), figures, bar_width, false);
    }
    let left_out = match comparison.left_out.join(", ") {
        names if names.is_empty() => names,
        names => format!(" Not available: {names} ·"),
    };
    let mut border = canvas.bottom_border(area);
    border.right(&format!("{left_out} ● is on the board "), theme.dim());
    if let Some(changes) = compare::report::changes_text(&comparison.ranked[cursor].0, context.scenario()) {
        let note = format!("Changes {}", changes.replace(", ", " · "));
        if border.room() >= LEAST_ROOM_FOR_CHANGES {
            let fitting = brief::facts(&note, border.room() - 3);
            border.put(&format!(" {fitting} "), theme.dim());
        }
    }
    canvas.scrollbar(area, cursor, count);
}

fn headings(writer: &mut LineWriter, columns: &[&FigureColumn], by: Figure) {
    let theme = writer.theme();
    let start = writer.column();
    // The headings may stand in the border, which must not show between them.
    writer.repeat(" ", FIGURE_WIDTH * columns.len() as u16 + 13, theme.dim());
    writer.at(start).put(" opens", theme.dim());
    for column in columns {
        writer.number(column.heading, FIGURE_WIDTH, if column.figure == by { theme.strong() } else { theme.dim() });
    }
    writer.number("wins", 6, theme.dim());
}

/// The selected rank, and then those next to it. Of two that are as near, the better comes first.
fn with_nearest_rivals(selected: usize, count: usize) -> Vec<usize> {
    let mut ranks: Vec<_> = (0..count).collect();
    ranks.sort_by_key(|rank| rank.abs_diff(selected));
    ranks.truncate(1 + RIVALS_DRAWN);
    ranks
}

fn curves(canvas: &mut Canvas, area: Rect, compare: &CompareView, comparison: &Comparison) {
    let theme = canvas.theme;
    let cursor = compare.cursor.min(comparison.ranked.len() - 1);
    let inner = padded(canvas.pane(area, "Right so far, by step", false));
    let steps = comparison.curves[0].len() - 1;
    let x = Scale { from: 0.0, to: steps as f64, label: &words::amount };
    let drawn = with_nearest_rivals(cursor, comparison.ranked.len());
    let levels = drawn.iter().flat_map(|place| &comparison.curves[*place]).map(|point| point.right);
    let y = Scale::around(levels, &percent_label);
    let ticks = if inner.height < 10 { Vec::new() } else { step_ticks(steps) };
    let style_of = |place: usize| theme.series(badge(&comparison.ranked[place].0, 0).1);
    let label = |place: &usize| {
        let (design, figures) = &comparison.ranked[*place];
        let name = if 3 * width(&design.title) > inner.width { &design.name } else { &design.title };
        let style = if *place == cursor { style_of(*place).bold().underlined() } else { style_of(*place) };
        (figures.success, format!("{} {name}", words::percent(figures.success)), style)
    };
    let labels: Vec<_> = drawn.iter().map(label).collect();
    let margin = labels.iter().map(|(_, text, _)| width(text) + 1).max().unwrap_or(0).min(inner.width / 2);
    let plot = Plot::new(canvas, inner, &x, &y, &ticks, margin);
    // The selected curve is drawn last, over the others.
    for &place in drawn.iter().rev() {
        let stroke = if place == cursor { Stroke::Thick } else { Stroke::Heavy };
        let points: Vec<_> =
            (0..).map(f64::from).zip(comparison.curves[place].iter().map(|point| point.right)).collect();
        plot.line(canvas, &points, stroke, style_of(place));
    }
    plot.end_labels(canvas, margin, labels);
}
