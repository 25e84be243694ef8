//! The keys of `[whole_run]`.

use super::evidence;
use super::kinds::{AGREEMENT, DOLLARS, FINE_SHARE, JUDGES, SECONDS, SHARE, TOKENS, count};
use super::literature;
use crate::scenario::field::{Field, Tag, UsualSettings};
use crate::scenario::kind::ValueKind;
use crate::scenario::lock::LockRule;
use crate::scenario::section::Section;

pub(super) static ROWS: &[&Field] = &[
    &WHOLE_RUN_GATE,
    &WHOLE_RUN_GATE_RECALL,
    &WHOLE_RUN_GATE_FALSE_ALARM,
    &WHOLE_RUN_GATE_TOKENS,
    &WHOLE_RUN_GATE_SECONDS,
    &WHOLE_RUN_GATE_DOLLARS,
    &WHOLE_RUN_GATE_JUDGES,
    &WHOLE_RUN_GATE_AGREEMENT,
    &WHOLE_RUN_GATE_CORRELATION,
    &WHOLE_RUN_RESTARTS,
];

pub static WHOLE_RUN_GATE: Field =
    Field::new(Section::WholeRun, "whole_run.gate", stored_in!(Scenario.whole_run.gate.on), ValueKind::Flag)
        .label("Final gate")
        .help("Judges the finished answer. Unlike a checkpoint, it sees every error.")
        .usually(UsualSettings::All);

pub static WHOLE_RUN_GATE_RECALL: Field =
    Field::new(Section::WholeRun, "whole_run.gate_recall", stored_in!(Scenario.whole_run.gate.recall), SHARE)
        .label("Final gate recall")
        .help("Share of wrong answers that the gate rejects.")
        .literature(literature::GATE_RECALL)
        .tag(Tag::GateDetail)
        .evidence(&[evidence::JUDGE_RECALL, evidence::TEST_RECALL])
        .teaching_range([0.05, 0.95])
        .tag(Tag::Countable);

pub static WHOLE_RUN_GATE_FALSE_ALARM: Field = Field::new(
    Section::WholeRun,
    "whole_run.gate_false_alarm",
    stored_in!(Scenario.whole_run.gate.false_alarm),
    FINE_SHARE,
)
.label("Final gate false alarm")
.help("Share of right answers that the gate rejects.")
.literature(literature::GATE_FALSE_ALARM)
.tag(Tag::GateDetail)
.evidence(&[evidence::JUDGE_FALSE_ALARM])
.teaching_range([0.0, 0.11])
.tag(Tag::Countable);

pub static WHOLE_RUN_GATE_TOKENS: Field =
    Field::new(Section::WholeRun, "whole_run.gate_tokens", stored_in!(Scenario.whole_run.gate.tokens), TOKENS)
        .label("Final gate tokens")
        .help("Tokens that the gate reads each time.")
        .tag(Tag::GateDetail)
        .teaching_range([0.0, 2000.0]);

pub static WHOLE_RUN_GATE_SECONDS: Field =
    Field::new(Section::WholeRun, "whole_run.gate_seconds", stored_in!(Scenario.whole_run.gate.seconds), SECONDS)
        .label("Final gate seconds")
        .help("Seconds that the gate takes each time.")
        .tag(Tag::GateDetail)
        .teaching_range([0.0, 2.0]);

pub static WHOLE_RUN_GATE_DOLLARS: Field =
    Field::new(Section::WholeRun, "whole_run.gate_dollars", stored_in!(Scenario.whole_run.gate.dollars), DOLLARS)
        .label("Final gate dollars")
        .help("Dollars that the gate costs each time, on top of its tokens.")
        .tag(Tag::GateDetail);

pub static WHOLE_RUN_GATE_JUDGES: Field =
    Field::added(Section::WholeRun, "whole_run.gate_judges", stored_in!(Scenario.whole_run.gate.judges), JUDGES)
        .label("Final gate judges")
        .help("How many judges sit on the gate's panel. Each is paid for.")
        .needs(LockRule::FinalGate)
        .usually(UsualSettings::Numbers(&[1.0, 3.0, 5.0]))
        .tag(Tag::GateDetail)
        .tag(Tag::DesignChoice);

pub static WHOLE_RUN_GATE_AGREEMENT: Field = Field::added(
    Section::WholeRun,
    "whole_run.gate_agreement",
    stored_in!(Scenario.whole_run.gate.agreement),
    AGREEMENT,
)
.label("Final gate agreement")
.help("Share of judges that must pass an answer; always more than half.")
.needs(LockRule::FinalGate)
.usually(UsualSettings::Numbers(&[0.5, 0.75, 1.0]))
.tag(Tag::GateDetail)
.tag(Tag::DesignChoice);

pub static WHOLE_RUN_GATE_CORRELATION: Field = Field::added(
    Section::WholeRun,
    "whole_run.gate_correlation",
    stored_in!(Scenario.whole_run.gate.correlation),
    SHARE,
)
.label("Final gate correlation")
.help("How alike two judges' verdicts are. At 1 a panel is no better than one judge.")
.needs(LockRule::FinalGate)
.tag(Tag::GateDetail)
.evidence(&[evidence::JUDGE_CORRELATION]);

pub static WHOLE_RUN_RESTARTS: Field =
    Field::new(Section::WholeRun, "whole_run.restarts", stored_in!(Scenario.whole_run.restarts), count(0, 100))
        .label("Restarts")
        .help("How often a stopped run starts again from the top.")
        .needs(LockRule::StoppableRun)
        .usually(UsualSettings::Numbers(&[0.0, 1.0, 2.0, 3.0]))
        .tag(Tag::DesignChoice);
