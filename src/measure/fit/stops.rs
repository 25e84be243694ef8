//! The runs that end with no answer: a loop that runs out of turns, and errors.

use statrs::distribution::{ContinuousCDF, Normal};

use super::Observations;
use super::accuracy::with_accuracy;
use super::findings::FitFinding;
use super::loops::{cut_off, loop_of, looping, record_loop_sources};
use crate::base::number::round_significant;
use crate::base::roots::find_root;
use crate::engine::evaluate;
use crate::measure::runs::TurnsTaken;
use crate::scenario::{MAX_STEPS, Probability, Scenario, Source, Step, Steps, Turns, fields};

/// The most rounds of fitting a loop's limit and its errors to each other.
const MOST_ROUNDS: usize = 12;
/// Where a smaller share of the failures are at the limit, stretching the loop to meet them would misplace the other runs.
const LEAST_SHARE_OF_FAILURES: f64 = 0.2;

/// The ways to stop that a fit gives a scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stops {
    pub turns: Option<Turns>,
    /// How many trials failed at the loop's limit; 0 if the results show none.
    pub at_limit: u64,
    /// The share of runs that end in an error.
    pub errored: f64,
}

/// The turns of a few trials say too little of the rest to make a loop of.
fn are_mostly_known(measured: &Observations) -> bool {
    2 * measured.turns.trials() >= measured.trials
}

/// The same loop, with the 95th percentile at which this share of runs need more turns than its limit.
fn with_share_beyond_limit(turns: Turns, share: f64) -> Turns {
    let z = |share: f64| Normal::standard().inverse_cdf(share.clamp(0.0, 1.0));
    let sigma = ((f64::from(turns.most) + 0.5) / turns.median).ln() / z(1.0 - share);
    let p95 = round_significant(turns.median * (sigma * z(0.95)).exp(), 9);
    if p95 > turns.median && p95 <= 1e6 { Turns { p95, ..turns } } else { turns }
}

impl Stops {
    /// Makes the loop reach its limit as often as the trials did. An error stops some runs before they get there.
    fn meeting_the_limit(mut self, base: &Scenario, measured: &Observations) -> Self {
        let Some(turns) = self.turns.filter(|_| self.at_limit > 0) else { return self };
        let failed_otherwise = 1.0 - measured.target.first.share - self.errored;
        let share = (self.at_limit as f64 / measured.turns.trials() as f64).min(failed_otherwise);
        if share < LEAST_SHARE_OF_FAILURES * failed_otherwise {
            return self;
        }
        for _ in 0..if self.errored > 0.0 { MOST_ROUNDS } else { 1 } {
            let fails = if self.errored > 0.0 { self.applied_to(base).task.fails.get() } else { 0.0 };
            self.turns = Some(with_share_beyond_limit(turns, share / (1.0 - fails).powf(turns.most.into())));
        }
        self
    }

    /// What the results show, and then ever less of it, for where that would leave too few runs to succeed.
    pub fn candidates(base: &Scenario, measured: &Observations, sets_fails: bool) -> Vec<Self> {
        let taken = &measured.turns;
        let cut_off = cut_off(taken);
        let turns =
            loop_of(taken, cut_off).filter(|_| base.task.steps == Steps::Count(1) && are_mostly_known(measured));
        let at_limit = if turns.is_some() { cut_off } else { 0 };
        let share = |errored: u64| {
            let share = if sets_fails && errored > 0 { errored as f64 / measured.trials as f64 } else { 0.0 };
            share.min(1.0 - measured.target.first.share)
        };
        let errored_at_limit = taken.longest().filter(|_| at_limit > 0).map_or(0, |(_, last)| last.errored);
        let unlimited = turns.map(|turns| Turns { most: MAX_STEPS, ..turns });
        let mut candidates = vec![
            Self { turns, at_limit, errored: share(measured.errored - errored_at_limit) }
                .meeting_the_limit(base, measured),
            Self { turns: unlimited, at_limit: 0, errored: share(measured.errored) },
            Self { turns: None, at_limit: 0, errored: share(measured.errored) },
            Self { turns, at_limit, errored: 0.0 }.meeting_the_limit(base, measured),
            Self::default(),
        ];
        candidates.dedup();
        candidates
    }

    pub fn applied_to(self, base: &Scenario) -> Scenario {
        let mut scenario = base.clone();
        if let Some(turns) = self.turns {
            scenario.task.steps.list_mut()[0] = Step { name: Some("agent".into()), ..looping(turns) };
        }
        if self.errored > 0.0 {
            let faultless = with_accuracy(&scenario, 1.0, 0.0);
            let excess = |fails: f64| {
                let mut failing = faultless.clone();
                failing.task.fails = Probability::clamped(fails);
                evaluate(&failing).stopped_by_failure - self.errored
            };
            scenario.task.fails = Probability::clamped(round_significant(find_root([0.0, 1.0], excess), 9));
        }
        scenario
    }

    pub fn record_sources(self, fitted: &mut Scenario) {
        if self.turns.is_some() {
            record_loop_sources(fitted, 0, self.at_limit);
        }
        if self.errored > 0.0 {
            fitted.record_source(&fields::TASK_FAILS, Source::Measured);
        }
    }

    /// `shown` is the first of the candidates.
    pub fn findings(self, shown: Self, base: &Scenario, measured: &Observations) -> Vec<FitFinding> {
        let on_turns = match self.turns {
            Some(turns) if self.at_limit > 0 => {
                Some(FitFinding::TurnLimit { trials: self.at_limit, turns: turns.most })
            }
            Some(_) if self.turns != shown.turns => Some(FitFinding::LimitLeftOut),
            None if shown.turns.is_some() => Some(FitFinding::LoopLeftOut),
            None if measured.turns.trials() == 0 => None,
            None if !are_mostly_known(measured) => Some(FitFinding::TooFewTurnsKnown),
            None if base.task.steps != Steps::Count(1) => Some(FitFinding::StepsGiven),
            _ => None,
        };
        let on_errors = (self.errored == 0.0 && shown.errored > 0.0).then_some(FitFinding::ErrorsAsWrongAnswers);
        on_turns.into_iter().chain(on_errors).collect()
    }
}

/// Success if no run may take more than `limit` turns.
#[derive(Clone, Copy, Debug)]
pub struct UnderLimit {
    pub limit: u32,
    pub observed: f64,
    pub predicted: f64,
}

/// Under each number of turns that a trial took. Where there are more than `most` of them, under a few.
pub fn success_under_limits(looping: &Scenario, taken: &TurnsTaken, most: usize) -> Vec<UnderLimit> {
    let mut limits: Vec<u32> = taken.numbers().collect();
    if limits.len() > most {
        limits = [0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1.0].map(|share| taken.quantile(share).ceil() as u32).into();
        limits.dedup();
    }
    let under = |limit: u32| {
        let mut limited = looping.clone();
        limited.task.steps.list_mut()[0].max_turns = Some(limit);
        UnderLimit { limit, observed: taken.success_within(limit), predicted: evaluate(&limited).success }
    };
    limits.into_iter().filter(|limit| *limit > 0).map(under).collect()
}
