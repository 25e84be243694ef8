//! What a board predicts for a move, and whether the experiments contradict it.

use super::results::extent;
use super::{MoveResults, TestedMove};
use crate::engine::{Figures, evaluate_in_steps};
use crate::scenario::{Key, Scenario, Value, fields};

/// A predicted cost within this factor of the old one takes no side.
const LEVEL_COST: f64 = 1.05;
/// Nor does a predicted change of fewer points than this.
const LEVEL_POINTS: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub tested: TestedMove,
    /// The lever's setting before the move and after it.
    pub settings: [Value; 2],
    /// The change in success.
    pub points: f64,
    /// Dollars after the move, divided by dollars before it. Nothing for a run that is free.
    pub cost_ratio: Option<f64>,
    pub contradiction: Option<Contradiction>,
    /// Whether the contradiction comes from textbook values, so that calibrating the board would change the figure.
    pub is_textbook: bool,
    /// Whether the contradiction is on a partition's cost, and the task's labels keep its `work_factor` from applying.
    pub lacks_work_factor: bool,
}

/// Each holds the least and the greatest of the studies' results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contradiction {
    /// The board says cheaper where every study that measured it says dearer, or the reverse.
    Cost { predicted: f64, measured: [f64; 2] },
    /// The board takes the side that no study does, or goes beyond every pair.
    Success { predicted: f64, found: [f64; 2] },
}

impl Contradiction {
    /// Of the figures before a move and after it. One on cost comes first.
    pub fn between(tested: TestedMove, before: &Figures, after: &Figures) -> Option<Self> {
        Self::of(tested, Effect::between(before, after))
    }

    fn of(tested: TestedMove, effect: Effect) -> Option<Self> {
        let results = tested.results();
        let of_cost = effect.cost_ratio.and_then(|ratio| Self::of_cost(results, ratio));
        of_cost.or_else(|| Self::of_success(results, effect.points))
    }

    fn of_cost(results: &MoveResults, predicted: f64) -> Option<Self> {
        let measured @ [least, most] = extent(results.measured_cost_ratios())?;
        let is_opposite = (predicted * LEVEL_COST < 1.0 && least > 1.0) || (predicted > LEVEL_COST && most < 1.0);
        is_opposite.then_some(Self::Cost { predicted, measured })
    }

    fn of_success(results: &MoveResults, predicted: f64) -> Option<Self> {
        let found = extent(results.studies.iter().map(|result| result.points))?;
        let pairs = results.studies.iter().flat_map(|result| &result.pairs);
        let [worst, best] = extent(pairs.map(|pair| pair.points()))?;
        let is_too_high = predicted >= LEVEL_POINTS && (results.helped == 0 || predicted > best);
        let is_too_low = predicted <= -LEVEL_POINTS && (results.hurt == 0 || predicted < worst);
        (is_too_high || is_too_low).then_some(Self::Success { predicted, found })
    }
}

/// The engine's figures for the move on this scenario. Nothing where the move has nothing to act on.
pub async fn predict(tested: TestedMove, scenario: &Scenario) -> Option<Prediction> {
    let effect @ Effect { points, cost_ratio } = effect(tested, scenario).await?;
    let contradiction = Contradiction::of(tested, effect);
    let is_textbook = match contradiction {
        Some(contradiction) => changes_if_calibrated(contradiction, tested, scenario).await,
        None => false,
    };
    let lacks_work_factor = matches!(contradiction, Some(Contradiction::Cost { .. }))
        && tested.lever() == &fields::STRATEGY_PARTITION
        && scenario.task.labels_decide();
    let settings = tested.settings_on(scenario);
    Some(Prediction { tested, settings, points, cost_ratio, contradiction, is_textbook, lacks_work_factor })
}

#[derive(Clone, Copy)]
struct Effect {
    points: f64,
    cost_ratio: Option<f64>,
}

impl Effect {
    fn between(before: &Figures, after: &Figures) -> Self {
        Self {
            points: 100.0 * (after.success - before.success),
            cost_ratio: Some(after.dollars / before.dollars).filter(|ratio| ratio.is_finite()),
        }
    }
}

async fn effect(tested: TestedMove, scenario: &Scenario) -> Option<Effect> {
    let [before, after] = tested.designs(scenario)?;
    let key = Key::from(tested.lever());
    if !key.has_something_to_act_on(&key.get(&after), &before) {
        return None;
    }
    let before = evaluate_in_steps(before).await;
    let after = evaluate_in_steps(after).await;
    Some(Effect::between(&before, &after))
}

async fn changes_if_calibrated(contradiction: Contradiction, tested: TestedMove, scenario: &Scenario) -> bool {
    let calibrated = scenario.calibrated();
    if calibrated == *scenario {
        return false;
    }
    let differs = |a: f64, b: f64| (a - b).abs() > 1e-6;
    match (contradiction, effect(tested, &calibrated).await) {
        (Contradiction::Cost { predicted, .. }, Some(Effect { cost_ratio: Some(ratio), .. })) => {
            differs(predicted, ratio)
        }
        (Contradiction::Success { predicted, .. }, Some(Effect { points, .. })) => differs(predicted, points),
        _ => false,
    }
}
