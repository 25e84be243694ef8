//! Reasons that only some links have: another model, turns, loud failures, and what a checkpoint does beyond judging.

use super::{Reason, factor, label, sentences, share};
use crate::analysis::wording::words;
use crate::base::text::{grouped, plural};
use crate::engine::{Cause, RunPath, StepDetail};
use crate::scenario::{Field, Key, Name, Pick, Value, fields};

/// The model that a step runs on, against the one that its figures describe.
pub fn of_model(path: RunPath, detail: &StepDetail) -> Option<Reason> {
    let size = detail.factor(Cause::Model);
    if size == 1.0 {
        return None;
    }
    let scenario = path.scenario;
    let own = scenario.task.steps.list().get(detail.entry as usize).and_then(|step| step.model);
    let home = own.or(scenario.measured_with.map(|measured| measured.model)).unwrap_or(Name::STANDARD);
    Some(Reason {
        label: label(Cause::Model),
        size: factor(size),
        factor: size,
        because: format!("{}, not {home}", detail.model),
        sentence: sentences::of_cause(path, detail, Cause::Model),
        cause: Some(Cause::Model),
        keys: [detail.model, home].map(|model| Key::of_model(model, &fields::MODEL_ERROR_FACTOR)).into(),
        evidence: fields::MODEL_ERROR_FACTOR.literature,
    })
}

/// How many lanes the job needs, where the link is in a fork that can do without some.
pub fn of_spare_lanes(path: RunPath, link: usize) -> Option<Reason> {
    let part = &path.chain.parts[path.chain.block_of(link).part];
    let lanes = part.fork.as_ref().filter(|_| part.spare_lanes > 0)?.len() as u32;
    let because = format!("of {lanes} lanes must be right");
    Some(Reason::given("lanes needed", (lanes - part.spare_lanes).to_string(), &because, &fields::TASK_LANES_NEEDED))
}

/// A loop's turns and their limit, and a step's loud failures.
pub fn of_repetition(path: RunPath, link: usize) -> Vec<Reason> {
    let mut reasons = Vec::new();
    let (Some(repetition), Some(detail)) = (path.chain.repetition(link), path.chain.block_of(link).detail) else {
        return reasons;
    };
    let entry = detail.entry as usize;
    let own = |field| Key::of_entry(entry, field);
    let stops = path.chain.links[link].fails;
    if let Some(turns) = path.scenario.task.steps.list().get(entry).and_then(|step| step.turns()) {
        let because = format!("all must be right; mean {}", words::amount(repetition.mean_turns));
        let mut median = Reason::given("turns", words::amount(turns.median), &because, own(&fields::STEP_TURNS));
        median.sentence = format!("It takes about {} turns, and all must be right.", median.size);
        median.keys.push(own(&fields::STEP_TURNS_P95));
        reasons.push(median);
        let because = format!("{} of tries run out", words::percent(stops.turn_limit));
        let most = grouped(turns.most.into());
        let sentence = format!("{because} of turns, at the limit of {most}.");
        reasons.push(Reason::given("turn limit", most, &because, own(&fields::STEP_MAX_TURNS)).told(sentence));
    }
    if repetition.fails > 0.0 {
        let own_or_tasks = |of_step, of_task: &'static Field| {
            if own(of_step).get(path.scenario) == Value::Unset { Key::from(of_task) } else { own(of_step) }
        };
        let because = format!("{} of tries get no answer", words::percent(stops.failure));
        let key = own_or_tasks(&fields::STEP_FAILS, &fields::TASK_FAILS);
        let mut failures = Reason::given("loud failures", words::percent(repetition.fails), &because, key);
        failures.sentence = format!("{} of its calls fail, so {because}.", failures.size);
        failures.keys.push(own_or_tasks(&fields::STEP_FAIL_RETRIES, &fields::TASK_FAIL_RETRIES));
        reasons.push(failures);
    }
    reasons
}

/// The pick, the gate, the panel, the feedback and the escalation of the link's stage. None changes its first try.
pub fn of_checkpoint(path: RunPath, link: usize) -> Vec<Reason> {
    let tree = path.tree;
    let mut reasons = Vec::new();
    let mut holding = tree.stages.iter().filter(|stage| tree.node_of(stage).links().any(|links| links.link == link));
    let Some(stage) = holding.find(|stage| tree.can_reject(stage)) else { return reasons };
    let guard = tree.guard_of(stage);
    let last_step = tree.node_of(stage).links().rev().find_map(|links| path.chain.block_of(links.link).detail);
    let key = |field: &'static Field| {
        let in_check = last_step.filter(|_| stage.guard > 0).map(|last| Key::of_entry(last.entry as usize, field));
        in_check.filter(|key| key.get(path.scenario) != Value::Unset).unwrap_or(Key::from(field))
    };

    let because = match guard.pick {
        Pick::Majority => &format!("{} must agree", guard.quorum()),
        Pick::Plurality => "the commonest answer counts",
        Pick::Best => "any one that passes counts",
        Pick::Filtered => "the commonest that passes counts",
    };
    if guard.voters > 1 {
        let mut pick = Reason::given("candidates", guard.voters.to_string(), because, key(&fields::SAFEGUARDS_PICK));
        pick.sentence = format!("{} copies answer, and {because}.", guard.voters);
        pick.keys.push(key(&fields::SAFEGUARDS_VOTERS));
        reasons.push(pick);
    }
    if guard.gate.on && guard.gate.judges > 1 {
        let because = format!("{} must pass it", plural(guard.gate.quorum().into(), "judge"));
        let judges = guard.gate.judges.to_string();
        let mut panel = Reason::given("panel", judges, &because, key(&fields::SAFEGUARDS_GATE_JUDGES));
        panel.sentence = format!("Of {} judges, {} must pass it.", guard.gate.judges, guard.gate.quorum());
        panel.keys.push(key(&fields::SAFEGUARDS_GATE_CORRELATION));
        reasons.push(panel);
    }
    let own = &path.chain.links[link];
    if guard.retries > 0 && guard.retry_factor != 1.0 && own.calls_model {
        let because = format!("a retry is {} right", words::fine_percent(own.chance_on_retry(guard.retry_factor).yes));
        let size = factor(guard.retry_factor);
        let feedback = Reason::given("feedback", size, &because, key(&fields::SAFEGUARDS_RETRY_FACTOR));
        reasons.push(Reason { factor: guard.retry_factor, ..feedback }.told(format!("With feedback, {because}.")));
    }
    if guard.retries > 0 && guard.retry_share.get() < 1.0 {
        let because = "of the work is done again in a retry";
        reasons.push(Reason::given(
            "retry share",
            share(guard.retry_share),
            because,
            key(&fields::SAFEGUARDS_RETRY_SHARE),
        ));
    }
    let escalated = tree.escalated_chain(guard).and_then(|chain| chain.links.get(link));
    if let Some((model, escalated)) = guard.escalate.zip(escalated) {
        let accuracy = words::fine_percent(escalated.accuracy);
        let because = format!("right in a last try on {model}");
        let sentence = format!("A last try on the model {model} is right {accuracy} of the time.");
        reasons.push(Reason::given("escalation", accuracy, &because, key(&fields::SAFEGUARDS_ESCALATE)).told(sentence));
    }
    if guard.gate.on {
        let recall = key(&fields::SAFEGUARDS_GATE_RECALL);
        let size = words::value(&recall.effective(path.scenario));
        let mut gate = Reason::given("gate", size, "of errors are caught", recall);
        gate.sentence = format!("A check then catches {} of its errors.", gate.size);
        gate.keys.push(key(&fields::SAFEGUARDS_GATE_FALSE_ALARM));
        reasons.push(gate);
    }
    reasons
}
