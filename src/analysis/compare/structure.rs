//! How designs differ from the user's own, and what their structure would do by itself.
//!
//! A built-in strategy brings a prompt and a kind of reasoning along, which the user's own agent could take as well.

use super::{Design, rank};
use crate::analysis::advise::scope::is_from_results;
use crate::base::work::Work;
use crate::engine::{Figure, Figures};
use crate::scenario::{Change, Key, Scenario, Section, Strategy};

pub struct Differences {
    pub own: Scenario,
    /// Each design with the user's own prompt, reasoning and model, best first. None unless the agent is the user's.
    pub structures: Vec<(Design, Figures)>,
}

impl Differences {
    /// `has_own_design` says whether a file or a pattern gave the scenario its design.
    pub async fn of(
        ranked: &[(Design, Figures)],
        own: &Scenario,
        has_own_design: bool,
        by: Figure,
        work: &Work,
    ) -> Self {
        let mut designs: Vec<Design> = ranked.iter().map(|(design, _)| design.clone()).collect();
        if !has_own_design && !is_from_results(own) {
            designs.clear();
        }
        // Equals keep their order, so a structure that gains nothing stays behind the user's own.
        designs.sort_by_key(|design| !design.scenario.has_settings_of(own));
        let Strategy { prompt, inference, model, fine_tuned, .. } = own.strategy;
        for Design { scenario, .. } in &mut designs {
            scenario.strategy = Strategy { prompt, inference, model, fine_tuned, ..scenario.strategy };
        }
        Self { own: own.clone(), structures: rank(designs, by, work).await }
    }
}

/// The levers and safeguards that act in a design, and that it sets otherwise than the user's own does.
pub fn changes(design: &Scenario, own: &Scenario) -> Vec<Change> {
    let keys = [Section::Strategy, Section::Safeguards, Section::WholeRun].into_iter().flat_map(Section::fields);
    let is_changed = |key: &Key| key.get(design) != key.get(own) && !key.is_locked(design);
    keys.map(Key::from).filter(is_changed).map(|key| Change { key: key.name(design), value: key.get(design) }).collect()
}
