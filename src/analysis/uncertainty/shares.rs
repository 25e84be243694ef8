//! The ways that errors could be shared among the steps, where only whole runs were scored.

use super::distribution::Distribution;
use super::observed::exponent_for_success;
use crate::analysis::evaluate_metered;
use crate::base::work::Meter;
use crate::scenario::{Name, Probability, Scenario, Step};

const SEED: u64 = 1;
/// How many times each branch is solved for its success, which loops, retries and spread keep from being a product.
const CORRECTIONS: usize = 2;
/// Rounds of iterative proportional fitting, which settles the steps that several branches take.
const FITTING_ROUNDS: usize = 30;
/// About how many times one draw solves the scenario.
pub const SOLUTIONS_IN_DRAW: u64 = 10;

/// A step whose share of the errors is unknown. Its risk is −ln of the chance that all its calls are right.
struct OpenStep {
    entry: usize,
    calls: f64,
}

struct Branch {
    name: Option<Name>,
    success: f64,
    /// The places of its steps among the open ones, and the sum of their risks.
    steps: Vec<usize>,
    risk: f64,
}

/// Draws accuracies for the steps that keep each branch's success. A step with a count of its own keeps it.
pub struct ErrorShares {
    scenario: Scenario,
    steps: Vec<OpenStep>,
    branches: Vec<Branch>,
}

/// The scenario with every request on one branch.
fn on_branch(scenario: &Scenario, branch: Option<Name>) -> Scenario {
    let mut alone = scenario.clone();
    for (name, weight) in &mut alone.task.branches {
        *weight = if Some(*name) == branch { 1.0 } else { 0.0 };
    }
    alone
}

impl ErrorShares {
    pub async fn of(scenario: &Scenario) -> Self {
        let mut scenario = scenario.clone();
        let list = scenario.task.steps.list_mut().clone();
        let accuracy = |step: &Step| step.accuracy.unwrap_or(scenario.task.accuracy);
        let is_open =
            |step: &Step| accuracy(step).count().is_none() && !(step.is_tool() && accuracy(step).get() == 1.0);
        let open = |(entry, step): (usize, &Step)| {
            is_open(step).then(|| OpenStep { entry, calls: f64::from(step.times()) * step.turns.unwrap_or(1.0) })
        };
        let steps: Vec<OpenStep> = list.iter().enumerate().filter_map(open).collect();
        let risk = |step: &OpenStep| -step.calls * accuracy(&list[step.entry]).get().max(f64::EPSILON).ln();

        let taken = scenario.task.branches.iter().filter(|(_, weight)| *weight > 0.0);
        let mut names: Vec<Option<Name>> = taken.map(|(name, _)| Some(*name)).collect();
        if names.is_empty() {
            names.push(None);
        }
        let mut meter = Meter::default();
        let mut branches = Vec::new();
        for name in names {
            let own: Vec<usize> = (0..steps.len()).filter(|&place| list[steps[place].entry].is_on(name)).collect();
            let success = evaluate_metered(on_branch(&scenario, name), &mut meter).await.success;
            branches.push(Branch {
                name,
                success,
                risk: own.iter().map(|&place| risk(&steps[place])).sum(),
                steps: own,
            });
        }
        Self { scenario, steps, branches }
    }

    /// The scenario in one draw. Along a single path, every way to share the risk is equally likely.
    pub async fn draw(&self, draw: usize) -> Scenario {
        let exponential = |step: &OpenStep| {
            -Distribution::Even([f64::EPSILON, 1.0]).draw(SEED, draw, step.entry as u64).min(1.0 - f64::EPSILON).ln()
        };
        let mut risks: Vec<f64> = self.steps.iter().map(exponential).collect();
        let mut totals: Vec<f64> = self.branches.iter().map(|branch| branch.risk).collect();
        let mut meter = Meter::default();
        for _ in 0..CORRECTIONS {
            let drawn = self.fitted(&mut risks, &totals, &mut meter).await;
            for (branch, total) in self.branches.iter().zip(&mut totals) {
                *total *= exponent_for_success(&on_branch(&drawn, branch.name), branch.success, &mut meter).await;
            }
        }
        self.fitted(&mut risks, &totals, &mut meter).await
    }

    /// Scales the risks until those of each branch add up to its total, and gives the steps their accuracies.
    async fn fitted(&self, risks: &mut [f64], totals: &[f64], meter: &mut Meter) -> Scenario {
        for _ in 0..FITTING_ROUNDS {
            for (branch, total) in self.branches.iter().zip(totals) {
                let sum: f64 = branch.steps.iter().map(|&place| risks[place]).sum();
                if sum > 0.0 {
                    branch.steps.iter().for_each(|&place| risks[place] *= total / sum);
                }
            }
            meter.spend(risks.len() as u64).await;
        }
        let mut drawn = self.scenario.clone();
        let list = drawn.task.steps.list_mut();
        for (step, risk) in self.steps.iter().zip(risks) {
            list[step.entry].accuracy = Some(Probability::clamped((-*risk / step.calls).exp()));
        }
        drawn
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::work::finish;
    use crate::engine::evaluate;
    use crate::engine::tests::scenario;

    #[test]
    fn every_draw_keeps_the_success_of_each_branch() {
        for words in ["router task.spread=2", "coding-loop", "support-desk react", "task.steps=3"] {
            let base = scenario(words);
            let shares = finish(ErrorShares::of(&base));
            let draws = [0, 1, 2, 3].map(|draw| finish(shares.draw(draw)));
            for (drawn, branch) in draws.iter().flat_map(|drawn| shares.branches.iter().map(move |own| (drawn, own))) {
                let success = evaluate(&on_branch(drawn, branch.name)).success;
                assert!((success - branch.success).abs() < 1e-3, "{words}: {success} is not {}", branch.success);
            }
            assert!(draws[0] != draws[1] || shares.steps.len() == 1, "{words}");
            assert!(draws[0] == finish(shares.draw(0)), "{words}");
        }
    }
}
