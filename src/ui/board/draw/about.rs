//! The sentences under the panes: what the selected row means, or what its last move did.

use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::engine::{Figure, Figures};
use crate::scenario::{Inference, Key, Partition, Prompt, Scenario, Topology, Update, fields};
use crate::ui::action::LeverGroup;
use crate::ui::board::{BoardRow, BoardView};
use crate::ui::context::Context;
use crate::ui::wording::key_help;

/// A move that leaves all of these as they were has changed nothing.
const FIGURES: [Figure; 6] =
    [Figure::Success, Figure::Stopped, Figure::Dollars, Figure::Seconds, Figure::Score, Figure::PaperScore];

/// What the selected row means; after a move, what changed and why.
pub fn selected_row(board: &BoardView, context: &Context) -> String {
    if board.visible_flow(context).is_some() {
        return "Each mark is a simulated request: ● right so far, ✗ wrong. Esc ends the flow.".into();
    }
    if let Some(sentence) = last_move(board, context) {
        return sentence;
    }
    let scenario = context.scenario();
    match board.selected_row(scenario) {
        Some(BoardRow::Lever(Lever::Key(key))) => lever(key, scenario),
        Some(BoardRow::Lever(_)) => {
            "Steps with a check of their own. ← → pick a step; Enter puts a gate after it, or takes its check away."
                .into()
        }
        Some(BoardRow::Group(group)) if board.open_group == Some(group) => {
            "Enter or Esc goes back to the levers.".into()
        }
        Some(BoardRow::Group(LeverGroup::Safeguards)) => format!(
            "Safeguards catch errors, by checks, votes, retries or a person. Here: {}.",
            words::safeguards(scenario)
        ),
        Some(BoardRow::Group(LeverGroup::More)) => {
            "More holds the model, fine-tuning, further figures and the best next move.".into()
        }
        _ => {
            format!("{} Enter opens the task's numbers, and t picks another task.", scenario.description).trim().into()
        }
    }
}

/// What the selected lever's present setting means, for a board that has a line to spare.
pub fn selected_setting(board: &BoardView, context: &Context) -> Option<String> {
    let scenario = context.scenario();
    let key = board.lever(context)?.key().filter(|key| !key.is_locked(scenario))?;
    if board.visible_flow(context).is_some() {
        return None;
    }
    let value = key.get(scenario);
    let meaning = match key.acts_as(&value, scenario) {
        Some(stand_in) => format!("here it acts as {stand_in}, since the work is not divided"),
        None => meaning_of_setting(key, scenario)?,
    };
    Some(format!("{}: {meaning}.", words::value(&value)))
}

fn lever(key: Key, scenario: &Scenario) -> String {
    let sentence = match key.field.symbol {
        "θ" => "What the model is told: a first draft, a tested prompt, or one for each part.",
        "U" => "What a step remembers: everything, a summary, a selection, or nothing.",
        "A" => "Who does the work: one agent (global), a flowchart (graph), or a team.",
        "F" => "How a step decides: at once, after a thought, in many calls, slowly, or a mix.",
        "C" if key.is_locked(scenario) => {
            "How often agents check what they hand each other. Set Actions to agents first."
        }
        "C" => "How often agents check and redraft what they hand each other.",
        "λ" => "How much cost counts in the score, which is right answers less wrong and cost.",
        _ => return key_help(key, scenario),
    };
    sentence.into()
}

fn meaning_of_setting(key: Key, scenario: &Scenario) -> Option<String> {
    let strategy = &scenario.strategy;
    let meaning = match key.field.symbol {
        "θ" => match strategy.prompt {
            Prompt::Plain => "one prompt, as it was first written",
            Prompt::Tuned => "one prompt, improved by testing",
            Prompt::Dynamic => "each node or agent has a prompt of its own",
        },
        "U" => return Some(what_is_kept(scenario)),
        "A" => match strategy.partition {
            Partition::Global => "one agent chooses among all the tools at every step",
            Partition::Graph => "a flowchart gives each of its nodes a few steps and their tools",
            Partition::Agents => "several agents, each with its own tools, hand work to each other",
        },
        "F" => match strategy.inference {
            Inference::Direct => "the model acts with no thought written down",
            Inference::React => "the model writes a short thought before each action",
            Inference::Composed => "several calls propose an action, and one is picked",
            Inference::Thinking => "the model reasons at length before each action",
            Inference::Mixed => "hard steps get long reasoning, and easy ones do not",
        },
        "λ" if scenario.objective.lambda > 0.0 => {
            let worth = words::dollars(scenario.objective.lambda.recip());
            return Some(format!("spending {worth} loses as much score as a right answer earns"));
        }
        _ if key.is(&fields::STRATEGY_TOPOLOGY) => match strategy.topology {
            Topology::Chain => "each part hands its work to the next",
            Topology::Hierarchy => "a lead gives each part its work, and takes it back",
            Topology::Parallel => "the parts work side by side, and their results are merged",
        },
        _ => return None,
    };
    Some(meaning.into())
}

fn what_is_kept(scenario: &Scenario) -> String {
    let update = scenario.strategy.update;
    let what = match update {
        Update::Append => "a step reads the whole history",
        Update::Summarize => "a step reads a summary of the history",
        Update::Select => "a step reads the parts of the history that it needs",
        Update::Isolate => "each step starts afresh",
    };
    match scenario.assumptions.update(update).keep {
        0 => what.into(),
        keep => format!("{what}, up to {}", plural(keep.into(), "token")),
    }
}

/// What the last move changed and why, if it has just been made.
fn last_move(board: &BoardView, context: &Context) -> Option<String> {
    if !context.document.has_just_changed() || context.is_masked || context.is_stale() {
        return None;
    }
    let now = &context.solved().figures;
    let key = board.lever(context).and_then(|lever| lever.key());
    if let Some(key) = key.filter(|_| board.figures_before_move(context).is_some_and(|before| are_equal(before, now))) {
        return Some(format!("That changes no figure: {}.", key.why_idle(context.scenario())));
    }
    let reference = context.reference()?;
    let before = &reference.solved.figures;
    let change_in = |figure: Figure| {
        let [from, to] = [before, now].map(|figures| words::figure_of(figure, figures));
        (from != to).then(|| format!("{} {from} → {to}", words::label(figure)))
    };
    let changes: Vec<_> = FIGURES[..5].iter().copied().filter_map(change_in).take(3).collect();
    let is_pinned = context.document.is_pinned();
    if changes.is_empty() {
        let sentence =
            if are_equal(before, now) { "That changes no figure." } else { "The change is too small to show." };
        return (!is_pinned).then(|| sentence.into());
    }
    // The outcomes show the changes, so a cause that is known leaves its rows to the studies.
    Some(match (&reference.cause, is_pinned) {
        (Some(cause), false) => format!("Why it changed: {cause}."),
        (Some(cause), true) => format!("Why it differs from {}: {cause}.", reference.label),
        (None, false) => format!("Now {}.", changes.join(", ")),
        (None, true) => format!("Against {}: {}.", reference.label, changes.join(", ")),
    })
}

fn are_equal(one: &Figures, other: &Figures) -> bool {
    FIGURES.iter().all(|figure| (figure.of(one) - figure.of(other)).abs() <= 1e-12 * figure.of(one).abs())
}
