//! The sentence under the panes: what the selected lever means, or what its last move did.

use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::ui::action::LeverGroup;
use crate::ui::board::{BoardRow, BoardView};
use crate::ui::context::Context;
use crate::ui::wording::key_help;

/// What the last move changed and why, if it has just been made and changed a figure.
fn last_move(board: &BoardView, context: &Context) -> Option<String> {
    let reference = context.reference().filter(|_| context.document.has_just_changed() && !context.is_stale())?;
    let change_in = |figure: Figure| {
        let from = words::figure_of(figure, &reference.solved.figures);
        let to = words::figure_of(figure, &context.solved().figures);
        (from != to).then(|| format!("{} {from} → {to}", words::label(figure)))
    };
    let figures = [Figure::Success, Figure::Stopped, Figure::Dollars, Figure::Seconds, context.rank_by];
    let changes: Vec<_> = figures.into_iter().filter_map(change_in).take(3).collect();
    let key = board.lever(context).and_then(|lever| lever.key());
    let has_no_effect = key.is_some_and(|key| key.no_effect_note(context.scenario()).is_some());
    if changes.is_empty() || has_no_effect {
        return None;
    }
    let against = if context.document.is_pinned() { format!("Against {}: ", reference.label) } else { "Now ".into() };
    let cause = reference.cause.as_ref().map_or(String::new(), |cause| format!(" Why: {cause}."));
    Some(format!("{against}{}.{cause}", changes.join(", ")))
}

/// What the selected row means; after a move, what changed and why.
pub fn selected_row(board: &BoardView, context: &Context) -> String {
    if let Some(sentence) = last_move(board, context) {
        return sentence;
    }
    let scenario = context.scenario();
    match board.rows(context.scenario()).get(board.cursor) {
        Some(BoardRow::Lever(Lever::Key(key))) => key_help(*key, scenario),
        Some(BoardRow::Lever(_)) => {
            "Steps with a check of their own. ← → pick a step; Enter puts a gate after it, or takes its check away."
                .into()
        }
        Some(BoardRow::Group(group)) if board.open_group == Some(*group) => {
            "Enter or Esc goes back to the levers.".into()
        }
        Some(BoardRow::Group(LeverGroup::Safeguards)) => {
            "Gates, confidence floors, votes, retries and a human: what happens at a checkpoint. Enter opens them."
                .into()
        }
        _ => format!("{} Enter opens the task's numbers.", scenario.description).trim().into(),
    }
}
