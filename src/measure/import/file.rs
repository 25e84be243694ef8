//! The comments of the file that an import writes.

use super::Import;
use super::infer::{AccuracyMethod, FoundBranch, GateKeys, Limit, free_handoffs};
use crate::base::text::{clean, plural};
use crate::measure::fit::{INFERRED, ScenarioFile};
use crate::scenario::{Key, Section, Source, fields};

impl Import {
    pub fn file(&self) -> String {
        let on_steps = (0..self.found.steps.len()).map(|entry| self.on_step(entry)).collect();
        let file = ScenarioFile {
            on_sections: self.on_sections(),
            on_keys: self.on_keys(),
            on_steps,
            ..ScenarioFile::default()
        };
        file.text(&self.found.scenario)
    }

    fn on_keys(&self) -> Vec<(Key, &'static str)> {
        let mut comments = vec![
            (Key::from(&fields::KNOWN_DESIGN), "traces do not show which levers are in use"),
            (Key::from(&fields::KNOWN_ACCURACY), "nothing was scored: the accuracies are placeholders"),
            (Key::from(&fields::KNOWN_STEP_ACCURACY), "each step's share of the errors is unknown"),
        ];
        if let Some(repeats) = &self.found.repeats {
            let keys = GateKeys::of(repeats.is_restart);
            let on_false_alarm = match self.found.scenario.source(keys.false_alarm) {
                Source::Measured => "counted from the steps' scores",
                Source::Evidence(_) => "a stand-in: that of llm-judge",
                _ => "a stand-in: the check rejects too few for llm-judge's",
            };
            comments.push((keys.false_alarm.into(), on_false_alarm));
            comments.push((keys.recall.into(), "fitted to the rejections and the wrong answers"));
            if repeats.limit == Limit::NotReached {
                comments.push((
                    Key::from(&fields::WHOLE_RUN_RESTARTS),
                    "the most that a run took: the limit may be higher",
                ));
            }
        }
        let free = free_handoffs().into_iter().filter(|(field, _)| self.found.scenario.source(*field) == INFERRED);
        comments.extend(free.map(|(field, _)| (Key::from(field), "the steps' own figures include it")));
        comments
    }

    fn on_sections(&self) -> Vec<(Section, &'static str)> {
        let mut comments = vec![
            (Section::Branches, "The paths that runs took, each with its weight."),
            (Section::Models, "Traces do not say which model errs less. Give each its error_factor."),
            (Section::MeasuredWith, "The design that the traces show. Levers act on top of it."),
        ];
        if self.found.scenario.has_placeholders() {
            let how = "Import again with --score or --results, or write in each accuracy and set the last two to true.";
            comments.push((Section::Known, how));
        }
        if self.found.totals.dollars.is_none() {
            comments
                .push((Section::Prices, "The traces state no dollars. Give input_per_million and output_per_million."));
        }
        comments
    }

    fn on_step(&self, entry: usize) -> String {
        let step = &self.found.steps[entry];
        let tools = if step.tools.is_empty() { String::new() } else { format!(" It calls {}.", step.tools.join(", ")) };
        let accuracy = match step.accuracy {
            AccuracyMethod::Scored => "Its accuracy is from its own scores.".into(),
            AccuracyMethod::OfBranch => {
                format!("Its accuracy is fitted to whole runs: {} passed.", self.count_of_runs(entry))
            }
            AccuracyMethod::Faultless => "It is taken to be faultless.".into(),
            AccuracyMethod::Placeholder | AccuracyMethod::Check => "Its accuracy is a placeholder.".into(),
        };
        let is_checked = self.found.scenario.task.steps.list()[entry].check.is_some();
        let check = self.found.check().filter(|_| is_checked);
        let check = check.map_or(String::new(), |check| format!(" Its check is {}.", check.found.name));
        clean(&format!("In {}.{tools} {accuracy}{check}", plural(step.runs, "run")))
    }

    /// "97/120", of the scored runs on the branches that take this step.
    fn count_of_runs(&self, entry: usize) -> String {
        let own = &self.found.scenario.task.steps.list()[entry].branches;
        let takes_step = |branch: &&FoundBranch| own.is_empty() || own.iter().any(|name| name.as_str() == branch.name);
        let branches = || self.found.branches.iter().filter(takes_step);
        let passed: u64 = branches().map(|branch| branch.passed).sum();
        let scored: u64 = branches().map(|branch| branch.scored).sum();
        format!("{passed}/{scored}")
    }
}
