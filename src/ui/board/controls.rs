//! The board's levers as controls, and its outcomes in words.

use super::BoardView;
use super::rows::BoardRow;
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::engine::{Figure, Figures};
use crate::scenario::{Key, KeyScope, Scenario, Value, fields};
use crate::ui::action::{Action, BoardAction, Cursor, ExperimentsAction, FlowAction, LeverGroup};
use crate::ui::context::Context;
use crate::ui::controls::lever::LeverRow;
use crate::ui::controls::{Button, Control, Panel, Role, Stepper, cursor_move};
use crate::ui::wording::success_worth;

/// Adds the rows of the board, on its own screen or in a lesson.
pub fn levers(panel: &mut Panel, board: &BoardView, context: &Context) {
    let scenario = context.scenario();
    let mut controls = Vec::new();
    for (place, row) in board.rows(scenario).iter().enumerate() {
        let select = cursor_move(board.cursor, place);
        match row {
            BoardRow::Group(group) => controls.push(fold(*group, board, scenario)),
            BoardRow::Lever(Lever::Checks) => controls.extend(checks(select, context)),
            BoardRow::Lever(lever) => {
                let label = lever.key().map_or("Strategy".into(), |key| label(key, scenario));
                let is_selected = select.is_none();
                if is_selected {
                    panel.selection = format!("{label}: {}", words::value(&lever.value(scenario)));
                }
                let previews = if is_selected { previews(board, context) } else { Vec::new() };
                controls
                    .push(LeverRow { lever, label, note: note(lever, scenario), select, previews }.control(scenario));
            }
        }
    }
    panel.group(Role::Main, "Levers", controls);
}

/// Adds the ways to look at the board.
pub fn pictures(panel: &mut Panel, is_flow_playing: bool) {
    let flow = if is_flow_playing { "Pause" } else { "Watch requests" };
    let controls = [
        Control::for_key("f", "flow", flow, Action::Flow(FlowAction::PlayOrPause)),
        Control::for_key("x", "studies", "Experiments", Action::Experiments(ExperimentsAction::Toggle)),
        Control::for_key("v", "enlarge", "Next picture", Action::Board(BoardAction::EnlargeNext)),
    ];
    panel.group(Role::Main, "Picture", controls);
}

fn label(key: Key, scenario: &Scenario) -> String {
    match key.scope {
        KeyScope::Top => key.field.label.into(),
        _ => words::key(key, scenario),
    }
}

fn note(lever: &Lever, scenario: &Scenario) -> String {
    let is_lambda = lever.key().is_some_and(|key| key.is(&fields::OBJECTIVE_LAMBDA));
    lever.lock(scenario).or_else(|| success_worth(scenario).filter(|_| is_lambda)).unwrap_or_default()
}

fn previews(board: &BoardView, context: &Context) -> Vec<(Value, String)> {
    let figure = board.previewed_figure(context);
    let previews = board.previews(context).filter(|_| !context.is_masked).into_iter().flatten();
    previews.map(|(value, figures)| (value.clone(), named(figure, figures))).collect()
}

/// "70.2% right", or "score 0.152".
fn named(figure: Figure, figures: &Figures) -> String {
    let (label, value) = (words::label(figure), words::figure_of(figure, figures));
    if figure.is_share() { format!("{value} {label}") } else { format!("{label} {value}") }
}

fn fold(group: LeverGroup, board: &BoardView, scenario: &Scenario) -> Control {
    let steps = &scenario.task.steps;
    let (name, summary) = match group {
        LeverGroup::Safeguards => ("Safeguards", words::safeguards(scenario)),
        LeverGroup::Task => ("Task", words::task(scenario)),
        LeverGroup::More => ("More", format!("{} model", scenario.strategy.model)),
        LeverGroup::Step(entry) if entry < steps.entries() => ("Step", steps.label(entry).to_string()),
        LeverGroup::Step(_) => ("Step", String::new()),
    };
    let button = Button::new(format!("fold/{name}"), name, [Action::Board(BoardAction::ToggleGroup(group))]);
    Control::Fold(button.note(summary).on(board.open_group == Some(group)))
}

/// A stepper that picks a step, and a button that adds or removes its check.
fn checks(select: Option<Action>, context: &Context) -> [Control; 2] {
    let steps = &context.scenario().task.steps;
    let at_row = |id: &str, label: &str, cursor| {
        Button::new(format!("checks/{id}"), label, select.clone().into_iter().chain([Action::Cursor(cursor)]))
    };
    let stepper = Stepper {
        id: "checks".into(),
        label: "Step to check".into(),
        note: format!("checks on {} of {}", steps.checked(), steps.total()),
        value: context.solved().name_of(context.selected_link()).to_string(),
        less: at_row("-1", "Previous", Cursor::Right(-1)),
        more: at_row("1", "Next", Cursor::Right(1)),
        edit: None,
    };
    [Control::Stepper(Box::new(stepper)), Control::Button(at_row("toggle", "Add or remove its check", Cursor::Enter))]
}

/// "Of 100 requests, 78.1 are right, up 7.9; 21.9 are wrong, unnoticed. Each costs $0.40 and takes 24 s."
pub fn outcomes(context: &Context) -> String {
    if context.is_masked {
        return "The figures are hidden until you have guessed.".into();
    }
    let figures = &context.solved().figures;
    let count = |figure| words::figure_of(figure, figures).replace('%', "");
    let mut text = format!("Of 100 requests, {} are right", count(Figure::Success));
    let before = context.reference().map(|before| before.solved.figures.success);
    let change = before.map(|before| words::shown_change(Figure::Success, before, figures.success));
    if let Some(change) = change.filter(|change| change != "0") {
        text += &change.replace('+', ", up ").replace('−', ", down ");
    }
    text += &format!("; {} are wrong, unnoticed", count(Figure::Silent));
    if figures.stopped > 0.0 {
        text += &format!("; {} are stopped", count(Figure::Stopped));
    }
    let [cost, time] = [Figure::Dollars, Figure::Seconds].map(|figure| words::figure_of(figure, figures));
    text += &format!(". Each costs {cost} and takes {time}");
    if !matches!(context.figure(), Figure::Success | Figure::Silent | Figure::Dollars | Figure::Seconds) {
        text += &format!("; {}", named(context.figure(), figures));
    }
    text + "."
}
