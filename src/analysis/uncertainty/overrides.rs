//! What the user says of the inputs, over and above their ranges.

use crate::base::number::parse_number;
use crate::base::{Error, Result};
use crate::scenario::{Key, KeyScope, Scenario};

/// By default, nothing: each input is drawn from its own range.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RangeOverrides {
    /// Each assumption is drawn between its value divided and multiplied by this, evenly in the logarithm.
    pub factor: Option<f64>,
    /// Keys that are drawn evenly between two bounds.
    pub ranges: Vec<(Key, f64, f64)>,
    /// The places of designs that were measured in a run of their own, even if another run gave the same count.
    pub measured_apart: Vec<usize>,
}

impl RangeOverrides {
    /// Reads a factor for all assumptions, or `KEY=LOW:HIGH` for one key.
    pub fn add(&mut self, text: &str, scenario: &Scenario) -> Result<()> {
        let help = "write a factor from 1 to 100, such as 2, or KEY=LOW:HIGH for a key that holds a number";
        let bad = || Error::new(format!("`{text}` is not a range")).help(help);
        let Some((key, bounds)) = text.split_once('=') else {
            let factor =
                parse_number(text, None).ok().filter(|factor| (1.0..=100.0).contains(factor)).ok_or_else(bad)?;
            self.factor = Some(factor);
            return Ok(());
        };
        let key = Key::parse(key, scenario)?;
        let (low, high) = bounds.split_once(':').ok_or_else(bad)?;
        let holds_number = key.field.kind.range().is_some();
        let read_bound = |text| key.read(text)?.number().filter(|_| holds_number).ok_or_else(bad);
        let low = read_bound(low)?;
        let high = read_bound(high)?;
        if let Some(range) = key.field.kind.range().filter(|_| key.scope != KeyScope::Top) {
            key.with(scenario, range.nearest(low))?;
            key.with(scenario, range.nearest(high))?;
        }
        self.ranges.push((key, low.min(high), low.max(high)));
        Ok(())
    }
}
