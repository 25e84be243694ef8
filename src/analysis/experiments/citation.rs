//! Which experiments bear on a change from one design to another.

use super::{Coverage, TestedMove};
use crate::scenario::{Field, Key, Scenario, Section, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Citation {
    /// The change makes a move that was tested.
    Made(TestedMove),
    /// It takes one back.
    Undone(TestedMove),
    /// It goes to a setting that nobody has tested.
    Untested(&'static Field, Value),
}

impl Citation {
    pub fn tested(&self) -> Option<TestedMove> {
        match self {
            Self::Made(tested) | Self::Undone(tested) => Some(*tested),
            Self::Untested(..) => None,
        }
    }

    pub fn lever(&self) -> &'static Field {
        match self {
            Self::Made(tested) | Self::Undone(tested) => tested.lever(),
            Self::Untested(lever, _) => lever,
        }
    }

    /// Those for moving one lever between two settings.
    pub fn of_change(lever: &'static Field, from: &Value, to: &Value) -> Vec<Self> {
        match (Coverage::of(lever, from), Coverage::of(lever, to), from, to) {
            _ if from == to => Vec::new(),
            (_, _, Value::Whole(from), Value::Whole(to)) if !TestedMove::of_lever(lever).is_empty() => {
                Self::of_count(lever, *from, *to)
            }
            (_, Coverage::Tested(tested), ..) => vec![Self::Made(tested)],
            (_, Coverage::Untested, ..) => vec![Self::Untested(lever, to.clone())],
            (Coverage::Tested(tested), Coverage::Baseline, ..) => vec![Self::Undone(tested)],
            (_, Coverage::Baseline, ..) => vec![Self::Untested(lever, from.clone())],
        }
    }

    /// A count passes through each move on its way, as two rounds of talk pass through the first.
    fn of_count(lever: &'static Field, from: u32, to: u32) -> Vec<Self> {
        let added = from.min(to) + 1..=from.max(to);
        let tested_at = |count: u32| match Coverage::of(lever, &Value::Whole(count)) {
            Coverage::Tested(tested) => Some(tested),
            _ => None,
        };
        let mut passed: Vec<TestedMove> = added.filter_map(tested_at).collect();
        passed.dedup();
        passed.into_iter().map(if to > from { Self::Made } else { Self::Undone }).collect()
    }
}

/// The setting that a run follows. A locked lever has none.
fn setting_in_force(lever: &'static Field, scenario: &Scenario) -> Option<Value> {
    let key = Key::from(lever);
    let setting = key.get(scenario);
    (!key.is_locked(scenario)).then(|| key.acts_as(&setting, scenario).unwrap_or(setting))
}

/// The experiments on every lever that differs between two designs, in the board's order.
pub fn citations_between(from: &Scenario, to: &Scenario) -> Vec<Citation> {
    let of_lever = |lever: &'static Field| {
        let settings = [from, to].map(|design| setting_in_force(lever, design));
        let acts_in_both = settings.iter().all(Option::is_some);
        let [from, to] = settings.map(|setting| setting.unwrap_or_else(|| Key::from(lever).default_value()));
        let mut citations = Citation::of_change(lever, &from, &to);
        // A team has to have some number of parts, so choosing one is no move of its own.
        citations.retain(|citation| acts_in_both || citation.tested().is_some());
        citations
    };
    Section::Strategy.fields().flat_map(of_lever).collect()
}

/// The same from one design to each of several others, with no citation twice.
pub fn citations_among<'a>(from: &Scenario, others: impl IntoIterator<Item = &'a Scenario>) -> Vec<Citation> {
    let mut citations = Vec::new();
    for citation in others.into_iter().flat_map(|to| citations_between(from, to)) {
        if !citations.contains(&citation) {
            citations.push(citation);
        }
    }
    citations
}
