//! The levers, with a preview of each setting of the selected one.

use ratatui::layout::Rect;

use super::settings::{self, SettingButton};
use crate::analysis::advise;
use crate::analysis::advise::scope::is_from_results;
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::lesson::LessonPane;
use crate::scenario::{Field, KeyScope, fields};
use crate::ui::action::LeverGroup;
use crate::ui::board::{BoardRow, BoardView};
use crate::ui::canvas::{Canvas, LineWriter, go_to, padded, scrolled, width};
use crate::ui::context::Context;
use crate::ui::tabs;
use crate::ui::widgets::brief;

/// The widest set of settings, with their gaps.
const SETTINGS_WIDTH: u16 = 38;
/// The columns that a slider or a group's summary needs.
const SLIDER_WIDTH: u16 = 30;
/// A pane narrower than this shortens its labels, and a wider one has padding.
const NARROW_BELOW: u16 = 56;
/// The columns that the settings on the model's line keep for themselves.
const LEAST_MODEL_SETTINGS_WIDTH: u16 = 22;
const LEAST_LABEL_WIDTH: u16 = 8;

/// What one line of the pane shows. The numbers are places among the board's rows.
#[derive(Clone, Copy, PartialEq)]
enum LeverLine {
    Row(usize),
    /// `parts`, and in the next row `topology`: they share a line.
    Shape(usize),
    /// `model`, and in the next row `fine-tuned`: they share a line at every size.
    Model(usize),
    Preview,
    Blank,
}

/// The names of the rows, and the columns that they take.
struct RowLabels {
    /// For each row, its symbol in the paper and its name.
    texts: Vec<(&'static str, String)>,
    /// The columns kept for the symbols.
    indent: u16,
    /// The column at which the settings start.
    end: u16,
}

pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let title = if context.play.is_some() { "Levers" } else { "Strategy Capability Board" };
    let inner = canvas.pane(area, title, context.focus() == Some(LessonPane::Levers));
    if context.play.is_none()
        && tabs::full_title(context.scenario(), !canvas.theme.presenting, padded(canvas.buffer.area).width).is_none()
    {
        design_in_corner(canvas, area, title, context);
    }
    let inner = if inner.width > NARROW_BELOW { padded(inner) } else { inner };
    let rows = board.rows(context.scenario());
    if rows.is_empty() {
        return;
    }
    let labels = labels(&rows, board, context, inner.width);
    let lines = lines(&rows, board, context, inner.height);
    let cursor = board.cursor;
    let holds_cursor = |line: &LeverLine| match *line {
        LeverLine::Row(row) => row == cursor,
        LeverLine::Shape(row) | LeverLine::Model(row) => row == cursor || row + 1 == cursor,
        LeverLine::Preview | LeverLine::Blank => false,
    };
    let cursor_line = lines.iter().position(holds_cursor).unwrap_or(0);
    let mut selected_buttons = Vec::new();
    for (y, place) in scrolled(cursor_line + 1, lines.len(), inner.height) {
        let (row, follows_parts) = match lines[place] {
            LeverLine::Blank => continue,
            LeverLine::Preview => {
                settings::preview(&mut canvas.line(inner, y), board, context, &selected_buttons, labels.indent);
                continue;
            }
            LeverLine::Row(row) => (row, false),
            LeverLine::Model(row) => (if cursor == row + 1 { cursor } else { row }, false),
            LeverLine::Shape(row) if row == cursor => (row, false),
            LeverLine::Shape(row) => (row + 1, true),
        };
        let is_selected = settings::is_selected(board, context, row);
        let mut writer = canvas.item(inner, y, is_selected, go_to(row));
        row_label(&mut writer, board, context, &rows, &labels, row, follows_parts);
        if let LeverLine::Model(model_row) = lines[place] {
            other_model_lever(&mut writer, context, model_row, row == model_row);
        }
        let buttons = row_value(&mut writer, board, context, &rows[row], row);
        if is_selected {
            selected_buttons = buttons;
        }
    }
    canvas.scrollbar(area, cursor_line, lines.len());
    best_move(canvas, area, context);
}

/// Names the design, for a top line that has room only for the task.
fn design_in_corner(canvas: &mut Canvas, area: Rect, title: &str, context: &Context) {
    let scenario = context.scenario();
    let design = scenario.design_title();
    let mark = if scenario.built_in().is_some() { "" } else { "*" };
    let short = scenario.lineage.strategy.map(|preset| format!("{}{mark}", preset.name));
    let room = area.width.saturating_sub(width(title) + 8);
    let fitting =
        [design.clone(), design.replace(", changed", "*")].into_iter().chain(short).find(|name| width(name) <= room);
    if let Some(name) = fitting {
        canvas.corner_note(area, title, &name, canvas.theme.strong());
    }
}

/// At the end of the model's line, names the setting of whichever of its two levers is not spread out there.
fn other_model_lever(writer: &mut LineWriter, context: &Context, model_row: usize, shows_models: bool) {
    let theme = writer.theme();
    let strategy = &context.scenario().strategy;
    let (text, style, row) = match (shows_models, strategy.fine_tuned) {
        (true, true) => ("● fine-tuned".into(), theme.strong(), model_row + 1),
        (true, false) => ("○ fine-tuned".into(), theme.dim(), model_row + 1),
        (false, _) => (format!("model {}", strategy.model), theme.dim(), model_row),
    };
    if writer.room() >= width(&text) + LEAST_MODEL_SETTINGS_WIDTH {
        writer.right(" ", style).right_button(&text, style, go_to(row));
    }
}

fn is_lever_of(row: Option<&BoardRow>, field: &'static Field) -> bool {
    matches!(row, Some(BoardRow::Lever(Lever::Key(key))) if key.is(field))
}

/// Whether a blank line goes above this row, where there is room for one.
fn starts_block(row: &BoardRow) -> bool {
    match row {
        BoardRow::Lever(lever) => lever.key().is_none_or(|key| !key.field.symbol.is_empty()),
        BoardRow::Group(group) => *group == LeverGroup::Safeguards,
    }
}

/// Lays the rows out on lines, with the preview under the selected lever.
fn lines(rows: &[BoardRow], board: &BoardView, context: &Context, height: u16) -> Vec<LeverLine> {
    let height = usize::from(height);
    let is_first_screen = board.open_group.is_none() && context.play.is_none();
    let count = rows.len() - usize::from(is_first_screen);
    let is_spacious = height >= 2 * count - 2 && is_first_screen;
    let is_crowded = height <= count;
    let mut lines = Vec::new();
    let mut row = 0;
    while row < rows.len() {
        if is_spacious && row > 0 && starts_block(&rows[row]) {
            lines.push(LeverLine::Blank);
        }
        let shares_line = is_crowded
            && is_lever_of(rows.get(row), &fields::STRATEGY_PARTS)
            && is_lever_of(rows.get(row + 1), &fields::STRATEGY_TOPOLOGY);
        if shares_line {
            lines.push(LeverLine::Shape(row));
            row += 2;
        } else if is_first_screen && is_lever_of(rows.get(row), &fields::STRATEGY_MODEL) {
            lines.push(LeverLine::Model(row));
            row += 2;
        } else {
            lines.push(LeverLine::Row(row));
            row += 1;
        }
        if board.cursor < row && !lines.contains(&LeverLine::Preview) && board.lever(context).is_some() {
            lines.push(LeverLine::Preview);
        }
    }
    lines
}

fn labels(rows: &[BoardRow], board: &BoardView, context: &Context, columns: u16) -> RowLabels {
    let is_narrow = columns < NARROW_BELOW;
    let texts: Vec<_> = rows.iter().map(|row| label(row, board, context, is_narrow)).collect();
    let indent = if texts.iter().any(|(symbol, _)| !symbol.is_empty()) { 2 } else { 0 };
    let widest = texts.iter().map(|(_, name)| width(name)).max().unwrap_or(0);
    let needed = rows.iter().map(|row| value_width(row, context)).max().unwrap_or(0);
    let reserved = if is_narrow { needed } else { needed.max(SETTINGS_WIDTH) };
    let end = (widest + indent + 2).min(columns.saturating_sub(reserved)).max(LEAST_LABEL_WIDTH);
    RowLabels { texts, indent, end }
}

/// A row's symbol and name.
fn label(row: &BoardRow, board: &BoardView, context: &Context, is_narrow: bool) -> (&'static str, String) {
    let key = match row {
        BoardRow::Group(group) => {
            let symbol = if board.open_group.is_some() { "◂" } else { "+" };
            let name = match group {
                LeverGroup::Safeguards => "Safeguards",
                LeverGroup::Task => "Task",
                LeverGroup::Step(_) => "Step",
            };
            return (symbol, name.into());
        }
        BoardRow::Lever(Lever::Checks) => return ("", "Own checks".into()),
        BoardRow::Lever(lever) => lever.key(),
    };
    let Some(key) = key else { return ("", "Strategy".into()) };
    let name = if let KeyScope::Branch(branch) = key.scope {
        format!("{branch} share")
    } else if matches!(board.open_group, Some(LeverGroup::Step(_))) {
        key.field.label.into()
    } else if key.field.of_step() || key.entry().is_some() {
        words::key(key, context.scenario())
    } else if is_narrow && key.is(&fields::STRATEGY_UPDATE) {
        "Update".into()
    } else {
        key.field.label.into()
    };
    (key.field.symbol, name)
}

/// The columns that a row needs to the right of its label.
fn value_width(row: &BoardRow, context: &Context) -> u16 {
    match row {
        BoardRow::Lever(lever) if !lever.is_number() => {
            let values = lever.window(context.scenario());
            values.iter().map(|value| settings::button_width(&words::value(value)) + 1).sum::<u16>() + 1
        }
        _ => SLIDER_WIDTH,
    }
}

/// Writes a row's label. A row that `follows_parts` on one line takes the label and the number of the parts.
fn row_label(
    writer: &mut LineWriter,
    board: &BoardView,
    context: &Context,
    rows: &[BoardRow],
    labels: &RowLabels,
    row: usize,
    follows_parts: bool,
) {
    let theme = writer.theme();
    let named_row = if follows_parts { row - 1 } else { row };
    let (symbol, name) = &labels.texts[named_row];
    let is_locked = matches!(&rows[row], BoardRow::Lever(lever) if lever.lock(context.scenario()).is_some());
    writer.cell(symbol, labels.indent, if is_locked { theme.dim() } else { theme.accent() });
    match &rows[named_row] {
        BoardRow::Lever(parts) if follows_parts && !is_locked => {
            let text = format!("{name} {}", parts.value(context.scenario()));
            writer.button(&text, theme.plain(), go_to(named_row))
        }
        _ if settings::is_selected(board, context, row) => writer.put(name, theme.accent()),
        _ if is_locked => writer.put(name, theme.dim()),
        _ => writer.put(name, theme.plain()),
    };
    // A name that runs past its column is still kept apart from what follows it.
    let overruns = writer.column() > labels.end;
    writer.at(if overruns { writer.column() + 1 } else { labels.end });
}

/// Writes a lever's settings or a group's summary, and returns the settings that can be clicked.
fn row_value(
    writer: &mut LineWriter,
    board: &BoardView,
    context: &Context,
    row: &BoardRow,
    place: usize,
) -> Vec<SettingButton> {
    let room = writer.room().saturating_sub(2);
    let summary = match row {
        BoardRow::Lever(lever) => return settings::draw(writer, board, context, lever, place),
        BoardRow::Group(LeverGroup::Safeguards) => brief::facts(&words::safeguards(context.scenario()), room),
        BoardRow::Group(LeverGroup::Task) => brief::facts(&words::task(context.scenario()), room),
        BoardRow::Group(LeverGroup::Step(entry)) => step_summary(context, *entry, room),
    };
    let style = writer.theme().dim();
    writer.skip(1).put(&summary, style);
    Vec::new()
}

fn step_summary(context: &Context, entry: usize, room: u16) -> String {
    let steps = &context.scenario().task.steps;
    let summary: String = match steps.list().get(entry).map_or(steps.total(), |step| step.times()) {
        _ if entry >= steps.entries() => "the task no longer has it".into(),
        1 => format!("{} · , and . pick another", steps.label(entry)),
        times => format!("{} · all {times} repeats", steps.label(entry)),
    };
    if width(&summary) <= room || entry >= steps.entries() { summary } else { steps.label(entry).to_string() }
}

/// Names the best next move in the pane's bottom border.
fn best_move(canvas: &mut Canvas, area: Rect, context: &Context) {
    let theme = canvas.theme;
    let Some(best) = context.best_move().filter(|_| context.play.is_none() && !theme.presenting && !context.is_masked)
    else {
        return;
    };
    let mut writer = canvas.bottom_border(area);
    let figure = words::label(context.rank_by);
    let Some(best) = best else {
        writer.put(&format!(" no single move raises the {figure} "), theme.dim());
        return;
    };
    let what = advise::report::instruction(best, context.scenario());
    let gain = words::signed(context.rank_by, best.gain);
    let versions = if advise::report::is_conditional(best.key, context.scenario()) {
        [
            format!(" if not done already: {what} ({figure} maybe {gain}) "),
            format!(" if not done yet: {what} (maybe {gain}) "),
            format!(" if new: {what} ({gain}?) "),
            format!(" if new: {what} "),
            format!(" tries the best move ({gain}?) "),
        ]
    } else if is_from_results(context.scenario()) {
        // Beside figures that were measured, a forecast must not look like one of them.
        [
            format!(" worth a try: {what} ({figure} maybe {gain}) "),
            format!(" try: {what} (maybe {gain}) "),
            format!(" try: {what} ({gain}?) "),
            format!(" try: {what} "),
            format!(" tries the best move ({gain}?) "),
        ]
    } else {
        [
            format!(" best next move: {what} ({figure} {gain}) "),
            format!(" best move: {what} ({gain}) "),
            format!(" try: {what} ({gain}) "),
            format!(" try: {what} "),
            format!(" makes the best move ({gain}) "),
        ]
    };
    writer.put(" a", theme.accent()).put_best(&versions, theme.dim());
}
