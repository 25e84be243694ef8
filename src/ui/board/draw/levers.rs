//! The levers, with a preview of each setting of the selected one.

use ratatui::layout::Rect;

use super::more;
use super::settings::{self, SettingButton};
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::lesson::LessonPane;
use crate::scenario::{KeyScope, Name, Scenario, fields};
use crate::ui::action::LeverGroup;
use crate::ui::board::{BoardRow, BoardView};
use crate::ui::canvas::{Canvas, LineWriter, go_to, padded, scrolled, split_top, width};
use crate::ui::context::Context;
use crate::ui::tabs;
use crate::ui::widgets::brief;

/// The widest set of settings, with their gaps.
const SETTINGS_WIDTH: u16 = 37;
/// The columns that a slider or a group's summary needs.
const SLIDER_WIDTH: u16 = 30;
/// A pane wider than this has padding.
const MOST_UNPADDED_WIDTH: u16 = 56;
const LEAST_LABEL_WIDTH: u16 = 8;
/// In a narrower pane, the line that `parts` and `topology` share shows one at a time.
const LEAST_WIDTH_FOR_TWO_LEVERS: u16 = 50;
/// With this many rows, each group has a line of its own, and the levers stand apart.
const LEAST_SPACIOUS_ROWS: u16 = 17;

/// What one line of the pane shows. The numbers are places among the board's rows.
#[derive(Clone, Copy, PartialEq)]
enum LeverLine {
    Row(usize),
    /// `parts`, and in the next row `topology`: they share a line.
    Shape(usize),
    /// The closed groups, from this row to the last.
    Groups(usize),
    Preview,
    Blank,
}

impl LeverLine {
    fn holds(self, place: usize) -> bool {
        match self {
            Self::Row(row) => place == row,
            Self::Shape(row) => place == row || place == row + 1,
            Self::Groups(first) => place >= first,
            Self::Preview | Self::Blank => false,
        }
    }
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
        && !context.is_in_game
        && tabs::full_title(context.solved(), !canvas.theme.presenting, padded(canvas.buffer.area).width).is_none()
    {
        design_in_corner(canvas, area, title, context);
    }
    let inner = if inner.width > MOST_UNPADDED_WIDTH { padded(inner) } else { inner };
    let rows = board.rows(context.scenario());
    if rows.is_empty() {
        return;
    }
    let labels = labels(&rows, board, context, inner.width);
    let lines = lines(&rows, board, context, inner.height);
    let cursor_line = lines.iter().position(|line| line.holds(board.cursor)).unwrap_or(0);
    let mut selected_buttons = Vec::new();
    for (y, place) in scrolled(cursor_line + 1, lines.len(), inner.height) {
        let (row, follows_parts) = match lines[place] {
            LeverLine::Blank => continue,
            LeverLine::Preview => {
                settings::preview(&mut canvas.line(inner, y), board, context, &selected_buttons, labels.indent);
                continue;
            }
            LeverLine::Groups(first) => {
                groups(&mut canvas.line(inner, y), board, context, &rows, first);
                continue;
            }
            LeverLine::Row(row) => (row, false),
            LeverLine::Shape(row) if row == board.cursor => (row, false),
            LeverLine::Shape(row) => (row + 1, inner.width >= LEAST_WIDTH_FOR_TWO_LEVERS),
        };
        let is_selected = settings::is_selected(board, context, row);
        let mut writer = canvas.item(inner, y, is_selected, go_to(row));
        row_label(&mut writer, board, context, &rows, &labels, row, follows_parts);
        let buttons = row_value(&mut writer, board, context, &rows[row], row);
        if is_selected {
            selected_buttons = buttons;
        }
    }
    canvas.scrollbar(area, cursor_line, lines.len());
    if board.open_group == Some(LeverGroup::More) && !context.is_masked {
        more::figures(canvas, padded(split_top(inner, rows.len() as u16 + 1).1), context);
        more::best_move(canvas, area, context);
    }
}

/// Names the design, for a top line that has room only for the task.
fn design_in_corner(canvas: &mut Canvas, area: Rect, title: &str, context: &Context) {
    let solved = context.solved();
    let scenario = &solved.compiled.scenario;
    let changed = if scenario.built_in().is_some() { "" } else { ", changed" };
    let short = scenario.lineage.strategy.map(|preset| format!("{}{changed}", preset.name));
    let room = area.width.saturating_sub(width(title) + 8);
    let fitting = [solved.design_title.clone()].into_iter().chain(short).find(|name| width(name) <= room);
    if let Some(name) = fitting {
        canvas.corner_note(area, title, &name, canvas.theme.strong());
    }
}

fn group_name(group: LeverGroup) -> &'static str {
    match group {
        LeverGroup::Safeguards => "Safeguards",
        LeverGroup::Task => "Task",
        LeverGroup::More => "More",
        LeverGroup::Step(_) => "Step",
    }
}

/// What a closed group holds that is not as usual, and would otherwise go unseen.
fn unusual_setting(group: LeverGroup, scenario: &Scenario) -> Option<String> {
    let strategy = &scenario.strategy;
    match group {
        LeverGroup::Safeguards => {
            let has_some = scenario.whole_run.gate.on || scenario.all_safeguards().any(|guard| guard.can_reject());
            has_some.then(|| "on".into())
        }
        LeverGroup::More if strategy.model != Name::STANDARD => Some(format!("{} model", strategy.model)),
        LeverGroup::More => strategy.fine_tuned.then(|| "fine-tuned".into()),
        LeverGroup::Task | LeverGroup::Step(_) => None,
    }
}

/// Writes the closed groups side by side.
fn groups(writer: &mut LineWriter, board: &BoardView, context: &Context, rows: &[BoardRow], first: usize) {
    let theme = writer.theme();
    for (place, row) in rows.iter().enumerate().skip(first) {
        let BoardRow::Group(group) = *row else { continue };
        let is_selected = settings::is_selected(board, context, place);
        writer.put(if is_selected { "▸" } else { " " }, theme.accent()).button("+ ", theme.accent(), go_to(place));
        writer.button(group_name(group), if is_selected { theme.selected() } else { theme.plain() }, go_to(place));
        if let Some(setting) = unusual_setting(group, context.scenario()) {
            writer.put_whole(&format!(": {setting}"), theme.strong());
        }
        writer.skip(if writer.room() > 20 { 2 } else { 1 });
    }
}

/// Whether a blank line goes above this row, where there is room for one.
fn starts_block(row: &BoardRow) -> bool {
    match row {
        BoardRow::Lever(lever) => {
            lever.key().is_some_and(|key| !key.field.symbol.is_empty() && key.field.symbol != "U")
        }
        BoardRow::Group(group) => *group == LeverGroup::Safeguards,
    }
}

/// Lays the rows out on lines, with the preview under the selected lever.
fn lines(rows: &[BoardRow], board: &BoardView, context: &Context, height: u16) -> Vec<LeverLine> {
    let is_first_screen = board.open_group.is_none() && board.offered.is_none();
    let is_spacious = is_first_screen && height >= LEAST_SPACIOUS_ROWS;
    let levers = rows.iter().filter(|row| matches!(row, BoardRow::Lever(_))).count();
    // The preview takes a line, and so do the groups.
    let is_crowded = usize::from(height) < levers + 1 + usize::from(is_first_screen);
    let shape = [&fields::STRATEGY_PARTS, &fields::STRATEGY_TOPOLOGY].map(BoardRow::of_field);
    let has_preview = board.lever(context).is_some();
    let mut lines = Vec::with_capacity(rows.len() + 1);
    let mut row = 0;
    while row < rows.len() {
        let is_groups = is_first_screen && !is_spacious && row >= levers;
        let has_spare_line = lines.len() + 1 < height.into();
        if (is_spacious && row > 0 && starts_block(&rows[row])) || (is_groups && has_spare_line) {
            lines.push(LeverLine::Blank);
        }
        let (line, next) = match row {
            _ if is_groups => (LeverLine::Groups(row), rows.len()),
            _ if is_crowded && rows[row..].starts_with(&shape) => (LeverLine::Shape(row), row + 2),
            _ => (LeverLine::Row(row), row + 1),
        };
        lines.push(line);
        if has_preview && line.holds(board.cursor) {
            lines.push(LeverLine::Preview);
        }
        row = next;
    }
    lines
}

fn labels(rows: &[BoardRow], board: &BoardView, context: &Context, columns: u16) -> RowLabels {
    let texts: Vec<_> = rows.iter().map(|row| label(row, board, context)).collect();
    let indent = if texts.iter().any(|(symbol, _)| !symbol.is_empty()) { 2 } else { 0 };
    let widest = texts.iter().map(|(_, name)| width(name)).max().unwrap_or(0);
    let reserved = if columns > MOST_UNPADDED_WIDTH {
        SETTINGS_WIDTH
    } else {
        rows.iter().map(|row| value_width(row, context)).max().unwrap_or(0)
    };
    let wanted = (widest + indent + 2).max(settings::PREVIEW_LABEL_WIDTH + indent + 2);
    let end = wanted.min(columns.saturating_sub(reserved)).max(LEAST_LABEL_WIDTH);
    RowLabels { texts, indent, end }
}

/// A row's symbol and name.
fn label(row: &BoardRow, board: &BoardView, context: &Context) -> (&'static str, String) {
    let key = match row {
        BoardRow::Group(group) => {
            let symbol = if board.open_group.is_some() { "◂" } else { "+" };
            return (symbol, group_name(*group).into());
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
            values.iter().map(|value| settings::button_width(&words::value(value)) + 1).sum()
        }
        _ => SLIDER_WIDTH,
    }
}

/// Writes a row's label. A row that `follows_parts` on one line comes after their label and their number.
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
    let (symbol, name) = &labels.texts[row];
    let is_locked = matches!(&rows[row], BoardRow::Lever(lever) if lever.key().is_some_and(|key| key.is_locked(context.scenario())));
    writer.cell(symbol, labels.indent, if is_locked { theme.dim() } else { theme.accent() });
    if follows_parts
        && !is_locked
        && let BoardRow::Lever(parts) = &rows[row - 1]
    {
        let number = parts.value(context.scenario()).to_string();
        writer.button(&labels.texts[row - 1].1, theme.plain(), go_to(row - 1)).skip(1);
        writer.button(&number, theme.strong().underlined(), go_to(row - 1)).put(" · ", theme.dim());
    }
    let style = match () {
        () if settings::is_selected(board, context, row) => theme.accent(),
        () if is_locked => theme.dim(),
        () => theme.plain(),
    };
    writer.put(name, style);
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
        BoardRow::Group(LeverGroup::More) => "the model, and further figures".into(),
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
