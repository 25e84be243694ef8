//! The keys of `[assumptions]`.

use super::evidence;
use super::kinds::{FACTOR, FINE_SHARE, SECONDS, SHARE, TOKENS, WEIGHT, count, real, share};
use super::literature;
use crate::scenario::field::Tag;
use crate::scenario::field::{Field, NoEffect};
use crate::scenario::section::Section;

pub(super) static ROWS: &[&Field] = &[
    &ASSUMPTIONS_TOOLS_TO_DOUBLE,
    &ASSUMPTIONS_TOOL_TOKENS,
    &ASSUMPTIONS_HISTORY_TO_DOUBLE,
    &ASSUMPTIONS_THINKING_SHARE,
    &ASSUMPTIONS_PROMPT_TUNED_ERROR_FACTOR,
    &ASSUMPTIONS_PROMPT_TUNED_TOKENS,
    &ASSUMPTIONS_PROMPT_DYNAMIC_ERROR_FACTOR,
    &ASSUMPTIONS_PROMPT_DYNAMIC_TOKENS,
    &ASSUMPTIONS_UPDATE_APPEND_KEEP,
    &ASSUMPTIONS_UPDATE_APPEND_LOSS,
    &ASSUMPTIONS_UPDATE_APPEND_LOSS_PER_COUPLING,
    &ASSUMPTIONS_UPDATE_APPEND_OVERHEAD,
    &ASSUMPTIONS_UPDATE_APPEND_SHRINK_TO,
    &ASSUMPTIONS_UPDATE_APPEND_ERROR_FACTOR,
    &ASSUMPTIONS_UPDATE_SUMMARIZE_KEEP,
    &ASSUMPTIONS_UPDATE_SUMMARIZE_LOSS,
    &ASSUMPTIONS_UPDATE_SUMMARIZE_LOSS_PER_COUPLING,
    &ASSUMPTIONS_UPDATE_SUMMARIZE_OVERHEAD,
    &ASSUMPTIONS_UPDATE_SUMMARIZE_SHRINK_TO,
    &ASSUMPTIONS_UPDATE_SUMMARIZE_ERROR_FACTOR,
    &ASSUMPTIONS_UPDATE_SELECT_KEEP,
    &ASSUMPTIONS_UPDATE_SELECT_LOSS,
    &ASSUMPTIONS_UPDATE_SELECT_LOSS_PER_COUPLING,
    &ASSUMPTIONS_UPDATE_SELECT_OVERHEAD,
    &ASSUMPTIONS_UPDATE_SELECT_SHRINK_TO,
    &ASSUMPTIONS_UPDATE_SELECT_ERROR_FACTOR,
    &ASSUMPTIONS_UPDATE_ISOLATE_KEEP,
    &ASSUMPTIONS_UPDATE_ISOLATE_LOSS,
    &ASSUMPTIONS_UPDATE_ISOLATE_LOSS_PER_COUPLING,
    &ASSUMPTIONS_UPDATE_ISOLATE_OVERHEAD,
    &ASSUMPTIONS_UPDATE_ISOLATE_SHRINK_TO,
    &ASSUMPTIONS_UPDATE_ISOLATE_ERROR_FACTOR,
    &ASSUMPTIONS_PARTITION_GRAPH_ERROR_FACTOR,
    &ASSUMPTIONS_PARTITION_GRAPH_WORK_FACTOR,
    &ASSUMPTIONS_PARTITION_AGENTS_ERROR_FACTOR,
    &ASSUMPTIONS_PARTITION_AGENTS_WORK_FACTOR,
    &ASSUMPTIONS_INFERENCE_REACT_ERROR_FACTOR,
    &ASSUMPTIONS_INFERENCE_REACT_CALLS,
    &ASSUMPTIONS_INFERENCE_REACT_OUTPUT_FACTOR,
    &ASSUMPTIONS_INFERENCE_REACT_TIME_FACTOR,
    &ASSUMPTIONS_INFERENCE_COMPOSED_ERROR_FACTOR,
    &ASSUMPTIONS_INFERENCE_COMPOSED_CALLS,
    &ASSUMPTIONS_INFERENCE_COMPOSED_OUTPUT_FACTOR,
    &ASSUMPTIONS_INFERENCE_COMPOSED_TIME_FACTOR,
    &ASSUMPTIONS_INFERENCE_THINKING_ERROR_FACTOR,
    &ASSUMPTIONS_INFERENCE_THINKING_CALLS,
    &ASSUMPTIONS_INFERENCE_THINKING_OUTPUT_FACTOR,
    &ASSUMPTIONS_INFERENCE_THINKING_TIME_FACTOR,
    &ASSUMPTIONS_FINE_TUNING_ERROR_FACTOR,
    &ASSUMPTIONS_FINE_TUNING_PRICE_FACTOR,
    &ASSUMPTIONS_COLLABORATION_ERROR_FACTOR,
    &ASSUMPTIONS_HANDOFF_ERROR,
    &ASSUMPTIONS_HANDOFF_ERROR_PER_COUPLING,
    &ASSUMPTIONS_HANDOFF_TOKENS,
    &ASSUMPTIONS_HANDOFF_SECONDS,
    &ASSUMPTIONS_HANDOFF_PROBE_ACCURACY,
    &ASSUMPTIONS_HANDOFF_REVIEW_FACTOR,
    &ASSUMPTIONS_HANDOFF_MERGE_CONFLICT,
];

pub static ASSUMPTIONS_TOOLS_TO_DOUBLE: Field = Field::new(
    Section::Assumptions,
    "assumptions.tools_to_double",
    stored_in!(Scenario.assumptions.tools_to_double),
    real(1.0, 1e9, 0),
)
.label("Tools to double")
.help("This many further tools double the odds of an error.")
.literature(literature::TOOLS)
.no_effect(NoEffect::Unbounded)
.evidence(&[evidence::MORE_TOOLS]);

pub static ASSUMPTIONS_TOOL_TOKENS: Field =
    Field::new(Section::Assumptions, "assumptions.tool_tokens", stored_in!(Scenario.assumptions.tool_tokens), TOKENS)
        .label("Tool tokens")
        .help("Tokens in one tool's description.");

pub static ASSUMPTIONS_HISTORY_TO_DOUBLE: Field = Field::new(
    Section::Assumptions,
    "assumptions.history_to_double",
    stored_in!(Scenario.assumptions.history_to_double),
    real(1.0, 1e9, 0),
)
.label("History to double")
.help("This many tokens of history double the odds of an error.")
.literature(literature::HISTORY)
.no_effect(NoEffect::Unbounded)
.evidence(&[evidence::LONG_HISTORY]);

pub static ASSUMPTIONS_THINKING_SHARE: Field = Field::new(
    Section::Assumptions,
    "assumptions.thinking_share",
    stored_in!(Scenario.assumptions.thinking_share),
    SHARE,
)
.label("Thinking share")
.help("Share of the steps, weakest first, that think under mixed inference.");

pub static ASSUMPTIONS_PROMPT_TUNED_ERROR_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.prompt.tuned.error_factor",
    stored_in!(Scenario.assumptions.tuned.error_factor),
    FACTOR,
)
.label("Tuned error factor")
.help("A tuned prompt multiplies the odds of an error by this.")
.no_effect(NoEffect::One)
.evidence(&[evidence::TUNED_PROMPT]);

pub static ASSUMPTIONS_PROMPT_TUNED_TOKENS: Field = Field::new(
    Section::Assumptions,
    "assumptions.prompt.tuned.tokens",
    stored_in!(Scenario.assumptions.tuned.tokens),
    TOKENS,
)
.label("Tuned tokens")
.help("Tokens that a tuned prompt adds to each call.");

pub static ASSUMPTIONS_PROMPT_DYNAMIC_ERROR_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.prompt.dynamic.error_factor",
    stored_in!(Scenario.assumptions.dynamic.error_factor),
    FACTOR,
)
.label("Dynamic error factor")
.help("A dynamic prompt multiplies the odds of an error by this.")
.no_effect(NoEffect::One)
.evidence(&[evidence::TUNED_PROMPT]);

pub static ASSUMPTIONS_PROMPT_DYNAMIC_TOKENS: Field = Field::new(
    Section::Assumptions,
    "assumptions.prompt.dynamic.tokens",
    stored_in!(Scenario.assumptions.dynamic.tokens),
    TOKENS,
)
.label("Dynamic tokens")
.help("Tokens that a dynamic prompt adds to each call.");

pub static ASSUMPTIONS_UPDATE_APPEND_KEEP: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.append.keep",
    stored_in!(Scenario.assumptions.append.keep),
    TOKENS,
)
.label("Append keeps")
.help("The most tokens of history that append keeps.")
.literature(literature::UPDATE)
.no_effect(NoEffect::Unbounded);

pub static ASSUMPTIONS_UPDATE_APPEND_LOSS: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.append.loss",
    stored_in!(Scenario.assumptions.append.loss),
    WEIGHT,
)
.label("Append loss")
.help("Added to the error factor when append has dropped all history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_APPEND_LOSS_PER_COUPLING: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.append.loss_per_coupling",
    stored_in!(Scenario.assumptions.append.loss_per_coupling),
    WEIGHT,
)
.label("Append coupled loss")
.help("Further loss, times the coupling.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_APPEND_OVERHEAD: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.append.overhead",
    stored_in!(Scenario.assumptions.append.overhead),
    WEIGHT,
)
.label("Append overhead")
.help("Tokens written for each token added, once append drops history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_APPEND_SHRINK_TO: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.append.shrink_to",
    stored_in!(Scenario.assumptions.append.shrink_to),
    SHARE,
)
.label("Append shrinks to")
.help("Share of `keep` that append cuts a full history to. At 1 the window slides, and is never cached.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_UPDATE_APPEND_ERROR_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.append.error_factor",
    stored_in!(Scenario.assumptions.append.error_factor),
    FACTOR,
)
.label("Append error factor")
.help("Multiplies the odds of an error, once append drops history.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_UPDATE_SUMMARIZE_KEEP: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.summarize.keep",
    stored_in!(Scenario.assumptions.summarize.keep),
    TOKENS,
)
.label("Summarize keeps")
.help("The most tokens of history that summarize keeps.")
.literature(literature::UPDATE)
.no_effect(NoEffect::Unbounded);

pub static ASSUMPTIONS_UPDATE_SUMMARIZE_LOSS: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.summarize.loss",
    stored_in!(Scenario.assumptions.summarize.loss),
    WEIGHT,
)
.label("Summarize loss")
.help("Added to the error factor when summarize has dropped all history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_SUMMARIZE_LOSS_PER_COUPLING: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.summarize.loss_per_coupling",
    stored_in!(Scenario.assumptions.summarize.loss_per_coupling),
    WEIGHT,
)
.label("Summarize coupled loss")
.help("Further loss, times the coupling.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_SUMMARIZE_OVERHEAD: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.summarize.overhead",
    stored_in!(Scenario.assumptions.summarize.overhead),
    WEIGHT,
)
.label("Summarize overhead")
.help("Tokens written for each token added, once summarize drops history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_SUMMARIZE_SHRINK_TO: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.summarize.shrink_to",
    stored_in!(Scenario.assumptions.summarize.shrink_to),
    SHARE,
)
.label("Summarize shrinks to")
.help("Share of `keep` that summarize cuts a full history to. At 1 the window slides, and is never cached.")
.no_effect(NoEffect::One)
.evidence(&[evidence::COMPACTION]);

pub static ASSUMPTIONS_UPDATE_SUMMARIZE_ERROR_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.summarize.error_factor",
    stored_in!(Scenario.assumptions.summarize.error_factor),
    FACTOR,
)
.label("Summarize error factor")
.help("Multiplies the odds of an error, once summarize drops history.")
.no_effect(NoEffect::One)
.evidence(&[evidence::DROPPED_HISTORY]);

pub static ASSUMPTIONS_UPDATE_SELECT_KEEP: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.select.keep",
    stored_in!(Scenario.assumptions.select.keep),
    TOKENS,
)
.label("Select keeps")
.help("The most tokens of history that select keeps.")
.literature(literature::UPDATE)
.no_effect(NoEffect::Unbounded);

pub static ASSUMPTIONS_UPDATE_SELECT_LOSS: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.select.loss",
    stored_in!(Scenario.assumptions.select.loss),
    WEIGHT,
)
.label("Select loss")
.help("Added to the error factor when select has dropped all history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_SELECT_LOSS_PER_COUPLING: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.select.loss_per_coupling",
    stored_in!(Scenario.assumptions.select.loss_per_coupling),
    WEIGHT,
)
.label("Select coupled loss")
.help("Further loss, times the coupling.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_SELECT_OVERHEAD: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.select.overhead",
    stored_in!(Scenario.assumptions.select.overhead),
    WEIGHT,
)
.label("Select overhead")
.help("Tokens written for each token added, once select drops history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_SELECT_SHRINK_TO: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.select.shrink_to",
    stored_in!(Scenario.assumptions.select.shrink_to),
    SHARE,
)
.label("Select shrinks to")
.help("Share of `keep` that select cuts a full history to. At 1 the window slides, and is never cached.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_UPDATE_SELECT_ERROR_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.select.error_factor",
    stored_in!(Scenario.assumptions.select.error_factor),
    FACTOR,
)
.label("Select error factor")
.help("Multiplies the odds of an error, once select drops history.")
.no_effect(NoEffect::One)
.evidence(&[evidence::DROPPED_HISTORY]);

pub static ASSUMPTIONS_UPDATE_ISOLATE_KEEP: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.isolate.keep",
    stored_in!(Scenario.assumptions.isolate.keep),
    TOKENS,
)
.label("Isolate keeps")
.help("The most tokens of history that isolate keeps.")
.literature(literature::UPDATE)
.no_effect(NoEffect::Unbounded);

pub static ASSUMPTIONS_UPDATE_ISOLATE_LOSS: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.isolate.loss",
    stored_in!(Scenario.assumptions.isolate.loss),
    WEIGHT,
)
.label("Isolate loss")
.help("Added to the error factor when isolate has dropped all history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_ISOLATE_LOSS_PER_COUPLING: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.isolate.loss_per_coupling",
    stored_in!(Scenario.assumptions.isolate.loss_per_coupling),
    WEIGHT,
)
.label("Isolate coupled loss")
.help("Further loss, times the coupling.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_ISOLATE_OVERHEAD: Field = Field::new(
    Section::Assumptions,
    "assumptions.update.isolate.overhead",
    stored_in!(Scenario.assumptions.isolate.overhead),
    WEIGHT,
)
.label("Isolate overhead")
.help("Tokens written for each token added, once isolate drops history.")
.literature(literature::UPDATE);

pub static ASSUMPTIONS_UPDATE_ISOLATE_SHRINK_TO: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.isolate.shrink_to",
    stored_in!(Scenario.assumptions.isolate.shrink_to),
    SHARE,
)
.label("Isolate shrinks to")
.help("Share of `keep` that isolate cuts a full history to. At 1 the window slides, and is never cached.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_UPDATE_ISOLATE_ERROR_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.update.isolate.error_factor",
    stored_in!(Scenario.assumptions.isolate.error_factor),
    FACTOR,
)
.label("Isolate error factor")
.help("Multiplies the odds of an error, once isolate drops history.")
.no_effect(NoEffect::One)
.evidence(&[evidence::ISOLATED_HISTORY]);

pub static ASSUMPTIONS_PARTITION_GRAPH_ERROR_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.partition.graph.error_factor",
    stored_in!(Scenario.assumptions.graph.error_factor),
    FACTOR,
)
.label("Graph error factor")
.help("A graph multiplies the odds of a model step's error by this.")
.no_effect(NoEffect::One)
.evidence(&[evidence::GRAPH_ERRORS]);

pub static ASSUMPTIONS_PARTITION_GRAPH_WORK_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.partition.graph.work_factor",
    stored_in!(Scenario.assumptions.graph.work_factor),
    FACTOR,
)
.label("Graph work factor")
.help("A graph multiplies the tokens, dollars and seconds of a model step by this.")
.no_effect(NoEffect::One)
.evidence(&[evidence::GRAPH_WORK]);

pub static ASSUMPTIONS_PARTITION_AGENTS_ERROR_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.partition.agents.error_factor",
    stored_in!(Scenario.assumptions.agents.error_factor),
    FACTOR,
)
.label("Agents error factor")
.help("Several agents multiply the odds of a model step's error by this.")
.no_effect(NoEffect::One)
.evidence(&[evidence::TEAM_ERRORS]);

pub static ASSUMPTIONS_PARTITION_AGENTS_WORK_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.partition.agents.work_factor",
    stored_in!(Scenario.assumptions.agents.work_factor),
    FACTOR,
)
.label("Agents work factor")
.help("Several agents multiply the tokens, dollars and seconds of a model step by this.")
.no_effect(NoEffect::One)
.evidence(&[evidence::TEAM_WORK]);

pub static ASSUMPTIONS_INFERENCE_REACT_ERROR_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.react.error_factor",
    stored_in!(Scenario.assumptions.react.error_factor),
    FACTOR,
)
.label("ReAct error factor")
.help("ReAct inference multiplies the odds of an error by this.")
.literature(literature::INFERENCE)
.no_effect(NoEffect::One)
.evidence(&[evidence::BRIEF_REASONING]);

pub static ASSUMPTIONS_INFERENCE_REACT_CALLS: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.react.calls",
    stored_in!(Scenario.assumptions.react.calls),
    count(1, 1000),
)
.label("ReAct calls")
.help("Model calls in one react step.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_REACT_OUTPUT_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.react.output_factor",
    stored_in!(Scenario.assumptions.react.output_factor),
    FACTOR,
)
.label("ReAct output factor")
.help("Multiplies the tokens that a react step writes.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_REACT_TIME_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.react.time_factor",
    stored_in!(Scenario.assumptions.react.time_factor),
    FACTOR,
)
.label("ReAct time factor")
.help("Multiplies the seconds that a react step takes.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_COMPOSED_ERROR_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.composed.error_factor",
    stored_in!(Scenario.assumptions.composed.error_factor),
    FACTOR,
)
.label("Composed error factor")
.help("Composed inference multiplies the odds of an error by this.")
.literature(literature::INFERENCE)
.no_effect(NoEffect::One)
.evidence(&[evidence::SEVERAL_CALLS]);

pub static ASSUMPTIONS_INFERENCE_COMPOSED_CALLS: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.composed.calls",
    stored_in!(Scenario.assumptions.composed.calls),
    count(1, 1000),
)
.label("Composed calls")
.help("Model calls in one composed step.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_COMPOSED_OUTPUT_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.composed.output_factor",
    stored_in!(Scenario.assumptions.composed.output_factor),
    FACTOR,
)
.label("Composed output factor")
.help("Multiplies the tokens that a composed step writes.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_COMPOSED_TIME_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.composed.time_factor",
    stored_in!(Scenario.assumptions.composed.time_factor),
    FACTOR,
)
.label("Composed time factor")
.help("Multiplies the seconds that a composed step takes.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_THINKING_ERROR_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.thinking.error_factor",
    stored_in!(Scenario.assumptions.thinking.error_factor),
    FACTOR,
)
.label("Thinking error factor")
.help("Thinking inference multiplies the odds of an error by this.")
.literature(literature::INFERENCE)
.no_effect(NoEffect::One)
.evidence(&[evidence::LONG_REASONING]);

pub static ASSUMPTIONS_INFERENCE_THINKING_CALLS: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.thinking.calls",
    stored_in!(Scenario.assumptions.thinking.calls),
    count(1, 1000),
)
.label("Thinking calls")
.help("Model calls in one thinking step.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_THINKING_OUTPUT_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.thinking.output_factor",
    stored_in!(Scenario.assumptions.thinking.output_factor),
    FACTOR,
)
.label("Thinking output factor")
.help("Multiplies the tokens that a thinking step writes.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_INFERENCE_THINKING_TIME_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.inference.thinking.time_factor",
    stored_in!(Scenario.assumptions.thinking.time_factor),
    FACTOR,
)
.label("Thinking time factor")
.help("Multiplies the seconds that a thinking step takes.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_FINE_TUNING_ERROR_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.fine_tuning.error_factor",
    stored_in!(Scenario.assumptions.fine_tuning.error_factor),
    FACTOR,
)
.label("Fine-tuning error factor")
.help("Fine-tuning multiplies the odds of an error by this.")
.literature(literature::FINE_TUNING)
.no_effect(NoEffect::One)
.evidence(&[evidence::FINE_TUNING]);

pub static ASSUMPTIONS_FINE_TUNING_PRICE_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.fine_tuning.price_factor",
    stored_in!(Scenario.assumptions.fine_tuning.price_factor),
    FACTOR,
)
.label("Fine-tuning price factor")
.help("Fine-tuning multiplies token prices by this.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_COLLABORATION_ERROR_FACTOR: Field = Field::added_in_3(
    Section::Assumptions,
    "assumptions.collaboration.error_factor",
    stored_in!(Scenario.assumptions.collaboration.error_factor),
    FACTOR,
)
.label("Rounds error factor")
.help("One or more rounds between agents multiply the odds of a model step's error by this.")
.no_effect(NoEffect::One)
.evidence(&[evidence::FIRST_ROUND]);

pub static ASSUMPTIONS_HANDOFF_ERROR: Field = Field::new(
    Section::Assumptions,
    "assumptions.handoff.error",
    stored_in!(Scenario.assumptions.handoff.error),
    FINE_SHARE,
)
.label("Handoff error")
.help("Chance that the first draft of a handoff is bad.")
.literature(literature::HANDOFFS)
.tag(Tag::Countable);

pub static ASSUMPTIONS_HANDOFF_ERROR_PER_COUPLING: Field = Field::new(
    Section::Assumptions,
    "assumptions.handoff.error_per_coupling",
    stored_in!(Scenario.assumptions.handoff.error_per_coupling),
    SHARE,
)
.label("Handoff coupled error")
.help("Further chance of a bad draft, times the coupling.")
.literature(literature::HANDOFFS);

pub static ASSUMPTIONS_HANDOFF_TOKENS: Field = Field::new(
    Section::Assumptions,
    "assumptions.handoff.tokens",
    stored_in!(Scenario.assumptions.handoff.tokens),
    TOKENS,
)
.label("Handoff tokens")
.help("Tokens in one message between agents.");

pub static ASSUMPTIONS_HANDOFF_SECONDS: Field = Field::new(
    Section::Assumptions,
    "assumptions.handoff.seconds",
    stored_in!(Scenario.assumptions.handoff.seconds),
    SECONDS,
)
.label("Handoff seconds")
.help("Seconds that one message takes.");

pub static ASSUMPTIONS_HANDOFF_PROBE_ACCURACY: Field = Field::new(
    Section::Assumptions,
    "assumptions.handoff.probe_accuracy",
    stored_in!(Scenario.assumptions.handoff.probe_accuracy),
    share(0.5, false, 0.05),
)
.label("Probe accuracy")
.help("Chance that the receiver judges a draft rightly.")
.sized_by_shortfall()
.literature(literature::HANDOFFS)
.evidence(&[evidence::MORE_ROUNDS]);

pub static ASSUMPTIONS_HANDOFF_REVIEW_FACTOR: Field = Field::new(
    Section::Assumptions,
    "assumptions.handoff.review_factor",
    stored_in!(Scenario.assumptions.handoff.review_factor),
    FACTOR,
)
.label("Review factor")
.help("A lead agent's review multiplies the odds of a step's error by this.")
.no_effect(NoEffect::One);

pub static ASSUMPTIONS_HANDOFF_MERGE_CONFLICT: Field = Field::new(
    Section::Assumptions,
    "assumptions.handoff.merge_conflict",
    stored_in!(Scenario.assumptions.handoff.merge_conflict),
    SHARE,
)
.label("Merge conflict")
.help("Chance, times the coupling, that each further lane conflicts in a merge.")
.literature(literature::HANDOFFS);
