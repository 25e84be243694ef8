//! What advice had to do without: the things that the user lacks, and the design that nobody described.

use super::capability::Capability;
use super::scope::{has_nothing_to_split, has_traced_parts, is_from_results};
use crate::base::text::join_list;
use crate::scenario::{Scenario, Task};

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
