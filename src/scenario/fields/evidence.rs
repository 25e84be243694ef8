//! What public results say of single keys. The rows of those keys name these.

use crate::scenario::calibration::{CALIBRATED, LLM_JUDGE, TEST_SUITE};

#[derive(Debug, PartialEq)]
pub struct Evidence {
    /// The built-in layer that holds the value.
    pub layer: &'static str,
    /// The bounds within which the true value lies, 19 times in 20.
    pub bounds: [f64; 2],
    pub citation: &'static str,
}

pub(super) const SPREAD: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [1.0, 7.0],
    citation: "How often a strong model rescues a weak one, on seven benchmarks; repeated samples on CRUXEval",
};

pub(super) const TUNED_PROMPT: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.4, 1.1],
    citation: "Five studies of tuned prompts; none tells a dynamic prompt from a tuned one",
};

pub(super) const DROPPED_HISTORY: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.5, 3.0],
    citation: "Five studies of summarizing and five of selecting, with gains and losses in each",
};

pub(super) const ISOLATED_HISTORY: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.5, 3.0],
    citation: "No experiment tests isolating, so the range is that of summarizing and selecting",
};

pub(super) const COMPACTION: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.1, 0.5],
    citation: "One public report, of 64,000 tokens cut to 20,000; the range is a guess",
};

pub(super) const MORE_TOOLS: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [40.0, 1000.0],
    citation: "Three studies, in which more tools typically multiplied the odds of failure by 1.3 to 1.4",
};

pub(super) const GRAPH_ERRORS: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.5, 3.0],
    citation: "Four studies; a graph helped only where the authors proposed it",
};

pub(super) const GRAPH_WORK: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.25, 1.2],
    citation: "Authors who propose a graph report a quarter of the cost",
};

pub(super) const TEAM_ERRORS: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.5, 5.0],
    citation: "Ten studies; the value offsets a gain that the mechanisms promise and the studies do not find on average",
};

pub(super) const TEAM_WORK: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [1.5, 9.0],
    citation: "Teams cost from 1 to 6 times as much as one agent, in the few studies that give a cost",
};

pub(super) const FIRST_ROUND: Evidence =
    Evidence { layer: CALIBRATED, bounds: [0.4, 2.5], citation: "Four studies of a first round of talk" };

pub(super) const MORE_ROUNDS: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.5, 0.9],
    citation: "Three studies, in which further rounds change nothing on average",
};

pub(super) const BRIEF_REASONING: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.35, 1.3],
    citation: "0.72 for chain of thought on CRUXEval, and 1.0 in four studies",
};

pub(super) const SEVERAL_CALLS: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.5, 1.5],
    citation: "0.84 for aider's architect and editor, and 1.1 in three studies",
};

pub(super) const LONG_REASONING: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.16, 1.2],
    citation: "Five studies; aider; DeepSeek V3 to R1 on GPQA and mock AIME (Epoch AI)",
};

pub(super) const FINE_TUNING: Evidence =
    Evidence { layer: CALIBRATED, bounds: [0.2, 1.1], citation: "Four studies of fine-tuning" };

pub(super) const LONG_HISTORY: Evidence =
    Evidence { layer: CALIBRATED, bounds: [6000.0, 53000.0], citation: "RULER, 34 models; NoLiMa is far harsher" };

pub(super) const JUDGE_CORRELATION: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.1, 0.6],
    citation: "Different judges are 0.1 to 0.2 alike, and one judge that is asked again is 0.6",
};

pub(super) const RETRY_FEEDBACK: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.45, 1.0],
    citation: "Retries that see test output: 0.45 on aider's polyglot benchmark, and no gain on its older one",
};

pub(super) const JUDGE_RECALL: Evidence = Evidence {
    layer: LLM_JUDGE,
    bounds: [0.28, 0.68],
    citation: "ReaLMistake's best judges of 2024, which catch less of a stronger model's errors",
};

pub(super) const JUDGE_FALSE_ALARM: Evidence =
    Evidence { layer: LLM_JUDGE, bounds: [0.06, 0.11], citation: "ReaLMistake's best judges of 2024" };

pub(super) const TEST_RECALL: Evidence =
    Evidence { layer: TEST_SUITE, bounds: [0.75, 0.88], citation: "EvalPlus's base tests against its extended ones" };
