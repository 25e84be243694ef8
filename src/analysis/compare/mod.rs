//! Several designs on one task, ranked.

pub mod report;
pub mod structure;

use super::advise::capability::Capability;
use super::advise::scope::{has_nothing_to_split, has_traced_parts, is_from_results, keeps_traced_parts};
use super::uncertainty::as_measured;
use super::{best_first, evaluation_effort};
use crate::base::work::Work;
use crate::engine::{Figure, Figures, evaluate_in_steps};
use crate::scenario::{Partition, PresetKind, Scenario, preset};

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// What a user types for it.
    pub name: String,
    pub title: String,
    pub scenario: Scenario,
}

impl Design {
    pub fn own(name: &str, scenario: &Scenario) -> Self {
        Self { name: name.into(), title: scenario.design_title(), scenario: scenario.clone() }
    }
}

/// Every built-in strategy, on this scenario's task.
pub fn strategies(scenario: &Scenario) -> Vec<Design> {
    let design = |preset: &'static preset::Preset| Design {
        name: preset.name.into(),
        title: preset.title.clone(),
        scenario: scenario.with_strategy(preset),
    };
    preset::of_kind(PresetKind::Strategy).map(design).collect()
}

/// The built-in strategies that need something which the user lacks, each with those things.
pub fn out_of_reach(scenario: &Scenario) -> Vec<(Design, Vec<Capability>)> {
    let with_needs = |design: Design| {
        let needs = Capability::lacked_by(&design.scenario, scenario);
        (!needs.is_empty()).then_some((design, needs))
    };
    strategies(scenario).into_iter().filter_map(with_needs).collect()
}

/// Whether a ranking is held to a user's results and capabilities, and so shows the agent as it was measured.
pub fn shows_as_measured(scenario: &Scenario) -> bool {
    is_from_results(scenario) && Capability::ALL.into_iter().any(|capability| capability.is_missing(scenario))
}

/// Drops the designs that need what the user lacks, that would split a run of one step, or redraw traced parts.
/// The measured agent takes the place of any design that equals it.
pub fn within_reach(mut designs: Vec<Design>, scenario: &Scenario) -> Vec<Design> {
    designs.retain(|design| Capability::lacked_by(&design.scenario, scenario).is_empty());
    if shows_as_measured(scenario) {
        if has_nothing_to_split(scenario) {
            designs.retain(|design| design.scenario.strategy.partition == Partition::Global);
        }
        if has_traced_parts(scenario) {
            designs.retain(|design| keeps_traced_parts(&design.scenario, scenario));
        }
        let mut measured = as_measured(scenario);
        if !measured.has_settings_of(scenario) {
            measured.lineage = Default::default();
        }
        designs.retain(|design| !design.scenario.has_settings_of(&measured));
        designs.insert(0, Design { name: "as measured".into(), title: "As measured".into(), scenario: measured });
    }
    designs
}

/// The built-in strategies within reach, and last the scenario's own design if it is none of them.
pub fn contenders(scenario: &Scenario) -> Vec<Design> {
    let mut designs = strategies(scenario);
    match designs.iter_mut().find(|design| design.scenario.has_settings_of(scenario)) {
        // Results of an unknown design have no lever set, which does not make them a naive chain's.
        Some(same) if scenario.is_design_unknown() => same.title = scenario.design_title(),
        Some(_) => {}
        None => designs.push(Design::own("yours", scenario)),
    }
    within_reach(designs, scenario)
}

/// The place of the best of these merits; of equals, the first.
pub fn winner(merits: impl Iterator<Item = f64>) -> usize {
    let best = merits.enumerate().min_by(|(_, a), (_, b)| best_first(*a, *b));
    best.map_or(0, |(place, _)| place)
}

/// Each design with its figures, best first. Equals keep their order.
pub async fn rank(designs: Vec<Design>, by: Figure, work: &Work) -> Vec<(Design, Figures)> {
    let heaviest = designs.iter().map(|design| evaluation_effort(&design.scenario)).max().unwrap_or(0);
    let figures = work.map(designs.len(), heaviest, |place| evaluate_in_steps(designs[place].scenario.clone())).await;
    let mut ranked: Vec<_> = designs.into_iter().zip(figures).collect();
    ranked.sort_by(|(_, a), (_, b)| best_first(by.merit(a), by.merit(b)));
    ranked
}
