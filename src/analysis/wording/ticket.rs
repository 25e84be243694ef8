//! A change to a design, worded as a piece of work: "Give each node only its own tools".
//!
//! A ticket that holds no name is at most 38 columns wide, so that it fits under the levers of a small board.

use super::words;
use crate::base::text::plural;
use crate::scenario::{Field, Key, KeyScope, Partition, Scenario, Section, Value, fields};

/// What someone would do to give this key this value, starting from the scenario.
pub fn ticket(key: Key, value: &Value, scenario: &Scenario) -> String {
    let edit = Edit { key, value, scenario };
    let worded = match (key.scope, key.entry()) {
        (KeyScope::Top, _) if key.field.section == Section::Strategy => edit.of_lever(),
        (KeyScope::Top, _) if key.field.section == Section::WholeRun => edit.of_whole_run(),
        (KeyScope::Top, _) => edit.of_safeguard(),
        (KeyScope::Step(_), Some(_)) if scenario.task.steps.total() == 1 => edit.of_step("the run"),
        (KeyScope::Step(_), Some(entry)) => edit.of_step(&scenario.task.steps.label(entry)),
        _ => None,
    };
    worded.unwrap_or_else(|| edit.of_any_key())
}

struct Edit<'a> {
    key: Key,
    value: &'a Value,
    scenario: &'a Scenario,
}

impl Edit<'_> {
    fn is(&self, field: &Field) -> bool {
        self.key.field == field
    }

    fn word(&self) -> String {
        words::value(self.value)
    }

    fn count(&self, noun: &str) -> String {
        plural(self.value.number().unwrap_or(0.0) as u64, noun)
    }

    fn is_number(&self, number: f64) -> bool {
        self.value.number() == Some(number)
    }

    /// The ticket that stands beside the new value.
    fn among(&self, tickets: &[(&str, &str)]) -> Option<String> {
        let word = self.word();
        tickets.iter().find(|(setting, _)| *setting == word).map(|(_, ticket)| ticket.to_string())
    }

    fn of_lever(&self) -> Option<String> {
        let part = if self.scenario.strategy.partition == Partition::Agents { "agent" } else { "node" };
        match () {
            () if self.is(&fields::STRATEGY_PROMPT) => self.among(&[
                ("plain", "Go back to a short, plain prompt"),
                ("tuned", "Use one prompt, tuned on examples"),
                ("dynamic", "Write a prompt for each node or role"),
            ]),
            () if self.is(&fields::STRATEGY_UPDATE) => self.among(&[
                ("append", "Keep the whole history in context"),
                ("summarize", "Summarize the history as it grows"),
                ("select", "Pass on only the relevant history"),
                ("isolate", "Start each step with a fresh context"),
            ]),
            () if self.is(&fields::STRATEGY_PARTITION) => self.among(&[
                ("global", "Run one loop with all the tools"),
                ("graph", self.graph()),
                ("agents", self.agents()),
            ]),
            () if self.is(&fields::STRATEGY_TOPOLOGY) => self.among(&[
                ("chain", &format!("Run the {part}s one after another")),
                ("hierarchy", &format!("Put the {part}s under a lead")),
                ("parallel", &format!("Run the {part}s side by side")),
            ]),
            () if self.is(&fields::STRATEGY_INFERENCE) => self.among(&[
                ("direct", "Act at once, with no reasoning"),
                ("react", "Reason briefly before each action"),
                ("composed", "Decide each step in several calls"),
                ("thinking", "Turn on long reasoning at every step"),
                ("mixed", "Reason at length on the hardest steps"),
            ]),
            () if self.is(&fields::STRATEGY_FINE_TUNED) => {
                self.among(&[("on", "Fine-tune the model on this task"), ("off", "Drop the fine-tuning")])
            }
            () if self.is(&fields::STRATEGY_PARTS) => Some(format!("Share the work among {}", self.count(part))),
            () if self.is(&fields::STRATEGY_MODEL) => Some(format!("Switch to the model {}", self.word())),
            () if self.is(&fields::STRATEGY_ROUNDS) && self.is_number(0.0) => {
                Some("Hand work over without negotiating".into())
            }
            () if self.is(&fields::STRATEGY_ROUNDS) => {
                Some(format!("Negotiate each handoff for {}", self.count("round")))
            }
            () => None,
        }
    }

    /// A graph shares out the tools, if there are any that are not shared out already.
    fn graph(&self) -> &'static str {
        match self.scenario.strategy.partition {
            Partition::Agents => "Replace the agents with a fixed graph",
            _ if self.scenario.task.tools > 1 => "Give each node only its own tools",
            _ => "Lay the steps out as a fixed graph",
        }
    }

    /// One step cannot be split, so all that agents add is a lead.
    fn agents(&self) -> &'static str {
        if self.scenario.task.steps.total() == 1 {
            "Have a lead agent review the work"
        } else {
            "Split the work among separate agents"
        }
    }

    fn of_safeguard(&self) -> Option<String> {
        let (word, is_zero, is_one) = (self.word(), self.is_number(0.0), self.is_number(1.0));
        let ticket = match () {
            () if self.is(&fields::SAFEGUARDS_GATE) => self.among(&[
                ("on", "Test the work at each checkpoint"),
                ("off", "Stop testing the work at checkpoints"),
            ])?,
            () if self.is(&fields::SAFEGUARDS_CHECK_EVERY) => self
                .among(&[
                    ("end", "Check only at the end"),
                    ("part", "Check after each part"),
                    ("1", "Check every step"),
                ])
                .unwrap_or_else(|| format!("Check every {}", self.count("step"))),
            () if self.is(&fields::SAFEGUARDS_PICK) => self.among(&[
                ("majority", "Take only a majority's answer"),
                ("plurality", "Take the commonest answer"),
                ("best", "Take any answer that passes"),
                ("filtered", "Take the commonest answer that passes"),
            ])?,
            () if self.is(&fields::SAFEGUARDS_FALLBACK) => self.among(&[
                ("stop", "Stop when the last try fails"),
                ("human", "Hand failed work to a person"),
                ("continue", "Carry on with a rejected answer"),
            ])?,
            () if self.is(&fields::SAFEGUARDS_ESCALATE) => self
                .among(&[("none", "Stop escalating to another model")])
                .unwrap_or_else(|| format!("Escalate failed work to {word}")),
            () if self.is(&fields::SAFEGUARDS_GATE_JUDGES) => format!("Put {} on each gate", self.count("judge")),
            () if self.is(&fields::SAFEGUARDS_GATE_AGREEMENT) => format!("Require {} to pass", self.quorum("judges")),
            () if self.is(&fields::SAFEGUARDS_AGREEMENT) => format!("Require {} to agree", self.quorum("voters")),
            () if self.is(&fields::SAFEGUARDS_MIN_CONFIDENCE) && is_zero => "Accept answers of any confidence".into(),
            () if self.is(&fields::SAFEGUARDS_MIN_CONFIDENCE) => format!("Reject answers under {word} confidence"),
            () if self.is(&fields::SAFEGUARDS_VOTERS) && is_one => "Run one copy, with no vote".into(),
            () if self.is(&fields::SAFEGUARDS_VOTERS) => format!("Run {word} copies and let them vote"),
            () if self.is(&fields::SAFEGUARDS_RETRIES) => self.again("retry", "Retry", "failed work"),
            () if self.is(&fields::TASK_FAIL_RETRIES) => self.again("resend", "Resend", "a failed call"),
            () => return None,
        };
        Some(ticket)
    }

    fn of_whole_run(&self) -> Option<String> {
        let ticket = match () {
            () if self.is(&fields::WHOLE_RUN_GATE) => {
                self.among(&[("on", "Test the final answer"), ("off", "Stop testing the final answer")])?
            }
            () if self.is(&fields::WHOLE_RUN_GATE_JUDGES) => format!("Put {} on the final gate", self.count("judge")),
            () if self.is(&fields::WHOLE_RUN_GATE_AGREEMENT) => {
                format!("Require {} to pass", self.quorum("final judges"))
            }
            () if self.is(&fields::WHOLE_RUN_RESTARTS) => self.again("restart", "Restart", "a stopped run"),
            () => return None,
        };
        Some(ticket)
    }

    fn of_step(&self, step: &str) -> Option<String> {
        let word = self.word();
        let is_unset = *self.value == Value::Unset;
        let ticket = match () {
            () if self.is(&fields::STEP_INSTEAD_MODEL) && is_unset => format!("Move {step} back to its own model"),
            () if is_unset => return None,
            () if self.is(&fields::STEP_INSTEAD_MODEL) => format!("Move {step} to the model {word}"),
            () if self.is(&fields::STEP_MAX_TURNS) && self.is_raised() => {
                format!("Allow {step} up to {}", self.count("turn"))
            }
            () if self.is(&fields::STEP_MAX_TURNS) => format!("Cut {step} off at {}", self.count("turn")),
            () if self.is(&fields::STEP_INSTEAD_INFERENCE) => self.among(&[
                ("direct", &format!("Skip the reasoning in {step}")),
                ("react", &format!("Reason briefly in {step}")),
                ("composed", &format!("Decide {step} in several calls")),
                ("thinking", &format!("Reason at length in {step}")),
            ])?,
            () if self.is(&fields::STEP_FAIL_RETRIES) => self.again("resend", "Resend", step),
            () if self.key.field.section == Section::Safeguards => format!("{} at {step}", self.of_safeguard()?),
            () => return None,
        };
        Some(ticket)
    }

    fn is_raised(&self) -> bool {
        self.value.number() > self.key.effective(self.scenario).number()
    }

    /// "Retry failed work up to 2 times". The verb is given for the middle of a sentence, and for its start.
    fn again(&self, verb: &str, opening_verb: &str, what: &str) -> String {
        match self.word().as_str() {
            "0" => format!("Never {verb} {what}"),
            "1" => format!("{opening_verb} {what} once"),
            times => format!("{opening_verb} {what} up to {times} times"),
        }
    }

    fn quorum(&self, members: &str) -> String {
        match self.value.number() {
            Some(share) if share >= 1.0 => format!("all {members}"),
            Some(share) if share > 0.5 => format!("{} of {members}", self.word()),
            _ => format!("most {members}"),
        }
    }

    /// For a key that is no lever, which a search varies only if it is given values.
    fn of_any_key(&self) -> String {
        let (name, word) = (words::key(self.key, self.scenario), self.word());
        match self.value {
            Value::Unset => format!("Clear {name}"),
            Value::Flag(_) => format!("Turn {name} {word}"),
            value if value.number().is_none() => format!("Change {name} to {word}"),
            _ if self.is_raised() => format!("Raise {name} to {word}"),
            _ => format!("Lower {name} to {word}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::text::width;
    use crate::engine::tests::scenario;

    #[test]
    fn every_setting_of_a_design_has_a_short_ticket_of_its_own() {
        for start in ["support-desk", "support-desk collaborative", "ten-agents"].map(scenario) {
            let mut seen = HashSet::new();
            for key in Field::top_level().filter(|field| field.section != Section::Prices).map(Key::from) {
                for value in key.usual_settings(&start) {
                    let worded = ticket(key, &value, &start);
                    assert_ne!(worded, Edit { key, value: &value, scenario: &start }.of_any_key());
                    assert!(width(&worded) <= 38, "{worded}");
                    assert!(seen.insert(worded.clone()), "{worded}");
                }
            }
        }
    }
}
