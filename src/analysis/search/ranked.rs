//! The designs that meet the limits, in rank, for a caller who may have to turn down the best.

use std::sync::Mutex;

use super::leaders::Candidate;
use super::{FoundDesign, Search};
use crate::base::work::{Meter, lock};
use crate::scenario::{Scenario, changes};

/// At most this many of the best designs are kept.
const MOST_RANKED: usize = 250_000;

/// The best designs so far, in no order. A search that keeps these must offer them every design: one that is beaten
/// may still be the answer.
#[derive(Default)]
pub struct RunnersUp {
    kept: Vec<Candidate>,
    offered: u64,
}

impl RunnersUp {
    pub fn offer(&mut self, candidate: &Candidate) {
        if !candidate.meets_limits() {
            return;
        }
        self.offered += 1;
        self.kept.push(candidate.clone());
        if self.kept.len() == 2 * MOST_RANKED {
            self.kept.select_nth_unstable_by(MOST_RANKED, Candidate::rank);
            self.kept.truncate(MOST_RANKED);
        }
    }
}

/// The best designs of a search, best first.
pub struct RankedDesigns<'a> {
    search: &'a Search,
    ranked: Vec<Candidate>,
    /// How many of the solved designs meet the limits, kept or not.
    pub total: u64,
}

impl Search {
    /// The same search, keeping what `ranked_designs` needs.
    pub fn keeping_ranks(self) -> Self {
        Self { runners_up: Some(Mutex::default()), ..self }
    }

    pub fn ranked_designs(&self) -> RankedDesigns<'_> {
        let runners_up = self.runners_up.as_ref().map(|shared| std::mem::take(&mut *lock(shared)));
        let RunnersUp { mut kept, offered } = runners_up.unwrap_or_default();
        kept.sort_unstable_by(Candidate::rank);
        kept.truncate(MOST_RANKED);
        RankedDesigns { search: self, ranked: kept, total: offered }
    }
}

impl RankedDesigns<'_> {
    pub fn kept(&self) -> usize {
        self.ranked.len()
    }

    pub fn scenario(&self, place: usize) -> Scenario {
        self.search.space.design(&self.ranked[place].design)
    }

    /// The design as a search would give it for its answer.
    pub async fn found(&self, place: usize) -> FoundDesign {
        let space = &self.search.space;
        let (scenario, figures) = space.advised_design(&self.ranked[place].design, &mut Meter::default()).await;
        FoundDesign { set: changes(&space.origin, &scenario), scenario, figures }
    }
}
