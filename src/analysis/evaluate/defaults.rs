//! The defaults that a scenario's figures depend on: keys that nobody stated, and whose value makes a difference.

use crate::analysis::advise::shape_moves::has_shapes;
use crate::analysis::sensitivity::{ChangeTest, moved_figures};
use crate::base::number::round_significant;
use crate::base::work::{Meter, Work};
use crate::engine::{CompiledScenario, Figures, effort, evaluate_in_steps};
use crate::scenario::{Field, Key, KeyScope, Models, Name, Probability, Scenario, Section, Value, fields};

/// A scenario whose `effort` is above this is not solved again just to show how far a default moves it.
const MOST_EFFORT: u64 = 50_000;

/// The defaults of at most this many loops are tried.
const MOST_LOOPS: usize = 10;

#[derive(Clone, Debug)]
pub struct ActingDefault {
    pub field: &'static Field,
    pub place: Key,
    /// The key as it is typed.
    pub key: String,
    pub value: Value,
    /// Nothing for a key of `[assumptions]`, or where the scenario is too heavy to solve again.
    pub what_if: Option<WhatIf>,
}

/// Another value that is just as believable, and the figures that it gives.
#[derive(Clone, Debug)]
pub struct WhatIf {
    pub value: Value,
    pub figures: Figures,
}

/// The defaults that act, with those that move the figures most first. `stated` are the keys that are not defaults.
pub async fn acting_defaults(
    compiled: &CompiledScenario,
    figures: &Figures,
    stated: &[&'static Field],
    work: &Work,
) -> Vec<ActingDefault> {
    let scenario = &compiled.scenario;
    let mut others = other_values(compiled);
    others.retain(|(field, _)| !stated.contains(field));
    let mut others: Vec<(Key, Value)> = others.into_iter().map(|(field, other)| (field.into(), other)).collect();
    others.extend(other_model_factors(scenario));
    others.extend(other_turns(scenario));
    let test = ChangeTest::of(scenario, &mut Meter::default()).await;
    let try_other = |place: usize| {
        let (key, other) = others[place].clone();
        try_value(scenario, figures, &test, key, other)
    };
    let tried = work.map(others.len(), effort(scenario), try_other).await;
    let mut acting: Vec<ActingDefault> = tried.into_iter().flatten().collect();
    let size = |default: &ActingDefault| {
        let Some(WhatIf { figures: moved, .. }) = &default.what_if else { return 0.0 };
        (moved.success - figures.success).abs().max((moved.score - figures.score).abs())
    };
    acting.sort_by(|a, b| size(b).total_cmp(&size(a)));

    let may_act = |field: &&'static Field| !stated.contains(field) && Key::from(*field).is_in_sight(scenario);
    let assumed: Vec<&Field> = Section::Assumptions.fields().filter(may_act).collect();
    let check = |place: usize| assumption_acts(scenario, &test, assumed[place]);
    let acts = work.map(assumed.len(), effort(&compiled.scenario), check).await;
    for (field, acts) in assumed.into_iter().zip(acts) {
        if acts {
            acting.push(ActingDefault {
                field,
                place: field.into(),
                key: field.key.into(),
                value: field.get(scenario),
                what_if: None,
            });
        }
    }
    acting
}

/// The keys outside `[assumptions]` whose default is a guess about the world, each with another value to try.
fn other_values(compiled: &CompiledScenario) -> Vec<(&'static Field, Value)> {
    let share = |share| Value::Share(Probability::clamped(share));
    let mut others = vec![(&fields::TASK_ACCURACY, share(0.9)), (&fields::TASK_SPREAD, Value::Real(1.0))];
    if compiled.paths().any(|path| path.tree.stages.iter().any(|stage| path.tree.can_reject(stage))) {
        others.extend([
            (&fields::TASK_STICKY, share(0.0)),
            (&fields::TASK_WRONG_AGREEMENT, share(1.0)),
            (&fields::SAFEGUARDS_GATE_RECALL, share(0.5)),
            (&fields::SAFEGUARDS_GATE_FALSE_ALARM, share(0.0)),
            (&fields::SAFEGUARDS_GATE_TOKENS, Value::Whole(0)),
            (&fields::SAFEGUARDS_GATE_SECONDS, Value::Real(0.0)),
            (&fields::SAFEGUARDS_CONFIDENCE_AUROC, share(0.5)),
            (&fields::SAFEGUARDS_SAME_VERDICT, Value::Flag(false)),
            (&fields::SAFEGUARDS_HUMAN_ACCURACY, share(0.9)),
            (&fields::SAFEGUARDS_HUMAN_SECONDS, Value::Real(600.0)),
            (&fields::SAFEGUARDS_HUMAN_DOLLARS, Value::Real(5.0)),
            (&fields::SAFEGUARDS_GATE_CORRELATION, share(0.6)),
        ]);
        if has_shapes(&compiled.scenario) {
            others.push((&fields::SAFEGUARDS_RETRY_FACTOR, Value::Real(0.5)));
        }
    }
    if compiled.scenario.whole_run.gate.on {
        others.extend([
            (&fields::WHOLE_RUN_GATE_RECALL, share(0.5)),
            (&fields::WHOLE_RUN_GATE_FALSE_ALARM, share(0.0)),
            (&fields::WHOLE_RUN_GATE_TOKENS, Value::Whole(0)),
            (&fields::WHOLE_RUN_GATE_SECONDS, Value::Real(0.0)),
            (&fields::WHOLE_RUN_GATE_CORRELATION, share(0.6)),
        ]);
    }
    others
}

/// The factors of each model that the scenario names, other than the standard one, which they are measured against.
/// A model with prices of its own has no price factor here.
pub fn model_factors(scenario: &Scenario) -> Vec<Key> {
    let mut named: Vec<Name> = scenario.named_models().filter(|name| *name != Name::STANDARD).collect();
    named.sort();
    named.dedup();
    let mut keys = Vec::new();
    for name in named {
        keys.push(Key::of_model(name, &fields::MODEL_ERROR_FACTOR));
        if !scenario.models.get(name).has_own_prices() {
            keys.push(Key::of_model(name, &fields::MODEL_PRICE_FACTOR));
        }
        keys.push(Key::of_model(name, &fields::MODEL_TIME_FACTOR));
    }
    keys
}

/// The factors that a built-in model still has as they came, each with a value halfway to the standard model's.
fn other_model_factors(scenario: &Scenario) -> Vec<(Key, Value)> {
    let defaults = Scenario::default();
    let is_built_in = |key: &Key| {
        matches!(key.scope, KeyScope::Model(name) if Models::is_built_in(name))
            && key.get(scenario) == key.get(&defaults)
    };
    let halfway = |key: Key| Some((key, Value::Real(round_significant(key.get(scenario).number()?.sqrt(), 2))));
    model_factors(scenario).into_iter().filter(is_built_in).filter_map(halfway).collect()
}

/// What loops leave out: a wider spread of their turns, and a limit of twice their median.
fn other_turns(scenario: &Scenario) -> Vec<(Key, Value)> {
    let steps = scenario.task.steps.list().iter().enumerate();
    let loops = steps.filter_map(|(entry, step)| Some((entry, step, step.turns?)));
    let mut others = Vec::new();
    for (entry, step, median) in loops.take(MOST_LOOPS) {
        if step.turns_p95.is_none() {
            others.push((Key::of_entry(entry, &fields::STEP_TURNS_P95), Value::Real(4.0 * median)));
        }
        if step.max_turns.is_none() {
            others.push((Key::of_entry(entry, &fields::STEP_MAX_TURNS), Value::Whole((2.0 * median).ceil() as u32)));
        }
    }
    others
}

/// The default, if the other value moves any figure.
async fn try_value(
    scenario: &Scenario,
    figures: &Figures,
    test: &ChangeTest,
    key: Key,
    other: Value,
) -> Option<ActingDefault> {
    let field = key.field;
    let default =
        ActingDefault { field, place: key, key: key.name(scenario), value: key.effective(scenario), what_if: None };
    let changed = key.with(scenario, other.clone()).ok()?;
    if effort(&changed) <= MOST_EFFORT {
        let moved = evaluate_in_steps(changed).await;
        let acts = moved_figures(figures, &moved).next().is_some();
        return acts.then_some(ActingDefault { what_if: Some(WhatIf { value: other, figures: moved }), ..default });
    }
    let acts = field == &fields::TASK_SPREAD || test.moves_a_figure(changed, &mut Meter::default()).await;
    acts.then_some(default)
}

/// Whether any figure moves when a key of `[assumptions]` is set to its largest value, or from there to the next.
async fn assumption_acts(scenario: &Scenario, test: &ChangeTest, field: &Field) -> bool {
    let present = field.get(scenario).number();
    let Some(other) = field.kind.stops().into_iter().rfind(|stop| stop.number() != present) else { return false };
    let mut changed = scenario.clone();
    field.set(&mut changed, other);
    test.moves_a_figure(changed, &mut Meter::default()).await
}
