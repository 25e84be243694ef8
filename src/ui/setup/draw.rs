//! Draws the task's figures, its steps and its tables of keys, with a mark on what differs from what was opened.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::wording::{adds_name, explanation, key_label, title_and_summary};
use super::{SetupRow, SetupView};
use crate::analysis::explain::inputs::InputSource;
use crate::analysis::wording::words;
use crate::engine::{Figure, Figures};
use crate::scenario::{Key, KeyScope, Name, Scenario, Section, Value, ValueKind};
use crate::ui::canvas::{Canvas, LineWriter, go_to, padded, scrolled, split_top, width};
use crate::ui::context::Context;
use crate::ui::widgets::brief;

const QUESTION: &str = "What is the task, and how does it go?";
/// The column at which values start, and the least that is kept for them in a narrow pane.
const VALUE_COLUMN: u16 = 34;
const LEAST_VALUE_WIDTH: u16 = 10;
const NOT_SET: &str = "not set";

pub fn draw(canvas: &mut Canvas, area: Rect, setup: &SetupView, context: &Context) {
    let theme = canvas.theme;
    let scenario = context.scenario();
    let rows = setup.rows(scenario);
    let cursor = setup.cursor.min(rows.len() - 1);
    let inner = canvas.pane(area, QUESTION, false);
    let (_, list) = split_top(inner, outcome(canvas, padded(inner), context));

    // The page's own controls list the settings, so its picture has only the steps.
    let is_drawn = |place: &usize| {
        !theme.is_picture_only || matches!(rows[*place], SetupRow::Heading(Section::Step) | SetupRow::Step(_))
    };
    let places: Vec<_> = (0..rows.len()).filter(is_drawn).collect();
    let scroll = places.iter().rposition(|place| *place <= cursor).unwrap_or(0);
    let baseline = context.document.baseline();
    let mut has_mark = false;
    for (line, shown) in scrolled(scroll, places.len(), list.height) {
        let place = places[shown];
        let is_selected = place == cursor;
        let writer = &mut canvas.item(list, line, is_selected, go_to(place));
        let is_changed = is_changed(rows[place], scenario, &baseline);
        has_mark |= is_changed;
        writer.cell(if is_changed { "●" } else { "" }, 2, theme.warning());
        let style = if is_selected { theme.accent() } else { theme.plain() };
        match rows[place] {
            SetupRow::Heading(section) => heading(writer, setup, scenario, section, style),
            SetupRow::Measured => {
                let state = if scenario.measured_with.is_some() { " on" } else { " off" };
                name_cell(writer, "  Measured on a design", style).put(state, theme.strong());
            }
            SetupRow::Step(entry) => step(writer, setup, scenario, entry, style),
            SetupRow::Model(name) => model(writer, setup, scenario, name, style),
            SetupRow::Key(key) if adds_name(key) => {
                writer.skip(2).put(&format!("{}…", key.field.key), if is_selected { style } else { theme.dim() });
            }
            SetupRow::Key(key) => key_row(writer, context, key, is_selected),
        }
    }
    canvas.scrollbar(Rect { y: list.y.saturating_sub(1), height: list.height + 2, ..area }, scroll, places.len());
    let mut border = canvas.bottom_border(area);
    if has_mark {
        border.right(" changed ", theme.dim()).right(" ●", theme.warning());
    }
    if let SetupRow::Key(key) = rows[cursor]
        && !matches!(key.field.section, Section::Top)
        && !theme.is_picture_only
    {
        border.put_whole(&format!(" in a file: {} ", key.name(scenario)), theme.dim());
    }
}

/// The line that explains the selected row.
pub fn about(setup: &SetupView, scenario: &Scenario) -> String {
    let rows = setup.rows(scenario);
    explanation(rows[setup.cursor.min(rows.len() - 1)], scenario)
}

/// Writes success, cost and time, and what they were before the last change. Returns the rows that it keeps.
fn outcome(canvas: &mut Canvas, area: Rect, context: &Context) -> u16 {
    let theme = canvas.theme;
    let shown = |figures: &Figures| {
        [Figure::Success, Figure::Dollars, Figure::Seconds].map(|figure| words::figure_of(figure, figures))
    };
    let now = shown(&context.solved().figures);
    let [right, cost, time] = &now;
    let forms = [
        format!("{right} of requests end right. Each costs {cost} and takes {time}."),
        format!("{right} end right, for {cost} and {time}."),
    ];
    canvas.line(area, 0).put_best(&forms, if context.is_stale() { theme.dim() } else { theme.accent() });
    if let Some(reference) = context.reference() {
        let before = shown(&reference.solved.figures);
        let [right, cost, time] = &before;
        let opening = if context.document.is_pinned() { "Pinned" } else { "Before" };
        let text = if before == now && !context.document.is_pinned() {
            "That change moved none of these.".into()
        } else {
            format!("{opening}: {right}, {cost} and {time}.")
        };
        canvas.line(area, 1).put(&text, theme.dim());
    }
    2
}

/// Whether the row, or anything that is folded into it, differs from what was opened.
fn is_changed(row: SetupRow, scenario: &Scenario, baseline: &Scenario) -> bool {
    let differs = |key: Key| key.get(scenario) != key.get(baseline);
    match row {
        SetupRow::Key(key) => !adds_name(key) && differs(key),
        SetupRow::Step(entry) => baseline.task.steps.list().get(entry) != scenario.task.steps.list().get(entry),
        SetupRow::Model(name) => {
            !baseline.models.contains(name) || baseline.models.get(name) != scenario.models.get(name)
        }
        SetupRow::Measured => scenario.measured_with.is_some() != baseline.measured_with.is_some(),
        SetupRow::Heading(Section::Models) => scenario.models != baseline.models,
        SetupRow::Heading(section) => {
            let keys = Key::in_section(section, scenario);
            keys != Key::in_section(section, baseline) || keys.into_iter().any(differs)
        }
    }
}

/// Writes a row's name, and moves on to the column of values.
fn name_cell<'w, 'c, 'a>(writer: &'w mut LineWriter<'c, 'a>, name: &str, style: Style) -> &'w mut LineWriter<'c, 'a> {
    let columns = VALUE_COLUMN.saturating_sub(writer.column()).min(writer.room().saturating_sub(LEAST_VALUE_WIDTH));
    writer.cell(name, columns, style)
}

fn fold_mark(is_open: bool) -> &'static str {
    if is_open { "−" } else { "+" }
}

fn heading(writer: &mut LineWriter, setup: &SetupView, scenario: &Scenario, section: Section, style: Style) {
    let dim = writer.theme().dim();
    let (title, summary) = title_and_summary(section);
    if section != Section::Step {
        name_cell(writer, &format!("{} {title}", fold_mark(setup.is_open(section))), style.bold())
            .skip(1)
            .put(summary, dim);
    } else if scenario.task.steps.list().is_empty() {
        let alike = format!(
            "{} alike, each {} right",
            scenario.task.steps.total(),
            words::value(&Value::Share(scenario.task.accuracy))
        );
        writer.put(title, style.bold()).skip(2).put(&alike, dim);
    } else if writer.theme().is_picture_only {
        writer.put(title, style.bold()).right(&format!("{summary} "), dim);
    } else {
        name_cell(writer, title, style.bold()).skip(1).put(summary, dim);
    }
}

fn step(writer: &mut LineWriter, setup: &SetupView, scenario: &Scenario, entry: usize, style: Style) {
    let theme = writer.theme();
    let step = &scenario.task.steps.list()[entry];
    let fold = if theme.is_picture_only { "" } else { fold_mark(setup.open_step == Some(entry)) };
    name_cell(writer, &format!("  {fold} {} {}", entry + 1, step.name.as_deref().unwrap_or("")), style).skip(1);
    writer.cell(&words::value(&Value::Share(step.accuracy.unwrap_or(scenario.task.accuracy))), 9, theme.strong());
    let is_counted = step.accuracy.is_some_and(|accuracy| accuracy.count().is_some());
    let unmeasured = if scenario.has_placeholders() { "placeholder" } else { "not measured alone" };
    let notes = [
        (!scenario.knows_step_shares() && !is_counted).then(|| unmeasured.into()),
        step.is_tool().then(|| "tool".into()),
        (!step.branches.is_empty()).then(|| format!("for {}", Value::Names(step.branches.clone()))),
        step.turns()
            .map(|turns| format!("loop of {}, at most {}", words::value(&Value::Real(turns.median)), turns.most)),
        step.instead_model.or(step.model).map(|model| format!("on {model}")),
        step.part.as_ref().map(|part| format!("part {part}")),
        step.repeat.map(|repeat| format!("{repeat} times")),
        step.lane.as_ref().map(|lane| format!("lane {lane}")),
        step.check.as_ref().map(|check| format!("checked: {}", words::checkpoint(&check.over(&scenario.safeguards)))),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    writer.put(&brief::facts(&notes, writer.room()), theme.dim());
}

fn model(writer: &mut LineWriter, setup: &SetupView, scenario: &Scenario, name: Name, style: Style) {
    let theme = writer.theme();
    let profile = scenario.models.get(name);
    name_cell(writer, &format!("  {} {name}", fold_mark(setup.open_model == Some(name))), style).skip(1);
    let times = |factor: f64| format!("×{}", words::value(&Value::Real(factor)));
    let price =
        if profile.has_own_prices() { "own prices".into() } else { format!("price {}", times(profile.price_factor)) };
    let factors = format!("errors {} · {price} · time {}", times(profile.error_factor), times(profile.time_factor));
    writer.put(&brief::facts(&factors, writer.room()), theme.dim());
}

fn key_row(writer: &mut LineWriter, context: &Context, key: Key, selected: bool) {
    let theme = writer.theme();
    let scenario = context.scenario();
    let own = key.get(scenario);
    let lock = key.lock(scenario);
    let name_style = if selected {
        theme.accent()
    } else if lock.is_some() {
        theme.dim()
    } else {
        theme.plain()
    };
    let indent = match key.scope {
        _ if key.field.section == Section::Top => 0,
        KeyScope::Step(_) if key.field.is_inside_check() => 8,
        KeyScope::Step(_) | KeyScope::StepOn(..) | KeyScope::Model(_) => 6,
        _ => 2,
    };
    name_cell(writer.skip(indent), &key_label(key), name_style);
    let value = match (&own, key.effective(scenario)) {
        (_, Value::Unset) => NOT_SET.into(),
        // The step's own figure is not what it comes to on another model.
        (Value::Unset, _) if key.field.section == Section::StepOn => NOT_SET.into(),
        (Value::Unset, inherited) => words::value(&inherited),
        _ => words::value(&own),
    };
    let is_long_text = key.field.kind == ValueKind::Text && width(&value) + 2 > writer.room();
    let start = brief::clauses(&value, writer.room().saturating_sub(2));
    let value = match (is_long_text, start) {
        (true, "") => "select it to read it below".into(),
        (true, start) => start.into(),
        (false, _) => value.clone(),
    };
    let style = if selected {
        theme.selected()
    } else if own == Value::Unset || lock.is_some() {
        theme.dim()
    } else {
        theme.strong()
    };
    writer.cell(&format!(" {value} "), (width(&value) + 2).max(12), style);
    if key.trial_key(scenario).is_some() {
        writer.put("as measured", theme.dim());
    } else if let Some(lock) = lock {
        writer.put_best(&[format!("no effect: {lock}"), lock, "no effect".into(), String::new()], theme.dim());
    } else if own == Value::Unset && value != NOT_SET {
        writer.put_whole(if selected { "not set for this step" } else { "" }, theme.dim());
    } else {
        basis_and_help(writer, context, key, selected);
    }
}

/// Writes the kind of number that a key holds. A teaching value is the usual kind, and is named only when selected.
fn basis_and_help(writer: &mut LineWriter, context: &Context, key: Key, selected: bool) {
    let style = writer.theme().dim();
    let basis = InputSource::of(key, context.scenario());
    match basis.filter(|basis| selected || !basis.source.is_teaching()) {
        Some(basis) => {
            writer.put_best(&[basis.brief(), basis.short(), basis.kind().into(), String::new()], style);
        }
        None if writer.room() >= 50 => {
            writer.put(brief::clauses(key.field.help, writer.room()), style);
        }
        None => {}
    }
}
