//! How far to believe advice and the answer of a search: which designs get a forecast.

use super::capability::{Settings, with_settings};
use super::proposal::LEAST_SHOWN_GAIN;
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

impl Advice {
    /// The moves to choose among, which are the first of `moves`: those that gain, or else those that lose least.
    pub fn leading(&self) -> &[Move] {
        const FEWEST: usize = 3;
        let gaining = self.moves.iter().take_while(|change| change.gain >= LEAST_SHOWN_GAIN).count();
        &self.moves[..gaining.clamp(FEWEST, LEADING_MOVES).min(self.moves.len())]
    }

    /// Gives a forecast to the leading moves, the best uses and the proposals, and finds what to measure next.
    pub async fn weigh_leading(&mut self, scenario: &Scenario, by: Figure, work: &Work) {
        let mut weighed: Vec<Settings> = self.leading().iter().take(affordable(scenario)).map(Move::settings).collect();
        let choices = weighed.len();
        let missing = self.best_uses.iter().filter(|best| best.capability.is_missing(scenario));
        let proposed = self.proposals.iter().take(affordable(scenario)).map(|proposal| &proposal.settings);
        for settings in missing.map(|best| &best.settings).chain(proposed) {
            if !weighed.contains(settings) {
                weighed.push(settings.clone());
            }
        }
        self.trust = Some(self.weigh(&weighed, choices, scenario, by, work).await);
    }

    /// Gives a forecast to the other moves. That takes longer, and changes nothing about the leading ones.
    pub async fn weigh_others(&mut self, scenario: &Scenario, by: Figure, work: &Work) {
        let uses = self.best_uses.iter().filter(|best| best.forecast.is_none()).map(|best| best.settings.clone());
        let moves = self.all_moves.iter().filter(|change| change.forecast.is_none()).map(Move::settings);
        let others: Vec<Settings> = moves.chain(uses).take(affordable(scenario)).collect();
        self.weigh(&others, 0, scenario, by, work).await;
    }

    /// Draws these changes, and gives each forecast to everything that makes the same change and has none.
    async fn weigh(
        &mut self,
        changes: &[Settings],
        choices: usize,
        scenario: &Scenario,
        by: Figure,
        work: &Work,
    ) -> Confidence {
        let designs: Vec<Scenario> = changes.iter().map(|settings| with_settings(scenario, settings)).collect();
        let trust = trust(scenario, &designs, choices, by, SEED, work).await;
        let moves = self.moves.iter_mut().chain(&mut self.all_moves).map(|own| (own.settings(), &mut own.forecast));
        let uses = self.best_uses.iter_mut().map(|own| (own.settings.clone(), &mut own.forecast));
        let proposals = self.proposals.iter_mut().map(|own| (own.settings.clone(), &mut own.forecast));
        for (settings, forecast) in moves.chain(uses).chain(proposals).filter(|(_, forecast)| forecast.is_none()) {
            *forecast = changes.iter().position(|own| *own == settings).map(|place| trust.candidates[place].clone());
        }
        trust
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
