//! The few characters in which the diagram says what a checkpoint does, and what is special about a step.

use crate::analysis::wording::words;
use crate::base::text::{grouped, plural, shorten};
use crate::engine::RunPath;
use crate::scenario::{Fallback, Name, Pick, Safeguards};

const LONGEST_MODEL_NAME: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct CheckpointMark {
    /// ◆ where answers are judged, and ○ where only a failure is dealt with.
    pub sign: &'static str,
    /// How it chooses among copies, and its panel of judges.
    pub choice: String,
    /// What follows a rejection: retries, an escalation, a human.
    pub remedy: String,
    /// Whether it stands among steps that are drawn as one, and not at their end.
    pub is_inside: bool,
}

fn model_name(model: Name) -> String {
    shorten(model.as_str(), LONGEST_MODEL_NAME)
}

impl CheckpointMark {
    pub fn of(guard: &Safeguards) -> Self {
        let voters = guard.voters;
        let pick = (voters > 1).then(|| match guard.pick {
            Pick::Majority => format!("{}/{voters}", guard.quorum()),
            Pick::Plurality => format!("top of {voters}"),
            Pick::Best => format!("best of {voters}"),
            Pick::Filtered => format!("filter {voters}"),
        });
        let panel = (guard.gate.on && guard.gate.judges > 1).then(|| format!("{} judges", guard.gate.judges));
        let remedies = [
            (guard.retries > 0).then(|| format!("↺{}", guard.retries)),
            guard.escalate.map(|model| format!("↑{} ", model_name(model))),
            (guard.fallback == Fallback::Human).then(|| "H".into()),
        ];
        Self {
            sign: if guard.can_reject() { "◆" } else { "○" },
            choice: pick.into_iter().chain(panel).collect::<Vec<_>>().join(", "),
            remedy: remedies.into_iter().flatten().collect::<String>().trim_end().into(),
            is_inside: false,
        }
    }

    pub fn bracketed(&self, text: &str) -> String {
        if self.is_inside { format!("({text})") } else { text.into() }
    }

    pub fn in_one_row(&self) -> String {
        self.bracketed(&format!("{}{}{}", self.sign, self.choice, self.remedy))
    }
}

/// A checkpoint's mark with its meaning.
pub fn legend(guard: &Safeguards) -> String {
    let mark = CheckpointMark::of(guard).in_one_row();
    if guard.can_reject() {
        return format!("{mark} {}", words::checkpoint(guard));
    }
    let remedies = [
        (guard.retries > 0).then(|| plural(guard.retries.into(), "retry")),
        guard.escalate.map(|model| format!("then {model}")),
        (guard.fallback == Fallback::Human).then(|| "then a human".into()),
    ];
    format!("{mark} after a failure: {}", remedies.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

/// What sets a step apart from one call of the lever's model.
pub fn step_notes(path: RunPath, link: usize) -> Vec<String> {
    let Some(detail) = path.chain.block_of(link).detail else { return Vec::new() };
    let listed = path.scenario.task.steps.list().get(detail.entry as usize);
    let mut notes = Vec::new();
    if !path.chain.links[link].calls_model {
        notes.push("tool".into());
    } else if detail.model != path.chain.strategy.model {
        notes.push(format!("on {}", model_name(detail.model)));
    }
    if let Some(turns) = listed.and_then(|step| step.turns()) {
        notes.push(format!("↺ ~{} turns, max {}", words::amount(turns.median), grouped(turns.most.into())));
    }
    if let Some(repetition) = path.chain.repetition(link).filter(|repetition| repetition.fails > 0.0) {
        let resent =
            if repetition.fail_retries > 0 { format!(" ↺{}", repetition.fail_retries) } else { String::new() };
        notes.push(format!("fails {}{resent}", words::percent(repetition.fails).replace(".0%", "%")));
    }
    notes
}
