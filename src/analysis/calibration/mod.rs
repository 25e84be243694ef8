//! How a design's success differs between the textbook's values and calibrated ones, and which values do it.

pub mod report;

use crate::engine::{CompiledScenario, Figures, evaluate_in_steps};
use crate::scenario::calibration::switched_values;
use crate::scenario::{Field, Scenario, Value};

/// What calibrating one key does.
#[derive(Clone, Debug)]
pub struct KeyEffect {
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
    pub effects: Vec<KeyEffect>,
    /// Whether the design makes any work a second time, in a retry, a vote or a restart.
    pub repeats_work: bool,
}

impl Switch {
    /// Calibrates the keys one after another, and sees what each adds.
    pub async fn between(textbook: &Scenario, calibrated: &Scenario) -> Self {
        let compiled = CompiledScenario::new(textbook.clone());
        let start = compiled.solve_in_steps().await;
        let mut scenario = textbook.clone();
        let mut figures = start;
        let mut effects = Vec::new();
        // `spread` makes a scenario slow to solve, so it comes last.
        let fields: Vec<_> = switched_values().map(|(field, _)| field).collect();
        for field in fields.into_iter().rev() {
            let (from, to) = (field.get(textbook), field.get(calibrated));
            if from != to {
                field.set(&mut scenario, to.clone());
                let next = evaluate_in_steps(scenario.clone()).await;
                effects.push(KeyEffect { field, from, to, gain: next.success - figures.success });
                figures = next;
            }
        }
        effects.sort_by(|a, b| b.gain.abs().total_cmp(&a.gain.abs()));
        Self { textbook: start, calibrated: figures, effects, repeats_work: repeats_work(&compiled) }
    }
}

fn repeats_work(compiled: &CompiledScenario) -> bool {
    let mut guards =
        compiled.paths().flat_map(|path| path.tree.stages.iter().map(move |stage| path.tree.guard_of(stage)));
    compiled.scenario.whole_run.restarts > 0
        || guards.any(|guard| guard.retries > 0 || guard.voters > 1 || guard.escalate.is_some())
}
