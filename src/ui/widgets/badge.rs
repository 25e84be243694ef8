//! The letter and the colour that stand for a design in every table and chart.

use crate::analysis::compare::Design;
use crate::scenario::{PresetKind, preset};

/// The letters of the built-in strategies, in their order.
const LETTERS: &str = "RPDTGMCFNL";

/// A design's letter and its place among the colours. One that is not built in gets a digit, from its `place`.
pub fn badge(design: &Design, place: usize) -> (String, usize) {
    let built_in = preset::of_kind(PresetKind::Strategy).position(|preset| preset.name == design.name);
    match built_in.and_then(|place| Some((LETTERS.get(place..=place)?, place))) {
        Some((letter, place)) => (letter.into(), place),
        None => ((place % 9 + 1).to_string(), place),
    }
}
