//! The sentence under the panes: what the selected lever means, or what its last move did.

use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::engine::Figure;
use crate::scenario::{Key, Scenario, fields};
use crate::ui::app::App;
use crate::ui::app::action::LeverGroup;
use crate::ui::app::views::board::BoardRow;

/// What the last move changed and why, if it has just been made and changed a figure.
fn last_move(app: &App) -> Option<String> {
    let reference = app.reference().filter(|_| app.document().has_just_changed() && !app.is_stale())?;
    let change_in = |figure: Figure| {
        let from = words::figure_of(figure, &reference.solved.figures);
        let to = words::figure_of(figure, &app.solved().figures);
        (from != to).then(|| format!("{} {from} → {to}", words::label(figure)))
    };
    let figures = [Figure::Success, Figure::Stopped, Figure::Dollars, Figure::Seconds, app.by];
    let changes: Vec<_> = figures.into_iter().filter_map(change_in).take(3).collect();
    let key = app.lever().and_then(|lever| lever.key());
    let has_no_effect = key.is_some_and(|key| key.no_effect_note(app.scenario()).is_some());
    if changes.is_empty() || has_no_effect {
        return None;
    }
    let against = if app.document().is_pinned() { format!("Against {}: ", reference.label) } else { "Now ".into() };
    let cause = reference.cause.as_ref().map_or(String::new(), |cause| format!(" Why: {cause}."));
    Some(format!("{against}{}.{cause}", changes.join(", ")))
}

/// What the selected row means; after a move, what changed and why.
pub fn selected_row(app: &App) -> String {
    if let Some(sentence) = last_move(app) {
        return sentence;
    }
    let scenario = app.scenario();
    match app.board().rows(app.scenario()).get(app.board().cursor) {
        Some(BoardRow::Lever(Lever::Key(key))) => self::key(*key, scenario),
        Some(BoardRow::Lever(_)) => {
            "Steps with a check of their own. ← → pick a step; Enter puts a gate after it, or takes its check away."
                .into()
        }
        Some(BoardRow::Group(group)) if app.board().open_group == Some(*group) => {
            "Enter or Esc goes back to the levers.".into()
        }
        Some(BoardRow::Group(LeverGroup::Safeguards)) => {
            "Gates, confidence floors, votes, retries and a human: what happens at a checkpoint. Enter opens them."
                .into()
        }
        _ => format!("{} Enter opens the task's numbers.", scenario.description).trim().into(),
    }
}

pub fn key(key: Key, scenario: &Scenario) -> String {
    let value = key.get(scenario);
    let assumed = &scenario.assumptions;
    let kept = || match assumed.update(scenario.strategy.update).keep {
        0 => "nothing".into(),
        keep => format!("up to {}", plural(keep.into(), "token")),
    };
    let setting = match (key.lock(scenario), key.acts_as(&value, scenario)) {
        (Some(lock), _) if key.is(&fields::STRATEGY_MODEL) => format!("Locked: {lock}. m changes one step's."),
        (Some(lock), _) => format!("Locked: {lock}."),
        (_, Some(stand_in)) => format!("With A = global, {value} acts as {stand_in}."),
        _ if key.is(&fields::STRATEGY_UPDATE) => format!("Here it keeps {}.", kept()),
        _ if key.is(&fields::OBJECTIVE_LAMBDA) => {
            worth(scenario).map_or("At 0, cost counts for nothing.".into(), |worth| format!("Here {worth}."))
        }
        _ => String::new(),
    };
    format!("{} {setting}", key.field.help)
}

/// What λ says that a success is worth, unless that is infinite.
pub fn worth(scenario: &Scenario) -> Option<String> {
    let lambda = scenario.objective.lambda;
    (lambda > 1e-12).then(|| format!("a success is worth {}", words::dollars(lambda.recip())))
}
