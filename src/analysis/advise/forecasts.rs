//! How far to believe advice and the answer of a search: which designs get a forecast.

use super::{Advice, Move};
use crate::analysis::evaluation_effort;
use crate::analysis::search::{FoundDesign, SearchResult};
use crate::analysis::uncertainty::{Confidence, trust};
use crate::base::work::Work;
use crate::engine::Figure;
use crate::scenario::Scenario;

/// The most moves among which the choice is made.
const LEADING_MOVES: usize = 8;
/// The most designs of the front that are compared with the best.
const RIVAL_DESIGNS: usize = 6;
/// About the fewest solutions that one design's forecast takes.
const SOLUTIONS_EACH: u64 = 150;
/// The most effort for all forecasts: some tens of seconds.
const MOST_EFFORT: u64 = 1_000_000_000;
const SEED: u64 = 1;

fn affordable(scenario: &Scenario) -> usize {
    (MOST_EFFORT / SOLUTIONS_EACH / evaluation_effort(scenario)).max(1) as usize
}

fn designs<'a>(moves: impl Iterator<Item = &'a Move>, scenario: &Scenario) -> Vec<Scenario> {
    moves.map(|change| change.key.with(scenario, change.value.clone()).unwrap_or_else(|_| scenario.clone())).collect()
}

impl Advice {
    /// The moves to choose among, which are the first of `moves`: those that gain, or else those that lose least.
    pub fn leading(&self) -> &[Move] {
        const FEWEST: usize = 3;
        const LEAST_SHOWN_GAIN: f64 = 5e-4;
        let gaining = self.moves.iter().take_while(|change| change.gain >= LEAST_SHOWN_GAIN).count();
        &self.moves[..gaining.clamp(FEWEST, LEADING_MOVES).min(self.moves.len())]
    }

    /// Gives a forecast to the leading moves and to what is unavailable, and finds what to measure next.
    pub async fn weigh_leading(&mut self, scenario: &Scenario, by: Figure, work: &Work) {
        let mut candidates = designs(self.leading().iter().take(affordable(scenario)), scenario);
        let choices = candidates.len();
        candidates.extend(self.unavailable.iter().map(|worth| worth.design(scenario)));
        let trust = trust(scenario, &candidates, choices, by, SEED, work).await;
        let (of_moves, of_unavailable) = trust.candidates.split_at(choices);
        for (change, forecast) in self.moves.iter_mut().zip(of_moves) {
            change.forecast = Some(forecast.clone());
        }
        for (worth, forecast) in self.unavailable.iter_mut().zip(of_unavailable) {
            worth.forecast = Some(forecast.clone());
        }
        share_forecasts(&self.moves, &mut self.all_moves);
        self.trust = Some(trust);
    }

    /// Gives a forecast to the other moves. That takes longer, and changes nothing about the leading ones.
    pub async fn weigh_others(&mut self, scenario: &Scenario, by: Figure, work: &Work) {
        let unweighed = self.all_moves.iter_mut().filter(|change| change.forecast.is_none());
        let others: Vec<&mut Move> = unweighed.take(affordable(scenario)).collect();
        let candidates = designs(others.iter().map(|change| &**change), scenario);
        let trust = trust(scenario, &candidates, 0, by, SEED, work).await;
        for (change, forecast) in others.into_iter().zip(trust.candidates) {
            change.forecast = Some(forecast);
        }
        share_forecasts(&self.all_moves, &mut self.moves);
    }
}

fn share_forecasts(from: &[Move], to: &mut [Move]) {
    for change in to.iter_mut().filter(|change| change.forecast.is_none()) {
        let same = from.iter().find(|other| other.key == change.key && other.value == change.value);
        change.forecast = same.and_then(|same| same.forecast.clone());
    }
}

/// A search's answer, compared with the user's design and some of the front.
#[derive(Clone, Debug)]
pub struct CheckedAnswer {
    /// The answer, and then its rivals.
    pub candidates: Vec<FoundDesign>,
    pub trust: Confidence,
}

impl CheckedAnswer {
    /// The design in which the key to measure next is to be read. Placing checks can renumber the steps.
    pub fn owner_of_next<'a>(&'a self, origin: &'a Scenario) -> &'a Scenario {
        let rank = self.trust.next.as_ref().and_then(|next| next.owner.checked_sub(1));
        rank.map_or(origin, |rank| &self.candidates[rank].scenario)
    }
}

impl SearchResult {
    pub async fn weigh(&mut self, scenario: &Scenario, by: Figure, work: &Work) {
        let Some(best) = &self.best else { return };
        let others: Vec<_> = self.front.iter().filter(|found| found.set != best.set && !found.set.is_empty()).collect();
        let wanted = RIVAL_DESIGNS.min(affordable(&best.scenario));
        let rivals = others.iter().step_by(others.len().div_ceil(wanted).max(1)).copied();
        let candidates: Vec<FoundDesign> = [best].into_iter().chain(rivals).cloned().collect();
        let designs: Vec<_> = candidates.iter().map(|found| found.scenario.clone()).collect();
        let trust = trust(scenario, &designs, designs.len(), by, SEED, work).await;
        self.weighed = Some(Box::new(CheckedAnswer { candidates, trust }));
    }
}
