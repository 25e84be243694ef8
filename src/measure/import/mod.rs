//! An import from end to end: one agent's runs, their verdicts, and the scenario that describes them.

mod agents;
mod file;
mod findings;
mod infer;
mod joining;
pub mod report;
mod scoring;

pub use agents::AgentRuns;
pub use infer::ImportOptions;
pub use joining::ResultsFile;
pub use scoring::{Scored, Scoring, is_correctness};

use super::runs::RunTable;
use super::traces::{ScoreSummary, SpanTally, Traces, scores_in};
use crate::base::text::{clean, plural, shorten};
use crate::base::{Error, Result};
use findings::ImportFinding;
use infer::{Imported, import};

const LONGEST_TITLE: usize = 60;

/// The runs of one agent, with their verdicts.
pub struct JudgedRuns {
    pub runs: RunTable,
    pub reading: Reading,
}

/// What the files held, and how their runs were judged.
#[derive(Clone)]
pub struct Reading {
    /// The files that were read, in words.
    pub files: String,
    pub formats: Vec<String>,
    pub spans: SpanTally,
    /// Every agent in the files. The first, which has the most runs, is the one that was imported.
    pub agents: Vec<AgentRuns>,
    /// The scores that its traces hold.
    pub scores: Vec<ScoreSummary>,
    pub scored: Scored,
    /// What the user should know about how the files were read.
    pub findings: Vec<ImportFinding>,
}

/// All that an import found.
pub struct Import {
    pub reading: Reading,
    pub found: Imported,
}

/// "a.jsonl", or "a.jsonl and 2 others".
fn files_in_words(names: &[String]) -> String {
    let first = names.first().filter(|name| *name != "-").map_or("standard input".into(), |name| clean(name));
    match names.len() {
        0 | 1 => first,
        count => format!("{first} and {}", plural(count as u64 - 1, "other")),
    }
}

impl JudgedRuns {
    /// `names` are those of the files that the traces were read from.
    pub fn of(names: &[String], mut traces: Traces, scoring: &Scoring) -> Result<Self> {
        let agents = agents::keep_commonest(&mut traces);
        let (verdicts, scored) = scoring.judge(&traces).map_err(|error| match &agents[..] {
            [kept, _, ..] => error.about(&format!("in the runs of `{}`, the commonest agent", kept.name)),
            _ => error,
        })?;
        let of_traces = traces.findings.iter().cloned().map(ImportFinding::Traces);
        let reading = Reading {
            files: files_in_words(names),
            formats: traces.formats.clone(),
            spans: traces.tally,
            agents,
            scores: scores_in(&traces),
            findings: of_traces.chain(scored.findings().iter().cloned()).collect(),
            scored,
        };
        Ok(Self { runs: traces.into_table(&verdicts), reading })
    }

    pub fn import(&self, options: ImportOptions) -> Result<Import> {
        let Reading { files, agents, .. } = &self.reading;
        let mut found = import(&self.runs, options).map_err(|error| error.within(files))?;
        let runs = plural(found.totals.traces, "run");
        found.scenario.name = agents.first().map_or_else(String::new, |agent| shorten(&agent.name, LONGEST_TITLE));
        found.scenario.description = format!("Imported by agentboard from {runs} in {files}.");
        Ok(Import { reading: self.reading.clone(), found })
    }
}

impl Import {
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
            found.findings.push(ImportFinding::ChangedBySet);
        }
        Ok(())
    }
}
