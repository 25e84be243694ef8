//! What holds for every scenario, tried on seeded random ones.

mod plain;
mod samples;
mod shaped;
mod spare;

use super::{CompiledScenario, Figure, Figures};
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

/// No link gains more by being made faultless than `weakest` does, beyond this relative `tolerance`.
/// The steps must be unrolled, so that no two share a link and each can be mended alone.
#[track_caller]
fn assert_costs_most(model: &CompiledScenario, weakest: usize, tolerance: f64) {
    let now = model.solve();
    let cost = |link: usize| {
        let mut mended = model.clone();
        mended.distinct[0].chain.links[link].accuracy = 1.0;
        mended.distinct[0].chain.links[link].error = 0.0;
        let better = mended.solve();
        (better.score - now.score).max(better.success - now.success)
    };
    let most = cost(weakest);
    for link in 0..model.path(0).chain.links.len() {
        assert!(cost(link) <= most + tolerance * most.abs() + CLOSE, "link {link}: {} against {most}", cost(link));
    }
}
