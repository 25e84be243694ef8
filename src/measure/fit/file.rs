//! The file that `fit`, `import` and `ab` write: what differs from the defaults, with where each value came from.

use crate::scenario::write::{Remarks, short};
use crate::scenario::{Key, Scenario, Section, Source, StandIn, fields};

/// Keys are commented from their sources. The fields hold what only the command can say, and that comes first.
#[derive(Default)]
pub struct ScenarioFile {
    /// The lines at the top.
    pub introduction: Vec<String>,
    pub on_sections: Vec<(Section, &'static str)>,
    pub on_keys: Vec<(Key, &'static str)>,
    /// A line for each entry of the list of steps, or none.
    pub on_steps: Vec<String>,
}

impl ScenarioFile {
    pub fn text(&self, scenario: &Scenario) -> String {
        let introduction: String = self.introduction.iter().map(|line| format!("# {line}\n")).collect();
        introduction + &short(scenario, &Comments { file: self, scenario })
    }
}

struct Comments<'a> {
    file: &'a ScenarioFile,
    scenario: &'a Scenario,
}

impl Comments<'_> {
    fn on_source(&self, key: Key) -> Option<&'static str> {
        let steps = self.scenario.task.steps.list();
        let is_used = steps.is_empty() || steps.iter().any(|step| step.accuracy.is_none());
        match self.scenario.source(key) {
            Source::Default | Source::Preset | Source::User => None,
            Source::Evidence(_) if key.is(&fields::TASK_SPREAD) => Some("typical of public results, and not measured"),
            Source::Evidence(_) => Some("calibrated on public results"),
            Source::Measured => Some(self.on_measured(key)),
            Source::StandIn(StandIn::Inferred) => Some("inferred, and not measured"),
            // Only `task.accuracy` can be one of these, and steps with their own accuracy ignore it.
            Source::StandIn(StandIn::SharedOut) => is_used.then(|| self.on_measured(key)),
            Source::StandIn(StandIn::Placeholder) => is_used.then_some("a placeholder"),
        }
    }

    fn on_measured(&self, key: Key) -> &'static str {
        let is_one_loop = matches!(self.scenario.task.steps.list(), [only] if only.turns.is_some());
        let of_accuracy = if is_one_loop { "fitted: of one turn, as are the costs" } else { "fitted: of one step" };
        let comments = [
            (&fields::TASK_ACCURACY, of_accuracy),
            (&fields::TASK_SPREAD, "fitted: how much tasks differ in difficulty"),
            (&fields::TASK_FAILS, "fitted to the trials that errored"),
            (&fields::TASK_PROMPT_TOKENS, "fitted to the measured tokens"),
            (&fields::TASK_OUTPUT_TOKENS, "fitted to the measured tokens"),
            (&fields::TASK_PRICE_FACTOR, "fitted to the measured dollars"),
            (&fields::TASK_SECONDS, "fitted to the measured seconds"),
            (&fields::TASK_JITTER, "fitted: how much the time of one call varies"),
        ];
        comments.into_iter().find(|(field, _)| key.is(field)).map_or("fitted to the runs", |(_, comment)| comment)
    }
}

impl Remarks for Comments<'_> {
    fn on_key(&self, key: Key) -> Option<&'static str> {
        let own = self.file.on_keys.iter().find(|(own, _)| *own == key);
        own.map(|(_, comment)| *comment).or_else(|| self.on_source(key))
    }

    fn on_section(&self, section: Section) -> Option<&'static str> {
        let own = self.file.on_sections.iter().find(|(own, _)| *own == section);
        own.map(|(_, comment)| *comment).or(match section {
            Section::Top => Some("A key that is left out has its default."),
            Section::Available => Some("Advice uses only what you have. Change each that you have to true."),
            _ => None,
        })
    }

    fn on_step(&self, entry: usize) -> Option<String> {
        self.file.on_steps.get(entry).cloned()
    }

    fn on_ranges(&self) -> &'static str {
        "Each key's true value is within its range, 19 times in 20."
    }
}
