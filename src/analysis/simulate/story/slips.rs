//! Follows each slip of a told run, and rewrites its line once it is known what mended it.

use super::StoryLine;
use crate::analysis::explain::links;
use crate::engine::simulation::{Ending, RunEvent, Verdict};
use crate::engine::{LinkInRun, RunPath};
use crate::scenario::{Fallback, Name};

/// A line that tells of a wrong answer, or of none.
struct Slip {
    line: usize,
    /// The link that slipped, unless a whole lane did.
    link: Option<LinkInRun>,
    has_answer: bool,
}

/// What gave a stage its last answer.
#[derive(Clone, Copy, Default)]
enum LastResort {
    #[default]
    Retry,
    Model(Name),
    Person,
}

/// What is known of the attempt in hand.
#[derive(Default)]
struct Attempt {
    first_slip: usize,
    /// The latest link of the first copy, with its line.
    last_link: Option<(usize, LinkInRun)>,
    wrong_copies: u32,
    /// Whether a check chose among the copies, and no vote.
    is_filtered: bool,
}

/// The slips that nothing has mended yet, oldest first.
#[derive(Default)]
pub struct Slips {
    open: Vec<Slip>,
    attempt: Attempt,
    first_of_stage: usize,
    first_of_fork: usize,
    last_resort: LastResort,
}

impl Slips {
    /// `line` is where the event is told, if it is.
    pub fn follow(&mut self, path: RunPath, event: RunEvent, line: Option<usize>, lines: &mut [StoryLine]) {
        match event {
            RunEvent::Link { link, nth, right, .. } => {
                let link = LinkInRun { link, nth };
                self.attempt.last_link = line.map(|line| (line, link));
                self.open.extend(line.filter(|_| !right).map(|line| Slip { line, link: Some(link), has_answer: true }));
            }
            RunEvent::Failed { link, nth, .. } => {
                let link = Some(LinkInRun { link, nth });
                self.open.extend(line.map(|line| Slip { line, link, has_answer: false }));
            }
            RunEvent::Votes { right, failed, voters, .. } => self.attempt.wrong_copies = voters - right - failed,
            RunEvent::Candidates { .. } => self.attempt.is_filtered = true,
            RunEvent::Judged { right, verdict, .. } => {
                if right {
                    self.mend_by_other_copies(path, lines);
                } else if !matches!(verdict, Verdict::NoQuorum | Verdict::NonePassed) {
                    self.overrule_first_copy(path, lines);
                }
                self.start_attempt();
            }
            RunEvent::Unanswered { .. } => self.start_attempt(),
            RunEvent::Escalated(model) => self.last_resort = LastResort::Model(model),
            RunEvent::GaveUp { fallback: Fallback::Human, .. } => self.last_resort = LastResort::Person,
            RunEvent::StageEnded(answer) => {
                if answer == Some(true) {
                    self.mend_by_other_copies(path, lines);
                    self.mend(self.first_of_stage, &self.last_resort.mending(), lines);
                }
                self.start_stage();
            }
            RunEvent::SpareFork { .. } => self.first_of_fork = self.open.len(),
            RunEvent::LaneEnded { answer, .. } if answer != Some(true) => {
                self.open.extend(line.map(|line| Slip { line, link: None, has_answer: answer.is_some() }));
                self.start_stage();
            }
            RunEvent::LanesCounted { right, needed, .. } if right >= needed => {
                self.mend(self.first_of_fork, "a spare lane made up for it", lines);
                self.start_stage();
            }
            _ => {}
        }
    }

    /// In a run that ends right, any slip that is still open belongs to a pass that was given up.
    pub fn end_run(&mut self, ending: Ending, lines: &mut [StoryLine]) {
        if ending == Ending::Success {
            self.mend(0, "a restart mended it", lines);
        }
    }

    fn start_attempt(&mut self) {
        self.attempt = Attempt { first_slip: self.open.len(), ..Attempt::default() };
    }

    fn start_stage(&mut self) {
        self.first_of_stage = self.open.len();
        self.last_resort = LastResort::Retry;
        self.start_attempt();
    }

    fn mend(&mut self, first: usize, mending: &str, lines: &mut [StoryLine]) {
        for slip in self.open.drain(first..) {
            let (_, told) = &lines[slip.line];
            lines[slip.line] = (Some(Ending::Success), format!("{told}, but {mending}"));
        }
    }

    /// Only the first copy is told link by link. If the attempt is right after its slip, another copy made it so.
    fn mend_by_other_copies(&mut self, path: RunPath, lines: &mut [StoryLine]) {
        let copy = if self.attempt.wrong_copies > 1 { "the first copy" } else { "one copy" };
        let fate = self.attempt.fate_of_a_losing_copy();
        for slip in self.open.drain(self.attempt.first_slip..) {
            let Some(link) = slip.link else { continue };
            let name = links::name_in_run(path, link);
            let told = match slip.has_answer {
                true => format!("{name}: {copy} was wrong, and {fate}"),
                false => format!("{name}: one copy gave no answer, but another did"),
            };
            lines[slip.line] = (Some(Ending::Success), told);
        }
    }

    /// The reverse: the first copy made no slip, and yet the attempt is wrong.
    fn overrule_first_copy(&self, path: RunPath, lines: &mut [StoryLine]) {
        let is_faultless = self.open.len() == self.attempt.first_slip;
        if let Some((line, link)) = self.attempt.last_link.filter(|_| is_faultless) {
            let name = links::name_in_run(path, link);
            let fate = self.attempt.fate_of_a_losing_copy();
            lines[line] = (Some(Ending::Silent), format!("{name}: one copy was right, but {fate}"));
        }
    }
}

impl Attempt {
    fn fate_of_a_losing_copy(&self) -> &'static str {
        if self.is_filtered { "another was picked" } else { "was outvoted" }
    }
}

impl LastResort {
    fn mending(self) -> String {
        match self {
            Self::Retry => "a retry mended it".into(),
            Self::Model(model) => format!("the model {model} mended it"),
            Self::Person => "a person mended it".into(),
        }
    }
}
