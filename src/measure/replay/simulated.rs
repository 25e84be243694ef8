//! A scenario's simulated runs, as a table.

use super::cut::LimitKind;
use crate::analysis::evaluate::observed::{Limit, check_model_can_judge};
use crate::analysis::evaluate::requirement::{Relation, Requirement};
use crate::base::Result;
use crate::engine::simulation::{Ending, SimulatedRun, Simulator};
use crate::engine::{CompiledScenario, Figure};
use crate::measure::runs::{Measure, Run, RunTable, Spent};
use crate::scenario::Scenario;

const MOST_RUNS: u64 = 100_000;
/// Where runs are long, only this many of the simulator's batches are drawn.
const MOST_BATCHES: u64 = 500;

/// Refuses a limit on a time or a cost that a scenario from recorded runs only assumes, or fits poorly.
pub fn check_simulation_can_limit(kind: LimitKind, bound: f64, scenario: &Scenario) -> Result<()> {
    let figure = match kind {
        LimitKind::Turns => return Ok(()),
        LimitKind::Seconds => Figure::Seconds,
        LimitKind::Dollars => Figure::Dollars,
    };
    check_model_can_judge(Limit::OnMean(Requirement { figure, relation: Relation::AtMost, bound }), scenario)
}

/// The first runs that `simulate` would draw. They have no verdicts where the accuracies are placeholders.
pub async fn simulated_runs(compiled: &CompiledScenario, seed: u64) -> RunTable {
    let simulator = Simulator::new(compiled, seed);
    let has_verdicts = !compiled.scenario.has_placeholders();
    let mut table = RunTable::default();
    let add = |run: &SimulatedRun| {
        let mut spent = Spent::default();
        spent[Measure::Dollars] = Some(run.usage.dollars);
        spent[Measure::Tokens] = Some(run.usage.tokens);
        spent[Measure::Seconds] = Some(run.usage.seconds);
        spent[Measure::Turns] = Some(run.turns as f64);
        let verdict = has_verdicts.then_some(run.ending == Ending::Success);
        table.push(Run { task: None, verdict, errored: run.ending == Ending::Stopped }, spent);
    };
    simulator.draw_each(0..MOST_RUNS.min(MOST_BATCHES * simulator.batch()), add).await;
    table
}
