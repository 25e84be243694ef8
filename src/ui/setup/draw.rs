//! Draws every key of the scenario, with a mark on each that differs from what was opened.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{SetupRow, SetupView};
use crate::analysis::explain::inputs::InputSource;
use crate::analysis::wording::words;
use crate::scenario::{Key, KeyScope, Name, Scenario, Section, Value, ValueKind, fields};
use crate::ui::canvas::{Canvas, LineWriter, go_to, scrolled, width};
use crate::ui::context::Context;
use crate::ui::widgets::brief;
use crate::ui::wording::key_help;

/// A text longer than this may not fit in its row, so it is given whole under the pane.
const SHORT_TEXT: u16 = 18;
const STEP_KEYS: &str = "a adds a step, d deletes one, K and J move it, k gives it a check.";
const MODEL_KEYS: &str = "Enter shows a model's keys. a adds a model, and d deletes one of your own.";
const BRANCH_KEYS: &str = "Kinds of request, each with its own path through the steps. a adds one, d deletes one.";
const MEASURED: &str =
    "The design that your accuracies were measured on. Its effects are divided out. Enter turns it on or off.";

pub fn draw(canvas: &mut Canvas, area: Rect, setup: &SetupView, context: &Context) -> String {
    let theme = canvas.theme;
    let scenario = context.scenario();
    let entries = setup.rows(scenario);
    let title = "Every key of the scenario";
    let inner = canvas.pane(area, title, false);
    let cursor = setup.cursor.min(entries.len() - 1);
    let baseline = context.document.baseline();
    canvas.corner_note(area, title, "● differs from what was opened", theme.dim());
    for (row, place) in scrolled(cursor, entries.len(), inner.height) {
        let writer = &mut canvas.item(inner, row, place == cursor, go_to(place));
        let selected = place == cursor;
        let name = if selected { theme.accent() } else { theme.plain() };
        match entries[place] {
            SetupRow::Heading(section) => {
                let heading =
                    if section == Section::Step { "[[task.step]]".into() } else { format!("[{}]", section.name()) };
                let counted = section == Section::Step && scenario.task.steps.list().is_empty();
                writer
                    .put(&heading, name.bold())
                    .skip(2)
                    .put(if counted { "none listed: the steps are counted" } else { "" }, theme.dim());
            }
            SetupRow::Measured => {
                let state = if scenario.measured_with.is_some() { "on" } else { "off" };
                writer.cell("[measured_with]", 38, name.bold()).put(state, theme.strong());
            }
            SetupRow::Step(entry) => step(writer, setup, context, &baseline, entry, name),
            SetupRow::Model(model_name) => model(writer, setup, context, &baseline, model_name, name),
            SetupRow::Key(key) if adds_name(key) => {
                writer.skip(2).put(&format!("{}…", key.field.key), if selected { name } else { theme.dim() });
            }
            SetupRow::Key(key) => key_row(writer, context, &baseline, key, selected),
        }
    }
    canvas.scrollbar(area, cursor, entries.len());
    explanation(&entries[cursor], scenario)
}

fn adds_name(key: Key) -> bool {
    key.is(&fields::NEW_MODEL) || key.is(&fields::NEW_BRANCH)
}

/// The line that explains the selected row.
fn explanation(row: &SetupRow, scenario: &Scenario) -> String {
    match *row {
        SetupRow::Key(key) if adds_name(key) => format!("{} Enter asks for it.", key.field.help),
        SetupRow::Key(key) if key.trial_key(scenario).is_some() => {
            let leaf = key.field.leaf();
            format!("The {leaf} that this step's figures were measured with. To try another, change instead.{leaf}.")
        }
        SetupRow::Model(_) | SetupRow::Heading(Section::Models) => MODEL_KEYS.into(),
        SetupRow::Heading(Section::Branches) => BRANCH_KEYS.into(),
        SetupRow::Key(key)
            if key.field.kind == ValueKind::Text && width(&key.get(scenario).to_string()) > SHORT_TEXT =>
        {
            key.get(scenario).to_string()
        }
        SetupRow::Key(key) => {
            let help = format!("{} ({})", key_help(key, scenario).trim(), key.field.kind.describe());
            let idle_range = key.idle_range_note(scenario).map(|note| format!("{note}."));
            let note = idle_range.or_else(|| InputSource::of(key, scenario)?.citation());
            [help].into_iter().chain(note).collect::<Vec<_>>().join(" ")
        }
        SetupRow::Step(_) => format!("Enter shows the step's keys, its name and lane among them. {STEP_KEYS}"),
        SetupRow::Heading(Section::Step) => STEP_KEYS.into(),
        SetupRow::Heading(Section::Assumptions) => {
            "How large each lever's effect is. E switches between textbook values and calibrated ones.".into()
        }
        SetupRow::Heading(_) => "/ finds a key. w saves.".into(),
        SetupRow::Measured => MEASURED.into(),
    }
}

fn step(
    writer: &mut LineWriter,
    setup: &SetupView,
    context: &Context,
    baseline: &Scenario,
    entry: usize,
    style: Style,
) {
    let theme = writer.theme();
    let scenario = context.scenario();
    let step = &scenario.task.steps.list()[entry];
    writer.cell(if baseline.task.steps.list().get(entry) == Some(step) { "" } else { "●" }, 2, theme.warning());
    let fold = if setup.open_step == Some(entry) { "−" } else { "+" };
    writer.cell(&format!("{fold} {} {}", entry + 1, step.name.as_deref().unwrap_or("")), 36, style);
    writer.cell(&words::value(&Value::Share(step.accuracy.unwrap_or(scenario.task.accuracy))), 9, theme.strong());
    let is_counted = step.accuracy.is_some_and(|accuracy| accuracy.count().is_some());
    let unmeasured = if scenario.has_placeholders() { "placeholder" } else { "shared out" };
    let notes = [
        (!scenario.knows_step_shares() && !is_counted).then(|| unmeasured.into()),
        step.is_tool().then(|| "tool".into()),
        (!step.branches.is_empty()).then(|| format!("for {}", Value::Names(step.branches.clone()))),
        step.turns()
            .map(|turns| format!("loop of {}, at most {}", words::value(&Value::Real(turns.median)), turns.most)),
        step.instead_model.or(step.model).map(|model| format!("on {model}")),
        step.part.as_ref().map(|part| format!("part {part}")),
        step.repeat.map(|repeat| format!("×{repeat}")),
        step.lane.as_ref().map(|lane| format!("lane {lane}")),
        step.check.as_ref().map(|check| format!("◆ {}", words::checkpoint(&check.over(&scenario.safeguards)))),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    writer.put(&brief::facts(&notes, writer.room()), theme.dim());
}

fn model(writer: &mut LineWriter, setup: &SetupView, context: &Context, baseline: &Scenario, name: Name, style: Style) {
    let theme = writer.theme();
    let profile = context.scenario().models.get(name);
    let is_as_opened = baseline.models.contains(name) && baseline.models.get(name) == profile;
    writer.cell(if is_as_opened { "" } else { "●" }, 2, theme.warning());
    let fold = if setup.open_model == Some(name) { "−" } else { "+" };
    writer.cell(&format!("{fold} {name}"), 36, style);
    let times = |factor: f64| format!("×{}", words::value(&Value::Real(factor)));
    let price =
        if profile.has_own_prices() { "own prices".into() } else { format!("price {}", times(profile.price_factor)) };
    let factors = format!("errors {} · {price} · time {}", times(profile.error_factor), times(profile.time_factor));
    writer.put(&brief::facts(&factors, writer.room()), theme.dim());
}

/// What a key is called under its heading, step or model.
fn key_label(key: Key) -> String {
    let leaf = key.field.leaf();
    match key.scope {
        KeyScope::Top | KeyScope::MeasuredWith => leaf.into(),
        KeyScope::Branch(name) => name.to_string(),
        KeyScope::Model(_) => format!("    {leaf}"),
        KeyScope::Step(_) => format!("    {}", key.field.name_in_step()),
        KeyScope::StepOn(_, model) => format!("    on.{model}.{leaf}"),
    }
}

fn key_row(writer: &mut LineWriter, context: &Context, baseline: &Scenario, key: Key, selected: bool) {
    let theme = writer.theme();
    let scenario = context.scenario();
    let own = key.get(scenario);
    let lock = key.lock(scenario);
    writer.cell(if own == key.get(baseline) { "" } else { "●" }, 2, theme.warning());
    let name_style = if selected {
        theme.accent()
    } else if lock.is_some() {
        theme.dim()
    } else {
        theme.plain()
    };
    writer.cell(&key_label(key), 35, name_style);
    // What a step inherits is shown in brackets.
    let value = match (&own, key.effective(scenario)) {
        (_, Value::Unset) => "–".into(),
        // The step's own figure is not what it comes to on another model.
        (Value::Unset, _) if key.field.section == Section::StepOn => "–".into(),
        (Value::Unset, inherited) => format!("({})", words::value(&inherited)),
        _ => words::value(&own),
    };
    let is_long_text = key.field.kind == ValueKind::Text && width(&value) + 2 > writer.room();
    let value = if is_long_text { "(select it to read it below)".into() } else { value };
    let style = if selected {
        theme.selected()
    } else if own == Value::Unset || lock.is_some() {
        theme.dim()
    } else {
        theme.strong()
    };
    writer.cell(&format!(" {value} "), (width(&value) + 2).max(15), style);
    if key.trial_key(scenario).is_some() {
        writer.put("as measured", theme.dim());
    } else if let Some(lock) = lock {
        writer.put_best(&[format!("locked: {lock}"), lock, "locked".into(), String::new()], theme.dim());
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
