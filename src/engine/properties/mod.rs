//! What holds for every scenario, tried on seeded random ones.

mod plain;
mod samples;
mod shaped;
mod spare;

use super::{Figure, Figures};
use crate::scenario::{Field, Key, Scenario, Value};

const CLOSE: f64 = 1e-7;

fn with(scenario: &Scenario, assignments: &str) -> Scenario {
    let mut changed = scenario.clone();
    for assignment in assignments.split(' ') {
        changed.assign(assignment).unwrap();
    }
    changed
}

/// The scenario with one key of `[safeguards]` set there and in every check.
fn everywhere(scenario: &Scenario, field: &'static Field, value: Value) -> Scenario {
    let mut changed = Key::from(field).with(scenario, value).unwrap();
    if !changed.task.steps.list().is_empty() {
        changed.task.steps.list_mut().iter_mut().for_each(|step| field.set_in_step(step, Value::Unset));
    }
    changed
}

#[track_caller]
fn assert_same(a: &Figures, b: &Figures) {
    for (figure, _) in
        Figure::SCALARS.into_iter().chain(Figure::DETAILS).filter(|(figure, _)| *figure != Figure::CostPerSuccess)
    {
        let (a, b) = (figure.of(a), figure.of(b));
        assert!((a - b).abs() <= CLOSE * a.abs().max(1.0), "{figure:?}: {a} and {b}");
    }
}
