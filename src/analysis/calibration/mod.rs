//! How a design's success differs between the textbook's values and calibrated ones, and which values do it.

pub mod report;

use crate::engine::{CompiledScenario, Figures, evaluate_in_steps};
use crate::scenario::calibration::switched_values;
use crate::scenario::{Field, Scenario, Value};

/// What calibrating one key does.
#[derive(Clone, Debug)]
pub struct Shift {
    pub field: &'static Field,
    pub from: Value,
    pub to: Value,
    /// The change in success.
    pub gain: f64,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub textbook: Figures,
    pub calibrated: Figures,
    /// The largest first. Their gains add up to the whole difference.
    pub shifts: Vec<Shift>,
    /// Whether the design makes any work a second time, in a retry, a vote or a restart.
    pub repeats_work: bool,
}

impl Switch {
    /// Calibrates the keys one after another, and sees what each adds.
    pub async fn between(textbook: &Scenario, calibrated: &Scenario) -> Self {
        let model = CompiledScenario::new(textbook.clone());
        let start = model.solve_in_steps().await;
        let mut scenario = textbook.clone();
        let mut figures = start;
        let mut shifts = Vec::new();
        // `spread` makes a scenario slow to solve, so it comes last.
        let fields: Vec<_> = switched_values().map(|(field, _)| field).collect();
        for field in fields.into_iter().rev() {
            let (from, to) = (field.get(textbook), field.get(calibrated));
            if from != to {
                field.set(&mut scenario, to.clone());
                let next = evaluate_in_steps(scenario.clone()).await;
                shifts.push(Shift { field, from, to, gain: next.success - figures.success });
                figures = next;
            }
        }
        shifts.sort_by(|a, b| b.gain.abs().total_cmp(&a.gain.abs()));
        Self { textbook: start, calibrated: figures, shifts, repeats_work: repeats_work(&model) }
    }
}

fn repeats_work(model: &CompiledScenario) -> bool {
    let mut guards = model.paths().flat_map(|path| path.tree.stages.iter().map(move |stage| path.tree.guard_of(stage)));
    model.scenario.whole_run.restarts > 0
        || guards.any(|guard| guard.retries > 0 || guard.voters > 1 || guard.escalate.is_some())
}
