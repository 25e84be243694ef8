//! The rates at which a check rejects as often as it did, and lets as many wrong answers through.
//!
//! Each path through the stretch is solved as one step. Its accuracy is fitted to the passes that its runs took, the
//! recall to the wrong answers that were delivered, and the persistence of errors to how many runs never got through.
//! Where tasks repeat, the spread is given. Where the steps have scores, the false alarms are counted.

use super::design::Design;
use super::gate::{retrying, with_llm_judge};
use super::imported::Limit;
use super::passes::{Ending, Passes};
use crate::base::roots::find_root;
use crate::base::stats::wilson;
use crate::engine::{Figures, evaluate};
use crate::measure::fit::max_spread;
use crate::measure::runs::Tally;
use crate::scenario::{Probability, Scenario, Step};

/// False alarms are taken to be at most this share of the rejections.
const MOST_FALSE_REJECTIONS: f64 = 2.0 / 3.0;
/// A check rejects wrong answers at least this much more often than right ones.
const LEAST_SKILL: f64 = 0.05;
/// Where persistence moves its figure by less than this, the runs do not show it.
const LEAST_EFFECT: f64 = 0.002;

/// Where no persistence stops as many runs as stopped, runs may take this many times the passes that they did.
const MOST_EXTRA_PASSES: f64 = 1.05;

/// What the runs did on the branches that have the same steps in the stretch.
#[derive(Default)]
pub struct CheckedPath {
    pub branches: Vec<usize>,
    pub runs: f64,
    passes: f64,
    failures: f64,
}

pub struct Rates {
    /// Each with the share of its finished passes that are right.
    pub paths: Vec<(CheckedPath, f64)>,
    /// The chance that the steps outside the stretch are all right.
    pub accuracy_outside: f64,
    pub false_alarm: f64,
    /// Nothing where the false alarms are assumed.
    pub false_alarm_bounds: Option<[f64; 2]>,
    pub recall: f64,
    /// Nothing where no run has a verdict, so that the recall is the default.
    pub recall_bounds: Option<[f64; 2]>,
    pub sticky: f64,
    pub spread: f64,
    /// Nothing where the runs do not show the spread.
    pub spread_bounds: Option<[f64; 2]>,
}

/// Each tally is a share of the runs that entered the stretch, or of those that it names.
#[derive(Default)]
struct Observed {
    paths: Vec<CheckedPath>,
    stopped: Tally,
    /// Of the runs but those that a failure ended with passes to spare.
    out_of_passes: Tally,
    has_failures_not_repeated: bool,
    first_not_accepted: Tally,
    /// Of the first passes that reached the check.
    first_rejected: Tally,
    /// Of the scored runs that finished, and of those among them that the check is known to have accepted.
    wrong: Tally,
    wrong_though_accepted: Tally,
}

impl Observed {
    fn of(passes: &Passes, design: &Design) -> Self {
        let mut seen = Self { has_failures_not_repeated: passes.failures_not_repeated().is_some(), ..Self::default() };
        for branch in (0..design.branches.list.len()).filter(|&branch| design.is_checked(branch)) {
            let is_alike = |path: &&mut CheckedPath| design.stretch_of(path.branches[0]) == design.stretch_of(branch);
            match seen.paths.iter_mut().find(is_alike) {
                Some(path) => path.branches.push(branch),
                None => seen.paths.push(CheckedPath { branches: vec![branch], ..CheckedPath::default() }),
            }
        }
        for (row, pass) in passes.list.iter().enumerate().filter(|(_, pass)| pass.ending != Ending::FailedBeforeStretch)
        {
            let branch = design.branches.of_runs[row];
            let Some(path) = seen.paths.iter_mut().find(|path| path.branches.contains(&branch)) else { continue };
            let is_accepted = !matches!(pass.ending, Ending::Rejected | Ending::Failed);
            path.runs += f64::from(pass.is_last);
            path.passes += 1.0;
            path.failures += f64::from(pass.ending == Ending::Failed);
            if pass.is_last {
                seen.stopped.add((!is_accepted).into());
            }
            if pass.is_last && !(seen.has_failures_not_repeated && pass.is_not_repeated(design.repeats as usize)) {
                seen.out_of_passes.add((!is_accepted).into());
            }
            if pass.number == 0 {
                seen.first_not_accepted.add((!is_accepted).into());
            }
            if pass.number == 0 && pass.ending != Ending::Failed {
                seen.first_rejected.add((!is_accepted).into());
            }
            if let Some(has_passed) = passes.table.runs()[row].verdict.filter(|_| pass.ending == Ending::Finished) {
                seen.wrong.add((!has_passed).into());
                if design.limit != Limit::Continues || pass.number < passes.most_repeats() {
                    seen.wrong_though_accepted.add((!has_passed).into());
                }
            }
        }
        seen.paths.retain(|path| path.runs > 0.0);
        seen
    }
}

/// The rejections among the passes whose steps were all right. Nothing unless each step that the check judged has a
/// score in each pass, and the check accepts most of those passes.
fn counted_false_alarms(passes: &Passes, design: &Design) -> Option<Tally> {
    let mut rejected = Tally::default();
    let most_repeats = design.repeats as usize;
    for (row, pass) in passes.list.iter().enumerate() {
        let branch = design.branches.of_runs[row];
        let is_verdict_known = design.limit != Limit::Continues || pass.number < most_repeats;
        if pass.ending.is_failure() || !is_verdict_known || !design.is_checked(branch) {
            continue;
        }
        let mut is_right = true;
        for step in design.answering_steps(branch).into_iter().filter(|&step| design.steps[step].is_repeated) {
            let callers = &design.unit_of(step)?.callers;
            let verdicts = passes.table.steps()[row].verdicts.iter();
            let own = verdicts.filter(|(name, _)| callers.iter().any(|caller| caller.name == *name));
            is_right &= own.map(|(_, has_passed)| *has_passed).reduce(|all, one| all && one)?;
        }
        if is_right {
            rejected.add((pass.ending == Ending::Rejected).into());
        }
    }
    (rejected.mean()? < 0.5).then_some(rejected)
}

/// A root to four decimals of the function's value, since these searches are nested.
fn rough_root(range: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
    find_root(range, |at| (function(at) * 1e4).round() / 1e4)
}

fn bounds_of(tally: Tally) -> Option<[f64; 2]> {
    tally.mean().map(|share| wilson(share, tally.count as f64))
}

/// The values that are being tried.
#[derive(Clone, Copy)]
struct Trial {
    recall: f64,
    /// How much errors come back in a later pass. Up to 1 it is a share of the usual `sticky`; the rest is spread.
    persistence: f64,
}

#[derive(Clone, Copy)]
struct RateFit<'a> {
    seen: &'a Observed,
    design: &'a Design,
    false_alarm: f64,
    accuracy_outside: f64,
    /// The passes to fit, over those that were observed.
    extra_passes: f64,
    /// 0 for a restart, which draws its blind spots anew.
    usual_sticky: f64,
    measured_spread: Option<f64>,
}

impl RateFit<'_> {
    fn sticky_and_spread(&self, persistence: f64) -> [f64; 2] {
        [self.usual_sticky * persistence.min(1.0), self.measured_spread.unwrap_or((persistence - 1.0).max(0.0))]
    }

    /// A pass takes a second, so that the seconds are the number of passes.
    fn figures(&self, path: &CheckedPath, accuracy: f64, trial: Trial, (retries, limit): (u32, Limit)) -> Figures {
        let mut scenario = Scenario::default();
        let [sticky, spread] = self.sticky_and_spread(trial.persistence);
        scenario.task.sticky = Probability::clamped(sticky);
        scenario.task.spread = spread;
        scenario.task.seconds = 0.0;
        scenario.safeguards.gate.recall = Probability::clamped(trial.recall);
        scenario.safeguards.gate.false_alarm = Probability::clamped(self.false_alarm);
        scenario.safeguards.gate.seconds = 0.0;
        let stretch = Step {
            accuracy: Some(Probability::clamped(accuracy)),
            fails: Some(Probability::clamped(path.failures / path.passes)),
            seconds: Some(1.0),
            check: Some(retrying(retries, limit)),
            ..Step::default()
        };
        let outside = Step { accuracy: Some(Probability::clamped(self.accuracy_outside)), ..Step::default() };
        *scenario.task.steps.list_mut() = vec![stretch, outside];
        evaluate(&scenario)
    }

    fn as_run(&self) -> (u32, Limit) {
        (self.design.repeats, self.design.limit)
    }

    /// The accuracy at which the path's runs take as many passes as they did. It leaves at least half a run wrong.
    fn accuracy_of(&self, path: &CheckedPath, trial: Trial) -> f64 {
        let passes = self.extra_passes * path.passes / path.runs;
        let excess = |accuracy| passes - self.figures(path, accuracy, trial, self.as_run()).seconds;
        rough_root([0.01, 1.0 - 0.5 / path.runs], excess)
    }

    /// The shares of all runs that end right, wrong and stopped.
    fn outcomes(&self, trial: Trial, retrying: (u32, Limit)) -> [f64; 3] {
        let mut sums = [0.0; 3];
        for path in &self.seen.paths {
            let figures = self.figures(path, self.accuracy_of(path, trial), trial, retrying);
            for (sum, share) in sums.iter_mut().zip([figures.success, figures.silent, figures.stopped]) {
                *sum += share * path.runs / self.seen.stopped.count as f64;
            }
        }
        sums
    }

    /// The recall at which this share of the delivered answers are wrong. The model repeats every failed pass, so where
    /// the agent does not, it is the recall that gives back success: a missed error also ends a run with no further pass.
    fn recall_for(&self, wrong: f64, persistence: f64) -> f64 {
        rough_root([self.false_alarm + LEAST_SKILL, 1.0], |recall| {
            let [success, silent, _] = self.outcomes(Trial { recall, persistence }, self.as_run());
            match self.seen.stopped.mean().filter(|_| self.seen.has_failures_not_repeated) {
                Some(stopped) => success - (1.0 - stopped) * (1.0 - wrong),
                None => wrong * (success + silent) - silent,
            }
        })
    }

    fn trial_at(&self, persistence: f64, usual_recall: f64) -> Trial {
        let recall = self.seen.wrong.mean().map_or(usual_recall, |wrong| self.recall_for(wrong, persistence));
        Trial { recall, persistence }
    }

    /// Success comes before cost. The model draws failures anew in each pass, so it may need more rejections than were
    /// seen to stop as many runs.
    fn stopping_often_enough(self, persistence: f64, usual_recall: f64) -> Self {
        let are_stops_fitted = self.design.limit == Limit::Stops && !self.seen.has_failures_not_repeated;
        let Some(stopped) = self.seen.stopped.mean().filter(|_| are_stops_fitted) else { return self };
        let excess = |extra_passes: f64| {
            let fit = Self { extra_passes, ..self };
            fit.outcomes(fit.trial_at(persistence, usual_recall), self.as_run())[2] - stopped
        };
        Self { extra_passes: rough_root([1.0, MOST_EXTRA_PASSES], excess), ..self }
    }

    /// At a given number of passes, more persistence means that more runs stop, and that more first passes get through.
    /// Returns the persistence and its range, unless the runs do not show it.
    fn persistence(&self, usual_recall: f64) -> Option<(f64, [f64; 2])> {
        let first = self.seen.first_not_accepted;
        let does_stop = self.design.limit == Limit::Stops;
        let seen =
            if does_stop { self.seen.out_of_passes } else { Tally { sum: first.count as f64 - first.sum, ..first } };
        let modelled = |trial: Trial| match does_stop {
            true => self.outcomes(trial, self.as_run())[2],
            false => 1.0 - self.outcomes(trial, (0, Limit::Stops))[2],
        };
        // The search is over ln(1 + persistence), in which the figure is nearer to a straight line.
        let range = [f64::from(self.design.is_restart), 1.0 + max_spread()].map(f64::ln_1p);
        let refitted = |at: f64| modelled(self.trial_at(at.exp_m1(), usual_recall));
        if refitted(range[1]) - refitted(range[0]) < LEAST_EFFECT {
            return None;
        }
        let share = seen.mean()?;
        let trial = self.trial_at(rough_root(range, |at| refitted(at) - share).exp_m1(), usual_recall);
        let end = |share: f64| rough_root(range, |at| modelled(Trial { persistence: at.exp_m1(), ..trial }) - share);
        Some((trial.persistence, bounds_of(seen)?.map(|share| end(share).exp_m1())))
    }
}

/// The share of the checked branches' steps that are outside the stretch.
fn share_outside(design: &Design) -> f64 {
    let mut outside = Tally::default();
    for branch in (0..design.branches.list.len()).filter(|&branch| design.is_checked(branch)) {
        for step in design.answering_steps(branch) {
            outside.add((!design.steps[step].is_repeated).into());
        }
    }
    outside.mean().unwrap_or(0.0)
}

impl Rates {
    /// `usual` has the values that stay where the runs do not show them.
    pub fn fit(passes: &Passes, design: &Design, usual: &Scenario, measured_spread: Option<f64>) -> Self {
        let seen = Observed::of(passes, design);
        let most_false_alarm = MOST_FALSE_REJECTIONS * seen.first_rejected.mean().unwrap_or(0.0);
        let assumed_false_alarm = with_llm_judge().whole_run.gate.false_alarm.get().min(most_false_alarm);
        let false_alarms = counted_false_alarms(passes, design);
        let fit = RateFit {
            seen: &seen,
            design,
            false_alarm: false_alarms.and_then(|counted| counted.mean()).unwrap_or(assumed_false_alarm),
            // The check cannot see those steps, so they take their part of the wrong answers that it accepted.
            accuracy_outside: 1.0 - share_outside(design) * seen.wrong_though_accepted.mean().unwrap_or(0.0),
            extra_passes: 1.0,
            usual_sticky: if design.is_restart { 0.0 } else { usual.task.sticky.get() },
            measured_spread,
        };
        let usual_recall = usual.safeguards.gate.recall.get();
        let fitted = fit.persistence(usual_recall);
        let persistence = fitted.map_or(1.0 + usual.task.spread, |(persistence, _)| persistence);
        let fit = fit.stopping_often_enough(persistence, usual_recall);
        let trial = fit.trial_at(persistence, usual_recall);
        let [sticky, spread] = fit.sticky_and_spread(trial.persistence);
        let accuracies: Vec<f64> = seen.paths.iter().map(|path| fit.accuracy_of(path, trial)).collect();
        let recall_for = |wrong: f64| fit.recall_for(wrong, trial.persistence);
        Self {
            accuracy_outside: fit.accuracy_outside,
            false_alarm: fit.false_alarm,
            false_alarm_bounds: false_alarms.and_then(bounds_of),
            recall: trial.recall,
            recall_bounds: bounds_of(seen.wrong).map(|[fewest, most]| [most, fewest].map(recall_for)),
            sticky,
            spread,
            spread_bounds: fitted.map(|(_, bounds)| bounds.map(|end| fit.sticky_and_spread(end)[1])),
            paths: seen.paths.into_iter().zip(accuracies).collect(),
        }
    }
}
