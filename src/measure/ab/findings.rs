//! What the user should know about a comparison, and about the scenario that was fitted to it. The report words it.

use super::matching::Miss;
use super::{AbTest, PairScenario, SideSummary, TaskList, TwoSides, Verdict};
use crate::measure::results::ResultsFinding;
use crate::measure::runs::Measure;

/// The overlap is given back if it is this near.
const NEAR: f64 = 0.005;

/// `side` is "A", "B" or "A and B".
#[derive(Clone, Debug)]
pub enum AbFinding {
    Unpaired {
        side: &'static str,
        tasks: TaskList,
    },
    Results {
        side: &'static str,
        finding: ResultsFinding,
    },
    PartlyKnownCost {
        side: &'static str,
        measure: Measure,
        known: u64,
        trials: u64,
    },

    // Of the scenario.
    TooClose,
    /// A passed every trial, or none.
    ExtremeBaseline {
        success: f64,
    },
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

fn sides(test: &AbTest) -> [(&'static str, &SideSummary); 2] {
    [("A", &test.a), ("B", &test.b)]
}

/// Which tasks were left out, how the files were read, and which costs only some trials give.
pub fn findings_on_data(test: &AbTest, data: &TwoSides) -> Vec<AbFinding> {
    let mut findings = Vec::new();
    for (side, summary) in sides(test).into_iter().filter(|(_, summary)| summary.unpaired.count > 0) {
        findings.push(AbFinding::Unpaired { side, tasks: summary.unpaired.clone() });
    }
    let [of_a, of_b] = data.findings();
    for finding in of_a {
        let side = if of_b.contains(finding) { "A and B" } else { "A" };
        findings.push(AbFinding::Results { side, finding: finding.clone() });
    }
    for finding in of_b.iter().filter(|finding| !of_a.contains(finding)) {
        findings.push(AbFinding::Results { side: "B", finding: finding.clone() });
    }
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
    if test.verdict() == Verdict::TooClose {
        findings.push(AbFinding::TooClose);
    }
    if !test.a.has_both_outcomes() {
        findings.push(AbFinding::ExtremeBaseline { success: test.a.success });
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
    if let Some(overlap) = pair.overlap {
        let (observed, modelled) = (1.0 - test.overlap.neither, overlap.either_passes);
        if (modelled - observed).abs() > NEAR {
            findings.push(AbFinding::OverlapMissed { observed, modelled });
        }
    }
    findings
}
