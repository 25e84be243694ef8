//! An import in words: what was read, what its accuracy rests on, and what to do next.

use std::cmp::Reverse;

use super::findings::notes;
use crate::analysis::wording::words;
use crate::base::number::round_significant;
use crate::base::text::{clean, grouped, plural, quote, shorten};
use crate::measure::import::infer::{FoundStep, Imported, Limit};
use crate::measure::import::{AgentRuns, Import, Scored, is_correctness};
use crate::measure::traces::{ScoreRule, ScoreSummary};
use crate::scenario::Source;

const MOST_SCORES: usize = 8;
const MOST_BRANCHES: usize = 6;
const MOST_FAILING_STEPS: usize = 4;

/// Nothing where the files hold one agent.
pub fn mixture(import: &Import) -> Option<String> {
    let [kept, _, ..] = &import.reading.agents[..] else { return None };
    let agents = plural(import.reading.agents.len() as u64, "agent");
    Some(format!("These traces mix {agents}. Only `{}`, which has the most runs, was imported.", kept.name))
}

pub fn what_was_read(import: &Import) -> String {
    let (spans, totals) = (import.reading.spans, import.found.totals);
    let mut text = format!("Read {} of {}.", plural(spans.read, "span"), clean(&import.reading.formats.join("; ")));
    let set_aside = [
        (spans.skipped, "span", "skipped as unusable"),
        (spans.orphaned, "span", "without a parent"),
        (spans.merged, "span", "merged as repeats of others"),
        (spans.empty_traces, "trace", "with no call"),
        (spans.filtered_traces, "trace", "left out by --where"),
    ];
    let counted = set_aside.into_iter().filter(|(count, ..)| *count > 0);
    let parts: Vec<_> = counted.map(|(count, noun, fate)| format!("{} {fate}", plural(count, noun))).collect();
    if !parts.is_empty() {
        text += &format!(" Among them: {}.", parts.join(", "));
    }
    let calls = format!("{} and {}", plural(totals.model_calls, "model call"), plural(totals.tool_calls, "tool call"));
    let cached = totals.cached_tokens.filter(|cached| *cached > 0);
    let cached = cached.map_or(String::new(), |cached| format!(" ({} cached)", grouped(cached)));
    let tokens = match (totals.input_tokens, totals.output_tokens) {
        (Some(input), Some(output)) => format!("with {} tokens in{cached} and {} out", grouped(input), grouped(output)),
        (Some(input), None) => format!("with {} tokens in{cached}", grouped(input)),
        (None, Some(output)) => format!("with {} tokens out", grouped(output)),
        (None, None) => "whose tokens are not stated".into(),
    };
    format!("{text} The runs hold {calls}, {tokens}.")
}

fn score_with_range(score: &ScoreSummary) -> String {
    let name = shorten(&clean(&score.name), 40);
    let [lowest, highest] = [score.lowest, score.highest].map(|value| round_significant(value, 3));
    let range = if lowest == highest { format!("{lowest}") } else { format!("{lowest} to {highest}") };
    format!("`{name}` ({}: {range})", plural(score.count, "value"))
}

fn unscored(scores: &[ScoreSummary]) -> String {
    if scores.is_empty() {
        return "The traces hold no score, so the accuracies are placeholders.".into();
    }
    let mut listed: Vec<_> = scores.iter().take(MOST_SCORES).map(score_with_range).collect();
    if scores.len() > MOST_SCORES {
        listed.push(format!("and {} more", scores.len() - MOST_SCORES));
    }
    format!("No score was chosen, so the accuracies are placeholders. The traces hold {}.", listed.join(", "))
}

fn rule_in_words(rule: &ScoreRule) -> String {
    let side = if rule.is_low_good { "or less" } else { "or more" };
    format!("`{}` at {} {side}", clean(&rule.name), rule.threshold_in_force())
}

/// What the accuracies rest on, with the count of each branch.
pub fn accuracy(import: &Import) -> String {
    let judge = match &import.reading.scored {
        Scored::Not => return unscored(&import.reading.scores),
        Scored::ByScore(rule) => rule_in_words(rule),
        Scored::ByResults(join) => format!("{}, joined by {} id", join.file, join.by.word()),
    };
    let found = &import.found;
    let scored = found.branches.iter().filter(|branch| branch.scored > 0);
    let counts: Vec<_> = scored
        .map(|branch| format!("{} {}/{}", shorten(&clean(&branch.name), 28), branch.passed, branch.scored))
        .collect();
    let by_branch =
        if (2..=MOST_BRANCHES).contains(&counts.len()) { format!(": {}", counts.join(", ")) } else { String::new() };
    let noun = if found.totals.failed_runs > 0 { "finished, scored run" } else { "scored run" };
    let passed = format!("{} of {}", grouped(found.totals.passed_runs), plural(found.scored_finished_runs(), noun));
    let mut text = format!("By {judge}, {passed} passed{by_branch}.");
    if found.spread_source() == Source::Measured {
        text += &format!(" Repeated tasks give a spread of {}.", words::amount(found.scenario.task.spread));
    }
    text
}

/// What sends a run back, how far and how often. Nothing if no run went back.
pub fn repeats(found: &Imported) -> Option<String> {
    let repeats = found.repeats.as_ref()?;
    let name = |name: &str| format!("`{}`", shorten(&clean(name), 28));
    let cause = match &repeats.check {
        Some(check) => {
            let (rejections, verdicts) = (grouped(check.rejections), plural(check.verdicts, "answer"));
            format!("{} sent back {rejections} of {verdicts}. A run then", name(&check.found.name))
        }
        None => format!("After a failure, as in {}, a run", plural(repeats.runs, "run")),
    };
    let action = match repeats.check.as_ref().map(|check| &check.judged[..]) {
        Some([only]) if !repeats.is_restart => format!("retries {}", name(only)),
        Some([first, .., last]) if !repeats.is_restart => format!("retries {} to {}", name(first), name(last)),
        _ => "restarts".into(),
    };
    let times = if repeats.most == 1 { "once".into() } else { format!("up to {} times", repeats.most) };
    let end = match repeats.limit {
        Limit::Stops => "",
        Limit::Continues => ", and goes on with its last answer",
        Limit::NotReached => " here; its limit may be higher",
    };
    Some(format!("{cause} {action} {times}{end}."))
}

/// How many runs ended in an error, and where. Nothing if none did.
pub fn errors(found: &Imported) -> Option<String> {
    let failed = found.totals.failed_runs;
    let mut steps: Vec<_> =
        found.pipeline().into_iter().map(|(step, _)| step).filter(|step| step.failures > 0).collect();
    steps.sort_by_key(|step| Reverse(step.failures));
    let at = |step: &FoundStep| format!("at `{}`", shorten(&clean(&step.name), 28));
    let places = match steps[..] {
        [] => return None,
        [only] if failed == 1 => at(only),
        [only] => format!("all {}", at(only)),
        _ => {
            let (named, rest) = steps.split_at(steps.len().min(MOST_FAILING_STEPS));
            let mut parts: Vec<_> =
                named.iter().map(|step| format!("{} {}", grouped(step.failures), at(step))).collect();
            let elsewhere: u64 = rest.iter().map(|step| step.failures).sum();
            parts.extend((elsewhere > 0).then(|| format!("{} elsewhere", grouped(elsewhere))));
            parts.join(", ")
        }
    };
    let counting = if failed == 1 { "counts as a failure" } else { "count as failures" };
    Some(format!("{} ended in an error, {places}, and {counting}.", plural(failed, "run")))
}

/// All that a reader of JSON or CSV must not miss.
pub fn remarks(import: &Import) -> Vec<String> {
    let choice = |other: &AgentRuns| format!("Pick another as in {}.", other.flag());
    let mixed =
        mixture(import).zip(import.reading.agents.get(1).map(choice)).map(|(mixture, how)| format!("{mixture} {how}"));
    let placeholders = matches!(import.reading.scored, Scored::Not).then(|| unscored(&import.reading.scores));
    mixed
        .into_iter()
        .chain(placeholders)
        .chain(errors(&import.found))
        .chain(notes(import))
        .chain(repeats(&import.found))
        .collect()
}

/// What the next command is made of.
pub struct NextCommand {
    /// The arguments of this import, but for `--out` and `--format`.
    pub arguments: Vec<String>,
    /// The file that was written.
    pub out: Option<String>,
}

impl NextCommand {
    /// A sentence, and the command that it leads to.
    pub(super) fn of(&self, import: &Import) -> (&'static str, String) {
        let arguments: Vec<_> = self.arguments.iter().map(|word| quote(word)).collect();
        let again = format!("agentboard import {}", arguments.join(" "));
        if matches!(import.reading.scored, Scored::Not) {
            return match import.reading.scores.iter().find(|score| is_correctness(&score.name)) {
                Some(score) => {
                    ("To measure accuracy, name the score:", format!("{again} --score {}", quote(&score.name)))
                }
                None if import.reading.scores.is_empty() => (
                    "To measure accuracy, give a table with the columns trace_id and passed:",
                    format!("{again} --results results.csv"),
                ),
                None => (
                    "To measure accuracy, name a score that says whether a run was right. If low is good, add --low-is-good:",
                    format!("{again} --score NAME"),
                ),
            };
        }
        match self.out.as_deref().map(quote) {
            Some(file) => (
                "Next, open it on the board, or ask what to change:",
                format!("agentboard {file}\nagentboard advise {file}"),
            ),
            None => {
                ("Next, keep it as a file to edit and to open on the board:", format!("{again} --out my-agent.toml"))
            }
        }
    }
}
