//! The keys of `[safeguards]`.

use super::evidence;
use super::kinds::{
    ACCURACY, AGREEMENT, DOLLARS, FACTOR, FINE_SHARE, FLOOR, JUDGES, SECONDS, SHARE, TOKENS, count, share,
};
use super::literature;
use crate::scenario::field::{Accessor, Field, Storage, Tag, UsualSettings};
use crate::scenario::kind::ValueKind;
use crate::scenario::lock::LockRule;
use crate::scenario::name::{NONE, Name};
use crate::scenario::section::Section;
use crate::scenario::types::{Fallback, Pick, Safeguards};
use crate::scenario::value::{Stored, Value};

pub(super) static ROWS: &[&Field] = &[
    &SAFEGUARDS_CHECK_EVERY,
    &SAFEGUARDS_GATE,
    &SAFEGUARDS_GATE_RECALL,
    &SAFEGUARDS_GATE_FALSE_ALARM,
    &SAFEGUARDS_GATE_TOKENS,
    &SAFEGUARDS_GATE_SECONDS,
    &SAFEGUARDS_GATE_DOLLARS,
    &SAFEGUARDS_GATE_JUDGES,
    &SAFEGUARDS_GATE_AGREEMENT,
    &SAFEGUARDS_GATE_CORRELATION,
    &SAFEGUARDS_MIN_CONFIDENCE,
    &SAFEGUARDS_CONFIDENCE_AUROC,
    &SAFEGUARDS_VOTERS,
    &SAFEGUARDS_AGREEMENT,
    &SAFEGUARDS_PICK,
    &SAFEGUARDS_RETRIES,
    &SAFEGUARDS_RETRY_FACTOR,
    &SAFEGUARDS_RETRY_TOKENS,
    &SAFEGUARDS_RETRY_SHARE,
    &SAFEGUARDS_SAME_VERDICT,
    &SAFEGUARDS_ESCALATE,
    &SAFEGUARDS_FALLBACK,
    &SAFEGUARDS_HUMAN_ACCURACY,
    &SAFEGUARDS_HUMAN_SECONDS,
    &SAFEGUARDS_HUMAN_DOLLARS,
];

pub static SAFEGUARDS_CHECK_EVERY: Field =
    Field::new(Section::Safeguards, "safeguards.check_every", stored_in!(Safeguards.check_every), ValueKind::Every)
        .label("Check every")
        .help("Where checkpoints stand: after this many steps, after each part, or at the end.")
        .needs(LockRule::RejectingSafeguards)
        .usually(UsualSettings::Listed(CHECKPOINT_SPACINGS))
        .tag(Tag::DesignChoice);

pub static SAFEGUARDS_GATE: Field =
    Field::new(Section::Safeguards, "safeguards.gate", stored_in!(Safeguards.gate.on), ValueKind::Flag)
        .label("Gate")
        .help("A test or judge at each checkpoint. It makes failure loud; it repairs nothing.")
        .usually(UsualSettings::All)
        .tag(Tag::Judge);

pub static SAFEGUARDS_GATE_RECALL: Field =
    Field::new(Section::Safeguards, "safeguards.gate_recall", stored_in!(Safeguards.gate.recall), SHARE)
        .label("Gate recall")
        .help("Share of wrong answers that the gate rejects.")
        .literature(literature::GATE_RECALL)
        .tag(Tag::GateDetail)
        .evidence(&[evidence::JUDGE_RECALL, evidence::TEST_RECALL])
        .teaching_range([0.05, 0.95])
        .tag(Tag::Countable);

pub static SAFEGUARDS_GATE_FALSE_ALARM: Field =
    Field::new(Section::Safeguards, "safeguards.gate_false_alarm", stored_in!(Safeguards.gate.false_alarm), FINE_SHARE)
        .label("Gate false alarm")
        .help("Share of right answers that the gate rejects.")
        .literature(literature::GATE_FALSE_ALARM)
        .tag(Tag::GateDetail)
        .evidence(&[evidence::JUDGE_FALSE_ALARM])
        .teaching_range([0.0, 0.11])
        .tag(Tag::Countable);

pub static SAFEGUARDS_GATE_TOKENS: Field =
    Field::new(Section::Safeguards, "safeguards.gate_tokens", stored_in!(Safeguards.gate.tokens), TOKENS)
        .label("Gate tokens")
        .help("Tokens that the gate reads each time.")
        .tag(Tag::GateDetail)
        .teaching_range([0.0, 2000.0]);

pub static SAFEGUARDS_GATE_SECONDS: Field =
    Field::new(Section::Safeguards, "safeguards.gate_seconds", stored_in!(Safeguards.gate.seconds), SECONDS)
        .label("Gate seconds")
        .help("Seconds that the gate takes each time.")
        .tag(Tag::GateDetail)
        .teaching_range([0.0, 2.0]);

pub static SAFEGUARDS_GATE_DOLLARS: Field =
    Field::new(Section::Safeguards, "safeguards.gate_dollars", stored_in!(Safeguards.gate.dollars), DOLLARS)
        .label("Gate dollars")
        .help("Dollars that the gate costs each time, on top of its tokens.")
        .tag(Tag::GateDetail);

pub static SAFEGUARDS_GATE_JUDGES: Field =
    Field::added(Section::Safeguards, "safeguards.gate_judges", stored_in!(Safeguards.gate.judges), JUDGES)
        .label("Gate judges")
        .help("How many judges sit on the gate's panel. Each is paid for.")
        .needs(LockRule::Gate)
        .usually(UsualSettings::Numbers(&[1.0, 3.0, 5.0]))
        .tag(Tag::GateDetail)
        .tag(Tag::DesignChoice);

pub static SAFEGUARDS_GATE_AGREEMENT: Field =
    Field::added(Section::Safeguards, "safeguards.gate_agreement", stored_in!(Safeguards.gate.agreement), AGREEMENT)
        .label("Gate agreement")
        .help("Share of judges that must pass an answer; always more than half.")
        .needs(LockRule::Gate)
        .usually(UsualSettings::Numbers(&[0.5, 0.75, 1.0]))
        .tag(Tag::GateDetail)
        .tag(Tag::DesignChoice);

pub static SAFEGUARDS_GATE_CORRELATION: Field =
    Field::added(Section::Safeguards, "safeguards.gate_correlation", stored_in!(Safeguards.gate.correlation), SHARE)
        .label("Gate correlation")
        .help("How alike two judges' verdicts are. At 1 a panel is no better than one judge.")
        .needs(LockRule::Gate)
        .tag(Tag::GateDetail)
        .evidence(&[evidence::JUDGE_CORRELATION]);

pub static SAFEGUARDS_MIN_CONFIDENCE: Field =
    Field::new(Section::Safeguards, "safeguards.min_confidence", stored_in!(Safeguards.min_confidence), FLOOR)
        .label("Min confidence")
        .help("Rejects answers whose stated confidence is lower. 0 is off.")
        .usually(UsualSettings::Numbers(&[0.0, 0.5, 0.7, 0.9]))
        .tag(Tag::Judge)
        .tag(Tag::DesignChoice);

pub static SAFEGUARDS_CONFIDENCE_AUROC: Field = Field::new(
    Section::Safeguards,
    "safeguards.confidence_auroc",
    stored_in!(Safeguards.confidence_auroc),
    share(0.5, true, 0.05),
)
.label("Confidence AUROC")
.help("How well stated confidence tells right from wrong. 0.5 is a coin toss.")
.teaching_range([0.5, 0.8]);

pub static SAFEGUARDS_VOTERS: Field =
    Field::new(Section::Safeguards, "safeguards.voters", stored_in!(Safeguards.voters), count(1, 100))
        .label("Voters")
        .help("Copies that run each stage side by side, and vote.")
        .usually(UsualSettings::Numbers(&[1.0, 3.0, 5.0]))
        .tag(Tag::Judge)
        .tag(Tag::DesignChoice);

pub static SAFEGUARDS_AGREEMENT: Field =
    Field::new(Section::Safeguards, "safeguards.agreement", stored_in!(Safeguards.agreement), AGREEMENT)
        .label("Agreement")
        .help("Share of voters that must agree; always more than half.")
        .usually(UsualSettings::Numbers(&[0.5, 0.75, 1.0]))
        .tag(Tag::DesignChoice);

pub static SAFEGUARDS_PICK: Field =
    Field::added(Section::Safeguards, "safeguards.pick", stored_in!(Safeguards.pick), ValueKind::Choice(Pick::WORDS))
        .label("Pick")
        .help(
            "Which voter's answer counts: a majority's, the commonest, any that passes, or the commonest that passes.",
        )
        .needs(LockRule::Voters)
        .usually(UsualSettings::All);

pub static SAFEGUARDS_RETRIES: Field =
    Field::new(Section::Safeguards, "safeguards.retries", stored_in!(Safeguards.retries), count(0, 100))
        .label("Retries")
        .help("Attempts after the first, when a checkpoint rejects.")
        .needs(LockRule::RejectingCheckpoint)
        .usually(UsualSettings::Numbers(&[0.0, 1.0, 2.0, 3.0]))
        .tag(Tag::DesignChoice);

pub static SAFEGUARDS_RETRY_FACTOR: Field =
    Field::added(Section::Safeguards, "safeguards.retry_factor", stored_in!(Safeguards.retry_factor), FACTOR)
        .label("Retry factor")
        .help("Multiplies the odds of an error on a retry, which has seen why it was rejected.")
        .needs(LockRule::Retries)
        .evidence(&[evidence::RETRY_FEEDBACK]);

pub static SAFEGUARDS_RETRY_TOKENS: Field =
    Field::added(Section::Safeguards, "safeguards.retry_tokens", stored_in!(Safeguards.retry_tokens), TOKENS)
        .label("Retry tokens")
        .help("Tokens of feedback that the first retry reads. The second reads twice as many, and so on.")
        .needs(LockRule::Retries);

pub static SAFEGUARDS_RETRY_SHARE: Field =
    Field::added_in_3(Section::Safeguards, "safeguards.retry_share", stored_in!(Safeguards.retry_share), SHARE)
        .label("Retry share")
        .help("Share of a stage's work that a retry does again. It changes costs and time, and no chance.")
        .needs(LockRule::Retries);

pub static SAFEGUARDS_ESCALATE: Field = Field::added(
    Section::Safeguards,
    "safeguards.escalate",
    Storage::Safeguards(Accessor { get: escalate, set: set_escalate }),
    ValueKind::ModelOrNone,
)
.label("Escalate")
.help("The model that makes one more attempt after the last retry.")
.needs(LockRule::RejectingCheckpoint)
.usually(UsualSettings::All);

pub static SAFEGUARDS_SAME_VERDICT: Field =
    Field::new(Section::Safeguards, "safeguards.same_verdict", stored_in!(Safeguards.same_verdict), ValueKind::Flag)
        .label("Same verdict")
        .help("Whether a repeated wrong answer gets the same verdict each time.");

pub static SAFEGUARDS_FALLBACK: Field = Field::new(
    Section::Safeguards,
    "safeguards.fallback",
    stored_in!(Safeguards.fallback),
    ValueKind::Choice(Fallback::WORDS),
)
.label("Fallback")
.help("After the last rejection: stop the run, ask a human, or go on regardless.")
.needs(LockRule::RejectingCheckpoint)
.usually(UsualSettings::Listed(SAFE_FALLBACKS));

pub static SAFEGUARDS_HUMAN_ACCURACY: Field =
    Field::new(Section::Safeguards, "safeguards.human_accuracy", stored_in!(Safeguards.human_accuracy), ACCURACY)
        .label("Human accuracy")
        .help("Chance that the human gets one step right.")
        .tag(Tag::Human)
        .teaching_range([0.7, 1.0])
        .tag(Tag::Countable);

pub static SAFEGUARDS_HUMAN_SECONDS: Field =
    Field::new(Section::Safeguards, "safeguards.human_seconds", stored_in!(Safeguards.human_seconds), SECONDS)
        .label("Human seconds")
        .help("Seconds that the human takes for one step.")
        .tag(Tag::Human)
        .teaching_range([0.0, 600.0]);

pub static SAFEGUARDS_HUMAN_DOLLARS: Field =
    Field::new(Section::Safeguards, "safeguards.human_dollars", stored_in!(Safeguards.human_dollars), DOLLARS)
        .label("Human dollars")
        .help("Dollars that the human costs for one step.")
        .tag(Tag::Human)
        .teaching_range([0.0, 5.0]);

const CHECKPOINT_SPACINGS: &[Value] = &[Value::Whole(1), Value::Whole(2), Value::Word("part"), Value::Word("end")];
/// Going on regardless is allowed, but no search proposes it.
const SAFE_FALLBACKS: &[Value] = &[Value::Word("stop"), Value::Word("human")];

/// "none" is a value here, since a step's check may use it to undo an escalation under `[safeguards]`.
fn escalate(safeguards: &Safeguards) -> Value {
    safeguards.escalate.map_or(Value::Word(NONE), Value::from)
}

fn set_escalate(safeguards: &mut Safeguards, value: Value) {
    safeguards.escalate = Name::from_value(value).filter(|name| name.as_str() != NONE);
}
