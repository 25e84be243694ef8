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
use crate::ui::jobs::Exploration;
use crate::ui::widgets::theme::Theme;

pub fn draw(canvas: &mut Canvas, area: Rect, explore: &ExploreView, context: &Context) -> String {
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
    draw_result(canvas, body, explore, context)
}

/// Draws the answer to the question that is asked, and returns a line about it.
pub fn draw_result(canvas: &mut Canvas, body: Rect, explore: &ExploreView, context: &Context) -> String {
    let theme = canvas.theme;
    let shown = ExploreView::exploration(&explore.job(context.document, context.rank_by), context.results);
    let exploration = shown.as_ref().map(|shown| shown.value);
    let cursor = exploration.and_then(|exploration| explore.selection(exploration)).map(|(cursor, _)| cursor);
    let about = match (exploration, cursor) {
        (Some(Exploration::Sweep(sweep)), Some(point)) if sweep.axes.len() == 2 => {
            map::draw(canvas, body, sweep, context.rank_by, point)
        }
        (Some(Exploration::Sweep(sweep)), Some(point)) => {
            sweep::draw(canvas, body, sweep, explore.figure, point, explore.line)
        }
        (Some(Exploration::Solution(goal, solution, sweep)), Some(answer)) => {
            solution::draw(canvas, body, goal, solution, sweep, answer)
        }
        (Some(Exploration::Advice(advice)), Some(row)) => advice::draw(canvas, body, context, advice, row),
        (Some(Exploration::SearchResult(findings)), Some(place)) => {
            front::draw(canvas, body, explore, context, findings, place)
        }
        (exploration, _) => {
            let inner = padded(canvas.pane(body, explore.mode.title(), false));
            let text =
                if let Some(Exploration::Refused(error)) = exploration { error.summary() } else { "Working…".into() };
            canvas.paragraph(split_top(inner, 1).1, &text, theme.warning());
            String::new()
        }
    };
    if shown.is_none_or(|shown| shown.is_stale) {
        canvas.fade(body);
        return "Working…".into();
    }
    about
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
