//! Which stream of random numbers an input is drawn from.
//!
//! A stream depends only on what a user can write in a file, so no change to the code's own names moves an interval.

use super::inputs::Input;
use crate::scenario::{KeyScope, Scenario, Section};

/// What the inputs of two designs must have in common to be one input, which has the same value in both designs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StreamKey {
    field: &'static str,
    /// The step, model or branch that the key belongs to. A step goes by its name, since its place may differ.
    owner: String,
    /// The bits of the numbers that define its distribution.
    parameters: [u64; 3],
    /// For a measurement of the task, the run that it comes from.
    measured_in: Option<String>,
    /// How many earlier inputs of the same design are equal in all of the above.
    pub occurrence: usize,
}

impl StreamKey {
    /// `own_run` is the design's place, if it was measured in a run of its own.
    pub fn of(input: &Input, scenario: &Scenario, own_run: Option<usize>) -> Self {
        let key = input.key;
        let owner = match (key.scope, key.entry()) {
            (KeyScope::StepOn(_, model), Some(entry)) => format!("{} on {model}", scenario.task.steps.label(entry)),
            (_, Some(entry)) => scenario.task.steps.label(entry),
            (KeyScope::Model(name) | KeyScope::Branch(name) | KeyScope::StepOn(_, name), None) => name.to_string(),
            _ => String::new(),
        };
        let is_of_task = key.field.section == Section::Task || key.entry().is_some();
        Self {
            field: key.field.key,
            owner,
            parameters: input.distribution.parameters().map(f64::to_bits),
            measured_in: (input.is_measurement() && is_of_task).then(|| run_name(scenario, own_run)),
            occurrence: 0,
        }
    }

    /// The key's FNV-1a hash, which is the same on every platform. The distribution's numbers count to six decimals,
    /// since their last bits are not the same everywhere.
    pub fn stream(&self) -> u64 {
        let Self { field, owner, measured_in, occurrence, .. } = self;
        let [first, second, third] = self.parameters.map(f64::from_bits);
        let run = measured_in.as_deref().unwrap_or("-");
        let text = format!("{field} {owner} {first:.6} {second:.6} {third:.6} {run} {occurrence}");
        text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
    }
}

/// The design's place where it has a run of its own, and the settings under `[measured_with]`.
fn run_name(scenario: &Scenario, own_run: Option<usize>) -> String {
    let mut words: Vec<String> = own_run.iter().map(usize::to_string).collect();
    if let Some(strategy) = &scenario.measured_with {
        words.extend(Section::Strategy.fields().map(|field| field.get_in_strategy(strategy).to_string()));
    }
    words.join(" ")
}
