//! What is known about the size of each effect, with its source.

pub const TEACHING_VALUE: &str = "No published figure is behind the default.";
pub const TOOLS: &str = "Offering only retrieved tools took selection from 13.6% to 43.1% (RAG-MCP, arXiv 2505.03275). \
    Larger catalogues cost 7% to 85% (LongFuncEval, arXiv 2505.10570).";
pub const HISTORY: &str = "GPT-4 on RULER: 96.6% at 4K, 93.2% at 32K, 81.2% at 128K, so the odds of an error double near \
    32K. GPT-4.1 on NoLiMa falls faster: 97.0% to 79.8% at 32K.";
pub const UPDATE: &str = "Masking old observations matched summarising, at half the cost of keeping all (arXiv 2508.21433). \
    The loss factors themselves are teaching values.";
pub const INFERENCE: &str = "Tree of Thoughts: 74% on Game of 24, against 4% for chain of thought (arXiv 2305.10601). \
    On τ-bench airline, ReAct trails direct acting at pass^1, and leads at pass^2 to pass^4.";
pub const FINE_TUNING: &str =
    "500 trajectories gave Llama2-7B a relative gain of 77% on HotpotQA (FireAct, arXiv 2310.05915).";
pub const CONTROL_FLOW: &str = "Control flow gained 13% and 28% at a fifth and a third of the cost (StateFlow, arXiv \
    2403.11322). How often a path is missing depends on your task.";
pub const HANDOFFS: &str = "Several agents gained a relative 80.8% on a decomposable task and lost a relative 70.0% on \
    a sequential one (arXiv 2512.08296). The default error rates are teaching values.";
pub const GATE_RECALL: &str = "Test suites catch 75% to 88% of errors (EvalPlus), and the best LLM judges 28% to 68% \
    (ReaLMistake). The default describes a test suite.";
pub const GATE_FALSE_ALARM: &str = "The best LLM judges reject 6% to 11% of right answers (ReaLMistake).";
