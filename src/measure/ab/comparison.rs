//! One figure of B against that of A: the difference, its interval and the verdict.

use super::sample::{Means, Sample, Sampling, TaskValues};
use super::significance::{Method, p_value};
use super::{LEVEL, TaskList, USUAL_SEED, deviations_below_tail, interval};

/// The chance that a side's true pass rate is beyond one of the limits that `rates_at_ends` keeps it within.
const BEYOND_LIMIT: f64 = 0.005;

/// What the sides are compared in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Success,
    /// A graded score.
    Score,
    Dollars,
    Seconds,
}

impl Metric {
    pub fn word(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Score => "score",
            Self::Dollars => "dollars",
            Self::Seconds => "seconds",
        }
    }

    pub fn is_cost(self) -> bool {
        matches!(self, Self::Dollars | Self::Seconds)
    }

    /// A difference as B's gain: positive where B is better.
    pub fn gain(self, difference: f64) -> f64 {
        if self.is_cost() { -difference } else { difference }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    ABetter,
    BBetter,
    TooClose,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub metric: Metric,
    pub sampling: Sampling,
    pub means: Means,
    /// B's mean less A's. For a cost, that is as a share of A's.
    pub difference: f64,
    pub interval: [f64; 2],
    pub p_value: f64,
    pub method: Method,
    /// The tasks on which B does better than A, the widest gap first.
    pub wins: TaskList,
    pub losses: TaskList,
    pub ties: u64,
    /// How many tasks in all would settle a gap that is too close to call.
    pub tasks_to_settle: Option<u64>,
}

impl Comparison {
    pub fn of(metric: Metric, sample: &Sample, seed: u64) -> Self {
        let means = sample.means();
        let (p_value, method) = p_value(sample, seed);
        let (difference, interval) = match metric.is_cost() {
            true => interval::of_relative_change(&means, p_value),
            false => (means.difference(), interval::of_difference(sample, &means, p_value)),
        };
        let paired = if sample.sampling == Sampling::Unpaired { &[] } else { &sample.tasks[..] };
        let mut gains: Vec<(f64, &str)> = paired.iter().map(|task| (metric.gain(task.gap()), task.name)).collect();
        // With fewer digits, gaps that differ by a rounding error keep the order of their names.
        gains.sort_by(|(one, _), (other, _)| (other.abs() as f32).total_cmp(&(one.abs() as f32)));
        Self {
            metric,
            sampling: sample.sampling,
            means,
            difference,
            interval,
            p_value,
            method,
            wins: gains.iter().filter(|(gain, _)| *gain > 0.0).map(|(_, name)| *name).collect(),
            losses: gains.iter().filter(|(gain, _)| *gain < 0.0).map(|(_, name)| *name).collect(),
            ties: gains.iter().filter(|(gain, _)| *gain == 0.0).count() as u64,
            tasks_to_settle: interval::tasks_to_settle(sample, &means).filter(|_| p_value >= LEVEL),
        }
    }

    /// The success of two sides that each ran their own tasks, from each side's passes and runs. Neither has no runs.
    pub fn of_unpaired_passes(sides: [(u32, u32); 2]) -> Self {
        let values = sides.map(|(passes, runs)| (0..runs).map(|run| f64::from(run < passes)).collect());
        let sample = Sample { sampling: Sampling::Unpaired, tasks: vec![TaskValues { name: "", cluster: 0, values }] };
        Self::of(Metric::Success, &sample, USUAL_SEED)
    }

    pub fn verdict(&self) -> Verdict {
        if self.p_value >= LEVEL {
            Verdict::TooClose
        } else if self.metric.gain(self.difference) > 0.0 {
            Verdict::BBetter
        } else {
            Verdict::ABetter
        }
    }

    /// How many tasks were compared. 0 where the runs are unpaired.
    pub fn tasks(&self) -> u64 {
        self.wins.count + self.losses.count + self.ties
    }

    /// Pass rates of A and B whose difference is an end of the interval.
    ///
    /// Either side may be the one that chance misled about. So each in turn moves as far as its own trials allow, and
    /// the other moves the rest of the way.
    pub fn rates_at_ends(&self) -> impl Iterator<Item = [f64; 2]> {
        let [a, b] = self.means.values;
        let [[low_a, high_a], [low_b, high_b]] = self.means.rate_intervals(deviations_below_tail(BEYOND_LIMIT));
        self.interval.into_iter().flat_map(move |end| {
            let (moved_a, moved_b) = ((b - end).clamp(low_a, high_a), (a + end).clamp(low_b, high_b));
            [[moved_a, moved_a + end], [moved_b - end, moved_b]].map(|rates| rates.map(|rate| rate.clamp(0.0, 1.0)))
        })
    }
}
