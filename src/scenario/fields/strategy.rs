//! The keys of `[strategy]`.

use super::kinds::count;
use crate::scenario::field::Tag;
use crate::scenario::field::{Field, UsualSettings};
use crate::scenario::kind::ValueKind;
use crate::scenario::lock::LockRule;
use crate::scenario::section::Section;
use crate::scenario::types::{Inference, Partition, Prompt, Topology, Update};

pub(super) static ROWS: &[&Field] = &[
    &STRATEGY_PROMPT,
    &STRATEGY_UPDATE,
    &STRATEGY_PARTITION,
    &STRATEGY_PARTS,
    &STRATEGY_TOPOLOGY,
    &STRATEGY_INFERENCE,
    &STRATEGY_MODEL,
    &STRATEGY_FINE_TUNED,
    &STRATEGY_ROUNDS,
];

pub static STRATEGY_PROMPT: Field =
    Field::new(Section::Strategy, "strategy.prompt", stored_in!(Strategy.prompt), ValueKind::Choice(Prompt::WORDS))
        .label("Prompt")
        .help("θ is what the model is told: a plain or tuned prompt, or one per node or role.")
        .symbol("θ")
        .usually(UsualSettings::All)
        .partly_lockable();

pub static STRATEGY_UPDATE: Field =
    Field::new(Section::Strategy, "strategy.update", stored_in!(Strategy.update), ValueKind::Choice(Update::WORDS))
        .label("State update")
        .help("U is what a step remembers: everything, a summary, a selection, or nothing.")
        .symbol("U")
        .usually(UsualSettings::All);

pub static STRATEGY_PARTITION: Field = Field::new(
    Section::Strategy,
    "strategy.partition",
    stored_in!(Strategy.partition),
    ValueKind::Choice(Partition::WORDS),
)
.label("Actions")
.help("A is what a step may do: one global set of tools, or a share for each node or agent.")
.symbol("A")
.usually(UsualSettings::All)
.tag(Tag::DividesWork);

pub static STRATEGY_PARTS: Field =
    Field::new(Section::Strategy, "strategy.parts", stored_in!(Strategy.parts), count(2, 1000))
        .label("parts")
        .help("How many nodes or agents share the steps and the tools.")
        .needs(LockRule::UnlabelledPartition)
        .usually(UsualSettings::Numbers(&[2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]))
        .tag(Tag::DividesWork);

pub static STRATEGY_TOPOLOGY: Field = Field::new(
    Section::Strategy,
    "strategy.topology",
    stored_in!(Strategy.topology),
    ValueKind::Choice(Topology::WORDS),
)
.label("topology")
.help("How the parts are joined: one after another, under a lead, or side by side.")
.needs(LockRule::Partition)
.usually(UsualSettings::All)
.tag(Tag::DividesWork);

pub static STRATEGY_INFERENCE: Field = Field::new(
    Section::Strategy,
    "strategy.inference",
    stored_in!(Strategy.inference),
    ValueKind::Choice(Inference::WORDS),
)
.label("Inference")
.help("F is how a step decides: at once, after a thought, by several calls, or by long reasoning.")
.symbol("F")
.usually(UsualSettings::All)
.partly_lockable();

pub static STRATEGY_MODEL: Field =
    Field::added(Section::Strategy, "strategy.model", stored_in!(Strategy.model), ValueKind::Model)
        .label("model")
        .help("The model that each step runs on, unless the step names its own.")
        .needs(LockRule::StepOnLeversModel)
        .usually(UsualSettings::All);

pub static STRATEGY_FINE_TUNED: Field =
    Field::new(Section::Strategy, "strategy.fine_tuned", stored_in!(Strategy.fine_tuned), ValueKind::Flag)
        .label("fine-tuned")
        .help("Whether the model was trained for this task: fewer errors, dearer tokens.")
        .usually(UsualSettings::All);

pub static STRATEGY_ROUNDS: Field =
    Field::new(Section::Strategy, "strategy.rounds", stored_in!(Strategy.rounds), count(0, 20))
        .label("Collaboration")
        .help("Rounds of negotiation over each handoff and merge: the receiver is probed, the sender redrafts.")
        .symbol("C")
        .needs(LockRule::Agents)
        .usually(UsualSettings::Numbers(&[0.0, 1.0, 2.0, 3.0, 4.0]))
        .tag(Tag::DividesWork);
