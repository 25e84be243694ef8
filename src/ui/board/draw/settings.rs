//! The settings of one lever on its line, and the preview of what each would change.

use super::chain;
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::engine::Figure;
use crate::scenario::{Scenario, Value, fields};
use crate::ui::action::{Action, BoardAction};
use crate::ui::board::BoardView;
use crate::ui::canvas::{LineWriter, width};
use crate::ui::context::Context;
use crate::ui::wording::success_worth;

/// The columns of a slider, without its knob.
const TRACK_WIDTH: u16 = 8;
/// Each setting is wide enough for the preview under it.
const LEAST_BUTTON_WIDTH: u16 = 5;
/// A later setting must be better by this much to count as the best.
const WORTHWHILE_GAIN: f64 = 5e-4;

/// A setting that was drawn as a button.
pub struct SettingButton {
    column: u16,
    width: u16,
    value: Value,
}

/// Whether this row of the board is shown as selected.
pub fn is_selected(board: &BoardView, context: &Context, row: usize) -> bool {
    row == board.cursor && !context.is_predicting()
}

/// Writes a lever's settings, and returns those that can be clicked.
pub fn draw(
    writer: &mut LineWriter,
    board: &BoardView,
    context: &Context,
    lever: &Lever,
    row: usize,
) -> Vec<SettingButton> {
    let theme = writer.theme();
    let scenario = context.scenario();
    let value = lever.value(scenario);
    if let Some(lock) = lever.lock(scenario) {
        let versions = [
            format!("locked at {}: {lock}", words::value(&value)),
            format!("locked: {lock}"),
            lock.clone(),
            lock.replace(", confidence", "").replace("every step names its own model", "each step's own"),
            "locked".into(),
        ];
        writer.skip(1).put_best(&versions, theme.dim());
    } else if *lever == Lever::Checks {
        let steps = &scenario.task.steps;
        let count = format!("on {} of {}", steps.checked(), plural(steps.total().into(), "step"));
        writer.skip(1).put(&count, theme.plain());
    } else if lever.is_number() && !is_selected(board, context, row) {
        slider(writer, scenario, lever, &value);
    } else {
        return buttons(writer, board, context, lever, row, &value);
    }
    Vec::new()
}

fn slider(writer: &mut LineWriter, scenario: &Scenario, lever: &Lever, value: &Value) {
    let theme = writer.theme();
    let (stops, place) = lever.stops(scenario);
    let knob = (place * usize::from(TRACK_WIDTH)).div_ceil((stops.len() - 1).max(1)) as u16;
    writer.skip(1).repeat("━", knob, theme.dim());
    writer.put("●", theme.strong());
    writer.repeat("─", TRACK_WIDTH - knob, theme.faint());
    writer.skip(1).put(&words::value(value), theme.strong()).skip(2);
    let is_lambda = lever.key().is_some_and(|key| key.is(&fields::OBJECTIVE_LAMBDA));
    if let Some(worth) = success_worth(scenario).filter(|_| is_lambda) {
        let short = worth.replace("a success is worth", "success worth");
        writer.put_best(&[worth, short, String::new()], theme.dim());
    }
}

pub fn button_width(label: &str) -> u16 {
    width(label).max(LEAST_BUTTON_WIDTH)
}

/// The columns that these settings take, with `gap` between neighbours and a space at each end.
fn total_width(settings: &[(String, Value)], gap: u16) -> u16 {
    settings.iter().map(|(label, _)| button_width(label) + gap).sum::<u16>() + 2 - gap
}

/// The settings that fit in `room`, each with its label. Those furthest from the present one are dropped first.
fn fitting(values: Vec<Value>, present: &Value, room: u16) -> Vec<(String, Value)> {
    let mut settings: Vec<_> = values.into_iter().map(|value| (words::value(&value), value)).collect();
    while total_width(&settings, 1) > room && settings.len() > 1 {
        let place = settings.iter().position(|(_, value)| value == present).unwrap_or(0);
        let furthest = if 2 * place < settings.len() { settings.len() - 1 } else { 0 };
        settings.remove(furthest);
    }
    settings
}

fn buttons(
    writer: &mut LineWriter,
    board: &BoardView,
    context: &Context,
    lever: &Lever,
    row: usize,
    present: &Value,
) -> Vec<SettingButton> {
    let theme = writer.theme();
    let scenario = context.scenario();
    let settings = fitting(lever.window(scenario), present, writer.room());
    let gap = if total_width(&settings, 2) <= writer.room() { 2 } else { 1 };
    let last_shown = settings.last().map(|(_, value)| value);
    let has_more = !lever.is_number() && lever.stops(scenario).0.last() != last_shown;
    if has_more && total_width(&settings, gap) < writer.room() {
        writer.right("→", theme.dim());
    }
    let mut column = writer.column() + 1;
    let mut buttons = Vec::new();
    for (label, value) in settings {
        let acts_as_another = lever.key().is_some_and(|key| key.acts_as(&value, scenario).is_some());
        let width = button_width(&label);
        let text = format!("{label:^0$}", width.into());
        let action = Action::Board(BoardAction::Choose(row, value.clone()));
        if value == *present {
            // Only the selected row's setting is filled, since fills on neighbouring rows would run together.
            let is_filled = is_selected(board, context, row);
            let style = if is_filled { theme.selected() } else { theme.strong().underlined() };
            let style = if acts_as_another { style.italic() } else { style };
            if !is_filled {
                writer.at(column + (width - self::width(&label)) / 2).button(&label, style, action);
            } else if gap > 1 {
                writer.at(column - 1).button(&format!(" {text} "), style, action);
            } else {
                writer.at(column).button(&text, style, action);
            }
        } else {
            let style = if acts_as_another { theme.faint().italic() } else { theme.dim() };
            writer.at(column).button(&text, style, action);
        }
        buttons.push(SettingButton { column, width, value });
        column += width + gap;
    }
    buttons
}

/// A change in a figure, shortened to this many columns if that can be done.
fn short_change(figure: Figure, change: f64, columns: u16) -> String {
    let mut text = words::signed(figure, change);
    if width(&text) > columns {
        text = text.replacen("+0.", "+.", 1).replacen("−0.", "−.", 1);
    }
    let excess = usize::from(width(&text).saturating_sub(columns));
    let decimals = match text.split_once('.') {
        Some((_, digits)) if digits.bytes().all(|byte| byte.is_ascii_digit()) => digits.len(),
        _ => 0,
    };
    if excess == 0 || decimals == 0 {
        return text;
    }
    format!("{change:+.*}", decimals.saturating_sub(excess)).replace('-', "−")
}

/// Writes under each setting of the selected lever how it would change the figure on show.
pub fn preview(writer: &mut LineWriter, board: &BoardView, context: &Context, buttons: &[SettingButton], indent: u16) {
    let theme = writer.theme();
    let figure = context.figure();
    if board.lever(context) == Some(Lever::Checks) {
        return chain::check_prompt(writer.at(indent + 2), context);
    }
    let Some(first) = buttons.first().filter(|_| !context.is_masked) else { return };
    let name = if figure == Figure::PaperScore { "paper".into() } else { words::label(figure) };
    if width(&name) + indent + 3 <= first.column {
        writer.at(indent + 2).put(&name, theme.dim());
    }
    let Some((previews, lever)) = board.previews(context).zip(board.lever(context)) else {
        writer.at(first.column).put("…", theme.dim());
        return;
    };
    let present = lever.value(context.scenario());
    let merit_of = |value: &Value| {
        let (_, figures) = previews.iter().find(|(previewed, _)| previewed == value)?;
        Some(figure.merit(figures))
    };
    let present_merit = merit_of(&present).unwrap_or_else(|| figure.merit(&context.solved().figures));
    // Among equals the first is the best, so the mark shows where a higher setting stops paying.
    let best = buttons
        .iter()
        .filter_map(|button| Some((merit_of(&button.value)?, &button.value)))
        .reduce(|best, next| if next.0 > best.0 + WORTHWHILE_GAIN { next } else { best });
    let is_design = lever.key().is_none_or(|key| key.field.section.is_design());
    let gap = buttons.get(1).map_or(1, |second| second.column - first.column - first.width);
    for button in buttons {
        let Some(merit) = merit_of(&button.value) else { continue };
        let gain = merit - present_merit;
        let change = if figure.more_is_better() { gain } else { -gain };
        let text =
            if button.value == present { "now".into() } else { short_change(figure, change, button.width + gap - 1) };
        let style = if text == "now" || text == "0" { theme.dim() } else { theme.verdict(gain > 0.0) };
        let is_best = is_design && best.is_some_and(|(_, value)| *value == button.value);
        let overhang = u16::from(width(&text) > button.width);
        writer.at(button.column + button.width.saturating_sub(width(&text)) / 2 - overhang);
        writer.put(&text, if is_best { style.bold().underlined() } else { style });
    }
}
