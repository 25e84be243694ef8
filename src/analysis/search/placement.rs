//! The ways to give some of a pipeline's steps a check.

use std::iter::successors;
use std::ops::Range;

use statrs::function::factorial::binomial;

use crate::scenario::Tag;
use crate::scenario::{Check, Scenario, Section};

#[derive(Clone, Debug, PartialEq)]
pub struct Placements {
    steps: u32,
    /// The most checks that a placement may have.
    most: u32,
    check: Check,
    /// `ways[k][n]` is the number of ways to choose k of n steps. Empty where there are too many to number.
    ways: Vec<Vec<u64>>,
}

impl Placements {
    /// Readies the scenario: each step stands alone, and no checkpoint judges but those that will be placed.
    pub fn new(scenario: &mut Scenario, most: Option<u32>) -> Self {
        let defaults = Scenario::default();
        let mut check = Check::gate();
        // Whatever made `[safeguards]` judge moves into the check that is placed.
        for field in Section::Safeguards.fields().filter(|field| field.has(Tag::Judge)) {
            if field.get(scenario) != field.get(&defaults) {
                check.set(field, field.get(scenario));
                field.set(scenario, field.get(&defaults));
            }
        }
        scenario.safeguards.check_every = defaults.safeguards.check_every;
        scenario.task.steps.unroll();
        for step in scenario.task.steps.list_mut() {
            step.check = None;
        }
        let steps = scenario.task.steps.total();
        let mut placements = Self { steps, most: most.unwrap_or(steps).min(steps), check, ways: Vec::new() };
        if placements.count() < 1e12 {
            let row = |k: u32| (0..=steps).map(|n| binomial(n.into(), k.into()) as u64).collect();
            placements.ways = (0..=placements.most).map(row).collect();
        }
        placements
    }

    pub fn count(&self) -> f64 {
        (0..=self.most).map(|checks| self.count_with(checks)).sum()
    }

    /// How many placements have just this many checks.
    pub fn count_with(&self, checks: u32) -> f64 {
        if checks <= self.most { binomial(self.steps.into(), checks.into()) } else { 0.0 }
    }

    /// The steps of the placement with this number. Those with fewer checks come first.
    pub fn numbered(&self, mut number: u64) -> Vec<u32> {
        let mut checks = 0;
        while number >= self.ways[checks][self.steps as usize] {
            number -= self.ways[checks][self.steps as usize];
            checks += 1;
        }
        // The combinatorial number system: each check stands at the last step that leaves `number` in reach.
        let next = |ways: &Vec<u64>| {
            let step = ways.partition_point(|&count| count <= number) - 1;
            number -= ways[step];
            step as u32
        };
        self.ways[1..=checks].iter().rev().map(next).collect()
    }

    pub fn place(&self, scenario: &mut Scenario, steps: &[u32]) {
        let list = scenario.task.steps.list_mut();
        for step in list.iter_mut() {
            step.check = None;
        }
        for &step in steps {
            list[step as usize].check = Some(self.check.clone());
        }
    }

    /// Evenly spaced checks, the last at the end, from none up to the most that are allowed.
    pub fn even_spacings(&self) -> Vec<Vec<u32>> {
        // The counts rise by one at first, then by a sixteenth at a time.
        let counts = successors(Some(0), |&n| (n < self.most).then(|| (n + 1 + n / 16).min(self.most)));
        counts.map(|checks| (1..=checks).map(|i| i * self.steps / checks - 1).collect()).collect()
    }

    /// The placements with one check added, removed, or moved between its neighbours. `steps` is in rising order.
    pub fn neighbours(&self, steps: &[u32]) -> Vec<Vec<u32>> {
        let mut found = Vec::new();
        // Adds the placement in which the checks in `range` give way to a check at `step`, or to none.
        let mut edit = |range: Range<usize>, step: Option<u32>| {
            found.push(steps[..range.start].iter().chain(&step).chain(&steps[range.end..]).copied().collect());
        };
        // In a long pipeline, a sample of the steps keeps each round short.
        for step in (0..self.steps).step_by(self.steps.div_ceil(400) as usize) {
            match steps.binary_search(&step) {
                Ok(at) => edit(at..at + 1, None),
                Err(at) => {
                    if steps.len() < self.most as usize {
                        edit(at..at, Some(step));
                    }
                    if at > 0 {
                        edit(at - 1..at, Some(step));
                    }
                    if at < steps.len() {
                        edit(at..at + 1, Some(step));
                    }
                }
            }
        }
        found
    }
}
