//! Draws which strategy is best: the answer, the ranking and the curves, or what stands behind them.

pub mod ab;
mod curves;
pub mod matrix;
mod ranking;
mod sentences;

use ratatui::layout::Rect;

use super::{CompareView, Page};
use crate::analysis::compare::Design;
use crate::engine::Figures;
use crate::ui::canvas::{Canvas, split_left, split_top};
use crate::ui::context::Context;
use crate::ui::jobs::{Comparison, Shown};
use crate::ui::pane::Pane;
use crate::ui::widgets::answer;

const QUESTIONS: [&str; 2] = ["Which strategy is best for this task?", "Which strategy is best?"];
/// The fewest rows and columns in which curves can be read, with their border.
const LEAST_CURVE_ROWS: u16 = 11;
const LEAST_CURVE_COLUMNS: u16 = 26;
/// The fewest rows that show the ranking's headings and a few designs.
const LEAST_RANKING_ROWS: u16 = 5;

/// The comparison, with the two designs that the user has an eye on.
#[derive(Clone, Copy)]
struct Standings<'a> {
    comparison: &'a Comparison,
    selected: usize,
    /// The rank of the design that is on the board.
    yours: Option<usize>,
}

impl<'a> Standings<'a> {
    fn new(comparison: &'a Comparison, compare: &CompareView, context: &Context) -> Self {
        let yours =
            comparison.ranked.iter().position(|(design, _)| design.scenario.has_settings_of(context.scenario()));
        Self { comparison, selected: compare.cursor.min(comparison.ranked.len() - 1), yours }
    }

    fn designs(&self) -> Vec<&'a Design> {
        self.comparison.ranked.iter().map(|(design, _)| design).collect()
    }

    /// The ranks that have a curve: the selected design and the user's. The best, or else the next best, is the
    /// rival where those are one design.
    fn charted(&self) -> Vec<usize> {
        let wanted = [Some(self.selected), self.yours, Some(0), Some(1)].into_iter().flatten();
        let mut ranks = Vec::new();
        for rank in wanted.filter(|rank| *rank < self.comparison.ranked.len()) {
            if !ranks.contains(&rank) && (rank == 0 || ranks.len() < 2) {
                ranks.push(rank);
            }
        }
        ranks
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, compare: &CompareView, context: &Context) {
    if let Some(runs) = compare.runs_on_show() {
        return ab::draw(canvas, area, compare, runs);
    }
    let Some(Shown { value: comparison, is_stale }) = CompareView::comparison(context) else { return };
    let standings = Standings::new(comparison, compare, context);
    match compare.page {
        Page::Answer => answer_page(canvas, area, standings, context),
        Page::Details => {
            let (top, low) = split_for_curves(area, standings).unwrap_or((area, Rect::default()));
            ranking::draw_in_full(canvas, top, standings, context);
            curves::draw(canvas, low, standings);
        }
        Page::Matrix => {
            let (top, low) = split_top(area, matrix::ROWS);
            matrix::draw(canvas, top, context, &|name| figures_of(comparison, name));
            if low.height >= LEAST_RANKING_ROWS {
                ranking::draw(canvas, low, standings, context);
            }
        }
    }
    if is_stale {
        canvas.fade(area);
    }
}

/// The line that explains the view.
pub fn about(compare: &CompareView, context: &Context) -> String {
    if let Some(runs) = compare.runs_on_show() {
        return ab::about(compare, runs);
    }
    let standings = match CompareView::comparison(context) {
        None => return "Solving every strategy on this task…".into(),
        Some(Shown { is_stale: true, .. }) => return "Updating…".into(),
        Some(Shown { value: comparison, .. }) => Standings::new(comparison, compare, context),
    };
    match compare.page {
        Page::Details => sentences::details(standings),
        Page::Answer | Page::Matrix => sentences::selected(standings),
    }
}

/// The answer and its caveat, for those who cannot see the picture.
pub fn answer_in_words(comparison: &Comparison, compare: &CompareView, context: &Context) -> String {
    let standings = Standings::new(comparison, compare, context);
    format!("{} {}", sentences::winner(standings, context.rank_by), sentences::caveat(standings, context.scenario()))
}

fn answer_page(canvas: &mut Canvas, area: Rect, standings: Standings, context: &Context) {
    let winner = sentences::winner(standings, context.rank_by);
    let caveat = sentences::caveat(standings, context.scenario());
    let rest = answer::draw(canvas, area, &QUESTIONS, &[&winner, &caveat], if area.width < 110 { 3 } else { 2 });
    if canvas.theme.is_picture_only {
        curves::draw(canvas, rest, standings);
    } else if let Some((top, low)) = split_for_curves(rest, standings) {
        ranking::draw(canvas, top, standings, context);
        curves::draw(canvas, low, standings);
    } else if rest.width >= ranking::LEAST_COLUMNS + LEAST_CURVE_COLUMNS {
        let (left, right) = split_left(rest, ranking::LEAST_COLUMNS.max(rest.width * 55 / 100));
        ranking::draw(canvas, left, standings, context);
        curves::draw(canvas, right, standings);
    } else {
        ranking::draw(canvas, rest, standings, context);
    }
}

/// The areas of the whole ranking and of curves under it, if there is room for both.
fn split_for_curves(area: Rect, standings: Standings) -> Option<(Rect, Rect)> {
    let (top, low) = split_top(area, standings.comparison.ranked.len() as u16 + 3);
    (low.height >= LEAST_CURVE_ROWS).then_some((top, low))
}

/// Draws one of the view's three panes in the whole area.
pub fn draw_pane(canvas: &mut Canvas, area: Rect, compare: &CompareView, context: &Context, pane: Pane) {
    let Some(Shown { value: comparison, .. }) = CompareView::comparison(context) else { return };
    let standings = Standings::new(comparison, compare, context);
    match pane {
        Pane::Matrix => matrix::draw(canvas, area, context, &|name| figures_of(comparison, name)),
        Pane::Rivals => curves::draw(canvas, area, standings),
        _ => ranking::draw_in_full(canvas, area, standings, context),
    }
}

fn figures_of<'a>(comparison: &'a Comparison, name: &str) -> Option<&'a Figures> {
    let named = comparison.ranked.iter().find(|(design, _)| design.name == name);
    // The measured agent stands in for the strategy that it ran.
    let is_that_strategy = |design: &Design| design.scenario.built_in().is_some_and(|preset| preset.name == name);
    named.or_else(|| comparison.ranked.iter().find(|(design, _)| is_that_strategy(design))).map(|(_, figures)| figures)
}
