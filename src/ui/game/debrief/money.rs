//! Draws the player's money beside the built-in players', and the decision that cost most.

use ratatui::layout::Rect;

use super::DebriefView;
use super::wording::{self, NO_MISTAKE, wrong_and_cost};
use crate::lesson::game::whole_dollars;
use crate::ui::action::{Action, DebriefAction};
use crate::ui::canvas::{Canvas, padded, split_bottom, split_top, width, wrap};
use crate::ui::widgets::answer;

const MONEY_COLUMNS: u16 = 8;

pub fn draw(canvas: &mut Canvas, area: Rect, view: &DebriefView) {
    if canvas.theme.is_picture_only {
        return bars(canvas, area, view);
    }
    let [made, compared] = wording::money(view);
    let rest = answer::draw(canvas, area, &["How did you do?"], &[&made, &compared], 2);
    let sentence = view.debrief.costliest.as_ref().map_or(NO_MISTAKE, |mistake| &mistake.sentence);
    let rows = wrap(sentence, rest.width.saturating_sub(4)).len() as u16 + if view.lesson.is_some() { 4 } else { 2 };
    let (chart, decision) = split_bottom(rest, rows);
    bars(canvas, chart, view);
    costliest(canvas, decision, view, sentence);
}

/// Each player has a line of words, and under it a bar from zero.
fn bars(canvas: &mut Canvas, area: Rect, view: &DebriefView) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "Four weeks' money, in the same world", false));
    let standings = view.standings();
    let amounts = || standings.iter().map(|standing| standing.totals.money());
    let least = amounts().fold(0.0, f64::min);
    let most = amounts().fold(1.0, f64::max);
    let columns = f64::from(inner.width.saturating_sub(MONEY_COLUMNS + 1));
    let column_of = |money: f64| MONEY_COLUMNS + 1 + ((money - least) / (most - least) * columns).round() as u16;
    let count = standings.len() as u16;
    let rows_each = ((inner.height + 1) / count).clamp(2, 5);
    let thickness = rows_each.saturating_sub(2).max(1);
    let used = rows_each * (count - 1) + 1 + thickness;
    let inner = split_top(inner, inner.height.saturating_sub(used) / 2).1;
    for (row, standing) in (0..).step_by(rows_each.into()).zip(&standings) {
        let money = standing.totals.money();
        let text_style = if standing.is_own { theme.accent() } else { theme.plain() };
        let mut writer = canvas.line(inner, row);
        writer.put(standing.name, text_style);
        let figures = wrong_and_cost(standing.totals);
        if width(&figures) < writer.room() {
            writer.right(&figures, theme.dim());
        }
        canvas.line(inner, row + 1).number(&whole_dollars(money), MONEY_COLUMNS, text_style.bold());
        let from = column_of(money.min(0.0));
        let length = (column_of(money.max(0.0)) - from).max(1);
        let style = if standing.is_own { theme.accent() } else { theme.verdict(money >= 0.0) };
        for below in 1..=thickness {
            let glyph = if below == 1 { "▆" } else { "█" };
            canvas.line(inner, row + below).at(from).repeat(glyph, length, style);
        }
    }
}

fn costliest(canvas: &mut Canvas, area: Rect, view: &DebriefView, sentence: &str) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "The decision that cost most", false));
    let rows = canvas.paragraph(inner, sentence, theme.plain());
    if let Some(lesson) = &view.lesson {
        let open = Action::Debrief(DebriefAction::OpenLesson);
        let label = format!(" The lesson: {}", lesson.title);
        canvas.line(inner, rows + 1).button(" e ", theme.selected(), open.clone()).button(&label, theme.strong(), open);
    }
}
