//! Going through a grid, in chunks of designs that share their links.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::assignment::Assignment;
use super::leaders::{Candidate, Leaders};
use super::nearby::Nearby;
use super::space::Choice;
use super::{Search, wants_better};
use crate::analysis::evaluate::requirement::{Relation, Requirement};
use crate::analysis::evaluation_effort;
use crate::base::work::{Meter, SHORT_STEP, Work};
use crate::engine::{Bounder, CompiledScenario, Figures, solving_effort};
use crate::scenario::{Safeguards, WholeRun};

/// An inner design that has to be solved.
struct InnerDesign {
    number: u64,
    complexity: u32,
    safeguards: Safeguards,
    whole_run: WholeRun,
}

/// Which of a space's designs a pass goes through.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    /// Those that leave the steps' models, and the model to escalate to, as they are.
    OwnModels,
    /// Those that change at most this many inner keys, counting each check that is placed.
    Changing(u32),
}

struct Chunk<'a> {
    outer: u64,
    models: Assignment,
    inner: Range<u64>,
    scope: Scope,
    /// The space's inner designs, in order, if they are the same under every outer one.
    distinct: Option<&'a [InnerDesign]>,
}

impl Search {
    pub(super) async fn search_grid(&self, scope: Scope, work: &Work) {
        let space = &self.space;
        let inner_size = space.inner_size();
        let design_effort = solving_effort(&space.base);
        // With spread, most designs are ruled out at a small share of the effort, and a long chunk shares more.
        let chunk_size = if space.has_spread { 2048 } else { (SHORT_STEP / design_effort).clamp(16, 2048) };
        let chunk_size = chunk_size.min(inner_size);
        let chunks_per_chain = inner_size.div_ceil(chunk_size);
        let assignments = if scope == Scope::All { space.assignments.count().unwrap_or(1) } else { 1 };
        let chains = space.nearby.as_ref().map_or_else(|| space.outer_size() * assignments, Nearby::count);
        let chunk_effort = evaluation_effort(&space.base) + chunk_size * design_effort;
        let distinct = self.distinct_inner_designs(scope).await;
        // Bounds rule out more once good designs are known, and those are met sooner in a scattered order.
        let stride = scattering_stride(chains);
        let search_chunk = |chunk: usize| {
            let chain = (u128::from(chunk as u64 / chunks_per_chain) * u128::from(stride) % u128::from(chains)) as u64;
            let first = chunk as u64 % chunks_per_chain * chunk_size;
            let (outer, models, scope) = match &space.nearby {
                Some(nearby) => space.nearby_chain(nearby, chain),
                None => (chain / assignments, space.assignments.numbered(chain % assignments), scope),
            };
            self.search_chunk(Chunk {
                outer,
                models,
                inner: first..inner_size.min(first + chunk_size),
                scope,
                distinct: distinct.as_deref(),
            })
        };
        work.map((chains * chunks_per_chain) as usize, chunk_effort, search_chunk).await;
    }

    /// Asking the locks about a design takes as long as solving it, so it is done once where that is enough.
    async fn distinct_inner_designs(&self, scope: Scope) -> Option<Vec<InnerDesign>> {
        const MOST_KEPT: u64 = 100_000;
        let space = &self.space;
        if !space.has_steady_locks() || space.inner_size() > MOST_KEPT {
            return None;
        }
        let mut scenario = space.base.clone();
        let mut meter = Meter::default();
        let mut designs = Vec::new();
        for number in (0..space.inner_size()).filter(|&number| space.is_in(scope, number)) {
            if let Some(complexity) = space.set_inner(&mut scenario, number) {
                let (safeguards, whole_run) = (scenario.safeguards, scenario.whole_run);
                designs.push(InnerDesign { number, complexity, safeguards, whole_run });
            }
            meter.spend(8 + scenario.task.steps.list().len() as u64).await;
        }
        Some(designs)
    }

    async fn search_chunk(&self, chunk: Chunk<'_>) {
        let space = &self.space;
        let size = match chunk.scope {
            Scope::All => chunk.inner.end - chunk.inner.start,
            scope => chunk.inner.clone().filter(|&inner| space.is_in(scope, inner)).count() as u64,
        };
        let mut scenario = space.base.clone();
        if size > 0
            && let Some(outer_complexity) = space.set_outer(&mut scenario, chunk.outer)
        {
            let complexity = outer_complexity + space.assignments.set(&mut scenario, &chunk.models);
            let found = self.solve_chunk(CompiledScenario::new_in_steps(scenario).await, complexity, &chunk).await;
            self.leaders().merge(found);
        }
        self.searched.fetch_add(size, Ordering::Relaxed);
    }

    async fn solve_chunk(&self, mut compiled: CompiledScenario, outer_complexity: u32, chunk: &Chunk<'_>) -> Leaders {
        let mut bounder = Bounder::new(&compiled, self.space.bound_level);
        let known = self.leaders().clone();
        let mut found = Leaders::default();
        let mut meter = Meter::default();
        let is_light = compiled.links() < SHORT_STEP / 100;
        let mut left = chunk.inner.clone();
        let mut distinct = chunk.distinct.map(|all| all[all.partition_point(|it| it.number < left.start)..].iter());
        loop {
            let next = match &mut distinct {
                Some(distinct) => distinct
                    .find(|design| self.space.is_in(chunk.scope, design.number))
                    .filter(|design| design.number < left.end)
                    .map(|design| {
                        compiled.scenario.safeguards = design.safeguards;
                        compiled.scenario.whole_run = design.whole_run;
                        (design.number, Some(design.complexity))
                    }),
                None => left
                    .find(|&inner| self.space.is_in(chunk.scope, inner))
                    .map(|inner| (inner, self.space.set_inner(&mut compiled.scenario, inner))),
            };
            let Some((inner, inner_complexity)) = next else { return found };
            let Some(inner_complexity) = inner_complexity else {
                meter.spend(compiled.links() / 8).await;
                continue;
            };
            let was_cut = compiled.replan().await;
            let pass_effort = compiled.effort_of_a_pass();
            let mut passes = 1;
            let is_beaten = |at_best: &Figures| {
                let optimistic = self.optimistic(at_best);
                let may_be_runner_up = self.runners_up.is_some() && optimistic.meets_limits();
                !may_be_runner_up && (known.rule_out(&optimistic) || found.rule_out(&optimistic))
            };
            let mut is_ruled_out = false;
            if let Some(bounder) = &mut bounder {
                if was_cut {
                    bounder.forget_stages();
                }
                (passes, is_ruled_out) = bounder.rules_out(&compiled, is_beaten);
            }
            let figures = if is_ruled_out {
                None
            } else if is_light && compiled.can_end_early() {
                compiled.solve_unless(is_beaten)
            } else {
                passes += solving_effort(&compiled.scenario) / compiled.links();
                Some(compiled.solve_in_steps().await)
            };
            match figures {
                Some(figures) => {
                    let design = Choice::Grid { outer: chunk.outer, inner, models: chunk.models.clone() };
                    found.offer(self.candidate(design, outer_complexity + inner_complexity, &figures));
                }
                None => found.offered += 1,
            }
            meter.spend(4 + passes * pass_effort).await;
        }
    }

    /// The best rank that a design could have, if none of its figures is better than these.
    fn optimistic(&self, at_best: &Figures) -> Candidate {
        let is_out_of_reach = |limit: &&Requirement| {
            let is_too_low = limit.figure.of(at_best) < limit.bound;
            wants_better(limit) || (limit.relation == Relation::Equal && is_too_low == limit.figure.more_is_better())
        };
        let shortfall = self.limits.iter().filter(is_out_of_reach).map(|limit| limit.shortfall(at_best)).sum();
        let unnamed = Choice::Grid { outer: 0, inner: 0, models: None };
        Candidate::new(unnamed, 0, shortfall, self.by.merit(at_best), at_best)
    }
}

/// A step that visits every number below `count` once, far from those just before it.
fn scattering_stride(count: u64) -> u64 {
    fn shared_factor(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { shared_factor(b, a % b) }
    }
    let golden_section = (count as f64 * 0.618) as u64;
    (golden_section.max(1)..).find(|&stride| shared_factor(stride, count) == 1).unwrap_or(1)
}
