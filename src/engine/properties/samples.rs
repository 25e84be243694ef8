//! Random scenarios.

use proptest::prelude::*;

use crate::scenario::Tag;
use crate::scenario::{Field, Scenario, Section, Step, Steps, Value};

/// A key's values: its stops, without those that make a scenario slow or hopeless.
pub fn settings(field: &Field) -> Vec<Value> {
    let (low, high) = match field.leaf() {
        "accuracy" | "human_accuracy" => (0.7, 1.0),
        "steps" | "repeat" | "parts" => (0.0, 9.0),
        "voters" | "retries" | "restarts" | "rounds" | "check.covers" => (0.0, 5.0),
        "novelty" | "gate_false_alarm" => (0.0, 0.2),
        leaf if leaf.ends_with("tokens") || leaf.ends_with("keep") => (0.0, 10_000.0),
        _ => (0.0, 30.0),
    };
    let lanes = ["a", "b", "c"].map(|lane| Value::Text(lane.into())).into_iter().filter(|_| field.leaf() == "lane");
    field
        .kind
        .stops()
        .into_iter()
        .filter(|value| value.number().is_none_or(|number| (low..=high).contains(&number)))
        .chain(lanes)
        .collect()
}

/// Some of these fields that format version 1 has, each with a value.
fn some_of(
    fields: impl Iterator<Item = &'static Field>,
    share: f64,
) -> impl Strategy<Value = Vec<(&'static Field, Value)>> {
    let each = |field: &'static Field| {
        prop::option::weighted(share, prop::sample::select(settings(field)).prop_map(move |value| (field, value)))
    };
    fields
        .filter(|field| field.version == 1 && !settings(field).is_empty())
        .map(each)
        .collect::<Vec<_>>()
        .prop_map(|all| all.into_iter().flatten().collect())
}

/// With `guarded`, it may have safeguards, checks, `[whole_run]` and `[measured_with]`.
pub fn scenarios(guarded: bool) -> impl Strategy<Value = Scenario> {
    let tables = move |field: &&Field| guarded || !matches!(field.section, Section::Safeguards | Section::WholeRun);
    let own = Section::Step.fields().filter(move |field| guarded || !field.has(Tag::StepCheck));
    let check = some_of(Field::of_checks().filter(move |_| guarded), 0.03);
    let step = (some_of(own, 0.3), check).prop_map(|(own, check)| {
        let mut step = Step::default();
        for (field, value) in own.into_iter().chain(check) {
            field.set_in_step(&mut step, value);
        }
        step
    });
    let measured = some_of(Section::Strategy.fields().filter(move |_| guarded), 0.1);
    let steps = prop::option::of(prop::collection::vec(step, 1..6));
    (some_of(Field::top_level().filter(tables), 0.5), steps, measured).prop_map(|(keys, steps, measured)| {
        let mut scenario = Scenario::default();
        for (field, value) in keys {
            field.set(&mut scenario, value);
        }
        if let Some(steps) = steps {
            scenario.task.steps = Steps::from_list(steps).unwrap();
        }
        for (field, value) in measured {
            scenario.assign(&format!("measured_with.{}={value}", field.leaf())).unwrap();
        }
        scenario
    })
}

/// Settings of keys that format versions 2 and 3 add. Each inner list is about one key.
const TASK_SHAPES: &[&[&str]] = &[
    &["task.fails=0.02", "task.fails=0.2"],
    &["task.fail_retries=1", "task.fail_retries=3"],
    &["strategy.model=small", "strategy.model=large"],
    &["prices.cache=prompt"],
    &["prices.cache_warm=true"],
    &["task.lanes_needed=1", "task.lanes_needed=2"],
    &["task.jitter=0.3", "task.jitter=0.8"],
];

const GUARD_SHAPES: &[&[&str]] = &[
    &["safeguards.pick=plurality", "safeguards.pick=best", "safeguards.pick=filtered"],
    &["safeguards.retry_factor=0.3", "safeguards.retry_factor=2"],
    &["safeguards.retry_tokens=500"],
    &["safeguards.retry_share=0", "safeguards.retry_share=0.3"],
    &["safeguards.escalate=large", "safeguards.escalate=small"],
    &["safeguards.gate_judges=2", "safeguards.gate_judges=5"],
    &["safeguards.gate_agreement=0.8"],
    &["safeguards.gate_correlation=0", "safeguards.gate_correlation=0.6", "safeguards.gate_correlation=1"],
    &["whole_run.gate_judges=3"],
];

const STEP_SHAPES: &[&[&str]] = &[
    &["kind=tool", "turns=1.5", "turns=4", "turns=7"],
    &["max_turns=3", "max_turns=12"],
    &["fails=0.1", "fails=1"],
    &["sticky=0.7"],
    &["model=small", "model=large"],
    &["instead.model=large"],
    &["on.large.accuracy=0.99"],
    &["part=writer", "part=reviewer"],
    &["branch=easy", "branch=hard"],
];

fn some_assignments(
    choices: &'static [&'static [&'static str]],
    share: f64,
) -> impl Strategy<Value = Vec<&'static str>> {
    let each = |settings: &&'static [&'static str]| prop::option::weighted(share, prop::sample::select(*settings));
    let all: Vec<_> = choices.iter().map(each).collect();
    all.prop_map(|chosen| chosen.into_iter().flatten().collect())
}

/// Makes the assignment, unless the scenario would be refused for it, as it is for a step with a lane and a part.
fn try_to_assign(scenario: &mut Scenario, assignment: &str) {
    let mut changed = scenario.clone();
    if changed.assign(assignment).is_ok() && changed.check().is_ok() {
        *scenario = changed;
    }
}

/// The same as `scenarios`, with some of the keys that format versions 2 and 3 add.
pub fn shaped_scenarios(guarded: bool) -> impl Strategy<Value = Scenario> {
    let of_task = some_assignments(TASK_SHAPES, 0.25);
    let of_guards = some_assignments(if guarded { GUARD_SHAPES } else { &[] }, 0.4);
    let of_steps = prop::collection::vec(some_assignments(STEP_SHAPES, 0.25), 5);
    let has_branches = any::<bool>();
    (scenarios(guarded), has_branches, of_task, of_guards, of_steps).prop_map(
        |(mut scenario, has_branches, of_task, of_guards, of_steps)| {
            if has_branches {
                scenario.assign("task.branches={easy=7,hard=3}").unwrap();
            }
            for assignment in of_task.into_iter().chain(of_guards) {
                scenario.assign(assignment).unwrap();
            }
            for (number, assignments) in (1..=scenario.task.steps.list().len()).zip(of_steps) {
                for assignment in assignments {
                    try_to_assign(&mut scenario, &format!("task.step.{number}.{assignment}"));
                }
            }
            scenario
        },
    )
}

/// The same, with the listed steps as the lanes of a fork that may have some to spare.
pub fn forked_scenarios() -> impl Strategy<Value = Scenario> {
    let lanes = prop::collection::vec(prop::option::weighted(0.9, 0..4u32), 5);
    (shaped_scenarios(true), lanes, 1..4).prop_map(|(mut scenario, lanes, needed)| {
        let plain = Step::default();
        let steps = scenario.task.steps.list().iter().chain([&plain; 5]);
        let in_lane = |(step, lane): (&Step, Option<u32>)| Step {
            lane: lane.map(|lane| format!("lane {lane}")),
            part: None,
            ..step.clone()
        };
        scenario.task.steps = Steps::from_list(steps.zip(lanes).map(in_lane).collect()).unwrap();
        scenario.assign(&format!("task.lanes_needed={needed}")).unwrap();
        scenario
    })
}
