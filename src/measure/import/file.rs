//! The file that an import writes: only what differs from the defaults, with what each part rests on.

use super::Import;
use super::infer::{AccuracyBasis, FoundBranch, SpreadBasis};
use crate::base::text::{clean, plural};
use crate::scenario::basis::Basis;
use crate::scenario::write::{Remarks, short};
use crate::scenario::{Key, Section, fields};

const HOW_TO_REPLACE: &str =
    "Import again with --score or --results, or write in each accuracy and set the last two to true.";

impl Remarks for Import {
    fn on_key(&self, key: Key) -> Option<&'static str> {
        let scenario = &self.found.scenario;
        let is_used = || scenario.task.steps.list().iter().any(|step| step.accuracy.is_none());
        let remarks = [
            (key.is(&fields::TASK_ACCURACY) && scenario.has_placeholders() && is_used(), "a placeholder"),
            (
                key.is(&fields::TASK_SPREAD) && self.found.spread != SpreadBasis::Assumed,
                "fitted: how much tasks differ in difficulty",
            ),
            (key.is(&fields::KNOWN_DESIGN), "traces do not show which levers are in use"),
            (key.is(&fields::KNOWN_ACCURACY), "nothing was scored: the accuracies are placeholders"),
            (key.is(&fields::KNOWN_STEP_ACCURACY), "each step's share of the errors is unknown"),
            (key.field.key.starts_with("assumptions.handoff."), "the steps' own figures include it"),
            (matches!(key.basis(scenario), Basis::Calibrated(_)), "calibrated on public results"),
        ];
        remarks.into_iter().find(|(applies, _)| *applies).map(|(_, remark)| remark)
    }

    fn on_section(&self, section: Section) -> Option<&'static str> {
        let scenario = &self.found.scenario;
        match section {
            Section::Top => Some("A key that is left out has its default."),
            Section::Branches => Some("The paths that runs took, each with its weight."),
            Section::Models => Some("Traces do not say which model errs less. Give each its error_factor."),
            Section::MeasuredWith => Some("The design that the traces show. Levers act on top of it."),
            Section::Available => Some("Advice uses only what you have. Change each that you have to true."),
            Section::Known if scenario.has_placeholders() => Some(HOW_TO_REPLACE),
            Section::Prices if self.found.totals.dollars.is_none() => {
                Some("The traces state no dollars. Give input_per_million and output_per_million.")
            }
            _ => None,
        }
    }

    fn on_step(&self, entry: usize) -> Option<String> {
        let step = self.found.steps.get(entry)?;
        let tools = if step.tools.is_empty() { String::new() } else { format!(" It calls {}.", step.tools.join(", ")) };
        let accuracy = match step.accuracy {
            AccuracyBasis::Scored => "Its accuracy is from its own scores.".into(),
            AccuracyBasis::OfBranch => {
                format!("Its accuracy is fitted to whole runs: {} passed.", self.count_of_runs(entry))
            }
            AccuracyBasis::Faultless => "It is taken to be faultless.".into(),
            AccuracyBasis::Placeholder => "Its accuracy is a placeholder.".into(),
        };
        Some(clean(&format!("In {}.{tools} {accuracy}", plural(step.runs, "run"))))
    }

    fn on_ranges(&self) -> &'static str {
        "Each key's true value is within its range, 19 times in 20."
    }
}

impl Import {
    /// "97/120", of the scored runs on the branches that take this step.
    fn count_of_runs(&self, entry: usize) -> String {
        let own = &self.found.scenario.task.steps.list()[entry].branches;
        let takes_step = |branch: &&FoundBranch| own.is_empty() || own.iter().any(|name| name.as_str() == branch.name);
        let branches = || self.found.branches.iter().filter(takes_step);
        let passed: u64 = branches().map(|branch| branch.passed).sum();
        let scored: u64 = branches().map(|branch| branch.scored).sum();
        format!("{passed}/{scored}")
    }

    pub fn file(&self) -> String {
        short(&self.found.scenario, self)
    }
}
