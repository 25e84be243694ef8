//! Setup as folds, one for each table.

use super::wording::{key_label, title_and_summary};
use super::{SetupRow, SetupView};
use crate::analysis::lever::Lever;
use crate::scenario::{Scenario, Section};
use crate::ui::action::{Action, Cursor, FileAction, SetupAction};
use crate::ui::context::Context;
use crate::ui::controls::lever::LeverRow;
use crate::ui::controls::{Button, Control, Panel, Role, cursor_move};

/// Of a longer table, only the rows this near to the cursor are given.
const REACH: usize = 40;

pub fn fill(panel: &mut Panel, setup: &SetupView, context: &Context) {
    let scenario = context.scenario();
    let actions = [
        Control::for_key("/", "find", "Find a setting", Action::Setup(SetupAction::Find)),
        Control::for_key("a", "add", "Add a step", Action::Setup(SetupAction::AddStep)),
        Control::for_key("w", "save", "Save", Action::File(FileAction::Save)),
    ];
    panel.group(Role::Main, "Actions", actions);

    let rows = setup.rows(scenario);
    let cursor = setup.cursor.min(rows.len() - 1);
    let mut controls = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        let select = cursor_move(setup.cursor, place);
        match (row, place.abs_diff(cursor)) {
            (SetupRow::Heading(Section::Step), _) => {}
            (SetupRow::Heading(_), _) | (_, ..REACH) => controls.push(row_control(*row, select, setup, scenario)),
            (_, REACH) => {
                let label = if place < cursor { "Earlier rows" } else { "Later rows" };
                controls.push(Control::Button(Button::new(format!("rows/{label}"), label, select)));
            }
            _ => {}
        }
    }
    if let SetupRow::Key(key) = rows[cursor] {
        panel.selection = format!("{}: {}", key_label(key), key.effective(scenario));
    }
    panel.group(Role::Main, "Steps and settings", controls);
}

fn row_control(row: SetupRow, select: Option<Action>, setup: &SetupView, scenario: &Scenario) -> Control {
    let enter = select.clone().into_iter().chain([Action::Cursor(Cursor::Enter)]);
    match row {
        SetupRow::Key(key) => {
            let note = key.lock(scenario).unwrap_or_default();
            LeverRow { lever: &Lever::Key(key), label: key_label(key), note, select, previews: Vec::new() }
                .control(scenario)
        }
        SetupRow::Step(entry) => {
            let label = format!("{} {}", entry + 1, scenario.task.steps.label(entry));
            Control::Fold(Button::new(format!("step/{label}"), label, enter).on(setup.open_step == Some(entry)))
        }
        SetupRow::Model(name) => {
            Control::Fold(Button::new(format!("model/{name}"), name.as_str(), enter).on(setup.open_model == Some(name)))
        }
        SetupRow::Heading(section) => {
            let (title, _) = title_and_summary(section);
            Control::Fold(Button::new(format!("table/{}", section.name()), title, enter).on(setup.is_open(section)))
        }
        SetupRow::Measured => {
            Control::Fold(Button::new("measured", "Measured on a design", enter).on(scenario.measured_with.is_some()))
        }
    }
}
