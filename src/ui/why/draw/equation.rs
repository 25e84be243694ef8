//! The paper's equation with its numbers, and both scores worked out.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::analysis::explain::links;
use crate::analysis::wording::words;
use crate::engine::{Figure, RunPath};
use crate::ui::canvas::{Canvas, padded, width, wrap};
use crate::ui::context::Context;
use crate::ui::jobs::Solved;
use crate::ui::widgets::theme::Theme;
use crate::ui::wording::share_text;

/// The indent of the numbers under the equation.
const INDENT: &str = "       ";
/// The most factors of the product that are written out.
const MOST_FACTORS: usize = 40;
const KEY: &str = "P(a|c) is the chance that every action is right. λ is the weight of cost";

/// The rows of text in a view of this area.
fn rows(area: Rect, context: &Context, theme: Theme) -> Vec<(String, Style)> {
    let room = area.width - 4;
    let has_spare_rows = area.height >= 28 || theme.is_picture_only;
    let mut lines = product_lines(context, theme, room, has_spare_rows);
    lines.extend(score_lines(context, theme, room));
    let wrapped = |(line, style): &(String, Style)| {
        let style = *style;
        wrap(line, room).into_iter().map(move |row| (row, style))
    };
    lines.iter().flat_map(wrapped).collect()
}

/// The rows that the pane wants in a view of this area, with its border.
pub fn height(area: Rect, context: &Context, theme: Theme) -> u16 {
    rows(area, context, theme).len() as u16 + 2
}

/// Draws the pane in the `top` of the view's `area`.
pub fn draw(canvas: &mut Canvas, area: Rect, top: Rect, context: &Context) {
    let rows = rows(area, context, canvas.theme);
    let inner = padded(canvas.pane(top, &equation_title(context), false));
    for (row, (line, style)) in (0..).zip(&rows) {
        canvas.line(inner, row).put(line, *style);
    }
    canvas.footnote(top, KEY);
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
