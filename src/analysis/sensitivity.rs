//! Whether a key matters, told by solving. `Key::has_something_to_act_on` tells it from the scenario alone.

use super::evaluate_metered;
use crate::base::work::Meter;
use crate::engine::{Figure, Figures, MAX_K};
use crate::scenario::Scenario;

/// A figure has moved if it changes by more than this share of its size, which is well above the solver's error.
const MOVED: f64 = 1e-5;
/// The scores have moved if they change by more than this between them.
const SCORES_MOVED: f64 = 1e-9;

/// The figures from which all others follow, given the prices and the objective.
const WATCHED: [Figure; 7] = [
    Figure::Success,
    Figure::Silent,
    Figure::Stopped,
    Figure::Dollars,
    Figure::Seconds,
    Figure::Tokens,
    Figure::PassAll(MAX_K),
];

/// The figures that differ between the two, outcomes first.
pub fn moved_figures(before: &Figures, after: &Figures) -> impl Iterator<Item = Figure> {
    let differ = |a: f64, b: f64| (a - b).abs() > MOVED * a.max(b);
    WATCHED.into_iter().filter(move |figure| differ(figure.of(before), figure.of(after)))
}

/// Tells whether changes to a scenario move any figure.
///
/// It solves without spread, which is what makes a scenario slow. Any other key acts with it only if it acts without.
pub struct ChangeTest {
    before: Figures,
}

impl ChangeTest {
    pub async fn of(scenario: &Scenario, meter: &mut Meter) -> Self {
        Self { before: evaluate_without_spread(scenario.clone(), meter).await }
    }

    pub async fn moves_a_figure(&self, changed: Scenario, meter: &mut Meter) -> bool {
        let before = &self.before;
        let after = evaluate_without_spread(changed, meter).await;
        let scores_apart = (before.score - after.score).abs() + (before.paper_score - after.paper_score).abs();
        scores_apart > SCORES_MOVED || moved_figures(before, &after).next().is_some()
    }
}

async fn evaluate_without_spread(mut scenario: Scenario, meter: &mut Meter) -> Figures {
    scenario.task.spread = 0.0;
    evaluate_metered(scenario, meter).await
}
