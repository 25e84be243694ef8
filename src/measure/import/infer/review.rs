//! Looks over an imported scenario for what was assumed, and for what fits poorly.

use super::gate::GateKeys;
use super::imported::{AccuracyMethod, FitCheck, Imported};
use crate::measure::fit::{INFERRED, max_spread};
use crate::measure::import::findings::ImportFinding;
use crate::measure::runs::{Amount, Measure, StepTally};
use crate::scenario::{Name, Source};

/// Fewer runs than this say little of how often anything happens.
const FEW_RUNS: u64 = 20;

pub fn on_runs(imported: &Imported, folded_paths: usize) -> Vec<ImportFinding> {
    let mut findings = Vec::new();
    let totals = &imported.totals;
    if totals.traces < FEW_RUNS {
        findings.push(ImportFinding::FewRuns(totals.traces));
    }
    if let Some(folded) = imported.branches.iter().find(|branch| branch.is_folded) {
        findings.push(ImportFinding::RarePaths {
            runs: folded.runs,
            paths: folded_paths as u64,
            branch: folded.name.clone(),
        });
    }
    if totals.recovered_errors > 0 {
        findings.push(ImportFinding::RecoveredErrors(totals.recovered_errors));
    }
    findings
}

pub fn on_accuracy(imported: &Imported, is_judged_by_steps: bool) -> Vec<ImportFinding> {
    let scenario = &imported.scenario;
    let totals = &imported.totals;
    if !scenario.known.accuracy {
        // The report says so itself, with the scores that could replace the placeholders.
        return Vec::new();
    }
    let mut findings = Vec::new();
    let (scored, finished) = (imported.scored_finished_runs(), totals.traces - totals.failed_runs);
    if scored < finished {
        findings.push(ImportFinding::PartlyScored { scored, finished, has_failed_runs: totals.failed_runs > 0 });
    }
    if is_judged_by_steps {
        findings.push(ImportFinding::JudgedBySteps);
    }
    if let Some(repeats) = imported.repeats.as_ref().filter(|repeats| repeats.check.is_some()) {
        let keys = GateKeys::of(repeats.is_restart);
        let [recall, false_alarm] =
            [keys.recall, keys.false_alarm].map(|key| key.get(scenario).number().unwrap_or(0.0));
        if scenario.source(keys.false_alarm) != Source::Measured {
            findings.push(ImportFinding::AssumedFalseAlarms { false_alarm, recall });
        }
    }
    if !scenario.known.step_accuracy {
        let has_scored_steps = imported.steps.iter().any(|step| step.accuracy == AccuracyMethod::Scored);
        findings.push(if has_scored_steps { ImportFinding::UnscoredSteps } else { ImportFinding::ScoredAsWholeRuns });
    }
    let mut models = scenario.task.steps.list().iter().filter_map(|step| step.model);
    if models.next().is_some_and(|first| models.any(|other| other != first)) {
        findings.push(ImportFinding::ModelsNotCompared);
    }
    if scenario.task.spread >= max_spread() {
        findings.push(ImportFinding::SpreadAtCap(scenario.task.spread));
    } else if imported.spread_source() == INFERRED && imported.check().is_none() {
        findings.push(ImportFinding::SpreadFromSuccess(scenario.task.spread));
    }
    if !imported.is_spread_fitted() && scenario.task.spread > 0.0 {
        findings.push(ImportFinding::TypicalSpread(scenario.task.spread));
    }
    findings
}

/// The models that have no prices since none of their calls states its dollars, each with how many calls it made.
fn unpriced_models(imported: &Imported, tallies: &[StepTally]) -> Vec<(Name, u64)> {
    let scenario = &imported.scenario;
    let steps = || scenario.task.steps.list().iter().zip(tallies);
    let mut unpriced: Vec<(Name, u64)> = Vec::new();
    for model in steps().filter_map(|(step, _)| step.model) {
        let amounts = || steps().filter(|(step, _)| step.model == Some(model)).map(|(_, tally)| tally.dollars);
        let is_priced =
            scenario.models.get(model).input_per_million.is_some() || amounts().any(|amount| amount.stated.count > 0);
        if !is_priced && unpriced.iter().all(|(listed, _)| *listed != model) {
            unpriced.push((model, amounts().map(|amount| amount.calls).sum()));
        }
    }
    unpriced
}

pub fn on_costs(imported: &Imported, tallies: &[StepTally]) -> Vec<ImportFinding> {
    // How many calls state an amount, and how many there are.
    let stating = |amount_of: fn(&StepTally) -> Amount| -> [u64; 2] {
        let amounts = || tallies.iter().map(amount_of);
        [amounts().map(|amount| amount.stated.count).sum(), amounts().map(|amount| amount.calls).sum()]
    };
    let partly_known =
        |measure, known, calls| (known < calls).then_some(ImportFinding::PartlyKnownCost { measure, known, calls });
    let prices = &imported.scenario.prices;
    let assumed_prices = |model| ImportFinding::AssumedPrices {
        model,
        input: prices.input_per_million,
        output: prices.output_per_million,
    };

    let mut findings = Vec::new();
    match stating(|tally| tally.input).min(stating(|tally| tally.output)) {
        [0, calls] if calls > 0 => findings.push(ImportFinding::NoTokens),
        [known, calls] => findings.extend(partly_known(Measure::Tokens, known, calls)),
    }
    match stating(|tally| tally.dollars) {
        [0, calls] if calls > 0 => findings.push(assumed_prices(None)),
        [known, calls] => {
            let unpriced = unpriced_models(imported, tallies);
            let unpriced_calls: u64 = unpriced.iter().map(|(_, calls)| calls).sum();
            findings.extend(unpriced.iter().map(|(model, _)| assumed_prices(Some(*model))));
            findings.extend(partly_known(Measure::Dollars, known, calls - unpriced_calls));
        }
    }
    if imported.fit.seconds.observed.is_none() {
        findings.push(ImportFinding::NoSeconds);
    }
    findings
}

pub fn on_scaled_seconds(factor: f64) -> Option<ImportFinding> {
    const WORTH_SAYING: f64 = 0.05;
    ((factor - 1.0).abs() > WORTH_SAYING).then_some(ImportFinding::SecondsScaled(factor))
}

pub fn on_poor_fit(fit: &FitCheck) -> Vec<ImportFinding> {
    let findings = [
        (fit.success.is_poor, ImportFinding::PoorFitOfSuccess),
        (fit.tokens.is_poor, ImportFinding::PoorFit(Measure::Tokens)),
        // Dollars follow tokens, so prices are at fault only where the tokens fit.
        (fit.dollars.is_poor && !fit.tokens.is_poor, ImportFinding::PoorFit(Measure::Dollars)),
        (fit.seconds.is_poor, ImportFinding::PoorFit(Measure::Seconds)),
        (fit.median_seconds.is_poor || fit.p95_seconds.is_poor, ImportFinding::PoorFitOfPercentiles),
    ];
    findings.into_iter().filter(|(is_poor, _)| *is_poor).map(|(_, finding)| finding).collect()
}
