//! Which rows the board has. A lever that only some designs need stays out of sight until it applies.

use crate::analysis::lever::Lever;
use crate::scenario::{Fallback, Field, Key, Safeguards, Scenario, Source, Step, fields};
use crate::ui::action::LeverGroup;

#[derive(Clone, Debug, PartialEq)]
pub enum BoardRow {
    Lever(Lever),
    Group(LeverGroup),
}

/// The Task group has a turn limit for this many loops. The others have theirs among their own step's levers.
const MOST_LOOPS: usize = 4;

static FIRST_TASK_ROWS: [&Field; 2] = [&fields::TASK_ACCURACY, &fields::TASK_STEPS];
static FURTHER_TASK_ROWS: [&Field; 14] = [
    &fields::TASK_TOOLS,
    &fields::TASK_ADDED_TOKENS,
    &fields::TASK_COUPLING,
    &fields::TASK_NOVELTY,
    &fields::TASK_SPREAD,
    &fields::TASK_STICKY,
    &fields::TASK_RECOVERY,
    &fields::TASK_WRONG_AGREEMENT,
    &fields::TASK_PROMPT_TOKENS,
    &fields::TASK_OUTPUT_TOKENS,
    &fields::TASK_SECONDS,
    &fields::TASK_DOLLARS,
    &fields::TASK_PRICE_FACTOR,
    &fields::OBJECTIVE_SILENT_PENALTY,
];

static LEVERS: [&Field; 8] = [
    &fields::STRATEGY_PROMPT,
    &fields::STRATEGY_UPDATE,
    &fields::STRATEGY_PARTITION,
    &fields::STRATEGY_PARTS,
    &fields::STRATEGY_TOPOLOGY,
    &fields::STRATEGY_INFERENCE,
    &fields::STRATEGY_ROUNDS,
    &fields::OBJECTIVE_LAMBDA,
];
static MORE_LEVERS: [&Field; 2] = [&fields::STRATEGY_MODEL, &fields::STRATEGY_FINE_TUNED];
const GROUPS: [LeverGroup; 3] = [LeverGroup::Safeguards, LeverGroup::Task, LeverGroup::More];

/// The levers that the cursor may start on. Those that change the structure come first.
static STARTING_LEVERS: [&Field; 6] = [
    &fields::STRATEGY_PARTITION,
    &fields::STRATEGY_TOPOLOGY,
    &fields::STRATEGY_PARTS,
    &fields::STRATEGY_INFERENCE,
    &fields::STRATEGY_UPDATE,
    &fields::STRATEGY_PROMPT,
];

impl BoardRow {
    pub fn of_field(field: &'static Field) -> Self {
        Self::Lever(Lever::Key(field.into()))
    }
}

/// The rows of the first screen, or those of an open group under its heading.
pub fn of(open_group: Option<LeverGroup>, scenario: &Scenario) -> Vec<BoardRow> {
    let Some(group) = open_group else {
        // The paper's six levers, which have a symbol, are there even while they are locked.
        let shown =
            LEVERS.into_iter().filter(|field| !field.symbol.is_empty() || !Key::from(*field).is_locked(scenario));
        return shown.map(BoardRow::of_field).chain(GROUPS.map(BoardRow::Group)).collect();
    };
    let levers = match group {
        LeverGroup::Safeguards => safeguards(scenario),
        LeverGroup::Task => task(scenario),
        LeverGroup::More => MORE_LEVERS.map(|field| Lever::Key(field.into())).into(),
        LeverGroup::Step(entry) => step(entry, scenario),
    };
    let applying = levers.into_iter().filter(|lever| lever.key().is_none_or(|key| !key.is_locked(scenario)));
    std::iter::once(BoardRow::Group(group)).chain(applying.map(BoardRow::Lever)).collect()
}

/// The first lever whose next setting changes something, or else A.
pub fn starting_row(scenario: &Scenario) -> BoardRow {
    let acts = |field: &&'static Field| {
        let key = Key::from(*field);
        Lever::Key(key).nudged(scenario, 1).is_some_and(|next| key.has_something_to_act_on(&next, scenario))
    };
    BoardRow::of_field(STARTING_LEVERS.into_iter().find(acts).unwrap_or(&fields::STRATEGY_PARTITION))
}

fn safeguards(scenario: &Scenario) -> Vec<Lever> {
    let lever = |field: &'static Field| Some(Lever::Key(field.into()));
    let only_if = |applies: bool, field| lever(field).filter(|_| applies);
    let anywhere = |test: fn(Safeguards) -> bool| scenario.all_safeguards().any(test);
    let has_gate = anywhere(|guard| guard.gate.on);
    let has_human = anywhere(|guard| guard.fallback == Fallback::Human);
    let has_panel = scenario.safeguards.gate.judges > 1;
    let has_final_panel = scenario.whole_run.gate.judges > 1;
    let levers = [
        lever(&fields::SAFEGUARDS_GATE),
        lever(&fields::SAFEGUARDS_MIN_CONFIDENCE),
        lever(&fields::SAFEGUARDS_VOTERS),
        lever(&fields::SAFEGUARDS_PICK),
        lever(&fields::SAFEGUARDS_RETRIES),
        lever(&fields::SAFEGUARDS_ESCALATE),
        lever(&fields::SAFEGUARDS_FALLBACK),
        lever(&fields::SAFEGUARDS_CHECK_EVERY),
        Some(Lever::Checks),
        lever(&fields::WHOLE_RUN_GATE),
        lever(&fields::WHOLE_RUN_RESTARTS),
        lever(&fields::WHOLE_RUN_GATE_JUDGES),
        only_if(has_final_panel, &fields::WHOLE_RUN_GATE_AGREEMENT),
        only_if(has_final_panel, &fields::WHOLE_RUN_GATE_CORRELATION),
        lever(&fields::SAFEGUARDS_RETRY_FACTOR),
        lever(&fields::SAFEGUARDS_RETRY_TOKENS),
        lever(&fields::SAFEGUARDS_RETRY_SHARE),
        only_if(has_gate, &fields::SAFEGUARDS_GATE_RECALL),
        only_if(has_gate, &fields::SAFEGUARDS_GATE_FALSE_ALARM),
        lever(&fields::SAFEGUARDS_GATE_JUDGES),
        only_if(has_panel, &fields::SAFEGUARDS_GATE_AGREEMENT),
        only_if(has_panel, &fields::SAFEGUARDS_GATE_CORRELATION),
        only_if(anywhere(|guard| guard.min_confidence.get() > 0.0), &fields::SAFEGUARDS_CONFIDENCE_AUROC),
        only_if(anywhere(|guard| guard.voters > 1), &fields::SAFEGUARDS_AGREEMENT),
        only_if(has_human, &fields::SAFEGUARDS_HUMAN_ACCURACY),
        only_if(has_human, &fields::SAFEGUARDS_HUMAN_SECONDS),
        only_if(has_human, &fields::SAFEGUARDS_HUMAN_DOLLARS),
    ];
    levers.into_iter().flatten().collect()
}

fn task(scenario: &Scenario) -> Vec<Lever> {
    let task = &scenario.task;
    let loops = task.steps.list().iter().enumerate().filter(|(_, step)| step.turns.is_some());
    let mut keys = Vec::from(FIRST_TASK_ROWS.map(Key::from));
    keys.extend(loops.take(MOST_LOOPS).map(|(entry, _)| Key::of_entry(entry, &fields::STEP_MAX_TURNS)));
    if task.branches.len() > 1 {
        keys.extend(task.branch_names().map(Key::of_branch));
    }
    keys.push(Key::from(&fields::TASK_LANES_NEEDED));
    keys.extend(FURTHER_TASK_ROWS.map(Key::from));
    keys.push(Key::from(&fields::TASK_FAILS));
    if task.can_fail() {
        keys.push(Key::from(&fields::TASK_FAIL_RETRIES));
    }
    // Jitter changes no figure of the board, so Setup is where it is turned on.
    keys.extend(Some(Key::from(&fields::TASK_JITTER)).filter(|key| scenario.source(*key) != Source::Default));
    keys.into_iter().map(|key| Lever::of(key, scenario)).collect()
}

/// A step's own `model` and `inference` say what was measured, so its levers are those of `instead`.
fn step(entry: usize, scenario: &Scenario) -> Vec<Lever> {
    let task = &scenario.task;
    if entry >= task.steps.entries() {
        return Vec::new();
    }
    let counted = Step::default();
    let step = task.steps.list().get(entry).unwrap_or(&counted);
    let is_loop = step.turns.is_some();
    let offered = [
        (&fields::STEP_INSTEAD_MODEL, !step.is_tool() || !step.on.is_empty()),
        (&fields::STEP_INSTEAD_INFERENCE, !step.is_tool()),
        (&fields::STEP_ACCURACY, true),
        (&fields::STEP_TURNS, is_loop),
        (&fields::STEP_TURNS_P95, is_loop),
        (&fields::STEP_MAX_TURNS, is_loop),
        (&fields::STEP_FAILS, true),
        (&fields::STEP_FAIL_RETRIES, step.fails.unwrap_or(task.fails).get() > 0.0),
    ];
    let applying = offered.into_iter().filter(|(_, applies)| *applies);
    applying.map(|(field, _)| Lever::Key(Key::of_entry(entry, field))).collect()
}
