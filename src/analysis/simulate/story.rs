//! One simulated run, told event by event.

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

fn tell(path: RunPath, event: RunEvent) -> StoryLine {
    let lean = |right| Some(if right { Ending::Success } else { Ending::Silent });
    let answer = |right| if right { "a right answer" } else { "a wrong answer" };
    let name = |link, nth| links::name_in_run(path, LinkInRun { link, nth });
    match event {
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
        RunEvent::Votes { right, tempted, failed, voters } => {
            let astray = voters - right - tempted - failed;
            let without_answer = if failed > 0 { format!(", {failed} failed") } else { String::new() };
            (None, format!("  votes: {right} right, {tempted} tempted, {astray} astray{without_answer}"))
        }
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
                Verdict::NoQuorum => "rejects it: no quorum".into(),
                Verdict::NonePassed => "rejects every candidate".into(),
                Verdict::Unsure => format!("rejects {}: unsure", answer(right)),
                Verdict::GateRejected => format!("rejects {}: gate", answer(right)),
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
    }
}

/// The run with this number, from 0.
pub async fn story(compiled: &CompiledScenario, simulator: &Simulator<'_>, number: u64) -> Story {
    let mut lines = Vec::new();
    let mut untold = 0;
    let mut path = compiled.main_path();
    let record = |event| {
        if let RunEvent::Branch(number) = event {
            path = compiled.path(number);
        }
        if lines.len() < LONGEST_STORY { lines.push(tell(path, event)) } else { untold += 1 }
    };
    let run = simulator.trace(number, record).await;
    if untold > 0 {
        lines.push((None, format!("… and {}", plural(untold, "further event"))));
    }
    Story { run, branch: path.branch, lines }
}

impl Story {
    pub fn summary(&self) -> String {
        let ending = match self.run.stop {
            Some(StopCause::Check) => "stopped by a check".into(),
            Some(StopCause::TurnLimit) => "out of turns".into(),
            Some(StopCause::Failure) => "stopped by a failure".into(),
            None => words::label(self.run.ending.figure()),
        };
        format!("{ending}, {}, {}", words::dollars(self.run.usage.dollars), words::seconds(self.run.usage.seconds))
    }
}
