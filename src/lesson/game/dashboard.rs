//! What a player can see. It holds no money, which would give away the wrong answers.

use super::day::Totals;
use super::design::Settings;
use super::experiments::{JudgeTest, Trial};
use super::plan::Setup;
use super::reading::Tally;
use super::state::{Game, Outcome, Turn};
use super::{DAYS_IN_WEEK, STEPS, SURPRISE_DAY, WEEKS};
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
    /// Whether this week's one change has been shipped.
    pub has_shipped: bool,
    /// The runs that were read since the agent was last fixed or changed.
    pub read: Tally,
    /// All tests of the judge together.
    pub judge: Option<JudgeTest>,
    /// How often each step has been fixed.
    pub fixes: [u32; STEPS.len()],
    pub weeks: Vec<WeekSeen>,
}

/// The three figures at the top of the dashboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauges {
    /// The share of runs that give an answer.
    pub completed: f64,
    pub dollars_per_run: f64,
    /// About the last week that has ended.
    pub complaints: Option<u32>,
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
        Dashboard {
            week: self.week.min(WEEKS - 1),
            days_left: self.days_left(),
            has_shipped: self.has_shipped(),
            read: read_in(self.turns_since_change()),
            judge,
            fixes: self.plan.setup_on(self.today()).fixes,
            weeks,
        }
    }

    /// The gauges of the live agent, with last week's complaints. This solves its scenario.
    pub fn gauges(&self) -> Gauges {
        // The surprise shows on its Monday, and not once the days of the week before are spent.
        let is_after_surprise = self.week * DAYS_IN_WEEK >= SURPRISE_DAY;
        let live = Setup { is_after_surprise, ..self.plan.setup_on(self.today()) };
        let [stopped, dollars_per_run] = self.world.means(&live, |scenario| {
            let figures = evaluate(scenario);
            [figures.stopped, figures.dollars]
        });
        let complaints = self.dashboard().weeks.last().map(|week| week.complaints);
        Gauges { completed: 1.0 - stopped, dollars_per_run, complaints }
    }

    /// Of the trials since the last change was shipped, the one that gained most money, if any gained.
    pub fn promising_trial(&self) -> Option<&Trial> {
        let since_shipping = self.turns().iter().rev().take_while(|turn| turn.outcome != Outcome::Shipped);
        let trials = since_shipping.filter_map(|turn| match &turn.outcome {
            Outcome::Trial(trial) if trial.money_gained() > 0.0 => Some(trial),
            _ => None,
        });
        trials.max_by(|one, other| one.money_gained().total_cmp(&other.money_gained()))
    }

    /// What each trial so far has changed, with its day.
    pub(super) fn trialled(&self) -> impl Iterator<Item = (u32, Settings)> {
        self.turns().iter().filter_map(|turn| match &turn.outcome {
            Outcome::Trial(trial) => {
                Some((turn.day, trial.design.settings_since(&self.plan.setup_on(turn.day).design)))
            }
            _ => None,
        })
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
