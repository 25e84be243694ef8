//! The engine's simulation of some requests, and what they come to.

use std::iter::Sum;
use std::ops::Range;

use super::money;
use super::reading::ReadRun;
use super::world::Traffic;
use crate::base::work::finish;
use crate::engine::CompiledScenario;
use crate::engine::simulation::{Ending, Simulator};

/// The truth about some runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub requests: u32,
    pub right: u32,
    /// Wrong answers that nobody noticed.
    pub wrong: u32,
    pub stopped: u32,
    /// In dollars.
    pub bill: f64,
}

impl Totals {
    pub fn money(&self) -> f64 {
        money(self.right.into(), self.wrong.into(), self.bill)
    }

    fn per_run(&self, total: f64) -> f64 {
        total / f64::from(self.requests.max(1))
    }

    pub fn wrong_share(&self) -> f64 {
        self.per_run(self.wrong.into())
    }

    /// The share that gave an answer, right or wrong.
    pub fn completed_share(&self) -> f64 {
        self.per_run((self.right + self.wrong).into())
    }

    pub fn dollars_per_run(&self) -> f64 {
        self.per_run(self.bill)
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            requests: sum.requests + part.requests,
            right: sum.right + part.right,
            wrong: sum.wrong + part.wrong,
            stopped: sum.stopped + part.stopped,
            bill: sum.bill + part.bill,
        })
    }
}

/// The runs of one kind of request.
struct Kind {
    model: CompiledScenario,
    numbers: Range<u64>,
    is_new: bool,
}

/// Runs with consecutive numbers. A run's luck depends only on the seed and its number, so all players share it.
pub(super) struct Runs {
    kinds: Vec<Kind>,
    seed: u64,
}

impl Runs {
    /// Each kind of request has the same share of the numbers as it has of the traffic.
    pub fn new(traffic: Vec<Traffic>, numbers: Range<u64>, seed: u64) -> Self {
        let all_requests: u64 = traffic.iter().map(|kind| u64::from(kind.requests)).sum();
        let number_after = |requests: u64| numbers.start + (numbers.end - numbers.start) * requests / all_requests;
        let mut requests_before = 0;
        let mut kinds = Vec::new();
        for Traffic { scenario, requests, is_new_kind } in traffic {
            let first = number_after(requests_before);
            requests_before += u64::from(requests);
            let numbers = first..number_after(requests_before);
            kinds.push(Kind { model: CompiledScenario::new(scenario), numbers, is_new: is_new_kind });
        }
        Self { kinds, seed }
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for kind in &self.kinds {
            finish(Simulator::new(&kind.model, self.seed).draw_each(kind.numbers.clone(), |run| {
                totals.requests += 1;
                totals.bill += run.usage.dollars;
                match run.ending {
                    Ending::Success => totals.right += 1,
                    Ending::Silent => totals.wrong += 1,
                    Ending::Stopped => totals.stopped += 1,
                }
            }));
        }
        totals
    }

    /// The same run that `totals` counts, event by event.
    pub fn read(&self, number: u64) -> Option<ReadRun> {
        let kind = self.kinds.iter().find(|kind| kind.numbers.contains(&number))?;
        Some(ReadRun::draw(&kind.model, self.seed, number, kind.is_new))
    }
}
