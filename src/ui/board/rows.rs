//! Which rows the board has. A lever that only some designs need stays out of sight until it applies.

use crate::analysis::lever::Lever;
use crate::scenario::{Field, Key, Scenario, Section, Source, Step, fields};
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

/// The rows of the first screen, or those of an open group under its heading.
pub fn of(open_group: Option<LeverGroup>, scenario: &Scenario) -> Vec<BoardRow> {
    let Some(group) = open_group else {
        let fields = Section::Strategy.fields().chain([&fields::OBJECTIVE_LAMBDA]);
        let levers = fields.map(|field| BoardRow::Lever(Lever::Key(field.into())));
        return levers.chain([LeverGroup::Safeguards, LeverGroup::Task].map(BoardRow::Group)).collect();
    };
    let levers = match group {
        LeverGroup::Safeguards => safeguards(scenario),
        LeverGroup::Task => task(scenario),
        LeverGroup::Step(entry) => step(entry, scenario),
    };
    std::iter::once(BoardRow::Group(group)).chain(levers.into_iter().map(BoardRow::Lever)).collect()
}

fn safeguards(scenario: &Scenario) -> Vec<Lever> {
    let always = |field: &'static Field| Some(Lever::Key(field.into()));
    let if_unlocked = |field: &'static Field| always(field).filter(|lever| lever.lock(scenario).is_none());
    let in_panel = |judges: u32, field| if_unlocked(field).filter(|_| judges > 1);
    let judges = scenario.safeguards.gate.judges;
    let final_judges = scenario.whole_run.gate.judges;
    let levers = [
        always(&fields::SAFEGUARDS_GATE),
        always(&fields::SAFEGUARDS_MIN_CONFIDENCE),
        always(&fields::SAFEGUARDS_VOTERS),
        if_unlocked(&fields::SAFEGUARDS_PICK),
        always(&fields::SAFEGUARDS_RETRIES),
        if_unlocked(&fields::SAFEGUARDS_ESCALATE),
        always(&fields::SAFEGUARDS_FALLBACK),
        always(&fields::SAFEGUARDS_CHECK_EVERY),
        Some(Lever::Checks),
        always(&fields::WHOLE_RUN_GATE),
        always(&fields::WHOLE_RUN_RESTARTS),
        if_unlocked(&fields::WHOLE_RUN_GATE_JUDGES),
        in_panel(final_judges, &fields::WHOLE_RUN_GATE_AGREEMENT),
        in_panel(final_judges, &fields::WHOLE_RUN_GATE_CORRELATION),
        if_unlocked(&fields::SAFEGUARDS_RETRY_FACTOR),
        if_unlocked(&fields::SAFEGUARDS_RETRY_TOKENS),
        if_unlocked(&fields::SAFEGUARDS_RETRY_SHARE),
        always(&fields::SAFEGUARDS_GATE_RECALL),
        always(&fields::SAFEGUARDS_GATE_FALSE_ALARM),
        if_unlocked(&fields::SAFEGUARDS_GATE_JUDGES),
        in_panel(judges, &fields::SAFEGUARDS_GATE_AGREEMENT),
        in_panel(judges, &fields::SAFEGUARDS_GATE_CORRELATION),
        always(&fields::SAFEGUARDS_CONFIDENCE_AUROC),
        always(&fields::SAFEGUARDS_AGREEMENT),
        always(&fields::SAFEGUARDS_HUMAN_ACCURACY),
        always(&fields::SAFEGUARDS_HUMAN_SECONDS),
        always(&fields::SAFEGUARDS_HUMAN_DOLLARS),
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
    keys.extend(Some(Key::from(&fields::TASK_LANES_NEEDED)).filter(|key| !key.is_locked(scenario)));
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
