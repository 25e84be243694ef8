//! Which settings advice and the groups of a search may propose.

use super::capability::Capability;
use crate::engine::evaluate;
use crate::scenario::KeyScope;
use crate::scenario::Tag;
use crate::scenario::{Inference, Key, ModelProfile, Models, Name, Partition, Scenario, Step, Update, Value, fields};

/// A share of runs that is smaller than this would show as 0.0%.
const UNSEEN_SHARE: f64 = 5e-4;

/// Whether the scenario's figures come from real runs. Its advice is then held to what those runs can speak to.
pub fn is_from_results(scenario: &Scenario) -> bool {
    let lacks_something = Capability::ALL.into_iter().any(|means| means.is_missing(scenario));
    scenario.is_design_unknown() || (scenario.measured_with.is_some() && lacks_something)
}

/// Results of whole runs say nothing of their parts. Splitting their one step would gain only by assumption.
pub fn has_nothing_to_split(scenario: &Scenario) -> bool {
    is_from_results(scenario) && scenario.task.steps.total() == 1 && scenario.strategy.partition == Partition::Global
}

/// Whether real runs all but never stop, and no check could be added to stop them.
fn has_nothing_to_retry(scenario: &Scenario) -> bool {
    is_from_results(scenario)
        && Capability::Gate.is_missing(scenario)
        && Capability::Voting.is_missing(scenario)
        && !scenario.safeguards.can_reject()
        && scenario.safeguards.retries == 0
        && scenario.task.steps.checked() == 0
        && evaluate(scenario).stopped < UNSEEN_SHARE
}

/// Whether this is a built-in model that nobody has named or described. It is no rival for one that really ran.
pub fn is_made_up(model: Name, scenario: &Scenario) -> bool {
    is_from_results(scenario)
        && Models::is_built_in(model)
        && model != Name::STANDARD
        && *scenario.models.get(model) == ModelProfile::default_of(model)
        && scenario.named_models().all(|named| named != model)
}

/// Whether nothing says how this model would do on a step of real runs. It would seem just as good, at another price.
pub fn is_untried(model: Name, step: &Step, scenario: &Scenario) -> bool {
    let home = step.model.or(scenario.measured_with.map(|with| with.model)).unwrap_or(Name::STANDARD);
    let has_range = |name| scenario.stated_bounds(Key::of_model(name, &fields::MODEL_ERROR_FACTOR)).is_some();
    is_from_results(scenario)
        && model != home
        && step.measured_on(model).is_none_or(|on| on.accuracy.is_none())
        && scenario.models.get(model).error_factor == scenario.models.get(home).error_factor
        && !has_range(model)
        && !has_range(home)
}

/// Whether setting this key to the model would run some step on it untried.
fn runs_untried(key: Key, model: Name, scenario: &Scenario) -> bool {
    let is_moved = |(entry, step): &(usize, &Step)| match key.entry() {
        Some(own) => own == *entry,
        None => !step.is_tool() && (!key.is(&fields::STRATEGY_MODEL) || step.model.or(step.instead_model).is_none()),
    };
    scenario.task.steps.list().iter().enumerate().filter(is_moved).any(|(_, step)| is_untried(model, step, scenario))
}

/// Whether the parts are those that traces showed. What passes between them is in the steps' own figures, so another
/// layout would gain only by assumption.
pub fn has_traced_parts(scenario: &Scenario) -> bool {
    let handoff = &scenario.assumptions.handoff;
    let are_handoffs_free = handoff.tokens == 0 && handoff.seconds == 0.0;
    let is_laid_out = scenario.measured_usage && !scenario.task.steps.list().is_empty();
    is_laid_out && (scenario.is_design_unknown() || (is_from_results(scenario) && are_handoffs_free))
}

/// Whether another design for a traced agent leaves it its parts, and its loops their history.
pub fn keeps_traced_parts(design: &Scenario, traced: &Scenario) -> bool {
    let update = Key::from(&fields::STRATEGY_UPDATE);
    design.strategy.partition == traced.strategy.partition && may_propose(update, &update.get(design), traced)
}

/// Whether a real loop would lose nothing by forgetting its earlier turns, only because nobody said how it needs them.
fn forgets_for_free(key: Key, value: &Value, scenario: &Scenario) -> bool {
    key.is(&fields::STRATEGY_UPDATE)
        && *value == Value::Word(Update::Isolate.word())
        && is_from_results(scenario)
        && scenario.task.coupling.get() == 0.0
        && scenario.task.steps.list().iter().any(|step| step.turns.is_some() && step.added_tokens > Some(0))
}

/// Whether there are steps to choose among, and nothing to tell which of them errs.
pub fn lacks_step_shares(scenario: &Scenario) -> bool {
    !scenario.knows_step_shares() && scenario.task.steps.entries() > 1
}

/// Whether this is a key of one step whose gain depends on that step's share of the errors, which is unknown.
/// A step's turns and loud failures are seen without a score.
pub fn rests_on_unknown_share(key: Key, scenario: &Scenario) -> bool {
    let rests_on_what_was_seen = key.field == &fields::STEP_MAX_TURNS || key.field == &fields::STEP_FAIL_RETRIES;
    key.entry().is_some() && !rests_on_what_was_seen && lacks_step_shares(scenario)
}

pub fn may_propose(key: Key, value: &Value, scenario: &Scenario) -> bool {
    let is_idle = (key.is(&fields::STRATEGY_PARTITION) && has_nothing_to_split(scenario))
        || ((key.scope == KeyScope::Top && key.field.has(Tag::DividesWork)) && has_traced_parts(scenario))
        || (key.is(&fields::SAFEGUARDS_RETRIES) && has_nothing_to_retry(scenario));
    let is_unfounded = |model: Name| is_made_up(model, scenario) || runs_untried(key, model, scenario);
    let names_unfounded_model = key.field.kind.names_model()
        && scenario.models.names().any(|model| *value == model.into() && is_unfounded(model));
    // Mixed inference thinks on the weakest steps.
    let needs_weakest = key.is(&fields::STRATEGY_INFERENCE) && *value == Value::Word(Inference::Mixed.word());
    let is_blind = (needs_weakest && lacks_step_shares(scenario)) || forgets_for_free(key, value, scenario);
    *value == key.get(scenario)
        || (!is_idle && !is_blind && !names_unfounded_model && Capability::missing_for(key, value, scenario).is_none())
}
