//! The scenario and its tables, with their defaults. `fields/` says what each field means.

use std::sync::Arc;

use super::field::Field;
use super::models::Models;
use super::name::Name;
use super::observed::Observed;
use super::preset::Preset;
use super::ranges::StatedRange;
use super::source::Sources;
use super::steps::Steps;
use super::value::{Probability, Stored, Value};

const fn share(share: f64) -> Probability {
    Probability::clamped(share)
}

/// An enum of settings, each with the word that files use for it.
macro_rules! choice {
    ($name:ident { $($variant:ident = $word:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const WORDS: &[&str] = &[$($word),*];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl Stored for $name {
            fn value(&self) -> Value {
                Value::Word(self.word())
            }

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    $(Value::Word($word) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

/// A table of a scenario, with each field's default beside its type.
macro_rules! table {
    ($(#[$meta:meta])* $name:ident { $($field:ident: $type:ty = $default:expr),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq)]
        $(#[$meta])*
        pub struct $name { $(pub $field: $type),* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }
    };
}

choice!(Prompt { Plain = "plain", Tuned = "tuned", Dynamic = "dynamic" });
choice!(Update { Append = "append", Summarize = "summarize", Select = "select", Isolate = "isolate" });
choice!(Partition { Global = "global", Graph = "graph", Agents = "agents" });
choice!(Topology { Chain = "chain", Hierarchy = "hierarchy", Parallel = "parallel" });
choice!(Inference { Direct = "direct", React = "react", Composed = "composed", Thinking = "thinking", Mixed = "mixed" });
choice!(Fallback { Stop = "stop", Human = "human", Continue = "continue" });
choice!(Pick { Majority = "majority", Plurality = "plurality", Best = "best", Filtered = "filtered" });
choice!(Cache { History = "history", Prompt = "prompt" });
choice!(StepKind { Model = "model", Tool = "tool" });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckEvery {
    Steps(u32),
    Part,
    End,
}

impl Stored for CheckEvery {
    fn value(&self) -> Value {
        match *self {
            Self::Steps(steps) => Value::Whole(steps),
            Self::Part => Value::Word("part"),
            Self::End => Value::Word("end"),
        }
    }

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Whole(steps) => Some(Self::Steps(steps)),
            Value::Word("part") => Some(Self::Part),
            Value::Word("end") => Some(Self::End),
            _ => None,
        }
    }
}

/// A task and a design for it. Values enter through `ValueKind`, which checks them, so the engine trusts them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub name: String,
    pub description: String,
    pub task: Task,
    pub strategy: Strategy,
    pub safeguards: Safeguards,
    pub whole_run: WholeRun,
    pub objective: Objective,
    pub prices: Prices,
    pub assumptions: Assumptions,
    pub models: Models,
    pub available: Available,
    pub known: Known,
    /// The ranges of keys that are not a single step's. `stated_ranges` gives all.
    pub ranges: Vec<StatedRange>,
    pub measured_with: Option<Strategy>,
    /// Whether output tokens and seconds were measured under `measured_with` too. False where there is none.
    pub measured_usage: bool,
    pub lineage: Lineage,
    /// What the runs showed that the scenario was fitted to, if it was. It stays when the scenario is changed.
    pub observed: Option<Arc<Observed>>,
    /// Where the values outside the steps came from. `Scenario::source` reads it.
    pub sources: Sources,
}

impl Scenario {
    /// Whether every key has the same value in both, whichever built-in strategy each came from.
    pub fn has_settings_of(&self, other: &Self) -> bool {
        *self == Self { lineage: self.lineage.clone(), observed: self.observed.clone(), ..other.clone() }
    }
}

/// Which built-in strategy a scenario last took. It changes no figure, but it decides what the next strategy undoes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lineage {
    pub strategy: Option<&'static Preset>,
    /// The safeguards that the strategy set, each with the value that it had before.
    pub displaced: Vec<(&'static Field, Value)>,
}

table!(Task {
    steps: Steps = Steps::Count(10),
    accuracy: Probability = share(0.95),
    tools: u32 = 0,
    prompt_tokens: u32 = 1000,
    added_tokens: u32 = 0,
    output_tokens: u32 = 200,
    seconds: f64 = 2.0,
    dollars: f64 = 0.0,
    price_factor: f64 = 1.0,
    coupling: Probability = share(0.0),
    novelty: Probability = share(0.0),
    recovery: Probability = share(0.0),
    sticky: Probability = share(0.3),
    spread: f64 = 0.0,
    wrong_agreement: Probability = share(0.75),
    fails: Probability = share(0.0),
    fail_retries: u32 = 0,
    lanes_needed: u32 = 0,
    jitter: f64 = 0.0,
    branches: Vec<(Name, f64)> = Vec::new(),
});

table!(
    #[derive(Copy)]
    Strategy {
        prompt: Prompt = Prompt::Plain,
        update: Update = Update::Append,
        partition: Partition = Partition::Global,
        parts: u32 = 3,
        topology: Topology = Topology::Hierarchy,
        inference: Inference = Inference::Direct,
        model: Name = Name::STANDARD,
        fine_tuned: bool = false,
        rounds: u32 = 0,
    }
);

table!(
    #[derive(Copy)]
    Gate {
        on: bool = false,
        recall: Probability = share(0.8),
        false_alarm: Probability = share(0.05),
        tokens: u32 = 1000,
        seconds: f64 = 1.0,
        dollars: f64 = 0.0,
        judges: u32 = 1,
        agreement: Probability = share(0.5),
        correlation: Probability = share(0.2),
    }
);

impl Gate {
    /// How many judges must pass an answer.
    pub fn quorum(&self) -> u32 {
        quorum(self.judges, self.agreement)
    }
}

/// At least this share of `members`, and always more than half.
fn quorum(members: u32, agreement: Probability) -> u32 {
    (members / 2 + 1).max((agreement.get() * f64::from(members) - 1e-9).ceil() as u32)
}

table!(
    #[derive(Copy)]
    Safeguards {
        check_every: CheckEvery = CheckEvery::Steps(1),
        gate: Gate = Gate::default(),
        min_confidence: Probability = share(0.0),
        confidence_auroc: Probability = share(0.65),
        voters: u32 = 1,
        agreement: Probability = share(0.5),
        pick: Pick = Pick::Majority,
        retries: u32 = 0,
        retry_factor: f64 = 1.0,
        retry_tokens: u32 = 0,
        retry_share: Probability = share(1.0),
        escalate: Option<Name> = None,
        same_verdict: bool = true,
        fallback: Fallback = Fallback::Stop,
        human_accuracy: Probability = share(0.98),
        human_seconds: f64 = 120.0,
        human_dollars: f64 = 1.0,
    }
);

impl Safeguards {
    pub fn can_reject(&self) -> bool {
        self.gate.on || self.min_confidence.get() > 0.0 || self.voters > 1
    }

    /// How many voters must give one answer.
    pub fn quorum(&self) -> u32 {
        quorum(self.voters, self.agreement)
    }
}

table!(
    #[derive(Copy)]
    WholeRun { gate: Gate = Gate::default(), restarts: u32 = 0 }
);

table!(
    #[derive(Copy)]
    Objective { lambda: f64 = 0.1, silent_penalty: f64 = 1.0 }
);

table!(
    #[derive(Copy)]
    Prices {
        input_per_million: f64 = 3.0,
        output_per_million: f64 = 15.0,
        cache_discount: Probability = share(0.0),
        cache_premium: f64 = 0.0,
        cache: Cache = Cache::History,
        cache_warm: bool = false,
        per_second: f64 = 0.001,
        per_message: f64 = 0.005,
    }
);

impl Prices {
    /// Whether a cached token costs anything other than a plain one.
    pub fn has_cache(&self) -> bool {
        self.cache_discount.get() > 0.0 || self.cache_premium > 0.0
    }
}

table!(
    #[derive(Copy)]
    Available { human: bool = true, gate: bool = true, voting: bool = true, fine_tuning: bool = true }
);

table!(
    #[derive(Copy)]
    Known { design: bool = true, accuracy: bool = true, step_accuracy: bool = true }
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PromptEffect {
    pub error_factor: f64,
    pub tokens: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UpdateEffect {
    pub keep: u32,
    pub loss: f64,
    pub loss_per_coupling: f64,
    pub overhead: f64,
    pub shrink_to: Probability,
    pub error_factor: f64,
}

impl UpdateEffect {
    /// An update that keeps a sliding window, and has no effect beyond its loss and its overhead.
    const fn window(keep: u32, loss: f64, loss_per_coupling: f64, overhead: f64) -> Self {
        Self { keep, loss, loss_per_coupling, overhead, shrink_to: share(1.0), error_factor: 1.0 }
    }

    pub fn drops(&self, held: f64) -> bool {
        held > self.keep.into()
    }

    /// The tokens of history that a step reads, of those that are held. Between compactions it is their mean.
    pub fn history(&self, held: f64) -> f64 {
        if self.drops(held) { f64::from(self.keep) * (1.0 + self.shrink_to.get()) / 2.0 } else { held }
    }

    /// The share of calls that follow a compaction, once history is dropped and each call finds this much added.
    pub fn compaction_share(&self, new_tokens: f64) -> f64 {
        let freed = f64::from(self.keep) * (1.0 - self.shrink_to.get());
        if new_tokens < freed { new_tokens / freed } else { 1.0 }
    }

    /// The tokens of history that are in the cache, where this much was added since the previous call began.
    pub fn cached_history(&self, held: f64, new_tokens: f64) -> f64 {
        if !self.drops(held) {
            return held - new_tokens;
        }
        (1.0 - self.compaction_share(new_tokens)) * (self.history(held) - new_tokens).max(0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InferenceEffect {
    pub error_factor: f64,
    pub calls: u32,
    pub output_factor: f64,
    pub time_factor: f64,
}

table!(
    #[derive(Copy)]
    PartitionEffect { error_factor: f64 = 1.0, work_factor: f64 = 1.0 }
);

table!(
    #[derive(Copy)]
    Collaboration { error_factor: f64 = 1.0 }
);

table!(
    #[derive(Copy)]
    FineTuning { error_factor: f64 = 0.6, price_factor: f64 = 1.5 }
);

table!(
    #[derive(Copy)]
    Handoff {
        error: Probability = share(0.01),
        error_per_coupling: Probability = share(0.1),
        tokens: u32 = 400,
        seconds: f64 = 3.0,
        probe_accuracy: Probability = share(0.8),
        review_factor: f64 = 0.8,
        merge_conflict: Probability = share(0.3),
    }
);

table!(
    #[derive(Copy)]
    Assumptions {
        tools_to_double: f64 = 40.0,
        tool_tokens: u32 = 500,
        history_to_double: f64 = 32000.0,
        thinking_share: Probability = share(0.25),
        tuned: PromptEffect = PromptEffect { error_factor: 0.8, tokens: 500 },
        dynamic: PromptEffect = PromptEffect { error_factor: 0.65, tokens: 1500 },
        append: UpdateEffect = UpdateEffect::window(200_000, 1.0, 2.0, 0.0),
        summarize: UpdateEffect = UpdateEffect::window(8000, 0.15, 1.0, 0.2),
        select: UpdateEffect = UpdateEffect::window(4000, 0.05, 2.0, 0.05),
        isolate: UpdateEffect = UpdateEffect::window(0, 0.0, 4.0, 0.05),
        react: InferenceEffect = InferenceEffect { error_factor: 0.7, calls: 1, output_factor: 2.0, time_factor: 1.5 },
        composed: InferenceEffect =
            InferenceEffect { error_factor: 0.4, calls: 3, output_factor: 4.0, time_factor: 2.5 },
        thinking: InferenceEffect =
            InferenceEffect { error_factor: 0.3, calls: 1, output_factor: 15.0, time_factor: 8.0 },
        graph: PartitionEffect = PartitionEffect::default(),
        agents: PartitionEffect = PartitionEffect::default(),
        collaboration: Collaboration = Collaboration::default(),
        fine_tuning: FineTuning = FineTuning::default(),
        handoff: Handoff = Handoff::default(),
    }
);

impl Assumptions {
    pub fn prompt(&self, prompt: Prompt) -> PromptEffect {
        match prompt {
            Prompt::Plain => PromptEffect { error_factor: 1.0, tokens: 0 },
            Prompt::Tuned => self.tuned,
            Prompt::Dynamic => self.dynamic,
        }
    }

    pub fn update(&self, update: Update) -> UpdateEffect {
        match update {
            Update::Append => self.append,
            Update::Summarize => self.summarize,
            Update::Select => self.select,
            Update::Isolate => self.isolate,
        }
    }

    pub fn partition(&self, partition: Partition) -> PartitionEffect {
        match partition {
            Partition::Global => PartitionEffect::default(),
            Partition::Graph => self.graph,
            Partition::Agents => self.agents,
        }
    }

    /// The effect of one step's inference. `mixed` is `react` on the steps that it does not give `thinking`.
    pub fn inference(&self, inference: Inference) -> InferenceEffect {
        match inference {
            Inference::Direct => InferenceEffect { error_factor: 1.0, calls: 1, output_factor: 1.0, time_factor: 1.0 },
            Inference::React | Inference::Mixed => self.react,
            Inference::Composed => self.composed,
            Inference::Thinking => self.thinking,
        }
    }
}
