//! What advice had to do without: the things that the user lacks, and the design that nobody described.

use serde_json::{Value as Json, json};

use super::capability::{Capability, CapabilityGain};
use super::report::{price, terms};
use super::scope::{has_nothing_to_split, has_traced_parts, is_from_results};
use super::{Advice, assumptions};
use crate::analysis::uncertainty;
use crate::analysis::wording::figures::{self, set_json};
use crate::analysis::wording::ticket::ticket;
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable, object};
use crate::base::text::join_list;
use crate::engine::Figure;
use crate::scenario::{Change, Scenario, Task};

pub fn name(capability: Capability) -> &'static str {
    match capability {
        Capability::Gate => "a gate",
        Capability::Voting => "voting",
        Capability::Human => "a human",
        Capability::FineTuning => "fine-tuning",
    }
}

/// "a gate, voting and a human", with any conjunction.
pub fn names(capabilities: &[Capability], conjunction: &str) -> String {
    join_list(capabilities.iter().copied().map(name), conjunction)
}

pub fn unknown_design(scenario: &Scenario) -> Option<String> {
    if scenario.traced_strategy().is_some() {
        let request = "The steps are known, but not which levers the agent uses, and it would gain nothing from one \
            that it has. Set those under both [strategy] and [measured_with], and then known.design = true.";
        return Some(request.into());
    }
    let question = "Nobody said which design these results came from, so the agent may use any lever already, and \
        would then gain nothing from it. Which design was it? Say so with `fit --measured-with STRATEGY`.";
    scenario.is_design_unknown().then(|| question.into())
}

/// Why no move splits the work, where none does.
pub fn unsplit(scenario: &Scenario) -> Option<String> {
    let reason = "Nodes and agents were not tried, since the results show each run as one step.";
    let of_traces = "Other nodes and agents were not tried, since traces do not show what a handoff costs.";
    let reason = has_nothing_to_split(scenario).then_some(reason);
    reason.or(has_traced_parts(scenario).then_some(of_traces)).map(String::from)
}

/// Results often hold no times, and the default would then pass for a measurement.
pub fn untimed(scenario: &Scenario) -> Option<String> {
    let task = &scenario.task;
    let is_default =
        task.seconds == Task::default().seconds && task.steps.list().iter().all(|step| step.seconds.is_none());
    (is_from_results(scenario) && is_default).then(|| "The times rest on a default, not on your results.".into())
}

/// The note for something that `--free` asks for by name.
pub fn borrowed(means: Capability) -> String {
    format!("{} is false, but --free asks for {}, so the search uses it", means.field().key, name(means))
}

/// What a search did without.
pub fn left_out(scenario: &Scenario, borrowed: &[Capability]) -> Option<String> {
    let is_left_out = |means: &Capability| means.is_missing(scenario) && !borrowed.contains(means);
    let missing: Vec<_> = Capability::ALL.into_iter().filter(is_left_out).collect();
    let names = (!missing.is_empty()).then(|| names(&missing, "or"))?;
    Some(format!("No design adds {names}, as [available] says. `advise` tells what each would be worth."))
}

/// "a gate", or "a human and a gate".
fn needs(worth: &CapabilityGain, scenario: &Scenario) -> String {
    names(&worth.needs(scenario), "and")
}

/// The best use of a missing thing. Nothing if no use of it gains.
fn best_use(worth: &CapabilityGain, scenario: &Scenario) -> Option<String> {
    let mut tickets = worth.settings.iter().map(|(key, value)| ticket(*key, value, scenario));
    let first = tickets.next()?;
    Some(tickets.fold(first, |so_far, ticket| format!("{so_far}, and {}", ticket.to_lowercase())))
}

fn sentence(worth: &CapabilityGain, scenario: &Scenario, advice: &Advice) -> String {
    match best_use(worth, scenario) {
        Some(best_use) => format!("{best_use}: {}.", price(&advice.now, &worth.figures)),
        None => "By itself it would gain nothing.".into(),
    }
}

/// "Not available: a gate +0.412 · voting +0.030". Nothing if no missing thing would gain.
pub fn worth_in_brief(scenario: &Scenario, advice: &Advice, by: Figure) -> Option<String> {
    let useful = advice.unavailable.iter().filter(|worth| !worth.settings.is_empty());
    let parts: Vec<_> =
        useful.map(|worth| format!("{} {}", needs(worth, scenario), words::signed(by, worth.gain))).collect();
    (!parts.is_empty()).then(|| format!("Not available: {}", parts.join(" · ")))
}

pub fn worth_table(scenario: &Scenario, advice: &Advice, by: Figure) -> Printout {
    let Some(first) = advice.unavailable.first() else { return Printout::default() };
    let mut table = TextTable::new([">gain", "95% interval", "best use"]);
    for worth in &advice.unavailable {
        let gain = words::signed(by, worth.gain);
        let Some(best_use) = best_use(worth, scenario) else {
            table.row([gain, String::new(), format!("With {}, nothing would be gained", name(worth.capability))]);
            continue;
        };
        let forecast = worth.forecast.as_ref();
        let interval = forecast.map(|forecast| uncertainty::report::gain_range(forecast, by)).unwrap_or_default();
        table.row([gain, interval, format!("With {}: {best_use}", needs(worth, scenario))]);
        table.row([String::new(), String::new(), terms(&advice.now, &worth.figures, forecast, scenario)]);
    }
    let mut how = format!("If you have one, say so, as in --set {}=true.", first.capability.field().key);
    if advice.unavailable.iter().any(|worth| worth.capability == Capability::Gate) {
        how += " The layers test-suite and llm-judge each say that you have a gate, and give it rates from public results.";
    }
    Printout::default().heading("Not available, and what each might be worth").table(table).text(how)
}

pub fn worth_json(scenario: &Scenario, advice: &Advice) -> Json {
    let of_worth = |worth: &CapabilityGain| {
        let set: Vec<_> = worth
            .settings
            .iter()
            .map(|(key, value)| Change { key: key.name(scenario), value: value.clone() })
            .collect();
        let described = json!({
            "name": worth.capability.field().leaf(),
            "key": worth.capability.field().key,
            "set": set_json(&set),
            "gain": worth.gain,
            "sentence": sentence(worth, scenario, advice),
        });
        object([described, figures::json(&worth.figures), assumptions::json(worth.forecast.as_ref(), scenario)])
    };
    advice.unavailable.iter().map(of_worth).collect()
}
