//! The keys of `[task]`.

use super::evidence;
use super::kinds::{ACCURACY, DOLLARS, FACTOR, FINE_SHARE, SECONDS, SHARE, TOKENS, count, real};
use super::literature;
use crate::base::number::round_significant;
use crate::scenario::field::Tag;
use crate::scenario::field::{Accessor, Field, Storage, UsualSettings};
use crate::scenario::lock::LockRule;
use crate::scenario::section::Section;
use crate::scenario::steps::MAX_STEPS;
use crate::scenario::types::Scenario;
use crate::scenario::value::{Probability, Value};

pub(super) static ROWS: &[&Field] = &[
    &TASK_STEPS,
    &TASK_ACCURACY,
    &TASK_TOOLS,
    &TASK_PROMPT_TOKENS,
    &TASK_ADDED_TOKENS,
    &TASK_OUTPUT_TOKENS,
    &TASK_SECONDS,
    &TASK_DOLLARS,
    &TASK_PRICE_FACTOR,
    &TASK_COUPLING,
    &TASK_NOVELTY,
    &TASK_RECOVERY,
    &TASK_STICKY,
    &TASK_SPREAD,
    &TASK_WRONG_AGREEMENT,
    &TASK_FAILS,
    &TASK_FAIL_RETRIES,
    &TASK_LANES_NEEDED,
    &TASK_JITTER,
];

pub static TASK_STEPS: Field =
    Field::new(Section::Task, "task.steps", stored_in!(Scenario.task.steps), count(1, MAX_STEPS))
        .label("Steps")
        .help("How many steps a run takes. Each is one more factor in the product.")
        .needs(LockRule::CountedSteps)
        .tag(Tag::ShapesSteps);

pub static TASK_ACCURACY: Field =
    Field::new(Section::Task, "task.accuracy", stored_in!(Scenario.task.accuracy), ACCURACY)
        .label("Step accuracy")
        .help("Chance that one step is right, with a plain prompt, no history and no choice of tool.")
        .needs(LockRule::InheritingStep)
        .tag(Tag::Accuracy);

pub static TASK_TOOLS: Field =
    Field::new(Section::Task, "task.tools", stored_in!(Scenario.task.tools), count(0, 10_000))
        .label("Tools")
        .help("How many tools the task needs. A step errs more, the more of them it sees.");

pub static TASK_PROMPT_TOKENS: Field =
    Field::new(Section::Task, "task.prompt_tokens", stored_in!(Scenario.task.prompt_tokens), TOKENS)
        .label("Prompt tokens")
        .help("Tokens that every call reads.")
        .needs(LockRule::InheritingStep)
        .tag(Tag::StepCost);

pub static TASK_ADDED_TOKENS: Field =
    Field::new(Section::Task, "task.added_tokens", stored_in!(Scenario.task.added_tokens), TOKENS)
        .label("Added tokens")
        .help("Tokens that each step adds to the history.")
        .needs(LockRule::InheritingStep);

pub static TASK_OUTPUT_TOKENS: Field =
    Field::new(Section::Task, "task.output_tokens", stored_in!(Scenario.task.output_tokens), TOKENS)
        .label("Output tokens")
        .help("Tokens that each step writes.")
        .needs(LockRule::InheritingStep)
        .tag(Tag::StepCost);

pub static TASK_SECONDS: Field = Field::new(Section::Task, "task.seconds", stored_in!(Scenario.task.seconds), SECONDS)
    .label("Step seconds")
    .help("Seconds that each step takes.")
    .needs(LockRule::InheritingStep);

pub static TASK_DOLLARS: Field = Field::new(Section::Task, "task.dollars", stored_in!(Scenario.task.dollars), DOLLARS)
    .label("Step dollars")
    .help("Dollars that each step costs, on top of its tokens.")
    .needs(LockRule::InheritingStep)
    .tag(Tag::StepCost);

pub static TASK_PRICE_FACTOR: Field =
    Field::new(Section::Task, "task.price_factor", stored_in!(Scenario.task.price_factor), FACTOR)
        .label("Price factor")
        .help("Multiplies a step's token prices: a cheaper or dearer model.")
        .needs(LockRule::InheritingStep)
        .tag(Tag::StepCost);

pub static TASK_COUPLING: Field = Field::new(Section::Task, "task.coupling", stored_in!(Scenario.task.coupling), SHARE)
    .label("Coupling")
    .help("How much steps depend on the details of other steps.");

pub static TASK_NOVELTY: Field =
    Field::new(Section::Task, "task.novelty", stored_in!(Scenario.task.novelty), FINE_SHARE)
        .label("Novelty")
        .help("Chance, at a junction of a graph, that the request needs a path nobody drew.")
        .literature(literature::CONTROL_FLOW);

pub static TASK_RECOVERY: Field = Field::new(Section::Task, "task.recovery", stored_in!(Scenario.task.recovery), SHARE)
    .label("Recovery")
    .help("Share of slips that the agent notices and undoes by itself.");

pub static TASK_STICKY: Field = Field::new(Section::Task, "task.sticky", stored_in!(Scenario.task.sticky), SHARE)
    .label("Sticky errors")
    .help("Share of errors that every retry and every voter repeats.")
    .teaching_range([0.0, 0.6])
    .tag(Tag::Countable);

pub static TASK_SPREAD: Field =
    Field::new(Section::Task, "task.spread", stored_in!(Scenario.task.spread), real(0.0, 50.0, -1))
        .label("Spread")
        .help("Variance of difficulty from one request to the next. At 0 all are equally hard.")
        .evidence(&[evidence::SPREAD]);

pub static TASK_WRONG_AGREEMENT: Field =
    Field::new(Section::Task, "task.wrong_agreement", stored_in!(Scenario.task.wrong_agreement), SHARE)
        .label("Wrong agreement")
        .help("Chance that a wrong voter gives the one tempting wrong answer.")
        .teaching_range([0.5, 1.0])
        .tag(Tag::Countable);

pub static TASK_FAILS: Field = Field::added(Section::Task, "task.fails", stored_in!(Scenario.task.fails), FINE_SHARE)
    .label("Loud failures")
    .help("Chance that one execution of a step fails loudly: a timeout, a tool error or a refusal.")
    .needs(LockRule::InheritingStep)
    .tag(Tag::Countable);

pub static TASK_FAIL_RETRIES: Field =
    Field::added(Section::Task, "task.fail_retries", stored_in!(Scenario.task.fail_retries), count(0, 100))
        .label("Fail retries")
        .help("How often an execution that failed loudly is sent again at once.")
        .needs(LockRule::InheritingStep)
        .usually(UsualSettings::Numbers(&[0.0, 1.0, 2.0, 3.0]));

pub static TASK_LANES_NEEDED: Field =
    Field::added_in_3(Section::Task, "task.lanes_needed", stored_in!(Scenario.task.lanes_needed), count(0, 1000))
        .label("Lanes needed")
        .help("How many lanes of a fork the job needs. 0 is all of them.")
        .needs(LockRule::LabelledFork);

pub static TASK_JITTER: Field =
    Field::added_in_3(Section::Task, "task.jitter", stored_in!(Scenario.task.jitter), real(0.0, 3.0, -1))
        .label("Jitter")
        .help("How much the time of one execution varies. It changes simulated times, and no exact figure.");

/// This key follows from others. It can be set, swept and solved for, but no file holds it, so `ROWS` leaves it out.
pub static TASK_MEAN_ACCURACY: Field = Field::new(
    Section::Task,
    "task.mean_accuracy",
    Storage::Scenario(Accessor { get: mean_accuracy, set: set_mean_accuracy }),
    ACCURACY,
)
.label("Mean accuracy")
.help("The mean of the steps' own accuracies. Moving it scales every step's error together.")
.tag(Tag::Accuracy);

fn mean_accuracy(scenario: &Scenario) -> Value {
    Value::Share(Probability::clamped(round_significant(scenario.task.mean_accuracy(), 10)))
}

fn set_mean_accuracy(scenario: &mut Scenario, mean: Value) {
    // Setting what it is already would turn counts into plain numbers, for nothing.
    if let Some(number) = mean.number().filter(|_| mean != mean_accuracy(scenario)) {
        scenario.task.scale_errors(number);
    }
}
