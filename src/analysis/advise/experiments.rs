//! The published experiments that bear on a piece of advice.

use super::capability::Settings;
use super::proposal::{Proposal, lever_of};
use crate::analysis::experiments::{Citation, Contradiction, Coverage, TestedMove, citations_between};
use crate::analysis::lever::Lever;
use crate::engine::Figures;
use crate::scenario::{Key, Scenario, Section, Value};

/// Those for each lever that the settings move, on every step or on one.
pub fn citations(settings: &Settings, scenario: &Scenario) -> Vec<Citation> {
    let of_setting = |(key, value): &(Key, Value)| match lever_of(*key) {
        lever if lever.section != Section::Strategy => Vec::new(),
        lever if key.is(lever) => {
            key.with(scenario, value.clone()).map(|moved| citations_between(scenario, &moved)).unwrap_or_default()
        }
        lever => Citation::of_change(lever, &Lever::Key(*key).value(scenario), value),
    };
    settings.iter().flat_map(of_setting).collect()
}

impl Proposal {
    pub fn citations(&self, scenario: &Scenario) -> Vec<Citation> {
        citations(&self.settings, scenario)
    }

    /// Where the experiments go against its figures. Only a proposal of the very move that they made is held to them.
    pub fn contradiction(&self, scenario: &Scenario, now: &Figures) -> Option<(TestedMove, Contradiction)> {
        let [Citation::Made(tested)] = self.citations(scenario)[..] else { return None };
        let lever = tested.lever();
        let moves_whole_lever = matches!(self.settings[..], [(key, _)] if key.is(lever));
        if !moves_whole_lever || Coverage::of(lever, &lever.get(scenario)) != Coverage::Baseline {
            return None;
        }
        Some((tested, Contradiction::between(tested, now, &self.figures)?))
    }
}
