//! Advice on an imported agent claims no gain that comes only from how it was modelled.

use super::imported;
use crate::analysis::advise::advise;
use crate::analysis::compare::{strategies, within_reach};
use crate::base::work::{Work, finish};
use crate::engine::Figure;
use crate::scenario::{Name, Probability, Scenario};

/// A cheap router before a dear agent, each with scores of its own.
fn two_models() -> Scenario {
    let found = imported(20, |number, run| {
        run.agent("router", 1).on("cheap").scored(Some("router"), number > 0).last().usage.dollars = Some(0.001);
        run.agent("solver", 2 + number % 3).scored(Some("solver"), number < 16);
        run.calls[1..].iter_mut().for_each(|call| call.usage.dollars = call.usage.input_tokens.map(|_| 0.05));
    });
    found.scenario
}

fn moves(scenario: &Scenario) -> Vec<String> {
    let advice = finish(advise(scenario, Figure::Score, &Work::on_this_thread()));
    advice.all_moves.iter().map(|change| format!("{}={}", change.key.name(scenario), change.value)).collect()
}

#[test]
fn no_move_changes_a_model_or_the_parts_or_drops_the_history() {
    let moves = moves(&two_models());
    assert!(moves.contains(&"strategy.prompt=tuned".into()));
    for unfounded in ["model", "escalate", "partition", "topology", "rounds", "isolate"] {
        assert!(moves.iter().all(|change| !change.contains(unfounded)), "{moves:?}");
    }
}

#[test]
fn no_built_in_strategy_is_ranked_on_free_handoffs() {
    let scenario = two_models();
    let designs = within_reach(strategies(&scenario), &scenario);
    assert_eq!(designs[0].name, "as measured");
    assert!(designs.iter().all(|design| design.scenario.strategy.partition == scenario.strategy.partition));
}

#[test]
fn a_model_that_was_measured_on_a_step_is_proposed_for_that_step_alone() {
    let mut scenario = two_models();
    let solver = &mut scenario.task.steps.list_mut()[1];
    solver.change_measured_on(Name::new("cheap"), |on| on.accuracy = Probability::counted(45, 50));
    let mut moves = moves(&scenario);
    moves.retain(|change| change.contains("model"));
    assert!(matches!(&moves[..], [only] if only.ends_with("instead.model=cheap")), "{moves:?}");
}
