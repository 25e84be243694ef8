//! A search: its best design, and the front of success against total cost to walk along.

use ratatui::layout::Rect;

use crate::analysis::search::{self, FoundDesign, SearchResult};
use crate::analysis::uncertainty;
use crate::analysis::wording::{figures, words};
use crate::base::text::grouped;
use crate::engine::{Figure, Figures};
use crate::scenario::Scenario;
use crate::ui::action::ExploreMode;
use crate::ui::canvas::{Canvas, go_to, padded, split_bottom, split_top};
use crate::ui::context::Context;
use crate::ui::explore::ExploreView;
use crate::ui::widgets::plot::{Plot, Scale, percent_label};

/// The rows of the pane that describes the selected design.
const DETAIL_ROWS: u16 = 5;

/// Draws the findings, and returns a line about the search. A `cursor` beyond the front selects the best design.
pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    explore: &ExploreView,
    context: &Context,
    findings: &SearchResult,
    cursor: usize,
) -> String {
    let theme = canvas.theme;
    let places_gates = explore.mode == ExploreMode::Gates;
    let (top, low) = split_bottom(area, DETAIL_ROWS);
    let title =
        if places_gates { "Gates placed: right against total cost" } else { "Designs: right against total cost" };
    let inner = padded(canvas.pane(top, title, false));
    canvas.corner_note(top, title, &limits(explore), theme.warning());
    let status = status(explore, context, findings);
    let Some(best) = &findings.best else { return status };
    let selected = findings.front.get(cursor).unwrap_or(best);
    let is_best_selected = selected.set == best.set;

    let plot = chart(canvas, inner, context, findings, &best.figures, &selected.figures);
    let best_style = if is_best_selected { theme.selected() } else { theme.warning() };
    plot.mark(canvas, position(&best.figures), "★", best_style);
    legend(canvas, top, context.rank_by);

    let title = if findings.front.is_empty() {
        "No design meets the limits. The closest:".into()
    } else if is_best_selected {
        format!("The best, by {}", words::label(context.rank_by))
    } else {
        format!("Design {} of {} on the front", cursor + 1, findings.front.len())
    };
    let (numbers, text) = split_top(padded(canvas.pane(low, &title, false)), 1);
    main_figures(canvas, numbers, &selected.figures, context.rank_by);
    let origin = explore.explored(context.document);
    canvas.paragraph(text, &work_to_do(selected, origin, text), theme.accent());
    if origin.is_design_unknown() {
        canvas.corner_note(low, &title, "any lever may be in use already", theme.warning());
    }
    if let Some(weighed) = &findings.weighed {
        let next = uncertainty::report::next_in_brief(&weighed.trust, weighed.owner_of_next(origin));
        canvas.footnote(low, &next);
    }
    if places_gates && origin.safeguards.retries == 0 {
        return format!("{status} With no retries under Safeguards, a gate can only stop a run.");
    }
    // That a search is not exact matters more than its forecast.
    search::report::forecast(origin, findings).filter(|_| is_best_selected && findings.exact).unwrap_or(status)
}

/// The design's changes as tickets where those fit, and otherwise by their levers.
fn work_to_do(found: &FoundDesign, origin: &Scenario, area: Rect) -> String {
    let tickets = search::report::tickets(found, origin).into_iter().flatten().map(|(ticket, _)| ticket);
    let text = tickets.collect::<Vec<_>>().join(" · ");
    let fits = textwrap::wrap(&text, usize::from(area.width.max(1))).len() <= usize::from(area.height);
    if fits && !text.is_empty() { text } else { search::report::changes(&found.set, &found.scenario) }
}

/// The limits on the search in words, or how to set some.
fn limits(explore: &ExploreView) -> String {
    let mut limits: Vec<_> = explore.limits.on_figures.iter().map(figures::requirement).collect();
    if let Some(most) = explore.limits.most_checks.filter(|_| explore.mode == ExploreMode::Gates) {
        limits.push(format!("checks ≤ {most}"));
    }
    if limits.is_empty() { "= sets limits".into() } else { limits.join(" · ") }
}

/// How far the search has come.
fn status(explore: &ExploreView, context: &Context, findings: &SearchResult) -> String {
    if findings.finished || explore.has_stopped(&explore.job(context.document, context.rank_by)) {
        return search::report::coverage(findings);
    }
    let percent = 100 * u128::from(findings.searched) / u128::from(findings.size.max(1));
    format!("Searching: {percent}% of {} designs. The best so far is on show; Esc stops.", grouped(findings.size))
}

/// Where a design stands in the chart. Costs along a front differ many times over, so x is their logarithm.
fn position(figures: &Figures) -> (f64, f64) {
    (figures.total_cost.max(1e-6).ln(), figures.success)
}

/// Draws the front, the board and the selected design, on axes that also hold the best design.
fn chart(
    canvas: &mut Canvas,
    area: Rect,
    context: &Context,
    findings: &SearchResult,
    best: &Figures,
    selected: &Figures,
) -> Plot {
    let theme = canvas.theme;
    let board = &context.solved().figures;
    let front = findings.front.iter().map(|found| &found.figures);
    let points: Vec<_> = front.chain([best, board]).map(position).collect();
    let from = points.iter().map(|(x, _)| *x).fold(f64::MAX, f64::min);
    let to = points.iter().map(|(x, _)| *x).fold(f64::MIN, f64::max);
    let x = Scale { from, to, label: &|x: f64| words::dollars(x.exp()) };
    let y = Scale::around(points.iter().map(|(_, y)| *y), &percent_label);
    let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| from + share * (to - from));
    let plot = Plot::new(canvas, area, &x, &y, &ticks, 1);
    plot.rule(canvas, position(selected).0, "┊", theme.faint());
    for (place, &(x, y)) in points.iter().enumerate().take(findings.front.len() + 1) {
        plot.mark(canvas, (x, y), "•", theme.verdict(true));
        let (column, _) = plot.cell(x, y);
        canvas.target(Rect { x: plot.area.x + column, width: 1, ..plot.area }, go_to(place));
    }
    plot.mark(canvas, position(board), "○", theme.strong());
    plot.mark(canvas, position(selected), "●", theme.selected());
    plot
}

fn legend(canvas: &mut Canvas, pane: Rect, by: Figure) {
    let theme = canvas.theme;
    let mut writer = canvas.bottom_border(pane);
    writer.put(" •", theme.verdict(true)).put(" unbeaten on both ", theme.dim());
    writer.put(" ★", theme.warning()).put(&format!(" best by {} ", words::label(by)), theme.dim());
    writer.put(" ○", theme.strong()).put(" the board ", theme.dim());
}

fn main_figures(canvas: &mut Canvas, area: Rect, figures: &Figures, by: Figure) {
    let theme = canvas.theme;
    let last = if by == Figure::Success { Figure::Score } else { by };
    let mut writer = canvas.line(area, 0);
    for figure in [Figure::Success, Figure::Silent, Figure::TotalCost, Figure::Seconds, last] {
        let label = if figure == Figure::Silent { "silent".into() } else { words::label(figure) };
        writer.put(&label, theme.dim()).skip(1);
        writer.put(&words::figure_of(figure, figures), theme.strong()).skip(2);
    }
}
