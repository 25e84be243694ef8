//! Draws why a link is as good as it is: in sentences, or as the equation and its factors.

mod equation;
mod sentences;
mod sources;

use ratatui::layout::Rect;

use super::WhyView;
use crate::analysis::explain::links;
use crate::analysis::explain::reasons::Reason;
use crate::analysis::wording::words;
use crate::base::text::grouped;
use crate::engine::RunPath;
use crate::ui::canvas::{Canvas, go_to, scrolled, select_link, split_bottom, split_left, split_top};
use crate::ui::context::Context;
use crate::ui::widgets::brief;
use crate::ui::widgets::theme::Theme;

const HINT: &str = "One wrong step can spoil a request, so small errors add up.";
const HINT_OF_DETAILS: &str = "Each factor multiplies the odds of an error.";
/// The rows that the equation leaves to the panes under it.
const LEAST_ROWS_UNDER_EQUATION: u16 = 9;

/// Where the view's panes go.
struct Panes {
    /// Only the details have it.
    equation: Option<Rect>,
    /// In sentences, or among the details as factors.
    reasons: Option<Rect>,
    links: Option<Rect>,
    sources: Option<Rect>,
}

impl Panes {
    fn of(area: Rect, why: &WhyView, context: &Context, theme: Theme, reasons: usize) -> Self {
        match (why.shows_details, theme.is_picture_only) {
            (false, true) => Self { equation: None, reasons: Some(area), links: None, sources: None },
            (true, true) => {
                let (top, rest) = split_top(area, equation::height(area, context, theme));
                Self { equation: Some(top), reasons: (rest.height >= 3).then_some(rest), links: None, sources: None }
            }
            (false, false) => {
                let (top, low) = split_bottom(area, (area.height * 3 / 10).max(4));
                let (left, right) = split_left(top, area.width * 62 / 100);
                Self { equation: None, reasons: Some(left), links: Some(right), sources: Some(low) }
            }
            (true, false) => {
                let most_rows = area.height.saturating_sub(LEAST_ROWS_UNDER_EQUATION);
                let (top, rest) = split_top(area, equation::height(area, context, theme).min(most_rows));
                let factor_rows = (reasons as u16 + 2).max(if area.height >= 28 { 12 } else { 0 });
                let [links, reasons, sources] = lower_panes(rest, factor_rows).map(Some);
                Self { equation: Some(top), reasons, links, sources }
            }
        }
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, why: &WhyView, context: &Context) {
    let (path, link) = context.solved().link_at(context.selected_link());
    let reasons = why.reasons(path, link);
    let cursor = why.factor.min(reasons.len() - 1);
    let panes = Panes::of(area, why, context, canvas.theme, reasons.len());
    if let Some(pane) = panes.equation {
        equation::draw(canvas, area, pane, context);
    }
    if let Some(pane) = panes.reasons {
        let draw = if why.shows_details { factors } else { sentences::draw };
        draw(canvas, pane, path, link, &reasons, cursor);
    }
    if let Some(pane) = panes.links {
        link_list(canvas, pane, context, path, link, why.shows_details);
    }
    if let Some(pane) = panes.sources {
        sources::draw(canvas, pane, context, &reasons[cursor], why.shows_details);
    }
    if context.is_stale() {
        canvas.fade(area);
    }
}

/// The line under the view: the evidence, if a view of this `area` has no room for it, or else a hint.
pub fn about(area: Rect, why: &WhyView, context: &Context, theme: Theme) -> String {
    let (path, link) = context.solved().link_at(context.selected_link());
    let reasons = why.reasons(path, link);
    let reason = &reasons[why.factor.min(reasons.len() - 1)];
    let evidence = sources::evidence(context, reason);
    let pane = || Panes::of(area, why, context, theme, reasons.len()).sources;
    let is_drawn = || pane().is_some_and(|pane| sources::has_room_for(&evidence, pane, reason, why.shows_details));
    if !evidence.is_empty() && !is_drawn() {
        return evidence;
    }
    let hint = match why.shows_details {
        true => HINT_OF_DETAILS.into(),
        false => format!("{HINT} Of all requests, {} end right.", words::percent(context.solved().figures.success)),
    };
    if context.play.is_some() { format!("{hint} Esc goes back to the lesson.") } else { hint }
}

/// The areas of the links, the factors and the evidence. On a narrow screen, the evidence takes the whole width.
fn lower_panes(area: Rect, factor_rows: u16) -> [Rect; 3] {
    let (left, right) = split_left(area, area.width * 39 / 100);
    if area.width >= 100 {
        let (factors, evidence) = split_bottom(right, right.height.saturating_sub(factor_rows).max(4));
        return [left, factors, evidence];
    }
    let rows = area.height.saturating_sub(7).max(5);
    [split_top(left, rows).0, split_top(right, rows).0, split_top(area, rows).1]
}

fn link_list(
    canvas: &mut Canvas,
    area: Rect,
    context: &Context,
    selected_path: RunPath,
    selected_link: usize,
    shows_usage: bool,
) {
    let theme = canvas.theme;
    let solved = context.solved();
    let path_shown_alone = context.path_shown_alone().map(|path| path.number);
    let list = solved.link_list(path_shown_alone);
    let cursor = list.row_of(selected_path.number, selected_link);
    let inner = canvas.pane(area, "How often each is right", false);
    let mut shows_weakest = false;
    for (row, place) in scrolled(cursor, list.rows(), inner.height) {
        let Some((number, index)) = list.at(place) else { continue };
        let path = solved.compiled.path(number);
        let chain = path.chain;
        let weakest = solved.weakest.filter(|at| at.path == number || at.link_id.step < solved.shared_steps);
        let weakest = weakest.map(|at| solved.outline(number).link(at.link_id));
        let link = &chain.links[index];
        let count = chain.block_of(index).count;
        let mut writer = canvas.line(inner, row);
        writer.right(" ", theme.plain());
        if shows_usage && inner.width >= 46 {
            writer.right(&format!(" {:>7}", words::seconds(link.usage.seconds)), theme.dim());
        }
        if shows_usage && inner.width >= 40 {
            writer.right(&format!(" {:>7}", words::dollars(link.usage.dollars)), theme.dim());
        }
        shows_weakest |= Some(index) == weakest;
        let (mark, style) =
            if Some(index) == weakest { ("!", theme.verdict(false).bold()) } else { ("", theme.strong()) };
        writer.right(&format!(" {mark}{}", words::fine_percent(link.accuracy)), style);
        let times = if count > 1 { format!(" ×{}", grouped(count.into())) } else { String::new() };
        let branch = path.branch.filter(|_| path_shown_alone.is_none() && index >= solved.first_own_link(number));
        let prefix = branch.map_or(String::new(), |branch| format!("{branch}: "));
        let name = prefix + &links::name(path, index) + &times;
        let style = if place == cursor { theme.accent() } else { theme.plain() };
        writer.put(if place == cursor { "▸" } else { " " }, style);
        writer.button(&name, style, select_link(solved.link_id_of(number, index)));
    }
    if shows_weakest {
        canvas.bottom_border(area).put(" !", theme.verdict(false).bold()).put(" the weakest ", theme.dim());
    }
    canvas.scrollbar(area, cursor, list.rows());
}

fn factors(canvas: &mut Canvas, area: Rect, path: RunPath, link: usize, reasons: &[Reason], cursor: usize) {
    let theme = canvas.theme;
    let title =
        format!("Why {} is {} right", links::name(path, link), words::fine_percent(path.chain.links[link].accuracy));
    let inner = canvas.pane(area, &title, false);
    for (row, place) in scrolled(cursor, reasons.len(), inner.height) {
        let reason = &reasons[place];
        let style = if (reason.factor - 1.0).abs() < 0.005 {
            theme.strong()
        } else {
            theme.verdict(reason.factor < 1.0).bold()
        };
        let mut writer = canvas.item(inner, row, place == cursor, go_to(place));
        writer.cell(reason.label, 14, if place == cursor { theme.accent() } else { theme.plain() });
        writer.number(&reason.size, 7, style).skip(1);
        writer.put(brief::clauses(&reason.because, writer.room()), theme.dim());
    }
    canvas.scrollbar(area, cursor, reasons.len());
}
