//! A fit's costs, and success under each limit of turns.

use serde_json::{Map, Value as Json, json};

use super::{FitData, UNKNOWN_DESIGN};
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable};
use crate::base::text::{grouped, join_list};
use crate::measure::fit::{Cost, Fit, INFERRED, UnderLimit, success_under_limits};
use crate::measure::runs::Measure;
use crate::scenario::{Source, fields};

/// This many limits are listed one by one, in a table and in JSON.
const MOST_LIMITS_SHOWN: usize = 12;
const MOST_LIMITS_IN_JSON: usize = 300;

fn limits(observed: &FitData, fit: &Fit, most: usize) -> Vec<UnderLimit> {
    match (&observed.results, fit.turns) {
        (Some(results), Some(_)) => success_under_limits(&fit.scenario, &results.runs.turns_taken(), most),
        _ => Vec::new(),
    }
}

/// A cost's source, as the table and JSON name it.
fn basis(cost: &Cost) -> &'static str {
    match cost.source {
        Source::Measured => "measured",
        Source::StandIn(_) if cost.measure == Measure::Dollars => "priced",
        Source::StandIn(_) => "inferred",
        Source::User | Source::Preset => "given",
        Source::Default | Source::Evidence(_) => "default",
    }
}

/// Which of dollars, tokens and seconds were not measured, and what stands in for them.
pub fn unmeasured_costs(fit: &Fit) -> Option<String> {
    let sentence = |(wanted, rest): (&str, &str)| {
        let words: Vec<_> =
            fit.costs.iter().filter(|cost| basis(cost) == wanted).map(|cost| cost.measure.word()).collect();
        (!words.is_empty()).then(|| format!("The {} {rest}.", join_list(&words, "and")))
    };
    let inferred = match fit.costs[0].observed {
        Some(_) => "are inferred from the dollars, at the scenario's prices",
        None => "are inferred, as only a part of them was measured",
    };
    let cache = [&fields::PRICES_CACHE_DISCOUNT, &fields::PRICES_CACHE_PREMIUM];
    let priced = if cache.into_iter().any(|field| fit.scenario.source(field) == INFERRED) {
        "assume the scenario's prices, with cache reads at a tenth and writes at 1.25"
    } else {
        "are those of the tokens, at the scenario's prices"
    };
    let sentences = [
        ("inferred", inferred),
        ("priced", priced),
        ("given", "are those of the layers"),
        ("default", "are still defaults, not measurements"),
    ];
    sentences.into_iter().filter_map(sentence).reduce(|all, next| format!("{all} {next}"))
}

pub(super) fn json(observed: &FitData, fit: &Fit) -> Json {
    let task = &fit.scenario.task;
    let of_cost = |cost: &Cost| {
        let figures = json!({ "observed": cost.observed, "fitted": cost.fitted, "basis": basis(cost) });
        (cost.measure.word().to_owned(), figures)
    };
    let of_limit =
        |under: UnderLimit| json!({ "limit": under.limit, "observed": under.observed, "predicted": under.predicted });
    json!({
        "turn_accuracy": fit.turns.map(|_| task.accuracy.get()),
        "turns": fit.turns.map(|turns| json!({ "median": turns.median, "p95": turns.p95, "limit": turns.most })),
        "turn_limits": limits(observed, fit, MOST_LIMITS_IN_JSON).into_iter().map(of_limit).collect::<Json>(),
        "fails": task.fails.get(),
        "jitter": task.jitter,
        "costs": fit.costs.iter().map(of_cost).collect::<Map<_, _>>(),
        "design_known": fit.scenario.known.design,
    })
}

fn costs_table(fit: &Fit) -> TextTable {
    let mut table = TextTable::new(["a trial's", ">observed", ">fitted", "basis"]);
    for cost in &fit.costs {
        let shown = |amount| words::figure(cost.figure, amount);
        let observed = cost.observed.map_or("–".into(), shown);
        table.row([cost.measure.word().into(), observed, shown(cost.fitted), basis(cost).into()]);
    }
    table
}

fn limits_table(limits: &[UnderLimit]) -> TextTable {
    let mut table = TextTable::new([">turn limit", ">observed success", ">predicted"]);
    for under in limits {
        table.row([grouped(under.limit.into()), words::percent(under.observed), words::percent(under.predicted)]);
    }
    table
}

pub(super) fn add_to(mut report: Printout, observed: &FitData, fit: &Fit) -> Printout {
    if fit.costs.iter().any(|cost| cost.observed.is_some()) {
        report = report.table(costs_table(fit));
    }
    let columns = observed.results.as_ref().map(|results| &results.cost_columns).filter(|columns| !columns.is_empty());
    let read = columns.filter(|_| !observed.is_textbook).map(|columns| format!("Read {}.", columns.join(", ")));
    let loud = fit.has_fitted_fails.then(|| {
        format!(
            "Errored trials are loud failures, which stop {} of runs.",
            words::percent(fit.figures.stopped_by_failure)
        )
    });
    let sentences = read.into_iter().chain(unmeasured_costs(fit)).chain(loud);
    report = report.texts(sentences.reduce(|all, next| format!("{all} {next}")));
    let limits = limits(observed, fit, MOST_LIMITS_SHOWN);
    if !limits.is_empty() {
        report = report.table(limits_table(&limits));
    }
    report.texts((!fit.scenario.known.design).then(|| UNKNOWN_DESIGN.into()))
}
