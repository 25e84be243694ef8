//! From the traces of an agent to a scenario that describes it. `import` does all of it.
//!
//! First the design is found: calls become `callers`, those become `units` (with `cycles` and a loop's tools folded
//! in), runs become `paths`, and `design` lists the steps. Then `tallies` adds up what each step did, and `outline`
//! makes the scenario. `fit` gives it its loops and costs, and `accuracy` shares out its errors.

mod accuracy;
mod callers;
mod check;
mod cycles;
mod design;
mod imported;
mod names;
mod outline;
mod overlap;
mod paths;
mod review;
mod tallies;
#[cfg(test)]
mod tests;
mod units;

use super::findings::ImportFinding;
use crate::base::{Error, Result};
use crate::measure::fit::{costs, loops};
use crate::measure::runs::{Labels, RunTable, StepTally};
use crate::scenario::{Scenario, StepKind};
use accuracy::AccuracyFit;
use check::{Durations, check_fit};
use design::Design;
pub use imported::{AccuracyMethod, FigureCheck, FitCheck, FoundBranch, FoundStep, ImportOptions, Imported};
pub use outline::free_handoffs;
use outline::{Owners, outline};
use tallies::tally_steps;

/// The scenario that gives back what the runs did, with how well it does. It has no name yet.
pub fn import(table: &RunTable, options: ImportOptions) -> Result<Imported> {
    let (runs, labels) = (table.steps(), &table.step_names);
    if runs.is_empty() || runs.iter().any(|run| run.calls.is_empty()) {
        return Err(Error::new("there is no run with a model call or a tool call")
            .help("export traces that hold the agent's own spans, with gen_ai.* or OpenInference attributes"));
    }
    let design = Design::of(table);
    let tallies = tally_steps(table, &design);
    let totals = tallies::totals(table);
    let durations = Durations::of_runs(table);

    let mut fit_findings = Vec::new();
    let mut scenario = outline(&design, &tallies, labels, options, &mut fit_findings)?;
    costs::widen_window(&mut scenario, runs);
    Owners::named_in(&design).apply_to(&mut scenario, &design, labels);
    scenario.check()?;
    if !costs::fit_tokens(&mut scenario, &tallies) {
        Owners::Steps.apply_to(&mut scenario, &design, labels);
        costs::fit_tokens(&mut scenario, &tallies);
    }
    fit_findings
        .extend(costs::fit_prices(&mut scenario, runs, &tallies, totals.cached_tokens)?.map(ImportFinding::Fit));
    if let Some(mean) = durations.mean() {
        fit_findings.extend(review::on_scaled_seconds(costs::fit_seconds(&mut scenario, &tallies, mean)));
    }
    let accuracy_fit = AccuracyFit { table, design: &design, tallies: &tallies };
    let methods = accuracy_fit.apply(&mut scenario, &mut fit_findings);

    let folded_runs = design.branches.list.iter().filter(|branch| branch.is_folded).map(|branch| branch.runs).sum();
    let mut imported = Imported {
        branches: found_branches(&accuracy_fit),
        steps: found_steps(&scenario, &tallies, &methods, labels),
        totals,
        described_runs: totals.traces - folded_runs,
        folded_runs,
        fit: check_fit(&scenario, table, &tallies, &durations),
        findings: Vec::new(),
        scenario,
    };
    imported.findings = [
        review::on_poor_fit(&imported.fit),
        review::on_accuracy(&imported, table.is_judged_by_steps),
        review::on_runs(&imported, design.branches.folded_paths),
        review::on_costs(&imported, &tallies),
        fit_findings,
    ]
    .concat();
    Ok(imported)
}

fn found_branches(fit: &AccuracyFit) -> Vec<FoundBranch> {
    let found = |(place, branch): (usize, &paths::Branch)| {
        let count = fit.count(Some(place));
        FoundBranch {
            name: fit.design.branch_names[place].clone(),
            share: branch.runs as f64 / fit.table.runs().len() as f64,
            runs: branch.runs,
            scored: count.trials,
            passed: count.passed,
            is_folded: branch.is_folded,
        }
    };
    fit.design.branches.list.iter().enumerate().map(found).collect()
}

fn found_steps(
    scenario: &Scenario,
    tallies: &[StepTally],
    methods: &[AccuracyMethod],
    labels: &Labels,
) -> Vec<FoundStep> {
    let steps = &scenario.task.steps;
    let found = |(entry, tally): (usize, &StepTally)| {
        let step = &steps.list()[entry];
        let name = steps.label(entry);
        let tools = tally.tools.iter().map(|&tool| names::plain(labels, tool));
        FoundStep {
            kind: step.kind.unwrap_or(StepKind::Model),
            runs: tally.visits,
            failures: tally.failures,
            turns: step.turns.map(|_| loops::as_taken(&tally.taken)),
            tools: tools.filter(|tool| !step.is_tool() || *tool != name).collect(),
            accuracy: methods[entry],
            name,
        }
    };
    tallies.iter().enumerate().map(found).collect()
}
