//! Things in a scenario that are allowed, and are probably not what was meant.

use super::{Block, CompiledScenario};
use crate::base::text::grouped;
use crate::scenario::Tag;
use crate::scenario::calibration::{LLM_JUDGE, TEST_SUITE, values_of};
use crate::scenario::{
    Cache, Check, CheckEvery, Fallback, Field, Key, Pick, Safeguards, Scenario, Section, Step, Topology, Update, Value,
    fields,
};

pub fn warnings(compiled: &CompiledScenario) -> Vec<String> {
    let scenario = &compiled.scenario;
    let found = [
        window_overflows(compiled),
        summary_is_never_cached(compiled),
        unused_checkpoint_gate(scenario),
        unused_final_gate(scenario),
        unused_gate_in_check(scenario),
        end_meets_own_checks(scenario),
        checkpoints_shorten_a_check(scenario),
        escalation_never_reached(scenario),
        lanes_spelled_alike(scenario),
        lever_forks_dependent_steps(scenario),
        one_failure_redoes_everything(scenario),
        pick_without_judge(scenario),
        human_redoes_loop(scenario),
    ];
    found.into_iter().flatten().collect()
}

fn window_overflows(compiled: &CompiledScenario) -> Option<String> {
    if compiled.scenario.strategy.update != Update::Append {
        return None;
    }
    let keep = compiled.scenario.assumptions.append.keep;
    let mut blocks = compiled.paths_taken().flat_map(|path| &path.chain.blocks);
    let block = blocks.find(|block| block.detail.is_some_and(|detail| detail.held > keep.into()))?;
    Some(format!(
        "the window overflows at step {}: history outgrows {} ({} tokens)",
        block.step + 1,
        fields::ASSUMPTIONS_UPDATE_APPEND_KEEP.key,
        grouped(keep.into())
    ))
}

fn summary_is_never_cached(compiled: &CompiledScenario) -> Option<String> {
    let Scenario { task, strategy, prices, assumptions, .. } = &compiled.scenario;
    let update = &assumptions.summarize;
    let caches_history = prices.has_cache() && prices.cache == Cache::History;
    if strategy.update != Update::Summarize || update.shrink_to.get() < 1.0 || !caches_history {
        return None;
    }
    let drops_history = |block: &Block| {
        let Some(detail) = block.detail else { return false };
        let Some(step) = task.steps.list().get(detail.entry as usize) else { return update.drops(detail.held) };
        // A loop is taken at its 95th percentile, since nearly any loop could run long enough.
        let turns = step.turns().map_or(1.0, |turns| turns.p95.round().min(turns.most.into()));
        let added = f64::from(step.added_tokens.unwrap_or(task.added_tokens));
        !step.is_tool() && update.drops(detail.held + (turns - 1.0) * added)
    };
    compiled.paths_taken().flat_map(|path| &path.chain.blocks).any(drops_history).then(|| {
        format!(
            "summarize keeps a window that slides, so its history is never cached: for an agent that compacts, set \
             {} below 1, such as 0.3",
            fields::ASSUMPTIONS_UPDATE_SUMMARIZE_SHRINK_TO.key
        )
    })
}

fn gate_details(section: Section) -> impl Iterator<Item = &'static Field> {
    section.fields().filter(|field| field.has(Tag::GateDetail))
}

/// The details of a section's gate that the user has changed.
fn changed_gate_details(section: Section, scenario: &Scenario) -> Vec<&'static Field> {
    let defaults = Scenario::default();
    let mut changed: Vec<_> =
        gate_details(section).filter(|field| field.get(scenario).number() != field.get(&defaults).number()).collect();
    // A calibration gives both gates their rates. One warning is enough, and none once either gate is on.
    let has_rates_of = |layer: &&str| values_of(layer).all(|(field, value)| field.get(scenario) == *value);
    let calibration = [LLM_JUDGE, TEST_SUITE].into_iter().find(has_rates_of);
    if let Some(layer) = calibration.filter(|_| section == Section::WholeRun || scenario.whole_run.gate.on) {
        changed.retain(|field| values_of(layer).all(|(set, _)| set != *field));
    }
    changed
}

/// The warning that these details are unused because `switch` is off.
fn no_gate_uses(details: &[&Field], switch: &Field) -> Option<String> {
    let keys: Vec<_> = details.iter().map(|field| field.key).collect();
    (!keys.is_empty()).then(|| format!("no gate uses {}: set {} = true", keys.join(", "), switch.key))
}

fn has_gate(check: &Check, scenario: &Scenario) -> bool {
    check.over(&scenario.safeguards).gate.on
}

fn unused_checkpoint_gate(scenario: &Scenario) -> Option<String> {
    if scenario.safeguards.gate.on {
        return None;
    }
    let is_inherited = |field: &Field| {
        scenario.task.steps.checks().any(|check| has_gate(check, scenario) && check.get(field) == Value::Unset)
    };
    let mut unused = changed_gate_details(Section::Safeguards, scenario);
    unused.retain(|field| !is_inherited(field));
    no_gate_uses(&unused, &fields::SAFEGUARDS_GATE)
}

fn unused_final_gate(scenario: &Scenario) -> Option<String> {
    if scenario.whole_run.gate.on {
        return None;
    }
    no_gate_uses(&changed_gate_details(Section::WholeRun, scenario), &fields::WHOLE_RUN_GATE)
}

fn unused_gate_in_check(scenario: &Scenario) -> Option<String> {
    let defaults = Scenario::default();
    let changes = |check: &Check, field: &Field| {
        let value = check.get(field);
        value != Value::Unset && value != field.get(&defaults)
    };
    let describes_absent_gate = |check: &Check| {
        !has_gate(check, scenario) && gate_details(Section::Safeguards).any(|field| changes(check, field))
    };
    let steps = &scenario.task.steps;
    let entry = steps.list().iter().position(|step| step.check.as_ref().is_some_and(describes_absent_gate))?;
    Some(format!("no gate uses the gate keys in the check of {}: add gate = true to it", steps.label(entry)))
}

fn end_meets_own_checks(scenario: &Scenario) -> Option<String> {
    const WARNING: &str = "check_every = \"end\" meets steps with their own check: the last checkpoint judges only \
        the steps after them";
    let has_own_checks = scenario.task.steps.checks().next().is_some();
    (scenario.safeguards.check_every == CheckEvery::End && has_own_checks).then(|| WARNING.into())
}

fn checkpoints_shorten_a_check(scenario: &Scenario) -> Option<String> {
    let CheckEvery::Steps(every) = scenario.safeguards.check_every else { return None };
    let covers_more = |step: &Step| step.check.as_ref().is_some_and(|check| check.covers > Some(every));
    let steps = &scenario.task.steps;
    let entry = steps.list().iter().position(covers_more).filter(|_| scenario.safeguards.can_reject())?;
    Some(format!(
        "the checkpoints of [safeguards] leave the check of {} fewer steps than it covers: raise \
         safeguards.check_every, or set those safeguards in that check",
        steps.label(entry)
    ))
}

fn escalation_never_reached(scenario: &Scenario) -> Option<String> {
    let is_idle = |step: &Step| {
        let Some(check) = &step.check else { return false };
        let names_model = check.get(&fields::SAFEGUARDS_ESCALATE) != Value::Unset;
        let guard = check.over(&scenario.safeguards);
        let may_fail = |other: &Step| {
            let shares_path = step.branches.is_empty() || step.branches.iter().any(|name| other.is_on(Some(*name)));
            shares_path && other.can_fail(&scenario.task)
        };
        names_model
            && guard.escalate.is_some()
            && !guard.can_reject()
            && !scenario.task.steps.list().iter().any(may_fail)
    };
    let entry = scenario.task.steps.list().iter().position(is_idle)?;
    Some(format!(
        "the check of {} rejects nothing, so it never escalates: add gate = true to it",
        scenario.task.steps.label(entry)
    ))
}

/// Steps that are listed have an order, and coupled ones need each other's details. The lever heeds neither.
fn lever_forks_dependent_steps(scenario: &Scenario) -> Option<String> {
    const WARNING: &str = "topology = parallel runs steps side by side that may depend on each other: \
        label the independent ones with lane";
    const LEAST_DEPENDENT_COUPLING: f64 = 0.1;
    let (lever, task) = (Key::from(&fields::STRATEGY_TOPOLOGY), &scenario.task);
    let is_parallel = |setting: Value| setting == Value::Word(Topology::Parallel.word());
    let forks = !lever.is_locked(scenario) && is_parallel(lever.setting_in_force(&lever.get(scenario), scenario));
    let may_depend = task.steps.list().len() > 1 || task.coupling.get() >= LEAST_DEPENDENT_COUPLING;
    (forks && may_depend && task.steps.total() > 1).then(|| WARNING.into())
}

fn lanes_spelled_alike(scenario: &Scenario) -> Option<String> {
    let letters = |lane: &str| lane.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let pairs = scenario.task.steps.list().windows(2);
    let mut neighbours = pairs.filter_map(|pair| pair[0].lane.as_ref().zip(pair[1].lane.as_ref()));
    let (a, b) = neighbours.find(|(a, b)| a != b && letters(a) == letters(b))?;
    Some(format!("`{a}` and `{b}` are two lanes, side by side: spell them alike if they are one"))
}

fn one_failure_redoes_everything(scenario: &Scenario) -> Option<String> {
    const WARNING: &str = "no checkpoint can reject, so with safeguards.retries one loud failure redoes every step: \
        set task.fail_retries to send only the failed step again";
    let task = &scenario.task;
    let fails_loudly = |step: &Step| step.fails.unwrap_or(task.fails).get() > 0.0;
    let can_fail = match task.steps.list() {
        [] => task.can_fail(),
        listed => listed.iter().any(fails_loudly),
    };
    let can_reject = scenario.all_safeguards().any(|guard| guard.can_reject());
    (can_fail && scenario.safeguards.retries > 0 && !can_reject).then(|| WARNING.into())
}

fn pick_without_judge(scenario: &Scenario) -> Option<String> {
    let lacks_judge = |guard: &Safeguards| {
        let needs_judge = guard.voters > 1 && matches!(guard.pick, Pick::Best | Pick::Filtered);
        needs_judge && !guard.gate.on && guard.min_confidence.get() == 0.0
    };
    let pick = scenario.all_safeguards().find(lacks_judge)?.pick.word();
    Some(format!(
        "pick = \"{pick}\" has nothing to judge the answers by, so all pass: set gate = true or min_confidence"
    ))
}

fn human_redoes_loop(scenario: &Scenario) -> Option<String> {
    let steps = scenario.task.steps.list();
    let can_fail = scenario.task.can_fail();
    let calls_human = |guard: &Safeguards| guard.fallback == Fallback::Human && (guard.can_reject() || can_fail);
    let is_redone = |entry: &usize| guards_of_step(scenario, *entry).iter().any(calls_human);
    let entry = (0..steps.len()).filter(|entry| steps[*entry].turns.is_some()).find(is_redone)?;
    Some(format!(
        "a human may redo the loop {}, which is billed as one step: set human_seconds and human_dollars for all its turns",
        scenario.task.steps.label(entry)
    ))
}

/// The safeguards of the stages that may hold this step: `[safeguards]`, the next check, or either.
fn guards_of_step(scenario: &Scenario, entry: usize) -> Vec<Safeguards> {
    let general = scenario.safeguards;
    let steps = scenario.task.steps.list();
    let shares_path = |later: &&Step| {
        let own = &steps[entry].branches;
        own.is_empty() || own.iter().any(|branch| later.is_on(Some(*branch)))
    };
    let mut onward = steps[entry..].iter().filter(shares_path).enumerate();
    let next_check = onward.find_map(|(distance, step)| Some((distance, step.check.as_ref()?)));
    match next_check {
        Some((0, own)) => vec![own.over(&general)],
        Some((distance, check)) if check.covers.is_none_or(|covers| distance < covers as usize) => {
            match general.check_every {
                _ if !general.can_reject() => vec![check.over(&general)],
                CheckEvery::Steps(1) => vec![general],
                _ => vec![general, check.over(&general)],
            }
        }
        _ => vec![general],
    }
}
