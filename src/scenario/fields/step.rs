//! The keys of `[[task.step]]`.

use super::kinds::{ACCURACY, DOLLARS, FACTOR, FINE_SHARE, SECONDS, SHARE, TOKENS, count, turns};
use super::task;
use crate::scenario::field::{Accessor, Field, Storage, Tag, UsualSettings, WhenUnset};
use crate::scenario::kind::ValueKind;
use crate::scenario::lock::LockRule;
use crate::scenario::section::Section;
use crate::scenario::steps::{Check, MAX_STEPS, Step};
use crate::scenario::types::{Inference, StepKind};
use crate::scenario::value::{Stored, Value};

pub(super) static ROWS: &[&Field] = &[
    &STEP_NAME,
    &STEP_ACCURACY,
    &STEP_PROMPT_TOKENS,
    &STEP_ADDED_TOKENS,
    &STEP_OUTPUT_TOKENS,
    &STEP_SECONDS,
    &STEP_DOLLARS,
    &STEP_PRICE_FACTOR,
    &STEP_REPEAT,
    &STEP_KIND,
    &STEP_BRANCH,
    &STEP_TURNS,
    &STEP_TURNS_P95,
    &STEP_MAX_TURNS,
    &STEP_INFERENCE,
    &STEP_MODEL,
    &STEP_INSTEAD_INFERENCE,
    &STEP_INSTEAD_MODEL,
    &STEP_LANE,
    &STEP_PART,
    &STEP_TOOLS,
    &STEP_STICKY,
    &STEP_FAILS,
    &STEP_FAIL_RETRIES,
    &STEP_CHECK,
    &STEP_CHECK_COVERS,
];

pub static STEP_NAME: Field = Field::new(Section::Step, "task.step.*.name", stored_in!(Step.name), ValueKind::Text)
    .label("Name")
    .help("What the step is called.");

pub static STEP_ACCURACY: Field =
    Field::new(Section::Step, "task.step.*.accuracy", stored_in!(Step.accuracy), ACCURACY)
        .label("Accuracy")
        .help("Chance that this step is right.")
        .when_unset(WhenUnset::Inherits(&task::TASK_ACCURACY))
        .tag(Tag::Accuracy);

pub static STEP_PROMPT_TOKENS: Field =
    Field::new(Section::Step, "task.step.*.prompt_tokens", stored_in!(Step.prompt_tokens), TOKENS)
        .label("Prompt tokens")
        .help("Tokens that each call of this step reads.")
        .when_unset(WhenUnset::Inherits(&task::TASK_PROMPT_TOKENS))
        .tag(Tag::NotForTools);

pub static STEP_ADDED_TOKENS: Field =
    Field::new(Section::Step, "task.step.*.added_tokens", stored_in!(Step.added_tokens), TOKENS)
        .label("Added tokens")
        .help("Tokens that this step adds to the history.")
        .when_unset(WhenUnset::Inherits(&task::TASK_ADDED_TOKENS));

pub static STEP_OUTPUT_TOKENS: Field =
    Field::new(Section::Step, "task.step.*.output_tokens", stored_in!(Step.output_tokens), TOKENS)
        .label("Output tokens")
        .help("Tokens that this step writes.")
        .when_unset(WhenUnset::Inherits(&task::TASK_OUTPUT_TOKENS))
        .tag(Tag::NotForTools);

pub static STEP_SECONDS: Field = Field::new(Section::Step, "task.step.*.seconds", stored_in!(Step.seconds), SECONDS)
    .label("Seconds")
    .help("Seconds that this step takes.")
    .when_unset(WhenUnset::Inherits(&task::TASK_SECONDS));

pub static STEP_DOLLARS: Field = Field::new(Section::Step, "task.step.*.dollars", stored_in!(Step.dollars), DOLLARS)
    .label("Dollars")
    .help("Dollars that this step costs, on top of its tokens.")
    .when_unset(WhenUnset::Inherits(&task::TASK_DOLLARS));

pub static STEP_PRICE_FACTOR: Field =
    Field::new(Section::Step, "task.step.*.price_factor", stored_in!(Step.price_factor), FACTOR)
        .label("Price factor")
        .help("Multiplies this step's token prices.")
        .when_unset(WhenUnset::Inherits(&task::TASK_PRICE_FACTOR))
        .tag(Tag::NotForTools);

pub static STEP_REPEAT: Field =
    Field::new(Section::Step, "task.step.*.repeat", stored_in!(Step.repeat), count(1, MAX_STEPS))
        .label("Repeat")
        .help("This many such steps in a row.")
        .when_unset(WhenUnset::Is(ONCE))
        .tag(Tag::DesignChoice)
        .tag(Tag::ShapesSteps);

pub static STEP_INFERENCE: Field =
    Field::new(Section::Step, "task.step.*.inference", stored_in!(Step.inference), OWN_INFERENCE)
        .label("Inference")
        .help("This step's inference, in place of the lever.")
        .usually(UsualSettings::All)
        .tag(Tag::NotForTools);

pub static STEP_LANE: Field = Field::new(Section::Step, "task.step.*.lane", stored_in!(Step.lane), ValueKind::Text)
    .label("Lane")
    .help("Neighbouring steps under different labels run side by side.")
    .tag(Tag::ShapesSteps);

pub static STEP_KIND: Field =
    Field::added(Section::Step, "task.step.*.kind", stored_in!(Step.kind), ValueKind::Choice(StepKind::WORDS))
        .label("Kind")
        .help("A call of a model, or of a tool. A tool uses no tokens, and no lever changes its accuracy.")
        .when_unset(WhenUnset::Is(MODEL_CALL))
        .tag(Tag::ShapesSteps);

pub static STEP_BRANCH: Field =
    Field::added(Section::Step, "task.step.*.branch", stored_in!(Step.branches), ValueKind::Branches)
        .label("Branch")
        .help("The kinds of request that take this step. Left out, all do.")
        .tag(Tag::ShapesSteps);

pub static STEP_PART: Field = Field::added(Section::Step, "task.step.*.part", stored_in!(Step.part), ValueKind::Text)
    .label("Part")
    .help("The node or agent that owns this step, under a partition.")
    .tag(Tag::ShapesSteps);

pub static STEP_TOOLS: Field =
    Field::added(Section::Step, "task.step.*.tools", stored_in!(Step.tools), count(0, 10_000))
        .label("Tools")
        .help("How many tools this step sees under a partition, in place of an even share.")
        .tag(Tag::NotForTools);

pub static STEP_STICKY: Field = Field::added(Section::Step, "task.step.*.sticky", stored_in!(Step.sticky), SHARE)
    .label("Sticky errors")
    .help("Share of this step's errors that every retry and every voter repeats.")
    .when_unset(WhenUnset::Inherits(&task::TASK_STICKY));

pub static STEP_FAILS: Field = Field::added(Section::Step, "task.step.*.fails", stored_in!(Step.fails), FINE_SHARE)
    .label("Loud failures")
    .help("Chance that one execution of this step fails loudly.")
    .when_unset(WhenUnset::Inherits(&task::TASK_FAILS));

pub static STEP_FAIL_RETRIES: Field =
    Field::added(Section::Step, "task.step.*.fail_retries", stored_in!(Step.fail_retries), count(0, 100))
        .label("Fail retries")
        .help("How often a failed execution of this step is sent again at once.")
        .when_unset(WhenUnset::Inherits(&task::TASK_FAIL_RETRIES))
        .usually(UsualSettings::Numbers(&[0.0, 1.0, 2.0, 3.0]));

pub static STEP_MODEL: Field =
    Field::added(Section::Step, "task.step.*.model", stored_in!(Step.model), ValueKind::Model)
        .label("Model")
        .help("The model that this step runs on, and that its figures were measured on.")
        .usually(UsualSettings::All)
        .tag(Tag::NotForTools);

pub static STEP_INSTEAD_MODEL: Field =
    Field::added(Section::Step, "task.step.*.instead.model", stored_in!(Step.instead_model), ValueKind::Model)
        .label("Model to try")
        .help("A model to try for this step, in place of the one that it was measured on.")
        .usually(UsualSettings::All)
        .tag(Tag::NotForTools);

pub static STEP_INSTEAD_INFERENCE: Field =
    Field::added(Section::Step, "task.step.*.instead.inference", stored_in!(Step.instead_inference), OWN_INFERENCE)
        .label("Inference to try")
        .help("An inference to try for this step, in place of the one that it was measured with.")
        .usually(UsualSettings::All)
        .tag(Tag::NotForTools);

pub static STEP_TURNS: Field = Field::added(Section::Step, "task.step.*.turns", stored_in!(Step.turns), turns(1e4))
    .label("Turns")
    .help("Makes the step a loop: the median number of turns that it needs. The other keys then describe one turn.")
    .tag(Tag::ShapesSteps)
    .tag(Tag::NotForTools);

pub static STEP_TURNS_P95: Field =
    Field::added(Section::Step, "task.step.*.turns_p95", stored_in!(Step.turns_p95), turns(1e6))
        .label("Turns at p95")
        .help("95% of runs need at most this many turns. Left out, it is 2.5 times the median.")
        .needs(LockRule::Loop)
        .tag(Tag::ShapesSteps);

pub static STEP_MAX_TURNS: Field =
    Field::added(Section::Step, "task.step.*.max_turns", stored_in!(Step.max_turns), count(1, MAX_STEPS))
        .label("Turn limit")
        .help("A loop that needs more turns than this fails. Left out, it is 250.")
        .needs(LockRule::Loop)
        .usually(UsualSettings::Numbers(&[10.0, 25.0, 50.0, 100.0, 250.0]))
        .tag(Tag::DesignChoice)
        .tag(Tag::ShapesSteps);

pub static STEP_CHECK: Field = Field::new(
    Section::Step,
    "task.step.*.check",
    Storage::Step(Accessor { get: has_check, set: set_check }),
    ValueKind::Flag,
)
.label("Check")
.help("A checkpoint after this step: a table of keys laid over [safeguards]. true is { gate = true }.")
.when_unset(WhenUnset::Is(NO_CHECK))
.tag(Tag::StepCheck);

pub static STEP_CHECK_COVERS: Field = Field::new(
    Section::Step,
    "task.step.*.check.covers",
    Storage::Step(Accessor { get: covers, set: set_covers }),
    count(1, MAX_STEPS),
)
.label("Check covers")
.help("The check judges and retries at most this many steps, counting back from its own.")
.tag(Tag::StepCheck);

/// Every inference but `mixed`, which is a way to share out the others.
const OWN_INFERENCE: ValueKind = ValueKind::Choice(Inference::WORDS.split_at(4).0);
const MODEL_CALL: &Value = &Value::Word("model");
const ONCE: &Value = &Value::Whole(1);
const NO_CHECK: &Value = &Value::Flag(false);

fn has_check(step: &Step) -> Value {
    if step.check.is_some() { Value::Flag(true) } else { Value::Unset }
}

fn set_check(step: &mut Step, value: Value) {
    step.check = (value == Value::Flag(true)).then(|| step.check.take().unwrap_or_else(Check::gate));
}

fn covers(step: &Step) -> Value {
    step.check.as_ref().and_then(|check| check.covers).value()
}

fn set_covers(step: &mut Step, value: Value) {
    if step.check.is_some() || value != Value::Unset {
        step.check.get_or_insert_default().covers.store(value);
    }
}
