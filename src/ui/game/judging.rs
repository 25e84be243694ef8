//! The runs that the player judges for themselves, and what they have said of each.

use crate::engine::simulation::Ending;
use crate::lesson::game::{ReadRun, Reading};

const RUNS_TO_JUDGE: usize = 5;

#[derive(Clone, Debug)]
pub struct Judging {
    /// There is at least one.
    runs: Vec<ReadRun>,
    /// Whether the player called each run right.
    pub answers: Vec<bool>,
    /// Whether the run on show is the one that was answered last.
    pub shows_answer: bool,
}

impl Judging {
    /// The first runs whose text shows how they ended. If those are all right, a later wrong one is put among them.
    pub fn of(reading: &Reading) -> Option<Self> {
        let mut readable = reading.runs.iter().filter(|run| match run.ending {
            Ending::Success => run.slips.is_empty(),
            Ending::Silent => !run.slips.is_empty(),
            Ending::Stopped => false,
        });
        let mut runs: Vec<_> = readable.by_ref().take(RUNS_TO_JUDGE).cloned().collect();
        if runs.iter().all(is_right)
            && let Some(wrong) = readable.find(|run| !is_right(run))
        {
            runs[RUNS_TO_JUDGE / 2] = wrong.clone();
        }
        (!runs.is_empty()).then_some(Self { runs, answers: Vec::new(), shows_answer: false })
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    pub fn place(&self) -> usize {
        self.answers.len() - usize::from(self.shows_answer)
    }

    pub fn run(&self) -> &ReadRun {
        &self.runs[self.place()]
    }

    pub fn is_finished(&self) -> bool {
        self.answers.len() == self.runs.len()
    }

    pub fn answer(&mut self, is_right: bool) {
        if !self.shows_answer {
            self.answers.push(is_right);
            self.shows_answer = true;
        }
    }

    /// For each answer, whether it was true.
    pub fn marks(&self) -> impl Iterator<Item = bool> {
        self.runs.iter().zip(&self.answers).map(|(run, answer)| is_right(run) == *answer)
    }

    pub fn score(&self) -> String {
        let correct = self.marks().filter(|mark| *mark).count();
        format!("You judged {correct} of {} correctly. From here on, the runs are marked for you.", self.count())
    }
}

fn is_right(run: &ReadRun) -> bool {
    run.ending == Ending::Success
}
