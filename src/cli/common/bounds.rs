//! The simulated mean that goes with a wait that is only a lower bound.

use super::print_note;
use crate::analysis::wording::wait;
use crate::base::work::finish;
use crate::engine::simulation::SimulatedWait;
use crate::engine::{CompiledScenario, Figures};
use crate::scenario::Scenario;

/// Says on standard error what runs of this design really take, if its exact wait is only a bound.
pub fn print_simulated_wait(design: &str, scenario: &Scenario, exact: &Figures) {
    if exact.seconds_are_lower_bound()
        && let Some(simulated) = finish(SimulatedWait::of(&CompiledScenario::new(scenario.clone()), exact))
    {
        print_note(format_args!("note: {}", wait::brief_note(design, exact, &simulated)));
    }
}
