//! Draws what the hidden world was, the game's code, and the ways to play again.

use ratatui::layout::Rect;

use super::{DebriefView, wording};
use crate::lesson::game::STEPS;
use crate::ui::action::{Action, DebriefAction};
use crate::ui::canvas::{Canvas, padded, split_bottom, split_left, split_top, wrap};

const TITLE: &str = "What you could not see";
const NOTE_COLUMN: u16 = 24;
const STEPS_COLUMNS: u16 = 40;

pub fn draw(canvas: &mut Canvas, area: Rect, view: &DebriefView) {
    let theme = canvas.theme;
    let code = view.game.code();
    let code_rows = wrap(&code, area.width.saturating_sub(4 + NOTE_COLUMN)).len() as u16;
    let (world, ways) = split_bottom(area, 5 + code_rows);
    if world.width >= 3 * STEPS_COLUMNS - 10 {
        let (left, right) = split_left(world, world.width - STEPS_COLUMNS);
        facts(canvas, left, view);
        draw_steps(canvas, right, view);
    } else {
        facts(canvas, world, view);
    }

    let inner = padded(canvas.pane(ways, "Another go?", true));
    let [same, new] = wording::another_go(view);
    let ways = [
        ("a", "The same word", same, Action::Debrief(DebriefAction::SameWord)),
        ("n", "A new word", new, Action::Debrief(DebriefAction::NewWord)),
        (
            "c",
            "The room's scores",
            "Paste everyone's codes, and see who won.".into(),
            Action::Debrief(DebriefAction::AskForCodes),
        ),
        ("y", "Copy your code", code, Action::Debrief(DebriefAction::CopyCode)),
    ];
    for (row, (key, label, note, action)) in (0..).zip(ways) {
        canvas.line(inner, row).button(&format!(" {key} "), theme.selected(), action.clone()).skip(1).button(
            label,
            theme.strong(),
            action,
        );
        let beside = Rect { x: inner.x + NOTE_COLUMN, width: inner.width.saturating_sub(NOTE_COLUMN), ..inner };
        canvas.paragraph(split_top(beside, row).1, &note, theme.plain());
    }
}

fn facts(canvas: &mut Canvas, area: Rect, view: &DebriefView) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, TITLE, false));
    let beside = Rect { x: inner.x + 2, width: inner.width.saturating_sub(2), ..inner };
    let facts = &view.debrief.world;
    let rows: usize = facts.iter().map(|fact| wrap(fact, beside.width).len()).sum();
    let gap = u16::from(rows + facts.len() < inner.height.into());
    let is_too_long = rows > inner.height.into();
    if is_too_long {
        canvas.scrollbar(area, view.first_fact, facts.len());
        canvas.footnote(area, "↑↓ shows the rest");
    }
    let mut row = gap;
    for (place, fact) in facts.iter().enumerate().skip(if is_too_long { view.first_fact } else { 0 }) {
        canvas.line(inner, row).put("•", theme.accent());
        let style = if place == 0 { theme.strong() } else { theme.plain() };
        row += gap + canvas.paragraph(split_top(beside, row).1, fact, style);
    }
}

/// The steps, with the weak one and the player's fixes.
pub fn draw_steps(canvas: &mut Canvas, area: Rect, view: &DebriefView) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "The weak step, and your fixes", false));
    let rows_each = if inner.height >= 2 * STEPS.len() as u16 - 1 { 2 } else { 1 };
    let fixes = view.game.dashboard().fixes;
    for (row, (place, step)) in (0..).step_by(rows_each).zip(STEPS.iter().enumerate()) {
        let is_weak = place == view.debrief.weak_step;
        let style = if is_weak { theme.verdict(false).bold() } else { theme.plain() };
        let mut writer = canvas.line(inner, row);
        writer.cell(step, 13, style).cell(if is_weak { "◂ weak" } else { "" }, 8, style);
        match fixes[place] {
            0 => &mut writer,
            1 => writer.put("fixed once", theme.accent()),
            times => writer.put(&format!("fixed {times} times"), theme.accent()),
        };
    }
}
