//! What the user should know about a comparison, and about the scenario that was fitted to it. The report words it.

use super::inert::has_labels;
use super::matching::Miss;
use super::pairing::Pairing;
use super::{AbTest, PairScenario, Sampling, SideSummary, TaskList, TwoSides, Verdict};
use crate::measure::note::{Finding, Severity};
use crate::measure::results::{ResultsFinding, TrialOddity};
use crate::measure::runs::Measure;
use crate::scenario::fields::STRATEGY_PARTITION;

/// The overlap is given back if it is this near.
const NEAR: f64 = 0.005;

/// `side` is "A", "B" or "A and B".
#[derive(Clone, Debug)]
pub enum AbFinding {
    /// A side names no task, so the runs are compared unpaired.
    NoTasks,
    /// A column that plainly groups the tasks.
    GroupingColumn(String),
    RunsWithoutTask {
        side: &'static str,
        runs: u64,
    },
    Unpaired {
        side: &'static str,
        tasks: TaskList,
    },
    Results {
        side: &'static str,
        finding: ResultsFinding,
    },
    Traces {
        side: &'static str,
        note: String,
    },
    PartlyKnownCost {
        side: &'static str,
        measure: Measure,
        known: u64,
        trials: u64,
    },

    // Of the scenario.
    TooClose,
    /// A side passed every trial, or none.
    ExtremeSuccess {
        side: &'static str,
        success: f64,
    },
    /// No value of this key gives B's success.
    FallsShort(String),
    /// The steps' labels keep a partition's `work_factor` from acting.
    WorkIsLabelled,
    Missed {
        side: &'static str,
        miss: Miss,
    },
    ErrorsAsWrongAnswers {
        side: &'static str,
        errored: u64,
        trials: u64,
    },
    CostsAssumed(Vec<Measure>),
    /// The share of tasks that at least one side passes.
    OverlapMissed {
        observed: f64,
        modelled: f64,
    },
}

impl Finding for AbFinding {
    fn severity(&self) -> Severity {
        match self {
            Self::Results { finding, .. } => finding.severity(),
            Self::RunsWithoutTask { .. } | Self::Unpaired { .. } => Severity::LostData,
            _ => Severity::Remark,
        }
    }
}

fn sides(test: &AbTest) -> [(&'static str, &SideSummary); 2] {
    [("A", &test.a), ("B", &test.b)]
}

/// Each item with the sides that have it.
fn by_side<T: PartialEq>([of_a, of_b]: [&[T]; 2]) -> impl Iterator<Item = (&'static str, &T)> {
    let first = of_a.iter().map(move |item| (if of_b.contains(item) { "A and B" } else { "A" }, item));
    first.chain(of_b.iter().filter(move |item| !of_a.contains(item)).map(|item| ("B", item)))
}

/// How the runs were paired, which were left out, and how the files were read.
pub fn findings_on_reading(pairing: &Pairing, data: &TwoSides, compares_scores: bool) -> Vec<AbFinding> {
    let mut findings = Vec::new();
    let grouping_columns = data.runs.iter().flat_map(|runs| &runs.grouping_columns);
    match pairing.sampling {
        Sampling::Unpaired => findings.push(AbFinding::NoTasks),
        Sampling::Tasks => findings.extend(grouping_columns.clone().next().cloned().map(AbFinding::GroupingColumn)),
        Sampling::Clusters => {}
    }
    for (side, own) in ["A", "B"].into_iter().zip(&pairing.sides) {
        if own.unpaired.count > 0 {
            findings.push(AbFinding::Unpaired { side, tasks: own.unpaired.clone() });
        }
        if !own.without_task.is_empty() {
            findings.push(AbFinding::RunsWithoutTask { side, runs: own.without_task.len() as u64 });
        }
    }
    let is_said_otherwise = |finding: &ResultsFinding| match finding {
        ResultsFinding::PossibleTaskColumn { column, .. } => {
            pairing.sampling == Sampling::Clusters || grouping_columns.clone().any(|own| own == column)
        }
        ResultsFinding::Oddity { oddity: TrialOddity::PartialScore | TrialOddity::ScoreAboveOne, .. } => {
            compares_scores
        }
        _ => false,
    };
    let of_results = by_side(data.runs.each_ref().map(|runs| &runs.findings[..]));
    for (side, finding) in of_results.filter(|(_, finding)| !is_said_otherwise(finding)) {
        findings.push(AbFinding::Results { side, finding: finding.clone() });
    }
    let of_traces = by_side(data.runs.each_ref().map(|runs| &runs.notes[..]));
    findings.extend(of_traces.map(|(side, note)| AbFinding::Traces { side, note: note.clone() }));
    findings
}

/// Which costs only some trials give.
pub fn findings_on_costs(test: &AbTest) -> Vec<AbFinding> {
    let mut findings = Vec::new();
    for (side, summary) in sides(test) {
        for measure in [Measure::Dollars, Measure::Tokens, Measure::Seconds] {
            let (known, trials) = (summary.spending[measure].count, summary.trials.trials());
            if (1..trials).contains(&known) {
                findings.push(AbFinding::PartlyKnownCost { side, measure, known, trials });
            }
        }
    }
    findings
}

/// Each side whose errored trials the scenario has as wrong answers.
pub fn findings_on_errors(test: &AbTest) -> impl Iterator<Item = AbFinding> {
    let errored = sides(test).into_iter().filter(|(_, summary)| summary.errored > 0);
    errored.map(|(side, summary)| AbFinding::ErrorsAsWrongAnswers {
        side,
        errored: summary.errored,
        trials: summary.trials.trials(),
    })
}

/// Where the scenario is no measurement, or does not give back what was observed.
pub fn findings_on_scenario(test: &AbTest, pair: &PairScenario) -> Vec<AbFinding> {
    let mut findings = Vec::new();
    if test.success.verdict() == Verdict::TooClose {
        findings.push(AbFinding::TooClose);
    }
    for (side, summary) in sides(test).into_iter().filter(|(_, summary)| !summary.has_both_outcomes()) {
        findings.push(AbFinding::ExtremeSuccess { side, success: summary.success });
    }
    if pair.falls_short {
        findings.push(AbFinding::FallsShort(pair.lever.error_factor.name(&pair.scenario)));
    }
    if pair.lever.key.is(&STRATEGY_PARTITION) && has_labels(&pair.scenario) {
        findings.push(AbFinding::WorkIsLabelled);
    }
    for (side, misses) in ["A", "B"].into_iter().zip(&pair.misses) {
        findings.extend(misses.iter().map(|&miss| AbFinding::Missed { side, miss }));
    }
    findings.extend(findings_on_errors(test));
    let is_unknown = |measure: &Measure| test.a.spending[*measure].count == 0 || test.b.spending[*measure].count == 0;
    let unknown: Vec<_> = [Measure::Dollars, Measure::Seconds].into_iter().filter(is_unknown).collect();
    if !unknown.is_empty() {
        findings.push(AbFinding::CostsAssumed(unknown));
    }
    if let Some((overlap, fit)) = test.overlap.zip(pair.overlap) {
        let (observed, modelled) = (1.0 - overlap.neither, fit.either_passes);
        if (modelled - observed).abs() > NEAR {
            findings.push(AbFinding::OverlapMissed { observed, modelled });
        }
    }
    findings
}
