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

pub(super) const BRIEF_REASONING: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.42, 1.19],
    citation: "Chain of thought on CRUXEval, 14 pairs of runs; ReAct on τ-bench airline",
};

pub(super) const SEVERAL_CALLS: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.2, 0.95],
    citation: "aider's architect and editor, 12 runs; search on puzzles gains far more",
};

pub(super) const LONG_REASONING: Evidence = Evidence {
    layer: CALIBRATED,
    bounds: [0.16, 0.94],
    citation: "aider, 5 pairs of runs; DeepSeek V3 to R1 on GPQA and mock AIME (Epoch AI)",
};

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
