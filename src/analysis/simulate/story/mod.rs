//! One simulated run, told event by event.

mod slips;

use self::slips::Slips;
use crate::analysis::explain::links;
use crate::analysis::wording::words;
use crate::base::text::{grouped, plural};
use crate::engine::simulation::{Ending, RunEvent, SimulatedRun, Simulator, StopCause, Verdict};
use crate::engine::{CompiledScenario, LinkInRun, RunPath};
use crate::scenario::{Fallback, Name, Pick};

/// A story stops being told after this many lines.
const LONGEST_STORY: usize = 20_000;

/// One line of a story, and which outcome it leans towards, if any.
pub type StoryLine = (Option<Ending>, String);

#[derive(Debug)]
pub struct Story {
    pub run: SimulatedRun,
    pub branch: Option<Name>,
    pub lines: Vec<StoryLine>,
    /// The lines that tell of a link's answer.
    pub links: Vec<LinkLine>,
    /// What a reader should know about its words.
    pub note: Option<&'static str>,
}

#[derive(Debug)]
pub struct LinkLine {
    pub line: usize,
    pub name: String,
    /// Before any check or vote.
    pub is_right: bool,
}

/// Whether feedback or another model can make a later attempt differ from the first.
fn has_better_attempts(path: RunPath) -> bool {
    path.tree.guards.iter().any(|guard| guard.escalate.is_some() || (guard.retries > 0 && guard.retry_factor < 1.0))
}

/// What the lanes of a fork with spare lanes come to.
fn tell_count(right: u32, wrong: u32, stopped: u32, needed: u32) -> StoryLine {
    let finished = right + wrong;
    let count = |count: u32, how: &str| {
        format!("{} of {} lanes {how}", grouped(count.into()), grouped((finished + stopped).into()))
    };
    if finished < needed {
        (Some(Ending::Stopped), format!("{}, too few: stop", count(finished, "finished")))
    } else if right < needed {
        (Some(Ending::Silent), format!("{}, too few: it goes on wrong", count(right, "right")))
    } else if wrong + stopped > 0 {
        (Some(Ending::Success), format!("{}: no more are needed", count(right, "right")))
    } else {
        (Some(Ending::Success), count(right, "right"))
    }
}

fn tell_votes(right: u32, tempted: u32, failed: u32, voters: u32) -> String {
    if right == voters {
        return format!("  votes: all {voters} copies right");
    }
    let wrong = voters - right - failed;
    let alike = if tempted > 1 { format!(" ({tempted} in the same way)") } else { String::new() };
    let without_answer = if failed > 0 { format!(", {failed} failed") } else { String::new() };
    format!("  votes: {right} right, {wrong} wrong{alike}{without_answer}")
}

/// The line for an event, as it reads before anything later is known. The end of a stage has none.
fn tell(path: RunPath, event: RunEvent) -> Option<StoryLine> {
    let lean = |right| Some(if right { Ending::Success } else { Ending::Silent });
    let answer = |right| if right { "a right answer" } else { "a wrong answer" };
    let name = |link, nth| links::name_in_run(path, LinkInRun { link, nth });
    Some(match event {
        RunEvent::StageEnded(_) => return None,
        RunEvent::Difficulty(z) => (None, format!("this request's difficulty is {} (1 is average)", words::amount(z))),
        RunEvent::Link { link, nth, right, blind } => {
            let how = if right {
                "right"
            } else if blind && has_better_attempts(path) {
                "wrong, in a way that only a better try can mend"
            } else if blind {
                "wrong, in a way that retries repeat"
            } else {
                "wrong"
            };
            (lean(right), format!("{}: {how}", name(link, nth)))
        }
        RunEvent::Repeated => (lean(false), "  the retry gives the same wrong answer".into()),
        RunEvent::Votes { right, tempted, failed, voters } => (None, tell_votes(right, tempted, failed, voters)),
        RunEvent::Branch(_) => {
            let branch = path.branch.map_or("", Name::as_str);
            (None, format!("branch: {branch} ({} of requests)", words::percent(path.share)))
        }
        RunEvent::Feedback(retry) => (None, format!("  retry {retry} reads the feedback")),
        RunEvent::KeptWork { retry, share } => {
            (None, format!("  retry {retry} keeps its work, at {} of the cost", words::percent(share)))
        }
        RunEvent::SpareFork { lanes, needed } => {
            (None, format!("{} start: {} needed", plural(lanes.into(), "lane"), grouped(needed.into())))
        }
        RunEvent::LaneEnded { part, answer } => {
            let (leans_to, how) = match answer {
                Some(true) => (Ending::Success, "ends right"),
                Some(false) => (Ending::Silent, "ends wrong"),
                None => (Ending::Stopped, "ends with no answer"),
            };
            (Some(leans_to), format!("  lane {} {how}", links::part_name(path.chain, part)))
        }
        RunEvent::LanesCounted { right, wrong, stopped, needed } => tell_count(right, wrong, stopped, needed),
        RunEvent::Picked { pick, right } => {
            let which = match pick {
                Pick::Best => "one that passed",
                Pick::Filtered => "the commonest that passed",
                Pick::Plurality | Pick::Majority => "the commonest",
            };
            (lean(right), format!("  picks {which}: {}", if right { "right" } else { "wrong" }))
        }
        RunEvent::Turns { link, nth, turns } => {
            (None, format!("{}: takes {}", name(link, nth), plural(turns.into(), "turn")))
        }
        RunEvent::Resent { link, nth, times } => {
            (None, format!("{}: {} sent again", name(link, nth), plural(times.into(), "failed call")))
        }
        RunEvent::Failed { link, nth, cause, turn } => {
            let how = match cause {
                StopCause::TurnLimit => format!("out of turns, at its limit of {}", grouped(turn.into())),
                _ if turn > 1 => format!("fails loudly, in turn {}", grouped(turn.into())),
                _ => "fails loudly".into(),
            };
            (Some(Ending::Stopped), format!("{}: {how}", name(link, nth)))
        }
        RunEvent::Unanswered { attempt } => (Some(Ending::Stopped), format!("  attempt {} has no answer", attempt + 1)),
        RunEvent::Candidates { finished, passed, passed_right } => {
            let of_them = if passed > 0 { format!(", {passed_right} right") } else { String::new() };
            (None, format!("  filter: {passed} of {finished} pass{of_them}"))
        }
        RunEvent::Escalated(model) => (None, format!("  escalates to the model {model}")),
        RunEvent::Judged { attempt, right, verdict } => {
            let what = match verdict {
                Verdict::Accepted => format!("passes {}", answer(right)),
                Verdict::NoQuorum => "rejects it: too few copies agree".into(),
                Verdict::NonePassed => "rejects every candidate".into(),
                Verdict::Unsure => format!("rejects {}: the model is unsure", answer(right)),
                Verdict::GateRejected => format!("rejects {}", answer(right)),
            };
            let attempt = if attempt > 0 { format!(" (try {})", attempt + 1) } else { String::new() };
            let leans_to = if verdict == Verdict::Accepted { lean(right) } else { Some(Ending::Stopped) };
            (leans_to, format!("  check {what}{attempt}"))
        }
        RunEvent::GaveUp { fallback: Fallback::Stop, .. } => (Some(Ending::Stopped), "  no retry is left: stop".into()),
        RunEvent::GaveUp { fallback: Fallback::Human, right } => {
            (lean(right), format!("  a human takes over, and gives {}", answer(right)))
        }
        RunEvent::GaveUp { right, .. } => {
            (lean(right), format!("  no retry is left: it goes on with {}", answer(right)))
        }
        RunEvent::FinalGate { right, passed: true } => {
            (lean(right), format!("the final gate passes {}", answer(right)))
        }
        RunEvent::FinalGate { right, .. } => {
            (Some(Ending::Stopped), format!("the final gate rejects {}", answer(right)))
        }
        RunEvent::Restart(restart) => (None, format!("restart {restart}, from the top")),
    })
}

/// The run with this number, from 0.
pub async fn story(compiled: &CompiledScenario, simulator: &Simulator<'_>, number: u64) -> Story {
    let mut lines = Vec::new();
    let mut link_lines = Vec::new();
    let mut untold = 0;
    let mut slips = Slips::default();
    let mut path = compiled.main_path();
    let record = |event| {
        if let RunEvent::Branch(number) = event {
            path = compiled.path(number);
        }
        let line = tell(path, event);
        let is_told = line.is_some() && lines.len() < LONGEST_STORY;
        untold += u64::from(line.is_some() && !is_told);
        let place = is_told.then_some(lines.len());
        lines.extend(line.filter(|_| is_told));
        if let (Some(line), RunEvent::Link { link, nth, right, .. }) = (place, event) {
            link_lines.push(LinkLine {
                line,
                name: links::name_in_run(path, LinkInRun { link, nth }),
                is_right: right,
            });
        }
        slips.follow(path, event, place, &mut lines);
    };
    let run = simulator.trace(number, record).await;
    slips.end_run(run.ending, &mut lines);
    if untold > 0 {
        lines.push((None, format!("… and {}", plural(untold, "further event"))));
    }
    Story { run, branch: path.branch, lines, links: link_lines, note: None }
}

impl Story {
    /// In a run that ends wrong, the first error that is not told as mended. In one that stops, the last stop.
    pub fn fault(&self) -> Option<&str> {
        let mut leaning = self.lines.iter().filter(|(leans_to, _)| *leans_to == Some(self.run.ending));
        let line = match self.run.ending {
            Ending::Success => None,
            Ending::Silent => leaning.next(),
            Ending::Stopped => leaning.next_back(),
        };
        line.map(|(_, text)| text.trim())
    }

    pub fn summary(&self) -> String {
        let ending = match self.run.stop {
            Some(StopCause::Check) => "stopped by a check".into(),
            Some(StopCause::TurnLimit) => "out of turns".into(),
            Some(StopCause::Failure) => "stopped by a failure".into(),
            None if self.run.ending == Ending::Silent => "wrong and unnoticed".into(),
            None => words::label(self.run.ending.figure()),
        };
        format!("{ending}, {}, {}", words::dollars(self.run.usage.dollars), words::seconds(self.run.usage.seconds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::work::finish;
    use crate::engine::tests::scenario;

    fn stories(words: &str) -> Vec<Story> {
        let compiled = CompiledScenario::new(scenario(words));
        let simulator = Simulator::new(&compiled, 1);
        (0..300).map(|run| finish(story(&compiled, &simulator, run))).collect()
    }

    #[test]
    fn a_run_that_ends_right_says_what_mended_each_slip() {
        let gate = "ten-agents safeguards.gate=true";
        let cases = [
            ("support-desk four-layers".into(), "decide: one copy was wrong, and was outvoted"),
            ("support-desk four-layers".into(), "but a person mended it"),
            (format!("{gate} safeguards.retries=2"), "wrong, but a retry mended it"),
            (format!("{gate} safeguards.escalate=large"), "but the model large mended it"),
            (format!("{gate} safeguards.voters=3 safeguards.pick=best"), "was wrong, and another was picked"),
            ("ten-agents safeguards.voters=5 task.fails=0.1".into(), "one copy gave no answer, but another did"),
            ("ten-agents whole_run.gate=true whole_run.restarts=2".into(), "but a restart mended it"),
            ("invoice-intake task.lanes_needed=1".into(), "but a spare lane made up for it"),
        ];
        for (words, mending) in cases {
            let right = stories(&words).into_iter().filter(|story| story.run.ending == Ending::Success);
            let lines: Vec<String> = right.flat_map(|story| story.lines).map(|(_, line)| line).collect();
            assert!(lines.iter().any(|line| line.ends_with(mending)), "{words}: no `{mending}`");
            let is_left = |line: &&String| {
                let is_slip = [": wrong", ": fails loudly", "ends wrong"].iter().any(|slip| line.contains(slip));
                is_slip && !line.contains(", but ") && !line.starts_with("  picks")
            };
            assert_eq!(lines.iter().find(is_left), None, "{words}");
        }
    }

    #[test]
    fn a_slip_that_reaches_the_end_is_not_called_mended() {
        for words in ["support-desk react", "support-desk four-layers", "invoice-intake"] {
            for story in stories(words).iter().filter(|story| story.run.ending == Ending::Silent) {
                let wrong = |(leans_to, _): &StoryLine| *leans_to == Some(Ending::Silent);
                assert!(story.lines.iter().any(wrong), "{words}: {:?}", story.lines);
            }
        }
    }

    #[test]
    fn a_right_copy_that_loses_the_vote_is_said_to() {
        let stories = stories("ten-agents task.accuracy=0.5 safeguards.voters=3 safeguards.pick=plurality");
        let mut lines = stories.iter().flat_map(|story| &story.lines);
        assert!(lines.any(|(_, line)| line.ends_with("one copy was right, but was outvoted")));
    }
}
