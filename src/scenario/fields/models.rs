//! The keys that hold a name: those of each model, each branch, and a step's measurements on each model.

use super::kinds::{ACCURACY, DOLLARS, FACTOR, SECONDS, SHARE, real};
use super::literature;
use super::{prices, step};
use crate::scenario::field::{Field, NoEffect, Storage, WhenUnset};
use crate::scenario::kind::ValueKind;
use crate::scenario::section::Section;

pub(super) static MODEL_ROWS: &[&Field] = &[
    &MODEL_ERROR_FACTOR,
    &MODEL_PRICE_FACTOR,
    &MODEL_TIME_FACTOR,
    &MODEL_INPUT_PER_MILLION,
    &MODEL_OUTPUT_PER_MILLION,
];

pub(super) static STEP_ON_ROWS: &[&Field] = &[&STEP_ON_ACCURACY, &STEP_ON_SECONDS, &STEP_ON_DOLLARS];

pub(super) static BRANCH_ROWS: &[&Field] = &[&BRANCH_SHARE];

pub static MODEL_ERROR_FACTOR: Field =
    Field::added(Section::Models, "models.*.error_factor", stored_in!(ModelProfile.error_factor), FACTOR)
        .label("Error factor")
        .help("Multiplies the odds of an error in a step that runs on this model.")
        .literature(literature::TEACHING_VALUE)
        .no_effect(NoEffect::One);

pub static MODEL_PRICE_FACTOR: Field =
    Field::added(Section::Models, "models.*.price_factor", stored_in!(ModelProfile.price_factor), FACTOR)
        .label("Price factor")
        .help("Multiplies this model's token prices. It starts from 1 for a model with prices of its own.")
        .literature(literature::TEACHING_VALUE)
        .no_effect(NoEffect::One);

pub static MODEL_TIME_FACTOR: Field =
    Field::added(Section::Models, "models.*.time_factor", stored_in!(ModelProfile.time_factor), FACTOR)
        .label("Time factor")
        .help("Multiplies the seconds of a step that runs on this model.")
        .literature(literature::TEACHING_VALUE)
        .no_effect(NoEffect::One);

pub static MODEL_INPUT_PER_MILLION: Field =
    Field::added(Section::Models, "models.*.input_per_million", stored_in!(ModelProfile.input_per_million), DOLLARS)
        .label("Input price")
        .help("Dollars for a million tokens that this model reads, in place of the price under [prices].")
        .when_unset(WhenUnset::Inherits(&prices::PRICES_INPUT_PER_MILLION));

pub static MODEL_OUTPUT_PER_MILLION: Field =
    Field::added(Section::Models, "models.*.output_per_million", stored_in!(ModelProfile.output_per_million), DOLLARS)
        .label("Output price")
        .help("Dollars for a million tokens that this model writes, in place of the price under [prices].")
        .when_unset(WhenUnset::Inherits(&prices::PRICES_OUTPUT_PER_MILLION));

pub static STEP_ON_ACCURACY: Field =
    Field::added(Section::StepOn, "task.step.*.on.*.accuracy", stored_in!(MeasuredOn.accuracy), ACCURACY)
        .label("Accuracy")
        .help("This step's accuracy as measured on that model. It takes the place of the model's error factor.")
        .when_unset(WhenUnset::Inherits(&step::STEP_ACCURACY));

pub static STEP_ON_SECONDS: Field =
    Field::added(Section::StepOn, "task.step.*.on.*.seconds", stored_in!(MeasuredOn.seconds), SECONDS)
        .label("Seconds")
        .help("This step's seconds as measured on that model. They take the place of the model's time factor.")
        .when_unset(WhenUnset::Inherits(&step::STEP_SECONDS));

pub static STEP_ON_DOLLARS: Field =
    Field::added(Section::StepOn, "task.step.*.on.*.dollars", stored_in!(MeasuredOn.dollars), DOLLARS)
        .label("Dollars")
        .help("This step's dollars on that model, on top of its tokens.")
        .when_unset(WhenUnset::Inherits(&step::STEP_DOLLARS));

/// What a file may give as a branch's weight.
pub const BRANCH_WEIGHT: ValueKind = real(0.0, 1e12, 0);

/// A file gives each branch a weight. The key reads and sets the share that the weight comes to.
pub static BRANCH_SHARE: Field = Field::added(Section::Branches, "task.branches.*", Storage::Derived, SHARE)
    .label("Share")
    .help("Share of the requests that are of this kind. Setting it scales the other branches to fit.");

/// Setting this to a name declares a model. Setup offers it; no file holds it, so no list of rows has it.
pub static NEW_MODEL: Field = Field::added(Section::Top, "add a model", Storage::Derived, ValueKind::Text)
    .label("New model")
    .help("The name of a model of your own. Its factors start at 1, as the standard model's do.");

/// The same for a branch.
pub static NEW_BRANCH: Field = Field::added(Section::Top, "add a branch", Storage::Derived, ValueKind::Text)
    .label("New branch")
    .help("The name of a kind of request. A step's `branch` then says which kinds take that step.");
