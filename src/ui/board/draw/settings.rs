//! The settings of one lever on its line, and the preview of what each would give.

use super::chain;
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::engine::{Figure, Figures};
use crate::scenario::{Scenario, Value, fields};
use crate::ui::action::{Action, BoardAction, Cursor};
use crate::ui::board::BoardView;
use crate::ui::canvas::{LineWriter, width};
use crate::ui::context::Context;

/// The columns of a slider, without its knob.
const TRACK_WIDTH: u16 = 6;
/// The columns of "would be right".
pub const PREVIEW_LABEL_WIDTH: u16 = 14;
/// Each setting is wide enough for the preview under it.
const LEAST_BUTTON_WIDTH: u16 = 5;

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
        let versions = [lock.clone(), lock.replace(", confidence", ""), "locked".into()];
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
    writer.skip(1);
    let is_of = |field| lever.key().is_some_and(|key| key.is(field));
    let lambda = scenario.objective.lambda;
    if is_of(&fields::OBJECTIVE_LAMBDA) && lambda > 0.0 {
        let worth = words::dollars(lambda.recip());
        let lead = ["a right answer earns ", "right earns "]
            .into_iter()
            .find(|lead| width(lead) + width(&worth) <= writer.room());
        if let Some(lead) = lead {
            writer.put(lead, theme.dim()).put(&worth, theme.strong());
            return;
        }
    }
    writer.put(&words::value(value), theme.strong());
    if is_of(&fields::STRATEGY_ROUNDS) {
        writer.put_whole(if scenario.strategy.rounds == 1 { " round" } else { " rounds" }, theme.dim());
    }
}

pub fn button_width(label: &str) -> u16 {
    width(label).max(LEAST_BUTTON_WIDTH)
}

/// The columns that these settings take, with `gap` between neighbours and a space before them.
fn total_width(settings: &[(String, Value)], gap: u16) -> u16 {
    settings.iter().map(|(label, _)| button_width(label) + gap).sum::<u16>() + 1 - gap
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
    let (stops, _) = lever.stops(scenario);
    let settings = fitting(lever.window(scenario), present, writer.room());
    let gap = if total_width(&settings, 2) < writer.room() { 2 } else { 1 };
    let has_more = !lever.is_number() && stops.last() != settings.last().map(|(_, value)| value);
    if has_more && total_width(&settings, gap) < writer.room() {
        writer.right("…", theme.dim());
    }
    let mut column = writer.column() + 1;
    let mut buttons = Vec::new();
    for (label, value) in settings {
        let width = button_width(&label);
        let text = format!("{label:^0$}", width.into());
        let action = Action::Board(BoardAction::Choose(row, value.clone()));
        if value == *present {
            // Only the selected row's setting is filled, since fills on neighbouring rows would run together.
            let is_filled = is_selected(board, context, row);
            let style = if is_filled { theme.selected() } else { theme.strong().underlined() };
            // A click on the selected number asks for another.
            let action = if is_filled && lever.is_number() { Action::Cursor(Cursor::Enter) } else { action };
            if !is_filled {
                writer.at(column + (width - self::width(&label)) / 2).button(&label, style, action);
            } else if gap > 1 {
                writer.at(column - 1).button(&format!(" {text} "), style, action);
            } else {
                writer.at(column).button(&text, style, action);
            }
        } else {
            writer.at(column).button(&text, theme.dim(), action);
        }
        buttons.push(SettingButton { column, width, value });
        column += width + gap;
    }
    buttons
}

/// A figure, with fewer digits if it is wider than this.
fn short_figure(figure: Figure, figures: &Figures, columns: u16) -> String {
    let mut text = words::figure(figure, figure.of(figures));
    if width(&text) > columns && figure.is_share() {
        text.pop();
    } else if width(&text) > columns && matches!(figure, Figure::Score | Figure::PaperScore) {
        let decimals = if figure.of(figures).abs() < 9.995 { 2 } else { 0 };
        text = format!("{:.decimals$}", figure.of(figures)).replace('-', "−");
    } else if width(&text) > columns {
        text = text.replacen("$0.", "$.", 1).replace(' ', "");
    }
    text
}

fn preview_label(writer: &mut LineWriter, figure: Figure, indent: u16, end: u16) {
    let name = words::label(figure);
    let labels = match figure {
        Figure::Success => ["would be right", "right"],
        Figure::Score => ["would score", "score"],
        Figure::PaperScore => ["paper's score", "paper"],
        Figure::Dollars => ["would cost", "cost"],
        Figure::Seconds => ["would take", "time"],
        _ => [name.as_str(); 2],
    };
    if let Some(label) = labels.into_iter().find(|label| width(label) + 2 < end) {
        let style = writer.theme().dim();
        writer.at((indent + 1).min(end - 1 - width(label))).put(label, style);
    }
}

/// Writes under each setting of the selected lever what the figure on show would be.
pub fn preview(writer: &mut LineWriter, board: &BoardView, context: &Context, buttons: &[SettingButton], indent: u16) {
    let theme = writer.theme();
    let Some(lever) = board.lever(context) else { return };
    if lever == Lever::Checks {
        return chain::check_prompt(writer.at(indent + 2), context);
    }
    let Some(first) = buttons.first().filter(|_| !context.is_masked) else { return };
    let figure = board.previewed_figure(context);
    preview_label(writer, figure, indent, first.column);
    let Some(previews) = board.previews(context) else {
        writer.at(first.column).put("…", theme.dim());
        return;
    };
    let present = lever.value(context.scenario());
    let figures_of = |value: &Value| previews.iter().find(|(own, _)| own == value).map(|(_, figures)| figures);
    let now = figures_of(&present).unwrap_or(&context.solved().figures);
    let gap = buttons.get(1).map_or(1, |second| second.column - first.column - first.width);
    for button in buttons {
        let Some(figures) = figures_of(&button.value) else { continue };
        let columns = button.width + gap - 1;
        let text = short_figure(figure, figures, columns);
        let style = match button.value {
            _ if button.value == present => theme.strong(),
            _ if text == short_figure(figure, now, columns) => theme.dim(),
            _ => theme.verdict(figure.merit(figures) > figure.merit(now)),
        };
        let overhang = u16::from(width(&text) > button.width);
        writer.at(button.column + button.width.saturating_sub(width(&text)) / 2 - overhang).put(&text, style);
    }
}
