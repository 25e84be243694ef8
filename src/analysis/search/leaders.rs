//! All that a search remembers: its best design, and the front.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::space::Choice;
use crate::analysis::coarse;
use crate::engine::Figures;

/// A solved design, with only what is needed to rank it.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub design: Choice,
    /// Of two designs with equal figures, the less complex wins.
    complexity: u32,
    /// How far the design is from meeting the limits; 0 if it does.
    shortfall: f64,
    merit: f64,
    success: f64,
    cost: f64,
}

impl Candidate {
    pub fn new(design: Choice, complexity: u32, shortfall: f64, merit: f64, figures: &Figures) -> Self {
        Self {
            design,
            complexity,
            shortfall: coarse(shortfall),
            merit: coarse(merit),
            success: coarse(figures.success),
            cost: coarse(figures.total_cost),
        }
    }

    pub fn meets_limits(&self) -> bool {
        self.shortfall == 0.0
    }

    /// Better comes first. The order is total, so the result does not depend on the threads.
    pub fn rank(&self, other: &Self) -> Ordering {
        let by_figures = self.shortfall.total_cmp(&other.shortfall).then(other.merit.total_cmp(&self.merit));
        by_figures.then_with(|| (self.complexity, &self.design).cmp(&(other.complexity, &other.design)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Leaders {
    pub best: Option<Candidate>,
    /// Cost and success both rise along it.
    pub front: Vec<Candidate>,
    /// How many designs were solved, or ruled out by a bound.
    pub offered: u64,
}

impl Leaders {
    pub fn offer(&mut self, candidate: Candidate) {
        self.offered += 1;
        self.offer_best(&candidate);
        if candidate.shortfall == 0.0 {
            self.offer_front(candidate);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.offered += other.offered;
        if let Some(best) = &other.best {
            self.offer_best(best);
        }
        for candidate in other.front {
            self.offer_front(candidate);
        }
    }

    /// Whether a design that is at best like `hope` can be neither the best nor on the front. A tie is not ruled out.
    pub fn rule_out(&self, optimistic: &Candidate) -> bool {
        let ranks_higher = |best: &Candidate| {
            best.shortfall < optimistic.shortfall
                || (best.shortfall == optimistic.shortfall && best.merit > optimistic.merit)
        };
        let is_off_front = || {
            let cheaper = self.front.partition_point(|old| old.cost < optimistic.cost);
            optimistic.shortfall > 0.0
                || self.front[..cheaper].last().is_some_and(|old| old.success >= optimistic.success)
        };
        self.best.as_ref().is_some_and(ranks_higher) && is_off_front()
    }

    /// The best design, or else one of the front, that is not among these.
    pub fn first_not_in(&self, designs: &BTreeSet<Choice>) -> Option<Choice> {
        let is_new = |candidate: &&Candidate| !designs.contains(&candidate.design);
        let new = self.best.iter().chain(&self.front).filter(is_new);
        new.min_by(|a, b| a.rank(b)).map(|candidate| candidate.design.clone())
    }

    fn offer_best(&mut self, candidate: &Candidate) {
        if self.best.as_ref().is_none_or(|best| candidate.rank(best).is_lt()) {
            self.best = Some(candidate.clone());
        }
    }

    fn offer_front(&mut self, new: Candidate) {
        let no_costlier = self.front.partition_point(|old| old.cost <= new.cost);
        let beats = |old: &Candidate| {
            let level = old.cost == new.cost && old.success == new.success;
            if level { old.rank(&new).is_lt() } else { old.success >= new.success }
        };
        if !self.front[..no_costlier].last().is_some_and(beats) {
            let cheaper = self.front.partition_point(|old| old.cost < new.cost);
            let beaten = self.front[cheaper..].partition_point(|old| old.success <= new.success);
            self.front.splice(cheaper..cheaper + beaten, [new]);
        }
    }
}
