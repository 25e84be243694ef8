//! Where the money went.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::measure::runs::{Call, Label, Measure, RunTable};

/// What one step or model cost.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoneyShare {
    pub name: String,
    /// The mean over all runs, also those that did not use it.
    pub dollars: f64,
    /// Of all that the calls cost.
    pub share: f64,
}

/// The share of the dollars that went on runs that failed. Nothing unless judged runs cost something.
pub fn share_spent_on_failures(table: &RunTable) -> Option<f64> {
    let (mut on_errors, mut on_finished, mut on_judged, mut on_wrong) = (0.0, 0.0, 0.0, 0.0);
    for (run, dollars) in table.amounts(Measure::Dollars) {
        if run.errored {
            on_errors += dollars;
            continue;
        }
        on_finished += dollars;
        on_judged += if run.verdict.is_some() { dollars } else { 0.0 };
        on_wrong += if run.verdict == Some(false) { dollars } else { 0.0 };
    }
    // As in a table's success, the judged runs stand for all that finished.
    let on_failures = on_errors + if on_finished > 0.0 { on_finished * on_wrong / on_judged } else { 0.0 };
    Some(on_failures / (on_errors + on_finished)).filter(|share| share.is_finite() && table.has_verdicts())
}

/// The dearest first. A tool's cost goes to the node or agent that called it. Empty unless calls state their cost.
pub fn dollars_by_step(table: &RunTable) -> Vec<MoneyShare> {
    dollars_by(table, |call| Some(if call.is_answered() { call.name } else { call.node.unwrap_or(call.name) }))
}

/// The dearest first. Calls that name no model are in no share.
pub fn dollars_by_model(table: &RunTable) -> Vec<MoneyShare> {
    dollars_by(table, |call| call.model)
}

fn dollars_by(table: &RunTable, name_of: fn(&Call) -> Option<Label>) -> Vec<MoneyShare> {
    let mut sums: BTreeMap<Label, f64> = BTreeMap::new();
    let (mut total, mut runs) = (0.0, 0.0);
    let priced = table.steps().iter().enumerate().filter(|(row, _)| table.spent(*row, Measure::Dollars).is_some());
    for (_, steps) in priced {
        runs += 1.0;
        for call in &steps.calls {
            let dollars = call.dollars().unwrap_or(0.0);
            total += dollars;
            if let Some(name) = name_of(call).filter(|_| dollars > 0.0) {
                *sums.entry(name).or_default() += dollars;
            }
        }
    }
    let share = |(name, sum): (Label, f64)| MoneyShare {
        name: table.step_names.text(name).into(),
        dollars: sum / runs,
        share: sum / total,
    };
    let mut shares: Vec<_> = sums.into_iter().map(share).collect();
    shares.sort_by(|one, other| other.share.total_cmp(&one.share));
    shares
}
