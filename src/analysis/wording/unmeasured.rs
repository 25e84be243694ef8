//! What is said where the accuracies are placeholders, or only whole runs were scored.

use serde_json::{Value as Json, json};

use crate::base::document::Printout;
use crate::scenario::Scenario;

pub const PLACEHOLDERS: &str = "The accuracies are placeholders, since nothing was scored. Success, silent failures, \
    scores and gains follow from them, so they say nothing of your agent. To replace them, run `agentboard import` \
    with --score or --results, or give each step its accuracy and set known.accuracy = true.";

/// The same, for one line of the board.
pub const PLACEHOLDERS_IN_BRIEF: &str = "Accuracies are placeholders. Replace them with agentboard import --score.";

/// The same, for a pane's border.
pub const MARK: &str = " placeholders ";

pub const SHARED_OUT: &str = "Only whole runs were scored, so their errors are shared out among the steps by \
    assumption. Each step's true share is unknown.";

/// For a search that was asked to choose among the steps all the same.
pub const CHOICE_OF_STEPS: &str = "each step's share of the errors is unknown, so which steps get a check or another \
    model rests on an assumption";

/// Why advice has no firm ranking of the steps, where it has none.
pub fn why_unranked(scenario: &Scenario) -> Option<&'static str> {
    if scenario.has_placeholders() {
        return Some("Steps are not ranked, since their accuracies are placeholders.");
    }
    let reason = "Steps have intervals and no firm rank: only whole runs were scored, so each step's share of the \
        errors is unknown. To rank them, score the steps, or give each its count and set known.step_accuracy = true.";
    (!scenario.knows_step_shares()).then_some(reason)
}

/// The key that JSON and CSV gain beside figures that follow from placeholders. Null where there are none.
pub fn json(scenario: &Scenario) -> Json {
    if scenario.has_placeholders() { json!({"accuracy_is_placeholder": true}) } else { Json::Null }
}

impl Printout {
    /// Says, before any figure, that the scenario's accuracies are placeholders, if they are.
    pub fn marking_placeholders(self, scenario: &Scenario) -> Self {
        if !scenario.has_placeholders() {
            return self;
        }
        self.opening_with(PLACEHOLDERS).with_keys_in_each_row(&json(scenario))
    }
}
