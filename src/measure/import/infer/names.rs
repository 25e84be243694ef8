//! Names for steps and branches that their owner would recognise.

use std::collections::HashSet;

use super::paths::Branch;
use super::units::Unit;
use crate::base::text::{clean, normal, shorten};
use crate::measure::runs::{Label, Labels};

const WIDEST_NAME: usize = 60;
/// A name that is made of others lists at most this many.
const MOST_LISTED: usize = 3;

/// A label as a scenario can hold it.
pub fn plain(labels: &Labels, label: Label) -> String {
    let text = shorten(clean(labels.text(label)).trim(), WIDEST_NAME);
    if text.trim().is_empty() { "unnamed".into() } else { text }
}

/// Hands out names that differ by more than their spelling.
#[derive(Default)]
pub struct Register(HashSet<String>);

impl Register {
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.0.insert(normal(&name)) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        name
    }
}

fn joined(names: &[String]) -> String {
    match names.len().checked_sub(MOST_LISTED) {
        None | Some(0) => names.join(" + "),
        Some(more) => format!("{} + {} more", names[..MOST_LISTED - 1].join(" + "), more + 1),
    }
}

/// What a unit is called, whichever copy of a fan-out it is.
fn stem(unit: &Unit, labels: &Labels) -> String {
    let mut seen = HashSet::new();
    let named = unit.callers.iter().filter(|caller| seen.insert(caller.name));
    let names: Vec<String> = named.map(|caller| plain(labels, caller.name)).collect();
    match unit.callers[..] {
        [] => "other steps".into(),
        [only] => only.model.map_or(joined(&names), |model| format!("{} on {}", names[0], plain(labels, model))),
        _ => joined(&names),
    }
}

fn copy_of(unit: &Unit) -> Option<usize> {
    unit.callers.first().and_then(|caller| caller.copy).filter(|_| !unit.is_cycle())
}

pub fn unit_name(unit: &Unit, labels: &Labels) -> String {
    let stem = stem(unit, labels);
    copy_of(unit).map_or(stem.clone(), |copy| format!("{stem} {}", copy + 1))
}

/// A branch is named for the first step that it alone takes, or else for those that not every branch takes.
pub fn branch_names(branches: &[Branch], units: &[Unit], labels: &Labels) -> Vec<String> {
    let kept = || branches.iter().filter(|branch| !branch.is_folded);
    let takers = |unit: usize| kept().filter(|branch| branch.units.contains(&unit)).count();
    let optional_in = |branch: &Branch| -> Vec<usize> {
        branch.units.iter().copied().filter(|&unit| takers(unit) < kept().count()).collect()
    };
    let stem_of = |unit: usize| stem(&units[unit], labels);
    let any_optional: Vec<usize> = kept().flat_map(optional_in).collect();
    let varying_fan_out = any_optional.iter().find(|&&unit| copy_of(&units[unit]) > Some(0)).map(|&unit| stem_of(unit));

    let name_of = |branch: &Branch| {
        let mut optional = optional_in(branch);
        optional.retain(|&unit| Some(stem_of(unit)) != varying_fan_out);
        let own = || optional.iter().copied().filter(|&unit| takers(unit) == 1);
        let telling = own().find(|&unit| !units[unit].is_tool).or(own().next());
        let mut names: Vec<String> =
            telling.map_or(optional.clone(), |unit| vec![unit]).into_iter().map(stem_of).collect();
        names.dedup();
        if let Some(fan_out) = varying_fan_out.as_ref().filter(|_| telling.is_none()) {
            let width = branch.units.iter().filter(|&&unit| stem_of(unit) == *fan_out).count();
            names.extend((width > 0).then(|| format!("{width} × {fan_out}")));
        }
        match any_optional[..] {
            _ if !names.is_empty() => joined(&names),
            [] => "main".into(),
            [only] => format!("without {}", stem_of(only)),
            _ => "direct".into(),
        }
    };
    let mut register = Register::default();
    let unique = |branch: &Branch| register.unique(&if branch.is_folded { "other".into() } else { name_of(branch) });
    branches.iter().map(unique).collect()
}
