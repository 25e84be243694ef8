//! An import from end to end: one agent's runs, their verdicts, and the scenario that describes them.

mod agents;
mod file;
pub mod infer;
mod joining;
mod layer;
pub mod report;
mod scoring;

pub use agents::AgentRuns;
pub use joining::ResultsFile;
pub(super) use layer::{ImportedLayer, folder_holds_traces, load_file, load_folder};
pub use scoring::{Scored, Scoring, is_correctness};

use super::traces::runs::{SpanTally, Traces};
use crate::base::text::{clean, plural, shorten};
use crate::base::{Error, Result};
use infer::{ImportOptions, Imported, ScoreSummary, Verdicts, import, scores_in};

const LONGEST_TITLE: usize = 60;

/// The runs of one agent, with their verdicts.
pub struct JudgedRuns {
    /// The files that were read, in words.
    source: String,
    traces: Traces,
    agents: Vec<AgentRuns>,
    verdicts: Verdicts,
    scored: Scored,
}

/// All that an import found.
pub struct Import {
    /// The files that were read, in words.
    pub source: String,
    pub formats: Vec<String>,
    pub spans: SpanTally,
    /// Every agent in the files. The first, which has the most runs, is the one that was imported.
    pub agents: Vec<AgentRuns>,
    /// The scores that its traces hold.
    pub scores: Vec<ScoreSummary>,
    pub scored: Scored,
    pub found: Imported,
    /// What the user should know about how the files were read.
    pub reading_notes: Vec<String>,
}

/// "a.jsonl", or "a.jsonl and 2 others".
fn source_of(names: &[String]) -> String {
    let first = names.first().filter(|name| *name != "-").map_or("standard input".into(), |name| clean(name));
    match names.len() {
        0 | 1 => first,
        count => format!("{first} and {}", plural(count as u64 - 1, "other")),
    }
}

impl JudgedRuns {
    /// `names` are those of the files that the traces were read from.
    pub fn of(names: &[String], mut traces: Traces, scoring: &Scoring) -> Result<Self> {
        let source = source_of(names);
        let agents = agents::keep_commonest(&mut traces);
        let (verdicts, scored) = scoring.judge(&traces).map_err(|error| match &agents[..] {
            [kept, _, ..] => error.about(&format!("in the runs of `{}`, the commonest agent", kept.name)),
            _ => error,
        })?;
        Ok(Self { source, traces, agents, verdicts, scored })
    }

    pub fn import(&self, options: ImportOptions) -> Result<Import> {
        let mut found = import(&self.traces, &self.verdicts, options).map_err(|error| error.within(&self.source))?;
        let runs = plural(found.totals.traces, "run");
        found.scenario.name = self.agents.first().map_or_else(String::new, |agent| shorten(&agent.name, LONGEST_TITLE));
        found.scenario.description = format!("Imported by agentboard from {runs} in {}.", self.source);
        Ok(Import {
            source: self.source.clone(),
            formats: self.traces.formats.clone(),
            spans: self.traces.tally,
            agents: self.agents.clone(),
            scores: scores_in(&self.traces),
            scored: self.scored.clone(),
            found,
            reading_notes: self.traces.notes.clone(),
        })
    }
}

impl Import {
    /// What was left out, what was assumed, and what fits poorly, each as whole sentences.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.reading_notes.iter().chain(self.scored.notes()).chain(&self.found.notes);
        notes.map(|note| as_sentence(&clean(note))).collect()
    }

    /// Applies each `--set`. The modelled figures follow, and whether the fit was poor stays as it was found.
    pub fn assign(&mut self, assignments: &[String]) -> Result<()> {
        let found = &mut self.found;
        for assignment in assignments {
            let blame = |error: Error| error.within(&format!("--set {assignment}"));
            found.scenario.assign(assignment).map_err(blame)?;
            if found.scenario.task.steps.list().len() != found.steps.len() {
                let error = Error::new("this would replace the steps that the traces show");
                return Err(blame(error.help("write the file with --out, and edit its steps there")));
            }
        }
        let as_found = found.fit;
        if !assignments.is_empty() {
            found.fit = as_found.modelled_by(&found.scenario);
        }
        if found.fit != as_found {
            found.notes.push("The modelled figures include what --set changed.".into());
        }
        Ok(())
    }
}

/// With a capital and a full stop, unless it starts with a name.
fn as_sentence(note: &str) -> String {
    let mut sentence = note.to_owned();
    if note.split(' ').next().is_some_and(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        sentence[..1].make_ascii_uppercase();
    }
    if note.ends_with(['.', '?']) { sentence } else { sentence + "." }
}
