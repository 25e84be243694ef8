//! Which keys are worth showing in each mode, and what they are called.

use super::ExploreView;
use crate::ui::action::{ChartAxis, ExploreAction, ExploreMode};

/// The word for a key in the last line of the screen. `None` where the key does nothing in this mode.
pub fn hint_word(action: &ExploreAction, usual: &'static str, explore: &ExploreView) -> Option<&'static str> {
    use ExploreMode::{Advice, Best, Gates, Map, Solve, Sweep};
    match (action, explore.mode) {
        (ExploreAction::PickKey(ChartAxis::Across), Sweep | Solve) => Some("what to vary"),
        (ExploreAction::PickKey(ChartAxis::Across), Map) => Some("across"),
        (ExploreAction::PickKey(ChartAxis::Up), Map) => Some("up"),
        (ExploreAction::PickFigure, Sweep) => Some("chart"),
        (ExploreAction::PickKey(_) | ExploreAction::PickFigure, _) => None,
        (ExploreAction::AskForConstraint, Advice) => None,
        (ExploreAction::AskForConstraint, Solve) => Some("target"),
        (ExploreAction::AskForConstraint, Best | Gates) => Some("limits"),
        _ => Some(usual),
    }
}
