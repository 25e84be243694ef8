//! What the owner of an imported agent should know about the scenario's footing.

use super::imported::{AccuracyBasis, FitCheck, Imported, SpreadBasis};
use super::tallies::{Amount, StepTally};
use crate::base::text::{grouped, plural};
use crate::scenario::Name;

/// Fewer runs than this say little of how often anything happens.
const FEW_RUNS: u64 = 20;

pub fn on_runs(imported: &Imported, folded_paths: usize) -> Vec<String> {
    let mut notes = Vec::new();
    let totals = &imported.totals;
    if totals.traces < FEW_RUNS {
        let runs = plural(totals.traces, "run");
        notes.push(format!("All this rests on {runs}, so it may miss branches, and its turns and times are rough."));
    }
    if let Some(folded) = imported.branches.iter().find(|branch| branch.is_folded) {
        notes.push(format!(
            "{} took {}. They share the branch `{}`, which keeps their means but not all their steps.",
            plural(folded.runs, "run"),
            plural(folded_paths as u64, "rare path"),
            folded.name
        ));
    }
    if totals.recovered_errors > 0 {
        notes.push(format!(
            "The agent got over {}, which count in its turns and seconds, and not as failed runs.",
            plural(totals.recovered_errors, "failed call")
        ));
    }
    notes
}

pub fn on_accuracy(imported: &Imported, is_judged_by_steps: bool) -> Vec<String> {
    let scenario = &imported.scenario;
    let totals = &imported.totals;
    if !scenario.known.accuracy {
        // The report says so itself, with the scores that could replace them.
        return Vec::new();
    }
    let mut notes = Vec::new();
    let (scored, finished) = (imported.scored_finished_runs(), totals.traces - totals.failed_runs);
    if scored < finished {
        let [scored, all] = [scored, finished].map(grouped);
        let runs = if totals.failed_runs > 0 { "finished runs" } else { "runs" };
        notes.push(format!("Only {scored} of {all} {runs} have a verdict, and the accuracies go by those."));
    }
    if is_judged_by_steps {
        notes.push("Only steps have scores, so a run counts as passed where all its scored steps passed.".into());
    }
    if !scenario.known.step_accuracy {
        let has_scored_steps = imported.steps.iter().any(|step| step.accuracy == AccuracyBasis::Scored);
        notes.push(if has_scored_steps {
            "Some steps have no score, so their share of the wrong answers is unknown.".into()
        } else {
            "The score is for whole runs, so each branch is fitted, and each step's share of the wrong answers is \
             unknown."
                .into()
        });
    }
    let mut models = scenario.task.steps.list().iter().filter_map(|step| step.model);
    if models.next().is_some_and(|first| models.any(|other| other != first)) {
        notes.push(
            "Nothing says how a model would do on a step that it never ran, so advice moves no step to another. \
             Measure one, and give that step `on.MODEL.accuracy`."
                .into(),
        );
    }
    if imported.spread == SpreadBasis::Success {
        notes.push(format!(
            "Spread is fitted at {}, where the steps' counts come nearest to the observed success. That is rough \
             evidence: tasks that were run several times show it better.",
            scenario.task.spread
        ));
    }
    if imported.spread == SpreadBasis::Assumed && scenario.task.spread > 0.0 {
        notes.push(format!(
            "Spread is taken to be {}, which is typical of public results. Only tasks that were run several times, \
             with mixed verdicts, can show it.",
            scenario.task.spread
        ));
    }
    notes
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

pub fn on_costs(imported: &Imported, tallies: &[StepTally]) -> Vec<String> {
    let stating = |amount_of: fn(&StepTally) -> Amount| -> [u64; 2] {
        let amounts = || tallies.iter().map(amount_of);
        [amounts().map(|amount| amount.stated.count).sum(), amounts().map(|amount| amount.calls).sum()]
    };
    let only_some = |[stated, all]: [u64; 2], what: &str| {
        let counts = format!("{} of {}", grouped(stated), plural(all, "model call"));
        (stated < all).then(|| format!("Only {counts} state their {what}. The others are taken to be like them."))
    };
    let prices = &imported.scenario.prices;
    let tokens = stating(|tally| tally.input).min(stating(|tally| tally.output));
    let dollars = stating(|tally| tally.dollars);
    let on_tokens = match tokens {
        [0, calls] if calls > 0 => {
            Some("No model call states its tokens in full, so the missing ones are defaults.".into())
        }
        _ => only_some(tokens, "tokens"),
    };
    let assumed = format!(
        "assumed prices: ${} for a million tokens read, and ${} written",
        prices.input_per_million, prices.output_per_million
    );
    let on_dollars = match dollars {
        [0, calls] if calls > 0 => vec![format!("No model call states its dollars, so every model has {assumed}.")],
        [stated, calls] => {
            let unpriced = unpriced_models(imported, tallies);
            let unpriced_calls: u64 = unpriced.iter().map(|(_, calls)| calls).sum();
            let on_model =
                |(model, _): &(Name, u64)| format!("No call of `{model}` states its dollars, so it has {assumed}.");
            unpriced.iter().map(on_model).chain(only_some([stated, calls - unpriced_calls], "dollars")).collect()
        }
    };
    let is_untimed = imported.fit.seconds.observed.is_none();
    let on_seconds = is_untimed.then(|| "No run states its times, so the seconds are defaults.".into());
    on_tokens.into_iter().chain(on_dollars).chain(on_seconds).collect()
}

pub fn on_scaled_seconds(factor: f64) -> Option<String> {
    const WORTH_SAYING: f64 = 0.05;
    ((factor - 1.0).abs() > WORTH_SAYING).then(|| {
        format!(
            "The steps' seconds are {factor:.2} times their own, so that a run takes as long as it did. Calls that \
             overlap, and the wait for the slowest lane, make the difference."
        )
    })
}

pub fn on_poor_fit(fit: &FitCheck) -> Vec<String> {
    let reasons = [
        (fit.success.is_poor, "Success fits poorly: the scores of the steps, or of the branches, do not add up to it."),
        (fit.tokens.is_poor, "Tokens fit poorly: the model's loops and history do not follow these runs."),
        (fit.dollars.is_poor, "Dollars fit poorly: the models' prices do not explain what the calls cost."),
        (fit.seconds.is_poor, "Mean seconds fit poorly: the calls' own times do not add up to those of the runs."),
        (
            fit.median_seconds.is_poor || fit.p95_seconds.is_poor,
            "Percentiles of seconds fit poorly: in the model a call always takes the same time, and only branches and \
             turns make runs differ. Rely on the mean.",
        ),
    ];
    reasons.into_iter().filter(|(is_poor, _)| *is_poor).map(|(_, reason)| reason.into()).collect()
}
