//! A search: its best design, and the front of success against total cost to walk along.

use ratatui::layout::Rect;

use super::answer::{self, Answer};
use crate::analysis::search::{self, FoundDesign, SearchResult};
use crate::analysis::uncertainty;
use crate::analysis::wording::words;
use crate::base::text::{grouped, plural};
use crate::engine::{Figure, Figures};
use crate::scenario::Scenario;
use crate::ui::action::ExploreMode;
use crate::ui::canvas::{Canvas, go_to, split_top, wrap};
use crate::ui::context::Context;
use crate::ui::explore::ExploreView;
use crate::ui::explore::wording::{figure_name, ranking_note, requirement};
use crate::ui::widgets::plot::{Plot, Scale, percent_label};
use crate::ui::widgets::theme::Theme;

/// In a narrower pane, the legend has a row of its own.
const LEAST_WIDTH_FOR_LEGEND_BESIDE: u16 = 62;

/// A `cursor` beyond the front selects the best design.
pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    explore: &ExploreView,
    context: &Context,
    findings: &SearchResult,
    cursor: usize,
) {
    let theme = canvas.theme;
    let answer = in_words(explore, context, findings, cursor);
    let mut inner = answer::pane(canvas, area, &answer);
    let Some(best) = &findings.best else { return };
    let selected = findings.front.get(cursor).unwrap_or(best);
    let origin = explore.explored(context.document);
    canvas.corner_note(area, &answer.question, &limits(explore), theme.warning());
    if !theme.is_picture_only {
        let work = work_to_do(selected, origin);
        // The best design's rows are always kept, so that the chart seldom moves with the selection.
        let rows = [&work, &work_to_do(best, origin)].map(|text| wrap(text, inner.width).len() as u16);
        let (top, low) = split_top(inner, rows[0].max(rows[1]).min(inner.height / 2));
        canvas.paragraph(top, &work, theme.plain());
        inner = low;
    }
    legend(canvas, inner);
    let inner = split_top(inner, u16::from(inner.width < LEAST_WIDTH_FOR_LEGEND_BESIDE)).1;
    let inner = answer::name_axes(canvas, area, inner, "requests that end right", "cost, with a price on waiting");
    chart(canvas, inner, context, findings, &best.figures, &selected.figures);
}

pub fn in_words(explore: &ExploreView, context: &Context, findings: &SearchResult, cursor: usize) -> Answer {
    let question =
        if explore.mode == ExploreMode::Gates { "Where should the checks go?" } else { "Which design is best?" };
    let text = findings.best.as_ref().map_or("No design has been found yet.".into(), |best| {
        let selected = findings.front.get(cursor).unwrap_or(best);
        let by = context.rank_by;
        format!("{}: {}.", verdict(findings, selected.set == best.set, by), outcome(&selected.figures, by))
    });
    Answer { question: question.into(), text }
}

/// A line about the search. It names the work to do where the picture does not.
pub fn about(explore: &ExploreView, context: &Context, findings: &SearchResult, cursor: usize, theme: Theme) -> String {
    let Some(best) = &findings.best else { return status(explore, context, findings) };
    let selected = findings.front.get(cursor).unwrap_or(best);
    let caveat = caveat(explore, context, findings, selected.set == best.set);
    match theme.is_picture_only {
        true => format!("{} {caveat}", work_to_do(selected, explore.explored(context.document))),
        false => caveat,
    }
}

/// What the selected design is. That none meets the limits is known only when the search has ended.
fn verdict(findings: &SearchResult, is_best: bool, by: Figure) -> String {
    match (findings.front.is_empty(), findings.finished) {
        (true, true) => "No design meets the limits. The closest".into(),
        (true, false) => "The closest to the limits so far".into(),
        _ if !is_best => "The best for its cost".into(),
        (false, true) => format!("The best {}", figure_name(by)),
        (false, false) => format!("The best {} so far", figure_name(by)),
    }
}

fn outcome(figures: &Figures, by: Figure) -> String {
    let [right, silent, cost, time] = [Figure::Success, Figure::Silent, Figure::TotalCost, Figure::Seconds]
        .map(|figure| words::figure_of(figure, figures));
    let ranked = if by == Figure::Success { Figure::Score } else { by };
    let score = format!("Its {} is {}", figure_name(ranked), words::figure_of(ranked, figures));
    format!("{right} right, {silent} wrong and unnoticed, for {cost} and {time}. {score}")
}

/// The design's changes, as pieces of work.
fn work_to_do(found: &FoundDesign, origin: &Scenario) -> String {
    let opening = if origin.is_design_unknown() { "If not done yet: " } else { "" };
    match search::report::tickets(found, origin) {
        Some(tickets) => {
            format!("{opening}{}.", tickets.into_iter().map(|(ticket, _)| ticket).collect::<Vec<_>>().join(". "))
        }
        None if found.set.is_empty() => "That is the design on the board.".into(),
        None => format!("It has {}.", search::report::changes(&found.set, &found.scenario)),
    }
}

/// The limits on the search, in words.
fn limits(explore: &ExploreView) -> String {
    let mut limits: Vec<_> = explore.limits.on_figures.iter().map(requirement).collect();
    if let Some(most) = explore.limits.most_checks.filter(|_| explore.mode == ExploreMode::Gates) {
        limits.push(format!("at most {}", plural(most.into(), "check")));
    }
    limits.join(" · ")
}

/// How far the search has come.
fn status(explore: &ExploreView, context: &Context, findings: &SearchResult) -> String {
    if findings.finished || explore.has_stopped(&explore.job(context.document, context.rank_by)) {
        return search::report::coverage(findings);
    }
    let percent = 100 * u128::from(findings.searched) / u128::from(findings.size.max(1));
    format!("Searching: {percent}% of {} designs. Esc stops.", grouped(findings.size))
}

/// How far to believe the selected design.
fn caveat(explore: &ExploreView, context: &Context, findings: &SearchResult, is_best: bool) -> String {
    let origin = explore.explored(context.document);
    let status = status(explore, context, findings);
    if explore.mode == ExploreMode::Gates && origin.safeguards.retries == 0 {
        return format!("{status} With no retries under Safeguards, a check can only stop a run.");
    }
    // That a search is not exact matters more than its forecast.
    if let Some(forecast) = search::report::forecast(origin, findings).filter(|_| is_best && findings.exact) {
        let note = if forecast.contains("teaching value") { " A teaching value is a guess." } else { "" };
        return format!("{forecast}{note}");
    }
    match &findings.weighed {
        Some(weighed) => {
            format!("{status} {}", uncertainty::report::next_in_brief(&weighed.trust, weighed.owner_of_next(origin)))
        }
        None => format!("{status}{}", ranking_note(context.rank_by)),
    }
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
) {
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
    let marks = &points[..=findings.front.len()];
    for &point in marks {
        plot.mark(canvas, point, "•", theme.verdict(true));
    }
    plot.mark(canvas, position(board), "○", theme.strong());
    plot.mark(canvas, position(selected), "●", theme.selected());
    let is_best_selected = position(selected) == position(best);
    plot.mark(canvas, position(best), "★", if is_best_selected { theme.selected() } else { theme.warning() });

    // A click picks the mark that it hits, or else one in its column. The best design is last, and so on top.
    let cells = || marks.iter().map(|&(x, y)| plot.cell(x, y)).enumerate();
    for (place, (column, _)) in cells() {
        canvas.target(Rect { x: plot.area.x + column, width: 1, ..plot.area }, go_to(place));
    }
    for (place, (column, row)) in cells() {
        canvas.target(Rect::new(plot.area.x + column, plot.area.y + row, 1, 1), go_to(place));
    }
}

/// Says what the marks are, at the right of the area's first row.
fn legend(canvas: &mut Canvas, area: Rect) {
    let theme = canvas.theme;
    let marks = [
        ("★", " best  ", theme.warning()),
        ("○", " now  ", theme.strong()),
        ("•", " best for its cost", theme.verdict(true)),
    ];
    let mut writer = canvas.line(area, 0);
    for (mark, meaning, style) in marks.into_iter().rev() {
        writer.right(meaning, theme.dim()).right(mark, style);
    }
}
