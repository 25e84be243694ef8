//! From the traces of an agent to a scenario that describes it. `import` does all of it.
//!
//! First the design is found: runs that repeat a `stretch` are cut into `passes`, calls become `callers`, those become
//! `units` (with `cycles` and a loop's tools folded in), passes become `paths`, and `design` lists the steps. Then
//! `tallies` adds up what each step did, and `outline` makes the scenario. `fit` gives it its loops and costs, and
//! `accuracy` shares out its errors. A check becomes a `gate`, whose `rates` are fitted to its rejections.

mod accuracy;
mod callers;
mod check;
mod cycles;
mod design;
mod gate;
mod imported;
mod names;
mod outline;
mod overlap;
mod passes;
mod paths;
mod rates;
mod review;
mod stretch;
mod tallies;
#[cfg(test)]
mod tests;
mod units;

use super::findings::ImportFinding;
use crate::base::{Error, Result};
use crate::engine::CompiledScenario;
use crate::measure::fit::jitter::{RunTimes, fit_jitter};
use crate::measure::fit::{costs, loops};
use crate::measure::observe::{observed_beside, simulated_usage};
use crate::measure::runs::{Labels, RunTable, StepTally};
use crate::scenario::{Name, Scenario, Step, StepKind};
use accuracy::AccuracyFit;
use check::{Durations, check_fit};
use design::{Design, PlannedStep};
pub use gate::GateKeys;
use imported::FoundCheck;
pub use imported::{
    AccuracyMethod, FigureCheck, FitCheck, FoundBranch, FoundRepeats, FoundStep, ImportOptions, Imported, Limit,
};
pub use outline::free_handoffs;
use outline::{Owners, outline};
use passes::{Ending, Passes};
use tallies::{RunCounts, tally_steps};

/// The scenario that gives back what the runs did, with how well it does. It has no name yet.
pub fn import(table: &RunTable, options: ImportOptions) -> Result<Imported> {
    let (runs, labels) = (table.steps(), &table.step_names);
    if runs.is_empty() || runs.iter().any(|run| run.calls.is_empty()) {
        return Err(Error::new("there is no run with a model call or a tool call")
            .help("export traces that hold the agent's own spans, with gen_ai.* or OpenInference attributes"));
    }
    let passes = Passes::of(table);
    let design = Design::of(&passes);
    let (all_tallies, counts) = tally_steps(table, &passes, &design);
    let (tallies, of_check) = all_tallies.split_at(design.steps.len());
    let totals = tallies::totals(table, &passes);
    let durations = Durations::of_runs(table);

    let mut fit_findings = Vec::new();
    let mut scenario = outline(&design, tallies, labels, options, &mut fit_findings)?;
    costs::widen_window(&mut scenario, runs);
    Owners::named_in(&design).apply_to(&mut scenario, &design, labels);
    scenario.check()?;
    if !costs::fit_tokens(&mut scenario, tallies) {
        Owners::Steps.apply_to(&mut scenario, &design, labels);
        costs::fit_tokens(&mut scenario, tallies);
    }
    let accuracy_fit = AccuracyFit { table, passes: &passes, design: &design, tallies };
    let methods = accuracy_fit.apply(&mut scenario, &mut fit_findings);
    fit_findings.extend(costs::fit_prices(&mut scenario, runs, tallies, totals.cached_tokens)?.map(ImportFinding::Fit));
    if let [tally] = of_check {
        gate::fit_gate_costs(&mut scenario, &design, tally);
    }
    if let Some(mean) = durations.mean() {
        fit_findings.extend(review::on_scaled_seconds(costs::fit_seconds(&mut scenario, tallies, mean)));
    }
    if let Some(times) = RunTimes::of_runs(table) {
        fit_jitter(&mut scenario, times);
    }
    let model = CompiledScenario::new(scenario.clone());
    let simulated = simulated_usage(&model);
    let fit = check_fit(&model, &simulated, table, &all_tallies, &durations);
    scenario.observed = Some(observed_beside(table, &scenario, Some(simulated)));

    let found = FoundSteps { design: &design, tallies: &all_tallies, counts: &counts, labels };
    let folded_runs = design.branches.list.iter().filter(|branch| branch.is_folded).map(|branch| branch.runs).sum();
    let mut imported = Imported {
        branches: found_branches(&accuracy_fit),
        steps: found.steps(&scenario, &methods),
        repeats: found.repeats(&passes),
        totals,
        described_runs: totals.traces - folded_runs,
        folded_runs,
        fit,
        findings: Vec::new(),
        scenario,
    };
    imported.findings = [
        review::on_poor_fit(&imported.fit),
        review::on_accuracy(&imported, table.is_judged_by_steps),
        review::on_runs(&imported, design.branches.folded_paths),
        review::on_costs(&imported, &all_tallies),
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

/// What was seen of each step of the design, and then of its check.
struct FoundSteps<'a> {
    design: &'a Design,
    tallies: &'a [StepTally],
    counts: &'a [RunCounts],
    labels: &'a Labels,
}

impl FoundSteps<'_> {
    fn step(&self, place: usize, name: String, step: &Step, accuracy: AccuracyMethod) -> FoundStep {
        let tally = &self.tallies[place];
        let tools = tally.tools.iter().map(|&tool| names::plain(self.labels, tool));
        FoundStep {
            kind: step.kind.unwrap_or(StepKind::Model),
            runs: self.counts[place].taking,
            failures: self.counts[place].ending,
            turns: step.turns.map(|_| loops::as_taken(&tally.taken)),
            has_turn_limit: step.turns.is_some() && loops::at_limit(tally) > 0,
            tools: tools.filter(|tool| !step.is_tool() || *tool != name).collect(),
            accuracy,
            name,
        }
    }

    fn steps(&self, scenario: &Scenario, methods: &[AccuracyMethod]) -> Vec<FoundStep> {
        let steps = &scenario.task.steps;
        let found = |(entry, step)| self.step(entry, steps.label(entry), step, methods[entry]);
        steps.list().iter().enumerate().map(found).collect()
    }

    fn check(&self, check: &PlannedStep, passes: &Passes) -> FoundCheck {
        let Design { steps, units, branch_names, .. } = self.design;
        let tally = &self.tallies[steps.len()];
        let own_branches = check.branches.iter().filter(|_| check.branches.len() < branch_names.len());
        let step = Step {
            kind: check.unit.filter(|&unit| units.list[unit].is_tool).map(|_| StepKind::Tool),
            branches: own_branches.map(|&branch| Name::new(&branch_names[branch])).collect(),
            model: tally.usual_model().map(|(model, _)| outline::model_name(self.labels, model)),
            ..Step::default()
        };
        FoundCheck {
            found: self.step(steps.len(), check.name.clone(), &step, AccuracyMethod::Check),
            step,
            place: steps.iter().rposition(|step| step.is_repeated).map_or(steps.len(), |last| last + 1),
            judged: steps.iter().filter(|step| step.is_repeated).map(|step| step.name.clone()).collect(),
            verdicts: tally.visits,
            rejections: passes.list.iter().filter(|pass| pass.ending == Ending::Rejected).count() as u64,
        }
    }

    fn repeats(&self, passes: &Passes) -> Option<FoundRepeats> {
        let design = self.design;
        (design.repeats > 0).then(|| FoundRepeats {
            is_restart: design.is_restart,
            most: design.repeats,
            runs: passes.list.iter().filter(|pass| pass.number == 1).count() as u64,
            limit: design.limit,
            check: design.check.as_ref().map(|check| self.check(check, passes)),
        })
    }
}
