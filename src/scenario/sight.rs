//! Which keys a list of keys leaves out: those that only some designs need, until they apply.

use super::effect::most_held;
use super::field::Field;
use super::fields::{self, rows_of_partition, rows_of_update};
use super::key::Key;
use super::section::Section;
use super::types::{Partition, Scenario, Strategy};

/// Keys from this version of the format on are listed only where they apply.
const FIRST_VERSION_LEFT_OUT: i64 = 3;

impl Key {
    /// Whether a key outside the steps is listed. One that the user has stated always is.
    pub fn is_in_sight(self, scenario: &Scenario) -> bool {
        if self.field.version < FIRST_VERSION_LEFT_OUT || scenario.source(self).is_users() {
            return true;
        }
        if self.field.section != Section::Assumptions {
            return !self.is_locked(scenario);
        }
        let mut designs = [Some(scenario.strategy), scenario.measured_with].into_iter().flatten();
        designs.any(|design| rests_on(design, self.field, scenario))
    }
}

/// Whether this is a factor of the design's update, partition or rounds, and has something to act on.
fn rests_on(design: Strategy, field: &Field, scenario: &Scenario) -> bool {
    let update = rows_of_update(design.update);
    if field == update.shrink_to || field == update.error_factor {
        return scenario.assumptions.update(design.update).drops(most_held(scenario) as f64);
    }
    if field == &fields::ASSUMPTIONS_COLLABORATION_ERROR_FACTOR {
        return design.partition == Partition::Agents && design.rounds > 0;
    }
    rows_of_partition(design.partition)
        .is_some_and(|rows| field == rows.error_factor || (field == rows.work_factor && !scenario.task.labels_decide()))
}
