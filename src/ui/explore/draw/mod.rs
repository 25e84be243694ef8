//! Draws Explore's tabs, and the answer to the selected question.

mod advice;
mod answer;
mod front;
mod map;
mod solution;
mod sweep;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::ExploreView;
use crate::analysis::sweep::Sweep;
use crate::engine::Figure;
use crate::ui::action::{Action, ExploreAction, ExploreMode};
use crate::ui::canvas::{Canvas, padded, split_top, width};
use crate::ui::context::Context;
use crate::ui::jobs::{Exploration, Shown};
use crate::ui::widgets::theme::Theme;

const WORKING: &str = "Working…";

pub fn draw(canvas: &mut Canvas, area: Rect, explore: &ExploreView, context: &Context) {
    let theme = canvas.theme;
    let (tabs, body) = split_top(area, u16::from(!theme.is_picture_only));
    let mut writer = canvas.line(padded(tabs), 0);
    let has_room_for_all = ExploreMode::ALL.iter().map(|mode| width(mode.title()) + 2).sum::<u16>() <= writer.room();
    for mode in ExploreMode::ALL.into_iter().filter(|mode| has_room_for_all || *mode == explore.mode) {
        writer.button(
            &format!(" {} ", mode.title()),
            if mode == explore.mode { theme.chosen() } else { theme.dim() },
            Action::Explore(ExploreAction::SetMode(mode)),
        );
    }
    if !has_room_for_all {
        writer.button("  m asks another question", theme.dim(), Action::Explore(ExploreAction::CycleMode(1)));
    }
    draw_result(canvas, body, explore, context);
}

/// The latest answer to the question that is asked, and the selected place in it.
fn selected<'a>(explore: &ExploreView, context: &Context<'a>) -> Option<(Shown<'a, Exploration>, usize)> {
    let shown = ExploreView::exploration(&explore.job(context.document, context.rank_by), context.results)?;
    let cursor = explore.selection(shown.value).map_or(0, |(cursor, _)| cursor);
    Some((shown, cursor))
}

/// Draws the answer to the question that is asked.
pub fn draw_result(canvas: &mut Canvas, body: Rect, explore: &ExploreView, context: &Context) {
    let Some((Shown { value: exploration, is_stale }, cursor)) = selected(explore, context) else {
        no_answer(canvas, body, explore.mode, WORKING);
        return canvas.fade(body);
    };
    match exploration {
        Exploration::Sweep(sweep) if sweep.axes.len() == 2 => map::draw(canvas, body, sweep, context.rank_by, cursor),
        Exploration::Sweep(sweep) => sweep::draw(canvas, body, sweep, explore.figure, cursor, explore.line),
        Exploration::Solution(goal, solution, sweep) => solution::draw(canvas, body, goal, solution, sweep, cursor),
        Exploration::Advice(advice) => advice::draw(canvas, body, context, advice, cursor),
        Exploration::SearchResult(findings) => front::draw(canvas, body, explore, context, findings, cursor),
        Exploration::Refused(error) => no_answer(canvas, body, explore.mode, &error.summary()),
    }
    if is_stale {
        canvas.fade(body);
    }
}

fn no_answer(canvas: &mut Canvas, area: Rect, mode: ExploreMode, reason: &str) {
    let inner = padded(canvas.pane(area, mode.title(), false));
    canvas.paragraph(split_top(inner, 1).1, reason, canvas.theme.warning());
}

/// The question and its answer, for those who cannot see the picture.
pub fn answer_in_words(explore: &ExploreView, context: &Context) -> Option<String> {
    let (shown, cursor) = selected(explore, context)?;
    let answer = match shown.value {
        Exploration::Sweep(sweep) if sweep.axes.len() == 2 => map::in_words(sweep, context.rank_by),
        Exploration::Sweep(sweep) => sweep::in_words(sweep, explore.figure, explore.line),
        Exploration::Solution(goal, solution, sweep) => solution::in_words(goal, solution, sweep),
        Exploration::Advice(advice) => advice::in_words(advice, context.scenario()),
        Exploration::SearchResult(findings) => front::in_words(explore, context, findings, cursor),
        Exploration::Refused(_) => return None,
    };
    Some(format!("{} {}", answer.question, answer.text))
}

/// A line about the selected place in the answer.
pub fn about(explore: &ExploreView, context: &Context, theme: Theme) -> String {
    let Some((Shown { value: exploration, is_stale: false }, cursor)) = selected(explore, context) else {
        return WORKING.into();
    };
    match exploration {
        Exploration::Sweep(sweep) if sweep.axes.len() == 2 => map::about(sweep, context.rank_by, cursor),
        Exploration::Sweep(sweep) => sweep::about(sweep, explore.figure, cursor, explore.line, theme),
        Exploration::Solution(goal, solution, sweep) => solution::about(goal, solution, sweep, cursor),
        Exploration::Advice(advice) => advice::about(context, advice, cursor),
        Exploration::SearchResult(findings) => front::about(explore, context, findings, cursor, theme),
        Exploration::Refused(_) => String::new(),
    }
}

/// A sweep's chart, or its map, by itself.
pub fn chart(sweep: &Sweep, figure: Figure, by: Figure, theme: Theme, columns: u16) -> Buffer {
    let rows = sweep.axes.get(1).map_or(22, |axis| axis.values.len().clamp(sweep.rivals.len().min(12), 40) as u16 + 5);
    let area = Rect::new(0, 0, columns, rows);
    let mut buffer = Buffer::empty(area);
    let canvas = &mut Canvas::new(&mut buffer, theme);
    if sweep.axes.len() == 2 {
        map::printed(canvas, area, sweep, by)
    } else {
        sweep::printed(canvas, area, sweep, figure)
    }
    theme.finish(&mut buffer);
    buffer
}
