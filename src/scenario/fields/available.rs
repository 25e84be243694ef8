//! The keys of `[available]` and `[known]`. They change no figure, only what is advised and what is claimed.

use crate::scenario::field::Field;
use crate::scenario::kind::ValueKind;
use crate::scenario::section::Section;

pub(super) static ROWS: &[&Field] = &[&AVAILABLE_HUMAN, &AVAILABLE_GATE, &AVAILABLE_VOTING, &AVAILABLE_FINE_TUNING];

pub(super) static KNOWN_ROWS: &[&Field] = &[&KNOWN_DESIGN, &KNOWN_ACCURACY, &KNOWN_STEP_ACCURACY];

pub static AVAILABLE_HUMAN: Field =
    Field::added(Section::Available, "available.human", stored_in!(Scenario.available.human), ValueKind::Flag)
        .label("A human")
        .help("Whether a person can take over a step. If not, searches do without one.");

pub static AVAILABLE_GATE: Field =
    Field::added(Section::Available, "available.gate", stored_in!(Scenario.available.gate), ValueKind::Flag)
        .label("A gate")
        .help("Whether a test or a judge can check an answer during a run. If not, searches add none.");

pub static AVAILABLE_VOTING: Field =
    Field::added(Section::Available, "available.voting", stored_in!(Scenario.available.voting), ValueKind::Flag)
        .label("Voting")
        .help("Whether several copies can run and have their answers compared. If not, searches add none.");

pub static AVAILABLE_FINE_TUNING: Field = Field::added(
    Section::Available,
    "available.fine_tuning",
    stored_in!(Scenario.available.fine_tuning),
    ValueKind::Flag,
)
.label("Fine-tuning")
.help("Whether the model can be fine-tuned. If not, searches leave it as it is.");

pub static KNOWN_DESIGN: Field =
    Field::added(Section::Known, "known.design", stored_in!(Scenario.known.design), ValueKind::Flag)
        .label("Design known")
        .help("False where results came from a design that nobody described. Any lever may then be in use already.");

pub static KNOWN_ACCURACY: Field =
    Field::added(Section::Known, "known.accuracy", stored_in!(Scenario.known.accuracy), ValueKind::Flag)
        .label("Accuracy known")
        .help("False where nothing was scored, so the accuracies are placeholders. Every figure of success says so.");

pub static KNOWN_STEP_ACCURACY: Field =
    Field::added(Section::Known, "known.step_accuracy", stored_in!(Scenario.known.step_accuracy), ValueKind::Flag)
        .label("Each step's known")
        .help("False where only whole runs were scored. Advice then ranks no steps, since their shares are unknown.");
