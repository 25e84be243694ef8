//! What a player can see. It holds no money, which would give away the wrong answers.

use super::day::Totals;
use super::experiments::JudgeTest;
use super::reading::Tally;
use super::state::{Game, Outcome, Turn};
use super::{DAYS_IN_WEEK, STEPS, WEEKS};
use crate::engine::evaluate;

/// What the player knew of a week when it ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeekSeen {
    /// The share of runs that gave an answer.
    pub completed: f64,
    pub dollars_per_run: f64,
    pub complaints: u32,
    /// The runs that were read in that week.
    pub read: Tally,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dashboard {
    /// From 0. It stays at the last week when the game is over.
    pub week: u32,
    pub days_left: u32,
    /// The share of the latest day's runs that gave an answer, and the bill of one of them.
    pub completed: f64,
    pub dollars_per_run: f64,
    /// About last week.
    pub complaints: Option<u32>,
    /// Of all runs so far.
    pub bill: f64,
    /// The runs that were read since the agent was last fixed or changed.
    pub read: Tally,
    /// All tests of the judge together.
    pub judge: Option<JudgeTest>,
    /// How often each step has been fixed.
    pub fixes: [u32; STEPS.len()],
    pub weeks: Vec<WeekSeen>,
}

/// The counts over every run that was read in these turns.
pub(super) fn read_in<'a>(turns: impl Iterator<Item = &'a Turn>) -> Tally {
    Tally::of(turns.flat_map(|turn| match &turn.outcome {
        Outcome::Read(reading) => reading.runs.as_slice(),
        _ => &[],
    }))
}

impl Game {
    pub fn dashboard(&self) -> Dashboard {
        let mut weeks: Vec<WeekSeen> = Vec::new();
        let mut judge: Option<JudgeTest> = None;
        for turn in self.turns() {
            match turn.outcome {
                Outcome::WeekEnded(seen) => weeks.push(seen),
                Outcome::Judge(test) => judge = Some(judge.unwrap_or_default().plus(test)),
                _ => {}
            }
        }
        let (completed, dollars_per_run) = match self.days.last() {
            Some(day) => (day.completed_share(), day.dollars_per_run()),
            None => {
                let usual = evaluate(&self.world.scenario);
                (1.0 - usual.stopped, usual.dollars)
            }
        };
        Dashboard {
            week: self.week.min(WEEKS - 1),
            days_left: self.days_left(),
            completed,
            dollars_per_run,
            complaints: weeks.last().map(|week| week.complaints),
            bill: self.totals().bill,
            read: read_in(self.turns_since_change()),
            judge,
            fixes: self.plan.setup_on(self.today()).fixes,
            weeks,
        }
    }

    /// The turns since the agent was last fixed or changed, the latest first.
    pub(super) fn turns_since_change(&self) -> impl Iterator<Item = &Turn> {
        self.turns().iter().rev().take_while(|turn| !matches!(turn.outcome, Outcome::Fixed(_) | Outcome::Shipped))
    }

    /// The truth about the days of a week that have been run.
    pub(super) fn totals_of_week(&self, week: u32) -> Totals {
        self.days.iter().skip((week * DAYS_IN_WEEK) as usize).take(DAYS_IN_WEEK as usize).copied().sum()
    }
}
