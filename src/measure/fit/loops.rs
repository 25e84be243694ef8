//! The turns at which a loop of the model is as long as the runs' loops were.

use super::INFERRED;
use crate::measure::runs::{StepTally, TurnsTaken};
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal};

use crate::base::number::round_significant;
use crate::base::roots::find_root;
use crate::engine::{Figures, evaluate};
use crate::scenario::{Key, MAX_STEPS, Scenario, Source, Step, Turns, fields};

/// Where the results show no limit, the loop gets one that all but this share of runs stay within, kept to a range.
const BEYOND_NO_LIMIT: f64 = 1e-7;
const NO_LIMIT_RANGE: [f64; 2] = [250.0, 1000.0];

/// The mean number of turns is met if it is within this share.
const NEAR: f64 = 1e-3;
/// The 95th percentile is at most this many times the median.
const LONGEST_TAIL: f64 = 100.0;

pub struct FittedLoop {
    pub turns: Turns,
    /// How many runs failed at its limit; 0 if the runs show none.
    pub at_limit: u64,
}

fn z(share: f64) -> f64 {
    Normal::standard().inverse_cdf(share)
}

/// How many trials were cut off. Several that failed at the most turns taken, where hardly any passed, show a limit.
pub fn cut_off(taken: &TurnsTaken) -> u64 {
    let Some((_, last)) = taken.longest() else { return 0 };
    let failed = last.trials - last.passed;
    if failed >= 2 && failed >= 4 * last.passed && last.trials < taken.trials() { failed } else { 0 }
}

/// How many visits to a step ended at its limit: the errors at the most turns taken, if they are a fair share of the
/// visits that got so far, and more than the rate of errors at earlier turns explains.
pub fn at_limit(tally: &StepTally) -> u64 {
    const LEAST_SHARE: f64 = 0.25;
    const UNLIKELY: f64 = 0.01;
    let Some((_, last)) = tally.taken.longest() else { return 0 };
    if last.errored < 2 || (last.errored as f64) < LEAST_SHARE * last.trials as f64 || last.trials == tally.visits {
        return 0;
    }
    let earlier_rate = ((tally.failures - last.errored) as f64 + 0.5) / ((tally.turns - last.trials) as f64 + 1.0);
    let by_chance = Binomial::new(earlier_rate, last.trials).map_or(1.0, |errors| errors.sf(last.errored - 1));
    if by_chance < UNLIKELY { last.errored } else { 0 }
}

/// The median and 95th percentile of the turns that runs need, which is more than those that were cut off took.
fn needed_turns(taken: &TurnsTaken, longest: u32, cut_off: u64) -> [f64; 2] {
    let finished = 1.0 - cut_off as f64 / taken.trials() as f64;
    if finished >= 0.95 {
        return [0.5, 0.95].map(|share| taken.quantile(share).max(1.0));
    }
    // The curve goes through the share that finished, and through a share well inside it.
    let inner = if finished > 0.6 { 0.5 } else { finished / 2.0 };
    let inner_turns = taken.quantile(inner).max(1.0);
    let sigma = ((f64::from(longest) + 0.5) / inner_turns).ln().max(0.0) / (z(finished) - z(inner));
    [0.5, 0.95].map(|share| inner_turns * (sigma * (z(share) - z(inner))).exp())
}

/// The loop that these trials ran in, unless nearly all took one turn.
pub fn loop_of(taken: &TurnsTaken, cut_off: u64) -> Option<Turns> {
    let (longest, _) = taken.longest().filter(|(longest, _)| *longest <= MAX_STEPS)?;
    let [median, p95] = needed_turns(taken, longest, cut_off).map(|turns| round_significant(turns, 4));
    let rarely_needed = median * (p95 / median).powf(z(1.0 - BEYOND_NO_LIMIT) / z(0.95));
    let no_limit = (rarely_needed.clamp(NO_LIMIT_RANGE[0], NO_LIMIT_RANGE[1]) / 50.0).ceil() as u32 * 50;
    let most = if cut_off > 0 { longest } else { no_limit.max(2 * longest).min(MAX_STEPS) };
    (p95 > 1.0).then(|| Turns { median: median.min(MAX_STEPS.into()), p95: p95.min(1e6), most })
}

/// The figures of a lone loop whose turns take a second each, so that its seconds are its turns.
fn figures_of(turns: Turns) -> Figures {
    let mut scenario = Scenario::default();
    *scenario.task.steps.list_mut() = vec![Step { seconds: Some(1.0), ..looping(turns) }];
    evaluate(&scenario)
}

pub fn looping(Turns { median, p95, most }: Turns) -> Step {
    Step { turns: Some(median), turns_p95: Some(p95), max_turns: Some(most), ..Step::default() }
}

/// A loop's limit is measured only if some runs failed at it.
pub fn record_loop_sources(scenario: &mut Scenario, entry: usize, at_limit: u64) {
    for field in [&fields::STEP_TURNS, &fields::STEP_TURNS_P95] {
        scenario.record_source(Key::of_entry(entry, field), Source::Measured);
    }
    let of_limit = if at_limit > 0 { Source::Measured } else { INFERRED };
    scenario.record_source(Key::of_entry(entry, &fields::STEP_MAX_TURNS), of_limit);
}

pub fn as_taken(taken: &TurnsTaken) -> Turns {
    let most = taken.longest().map_or(1, |(longest, _)| longest);
    Turns { median: taken.quantile(0.5), p95: taken.quantile(0.95), most }
}

/// Costs follow the mean, so that comes first. The median moves to meet it, or else the 95th percentile.
fn with_mean(seen: Turns, mean: f64) -> Turns {
    let excess = |turns: Turns| figures_of(turns).seconds - mean;
    let lowest = (seen.median / 2.0).max(1.0);
    let median = find_root([lowest, seen.p95], |median| excess(Turns { median, ..seen }));
    let moved = Turns { median, ..seen };
    if excess(moved).abs() <= NEAR * mean {
        return moved;
    }
    let median = seen.median.min(mean.round());
    let p95 = find_root([median, LONGEST_TAIL * median], |p95| excess(Turns { median, p95, ..seen }));
    Turns { median, p95, ..seen }
}

/// The same for a loop with a limit, at which this share of the runs must stop.
fn with_mean_and_stops(seen: Turns, mean: f64, stopping: f64) -> Turns {
    let stopping_often_enough = |median: f64| {
        let excess = |p95| figures_of(Turns { median, p95, ..seen }).stopped - stopping;
        Turns { median, p95: find_root([median, LONGEST_TAIL * median], excess), ..seen }
    };
    let excess = |median| figures_of(stopping_often_enough(median)).seconds - mean;
    stopping_often_enough(find_root([1.0, seen.most.into()], excess))
}

/// Nothing if the runs took more turns than a scenario can hold. `room` is the most that a made-up limit may be.
pub fn fit_loop(tally: &StepTally, room: u32) -> Option<FittedLoop> {
    let taken = &tally.taken;
    let seen = as_taken(taken);
    if seen.most > room.min(MAX_STEPS) {
        return None;
    }
    let at_limit = at_limit(tally);
    let usual = loop_of(taken, at_limit);
    let stopping = tally.per_visit(at_limit as f64);
    let turns = match usual {
        Some(turns) if stopping >= 0.5 => turns,
        _ if at_limit > 0 => with_mean_and_stops(seen, tally.per_visit(tally.turns as f64), stopping),
        _ => {
            let most = usual.map_or(Turns::USUAL_MOST, |turns| turns.most).min(room).max(seen.most);
            with_mean(Turns { most, ..seen }, taken.mean_unless_errored().max(1.0))
        }
    };
    let [median, p95] = [turns.median, turns.p95].map(|turns| round_significant(turns, 4));
    Some(FittedLoop { turns: Turns { median, p95, ..turns }, at_limit })
}
