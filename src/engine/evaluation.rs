//! From a scenario straight to its figures. Each path is compiled, solved and dropped before the next.

use std::collections::HashMap;

use super::compiled::CompiledPath;
use super::exact::{DRAW_TOLERANCE, MeanRun, TOLERANCE};
use super::figures::Figures;
use super::routing::{Branch, DistinctPath, Routing};
use crate::base::work::{Meter, Task, finish};
use crate::scenario::Scenario;

/// Solves a scenario exactly.
pub fn evaluate(scenario: &Scenario) -> Figures {
    finish(figures_of(scenario, TOLERANCE, &|_| None))
}

pub fn evaluate_in_steps(scenario: Scenario) -> Task<'static, Figures> {
    evaluate_within(scenario, TOLERANCE)
}

/// The same for one random draw of many, which needs fewer digits.
pub fn evaluate_draw(scenario: Scenario) -> Task<'static, Figures> {
    evaluate_within(scenario, DRAW_TOLERANCE)
}

fn evaluate_within(scenario: Scenario, tolerance: f64) -> Task<'static, Figures> {
    Box::pin(async move { figures_of(&scenario, tolerance, &|_| None).await })
}

/// Gives the mean run of the path with these entries, if it need not be solved.
type KnownPaths<'a> = dyn Fn(&[usize]) -> Option<MeanRun> + Sync + 'a;

async fn figures_of(scenario: &Scenario, tolerance: f64, known: &KnownPaths<'_>) -> Figures {
    let Routing { branches, paths } = Routing::of(&scenario.task);
    let mut mean = MeanRun::new(tolerance);
    let mut meter = Meter::default();
    for path in paths {
        match known(&path.entries) {
            _ if path.share == 0.0 => {}
            Some(known) => mean.add_mean(path.share, &known),
            None => add_path(&mut mean, scenario, &branches, path, &mut meter).await,
        }
    }
    mean.figures(scenario)
}

async fn add_path(mean: &mut MeanRun, scenario: &Scenario, branches: &[Branch], path: DistinctPath, meter: &mut Meter) {
    let path = CompiledPath::new(scenario, path);
    meter.spend(path.effort_of_compiling()).await;
    mean.add_path(path.in_scenario(scenario, branches), meter).await;
}

/// A solved scenario. A change to some of its steps is solved again only on the paths that hold them.
pub struct Baseline<'a> {
    scenario: &'a Scenario,
    by_entries: HashMap<Vec<usize>, MeanRun>,
}

impl<'a> Baseline<'a> {
    pub async fn of(scenario: &'a Scenario) -> Self {
        let Routing { branches, paths } = Routing::of(&scenario.task);
        let mut by_entries = HashMap::new();
        let mut meter = Meter::default();
        // Any change touches an only path.
        if paths.len() > 1 {
            for path in paths {
                let mean = by_entries.entry(path.entries.clone()).or_insert(MeanRun::new(TOLERANCE));
                add_path(mean, scenario, &branches, DistinctPath { share: 1.0, ..path }, &mut meter).await;
            }
        }
        Self { scenario, by_entries }
    }

    /// The figures of any scenario.
    pub fn evaluate(&self, changed: Scenario) -> Task<'_, Figures> {
        Box::pin(async move {
            let may_reuse = !self.by_entries.is_empty() && self.differs_only_in_steps(&changed);
            let (old_steps, new_steps) = (self.scenario.task.steps.list(), changed.task.steps.list());
            let is_unchanged = |entry: &usize| old_steps.get(*entry) == new_steps.get(*entry);
            let known = |entries: &[usize]| {
                self.by_entries.get(entries).filter(|_| may_reuse && entries.iter().all(is_unchanged)).copied()
            };
            figures_of(&changed, TOLERANCE, &known).await
        })
    }

    fn differs_only_in_steps(&self, changed: &Scenario) -> bool {
        let mut with_old_steps = changed.clone();
        with_old_steps.task.steps = self.scenario.task.steps.clone();
        with_old_steps == *self.scenario
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::CompiledScenario;
    use crate::engine::tests::scenario;

    #[test]
    fn a_baseline_gives_the_figures_of_a_full_solution() {
        for start in ["router", "router task.spread=2 safeguards.gate=true"] {
            let before = scenario(start);
            let baseline = finish(Baseline::of(&before));
            assert!(baseline.by_entries.len() > 1);
            for change in ["task.step.1.accuracy=0.5", "task.step.3.accuracy=0.5", "safeguards.voters=3"] {
                let after = scenario(&format!("{start} {change}"));
                let reused = finish(baseline.evaluate(after.clone()));
                let in_full = CompiledScenario::new(after).solve();
                assert!((reused.success - in_full.success).abs() < 1e-12, "{change}");
                assert!((reused.dollars - in_full.dollars).abs() < 1e-12, "{change}");
            }
        }
    }
}
