//! What an import gives back.

use crate::measure::import::findings::ImportFinding;
use crate::scenario::{Scenario, Source, Step, StepKind, Turns, fields};

#[derive(Clone, Copy, Debug, Default)]
pub struct ImportOptions {
    /// Leaves the textbook's assumptions in place of calibrated ones, and everything available.
    pub is_textbook: bool,
}

#[derive(Clone, Debug)]
pub struct Imported {
    pub scenario: Scenario,
    /// The largest first, and the folded one last. Where all runs take one path, the scenario declares none, and
    /// this holds that one path.
    pub branches: Vec<FoundBranch>,
    /// One for each entry of the scenario's list of steps, in its order.
    pub steps: Vec<FoundStep>,
    /// Where runs go back and try again.
    pub repeats: Option<FoundRepeats>,
    pub totals: Totals,
    /// The runs whose path the scenario has step by step, and those on rare paths, which share one branch.
    pub described_runs: u64,
    pub folded_runs: u64,
    pub fit: FitCheck,
    /// What was assumed, and what fits poorly.
    pub findings: Vec<ImportFinding>,
}

impl Imported {
    /// Measured on repeated tasks, inferred from how often whole runs pass, or neither.
    pub fn spread_source(&self) -> Source {
        self.scenario.source(&fields::TASK_SPREAD)
    }

    pub fn is_spread_fitted(&self) -> bool {
        matches!(self.spread_source(), Source::Measured | Source::StandIn(_))
    }

    /// Each step with its keys, and the check among them, in the order in which runs take them.
    pub fn pipeline(&self) -> Vec<(&FoundStep, &Step)> {
        let mut steps: Vec<_> = self.steps.iter().zip(self.scenario.task.steps.list()).collect();
        if let Some(check) = self.check() {
            steps.insert(check.place, (&check.found, &check.step));
        }
        steps
    }

    pub fn check(&self) -> Option<&FoundCheck> {
        self.repeats.as_ref()?.check.as_ref()
    }

    /// Of the runs that finished, how many have a verdict.
    pub fn scored_finished_runs(&self) -> u64 {
        self.branches.iter().map(|branch| branch.scored).sum()
    }
}

#[derive(Clone, Debug)]
pub struct FoundRepeats {
    /// Whether they are restarts of the whole run, and not retries of a stage.
    pub is_restart: bool,
    /// The most times that a run went back, and how many runs did at all.
    pub most: u32,
    pub runs: u64,
    pub limit: Limit,
    /// Nothing where only failures start a run again.
    pub check: Option<FoundCheck>,
}

/// What became of the runs that went back most often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Stops,
    /// They went on with their last answer, whatever the check said.
    Continues,
    /// They got through, so the real limit may be higher.
    NotReached,
}

/// The step that ends a stretch that repeats. The scenario has it as a gate.
#[derive(Clone, Debug)]
pub struct FoundCheck {
    pub found: FoundStep,
    /// Its branches and its model.
    pub step: Step,
    /// How many of the scenario's steps come before it, and the names of those that it judges.
    pub place: usize,
    pub judged: Vec<String>,
    pub verdicts: u64,
    pub rejections: u64,
}

#[derive(Clone, Debug)]
pub struct FoundBranch {
    pub name: String,
    pub share: f64,
    pub runs: u64,
    /// Of its runs that finished, how many have a verdict, and how many of those passed.
    pub scored: u64,
    pub passed: u64,
    /// Whether it stands for all the rare paths.
    pub is_folded: bool,
}

#[derive(Clone, Debug)]
pub struct FoundStep {
    pub name: String,
    pub kind: StepKind,
    /// How many runs took it, and how many ended at it in an error.
    pub runs: u64,
    pub failures: u64,
    /// For a loop, the median, the 95th percentile and the most of the turns that runs took.
    pub turns: Option<Turns>,
    /// Whether some runs failed at the most turns, which shows a limit.
    pub has_turn_limit: bool,
    /// The tools that were folded into it.
    pub tools: Vec<String>,
    pub accuracy: AccuracyMethod,
}

/// How a step's accuracy was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccuracyMethod {
    /// Scores on the step itself.
    Scored,
    /// It carries the wrong answers of its branch, alone or with others.
    OfBranch,
    /// It is taken to be faultless, since other steps carry the wrong answers.
    Faultless,
    Placeholder,
    /// It judges the work of others, and has the rates of a gate.
    Check,
}

/// Sums over all runs. Tokens and dollars are those that the traces state, and nothing where no call states any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub traces: u64,
    pub model_calls: u64,
    pub tool_calls: u64,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cached_tokens: Option<u64>,
    pub dollars: Option<f64>,
    /// The runs that have a verdict, and those that passed.
    pub scored_runs: u64,
    pub passed_runs: u64,
    /// The runs that ended in an error, and the calls whose error did not end their run.
    pub failed_runs: u64,
    pub recovered_errors: u64,
}

/// One figure of the traces beside the scenario's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FigureCheck {
    pub observed: Option<f64>,
    /// Nothing where it would rest on placeholders alone.
    pub modelled: Option<f64>,
    pub is_poor: bool,
}

/// Each is of one run, and a mean unless it is named otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FitCheck {
    pub success: FigureCheck,
    pub tokens: FigureCheck,
    pub dollars: FigureCheck,
    pub seconds: FigureCheck,
    pub median_seconds: FigureCheck,
    pub p95_seconds: FigureCheck,
}

impl FitCheck {
    /// Each comparison, with what it is of.
    pub fn rows(&self) -> [(&'static str, FigureCheck); 6] {
        [
            ("success", self.success),
            ("tokens", self.tokens),
            ("dollars", self.dollars),
            ("mean seconds", self.seconds),
            ("median seconds", self.median_seconds),
            ("95th-percentile seconds", self.p95_seconds),
        ]
    }
}
