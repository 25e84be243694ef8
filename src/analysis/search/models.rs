//! A search in which each step's model is free. It takes the first of three ways that is open to it: merging, which is
//! exact and quick; trying every design; and climbing, which is not exact.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use super::grid::Scope;
use super::leaders::Leaders;
use super::merge::{deciding_figures, unbeaten};
use super::space::Choice;
use super::{Method, Search};
use crate::analysis::evaluation_effort;
use crate::base::work::{SHORT_STEP, Work, pause};
use crate::engine::{Figure, evaluate_in_steps, solving_effort};

/// The most effort that goes into an exact answer: some tens of seconds.
const EXACT_EFFORT: f64 = 6e8;
/// And into a climb: a few seconds.
const CLIMBING_EFFORT: u64 = 50_000_000;
/// Merging is done for each design of the other keys, so they must be few.
const MOST_MERGES: u64 = 5_000;

impl Search {
    pub(super) async fn search_models(&self, work: &Work) {
        if self.runners_up.is_none() && self.merge_all(work).await {
            return;
        }
        *self.leaders() = Leaders::default();
        self.searched.store(0, Ordering::Relaxed);
        if self.can_try_all() {
            self.begin(Method::of_grid(&self.space), self.space.size());
            return self.search_grid(Scope::All, work).await;
        }
        let tries = (CLIMBING_EFFORT / evaluation_effort(&self.space.base)).clamp(100, 100_000);
        self.begin(Method::Climb, self.space.size_with_own_models() + tries);
        self.search_grid(Scope::OwnModels, work).await;
        self.climb_models(tries as usize, work).await;
    }

    fn can_try_all(&self) -> bool {
        /// Bounds spare about this many times the work that is left.
        const SPARED_BY_BOUNDS: f64 = 8.0;
        let space = &self.space;
        let Some(assignments) = space.assignments.count() else { return false };
        let solving = space.inner_size() as f64 * solving_effort(&space.base) as f64;
        let per_chain = evaluation_effort(&space.base) as f64 + solving;
        let effort = assignments as f64 * space.outer_size() as f64 * per_chain;
        effort
            <= if space.has_spread && self.runners_up.is_none() {
                SPARED_BY_BOUNDS * EXACT_EFFORT
            } else {
                EXACT_EFFORT
            }
    }

    /// Returns whether merging could deal with every design.
    async fn merge_all(&self, work: &Work) -> bool {
        let space = &self.space;
        let merges = space.outer_size() * space.inner_size();
        let Some(deciding) = deciding_figures(&self.limits, self.by) else { return false };
        let is_countable = space.assignments.count().is_some_and(|count| count.checked_mul(merges).is_some());
        if !is_countable || merges > MOST_MERGES || space.has_spread || !space.base.task.branches.is_empty() {
            return false;
        }
        self.begin(Method::Bounds, space.size());
        let most_choices = (EXACT_EFFORT as u64 / merges / evaluation_effort(&space.base)).min(100_000);
        let has_failed = AtomicBool::new(false);
        let merge_one = async |number: usize| {
            if !has_failed.load(Ordering::Relaxed) && !self.merge(number as u64, &deciding, most_choices).await {
                has_failed.store(true, Ordering::Relaxed);
            }
        };
        work.map(merges as usize, SHORT_STEP, &merge_one).await;
        !has_failed.into_inner()
    }

    /// Chooses the models for one design of the other keys. Returns whether it could.
    async fn merge(&self, number: u64, deciding: &[Figure], most_choices: u64) -> bool {
        let space = &self.space;
        let outer = number / space.inner_size();
        let inner = number % space.inner_size();
        let assignments = space.assignments.count().unwrap_or(1);
        let mut scenario = space.base.clone();
        if let Some(complexity) = space.set(&mut scenario, outer, inner) {
            let Some(survivors) = unbeaten(&scenario, &space.assignments, deciding, most_choices).await else {
                return false;
            };
            let mut found = Leaders::default();
            for survivor in survivors {
                let design = Choice::Grid { outer, inner, models: space.assignments.numbered(survivor.number) };
                let figures = survivor.result.figures(&scenario);
                found.offer(self.candidate(design, complexity + survivor.changed, &figures));
            }
            self.leaders().merge(found);
        }
        self.searched.fetch_add(assignments, Ordering::Relaxed);
        true
    }

    /// Tries the neighbours of the best design and of each one on the front, until no new leader turns up.
    async fn climb_models(&self, mut tries_left: usize, work: &Work) {
        let space = &self.space;
        let try_design = async |design: &Choice| {
            let mut scenario = space.base.clone();
            if let Choice::Grid { outer, inner, models } = design
                && let Some(complexity) = space.set(&mut scenario, *outer, *inner)
            {
                let complexity = complexity + space.assignments.set(&mut scenario, models);
                let figures = evaluate_in_steps(scenario).await;
                let candidate = self.candidate(design.clone(), complexity, &figures);
                self.leaders().offer(candidate);
            }
            self.searched.fetch_add(1, Ordering::Relaxed);
        };
        let effort = evaluation_effort(&space.base);
        let mut visited = BTreeSet::new();
        let mut tried = BTreeSet::new();
        while tries_left > 0 {
            let Some(start) = self.leaders().first_not_in(&visited) else { return };
            let mut neighbours = space.neighbours(&start);
            neighbours.retain(|design| tried.insert(design.clone()));
            neighbours.truncate(tries_left);
            tries_left -= neighbours.len();
            work.map(neighbours.len(), effort, |place| try_design(&neighbours[place])).await;
            visited.insert(start);
            pause().await;
        }
    }
}
