//! Why a link has its accuracy: each factor, the assumption behind it, and the evidence for that.

mod sentences;
mod shapes;
mod work;

use crate::analysis::wording::words::{self, amount};
use crate::base::text::plural;
use crate::engine::{Cause, Role, RunPath, StepDetail};
use crate::scenario::{Field, Inference, Key, Probability, Prompt, Value, fields};

/// One thing that bears on a link.
#[derive(Clone, Debug)]
pub struct Reason {
    pub label: &'static str,
    /// Its size: a factor on the odds of an error, or a chance.
    pub size: String,
    /// Above 1 it hurts, below 1 it helps.
    pub factor: f64,
    pub because: String,
    /// The same in everyday words: "40 tools double its errors."
    pub sentence: String,
    /// Set if it is one of the factors on the odds of an error in a step's first try.
    pub cause: Option<Cause>,
    /// The keys that it rests on.
    pub keys: Vec<Key>,
    pub evidence: &'static str,
}

impl Reason {
    /// A reason that is a number of the scenario, and no factor on the odds. Its evidence is its key's.
    fn given(label: &'static str, size: String, because: &str, key: impl Into<Key>) -> Self {
        let key = key.into();
        let sentence = format!("{size} {because}.");
        let evidence = key.field.literature;
        Self { label, size, factor: 1.0, because: because.into(), sentence, cause: None, keys: vec![key], evidence }
    }

    /// Gives it a sentence, where its size and its `because` do not make one.
    fn told(self, sentence: String) -> Self {
        Self { sentence, ..self }
    }

    /// Whether it is a factor that reads as 1.
    pub fn is_idle(&self) -> bool {
        self.cause.is_some() && sentences::is_idle(self.factor)
    }
}

const MEASURED_EVIDENCE: &str = "[measured_with] names the design that gave your accuracies. Its factors are in them \
    already, so they are divided out.";

/// A cause's key in JSON and tables.
pub fn key(cause: Cause) -> &'static str {
    match cause {
        Cause::Prompt => "prompt",
        Cause::Inference => "inference",
        Cause::Tools => "tools",
        Cause::History => "history",
        Cause::LostDetail => "lost_detail",
        Cause::FineTuning => "fine_tuning",
        Cause::Review => "review",
        Cause::Update => "update",
        Cause::Partition => "partition",
        Cause::Collaboration => "collaboration",
        Cause::Measured => "measured",
        Cause::Model => "model",
    }
}

pub fn label(cause: Cause) -> &'static str {
    match cause {
        Cause::Prompt => "prompt",
        Cause::Inference => "inference",
        Cause::Tools => "choice of tool",
        Cause::History => "long history",
        Cause::LostDetail => "lost detail",
        Cause::FineTuning => "fine-tuning",
        Cause::Review => "lead's review",
        Cause::Update => "update",
        Cause::Partition => "partition",
        Cause::Collaboration => "collaboration",
        Cause::Measured => "as measured",
        Cause::Model => "model",
    }
}

pub fn factor(factor: f64) -> String {
    if (0.01..100.0).contains(&factor) { format!("×{factor:.2}") } else { format!("×{}", amount(factor)) }
}

fn share(share: Probability) -> String {
    words::value(&Value::Share(share))
}

/// The assumptions that set the size of a cause at one step. A baseline, such as a plain prompt, has none.
fn assumptions_behind(cause: Cause, path: RunPath, detail: &StepDetail) -> Vec<&'static Field> {
    let strategy = &path.chain.strategy;
    match cause {
        Cause::Prompt => match strategy.prompt {
            Prompt::Plain => Vec::new(),
            Prompt::Tuned => vec![&fields::ASSUMPTIONS_PROMPT_TUNED_ERROR_FACTOR],
            Prompt::Dynamic => vec![&fields::ASSUMPTIONS_PROMPT_DYNAMIC_ERROR_FACTOR],
        },
        Cause::Inference => match detail.inference {
            Inference::Direct => Vec::new(),
            Inference::React | Inference::Mixed => vec![&fields::ASSUMPTIONS_INFERENCE_REACT_ERROR_FACTOR],
            Inference::Composed => vec![&fields::ASSUMPTIONS_INFERENCE_COMPOSED_ERROR_FACTOR],
            Inference::Thinking => vec![&fields::ASSUMPTIONS_INFERENCE_THINKING_ERROR_FACTOR],
        },
        Cause::LostDetail => {
            let rows = fields::rows_of_update(strategy.update);
            vec![rows.loss, rows.loss_per_coupling, rows.keep]
        }
        Cause::Tools => vec![&fields::ASSUMPTIONS_TOOLS_TO_DOUBLE],
        Cause::History => vec![&fields::ASSUMPTIONS_HISTORY_TO_DOUBLE],
        Cause::FineTuning => vec![&fields::ASSUMPTIONS_FINE_TUNING_ERROR_FACTOR],
        Cause::Review => vec![&fields::ASSUMPTIONS_HANDOFF_REVIEW_FACTOR],
        Cause::Update => vec![fields::rows_of_update(strategy.update).error_factor],
        Cause::Partition => Vec::from_iter(fields::rows_of_partition(strategy.partition).map(|rows| rows.error_factor)),
        Cause::Collaboration => vec![&fields::ASSUMPTIONS_COLLABORATION_ERROR_FACTOR],
        Cause::Measured | Cause::Model => Vec::new(),
    }
}

/// One cause at one step. Some are left out where they do not apply, and the model is in `shapes`.
fn of_cause(path: RunPath, detail: &StepDetail, cause: Cause) -> Option<Reason> {
    let strategy = &path.chain.strategy;
    let size = detail.factor(cause);
    let history = path.scenario.assumptions.update(strategy.update).history(detail.held);
    let because = match cause {
        Cause::Prompt => format!("θ is {}", strategy.prompt.word()),
        Cause::Inference => format!("F is {}", detail.inference.word()),
        Cause::Tools => format!("it sees {}", plural(detail.tools.into(), "tool")),
        Cause::History => format!("it reads {} tokens", amount(history)),
        Cause::LostDetail => {
            format!("{} drops {} of {}", strategy.update.word(), amount(detail.held - history), amount(detail.held))
        }
        Cause::Model => return None,
        _ if size == 1.0 => return None,
        Cause::FineTuning => "the model is fine-tuned".into(),
        Cause::Review => "a lead reviews the work".into(),
        Cause::Update => format!("U is {}, and drops history", strategy.update.word()),
        Cause::Partition => format!("A is {}", strategy.partition.word()),
        Cause::Collaboration => "the agents negotiate".into(),
        Cause::Measured => "undoes the design that was measured".into(),
    };
    let assumptions = assumptions_behind(cause, path, detail);
    let evidence = match (assumptions.first(), cause) {
        (Some(field), _) => field.literature,
        (None, Cause::Prompt) => "A plain prompt is the baseline.",
        (None, Cause::Inference) => "Direct inference is the baseline.",
        (None, _) => MEASURED_EVIDENCE,
    };
    let keys = assumptions.into_iter().map(Key::from).collect();
    let sentence = sentences::of_cause(path, detail, cause);
    let label = label(cause);
    Some(Reason { label, size: factor(size), factor: size, because, sentence, cause: Some(cause), keys, evidence })
}

/// All that bears on one link, from its starting accuracy on.
pub fn of_link(path: RunPath, link: usize) -> Vec<Reason> {
    let mut reasons = of_one_execution(path, link);
    // What is special about a link comes before the factors that every step has.
    let special = shapes::of_repetition(path, link).into_iter().chain(shapes::of_checkpoint(path, link));
    reasons.splice(1..1, special.chain(shapes::of_spare_lanes(path, link)));
    reasons
}

fn of_one_execution(path: RunPath, link: usize) -> Vec<Reason> {
    let handoff = &path.scenario.assumptions.handoff;
    match (path.chain.links[link].role, path.chain.block_of(link).detail) {
        (Role::Step, Some(detail)) => of_step(path, &detail),
        (Role::Route, _) => {
            let novelty = share(path.scenario.task.novelty);
            let sentence = format!("It picks the next node, and {novelty} of requests need a path that nobody drew.");
            let because = "of requests need a path nobody drew";
            vec![Reason::given("novelty", novelty, because, &fields::TASK_NOVELTY).told(sentence)]
        }
        (Role::Merge, _) => {
            let field = &fields::ASSUMPTIONS_HANDOFF_MERGE_CONFLICT;
            let because = "for each further lane, times coupling";
            let sentence = "It joins work that was done side by side, and the pieces can conflict.".into();
            of_message(path, Reason::given("conflict", share(handoff.merge_conflict), because, field).told(sentence))
        }
        _ => {
            let field = &fields::ASSUMPTIONS_HANDOFF_ERROR;
            let bad = share(handoff.error);
            let sentence = format!("It is a message between agents, and at least {bad} of first drafts are bad.");
            let mut drafts = Reason::given("bad drafts", bad, "and more with coupling", field).told(sentence);
            drafts.keys.push(Key::from(&fields::ASSUMPTIONS_HANDOFF_ERROR_PER_COUPLING));
            of_message(path, drafts)
        }
    }
}

fn of_step(path: RunPath, detail: &StepDetail) -> Vec<Reason> {
    let scenario = path.scenario;
    let own = Key::of_entry(detail.entry as usize, &fields::STEP_ACCURACY);
    let step = scenario.task.steps.list().get(detail.entry as usize);
    let accuracy = share(detail.base_accuracy);
    let mut key = if own.get(scenario) == Value::Unset { Key::from(&fields::TASK_ACCURACY) } else { own };
    let mut because = String::from("before any lever");
    let mut sentence = format!("It starts out right {accuracy} of the time.");
    if step.is_some_and(|step| step.turns.is_some()) {
        because = "of one turn".into();
        sentence = format!("Each turn starts out right {accuracy} of the time.");
    }
    if step.and_then(|step| step.measured_on(detail.model)?.accuracy).is_some() {
        key = Key::of_entry_on(detail.entry as usize, detail.model, &fields::STEP_ON_ACCURACY);
        because = format!("as measured on {}", detail.model);
    }
    if step.is_some_and(|step| step.is_tool()) {
        let sentence = format!("It is a tool that is right {accuracy} of the time, whatever the levers.");
        return vec![Reason::given("tool accuracy", accuracy, "no lever acts on a tool", key).told(sentence)];
    }
    let mut reasons = vec![Reason::given("base accuracy", accuracy, &because, key).told(sentence)];
    reasons.extend(shapes::of_model(path, detail));
    reasons.extend(Cause::ALL.into_iter().filter_map(|cause| of_cause(path, detail, cause)));
    reasons.extend(work::of_partition(path));
    reasons.extend(work::of_compaction(path, detail));
    let recovery = scenario.task.recovery;
    if recovery.get() > 0.0 {
        let sentence = format!("The agent notices and undoes {} of its slips.", share(recovery));
        let because = "of slips are undone";
        reasons.push(Reason::given("recovery", share(recovery), because, &fields::TASK_RECOVERY).told(sentence));
    }
    if scenario.task.spread > 0.0 {
        let spread = amount(scenario.task.spread);
        let sentence = "Some requests are harder, so errors gather on them.".into();
        reasons.push(Reason::given("spread", spread, "some requests are harder", &fields::TASK_SPREAD).told(sentence));
    }
    reasons
}

/// What bears on a handoff or a merge: its first draft, the coupling, and the rounds of negotiation.
fn of_message(path: RunPath, first_draft: Reason) -> Vec<Reason> {
    let coupling = share(path.scenario.task.coupling);
    let rounds = plural(path.chain.strategy.rounds.into(), "round");
    let probe = &fields::ASSUMPTIONS_HANDOFF_PROBE_ACCURACY;
    let of_coupling = format!("The steps lean on each other's details by {coupling}. More is riskier.");
    let of_rounds = match path.chain.strategy.rounds {
        0 => "Nobody questions the first draft.".into(),
        _ => format!("The draft is questioned for {rounds}, and may be redone."),
    };
    vec![
        first_draft,
        Reason::given("coupling", coupling, "steps lean on each other's details", &fields::TASK_COUPLING)
            .told(of_coupling),
        Reason::given("negotiation", rounds, "each probes the draft, and may redo it", probe).told(of_rounds),
    ]
}

/// The main cause of the difference between two models, in a few words.
pub fn of_change(before: RunPath, after: RunPath) -> Option<String> {
    let changes = [change_in_steps(before, after), work::change(before, after), change_between_parts(before, after)];
    let phrases: Vec<_> = changes.into_iter().flatten().collect();
    (!phrases.is_empty()).then(|| phrases.join("; "))
}

/// The geometric mean of a cause's factor over the steps of a run.
fn mean_factor(path: RunPath, cause: Cause) -> f64 {
    let logs =
        path.chain.blocks.iter().filter_map(|block| Some(block.detail?.factor(cause).ln() * f64::from(block.count)));
    (logs.sum::<f64>() / f64::from(path.chain.steps)).exp()
}

/// The two causes whose factors moved the most.
fn change_in_steps(before: RunPath, after: RunPath) -> Option<String> {
    let mut moved = Vec::new();
    for cause in Cause::ALL.into_iter().filter(|cause| *cause != Cause::Measured) {
        let from = mean_factor(before, cause);
        let to = mean_factor(after, cause);
        if factor(from) != factor(to) {
            let distance = (to / from).ln().abs();
            moved
                .push((distance, format!("{} errors from {}", if to < from { "fewer" } else { "more" }, label(cause))));
        }
    }
    moved.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let largest: Vec<_> = moved.into_iter().take(2).map(|(_, phrase)| phrase).collect();
    (!largest.is_empty()).then(|| largest.join(", "))
}

/// How the routes, handoffs and merges changed.
fn change_between_parts(before: RunPath, after: RunPath) -> Option<String> {
    let count_and_accuracy = |path: RunPath| {
        let joints = path.chain.links.iter().filter(|link| link.role != Role::Step);
        (joints.clone().count(), words::fine_percent(joints.map(|link| link.accuracy).product()))
    };
    let (old_count, old_accuracy) = count_and_accuracy(before);
    let (new_count, new_accuracy) = count_and_accuracy(after);
    match (old_count, new_count) {
        (0, 0) => None,
        (0, _) => Some(format!("{} between parts can fail", plural(new_count as u64, "new link"))),
        (_, 0) => Some("no links between parts".into()),
        _ if old_accuracy == new_accuracy => None,
        _ => Some(format!("links between parts hold {old_accuracy} → {new_accuracy}")),
    }
}
