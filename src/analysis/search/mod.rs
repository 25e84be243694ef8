//! The best design of a grid under limits, and the front of success against total cost.
//!
//! Every design is solved, except those that differ from another only in a setting that has no effect, and those that
//! a bound shows to be beaten. Links are built once for all the safeguards that share them.

mod assignment;
mod dimension;
mod free;
mod grid;
mod leaders;
mod merge;
mod models;
mod nearby;
mod placement;
mod ranked;
pub mod report;
mod space;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

use super::advise::capability::Capability;
use super::advise::forecasts::CheckedAnswer;
use super::evaluate::requirement::{Relation, Requirement};
use crate::base::work::{Meter, Work, finish, lock, pause};
use crate::engine::{CompiledScenario, Figure, Figures, effort};
use crate::scenario::{Change, Scenario, changes};
pub use free::chooses_steps_blindly;
use grid::Scope;
use leaders::{Candidate, Leaders};
use ranked::RunnersUp;
use space::Choice;
pub use space::Space;

#[derive(Clone, Debug)]
pub struct FoundDesign {
    pub scenario: Scenario,
    /// What to set on the scenario that the search started from.
    pub set: Vec<Change>,
    pub figures: Figures,
}

/// How a search deals with its designs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Each is solved as far as it could still lead, or equals one that is.
    Solving,
    /// Some are only shown to be beaten.
    Bounds,
    /// Checks are moved one at a time, which is not exact.
    Placing,
    /// Models are changed one at a time, which is not exact.
    Climb,
}

impl Method {
    fn of_grid(space: &Space) -> Self {
        if space.has_spread { Self::Bounds } else { Self::Solving }
    }
}

#[derive(Clone, Debug)]
pub struct SearchResult {
    /// How many designs the grid holds, how many are dealt with, and how many of those had to be solved,
    /// in full or far enough to rule them out.
    pub size: u64,
    pub searched: u64,
    pub solved: u64,
    pub finished: bool,
    /// Whether a finished search gives the true optimum.
    pub exact: bool,
    pub method: Method,
    /// What was searched although `[available]` says that the user lacks it.
    pub borrowed: Vec<Capability>,
    /// The best design that meets the limits; or, if `front` is empty, the one that comes closest.
    pub best: Option<FoundDesign>,
    /// The designs that meet the limits and that no other beats on both success and total cost, cheapest first.
    pub front: Vec<FoundDesign>,
    /// How far to believe `best`. Nothing until it has been worked out.
    pub weighed: Option<Box<CheckedAnswer>>,
}

pub struct Search {
    space: Space,
    limits: Vec<Requirement>,
    by: Figure,
    leaders: Mutex<Leaders>,
    /// Where there are any, no design may be dropped unsolved for being beaten.
    runners_up: Option<Mutex<RunnersUp>>,
    searched: AtomicU64,
    /// Both change if a search for models has to give up one way for another.
    method: Mutex<Method>,
    size: AtomicU64,
}

/// Whether a better figure is always as near to meeting the limit.
fn wants_better(limit: &Requirement) -> bool {
    match limit.relation {
        Relation::AtLeast | Relation::Above => limit.figure.more_is_better(),
        Relation::AtMost | Relation::Below => !limit.figure.more_is_better(),
        Relation::Equal => false,
    }
}

impl Search {
    pub fn new(space: Space, limits: Vec<Requirement>, by: Figure) -> Self {
        let method = Mutex::new(if space.is_exact() { Method::of_grid(&space) } else { Method::Placing });
        let size = AtomicU64::new(space.size());
        Self {
            space,
            limits,
            by,
            leaders: Mutex::default(),
            runners_up: None,
            searched: AtomicU64::new(0),
            method,
            size,
        }
    }

    fn begin(&self, method: Method, size: u64) {
        *lock(&self.method) = method;
        self.size.store(size, Ordering::Relaxed);
    }

    /// How many designs are dealt with, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.searched.load(Ordering::Relaxed), self.size.load(Ordering::Relaxed))
    }

    fn leaders(&self) -> MutexGuard<'_, Leaders> {
        lock(&self.leaders)
    }

    /// Searches to the end. Between two steps, `findings` gives the best so far.
    pub async fn run(&self, work: &Work) -> SearchResult {
        if !self.space.is_exact() {
            self.climb(work).await;
        } else if self.space.assignments.slots.is_empty() || self.space.nearby.is_some() {
            self.search_grid(Scope::All, work).await;
        } else {
            self.search_models(work).await;
        }
        SearchResult { finished: true, ..self.findings().await }
    }

    fn candidate(&self, design: Choice, complexity: u32, figures: &Figures) -> Candidate {
        let shortfall = self.limits.iter().map(|limit| limit.shortfall(figures)).sum();
        let candidate = Candidate::new(design, complexity, shortfall, self.by.merit(figures), figures);
        if let Some(runners_up) = &self.runners_up {
            lock(runners_up).offer(&candidate);
        }
        candidate
    }

    /// Too many placements of checks to try all: from the best even spacing, improve one check at a time.
    async fn climb(&self, work: &Work) {
        let Some(placements) = &self.space.placements else { return };
        // Checks change no link, so a compiled scenario that one task is done with serves the next.
        let spares: Mutex<Vec<CompiledScenario>> = Mutex::default();
        let try_placement = async |steps: &[u32]| {
            let spare = lock(&spares).pop();
            let mut compiled = match spare {
                Some(compiled) => compiled,
                None => CompiledScenario::new_in_steps(self.space.base.clone()).await,
            };
            placements.place(&mut compiled.scenario, steps);
            compiled.replan().await;
            let figures = compiled.solve_in_steps().await;
            lock(&spares).push(compiled);
            let candidate = self.candidate(Choice::Checks(steps.into()), steps.len() as u32, &figures);
            self.leaders().offer(candidate);
            self.searched.fetch_add(1, Ordering::Relaxed);
        };
        let placement_effort = 2 * effort(&self.space.base);
        let mut tries = placements.even_spacings();
        let mut reached = None;
        loop {
            let (searched, most) = self.progress();
            tries.truncate((most - searched) as usize);
            work.map(tries.len(), placement_effort, |place| try_placement(&tries[place])).await;
            let best = self.leaders().best.as_ref().map(|best| best.design.clone());
            let Some(Choice::Checks(steps)) = &best else { break };
            if best == reached || self.progress().0 == most {
                break;
            }
            tries = placements.neighbours(steps);
            reached = best;
            pause().await;
        }
    }

    /// What is known so far. It may be called while the search runs.
    pub async fn findings(&self) -> SearchResult {
        const EFFORT_OF_LISTING_CHANGES: u64 = 1000;
        let leaders = self.leaders().clone();
        let mut found = Vec::new();
        let mut meter = Meter::default();
        for candidate in leaders.front.iter().chain(&leaders.best) {
            let (scenario, figures) = self.space.advised_design(&candidate.design, &mut meter).await;
            let set = changes(&self.space.origin, &scenario);
            meter.spend(EFFORT_OF_LISTING_CHANGES).await;
            found.push(FoundDesign { scenario, set, figures });
        }
        let best = found.pop_if(|_| leaders.best.is_some());
        let (searched, size) = self.progress();
        let method = *lock(&self.method);
        SearchResult {
            size,
            searched,
            solved: leaders.offered,
            finished: false,
            exact: matches!(method, Method::Solving | Method::Bounds),
            method,
            borrowed: self.space.borrowed.clone(),
            best,
            front: found,
            weighed: None,
        }
    }

    /// The same search as a plain loop that builds and solves every design from nothing: the yardstick for tests and
    /// benchmarks.
    pub fn run_plainly(&self) -> SearchResult {
        let inner_size = self.space.inner_size();
        let mut leaders = Leaders::default();
        for index in 0..self.space.size() {
            let chain = index / inner_size;
            let models = self.space.assignments.numbered(chain / self.space.outer_size());
            let design = Choice::Grid { outer: chain % self.space.outer_size(), inner: index % inner_size, models };
            let figures = CompiledScenario::new(self.space.design(&design)).solve();
            leaders.offer(self.candidate(design, 0, &figures));
        }
        *self.leaders() = leaders;
        SearchResult { finished: true, searched: self.space.size(), ..finish(self.findings()) }
    }
}
