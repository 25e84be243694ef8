//! Draws the equation with its numbers, each link's factors, and the selected factor's assumptions.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::WhyView;
use crate::analysis::explain::inputs::InputSource;
use crate::analysis::explain::links;
use crate::analysis::explain::reasons::{self, Reason};
use crate::analysis::wording::words;
use crate::base::text::grouped;
use crate::engine::{Figure, RunPath};
use crate::ui::canvas::{
    Canvas, go_to, padded, scrolled, select_link, split_bottom, split_left, split_top, width, wrap,
};
use crate::ui::context::Context;
use crate::ui::jobs::Solved;
use crate::ui::widgets::brief;
use crate::ui::widgets::theme::Theme;
use crate::ui::wording::share_text;

/// The indent of the numbers under the equation.
const INDENT: &str = "       ";
/// The most factors of the product that are written out.
const MOST_FACTORS: usize = 40;
const HINT: &str =
    "Each factor multiplies the odds of an error. Enter opens its assumption in Setup, where you can change it.";
const HINT_IN_LESSON: &str = "Each factor multiplies the odds of an error. Esc goes back to the lesson.";

/// Draws the view, and returns the line that explains it.
pub fn draw(canvas: &mut Canvas, area: Rect, why: &WhyView, context: &Context) -> String {
    let solved = context.solved();
    let is_tall = area.height >= 28;
    let room = area.width - 4;
    let mut lines = product_lines(context, canvas.theme, room, is_tall);
    lines.extend(score_lines(context, canvas.theme, room));
    let (top, rest) = split_top(area, (lines.len() as u16 + 2).min(area.height.saturating_sub(9)));
    let inner = padded(canvas.pane(top, &equation_title(context), false));
    for (row, (line, style)) in (0..).zip(&lines) {
        canvas.line(inner, row).put(line, *style);
    }

    let (path, link) = solved.link_at(context.selected_link());
    let reasons = reasons::of_link(path, link);
    let cursor = why.factor.min(reasons.len() - 1);
    let factor_rows = if is_tall { (reasons.len() as u16 + 2).max(12) } else { reasons.len() as u16 + 2 };
    let [links_area, factors_area, assumptions_area] = lower_panes(rest, factor_rows);
    link_list(canvas, links_area, context, path, link);
    factors(canvas, factors_area, path, link, &reasons, cursor);
    let evidence = evidence(context, &reasons[cursor]);
    let shows_evidence = assumptions(canvas, assumptions_area, context, &reasons[cursor], &evidence);
    if context.is_stale() {
        canvas.fade(area);
    }
    match context.play {
        _ if !shows_evidence => evidence,
        Some(_) => HINT_IN_LESSON.into(),
        None => HINT.into(),
    }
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

fn equation_title(context: &Context) -> String {
    match context.path_shown_alone().and_then(|path| Some((path.branch?, path.share))) {
        Some((branch, share)) => format!("The equation for {branch}, {} of requests", share_text(share)),
        None if context.solved().compiled.has_branches() => "The equation for all branches".into(),
        None => "The equation".into(),
    }
}

/// The chance of success as the mean over the branches, with at most `most` of them written out.
fn branch_numbers(solved: &Solved, most: usize) -> String {
    let term = |path: RunPath| {
        let success = words::percent(solved.paths[path.number].figures.success);
        format!("{} × {success} ({})", share_text(path.share), path.branch.map_or("", |branch| branch.as_str()))
    };
    let mut terms: Vec<_> = solved.compiled.paths().take(most).map(term).collect();
    if solved.paths.len() > most {
        terms.push(format!("({} more)", solved.paths.len() - most));
    }
    format!("= {} = {}", terms.join(" + "), words::percent(solved.figures.success))
}

/// The chance of success as a product or as a mean over branches, in symbols and then in numbers.
fn product_lines(context: &Context, theme: Theme, room: u16, is_tall: bool) -> Vec<(String, Style)> {
    let solved = context.solved();
    let only_path = context.path_shown_alone().or((!solved.compiled.has_branches()).then(|| solved.path()));
    let indent = width(INDENT);
    // A tall screen gives the numbers two lines.
    let columns = if is_tall { 2 * room - 16 } else { room };
    let mut versions = (1..=MOST_FACTORS).rev().map(|most| match only_path {
        Some(path) => links::numbers(path.chain, most),
        None => branch_numbers(solved, most),
    });
    let numbers = versions.find(|numbers| width(numbers) + indent <= columns).unwrap_or_default();
    let equation =
        only_path.map_or("P(a|c) = Σ P(branch) · P(a|c, branch)".into(), |path| links::equation(path.chain));
    let mut lines = vec![(equation, theme.accent())];
    for line in wrap(&numbers, room - indent) {
        lines.push((format!("{INDENT}{line}"), theme.strong()));
    }
    let remarks = only_path.and_then(|path| links::beyond_product(path, context.charted(context.solved()).0));
    for line in remarks.iter().flat_map(|text| wrap(text, room)) {
        lines.push((line, theme.plain()));
    }
    lines
}

/// Both scores and the total cost, each worked out.
fn score_lines(context: &Context, theme: Theme, room: u16) -> [(String, Style); 3] {
    let (figures, _) = context.charted(context.solved());
    let objective = &context.solved().compiled.scenario.objective;
    let p = words::score(figures.success);
    let paper = format!(
        "paper  = P − λ·CollabCost = {p} − {} × {} = {}",
        objective.lambda,
        words::dollars(figures.collab_cost),
        words::score(figures.paper_score)
    );
    let score = format!(
        "score  = {}{p} − {} × {} − {} × {} = {}",
        if room >= 90 { "P − λ·all costs − penalty·silent = " } else { "" },
        objective.lambda,
        words::dollars(figures.total_cost),
        objective.silent_penalty,
        words::score(figures.silent),
        words::score(figures.score)
    );
    let prices = &context.solved().compiled.scenario.prices;
    let costs = format!(
        "         all costs: {} + {} × ${} + {} messages × ${} = {}",
        words::dollars(figures.dollars),
        words::figure_of(Figure::Seconds, figures),
        prices.per_second,
        words::amount(figures.messages),
        prices.per_message,
        words::dollars(figures.total_cost)
    );
    [(paper, theme.plain()), (score, theme.plain()), (costs, theme.dim())]
}

fn link_list(canvas: &mut Canvas, area: Rect, context: &Context, selected_path: RunPath, selected_link: usize) {
    let theme = canvas.theme;
    let solved = context.solved();
    let path_shown_alone = context.path_shown_alone().map(|path| path.number);
    let list = solved.link_list(path_shown_alone);
    let cursor = list.row_of(selected_path.number, selected_link);
    let inner = canvas.pane(area, "Links", false);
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
        if inner.width >= 46 {
            writer.right(&format!(" {:>7}", words::seconds(link.usage.seconds)), theme.dim());
        }
        if inner.width >= 40 {
            writer.right(&format!(" {:>7}", words::dollars(link.usage.dollars)), theme.dim());
        }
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

/// What is known of a factor's size: the source of a calibrated value, or else what has been published on the effect.
fn evidence(context: &Context, reason: &Reason) -> String {
    let scenario = &context.solved().compiled.scenario;
    if let Some(note) = reason.keys.iter().find_map(|key| key.idle_range_note(scenario)) {
        return format!("{note}.");
    }
    let bases = reason.keys.iter().filter_map(|key| InputSource::of(*key, scenario));
    let mut calibrated = bases.filter(|basis| basis.source.is_evidence());
    calibrated.find_map(|basis| basis.citation()).unwrap_or_else(|| reason.evidence.into())
}

/// Draws the inputs behind a factor, each with its kind and range. Returns whether there was room for the evidence.
fn assumptions(canvas: &mut Canvas, area: Rect, context: &Context, reason: &Reason, evidence: &str) -> bool {
    let theme = canvas.theme;
    let scenario = &context.solved().compiled.scenario;
    let mut rest = padded(canvas.pane(area, "What that rests on", false));
    let evidence_rows = if evidence.is_empty() { 0 } else { wrap(evidence, rest.width).len() as u16 };
    let explained = rest.height > 3 * reason.keys.len() as u16 + evidence_rows;
    for key in &reason.keys {
        let name = key.name(scenario);
        let short_name = name.trim_start_matches("assumptions.");
        let value = words::value(&key.effective(scenario));
        let mut writer = canvas.line(rest, 0);
        if let Some(basis) = InputSource::of(*key, scenario) {
            let room = writer.room().saturating_sub(width(short_name) + width(&value) + 3);
            let fitting =
                [basis.brief(), basis.short(), basis.kind().into()].into_iter().find(|text| width(text) <= room);
            writer.right(&fitting.map_or(String::new(), |text| format!("  {text}")), theme.plain());
        }
        writer.right(&format!(" {value}"), theme.strong()).put_best(&[name.as_str(), short_name], theme.accent());
        rest = split_top(rest, 1).1;
        if explained {
            rest = split_top(rest, canvas.paragraph(rest, key.field.help, theme.plain())).1;
        }
    }
    rest = split_top(rest, u16::from(rest.height > evidence_rows && !reason.keys.is_empty())).1;
    let fits = evidence_rows <= rest.height;
    if fits {
        canvas.paragraph(rest, evidence, theme.dim());
    }
    fits
}
