//! Agents of many shapes, as runs that are built in code.

mod accuracy;
mod advice;
mod checks;
mod costs;
mod design;
mod samples;
mod stops;

use super::{FigureCheck, ImportOptions, Imported, import};
use crate::measure::runs::{Call, CallKind, CallUsage};
use crate::measure::traces::{Score, ScoreRule, Trace, Traces, Verdicts};
use crate::scenario::Step;

/// One run, call by call. A model call reads 1,000 tokens, writes 100 and takes a second, unless it is told otherwise.
struct Script<'a> {
    traces: &'a mut Traces,
    calls: Vec<Call>,
    scores: Vec<Score>,
    task: Option<String>,
    has_failed: bool,
}

impl Script<'_> {
    fn now(&self) -> f32 {
        self.calls.iter().map(|call| call.end).fold(0.0, f32::max)
    }

    fn push(&mut self, kind: CallKind, name: &str, usage: CallUsage) -> &mut Self {
        let name = self.traces.labels.add(name);
        let is_model = kind == CallKind::Model;
        let model = is_model.then(|| self.traces.labels.add("usual"));
        let (start, node) = (self.now(), is_model.then_some(name));
        self.calls.push(Call {
            kind,
            name,
            node,
            agent: None,
            model,
            start,
            end: start + 1.0,
            usage,
            has_failed: false,
            ends_failed_span: false,
        });
        self
    }

    fn model(&mut self, name: &str) -> &mut Self {
        let usage = CallUsage { input_tokens: Some(1000), output_tokens: Some(100), ..CallUsage::default() };
        self.push(CallKind::Model, name, usage)
    }

    fn tool(&mut self, name: &str) -> &mut Self {
        self.push(CallKind::Tool, name, CallUsage::default())
    }

    /// An agent that calls a tool between its turns, and reads 300 tokens more in each.
    fn agent(&mut self, name: &str, turns: u32) -> &mut Self {
        for turn in 0..turns {
            if turn > 0 {
                self.tool("search");
            }
            self.model(name).reading(1000 + 300 * turn);
            self.last().agent = self.last().node;
        }
        self
    }

    fn last(&mut self) -> &mut Call {
        self.calls.last_mut().unwrap()
    }

    fn reading(&mut self, tokens: u32) -> &mut Self {
        self.last().usage.input_tokens = Some(tokens);
        self
    }

    fn on(&mut self, model: &str) -> &mut Self {
        self.last().model = Some(self.traces.labels.add(model));
        self
    }

    fn during(&mut self, start: f32, end: f32) -> &mut Self {
        (self.last().start, self.last().end) = (start, end);
        self
    }

    fn ending_in_error(&mut self) {
        self.last().has_failed = true;
        self.has_failed = true;
    }

    fn scored(&mut self, step: Option<&str>, has_passed: bool) -> &mut Self {
        let step = step.map(|step| self.traces.labels.add(step));
        self.scores.push(Score { name: self.traces.labels.add("correct"), value: has_passed.into(), step });
        self
    }

    fn passing(&mut self, has_passed: bool) -> &mut Self {
        self.scored(None, has_passed)
    }
}

/// `play` is given the number of each run.
fn traces_of(runs: u32, mut play: impl FnMut(u32, &mut Script)) -> Traces {
    let mut traces = Traces::default();
    for number in 0..runs {
        let mut script = Script { traces: &mut traces, calls: vec![], scores: vec![], task: None, has_failed: false };
        play(number, &mut script);
        let seconds = Some(script.now());
        let Script { mut calls, scores, task, has_failed, .. } = script;
        calls.sort_by(|a, b| a.start.total_cmp(&b.start));
        let (agent, task) = (traces.labels.add("agent"), task.map(|task| traces.labels.add(&task)));
        let (id, calls, scores) = (number.to_string().into(), calls.into(), scores.into());
        traces.runs.push(Trace { id, agent, task, seconds, has_failed, calls, scores });
    }
    traces
}

/// Judged by the score `correct`, if there is one.
fn import_scored(traces: &Traces) -> Imported {
    let verdicts = Verdicts::of_score(traces, &ScoreRule { name: "correct".into(), ..ScoreRule::default() });
    let imported = import(&traces.clone().into_table(&verdicts.unwrap_or_default()), ImportOptions::default()).unwrap();
    imported.scenario.check().unwrap();
    imported
}

fn imported(runs: u32, play: impl FnMut(u32, &mut Script)) -> Imported {
    import_scored(&traces_of(runs, play))
}

impl Imported {
    fn step_names(&self) -> Vec<&str> {
        self.steps.iter().map(|step| step.name.as_str()).collect()
    }

    fn branch_runs(&self) -> Vec<(&str, u64)> {
        self.branches.iter().map(|branch| (branch.name.as_str(), branch.runs)).collect()
    }

    fn step(&self, name: &str) -> &Step {
        self.scenario.task.steps.list().iter().find(|step| step.name.as_deref() == Some(name)).unwrap()
    }

    fn lanes(&self) -> Vec<&str> {
        self.scenario.task.steps.list().iter().map(|step| step.lane.as_deref().unwrap_or("")).collect()
    }

    fn says(&self, words: &str) -> bool {
        self.findings.iter().any(|finding| finding.to_string().contains(words))
    }

    /// Asserts that each mean that was observed is given back within 1%.
    #[track_caller]
    fn assert_means_fit(&self) {
        let fit = &self.fit;
        for FigureCheck { observed, modelled, .. } in [fit.success, fit.tokens, fit.dollars, fit.seconds] {
            assert!(observed.is_none_or(|seen| (modelled.unwrap() - seen).abs() <= 0.01 * seen), "{fit:#?}");
        }
    }
}
